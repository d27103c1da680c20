#include "methods/prediction/classifier/verdicts.h"

#include "core/result.h"

#include <math.h>
#include <string.h>

mw_status mw_new_verdicts(mw_run *run, size_t n_repeats, size_t n_rows, size_t n_classes,
                          mw_verdicts *verdicts)
{
    *verdicts = (mw_verdicts){n_repeats, n_rows, n_classes};
    MW_NEW(run, verdicts->predicted, mw_times(n_repeats, n_rows));
    MW_NEW(run, verdicts->probabilities, mw_times(n_repeats * n_rows, n_classes));
    return MW_OK;
}

size_t mw_likeliest_class(const double *values, size_t n_classes)
{
    size_t best = 0;
    for (size_t k = 1; k < n_classes; k++)
        best = values[k] > values[best] ? k : best;
    return best;
}

void mw_settle_verdict(const mw_verdicts *verdicts, size_t row)
{
    double *values = verdicts->probabilities + row * verdicts->n_classes, sum = 0;
    const size_t best = mw_likeliest_class(values, verdicts->n_classes);
    const double highest = values[best];
    for (size_t k = 0; k < verdicts->n_classes; k++)
        sum += values[k] = k == best ? 1 : exp(values[k] - highest);
    for (size_t k = 0; k < verdicts->n_classes; k++)
        values[k] /= sum;
    verdicts->predicted[row] = (int32_t)best;
}

/* A task's output holds, for each row and then each model, the class and the probabilities. */
static mw_status classify_split(mw_run *run, const void *problem, const mw_holdout *split,
                                double *outputs)
{
    const mw_contest *contest = problem;
    const size_t n_classes = contest->n_classes;
    mw_verdicts *verdicts;
    MW_NEW(run, verdicts, contest->n_models);
    for (size_t m = 0; m < contest->n_models; m++)
        MW_TRY(mw_new_verdicts(run, 1, split->n_test, n_classes, &verdicts[m]));
    MW_TRY(contest->classify(run, contest->problem, split, verdicts));
    for (size_t i = 0; i < split->n_test; i++)
        for (size_t m = 0; m < contest->n_models; m++, outputs += 1 + n_classes) {
            outputs[0] = verdicts[m].predicted[i];
            memcpy(outputs + 1, verdicts[m].probabilities + i * n_classes,
                   n_classes * sizeof *outputs);
        }
    return MW_OK;
}

mw_status mw_cross_classify(mw_run *run, const mw_folds *folds, mw_contest contest,
                            mw_verdicts *verdicts)
{
    const size_t n_classes = contest.n_classes;
    double *outputs;
    MW_TRY(mw_cross_validate(run, folds, contest.n_models * (1 + n_classes), classify_split,
                             &contest, &outputs));
    for (size_t m = 0; m < contest.n_models; m++)
        MW_TRY(mw_new_verdicts(run, folds->n_repeats, folds->n_rows, n_classes, &verdicts[m]));
    const double *next = outputs;
    for (size_t i = 0; i < folds->n_repeats * folds->n_rows; i++)
        for (size_t m = 0; m < contest.n_models; m++, next += 1 + n_classes) {
            verdicts[m].predicted[i] = isnan(next[0]) ? MW_MISSING_CODE : (int32_t)next[0];
            memcpy(verdicts[m].probabilities + i * n_classes, next + 1, n_classes * sizeof *next);
        }
    mw_release(run, outputs);
    return MW_OK;
}

static bool is_plain_number(const char *text, double *number)
{
    char spelling[MW_NUMBER_TEXT_SIZE];
    if (!mw_parse_number(text, number) || !isfinite(*number))
        return false;
    mw_format_number(*number, spelling);
    return strcmp(spelling, text) == 0;
}

mw_status mw_add_class_column(mw_run *run, const char *name, const int32_t *codes, size_t n_rows,
                              mw_labels classes)
{
    double *values, *column;
    MW_NEW(run, values, classes.count);
    for (size_t k = 0; k < classes.count; k++)
        if (!is_plain_number(classes.text[k], &values[k]))
            return mw_add_text_column(run, name, codes, classes);
    MW_NEW_UNSET(run, column, n_rows);
    for (size_t i = 0; i < n_rows; i++)
        column[i] = codes[i] == MW_MISSING_CODE ? NAN : values[codes[i]];
    MW_TRY(mw_add_column_with_gaps(run, name, column, 1));
    mw_release(run, column);
    return MW_OK;
}

mw_status mw_add_verdict_columns(mw_run *run, mw_labels classes, const mw_verdicts *verdicts)
{
    MW_TRY(mw_add_class_column(run, "prediction", verdicts->predicted, verdicts->n_rows, classes));
    for (size_t k = 0; k < classes.count; k++) {
        const char *name;
        MW_TRY(mw_format(run, &name, "probability_%s", classes.text[k]));
        MW_TRY(mw_add_column(run, name, verdicts->probabilities + k, (ptrdiff_t)classes.count));
    }
    return MW_OK;
}

mw_status mw_add_predictions(mw_run *run, mw_labels rows, mw_labels classes,
                             const mw_verdicts *verdicts)
{
    MW_TRY(mw_begin_labelled_table(run, "predictions", rows));
    return mw_add_verdict_columns(run, classes, verdicts);
}
