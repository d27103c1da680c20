#include "methods/prediction/fold_change/report.h"

#include "core/result.h"

#include <math.h>

enum { THRESHOLD, SCORE, SENSITIVITY, SPECIFICITY, N_FIGURES };

static void measure_rule(const mw_fc_problem *problem, const mw_fc_rule *rule,
                         double figures[N_FIGURES])
{
    const mw_classes *classes = &problem->classes;
    double n_right[2] = {0, 0};
    for (size_t i = 0; i < classes->n_known; i++) {
        const size_t row = (size_t)classes->known[i];
        const int32_t class = classes->of_row[row];
        n_right[class] += mw_fc_votes_positive(&problem->profiles, rule, row) == class;
    }
    const double n_negatives = (double)classes->sizes[0], n_positives = (double)classes->sizes[1];
    const double n_pairs = n_negatives * n_positives;
    figures[THRESHOLD] = rule->threshold;
    figures[SCORE] = fabs(n_right[1] * n_negatives + n_right[0] * n_positives - n_pairs) / n_pairs;
    figures[SENSITIVITY] = n_right[1] / n_positives;
    figures[SPECIFICITY] = n_right[0] / n_negatives;
}

static mw_status word_rule(mw_run *run, const mw_fc_profiles *profiles, const mw_fc_rule *rule,
                           const char **text)
{
    const char *numerator = profiles->genes.text[rule->numerator];
    const char *denominator = profiles->genes.text[rule->denominator];
    const double t = rule->threshold;
    if (mw_fc_is_ray(rule))
        return mw_format(run, text, "%s ≥ %.6g", numerator, t);
    if (fabs(t - 1) <= mw_fc_slack(profiles))
        return mw_format(run, text, "%s ≥ %s", numerator, denominator);
    if (profiles->log_base == 0)
        return mw_format(run, text, "%s ≥ %.4g × %s", numerator, t, denominator);
    return mw_format(run, text, "%s ≥ %s %s %.4g (a fold change of %.4g)", numerator, denominator,
                     t > 1 ? "+" : "−", fabs(log(t) / log(profiles->log_base)), t);
}

static mw_status add_rules_table(mw_run *run, const mw_fc_problem *problem,
                                 const mw_fc_ensemble *ensemble)
{
    const size_t size = ensemble->size;
    int32_t *numerators, *denominators, *classes;
    double(*figures)[N_FIGURES];
    MW_NEW(run, numerators, size);
    MW_NEW(run, denominators, size);
    MW_NEW(run, classes, size);
    MW_NEW(run, figures, size);
    for (size_t r = 0; r < size; r++) {
        const mw_fc_rule *rule = &ensemble->rules[r];
        numerators[r] = rule->numerator;
        denominators[r] = mw_fc_is_ray(rule) ? MW_MISSING_CODE : rule->denominator;
        classes[r] = rule->class;
        measure_rule(problem, rule, figures[r]);
    }
    MW_TRY(mw_begin_table(run, "rules", size));
    MW_TRY(mw_add_text_column(run, "numerator", numerators, problem->profiles.genes));
    MW_TRY(mw_add_text_column(run, "denominator", denominators, problem->profiles.genes));
    MW_TRY(mw_add_column(run, "threshold", *figures + THRESHOLD, N_FIGURES));
    MW_TRY(mw_add_column(run, "score", *figures + SCORE, N_FIGURES));
    MW_TRY(mw_add_class_column(run, "class", classes, size, problem->classes.labels));
    MW_TRY(mw_add_column(run, "sensitivity", *figures + SENSITIVITY, N_FIGURES));
    MW_TRY(mw_add_column(run, "specificity", *figures + SPECIFICITY, N_FIGURES));
    return mw_add_view(
        run, &(mw_view){.kind = "table",
                        .title = "Rules",
                        .caption = "A rule votes for its class where numerator ≥ threshold × "
                                   "denominator, and for the other class elsewhere. The score is "
                                   "|TPR − FPR| on the training cases.",
                        .tables = MW_LABELS_OF("rules"),
                        .settings = MW_SETTINGS({"columns", .text = "numerator,denominator,"
                                                                    "threshold,class,score"})});
}

/* The stretch of the boundary that lies among the points, or else spans their denominators. */
static mw_status add_boundary(mw_run *run, const mw_fc_problem *problem, const mw_fc_rule *rule)
{
    const mw_fc_profiles *profiles = &problem->profiles;
    const bool is_logged = profiles->log_base != 0;
    const double slope = is_logged ? 1 : rule->threshold;
    const double offset = is_logged ? log(rule->threshold) / log(profiles->log_base) : 0;
    double span[2] = {INFINITY, -INFINITY}, reach[2] = {INFINITY, -INFINITY};
    for (size_t i = 0; i < problem->classes.n_rows; i++) {
        const double x = mw_number_at(&profiles->given[rule->denominator], i);
        const double crossing =
            (mw_number_at(&profiles->given[rule->numerator], i) - offset) / slope;
        span[0] = fmin(span[0], x);
        span[1] = fmax(span[1], x);
        reach[0] = fmin(reach[0], crossing);
        reach[1] = fmax(reach[1], crossing);
    }
    const double shared[2] = {fmax(span[0], reach[0]), fmin(span[1], reach[1])};
    const double *x = shared[0] < shared[1] ? shared : span;
    MW_TRY(mw_begin_table(run, "boundary", 2));
    MW_TRY(mw_add_column(run, "numerator", (double[]){slope * x[0] + offset, slope * x[1] + offset},
                         1));
    return mw_add_column(run, "denominator", x, 1);
}

