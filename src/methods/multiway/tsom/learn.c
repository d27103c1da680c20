#include "methods/multiway/tsom/learn.h"

#include "methods/multiway/tsom/epoch.h"
#include "methods/multiway/tsom/error.h"

#include <string.h>

/* The share of the epochs over which the kernel narrows. */
static const double NARROWING = 0.8;

typedef struct problem {
    const mw_tsom_answers *answers;
    const mw_tsom_options *options;
    mw_tsom_model shape; /* with no memory */
    size_t n_points;     /* on all maps */
} problem;

double mw_tsom_sigma(const mw_tsom_options *options, int epoch)
{
    const double progress = epoch / (NARROWING * options->epochs);
    return progress < 1.0
               ? options->sigma_start + progress * (options->sigma_end - options->sigma_start)
               : options->sigma_end;
}

/* A start's output holds the winners of all maps, and then W. */
static mw_tsom_model lay_out(const problem *p, void *memory)
{
    mw_tsom_model model = p->shape;
    int32_t *next = memory;
    for (int mode = 0; mode < model.w.n_modes; mode++) {
        model.maps[mode].winners = next;
        next += model.maps[mode].n_points;
    }
    model.w.values = (float *)next;
    return model;
}

static mw_status anneal(mw_run *run, const problem *p, const mw_tsom_map *maps,
                        mw_iteration *outcome)
{
    const int32_t *winners = maps[0].winners;
    int32_t *before;
    MW_NEW_UNSET(run, before, p->n_points);
    while (mw_keep_iterating(run, outcome)) {
        const double sigma = mw_tsom_sigma(p->options, outcome->count++);
        memcpy(before, winners, p->n_points * sizeof *before);
        MW_TRY(mw_tsom_epoch(run, &p->answers->cube, maps, sigma));
        outcome->converged = sigma == p->options->sigma_end &&
                             memcmp(before, winners, p->n_points * sizeof *before) == 0;
        mw_report_progress(run, (double)outcome->count / outcome->limit);
    }
    return MW_OK;
}

static mw_status run_start(mw_run *run, const void *argument, size_t start, void *memory,
                           mw_iteration *outcome)
{
    (void)start;
    const problem *p = argument;
    const mw_tsom_cube *x = &p->answers->cube;
    const mw_tsom_model model = lay_out(p, memory);
    for (int mode = 0; mode < x->n_modes; mode++) {
        mw_tsom_include(p->answers->answered[mode], &model.maps[mode]);
        mw_tsom_scatter(&run->random, &model.maps[mode]);
    }
    *outcome = (mw_iteration){.limit = p->options->epochs};
    MW_TRY(anneal(run, p, model.maps, outcome));

    /* Members are placed last, as new ones will be, so that predicting repeats their positions. The
     * loss is that of equation 5 at those positions, so that the tables alone can reproduce it. */
    double *counts;
    MW_TRY(mw_tsom_count_points(run, &model.maps[MW_TSOM_MEMBERS], &counts));
    MW_TRY(mw_tsom_estimate_references(run, x, model.maps, model.sigma, &model.w));
    MW_TRY(mw_tsom_place_members(run, x, model.maps, model.sigma, &model.w, counts));
    mw_tsom_cube w = model.w;
    MW_TRY(mw_tsom_allocate(run, &w));
    MW_TRY(mw_tsom_estimate_references(run, x, model.maps, model.sigma, &w));
    return mw_tsom_squared_error(run, x, model.maps, &w, &outcome->loss);
}

mw_status mw_tsom_learn(mw_run *run, const mw_tsom_answers *answers, const mw_grid *grids,
                        const mw_tsom_options *options, size_t n_starts, mw_tsom_model *model,
                        mw_best_start *starts)
{
    problem p = {answers, options, .shape.sigma = options->sigma_end};
    for (int mode = 0; mode < answers->cube.n_modes; mode++) {
        p.shape.maps[mode] = (mw_tsom_map){grids[mode], answers->cube.extent[mode], NULL};
        p.n_points += answers->cube.extent[mode];
    }
    p.shape.w = mw_tsom_reference_shape(p.shape.maps, answers->cube.n_modes);
    const size_t n_references = p.shape.w.extent[0] * mw_tsom_cells_after(&p.shape.w, 0);
    const mw_starts plan = {.count = n_starts,
                            .model_size =
                                p.n_points * sizeof(int32_t) + n_references * sizeof(float),
                            .work = run_start,
                            .problem = &p};
    MW_TRY(mw_best_of_starts(run, &plan, starts));
    *model = lay_out(&p, starts->model);
    return MW_OK;
}
