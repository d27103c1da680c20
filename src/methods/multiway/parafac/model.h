/* The PARAFAC model: X is a sum of outer products, one column from each mode's factor. */
#pragma once

#include "core/starts.h"
#include "methods/multiway/components/long_mode.h"
#include "methods/multiway/components/residuals.h"

typedef struct mw_parafac_problem {
    const mw_cells *x;
    size_t rank;
    unsigned nonnegative, orthogonal; /* sets of modes */
    unsigned fixed; /* but for their scale; only alternating least squares heeds it */
    /* Where a basis has values, X's mode holds coordinates on its orthonormal columns, while the
     * factor has a row for each of its rows. */
    mw_components bases;
    const mw_shortened *gapped; /* if X only stands in for a long array with missing cells */
} mw_parafac_problem;

/* A view of one block of parameters. */
typedef struct mw_parafac_model {
    mw_components components;
    double *parameters;
    size_t n_parameters;
} mw_parafac_model;

/* `parameters` may be NULL, to learn their number. */
mw_parafac_model mw_lay_out_parafac(const mw_parafac_problem *problem, double *parameters);
mw_status mw_new_parafac(mw_run *run, const mw_parafac_problem *problem, mw_parafac_model *model);

/* A component's root sum of squares. */
double mw_component_size(const mw_components *model, size_t component);

/* Gives each component's columns the same length in all modes, and a size of `least_size` or more.
 */
void mw_balance_components(const mw_components *model, double least_size);

/* The elementwise product of the Gram matrices of `modes`. */
void mw_multiply_grams(const mw_components *grams, unsigned modes, mw_matrix product);

/* A square matrix of the rank for each mode. */
mw_status mw_new_grams(mw_run *run, int n_modes, size_t rank, mw_components *grams);

mw_status mw_expand_parafac(mw_run *run, const mw_cells *x, const mw_components *model,
                            mw_expansion *expansion);

/* Leaves the model's values in the missing cells. */
mw_status mw_impute_parafac(mw_run *run, const mw_cells *x, const mw_components *model,
                            double *loss);

/* Each improves the model until `iteration` ends. The second takes no constraints or bases, and
 * writes to missing cells; its first step is damped by `damping`, from about 1 for a blind start
 * down towards 0. */
mw_status mw_parafac_als(mw_run *run, const mw_parafac_problem *problem,
                         const mw_parafac_model *model, mw_iteration *iteration);
mw_status mw_parafac_gauss_newton(mw_run *run, const mw_parafac_problem *problem, double damping,
                                  const mw_parafac_model *model, mw_iteration *iteration);

/* The same for a model of a short array that hides gaps, without constraints. The long mode's
 * factor is neither read nor written; the second gives its levels' own. */
mw_status mw_fit_parafac_patterns(mw_run *run, const mw_shortened *shortened,
                                  const mw_components *model, mw_iteration *iteration);
mw_status mw_score_parafac_patterns(mw_run *run, const mw_shortened *shortened,
                                    const mw_components *model, mw_matrix scores);
