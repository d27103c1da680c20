#include "methods/prediction/choquet/validation.h"

#include "core/result.h"
#include "methods/prediction/classifier/assessment.h"
#include "numeric/order.h"

#include <math.h>
#include <string.h>

enum { INNER_FOLDS = 5 };
enum { ADDITIVE, CHOQUET, DNF, GIVEN, MOST_RIVALS };

/* Each model's outputs for a row are its score, its class, and the classes' probabilities. */
typedef struct tournament {
    const mw_utility_problem *problem;
    const mw_utility_plan *plans;
    size_t n_plans, n_classes;
} tournament;

static size_t outputs_per_model(const tournament *contest)
{
    return contest->n_classes > 0 ? 2 + contest->n_classes : 1;
}

static mw_status test_models(mw_run *run, const void *argument, const mw_holdout *split,
                             double *outputs)
{
    const tournament *contest = argument;
    const size_t width = outputs_per_model(contest), n_classes = contest->n_classes;
    const mw_row_choice train = {split->n_train, split->train}, test = {split->n_test, split->test};
    for (size_t p = 0; p < contest->n_plans; p++) {
        const size_t mark = mw_mark(run);
        mw_utility_plan plan = contest->plans[p];
        mw_utility model;
        mw_appraisal held_out;
        MW_TRY(mw_choose_additivity(run, contest->problem, train, &plan, NULL));
        MW_TRY(mw_learn_utility(run, contest->problem, plan.kind, train, &model));
        MW_TRY(mw_appraise(run, &model, contest->problem->criteria.values, test, &held_out));
        for (size_t i = 0; i < test.count; i++) {
            double *output = outputs + (i * contest->n_plans + p) * width;
            output[0] = held_out.scores[i];
            if (n_classes == 0)
                continue;
            output[1] = held_out.verdicts.predicted[i];
            memcpy(output + 2, held_out.verdicts.probabilities + i * n_classes,
                   n_classes * sizeof *output);
        }
        mw_rewind(run, mark);
    }
    return MW_OK;
}

/* Scores are stratified by their deciles. */
static mw_status find_deciles(mw_run *run, const mw_utility_problem *problem, mw_row_choice rows,
                              const int32_t **strata)
{
    mw_keyed *ranked;
    int32_t *deciles;
    MW_NEW(run, deciles, problem->criteria.values.n_rows);
    MW_NEW_UNSET(run, ranked, 2 * rows.count);
    for (size_t i = 0; i < rows.count; i++) {
        const size_t row = mw_chosen_row(rows, i);
        ranked[i] = (mw_keyed){problem->target.scores[row], row};
    }
    mw_sort_keyed(ranked, rows.count, ranked + rows.count);
    for (size_t i = 0; i < rows.count; i++)
        deciles[ranked[i].index] = (int32_t)(10 * i / rows.count);
    mw_release(run, ranked);
    *strata = deciles;
    return MW_OK;
}

static mw_status deal_folds(mw_run *run, const mw_utility_problem *problem, mw_row_choice rows,
                            size_t n_folds, size_t n_repeats, mw_folds *folds)
{
    const int32_t *strata = problem->target.classes.of_row;
    if (!strata)
        MW_TRY(find_deciles(run, problem, rows, &strata));
    return mw_deal_folds(run,
                         (mw_fold_plan){.n_rows = problem->criteria.values.n_rows,
                                        .strata = strata,
                                        .n_dealt = rows.count,
                                        .dealt = rows.index,
                                        .n_folds = n_folds,
                                        .n_repeats = n_repeats},
                         folds);
}

mw_status mw_choose_additivity(mw_run *run, const mw_utility_problem *problem, mw_row_choice rows,
                               mw_utility_plan *plan, double *errors)
{
    const size_t count = plan->most_k - plan->least_k + 1;
    plan->kind.k = plan->least_k;
    if (count == 1 || rows.count < 2)
        return MW_OK;
    mw_utility_plan candidates[MW_CHOQUET_MAX_CRITERIA];
    for (size_t c = 0; c < count; c++)
        candidates[c] = (mw_utility_plan){plan->kind, plan->least_k + c, plan->least_k + c};
    mw_folds folds;
    const double negligible = 1e-5 * mw_spread_of_scores(&problem->target);
    double *scores, least = INFINITY;
    MW_TRY(deal_folds(run, problem, rows, INNER_FOLDS, 1, &folds));
    MW_TRY(mw_cross_validate(run, &folds, count, test_models,
                             &(tournament){problem, candidates, count}, &scores));
    for (size_t c = 0; c < count; c++) {
        const double error = mw_rmse_of_scores(&problem->target, scores + c, count);
        if (errors)
            errors[c] = error;
        if (error < least - negligible) {
            least = error;
            plan->kind.k = plan->least_k + c;
        }
    }
    return MW_OK;
}

typedef struct standings {
    double rmse[MOST_RIVALS], accuracy[MOST_RIVALS];
    mw_verdicts verdicts[MOST_RIVALS];
} standings;

