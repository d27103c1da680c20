/* A row of class k is normal, with mean 0 and covariance L diag(c_k) Phi diag(c_k) L' + noise I.
 * The loadings L are one factor, or the Khatri-Rao product of several. */
#pragma once

#include "core/starts.h"
#include "methods/clustering/mixture/quadratic.h"
#include "methods/multiway/parafac2/model.h"

typedef struct mw_hidden_model {
    mw_components
        components; /* the classes' weights c, then F with Phi = F'F, then the variables */
    double *shares;
    double noise;
} mw_hidden_model;

/* The prepared data, unfolded. */
typedef struct mw_hidden_data {
    const mw_tensor *tensor;
    mw_matrix rows;
    mw_side columns;
    double total_ss;
} mw_hidden_data;

mw_status mw_unfold_hidden_data(mw_run *run, const mw_tensor *tensor, double total_ss,
                                mw_hidden_data *data);

/* Normal classes of R coordinates, with the covariances G diag(c_k) Phi diag(c_k) G' + diag(noise).
 */
typedef struct mw_normal_classes {
    mw_quadratic_classes quadratic; /* a class's forms whiten its covariance */
    double *log_shares, *log_scales;
    mw_matrix phi;
    mw_matrix g_weighted; /* each class's G diag(c_k) Phi diag(c_k), one below the other */
} mw_normal_classes;

mw_status mw_new_normal_classes(mw_run *run, size_t n_classes, size_t rank,
                                mw_normal_classes *classes);

/* Sets all but the shares. False if a covariance is singular to rounding error. */
bool mw_set_normal_classes(const mw_normal_classes *classes, mw_matrix weights, mw_matrix f,
                           mw_matrix g, const double *noise);

/* The rows' posterior memberships, classes by rows, and their log-likelihood. */
mw_status mw_hidden_posteriors(mw_run *run, const mw_hidden_data *data,
                               const mw_hidden_model *model, mw_matrix *memberships,
                               double *log_likelihood);

/* The rows' least-squares scores on the loadings, and the sum of squares that these leave. */
mw_status mw_hidden_scores(mw_run *run, const mw_hidden_data *data, const mw_hidden_model *model,
                           mw_matrix *scores, double *residual_ss);
