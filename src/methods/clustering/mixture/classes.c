#include "methods/clustering/mixture/classes.h"

#include "core/parallel.h"

#include <math.h>

enum { UNITS_PER_BLOCK = 1 << 14 };

/* The sums are the classes' shares, then their sizes, then the certainty. */
static mw_status summarise_units(mw_run *run, void *argument, size_t begin, size_t end,
                                 double *sums)
{
    (void)run;
    const mw_classes *classes = argument;
    const mw_matrix memberships = classes->memberships;
    const size_t n_classes = memberships.n_rows;
    double certainty = 0;
    for (size_t i = begin; i < end; i++) {
        double highest = 0;
        size_t cluster = 0;
        for (size_t k = 0; k < n_classes; k++) {
            const double membership = mw_row(memberships, k)[i];
            sums[k] += membership;
            cluster += (membership > highest) * (k - cluster); /* a branch would be a coin toss */
            highest = MW_MAX(highest, membership);
        }
        classes->cluster[i] = (int32_t)cluster;
        sums[n_classes + cluster]++;
        certainty += highest;
    }
    sums[2 * n_classes] = certainty;
    return MW_OK;
}

mw_status mw_summarise_classes(mw_run *run, mw_matrix memberships, mw_classes *classes)
{
    const size_t n_classes = memberships.n_rows, n_units = memberships.n_columns;
    *classes = (mw_classes){.memberships = memberships};
    double *sums;
    MW_NEW_UNSET(run, classes->cluster, n_units);
    MW_NEW(run, classes->size, n_classes);
    MW_NEW(run, classes->share, n_classes);
    MW_NEW(run, sums, 2 * n_classes + 1);
    MW_TRY(mw_parallel_sum(run, n_units, UNITS_PER_BLOCK, summarise_units, classes,
                           2 * n_classes + 1, sums));
    for (size_t k = 0; k < n_classes; k++) {
        classes->share[k] = sums[k] / (double)n_units;
        classes->size[k] = (int32_t)sums[n_classes + k];
    }
    classes->certainty = sums[2 * n_classes] / (double)n_units;
    return mw_numbered_labels(run, "class", n_classes, &classes->names);
}

static bool comes_before(const mw_classes *classes, int32_t a, int32_t b)
{
    if (fabs(classes->share[a] - classes->share[b]) > 1e-12)
        return classes->share[a] > classes->share[b];
    for (size_t i = 0; i < classes->memberships.n_columns; i++)
        if (classes->cluster[i] == a || classes->cluster[i] == b)
            return classes->cluster[i] == a;
    return false;
}

mw_status mw_order_classes(mw_run *run, mw_matrix memberships, int32_t **order)
{
    MW_NEW(run, *order, memberships.n_rows);
    const size_t mark = mw_mark(run);
    mw_classes classes;
    MW_TRY(mw_summarise_classes(run, memberships, &classes));
    for (size_t k = 0; k < memberships.n_rows; k++) {
        size_t place = k;
        for (; place > 0 && comes_before(&classes, (int32_t)k, (*order)[place - 1]); place--)
            (*order)[place] = (*order)[place - 1];
        (*order)[place] = (int32_t)k;
    }
    mw_rewind(run, mark);
    return mw_reorder_rows(run, *order, memberships);
}

typedef struct reordering {
    const int32_t *order;
    mw_matrix values;
} reordering;

static mw_status reorder_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    const reordering *job = argument;
    const mw_matrix values = mw_columns(job->values, begin, end);
    mw_matrix old;
    MW_TRY(mw_scratch_copy(run, values, &old));
    for (size_t k = 0; k < values.n_rows; k++)
        mw_copy_matrix(mw_rows(old, (size_t)job->order[k], (size_t)job->order[k] + 1),
                       mw_rows(values, k, k + 1));
    return MW_OK;
}

mw_status mw_reorder_rows(mw_run *run, const int32_t *order, mw_matrix values)
{
    return mw_parallel_for(run, values.n_columns, UNITS_PER_BLOCK, reorder_block,
                           &(reordering){order, values});
}

double mw_membership_entropy(mw_matrix memberships)
{
    double entropy = 0;
    for (size_t k = 0; k < memberships.n_rows; k++)
        for (size_t i = 0; i < memberships.n_columns; i++) {
            const double membership = mw_row(memberships, k)[i];
            if (membership > 1e-17 && membership < 1)
                entropy -= membership * log(membership);
        }
    return entropy;
}

mw_status mw_add_membership_columns(mw_run *run, const mw_classes *classes)
{
    for (size_t k = 0; k < classes->names.count; k++)
        MW_TRY(mw_add_column(run, classes->names.text[k], mw_row(classes->memberships, k), 1));
    return MW_OK;
}

mw_status mw_add_class_tables(mw_run *run, const mw_mode *units, const mw_classes *classes)
{
    MW_TRY(mw_begin_mode_table(run, "memberships", units));
    MW_TRY(mw_add_membership_columns(run, classes));
    MW_TRY(mw_begin_mode_table(run, "clusters", units));
    return mw_add_integer_column(run, "cluster", classes->cluster, 1);
}

mw_status mw_begin_classes_table(mw_run *run, const mw_classes *classes)
{
    MW_TRY(mw_begin_labelled_table(run, "classes", classes->names));
    MW_TRY(mw_add_integer_column(run, "size", classes->size, 0));
    return mw_add_column(run, "share", classes->share, 1);
}
