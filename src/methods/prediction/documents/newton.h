/* A linear machine by Newton's method, for more documents than terms. */
#pragma once

#include "methods/prediction/documents/machines.h"

/* One class against the rest. */
typedef struct mw_two_classes {
    size_t count, n_basis;
    size_t n_values; /* in the rows, roughly */
    mw_node **rows;
    double *signs; /* +1 or -1 */
    double cost;
    double weights[2];    /* of the classes +1 and -1 */
    double *coefficients; /* n_basis and then the intercept */
} mw_two_classes;

/* Moves the coefficients until the loss is within `tolerance` of its least, relatively. */
mw_status mw_descend_by_newton(mw_run *run, const mw_two_classes *machine, double tolerance);
