#include "numeric/linalg.h"
#include "numeric/nonnegative.h"
#include "numeric/skinny.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* With spare columns, so that strides matter. */
static mw_matrix random_matrix(mw_run *run, size_t n_rows, size_t n_columns)
{
    mw_matrix wide;
    assert_int_equal(mw_scratch_matrix(run, n_rows, n_columns + 3, &wide), MW_OK);
    for (size_t i = 0; i < n_rows * wide.n_columns; i++)
        wide.values[i] = mw_random_uniform(&run->random) - 0.5;
    return mw_columns(wide, 1, n_columns + 1);
}

static mw_matrix copy_of(mw_run *run, mw_matrix a)
{
    const mw_matrix copy = random_matrix(run, a.n_rows, a.n_columns);
    mw_copy_matrix(a, copy);
    return copy;
}

static mw_matrix transposed(mw_run *run, mw_matrix a)
{
    const mw_matrix result = random_matrix(run, a.n_columns, a.n_rows);
    mw_transpose(a, result);
    return result;
}

static mw_matrix times(mw_run *run, mw_matrix a, mw_matrix b)
{
    mw_matrix c;
    assert_int_equal(mw_scratch_matrix(run, a.n_rows, b.n_columns, &c), MW_OK);
    for (size_t i = 0; i < a.n_rows; i++)
        for (size_t k = 0; k < a.n_columns; k++)
            for (size_t j = 0; j < b.n_columns; j++)
                mw_row(c, i)[j] += mw_row(a, i)[k] * mw_row(b, k)[j];
    return c;
}

static mw_matrix diagonal(mw_run *run, const double *values, size_t n)
{
    mw_matrix d;
    assert_int_equal(mw_scratch_matrix(run, n, n, &d), MW_OK);
    for (size_t i = 0; i < n; i++)
        mw_row(d, i)[i] = values ? values[i] : 1;
    return d;
}

static void assert_same(mw_matrix a, mw_matrix b)
{
    for (size_t i = 0; i < a.n_rows; i++)
        for (size_t j = 0; j < a.n_columns; j++)
            assert_true(fabs(mw_row(a, i)[j] - mw_row(b, i)[j]) < 1e-9);
}

static void assert_orthonormal(mw_run *run, mw_matrix a)
{
    assert_same(times(run, transposed(run, a), a), diagonal(run, NULL, a.n_columns));
}

static mw_status check_products(mw_run *run, void *unused)
{
    (void)unused;
    const size_t shapes[][3] = {{3, 4, 5}, {2, 0, 3}, {900, 60, 41}, {41, 60, 900}, {20, 5400, 21}};
    for (size_t s = 0; s < MW_COUNT(shapes); s++) {
        const mw_matrix a = random_matrix(run, shapes[s][0], shapes[s][1]);
        const mw_matrix b = random_matrix(run, shapes[s][1], shapes[s][2]);
        const mw_matrix lefts[] = {a, transposed(run, a)}, rights[] = {b, transposed(run, b)};
        const mw_matrix expected = times(run, a, b);
        for (mw_product form = MW_A_B; form <= MW_AT_BT; form++) {
            const mw_matrix c = random_matrix(run, a.n_rows, b.n_columns);
            MW_TRY(mw_multiply_in_parallel(run, form, lefts[form % 2], rights[form / 2], c));
            assert_same(c, expected);
        }
    }
    return MW_OK;
}

/* Every tail of a tile, and each way of walking the operands. */
static mw_status check_skinny_products(mw_run *run, void *unused)
{
    (void)unused;
    const size_t longer[][3] = {{800, 35, 3}, {5, 35, 800}, {9, 530, 10}};
    for (size_t s = 0; s < 200; s++) {
        size_t shape[3];
        for (size_t n = 0; n < 3; n++)
            shape[n] = s < MW_COUNT(longer) ? longer[s][n] : 1 + mw_random_below(&run->random, 27);
        const mw_matrix a = random_matrix(run, shape[0], shape[1]);
        const mw_matrix b = random_matrix(run, shape[1], shape[2]), expected = times(run, a, b);
        const mw_matrix c = random_matrix(run, shape[0], shape[2]);
        const double neighbour = c.values[c.n_columns];
        mw_multiply_skinny(run, MW_A_B, a, b, c);
        assert_same(c, expected);
        mw_add_skinny(run, MW_AT_B, transposed(run, a), b, true, c);
        mw_add_multiple(1, expected.values, expected.values, shape[0] * shape[2]);
        assert_same(c, expected);
        assert_true(c.values[c.n_columns] == neighbour);
    }
    return MW_OK;
}

static mw_status check_leading_vectors(mw_run *run, void *unused)
{
    (void)unused;
    enum { N = 7, WANTED = 2 };
    for (size_t n_rows = 3; n_rows < 12; n_rows += 4) {
        const size_t n_terms = MW_MIN(n_rows, N);
        const mw_matrix a = random_matrix(run, n_rows, N), v = random_matrix(run, N, WANTED);
        const mw_matrix vt = random_matrix(run, n_terms, N);
        double values[N];
        MW_TRY(mw_svd(run, copy_of(run, a), random_matrix(run, n_rows, n_terms), values, vt));
        MW_TRY(mw_leading_vectors(run, a, v));
        for (size_t k = 0; k < WANTED; k++)
            assert_true(fabs(fabs(mw_row(times(run, vt, v), k)[k]) - 1) < 1e-9);
    }
    return MW_OK;
}

