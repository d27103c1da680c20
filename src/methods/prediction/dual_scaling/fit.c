#include "core/result.h"
#include "methods/clustering/partition/profiles.h"
#include "methods/prediction/classifier/assessment.h"
#include "methods/prediction/dual_scaling/actions.h"
#include "methods/prediction/dual_scaling/clustering.h"
#include "methods/prediction/dual_scaling/summary.h"

#include <string.h>

typedef struct analysis {
    const mw_dual_scaling_options *options;
    mw_frame frame;
    mw_mixed_table table;
    mw_classes classes; /* for clustering, all rows are `known`, and `of_row` comes later */
} analysis;

static mw_status check_options(mw_run *run, const mw_dual_scaling_options *options)
{
    for (int b = 1; b < options->breaks.count; b++)
        if (options->breaks.value[b] <= options->breaks.value[b - 1])
            return mw_fail(run, MW_BAD_USAGE, "--breaks must rise. Give, say, 0,4,11,15");
    if (!run->common->target && (run->common->cv || options->positive))
        return mw_fail(run, MW_BAD_USAGE, "--cv and --positive need classes. Name a --target");
    return MW_OK;
}

static mw_status read_classes(mw_run *run, analysis *job)
{
    const mw_frame *frame = &job->frame;
    if (!frame->target) {
        static const char *const clusters[] = {"1", "2"};
        int32_t *all;
        MW_NEW_UNSET(run, all, frame->n_rows);
        for (size_t i = 0; i < frame->n_rows; i++)
            all[i] = (int32_t)i;
        job->classes =
            (mw_classes){.labels = {2, clusters}, .n_known = frame->n_rows, .known = all};
        return mw_add_labels_part(run, "classes", job->classes.labels);
    }
    MW_TRY(mw_read_classes(run, frame->data, frame->target,
                           (mw_class_rules){.positive = job->options->positive}, &job->classes));
    if (job->classes.labels.count > MW_DUAL_SCALING_MAX_CLASSES)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: the target \"%.100s\" has %zu classes, and the limit is %d, since each "
                       "pair needs a classifier. Merge some",
                       mw_source_name(frame->data), frame->target->name, job->classes.labels.count,
                       MW_DUAL_SCALING_MAX_CLASSES);
    return MW_OK;
}

/* Bins by these rows alone, and readies a model to learn from them. */
static mw_status down_grade(mw_run *run, const analysis *job, size_t n_rows, const int32_t *rows,
                            mw_dual_model *model, mw_coded_rows *training)
{
    int32_t *cells;
    *model = (mw_dual_model){.n_classes = job->classes.labels.count,
                             .smoothing = job->options->smoothing};
    MW_TRY(mw_choose_bins(run, &job->table, job->options, n_rows, rows, &model->binning));
    MW_TRY(mw_categorise(run, &job->table, &model->binning, &cells));
    *training = (mw_coded_rows){cells, n_rows, rows, job->classes.of_row};
    return MW_OK;
}

static mw_status require_variation(mw_run *run, const analysis *job, mw_coded_rows training)
{
    const size_t width = job->table.names.count;
    const int32_t *first = training.cells + (size_t)training.rows[0] * width;
    for (size_t i = 1; i < training.count; i++)
        if (memcmp(first, training.cells + (size_t)training.rows[i] * width,
                   width * sizeof *first) != 0)
            return MW_OK;
    return mw_fail(run, MW_BAD_DATA,
                   "%s: all rows fall in the same categories, so nothing tells them apart. Give "
                   "rows that differ, or other --breaks",
                   mw_source_name(job->frame.data));
}

static mw_status classify_fold(mw_run *run, const void *problem, const mw_holdout *split,
                               const mw_verdicts *verdicts)
{
    mw_dual_model model;
    mw_coded_rows training;
    MW_TRY(down_grade(run, problem, split->n_train, split->train, &model, &training));
    MW_TRY(mw_learn_dual_model(run, training, &model));
    return mw_classify_coded(
        run, &model, (mw_coded_rows){training.cells, split->n_test, split->test}, verdicts, NULL);
}

