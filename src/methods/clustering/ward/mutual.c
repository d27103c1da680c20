/* Ward's tree in rounds, in linear memory. A merged cluster is never cheaper to join than both of
 * its parts were (Bruynooghe's reducibility), so every pair of mutual nearest neighbours can merge
 * at once, and only those who lose their neighbour search again. */
#include "core/parallel.h"
#include "methods/clustering/ward/agglomerate.h"
#include "methods/clustering/ward/index.h"

#include <stdlib.h>

enum { BUCKETS_PER_BLOCK = 2 };

typedef struct numbered_join {
    mw_join join;
    size_t number;
} numbered_join;

typedef struct forest {
    const int32_t *row;
    mw_ward_clusters clusters;
    mw_ward_index index;
    int32_t *live;
    size_t n_live;
    double *height;   /* at which each cluster was made */
    bool *has_merged; /* in this round */
    numbered_join *joins;
    size_t n_joins;
} forest;

static mw_status find_neighbours(mw_run *run, void *argument, size_t begin, size_t end)
{
    const forest *trees = argument;
    float *room;
    MW_NEW(run, room, (trees->index.n_dimensions + 1) * MW_WARD_BUCKET);
    for (size_t bucket = begin; bucket < end; bucket++)
        MW_DISPATCH(run, mw_find_ward_neighbours)(&trees->index, &trees->clusters, bucket, room);
    return MW_OK;
}

static void merge_with_nearest(forest *trees, int32_t kept)
{
    const mw_ward_clusters *clusters = &trees->clusters;
    const int32_t gone = clusters->nearest[kept];
    double *centre = mw_row(clusters->centres, kept);
    clusters->mass[kept] += clusters->mass[gone];
    const double share = clusters->mass[gone] / clusters->mass[kept];
    for (size_t j = 0; j < clusters->centres.n_columns; j++)
        centre[j] += share * (mw_row(clusters->centres, gone)[j] - centre[j]);
    clusters->mass[gone] = 0;
    mw_update_ward_index(&trees->index, clusters, kept, gone);
    trees->has_merged[kept] = trees->has_merged[gone] = true;
    /* Rounding must not sort a merge before those within it. */
    trees->height[kept] =
        MW_MAX(clusters->cost[kept], MW_MAX(trees->height[kept], trees->height[gone]));
    trees->joins[trees->n_joins] =
        (numbered_join){{trees->row[kept], trees->row[gone], trees->height[kept]}, trees->n_joins};
    trees->n_joins++;
}

/* Old ties can leave no pair mutual; the cheapest merge of all is always right. */
static void merge_mutual_pairs(forest *trees)
{
    const int32_t *nearest = trees->clusters.nearest;
    const size_t n_before = trees->n_joins;
    int32_t cheapest = trees->live[0];
    for (size_t s = 0; s < trees->n_live; s++) {
        const int32_t own = trees->live[s];
        if (own < nearest[own] && nearest[nearest[own]] == own)
            merge_with_nearest(trees, own);
        cheapest = trees->clusters.cost[own] < trees->clusters.cost[cheapest] ? own : cheapest;
    }
    if (trees->n_joins == n_before)
        merge_with_nearest(trees, cheapest);
}

static void forget_merged(forest *trees)
{
    int32_t *nearest = trees->clusters.nearest;
    size_t n_left = 0;
    for (size_t s = 0; s < trees->n_live; s++) {
        const int32_t own = trees->live[s];
        if (trees->has_merged[nearest[own]])
            nearest[own] = MW_WARD_NOBODY;
        trees->live[n_left] = own;
        n_left += trees->clusters.mass[own] > 0;
    }
    trees->n_live = n_left;
    for (size_t s = 0; s < n_left; s++)
        trees->has_merged[trees->live[s]] = false;
}

static mw_status plant(mw_run *run, const mw_ward_leaves *leaves, forest *trees)
{
    const size_t n = leaves->count;
    const mw_matrix rows = leaves->points->rows;
    mw_ward_clusters *clusters = &trees->clusters;
    *trees = (forest){.row = leaves->row, .clusters.mass = leaves->mass, .n_live = n};
    MW_TRY(mw_scratch_matrix(run, n, rows.n_columns, &clusters->centres));
    MW_NEW(run, clusters->nearest, n);
    MW_NEW(run, clusters->cost, n);
    MW_NEW(run, trees->live, n);
    MW_NEW(run, trees->height, n);
    MW_NEW(run, trees->has_merged, n);
    MW_NEW(run, trees->joins, n);
    for (size_t s = 0; s < n; s++) {
        const size_t row = leaves->row[s];
        mw_copy_matrix(mw_rows(rows, row, row + 1), mw_rows(clusters->centres, s, s + 1));
        clusters->nearest[s] = MW_WARD_NOBODY;
        trees->live[s] = (int32_t)s;
    }
    return mw_new_ward_index(run, clusters, &trees->index);
}

static int compare_joins(const void *first, const void *second)
{
    const numbered_join *a = first, *b = second;
    if (a->join.height != b->join.height)
        return a->join.height < b->join.height ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

mw_status mw_join_mutual_neighbours(mw_run *run, const mw_ward_leaves *leaves, mw_join *joins)
{
    forest trees;
    MW_TRY(plant(run, leaves, &trees));
    for (size_t n_indexed = 2 * trees.n_live; trees.n_live > 1;) {
        if (4 * trees.n_live < 3 * n_indexed) {
            n_indexed = trees.n_live;
            MW_TRY(mw_fill_ward_index(run, &trees.clusters, trees.live, n_indexed, &trees.index));
        }
        MW_TRY(mw_parallel_for(run, trees.index.n_buckets, BUCKETS_PER_BLOCK, find_neighbours,
                               &trees));
        merge_mutual_pairs(&trees);
        forget_merged(&trees);
    }
    qsort(trees.joins, trees.n_joins, sizeof *trees.joins, compare_joins);
    for (size_t m = 0; m < trees.n_joins; m++)
        joins[m] = trees.joins[m].join;
    return MW_OK;
}
