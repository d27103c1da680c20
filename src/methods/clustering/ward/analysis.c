/* From the input to a result: the tree, its cuts, their exchange and stability, and the report. */
#include "methods/clustering/ward/analysis.h"

#include "methods/clustering/cases/output.h"
#include "methods/clustering/cases/predict.h"
#include "methods/clustering/tree/output.h"
#include "methods/clustering/ward/agglomerate.h"
#include "methods/clustering/ward/input.h"
#include "methods/clustering/ward/views.h"

#include <string.h>

enum { USUAL_STARTS = 10 };

typedef struct analysis {
    const mw_ward_options *options;
    mw_cases cases;
    mw_criterion criterion;
    int32_t *twins;
    mw_tree tree;
    mw_candidates candidates;
    mw_best_start *exchanges; /* with --exchange, for each candidate */
} analysis;

typedef struct refinement {
    const analysis *job;
    const mw_partition *cut;
} refinement;

/* Start 0 is the cut. The others deal the points that have mass out in random order. */
static mw_status run_start(mw_run *run, const void *problem, size_t start, void *model,
                           mw_iteration *outcome)
{
    const refinement *task = problem;
    const mw_points *points = &task->job->cases.points;
    mw_partition partition = {task->cut->n_units, task->cut->n_clusters, model};
    memcpy(model, task->cut->cluster, partition.n_units * sizeof *partition.cluster);
    if (start > 0) {
        int32_t *order;
        MW_NEW_UNSET(run, order, partition.n_units);
        mw_random_permutation(&run->random, order, partition.n_units);
        for (size_t i = 0, n_dealt = 0; i < partition.n_units; i++)
            if (mw_mass(points, order[i]) > 0)
                partition.cluster[order[i]] = (int32_t)(n_dealt++ % partition.n_clusters);
    }
    outcome->limit = task->job->options->iterations;
    return mw_exchange(run, points, task->job->criterion, &partition, outcome);
}

static mw_status refine(mw_run *run, const analysis *job, mw_partition *cut, mw_best_start *best)
{
    mw_starts starts = {.model_size = cut->n_units * sizeof *cut->cluster,
                        .work = run_start,
                        .problem = &(refinement){job, cut},
                        .agreement = 1e-9};
    MW_TRY(mw_count_starts(run, USUAL_STARTS, &starts.count));
    MW_TRY(mw_best_of_starts(run, &starts, best));
    memcpy(cut->cluster, best->model, starts.model_size);
    return MW_OK;
}

static mw_status cut_candidates(mw_run *run, analysis *job)
{
    const mw_cases *cases = &job->cases;
    MW_NEW(run, job->exchanges, job->candidates.count);
    for (size_t s = 0; s < job->candidates.count; s++) {
        mw_partition *partition = &job->candidates.partitions[s];
        mw_centres centres;
        MW_TRY(mw_cut_tree(run, &job->tree, partition));
        if (job->options->exchange)
            MW_TRY(refine(run, job, partition, &job->exchanges[s]));
        const size_t mark = mw_mark(run);
        MW_TRY(mw_order_clusters(run, cases->points.masses, partition));
        MW_TRY(mw_find_centres(run, &cases->points, partition, &centres));
        job->candidates.scores[s] =
            (mw_size_score){centres.loss, 1 - centres.loss / cases->all.loss};
        mw_rewind(run, mark);
    }
    return mw_choose_candidate(run, cases, &job->candidates);
}

static mw_status refit(mw_run *run, const void *problem, const double *multipliers,
                       mw_partition *partitions)
{
    const analysis *job = problem;
    mw_points points;
    mw_tree tree;
    size_t n_distinct;
    MW_TRY(mw_reweight_points(run, &job->cases.points, multipliers, &points));
    MW_TRY(mw_grow_ward_tree(run, &points, job->twins, job->criterion, &tree, &n_distinct));
    for (mw_partition *cut = partitions; cut < partitions + job->candidates.count; cut++) {
        cut->n_clusters = MW_MIN(cut->n_clusters, n_distinct);
        MW_TRY(mw_cut_tree(run, &tree, cut));
        if (job->options->exchange)
            MW_TRY(mw_exchange(run, &points, job->criterion, cut,
                               &(mw_iteration){.limit = job->options->iterations}));
    }
    return MW_OK;
}

