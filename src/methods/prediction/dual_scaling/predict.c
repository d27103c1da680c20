/* The saved model, and its verdicts on any rows. */
#include "core/result.h"
#include "methods/prediction/classifier/assessment.h"
#include "methods/prediction/dual_scaling/actions.h"
#include "numeric/saved_matrix.h"

#include <string.h>

mw_status mw_save_dual_model(mw_run *run, const mw_dual_model *model, const mw_mixed_table *table,
                             mw_labels categories)
{
    const size_t n_variables = table->names.count;
    int32_t *is_binned;
    MW_NEW(run, is_binned, n_variables);
    for (size_t j = 0; j < n_variables; j++)
        is_binned[j] = table->columns[j].numbers != NULL;
    const mw_part parts[] = {
        {"binned", MW_INT32S, 1, {n_variables}, is_binned},
        {"first", MW_INT32S, 1, {n_variables + 1}, model->binning.first},
        {"upper", MW_DOUBLES, 1, {categories.count}, model->binning.upper},
        {"counts", MW_DOUBLES, 2, {categories.count, model->n_classes}, model->counts.values},
        {"rules", MW_DOUBLES, 2, {model->terms.n_rows, MW_PAIR_RULE_SIZE}, model->rules},
        {"smoothing", MW_DOUBLES, 0, {0}, &model->smoothing},
    };
    for (size_t p = 0; p < MW_COUNT(parts); p++)
        MW_TRY(mw_add_part(run, &parts[p]));
    MW_TRY(mw_add_labels_part(run, "variables", table->names));
    return mw_add_labels_part(run, "categories", categories);
}

typedef struct saved_model {
    mw_dual_model model;
    mw_labels variables, categories, classes;
    const int32_t *is_binned;
} saved_model;

static mw_status load_binning(mw_run *run, saved_model *saved)
{
    MW_TRY(mw_get_labels_part(run, "variables", &saved->variables));
    MW_TRY(mw_get_labels_part(run, "categories", &saved->categories));
    const size_t n_variables = saved->variables.count;
    mw_part binned = {"binned", MW_INT32S, 1, {n_variables}};
    mw_part starts = {"first", MW_INT32S, 1, {n_variables + 1}};
    mw_part upper = {"upper", MW_DOUBLES, 1, {saved->categories.count}};
    MW_TRY(mw_get_part(run, &binned));
    MW_TRY(mw_get_part(run, &starts));
    MW_TRY(mw_get_part(run, &upper));
    const int32_t *first = starts.values;
    bool is_sound =
        n_variables > 0 && first[0] == 0 && (size_t)first[n_variables] == saved->categories.count;
    for (size_t j = 0; j < n_variables; j++)
        is_sound &= (int64_t)first[j + 1] - first[j] >= MW_SPECIAL_CATEGORIES;
    saved->is_binned = binned.values;
    saved->model.binning = (mw_binning){n_variables, (int32_t *)first, (double *)upper.values};
    return is_sound ? MW_OK : mw_fail_damaged_model(run, "first");
}

static mw_status load_model(mw_run *run, saved_model *saved)
{
    mw_dual_model *model = &saved->model;
    MW_TRY(load_binning(run, saved));
    MW_TRY(mw_load_classes(run, &saved->classes));
    model->n_classes = saved->classes.count;
    const size_t n_pairs = mw_pair_number(0, model->n_classes);
    mw_part rules = {"rules", MW_DOUBLES, 2, {n_pairs, MW_PAIR_RULE_SIZE}};
    mw_part smoothing = {"smoothing", MW_DOUBLES};
    MW_TRY(mw_get_matrix(run, "counts", saved->categories.count, model->n_classes, &model->counts));
    MW_TRY(mw_get_part(run, &rules));
    MW_TRY(mw_get_part(run, &smoothing));
    model->smoothing = *(const double *)smoothing.values;
    MW_NEW_UNSET(run, model->rules, n_pairs);
    memcpy(model->rules, rules.values, n_pairs * sizeof *model->rules);
    return mw_score_categories(run, model);
}

