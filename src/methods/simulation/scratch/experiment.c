#include "methods/simulation/scratch/experiment.h"

#include "core/driver.h"

#include <string.h>

typedef struct plan {
    const char *stage;
    const mw_scratch_design *design;
    size_t n_replicates;
} plan;

/* A task's output starts with this. Its strikes and then its scene follow. */
typedef struct heading {
    mw_scratch_outcome outcome;
    size_t n_strikes, n_pieces;
} heading;

mw_status mw_make_specimens(mw_run *run, const char *stage, const mw_scratch_run *one,
                            size_t replicate, mw_grain *grain, mw_workpiece *workpiece)
{
    const mw_random seeded = mw_random_from_seed((uint64_t)one->settings.common.seed);
    const mw_random staged = mw_random_branch(&seeded, stage, replicate);
    const mw_random stone = mw_random_branch(&staged, "workpiece", one->key);
    MW_TRY(mw_make_grain(run, &one->settings, mw_random_branch(&staged, "grain", one->grain_key),
                         grain));
    return mw_make_workpiece(run, &one->settings, &stone, workpiece);
}

static mw_status simulate_one(mw_run *run, const void *problem, size_t number, mw_bytes *output)
{
    const plan *job = problem;
    const mw_scratch_run *one = &job->design->runs[number / job->n_replicates];
    const bool keeps_series = number == 0 || one->settings.all_series;
    mw_grain grain;
    mw_workpiece workpiece;
    mw_scratch_course course;
    mw_scene scene = {0};
    MW_TRY(mw_make_specimens(run, job->stage, one, number % job->n_replicates, &grain, &workpiece));
    MW_TRY(mw_run_scratch(run, &one->settings, &grain, &workpiece, keeps_series, &course));
    if (number == 0)
        MW_TRY(mw_make_scene(run, &one->settings, &grain, &workpiece, &course, &scene));

    const size_t n_strikes = keeps_series ? (size_t)course.outcome.n_strikes : 0;
    char *bytes;
    output->size = sizeof(heading) + n_strikes * sizeof(mw_strike) + scene.count * sizeof(mw_piece);
    MW_NEW_UNSET(run, bytes, output->size);
    output->data = bytes;
    bytes = mempcpy(bytes, &(heading){course.outcome, n_strikes, scene.count}, sizeof(heading));
    bytes = mempcpy(bytes, course.strikes, n_strikes * sizeof(mw_strike));
    if (scene.count > 0)
        memcpy(bytes, scene.pieces, scene.count * sizeof(mw_piece));
    return MW_OK;
}

mw_status mw_simulate_design(mw_run *run, const char *stage, const mw_scratch_design *design,
                             size_t n_replicates, mw_scratch_experiment *experiment)
{
    const plan job = {stage, design, n_replicates};
    *experiment = (mw_scratch_experiment){design, job.n_replicates};
    const mw_tasks tasks = {stage,        0,    design->count * job.n_replicates,
                            simulate_one, &job, .needs_all = true};
    mw_bytes *outputs;
    MW_TRY(mw_collect_tasks(run, &tasks, &outputs, &experiment->count));
    MW_NEW(run, experiment->runs, experiment->count);
    for (size_t i = 0; i < experiment->count; i++) {
        const heading *head = outputs[i].data;
        const mw_strike *strikes = (const mw_strike *)(head + 1);
        mw_simulated_run *done = &experiment->runs[i];
        *done = (mw_simulated_run){&design->runs[i / job.n_replicates],
                                   head->outcome,
                                   head->n_strikes,
                                   strikes,
                                   {head->n_pieces, (mw_piece *)(strikes + head->n_strikes)}};
        for (int f = 0; f < MW_N_FORCES; f++)
            done->outcome.force[f] *= done->of->scale[f];
    }
    return MW_OK;
}
