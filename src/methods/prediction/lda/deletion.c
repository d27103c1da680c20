#include "methods/prediction/lda/deletion.h"

#include "methods/prediction/lda/influence.h"
#include "numeric/order.h"

#include <string.h>

typedef struct deleting {
    const mw_lda_space *space;
    const mw_lda_judge *judge;
    size_t class, n_flagged;
    const mw_keyed *flagged; /* harms and columns */
} deleting;

typedef struct walker {
    const deleting *job;
    mw_lda_space *spaces; /* for each number of deletions */
    mw_matrix products;
    double *n_errors;
} walker;

static mw_status begin(mw_run *run, const void *problem, void **state)
{
    const deleting *job = problem;
    const mw_lda_space *whole = job->space;
    walker *w;
    MW_NEW(run, w, 1);
    w->job = job;
    MW_NEW(run, w->spaces, job->n_flagged + 1);
    MW_NEW(run, w->n_errors, whole->n_classes);
    MW_TRY(mw_lda_new_products(run, whole, &w->products));
    w->spaces[0] = *whole;
    for (size_t size = 1; size <= job->n_flagged; size++) {
        mw_lda_space *space = &w->spaces[size];
        *space = *whole;
        MW_NEW_UNSET(run, space->present, mw_lda_means_column(whole));
        MW_NEW_UNSET(run, space->rows.values, whole->rows.n_rows * whole->rows.stride);
        MW_NEW(run, space->log_priors, whole->n_classes);
        MW_NEW(run, space->sizes, whole->n_classes);
        memcpy(space->sizes, whole->sizes, whole->n_classes * sizeof *space->sizes);
        space->sizes[job->class] -= size;
        space->n_cases -= size;
        mw_lda_set_priors(space);
    }
    *state = w;
    return MW_OK;
}

static mw_status extend(mw_run *run, void *state, size_t size, int32_t item, bool *is_possible)
{
    const walker *w = state;
    const mw_lda_space *before = &w->spaces[size], *after = before + 1;
    const size_t class = w->job->class, column = w->job->flagged[item].index;
    *is_possible = after->sizes[class] >= 2 && mw_lda_freedom(after) > after->rows.n_rows;
    if (!*is_possible)
        return MW_OK;
    memcpy(after->present, before->present, mw_lda_means_column(before) * sizeof(double));
    after->present[column] = 0;
    *is_possible = MW_DISPATCH(run, mw_lda_delete_case)(before, class, column, after);
    return MW_OK;
}

static mw_status judge_space(mw_run *run, void *state, size_t size, mw_lda_loss *loss)
{
    const walker *w = state;
    MW_DISPATCH(run, mw_lda_multiply)(&w->spaces[size], 0, NULL, w->products);
    return mw_lda_find_loss(run, w->job->judge, &w->spaces[size], w->products, w->n_errors, loss);
}

static mw_status flag_cases(mw_run *run, mw_matrix influence, size_t most, deleting *job)
{
    const size_t first = job->space->first[job->class], size = job->space->sizes[job->class];
    mw_keyed *flagged;
    size_t count = 0;
    MW_NEW_UNSET(run, flagged, 2 * size);
    for (size_t column = first; column < first + size; column++)
        if (mw_lda_harm(influence, column) < 0)
            flagged[count++] = (mw_keyed){mw_lda_harm(influence, column), column};
    mw_sort_keyed(flagged, count, flagged + size);
    job->flagged = flagged;
    job->n_flagged = MW_MIN(count, most);
    return MW_OK;
}

mw_status mw_lda_search_deletions(mw_run *run, const mw_lda_analysis *analysis,
                                  const mw_lda_judge *judge, size_t most, mw_lda_ladder *ladders)
{
    const mw_lda_space *space = &analysis->space;
    mw_matrix influence;
    mw_lda_loss of_none;
    double *n_errors;
    MW_NEW(run, n_errors, space->n_classes);
    MW_TRY(mw_lda_find_loss(run, judge, space, analysis->products, n_errors, &of_none));
    MW_TRY(mw_lda_influence(run, analysis, &influence));
    for (size_t k = 0; k < space->n_classes; k++) {
        deleting job = {space, judge, k};
        MW_TRY(flag_cases(run, influence, most, &job));
        MW_TRY(mw_lda_new_ladder(run, job.n_flagged, &ladders[k]));
        mw_lda_offer(&ladders[k], NULL, of_none);
        MW_TRY(mw_lda_try_all(
            run, &(mw_lda_family){job.n_flagged, &job, begin, extend, judge_space}, &ladders[k]));
        for (const mw_lda_rung *rung = ladders[k].rungs; rung <= ladders[k].rungs + job.n_flagged;
             rung++)
            for (size_t i = 0; i < rung->loss.size; i++)
                rung->items[i] = analysis->sample.row_at[job.flagged[rung->items[i]].index];
    }
    return MW_OK;
}
