/* A table whose cells have been gathered, before its columns have their types. */
#pragma once

#include "core/columns.h"
#include "core/dictionary.h"
#include "io/read/spelling.h"

/* If it has both numbers and codes, each cell is in one of them. */
typedef struct mw_draft_column {
    double *numbers;
    int32_t *codes;
    mw_dictionary texts;
    bool is_category; /* --valid declares a word among its numbers */
    bool is_label;    /* by its place or by the options, it may well serve as one */
} mw_draft_column;

typedef struct mw_draft_table {
    mw_reader *reader;
    mw_data *data;      /* a table, whose columns need only their names */
    mw_column *columns; /* the table's */
    mw_draft_column *drafts;
    char separator;       /* or 0 */
    unsigned marks_shown; /* by numbers that were read already: MW_FITS_POINT, MW_FITS_COMMA */
} mw_draft_table;

/* Begins a table of columns without names or cells. */
mw_status mw_begin_draft(mw_reader *reader, size_t n_columns, mw_data *data, mw_draft_table *table);

/* As mw_find_columns, but passes over names that are not there, which are not the reader's to
 * report. */
mw_status mw_find_present_columns(const mw_draft_table *table, const char *list,
                                  mw_column_list *columns);

/* Sets each draft's is_label. */
mw_status mw_find_label_columns(mw_draft_table *table);

/* Makes each column numbers, text or both, applies --na, and records doubts. */
mw_status mw_finish_draft(mw_draft_table *table);

/* Applies --na to a dense array, and fails at a cell that looks like an undeclared code. */
mw_status mw_settle_array_codes(mw_reader *reader, const mw_array *array);

/* The marks that --decimal allows: both if it was not given. */
mw_status mw_allowed_marks(mw_reader *reader, unsigned *marks);

/* Gives every cell of level i the text `texts[i]`, or none if that is NULL. Equal texts merge. */
mw_status mw_rename_levels(mw_draft_table *table, size_t column, const char *const *texts);

/* Makes the run's message, as from mw_set_cell_message, the column's doubt unless it has one. */
mw_status mw_keep_doubt(mw_run *run, mw_column *column);

/* The first row with that code. */
size_t mw_first_row_of(const mw_column *column, int32_t code);

/* The steps of mw_finish_draft. */
mw_status mw_warn_of_near_twins(mw_draft_table *table);
mw_status mw_settle_declared_words(mw_draft_table *table);
mw_status mw_convert_numbers(mw_draft_table *table);
mw_status mw_convert_dates(mw_draft_table *table);
mw_status mw_settle_missing_codes(mw_draft_table *table);
