#include "methods/multiway/tsom/winners.h"

#include "core/parallel.h"
#include "methods/multiway/tsom/kernels.h"

enum { MOST_BLOCK_POINTS = 512, BLOCK_WORK = 1 << 22 };

/* A few times the relative rounding error of a score. */
static const float NEAR_TIE = 4e-6F;

typedef struct search {
    const mw_tsom_cube *data;
    const mw_float_matrix *factors; /* may be NULL */
    mw_tsom_scoring scoring;
    int32_t *winners;
} search;

static mw_status search_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    const search *job = argument;
    mw_tsom_cube block = *job->data;
    block.values = mw_float_row(mw_tsom_rows(job->data), begin);
    block.extent[0] = end - begin;
    float *room;
    int32_t found[MOST_BLOCK_POINTS];
    const size_t longest = MW_MAX(mw_tsom_rows(&block).n_columns, job->scoring.vectors.n_columns);
    MW_NEW_UNSET(run, room, MW_TSOM_PANEL * longest * (job->factors ? 2 : 1));
    MW_DISPATCH(run, mw_tsom_search)
    (&block, job->factors, job->scoring.vectors, job->scoring.offsets, room, found);
    for (size_t i = begin; i < end; i++)
        if (job->winners[i] != MW_TSOM_NOWHERE)
            job->winners[i] = found[i - begin];
    return MW_OK;
}

/* Under a narrow kernel, all nodes around a lone point have that point as their vector, and its
 * winner would wander with the rounding errors. So ties go to nodes that have points. */
static void favour_occupied_nodes(mw_tsom_scoring scoring)
{
    for (size_t node = 0; node < scoring.vectors.n_rows; node++) {
        if (scoring.counts[node] == 0.0)
            continue;
        scoring.offsets[node] *= 1.0F + NEAR_TIE;
        for (size_t d = 0; d < scoring.vectors.n_columns; d++)
            mw_float_row(scoring.vectors, node)[d] *= 1.0F + NEAR_TIE;
    }
}

mw_status mw_tsom_find_projected_winners(mw_run *run, const mw_tsom_cube *data,
                                         const mw_float_matrix *factors, mw_tsom_scoring scoring,
                                         const mw_tsom_map *map)
{
    if (!scoring.offsets)
        MW_NEW(run, scoring.offsets, scoring.vectors.n_rows);
    favour_occupied_nodes(scoring);
    const size_t work_of_point =
        (scoring.vectors.n_rows + mw_tsom_rows(data).n_columns) * scoring.vectors.n_columns;
    const size_t n_panels = mw_count_blocks(BLOCK_WORK, MW_TSOM_PANEL * work_of_point);
    return mw_parallel_for(run, map->n_points,
                           MW_MIN(n_panels * MW_TSOM_PANEL, (size_t)MOST_BLOCK_POINTS),
                           search_block, &(search){data, factors, scoring, map->winners});
}

mw_status mw_tsom_find_winners(mw_run *run, mw_float_matrix points, mw_tsom_scoring scoring,
                               const mw_tsom_map *map)
{
    const mw_tsom_cube data = {1, 2, {points.n_rows, points.n_columns}, points.values};
    return mw_tsom_find_projected_winners(run, &data, NULL, scoring, map);
}
