#include "core/result.h"
#include "methods/prediction/classifier/assessment.h"
#include "methods/prediction/fold_change/actions.h"
#include "methods/prediction/fold_change/bound.h"
#include "methods/prediction/fold_change/fold_change.h"
#include "methods/prediction/fold_change/report.h"
#include "methods/prediction/fold_change/saved.h"
#include "methods/prediction/fold_change/search.h"

enum { USUAL_CONJUNCTION = 5 };

static mw_status read_options(mw_run *run, const mw_fold_change_options *options,
                              mw_fc_problem *problem)
{
    const char *threshold = options->threshold ? options->threshold : "1";
    *problem = (mw_fc_problem){.has_pairs = options->rules != MW_FOLD_CHANGE_RAYS,
                               .has_rays = options->rules != MW_FOLD_CHANGE_PAIRS,
                               .is_conjunction = options->vote == MW_FOLD_CHANGE_CONJUNCTION,
                               .searches_threshold = mw_same_ignoring_case(threshold, "search")};
    if (!problem->searches_threshold &&
        !(mw_parse_number(threshold, &problem->threshold) && problem->threshold >= 1e-100 &&
          problem->threshold <= 1e100))
        return mw_fail(run, MW_BAD_USAGE,
                       "--threshold must be a fold change above 0, such as 1 or 0.5, or the word "
                       "search, not \"%.100s\"",
                       threshold);
    if (!options->log_scale && options->log_base != 2)
        return mw_fail(run, MW_BAD_USAGE, "--log-base describes logged values. Add --log-scale");
    MW_TRY(mw_check_repeats(run, options->repeats, options->common.cv > 0));
    problem->size = options->size.given       ? (size_t)options->size.value
                    : problem->is_conjunction ? USUAL_CONJUNCTION
                                              : 1;
    return mw_record_option(run,
                            (mw_value){"size", MW_VALUE_INTEGER, .number = (double)problem->size});
}

static mw_status check_size(mw_run *run, const mw_frame *frame, const mw_fc_problem *problem)
{
    const char *source = mw_source_name(frame->data);
    if (frame->n_variables < 2 && !problem->has_rays)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has only one variable, and a fold change needs two. Give more, or use "
                       "--rules rays",
                       source);
    if (frame->n_variables > MW_FC_MOST_GENES || problem->classes.n_known > MW_FC_MOST_CASES)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has %zu cases and %zu variables, and the limit for each is %d. Keep "
                       "fewer, with --where or --columns",
                       source, problem->classes.n_known, frame->n_variables, MW_FC_MOST_GENES);
    return MW_OK;
}

static mw_status check_ensemble(mw_run *run, const mw_frame *frame, const mw_fc_problem *problem,
                                const mw_fc_ensemble *ensemble)
{
    if (ensemble->size == 0)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: no two variables have a positive ratio in any case, so there is no "
                       "threshold to take. Give --threshold a number",
                       mw_source_name(frame->data));
    if (ensemble->size < problem->size && !problem->is_conjunction)
        return mw_warn(run, "The variables allow only %zu rule%s, not %zu.", ensemble->size,
                       mw_plural(ensemble->size), problem->size);
    return MW_OK;
}

static mw_status describe_compression(mw_run *run, const mw_fc_problem *problem,
                                      const mw_fc_ensemble *ensemble, const mw_verdicts *fitted,
                                      mw_fc_compression *scheme)
{
    const mw_classes *classes = &problem->classes;
    const double n = (double)problem->profiles.genes.count;
    *scheme = (mw_fc_compression){.n_cases = classes->n_known,
                                  .n_rules = ensemble->size,
                                  .n_choices =
                                      problem->has_pairs * n * (n - 1) / 2 + problem->has_rays * n,
                                  .is_conjunction = ensemble->is_conjunction};
    bool *is_source;
    MW_NEW(run, is_source, classes->n_rows);
    for (const mw_fc_rule *rule = ensemble->rules; rule < ensemble->rules + ensemble->size; rule++)
        if (rule->source != MW_MISSING_CODE) {
            is_source[rule->source] = true;
            scheme->needs_classes |= rule->class == 0 && !mw_fc_is_ray(rule);
        }
    for (const int32_t *row = classes->known; row < classes->known + classes->n_known; row++)
        scheme->n_errors += !is_source[*row] && fitted->predicted[*row] != classes->of_row[*row];
    return MW_OK;
}

static mw_status add_bound(mw_run *run, const mw_fc_problem *problem,
                           const mw_fc_ensemble *ensemble, const mw_verdicts *fitted, double delta)
{
    mw_fc_compression scheme;
    MW_TRY(describe_compression(run, problem, ensemble, fitted, &scheme));
    const double bound = mw_fc_compression_bound(scheme, delta);
    MW_TRY(mw_add_number(run, "compression_bound", bound));
    MW_TRY(mw_add_count(run, "compression_errors", scheme.n_errors));
    return mw_add_finding(run,
                          "With %g%% confidence the error rate on new cases is at most %.1f%%, by "
                          "the sample compression bound%s.",
                          100 * (1 - delta), 100 * bound,
                          bound < 0.5 ? "" : ", which so few cases leave too loose to be of use");
}

mw_status mw_fc_fit(mw_run *run, const mw_data *data, const void *fit_options)
{
    const mw_fold_change_options *options = fit_options;
    mw_fc_problem problem;
    mw_classes *classes = &problem.classes;
    mw_frame frame;
    MW_TRY(read_options(run, options, &problem));
    MW_TRY(mw_read_frame(run, data, NULL, &frame));
    MW_TRY(mw_read_classes(run, frame.data, frame.target,
                           (mw_class_rules){.two_only = true, .positive = options->positive},
                           classes));
    MW_TRY(mw_warn_of_repeated_ids(run, frame.data, frame.id, classes, "Average any replicates"));
    MW_TRY(check_size(run, &frame, &problem));
    MW_TRY(mw_fc_take_profiles(run, &frame, options->log_scale ? options->log_base : 0,
                               &problem.profiles));

    const bool validates = options->common.cv > 0;
    mw_folds folds;
    mw_fc_ensemble ensemble;
    mw_verdicts fitted, held_out;
    if (validates)
        MW_TRY(mw_deal_class_folds(run, classes, options->common.cv, options->repeats, &folds));
    MW_TRY(mw_fc_learn(run, &problem, validates ? &folds : NULL, &ensemble, &held_out));
    MW_TRY(check_ensemble(run, &frame, &problem, &ensemble));
    MW_TRY(mw_new_verdicts(run, 1, frame.n_rows, 2, &fitted));
    mw_fc_vote(&problem.profiles, &ensemble, NULL, &fitted);

    MW_TRY(mw_fc_report_rules(run, &problem, frame.labels, &ensemble));
    MW_TRY(mw_add_predictions(run, frame.labels, classes->labels, &fitted));
    MW_TRY(mw_add_number(run, "training_accuracy", mw_accuracy(classes, &fitted)));
    MW_TRY(validates ? mw_assess_folds(run, classes, &folds, &held_out)
                     : mw_assess_classes(run, classes, &fitted, "training_",
                                         "On the training cases, which flatter the rules that "
                                         "they chose (--cv 10 does not)"));
    MW_TRY(add_bound(run, &problem, &ensemble, &fitted, options->delta));
    return mw_fc_save(run, &problem.profiles, &ensemble);
}
