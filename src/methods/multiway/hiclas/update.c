#include "methods/multiway/hiclas/update.h"

#include "methods/multiway/hiclas/bound_update.h"
#include "methods/multiway/hiclas/core_update.h"

enum { QUICK_ON_BITS = 8, QUICK_ON_VALUES = 64, USUAL_CANDIDATES = 4096, MOST_ROUNDS = 200 };

static const double effort_between_polls = 1e7, trifling_effort = 2e3,
                    affordable_exact_effort = 1e9;

double mw_hc_exact_effort(const hc_problem *problem, int mode)
{
    const hc_rules *rules = &problem->rules[mode];
    if (!rules->candidates)
        return INFINITY;
    return (double)MW_MAX(rules->n_candidates, HC_CANDIDATES_AT_ONCE) *
           mw_hc_pass_effort(problem, mode);
}

static bool takes_exact_update(const hc_problem *problem, int mode, hc_care care)
{
    const hc_rules *rules = &problem->rules[mode];
    if (hc_shapes_rows(rules))
        return true;
    if (!rules->candidates || problem->options->update == MW_HICLAS_GREEDY)
        return false;
    if (problem->options->update == MW_HICLAS_EXACT ||
        rules->n_candidates <= (problem->data[0].bits ? QUICK_ON_BITS : QUICK_ON_VALUES) ||
        mw_hc_exact_effort(problem, mode) <= trifling_effort)
        return true;
    return care == HC_THOROUGH && rules->n_candidates <= USUAL_CANDIDATES &&
           mw_hc_exact_effort(problem, mode) <= affordable_exact_effort;
}

mw_status mw_hc_solve_mode(hc_work *work, int mode, double *loss)
{
    const hc_rules *rules = &work->problem->rules[mode];
    const size_t n_rows = work->shape->extent[mode];
    for (size_t i = 0; i < hc_padded(n_rows); i++)
        work->losses[i] = INFINITY;
    const size_t batch =
        HC_CANDIDATES_AT_ONCE *
        (1 + (size_t)(effort_between_polls / mw_hc_pass_effort(work->problem, mode)));
    for (size_t first = 0; first < rules->n_candidates; first += batch) {
        if (first > 0)
            MW_TRY(mw_poll(work->run));
        const hc_choice choice = {.candidates = rules->candidates + first,
                                  .n_candidates = MW_MIN(batch, rules->n_candidates - first),
                                  .must = rules->must,
                                  .may = rules->may,
                                  .room = work->room,
                                  .patterns = work->model.patterns[mode],
                                  .losses = work->losses};
        MW_DISPATCH(work->run, mw_hc_choose)(&work->rows[mode], &choice);
    }
    work->effort += mw_hc_exact_effort(work->problem, mode);
    *loss = MW_DISPATCH(work->run, mw_hc_total)(work->losses, n_rows);
    return MW_OK;
}

mw_status mw_hc_update_bundle(hc_work *work, int mode, int bundle, bool *gained)
{
    hc_pattern *patterns = work->model.patterns[mode];
    MW_DISPATCH(work->run, mw_hc_weigh)(&work->rows[mode], patterns, bundle, work->gains);
    work->effort += (3 + work->shape->rank[mode] / 2.0) * mw_hc_pass_effort(work->problem, mode);
    if (hc_is_constrained(&work->problem->rules[mode]))
        return mw_hc_follow_gains_within_rules(work, mode, bundle, gained);
    *gained |= MW_DISPATCH(work->run, mw_hc_follow_gains)(work->gains, work->shape->extent[mode],
                                                          bundle, patterns);
    return MW_OK;
}

