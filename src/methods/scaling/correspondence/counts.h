/* A two-way table of counts, from a wide or long table, a sparse matrix, or raw categories. */
#pragma once

#include "core/frame.h"
#include "numeric/sparse.h"

typedef enum mw_side { MW_ROWS, MW_COLUMNS } mw_side;

typedef enum mw_count_form {
    MW_GIVEN_TABLE,
    MW_CROSSED_VARIABLES, /* the categories of one variable by those of another */
    MW_INDICATORS,        /* cases by the categories of all variables, each case times its weight */
} mw_count_form;

typedef struct mw_count_rules {
    bool is_multiple; /* every column is a variable of categories, and two are not crossed */
    bool as_counts;   /* numbers that look like ratings are counts all the same */
    const char *supplementary[2];
    bool lists_cases; /* every column is a variable of categories, and two are crossed */
    /* When predicting: the fit's form, and its columns or its variables. */
    mw_count_form form;
    const mw_labels *expected;
} mw_count_rules;

typedef struct mw_counts {
    const char *source;
    mw_count_form form;
    mw_stored cells; /* finite and not negative */
    mw_labels labels[2];
    bool *is_supplementary[2];
    mw_column_list annotations; /* of the rows */
    mw_labels variables;        /* unless the table was given */
    const int32_t *variable_of; /* each column of indicators */
    bool are_frequencies;       /* whole numbers of cases */
    double effective_size;      /* under sampling weights (Kish); otherwise 0 */
} mw_counts;

mw_status mw_read_counts(mw_run *run, const mw_data *data, const mw_count_rules *rules,
                         mw_counts *counts);

/* The positions that a label, a pattern (M*) or a range (first:last) stands for; perhaps none. */
mw_status mw_select_labels(mw_run *run, mw_labels labels, const char *item, int32_t **positions,
                           size_t *count);

static inline const char *mw_side_name(mw_side side)
{
    return side == MW_ROWS ? "row" : "column";
}

#define MW_COUNT_FORMS (MW_TAKES_TABLE | MW_TAKES_SPARSE)

/* For a type of options with the fields `multiple` and `as_counts`. */
#define MW_CATEGORY_OPTIONS(type)                                                                  \
    {"multiple", "Multiple analysis, with every column as categories, numbers too",                \
     MW_FIELD(type, multiple)},                                                                    \
    {                                                                                              \
        "as-counts", "Take a table's numbers for counts, even if they look like ratings",          \
            MW_FIELD(type, as_counts)                                                              \
    }

/* The options of long form, which the forms above do not bring. */
#define MW_LONG_COUNT_OPTIONS                                                                      \
    {"modes", "Long form: the columns of categories; by default all but the counts", "COLS",       \
     MW_FIELD(mw_common_options, modes), .columns = MW_NAMES_LABEL_COLUMNS},                       \
        {"value", "Long form: the column of counts; by default the last", "COL",                   \
         MW_FIELD(mw_common_options, value), .columns = MW_NAMES_VALUE_COLUMNS},                   \
    {                                                                                              \
        "absent", "What an empty cell of a table of counts stands for",                            \
            MW_FIELD(mw_common_options, absent), MW_CHOICES("", "zero")                            \
    }
