#include "methods/prediction/lda/judge.h"

#include "methods/prediction/lda/rule.h"

#include <string.h>

mw_status mw_lda_appoint_judge(mw_run *run, const mw_lda_space *space, size_t n_folds,
                               mw_lda_judge *judge)
{
    *judge = (mw_lda_judge){.favoured = MW_MISSING_CODE};
    if (n_folds == 0 || n_folds >= space->n_cases)
        return MW_OK;
    int32_t *strata, *dealt;
    MW_NEW(run, strata, mw_lda_means_column(space));
    MW_NEW(run, dealt, space->n_cases);
    mw_fold_plan plan = {mw_lda_means_column(space), strata, 0, dealt, n_folds, 1};
    for (size_t k = 0; k < space->n_classes; k++)
        for (size_t c = space->first[k]; c < space->first[k] + space->sizes[k]; c++) {
            strata[c] = (int32_t)k;
            dealt[plan.n_dealt++] = (int32_t)c;
        }
    mw_folds folds;
    MW_TRY(mw_deal_folds(run, plan, &folds));
    MW_NEW(run, judge->folds, n_folds);
    for (; judge->n_folds < n_folds; judge->n_folds++) {
        mw_holdout split;
        MW_TRY(mw_take_split(run, &folds, judge->n_folds, &split));
        judge->folds[judge->n_folds] = (mw_lda_list){split.n_test, split.test};
        mw_release(run, split.train);
    }
    return MW_OK;
}

static mw_status add_fold_errors(mw_run *run, const mw_lda_space *space, mw_lda_list fold,
                                 double *n_errors)
{
    const size_t mark = mw_mark(run);
    int32_t *held;
    size_t n_held = 0;
    double *x;
    mw_lda_rule rule;
    MW_NEW_UNSET(run, held, fold.count);
    MW_NEW_UNSET(run, x, space->rows.n_rows + space->n_classes);
    for (size_t h = 0; h < fold.count; h++)
        if (space->present[fold.items[h]] != 0)
            held[n_held++] = fold.items[h];
    MW_TRY(mw_lda_refit(run, space, (mw_lda_list){n_held, held}, &rule));
    for (size_t h = 0; h < n_held; h++) {
        double *scores = x + space->rows.n_rows;
        const size_t own = mw_lda_class_at(space, (size_t)held[h]);
        mw_lda_locate(space, (size_t)held[h], x);
        mw_lda_score(&rule, space->log_priors, x, scores);
        n_errors[own] += mw_likeliest_class(scores, space->n_classes) != own;
    }
    mw_rewind(run, mark);
    return MW_OK;
}

static mw_status count_errors(mw_run *run, const mw_lda_judge *judge, const mw_lda_space *space,
                              mw_matrix products, double *n_errors)
{
    if (judge->n_folds == 0) {
        MW_DISPATCH(run, mw_lda_leave_one_out)(space, products, n_errors, NULL);
        return MW_OK;
    }
    memset(n_errors, 0, space->n_classes * sizeof *n_errors);
    for (size_t f = 0; f < judge->n_folds; f++)
        MW_TRY(add_fold_errors(run, space, judge->folds[f], n_errors));
    return MW_OK;
}

mw_status mw_lda_favour(mw_run *run, const mw_lda_space *space, mw_matrix products, int32_t class,
                        mw_lda_judge *judge)
{
    judge->favoured = class;
    MW_NEW(run, judge->baseline, space->n_classes);
    MW_TRY(count_errors(run, judge, space, products, judge->baseline));
    for (size_t k = 0; k < space->n_classes; k++)
        judge->baseline[k] /= (double)space->sizes[k];
    return MW_OK;
}

bool mw_lda_is_less(mw_lda_loss a, mw_lda_loss b)
{
    if (a.shortfall != b.shortfall)
        return a.shortfall < b.shortfall;
    if (a.error != b.error)
        return a.error < b.error;
    return a.size != b.size ? a.size < b.size : a.closeness < b.closeness;
}

mw_status mw_lda_find_loss(mw_run *run, const mw_lda_judge *judge, const mw_lda_space *space,
                           mw_matrix products, double *n_errors, mw_lda_loss *loss)
{
    MW_TRY(count_errors(run, judge, space, products, n_errors));
    *loss = (mw_lda_loss){0};
    for (size_t k = 0; k < space->n_classes; k++) {
        loss->error += n_errors[k];
        for (size_t l = 0; l < k; l++)
            loss->closeness -= mw_lda_gap(space, products, k, l);
    }
    loss->error /= (double)space->n_cases;
    for (size_t k = 0; judge->favoured != MW_MISSING_CODE && k < space->n_classes; k++) {
        const double rate = n_errors[k] / (double)space->sizes[k];
        if (k == (size_t)judge->favoured)
            loss->error = rate;
        else
            loss->shortfall += MW_MAX(rate - judge->baseline[k], 0);
    }
    return MW_OK;
}
