/* Cases laid out for leave-one-out. A row is a variable, or an axis along which the within-class
 * sum of squares is 1 and unrelated to the others'. It holds the cases' residuals from their class
 * means, class by class, and then those means, so that one linear operation moves both. */
#pragma once

#include "numeric/kernel.h"
#include "numeric/linalg.h"

/* Each class, and the means, fill a multiple of so many columns. */
enum { MW_LDA_LANES = 8 };

/* A case whose deletion leaves less of the variance in some direction was its only source. */
#define MW_LDA_SINGULAR 1e-9

typedef struct mw_lda_space {
    size_t n_classes, n_cases;
    const size_t *first; /* each class's first column, and last the means' */
    size_t *sizes;
    double *present; /* for each column: 1 for a case, and 0 for padding or a deleted one */
    bool has_equal_priors;
    double *log_priors;
    mw_matrix rows;
} mw_lda_space;

static inline size_t mw_lda_means_column(const mw_lda_space *space)
{
    return space->first[space->n_classes];
}

static inline size_t mw_lda_freedom(const mw_lda_space *space)
{
    return space->n_cases - space->n_classes;
}

/* Inner products over a space's axes: of each column with each class's mean and, in a last row,
 * with itself. All of leave-one-out follows from them. */
static inline mw_status mw_lda_new_products(mw_run *run, const mw_lda_space *space,
                                            mw_matrix *products)
{
    return mw_scratch_matrix(run, space->n_classes + 1, space->rows.n_columns, products);
}

/* The squared distance between two classes' means. */
static inline double mw_lda_gap(const mw_lda_space *space, mw_matrix products, size_t k, size_t l)
{
    const size_t means = mw_lda_means_column(space);
    const double *squares = mw_row(products, space->n_classes) + means;
    return squares[k] + squares[l] - 2 * mw_row(products, k)[means + l];
}

/* Sums over the axes from `first_axis` on, and adds `earlier` unless that is NULL. */
MW_DECLARE_KERNEL(void, mw_lda_multiply,
                  (const mw_lda_space *space, size_t first_axis, const double *earlier,
                   mw_matrix products));

/* Over all the axes, for some whole registers of columns. */
MW_DECLARE_KERNEL(void, mw_lda_multiply_columns,
                  (const mw_lda_space *space, size_t begin, size_t end, mw_matrix products));

/* Counts each class's errors, with the priors held fixed. A case that is its class's last, or a
 * direction's only source, counts as one. `scores` may be NULL; otherwise it gets, for each class
 * and column, the log of prior times density, or NaN for such a case. */
MW_DECLARE_KERNEL(void, mw_lda_leave_one_out,
                  (const mw_lda_space *space, mw_matrix products, double *n_errors,
                   double *scores));

/* Removes from `row` its part along each of the space's axes. Returns the within-class sum of
 * squares that is left. */
MW_DECLARE_KERNEL(double, mw_lda_orthogonalise, (const mw_lda_space *space, double *row));

/* Sets the axes of `after`, whose other fields already lack the case, to those of `before` without
 * it. False if it was a direction's only source. */
MW_DECLARE_KERNEL(bool, mw_lda_delete_case,
                  (const mw_lda_space *before, size_t class, size_t column,
                   const mw_lda_space *after));
