/* How well each variable tells the classes apart, and its categories' scores. */
#include "core/result.h"
#include "methods/prediction/dual_scaling/summary.h"

#include <string.h>

/* Equation (1) at its maximum; with more classes, its mean over all solutions (Cramer's V^2). */
static double squared_correlation_ratio(const mw_dual_fit *fit, size_t j)
{
    const mw_dual_model *model = &fit->model;
    double sum = 0;
    size_t n_seen = 0;
    for (size_t c = (size_t)model->binning.first[j]; c < (size_t)model->binning.first[j + 1]; c++) {
        const double size = mw_category_size(model, c), *counts = mw_row(model->counts, c);
        n_seen += size > 0;
        for (size_t k = 0; size > 0 && k < model->n_classes; k++) {
            const double expected = size * model->sizes[k] / (double)fit->training.count;
            sum += (counts[k] - expected) * (counts[k] - expected) / expected;
        }
    }
    const size_t n_solutions = MW_MIN(n_seen, model->n_classes) - 1;
    return n_solutions > 0 ? sum / (double)(fit->training.count * n_solutions) : 0;
}

static mw_status report_variables(mw_run *run, const mw_dual_fit *fit, mw_keyed **best_first)
{
    const size_t count = fit->variables.count;
    mw_keyed *order;
    const char **names, *list;
    double *ratios;
    MW_NEW(run, order, 2 * count);
    MW_NEW(run, names, count);
    MW_NEW(run, ratios, count);
    for (size_t j = 0; j < count; j++)
        order[j] = (mw_keyed){-squared_correlation_ratio(fit, j), j};
    mw_sort_keyed(order, count, order + count);
    for (size_t j = 0; j < count; j++) {
        names[j] = fit->variables.text[order[j].index];
        ratios[j] = 0 - order[j].key;
    }
    *best_first = order;
    MW_TRY(mw_begin_labelled_table(run, "variables", (mw_labels){count, names}));
    MW_TRY(mw_add_column(run, "eta_squared", ratios, 1));
    MW_TRY(mw_list_in_words(run, (mw_labels){MW_MIN(count, 3), names}, 3, &list));
    return mw_add_finding(
        run, "The most telling %s %s (%s up to %.2f).", count > 1 ? "variables are" : "variable is",
        list, fit->classes.count > 2 ? "Cramér's V²" : "squared correlation ratio", ratios[0]);
}

/* The categories that occur. */
typedef struct listing {
    size_t count;
    int32_t *category, *variable;
    const char **labels;
} listing;

/* "variable: category" */
static mw_status label_categories(mw_run *run, const mw_dual_fit *fit, const listing *list)
{
    const char *const *variables = fit->variables.text, *const *categories = fit->categories.text;
    size_t size = 0;
    char *next;
    for (size_t i = 0; i < list->count; i++)
        size += strlen(variables[list->variable[i]]) + strlen(categories[list->category[i]]) +
                sizeof ": ";
    MW_NEW_UNSET(run, next, size);
    for (size_t i = 0; i < list->count; i++) {
        list->labels[i] = next;
        next = stpcpy(stpcpy(next, variables[list->variable[i]]), ": ");
        next = stpcpy(next, categories[list->category[i]]) + 1;
    }
    return MW_OK;
}

static mw_status list_categories(mw_run *run, const mw_dual_fit *fit, const mw_keyed *order,
                                 listing *list)
{
    const int32_t *first = fit->model.binning.first;
    *list = (listing){0};
    MW_NEW(run, list->category, fit->categories.count);
    MW_NEW(run, list->variable, fit->categories.count);
    MW_NEW(run, list->labels, fit->categories.count);
    for (size_t place = 0; place < fit->variables.count; place++) {
        const size_t j = order[place].index;
        for (int32_t c = first[j]; c < first[j + 1]; c++) {
            if (mw_category_size(&fit->model, (size_t)c) == 0)
                continue;
            list->variable[list->count] = (int32_t)j;
            list->category[list->count++] = c;
        }
    }
    return label_categories(run, fit, list);
}

static mw_status add_class_columns(mw_run *run, const mw_dual_fit *fit, const listing *list,
                                   bool are_scores)
{
    const mw_dual_model *model = &fit->model;
    const bool has_one_score = are_scores && model->n_classes == 2;
    double *values;
    MW_NEW(run, values, list->count);
    for (size_t k = has_one_score; k < model->n_classes; k++) {
        for (size_t i = 0; i < list->count; i++) {
            const size_t c = (size_t)list->category[i];
            values[i] = mw_row(model->counts, c)[k] / (are_scores ? mw_category_size(model, c) : 1);
        }
        const char *name = "score";
        if (!has_one_score)
            MW_TRY(mw_format(run, &name, "%s_%s", are_scores ? "score" : "count",
                             fit->classes.text[k]));
        MW_TRY(mw_add_column(run, name, values, 1));
    }
    return MW_OK;
}

mw_status mw_report_category_scores(mw_run *run, const mw_dual_fit *fit)
{
    mw_keyed *order;
    listing list;
    MW_TRY(report_variables(run, fit, &order));
    MW_TRY(list_categories(run, fit, order, &list));
    MW_TRY(mw_begin_labelled_table(run, "scores", (mw_labels){list.count, list.labels}));
    MW_TRY(mw_add_text_column(run, "variable", list.variable, fit->variables));
    MW_TRY(mw_add_text_column(run, "category", list.category, fit->categories));
    MW_TRY(add_class_columns(run, fit, &list, false));
    MW_TRY(add_class_columns(run, fit, &list, true));

    const bool has_two = fit->classes.count == 2;
    const char *title = "Share of the category's rows", *neutral = NULL;
    if (has_two) {
        MW_TRY(mw_format(run, &title, "Score: share with %s %s", fit->class_title,
                         fit->classes.text[1]));
        MW_TRY(mw_format(run, &neutral, "%g", fit->model.sizes[1] / (double)fit->training.count));
    }
    return mw_add_view(
        run, &(mw_view){.kind = "bars",
                        .title = "Category scores",
                        .caption = has_two ? "The most telling variables come first. A category "
                                             "near the line says nothing of the class."
                                           : "The most telling variables come first. A pair's "
                                             "score is one class's part of the two shares.",
                        .tables = MW_LABELS_OF("scores"),
                        .settings = MW_SETTINGS({"value", .text = "score*"},
                                                {"stacked", .text = has_two ? NULL : "true"},
                                                {"limit", .text = "25"}, {"x-title", .text = title},
                                                {"rule-x", .text = neutral})});
}
