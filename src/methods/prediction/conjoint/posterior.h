/* Running chains, aligning their classes, and what their draws say of each respondent. */
#pragma once

#include "methods/prediction/conjoint/sampler.h"

typedef struct mw_chain_plan {
    size_t n_classes, n_chains, burn_in, n_draws;
    size_t n_saved; /* of each chain's draws, evenly spaced; at most n_draws */
} mw_chain_plan;

/* Populations, one below the other. */
typedef struct mw_populations {
    size_t count, n_classes;
    mw_matrix rows;
} mw_populations;

static inline mw_matrix mw_population_at(mw_populations populations, size_t draw)
{
    return mw_rows(populations.rows, draw * populations.n_classes,
                   (draw + 1) * populations.n_classes);
}

typedef struct mw_conjoint_posterior {
    mw_chain_plan plan;
    mw_populations saved;
    mw_populations traces; /* every draw, chain after chain, in rows that end before H^-1 */
    double *log_likelihoods;
    /* The least share of respondents whom one chain puts in the same class as all chains do. */
    double agreement;
} mw_conjoint_posterior;

/* Classes are alike across draws and chains, and come largest first. */
mw_status mw_sample_posterior(mw_run *run, const mw_conjoint_panel *panel, mw_chain_plan plan,
                              mw_conjoint_posterior *posterior);

/* Posterior means. Given a population they are exact, so a few hundred draws suffice. */
typedef struct mw_individuals {
    mw_matrix coefficients;    /* a row for each respondent */
    mw_matrix memberships;     /* a column for each respondent */
    mw_matrix log_likelihoods; /* if asked for: a row for each draw, a column for each respondent */
} mw_individuals;

mw_status mw_infer_individuals(mw_run *run, const mw_conjoint_panel *panel, mw_populations draws,
                               bool with_likelihoods, mw_individuals *individuals);

/* The market's mean coefficients: those of the classes, weighted by their shares. */
void mw_market_mean(mw_matrix population, size_t n_terms, double *mean);

/* The mean over the draws, in standardised units. */
double mw_error_sd(mw_populations draws);