static mw_status plot_ray(mw_run *run, const mw_fc_profiles *profiles, const mw_fc_rule *rule)
{
    char level[MW_NUMBER_TEXT_SIZE];
    mw_format_number(rule->threshold, level);
    return mw_add_view(
        run, &(mw_view){.kind = "histogram",
                        .title = "The best rule",
                        .caption = "The rule holds for the cases on and to the right of the line.",
                        .tables = MW_LABELS_OF("best-rule"),
                        .settings = MW_SETTINGS(
                            {"value", .text = "numerator"}, {"color", .text = "class"},
                            {"rule-x", .text = level},
                            {"x-title", .text = profiles->genes.text[rule->numerator]})});
}

static bool is_positive(const mw_column *column, size_t n_rows)
{
    for (size_t i = 0; i < n_rows; i++)
        if (mw_number_at(column, i) <= 0)
            return false;
    return true;
}

static mw_status plot_rule(mw_run *run, const mw_fc_problem *problem, mw_labels rows,
                           const mw_fc_rule *rule)
{
    const mw_fc_profiles *profiles = &problem->profiles;
    const mw_column *numerator = &profiles->given[rule->numerator];
    const mw_column *denominator = &profiles->given[rule->denominator];
    MW_TRY(mw_begin_labelled_table(run, "best-rule", rows));
    MW_TRY(mw_add_text_column(run, "class", problem->classes.of_row, problem->classes.labels));
    MW_TRY(mw_add_column(run, "numerator", numerator->numbers, numerator->stride));
    if (mw_fc_is_ray(rule))
        return plot_ray(run, profiles, rule);
    MW_TRY(mw_add_column(run, "denominator", denominator->numbers, denominator->stride));
    MW_TRY(add_boundary(run, problem, rule));
    const bool suits_logs = profiles->log_base == 0 && is_positive(numerator, rows.count) &&
                            is_positive(denominator, rows.count);
    const char *scale = suits_logs ? "log" : "linear";
    return mw_add_view(run,
                       &(mw_view){.kind = "scatter",
                                  .title = "The best rule",
                                  .caption = "The rule holds for the cases on and above the line.",
                                  .tables = MW_LABELS_OF("best-rule", "boundary"),
                                  .settings = MW_SETTINGS(
                                      {"x", .text = "denominator"}, {"y", .text = "numerator"},
                                      {"color", .text = "class"}, {"curves", .text = "boundary"},
                                      {"x-scale", .text = scale}, {"y-scale", .text = scale},
                                      {"x-title", .text = profiles->genes.text[rule->denominator]},
                                      {"y-title", .text = profiles->genes.text[rule->numerator]})});
}

static mw_status add_findings(mw_run *run, const mw_fc_problem *problem,
                              const mw_fc_ensemble *ensemble)
{
    const char *const *classes = problem->classes.labels.text, *condition;
    const mw_fc_rule *best = ensemble->rules;
    double figures[N_FIGURES];
    measure_rule(problem, best, figures);
    MW_TRY(word_rule(run, &problem->profiles, best, &condition));
    MW_TRY(mw_add_number(run, "score", figures[SCORE]));
    MW_TRY(mw_add_count(run, "rules", ensemble->size));
    MW_TRY(mw_add_text(run, "positive_class", classes[1]));
    MW_TRY(mw_add_finding(run,
                          "The best rule says %s if %s, and otherwise %s. On the training cases it "
                          "is right for %.1f%% of %s and %.1f%% of %s, a score of %.3f.",
                          classes[best->class], condition, classes[1 - best->class],
                          100 * figures[SENSITIVITY], classes[1], 100 * figures[SPECIFICITY],
                          classes[0], figures[SCORE]));
    if (ensemble->size == 1)
        return MW_OK;
    return mw_add_finding(run, "%zu rules vote, and a case is called %s if %s of them say so.",
                          ensemble->size, classes[1],
                          ensemble->is_conjunction ? "all" : "more than half");
}

static mw_status add_procedure(mw_run *run, const mw_fc_problem *problem)
{
    const char *pairs = "";
    if (problem->has_pairs && problem->searches_threshold)
        pairs = "all pairs, each with its best threshold among the cases' positive ratios";
    else if (problem->has_pairs)
        MW_TRY(
            mw_format(run, &pairs, "all ordered pairs at a fold change of %g", problem->threshold));
    MW_TRY(mw_add_procedure(
        run, "Rules on %zu variables were learnt from %zu cases by searching %s%s%s.",
        problem->profiles.genes.count, problem->classes.n_known, pairs,
        problem->has_pairs && problem->has_rays ? ", and " : "",
        problem->has_rays ? "all single variables, each with its best level among the cases' values"
                          : ""));
    if (problem->profiles.log_base != 0)
        MW_TRY(mw_add_procedure(run, "The values were taken as logarithms to base %g.",
                                problem->profiles.log_base));
    return mw_add_procedure(
        run, "%s Ties went to the earlier columns.",
        problem->is_conjunction
            ? "Rules joined the conjunction one by one, by sensitivity and then specificity on the "
              "cases that the earlier ones had not excluded."
            : "The rules with the highest |TPR - FPR| formed an unweighted majority vote.");
}

mw_status mw_fc_report_rules(mw_run *run, const mw_fc_problem *problem, mw_labels rows,
                             const mw_fc_ensemble *ensemble)
{
    MW_TRY(add_findings(run, problem, ensemble));
    MW_TRY(plot_rule(run, problem, rows, ensemble->rules));
    MW_TRY(add_rules_table(run, problem, ensemble));
    return add_procedure(run, problem);
}
