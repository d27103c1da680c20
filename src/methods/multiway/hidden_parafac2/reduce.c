#include "methods/multiway/hidden_parafac2/estimators.h"
#include "methods/multiway/parafac/fit.h"
#include "methods/multiway/parafac2/compress.h"
#include "methods/multiway/parafac2/search.h"

#include <math.h>

/* Up to this many variables their cross-products are decomposed whole. */
enum { MOST_FOR_GRAM = 600, SPARE_AXES = 10, AXES_ROUNDS = 20 };

/* The noise of exact data, as a share of the weakest component's variance. */
static const double LEAST_NOISE = 1e-6;

static mw_status find_gram_axes(mw_run *run, mw_matrix rows, mw_matrix axes, double *squares)
{
    mw_matrix gram;
    MW_TRY(mw_scratch_matrix(run, rows.n_columns, rows.n_columns, &gram));
    MW_TRY(mw_multiply_in_parallel(run, MW_AT_B, rows, rows, gram));
    return mw_symmetric_eigen(run, gram, squares, axes);
}

/* Makes room for spare axes after the `rank` that are wanted, and for their sums of squares. */
static mw_status reduce_table(mw_run *run, mw_matrix rows, size_t rank, mw_matrix *axes,
                              double **squares)
{
    const size_t n_axes = MW_MIN(rank + SPARE_AXES, rows.n_columns);
    MW_TRY(mw_scratch_matrix(run, n_axes, rows.n_columns, axes));
    MW_NEW(run, *squares, n_axes);
    const mw_matrix with_spares = *axes;
    axes->n_rows = rank;
    if (rows.n_columns <= MOST_FOR_GRAM)
        return find_gram_axes(run, rows, *axes, *squares);
    return mw_find_principal_axes(run, rows, AXES_ROUNDS, with_spares, *squares);
}

/* The principal axes within the span of the PARAFAC loadings. */
static mw_status reduce_array(mw_run *run, const mw_hidden_data *data, size_t rank,
                              mw_reduction *reduction, mw_matrix *loadings, double **squares)
{
    mw_cells cells;
    mw_parafac_fit fit;
    MW_TRY(mw_cells_of_prepared(
        run, &(mw_prepared){.tensor = *data->tensor, .total_ss = data->total_ss}, &cells));
    MW_TRY(mw_fit_parafac(run, &(mw_parafac_problem){.x = &cells, .rank = rank},
                          (mw_parafac_effort){0}, &fit));
    reduction->parafac = fit.components;

    mw_side columns = data->columns;
    mw_matrix basis, projected, rotation;
    columns.first_mode = 1;
    MW_TRY(mw_scratch_matrix(run, columns.count, rank, loadings));
    mw_multiply_side(&columns, &fit.components, -1, *loadings);
    MW_TRY(mw_scratch_copy(run, *loadings, &basis));
    MW_TRY(mw_orthonormalise_columns(run, basis));
    MW_TRY(mw_scratch_matrix(run, data->rows.n_rows, rank, &projected));
    MW_TRY(mw_multiply_in_parallel(run, MW_A_B, data->rows, basis, projected));
    MW_TRY(reduce_table(run, projected, rank, &rotation, squares));
    MW_TRY(mw_scratch_matrix(run, rank, columns.count, &reduction->axes));
    mw_multiply(MW_A_BT, rotation, basis, reduction->axes);
    return MW_OK;
}

static void scale_row(mw_matrix matrix, size_t row, double factor)
{
    for (size_t j = 0; j < matrix.n_columns; j++)
        mw_row(matrix, row)[j] *= factor;
}

mw_status mw_reduce_rows(mw_run *run, const mw_hidden_data *data, size_t rank,
                         mw_reduction *reduction)
{
    const size_t n_rows = data->rows.n_rows, n_outside = data->columns.count - rank;
    double *squares, outside_ss = data->total_ss;
    mw_matrix loadings = {0};
    *reduction = (mw_reduction){.units.count = n_rows};
    if (data->columns.n_modes == 1)
        MW_TRY(reduce_table(run, data->rows, rank, &reduction->axes, &squares));
    else
        MW_TRY(reduce_array(run, data, rank, reduction, &loadings, &squares));
    MW_TRY(mw_require_dimensions(run, squares, rank, rank));

    MW_TRY(mw_scratch_matrix(run, rank, n_rows, &reduction->units.variables));
    MW_TRY(mw_scratch_matrix(run, rank, rank, &reduction->g));
    MW_TRY(mw_multiply_in_parallel(run, MW_A_BT, reduction->axes, data->rows,
                                   reduction->units.variables));
    if (loadings.values)
        mw_multiply(MW_A_B, reduction->axes, loadings, reduction->g);
    for (size_t r = 0; r < rank; r++) {
        const double spread = sqrt(squares[r] / (double)n_rows);
        scale_row(reduction->units.variables, r, 1 / spread);
        scale_row(reduction->g, r, 1 / spread);
        scale_row(reduction->axes, r, spread);
        outside_ss -= squares[r];
    }
    const double least = fmax(LEAST_NOISE * squares[rank - 1], 1e-13 * squares[0]);
    reduction->noise =
        fmax(n_outside > 0 ? outside_ss / (double)n_outside : 0, least) / (double)n_rows;
    return MW_OK;
}
