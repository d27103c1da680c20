/* Fitting K regressions at once: the finite mixture by EM (DeSarbo and Cron 1988), fuzzy c-lines
 * (Hathaway and Bezdek 1993) and the crisp partition (Spaeth 1979). */
#pragma once

#include "core/starts.h"
#include "methods/clustering/mixture/quadratic.h"

/* The columns of a matrix of lines, which has a row for each class. */
enum { MW_LINE_LOG_SHARE, MW_LINE_LOG_SIGMA, MW_LINE_COEFFICIENTS };

typedef struct mw_lines_model {
    size_t n_classes;
    mw_membership_rule rule;
    double fuzziness;
    bool equal_variances;
} mw_lines_model;

typedef struct mw_lines_fit {
    mw_matrix lines;
    /* The mixture's variances were made equal, since otherwise a class closed in on a few rows. */
    bool was_tied;
    mw_best_start starts; /* their loss is the weighted squared residuals, or -log-likelihood */
} mw_lines_fit;

/* `units` are whitened. */
mw_status mw_fit_lines(mw_run *run, const mw_units *units, const mw_lines_model *model,
                       const mw_search_effort *effort, mw_lines_fit *fit);

/* The memberships that the lines give by the model's rule, and the loss. */
mw_status mw_assign_to_lines(mw_run *run, const mw_units *units, const mw_lines_model *model,
                             mw_matrix lines, mw_matrix *memberships, double *loss);

/* The least standard deviation that a class may have, given their root mean square. */
double mw_least_line_sigma(double pooled_sigma);
