/* A cluster's weights w on the variables and z on the occasions, which minimise
 *     Q = sum_jk w_j z_k S_jk + P(w, z),
 *     P = K lambda (sum w log w + log J) + J eta (sum z log z + log K),
 * where S_jk is the mean dissimilarity between its members. */
#pragma once

#include "methods/clustering/cosa/panel.h"

typedef struct mw_cosa_settings {
    double variable_spread, occasion_spread; /* K lambda and J eta */
    size_t n_neighbours;
    int n_rounds;
    mw_cosa_linkage linkage;
    mw_cosa_start start;
    mw_maybe_number threshold;
} mw_cosa_settings;

typedef struct mw_subspace {
    double *weights;      /* w, then z */
    double *penalties;    /* each weight's term of P, without the constants */
    double *of_cells;     /* w_j z_k */
    double penalty, loss; /* P and Q */
} mw_subspace;

/* With uniform weights. */
mw_status mw_new_subspaces(mw_run *run, const mw_cosa_panel *panel, size_t count,
                           mw_subspace **made);

/* Alternates the paper's two updates from uniform z. S is `sums` / `mass`. */
void mw_fit_subspace(const mw_cosa_panel *panel, const mw_cosa_settings *settings,
                     const double *sums, double mass, mw_subspace *subspace);

/* The same for a list of two or more objects. */
mw_status mw_fit_members(mw_run *run, const mw_cosa_panel *panel, const mw_cosa_settings *settings,
                         const int32_t *members, size_t count, mw_subspace *subspace);

/* D_st under the first subspace or under the second, whichever is larger. */
double mw_larger_dissimilarity(const mw_run *run, const mw_cosa_panel *panel, size_t s, size_t t,
                               const mw_subspace *first, const mw_subspace *second);

/* Q at the larger of each two weights. */
double mw_loss_at_larger_weights(const mw_cosa_panel *panel, const mw_cosa_settings *settings,
                                 const double *sums, double mass, const mw_subspace *first,
                                 const mw_subspace *second);
