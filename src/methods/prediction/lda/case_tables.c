/* The tables with a row for each case, or for each of its sections. */
#include "core/result.h"
#include "methods/prediction/lda/influence.h"
#include "methods/prediction/lda/report.h"

mw_status mw_lda_name_items(mw_run *run, mw_labels names, mw_lda_list list, mw_labels *named)
{
    const char **text;
    MW_NEW_UNSET(run, text, list.count);
    for (size_t i = 0; i < list.count; i++)
        text[i] = names.text[list.items[i]];
    *named = (mw_labels){list.count, text};
    return MW_OK;
}

mw_status mw_lda_begin_case_table(mw_run *run, const char *name, const mw_lda_data *data,
                                  const mw_lda_sample *sample, int32_t **columns)
{
    const size_t n_cases = sample->space.n_cases;
    int32_t *after_column, *rows, *classes;
    MW_NEW(run, after_column, data->classes.n_rows);
    MW_NEW_UNSET(run, rows, n_cases);
    MW_NEW_UNSET(run, classes, n_cases);
    MW_NEW_UNSET(run, *columns, n_cases);
    for (size_t c = 0; c < mw_lda_means_column(&sample->space); c++)
        if (sample->row_at[c] != MW_MISSING_CODE)
            after_column[sample->row_at[c]] = (int32_t)c + 1;
    for (size_t row = 0, i = 0; row < data->classes.n_rows; row++)
        if (after_column[row] > 0) {
            rows[i] = (int32_t)row;
            classes[i] = data->classes.of_row[row];
            (*columns)[i++] = after_column[row] - 1;
        }
    mw_labels labels;
    MW_TRY(mw_lda_name_items(run, data->cases.labels, (mw_lda_list){n_cases, rows}, &labels));
    MW_TRY(mw_begin_labelled_table(run, name, labels));
    return mw_add_text_column(run, "class", classes, data->classes.labels);
}

static mw_status plot_influence(mw_run *run, mw_labels classes, const char *const *columns)
{
    const bool has_choice = classes.count > 2;
    return mw_add_view(
        run,
        &(mw_view){
            .kind = "scatter",
            .title = "Each case's influence",
            .caption = "On the mean discriminant score of each class. Deleting a case left "
                       "of or below the lines would set that class further apart. Far-out "
                       "cases deserve a second look.",
            .tables = MW_LABELS_OF("influence"),
            .settings = {6 + has_choice, (const mw_value[]){{"x", .text = columns[0]},
                                                            {"y", .text = columns[1]},
                                                            {"color", .text = "class"},
                                                            {"labels", .text = "6"},
                                                            {"rule-x", .text = "0"},
                                                            {"rule-y", .text = "0"},
                                                            {"axes", .text = "influence_*"}}}});
}

static mw_status add_flags(mw_run *run, const mw_lda_analysis *analysis, mw_matrix influence,
                           const int32_t *columns, const mw_lda_rung *deleted)
{
    const size_t n_cases = analysis->space.n_cases;
    int32_t *flags;
    size_t n_flagged = 0;
    MW_NEW(run, flags, n_cases);
    for (size_t i = 0; i < n_cases; i++)
        n_flagged += flags[i] = mw_lda_harm(influence, (size_t)columns[i]) < 0;
    MW_TRY(mw_add_integer_column(run, "flagged", flags, 0));
    MW_TRY(mw_add_count(run, "flagged_cases", n_flagged));
    if (!deleted)
        return MW_OK;
    for (size_t i = 0; i < n_cases; i++) {
        flags[i] = 0;
        for (size_t d = 0; d < deleted->loss.size; d++)
            flags[i] |= deleted->items[d] == analysis->sample.row_at[columns[i]];
    }
    return mw_add_integer_column(run, "deleted", flags, 0);
}

