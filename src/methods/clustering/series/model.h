/* A class model gives the density of one variable's series (or, for functional models, of all the
 * variables) within a class, and estimates it. It is built on a standardised panel. */
#pragma once

#include "methods/clustering/series/design.h"

/* No variance falls below this share of the variance of all values: the likelihood is otherwise
 * unbounded, as when a class's series are all constant. */
#define MW_LEAST_VARIANCE 1e-10

/* What is estimated for each time borrows this much of a series from the class's average, so that
 * it is defined at times when the class was not observed. */
#define MW_BORROWED_WEIGHT 1e-3

typedef struct mw_estimation {
    mw_matrix weights;    /* classes by series */
    mw_matrix sums;       /* of the statistics under those weights; they may be overwritten */
    mw_matrix parameters; /* a row for each class: the last round's, to be improved */
    int round;            /* 0 if there are no parameters yet */
    bool is_bounded;      /* set if a variance was held at its least */
} mw_estimation;

typedef struct mw_class_model mw_class_model;
typedef struct mw_series_description mw_series_description;

struct mw_class_model {
    const mw_series_design *design;
    const mw_series_panel *panel;
    size_t variable;
    size_t size;            /* of a class's row of parameters */
    size_t n_own, n_common; /* free parameters of each class, and of all together */
    double least_size;      /* a class of fewer series would fit them exactly */
    double log_unit;        /* what standardising added to the log-likelihood */
    bool has_curve;         /* `describe` gives the class's mean and variance over time */
    mw_matrix statistics;   /* optional: see statistics.h */
    size_t n_factors;       /* without statistics; otherwise there is a factor for each */
    /* Step A. */
    mw_status (*estimate)(mw_run *run, const mw_class_model *model, mw_estimation *estimation);
    /* For step B: turns a class's parameters into the factors, zero so far, of its log density. */
    void (*weigh)(const mw_class_model *model, const double *parameters, double *factors);
    /* Without statistics: adds to the log densities of the series `begin` to `end` - 1. */
    void (*score)(const mw_run *run, const mw_class_model *model, const double *factors,
                  size_t begin, size_t end, double *log_densities);
    /* A row for each series, such that k-means on the rows gives a fair start. */
    mw_status (*sketch)(mw_run *run, const mw_class_model *model, mw_matrix *sketch);
    mw_status (*describe)(mw_run *run, const mw_class_model *model, const double *parameters,
                          mw_series_description *description);
};

/* Each makes a model from one of which the first three members are set. */
typedef mw_status mw_model_maker(mw_run *run, const mw_class_model *base, mw_class_model **model);
mw_model_maker mw_make_regression, mw_make_autoregression, mw_make_regimes, mw_make_markov_chain,
    mw_make_functional_model;

static inline const mw_track *mw_track_of(const mw_class_model *model)
{
    return &model->panel->tracks[model->variable];
}

static inline size_t mw_count_factors(const mw_class_model *model)
{
    return model->statistics.values ? model->statistics.n_rows : model->n_factors;
}

/* How many series make a block of a parallel loop. */
size_t mw_series_per_block(const mw_class_model *model);

/* For a model that scores every observation, and fits `n_terms` coefficients to a class's. */
void mw_size_by_observations(mw_class_model *model, size_t n_terms);

double mw_bound_variance(mw_estimation *estimation, double variance);

/* Turns the sums of squares in a column of the parameters into variances, one for all classes if
 * the design says so. */
void mw_divide_squares(const mw_class_model *model, mw_estimation *estimation, size_t column,
                       const double *counts);

/* The sketch of models of the mean: each series' average over a few stretches of time. */
mw_status mw_sketch_curves(mw_run *run, const mw_class_model *model, mw_matrix *sketch);
