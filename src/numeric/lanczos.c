/* A block is as wide as the number of pairs wanted, so that no repeated eigenvalue is missed. */
#include "numeric/lanczos.h"

#include "numeric/sampling.h"

#include <math.h>
#include <string.h>

enum { LEAST_BASIS = 48, BLOCKS_IN_BASIS = 10, MOST_STEPS = 20000, MOST_PROJECTIONS = 6 };

/* Bounds on a residual: over the gap to the nearest eigenvalue, or else over the matrix's norm. */
static const double VECTOR_ERROR = 1e-10, ROUNDING = 1e-14;

typedef struct krylov {
    mw_symmetric_operator a;
    size_t width, count; /* of a block; and the vectors in the basis, before its newest block */
    mw_matrix basis;     /* orthonormal rows */
    mw_matrix projected; /* the lower triangle of basis A basis' */
    mw_matrix coupling;  /* what A makes of the last block, in terms of the newest */
    double norm;         /* the largest Rayleigh quotient so far, in magnitude */
} krylov;

static size_t basis_size(size_t n_wanted)
{
    return MW_MAX(LEAST_BASIS, BLOCKS_IN_BASIS * n_wanted);
}

static bool is_for_lapack(mw_matrix vectors)
{
    return vectors.n_columns == 0 || vectors.n_rows <= 3 * basis_size(vectors.n_columns);
}

/* Takes the basis out of the columns of X. `overlap` gets what was there. */
static mw_status project_out(mw_run *run, mw_matrix basis, mw_matrix x, mw_matrix overlap)
{
    mw_matrix within;
    MW_TRY(mw_scratch_copy(run, x, &within));
    MW_TRY(mw_multiply_in_parallel(run, MW_A_B, basis, x, overlap));
    MW_TRY(mw_multiply_in_parallel(run, MW_AT_B, basis, overlap, within));
    mw_add_multiple(-1, within.values, x.values, x.n_rows * x.n_columns);
    mw_release(run, within.values);
    return MW_OK;
}

/* Where the Krylov space has closed, the new block is rounding error and needs more passes. */
static mw_status append_block(mw_run *run, krylov *space, mw_matrix block, mw_matrix overlap)
{
    const mw_matrix known = mw_rows(space->basis, 0, space->count);
    MW_TRY(mw_orthonormalise_columns(run, block));
    for (int pass = 0; pass < MOST_PROJECTIONS; pass++) {
        MW_TRY(project_out(run, known, block, overlap));
        const double lost = mw_dot(overlap.values, overlap.values, space->count * space->width);
        if (lost > ROUNDING * ROUNDING / VECTOR_ERROR)
            MW_TRY(mw_orthonormalise_columns(run, block));
        if (lost < 0.25)
            break;
    }
    mw_transpose(block, mw_rows(space->basis, space->count, space->count + space->width));
    return MW_OK;
}

static mw_status extend(mw_run *run, krylov *space)
{
    const size_t first = space->count, end = first + space->width, size = space->basis.n_columns;
    mw_matrix block, image, overlap;
    MW_TRY(mw_scratch_matrix(run, size, space->width, &block));
    MW_TRY(mw_scratch_matrix(run, size, space->width, &image));
    MW_TRY(mw_scratch_matrix(run, end, space->width, &overlap));
    mw_transpose(mw_rows(space->basis, first, end), block);
    MW_TRY(space->a.apply(run, space->a.context, block, image));
    MW_TRY(project_out(run, mw_rows(space->basis, 0, end), image, overlap));
    mw_transpose(overlap, mw_columns(mw_rows(space->projected, first, end), 0, end));
    for (size_t k = first; k < end; k++)
        space->norm = fmax(space->norm, fabs(mw_row(space->projected, k)[k]));
    space->count = end;
    mw_copy_matrix(image, block);
    MW_TRY(append_block(run, space, block, overlap));
    mw_multiply(MW_AT_B, image, block, space->coupling);
    return MW_OK;
}

typedef struct ritz_pairs {
    double *values;
    mw_matrix vectors; /* as rows, in terms of the basis */
} ritz_pairs;

static mw_status find_ritz_pairs(mw_run *run, const krylov *space, size_t count, ritz_pairs *ritz)
{
    mw_matrix copy;
    const mw_matrix filled = mw_rows(space->projected, 0, space->count);
    MW_TRY(mw_scratch_copy(run, mw_columns(filled, 0, space->count), &copy));
    MW_TRY(mw_scratch_matrix(run, count, space->count, &ritz->vectors));
    MW_NEW(run, ritz->values, count);
    return mw_symmetric_eigen(run, copy, ritz->values, ritz->vectors);
}

/* Needs one pair more than is wanted, for the last gap. */
static mw_status check_residuals(mw_run *run, const krylov *space, ritz_pairs ritz, bool *converged)
{
    const size_t width = space->width;
    const double norm = fmax(space->norm, fabs(ritz.values[0]));
    mw_matrix residuals;
    MW_TRY(mw_scratch_matrix(run, width, width, &residuals));
    mw_multiply(MW_A_B,
                mw_columns(mw_rows(ritz.vectors, 0, width), space->count - width, space->count),
                space->coupling, residuals);
    *converged = true;
    for (size_t k = 0; k < width; k++) {
        const double below = ritz.values[k] - ritz.values[k + 1];
        const double gap = k == 0 ? below : fmin(below, ritz.values[k - 1] - ritz.values[k]);
        double residual = 0;
        for (size_t j = 0; j < width; j++)
            residual = hypot(residual, mw_row(residuals, k)[j]);
        *converged &= residual <= fmax(VECTOR_ERROR * gap, ROUNDING * norm);
    }
    return MW_OK;
}