mw_status mw_lda_add_influence(mw_run *run, const mw_lda_data *data,
                               const mw_lda_analysis *analysis, const mw_lda_choice *choice)
{
    const mw_labels classes = data->classes.labels;
    const size_t n_cases = analysis->space.n_cases;
    mw_matrix influence;
    int32_t *columns;
    double *values;
    const char **names;
    MW_TRY(mw_lda_influence(run, analysis, &influence));
    MW_TRY(mw_lda_begin_case_table(run, "influence", data, &analysis->sample, &columns));
    MW_NEW_UNSET(run, values, n_cases);
    MW_NEW(run, names, classes.count);
    for (size_t k = 0; k < classes.count; k++) {
        for (size_t i = 0; i < n_cases; i++)
            values[i] = mw_row(influence, (size_t)columns[i])[k];
        MW_TRY(mw_format(run, &names[k], "influence_%s", classes.text[k]));
        MW_TRY(mw_add_column(run, names[k], values, 1));
    }
    MW_TRY(add_flags(run, analysis, influence, columns, choice->deleted));
    size_t worst = (size_t)columns[0];
    for (size_t i = 1; i < n_cases; i++)
        if (mw_lda_harm(influence, (size_t)columns[i]) < mw_lda_harm(influence, worst))
            worst = (size_t)columns[i];
    if (mw_lda_harm(influence, worst) < 0)
        MW_TRY(mw_add_finding(run, "The case that most blurs the classes is %s, of class %s.",
                              data->cases.labels.text[analysis->sample.row_at[worst]],
                              classes.text[mw_lda_class_at(&analysis->space, worst)]));
    return plot_influence(run, classes, names);
}

static mw_status describe_curves(mw_run *run, const mw_lda_curving *curving)
{
    MW_TRY(mw_add_procedure(
        run,
        "Each curve was brought to one length by a least-squares cubic B-spline "
        "on up to %d intervals, and summarised by its %s in each of %d sections%s.",
        curving->n_intervals, curving->takes_mean ? "mean" : "maximum", curving->n_sections,
        curving->centre_line ? "; for the centre line, by that of its curvature (1/radius)" : ""));
    return mw_add_view(
        run,
        &(mw_view){.kind = "lines",
                   .title = "The curves, by section",
                   .caption = "A line for each case, after bringing them to one length. Each "
                              "section is a variable of the analysis.",
                   .tables = MW_LABELS_OF("sections"),
                   .settings = MW_SETTINGS({"x", .text = "section"}, {"y", .text = "value"},
                                           {"series", .text = "label"}, {"color", .text = "class"},
                                           {"facet", .text = "curve"})});
}

mw_status mw_lda_add_sections(mw_run *run, const mw_lda_data *data, const mw_lda_curving *curving)
{
    const mw_lda_cases *cases = &data->cases;
    const size_t n_sections = (size_t)curving->n_sections;
    const size_t of_case = cases->curves.count * n_sections, count = cases->labels.count * of_case;
    int32_t *rows, *classes, *curves, *sections;
    double *values;
    MW_NEW_UNSET(run, rows, count);
    MW_NEW_UNSET(run, classes, count);
    MW_NEW_UNSET(run, curves, count);
    MW_NEW_UNSET(run, sections, count);
    MW_NEW_UNSET(run, values, count);
    for (size_t i = 0; i < count; i++) {
        rows[i] = (int32_t)(i / of_case);
        classes[i] = data->classes.of_row[rows[i]];
        curves[i] = (int32_t)(i % of_case / n_sections);
        sections[i] = (int32_t)(i % n_sections);
        values[i] = mw_number_at(&cases->variables[i % of_case], i / of_case);
    }
    MW_TRY(mw_begin_table(run, "sections", count));
    MW_TRY(mw_add_text_column(run, "label", rows, cases->labels));
    MW_TRY(mw_add_text_column(run, "class", classes, data->classes.labels));
    MW_TRY(mw_add_text_column(run, "curve", curves, cases->curves));
    MW_TRY(mw_add_integer_column(run, "section", sections, 1));
    MW_TRY(mw_add_column_with_gaps(run, "value", values, 1));
    return describe_curves(run, curving);
}
