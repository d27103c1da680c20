/* What SPSS, Stata and SAS files say about their variables. */
#pragma once

#include "io/read/draft.h"

typedef struct mw_value_label {
    double value;
    const char *text_value; /* in place of `value`, for a text variable */
    const char *label;
} mw_value_label;

typedef struct mw_label_set {
    mw_value_label *item; /* in order of value */
    size_t count;
} mw_label_set;

typedef enum mw_measure { MW_MEASURE_UNKNOWN, MW_NOMINAL, MW_ORDINAL, MW_SCALE } mw_measure;

enum { MW_MOST_MISSING_RANGES = 3 };

typedef struct mw_missing_range {
    double low, high;
    const char *text; /* in their place, for a text variable */
} mw_missing_range;

typedef struct mw_codebook_entry {
    const char *label, *format; /* the format only if it is SPSS's; each may be NULL */
    mw_measure measure;
    bool is_text;
    mw_label_set labels;
    mw_missing_range missing[MW_MOST_MISSING_RANGES];
    int n_missing;
    double seconds_per_unit, epoch; /* of a date, with the epoch in seconds since 1970; else 0 */
} mw_codebook_entry;

/* In a finished table: a numeric column whose values all have labels gets those as its codes, and
 * loses its numbers if it is nominal. */
mw_status mw_apply_value_labels(mw_draft_table *table, const mw_codebook_entry *codebook);
