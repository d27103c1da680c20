#include "methods/prediction/fm/sweep.h"

#include "numeric/normals.h"

#include <math.h>
#include <string.h>

enum { MOST_ROW_BLOCKS = 64 };

/* Up to MW_FM_BATCH features, which are drawn at once. */
typedef struct batch {
    const int32_t *features;
    size_t count;
    float *products, *changes, *room;
    double *normals;
} batch;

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

static mw_status new_batch(mw_run *run, const mw_fm_chain *chain, batch *b)
{
    *b = (batch){0};
    MW_NEW_UNSET(run, b->products, MW_FM_BATCH * square_size(chain));
    MW_NEW_UNSET(run, b->room, MW_FM_BATCH * square_size(chain));
    MW_NEW_UNSET(run, b->changes, MW_FM_BATCH * (chain->model.rank + 1));
    MW_NEW_UNSET(run, b->normals, MW_FM_BATCH * (chain->model.rank + 1));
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

/* From the batch's products to its changes. */
static void draw_changes(const mw_run *run, const mw_fm_chain *chain, mw_random *random,
                         const batch *b)
{
    const size_t rank = chain->model.rank, n_normals = b->count * (rank + 1);
    const double noise_sd = 1 / sqrt(chain->noise_precision);
    for (size_t i = 0; i < b->count; i++)
        add_prior(chain, b->features[i], b->products + i * square_size(chain));
    MW_DISPATCH(run, mw_fill_with_normals)(random, b->normals, n_normals);
    for (size_t i = 0; i < n_normals; i++)
        b->changes[i] = (float)(noise_sd * b->normals[i]);
    MW_DISPATCH(run, mw_fm_solve_blocks)(rank, b->count, b->products, b->changes, b->room);
}

static void change_parameters(const mw_fm_model *model, const batch *b)
{
    for (size_t i = 0; i < b->count; i++) {
        const float *change = b->changes + i * (model->rank + 1);
        for (size_t f = 0; f < model->rank; f++)
            mw_fm_factors_of(model, b->features[i])[f] += change[f];
        model->weights[b->features[i]] += change[model->rank];
    }
}

typedef struct sweep_job {
    const mw_fm_chain *chain;
    const mw_random *random;
    size_t first_task;
    /* Common features. The pending ones have been drawn, but the kept sums and the model take their
     * changes only in the next pass over the rows, which spares a pass. */
    batch summed, pending;
    size_t row_block;
    float *partial_products; /* by block of rows and summed feature */
} sweep_job;

static mw_status draw_task(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)end;
    const sweep_job *job = argument;
    const mw_fm_chain *chain = job->chain;
    const size_t task = job->first_task + begin, last = chain->task_start[task + 1];
    mw_random random = mw_random_branch(job->random, "features", task);
    batch b;
    float *tile;
    MW_TRY(new_batch(run, chain, &b));
    MW_NEW(run, tile, tile_size(chain));
    for (size_t place = chain->task_start[task]; place < last; place += MW_FM_BATCH) {
        b.features = chain->order + place;
        b.count = MW_MIN(MW_FM_BATCH, last - place);
        for (size_t i = 0; i < b.count; i++)
            MW_DISPATCH(run, mw_fm_sum_products)
        (chain, span_of(chain, b.features[i]), tile, b.products + i * square_size(chain));
        draw_changes(run, chain, &random, &b);
        for (size_t i = 0; chain->sums && i < b.count; i++)
            MW_DISPATCH(run, mw_fm_update_rows)
        (chain, span_of(chain, b.features[i]), b.changes + i * (chain->model.rank + 1));
        change_parameters(&chain->model, &b);
    }
    return MW_OK;
}

static size_t first_entry_from(const mw_fm_chain *chain, mw_fm_span span, size_t row)
{
    while (span.begin < span.end) {
        const size_t middle = (span.begin + span.end) / 2;
        if ((size_t)chain->entry_row[middle] < row)
            span.begin = middle + 1;
        else
            span.end = middle;
    }
    return span.begin;
}

