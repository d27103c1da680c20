/* The points of a cloud, as the rows of a result's tables. */
#include "core/result.h"
#include "methods/scaling/correspondence/solution.h"

enum { MOST_NAMED = 20 };

static mw_point_kind kind_of(const mw_cloud *cloud, size_t i)
{
    if (cloud->mass && cloud->mass[i] > 0)
        return MW_ACTIVE;
    return cloud->total[i] > 0 ? MW_SUPPLEMENTARY : MW_EMPTY;
}

mw_status mw_list_points(mw_run *run, const mw_cloud *cloud, mw_labels labels, mw_point_kind kind,
                         mw_subset *points)
{
    int32_t *index;
    const char **text;
    size_t count = 0;
    MW_NEW_UNSET(run, index, cloud->count);
    MW_NEW_UNSET(run, text, cloud->count);
    for (size_t i = 0; i < cloud->count; i++)
        if (kind_of(cloud, i) == kind) {
            index[count] = (int32_t)i;
            text[count++] = labels.text[i];
        }
    *points = (mw_subset){index, {count, text}};
    return MW_OK;
}

mw_status mw_gather_points(mw_run *run, mw_subset points, mw_matrix from, mw_matrix *rows)
{
    MW_TRY(mw_scratch_matrix(run, points.labels.count, from.n_columns, rows));
    for (size_t p = 0; p < rows->n_rows; p++)
        for (size_t k = 0; k < from.n_columns; k++)
            mw_row(*rows, p)[k] = mw_row(from, (size_t)points.index[p])[k];
    return MW_OK;
}

mw_status mw_begin_coordinates(mw_run *run, const char *name, const mw_cloud *cloud,
                               mw_subset points, size_t n_dims)
{
    mw_matrix coordinates;
    MW_TRY(mw_gather_points(run, points, mw_columns(cloud->principal, 0, n_dims), &coordinates));
    MW_TRY(mw_begin_labelled_table(run, name, points.labels));
    MW_TRY(mw_add_matrix(run, "dim", coordinates.values, n_dims));
    mw_release(run, coordinates.values);
    return MW_OK;
}

mw_status mw_warn_of_empty_points(mw_run *run, const mw_cloud *cloud, mw_labels labels,
                                  mw_side side)
{
    mw_subset empty;
    const char *names;
    MW_TRY(mw_list_points(run, cloud, labels, MW_EMPTY, &empty));
    const size_t count = empty.labels.count;
    if (count == 0)
        return MW_OK;
    MW_TRY(mw_begin_labelled_table(run, side == MW_ROWS ? "empty-rows" : "empty-columns",
                                   empty.labels));
    MW_TRY(mw_list_in_words(run, empty.labels, MOST_NAMED, &names));
    return mw_warn(run, "%zu empty %s%s set aside: %s.", count, mw_side_name(side),
                   count == 1 ? " was" : "s were", names);
}
