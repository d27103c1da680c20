/* The Tucker model, X = core x_1 U_1 ... x_N U_N with orthonormal U_n. */
#pragma once

#include "methods/multiway/components/residuals.h"

/* A view of one block of parameters. A mode whose rank is its extent has a factor without values.
 */
typedef struct mw_tucker_model {
    mw_components components;
    mw_cells core;
    unsigned reduced; /* the modes that have a factor */
    double *parameters;
    size_t n_parameters;
} mw_tucker_model;

/* `parameters` may be NULL, to learn their number. */
mw_tucker_model mw_lay_out_tucker(const mw_cells *x, const size_t *ranks, double *parameters);
mw_status mw_new_tucker(mw_run *run, const mw_cells *x, const size_t *ranks,
                        mw_tucker_model *model);

/* Copies the core, and the factors of `modes`. */
void mw_copy_tucker(const mw_tucker_model *from, unsigned modes, const mw_tucker_model *to);

/* The root sum of squares of each component of a mode. */
mw_status mw_tucker_sizes(mw_run *run, const mw_tucker_model *model, int mode, double **sizes);

/* Multiplies the core out by the factors of `modes`. */
mw_status mw_expand_core(mw_run *run, const mw_cells *core, const mw_components *components,
                         unsigned modes, mw_cells *expanded);

mw_status mw_expand_tucker(mw_run *run, const mw_cells *x, const mw_tucker_model *model,
                           mw_expansion *expansion);

/* Multiplies each factor of `modes` by its orthogonal matrix, and turns the core to make up for it.
 */
mw_status mw_turn_tucker(mw_run *run, const mw_components *turns, unsigned modes,
                         const mw_tucker_model *model);
