#include "methods/multiway/parafac2/als.h"

#include "core/parallel.h"
#include "numeric/accelerate.h"
#include "numeric/nonnegative.h"
#include "numeric/skinny.h"

#include <math.h>
#include <string.h>

enum { ITERATIONS_BETWEEN_SIGNS = 25 };

mw_status mw_new_parafac2_als(mw_run *run, const mw_slices *slices, size_t rank,
                              unsigned nonnegative, mw_parafac2_als *als)
{
    const size_t n_slices = slices->groups.count, n_columns = slices->columns.count;
    *als = (mw_parafac2_als){.slices = slices, .rank = rank, .nonnegative = nonnegative};
    const struct {
        mw_matrix *matrix;
        size_t n_rows, n_columns;
    } needs[] = {
        {&als->procrustes.weights, n_slices, rank},
        {&als->procrustes.grams, n_slices, rank * rank},
        {&als->procrustes.eigenvectors, n_slices, rank * rank},
        {&als->procrustes.rotated, n_slices, rank * rank},
        {&als->procrustes.scoring, n_slices, rank * rank},
        {&als->loadings, n_columns, rank},
        {&als->projected, slices->rows.n_rows, rank},
        {&als->scores, slices->rows.n_rows, rank},
        {&als->back, n_columns, rank},
        {&als->phi, rank, rank},
        {&als->loadings_gram, rank, rank},
        {&als->gram, rank, rank},
        {&als->by_slice, n_slices, rank},
        {&als->others, MW_MAX(n_slices, n_columns), rank},
        {&als->cross, MW_MAX(n_slices, n_columns), rank},
    };
    for (size_t i = 0; i < MW_COUNT(needs); i++)
        MW_TRY(mw_scratch_matrix(run, needs[i].n_rows, needs[i].n_columns, needs[i].matrix));
    for (size_t s = 0; s < n_slices; s++)
        for (size_t r = 0; r < rank; r++)
            mw_row(als->procrustes.eigenvectors, s)[r * rank + r] = 1;
    return MW_OK;
}

static size_t slices_per_block(const mw_slices *slices)
{
    const size_t n_cells = slices->rows.n_rows * slices->rows.n_columns;
    return 1 + MW_MIN(63, 32768 * slices->groups.count / (n_cells + 1));
}

static mw_matrix rows_of_block(const mw_slices *slices, mw_matrix stacked, size_t begin, size_t end)
{
    return mw_rows(stacked, slices->first_row[begin], slices->first_row[end]);
}

static mw_status project_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    const mw_parafac2_als *als = argument;
    const mw_slices *slices = als->slices;
    mw_multiply_skinny(run, MW_A_B, rows_of_block(slices, slices->rows, begin, end), als->loadings,
                       rows_of_block(slices, als->projected, begin, end));
    for (size_t s = begin; s < end; s++) {
        const mw_matrix projected = mw_slice_of(slices, als->projected, s);
        mw_multiply_skinny(run, MW_AT_B, projected, projected,
                           mw_square_in(als->procrustes.grams, s, als->rank));
    }
    return MW_OK;
}

void mw_load_parafac2_model(const mw_run *run, mw_parafac2_als *als, const double *parameters)
{
    const mw_slices *slices = als->slices;
    als->model = mw_parafac2_in(slices, als->rank, parameters);
    als->procrustes.f = als->model.factor[mw_rows_mode(slices)];
    mw_multiply_side(&slices->groups, &als->model, -1, als->procrustes.weights);
    mw_multiply_side(&slices->columns, &als->model, -1, als->loadings);
    mw_multiply_skinny(run, MW_AT_B, als->procrustes.f, als->procrustes.f, als->phi);
    mw_multiply_skinny(run, MW_AT_B, als->loadings, als->loadings, als->loadings_gram);
}

mw_status mw_load_parafac2(mw_run *run, mw_parafac2_als *als, const double *parameters)
{
    const mw_slices *slices = als->slices;
    mw_load_parafac2_model(run, als, parameters);
    MW_TRY(mw_fill_missing(run, slices, als->rank, parameters));
    return mw_parallel_for(run, slices->groups.count, slices_per_block(slices), project_block, als);
}

static mw_status project_block_back(mw_run *run, void *argument, size_t begin, size_t end,
                                    double *sums)
{
    const mw_parafac2_als *als = argument;
    const mw_slices *slices = als->slices;
    for (size_t s = begin; s < end; s++)
        mw_multiply_skinny(run, MW_A_B, mw_slice_of(slices, als->projected, s),
                           mw_square_in(als->procrustes.scoring, s, als->rank),
                           mw_slice_of(slices, als->scores, s));
    mw_multiply_skinny(run, MW_AT_B, rows_of_block(slices, slices->rows, begin, end),
                       rows_of_block(slices, als->scores, begin, end),
                       mw_matrix_view(sums, als->back.n_rows, als->rank));
    return MW_OK;
}