static mw_status read_as_fitted(mw_run *run, const mw_frame *frame, const saved_model *saved,
                                mw_mixed_table *table)
{
    const mw_binning *binning = &saved->model.binning;
    *table = (mw_mixed_table){frame->n_rows, saved->variables};
    MW_NEW(run, table->columns, binning->n_variables);
    for (size_t j = 0; j < binning->n_variables; j++) {
        const mw_labels levels = {mw_count_bins(binning, j),
                                  saved->categories.text + binning->first[j]};
        const mw_column *column = &frame->variables[j];
        MW_TRY(saved->is_binned[j]
                   ? mw_column_as_numbers(run, frame->data, column, &table->columns[j])
                   : mw_code_by_levels(run, frame->data, column, levels, &table->columns[j]));
    }
    return MW_OK;
}

static mw_status report_unseen(mw_run *run, const saved_model *saved, const int32_t *cells,
                               size_t n_rows)
{
    const size_t n_variables = saved->variables.count;
    bool *is_unseen;
    size_t count = 0, example = 0;
    MW_NEW(run, is_unseen, saved->categories.count);
    for (size_t c = 0; c < saved->categories.count; c++)
        is_unseen[c] = mw_category_size(&saved->model, c) == 0;
    for (size_t cell = 0; cell < n_rows * n_variables; cell++)
        if (is_unseen[cells[cell]] && count++ == 0)
            example = cell % n_variables;
    MW_TRY(mw_add_count(run, "unseen_cells", count));
    if (count == 0)
        return MW_OK;
    return mw_warn(run,
                   "%zu cell%s in a category that the fit never saw, and count%s for no class. The "
                   "first is in %s.",
                   count, count == 1 ? " is" : "s are", count == 1 ? "s" : "",
                   saved->variables.text[example]);
}

mw_status mw_predict_coded(mw_run *run, const mw_dual_model *model, const int32_t *cells,
                           mw_labels rows, mw_labels classes,
                           mw_verdicts verdicts[MW_DUAL_CLASSIFIERS])
{
    double *scores = NULL;
    for (size_t m = 0; m < MW_DUAL_CLASSIFIERS; m++)
        MW_TRY(mw_new_verdicts(run, 1, rows.count, classes.count, &verdicts[m]));
    if (classes.count == 2)
        MW_NEW_UNSET(run, scores, rows.count);
    MW_TRY(mw_classify_coded(run, model, (mw_coded_rows){cells, rows.count}, verdicts, scores));
    MW_TRY(mw_add_predictions(run, rows, classes, &verdicts[MW_BY_DUAL_SCALING]));
    if (scores)
        MW_TRY(mw_add_column(run, "score", scores, 1));
    return mw_add_class_column(run, "naive_bayes", verdicts[MW_BY_NAIVE_BAYES].predicted,
                               rows.count, classes);
}

mw_status mw_report_naive_bayes(mw_run *run, const mw_classes *classes, const mw_verdicts *verdicts,
                                const char *prefix)
{
    const double accuracy = mw_accuracy(classes, &verdicts[MW_BY_NAIVE_BAYES]);
    const char *name;
    MW_TRY(mw_format(run, &name, "naive_bayes_%saccuracy", prefix));
    MW_TRY(mw_add_number(run, name, accuracy));
    return mw_add_finding(run,
                          "Naive Bayes, on the same categories and cases, classes %.1f%% rightly.",
                          100 * accuracy);
}

mw_status mw_dual_scaling_predict(mw_run *run, const mw_data *data, const void *options)
{
    (void)options;
    saved_model saved = {0};
    mw_frame frame;
    mw_mixed_table table;
    int32_t *cells;
    mw_verdicts verdicts[MW_DUAL_CLASSIFIERS];
    MW_TRY(load_model(run, &saved));
    MW_TRY(mw_read_frame(
        run, data, &(mw_frame_rules){MW_MIXED_FRAME_RULES, .expected = &saved.variables}, &frame));
    MW_TRY(read_as_fitted(run, &frame, &saved, &table));
    MW_TRY(mw_categorise(run, &table, &saved.model.binning, &cells));
    MW_TRY(report_unseen(run, &saved, cells, frame.n_rows));
    MW_TRY(mw_predict_coded(run, &saved.model, cells, frame.labels, saved.classes, verdicts));
    MW_TRY(mw_assess_predictions(run, frame.data, frame.target, saved.classes, verdicts));
    mw_classes classes = {0};
    if (frame.target)
        MW_TRY(mw_match_classes(run, frame.data, frame.target, saved.classes, &classes));
    return classes.n_known > 0 ? mw_report_naive_bayes(run, &classes, verdicts, "") : MW_OK;
}