static mw_status assess(mw_run *run, const analysis *job, const mw_verdicts *on_training)
{
    const mw_classes *classes = &job->classes;
    if (!run->common->cv) {
        MW_TRY(mw_assess_classes(run, classes, on_training, "training_", "On the training cases"));
        return mw_report_naive_bayes(run, classes, on_training, "training_");
    }
    mw_folds folds;
    mw_verdicts held_out[MW_DUAL_CLASSIFIERS];
    MW_TRY(mw_add_number(run, "training_accuracy", mw_accuracy(classes, on_training)));
    MW_TRY(mw_deal_class_folds(run, classes, run->common->cv, job->options->repeats, &folds));
    MW_TRY(mw_cross_classify(
        run, &folds, (mw_contest){classes->labels.count, MW_DUAL_CLASSIFIERS, classify_fold, job},
        held_out));
    MW_TRY(mw_assess_folds(run, classes, &folds, held_out));
    return mw_report_naive_bayes(run, classes, held_out, "cv_");
}

static mw_status report_clusters(mw_run *run, const mw_frame *frame, const mw_partition *partition)
{
    int32_t *sizes;
    MW_TRY(mw_count_members(run, partition, &sizes));
    MW_TRY(mw_begin_labelled_table(run, "clusters", frame->labels));
    MW_TRY(mw_add_integer_column(run, "cluster", partition->cluster, 1));
    MW_TRY(mw_add_finding(run, "The rows fall into clusters of %d and %d.", sizes[0], sizes[1]));
    return mw_report_profiles(run, &(mw_profiling){frame->data, frame->unused}, partition);
}

static mw_status describe_method(mw_run *run, const analysis *job)
{
    const int n_breaks = job->options->breaks.count;
    MW_TRY(mw_add_procedure(run,
                            "Numbers were put in up to %d bins %s, and missing values formed a "
                            "category. Categories were scored by dual scaling, and the rows' mean "
                            "scores were cut where %s.",
                            n_breaks ? n_breaks + 1 : job->options->bins,
                            n_breaks ? "at given breaks" : "of about equal frequency",
                            job->frame.target ? "the training error was least"
                                              : "the two sides differed most"));
    if (job->classes.labels.count == 2)
        return MW_OK;
    return mw_add_procedure(run, "Each pair of classes had its own classifier, and a row went to "
                                 "the class whose worst pairwise defeat was mildest.");
}

mw_status mw_dual_scaling_fit(mw_run *run, const mw_data *data, const void *argument)
{
    analysis job = {.options = argument};
    const mw_frame *frame = &job.frame;
    MW_TRY(check_options(run, job.options));
    MW_TRY(mw_read_frame(run, data, &(mw_frame_rules){MW_MIXED_FRAME_RULES}, &job.frame));
    MW_TRY(read_classes(run, &job));
    MW_TRY(mw_read_mixed_table(run, frame, job.options->categorical, &job.table));
    MW_TRY(describe_method(run, &job));

    mw_dual_fit fit = {.rows = frame->labels,
                       .variables = job.table.names,
                       .classes = job.classes.labels,
                       .class_title = frame->target ? frame->target->name : "cluster"};
    MW_TRY(
        down_grade(run, &job, job.classes.n_known, job.classes.known, &fit.model, &fit.training));
    MW_TRY(require_variation(run, &job, fit.training));
    if (!frame->target) {
        mw_partition partition;
        MW_TRY(mw_cluster_by_dual_scaling(run, &fit.model, fit.training, job.options->iterations,
                                          &partition));
        MW_TRY(report_clusters(run, frame, &partition));
        fit.training.class_of = partition.cluster;
    }
    MW_TRY(mw_learn_dual_model(run, fit.training, &fit.model));

    mw_verdicts verdicts[MW_DUAL_CLASSIFIERS];

    MW_TRY(mw_name_categories(run, &job.table, &fit.model.binning, &fit.categories));
    MW_TRY(mw_save_dual_model(run, &fit.model, &job.table, fit.categories));
    MW_TRY(mw_predict_coded(run, &fit.model, fit.training.cells, frame->labels, fit.classes,
                            verdicts));
    MW_TRY(mw_report_category_scores(run, &fit));
    MW_TRY(mw_report_cutoffs(run, &fit));
    MW_TRY(mw_report_geometry(run, &fit));
    return frame->target ? assess(run, &job, verdicts) : MW_OK;
}
