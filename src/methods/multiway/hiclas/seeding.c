#include "methods/multiway/hiclas/seeding.h"

#include <string.h>

enum { MOST_GROWING_ROUNDS = 20, MOST_RESEEDS_AT_ONCE = 3 };

typedef struct seed {
    int mode; /* whose element was drawn first */
    size_t element[MW_MAX_MODES];
    double value;
} seed;

/* Draws an index in proportion to its weight; `count` if all are 0. */
static size_t draw_by_weight(mw_random *random, const double *weights, size_t count)
{
    double total = 0.0;
    for (size_t i = 0; i < count; i++)
        total += weights[i];
    double rest = total * mw_random_uniform(random);
    size_t i = 0;
    while (i < count && (rest -= weights[i]) >= 0.0)
        i++;
    return i;
}

/* The index of the highest score, which it then marks as spent. */
static size_t take_top(double *scores, size_t count)
{
    size_t top = 0;
    for (size_t i = 1; i < count; i++)
        top = scores[i] > scores[top] ? i : top;
    scores[top] = -INFINITY;
    return top;
}

/* The highest score or, ever less likely, one of the next. */
static size_t take_near_top(mw_random *random, double *scores, size_t count)
{
    size_t index = take_top(scores, count);
    for (size_t k = 1; k < count && mw_random_below(random, 4) > 0; k++)
        index = take_top(scores, count);
    return index;
}

/* A cell of `row` that the model puts too low, or else any. Needs the mode's basis. */
static seed draw_seed(hc_work *work, int mode, size_t row)
{
    mw_random *random = &work->run->random;
    const hc_unfolding *data = &work->problem->data[mode];
    MW_DISPATCH(work->run, mw_hc_reconstruct)
    (&work->rows[mode], work->model.patterns[mode][row], work->room);

    seed found = {mode, .value = work->problem->cells->largest};
    size_t cell = mw_random_below(random, data->n_cells);
    for (size_t n_tried = 0; n_tried < data->n_cells; n_tried++) {
        const double value = mw_hc_cell(data, row, cell);
        const double fitted = hc_entry(&work->rows[mode], work->room, cell);
        if (value > fitted) {
            found.value = work->problem->sum ? value - fitted : value;
            break;
        }
        /* Random cells are fair; a scan is sure to end. */
        cell = n_tried < 16 ? mw_random_below(random, data->n_cells) : (cell + 1) % data->n_cells;
    }
    for (int n = 0; n < work->shape->n_modes; n++)
        found.element[n] = n == mode ? row : hc_element_of(work->shape, data, cell, n);
    work->effort += 100.0 + (double)data->n_rows;
    return found;
}

/* Seeds lie in the elements that lack most, or in any in proportion to what they lack. */
static void draw_seeds(hc_work *work, int mode, bool top_first, seed *seeds, int count)
{
    mw_random *random = &work->run->random;
    const size_t n_rows = work->shape->extent[mode];
    mw_hc_loss(work, mode);
    memcpy(work->gains, work->missed, n_rows * sizeof *work->gains);
    for (int k = 0; k < count; k++) {
        size_t row;
        if (top_first && k == 0)
            row = take_top(work->gains, n_rows);
        else if (mw_random_below(random, 2))
            row = take_near_top(random, work->gains, n_rows);
        else
            row = draw_by_weight(random, work->missed, n_rows);
        seeds[k] = draw_seed(work, mode, row < n_rows ? row : mw_random_below(random, n_rows));
    }
}

/* Empties a term's bundles in some modes, and the free cells of the core that use them. */
static void uproot(hc_work *work, const hc_term *term, unsigned modes)
{
    const hc_shape *shape = work->shape;
    for (int n = 0; n < shape->n_modes; n++) {
        if (!(modes >> n & 1U))
            continue;
        hc_pattern *patterns = work->model.patterns[n];
        const hc_pattern kept = ~mw_bit(term->bundle[n]);
        for (size_t i = 0, count = shape->extent[n]; i < count; i++)
            patterns[i] &= kept;
        for (size_t t = 0; t < shape->n_terms; t++)
            if (shape->terms[t].bundle[n] == term->bundle[n] && hc_term_is_free(work->problem, t))
                work->model.core[t] = 0.0;
    }
}

