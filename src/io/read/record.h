/* Splitting one record of delimited text into cells. */
#pragma once

#include "io/read/lines.h"
#include "io/read/rows.h"

typedef enum mw_record_outcome {
    MW_RECORD_WHOLE,
    MW_RECORD_CUT, /* by the window's end */
    MW_RECORD_OPEN_QUOTE,
    MW_RECORD_LONG_FIELD,
    MW_RECORD_TOO_WIDE,
} mw_record_outcome;

/* Zeroed but for its separator, it is ready. A space stands for any run of spaces and tabs. */
typedef struct mw_record {
    char separator;
    mw_record_outcome outcome;
    mw_cell *cells;
    size_t count, capacity;
    size_t n_inner_lines;    /* line breaks within quotes */
    bool has_doubled_quotes; /* which are still doubled in the cells */
    const char *next;        /* where the next record starts */
} mw_record;

/* Splits the record that starts at `at`, in the window of `text`, which it leaves unchanged. */
mw_status mw_split_record(const mw_text *text, const char *at, mw_record *record);

/* The separator that --sep or a "sep=;" line names, or else the one that suits the first lines. */
mw_status mw_find_separator(mw_text *text, char *separator, bool *has_separator_line);
