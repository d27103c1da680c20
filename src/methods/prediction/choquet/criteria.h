/* Turning measurements into degrees from 0 to 1, of which more is better. */
#pragma once

#include "core/frame.h"
#include "methods/prediction/choquet/choquet.h"
#include "numeric/linalg.h"

/* A row of the saved model. The degree is 1 at `best`. */
typedef struct mw_criterion_scale {
    double best;
    double reach; /* it falls evenly, to 0 at this much below `best`; negative for a cost */
    double shape; /* a mw_degree_shape */
} mw_criterion_scale;

typedef enum mw_degree_shape {
    MW_RAMP,
    MW_PEAK,  /* it falls alike on both sides */
    MW_DECAY, /* the paper's exp(-|x - best| / reach) */
} mw_degree_shape;

/* What the options say of each criterion. */
typedef struct mw_criteria {
    mw_labels names;
    mw_matrix values;
    bool is_cost[MW_CHOQUET_MAX_CRITERIA];
    double ideal[MW_CHOQUET_MAX_CRITERIA], width[MW_CHOQUET_MAX_CRITERIA]; /* or NaN */
    bool has_common_scale;
    double low, high;
} mw_criteria;

static inline double mw_clamp_to_unit(double value)
{
    return value < 0 ? 0 : value > 1 ? 1 : value;
}

/* Reads LOW:HIGH. */
mw_status mw_parse_bounds(mw_run *run, const char *option, const char *text, double *low,
                          double *high);

mw_status mw_read_criteria(mw_run *run, const mw_frame *frame, const mw_choquet_options *options,
                           mw_criteria *criteria);

/* Some rows of the criteria; `index` is NULL for the first `count`. */
typedef struct mw_row_choice {
    size_t count;
    const int32_t *index;
} mw_row_choice;

static inline size_t mw_chosen_row(mw_row_choice rows, size_t i)
{
    return rows.index ? (size_t)rows.index[i] : i;
}

/* Without a common scale, each criterion spans its own values in these rows. */
mw_status mw_find_scales(mw_run *run, const mw_criteria *criteria, mw_row_choice rows,
                         mw_criterion_scale *scales);

/* A value beyond its scale counts as the nearer end. */
mw_status mw_find_degrees(mw_run *run, const mw_criterion_scale *scales, mw_matrix values,
                          mw_row_choice rows, mw_matrix *degrees);
