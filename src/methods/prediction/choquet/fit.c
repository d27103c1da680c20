#include "core/result.h"
#include "methods/prediction/choquet/actions.h"
#include "methods/prediction/choquet/doubts.h"
#include "methods/prediction/choquet/given.h"
#include "methods/prediction/choquet/summary.h"
#include "methods/prediction/choquet/validation.h"
#include "methods/prediction/classifier/assessment.h"

#include <math.h>

enum { MOST_CRITERIA_IN_FULL = 10, MOST_FREE_WEIGHTS = 4096 };

static mw_status read_problem(mw_run *run, const mw_data *data, const mw_choquet_options *options,
                              mw_frame *frame, mw_utility_problem *problem)
{
    if (!run->common->target && !options->measure)
        return mw_fail(run, MW_BAD_USAGE,
                       "name the column of scores or classes with --target, or give weights with "
                       "--measure");
    if (!run->common->target && (run->common->cv || options->range || options->order))
        return mw_fail(run, MW_BAD_USAGE, "--cv, --range and --order need a --target. Name one");
    *problem = (mw_utility_problem){0};
    MW_TRY(mw_read_frame(run, data, &(mw_frame_rules){.binary_words = true}, frame));
    MW_TRY(mw_read_criteria(run, frame, options, &problem->criteria));
    if (options->measure)
        MW_TRY(mw_read_measure(run, options, frame->variable_names, &problem->given));
    if (!frame->target)
        return MW_OK;
    return mw_read_ordered_target(run, frame, options, &problem->criteria, &problem->target);
}

static mw_status make_plan(mw_run *run, const mw_choquet_options *options, size_t m,
                           mw_utility_plan *plan)
{
    if (options->k.count > 1)
        return mw_fail(run, MW_BAD_USAGE, "--k takes one number or one range. Give, say, 2 or 1:3");
    const size_t usual = m <= MOST_CRITERIA_IN_FULL ? m : 2;
    const bool has_k = options->k.count == 1;
    *plan = (mw_utility_plan){
        .kind = {.model = options->model,
                 .is_monotone = options->monotone || options->model == MW_CHOQUET_INTEGRAL,
                 .k = m,
                 .smoothing = options->smoothing,
                 .is_given = options->measure != NULL},
        .least_k = has_k ? MW_MIN((size_t)options->k.range[0].from, m) : usual,
        .most_k = has_k ? MW_MIN((size_t)options->k.range[0].to, m) : usual,
    };
    const size_t n_free = mw_count_free_weights(m, plan->most_k);
    if (n_free > MOST_FREE_WEIGHTS)
        return mw_fail(run, MW_BAD_USAGE,
                       "--k %zu on %zu criteria has %zu free weights, and the limit is %d. Lower "
                       "--k, or choose fewer --columns",
                       plan->most_k, m, n_free, MOST_FREE_WEIGHTS);
    return MW_OK;
}

static mw_status settle_additivity(mw_run *run, const mw_utility_problem *problem,
                                   mw_utility_plan *plan)
{
    const size_t count = plan->most_k - plan->least_k + 1;
    double errors[MW_CHOQUET_MAX_CRITERIA];
    int32_t sizes[MW_CHOQUET_MAX_CRITERIA], is_chosen[MW_CHOQUET_MAX_CRITERIA];
    MW_TRY(mw_choose_additivity(run, problem, problem->target.scored, plan, errors));
    MW_TRY(mw_add_count(run, "k", plan->kind.k));
    if (count == 1)
        return MW_OK;
    for (size_t c = 0; c < count; c++) {
        sizes[c] = (int32_t)(plan->least_k + c);
        is_chosen[c] = plan->least_k + c == plan->kind.k;
    }
    MW_TRY(mw_begin_table(run, "selection", count));
    MW_TRY(mw_add_integer_column(run, "k", sizes, 0));
    MW_TRY(mw_add_column(run, "cv_rmse", errors, 1));
    MW_TRY(mw_add_integer_column(run, "chosen", is_chosen, 0));
    MW_TRY(mw_add_procedure(run, "k was chosen from %zu to %zu by 5-fold cross-validation.",
                            plan->least_k, plan->most_k));
    return mw_add_view(run, &(mw_view){.kind = "selection",
                                       .title = "How many criteria interact?",
                                       .caption = "The error on held-out rows when at most k "
                                                  "criteria may interact.",
                                       .tables = MW_LABELS_OF("selection"),
                                       .settings = MW_SETTINGS({"y", .text = "cv_rmse"})});
}

static const char *name_model(mw_utility_kind kind)
{
    if (kind.model == MW_CHOQUET_INTEGRAL)
        return "Choquet integral";
    return kind.is_monotone ? "monotone weighted DNF" : "weighted DNF";
}

