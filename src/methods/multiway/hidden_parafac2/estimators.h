/* The two ways to estimate the hidden classes. */
#pragma once

#include "methods/multiway/hidden_parafac2/model.h"

/* The rows in R dimensions: the principal components of a table, or the span of an array's PARAFAC
 * loadings. There the rows have uncorrelated coordinates with a mean square of 1. */
typedef struct mw_reduction {
    mw_units units;
    mw_matrix axes; /* a row is about its coordinates times these, which are orthogonal */
    double noise;
    mw_components parafac; /* an array's factors; no modes for a table */
    mw_matrix g;           /* the coordinates of an array's loadings */
} mw_reduction;

mw_status mw_reduce_rows(mw_run *run, const mw_hidden_data *data, size_t rank,
                         mw_reduction *reduction);

typedef struct mw_hidden_fit {
    mw_hidden_model model;
    mw_best_start starts;
    mw_matrix memberships; /* classes by rows */
    double loss;
    double weighted_ss; /* of WALS: the loss of an empty model */
} mw_hidden_fit;

/* Maximises the mixture's likelihood. Its loss is -log-likelihood. */
mw_status mw_fit_hidden_likelihood(mw_run *run, const mw_hidden_data *data,
                                   const mw_reduction *reduction, size_t n_classes,
                                   const mw_search_effort *effort, mw_hidden_fit *fit);

/* Hong's weighted alternating least squares, from the memberships and the noise in `fit`. */
mw_status mw_fit_hidden_wals(mw_run *run, const mw_hidden_data *data, double fuzziness,
                             int iterations, mw_hidden_fit *fit);

/* From a table of memberships, or of class labels. */
mw_status mw_read_memberships(mw_run *run, const mw_data *given, const mw_mode *rows,
                              mw_matrix memberships);
