#include "methods/prediction/lda/choice.h"

#include "methods/prediction/lda/deletion.h"
#include "methods/prediction/lda/selection.h"

/* The judges in turn, by their folds: 0 is leave-one-out. Of two answers the smaller is kept. */
typedef struct panel {
    size_t count, n_folds[2];
} panel;

static panel list_judges(const mw_lda_problem *problem)
{
    if (problem->options->judge == MW_LDA_BY_BOTH)
        return (panel){2, {0, problem->n_folds}};
    return (panel){1, {problem->options->judge == MW_LDA_BY_FOLDS ? problem->n_folds : 0}};
}

static mw_status remove_items(mw_run *run, mw_lda_list all, const mw_lda_rung *rung,
                              mw_lda_list *kept)
{
    int32_t *items;
    MW_NEW_UNSET(run, items, all.count);
    *kept = (mw_lda_list){0, items};
    for (size_t i = 0; i < all.count; i++) {
        bool is_on_rung = false;
        for (size_t r = 0; r < rung->loss.size; r++)
            is_on_rung |= rung->items[r] == all.items[i];
        if (!is_on_rung)
            items[kept->count++] = all.items[i];
    }
    return MW_OK;
}

static mw_status choose_variables(mw_run *run, const mw_lda_problem *problem, mw_lda_choice *choice)
{
    const panel judges = list_judges(problem);
    mw_lda_sample sample;
    MW_TRY(mw_lda_take_sample(run, &problem->data, choice->rows, choice->variables, &sample));
    mw_lda_selecting job = {
        .variables = &sample.space,
        .most = MW_MIN(problem->most_variables, MW_MAX(mw_lda_freedom(&sample.space), 1) - 1),
        .tries_all = problem->options->select == MW_LDA_ALL};
    for (size_t j = 0; j < judges.count; j++) {
        mw_lda_ladder ladder;
        MW_TRY(mw_lda_appoint_judge(run, &sample.space, judges.n_folds[j], &job.judge));
        MW_TRY(mw_lda_select(run, job, problem->favoured, &ladder));
        if (j == 0 ||
            mw_lda_best_rung(&ladder)->loss.size < mw_lda_best_rung(&choice->selection)->loss.size)
            choice->selection = ladder;
    }
    mw_release(run, sample.space.rows.values);
    return mw_lda_sort_items(run, mw_lda_best_rung(&choice->selection), &choice->variables);
}

static const mw_lda_rung *best_of_classes(const mw_lda_ladder *ladders, size_t n_classes)
{
    const mw_lda_rung *best = mw_lda_best_rung(ladders);
    for (size_t k = 1; k < n_classes; k++)
        if (mw_lda_is_less(mw_lda_best_rung(&ladders[k])->loss, best->loss))
            best = mw_lda_best_rung(&ladders[k]);
    return best;
}

static mw_status choose_cases(mw_run *run, const mw_lda_problem *problem, mw_lda_choice *choice)
{
    const panel judges = list_judges(problem);
    mw_lda_analysis analysis;
    const mw_lda_space *space = &analysis.space;
    MW_TRY(mw_lda_analyse(run, &problem->data, choice->rows, choice->variables, &analysis));
    for (size_t j = 0; j < judges.count; j++) {
        mw_lda_judge judge;
        mw_lda_ladder *ladders;
        MW_NEW(run, ladders, space->n_classes);
        MW_TRY(mw_lda_appoint_judge(run, space, judges.n_folds[j], &judge));
        if (problem->favoured != MW_MISSING_CODE)
            MW_TRY(mw_lda_favour(run, space, analysis.products, problem->favoured, &judge));
        MW_TRY(mw_lda_search_deletions(run, &analysis, &judge,
                                       (size_t)problem->options->n_deletable, ladders));
        const mw_lda_rung *best = best_of_classes(ladders, space->n_classes);
        if (j == 0 || best->loss.size < choice->deleted->loss.size) {
            choice->deletions = ladders;
            choice->deleted = best;
        }
    }
    return remove_items(run, choice->rows, choice->deleted, &choice->rows);
}

mw_status mw_lda_choose(mw_run *run, const mw_lda_problem *problem, mw_lda_list rows,
                        mw_lda_choice *choice)
{
    *choice = (mw_lda_choice){problem->data.all_variables, rows};
    if (problem->options->select != MW_LDA_NONE)
        MW_TRY(choose_variables(run, problem, choice));
    return problem->options->n_deletable > 0 ? choose_cases(run, problem, choice) : MW_OK;
}

static mw_status classify_fold(mw_run *run, const void *argument, const mw_holdout *split,
                               const mw_verdicts *verdicts)
{
    const mw_lda_problem *problem = argument;
    mw_lda_choice choice;
    mw_lda_sample sample;
    mw_lda_model model;
    MW_TRY(mw_lda_choose(run, problem, (mw_lda_list){split->n_train, split->train}, &choice));
    MW_TRY(mw_lda_take_sample(run, &problem->data, choice.rows, choice.variables, &sample));
    MW_TRY(mw_lda_fit_model(run, &sample, &model));
    return mw_lda_classify(run, &model, problem->data.cases.variables, split->test, verdicts);
}

mw_status mw_lda_cross_validate(mw_run *run, const mw_lda_problem *problem, const mw_folds *folds,
                                mw_verdicts *verdicts)
{
    const mw_contest contest = {problem->data.classes.labels.count, 1, classify_fold, problem};
    return mw_cross_classify(run, folds, contest, verdicts);
}
