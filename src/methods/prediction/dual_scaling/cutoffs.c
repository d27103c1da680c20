/* Each pair's cut-off, and the error at others. */
#include "core/result.h"
#include "methods/prediction/dual_scaling/summary.h"

enum { MOST_CURVES = 6, POINTS_PER_CURVE = 400 };

typedef struct pairs {
    size_t count;
    int32_t *earlier, *later;
    const char **names;
} pairs;

static mw_status list_pairs(mw_run *run, mw_labels classes, pairs *list)
{
    list->count = mw_pair_number(0, classes.count);
    MW_NEW(run, list->earlier, list->count);
    MW_NEW(run, list->later, list->count);
    MW_NEW(run, list->names, list->count);
    for (size_t later = 1, pair = 0; later < classes.count; later++)
        for (size_t earlier = 0; earlier < later; earlier++, pair++) {
            list->earlier[pair] = (int32_t)earlier;
            list->later[pair] = (int32_t)later;
            MW_TRY(mw_format(run, &list->names[pair], "%s or %s", classes.text[earlier],
                             classes.text[later]));
        }
    return MW_OK;
}

typedef struct curves {
    size_t count;
    int32_t pair[MOST_CURVES * (POINTS_PER_CURVE + 2)];
    double cutoff[MOST_CURVES * (POINTS_PER_CURVE + 2)],
        error[MOST_CURVES * (POINTS_PER_CURVE + 2)];
} curves;

/* The error with the cut-off at a row's score: for evenly spread rows, and at the optimum. */
static mw_status trace_errors(mw_run *run, const mw_dual_fit *fit, const pairs *list, size_t pair,
                              curves *traced)
{
    const size_t earlier = (size_t)list->earlier[pair];
    const double best = fit->model.rules[pair].cutoff;
    mw_keyed *ranked;
    size_t count, due = 0;
    MW_TRY(mw_rank_pair(run, &fit->model, fit->training, earlier, (size_t)list->later[pair],
                        &ranked, &count));
    double n_errors = fit->model.sizes[earlier];
    for (size_t i = 0; i < count; i++) {
        n_errors += fit->training.class_of[ranked[i].index] == list->later[pair] ? 1 : -1;
        const double score = ranked[i].key, next = i + 1 < count ? ranked[i + 1].key : 2;
        if (next == score || (i < due && i + 1 < count && !(score <= best && best < next)))
            continue;
        traced->pair[traced->count] = (int32_t)pair;
        traced->cutoff[traced->count] = score;
        traced->error[traced->count++] = n_errors / (double)count;
        due = i + count / POINTS_PER_CURVE + 1;
    }
    mw_release(run, ranked);
    return MW_OK;
}

static mw_status report_curves(mw_run *run, const mw_dual_fit *fit, const pairs *list)
{
    mw_keyed *hardest;
    curves *traced;
    const char *cutoff = NULL;
    MW_NEW(run, hardest, 2 * list->count);
    MW_NEW(run, traced, 1);
    for (size_t pair = 0; pair < list->count; pair++)
        hardest[pair] = (mw_keyed){-fit->model.rules[pair].n_errors, pair};
    mw_sort_keyed(hardest, list->count, hardest + list->count);
    for (size_t place = 0; place < MW_MIN(list->count, MOST_CURVES); place++)
        MW_TRY(trace_errors(run, fit, list, hardest[place].index, traced));
    MW_TRY(mw_begin_table(run, "error-curve", traced->count));
    MW_TRY(mw_add_text_column(run, "pair", traced->pair, (mw_labels){list->count, list->names}));
    MW_TRY(mw_add_column(run, "cutoff", traced->cutoff, 1));
    MW_TRY(mw_add_column(run, "error", traced->error, 1));
    if (list->count == 1)
        MW_TRY(mw_format(run, &cutoff, "%g", fit->model.rules->cutoff));
    return mw_add_view(
        run,
        &(mw_view){.kind = "lines",
                   .title = "Error against cut-off",
                   .caption = cutoff ? "The line marks the cut-off. In a wide valley its exact "
                                       "place matters little."
                                     : "For the pairs of classes with most errors, up to six. Each "
                                       "is cut at its lowest point.",
                   .tables = MW_LABELS_OF("error-curve"),
                   .settings = MW_SETTINGS({"x", .text = "cutoff"}, {"y", .text = "error"},
                                           {"series", .text = cutoff ? NULL : "pair"},
                                           {"steps", .text = "true"}, {"rule-x", .text = cutoff},
                                           {"x-title", .text = "Cut-off on the distance score"},
                                           {"y-title", .text = "Training error rate"})});
}

mw_status mw_report_cutoffs(mw_run *run, const mw_dual_fit *fit)
{
    const mw_pair_rule *rules = fit->model.rules;
    pairs list;
    MW_TRY(list_pairs(run, fit->classes, &list));
    MW_TRY(mw_begin_table(run, "cutoffs", list.count));
    MW_TRY(mw_add_class_column(run, "below", list.earlier, list.count, fit->classes));
    MW_TRY(mw_add_class_column(run, "above", list.later, list.count, fit->classes));
    MW_TRY(mw_add_column(run, "cutoff", &rules->cutoff, MW_PAIR_RULE_SIZE));
    MW_TRY(mw_add_column(run, "errors", &rules->n_errors, MW_PAIR_RULE_SIZE));
    MW_TRY(mw_add_column(run, "variables", &rules->n_variables, MW_PAIR_RULE_SIZE));
    if (list.count == 1) {
        MW_TRY(mw_add_number(run, "cutoff", rules->cutoff));
        MW_TRY(mw_add_count(run, "varying_variables", (size_t)rules->n_variables));
        MW_TRY(mw_add_finding(
            run, "A row whose mean score exceeds %.4f gets %s %s, and any other %s.", rules->cutoff,
            fit->class_title, fit->classes.text[1], fit->classes.text[0]));
    }
    return report_curves(run, fit, &list);
}