static mw_fm_span span_within(const mw_fm_chain *chain, size_t feature, size_t begin, size_t end)
{
    const mw_fm_span all = span_of(chain, feature);
    return (mw_fm_span){feature, first_entry_from(chain, all, begin),
                        first_entry_from(chain, all, end)};
}

static mw_status pass_over_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    const sweep_job *job = argument;
    const mw_fm_chain *chain = job->chain;
    const size_t size = job->summed.count * square_size(chain);
    float *tile, *products;
    MW_NEW(run, tile, tile_size(chain));
    MW_NEW(run, products, size);
    for (size_t i = 0; i < job->pending.count; i++)
        MW_DISPATCH(run, mw_fm_update_rows)
    (chain, span_within(chain, job->pending.features[i], begin, end),
     job->pending.changes + i * (chain->model.rank + 1));
    for (size_t i = 0; i < job->summed.count; i++)
        MW_DISPATCH(run, mw_fm_sum_products)
    (chain, span_within(chain, job->summed.features[i], begin, end), tile,
     products + i * square_size(chain));
    memcpy(job->partial_products + begin / job->row_block * size, products,
           size * sizeof *products);
    return MW_OK;
}

static void settle_pending(sweep_job *job)
{
    change_parameters(&job->chain->model, &job->pending);
    job->pending.count = 0;
}

/* Applies the pending changes, and sets the products of `count` features. */
static mw_status pass_over_rows(mw_run *run, sweep_job *job, const int32_t *features, size_t count)
{
    const size_t n_rows = job->chain->rows.n_rows, size = count * square_size(job->chain);
    const size_t n_blocks = mw_count_blocks(n_rows, job->row_block);
    job->summed.features = features;
    job->summed.count = count;
    MW_NEW_UNSET(run, job->partial_products, n_blocks * size);
    MW_TRY(mw_parallel_for(run, n_rows, job->row_block, pass_over_block, job));
    settle_pending(job);
    memcpy(job->summed.products, job->partial_products, size * sizeof(float));
    for (size_t block = 1; block < n_blocks; block++)
        for (size_t i = 0; i < size; i++)
            job->summed.products[i] += job->partial_products[block * size + i];
    mw_release(run, job->partial_products);
    return MW_OK;
}

static mw_status draw_common_features(mw_run *run, sweep_job *job, size_t task)
{
    const mw_fm_chain *chain = job->chain;
    const size_t first = chain->task_start[task];
    mw_random random = mw_random_branch(job->random, "features", task);
    MW_TRY(pass_over_rows(run, job, chain->order + first, chain->task_start[task + 1] - first));
    draw_changes(run, chain, &random, &job->summed);
    job->pending = job->summed;
    if (!chain->sums)
        settle_pending(job);
    return MW_OK;
}

static mw_status draw_stage(mw_run *run, sweep_job *job, size_t stage)
{
    const size_t first = job->chain->first_task[stage], end = job->chain->first_task[stage + 1];
    if (stage % 2 == 0) {
        for (size_t task = first; task < end; task++)
            MW_TRY(draw_common_features(run, job, task));
        return MW_OK;
    }
    if (first < end && job->pending.count > 0)
        MW_TRY(pass_over_rows(run, job, NULL, 0));
    job->first_task = first;
    return mw_parallel_for(run, end - first, 1, draw_task, job);
}

mw_status mw_fm_sweep(mw_run *run, mw_fm_chain *chain, const mw_random *random)
{
    const size_t mark = mw_mark(run);
    sweep_job job = {chain, random,
                     .row_block = mw_fm_row_block(chain->rows.n_rows, MOST_ROW_BLOCKS)};
    MW_TRY(new_batch(run, chain, &job.summed));
    for (size_t stage = 0; stage < chain->n_stages; stage++)
        MW_TRY(draw_stage(run, &job, stage));
    settle_pending(&job);
    mw_rewind(run, mark);
    return MW_OK;
}
