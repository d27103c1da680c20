#include "methods/prediction/fm/sweep.h"

#include "core/parallel.h"
#include "numeric/sampling.h"

#include <math.h>

/* A feature with more entries than this is itself shared among the threads. */
enum { ENTRIES_PER_BLOCK = 16384, MOST_BLOCKS = 64 };

typedef struct feature_job {
    const mw_fm_chain *chain;
    mw_fm_span span;
    const float *change;
} feature_job;

static size_t square_size(const mw_fm_chain *chain)
{
    return mw_fm_side(chain->model.rank) * mw_fm_side(chain->model.rank);
}

static size_t tile_size(const mw_fm_chain *chain)
{
    return MW_FM_TILE_ROWS * mw_fm_side(chain->model.rank);
}

static mw_fm_span span_of(const mw_fm_chain *chain, size_t feature)
{
    return (mw_fm_span){feature, chain->start[feature], chain->start[feature + 1]};
}

static mw_fm_span part_of(mw_fm_span span, size_t begin, size_t end)
{
    return (mw_fm_span){span.feature, span.begin + begin, span.begin + end};
}

static mw_status sum_block(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    const feature_job *job = argument;
    float *tile, *products;
    MW_NEW(run, tile, tile_size(job->chain));
    MW_NEW(run, products, square_size(job->chain));
    const mw_fm_span part = part_of(job->span, begin, end);
    MW_DISPATCH(run, mw_fm_sum_products)(job->chain, part, tile, products);
    for (size_t i = 0; i < square_size(job->chain); i++)
        sums[i] = products[i];
    return MW_OK;
}

static mw_status sum_products(mw_run *run, const mw_fm_chain *chain, mw_fm_span span, float *tile,
                              float *products)
{
    const size_t count = span.end - span.begin;
    if (count <= ENTRIES_PER_BLOCK) {
        MW_DISPATCH(run, mw_fm_sum_products)(chain, span, tile, products);
        return MW_OK;
    }
    double *sums;
    MW_NEW_UNSET(run, sums, square_size(chain));
    MW_TRY(mw_parallel_sum(run, count, MW_MAX(ENTRIES_PER_BLOCK / 2, count / MOST_BLOCKS),
                           sum_block, &(feature_job){chain, span, NULL}, square_size(chain), sums));
    for (size_t i = 0; i < square_size(chain); i++)
        products[i] = (float)sums[i];
    mw_release(run, sums);
    return MW_OK;
}

/* Makes the square that of the change from the current parameters, divided by alpha. */
static void add_prior(const mw_fm_chain *chain, size_t feature, float *products)
{
    const mw_fm_model *model = &chain->model;
    const size_t rank = model->rank, side = mw_fm_side(rank);
    const size_t first = (size_t)chain->features->group[feature] * mw_fm_slot_count(model);
    const double noise_variance = 1 / chain->noise_precision;
    for (size_t f = 0; f <= rank; f++) {
        const size_t slot = first + (f < rank ? f : model->width);
        const float ridge = (float)(chain->precisions[slot] * noise_variance);
        const float now = f < rank ? mw_fm_factors_of(model, feature)[f] : model->weights[feature];
        products[f * side + f] += ridge;
        products[(rank + 1) * side + f] -= ridge * (now - (float)chain->means[slot]);
    }
}

static mw_status update_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    const feature_job *job = argument;
    MW_DISPATCH(run, mw_fm_update_rows)(job->chain, part_of(job->span, begin, end), job->change);
    return MW_OK;
}

static mw_status apply_change(mw_run *run, const mw_fm_chain *chain, mw_fm_span span,
                              const float *change)
{
    const size_t count = span.end - span.begin;
    feature_job job = {chain, span, change};
    if (chain->sums)
        MW_TRY(count <= ENTRIES_PER_BLOCK
                   ? update_block(run, &job, 0, count)
                   : mw_parallel_for(run, count, ENTRIES_PER_BLOCK / 2, update_block, &job));
    const mw_fm_model *model = &chain->model;
    for (size_t f = 0; f < model->rank; f++)
        mw_fm_factors_of(model, span.feature)[f] += change[f];
    model->weights[span.feature] += change[model->rank];
    return MW_OK;
}

typedef struct workspace {
    float *tile, *products, *changes, *room;
} workspace;

static mw_status draw_batch(mw_run *run, const mw_fm_chain *chain, const int32_t *features,
                            size_t count, workspace *work)
{
    const size_t n = chain->model.rank + 1;
    for (size_t b = 0; b < count; b++) {
        float *products = work->products + b * square_size(chain);
        MW_TRY(sum_products(run, chain, span_of(chain, features[b]), work->tile, products));
        add_prior(chain, features[b], products);
    }
    const double noise_sd = 1 / sqrt(chain->noise_precision);
    for (size_t i = 0; i < count * n; i++)
        work->changes[i] = (float)(noise_sd * mw_random_normal(&run->random));
    MW_DISPATCH(run, mw_fm_solve_blocks)(n - 1, count, work->products, work->changes, work->room);
    for (size_t b = 0; b < count; b++)
        MW_TRY(apply_change(run, chain, span_of(chain, features[b]), work->changes + b * n));
    return MW_OK;
}

typedef struct stage_job {
    const mw_fm_chain *chain;
    const mw_random *random;
    size_t first_task;
} stage_job;

static mw_status draw_task(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)end;
    const stage_job *job = argument;
    const mw_fm_chain *chain = job->chain;
    const size_t task = job->first_task + begin, last = chain->task_start[task + 1];
    run->random = mw_random_branch(job->random, "features", task);
    workspace work;
    MW_NEW(run, work.tile, tile_size(chain));
    MW_NEW_UNSET(run, work.products, MW_FM_BATCH * square_size(chain));
    MW_NEW_UNSET(run, work.room, MW_FM_BATCH * square_size(chain));
    MW_NEW_UNSET(run, work.changes, MW_FM_BATCH * (chain->model.rank + 1));
    for (size_t place = chain->task_start[task]; place < last; place += MW_FM_BATCH)
        MW_TRY(
            draw_batch(run, chain, chain->order + place, MW_MIN(MW_FM_BATCH, last - place), &work));
    return MW_OK;
}

mw_status mw_fm_sweep(mw_run *run, mw_fm_chain *chain, const mw_random *random)
{
    for (size_t stage = 0; stage < chain->n_stages; stage++) {
        stage_job job = {chain, random, chain->first_task[stage]};
        const size_t n_tasks = chain->first_task[stage + 1] - job.first_task;
        MW_TRY(mw_parallel_for(run, n_tasks, 1, draw_task, &job));
    }
    return MW_OK;
}
