#include "methods/multiway/hiclas/search.h"

#include "methods/multiway/hiclas/anneal.h"
#include "methods/multiway/hiclas/heat_bath.h"
#include "methods/multiway/hiclas/seeding.h"

#include <string.h>

enum {
    TRIES_PER_TERM = 30,
    RATIONAL_SEEDS = 8,
    FEW_SEEDS = 2,
    LEAST_SWEEPS = 40,
    QUICK_SWEEPS = 4,
    MOST_SWEEPS = 100,
    FEW_AGREEING = 2,
    REFINEMENTS_AT_ONCE = 2,
    MOST_REFINING_ROUNDS = 10,
};

static const double perturbed_share = 0.2, annealing_effort = 3e7, reseeding_effort = 3e7,
                    quick_effort = 1e6, agreement = 1e-9;

typedef struct plan {
    const hc_search *search;
    hc_distinct_rows rows; /* if there is to be a heat bath */
    size_t n_sweeps, n_quick_sweeps;
} plan;

static mw_hiclas_start kind_of_start(const mw_hiclas_options *options, size_t start)
{
    static const mw_hiclas_start mixed[] = {MW_HICLAS_RATIONAL, MW_HICLAS_RATIONAL,
                                            MW_HICLAS_PERTURBED, MW_HICLAS_RANDOM};
    return options->init == MW_HICLAS_MIXED_STARTS ? mixed[start % MW_COUNT(mixed)] : options->init;
}

static mw_status make_start(hc_work *work, const hc_search *search, size_t start)
{
    if (start == 0 && search->known) {
        mw_hc_copy_model(work->shape, search->known, &work->model);
        return MW_OK;
    }
    const mw_hiclas_start kind = kind_of_start(work->problem->options, start);
    if (kind == MW_HICLAS_RANDOM) {
        mw_hc_random_start(work);
        return MW_OK;
    }
    /* The first rational start is the same for every --seed. */
    if (start == 0 && kind == MW_HICLAS_RATIONAL)
        work->run->random = mw_random_from_seed(0);
    MW_TRY(mw_hc_grow_start(work, kind == MW_HICLAS_RATIONAL ? RATIONAL_SEEDS : FEW_SEEDS));
    if (kind == MW_HICLAS_PERTURBED)
        mw_hc_perturb(work, perturbed_share);
    return MW_OK;
}

static mw_status anneal(hc_work *work, const plan *p, size_t n_sweeps, double *objective)
{
    if (n_sweeps == 0 || *objective == 0.0)
        return MW_OK;
    MW_TRY(p->rows.ones ? mw_hc_run_heat_bath(work, &p->rows, n_sweeps)
                        : mw_hc_anneal(work, n_sweeps));
    return mw_hc_descend(work, HC_QUICK, objective);
}

static mw_status finish(hc_work *work, double objective, mw_iteration *outcome)
{
    /* A core of reals has only roughly converged, so it is never known to be at its minimum. */
    work->known_minimum = hc_top_rating(work->problem) ? objective : 0.0;
    MW_TRY(mw_hc_descend(work, HC_THOROUGH, &objective));
    *outcome = (mw_iteration){.loss = objective, .count = work->n_rounds, .converged = true};
    return MW_OK;
}

static mw_status run_start(mw_run *run, const void *argument, size_t start, void *model,
                           mw_iteration *outcome)
{
    const plan *p = argument;
    const hc_problem *problem = p->search->problem;
    const mw_hiclas_algorithm algorithm = problem->options->algorithm;
    hc_work work;
    double objective;
    MW_TRY(mw_hc_begin_work(run, problem, &work));
    work.model = mw_hc_model_at(&problem->shape, model);
    MW_TRY(make_start(&work, p->search, start));
    MW_TRY(mw_hc_descend(&work, HC_QUICK, &objective));
    const bool is_quick = algorithm == MW_HICLAS_COMBINED && start == 0;
    MW_TRY(anneal(&work, p, is_quick ? p->n_quick_sweeps : p->n_sweeps, &objective));
    if (algorithm == MW_HICLAS_COMBINED && !is_quick)
        MW_TRY(mw_hc_reseed(&work, TRIES_PER_TERM * work.shape->n_terms, reseeding_effort,
                            &objective));
    return finish(&work, objective, outcome);
}

typedef struct refinement {
    const hc_problem *problem;
    const hc_model *model;
    size_t round;
} refinement;

