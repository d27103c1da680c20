#include "methods/clustering/mixture/classes.h"

#include <math.h>

mw_status mw_summarise_classes(mw_run *run, mw_matrix memberships, mw_classes *classes)
{
    const size_t n_classes = memberships.n_rows, n_units = memberships.n_columns;
    *classes = (mw_classes){.memberships = memberships};
    MW_NEW(run, classes->cluster, n_units);
    MW_NEW(run, classes->size, n_classes);
    MW_NEW(run, classes->share, n_classes);
    for (size_t i = 0; i < n_units; i++) {
        double highest = 0;
        for (size_t k = 0; k < n_classes; k++) {
            const double membership = mw_row(memberships, k)[i];
            classes->share[k] += membership;
            classes->cluster[i] = membership > highest ? (int32_t)k : classes->cluster[i];
            highest = MW_MAX(highest, membership);
        }
        classes->size[classes->cluster[i]]++;
        classes->certainty += highest;
    }
    for (size_t k = 0; k < n_classes; k++)
        classes->share[k] /= (double)n_units;
    classes->certainty /= (double)n_units;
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

mw_status mw_reorder_rows(mw_run *run, const int32_t *order, mw_matrix values)
{
    mw_matrix old;
    MW_TRY(mw_scratch_copy(run, values, &old));
    for (size_t k = 0; k < values.n_rows; k++)
        mw_copy_matrix(mw_rows(old, (size_t)order[k], (size_t)order[k] + 1),
                       mw_rows(values, k, k + 1));
    mw_release(run, old.values);
    return MW_OK;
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