static mw_status describe_method(mw_run *run, const mw_criteria *criteria, mw_utility_kind kind)
{
    if (criteria->has_common_scale)
        MW_TRY(mw_add_procedure(run, "All criteria were read on a scale from %g to %g.",
                                criteria->low, criteria->high));
    else
        MW_TRY(mw_add_procedure(run, "Each criterion was scaled to run from 0 at its worst value "
                                     "to 1 at its best."));
    if (kind.is_given)
        return mw_add_procedure(run, "A %s with given weights was evaluated.", name_model(kind));
    return mw_add_procedure(run,
                            "A %s in which up to %zu criteria may interact was fitted by "
                            "constrained least squares%s.",
                            name_model(kind), kind.k,
                            kind.smoothing > 0 ? ", smoothed towards additive weights" : "");
}

static mw_status report_fit(mw_run *run, const mw_ordered_target *target, mw_utility_kind kind,
                            const mw_utility *model, const double *scores)
{
    const double rmse = mw_rmse_of_scores(target, scores, 1);
    const double unexplained = pow(rmse / mw_spread_of_scores(target), 2);
    const double fit = MW_MAX(1 - unexplained, 0);
    MW_TRY(mw_add_number(run, "loss", rmse * rmse * (double)target->scored.count));
    MW_TRY(mw_add_number(run, "fit", fit));
    MW_TRY(mw_add_number(run, "rmse", rmse));
    MW_TRY(mw_add_number(run, "intercept", model->intercept));
    MW_TRY(mw_add_number(run, "slope", model->slope));
    return mw_add_finding(run, "The %s explains %.1f%% of the variance of %s (RMSE %.4g).",
                          name_model(kind), 100 * fit, target->name, rmse);
}

static mw_status report_rows(mw_run *run, const mw_frame *frame, const mw_ordered_target *target,
                             const mw_appraisal *appraisal)
{
    MW_TRY(mw_add_appraisal(run, frame->labels, target->classes.labels, appraisal));
    if (!target->scores)
        return MW_OK;
    MW_TRY(mw_add_column_with_gaps(run, "observed", target->scores, 1));
    return mw_add_view(
        run,
        &(mw_view){.kind = "scatter",
                   .title = "Target against utility",
                   .caption = "Each point is a row. A class that is a word stands at its rank.",
                   .tables = MW_LABELS_OF("predictions"),
                   .settings = MW_SETTINGS({"x", .text = "utility"}, {"y", .text = "observed"},
                                           {"y-title", .text = target->name})});
}

static mw_status report_best_row(mw_run *run, const mw_frame *frame, const double *utilities)
{
    size_t best = 0;
    for (size_t i = 1; i < frame->n_rows; i++)
        best = utilities[i] > utilities[best] ? i : best;
    return mw_add_finding(run, "With the given weights, row %s has the highest utility, %.4g.",
                          frame->labels.text[best], utilities[best]);
}

mw_status mw_choquet_fit(mw_run *run, const mw_data *data, const void *options)
{
    mw_frame frame;
    mw_utility_problem problem;
    mw_utility_plan plan;
    MW_TRY(read_problem(run, data, options, &frame, &problem));
    MW_TRY(make_plan(run, options, frame.n_variables, &plan));
    if (!plan.kind.is_given)
        MW_TRY(settle_additivity(run, &problem, &plan));

    const mw_ordered_target *target = &problem.target;
    const mw_row_choice all = {frame.n_rows};
    mw_utility model;
    mw_appraisal appraisal;
    MW_TRY(mw_learn_utility(run, &problem, plan.kind, frame.target ? target->scored : all, &model));
    MW_TRY(mw_appraise(run, &model, problem.criteria.values, all, &appraisal));
    MW_TRY(mw_save_utility(run, &model, frame.variable_names));

    MW_TRY(describe_method(run, &problem.criteria, plan.kind));
    if (frame.target) {
        MW_TRY(report_fit(run, target, plan.kind, &model, appraisal.scores));
        MW_TRY(mw_warn_of_doubtful_weights(run, &problem, plan.kind, &model, appraisal.scores));
    } else {
        MW_TRY(report_best_row(run, &frame, appraisal.utilities));
    }
    MW_TRY(mw_report_measure(run, &model, frame.variable_names, plan.kind.k));
    MW_TRY(report_rows(run, &frame, target, &appraisal));
    const bool has_classes = model.grading.n_classes > 0;
    if (has_classes)
        MW_TRY(mw_report_grading(run, &model.grading, target));
    if (run->common->cv)
        return mw_compare_models(run, &problem, &plan, options);
    return has_classes ? mw_assess_classes(run, &target->classes, &appraisal.verdicts, "training_",
                                           "On the training cases")
                       : MW_OK;
}
