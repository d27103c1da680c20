#include "methods/prediction/lda/model.h"

#include "core/parallel.h"

#include <math.h>

enum { BLOCK = 1024 };

static mw_status add_squares(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    (void)run;
    const mw_matrix *rows = argument;
    mw_gram_of_rows(mw_columns(*rows, begin, end),
                    mw_matrix_view(sums, rows->n_rows, rows->n_rows));
    return MW_OK;
}

mw_status mw_lda_fit_model(mw_run *run, const mw_lda_sample *sample, mw_lda_model *model)
{
    const mw_lda_space *space = &sample->space;
    const size_t n_variables = sample->variables.count, means = mw_lda_means_column(space);
    mw_lda_moments *moments = &model->moments;
    *model = (mw_lda_model){sample->variables, sample->centres, sample->scales, space->log_priors};
    moments->freedom = mw_lda_freedom(space);
    moments->means = sample->means;
    MW_TRY(mw_scratch_matrix(run, n_variables, n_variables, &moments->within));
    if (n_variables > 0)
        MW_TRY(mw_parallel_sum(run, means, MW_MAX(4 * BLOCK, 8 * n_variables), add_squares,
                               (void *)&space->rows, n_variables * n_variables,
                               moments->within.values));
    return mw_lda_make_rule(run, moments, NULL, &model->rule);
}

typedef struct classing {
    const mw_lda_model *model;
    const mw_column *variables;
    const int32_t *rows;
    const mw_verdicts *verdicts;
} classing;

static mw_status score_incomplete(mw_run *run, const mw_lda_model *model, double *x, double *scores)
{
    const size_t mark = mw_mark(run);
    bool *is_missing;
    mw_lda_rule rule;
    MW_NEW(run, is_missing, model->variables.count);
    for (size_t v = 0; v < model->variables.count; v++) {
        is_missing[v] = isnan(x[v]);
        x[v] = is_missing[v] ? 0 : x[v];
    }
    MW_TRY(mw_lda_make_rule(run, &model->moments, is_missing, &rule));
    mw_lda_score(&rule, model->log_priors, x, scores);
    mw_rewind(run, mark);
    return MW_OK;
}

static mw_status classify_rows(mw_run *run, void *argument, size_t begin, size_t end)
{
    const classing *job = argument;
    const mw_lda_model *model = job->model;
    mw_matrix x;
    MW_TRY(mw_scratch_matrix(run, end - begin, model->variables.count, &x));
    for (size_t v = 0; v < x.n_columns; v++) {
        const mw_column *variable = &job->variables[model->variables.items[v]];
        for (size_t i = begin; i < end; i++)
            mw_row(x, i - begin)[v] =
                (mw_number_at(variable, job->rows ? (size_t)job->rows[i] : i) - model->centres[v]) /
                model->scales[v];
    }
    for (size_t i = begin; i < end; i++) {
        double *scores = job->verdicts->probabilities + i * job->verdicts->n_classes;
        mw_lda_score(&model->rule, model->log_priors, mw_row(x, i - begin), scores);
        if (isnan(scores[0]))
            MW_TRY(score_incomplete(run, model, mw_row(x, i - begin), scores));
        mw_settle_verdict(job->verdicts, i);
    }
    return MW_OK;
}

mw_status mw_lda_classify(mw_run *run, const mw_lda_model *model, const mw_column *variables,
                          const int32_t *rows, const mw_verdicts *verdicts)
{
    return mw_parallel_for(run, verdicts->n_rows, BLOCK / 4, classify_rows,
                           &(classing){model, variables, rows, verdicts});
}

static mw_status rotate_columns(mw_run *run, void *argument, size_t begin, size_t end)
{
    const mw_lda_analysis *analysis = argument;
    const mw_lda_space *space = &analysis->space;
    mw_matrix variables;
    MW_TRY(mw_scratch_copy(run, mw_columns(analysis->sample.space.rows, begin, end), &variables));
    mw_multiply(MW_A_B, analysis->model.rule.transform, variables,
                mw_columns(space->rows, begin, end));
    MW_DISPATCH(run, mw_lda_multiply_columns)(space, begin, end, analysis->products);
    return MW_OK;
}

mw_status mw_lda_analyse(mw_run *run, const mw_lda_data *data, mw_lda_list rows,
                         mw_lda_list variables, mw_lda_analysis *analysis)
{
    mw_lda_space *space = &analysis->space;
    MW_TRY(mw_lda_take_sample(run, data, rows, variables, &analysis->sample));
    MW_TRY(mw_lda_fit_model(run, &analysis->sample, &analysis->model));
    *space = analysis->sample.space;
    space->rows.n_rows = analysis->model.rule.transform.n_rows;
    MW_TRY(mw_lda_new_products(run, space, &analysis->products));
    if (space->rows.n_rows == 0)
        return MW_OK;
    /* The means go first, since every column's products need them. */
    const size_t means = mw_lda_means_column(space);
    MW_TRY(rotate_columns(run, analysis, means, space->rows.n_columns));
    return mw_parallel_for(run, means, BLOCK / 2, rotate_columns, analysis);
}

static mw_status score_by_refitting(mw_run *run, const mw_lda_space *space, size_t column,
                                    double *scores)
{
    const size_t mark = mw_mark(run);
    mw_lda_rule rule;
    double *x;
    MW_NEW(run, x, space->rows.n_rows);
    MW_TRY(mw_lda_refit(run, space, (mw_lda_list){1, &(int32_t){(int32_t)column}}, &rule));
    mw_lda_locate(space, column, x);
    mw_lda_score(&rule, space->log_priors, x, scores);
    mw_rewind(run, mark);
    return MW_OK;
}

typedef struct settling {
    const mw_lda_analysis *analysis;
    mw_matrix scores;
    const mw_verdicts *verdicts;
} settling;

static mw_status settle_columns(mw_run *run, void *argument, size_t begin, size_t end)
{
    const settling *job = argument;
    const mw_lda_space *space = &job->analysis->space;
    for (size_t column = begin; column < end; column++) {
        if (space->present[column] == 0)
            continue;
        const size_t row = (size_t)job->analysis->sample.row_at[column];
        double *own = job->verdicts->probabilities + row * space->n_classes;
        for (size_t k = 0; k < space->n_classes; k++)
            own[k] = mw_row(job->scores, k)[column];
        if (isnan(own[0]))
            MW_TRY(score_by_refitting(run, space, column, own));
        mw_settle_verdict(job->verdicts, row);
    }
    return MW_OK;
}

mw_status mw_lda_left_out_verdicts(mw_run *run, const mw_lda_analysis *analysis, size_t n_rows,
                                   mw_verdicts *verdicts)
{
    const mw_lda_space *space = &analysis->space;
    const size_t n_classes = space->n_classes;
    mw_matrix scores;
    double *n_errors;
    MW_TRY(mw_new_verdicts(run, 1, n_rows, n_classes, verdicts));
    MW_NEW(run, n_errors, n_classes);
    MW_TRY(mw_lda_new_products(run, space, &scores));
    MW_DISPATCH(run, mw_lda_leave_one_out)(space, analysis->products, n_errors, scores.values);
    for (size_t i = 0; i < n_rows; i++)
        verdicts->predicted[i] = MW_MISSING_CODE;
    MW_TRY(mw_parallel_for(run, mw_lda_means_column(space), BLOCK, settle_columns,
                           &(settling){analysis, scores, verdicts}));
    mw_release(run, scores.values);
    return MW_OK;
}
