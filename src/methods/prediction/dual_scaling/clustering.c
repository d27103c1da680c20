#include "methods/prediction/dual_scaling/clustering.h"

#include "core/result.h"
#include "core/starts.h"

#include <math.h>

enum { DEFAULT_STARTS = 10 };

typedef struct search {
    const mw_dual_model *model;
    mw_coded_rows cases;
    int iterations;
} search;

typedef struct start {
    int32_t iterations, converged;
    uint8_t cluster[];
} start;

/* The cut that maximises equation (1) for the distance scores, or NaN if they are all equal. The
 * cut with fewest errors would cling to the sizes of the random start. */
static double find_best_cut(const mw_keyed *ranked, size_t count)
{
    double mean = 0, below = 0, most = 0, cut = NAN;
    for (size_t i = 0; i < count; i++)
        mean += ranked[i].key / (double)count;
    for (size_t i = 1; i < count; i++) {
        below += ranked[i - 1].key - mean;
        const double between = below * below / ((double)i * (double)(count - i));
        if (between > most && ranked[i].key - ranked[i - 1].key > MW_SAME_SCORE) {
            most = between;
            cut = (ranked[i - 1].key + ranked[i].key) / 2;
        }
    }
    return cut;
}

/* A partition with its counts, which follow the few rows that move. */
typedef struct state {
    mw_dual_model model;
    mw_coded_rows cases;
    int32_t *cluster;
} state;

static mw_status start_at_random(mw_run *run, state *now)
{
    for (size_t i = 0; i < now->cases.count; i++)
        now->cluster[i] = (int32_t)(i % 2);
    mw_random_shuffle(&run->random, now->cluster, now->cases.count);
    return mw_count_categories_by_class(run, now->cases, &now->model);
}

static void move_row(const state *now, size_t row, int32_t side)
{
    const size_t n_variables = now->model.binning.n_variables;
    for (size_t j = 0; j < n_variables; j++) {
        double *counts = mw_row(now->model.counts, (size_t)now->cases.cells[row * n_variables + j]);
        counts[side]++;
        counts[1 - side]--;
    }
    now->cluster[row] = side;
}

/* Scores the categories by the partition, and cuts anew. */
static mw_status improve(mw_run *run, state *now, bool *is_stable)
{
    const size_t mark = mw_mark(run);
    mw_keyed *ranked;
    size_t count;
    MW_TRY(mw_score_categories(run, &now->model));
    MW_TRY(mw_rank_pair(run, &now->model, now->cases, 0, 1, &ranked, &count));
    const double cut = find_best_cut(ranked, count);
    *is_stable = !isnan(cut);
    for (size_t i = 0; !isnan(cut) && i < count; i++) {
        const int32_t side = ranked[i].key > cut;
        if (now->cluster[ranked[i].index] != side) {
            move_row(now, ranked[i].index, side);
            *is_stable = false;
        }
    }
    mw_rewind(run, mark);
    return isnan(cut) ? start_at_random(run, now) : MW_OK;
}

static mw_status run_start(mw_run *run, const void *argument, size_t number, mw_bytes *output)
{
    (void)number;
    const search *problem = argument;
    const size_t n_rows = problem->cases.count;
    state now = {*problem->model, problem->cases};
    char *bytes;
    MW_NEW_UNSET(run, now.cluster, n_rows);
    MW_NEW(run, bytes, sizeof(start) + n_rows);
    now.cases.class_of = now.cluster;
    *output = (mw_bytes){bytes, sizeof(start) + n_rows};
    start *outcome = output->data;
    MW_TRY(start_at_random(run, &now));
    bool is_stable = false;
    for (; !is_stable && outcome->iterations < problem->iterations; outcome->iterations++)
        MW_TRY(improve(run, &now, &is_stable));
    outcome->converged = is_stable;
    for (size_t i = 0; i < n_rows; i++)
        outcome->cluster[i] = (uint8_t)now.cluster[i];
    return MW_OK;
}

