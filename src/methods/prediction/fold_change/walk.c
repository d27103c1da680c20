#include "methods/prediction/fold_change/walk.h"

#include <math.h>

mw_status mw_fc_new_walker(mw_run *run, mw_fc_leaders *leaders, mw_fc_walker *walker)
{
    const size_t n_cases = mw_fc_count_cases(leaders->search);
    *walker = (mw_fc_walker){leaders};
    for (int order = 0; order < 2; order++) {
        MW_NEW_UNSET(run, walker->walks[order].turns, 2 * n_cases);
        MW_NEW_UNSET(run, walker->walks[order].fails_at_first, n_cases);
    }
    MW_NEW(run, walker->is_held, n_cases);
    return MW_OK;
}

static bool have_one_sign(double a, double b)
{
    return (a > 0 && b > 0) || (a < 0 && b < 0);
}

static void plan_walk(const mw_fc_search *search, int32_t i, int32_t j, mw_fc_walk *walk)
{
    const mw_column *genes = i == j ? search->profiles->given : search->profiles->levels;
    const size_t n_cases = mw_fc_count_cases(search);
    *walk = (mw_fc_walk){i, j, .reach = i == j ? 1 : 1 + mw_fc_slack(search->profiles) / 4,
                         .turns = walk->turns, .fails_at_first = walk->fails_at_first};
    for (size_t s = 0; s < n_cases; s++) {
        const double a = mw_number_at(&genes[i], (size_t)search->rows[s]);
        const double b = mw_number_at(&genes[j], (size_t)search->rows[s]);
        walk->fails_at_first[s] = i != j && (a < 0 || (a == 0 && b > 0));
        walk->n_failures[s >= search->sizes[0]] += walk->fails_at_first[s];
        if (i == j || have_one_sign(a, b))
            walk->turns[walk->end++] = (mw_keyed){i == j ? a : a / b, s};
    }
    mw_sort_keyed(walk->turns, walk->end, walk->turns + n_cases);
}

/* The theorem's rules vote for the positive class, so such a rule wins a tie. */
static bool is_better(const mw_fc_entry *entry, const mw_fc_entry *best)
{
    return entry->merit != best->merit ? entry->merit > best->merit
                                       : entry->rule.class > best->rule.class;
}

static bool passes(const mw_fc_screen *screen, const int32_t n_failures[2])
{
    const int32_t balance = screen->weights[0] * n_failures[0] - screen->weights[1] * n_failures[1];
    return balance >= screen->above || balance <= screen->below;
}

typedef struct position {
    size_t turn;
    int32_t n_failures[2]; /* at the last threshold taken */
    int32_t n_stopping[2]; /* the cases that hold there, and no further */
} position;

/* Moves on to the next threshold, and returns its first turn, or NULL at the end. At its own ratio
 * a case always holds: it has just started to, or is about to stop. */
static inline const mw_keyed *step(const mw_fc_walker *walker, const mw_fc_walk *walk, position *at)
{
    const mw_keyed *first = NULL;
    for (int k = 0; k < 2; k++) {
        at->n_failures[k] += at->n_stopping[k];
        at->n_stopping[k] = 0;
    }
    for (; at->turn < walk->end; at->turn++) {
        const mw_keyed *turn = &walk->turns[at->turn];
        if (first && turn->key > first->key * walk->reach)
            break;
        if (walker->is_held[turn->index])
            continue;
        const bool is_positive = turn->index >= walker->leaders->search->sizes[0];
        first = first ? first : turn;
        at->n_failures[is_positive] -= walk->fails_at_first[turn->index];
        at->n_stopping[is_positive] += !walk->fails_at_first[turn->index];
    }
    return first;
}

/* Cuts the walk to the stretch that passes the screen on all cases, since no training set can use
 * the rest. */
