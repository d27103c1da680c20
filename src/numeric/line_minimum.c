#include "numeric/line_minimum.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_min.h>

enum { MOST_ITERATIONS = 60 };

mw_status mw_minimise_on_line(mw_run *run, const mw_line_problem *problem, double *x, double *least)
{
    gsl_function function = {problem->evaluate, problem->problem};
    const double step = problem->step;
    double below = GSL_FN_EVAL(&function, *x - step), above = GSL_FN_EVAL(&function, *x + step);
    *least = GSL_FN_EVAL(&function, *x);
    for (int walked = 0; walked < problem->most_steps && MW_MIN(below, above) < *least; walked++) {
        const bool rises = above < below;
        double *ahead = rises ? &above : &below, *behind = rises ? &below : &above;
        *x += rises ? step : -step;
        *behind = *least;
        *least = *ahead;
        *ahead = GSL_FN_EVAL(&function, rises ? *x + step : *x - step);
    }
    if (!(*least < MW_MIN(below, above)))
        return MW_OK;

    gsl_min_fminimizer search = {.type = gsl_min_fminimizer_brent};
    MW_ASSIGN_OR_RETURN(search.state, mw_allocate(run, &run->scratch, 1, search.type->size, true));
    int status = gsl_min_fminimizer_set_with_values(&search, &function, *x, *least, *x - step,
                                                    below, *x + step, above);
    for (int i = 0; status == GSL_SUCCESS && i < MOST_ITERATIONS &&
                    search.x_upper - search.x_lower > problem->tolerance;
         i++)
        status = gsl_min_fminimizer_iterate(&search);
    *x = search.x_minimum;
    *least = search.f_minimum;
    mw_release(run, search.state);
    return MW_OK;
}
