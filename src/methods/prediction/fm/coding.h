/* How the input's columns become features, in the fit and again in every prediction. */
#pragma once

#include "core/frame.h"
#include "methods/prediction/fm/model.h"

/* Beyond this size, once scaled, a product of two features nears what a float holds. */
#define MW_FM_FARTHEST 1e12
#define MW_FM_TOO_FAR                                                                              \
    "lies too far from the values that the model was fitted to. Check it, and the column's unit"

typedef enum mw_fm_kind { MW_FM_CATEGORY, MW_FM_SET, MW_FM_QUANTITY, MW_FM_N_KINDS } mw_fm_kind;

/* Group g has the features first[g] to first[g + 1] - 1. After them all comes one more for each
 * group, which stands for whatever the fit never saw. */
typedef struct mw_fm_coding {
    mw_labels groups;
    int32_t *kinds, *first;
    const char **names;       /* of the known features, as are the next three */
    double *centres, *scales; /* of their values */
    int32_t *origins;         /* their columns in a sparse matrix, or NULL for a table */
    size_t n_sparse_columns;
    mw_fm_features features;
} mw_fm_coding;

static inline size_t mw_fm_count_known(const mw_fm_coding *coding)
{
    return (size_t)coding->first[coding->groups.count];
}

static inline int32_t mw_fm_unseen_feature(const mw_fm_coding *coding, size_t group)
{
    return (int32_t)(mw_fm_count_known(coding) + group);
}

static inline mw_labels mw_fm_levels_of(const mw_fm_coding *coding, size_t group)
{
    const int32_t first = coding->first[group];
    return (mw_labels){(size_t)(coding->first[group + 1] - first), coding->names + first};
}

static inline bool mw_fm_is_nearly_all(size_t count, size_t n_rows)
{
    return count >= n_rows - n_rows / 100;
}

/* The rows as the model sees them, and what else the input says of them. */
typedef struct mw_fm_input {
    mw_fm_design rows;
    mw_labels labels;        /* when predicting */
    const mw_data *table;    /* that holds the target */
    const mw_column *target; /* may be NULL */
} mw_fm_input;

/* Each of these two makes the coding and the rows. */
mw_status mw_fm_code_table(mw_run *run, const mw_data *data, const mw_fm_options *options,
                           mw_fm_coding *coding, mw_fm_input *input);
mw_status mw_fm_code_sparse(mw_run *run, const mw_data *data, mw_fm_coding *coding,
                            mw_fm_input *input);

/* And these apply a coding to new rows. */
mw_status mw_fm_encode_table(mw_run *run, const mw_data *data, const mw_fm_coding *coding,
                             mw_fm_input *input);
mw_status mw_fm_encode_sparse(mw_run *run, const mw_data *data, const mw_fm_coding *coding,
                              mw_fm_input *input);

/* The feature of each of a column's `levels`. */
mw_status mw_fm_find_features(mw_run *run, const mw_fm_coding *coding, size_t group,
                              mw_labels levels, int32_t **features);

/* Given `groups` and `first`, makes `features`, with no rows counted yet, and room for the rest. */
mw_status mw_fm_begin_coding(mw_run *run, mw_fm_coding *coding);