/* How many rows two partitions treat alike, under the better numbering. */
static size_t count_matches(const start *a, const start *b, size_t n_rows)
{
    size_t n_equal = 0;
    for (size_t i = 0; i < n_rows; i++)
        n_equal += a->cluster[i] == b->cluster[i];
    return MW_MAX(n_equal, n_rows - n_equal);
}

/* Each start's mean simple matching coefficient with the others. */
static mw_status find_typicality(mw_run *run, const mw_bytes *starts, size_t count, size_t n_rows,
                                 double **typicality)
{
    double *sums;
    MW_NEW(run, sums, count);
    for (size_t a = 0; a < count; a++) {
        MW_TRY(mw_poll(run));
        for (size_t b = 0; b < a; b++) {
            const double n_matches = (double)count_matches(starts[a].data, starts[b].data, n_rows);
            sums[a] += n_matches;
            sums[b] += n_matches;
        }
    }
    for (size_t a = 0; a < count; a++)
        sums[a] = count > 1 ? sums[a] / (double)(n_rows * (count - 1)) : 1;
    *typicality = sums;
    return MW_OK;
}

static mw_status report_starts(mw_run *run, const mw_bytes *starts, size_t count,
                               const double *typicality, size_t chosen)
{
    int32_t *numbers, *iterations, *converged;
    MW_NEW(run, numbers, count);
    MW_NEW(run, iterations, count);
    MW_NEW(run, converged, count);
    for (size_t s = 0; s < count; s++) {
        numbers[s] = (int32_t)s;
        iterations[s] = ((const start *)starts[s].data)->iterations;
        converged[s] = ((const start *)starts[s].data)->converged;
    }
    MW_TRY(mw_begin_table(run, "starts", count));
    MW_TRY(mw_add_integer_column(run, "start", numbers, 1));
    MW_TRY(mw_add_column(run, "typicality", typicality, 1));
    MW_TRY(mw_add_integer_column(run, "iterations", iterations, 0));
    MW_TRY(mw_add_integer_column(run, "converged", converged, 0));
    MW_TRY(mw_add_count(run, "starts", count));
    MW_TRY(mw_add_number(run, "typicality", typicality[chosen]));
    MW_TRY(mw_add_count(run, "iterations", (size_t)iterations[chosen]));
    MW_TRY(mw_add_flag(run, "converged", converged[chosen]));
    MW_TRY(mw_add_procedure(run,
                            "Scoring and cutting alternated from %zu random partition%s, and the "
                            "result most like the others by simple matching was kept.",
                            count, mw_plural(count)));
    if (!converged[chosen])
        MW_TRY(mw_warn(run, "The chosen start had not settled. Raise --iterations."));
    if (typicality[chosen] >= 0.75)
        return MW_OK;
    return mw_warn(run,
                   "The other starts agree with the chosen one on only %.0f%% of the rows, where "
                   "chance gives 50%% or more. The data may not fall into two clusters.",
                   100 * typicality[chosen]);
}

mw_status mw_cluster_by_dual_scaling(mw_run *run, const mw_dual_model *model, mw_coded_rows cases,
                                     int iterations, mw_partition *partition)
{
    mw_tasks tasks = {.name = "starts",
                      .work = run_start,
                      .problem = &(search){model, cases, iterations},
                      .needs_all = true};
    mw_bytes *starts;
    size_t count, chosen = 0;
    double *typicality;
    MW_TRY(mw_count_starts(run, DEFAULT_STARTS, &tasks.count));
    MW_TRY(mw_collect_tasks(run, &tasks, &starts, &count));
    MW_TRY(find_typicality(run, starts, count, cases.count, &typicality));
    for (size_t s = 1; s < count; s++)
        chosen = typicality[s] > typicality[chosen] ? s : chosen;
    MW_TRY(mw_new_partition(run, cases.count, 2, partition));
    for (size_t i = 0; i < cases.count; i++)
        partition->cluster[i] = ((const start *)starts[chosen].data)->cluster[i];
    MW_TRY(mw_order_clusters(run, NULL, partition));
    return report_starts(run, starts, count, typicality, chosen);
}
