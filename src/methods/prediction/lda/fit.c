#include "core/result.h"
#include "methods/prediction/classifier/assessment.h"
#include "methods/prediction/lda/actions.h"
#include "methods/prediction/lda/problem.h"
#include "methods/prediction/lda/report.h"
#include "methods/prediction/lda/saved.h"

enum { TRAINING, LEFT_OUT, NESTED, N_ERRORS };

typedef struct outcome {
    mw_lda_choice choice;
    mw_lda_analysis whole, kept; /* before and after deleting cases */
    mw_verdicts fitted, left_out;
} outcome;

static mw_status learn(mw_run *run, const mw_lda_problem *problem, outcome *found)
{
    const mw_lda_data *data = &problem->data;
    const mw_classes *classes = &data->classes;
    const mw_lda_list rows = {classes->n_known, classes->known};
    const mw_lda_choice *choice = &found->choice;
    MW_TRY(mw_lda_choose(run, problem, rows, &found->choice));
    MW_TRY(mw_lda_analyse(run, data, rows, choice->variables, &found->whole));
    MW_TRY(mw_lda_check_model(run, data, &found->whole.model));
    found->kept = found->whole;
    if (choice->rows.count < rows.count)
        MW_TRY(mw_lda_analyse(run, data, choice->rows, choice->variables, &found->kept));
    MW_TRY(mw_lda_left_out_verdicts(run, &found->kept, classes->n_rows, &found->left_out));
    MW_TRY(mw_new_verdicts(run, 1, classes->n_rows, classes->labels.count, &found->fitted));
    return mw_lda_classify(run, &found->kept.model, data->cases.variables, NULL, &found->fitted);
}

static mw_status add_left_out(mw_run *run, const mw_lda_data *data, const outcome *found)
{
    const mw_labels classes = data->classes.labels;
    const mw_lda_list rows = found->choice.rows;
    int32_t *columns;
    mw_verdicts verdicts;
    MW_TRY(mw_new_verdicts(run, 1, rows.count, classes.count, &verdicts));
    for (size_t i = 0; i < rows.count; i++) {
        const size_t row = (size_t)rows.items[i];
        verdicts.predicted[i] = found->left_out.predicted[row];
        for (size_t k = 0; k < classes.count; k++)
            verdicts.probabilities[i * classes.count + k] =
                found->left_out.probabilities[row * classes.count + k];
    }
    MW_TRY(mw_lda_begin_case_table(run, "leave-one-out", data, &found->kept.sample, &columns));
    return mw_add_verdict_columns(run, classes, &verdicts);
}

static mw_status compare_errors(mw_run *run, const double errors[N_ERRORS])
{
    MW_TRY(mw_add_number(run, "nested_error", errors[NESTED]));
    MW_TRY(mw_add_finding(run,
                          "Expect an error of %.1f%% on new cases: that is the nested estimate, "
                          "with the search repeated inside each fold. Leave-one-out after the "
                          "search gives %.1f%%, which tends to be optimistic.",
                          100 * errors[NESTED], 100 * errors[LEFT_OUT]));
    MW_TRY(mw_begin_labelled_table(
        run, "errors", MW_LABELS_OF("training", "leave-one-out (optimistic)", "nested")));
    MW_TRY(mw_add_column(run, "error", errors, 1));
    return mw_add_view(
        run, &(mw_view){.kind = "bars",
                        .title = "Error after the search",
                        .caption = "Only the nested error comes from cases that took no part in "
                                   "the search.",
                        .tables = MW_LABELS_OF("errors"),
                        .settings = MW_SETTINGS({"x-title", .text = "Error rate"})});
}

static mw_status assess(mw_run *run, const mw_lda_problem *problem, const outcome *found)
{
    const mw_lda_options *options = problem->options;
    const mw_classes *classes = &problem->data.classes;
    double errors[N_ERRORS] = {1 - mw_accuracy(classes, &found->fitted),
                               1 - mw_accuracy(classes, &found->left_out)};
    MW_TRY(mw_add_count(run, "variables", found->kept.space.rows.n_rows));
    MW_TRY(mw_add_number(run, "training_error", errors[TRAINING]));
    MW_TRY(mw_add_number(run, "loo_error", errors[LEFT_OUT]));
    if (!mw_lda_has_folds(options))
        return mw_assess_classes(run, classes, &found->left_out, "loo_",
                                 "In leave-one-out cross-validation");
    mw_folds folds;
    mw_verdicts held_out;
    MW_TRY(mw_record_option(
        run, (mw_value){"cv", MW_VALUE_INTEGER, .number = (double)problem->n_folds}));
    MW_TRY(mw_deal_class_folds(run, classes, (int)problem->n_folds, options->repeats, &folds));
    MW_TRY(mw_lda_cross_validate(run, problem, &folds, &held_out));
    errors[NESTED] = 1 - mw_accuracy(classes, &held_out);
    if (mw_lda_searches(options))
        MW_TRY(compare_errors(run, errors));
    MW_TRY(mw_assess_folds(run, classes, &folds, &held_out));
    return mw_add_number(run, "loo_accuracy", mw_accuracy(classes, &found->left_out));
}

mw_status mw_lda_fit(mw_run *run, const mw_data *input, const void *fit_options)
{
    const mw_lda_options *options = fit_options;
    const mw_lda_curving curving = mw_lda_curving_of(options);
    mw_lda_problem problem;
    const mw_lda_data *data = &problem.data;
    outcome found;
    MW_TRY(mw_lda_pose_problem(run, input, options, &problem));
    MW_TRY(learn(run, &problem, &found));

    MW_TRY(mw_add_predictions(run, data->cases.labels, data->classes.labels, &found.fitted));
    MW_TRY(add_left_out(run, data, &found));
    if (data->cases.curves.count > 0)
        MW_TRY(mw_lda_add_sections(run, data, &curving));
    MW_TRY(
        mw_add_procedure(run,
                         "%zu cases in %zu classes were analysed by linear discriminant analysis, "
                         "with a pooled covariance and %s priors, which leave-one-out held fixed.",
                         data->classes.n_known, data->classes.labels.count,
                         data->has_equal_priors ? "equal" : "proportional"));
    MW_TRY(mw_lda_add_discriminants(run, data, &found.kept));
    MW_TRY(mw_lda_add_searches(run, &problem, &found.choice));
    MW_TRY(assess(run, &problem, &found));
    MW_TRY(mw_lda_add_influence(run, data, &found.whole, &found.choice));
    MW_TRY(mw_lda_add_welch_tests(run, data, &found.whole.sample, &found.kept.sample));
    return mw_lda_save(run, &data->cases, &curving, &found.kept.model);
}
