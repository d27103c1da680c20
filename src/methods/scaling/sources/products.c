#include "methods/scaling/sources/products.h"

#include "core/parallel.h"
#include "numeric/lanczos.h"
#include "numeric/skinny.h"

#include <string.h>

enum { CELLS_PER_BLOCK = 1 << 16 };

static mw_matrix matrix_of(const mw_scalar_products *products, size_t source)
{
    const size_t n = products->n_objects;
    return mw_matrix_view(products->stack + source * n * n, n, n);
}

static mw_status for_each_source(mw_run *run, const mw_scalar_products *products,
                                 mw_block_work work, void *argument)
{
    const size_t per_block = 1 + CELLS_PER_BLOCK / (products->n_objects * products->n_objects);
    return products->n_sources <= per_block
               ? work(run, argument, 0, products->n_sources)
               : mw_parallel_for(run, products->n_sources, per_block, work, argument);
}

typedef struct centring {
    const mw_sources *sources;
    const mw_scalar_products *products;
    double *total_ss;
} centring;

static mw_status centre_twice(mw_run *run, void *argument, size_t begin, size_t end)
{
    const centring *job = argument;
    const size_t n = job->products->n_objects;
    double *means;
    MW_NEW(run, means, n);
    for (size_t k = begin; k < end; k++) {
        const double *given = job->sources->dissimilarities + k * n * n;
        double *b = matrix_of(job->products, k).values, grand_mean = 0;
        for (size_t i = 0; i < n; i++) {
            means[i] = mw_dot(given + i * n, given + i * n, n) / (double)n;
            grand_mean += means[i] / (double)n;
        }
        for (size_t i = 0; i < n; i++)
            for (size_t j = 0; j < n; j++)
                b[i * n + j] =
                    (means[i] + means[j] - grand_mean - given[i * n + j] * given[i * n + j]) / 2;
        job->total_ss[k] = mw_dot(b, b, n * n);
    }
    return MW_OK;
}

mw_status mw_form_scalar_products(mw_run *run, const mw_sources *sources,
                                  mw_scalar_products *products, double *total_ss)
{
    const size_t n = sources->n_objects;
    *products = (mw_scalar_products){n, sources->n_sources, products->stack, sources->scores};
    if (sources->dissimilarities) {
        if (!products->stack)
            MW_NEW_UNSET(run, products->stack, sources->n_sources * n * n);
        MW_TRY(
            for_each_source(run, products, centre_twice, &(centring){sources, products, total_ss}));
    }
    for (size_t k = 0; k < sources->n_sources; k++) {
        if (!products->stack) {
            const double *z = mw_row(sources->scores, k), length_squared = mw_dot(z, z, n);
            total_ss[k] = length_squared * length_squared;
        }
        products->total_ss += total_ss[k];
    }
    return MW_OK;
}

static mw_status apply_scores(mw_run *run, const void *context, mw_matrix x, mw_matrix y)
{
    const mw_matrix *scores = context;
    mw_matrix along;
    MW_TRY(mw_scratch_matrix(run, scores->n_rows, x.n_columns, &along));
    mw_multiply(MW_A_B, *scores, x, along);
    mw_multiply(MW_AT_B, *scores, along, y);
    return MW_OK;
}

typedef struct addition {
    const mw_scalar_products *products;
    double *sum;
} addition;

static mw_status add_sources(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const addition *job = argument;
    memset(job->sum + begin, 0, (end - begin) * sizeof *job->sum);
    for (size_t k = 0; k < job->products->n_sources; k++)
        mw_add_multiple(1, matrix_of(job->products, k).values + begin, job->sum + begin,
                        end - begin);
    return MW_OK;
}

mw_status mw_find_common_basis(mw_run *run, const mw_scalar_products *products, mw_matrix basis)
{
    const size_t n = products->n_objects;
    double *values;
    MW_NEW(run, values, basis.n_columns);
    if (!products->stack)
        return mw_leading_eigen_of(run, (mw_symmetric_operator){apply_scores, &products->scores},
                                   values, basis);
    mw_matrix sum;
    MW_TRY(mw_scratch_matrix(run, n, n, &sum));
    MW_TRY(mw_parallel_for(run, n * n, CELLS_PER_BLOCK / 4, add_sources,
                           &(addition){products, sum.values}));
    MW_TRY(mw_rough_leading_eigen(run, sum, values, basis));
    mw_release(run, sum.values);
    return MW_OK;
}

