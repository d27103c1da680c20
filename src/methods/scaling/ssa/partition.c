/* Each shape turns a point into one number. The regions follow in the order of their levels' mean
 * positions, and the items that they can hold are then a longest non-decreasing subsequence. */
#include "methods/scaling/ssa/partition.h"

#include "numeric/order.h"

#include <math.h>

enum { N_DIRECTIONS = 720, N_REFINEMENTS = 4, REFINING_SIDE = 9, MOST_OPENINGS = 32, NONE = -1 };

static const double TURN = 2 * M_PI;

double mw_position_in(const mw_regions *regions, const double *point)
{
    const double *anchor = regions->anchor, x = point[0] - anchor[0], y = point[1] - anchor[1];
    if (regions->shape == MW_AXIAL)
        return point[0] * anchor[0] + point[1] * anchor[1];
    return regions->shape == MW_POLAR ? atan2(y, x) : sqrt(x * x + y * y);
}

int32_t mw_level_at(const mw_regions *regions, const double *point)
{
    double position = mw_position_in(regions, point);
    if (regions->shape == MW_POLAR)
        position -= TURN * floor((position - regions->begin[0]) / TURN);
    size_t region = 0;
    while (region + 1 < regions->count && position >= regions->begin[region + 1])
        region++;
    return regions->level[region];
}

typedef struct search {
    const mw_facet_problem *problem;
    size_t n_items, *items; /* that are on the map and have a level */
    size_t size[MW_MOST_REGIONS];
    int32_t rarest;
    mw_keyed *order, *spare;
    int32_t *previous;
    mw_regions trial, best;
    int32_t region_of[MW_MOST_REGIONS]; /* each level, in the trial */
    double best_margin;
} search;

/* Polar regions are counted from the rarest level's. */
static void order_levels(search *s)
{
    const mw_facet_problem *p = s->problem;
    const bool is_polar = s->trial.shape == MW_POLAR;
    double sum[MW_MOST_REGIONS][2] = {0};
    for (size_t at = 0; at < s->n_items; at++) {
        const size_t item = s->order[at].index;
        const double x = mw_row(p->map, item)[0] - s->trial.anchor[0];
        const double y = mw_row(p->map, item)[1] - s->trial.anchor[1];
        const double radius = sqrt(x * x + y * y) + 1e-300;
        sum[p->levels[item]][0] += is_polar ? x / radius : s->order[at].key;
        sum[p->levels[item]][1] += y / radius;
    }
    mw_keyed means[MW_MOST_REGIONS], spare[MW_MOST_REGIONS];
    const double first = atan2(sum[s->rarest][1], sum[s->rarest][0]);
    s->trial.count = 0;
    for (size_t level = 0; level < p->n_levels; level++)
        if (s->size[level] > 0)
            means[s->trial.count++] =
                (mw_keyed){is_polar ? fmod(atan2(sum[level][1], sum[level][0]) - first + TURN, TURN)
                                    : sum[level][0] / (double)s->size[level],
                           level};
    mw_sort_keyed(means, s->trial.count, spare);
    for (size_t region = 0; region < s->trial.count; region++) {
        s->trial.level[region] = (int32_t)means[region].index;
        s->region_of[means[region].index] = (int32_t)region;
    }
}

/* Places past the last item go round again. */
static size_t item_at(const search *s, size_t place)
{
    return s->order[place < s->n_items ? place : place - s->n_items].index;
}

static double position_at(const search *s, size_t place)
{
    return place < s->n_items ? s->order[place].key : s->order[place - s->n_items].key + TURN;
}

/* The longest chain of places from `opening` on whose regions never fall. Returns its last. */
static int32_t find_chain(search *s, size_t opening)
{
    size_t length[MW_MOST_REGIONS] = {0};
    int32_t last[MW_MOST_REGIONS];
    for (size_t region = 0; region < MW_MOST_REGIONS; region++)
        last[region] = NONE;
    for (size_t place = opening; place < opening + s->n_items; place++) {
        const size_t own = (size_t)s->region_of[s->problem->levels[item_at(s, place)]];
        const size_t longer = length[own] + 1;
        s->previous[place] = last[own];
        for (size_t region = own; region < s->trial.count && length[region] < longer; region++) {
            length[region] = longer;
            last[region] = (int32_t)place;
        }
    }
    s->trial.n_correct = length[s->trial.count - 1];
    return last[s->trial.count - 1];
}

