/* An array as the fitting algorithms see it, and its products with matrices. */
#pragma once

#include "methods/multiway/components/components.h"
#include "methods/multiway/components/preparation.h"

typedef struct mw_cells {
    int n_modes;
    size_t extent[MW_MAX_MODES];
    /* Row-major. Only missing cells are ever written: they hold the latest imputation, so two fits
     * cannot share an array that has any. */
    double *values;
    const uint8_t *is_missing; /* NULL if none is */
    size_t n_missing;
    double total_ss, mean; /* of the observed cells; the mean only if some are missing */
} mw_cells;

/* Beyond this a pass over the array is costly, so searches are more sparing. */
enum { MW_MANY_CELLS = 1U << 20 };

static inline size_t mw_size_of_cells(const mw_cells *x)
{
    return mw_count_cells(x->extent, 0, x->n_modes);
}

/* As a matrix whose rows are the modes before `split`. */
static inline mw_matrix mw_split_cells(const mw_cells *x, int split)
{
    return mw_matrix_view(x->values, mw_count_cells(x->extent, 0, split),
                          mw_count_cells(x->extent, split, x->n_modes));
}

/* The split that gives the squarest matrix. */
int mw_balanced_split(const mw_cells *x);

/* Shares the values of `array`, whose NaNs it overwrites. */
mw_status mw_cells_of_prepared(mw_run *run, mw_prepared *array, mw_cells *x);

/* Gives the missing cells the mean of the observed ones. */
mw_status mw_impute_mean(mw_run *run, const mw_cells *x);

/* Multiplies a mode by U, which has a row for each of its levels, and takes missing cells as they
 * stand. The product has a level for each column of U. Its values are allocated if they are NULL.
 */
mw_status mw_contract_mode(mw_run *run, const mw_cells *x, int mode, mw_matrix u,
                           mw_cells *product);

/* Of `modes`, the one whose matrix has the most rows for each column; -1 if there is none. */
int mw_most_shrinking_mode(const mw_components *by, unsigned modes);

/* Contracts each mode in `modes`, into new memory; with none, the product is X itself. */
mw_status mw_contract_modes(mw_run *run, const mw_cells *x, const mw_components *by, unsigned modes,
                            mw_cells *product);

/* A matrix with a column for each level of the mode. That of the last mode is a view. */
mw_status mw_unfold(mw_run *run, const mw_cells *x, int mode, mw_matrix *fibres);

/* The reverse, into new memory. The extents of the other modes must be set. */
mw_status mw_fold(mw_run *run, mw_matrix fibres, int mode, mw_cells *x);

/* How a product reads the observed cells; it reads the missing ones as 0. */
typedef enum mw_reading { MW_READ_VALUES, MW_READ_ONES } mw_reading;

/* C = op(X) B, where X is the array split into a matrix, and `form` is MW_A_B or MW_AT_B. */
mw_status mw_multiply_observed(mw_run *run, const mw_cells *x, int split, mw_reading reading,
                               mw_product form, mw_matrix b, mw_matrix c);

/* Sets row i of `pairs` to the lower triangle of a a', row by row, where a is row i of A. Summed
 * over the observed cells, these give each level its own Gram matrix. */
void mw_multiply_pairs(mw_matrix a, mw_matrix pairs);
void mw_unpack_pairs(const double *pairs, mw_matrix gram);

static inline size_t mw_count_pairs(size_t rank)
{
    return rank * (rank + 1) / 2;
}