static mw_status judge_model(mw_run *run, const tournament *contest, const mw_folds *folds,
                             const double *outputs, size_t p, standings *table)
{
    const mw_ordered_target *target = &contest->problem->target;
    const size_t n_classes = contest->n_classes;
    const size_t stride = contest->n_plans * outputs_per_model(contest);
    outputs += p * outputs_per_model(contest);
    double squares = 0;
    for (size_t repeat = 0; repeat < folds->n_repeats; repeat++)
        squares +=
            pow(mw_rmse_of_scores(target, outputs + repeat * folds->n_rows * stride, stride), 2);
    table->rmse[p] = sqrt(squares / (double)folds->n_repeats);
    if (n_classes == 0)
        return MW_OK;
    mw_verdicts *verdicts = &table->verdicts[p];
    MW_TRY(mw_new_verdicts(run, folds->n_repeats, folds->n_rows, n_classes, verdicts));
    for (size_t i = 0; i < folds->n_repeats * folds->n_rows; i++, outputs += stride) {
        verdicts->predicted[i] = isnan(outputs[1]) ? MW_MISSING_CODE : (int32_t)outputs[1];
        memcpy(verdicts->probabilities + i * n_classes, outputs + 2, n_classes * sizeof *outputs);
    }
    table->accuracy[p] = mw_accuracy(&target->classes, verdicts);
    return MW_OK;
}

static mw_status report_standings(mw_run *run, const tournament *contest, const standings *table,
                                  const char *folds_name)
{
    const char *const names[] = {"additive", "choquet",
                                 contest->plans[DNF].kind.is_monotone ? "monotone dnf" : "dnf",
                                 "given"};
    MW_TRY(mw_begin_labelled_table(run, "comparison", (mw_labels){contest->n_plans, names}));
    MW_TRY(mw_add_column(run, "cv_rmse", table->rmse, 1));
    if (contest->n_classes > 0)
        MW_TRY(mw_add_column(run, "cv_accuracy", table->accuracy, 1));
    MW_TRY(mw_add_finding(run,
                          "In %s the RMSE is %.4g for the Choquet integral and %.4g for the "
                          "weighted DNF, against %.4g for additive weights.",
                          folds_name, table->rmse[CHOQUET], table->rmse[DNF],
                          table->rmse[ADDITIVE]));
    return mw_add_view(
        run, &(mw_view){.kind = "bars",
                        .title = "Do interactions help?",
                        .caption = "Each model's error on held-out rows, in the same folds. "
                                   "Interactions earn their place if it is below the additive one.",
                        .tables = MW_LABELS_OF("comparison"),
                        .settings = MW_SETTINGS({"value", .text = "cv_rmse"},
                                                {"x-title", .text = "Cross-validated RMSE"})});
}

mw_status mw_compare_models(mw_run *run, const mw_utility_problem *problem,
                            const mw_utility_plan *plan, const mw_choquet_options *options)
{
    const mw_ordered_target *target = &problem->target;
    const double smoothing = options->smoothing;
    const mw_utility_plan plans[] = {
        [ADDITIVE] = {{MW_CHOQUET_INTEGRAL, true}, 1, 1},
        [CHOQUET] = {{MW_CHOQUET_INTEGRAL, true, .smoothing = smoothing},
                     plan->least_k,
                     plan->most_k},
        [DNF] = {{MW_WEIGHTED_DNF, options->monotone, .smoothing = smoothing},
                 plan->least_k,
                 plan->most_k},
        [GIVEN] = {plan->kind, 1, 1},
    };
    const size_t own = plan->kind.is_given                   ? GIVEN
                       : plan->kind.model == MW_WEIGHTED_DNF ? DNF
                                                             : CHOQUET;
    const tournament contest = {problem, plans, own == GIVEN ? MOST_RIVALS : GIVEN,
                                target->classes.labels.count};
    mw_folds folds;
    double *outputs;
    standings table = {0};
    const char *name;
    MW_TRY(deal_folds(run, problem, target->scored, (size_t)run->common->cv,
                      (size_t)options->repeats, &folds));
    MW_TRY(mw_cross_validate(run, &folds, contest.n_plans * outputs_per_model(&contest),
                             test_models, &contest, &outputs));
    for (size_t p = 0; p < contest.n_plans; p++)
        MW_TRY(judge_model(run, &contest, &folds, outputs, p, &table));
    MW_TRY(mw_name_folds(run, &folds, &name));
    MW_TRY(report_standings(run, &contest, &table, name));
    MW_TRY(mw_add_number(run, "cv_rmse", table.rmse[own]));
    if (contest.n_classes > 0)
        return mw_assess_folds(run, &target->classes, &folds, &table.verdicts[own]);
    MW_TRY(mw_add_count(run, "cv_folds", folds.n_folds));
    return mw_add_procedure(run, "The models were compared by %s.", name);
}
