/* The target of new rows from their predictors alone, and their classes where the target is known.
 */
#include "methods/clustering/clusterwise/solution.h"
#include "numeric/saved_matrix.h"

#include <math.h>

static mw_status load_model(mw_run *run, size_t n_terms, mw_lines_model *model, mw_matrix *lines)
{
    mw_part rule = {"rule", MW_DOUBLES, 2, {1, 2}, NULL};
    MW_TRY(mw_get_matrix(run, "lines", 0, MW_LINE_COEFFICIENTS + n_terms, lines));
    MW_TRY(mw_get_part(run, &rule));
    const double *settings = rule.values;
    if (!(settings[0] >= MW_POSTERIOR && settings[0] <= MW_CRISP && settings[1] > 1))
        return mw_fail_damaged_model(run, rule.name);
    *model = (mw_lines_model){.n_classes = lines->n_rows,
                              .rule = (mw_membership_rule)settings[0],
                              .fuzziness = settings[1]};
    return MW_OK;
}

static mw_status predict_target(mw_run *run, const mw_regression_table *table, mw_matrix lines)
{
    mw_regression_design design;
    mw_matrix by_class, shares, expected;
    mw_labels names;
    MW_TRY(mw_build_regression_design(run, table, true, &design));
    MW_TRY(mw_scratch_matrix(run, lines.n_rows, design.units.count, &by_class));
    MW_TRY(mw_scratch_matrix(run, 1, lines.n_rows, &shares));
    MW_TRY(mw_scratch_matrix(run, 1, design.units.count, &expected));
    for (size_t k = 0; k < lines.n_rows; k++)
        shares.values[k] = exp(mw_row(lines, k)[MW_LINE_LOG_SHARE]);
    mw_multiply(MW_A_B, mw_columns(lines, MW_LINE_COEFFICIENTS, lines.n_columns),
                mw_rows(design.units.variables, 0, table->terms.count), by_class);
    mw_multiply(MW_A_B, shares, by_class, expected);

    MW_TRY(mw_numbered_labels(run, "if_class", lines.n_rows, &names));
    MW_TRY(mw_begin_labelled_table(run, "predictions", design.row_labels));
    MW_TRY(mw_add_column(run, "prediction", expected.values, 1));
    for (size_t k = 0; k < lines.n_rows; k++)
        MW_TRY(mw_add_column(run, names.text[k], mw_row(by_class, k), 1));
    return mw_add_finding(run,
                          "Predicted %zu row%s from the predictors alone, by the classes' "
                          "regressions weighted by their shares.",
                          design.units.count, mw_plural(design.units.count));
}

static mw_status assign_classes(mw_run *run, const mw_regression_table *table,
                                const mw_lines_model *model, mw_matrix lines)
{
    mw_regression_design design;
    MW_TRY(mw_build_regression_design(run, table, false, &design));
    if (design.units.count == 0)
        return MW_OK;
    mw_matrix memberships;
    mw_classes classes;
    double loss;
    MW_TRY(mw_assign_to_lines(run, &design.units, model, lines, &memberships, &loss));
    MW_TRY(mw_add_number(run, "loss", loss));
    MW_TRY(mw_summarise_classes(run, memberships, &classes));
    MW_TRY(mw_add_class_tables(run, &(mw_mode){.labels = design.unit_labels}, &classes));
    return mw_add_finding(run, "Assigned the %zu %s%s whose %s is known to the classes.",
                          design.units.count, table->frame.group ? "group" : "row",
                          mw_plural(design.units.count), table->target.name);
}

mw_status mw_predict_clusterwise(mw_run *run, const mw_data *data, const void *options)
{
    (void)options;
    mw_regression_table table;
    mw_lines_model model;
    mw_matrix lines;
    MW_TRY(mw_read_regression_table(run, data, NULL, &table));
    MW_TRY(load_model(run, table.terms.count, &model, &lines));
    MW_TRY(predict_target(run, &table, lines));
    return table.frame.target ? assign_classes(run, &table, &model, lines) : MW_OK;
}
