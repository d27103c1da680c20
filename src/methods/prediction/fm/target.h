/* The target: its standardised form, and the way back from scores to predictions. */
#pragma once

#include "core/columns.h"
#include "methods/prediction/fm/fm.h"

typedef struct mw_fm_target {
    mw_labels classes; /* none, or the negative and the positive one */
    bool is_probit;    /* otherwise the scores of classes are log odds */
    double centre, scale;
    double lowest, highest; /* the ends of a rating scale, or else infinite */
} mw_fm_target;

static inline bool mw_fm_classifies(const mw_fm_target *target)
{
    return target->classes.count > 0;
}

/* Settles the task and the scaling from the training data. */
mw_status mw_fm_learn_target(mw_run *run, const mw_data *data, const mw_column *column,
                             const mw_fm_options *options, mw_fm_target *target);

/* The column as numbers, or as 0 and 1 for the classes; NaN where it is empty. */
mw_status mw_fm_read_target(mw_run *run, const mw_data *data, const mw_column *column,
                            const mw_fm_target *target, mw_column *values);

/* Such a value as the solvers see it. */
static inline float mw_fm_standardise(const mw_fm_target *target, double value)
{
    return (float)((value - target->centre) / target->scale);
}

/* The target's expected value, or the positive class's probability, given a score. */
double mw_fm_expect(const mw_fm_target *target, double score);

/* Keeps a prediction on the rating scale, if there is one. */
double mw_fm_clamp(const mw_fm_target *target, double prediction);

mw_status mw_fm_save_target(mw_run *run, const mw_fm_target *target);
mw_status mw_fm_load_target(mw_run *run, mw_fm_target *target);
