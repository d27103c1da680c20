/* The paper's down-grading: every cell becomes a category. */
#pragma once

#include "core/frame.h"
#include "methods/prediction/dual_scaling/dual_scaling.h"

/* A column with numbers is binned, and any other has codes. A code one past its levels is a
 * category that the model never saw. */
typedef struct mw_mixed_table {
    size_t n_rows;
    mw_labels names;
    mw_column *columns;
} mw_mixed_table;

/* All variables' categories in one sequence. After its bins or levels, each variable has two more:
 * for missing cells, and for unseen categories. */
typedef struct mw_binning {
    size_t n_variables;
    int32_t *first; /* each variable's first category, and then the number of all */
    double *upper;  /* the largest number in each bin but a variable's last; otherwise 0 */
} mw_binning;

enum { MW_SPECIAL_CATEGORIES = 2 };

static inline size_t mw_count_categories(const mw_binning *binning)
{
    return (size_t)binning->first[binning->n_variables];
}

static inline size_t mw_count_bins(const mw_binning *binning, size_t j)
{
    return (size_t)(binning->first[j + 1] - binning->first[j]) - MW_SPECIAL_CATEGORIES;
}

/* Leaves out, with a warning, text that differs in most rows. */
mw_status mw_read_mixed_table(mw_run *run, const mw_frame *frame, const char *categorical,
                              mw_mixed_table *table);

/* A column of text as codes for `levels`, whatever its letter case. */
mw_status mw_code_by_levels(mw_run *run, const mw_data *data, const mw_column *column,
                            mw_labels levels, mw_column *coded);

/* Bins from --breaks, or else from the numbers in these rows. */
mw_status mw_choose_bins(mw_run *run, const mw_mixed_table *table,
                         const mw_dual_scaling_options *options, size_t n_rows, const int32_t *rows,
                         mw_binning *binning);

/* Each cell's category, row by row. */
mw_status mw_categorise(mw_run *run, const mw_mixed_table *table, const mw_binning *binning,
                        int32_t **cells);

/* A level, or the least and greatest number in a bin. */
mw_status mw_name_categories(mw_run *run, const mw_mixed_table *table, const mw_binning *binning,
                             mw_labels *names);