/* The Kuhn-Tucker conditions, from warm and cold starts, on full and deficient ranks. */
static mw_status check_nonnegative_solves(mw_run *run, void *unused)
{
    (void)unused;
    for (size_t trial = 0; trial < 150; trial++) {
        const size_t n = 1 + trial % 9, n_cases = 1 + mw_random_below(&run->random, 14);
        const mw_matrix a = random_matrix(run, n_cases, n), gram = random_matrix(run, n, n);
        const mw_matrix cross = times(run, random_matrix(run, 6, n_cases), a);
        const mw_matrix x = random_matrix(run, 6, n);
        mw_gram_of_columns(a, gram);
        MW_TRY(mw_solve_nonnegative(run, gram, cross, x));
        const mw_matrix fitted = times(run, x, gram);
        for (size_t i = 0; i < x.n_rows; i++)
            for (size_t j = 0; j < n; j++) {
                const double slope = mw_row(cross, i)[j] - mw_row(fitted, i)[j];
                assert_true(mw_row(x, i)[j] >= 0 && slope < 1e-8);
                assert_true(mw_row(x, i)[j] == 0 || slope > -1e-8);
            }
    }
    return MW_OK;
}

static mw_status check_eigen(mw_run *run, void *unused)
{
    (void)unused;
    enum { N = 9 };
    const mw_matrix a = random_matrix(run, N, 14), gram = random_matrix(run, N, N);
    mw_gram_of_rows(a, gram);
    assert_same(gram, times(run, a, transposed(run, a)));
    double all[N], values[N];
    MW_TRY(mw_symmetric_eigen(run, copy_of(run, gram), all, random_matrix(run, N, N)));
    for (size_t wanted = 1; wanted <= N; wanted++) {
        const mw_matrix vectors = random_matrix(run, wanted, N);
        MW_TRY(mw_symmetric_eigen(run, copy_of(run, gram), values, vectors));
        assert_orthonormal(run, transposed(run, vectors));
        assert_same(times(run, vectors, gram), times(run, diagonal(run, all, wanted), vectors));
        assert_true(wanted == 1 || values[wanted - 2] > values[wanted - 1]);
    }
    mw_row(gram, 0)[0] = NAN;
    assert_false(mw_cholesky(copy_of(run, gram)));
    assert_int_equal(mw_symmetric_eigen(run, gram, values, random_matrix(run, 1, N)), MW_BAD_DATA);
    return MW_OK;
}

static mw_status check_svd(mw_run *run, void *unused)
{
    (void)unused;
    enum { N = 6 };
    for (size_t n_rows = 1; n_rows < 30; n_rows += 3) {
        const size_t n_terms = MW_MIN(n_rows, N);
        const mw_matrix a = random_matrix(run, n_rows, N), nearest = copy_of(run, a);
        const mw_matrix u = random_matrix(run, n_rows, n_terms),
                        vt = random_matrix(run, n_terms, N);
        double values[N];
        MW_TRY(mw_svd(run, copy_of(run, a), u, values, vt));
        assert_orthonormal(run, u);
        assert_same(times(run, times(run, u, diagonal(run, values, n_terms)), vt), a);
        MW_TRY(mw_nearest_orthonormal(run, nearest));
        assert_same(nearest, times(run, u, vt));
    }
    return MW_OK;
}

static mw_status check_basis(mw_run *run, void *unused)
{
    (void)unused;
    const mw_matrix a = random_matrix(run, 20, 5), basis = copy_of(run, a);
    MW_TRY(mw_orthonormalise_columns(run, basis));
    assert_orthonormal(run, basis);
    assert_same(times(run, basis, times(run, transposed(run, basis), a)), a);
    return MW_OK;
}

/* A solution within G's own span is the shortest one, so B G^+ must return it. */
static mw_status check_solves(mw_run *run, void *unused)
{
    (void)unused;
    enum { N = 6 };
    for (size_t rank = 1; rank <= N + 2; rank++) {
        const mw_matrix a = random_matrix(run, rank, N), gram = random_matrix(run, N, N);
        mw_gram_of_columns(a, gram);
        const mw_matrix x = times(run, random_matrix(run, 1 + rank % 2 * 4, rank), a);
        const mw_matrix b = copy_of(run, times(run, x, gram));
        MW_TRY(mw_solve_gram(run, gram, b));
        assert_same(b, x);
    }
    return MW_OK;
}

static void run_check(void **state)
{
    mw_error error;
    assert_int_equal(mw_with_run(NULL, NULL, &error, *state, NULL), MW_OK);
}

#define CHECK(check)                                                                               \
    {                                                                                              \
        .name = #check, .test_func = run_check, .initial_state = (check)                           \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        CHECK(check_products),        CHECK(check_skinny_products),
        CHECK(check_leading_vectors), CHECK(check_nonnegative_solves),
        CHECK(check_eigen),           CHECK(check_svd),
        CHECK(check_basis),           CHECK(check_solves)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
