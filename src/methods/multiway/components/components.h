/* Matrices of components, one for each mode: comparing, arranging, writing and saving them. */
#pragma once

#include "methods/multiway/components/modes.h"
#include "numeric/linalg.h"

/* factor[n] has a row for each level of mode n and a column for each component. */
typedef struct mw_components {
    int n_modes;
    mw_matrix factor[MW_MAX_MODES];
} mw_components;

/* Scales each column to length 1, unless it is zero. `lengths` may be NULL. */
void mw_normalise_columns(mw_matrix a, double *lengths);

double mw_column_length(mw_matrix a, size_t column);
void mw_scale_column(mw_matrix a, size_t column, double factor);
void mw_scale_row(mw_matrix a, size_t row, double factor);

/* Replaces A by A B, for a square B, without a copy of A. */
mw_status mw_multiply_in_place(mw_run *run, mw_matrix a, mw_matrix b);

/* Sets `root` to a square matrix whose columns have these cross-products, leaving out negative
 * eigenvalues, which `negative` sums unless it is NULL. `gram` is overwritten. */
mw_status mw_root_by_eigenvalues(mw_run *run, mw_matrix gram, mw_matrix root, double *negative);

/* Column r becomes the old column order[r]. */
mw_status mw_reorder_columns(mw_run *run, mw_matrix a, const int32_t *order);

/* The positions of `sizes` from the largest down; ties keep their order. */
void mw_order_by_size(const double *sizes, size_t count, int32_t *order);

/* Whether a column's large loadings are mostly negative. */
bool mw_points_down(mw_matrix a, size_t column);

/* Gives the same model in its standard form: columns of length 1 in every mode but the first, which
 * carries the scale; the largest component first; and columns pointing up. The first mode outside
 * `fixed_signs` takes up the signs. `order`, which may be NULL, gets each component's old place. */
mw_status mw_arrange_components(mw_run *run, const mw_components *model, unsigned fixed_signs,
                                int32_t *order);

/* Tucker's congruence, or cosine, of each column of A with each of B, multiplied over `modes`. A
 * zero column has congruence 0. */
mw_status mw_congruences(mw_run *run, const mw_components *a, const mw_components *b,
                         unsigned modes, mw_matrix *congruences);

/* Pairs component r of A with component match[r] of B, so that their absolute congruences over
 * `modes` have the largest sum. If B has fewer, those left over get MW_MISSING_CODE and 0. */
mw_status mw_match_components(mw_run *run, const mw_components *a, const mw_components *b,
                              unsigned modes, int32_t *match, double *congruence);

/* Warns, naming them, of pairs of components that largely cancel each other. Adds the statistics
 * `degenerate` and `triple_congruence` (the lowest). */
mw_status mw_report_degeneracy(mw_run *run, const mw_components *model);

/* The lowest congruence of two components over all modes; 1 if there is only one. */
mw_status mw_lowest_congruence(mw_run *run, const mw_components *model, double *lowest);

/* Below this the solution counts as degenerate. */
#define MW_DEGENERATE_CONGRUENCE (-0.85)

/* "components-1" for mode 0. */
typedef struct mw_mode_name {
    char text[32];
} mw_mode_name;

mw_mode_name mw_name_for_mode(const char *stem, int mode);

/* Adds the table `components-N` (label, component1, ...) for mode `number`, counted from 0, and
 * a part of that name in the mode's own order. `factor` is contiguous. */
mw_status mw_add_components(mw_run *run, int number, const mw_mode *mode, mw_matrix factor);

/* The views of those tables. The first mode's comes last: the loadings say what its scores mean. */
mw_status mw_draw_components(mw_run *run, const mw_tensor *tensor, unsigned modes);

/* A set of modes as a part of the model. */
mw_status mw_save_modes(mw_run *run, const char *name, unsigned modes);
mw_status mw_get_modes(mw_run *run, const char *name, unsigned *modes);
