#include "numeric/minimise.h"

#include <math.h>
#include <nlopt.h>
#include <string.h>

/* NLopt's default is to fill 20 MB with them. */
enum { REMEMBERED_STEPS = 12 };

typedef struct search {
    mw_run *run;
    const mw_smooth_problem *problem;
    mw_iteration *iteration;
    double *best;
    nlopt_opt optimiser;
    mw_status status;
} search;

static double evaluate(unsigned n, const double *parameters, double *gradient, void *argument)
{
    search *s = argument;
    double loss = NAN;
    if (s->status == MW_OK)
        s->status = mw_poll(s->run);
    if (s->status == MW_OK)
        s->status = s->problem->evaluate(s->run, s->problem->problem, parameters, &loss, gradient);
    if (s->status == MW_OK && isfinite(loss) && loss < s->iteration->loss) {
        s->iteration->loss = loss;
        memcpy(s->best, parameters, n * sizeof *parameters);
    }
    s->iteration->count++;
    if (s->status != MW_OK || !mw_keep_iterating(s->run, s->iteration))
        nlopt_force_stop(s->optimiser);
    if (isfinite(loss))
        return loss;
    memset(gradient, 0, n * sizeof *gradient);
    return s->iteration->loss + fabs(s->iteration->loss) + 1;
}

static nlopt_result descend(search *s, double *point)
{
    if (s->problem->lower_bounds)
        nlopt_set_lower_bounds(s->optimiser, s->problem->lower_bounds);
    nlopt_set_min_objective(s->optimiser, evaluate, s);
    nlopt_set_vector_storage(s->optimiser, REMEMBERED_STEPS);
    nlopt_set_ftol_rel(s->optimiser, s->iteration->tolerance);
    double loss;
    return nlopt_optimize(s->optimiser, point, &loss);
}

mw_status mw_minimise(mw_run *run, const mw_smooth_problem *problem, double *parameters,
                      mw_iteration *iteration)
{
    double *point;
    MW_NEW_UNSET(run, point, problem->n_parameters);
    memcpy(point, parameters, problem->n_parameters * sizeof *point);
    iteration->loss = INFINITY;
    search s = {run,
                problem,
                iteration,
                parameters,
                nlopt_create(NLOPT_LD_LBFGS, (unsigned)problem->n_parameters),
                MW_OK};
    const nlopt_result result = s.optimiser ? descend(&s, point) : NLOPT_OUT_OF_MEMORY;
    nlopt_destroy(s.optimiser);
    mw_release(run, point);
    MW_TRY(s.status);
    if (result == NLOPT_OUT_OF_MEMORY)
        return mw_fail(run, MW_NO_MEMORY, "memory ran out. Use fewer data or a smaller model.");
    if (!isfinite(iteration->loss))
        return mw_fail(run, MW_BAD_DATA,
                       "the computation overflowed. Rescale the data to less extreme values.");
    /* NLopt calls it a failure when rounding error leaves no way down. */
    iteration->converged = result != NLOPT_FORCED_STOP;
    return MW_OK;
}
