/* From attributes to the model's terms, and from coefficients back to part-worths. The first term
 * is the intercept. A categorical attribute has orthogonal contrasts, under which the priors treat
 * all its levels alike, and a linear one is standardised, as the ratings are. */
#pragma once

#include "core/frame.h"
#include "methods/prediction/conjoint/conjoint.h"
#include "numeric/linalg.h"

typedef struct mw_standard {
    double centre, scale;
} mw_standard;

typedef struct mw_attribute {
    mw_labels levels;     /* of a linear attribute: some of its values, rising, for display */
    mw_standard standard; /* its scale is 0 for a categorical attribute */
    size_t first_term, n_terms;
} mw_attribute;

typedef struct mw_conjoint_coding {
    mw_labels names;
    mw_attribute *attributes;
    mw_standard rating;
    size_t n_terms, n_levels;
} mw_conjoint_coding;

static inline bool mw_is_linear(const mw_attribute *attribute)
{
    return attribute->standard.scale > 0;
}

/* The mean and standard deviation of a column's filled cells. The scale is 0 unless they vary. */
mw_status mw_find_standard(mw_run *run, const mw_column *column, size_t n_rows,
                           mw_standard *standard);

/* Chooses the coding of the frame's variables. The caller sets `rating`. */
mw_status mw_choose_coding(mw_run *run, const mw_frame *frame, const mw_conjoint_options *options,
                           mw_conjoint_coding *coding);

/* A row of terms for each of the frame's. The intercept is 0 where an attribute is missing. */
mw_status mw_code_profiles(mw_run *run, const mw_frame *frame, const mw_conjoint_coding *coding,
                           mw_matrix *profiles);

/* A row for each level of each attribute, which turns coefficients into its part-worth in rating
 * points; and its name, "attribute: level". */
mw_status mw_code_levels(mw_run *run, const mw_conjoint_coding *coding, mw_matrix *levels,
                         mw_labels *names);

mw_status mw_save_coding(mw_run *run, const mw_conjoint_coding *coding);
mw_status mw_load_coding(mw_run *run, mw_conjoint_coding *coding);
