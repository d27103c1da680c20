#include "methods/clustering/ward/agglomerate.h"

#include "core/parallel.h"
#include "methods/clustering/centres/distances.h"

typedef struct adoption {
    const mw_points *points;
    int32_t *twins;
} adoption;

static mw_status adopt_massless(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const adoption *job = argument;
    const mw_matrix rows = job->points->rows;
    for (size_t i = begin; i < end; i++) {
        double least = INFINITY;
        for (size_t h = 0; h < rows.n_rows && mw_mass(job->points, i) == 0; h++) {
            if (mw_mass(job->points, h) == 0 || (size_t)job->twins[h] != h)
                continue;
            const double square =
                job->points->are_distances
                    ? mw_row(rows, i)[h]
                    : mw_squared_distance(mw_row(rows, i), mw_row(rows, h), rows.n_columns);
            if (square < least || least == INFINITY)
                least = square, job->twins[i] = (int32_t)h;
        }
    }
    return MW_OK;
}

mw_status mw_find_ward_twins(mw_run *run, const mw_points *points, int32_t **twins)
{
    const size_t n = points->rows.n_rows;
    size_t n_distinct;
    MW_NEW(run, *twins, n);
    MW_TRY(mw_count_distinct(run, points, n, *twins, &n_distinct));
    if (!points->masses)
        return MW_OK;
    return mw_parallel_for(run, n, 64, adopt_massless, &(adoption){points, *twins});
}

static void convert_heights(mw_criterion criterion, mw_join *joins, size_t count)
{
    double least = 0;
    for (size_t m = 0; m < count; m++)
        least = MW_MIN(least, joins[m].height);
    for (size_t m = 0; m < count; m++)
        joins[m].height =
            criterion.is_log ? joins[m].height - least : sqrt(2 * MW_MAX(0, joins[m].height));
}

mw_status mw_grow_ward_tree(mw_run *run, const mw_points *points, const int32_t *twins,
                            mw_criterion criterion, mw_tree *tree, size_t *n_distinct)
{
    const size_t n = points->rows.n_rows;
    mw_ward_leaves leaves = {points};
    mw_join *joins;
    double *mass;
    MW_NEW(run, joins, n);
    MW_NEW(run, mass, n);
    MW_NEW(run, leaves.row, n);
    MW_NEW(run, leaves.mass, n);
    for (size_t i = 0; i < n; i++)
        mass[twins[i]] += mw_mass(points, i);
    for (size_t i = 0; i < n; i++)
        if (mass[i] > 0) {
            leaves.row[leaves.count] = (int32_t)i;
            leaves.mass[leaves.count++] = mass[i];
        }
    /* A set of twins that a replicate did not draw may hang anywhere. */
    mw_join *next = joins;
    for (int32_t i = 0; i < (int32_t)n; i++)
        if (mass[i] == 0)
            *next++ = (mw_join){i, twins[i] != i ? twins[i] : leaves.row[0]};

    const size_t mark = mw_mark(run);
    MW_TRY(points->are_distances || criterion.is_log
               ? mw_join_greedily(run, &leaves, criterion, next)
               : mw_join_mutual_neighbours(run, &leaves, next));
    mw_rewind(run, mark);
    convert_heights(criterion, next, leaves.count - 1);
    *n_distinct = leaves.count;
    return mw_tree_of_joins(run, n, joins, tree);
}
