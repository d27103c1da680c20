#include "methods/multiway/tsom/groups.h"

#include "core/parallel.h"
#include "methods/multiway/tsom/epoch.h"
#include "methods/multiway/tsom/kernels.h"
#include "methods/multiway/tsom/winners.h"

#include <string.h>

enum { LOGS_PER_BLOCK = 1 << 14 };

void mw_tsom_tally_groups(const mw_sets *memberships, const int32_t *nodes, size_t n_members,
                          mw_matrix counts)
{
    memset(counts.values, 0, counts.n_rows * counts.n_columns * sizeof(double));
    for (size_t i = 0; i < n_members; i++)
        for (size_t at = memberships->start[i];
             nodes[i] != MW_TSOM_NOWHERE && at < memberships->start[i + 1]; at++)
            mw_row(counts, (size_t)memberships->codes[at])[nodes[i]]++;
}

/* Each member's kernel is scaled to sum to 1 over the nodes, edges included. */
static mw_status spread_members(mw_run *run, const mw_tsom_model *model, mw_matrix counts,
                                const mw_tsom_groups *groups)
{
    const size_t n_nodes = counts.n_columns;
    mw_tsom_kernel kernel;
    double *totals, *spare;
    MW_TRY(mw_tsom_make_kernel(run, model->maps[MW_TSOM_MEMBERS].grid, model->sigma, &kernel));
    MW_NEW_UNSET(run, totals, n_nodes);
    MW_NEW_UNSET(run, spare, n_nodes);
    for (size_t node = 0; node < n_nodes; node++)
        totals[node] = 1.0;
    mw_tsom_blur(run, &kernel, mw_matrix_view(totals, n_nodes, 1), spare);
    for (size_t k = 0; k < counts.n_rows; k++) {
        double *row = mw_row(counts, k);
        for (size_t node = 0; node < n_nodes; node++) {
            groups->sizes[k] += row[node];
            row[node] /= totals[node];
        }
        mw_tsom_blur(run, &kernel, mw_matrix_view(row, n_nodes, 1), spare);
        MW_DISPATCH(run, mw_tsom_narrow)
        (row, 1.0 / MW_MAX(groups->sizes[k], 1.0), n_nodes, mw_float_row(groups->distributions, k));
        groups->map.winners[k] = groups->sizes[k] > 0.0 ? 0 : MW_TSOM_NOWHERE;
    }
    return MW_OK;
}

mw_status mw_tsom_describe_groups(mw_run *run, const mw_sets *memberships,
                                  const mw_tsom_model *model, mw_grid grid, mw_tsom_groups *groups)
{
    const mw_tsom_map *members = &model->maps[MW_TSOM_MEMBERS];
    const size_t n_groups = memberships->levels.count, n_nodes = mw_tsom_count_nodes(members->grid);
    *groups = (mw_tsom_groups){.map = {.grid = grid, .n_points = n_groups}};
    MW_NEW(run, groups->map.winners, n_groups);
    MW_NEW(run, groups->sizes, n_groups);
    MW_TRY(mw_scratch_floats(run, n_groups, n_nodes, &groups->distributions));

    mw_matrix counts;
    MW_TRY(mw_scratch_matrix(run, n_groups, n_nodes, &counts));
    mw_tsom_tally_groups(memberships, members->winners, members->n_points, counts);
    MW_TRY(spread_members(run, model, counts, groups));
    mw_release(run, counts.values);
    return MW_OK;
}

static mw_status take_logs(mw_run *run, void *argument, size_t begin, size_t end)
{
    const mw_float_matrix *both = argument;
    double *spare;
    MW_NEW_UNSET(run, spare, both[0].n_columns);
    MW_DISPATCH(run, mw_tsom_log_ratios)(both[0], begin, end, spare, both[1]);
    return MW_OK;
}

/* Logarithms are taken relative to one node's distribution. That adds the same to a group's every
 * score, and keeps the small differences under a wide kernel from being rounded away. The offset
 * keeps the best score positive, which the rule for ties needs. */
mw_status mw_tsom_place_groups(mw_run *run, const mw_tsom_groups *groups, const double *counts)
{
    const mw_float_matrix v = groups->v;
    mw_tsom_scoring scoring = {.counts = counts};
    MW_TRY(mw_scratch_floats(run, v.n_rows, v.n_columns, &scoring.vectors));
    MW_NEW_UNSET(run, scoring.offsets, v.n_rows);
    for (size_t node = 0; node < v.n_rows; node++)
        scoring.offsets[node] = 0.25F;
    MW_TRY(mw_parallel_for(run, v.n_rows, mw_count_blocks(LOGS_PER_BLOCK, v.n_columns), take_logs,
                           (mw_float_matrix[]){v, scoring.vectors}));
    return mw_tsom_find_winners(run, groups->distributions, scoring, &groups->map);
}

mw_status mw_tsom_group_epoch(mw_run *run, double sigma, mw_tsom_groups *groups)
{
    mw_tsom_neighbourhood r;
    MW_TRY(mw_tsom_make_neighbourhood(run, &groups->map, sigma, &r));
    groups->v.values = NULL;
    MW_TRY(mw_tsom_smooth(run, &r, groups->distributions, &groups->v));
    return mw_tsom_place_groups(run, groups, r.counts);
}

mw_status mw_tsom_learn_groups(mw_run *run, const mw_tsom_options *options, mw_tsom_groups *groups)
{
    mw_random random = mw_random_branch(&run->random, "groups", 0);
    mw_tsom_scatter(&random, &groups->map);
    const size_t mark = mw_mark(run);
    for (int epoch = 0; epoch < options->epochs; epoch++) {
        MW_TRY(mw_tsom_group_epoch(run, mw_tsom_sigma(options, epoch), groups));
        mw_rewind(run, mark);
        mw_report_progress(run, (double)epoch / options->epochs);
    }
    return mw_tsom_group_epoch(run, options->sigma_end, groups);
}

mw_status mw_tsom_group_answers(mw_run *run, const mw_sets *memberships, const mw_tsom_cube *x,
                                const mw_tsom_model *model, mw_float_matrix *means)
{
    const mw_float_matrix rows = mw_tsom_rows(x);
    const int32_t *nodes = model->maps[MW_TSOM_MEMBERS].winners;
    mw_matrix sums;
    double *sizes;
    MW_TRY(mw_scratch_matrix(run, memberships->levels.count, rows.n_columns, &sums));
    MW_NEW(run, sizes, sums.n_rows);
    for (size_t i = 0; i < rows.n_rows; i++)
        for (size_t at = memberships->start[i];
             nodes[i] != MW_TSOM_NOWHERE && at < memberships->start[i + 1]; at++) {
            const size_t k = (size_t)memberships->codes[at];
            sizes[k]++;
            for (size_t j = 0; j < rows.n_columns; j++)
                mw_row(sums, k)[j] += mw_float_row(rows, i)[j];
        }

    mw_tsom_cube by_item = *x, by_node = model->w;
    by_item.extent[0] = by_node.extent[0] = sums.n_rows;
    MW_TRY(mw_tsom_allocate(run, &by_item));
    MW_TRY(mw_tsom_allocate(run, &by_node));
    for (size_t k = 0; k < sums.n_rows; k++)
        MW_DISPATCH(run, mw_tsom_narrow)
    (mw_row(sums, k), 1.0 / MW_MAX(sizes[k], 1.0), sums.n_columns,
     mw_float_row(mw_tsom_rows(&by_item), k));
    *means = mw_tsom_rows(&by_node);
    return mw_tsom_smooth_over_items(run, &by_item, model->maps, model->sigma, &by_node);
}
