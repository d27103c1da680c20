/* Some of the cases and variables, standardised and laid out as a space. */
#pragma once

#include "methods/prediction/classifier/classes.h"
#include "methods/prediction/lda/cases.h"
#include "methods/prediction/lda/space.h"

typedef struct mw_lda_list {
    size_t count;
    const int32_t *items;
} mw_lda_list;

typedef struct mw_lda_data {
    mw_lda_cases cases;
    mw_classes classes; /* unknown also where a variable is missing */
    mw_lda_list all_variables;
    bool has_equal_priors;
} mw_lda_data;

typedef struct mw_lda_sample {
    mw_lda_list variables;
    double *centres, *scales;
    mw_matrix means, squares; /* variables x classes; the sums of squares are about the means */
    int32_t *row_at;          /* for each column of residuals; MW_MISSING_CODE for padding */
    mw_lda_space space;
} mw_lda_sample;

mw_status mw_lda_take_sample(mw_run *run, const mw_lda_data *data, mw_lda_list rows,
                             mw_lda_list variables, mw_lda_sample *sample);

/* From the sizes. */
void mw_lda_set_priors(const mw_lda_space *space);

/* 0 to count - 1. */
mw_status mw_lda_count_up(mw_run *run, size_t count, mw_lda_list *list);
