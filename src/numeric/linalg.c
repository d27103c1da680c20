/* Matrices and their products, also those of floats.h. decompose.c has the rest of linalg.h. */
#include "numeric/linalg.h"

#include "core/parallel.h"
#include "numeric/floats.h"
#include "numeric/skinny.h"

#include <cblas.h>
#include <string.h>

enum {
    TILE = 16,             /* of a transposition */
    BLOCK_WORK = 1U << 21, /* multiply-adds that make a block worth a thread */
    LEAST_BLOCK = 64,      /* rows or columns; fewer would repack the other operand too often */
    MOST_BLOCKS = 32,
};

mw_status mw_scratch_matrix(mw_run *run, size_t n_rows, size_t n_columns, mw_matrix *matrix)
{
    double *values;
    MW_NEW(run, values, mw_times(n_rows, n_columns));
    *matrix = mw_matrix_view(values, n_rows, n_columns);
    return MW_OK;
}

mw_status mw_scratch_identity(mw_run *run, size_t size, mw_matrix *identity)
{
    MW_TRY(mw_scratch_matrix(run, size, size, identity));
    for (size_t i = 0; i < size; i++)
        mw_row(*identity, i)[i] = 1;
    return MW_OK;
}

mw_status mw_scratch_copy(mw_run *run, mw_matrix from, mw_matrix *copy)
{
    double *values;
    MW_NEW_UNSET(run, values, mw_times(from.n_rows, from.n_columns));
    *copy = mw_matrix_view(values, from.n_rows, from.n_columns);
    mw_copy_matrix(from, *copy);
    return MW_OK;
}

void mw_copy_matrix(mw_matrix from, mw_matrix to)
{
    if (from.n_rows == 0 || from.n_columns == 0)
        return;
    if (from.stride == from.n_columns && to.stride == from.n_columns) {
        memmove(to.values, from.values, from.n_rows * from.n_columns * sizeof(double));
        return;
    }
    for (size_t i = 0; i < from.n_rows; i++)
        memmove(mw_row(to, i), mw_row(from, i), from.n_columns * sizeof(double));
}

void mw_transpose(mw_matrix from, mw_matrix to)
{
    for (size_t first = 0; first < from.n_rows; first += TILE) {
        const size_t end = MW_MIN(first + TILE, from.n_rows);
        for (size_t j = 0; j < from.n_columns; j++)
            for (size_t i = first; i < end; i++)
                mw_row(to, j)[i] = mw_row(from, i)[j];
    }
}

double mw_dot(const double *a, const double *b, size_t count)
{
    return cblas_ddot((int)count, a, 1, b, 1);
}

void mw_add_multiple(double factor, const double *x, double *y, size_t count)
{
    cblas_daxpy((int)count, factor, x, 1, y, 1);
}

static bool transposes_a(mw_product form)
{
    return form == MW_AT_B || form == MW_AT_BT;
}

static bool transposes_b(mw_product form)
{
    return form == MW_A_BT || form == MW_AT_BT;
}

static size_t inner_extent(mw_product form, mw_matrix a)
{
    return transposes_a(form) ? a.n_rows : a.n_columns;
}

/* BLAS refuses a stride of 0, even for an empty matrix. */
static int blas_stride(mw_matrix a)
{
    return (int)MW_MAX(a.stride, 1);
}

/* Up to so many multiplications, BLAS takes longer to pack its operands than these loops to finish.
 */
enum { TINY_PRODUCT = 128 };

static void multiply_tiny(mw_product form, double alpha, mw_matrix a, mw_matrix b, double beta,
                          mw_matrix c)
{
    const size_t a_down = transposes_a(form) ? 1 : a.stride,
                 a_along = transposes_a(form) ? a.stride : 1;
    const size_t b_down = transposes_b(form) ? 1 : b.stride,
                 b_along = transposes_b(form) ? b.stride : 1;
    const size_t n_terms = inner_extent(form, a);
    for (size_t i = 0; i < c.n_rows; i++)
        for (size_t j = 0; j < c.n_columns; j++) {
            double sum = 0, *cell = mw_row(c, i) + j;
            for (size_t k = 0; k < n_terms; k++)
                sum += a.values[i * a_down + k * a_along] * b.values[k * b_down + j * b_along];
            *cell = beta == 0 ? alpha * sum : alpha * sum + beta * *cell;
        }
}

