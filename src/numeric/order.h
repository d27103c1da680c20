/* Sorting by a number, several times faster than qsort. */
#pragma once

#include "core/run.h"

typedef struct mw_keyed {
    double key; /* not NaN */
    size_t index;
} mw_keyed;

/* Ascending and stable, for fewer than 2^32 items. `spare` has room for as many. */
void mw_sort_keyed(mw_keyed *items, size_t count, mw_keyed *spare);

/* For qsort and bsearch: ascending, and no NaN. */
static inline int mw_compare_doubles(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The same order, on the run's threads. */
mw_status mw_sort_keyed_in_parallel(mw_run *run, mw_keyed *items, size_t count, mw_keyed *spare);