mw_status mw_project_back(mw_run *run, const mw_parafac2_als *als)
{
    return mw_parallel_sum(run, als->slices->groups.count, slices_per_block(als->slices),
                           project_block_back, (void *)als, als->back.n_rows * als->rank,
                           als->back.values);
}

static mw_status rotate_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    const mw_procrustes *procrustes = argument;
    double *room;
    MW_NEW_UNSET(run, room, mw_procrustes_room(procrustes->f.n_rows));
    MW_DISPATCH(run, mw_solve_procrustes)(procrustes, begin, end, room);
    return MW_OK;
}

static mw_status rotate_slices(mw_run *run, const mw_parafac2_als *als)
{
    mw_multiply_side(&als->slices->groups, &als->model, -1, als->procrustes.weights);
    return mw_parallel_for(run, als->slices->groups.count, 64, rotate_block,
                           (void *)&als->procrustes);
}

static void multiply_cells(mw_matrix a, mw_matrix b, mw_matrix product)
{
    for (size_t i = 0; i < a.n_rows * a.n_columns; i++)
        product.values[i] = a.values[i] * b.values[i];
}

/* Sets each row x of `factor` to minimise x G x' - 2 x c', and that row of `losses` to the minimum.
 */
static mw_status solve(mw_run *run, bool is_nonnegative, mw_matrix gram, mw_matrix cross,
                       mw_matrix factor, double *losses)
{
    if (is_nonnegative) {
        for (size_t i = 0; i < factor.n_rows * factor.n_columns; i++)
            factor.values[i] = MW_MAX(factor.values[i], 0);
        MW_TRY(mw_solve_nonnegative(run, gram, cross, factor));
    } else {
        mw_copy_matrix(cross, factor);
        MW_TRY(mw_solve_gram(run, gram, factor));
    }
    for (size_t i = 0; losses && i < factor.n_rows; i++)
        losses[i] = -mw_dot(mw_row(factor, i), mw_row(cross, i), factor.n_columns);
    return MW_OK;
}

/* Least squares for one of a side's factors. `values` holds the data's products with the rest of
 * the model, for each slice or column, and als->gram that rest's cross-products. Since slices may
 * lack combinations, each level of a crossed side has normal equations of its own. */
static mw_status update_factor(mw_run *run, const mw_parafac2_als *als, const mw_side *side,
                               int mode, mw_matrix values, double *losses)
{
    const mw_matrix factor = als->model.factor[mode], cross = mw_rows(als->cross, 0, factor.n_rows);
    const bool is_nonnegative = mw_has_mode(als->nonnegative, mode);
    if (side->n_modes == 1)
        return solve(run, is_nonnegative, als->gram, values, factor, losses);
    const size_t rank = als->rank;
    mw_matrix grams;
    MW_TRY(mw_scratch_matrix(run, factor.n_rows, rank * rank, &grams));
    mw_multiply_side(side, &als->model, mode, als->others);
    mw_sum_by_level(side, mode, values, als->others, cross);
    for (size_t i = 0; i < side->count; i++) {
        const double *other = mw_row(als->others, i);
        double *gram = mw_row(grams, (size_t)side->level[mode - side->first_mode][i]);
        for (size_t r = 0; r < rank; r++)
            for (size_t q = 0; q < rank; q++)
                gram[r * rank + q] += other[r] * other[q] * mw_row(als->gram, r)[q];
    }
    for (size_t level = 0; level < factor.n_rows; level++)
        MW_TRY(solve(run, is_nonnegative, mw_square_in(grams, level, rank),
                     mw_rows(cross, level, level + 1), mw_rows(factor, level, level + 1),
                     losses ? losses + level : NULL));
    mw_release(run, grams.values);
    return MW_OK;
}

static mw_status update_f(mw_run *run, const mw_parafac2_als *als)
{
    const mw_procrustes *p = &als->procrustes;
    const size_t rank = als->rank;
    memset(p->f.values, 0, rank * rank * sizeof *p->f.values);
    for (size_t s = 0; s < p->weights.n_rows; s++)
        for (size_t a = 0; a < rank; a++)
            for (size_t r = 0; r < rank; r++)
                mw_row(p->f, a)[r] +=
                    mw_row(p->rotated, s)[a * rank + r] * mw_row(p->weights, s)[r];
    mw_multiply_skinny(run, MW_AT_B, p->weights, p->weights, als->gram);
    multiply_cells(als->gram, als->loadings_gram, als->gram);
    MW_TRY(mw_solve_gram(run, als->gram, p->f));
    mw_multiply_skinny(run, MW_AT_B, p->f, p->f, als->phi);
    return MW_OK;
}

static mw_status update_grouping(mw_run *run, const mw_parafac2_als *als, int mode, double *losses)
{
    const mw_procrustes *p = &als->procrustes;
    const size_t rank = als->rank;
    for (size_t s = 0; s < p->weights.n_rows; s++)
        for (size_t r = 0; r < rank; r++) {
            double sum = 0;
            for (size_t a = 0; a < rank; a++)
                sum += mw_row(p->f, a)[r] * mw_row(p->rotated, s)[a * rank + r];
            mw_row(als->by_slice, s)[r] = sum;
        }
    multiply_cells(als->phi, als->loadings_gram, als->gram);
    return update_factor(run, als, &als->slices->groups, mode, als->by_slice, losses);
}

