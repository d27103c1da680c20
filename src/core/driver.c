#include "core/hash.h"
#include "core/job.h"
#include "core/round.h"

#include <string.h>

/* An inner task is worth keeping only if it took this long: its outer one is kept in any case. */
#define SECONDS_WORTH_KEEPING 1.0

static mw_status copy_bytes(mw_run *run, mw_arena *arena, mw_bytes from, mw_bytes *to)
{
    MW_ASSIGN_OR_RETURN(to->data, mw_allocate(run, arena, from.size, 1, false));
    to->size = from.size;
    if (from.size > 0)
        memcpy(to->data, from.data, from.size);
    return MW_OK;
}

static uint64_t extend_path(uint64_t path, uint64_t step)
{
    return path == 0 ? 0 : mw_hash((uint64_t[]){path, step}, 2 * sizeof path) | 1;
}

static mw_status work_or_recall(mw_run *run, const mw_round *round, size_t task, mw_bytes *output)
{
    const mw_tasks *tasks = round->tasks;
    const mw_task_store *store = round->number != 0 ? run->job->host.store : NULL;
    const size_t size = store ? store->find(store->user, round->number, task) : SIZE_MAX;
    if (size != SIZE_MAX) {
        MW_ASSIGN_OR_RETURN(output->data, mw_allocate(run, &run->scratch, size, 1, false));
        output->size = size;
        return store->recall(store->user, round->number, task, output->data, run->error);
    }
    const double started = mw_now();
    MW_TRY(tasks->work(run, tasks->problem, tasks->first + task, output));
    if (!store || run->job->cut_short ||
        (!round->parent->is_outermost && mw_now() - started < SECONDS_WORTH_KEEPING))
        return MW_OK;
    return store->keep(store->user, round->number,
                       &(mw_task_output){task, MW_OK, output->size, output->data}, run->error);
}

static mw_status run_task(mw_run *run, void *argument, size_t step)
{
    mw_batch *batch = argument;
    const mw_round *round = batch->round;
    const mw_tasks *tasks = round->tasks;
    const size_t task = batch->begin + step;
    if (task > 0 && !tasks->needs_all && mw_out_of_time(run)) {
        mw_drop_steps(&batch->loop, step);
        return MW_OK;
    }
    run->random = mw_random_branch(&round->stream, tasks->name, tasks->first + task);
    run->progress_share = round->progress_share;
    run->path = extend_path(round->number, task);
    run->is_outermost = round->parent->is_outermost && tasks->count == 1;
    mw_bytes output = {0};
    MW_TRY(work_or_recall(run, round, task, &output));
    mw_report_progress(run, 1.0);

    mw_output_slot *slot = &batch->slots[step];
    MW_TRY(copy_bytes(run, &slot->memory, output, &slot->output));
    slot->is_ready = true;
    return MW_OK;
}

mw_status mw_run_batch(mw_run *run, mw_batch *batch, size_t count)
{
    MW_NEW(run, batch->slots, count);
    batch->loop.n_steps = count;
    batch->loop.step = run_task;
    batch->loop.one_at_a_time = batch->round->tasks->one_at_a_time;
    batch->loop.argument = batch;
    return mw_run_loop(run, &batch->loop);
}

void mw_free_batch(mw_run *run, mw_batch *batch)
{
    for (size_t i = 0; i < batch->loop.n_steps; i++)
        mw_arena_rewind(&batch->slots[i].memory, 0);
    mw_release(run, batch->slots);
}

static mw_status combine_ready_outputs(mw_run *run, void *argument)
{
    mw_batch *batch = argument;
    mw_round *round = batch->round;
    while (round->n_combined < batch->loop.n_wanted && batch->slots[round->n_combined].is_ready) {
        const size_t task = round->n_combined++;
        mw_output_slot *slot = &batch->slots[task];
        bool enough = false;
        MW_TRY(
            round->combine(run, round->state, round->tasks->first + task, slot->output, &enough));
        mw_arena_rewind(&slot->memory, 0);
        if (enough)
            mw_drop_steps(&batch->loop, round->n_combined);
    }
    return MW_OK;
}

mw_status mw_run_tasks(mw_run *run, const mw_tasks *tasks, mw_task_combine combine, void *state)
{
    if (tasks->count == 0)
        return MW_OK;
    mw_begin_stage(run, tasks->name);
    mw_round round = {run,        tasks, combine, state, extend_path(run->path, run->n_rounds++),
                      run->random};
    if (run->job->host.exchange && run->is_outermost && tasks->count > 1)
        return mw_share_round(run, &round);

    const double share_each = (1.0 - run->progress_made) / (double)tasks->count;
    round.progress_share = run->progress_share * share_each;
    mw_batch all = {.loop = {.gather = combine_ready_outputs}, .round = &round};
    const mw_status status = mw_run_batch(run, &all, tasks->count);
    mw_free_batch(run, &all);
    run->progress_made += share_each * (double)round.n_combined;
    return status;
}

typedef struct collection {
    mw_bytes *outputs;
    size_t count;
} collection;

static mw_status collect(mw_run *run, void *state, size_t number, mw_bytes output, bool *enough)
{
    (void)number;
    *enough = false;
    collection *kept = state;
    return copy_bytes(run, &run->scratch, output, &kept->outputs[kept->count++]);
}

mw_status mw_collect_tasks(mw_run *run, const mw_tasks *tasks, mw_bytes **outputs, size_t *n_done)
{
    collection kept = {0};
    MW_NEW(run, kept.outputs, tasks->count);
    MW_TRY(mw_run_tasks(run, tasks, collect, &kept));
    *outputs = kept.outputs;
    *n_done = kept.count;
    return MW_OK;
}
