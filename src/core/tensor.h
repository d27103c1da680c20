/* A dense labelled array, from an array, a long table or a wide table. */
#pragma once

#include "core/frame.h"

typedef struct mw_mode {
    const char *name;
    mw_labels labels; /* in the order of the values: sorted, for long form */
    /* The levels in order of first appearance, as results list them; NULL if that is their order.
     */
    const int32_t *write_order;
    const char *doubt; /* about the labels' order: see mw_raise_doubt */
} mw_mode;

typedef struct mw_tensor {
    int n_modes;
    size_t extent[MW_MAX_MODES];
    size_t n_cells, n_missing;
    const double *values; /* row-major; finite, or NaN where missing; may be the caller's memory */
    mw_mode modes[MW_MAX_MODES];
} mw_tensor;

typedef struct mw_tensor_rules {
    int min_modes;      /* from 3 up, a table is taken to be long */
    int max_modes;      /* 0 for MW_MAX_MODES */
    bool is_long;       /* a table is long whatever its shape */
    bool binary_words;  /* values may say yes or no */
    bool ticks;         /* a long table may have no value column: each row is then a 1 */
    bool keeps_missing; /* the caller judges missing cells itself */
} mw_tensor_rules;

/* Whether the data are an array of three or more ways, or a table in long form: by --modes or
 * --value, or by their shape; or a wide one under --split-columns. Otherwise they are cases by
 * variables. */
mw_status mw_is_multiway(mw_run *run, const mw_data *data, const mw_tensor_rules *rules,
                         bool *is_multiway);

/* Records the roles in the result. Missing cells are an error unless the method handles them. */
mw_status mw_read_tensor(mw_run *run, const mw_data *data, const mw_tensor_rules *rules,
                         mw_tensor *tensor);

/* A cell's place for a message: `person "p1", item "q3"`. */
mw_status mw_name_cell(mw_run *run, const mw_tensor *tensor, size_t cell, const char **name);

/* For a method that reads a wide table in place: its modes, without values; and the refusal of
 * blanks that leave nothing to analyse, or that need --absent. */
mw_tensor mw_tensor_of_frame(const mw_frame *frame);
mw_status mw_check_blanks(mw_run *run, const mw_data *data, bool all_blank, bool only_ones);