/* Puts the seed into the term's empty bundles, and updates those in turn. */
static mw_status grow(hc_work *work, const hc_term *term, unsigned modes, const seed *from)
{
    const hc_shape *shape = work->shape;
    const size_t index = mw_hc_term_index(shape, term);
    if (hc_term_is_free(work->problem, index))
        work->model.core[index] = hc_top_rating(work->problem) == 1 ? 1.0 : from->value;
    for (int n = 0; n < shape->n_modes; n++)
        if (modes >> n & 1U)
            work->model.patterns[n][from->element[n]] |= mw_bit(term->bundle[n]);

    bool gained = true;
    for (int round = 0; gained && round < MOST_GROWING_ROUNDS; round++) {
        gained = false;
        for (int k = 0; k < shape->n_modes; k++) {
            const int n = (from->mode + 1 + k) % shape->n_modes;
            if (!(modes >> n & 1U))
                continue;
            const bool others_hold = round > 0 && shape->core_kind == HC_IDENTITY_CORE;
            mw_hc_set_basis(work, n, others_hold ? mw_bit(term->bundle[n]) : HC_ALL_BUNDLES);
            MW_TRY(mw_hc_update_bundle(work, n, term->bundle[n], &gained));
        }
    }
    return mw_poll(work->run);
}

/* Replaces a term's bundles in some modes by the best that grow from `n_seeds` seeds. */
static mw_status replant(hc_work *work, const hc_term *term, unsigned modes, int n_seeds)
{
    const size_t mark = mw_mark(work->run);
    hc_model bare, best;
    seed *seeds;
    MW_TRY(mw_hc_new_model(work->run, work->shape, &bare));
    MW_TRY(mw_hc_new_model(work->run, work->shape, &best));
    MW_NEW(work->run, seeds, (size_t)n_seeds);
    uproot(work, term, modes);
    mw_hc_copy_model(work->shape, &work->model, &bare);
    const int n_modes = work->shape->n_modes;
    int mode = (int)mw_random_below(&work->run->random, (size_t)n_modes);
    const int in_each = (n_seeds + n_modes - 1) / n_modes;
    for (int k = 0; k < n_seeds; k += in_each, mode = (mode + 1) % n_modes)
        draw_seeds(work, mode, in_each > 2, seeds + k, MW_MIN(in_each, n_seeds - k));

    double least = INFINITY;
    for (int k = 0; k < n_seeds; k++) {
        mw_hc_copy_model(work->shape, &bare, &work->model);
        MW_TRY(grow(work, term, modes, &seeds[k]));
        const double loss = n_seeds > 1 ? mw_hc_loss(work, 0) : 0.0;
        if (loss < least) {
            least = loss;
            mw_hc_copy_model(work->shape, &work->model, &best);
        }
    }
    mw_hc_copy_model(work->shape, &best, &work->model);
    mw_rewind(work->run, mark);
    return MW_OK;
}

static void link_slices(const hc_shape *shape, hc_term *term, unsigned *modes)
{
    if (shape->slices == HC_NO_MODE)
        return;
    term->bundle[shape->slices] = (uint8_t)mw_hc_term_index(shape, term);
    *modes |= 1U << shape->slices;
}

mw_status mw_hc_grow_start(hc_work *work, int n_seeds)
{
    const hc_shape *shape = work->shape;
    mw_hc_clear_model(work);
    for (int p = 0;; p++) {
        hc_term term = {{0}};
        unsigned new_modes = 0;
        for (int n = 0; n < shape->n_modes; n++) {
            term.bundle[n] = (uint8_t)(p % shape->rank[n]);
            if (p < shape->rank[n] && n != shape->slices)
                new_modes |= 1U << n;
        }
        if (!new_modes)
            return MW_OK;
        link_slices(shape, &term, &new_modes);
        MW_TRY(replant(work, &term, new_modes, n_seeds));
        if (shape->core_kind == HC_FREE_CORE) {
            double objective;
            MW_TRY(mw_hc_descend(work, HC_QUICK, &objective));
        }
    }
}

void mw_hc_perturb(hc_work *work, double share)
{
    const hc_shape *shape = work->shape;
    for (int n = 0; n < shape->n_modes; n++) {
        hc_pattern *patterns = work->model.patterns[n];
        for (size_t i = 0; i < shape->extent[n]; i++) {
            hc_pattern flips = 0;
            for (int p = 0; p < shape->rank[n]; p++)
                flips |= (hc_pattern)(mw_random_uniform(&work->run->random) < share) << p;
            if (flips)
                mw_hc_try_pattern(shape, &work->problem->rules[n], patterns, shape->extent[n], i,
                                  patterns[i] ^ flips);
        }
    }
}

void mw_hc_random_start(hc_work *work)
{
    const hc_shape *shape = work->shape;
    mw_random *random = &work->run->random;
    const int top = hc_top_rating(work->problem);
    mw_hc_clear_model(work);
    for (size_t t = 0; t < shape->n_terms; t++)
        if (hc_term_is_free(work->problem, t) && mw_random_below(random, 2))
            work->model.core[t] = top ? (double)(1 + mw_random_below(random, (size_t)top))
                                      : work->problem->cells->largest * mw_random_uniform(random);
    /* Each element gets one bundle and some: denser starts cover everything, and collapse. */
    for (int n = 0; n < shape->n_modes; n++) {
        for (size_t i = 0; i < shape->extent[n]; i++) {
            const size_t rank = (size_t)shape->rank[n];
            for (int k = 0; k < 2; k++)
                work->model.patterns[n][i] |=
                    mw_bit(mw_random_below(random, MW_MIN(2 * rank, HC_MAX_RANK))) &
                    mw_low_bits((int)rank);
        }
    }
}

