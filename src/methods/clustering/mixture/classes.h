/* Classes in a fixed order, and their tables. Memberships have a row for each class and a column
 * for each unit, as in numeric/memberships.h. */
#pragma once

#include "core/result.h"
#include "numeric/linalg.h"

typedef struct mw_classes {
    mw_matrix memberships;
    int32_t *cluster; /* each unit's class of highest membership */
    int32_t *size;    /* of each cluster */
    double *share;    /* each class's mean membership */
    double certainty; /* the mean of the units' highest memberships */
    mw_labels names;  /* class1, class2, ... */
} mw_classes;

/* Borrows the memberships. */
mw_status mw_summarise_classes(mw_run *run, mw_matrix memberships, mw_classes *classes);

/* Reorders the memberships' rows: the largest class first, and of equal ones that which holds the
 * earlier unit. The new class k is the old class order[k]. */
mw_status mw_order_classes(mw_run *run, mw_matrix memberships, int32_t **order);

/* Brings parameters, with a row for each class, into that order. */
mw_status mw_reorder_rows(mw_run *run, const int32_t *order, mw_matrix values);

/* -sum(u log u), which is 0 for a partition. */
double mw_membership_entropy(mw_matrix memberships);

/* Adds class1, class2, ... to the table that was begun last. */
mw_status mw_add_membership_columns(mw_run *run, const mw_classes *classes);

/* The tables `memberships` and then `clusters`, to which the caller may add columns. */
mw_status mw_add_class_tables(mw_run *run, const mw_mode *units, const mw_classes *classes);

/* Begins the table `classes` (label, size, share), to which the caller adds their parameters. */
mw_status mw_begin_classes_table(mw_run *run, const mw_classes *classes);
