/* What merging would add to the criterion. */
#pragma once

#include "numeric/kernel.h"

/* Clusters side by side. One that is gone has a mass of NaN. */
typedef struct mw_ward_ledger {
    double *mass;
    /* For the logarithmic criterion, with sums of squares in units of its floor; else NULL. */
    double *within, *cost;
    double unit;
} mw_ward_ledger;

/* Turns the squared distances from cluster `own` to each earlier one into the rises. */
MW_DECLARE_KERNEL(void, mw_find_ward_rises,
                  (const mw_ward_ledger *ledger, size_t own, double *values));
