/* A classifier's target as classes, under their own labels. */
#pragma once

#include "core/columns.h"

typedef struct mw_classes {
    mw_labels labels; /* of two, the second is the positive one */
    size_t n_rows;
    const int32_t *of_row; /* MW_MISSING_CODE where the class is not known */
    const size_t *sizes;
    size_t n_known;
    const int32_t *known; /* the rows that have a class, in order */
} mw_classes;

typedef struct mw_class_rules {
    bool two_only;
    bool expects_unknown; /* rows without a class are there to be classed, so need no warning */
    size_t fewest_cases;  /* that a class may have */
    const char *positive; /* the value of --positive: the class to put last; may be NULL */
    const char *order;    /* the value of --order: all classes, lowest first; may be NULL */
} mw_class_rules;

/* The labels in a column, sorted: by value if all are numbers. Yes is yes, 1.0 is 1, and NA is
 * none. */
mw_status mw_list_classes(mw_run *run, const mw_data *data, const mw_column *column,
                          mw_labels *labels);

/* As mw_match_labels, but a number that is not known by its spelling is known by its value: one
 * file's 1995.0 or 007 is another's 1995 or 7. */
mw_status mw_match_by_value(mw_run *run, mw_labels levels, mw_labels known, int32_t **positions);

/* Each row's class among `labels`; a row with another label has none. */
mw_status mw_match_classes(mw_run *run, const mw_data *data, const mw_column *column,
                           mw_labels labels, mw_classes *classes);

/* From each row's class, which `classes` borrows. */
mw_status mw_count_classes(mw_run *run, mw_labels labels, const int32_t *of_row, size_t n_rows,
                           mw_classes *classes);

/* The class that `--option name` means. */
mw_status mw_find_class(mw_run *run, const char *option, const char *name, mw_labels labels,
                        int32_t *class);

/* Lists and matches, for fitting. Fails without a column (no --target), with fewer than two
 * classes, on a column of measurements, and where the rules are broken. Warns of rows without a
 * class, which the method should leave out of its fit, and saves the labels in the model. */
mw_status mw_read_classes(mw_run *run, const mw_data *data, const mw_column *column,
                          mw_class_rules rules, mw_classes *classes);

/* While predicting: the labels that mw_read_classes saved, of which there are two or more. */
mw_status mw_load_classes(mw_run *run, mw_labels *labels);

/* The row of --target for a method that cannot do without; its options struct is `type`. */
#define MW_REQUIRED_TARGET_OPTION(type)                                                            \
    {                                                                                              \
        "target", "the column of classes", "COL", MW_FIELD(type, common.target),                   \
            .required = true, .columns = MW_NAMES_VALUE_COLUMNS                                    \
    }
