#include "numeric/singular.h"

#include "numeric/lanczos.h"
#include "numeric/sampling.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static mw_status draw(mw_run *run, size_t n_rows, size_t n_columns, mw_matrix *matrix)
{
    MW_TRY(mw_scratch_matrix(run, n_rows, n_columns, matrix));
    mw_random_normals(&run->random, matrix->values, n_rows * n_columns);
    return MW_OK;
}

static void assert_same_column(mw_matrix a, mw_matrix b, size_t k)
{
    double product = 0;
    for (size_t i = 0; i < a.n_rows; i++)
        product += mw_row(a, i)[k] * mw_row(b, i)[k];
    for (size_t i = 0; i < a.n_rows; i++)
        assert_true(fabs(mw_row(a, i)[k] - copysign(1, product) * mw_row(b, i)[k]) < 1e-9);
}

/* The first three of the planted eigenvalues are the largest. */
static mw_status check_spectrum(mw_run *run, mw_matrix axes, const double *planted)
{
    const size_t n = axes.n_rows;
    double values[3];
    mw_matrix scaled, a, vectors;
    MW_TRY(mw_scratch_copy(run, axes, &scaled));
    MW_TRY(mw_scratch_matrix(run, n, n, &a));
    MW_TRY(mw_scratch_matrix(run, n, 3, &vectors));
    for (size_t cell = 0; cell < n * n; cell++)
        scaled.values[cell] *= planted[cell % n];
    mw_multiply(MW_A_BT, scaled, axes, a);
    MW_TRY(mw_leading_eigen(run, a, values, vectors));
    for (size_t k = 0; k < 3; k++) {
        assert_true(fabs(values[k] - planted[k]) < 1e-12);
        if (planted[k] > planted[k + 1] && (k == 0 || planted[k] < planted[k - 1]))
            assert_same_column(vectors, axes, k);
    }
    return MW_OK;
}

static mw_status find_planted_eigenpairs(mw_run *run, void *unused)
{
    (void)unused;
    enum { SIZE = 160 };
    mw_matrix axes;
    MW_TRY(draw(run, SIZE, SIZE, &axes));
    MW_TRY(mw_orthonormalise_columns(run, axes));
    MW_TRY(check_spectrum(run, axes, (double[SIZE]){0}));
    MW_TRY(check_spectrum(run, axes, (double[SIZE]){2, 1}));
    double crowded[SIZE];
    for (size_t k = 0; k < SIZE; k++)
        crowded[k] = 1 - 1e-4 * (double)(k * k);
    MW_TRY(check_spectrum(run, axes, crowded));
    crowded[1] = crowded[2] = crowded[0];
    return check_spectrum(run, axes, crowded);
}

/* Sets all but one cell in `every` to zero, and lists the others from right to left. */
static mw_status thin_out(mw_run *run, mw_matrix x, size_t every, mw_stored *sparse)
{
    int64_t *start, count = 0;
    int32_t *column;
    double *values;
    MW_NEW(run, start, x.n_rows + 1);
    MW_NEW(run, column, x.n_rows * x.n_columns);
    MW_NEW(run, values, x.n_rows * x.n_columns);
    for (size_t i = 0; i < x.n_rows; start[++i] = count)
        for (size_t j = x.n_columns; j-- > 0;) {
            const bool is_kept = mw_random_below(&run->random, every) == 0;
            values[count] = mw_row(x, i)[j] *= is_kept;
            column[count] = (int32_t)j;
            count += is_kept;
        }
    *sparse = (mw_stored){x.n_rows, x.n_columns, values, start, column};
    return MW_OK;
}

static mw_status compare_with_lapack(mw_run *run, size_t n, size_t m, size_t every, size_t count)
{
    const size_t side = MW_MIN(n, m);
    mw_matrix x, of_rows, of_columns, a, u, vt, v;
    mw_stored stored[2];
    double *values;
    MW_TRY(draw(run, n, m, &x));
    MW_TRY(thin_out(run, x, every, &stored[0]));
    stored[1] = (mw_stored){n, m, x.values};
    MW_TRY(draw(run, 2, n, &of_rows));
    MW_TRY(draw(run, 2, m, &of_columns));
    mw_operand operand = {
        .row_scale = of_rows.values, of_columns.values, mw_row(of_rows, 1), mw_row(of_columns, 1)};
    MW_TRY(mw_scratch_copy(run, x, &a));
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < m; j++)
            mw_row(a, i)[j] = operand.row_scale[i] * mw_row(x, i)[j] * operand.column_scale[j] -
                              operand.left[i] * operand.right[j];
    MW_TRY(mw_scratch_matrix(run, n, side, &u));
    MW_TRY(mw_scratch_matrix(run, side, m, &vt));
    MW_TRY(mw_scratch_matrix(run, m, side, &v));
    MW_NEW(run, values, side);
    MW_TRY(mw_svd(run, a, u, values, vt));
    mw_transpose(vt, v);
    for (size_t form = 0; form < 2; form++) {
        mw_triplets found;
        operand.x = stored[form];
        MW_TRY(mw_leading_triplets(run, &operand, count, &found));
        for (size_t k = 0; k < found.n_values; k++)
            assert_true(fabs(found.values[k] - values[k]) < 1e-9);
        for (size_t k = 0; k < count; k++) {
            assert_same_column(found.u, u, k);
            assert_same_column(found.v, v, k);
        }
    }
    return MW_OK;
}

static mw_status decompose_every_shape(mw_run *run, void *unused)
{
    (void)unused;
    MW_TRY(compare_with_lapack(run, 7, 12, 2, 7));
    MW_TRY(compare_with_lapack(run, 900, 50, 5, 9));
    MW_TRY(compare_with_lapack(run, 150, 200, 9, 3));
    MW_TRY(compare_with_lapack(run, 600, 60, 2, 59));
    /* Rows this long take a sparse matrix to Lanczos. */
    return compare_with_lapack(run, 410, 405, 1, 2);
}

static void finds_eigenpairs_despite_ties_and_low_rank(void **state)
{
    (void)state;
    mw_error error;
    assert_int_equal(mw_with_run(NULL, NULL, &error, find_planted_eigenpairs, NULL), MW_OK);
}

static void agrees_with_lapack(void **state)
{
    (void)state;
    mw_error error;
    assert_int_equal(mw_with_run(NULL, NULL, &error, decompose_every_shape, NULL), MW_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_eigenpairs_despite_ties_and_low_rank),
        cmocka_unit_test(agrees_with_lapack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