/* How far two items are, at least, from a boundary half-way across the gap between them. */
static double margin_of(const search *s, double gap, size_t place, size_t other_place)
{
    if (s->trial.shape != MW_POLAR)
        return gap / 2;
    mw_regions circles = s->trial;
    circles.shape = MW_CONCENTRIC;
    const mw_matrix map = s->problem->map;
    return sin(fmin(gap, M_PI) / 2) *
           fmin(mw_position_in(&circles, mw_row(map, item_at(s, place))),
                mw_position_in(&circles, mw_row(map, item_at(s, other_place))));
}

/* Draws the boundaries between the chain's items, and returns the narrowest margin. */
static double cut_chain(search *s, int32_t last)
{
    double margin = INFINITY, *begin = s->trial.begin;
    size_t region = s->trial.count - 1, later = (size_t)last;
    for (int32_t place = last; place != NONE; place = s->previous[place]) {
        const size_t own = (size_t)s->region_of[s->problem->levels[item_at(s, place)]];
        const double gap = position_at(s, later) - position_at(s, place);
        if (own < region && place != last)
            margin = fmin(margin, margin_of(s, gap, place, later));
        for (; region > own; region--)
            begin[region] = place == last ? INFINITY : position_at(s, place) + gap / 2;
        later = (size_t)place;
    }
    double outer = -INFINITY;
    if (s->trial.shape == MW_POLAR) {
        const double gap = position_at(s, later) + TURN - position_at(s, last);
        outer = position_at(s, later) - gap / 2;
        margin = fmin(margin, margin_of(s, gap, last, later));
    }
    for (size_t empty = 0; empty <= region; empty++)
        begin[empty] = outer;
    return isfinite(margin) ? margin : 0;
}

static void try_opening(search *s, size_t opening)
{
    const int32_t last = find_chain(s, opening);
    if (s->trial.n_correct < s->best.n_correct)
        return;
    const double margin = cut_chain(s, last);
    if (s->trial.n_correct > s->best.n_correct || margin > s->best_margin) {
        s->best = s->trial;
        s->best_margin = margin;
    }
}

/* The first polar region can be taken to open at an item of its own level. */
static void try_anchor(search *s, double x, double y)
{
    s->trial.anchor[0] = x;
    s->trial.anchor[1] = y;
    for (size_t at = 0; at < s->n_items; at++)
        s->order[at] = (mw_keyed){mw_position_in(&s->trial, mw_row(s->problem->map, s->items[at])),
                                  s->items[at]};
    mw_sort_keyed(s->order, s->n_items, s->spare);
    order_levels(s);
    if (s->trial.shape != MW_POLAR) {
        try_opening(s, 0);
        return;
    }
    const size_t step = 1 + s->size[s->rarest] / MOST_OPENINGS;
    for (size_t place = 0, n_seen = 0; place < s->n_items; place++)
        if (s->problem->levels[item_at(s, place)] == s->rarest && n_seen++ % step == 0)
            try_opening(s, place);
}

/* Centres stay among the items, since from far away any shape is axial. */
static mw_status try_centres(mw_run *run, search *s)
{
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY}, from[2], step[2];
    size_t side = s->n_items <= 50 ? 41 : 21;
    for (size_t t = 0; t < 2; t++) {
        for (size_t at = 0; at < s->n_items; at++) {
            low[t] = fmin(low[t], mw_row(s->problem->map, s->items[at])[t]);
            high[t] = fmax(high[t], mw_row(s->problem->map, s->items[at])[t]);
        }
        from[t] = low[t];
        step[t] = (high[t] - low[t]) / (double)(side - 1);
    }
    for (int round = 0; round <= N_REFINEMENTS; round++, side = REFINING_SIDE) {
        for (size_t across = 0; across < side; across++) {
            MW_TRY(mw_poll(run));
            for (size_t up = 0; up < side; up++)
                try_anchor(s, fmin(fmax(from[0] + (double)across * step[0], low[0]), high[0]),
                           fmin(fmax(from[1] + (double)up * step[1], low[1]), high[1]));
        }
        for (size_t t = 0; t < 2; t++) {
            from[t] = s->best.anchor[t] - 1.5 * step[t];
            step[t] *= 3.0 / (REFINING_SIDE - 1);
        }
    }
    return MW_OK;
}

