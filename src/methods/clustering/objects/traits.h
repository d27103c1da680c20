/* What is known about the objects of a long table, beside their values, for the profiles. */
#pragma once

#include "core/tensor.h"

/* The option row, for a method whose options have the field `const mw_data *info`. */
#define MW_INFO_OPTION(type)                                                                       \
    {                                                                                              \
        "info", "A table with the objects' labels first, on which to profile the clusters",        \
            MW_FIELD(type, info)                                                                   \
    }

/* Columns with a row for each object. Zeroed, there are none. */
typedef struct mw_traits {
    size_t count;
    mw_column *columns;
} mw_traits;

/* Gives the object that `key` names in each row, or MW_MISSING_CODE. */
mw_status mw_find_row_objects(mw_run *run, const mw_data *data, const mw_column *key,
                              mw_labels objects, int32_t **object_of_row);

/* Adds those of the columns that never differ between the rows of one object. */
mw_status mw_gather_traits(mw_run *run, const mw_data *data, mw_column_list columns,
                           const int32_t *object_of_row, size_t n_objects, mw_traits *traits);

/* Adds the columns of --info, which may be NULL. */
mw_status mw_read_info(mw_run *run, const mw_data *info, mw_labels objects, mw_traits *traits);