void mw_multiply_add(mw_product form, double alpha, mw_matrix a, mw_matrix b, double beta,
                     mw_matrix c)
{
    if (c.n_rows * c.n_columns * (inner_extent(form, a) + 1) <= TINY_PRODUCT) {
        multiply_tiny(form, alpha, a, b, beta, c);
        return;
    }
    cblas_dgemm(CblasRowMajor, transposes_a(form) ? CblasTrans : CblasNoTrans,
                transposes_b(form) ? CblasTrans : CblasNoTrans, (int)c.n_rows, (int)c.n_columns,
                (int)inner_extent(form, a), alpha, a.values, blas_stride(a), b.values,
                blas_stride(b), beta, c.values, blas_stride(c));
}

typedef struct product {
    mw_product form;
    mw_matrix a, b, c;
    mw_multiplier multiply;
    const void *context;
} product;

static mw_matrix part_of(mw_matrix a, bool by_columns, size_t begin, size_t end)
{
    return by_columns ? mw_columns(a, begin, end) : mw_rows(a, begin, end);
}

static mw_status multiply_rows(mw_run *run, void *argument, size_t begin, size_t end)
{
    const product *p = argument;
    p->multiply(run, p->context, p->form, part_of(p->a, transposes_a(p->form), begin, end), p->b,
                mw_rows(p->c, begin, end));
    return MW_OK;
}

static mw_status multiply_columns(mw_run *run, void *argument, size_t begin, size_t end)
{
    const product *p = argument;
    p->multiply(run, p->context, p->form, p->a, part_of(p->b, !transposes_b(p->form), begin, end),
                mw_columns(p->c, begin, end));
    return MW_OK;
}

static mw_status multiply_terms(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    const product *p = argument;
    p->multiply(run, p->context, p->form, part_of(p->a, !transposes_a(p->form), begin, end),
                part_of(p->b, transposes_b(p->form), begin, end),
                mw_matrix_view(sums, p->c.n_rows, p->c.n_columns));
    return MW_OK;
}

static size_t block_size(size_t count, size_t work_of_each)
{
    const size_t worth_a_thread = mw_count_blocks(BLOCK_WORK, MW_MAX(work_of_each, 1));
    const size_t size = MW_MAX(worth_a_thread, mw_count_blocks(count, MOST_BLOCKS));
    return mw_count_blocks(size, LEAST_BLOCK) * LEAST_BLOCK;
}

/* Divides the inner extent, for a product whose result is small. */
static mw_status multiply_by_terms(mw_run *run, product *p, size_t inner)
{
    const size_t size = p->c.n_rows * p->c.n_columns;
    mw_matrix sums;
    MW_TRY(mw_scratch_matrix(run, p->c.n_rows, p->c.n_columns, &sums));
    MW_TRY(
        mw_parallel_sum(run, inner, block_size(inner, size), multiply_terms, p, size, sums.values));
    mw_copy_matrix(sums, p->c);
    mw_release(run, sums.values);
    return MW_OK;
}

mw_status mw_divide_product(mw_run *run, mw_multiplier multiply, const void *context,
                            mw_product form, mw_matrix a, mw_matrix b, mw_matrix c)
{
    product p = {form, a, b, c, multiply, context};
    const size_t inner = inner_extent(form, a);
    if (mw_times(c.n_rows * c.n_columns, inner) <= BLOCK_WORK) {
        multiply(run, context, form, a, b, c);
        return MW_OK;
    }
    if (inner / MOST_BLOCKS > MW_MAX(c.n_rows, c.n_columns))
        return multiply_by_terms(run, &p, inner);
    if (c.n_rows >= c.n_columns)
        return mw_parallel_for(run, c.n_rows, block_size(c.n_rows, c.n_columns * inner),
                               multiply_rows, &p);
    return mw_parallel_for(run, c.n_columns, block_size(c.n_columns, c.n_rows * inner),
                           multiply_columns, &p);
}