/* Keeps the Ritz vectors and the newest block. */
static mw_status restart(mw_run *run, krylov *space, ritz_pairs ritz)
{
    const size_t n_kept = ritz.vectors.n_rows, width = space->width;
    mw_matrix kept;
    MW_TRY(mw_scratch_matrix(run, n_kept, space->basis.n_columns, &kept));
    MW_TRY(mw_multiply_in_parallel(run, MW_A_B, ritz.vectors,
                                   mw_rows(space->basis, 0, space->count), kept));
    mw_copy_matrix(kept, mw_rows(space->basis, 0, n_kept));
    mw_copy_matrix(mw_rows(space->basis, space->count, space->count + width),
                   mw_rows(space->basis, n_kept, n_kept + width));
    for (size_t k = 0; k < n_kept; k++) {
        memset(mw_row(space->projected, k), 0, k * sizeof(double));
        mw_row(space->projected, k)[k] = ritz.values[k];
    }
    space->count = n_kept;
    return MW_OK;
}

/* The first block is random, but the same on every call. */
static mw_status begin(mw_run *run, size_t size, krylov *space)
{
    const size_t width = space->width, most = basis_size(width);
    mw_random random = mw_random_from_seed(1);
    mw_matrix block;
    MW_TRY(mw_scratch_matrix(run, most + width, size, &space->basis));
    MW_TRY(mw_scratch_matrix(run, most, most, &space->projected));
    MW_TRY(mw_scratch_matrix(run, width, width, &space->coupling));
    MW_TRY(mw_scratch_matrix(run, size, width, &block));
    mw_random_normals(&random, block.values, size * width);
    MW_TRY(mw_orthonormalise_columns(run, block));
    mw_transpose(block, mw_rows(space->basis, 0, width));
    return extend(run, space);
}

static mw_status iterate(mw_run *run, mw_symmetric_operator a, bool is_rough, double *values,
                         mw_matrix vectors)
{
    const size_t width = vectors.n_columns, most = basis_size(width);
    krylov space = {a, width};
    MW_TRY(begin(run, vectors.n_rows, &space));
    for (size_t step = 0, mark = mw_mark(run); step < MOST_STEPS; step++, mw_rewind(run, mark)) {
        ritz_pairs ritz;
        bool converged;
        MW_TRY(mw_poll(run));
        MW_TRY(extend(run, &space));
        const bool is_full = space.count + width > most;
        if (is_rough && !is_full)
            continue;
        MW_TRY(find_ritz_pairs(run, &space, is_full && !is_rough ? most / 3 : width + 1, &ritz));
        MW_TRY(check_residuals(run, &space, ritz, &converged));
        if (converged || is_rough) {
            memcpy(values, ritz.values, width * sizeof *values);
            mw_multiply(MW_AT_BT, mw_rows(space.basis, 0, space.count),
                        mw_rows(ritz.vectors, 0, width), vectors);
            return MW_OK;
        }
        if (is_full)
            MW_TRY(restart(run, &space, ritz));
    }
    return mw_fail(run, MW_BAD_DATA,
                   "the leading dimensions of these data are too nearly tied to be told apart. Ask "
                   "for more dimensions, or analyse connected parts of the data separately");
}

/* Overwrites A. */
static mw_status solve_directly(mw_run *run, mw_matrix a, double *values, mw_matrix vectors)
{
    mw_matrix rows;
    MW_TRY(mw_scratch_matrix(run, vectors.n_columns, vectors.n_rows, &rows));
    MW_TRY(mw_symmetric_eigen(run, a, values, rows));
    mw_transpose(rows, vectors);
    return MW_OK;
}

mw_status mw_leading_eigen_of(mw_run *run, mw_symmetric_operator a, double *values,
                              mw_matrix vectors)
{
    const size_t mark = mw_mark(run), size = vectors.n_rows;
    if (is_for_lapack(vectors)) {
        mw_matrix identity, whole;
        MW_TRY(mw_scratch_identity(run, size, &identity));
        MW_TRY(mw_scratch_matrix(run, size, size, &whole));
        MW_TRY(a.apply(run, a.context, identity, whole));
        MW_TRY(solve_directly(run, whole, values, vectors));
    } else {
        MW_TRY(iterate(run, a, false, values, vectors));
    }
    mw_rewind(run, mark);
    return MW_OK;
}

static mw_status apply_dense(mw_run *run, const void *context, mw_matrix x, mw_matrix y)
{
    return mw_multiply_in_parallel(run, MW_A_B, *(const mw_matrix *)context, x, y);
}

mw_status mw_leading_eigen(mw_run *run, mw_matrix a, double *values, mw_matrix vectors)
{
    if (!is_for_lapack(vectors))
        return mw_leading_eigen_of(run, (mw_symmetric_operator){apply_dense, &a}, values, vectors);
    const size_t mark = mw_mark(run);
    mw_matrix copy;
    MW_TRY(mw_scratch_copy(run, a, &copy));
    MW_TRY(solve_directly(run, copy, values, vectors));
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_rough_leading_eigen(mw_run *run, mw_matrix a, double *values, mw_matrix vectors)
{
    if (vectors.n_rows <= 2 * basis_size(vectors.n_columns))
        return mw_leading_eigen(run, a, values, vectors);
    const size_t mark = mw_mark(run);
    MW_TRY(iterate(run, (mw_symmetric_operator){apply_dense, &a}, true, values, vectors));
    mw_rewind(run, mark);
    return MW_OK;
}
