#include "methods/prediction/choquet/utility.h"

#include "core/parallel.h"
#include "core/result.h"

#include <math.h>

/* Weights that span less of the target's range than this are taken to be level. */
static const double LEVEL = 1e-7;

/* The rows' scores, brought to 0 to 1 by the model's intercept and slope. */
static mw_status find_unit_scores(mw_run *run, const mw_ordered_target *target, mw_row_choice rows,
                                  mw_utility *model, double **unit)
{
    double *scores, low = INFINITY, high = -INFINITY;
    MW_NEW_UNSET(run, scores, rows.count);
    for (size_t i = 0; i < rows.count; i++) {
        const size_t row = mw_chosen_row(rows, i);
        scores[i] = target->lacks_order ? model->grading.rank[target->classes.of_row[row]] + 1
                                        : target->scores[row];
        low = MW_MIN(low, scores[i]);
        high = MW_MAX(high, scores[i]);
    }
    if (target->has_range) {
        low = target->low;
        high = target->high;
    } else if (low >= 0 && high >= 0.5 && high <= 1) {
        low = 0;
        high = 1;
    }
    model->intercept = low;
    model->slope = high - low;
    for (size_t i = 0; i < rows.count; i++)
        scores[i] = high > low ? (scores[i] - low) / (high - low) : 0;
    *unit = scores;
    return MW_OK;
}

static void compose_line(mw_utility *model, double intercept, double slope)
{
    model->intercept += model->slope * intercept;
    model->slope *= slope;
}

/* Moves the weights of no criterion and of all into the line, which leaves a capacity. */
static void normalise(mw_utility *model)
{
    const size_t m = model->measure.n_criteria, all = mw_count_subsets(m) - 1;
    double *weight = model->measure.weight;
    const double none = weight[0], span = weight[all] - none;
    compose_line(model, none, span > LEVEL ? span : 0);
    for (size_t subset = 0; subset <= all; subset++)
        weight[subset] = span > LEVEL ? (weight[subset] - none) / span
                                      : (double)mw_subset_size(subset) / (double)m;
}

/* Clears what rounding leaves of a broken constraint, so that the weights can be given back. */
static void tidy(const mw_measure *measure, bool is_monotone)
{
    for (size_t subset = 0; subset < mw_count_subsets(measure->n_criteria); subset++) {
        double *weight = &measure->weight[subset];
        *weight = *weight < 1e-12 ? 0 : *weight > 1 - 1e-12 ? 1 : *weight;
        for (size_t bit = 1; is_monotone && bit <= subset; bit *= 2)
            *weight = MW_MAX(*weight, measure->weight[subset & ~bit]);
    }
}

static mw_status learn_weights(mw_run *run, mw_utility_kind kind, bool has_range, mw_matrix degrees,
                               const double *scores, mw_utility *model)
{
    const bool is_integral = kind.model == MW_CHOQUET_INTEGRAL;
    const mw_weight_rules rules = {.model = kind.model,
                                   .k = kind.k,
                                   .is_monotone = kind.is_monotone,
                                   .is_bounded = !is_integral || has_range,
                                   .is_anchored = is_integral && has_range,
                                   .smoothing = kind.smoothing};
    model->measure = (mw_measure){kind.model, degrees.n_columns};
    MW_NEW(run, model->measure.weight, mw_count_subsets(degrees.n_columns));
    MW_TRY(mw_fit_weights(run, &rules, degrees, scores, model->measure.weight));
    if (is_integral)
        normalise(model);
    tidy(&model->measure, kind.is_monotone);
    return MW_OK;
}

/* The best rising line through given utilities is the Choquet integral of that one criterion. */
static mw_status learn_line(mw_run *run, size_t n_rows, const double *utilities,
                            const double *scores, mw_utility *model)
{
    double ends[2];
    MW_TRY(mw_fit_weights(run, &(mw_weight_rules){.k = 1, .is_monotone = true},
                          mw_matrix_view(utilities, n_rows, 1), scores, ends));
    compose_line(model, ends[0], ends[1] - ends[0] > LEVEL ? ends[1] - ends[0] : 0);
    return MW_OK;
}

