/* Decompositions and solves. LAPACK is column-major, so it sees each of our matrices transposed. */
#include "numeric/linalg.h"

#include <cblas.h>
#include <float.h>
#include <lapack.h>
#include <math.h>

/* Workspace for each row or column, enough for LAPACK's blocked algorithms. */
enum { PANEL = 64 };

/* A Cholesky pivot below this share of its diagonal element is mostly rounding error. */
static const double LEAST_PIVOT = 1e-12;

/* LAPACK prints, or never returns, on such input. */
static mw_status require_finite(mw_run *run, mw_matrix a)
{
    bool finite = true;
    for (size_t i = 0; i < a.n_rows; i++)
        for (size_t j = 0; j < a.n_columns; j++)
            finite &= fabs(mw_row(a, i)[j]) <= DBL_MAX;
    if (!finite)
        return mw_fail(run, MW_BAD_DATA,
                       "the computation overflowed. Rescale the data to less extreme values");
    return MW_OK;
}

static mw_status require_convergence(mw_run *run, lapack_int info, const char *decomposition)
{
    if (info != 0)
        return mw_fail(run, MW_BAD_DATA,
                       "the %s decomposition did not converge. Rescale the data to less extreme "
                       "values",
                       decomposition);
    return MW_OK;
}

mw_status mw_symmetric_eigen(mw_run *run, mw_matrix a, double *values, mw_matrix vectors)
{
    const size_t wanted = vectors.n_rows;
    if (wanted == 0)
        return MW_OK;
    MW_TRY(require_finite(run, a));
    const size_t mark = mw_mark(run);
    const lapack_int n = (lapack_int)a.n_rows, stride = (lapack_int)a.stride;
    const lapack_int first = n - (lapack_int)wanted + 1, n_work = PANEL * n, n_integers = 10 * n;
    const double unused = 0;
    double *work;
    lapack_int *integers, n_found, info;
    MW_NEW_UNSET(run, work, (PANEL + 1 + wanted) * a.n_rows);
    MW_NEW_UNSET(run, integers, 12 * a.n_rows);
    double *rising_values = work + n_work;
    const mw_matrix rising = mw_matrix_view(rising_values + n, wanted, a.n_rows);
    LAPACK_dsyevr("V", "I", "U", &n, a.values, &stride, &unused, &unused, &first, &n, &unused,
                  &n_found, rising_values, rising.values, &n, integers + n_integers, work, &n_work,
                  integers, &n_integers, &info);
    MW_TRY(require_convergence(run, info != 0 || (size_t)n_found != wanted, "eigenvalue"));
    for (size_t k = 0; k < wanted; k++) {
        values[k] = rising_values[wanted - 1 - k];
        mw_copy_matrix(mw_rows(rising, wanted - 1 - k, wanted - k), mw_rows(vectors, k, k + 1));
    }
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_svd(mw_run *run, mw_matrix a, mw_matrix u, double *values, mw_matrix vt)
{
    const size_t n_terms = MW_MIN(a.n_rows, a.n_columns);
    if (n_terms == 0)
        return MW_OK;
    MW_TRY(require_finite(run, a));
    const size_t mark = mw_mark(run);
    const lapack_int m = (lapack_int)a.n_columns, n = (lapack_int)a.n_rows, query = -1;
    const lapack_int a_stride = (lapack_int)a.stride, u_stride = (lapack_int)u.stride,
                     vt_stride = (lapack_int)vt.stride;
    double best_size, *work;
    lapack_int *integers, info;
    MW_NEW_UNSET(run, integers, 8 * n_terms);
    LAPACK_dgesdd("S", &m, &n, a.values, &a_stride, values, vt.values, &vt_stride, u.values,
                  &u_stride, &best_size, &query, integers, &info);
    const lapack_int n_work = (lapack_int)best_size;
    MW_NEW_UNSET(run, work, (size_t)n_work);
    LAPACK_dgesdd("S", &m, &n, a.values, &a_stride, values, vt.values, &vt_stride, u.values,
                  &u_stride, work, &n_work, integers, &info);
    mw_rewind(run, mark);
    return require_convergence(run, info, "singular value");
}

mw_status mw_orthonormalise_columns(mw_run *run, mw_matrix a)
{
    if (a.n_columns == 0)
        return MW_OK;
    const lapack_int m = (lapack_int)a.n_rows, n = (lapack_int)a.n_columns, n_work = PANEL * n;
    double *work;
    lapack_int info;
    MW_NEW_UNSET(run, work, (PANEL + 1 + a.n_rows) * a.n_columns);
    double *reflectors = work + n_work;
    /* Reflections are several times faster on contiguous columns. */
    const mw_matrix columns = mw_matrix_view(reflectors + n, a.n_columns, a.n_rows);
    mw_transpose(a, columns);
    LAPACK_dgeqrf(&m, &n, columns.values, &m, reflectors, work, &n_work, &info);
    LAPACK_dorgqr(&m, &n, &n, columns.values, &m, reflectors, work, &n_work, &info);
    mw_transpose(columns, a);
    mw_release(run, work);
    return MW_OK;
}

mw_status mw_leading_vectors(mw_run *run, mw_matrix a, mw_matrix v)
{
    const bool is_tall = a.n_rows >= a.n_columns || a.n_rows < v.n_columns;
    const size_t mark = mw_mark(run), side = is_tall ? a.n_columns : a.n_rows;
    mw_matrix gram, vectors;
    double *values;
    MW_TRY(mw_scratch_matrix(run, side, side, &gram));
    MW_TRY(mw_scratch_matrix(run, v.n_columns, side, &vectors));
    MW_NEW_UNSET(run, values, v.n_columns);
    (is_tall ? mw_gram_of_columns : mw_gram_of_rows)(a, gram);
    MW_TRY(mw_symmetric_eigen(run, gram, values, vectors));
    if (is_tall) {
        mw_transpose(vectors, v);
    } else {
        mw_multiply(MW_AT_BT, a, vectors, v);
        MW_TRY(mw_orthonormalise_columns(run, v));
    }
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_nearest_orthonormal(mw_run *run, mw_matrix a)
{
    const size_t mark = mw_mark(run), n_terms = MW_MIN(a.n_rows, a.n_columns);
    double *values;
    MW_NEW_UNSET(run, values, (1 + a.n_rows + a.n_columns) * n_terms);
    const mw_matrix u = mw_matrix_view(values + n_terms, a.n_rows, n_terms);
    const mw_matrix vt = mw_matrix_view(mw_row(u, a.n_rows), n_terms, a.n_columns);
    MW_TRY(mw_svd(run, a, u, values, vt));
    mw_multiply(MW_A_B, u, vt, a);
    mw_rewind(run, mark);
    return MW_OK;
}

bool mw_cholesky(mw_matrix a)
{
    if (a.n_rows == 0)
        return true;
    const lapack_int n = (lapack_int)a.n_rows, stride = (lapack_int)a.stride;
    lapack_int info;
    LAPACK_dpotrf("U", &n, a.values, &stride, &info);
    /* OpenBLAS lets a NaN through, which then reaches the last pivot. */
    return info == 0 && isfinite(mw_row(a, a.n_rows - 1)[a.n_rows - 1]);
}

bool mw_whitening(mw_matrix a)
{
    if (!mw_cholesky(a))
        return false;
    const lapack_int n = (lapack_int)a.n_rows, stride = (lapack_int)a.stride;
    lapack_int info;
    if (n > 0)
        LAPACK_dtrtri("U", "N", &n, a.values, &stride, &info);
    for (size_t i = 0; i < a.n_rows; i++)
        for (size_t j = i + 1; j < a.n_rows; j++)
            mw_row(a, i)[j] = 0;
    return true;
}

void mw_cholesky_solve(mw_matrix l, mw_matrix b)
{
    const int n = (int)l.n_rows;
    if (n == 0 || b.n_rows == 0)
        return;
    static const enum CBLAS_TRANSPOSE forward_then_back[] = {CblasNoTrans, CblasTrans};
    for (size_t pass = 0; pass < MW_COUNT(forward_then_back); pass++)
        if (b.n_rows == 1)
            cblas_dtrsv(CblasRowMajor, CblasLower, forward_then_back[pass], CblasNonUnit, n,
                        l.values, (int)l.stride, b.values, 1);
        else
            cblas_dtrsm(CblasRowMajor, CblasRight, CblasLower, forward_then_back[1 - pass],
                        CblasNonUnit, (int)b.n_rows, n, 1.0, l.values, (int)l.stride, b.values,
                        (int)b.stride);
}

static bool has_sound_pivots(mw_matrix l, mw_matrix gram)
{
    for (size_t i = 0; i < l.n_rows; i++)
        if (mw_row(l, i)[i] * mw_row(l, i)[i] < LEAST_PIVOT * mw_row(gram, i)[i])
            return false;
    return true;
}

/* B G^+ = B V' diag(1 / values) V over the eigenvalues that are not rounding error. Overwrites G.
 */
static mw_status solve_by_eigenvalues(mw_run *run, mw_matrix gram, mw_matrix b)
{
    const size_t n = gram.n_rows;
    double *values;
    mw_matrix vectors, coordinates;
    MW_NEW_UNSET(run, values, n);
    MW_TRY(mw_scratch_matrix(run, n, n, &vectors));
    MW_TRY(mw_scratch_matrix(run, b.n_rows, n, &coordinates));
    MW_TRY(mw_symmetric_eigen(run, gram, values, vectors));
    mw_multiply(MW_A_BT, b, vectors, coordinates);
    const double negligible = 8 * (double)n * DBL_EPSILON * fmax(values[0], 0);
    for (size_t i = 0; i < b.n_rows; i++)
        for (size_t k = 0; k < n; k++) {
            double *coordinate = mw_row(coordinates, i) + k;
            *coordinate = values[k] > negligible ? *coordinate / values[k] : 0;
        }
    mw_multiply(MW_A_B, coordinates, vectors, b);
    return MW_OK;
}

mw_status mw_solve_gram(mw_run *run, mw_matrix gram, mw_matrix b)
{
    const size_t mark = mw_mark(run);
    mw_matrix copy;
    MW_TRY(mw_scratch_copy(run, gram, &copy));
    if (mw_cholesky(copy) && has_sound_pivots(copy, gram)) {
        mw_cholesky_solve(copy, b);
    } else {
        mw_copy_matrix(gram, copy);
        MW_TRY(solve_by_eigenvalues(run, copy, b));
    }
    mw_rewind(run, mark);
    return MW_OK;
}
