/* A replicate draws the first mode's elements with replacement and fits the model anew. All the
 * original elements then get their best patterns under the replicate's other modes. */
#include "core/result.h"
#include "methods/multiway/hiclas/search.h"
#include "methods/multiway/hiclas/support.h"
#include "methods/multiway/hiclas/update.h"

enum { STARTS_PER_REPLICATE = 3 };

/* The picks keep the order in which ones must be consecutive. */
static mw_status draw_picks(mw_run *run, const hc_rules *rules, size_t count, int32_t **picks)
{
    size_t *times, n_picked = 0;
    MW_NEW(run, times, count);
    MW_NEW(run, *picks, count);
    for (size_t k = 0; k < count; k++)
        times[mw_random_below(&run->random, count)]++;
    for (size_t position = 0; position < count; position++)
        for (size_t k = 0; k < times[position]; k++)
            (*picks)[n_picked++] = (int32_t)hc_in_order(rules, position);
    return MW_OK;
}

static mw_status pick_patterns(mw_run *run, const int32_t *picks, size_t count,
                               hc_pattern **patterns)
{
    hc_pattern *picked;
    MW_NEW(run, picked, hc_padded(count));
    for (size_t i = 0; i < count; i++)
        picked[i] = (*patterns)[picks[i]];
    *patterns = picked;
    return MW_OK;
}

static mw_status resample(mw_run *run, const int32_t *picks, hc_problem *problem)
{
    hc_rules *rules = &problem->rules[0];
    rules->order = NULL;
    if (rules->must) {
        MW_TRY(pick_patterns(run, picks, problem->shape.extent[0], &rules->must));
        MW_TRY(pick_patterns(run, picks, problem->shape.extent[0], &rules->may));
    }
    return mw_hc_load_data(run, picks, problem);
}

static mw_status fit_replicate(mw_run *run, const void *argument, size_t number, mw_bytes *output)
{
    (void)number;
    const hc_solution *s = argument;
    const hc_shape *shape = &s->problem.shape;
    const hc_pattern *estimated = s->work.model.patterns[0];
    hc_problem problem = s->problem;
    int32_t *picks;
    MW_TRY(draw_picks(run, &problem.rules[0], shape->extent[0], &picks));
    MW_TRY(resample(run, picks, &problem));

    hc_work work;
    mw_best_start best;
    MW_TRY(mw_hc_begin_work(run, &s->problem, &work));
    mw_hc_copy_model(shape, &s->work.model, &work.model);
    for (size_t i = 0; i < shape->extent[0]; i++)
        work.model.patterns[0][i] = estimated[picks[i]];
    MW_TRY(mw_hc_search(run, &(hc_search){&problem, STARTS_PER_REPLICATE, .known = &work.model},
                        &best));

    const hc_model replicate = mw_hc_model_at(shape, best.model);
    mw_hc_copy_model(shape, &replicate, &work.model);
    for (size_t i = 0; i < shape->extent[0]; i++)
        work.model.patterns[0][picks[i]] = replicate.patterns[0][i];
    MW_TRY(mw_hc_update_mode(&work, 0, HC_THOROUGH));
    MW_TRY(mw_hc_conform(s, &work));
    *output = (mw_bytes){work.model.core, shape->model_size};
    return MW_OK;
}

typedef struct tallying {
    hc_solution *solution;
    mw_random random;
    size_t n_done;
} tallying;

/* NOLINTNEXTLINE(readability-non-const-parameter): the driver's signature */
static mw_status add_replicate(mw_run *run, void *state, size_t number, mw_bytes output,
                               bool *enough)
{
    (void)run, (void)enough;
    tallying *t = state;
    const hc_model model = mw_hc_model_at(&t->solution->problem.shape, output.data);
    mw_hc_tally(t->solution, &model, &t->random, &t->solution->support);
    t->n_done = number + 1;
    return MW_OK;
}

mw_status mw_hc_bootstrap(mw_run *run, hc_solution *solution)
{
    MW_TRY(mw_hc_new_support(run, solution, &solution->support));
    const mw_tasks tasks = {.name = "bootstrap",
                            .count = (size_t)run->common->bootstrap,
                            .work = fit_replicate,
                            .problem = solution};
    tallying t = {solution, mw_random_branch(&run->random, "pairs", 0), 0};
    MW_TRY(mw_run_tasks(run, &tasks, add_replicate, &t));
    mw_hc_divide_support(&solution->support, t.n_done);
    MW_TRY(mw_add_count(run, "bootstrap", t.n_done));
    return mw_add_procedure(run,
                            "Support is the share of %zu bootstrap replicates, which resampled %s "
                            "and were aligned with the estimate by optimal assignment.",
                            t.n_done, solution->modes[0].name);
}
