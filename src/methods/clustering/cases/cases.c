#include "methods/clustering/cases/cases.h"

#include <float.h>
#include <math.h>

void mw_scale_columns(mw_matrix from, const double *scale, mw_matrix to)
{
    for (size_t i = 0; i < from.n_rows; i++)
        for (size_t j = 0; j < from.n_columns; j++)
            mw_row(to, i)[j] = mw_row(from, i)[j] * scale[j];
}

static void count_cases(mw_cases *cases)
{
    const double *weights = cases->frame ? cases->frame->weights : NULL;
    double n_rows = 0, total = 0;
    bool are_whole = true;
    for (size_t i = 0; i < cases->points.rows.n_rows; i++) {
        const double weight = mw_weight_at(weights, i);
        n_rows += weight > 0;
        total += weight;
        are_whole &= !weights || weight == floor(weight);
    }
    cases->frequencies = are_whole ? weights : NULL;
    cases->n_cases = are_whole ? total : n_rows;
}

mw_status mw_finish_cases(mw_run *run, mw_cases *cases)
{
    size_t n_distinct;
    MW_TRY(mw_count_distinct(run, &cases->points, 2, NULL, &n_distinct));
    if (n_distinct < 2)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has only 1 distinct row, so there is nothing to cluster. Give rows "
                       "that differ in the columns analysed",
                       cases->source);
    count_cases(cases);
    MW_TRY(mw_find_centre_of_all(run, &cases->points, &cases->all));
    if (!(cases->all.loss > DBL_MIN * cases->n_cases && cases->all.loss < DBL_MAX / 16))
        return mw_fail(run, MW_BAD_DATA,
                       "%s: the sum of squares leaves the range of numbers. Rescale very large or "
                       "very small values",
                       cases->source);
    return MW_OK;
}

static mw_status standardise_columns(mw_run *run, mw_cases *cases)
{
    const mw_matrix given = cases->points.rows;
    const double degrees = cases->all.mass[0] * (1 - 1 / cases->n_cases);
    for (size_t j = 0; j < given.n_columns; j++)
        if (cases->all.column_loss[j] > 0)
            cases->scale[j] = sqrt(degrees) / sqrt(cases->all.column_loss[j]);
    MW_TRY(mw_scratch_matrix(run, given.n_rows, given.n_columns, &cases->points.rows));
    mw_scale_columns(given, cases->scale, cases->points.rows);
    MW_TRY(mw_add_procedure(run, "Each variable was scaled to a standard deviation of 1."));
    return mw_finish_cases(run, cases);
}

/* Of two columns, one always has the larger half. */
static mw_status warn_of_dominance(mw_run *run, mw_labels variables, const double *variances,
                                   double total, const char *consequence)
{
    const size_t p = variables.count;
    for (size_t j = 0; j < p && p > 1; j++) {
        const double share = variances[j] / total;
        if (share > (p == 2 ? 0.75 : 0.5))
            MW_TRY(mw_warn(run,
                           "The column \"%.100s\" carries %.0f%% of the variance, %s. If the "
                           "columns have different units, use --standardise.",
                           variables.text[j], 100 * share, consequence));
    }
    return mw_add_procedure(run, "The variables were used as given, without standardising.");
}

mw_status mw_warn_of_dominance(mw_run *run, mw_labels variables, const double *variances,
                               double total)
{
    return warn_of_dominance(run, variables, variances, total, "so the distances mostly follow it");
}

mw_status mw_take_cases(mw_run *run, const mw_frame *frame, bool standardise, bool learns_weights,
                        mw_cases *cases)
{
    const double *values;
    MW_TRY(mw_frame_matrix(run, frame, &values));
    *cases = (mw_cases){
        .source = mw_source_name(frame->data),
        .units = {.labels = frame->labels},
        .variables = frame->variable_names,
        .points = {mw_matrix_view(values, frame->n_rows, frame->n_variables), frame->weights},
        .frame = frame};
    MW_NEW(run, cases->scale, frame->n_variables);
    for (size_t j = 0; j < frame->n_variables; j++)
        cases->scale[j] = 1;
    MW_TRY(mw_finish_cases(run, cases));
    if (standardise)
        return standardise_columns(run, cases);
    if (learns_weights)
        return warn_of_dominance(run, cases->variables, cases->all.column_loss, cases->all.loss,
                                 "and a wide spread lowers a column's weight");
    return mw_warn_of_dominance(run, cases->variables, cases->all.column_loss, cases->all.loss);
}

mw_status mw_refuse_negative_cells(mw_run *run, const mw_frame *frame, const char *what)
{
    for (size_t j = 0; j < frame->n_variables; j++)
        for (size_t i = 0; i < frame->n_rows; i++)
            if (mw_number_at(&frame->variables[j], i) < 0)
                return mw_fail_at_cell(run, frame->data, &frame->variables[j], i,
                                       "is negative, so it cannot be %s. Correct it, or leave out "
                                       "its row or its column (--where, --drop)",
                                       what);
    return MW_OK;
}

mw_status mw_take_row_shares(mw_run *run, const mw_frame *frame, mw_matrix *shares, double *totals)
{
    MW_TRY(mw_refuse_negative_cells(run, frame, "a count"));
    MW_TRY(mw_scratch_matrix(run, frame->n_rows, frame->n_variables, shares));
    for (size_t i = 0; i < frame->n_rows; i++) {
        double total = 0;
        char place[MW_ROW_NAME_SIZE];
        for (size_t j = 0; j < frame->n_variables; j++)
            total += mw_number_at(&frame->variables[j], i);
        if (total == 0)
            return mw_fail(run, MW_BAD_DATA,
                           "%s, %s: the row \"%.100s\" holds only zeros, so it has no profile. "
                           "Leave it out with --where",
                           mw_source_name(frame->data), mw_name_row(run, frame->data, i, place),
                           frame->labels.text[i]);
        for (size_t j = 0; j < frame->n_variables; j++)
            mw_row(*shares, i)[j] = mw_number_at(&frame->variables[j], i) / total;
        if (totals)
            totals[i] = total;
    }
    return MW_OK;
}