static size_t count_inversions(const mw_tree *tree)
{
    size_t count = 0;
    for (const mw_merge *merge = tree->merges; merge + 1 < tree->merges + tree->n_leaves; merge++)
        count += merge->height < mw_node_height(tree, merge->left) ||
                 merge->height < mw_node_height(tree, merge->right);
    return count;
}

static mw_status report_criterion(mw_run *run, const analysis *job, const mw_centres *centres)
{
    const char *exchange =
        job->options->exchange ? " The cut and random partitions were refined by exchange." : "";
    if (!job->criterion.is_log)
        return mw_add_procedure(run, "The tree was grown by Ward's method.%s", exchange);
    const double unbounded = mw_criterion_of((mw_criterion){.is_log = true}, centres);
    if (isfinite(unbounded))
        MW_TRY(mw_add_number(run, "log_criterion", unbounded));
    MW_TRY(mw_add_number(run, "bounded_log_criterion", mw_criterion_of(job->criterion, centres)));
    MW_TRY(mw_add_count(run, "inversions", count_inversions(&job->tree)));
    return mw_add_procedure(run,
                            "The tree was grown by the logarithmic Ward method, with one case's "
                            "mean share of the total added to each cluster's sum of squares.%s",
                            exchange);
}

static mw_status report(mw_run *run, const analysis *job, const mw_stability *stability)
{
    const mw_cases *cases = &job->cases;
    const mw_partition *partition = &job->candidates.partitions[job->candidates.chosen];
    const bool is_log = job->criterion.is_log;
    mw_centres centres;
    mw_crown crown;
    MW_TRY(mw_find_centres(run, &cases->points, partition, &centres));
    MW_TRY(mw_report_clusters(run, cases, stability, &centres));
    MW_TRY(report_criterion(run, job, &centres));
    MW_TRY(mw_save_clusters(run, cases, partition, &centres, job->criterion));
    MW_TRY(mw_find_crown(run, &job->tree, partition->n_clusters, &crown));
    MW_TRY(mw_report_tree(run, &crown, &cases->units, stability,
                          is_log ? "Rise in the criterion, above the least" : "Ward distance"));
    MW_TRY(mw_add_ward_heatmap(run, cases, &crown));
    MW_TRY(mw_add_ward_plane(run, cases, &crown));
    MW_TRY(mw_report_validation(run, cases, &job->candidates, stability));
    if (!job->options->exchange)
        return MW_OK;
    return mw_report_starts(run, &job->exchanges[job->candidates.chosen],
                            is_log ? 0 : cases->all.loss);
}

mw_status mw_analyse_by_ward(mw_run *run, const mw_data *data, const void *options)
{
    analysis job = {options};
    const mw_cases *cases = &job.cases;
    size_t n_distinct;
    if (run->common->starts.given && !job.options->exchange)
        return mw_fail(run, MW_BAD_USAGE,
                       "the tree has no starts. Add --exchange, or leave out --starts");
    MW_TRY(mw_read_ward_cases(run, data, job.options, &job.cases));
    MW_TRY(mw_list_candidates(run, cases, job.options->k, &job.candidates));
    if (job.options->criterion == MW_WARD_LOG)
        job.criterion = (mw_criterion){true, cases->all.loss / cases->n_cases};
    mw_begin_stage(run, "tree");
    MW_TRY(mw_find_ward_twins(run, &cases->points, &job.twins));
    MW_TRY(
        mw_grow_ward_tree(run, &cases->points, job.twins, job.criterion, &job.tree, &n_distinct));
    MW_TRY(cut_candidates(run, &job));

    mw_stability stability = mw_plan_stability(cases, &job.candidates, job.options->resampling);
    stability.refit = refit;
    stability.problem = &job;
    MW_TRY(mw_assess_stability(run, &stability));
    return report(run, &job, &stability);
}
