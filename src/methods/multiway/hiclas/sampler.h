/* Bayesian HICLAS (Leenen, Van Mechelen, Gelman and De Knop 2008). Each cell differs from its
 * reconstruction with a probability under a half. These rates have uniform priors, and so has the
 * share of elements in each bundle of an unconstrained mode. */
#pragma once

#include "methods/multiway/hiclas/work.h"

/* In the terms of the engine, whose data are complemented for a conjunctive model. */
typedef struct hc_sampler {
    hc_work work;
    double n_ones, n_zeros; /* in the data */
    double n_missed, n_extra;
    double rate[2]; /* of errors where the model has a 0, and a 1 */
    hc_pattern *proposed;
    double *proposed_losses, *proposed_missed;
} hc_sampler;

/* Starts from the best of several perturbed copies of `estimate`. */
mw_status mw_hc_begin_sampler(mw_run *run, const hc_problem *problem, const hc_model *estimate,
                              hc_sampler *sampler);

/* Offers every entry a change by Metropolis' rule, and draws the rates. */
mw_status mw_hc_sweep(hc_sampler *sampler);

/* Posterior predictive checks of the assumption that errors strike all cells alike and
 * independently. Each mode has these. */
enum { HC_UNEVEN_ERRORS, HC_LINKED_ERRORS, HC_LOPSIDED_ERRORS, HC_N_CHECKS };

typedef struct hc_check {
    double observed, replicated;
    double n_exceeding; /* replicates, with ties as halves */
} hc_check;

/* Adds the current draw, and one replicate of the data under it. */
mw_status mw_hc_check_mode(hc_sampler *sampler, int mode, hc_check *checks);