static mw_status replant_at_random(hc_work *work)
{
    const hc_shape *shape = work->shape;
    mw_random *random = &work->run->random;
    hc_term term = shape->terms[mw_random_below(random, shape->n_terms)];
    unsigned modes = (1U << shape->n_modes) - 1;
    if (shape->core_kind != HC_IDENTITY_CORE)
        modes = 1 + (unsigned)mw_random_below(random, modes);
    link_slices(shape, &term, &modes);
    return replant(work, &term, modes, 1 + (int)mw_random_below(random, MOST_RESEEDS_AT_ONCE));
}

/* The shorter modes, whose entries weigh more, are the likelier. */
static int draw_short_mode(hc_work *work)
{
    const hc_shape *shape = work->shape;
    const int first = (int)mw_random_below(&work->run->random, (size_t)shape->n_modes);
    const int second = (int)mw_random_below(&work->run->random, (size_t)shape->n_modes);
    return shape->extent[first] < shape->extent[second] ? first : second;
}

static mw_status update_other_modes(hc_work *work, int mode)
{
    for (int n = 0; n < work->shape->n_modes; n++)
        if (n != mode)
            MW_TRY(mw_hc_update_mode(work, n, HC_QUICK));
    return MW_OK;
}

/* An element that is nearly as well off in a bundle as out of it. */
static size_t draw_waverer(hc_work *work, int mode, int bundle)
{
    const size_t count = work->shape->extent[mode];
    mw_hc_set_basis(work, mode, HC_ALL_BUNDLES);
    MW_DISPATCH(work->run, mw_hc_weigh)
    (&work->rows[mode], work->model.patterns[mode], bundle, work->gains);
    for (size_t i = 0; i < count; i++)
        work->gains[i] = -fabs(work->gains[i]);
    return take_near_top(&work->run->random, work->gains, count);
}

static mw_status nudge(hc_work *work)
{
    const int mode = draw_short_mode(work);
    const size_t bundle = mw_random_below(&work->run->random, (size_t)work->shape->rank[mode]);
    work->model.patterns[mode][draw_waverer(work, mode, (int)bundle)] ^= mw_bit(bundle);
    return update_other_modes(work, mode);
}

/* Replaces one bundle by a variant of another: a random part of it, with a waverer added. */
static mw_status split(hc_work *work)
{
    const hc_shape *shape = work->shape;
    mw_random *random = &work->run->random;
    const int mode = draw_short_mode(work);
    const size_t from = mw_random_below(random, (size_t)shape->rank[mode]);
    const size_t to = mw_random_below(random, (size_t)shape->rank[mode]);
    const size_t waverer = draw_waverer(work, mode, (int)from);
    for (int n = 0; n < shape->n_modes; n++) {
        hc_pattern *patterns = work->model.patterns[n];
        for (size_t i = 0; hc_share_bundles(shape, mode, n) && i < shape->extent[n]; i++) {
            hc_pattern is_member = patterns[i] >> from & 1U;
            if (n == mode)
                is_member = (is_member & mw_random_below(random, 2)) | (i == waverer);
            patterns[i] = (patterns[i] & ~mw_bit(to)) | is_member << to;
        }
    }
    return update_other_modes(work, mode);
}

static mw_status shake(hc_work *work)
{
    static mw_status (*const moves[])(hc_work *) = {replant_at_random, nudge, split};
    const size_t move = mw_random_below(&work->run->random, MW_COUNT(moves));
    do
        MW_TRY(moves[move](work));
    while (mw_random_below(&work->run->random, 4) == 0);
    return MW_OK;
}

mw_status mw_hc_reseed(hc_work *work, size_t patience, double effort, double *objective)
{
    const double end = work->effort + effort;
    hc_model best;
    MW_TRY(mw_hc_new_model(work->run, work->shape, &best));
    mw_hc_copy_model(work->shape, &work->model, &best);
    for (size_t n_failed = 0; n_failed < patience && work->effort<end && * objective> 0.0 &&
                              !mw_out_of_time(work->run);) {
        double tried;
        work->known_minimum = *objective;
        MW_TRY(shake(work));
        MW_TRY(mw_hc_descend(work, HC_QUICK, &tried));
        n_failed = hc_improves(tried, *objective * (1.0 - 1e-7)) ? 0 : n_failed + 1;
        if (tried <= *objective) {
            *objective = tried;
            mw_hc_copy_model(work->shape, &work->model, &best);
        } else {
            mw_hc_copy_model(work->shape, &best, &work->model);
        }
    }
    work->known_minimum = 0.0;
    mw_release(work->run, best.core);
    return MW_OK;
}