static mw_status learn_grading(mw_run *run, const mw_classes *classes, mw_row_choice rows,
                               double *utilities, mw_grading *grading)
{
    int32_t *of_row;
    MW_NEW_UNSET(run, of_row, rows.count);
    for (size_t i = 0; i < rows.count; i++) {
        of_row[i] = classes->of_row[mw_chosen_row(rows, i)];
        utilities[i] = mw_clamp_to_unit(utilities[i]);
    }
    return mw_fit_grading(run, rows.count, utilities, of_row, grading);
}

mw_status mw_learn_utility(mw_run *run, const mw_utility_problem *problem, mw_utility_kind kind,
                           mw_row_choice rows, mw_utility *model)
{
    const mw_ordered_target *target = &problem->target;
    const size_t n_classes = target->classes.labels.count;
    *model = (mw_utility){.measure = problem->given, .slope = 1, .grading = {n_classes}};
    MW_TRY(mw_find_scales(run, &problem->criteria, rows, model->scales));
    if (!target->scores)
        return MW_OK;
    mw_matrix degrees;
    double *scores, *utilities;
    MW_TRY(mw_find_degrees(run, model->scales, problem->criteria.values, rows, &degrees));
    MW_TRY(mw_rank_classes(run, target, rows, degrees, &model->grading.rank));
    MW_TRY(find_unit_scores(run, target, rows, model, &scores));
    if (!kind.is_given)
        MW_TRY(learn_weights(run, kind, target->has_range, degrees, scores, model));
    MW_NEW_UNSET(run, utilities, rows.count);
    if (kind.is_given || n_classes > 0)
        MW_TRY(mw_aggregate(run, &model->measure, degrees, utilities));
    if (kind.is_given && !target->has_range)
        MW_TRY(learn_line(run, rows.count, utilities, scores, model));
    if (n_classes > 0)
        MW_TRY(learn_grading(run, &target->classes, rows, utilities, &model->grading));
    mw_release(run, utilities);
    mw_release(run, scores);
    mw_release(run, degrees.values);
    return MW_OK;
}

typedef struct appraising {
    const mw_utility *model;
    mw_matrix values;
    mw_row_choice rows;
    const mw_appraisal *appraisal;
} appraising;

static mw_status appraise_rows(mw_run *run, void *argument, size_t begin, size_t end)
{
    const appraising *job = argument;
    const mw_utility *model = job->model;
    const mw_appraisal *appraisal = job->appraisal;
    const size_t n_classes = model->grading.n_classes;
    const int32_t *index = job->rows.index;
    mw_matrix degrees;
    MW_TRY(mw_find_degrees(run, model->scales,
                           index ? job->values : mw_rows(job->values, begin, end),
                           (mw_row_choice){end - begin, index ? index + begin : NULL}, &degrees));
    MW_TRY(mw_aggregate(run, &model->measure, degrees, appraisal->utilities + begin));
    for (size_t i = begin; i < end; i++)
        appraisal->scores[i] = model->intercept + model->slope * appraisal->utilities[i];
    if (n_classes == 0)
        return MW_OK;
    return mw_grade(run, &model->grading, appraisal->utilities + begin,
                    (mw_verdicts){1, end - begin, n_classes, appraisal->verdicts.predicted + begin,
                                  appraisal->verdicts.probabilities + begin * n_classes});
}

mw_status mw_appraise(mw_run *run, const mw_utility *model, mw_matrix values, mw_row_choice rows,
                      mw_appraisal *appraisal)
{
    *appraisal = (mw_appraisal){0};
    MW_NEW_UNSET(run, appraisal->utilities, rows.count);
    MW_NEW_UNSET(run, appraisal->scores, rows.count);
    if (model->grading.n_classes > 0)
        MW_TRY(mw_new_verdicts(run, 1, rows.count, model->grading.n_classes, &appraisal->verdicts));
    return mw_parallel_for(run, rows.count, 2048, appraise_rows,
                           &(appraising){model, values, rows, appraisal});
}

mw_status mw_add_appraisal(mw_run *run, mw_labels rows, mw_labels classes,
                           const mw_appraisal *appraisal)
{
    if (classes.count > 0)
        MW_TRY(mw_add_predictions(run, rows, classes, &appraisal->verdicts));
    else
        MW_TRY(mw_begin_labelled_table(run, "predictions", rows));
    MW_TRY(mw_add_column(run, classes.count > 0 ? "score" : "prediction", appraisal->scores, 1));
    return mw_add_column(run, "utility", appraisal->utilities, 1);
}
