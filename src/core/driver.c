#include "core/driver.h"

#include "core/pool.h"

#include <string.h>

/* Where a task's output waits for its turn. */
typedef struct output_slot {
    mw_arena memory;
    mw_bytes output;
    atomic_bool is_ready;
} output_slot;

typedef struct task_loop {
    mw_loop loop;
    const mw_tasks *tasks;
    mw_task_combine combine;
    void *state;
    mw_random parent_stream;
    double progress_share; /* of each task */
    output_slot *slots;
    size_t n_combined;
} task_loop;

static mw_status copy_bytes(mw_run *run, mw_arena *arena, mw_bytes from, mw_bytes *to)
{
    MW_ASSIGN_OR_RETURN(to->data, mw_allocate(run, arena, from.size, 1, false));
    to->size = from.size;
    if (from.size > 0)
        memcpy(to->data, from.data, from.size);
    return MW_OK;
}

static mw_status run_task(mw_run *run, void *argument, size_t step)
{
    task_loop *driver = argument;
    const mw_tasks *tasks = driver->tasks;
    if (step > 0 && !tasks->needs_all && mw_out_of_time(run)) {
        mw_drop_steps(&driver->loop, step);
        return MW_OK;
    }
    const size_t number = tasks->first + step;
    run->random = mw_random_branch(&driver->parent_stream, tasks->name, number);
    run->progress_share = driver->progress_share;
    mw_bytes output = {0};
    MW_TRY(tasks->work(run, tasks->problem, number, &output));
    mw_report_progress(run, 1.0);

    output_slot *slot = &driver->slots[step];
    MW_TRY(copy_bytes(run, &slot->memory, output, &slot->output));
    slot->is_ready = true;
    return MW_OK;
}

static mw_status combine_ready_outputs(mw_run *run, void *argument)
{
    task_loop *driver = argument;
    while (driver->n_combined < driver->loop.n_wanted &&
           driver->slots[driver->n_combined].is_ready) {
        const size_t step = driver->n_combined++;
        output_slot *slot = &driver->slots[step];
        bool enough = false;
        MW_TRY(driver->combine(run, driver->state, driver->tasks->first + step, slot->output,
                               &enough));
        mw_arena_rewind(&slot->memory, 0);
        if (enough)
            mw_drop_steps(&driver->loop, driver->n_combined);
    }
    return MW_OK;
}

mw_status mw_run_tasks(mw_run *run, const mw_tasks *tasks, mw_task_combine combine, void *state)
{
    if (tasks->count == 0)
        return MW_OK;
    mw_begin_stage(run, tasks->name);
    const double share_left = 1.0 - run->progress_made;
    task_loop driver = {
        .loop = {.n_steps = tasks->count, .step = run_task, .gather = combine_ready_outputs},
        .tasks = tasks,
        .combine = combine,
        .state = state,
        .parent_stream = run->random,
        .progress_share = run->progress_share * share_left / (double)tasks->count,
    };
    driver.loop.one_at_a_time = tasks->one_at_a_time;
    driver.loop.argument = &driver;
    MW_NEW(run, driver.slots, tasks->count);

    const mw_status status = mw_run_loop(run, &driver.loop);
    for (size_t i = 0; i < tasks->count; i++)
        mw_arena_rewind(&driver.slots[i].memory, 0);
    mw_release(run, driver.slots);
    run->progress_made += share_left * (double)driver.n_combined / (double)tasks->count;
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
