/* Preparing an array for a component model, in this order: --exclude, --mask and --scatter,
 * --center, --scale. The first mode holds the samples, of which `predict` takes new ones. */
#pragma once

#include "manyway/preparation.h"
#include "methods/multiway/components/modes.h"

/* The option rows, for a struct with the member `mw_preparation_options preparation`. */
// clang-format off
#define MW_PREPARATION_OPTIONS(type)                                                               \
    {.name = "center", MW_FIELD(type, preparation.center), .placeholder = "MODES",                 \
     .help = "Subtract the means across these modes, given by name or number"},                    \
    {.name = "scale", MW_FIELD(type, preparation.scale), .placeholder = "MODES",                   \
     .help = "After centring, give each level of these modes a root mean square of 1"},            \
    {.name = "exclude", MW_FIELD(type, preparation.exclude), .placeholder = "MODE=LABELS",         \
     .help = "Drop these levels, as in 'sample=s1,s4;emission=250:260'"},                          \
    {.name = "mask", MW_FIELD(type, preparation.mask), .placeholder = "FILE",                      \
     .help = "Make cells missing: those that a table lists, or where an array is not 0"},          \
    {.name = "scatter", MW_FIELD(type, preparation.scatter), .placeholder = "RAYLEIGH,RAMAN",      \
     .max = 1000,                                                                                  \
     .help = "Make cells missing within this many nm of the scatter lines of fluorescence"}
// clang-format on

/* A block of a plain pass over the cells. It fills a huge page. */
enum { MW_CELLS_PER_SWEEP = 1U << 18 };

typedef struct mw_prepared {
    mw_tensor tensor;
    double *own_values; /* the tensor's values if they are ours to overwrite, or else NULL */
    double total_ss;    /* of the observed cells */
    double means_fit;   /* the share of it that the means across the first mode explain */
    /* Optional, for groups of uneven size. The modes before `rows_mode` make slices, and slice s
     * has only the rows first_row[s] to first_row[s + 1] - 1, which are all that the values hold.
     * Such an array cannot lose levels, be masked, be centred across slices or be scaled by row. */
    const size_t *first_row;
    int rows_mode;
} mw_prepared;

/* The array with its slices run together: the modes before the rows have one level. */
mw_tensor mw_as_one_slice(const mw_prepared *array);

/* Reads an array of three or more ways, or its long form, without preparing it. */
mw_status mw_read_unprepared(mw_run *run, const mw_data *data, mw_prepared *array);

/* Prepares `array`, of which `tensor` and `own_values` are set, copying it only if it must. Fails
 * if nothing but zeros is left, or a level has no observed cell. Adds the statistics `means_fit`
 * and `missing_cells`, the procedure's sentences, and the parts that mw_prepare_new_samples needs.
 */
mw_status mw_prepare(mw_run *run, const mw_preparation_options *options, mw_prepared *array);

/* While predicting: reads new samples, puts their other modes and levels in the model's order (what
 * they lack is missing), and repeats the preparation. The values are the run's own. */
mw_status mw_prepare_new_samples(mw_run *run, const mw_data *data, mw_prepared *array);

/* The same for samples that were read from `data` already. If the model has a set of modes named
 * `own-modes`, these keep their own levels, as the first mode always does. */
mw_status mw_prepare_new_tensor(mw_run *run, const mw_data *data, const mw_prepared *read,
                                mw_prepared *array);

/* Sets `own_values`, copying the values if need be. */
mw_status mw_own_values(mw_run *run, mw_prepared *array);

/* Adds the statistics `loss` and `fit`, and a finding that sets the fit of `model` ("Three
 * components") beside that of the means. */
mw_status mw_report_fit(mw_run *run, const mw_prepared *array, const char *model, double loss);
