#include "core/parallel.h"
#include "methods/scaling/sources/links.h"
#include "numeric/nonnegative.h"

#include <string.h>

enum { PAIRS_PER_BLOCK = 1 << 15, OBJECTS_PER_BLOCK = 8 };

typedef struct forming {
    const mw_sources *sources;
    const mw_similarities *similarities;
    double *total_ss;
} forming;

static mw_status measure_sources(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const forming *job = argument;
    const size_t n = job->sources->n_objects;
    for (size_t k = begin; k < end; k++) {
        /* Measured from the first pair, so that a constant source has no variance at all. */
        const double first = mw_dissimilarity(job->sources, k, 1, 0);
        double sum = 0, sum_of_squares = 0;
        for (size_t i = 0; i < n; i++)
            for (size_t j = 0; j < i; j++) {
                const double excess = mw_dissimilarity(job->sources, k, i, j) - first;
                sum += excess;
                sum_of_squares += excess * excess;
            }
        job->similarities->means[k] = first + sum / job->similarities->n_pairs;
        job->total_ss[k] = sum_of_squares - sum * sum / job->similarities->n_pairs;
    }
    return MW_OK;
}

static mw_status stack_rows(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const forming *job = argument;
    const mw_similarities *s = job->similarities;
    for (size_t i = begin; i < end; i++)
        for (size_t k = 0; k < s->n_sources; k++)
            for (size_t j = 0; j < s->n_objects; j++)
                s->stack[(i * s->n_sources + k) * s->stride + j] =
                    i == j ? 0 : s->means[k] - mw_dissimilarity(job->sources, k, i, j);
    return MW_OK;
}

mw_status mw_form_similarities(mw_run *run, const mw_sources *sources,
                               mw_similarities *similarities, double *total_ss)
{
    const size_t n = sources->n_objects, n_sources = sources->n_sources;
    const size_t stride = mw_count_blocks(n, MW_OBJECTS_AT_ONCE) * MW_OBJECTS_AT_ONCE;
    mw_similarities *s = similarities;
    if (!s->means) {
        *s = (mw_similarities){n, n_sources, stride, mw_pairs_among((double)n)};
        MW_NEW(run, s->means, n_sources);
        if (sources->dissimilarities)
            MW_NEW(run, s->stack, n * n_sources * stride);
        else
            MW_TRY(mw_scratch_matrix(run, n_sources, stride, &s->scores));
    }
    forming job = {sources, s, total_ss};
    MW_TRY(mw_parallel_for(run, n_sources, 1 + PAIRS_PER_BLOCK / (n * n), measure_sources, &job));
    s->total_ss = 0;
    for (size_t k = 0; k < n_sources; k++)
        s->total_ss += total_ss[k];
    if (s->stack)
        return mw_parallel_for(run, n, OBJECTS_PER_BLOCK, stack_rows, &job);
    mw_copy_matrix(sources->scores, mw_columns(s->scores, 0, n));
    return MW_OK;
}

mw_status mw_new_cover(mw_run *run, const mw_similarities *data, size_t n_clusters, mw_cover *cover)
{
    *cover = (mw_cover){data, n_clusters};
    MW_NEW(run, cover->is_member, data->stride * n_clusters);
    MW_NEW(run, cover->links, n_clusters * data->stride * data->n_sources);
    MW_TRY(mw_scratch_matrix(run, n_clusters, n_clusters, &cover->shared));
    MW_TRY(mw_scratch_matrix(run, n_clusters, n_clusters, &cover->gram));
    MW_TRY(mw_scratch_matrix(run, n_clusters, data->n_sources, &cover->sums));
    MW_TRY(mw_scratch_matrix(run, data->n_sources, n_clusters, &cover->cross));
    return mw_scratch_matrix(run, data->n_sources, n_clusters, &cover->weights);
}

void mw_copy_cover(const mw_cover *from, mw_cover *to)
{
    const size_t n_cells = from->data->stride * from->n_clusters;
    memcpy(to->is_member, from->is_member, n_cells * sizeof *to->is_member);
    memcpy(to->links, from->links, n_cells * from->data->n_sources * sizeof *to->links);
    mw_copy_matrix(from->shared, to->shared);
    mw_copy_matrix(from->sums, to->sums);
    mw_copy_matrix(from->gram, to->gram);
    mw_copy_matrix(from->cross, to->cross);
    mw_copy_matrix(from->weights, to->weights);
    to->explained_ss = from->explained_ss;
}

void mw_empty_cluster(const mw_cover *cover, size_t cluster)
{
    const size_t stride = cover->data->stride, n_sources = cover->data->n_sources;
    memset(cover->is_member + cluster * stride, 0, stride * sizeof(double));
    for (size_t t = 0; t < cover->n_clusters; t++)
        mw_row(cover->shared, t)[cluster] = mw_row(cover->shared, cluster)[t] = 0;
    memset(mw_row(cover->sums, cluster), 0, n_sources * sizeof(double));
    memset(mw_links(cover, cluster), 0, stride * n_sources * sizeof(double));
}

void mw_flip_member(const mw_run *run, const mw_cover *cover, size_t object, size_t cluster)
{
    const size_t stride = cover->data->stride;
    const double sign = 1 - 2 * cover->is_member[cluster * stride + object];
    for (size_t t = 0; t < cover->n_clusters; t++)
        mw_row(cover->shared, t)[cluster] = mw_row(cover->shared, cluster)[t] +=
            t == cluster ? sign : sign * cover->is_member[t * stride + object];
    cover->is_member[cluster * stride + object] += sign;
    for (size_t k = 0; k < cover->data->n_sources; k++)
        mw_row(cover->sums, cluster)[k] += sign * mw_links(cover, cluster)[k * stride + object];
    MW_DISPATCH(run, mw_add_similarities)(cover->data, object, sign, mw_links(cover, cluster));
}

mw_status mw_weigh_cover(mw_run *run, mw_cover *cover)
{
    const size_t size = cover->n_clusters;
    for (size_t r = 0; r < size; r++)
        for (size_t t = 0; t < size; t++)
            mw_row(cover->gram, r)[t] = mw_pairs_among(mw_row(cover->shared, r)[t]) -
                                        mw_pairs_among(mw_row(cover->shared, r)[r]) *
                                            mw_pairs_among(mw_row(cover->shared, t)[t]) /
                                            cover->data->n_pairs;
    mw_transpose(cover->sums, cover->cross);
    MW_TRY(mw_solve_nonnegative(run, cover->gram, cover->cross, cover->weights));
    cover->explained_ss =
        mw_dot(cover->weights.values, cover->cross.values, cover->data->n_sources * size);
    return MW_OK;
}