mw_status mw_refit_grouping(mw_run *run, const mw_parafac2_als *als, int mode, double *losses)
{
    MW_TRY(rotate_slices(run, als));
    return update_grouping(run, als, mode, losses);
}

/* Turns the matrices that give P_s into those that give the weighted scores P_s F diag(w_s). */
static void score_with_model(mw_run *run, const mw_parafac2_als *als)
{
    const mw_procrustes *p = &als->procrustes;
    const size_t rank = als->rank, n_rows = p->scoring.n_rows * rank;
    const mw_matrix with_f = mw_matrix_view(p->rotated.values, n_rows, rank);
    mw_multiply_side(&als->slices->groups, &als->model, -1, p->weights);
    mw_multiply_skinny(run, MW_A_B, mw_matrix_view(p->scoring.values, n_rows, rank), p->f, with_f);
    for (size_t s = 0; s < p->scoring.n_rows; s++)
        for (size_t i = s * rank; i < (s + 1) * rank; i++)
            for (size_t r = 0; r < rank; r++)
                p->scoring.values[i * rank + r] = mw_row(with_f, i)[r] * mw_row(p->weights, s)[r];
}

static mw_status update_loadings(mw_run *run, const mw_parafac2_als *als)
{
    const mw_side *columns = &als->slices->columns;
    for (int m = 0; m < columns->n_modes; m++)
        MW_TRY(update_factor(run, als, columns, columns->first_mode + m, als->back, NULL));
    mw_multiply_side(columns, &als->model, -1, als->loadings);
    mw_multiply_skinny(run, MW_AT_B, als->loadings, als->loadings, als->loadings_gram);
    return MW_OK;
}

static void move_scale_to_weights(const mw_parafac2_als *als)
{
    for (int mode = 1; mode < als->model.n_modes; mode++) {
        mw_normalise_columns(als->model.factor[mode], als->gram.values);
        for (size_t r = 0; r < als->rank; r++)
            mw_scale_column(als->model.factor[0], r, als->gram.values[r]);
    }
}

mw_status mw_update_parafac2_slices(mw_run *run, const mw_parafac2_als *als)
{
    MW_TRY(rotate_slices(run, als));
    if (!als->only_weights)
        MW_TRY(update_f(run, als));
    for (int mode = 0; mode < als->slices->groups.n_modes; mode++)
        MW_TRY(update_grouping(run, als, mode, NULL));
    score_with_model(run, als);
    return MW_OK;
}

mw_status mw_update_parafac2_loadings(mw_run *run, const mw_parafac2_als *als, double *residual)
{
    const size_t rank = als->rank;
    mw_multiply_skinny(run, MW_AT_B, als->procrustes.weights, als->procrustes.weights, als->gram);
    multiply_cells(als->gram, als->phi, als->gram);
    if (!als->only_weights)
        MW_TRY(update_loadings(run, als));
    *residual = als->slices->observed_ss -
                2 * mw_dot(als->back.values, als->loadings.values, als->back.n_rows * rank) +
                mw_dot(als->gram.values, als->loadings_gram.values, rank * rank);
    move_scale_to_weights(als);
    return MW_OK;
}

mw_status mw_parafac2_step(mw_run *run, void *problem, double *parameters, double *loss)
{
    mw_parafac2_als *als = problem;
    const mw_slices *slices = als->slices;
    double residual, correction;
    MW_TRY(mw_load_parafac2(run, als, parameters));
    MW_TRY(mw_update_parafac2_slices(run, als));
    MW_TRY(mw_project_back(run, als));
    MW_TRY(mw_update_parafac2_loadings(run, als, &residual));
    MW_TRY(mw_impute_products(run, slices, als->scores, als->loadings,
                              parameters + mw_count_parafac2_parameters(slices, als->rank),
                              &correction));
    *loss = fmax((residual + correction) / slices->observed_ss, 0) + MW_PARAFAC2_LOSS_FLOOR;
    return MW_OK;
}

mw_status mw_converge_parafac2(mw_run *run, mw_parafac2_als *als, double *parameters,
                               mw_iteration *iteration)
{
    const mw_descent descent = {mw_count_parafac2_parameters(als->slices, als->rank) +
                                    als->slices->n_missing,
                                mw_parafac2_step, als};
    const int limit = iteration->limit;
    while (mw_keep_iterating(run, iteration)) {
        bool improved = false;
        iteration->limit = MW_MIN(limit, iteration->count + ITERATIONS_BETWEEN_SIGNS);
        MW_TRY(mw_accelerate(run, &descent, parameters, iteration));
        iteration->limit = limit;
        if (iteration->count < limit)
            MW_TRY(mw_improve_signs(run, als, parameters, iteration->tolerance * iteration->loss,
                                    &improved));
        iteration->converged &= !improved;
    }
    return MW_OK;
}
