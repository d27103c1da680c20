/* What PARAFAC and Tucker models both report about their fit. */
#pragma once

#include "methods/multiway/components/progress.h"
#include "methods/multiway/components/residuals.h"

/* The rows for a method's list of outputs. */
// clang-format off
#define MW_DIAGNOSTIC_OUTPUTS                                                                      \
    {"diagnostics-N", "Each level's leverage and residual sum of squares"},                        \
    {"residuals", "With --residuals: each observed cell's fitted value and residual"},             \
    {"starts", "The loss and fit of every start"}

/* The rows for its options `residuals`, `iterations` and `tolerance`, and its own help on starts. */
#define MW_FITTING_OPTIONS(type)                                                                   \
    {.name = "residuals", MW_FIELD(type, residuals),                                               \
     .help = "Also write every cell's fitted value and residual"},                                 \
    {.name = "starts", MW_FIELD(type, common.starts), .min = 1, .max = 100000,                     \
     .help = "How many starts to try; by default until enough of them agree"},                     \
    {.name = "iterations", MW_FIELD(type, iterations), .fallback = "2000", .min = 1,               \
     .help = "The most iterations of a start"},                                                    \
    {.name = "tolerance", MW_FIELD(type, tolerance), .fallback = "1e-9", .above_min = true,        \
     .max = 1, .help = "Stop when an iteration lowers the loss by less than this share"}
// clang-format on

/* (A'A)^+. */
mw_status mw_inverse_gram(mw_run *run, mw_matrix a, mw_matrix *inverse);

/* Adds `diagnostics-N` and its view: the leverage of `rows` among those of `factor`, which is left
 * out if that has no values. NaN stands for a level that could not be scored. */
mw_status mw_write_level_diagnostics(mw_run *run, int number, const mw_mode *mode, mw_matrix factor,
                                     mw_matrix rows, const double *residual_ss);

/* The same for every mode of a fitted model. */
mw_status mw_write_diagnostics(mw_run *run, const mw_tensor *tensor, const mw_components *model,
                               const mw_level_residuals *residuals);

/* Sums the residuals, and if `writes_cells` adds them as the table `residuals`, in long form. Then
 * frees the array's values, where they are the run's own, to make room for the result. */
mw_status mw_finish_with_cells(mw_run *run, const mw_prepared *array, const mw_cells *x,
                               const mw_expansion *model, bool writes_cells,
                               mw_level_residuals *residuals);