static void list_items(search *s)
{
    const mw_facet_problem *p = s->problem;
    for (size_t item = 0; item < p->map.n_rows; item++)
        if (p->levels[item] != MW_MISSING_CODE && !isnan(*mw_row(p->map, item))) {
            s->items[s->n_items++] = item;
            s->size[p->levels[item]]++;
        }
    for (size_t level = 0; level < p->n_levels; level++)
        if (s->size[s->rarest] == 0 || (s->size[level] > 0 && s->size[level] < s->size[s->rarest]))
            s->rarest = (int32_t)level;
}

mw_status mw_fit_regions(mw_run *run, const mw_facet_problem *problem, mw_region_shape shape,
                         mw_regions *regions)
{
    const size_t mark = mw_mark(run), n = problem->map.n_rows;
    search s = {.problem = problem, .trial = {.shape = shape}, .best = {.shape = shape}};
    MW_NEW_UNSET(run, s.items, n);
    MW_NEW_UNSET(run, s.order, n);
    MW_NEW_UNSET(run, s.spare, n);
    MW_NEW_UNSET(run, s.previous, 2 * n);
    list_items(&s);
    if (s.n_items > 0 && shape == MW_AXIAL)
        for (int d = 0; d < N_DIRECTIONS; d++)
            try_anchor(&s, cos(M_PI * d / N_DIRECTIONS), sin(M_PI * d / N_DIRECTIONS));
    else if (s.n_items > 0 && shape == MW_CONCENTRIC && problem->centre)
        try_anchor(&s, problem->centre[0], problem->centre[1]);
    else if (s.n_items > 0)
        MW_TRY(try_centres(run, &s));
    /* Counted anew, since the chain can part items that coincide. */
    *regions = s.best;
    regions->n_items = s.n_items;
    regions->n_correct = 0;
    for (size_t at = 0; at < s.n_items; at++)
        regions->n_correct +=
            mw_level_at(regions, mw_row(problem->map, s.items[at])) == problem->levels[s.items[at]];
    mw_rewind(run, mark);
    return MW_OK;
}

/* Fisher's (1958) grouping of sorted numbers. opening[k][end] is where the last of k + 1 groups of
 * the first `end` numbers opens. */
static mw_status group_sorted(mw_run *run, const mw_keyed *sorted, size_t n, size_t n_groups,
                              size_t *opening)
{
    mw_matrix loss;
    MW_TRY(mw_scratch_matrix(run, n_groups, n + 1, &loss));
    for (size_t k = 0; k < n_groups; k++)
        for (size_t end = k + 1; end <= n; end++) {
            double sum = 0, squares = 0, least = INFINITY;
            for (size_t first = end; first-- > k;) {
                sum += sorted[first].key;
                squares += sorted[first].key * sorted[first].key;
                const double before = k > 0 ? mw_row(loss, k - 1)[first] : first > 0 ? INFINITY : 0;
                const double total = before + squares - sum * sum / (double)(end - first);
                if (total < least) {
                    least = total;
                    opening[k * (n + 1) + end] = first;
                }
            }
            mw_row(loss, k)[end] = least;
            MW_TRY(mw_poll(run));
        }
    return MW_OK;
}

mw_status mw_fit_rings(mw_run *run, mw_matrix map, size_t centre, size_t count, mw_regions *rings)
{
    const size_t mark = mw_mark(run);
    size_t n = 0, *opening;
    mw_keyed *radii;
    MW_NEW_UNSET(run, radii, 2 * map.n_rows);
    *rings = (mw_regions){.shape = MW_CONCENTRIC,
                          .anchor = {mw_row(map, centre)[0], mw_row(map, centre)[1]},
                          .begin = {-INFINITY}};
    for (size_t item = 0; item < map.n_rows; item++)
        if (item != centre && !isnan(*mw_row(map, item)))
            radii[n++] = (mw_keyed){mw_position_in(rings, mw_row(map, item)), item};
    mw_sort_keyed(radii, n, radii + n);
    rings->count = MW_MIN(count, n);
    MW_NEW(run, opening, rings->count * (n + 1));
    MW_TRY(group_sorted(run, radii, n, rings->count, opening));
    for (size_t ring = rings->count, end = n; ring-- > 1;) {
        end = opening[ring * (n + 1) + end];
        rings->level[ring] = (int32_t)ring;
        rings->begin[ring] = (radii[end - 1].key + radii[end].key) / 2;
    }
    mw_rewind(run, mark);
    return MW_OK;
}