typedef struct multiplication {
    const mw_scalar_products *products;
    mw_matrix x, images, cross;
} multiplication;

/* Here `images` holds each source's V'BV. */
static mw_status project_sources(mw_run *run, void *argument, size_t begin, size_t end)
{
    const multiplication *job = argument;
    const size_t size = job->x.n_columns;
    mw_matrix image;
    MW_TRY(mw_scratch_matrix(run, job->x.n_rows, size, &image));
    for (size_t k = begin; k < end; k++) {
        mw_multiply_skinny(run, MW_A_B, matrix_of(job->products, k), job->x, image);
        mw_multiply(MW_AT_B, job->x, image, mw_rows(job->images, k * size, (k + 1) * size));
    }
    return MW_OK;
}

mw_status mw_project_products(mw_run *run, const mw_scalar_products *products, mw_matrix basis,
                              mw_scalar_products *projected)
{
    const size_t size = basis.n_columns, n_sources = products->n_sources;
    *projected = (mw_scalar_products){size, n_sources, .total_ss = products->total_ss};
    if (!products->stack) {
        MW_TRY(mw_scratch_matrix(run, n_sources, size, &projected->scores));
        mw_multiply(MW_A_B, products->scores, basis, projected->scores);
        return MW_OK;
    }
    multiplication job = {products, basis};
    MW_TRY(mw_scratch_matrix(run, n_sources * size, size, &job.images));
    projected->stack = job.images.values;
    return for_each_source(run, products, project_sources, &job);
}

/* Each source's B X, or its z'X. */
mw_status mw_new_product_images(mw_run *run, const mw_scalar_products *products, size_t n_dims,
                                mw_matrix *images)
{
    return mw_scratch_matrix(run, products->n_sources * (products->stack ? products->n_objects : 1),
                             n_dims, images);
}

static mw_status multiply_sources(mw_run *run, void *argument, size_t begin, size_t end)
{
    const multiplication *job = argument;
    const size_t n = job->products->n_objects, n_dims = job->x.n_columns;
    for (size_t k = begin; k < end; k++) {
        const mw_matrix image = mw_rows(job->images, k * n, (k + 1) * n);
        mw_multiply_skinny(run, MW_A_B, matrix_of(job->products, k), job->x, image);
        for (size_t r = 0; r < n_dims; r++) {
            double sum = 0;
            for (size_t i = 0; i < n; i++)
                sum += mw_row(job->x, i)[r] * mw_row(image, i)[r];
            mw_row(job->cross, k)[r] = sum;
        }
    }
    return MW_OK;
}

mw_status mw_multiply_products(mw_run *run, const mw_scalar_products *products, mw_matrix x,
                               mw_matrix images, mw_matrix cross)
{
    if (products->stack)
        return for_each_source(run, products, multiply_sources,
                               &(multiplication){products, x, images, cross});
    mw_multiply_skinny(run, MW_A_B, products->scores, x, images);
    for (size_t at = 0; at < images.n_rows * images.n_columns; at++)
        cross.values[at] = images.values[at] * images.values[at];
    return MW_OK;
}

void mw_sum_weighted_products(const mw_scalar_products *products, mw_matrix images,
                              mw_matrix weights, mw_matrix sum)
{
    const size_t n = products->n_objects, n_dims = sum.n_columns;
    if (!products->stack) {
        for (size_t at = 0; at < images.n_rows * n_dims; at++)
            images.values[at] *= weights.values[at];
        mw_multiply(MW_AT_B, products->scores, images, sum);
        return;
    }
    memset(sum.values, 0, n * n_dims * sizeof *sum.values);
    for (size_t k = 0; k < products->n_sources; k++)
        for (size_t i = 0; i < n; i++)
            for (size_t r = 0; r < n_dims; r++)
                mw_row(sum, i)[r] += mw_row(images, k * n + i)[r] * mw_row(weights, k)[r];
}