static void shorten_walk(const mw_fc_walker *walker, mw_fc_walk *walk)
{
    position at = {0, {walk->n_failures[0], walk->n_failures[1]}};
    size_t begin = SIZE_MAX, end = 0;
    for (const mw_keyed *turn; (turn = step(walker, walk, &at));)
        if (passes(&walker->leaders->screen, at.n_failures)) {
            begin = MW_MIN(begin, (size_t)(turn - walk->turns));
            end = at.turn;
        }
    walk->end = end;
    for (; walk->begin < MW_MIN(begin, end); walk->begin++) {
        const size_t s = walk->turns[walk->begin].index;
        walk->fails_at_first[s] = !walk->fails_at_first[s];
        walk->n_failures[s >= walker->leaders->search->sizes[0]] +=
            walk->fails_at_first[s] ? 1 : -1;
    }
}

static void follow_walk(const mw_fc_walker *walker, const mw_fc_walk *walk, size_t training,
                        mw_fc_entry *best)
{
    const mw_fc_search *search = walker->leaders->search;
    const mw_fc_training *set = &search->trainings[training];
    position at = {walk->begin, {walk->n_failures[0], walk->n_failures[1]}};
    for (size_t h = 0; h < set->n_held[0] + set->n_held[1]; h++)
        at.n_failures[h >= set->n_held[0]] -= walk->fails_at_first[set->held[h]];
    for (const mw_keyed *turn; (turn = step(walker, walk, &at));) {
        if (!passes(&walker->leaders->heaps[training].screen, at.n_failures) ||
            (walk->numerator != walk->denominator && !isnormal(turn->key)))
            continue;
        mw_fc_entry entry = {
            0,
            best->outer,
            best->inner,
            {walk->numerator, walk->denominator, turn->key, .source = search->rows[turn->index]}};
        mw_fc_judge(search, training, at.n_failures, &entry);
        *best = is_better(&entry, best) ? entry : *best;
    }
}

static void mark_held(const mw_fc_training *set, bool is_held, bool *marks)
{
    for (size_t h = 0; h < set->n_held[0] + set->n_held[1]; h++)
        marks[set->held[h]] = is_held;
}

void mw_fc_try_thresholds(mw_fc_walker *walker, int32_t outer, int32_t inner)
{
    const mw_fc_search *search = walker->leaders->search;
    const int n_orders = outer == inner ? 1 : 2;
    for (int order = 0; order < n_orders; order++) {
        plan_walk(search, order ? inner : outer, order ? outer : inner, &walker->walks[order]);
        shorten_walk(walker, &walker->walks[order]);
    }
    for (size_t t = 0; t < search->n_trainings; t++) {
        mw_fc_entry best = {-1, outer, inner};
        mark_held(&search->trainings[t], true, walker->is_held);
        for (int order = 0; order < n_orders; order++)
            if (walker->walks[order].end > 0)
                follow_walk(walker, &walker->walks[order], t, &best);
        mark_held(&search->trainings[t], false, walker->is_held);
        mw_fc_offer(walker->leaders, t, &best);
    }
    mw_fc_tighten_screen(walker->leaders);
}

void mw_fc_settle_threshold(const mw_fc_profiles *profiles, const int32_t *rows, size_t n_rows,
                            mw_fc_rule *rule)
{
    if (rule->source == MW_MISSING_CODE || mw_fc_is_ray(rule))
        return;
    const double ratio = rule->threshold, doubt = ratio * mw_fc_slack(profiles) / 4;
    if (profiles->log_base != 0) {
        rule->threshold -= doubt;
        return;
    }
    for (size_t i = 0; i < n_rows; i++) {
        const double a = mw_number_at(&profiles->levels[rule->numerator], (size_t)rows[i]);
        const double b = mw_number_at(&profiles->levels[rule->denominator], (size_t)rows[i]);
        while (b != 0 && fabs(a / b - ratio) <= doubt && a < rule->threshold * b)
            rule->threshold = nextafter(rule->threshold, b > 0 ? 0 : INFINITY);
    }
}