static mw_status run_refinement(mw_run *run, const void *argument, size_t number, void *model,
                                mw_iteration *outcome)
{
    (void)number;
    const refinement *current = argument;
    hc_work work;
    run->random = mw_random_branch(&run->random, "refinement", current->round);
    MW_TRY(mw_hc_begin_work(run, current->problem, &work));
    work.model = mw_hc_model_at(work.shape, model);
    mw_hc_copy_model(work.shape, current->model, &work.model);
    double objective = mw_hc_objective(&work);
    MW_TRY(mw_hc_reseed(&work, TRIES_PER_TERM * work.shape->n_terms, 2.0 * reseeding_effort,
                        &objective));
    return finish(&work, objective, outcome);
}

/* A best start that hardly any other reached is probably not the end: it gets more reseeding. */
static mw_status refine(mw_run *run, const hc_problem *problem, mw_best_start *best)
{
    hc_model model = mw_hc_model_at(&problem->shape, best->model);
    mw_iteration *outcome = &best->outcomes[best->start];
    refinement current = {problem, &model, 0};
    const mw_starts refinements = {.count = REFINEMENTS_AT_ONCE,
                                   .model_size = problem->shape.model_size,
                                   .work = run_refinement,
                                   .problem = &current};
    for (; current.round < MOST_REFINING_ROUNDS && !mw_out_of_time(run); current.round++) {
        mw_best_start refined;
        MW_TRY(mw_best_of_starts(run, &refinements, &refined));
        const double loss = refined.outcomes[refined.start].loss;
        if (loss >= outcome->loss * (1.0 - agreement))
            break;
        memcpy(best->model, refined.model, problem->shape.model_size);
        outcome->loss = loss;
        best->n_agreeing = 1;
    }
    return MW_OK;
}

static mw_status plan_annealing(mw_run *run, plan *p)
{
    const hc_problem *problem = p->search->problem;
    const mw_hiclas_algorithm algorithm = problem->options->algorithm;
    if (algorithm == MW_HICLAS_ALTERNATING)
        return MW_OK;
    /* A lone quick start is not worth comparing many rows for. */
    if (algorithm == MW_HICLAS_COMBINED && p->search->n_starts == 1 &&
        mw_hc_suits_heat_bath(problem) &&
        mw_hc_heat_bath_sweep_effort(problem, NULL) > quick_effort)
        return MW_OK;
    double sweep_effort = mw_hc_annealing_sweep_effort(problem);
    if (mw_hc_suits_heat_bath(problem)) {
        MW_TRY(mw_hc_find_distinct_rows(run, problem, &p->rows));
        sweep_effort = mw_hc_heat_bath_sweep_effort(problem, &p->rows);
        p->n_quick_sweeps = (size_t)fmin(quick_effort / sweep_effort, QUICK_SWEEPS);
    }
    p->n_sweeps = (size_t)fmin(annealing_effort / sweep_effort, MOST_SWEEPS);
    if (p->n_sweeps < LEAST_SWEEPS)
        p->n_sweeps = algorithm == MW_HICLAS_ANNEALING ? LEAST_SWEEPS : 0;
    return MW_OK;
}

/* The cheaper a start is, the more of them are run, and the more must agree. */
static void plan_starts(const hc_problem *problem, mw_starts *starts)
{
    double round_effort = 0.0;
    for (int n = 0; n < problem->shape.n_modes; n++)
        round_effort += mw_hc_pass_effort(problem, n) * pow(problem->shape.rank[n], 2);
    const bool is_small = round_effort < 3e3;
    const bool is_large = round_effort > 3e5;
    starts->count = is_large ? 12 : 40;
    starts->enough_agreeing = is_large ? 4 : is_small ? 14 : 8;
}

static mw_status run_starts(mw_run *run, const hc_search *search, mw_best_start *best)
{
    plan p = {.search = search};
    MW_TRY(plan_annealing(run, &p));
    mw_starts starts = {.count = search->n_starts,
                        .model_size = search->problem->shape.model_size,
                        .work = run_start,
                        .problem = &p,
                        .agreement = agreement};
    if (search->n_starts == 0)
        plan_starts(search->problem, &starts);
    MW_TRY(mw_best_of_starts(run, &starts, best));
    const bool is_doubtful = search->n_starts == 0 && best->n_agreeing <= FEW_AGREEING;
    return is_doubtful && search->problem->options->algorithm == MW_HICLAS_COMBINED
               ? refine(run, search->problem, best)
               : MW_OK;
}

mw_status mw_hc_search(mw_run *run, const hc_search *search, mw_best_start *best)
{
    hc_problem problem = *search->problem;
    MW_TRY(mw_hc_load_layers(run, &problem));
    MW_TRY(run_starts(run, &(hc_search){&problem, search->n_starts, search->known}, best));
    for (int n = 0; n < problem.shape.n_modes; n++)
        mw_release(run, problem.layers[n].bits);
    return MW_OK;
}
