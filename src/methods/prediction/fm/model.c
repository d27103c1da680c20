#include "methods/prediction/fm/model.h"

#include "core/parallel.h"
#include "numeric/sampling.h"

enum { ROWS_PER_BLOCK = 8192 };

mw_status mw_fm_new_model(mw_run *run, const mw_fm_features *features, size_t rank, double spread,
                          mw_fm_model *model)
{
    *model = (mw_fm_model){.rank = rank, .width = mw_fm_width(rank)};
    MW_NEW(run, model->weights, features->count);
    MW_NEW(run, model->factors, mw_times(features->count, model->width));
    mw_random random = mw_random_branch(&run->random, "factors", 0);
    for (size_t j = 0; j < features->count; j++)
        for (size_t f = 0; f < rank && features->n_rows[j] > 0; f++)
            mw_fm_factors_of(model, j)[f] = (float)(spread * mw_random_normal(&random));
    return mw_poll(run);
}

static void spread_total(double *values, size_t count, size_t stride)
{
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += values[i * stride];
    for (size_t i = 0; i < count; i++)
        values[i * stride] = total;
}

void mw_fm_pool(mw_fm_grouping grouping, size_t n_groups, size_t n_slots, double *table)
{
    if (!mw_fm_splits_factors(grouping))
        for (size_t g = 0; g < n_groups; g++)
            spread_total(table + g * n_slots, n_slots, 1);
    if (!mw_fm_splits_columns(grouping))
        for (size_t slot = 0; slot < n_slots; slot++)
            spread_total(table + slot, n_groups, n_slots);
}

typedef struct scoring {
    const mw_fm_model *model;
    const mw_fm_design *rows;
    float *scores, *sums;
} scoring;

static mw_status score_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    const scoring *job = argument;
    const mw_fm_design rows = mw_fm_slice(job->rows, begin, end);
    float *sums = job->sums ? job->sums + begin * job->model->width : NULL;
    MW_DISPATCH(run, mw_fm_score)(job->model, &rows, job->scores + begin, sums);
    return MW_OK;
}

mw_status mw_fm_score_in_parallel(mw_run *run, const mw_fm_model *model, const mw_fm_design *rows,
                                  float *scores, float *sums)
{
    return mw_parallel_for(run, rows->n_rows, ROWS_PER_BLOCK, score_block,
                           &(scoring){model, rows, scores, sums});
}
