/* The runs of an experiment, and the terms that a model of them may have. */
#pragma once

#include "methods/simulation/response_surface/levels.h"
#include "methods/simulation/response_surface/response_surface.h"
#include "numeric/linalg.h"

/* The product of two variables of a point, whose variable 0 is the constant 1: so {0, 0} is the
 * intercept, {0, j} is linear, and {j, j} is a square. */
typedef struct mw_term {
    int32_t first, second;
} mw_term;

typedef struct mw_response {
    const char *name;
    bool is_logged, is_maximised;
    double *values; /* for each run, after the logarithm; NaN is missing */
} mw_response;

typedef struct mw_experiment {
    mw_coded_table table;
    mw_frame frame;
    mw_labels labels;      /* of the runs: the rows with all settings and some response */
    mw_labels variables;   /* the factors and then the covariates */
    mw_level_pair *levels; /* of each of those */
    size_t n_factors;
    mw_matrix points;   /* a row a run: 1, then the variables */
    double *low, *high; /* of each column of the points */
    double *mean;       /* or a text variable's commoner level */
    mw_factor groups;   /* no codes without --group */
    int32_t *setting;   /* of each run: its row of `settings` */
    mw_matrix settings; /* the distinct ones; those with the same text levels lie together */
    size_t n_responses;
    mw_response *responses;
    mw_labels term_names;
    mw_term *terms; /* each after those that it is made of */
} mw_experiment;

mw_status mw_read_experiment(mw_run *run, const mw_data *data,
                             const mw_response_surface_options *options, mw_experiment *experiment);

/* Sets the terms on offer. */
mw_status mw_list_terms(mw_run *run, mw_surface_model model, mw_experiment *experiment);

/* Whether `term` may be in a model only together with `other`. */
bool mw_term_needs(mw_surface_hierarchy hierarchy, mw_term term, mw_term other);

static inline void mw_evaluate_terms(const mw_term *terms, size_t n_terms, const double *point,
                                     double *values)
{
    for (size_t t = 0; t < n_terms; t++)
        values[t] = point[terms[t].first] * point[terms[t].second];
}

/* A modelled value in the response's own units. */
double mw_unlog(bool is_logged, double value);
