#include "methods/multiway/hiclas/bundles.h"

#include "numeric/assignment.h"

#include <string.h>

typedef struct renumbering {
    int32_t new_of_old[MW_MAX_MODES][HC_MAX_RANK];
} renumbering;

static hc_pattern named_by_rules(const hc_rules *rules, size_t n_elements, int rank)
{
    const hc_pattern all = mw_low_bits(rank);
    const hc_pattern structures[] = {rules->partition, rules->consecutive, rules->counted};
    hc_pattern named = rules->guttman;
    for (size_t k = 0; k < MW_COUNT(structures); k++)
        named |= structures[k] == all ? 0 : structures[k];
    for (size_t i = 0; rules->must && i < n_elements; i++)
        named |= rules->must[i] | (~rules->may[i] & all);
    return named;
}

static hc_pattern pinned_bundles(const hc_problem *problem, int mode)
{
    const hc_shape *shape = &problem->shape;
    if (problem->core_rules.fixed || hc_is_constrained(&problem->core_rules.matrix))
        return HC_ALL_BUNDLES;
    hc_pattern pinned = 0;
    for (int n = 0; n < shape->n_modes; n++) {
        const hc_pattern named =
            named_by_rules(&problem->rules[n], shape->extent[n], shape->rank[n]);
        if (n == shape->slices && named)
            return HC_ALL_BUNDLES;
        if (hc_share_bundles(shape, mode, n))
            pinned |= named;
    }
    return pinned;
}

static void renumber_mode(hc_pattern *patterns, size_t count, int rank, const int32_t *new_of_old)
{
    bool same = true;
    for (int p = 0; p < rank; p++)
        same &= new_of_old[p] == p;
    for (size_t i = 0; !same && i < count; i++) {
        hc_pattern pattern = 0;
        for (int p = 0; p < rank; p++)
            pattern |= (patterns[i] >> p & 1U) << new_of_old[p];
        patterns[i] = pattern;
    }
}

/* Completes `numbers` for the modes that follow from others. */
static void renumber(hc_work *work, renumbering *numbers)
{
    const hc_shape *shape = work->shape;
    double old_core[HC_MAX_TERMS];
    memcpy(old_core, work->model.core, shape->n_terms * sizeof *old_core);
    for (size_t t = 0; t < shape->n_terms; t++) {
        hc_term term = shape->terms[t];
        for (int n = 0; n < shape->n_modes; n++)
            term.bundle[n] = (uint8_t)numbers->new_of_old[n][term.bundle[n]];
        const size_t index = mw_hc_term_index(shape, &term);
        work->model.core[index] = old_core[t];
        if (shape->slices != HC_NO_MODE)
            numbers->new_of_old[shape->slices][t] = (int32_t)index;
    }
    for (int n = 0; n < shape->n_modes; n++)
        renumber_mode(work->model.patterns[n], shape->extent[n], shape->rank[n],
                      numbers->new_of_old[shape->core_kind == HC_IDENTITY_CORE ? 0 : n]);
}

static bool has_own_numbers(const hc_shape *shape, int mode)
{
    return shape->core_kind == HC_IDENTITY_CORE ? mode == 0 : mode != shape->slices;
}

/* Of two bundles of one size, the first is that with the first element that the other lacks. */
static bool comes_before(const hc_work *work, int mode, const double *sizes, int p, int q)
{
    if (sizes[p] != sizes[q])
        return sizes[p] > sizes[q];
    for (size_t i = 0; i < work->shape->extent[mode]; i++) {
        const hc_pattern pattern = work->model.patterns[mode][i];
        if ((pattern >> p ^ pattern >> q) & 1U)
            return pattern >> p & 1U;
    }
    return p < q;
}

static void order_mode(const hc_work *work, int mode, int32_t *new_of_old)
{
    const hc_shape *shape = work->shape;
    const hc_pattern pinned = pinned_bundles(work->problem, mode);
    double sizes[HC_MAX_RANK];
    int movable[HC_MAX_RANK], n_movable = 0;
    for (int p = 0; p < shape->rank[mode]; p++) {
        sizes[p] = 1.0;
        for (int n = 0; n < shape->n_modes; n++)
            if (hc_share_bundles(shape, mode, n))
                sizes[p] *= (double)mw_hc_bundle_size(shape, &work->model, n, p);
        new_of_old[p] = p;
        if (!(pinned >> p & 1U))
            movable[n_movable++] = p;
    }
    for (int k = 0; k < n_movable; k++) {
        int place = 0;
        for (int other = 0; other < n_movable; other++)
            place += other != k && comes_before(work, mode, sizes, movable[other], movable[k]);
        new_of_old[movable[k]] = movable[place];
    }
}

void mw_hc_order_bundles(hc_work *work)
{
    renumbering numbers = {0};
    for (int n = 0; n < work->shape->n_modes; n++)
        if (has_own_numbers(work->shape, n))
            order_mode(work, n, numbers.new_of_old[n]);
    renumber(work, &numbers);
}

/* Whatever the matching, the differences are a constant less twice the shared elements. */
static void subtract_overlaps(const hc_pattern *patterns, const hc_pattern *targets, size_t count,
                              mw_matrix cost)
{
    for (size_t i = 0; i < count; i++)
        for (hc_pattern own = patterns[i]; own; own &= own - 1)
            for (hc_pattern other = targets[i]; other; other &= other - 1)
                mw_row(cost, (size_t)mw_lowest_bit(own))[mw_lowest_bit(other)]--;
}

static mw_status align_mode(hc_work *work, const hc_model *target, int mode, int32_t *new_of_old)
{
    const hc_shape *shape = work->shape;
    const size_t rank = (size_t)shape->rank[mode];
    const hc_pattern pinned = pinned_bundles(work->problem, mode);
    mw_matrix cost;
    MW_TRY(mw_scratch_matrix(work->run, rank, rank, &cost));
    for (int n = 0; n < shape->n_modes; n++)
        if (hc_share_bundles(shape, mode, n))
            subtract_overlaps(work->model.patterns[n], target->patterns[n], shape->extent[n], cost);
    for (size_t p = 0; p < rank; p++)
        if (pinned >> p & 1U)
            mw_row(cost, p)[p] = -(double)(rank * shape->model_size);
    MW_TRY(mw_best_assignment(work->run, cost, new_of_old));
    mw_release(work->run, cost.values);
    return MW_OK;
}

mw_status mw_hc_align_bundles(hc_work *work, const hc_model *target)
{
    renumbering numbers = {0};
    for (int n = 0; n < work->shape->n_modes; n++)
        if (has_own_numbers(work->shape, n))
            MW_TRY(align_mode(work, target, n, numbers.new_of_old[n]));
    renumber(work, &numbers);
    return MW_OK;
}
