/* What INDSCAL and INDCLUS have in common: one structure of the objects, which each source weights.
 */
#pragma once

#include "core/starts.h"
#include "methods/multiway/components/selection.h"
#include "methods/scaling/sources/sources.h"

typedef struct mw_source_fit {
    mw_matrix objects; /* coordinates, or memberships of 0 and 1 */
    mw_matrix weights; /* a row for each source, in the sources' unit */
    double *constants; /* of INDCLUS: a pair's dissimilarity if it shares no cluster */
    double *total_ss, *explained_ss; /* of each source */
    double loss;                     /* the share of all sums of squares that is left */
    mw_best_start starts;
    mw_candidates sizes; /* those tried, if there was a range */
    mw_hull hull;
} mw_source_fit;

/* `problem` is the model's own form of the sources. */
typedef struct mw_source_model {
    const char *name, *option; /* "INDSCAL", "dims" */
    const char *part, *prefix; /* "dimension", "dim" */
    const char *objects_table, *weights_table;
    int unit_power; /* a weight is in the unit of the dissimilarities, to this power */
    /* Fills in `total_ss`. Called again, with the same `*problem`, when stand-ins have changed. */
    mw_status (*prepare)(mw_run *run, const mw_sources *sources, void **problem, double *total_ss);
    /* Each sets `objects`: the first from many starts, and the second from where they are. */
    mw_status (*search)(mw_run *run, const void *problem, int iterations, mw_source_fit *fit);
    mw_status (*improve)(mw_run *run, const void *problem, int iterations, mw_source_fit *fit);
    /* Sets the weights, constants and explained sums of squares that suit `objects`. */
    mw_status (*weigh)(mw_run *run, const void *problem, const mw_source_fit *fit);
    double (*dissimilarity)(const mw_source_fit *fit, size_t source, size_t i, size_t j);
    /* Gives `objects` their standard order, and scale and signs if they have any. */
    mw_status (*arrange)(mw_run *run, const mw_source_fit *fit);
} mw_source_model;

extern const mw_source_model mw_indscal_model, mw_indclus_model;

/* Sorts the columns of `objects` by `importance`, from the largest down. */
mw_status mw_sort_source_parts(mw_run *run, mw_matrix objects, const double *importance);

/* The best model of one size, or of the size at which the fit levels off. */
mw_status mw_fit_sources(mw_run *run, const mw_source_model *model, const mw_sources *sources,
                         mw_range sizes, int iterations, mw_source_fit *fit);

/* The weights of other sources on a fixed structure. */
mw_status mw_weigh_sources(mw_run *run, const mw_source_model *model, const mw_sources *sources,
                           mw_matrix objects, mw_source_fit *fit);

/* The selection table and its chart, if a range was tried. */
mw_status mw_report_source_sizes(mw_run *run, const mw_source_model *model,
                                 const mw_source_fit *fit);
