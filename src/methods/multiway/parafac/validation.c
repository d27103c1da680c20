#include "methods/multiway/parafac/validation.h"

#include "core/parallel.h"
#include "methods/multiway/components/diagnostics.h"

#include <math.h>
#include <string.h>

/* Any array is a sum of its fibres along the longest mode, and a component has so many unknowns. */
size_t mw_most_components(const mw_cells *x)
{
    const size_t size = mw_size_of_cells(x);
    size_t longest = 1, n_unknowns = 1;
    for (int n = 0; n < x->n_modes; n++) {
        longest = MW_MAX(longest, x->extent[n]);
        n_unknowns += x->extent[n] - 1;
    }
    return MW_MIN(size / longest, (size - x->n_missing + n_unknowns - 1) / n_unknowns);
}

mw_status mw_core_consistency(mw_run *run, const mw_cells *x, const mw_components *model,
                              double *consistency)
{
    const size_t mark = mw_mark(run), rank = model->factor[0].n_columns;
    *consistency = NAN;
    for (int n = 0; n < x->n_modes; n++)
        if (x->extent[n] < rank)
            return MW_OK;
    mw_components duals = {.n_modes = x->n_modes};
    size_t diagonal_step = 0;
    for (int n = 0; n < x->n_modes; n++) {
        MW_TRY(mw_inverse_gram(run, model->factor[n], &duals.factor[n]));
        diagonal_step = diagonal_step * rank + 1;
    }
    /* The figure depends on where the scale lies, and by convention all modes share it. */
    for (size_t r = 0; r < rank; r++) {
        const double common = pow(mw_component_size(model, r), 1.0 / x->n_modes);
        for (int n = 0; n < x->n_modes && common > 0; n++)
            mw_scale_column(duals.factor[n], r, mw_column_length(model->factor[n], r) / common);
    }
    mw_cells products, core;
    MW_TRY(mw_contract_modes(run, x, model, mw_all_modes(x->n_modes), &products));
    MW_TRY(mw_contract_modes(run, &products, &duals, mw_all_modes(x->n_modes), &core));
    for (size_t r = 0; r < rank; r++)
        core.values[r * diagonal_step] -= 1;
    *consistency =
        100 * (1 - mw_dot(core.values, core.values, mw_size_of_cells(&core)) / (double)rank);
    mw_rewind(run, mark);
    return MW_OK;
}

typedef struct halving {
    const mw_cells *x, *half;
    int mode;
    size_t first;
} halving;

/* Copies runs of cells, one for each level in each slab. `sums` are their squares and gaps. */
static mw_status copy_runs(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    (void)run;
    const halving *h = argument;
    const mw_around shape = mw_around_mode(h->x->n_modes, h->x->extent, h->mode);
    const size_t n_kept = h->half->extent[h->mode], after = shape.after;
    uint8_t *is_missing = (uint8_t *)h->half->is_missing;
    double *values = h->half->values;
    size_t n_missing = 0;
    for (size_t k = begin; k < end; k++) {
        const size_t from = (k / n_kept * shape.extent + h->first + k % n_kept * 2) * after;
        memcpy(values + k * after, h->x->values + from, after * sizeof *values);
        if (is_missing)
            memcpy(is_missing + k * after, h->x->is_missing + from, after);
    }
    for (size_t i = begin * after; is_missing && i < end * after; i++) {
        values[i] *= 1 - is_missing[i];
        n_missing += is_missing[i];
    }
    sums[0] = mw_dot(values + begin * after, values + begin * after, (end - begin) * after);
    sums[1] = (double)n_missing;
    return MW_OK;
}

/* `half` comes with room for the larger one. */
static mw_status take_half(mw_run *run, const mw_cells *x, int mode, size_t first, mw_cells *half)
{
    const mw_around shape = mw_around_mode(x->n_modes, x->extent, mode);
    half->extent[mode] = (shape.extent - first + 1) / 2;
    double sums[2];
    MW_TRY(mw_parallel_sum(run, shape.before * half->extent[mode],
                           mw_count_blocks(MW_CELLS_PER_SWEEP, shape.after), copy_runs,
                           &(halving){x, half, mode, first}, 2, sums));
    half->total_ss = sums[0];
    half->n_missing = (size_t)sums[1];
    return MW_OK;
}

static bool supports_rank(const mw_parafac_problem *half, int mode)
{
    const size_t fewest_levels = mw_has_mode(half->orthogonal, mode) ? half->rank : 1;
    return half->x->extent[mode] >= fewest_levels && half->x->total_ss > 0 &&
           mw_most_components(half->x) >= half->rank;
}

/* Fills the other modes of `matched` with one half's components, in the model's order. It gets no
 * modes if the half cannot support the rank. */
static mw_status fit_half(mw_run *run, mw_parafac_problem problem, mw_parafac_effort effort,
                          const mw_components *model, int mode, size_t first, mw_cells half,
                          mw_components *matched)
{
    *matched = (mw_components){.n_modes = model->n_modes};
    for (int n = 0; n < model->n_modes; n++)
        MW_TRY(mw_scratch_copy(run, model->factor[n], &matched->factor[n]));
    const size_t mark = mw_mark(run);
    MW_TRY(take_half(run, problem.x, mode, first, &half));
    problem.x = &half;
    if (!supports_rank(&problem, mode)) {
        matched->n_modes = 0;
        mw_rewind(run, mark);
        return MW_OK;
    }
    mw_parafac_fit fit;
    int32_t *match;
    double *unused;
    MW_NEW(run, match, problem.rank);
    MW_NEW(run, unused, problem.rank);
    MW_TRY(mw_fit_parafac(run, &problem, effort, &fit));
    MW_TRY(mw_match_components(run, model, &fit.components, ~(1U << mode), match, unused));
    for (int n = 0; n < model->n_modes; n++)
        if (n != mode) {
            MW_TRY(mw_reorder_columns(run, fit.components.factor[n], match));
            mw_copy_matrix(fit.components.factor[n], matched->factor[n]);
        }
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_split_half(mw_run *run, const mw_parafac_problem *problem, mw_parafac_effort effort,
                        const mw_components *model, int mode, mw_matrix *congruences)
{
    mw_components odd, even;
    mw_cells room = *problem->x;
    room.extent[mode] = (room.extent[mode] + 1) / 2;
    MW_NEW_UNSET(run, room.values, mw_size_of_cells(&room));
    if (room.is_missing)
        MW_NEW_UNSET(run, room.is_missing, mw_size_of_cells(&room));
    MW_TRY(fit_half(run, *problem, effort, model, mode, 0, room, &odd));
    MW_TRY(fit_half(run, *problem, effort, model, mode, 1, room, &even));
    mw_release(run, room.values);
    mw_release(run, room.is_missing);
    *congruences = (mw_matrix){0};
    if (odd.n_modes == 0 || even.n_modes == 0)
        return MW_OK;
    MW_TRY(mw_scratch_matrix(run, problem->rank, (size_t)model->n_modes, congruences));
    for (int n = 0; n < model->n_modes; n++) {
        mw_matrix all;
        MW_TRY(mw_congruences(run, &odd, &even, n == mode ? ~(1U << n) : 1U << n, &all));
        for (size_t r = 0; r < problem->rank; r++)
            mw_row(*congruences, r)[n] = fmin(fabs(mw_row(all, r)[r]), 1);
    }
    return MW_OK;
}
