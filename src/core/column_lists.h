/* Lists of columns as sets, for methods that work out the roles of a table's columns. */
#pragma once

#include "core/columns.h"

#include <string.h>

static inline bool mw_lists_column(mw_column_list list, const mw_column *column)
{
    for (size_t j = 0; j < list.count; j++)
        if (list.column[j] == column)
            return true;
    return false;
}

/* The same for a column that may be a copy, as a frame's variables are. */
static inline bool mw_lists_name(mw_column_list list, const char *name)
{
    for (size_t j = 0; j < list.count; j++)
        if (strcmp(list.column[j]->name, name) == 0)
            return true;
    return false;
}

/* Keeps the order of the others. `column` may be NULL, or not in the list. */
static inline void mw_remove_column(mw_column_list *list, const mw_column *column)
{
    size_t n_kept = 0;
    for (size_t j = 0; j < list->count; j++)
        if (list->column[j] != column)
            list->column[n_kept++] = list->column[j];
    list->count = n_kept;
}
