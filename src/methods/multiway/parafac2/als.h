/* Direct fitting by alternating least squares (Kiers, ten Berge and Bro 1999). The rotated slices
 * P_s'X_s are never formed: an iteration is two products of the stacked rows with R columns, and
 * otherwise works on R x R matrices. */
#pragma once

#include "core/starts.h"
#include "methods/multiway/parafac2/model.h"
#include "methods/multiway/parafac2/procrustes.h"

/* Losses are shares of the observed sum of squares plus this, so that relative tolerances still
 * hold at a perfect fit. */
#define MW_PARAFAC2_LOSS_FLOOR 1e-9

typedef struct mw_parafac2_als {
    const mw_slices *slices;
    size_t rank;
    unsigned nonnegative; /* modes */
    bool only_weights;    /* F and the loadings stay as they are */

    mw_components model; /* in the parameters that were last loaded */
    mw_procrustes procrustes;
    mw_matrix loadings, projected; /* L, and the rows times L */
    mw_matrix scores, back;        /* the weighted scores, and the rows' transpose times them */
    mw_matrix phi, loadings_gram, gram;
    mw_matrix by_slice, others, cross; /* room for the updates */
} mw_parafac2_als;

/* Its parameters are the model's, and then the values of the missing cells. */
mw_status mw_new_parafac2_als(mw_run *run, const mw_slices *slices, size_t rank,
                              unsigned nonnegative, mw_parafac2_als *als);

/* Sets `model`, the weights, `phi`, `loadings`, `projected` and their cross-products. */
mw_status mw_load_parafac2(mw_run *run, mw_parafac2_als *als, const double *parameters);

/* Sets `scores` from `projected` and procrustes.scoring, and then `back`. */
mw_status mw_project_back(mw_run *run, const mw_parafac2_als *als);

/* One iteration, as a step of numeric/accelerate.h whose problem is an mw_parafac2_als. */
mw_status mw_parafac2_step(mw_run *run, void *problem, double *parameters, double *loss);

/* Its parts that do not read the rows, in order. The second needs procrustes.grams, and leaves in
 * procrustes.scoring what turns `projected` into `scores`. The third needs `back`, and leaves
 * `loadings` on the scale of those scores. */
void mw_load_parafac2_model(const mw_run *run, mw_parafac2_als *als, const double *parameters);
mw_status mw_update_parafac2_slices(mw_run *run, const mw_parafac2_als *als);
mw_status mw_update_parafac2_loadings(mw_run *run, const mw_parafac2_als *als, double *residual);

/* Iterates until neither a step nor, in the modes that may be negative, other signs for a level's
 * weights lower the loss. */
mw_status mw_converge_parafac2(mw_run *run, mw_parafac2_als *als, double *parameters,
                               mw_iteration *iteration);

/* With the P_s that suit `model` as it stands, sets the grouping's weights by least squares, and
 * gives each level's loss, up to a constant. */
mw_status mw_refit_grouping(mw_run *run, const mw_parafac2_als *als, int mode, double *losses);

/* Gives each level the best of the signs that it can reach by negating one weight or two. */
mw_status mw_improve_signs(mw_run *run, mw_parafac2_als *als, double *parameters, double tolerance,
                           bool *improved);

/* Indirect fitting: minimises the squared differences between the slices' cross-products and
 * L diag(w_s) Phi diag(w_s) L'. Its loss is a share of `cross_ss`, plus the floor. */
mw_status mw_fit_cross_products(mw_run *run, mw_parafac2_als *als, double cross_ss,
                                double *parameters, mw_iteration *iteration);
