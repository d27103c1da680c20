/* What a sample's columns hold, against which a first row of numbers is judged. */
#pragma once

#include "io/read/sample.h"

typedef struct mw_column_profile {
    bool is_used, is_numeric, is_whole;
    double least, most;
} mw_column_profile;

/* What the sample's later half, which is taken to be data, says of the columns. */
typedef struct mw_survey {
    mw_reader *reader;
    char separator;
    bool is_split; /* by --split-columns */
    const mw_sample *sample;
    mw_column_profile *columns;
    size_t n_numeric, n_filled; /* the most cells that a row fills, but for a wider title */
} mw_survey;

/* Fills in `columns`, `n_numeric` and `n_filled`. */
mw_status mw_profile_columns(mw_survey *s);

typedef enum mw_verdict { MW_ARE_DATA, MW_ARE_NAMES, MW_MAY_BE_EITHER } mw_verdict;

/* Years, wavelengths and pandas' 0, 1, 2 are names. */
mw_verdict mw_judge_numbers(const mw_survey *s, size_t row);

static inline bool mw_row_starts_with(const mw_sample *sample, size_t row, mw_content content)
{
    return mw_sample_at(sample, row, sample->left).content == content;
}