mw_status mw_hc_update_mode(hc_work *work, int mode, hc_care care)
{
    const hc_rules *rules = &work->problem->rules[mode];
    MW_TRY(mw_poll(work->run));
    mw_hc_set_basis(work, mode, HC_ALL_BUNDLES);
    if (hc_ties_rows_together(rules)) {
        MW_TRY(mw_hc_update_tied_rows(work, mode));
    } else if (takes_exact_update(work->problem, mode, care)) {
        double loss;
        return mw_hc_solve_mode(work, mode, &loss);
    }
    bool gained = true;
    for (int round = 0; gained && round < (care == HC_QUICK ? 1 : MOST_ROUNDS); round++) {
        gained = false;
        for (int p = 0; p < work->shape->rank[mode]; p++)
            MW_TRY(mw_hc_update_bundle(work, mode, p, &gained));
    }
    return MW_OK;
}

mw_status mw_hc_descend(hc_work *work, hc_care care, double *objective)
{
    *objective = INFINITY;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        for (int n = 0; n < work->shape->n_modes; n++)
            MW_TRY(mw_hc_update_mode(work, n, care));
        if (work->shape->core_kind == HC_FREE_CORE)
            MW_TRY(mw_hc_update_core(work, care == HC_THOROUGH));
        const double before = *objective;
        *objective = mw_hc_objective(work);
        work->n_rounds++;
        if (*objective == work->known_minimum ||
            !hc_improves(*objective, care == HC_QUICK ? before * (1.0 - 1e-6) : before))
            break;
    }
    return MW_OK;
}

static bool lies_under(const hc_rows *rows, int bundle, hc_vector row)
{
    const size_t width = rows->data->width, first = (size_t)bundle * width;
    for (size_t at = 0; at < width; at++)
        if (rows->data->bits ? (rows->basis.bits[first + at] & ~row.bits[at]) != 0
                             : rows->basis.values[first + at] > row.values[at])
            return false;
    return true;
}

static hc_pattern closure_of(hc_work *work, int mode, hc_pattern pattern)
{
    const hc_rows *rows = &work->rows[mode];
    MW_DISPATCH(work->run, mw_hc_reconstruct)(rows, pattern, work->room);
    for (hc_pattern rest = ~pattern & mw_low_bits(rows->rank); rest; rest &= rest - 1)
        if (lies_under(rows, mw_lowest_bit(rest), work->room))
            pattern |= rest & -rest;
    return pattern;
}

/* Returns whether the element's pattern grew. */
static bool grow_within_rules(hc_work *work, int mode, size_t element, hc_pattern closed)
{
    const hc_rules *rules = &work->problem->rules[mode];
    hc_pattern *patterns = work->model.patterns[mode];
    const size_t count = work->shape->extent[mode];
    const hc_pattern old = patterns[element];
    if (closed != old && !mw_hc_try_pattern(work->shape, rules, patterns, count, element, closed))
        for (hc_pattern rest = closed & ~old; rest; rest &= rest - 1)
            mw_hc_try_pattern(work->shape, rules, patterns, count, element,
                              patterns[element] | (rest & -rest));
    return patterns[element] != old;
}

mw_status mw_hc_close_mode(hc_work *work, int mode, bool *complete)
{
    hc_pattern *patterns = work->model.patterns[mode];
    const size_t count = work->shape->extent[mode];
    hc_pattern *closed;
    MW_NEW_UNSET(work->run, closed, count);
    mw_hc_set_basis(work, mode, HC_ALL_BUNDLES);
    for (size_t i = 0; i < count; i++)
        closed[i] = closure_of(work, mode, patterns[i]);
    /* One element's growth may free its neighbour's. */
    for (bool grew = true; grew;) {
        MW_TRY(mw_poll(work->run));
        grew = false;
        for (size_t i = 0; i < count; i++)
            grew |= grow_within_rules(work, mode, i, closed[i]);
    }
    for (size_t i = 0; i < count; i++)
        *complete &= patterns[i] == closed[i];
    mw_release(work->run, closed);
    return MW_OK;
}

mw_status mw_hc_close(hc_work *work, bool *complete)
{
    *complete = !work->problem->sum;
    for (int n = 0; !work->problem->sum && n < work->shape->n_modes; n++)
        MW_TRY(mw_hc_close_mode(work, n, complete));
    return MW_OK;
}
