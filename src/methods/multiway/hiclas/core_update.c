/* Equal cells move together as well as alone, since under Max two overlapping cells can hold each
 * other up, and a cap on the distinct values forbids most single moves. */
#include "methods/multiway/hiclas/core_update.h"

#include "methods/multiway/hiclas/blocks.h"

#include <stdlib.h>

enum { FEW_ROUNDS = 2, MOST_ROUNDS = 300, TERM_WORDS = HC_MAX_TERMS / 64 };

/* A block under the moving cells, which is reconstructed as max(rest, g) or rest + weight g. */
typedef struct share {
    const hc_block *block;
    double rest, weight;
} share;

typedef struct line_search {
    hc_work *work;
    hc_blocks blocks;
    uint64_t moving[TERM_WORDS];
    share *shares;
    size_t n_shares;
    /* In place of the shares, if traces_ratings(): their blocks, and the loss at each rating. */
    size_t *under;
    double *rating_losses;
    double best_value, best_loss;
    size_t best_violations;
} line_search;

static double fitted_value(const line_search *s, const share *part, double value)
{
    return s->work->problem->sum ? part->rest + part->weight * value : MW_MAX(part->rest, value);
}

static void gather_shares(line_search *s)
{
    const double *core = s->work->model.core;
    uint64_t resting[TERM_WORDS] = {0};
    for (size_t t = 0; t < s->work->shape->n_terms; t++)
        if (core[t] > 0.0 && !mw_has_bit(s->moving, t))
            resting[t / 64] |= mw_bit(t);
    s->n_shares = 0;
    for (size_t b = 0; b < s->blocks.count; b++) {
        const uint64_t *terms = s->blocks.terms + b * s->blocks.n_words;
        share part = {.block = &s->blocks.block[b]};
        for (size_t w = 0; w < s->blocks.n_words; w++)
            for (uint64_t rest = terms[w] & s->moving[w]; rest; rest &= rest - 1)
                part.weight++;
        if (part.weight == 0.0 || part.block->count == 0)
            continue;
        for (size_t w = 0; w < s->blocks.n_words; w++) {
            for (uint64_t rest = terms[w] & resting[w]; rest; rest &= rest - 1) {
                const double value = core[64 * w + (size_t)mw_lowest_bit(rest)];
                part.rest = s->work->problem->sum ? part.rest + value : MW_MAX(part.rest, value);
            }
        }
        s->shares[s->n_shares++] = part;
    }
}

/* A fixed cell may lie above the scale. */
static bool traces_ratings(const hc_problem *problem)
{
    return hc_has_short_scale(problem) && !problem->sum && problem->shape.n_terms <= 64 &&
           !problem->options->fix_core;
}

/* The loss at each rating, but for a constant. A step up the scale changes just those blocks under
 * the moving cells that no resting cell lifts higher. */
static void trace_ratings(line_search *s)
{
    const hc_blocks blocks = s->blocks;
    const size_t top = blocks.block[0].top;
    uint64_t higher[HC_SHORT_SCALE + 1] = {0}; /* the resting cells above each rating */
    for (size_t t = 0; t < s->work->shape->n_terms; t++)
        higher[(int)s->work->model.core[t]] |= mw_bit(t) & ~s->moving[0];
    uint64_t so_far = 0;
    for (size_t rating = top + 1; rating-- > 0;) {
        const uint64_t at_rating = higher[rating];
        higher[rating] = so_far;
        so_far |= at_rating;
    }
    size_t count = 0;
    for (size_t b = 0; b < blocks.count; b++) {
        s->under[count] = b;
        count += ((blocks.terms[b] & s->moving[0]) != 0) & (blocks.block[b].count > 0);
    }
    for (size_t rating = 0; rating < top; rating++) {
        int64_t step = 0;
        for (size_t k = 0; k < count; k++) {
            const double *losses = blocks.block[s->under[k]].losses + rating;
            const int64_t is_free = (blocks.terms[s->under[k]] & higher[rating]) == 0;
            step += is_free * (int64_t)(losses[1] - losses[0]);
        }
        s->rating_losses[rating + 1] = s->rating_losses[rating] + (double)step;
    }
    s->n_shares = count;
}

static void set_moving_cells(const line_search *s, double value)
{
    for (size_t w = 0; w < s->blocks.n_words; w++)
        for (uint64_t rest = s->moving[w]; rest; rest &= rest - 1)
            s->work->model.core[64 * w + (size_t)mw_lowest_bit(rest)] = value;
}

static double share_effort(const line_search *s)
{
    const hc_problem *problem = s->work->problem;
    return (problem->l1 && problem->cells->values ? 12.0 : 2.0) * (double)s->n_shares + 10.0;
}

static void try_value(line_search *s, double value)
{
    set_moving_cells(s, value);
    const size_t n_violations = mw_hc_count_core_violations(
        s->work->shape, &s->work->problem->core_rules, s->work->model.core);
    if (n_violations > s->best_violations)
        return;
    double loss = s->rating_losses ? s->rating_losses[(int)value] : 0.0;
    for (size_t k = 0; !s->rating_losses && k < s->n_shares; k++)
        loss += hc_block_loss(s->shares[k].block, fitted_value(s, &s->shares[k], value));
    s->work->effort += share_effort(s);
    if (n_violations < s->best_violations || loss < s->best_loss - 1e-15 * fabs(s->best_loss)) {
        s->best_value = value;
        s->best_loss = loss;
        s->best_violations = n_violations;
    }
}