static void multiply_by_shape(const mw_run *run, const void *context, mw_product form, mw_matrix a,
                              mw_matrix b, mw_matrix c)
{
    (void)context;
    if (!transposes_b(form) && MW_MIN(c.n_rows, c.n_columns) <= MW_SKINNY)
        mw_multiply_skinny(run, form, a, b, c);
    else
        mw_multiply(form, a, b, c);
}

mw_status mw_multiply_in_parallel(mw_run *run, mw_product form, mw_matrix a, mw_matrix b,
                                  mw_matrix c)
{
    return mw_divide_product(run, multiply_by_shape, NULL, form, a, b, c);
}

static void fill_gram(enum CBLAS_TRANSPOSE first, size_t inner, mw_matrix a, mw_matrix gram)
{
    cblas_dsyrk(CblasRowMajor, CblasLower, first, (int)gram.n_rows, (int)inner, 1.0, a.values,
                blas_stride(a), 0.0, gram.values, blas_stride(gram));
    for (size_t i = 0; i < gram.n_rows; i++)
        for (size_t j = 0; j < i; j++)
            mw_row(gram, j)[i] = mw_row(gram, i)[j];
}

void mw_gram_of_columns(mw_matrix a, mw_matrix gram)
{
    fill_gram(CblasTrans, a.n_rows, a, gram);
}

void mw_gram_of_rows(mw_matrix a, mw_matrix gram)
{
    fill_gram(CblasNoTrans, a.n_columns, a, gram);
}

mw_status mw_scratch_floats(mw_run *run, size_t n_rows, size_t n_columns, mw_float_matrix *matrix)
{
    float *values;
    MW_NEW_UNSET(run, values, mw_times(n_rows, n_columns));
    *matrix = (mw_float_matrix){n_rows, n_columns, values};
    return MW_OK;
}

void mw_transpose_floats(mw_float_matrix from, mw_float_matrix to)
{
    cblas_somatcopy(CblasRowMajor, CblasTrans, (int)from.n_rows, (int)from.n_columns, 1.0F,
                    from.values, (int)from.n_columns, to.values, (int)to.n_columns);
}

void mw_multiply_floats(mw_product form, mw_float_matrix a, mw_float_matrix b, mw_float_matrix c)
{
    cblas_sgemm(CblasRowMajor, transposes_a(form) ? CblasTrans : CblasNoTrans,
                transposes_b(form) ? CblasTrans : CblasNoTrans, (int)c.n_rows, (int)c.n_columns,
                (int)(transposes_a(form) ? a.n_rows : a.n_columns), 1.0F, a.values,
                (int)a.n_columns, b.values, (int)b.n_columns, 0.0F, c.values, (int)c.n_columns);
}

typedef struct float_product {
    mw_product form;
    mw_float_matrix a, b, c;
} float_product;

static mw_status multiply_float_rows(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const float_product *p = argument;
    mw_multiply_floats(
        p->form, (mw_float_matrix){end - begin, p->a.n_columns, mw_float_row(p->a, begin)}, p->b,
        (mw_float_matrix){end - begin, p->c.n_columns, mw_float_row(p->c, begin)});
    return MW_OK;
}

mw_status mw_product_of_floats(mw_run *run, mw_product form, mw_float_matrix a, mw_float_matrix b,
                               mw_float_matrix *c)
{
    MW_TRY(mw_scratch_floats(run, a.n_rows, transposes_b(form) ? b.n_rows : b.n_columns, c));
    const size_t n_blocks = mw_count_blocks(a.n_rows, block_size(a.n_rows, b.n_rows * b.n_columns));
    return mw_parallel_for(run, a.n_rows, mw_count_blocks(a.n_rows, n_blocks), multiply_float_rows,
                           &(float_product){form, a, b, *c});
}
