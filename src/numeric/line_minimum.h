/* The minimum of a function of one variable, by GSL's version of Brent's method. */
#pragma once

#include "core/run.h"

typedef struct mw_line_problem {
    double (*evaluate)(double x, void *problem); /* finite */
    void *problem;
    double step;      /* of the walk downhill that brackets the minimum */
    int most_steps;   /* after which the walk's end is taken */
    double tolerance; /* on x */
} mw_line_problem;

/* Moves `*x` to the local minimum that lies downhill from it. */
mw_status mw_minimise_on_line(mw_run *run, const mw_line_problem *problem, double *x,
                              double *least);