/* Whether the L1 loss of the first `count` shares falls as the value rises past `value`. */
static bool still_falls(const line_search *s, size_t count, double value)
{
    double slope = 0.0;
    for (size_t k = 0; k < count; k++) {
        const share *part = &s->shares[k];
        const size_t below = mw_hc_count_up_to(part->block, fitted_value(s, part, value));
        slope += (s->work->problem->sum ? part->weight : 1.0) *
                 (2.0 * (double)below - (double)part->block->count);
    }
    s->work->effort += share_effort(s);
    return slope < 0.0;
}

static double median_between(const line_search *s, size_t count, double low, double high)
{
    if (!still_falls(s, count, low))
        return low;
    if (still_falls(s, count, high))
        return high;
    for (;;) {
        const double middle = low + (high - low) / 2.0;
        if (middle <= low || middle >= high)
            return high;
        *(still_falls(s, count, middle) ? &low : &high) = middle;
    }
}

static double mean_between(const line_search *s, size_t count, double low, double high)
{
    const bool sum = s->work->problem->sum;
    double cross = 0.0, squares = 0.0;
    for (size_t k = 0; k < count; k++) {
        const share *part = &s->shares[k];
        const double n = (double)part->block->count, weight = sum ? part->weight : 1.0;
        cross += weight * (part->block->sum - (sum ? n * part->rest : 0.0));
        squares += weight * weight * n;
    }
    return fmin(high, fmax(low, cross / squares));
}

/* The loss of the first `count` shares is convex between `low` and `high`. */
static void try_best_between(line_search *s, size_t count, double low, double high)
{
    try_value(s, (s->work->problem->sorted ? median_between : mean_between)(s, count, low, high));
}

static int by_rest(const void *first, const void *second)
{
    const share *a = first, *b = second;
    if (a->rest != b->rest)
        return a->rest < b->rest ? -1 : 1;
    return a->block < b->block ? -1 : 1;
}

static void try_reals(line_search *s)
{
    const hc_problem *problem = s->work->problem;
    const double largest = problem->cells->largest;
    try_value(s, 0.0);
    if (problem->sum) {
        if (s->n_shares > 0)
            try_best_between(s, s->n_shares, 0.0, largest);
    } else {
        qsort(s->shares, s->n_shares, sizeof *s->shares, by_rest);
        s->work->effort += 40.0 * (double)s->n_shares;
        for (size_t count = 1; count <= s->n_shares; count++) {
            const double low = s->shares[count - 1].rest;
            const double high = count < s->n_shares ? s->shares[count].rest : largest;
            if (low < high)
                try_best_between(s, count, low, high);
        }
    }
    if (!problem->core_rules.most_values && s->best_violations == 0)
        return;
    try_value(s, largest);
    for (size_t t = 0; t < s->work->shape->n_terms; t++)
        if (!mw_has_bit(s->moving, t))
            try_value(s, s->work->model.core[t]);
}

/* Returns whether the value changed. */
static bool move_cells(line_search *s, double value)
{
    (s->rating_losses ? trace_ratings : gather_shares)(s);
    s->work->effort += 50.0 + 3.0 * (double)s->blocks.count + 10.0 * (double)s->n_shares;
    s->best_violations = SIZE_MAX;
    try_value(s, value);
    const int top = hc_top_rating(s->work->problem);
    if (top == 0)
        try_reals(s);
    else
        for (int rating = 0; rating <= top; rating++)
            if (rating != value)
                try_value(s, rating);
    set_moving_cells(s, s->best_value);
    return s->best_value != value;
}

/* Selects `term` and the later free cells that equal it, or nothing if an earlier one does. */
static size_t select_equal_cells(line_search *s, size_t term)
{
    const double *core = s->work->model.core;
    size_t count = 0;
    for (size_t t = 0; t < s->work->shape->n_terms; t++) {
        if (core[t] != core[term] || !hc_term_is_free(s->work->problem, t))
            continue;
        if (t < term)
            return 0;
        s->moving[t / 64] |= mw_bit(t);
        count++;
    }
    return count;
}

static bool move_term(line_search *s, size_t term)
{
    const double *value = &s->work->model.core[term];
    for (size_t w = 0; w < s->blocks.n_words; w++)
        s->moving[w] = w == term / 64 ? mw_bit(term) : 0;
    bool changed = move_cells(s, *value);
    if (*value > 0.0 && hc_top_rating(s->work->problem) != 1 && select_equal_cells(s, term) > 1)
        changed |= move_cells(s, *value);
    return changed;
}

mw_status mw_hc_update_core(hc_work *work, bool to_convergence)
{
    const size_t mark = mw_mark(work->run);
    line_search s = {.work = work};
    MW_TRY(mw_hc_make_blocks(work, &s.blocks));
    MW_NEW_UNSET(work->run, s.shares, s.blocks.count);
    if (traces_ratings(work->problem)) {
        MW_NEW_UNSET(work->run, s.under, s.blocks.count);
        MW_NEW(work->run, s.rating_losses, (size_t)hc_top_rating(work->problem) + 1);
    }
    bool changed = true;
    for (int round = 0; changed && round < (to_convergence ? MOST_ROUNDS : FEW_ROUNDS); round++) {
        changed = false;
        for (size_t t = 0; t < work->shape->n_terms; t++) {
            MW_TRY(mw_poll(work->run));
            if (hc_term_is_free(work->problem, t))
                changed |= move_term(&s, t);
        }
    }
    mw_rewind(work->run, mark);
    return MW_OK;
}
