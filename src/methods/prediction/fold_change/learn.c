#include "methods/prediction/fold_change/learn.h"

#include "methods/prediction/fold_change/fixed.h"
#include "methods/prediction/fold_change/thresholds.h"
#include "methods/prediction/fold_change/walk.h"

static mw_status list_cases(mw_run *run, const mw_fc_problem *problem, const int32_t *rows,
                            size_t n_rows, mw_fc_search *search)
{
    int32_t *by_class;
    MW_NEW_UNSET(run, by_class, n_rows);
    *search = (mw_fc_search){&problem->profiles, .rows = by_class};
    for (int32_t k = 0; k < 2; k++)
        for (size_t i = 0; i < n_rows; i++)
            if (problem->classes.of_row[rows[i]] == k) {
                *by_class++ = rows[i];
                search->sizes[k]++;
            }
    return MW_OK;
}

/* At a fixed threshold both orders of a pair are offered, and the worse one is dropped later. */
static mw_status scan(mw_run *run, const mw_fc_problem *problem, size_t n_rules,
                      mw_fc_search *search)
{
    search->n_leaders = problem->searches_threshold ? n_rules : 2 * n_rules - 1;
    MW_TRY(mw_fc_begin_search(run, search));
    if (problem->has_rays)
        MW_TRY(mw_fc_scan_rays(run, search));
    if (!problem->has_pairs)
        return MW_OK;
    return problem->searches_threshold ? mw_fc_scan_ratios(run, search)
                                       : mw_fc_scan_fixed(run, search, problem->threshold);
}

static mw_status take_rules(mw_run *run, const mw_fc_search *search, size_t training, size_t most,
                            const mw_holdout *split, mw_fc_ensemble *ensemble)
{
    MW_TRY(mw_fc_best_rules(run, search, training, most, ensemble));
    for (size_t r = 0; r < ensemble->size; r++)
        mw_fc_settle_threshold(search->profiles, split->train, split->n_train, &ensemble->rules[r]);
    return MW_OK;
}

/* A training set for each split, and last the whole. With each class weighted by the other's size,
 * merit rises with |TPR - FPR|. */
static mw_status list_trainings(mw_run *run, const mw_folds *folds, mw_fc_search *search)
{
    const size_t n_splits = folds ? mw_count_splits(folds) : 0, n_cases = mw_fc_count_cases(search);
    mw_fc_training *sets;
    int32_t *held;
    MW_NEW(run, sets, n_splits + 1);
    MW_NEW_UNSET(run, held, (folds ? folds->n_repeats : 0) * n_cases);
    for (size_t t = 0; t <= n_splits; t++) {
        sets[t].held = held;
        for (size_t s = 0; t < n_splits && s < n_cases; s++)
            if (mw_is_held_out(folds, t, (size_t)search->rows[s])) {
                *held++ = (int32_t)s;
                sets[t].n_held[s >= search->sizes[0]]++;
            }
        for (int k = 0; k < 2; k++)
            sets[t].weights[1 - k] = sets[t].sizes[k] =
                (int32_t)(search->sizes[k] - sets[t].n_held[k]);
    }
    search->n_trainings = n_splits + 1;
    search->trainings = sets;
    return MW_OK;
}

typedef struct finished_search {
    const mw_fc_problem *problem;
    mw_fc_search search;
} finished_search;

static mw_status vote_by_majority(mw_run *run, const void *argument, const mw_holdout *split,
                                  const mw_verdicts *verdicts)
{
    const finished_search *found = argument;
    mw_fc_ensemble ensemble;
    MW_TRY(take_rules(run, &found->search, split->number, found->problem->size, split, &ensemble));
    mw_fc_vote(&found->problem->profiles, &ensemble, split->test, verdicts);
    return MW_OK;
}

static mw_status learn_majority(mw_run *run, const mw_fc_problem *problem, const mw_holdout *whole,
                                const mw_folds *folds, mw_fc_ensemble *ensemble,
                                mw_verdicts *held_out)
{
    finished_search found = {problem};
    mw_fc_search *search = &found.search;
    MW_TRY(list_cases(run, problem, whole->train, whole->n_train, search));
    MW_TRY(list_trainings(run, folds, search));
    MW_TRY(scan(run, problem, problem->size, search));
    MW_TRY(take_rules(run, search, search->n_trainings - 1, problem->size, whole, ensemble));
    if (!folds)
        return MW_OK;
    return mw_cross_classify(run, folds, (mw_contest){2, 1, vote_by_majority, &found}, held_out);
}

/* Sensitivity first: one positive outweighs all the negatives. */
static mw_status find_next_member(mw_run *run, const mw_fc_problem *problem,
                                  const mw_holdout *remaining, mw_fc_ensemble *best)
{
    mw_fc_search search;
    *best = (mw_fc_ensemble){0};
    MW_TRY(list_cases(run, problem, remaining->train, remaining->n_train, &search));
    if (search.sizes[0] == 0 || search.sizes[1] == 0)
        return MW_OK;
    const int32_t n_negatives = (int32_t)search.sizes[0], n_positives = (int32_t)search.sizes[1];
    const mw_fc_training all = {
        {n_negatives, n_positives}, {1, n_negatives + 1}, .held = search.rows};
    search.n_trainings = 1;
    search.trainings = &all;
    search.must_exclude = true;
    MW_TRY(scan(run, problem, 1, &search));
    return take_rules(run, &search, 0, 1, remaining, best);
}

/* Greedy set covering: each rule is learnt on the cases that the earlier ones call positive. */
static mw_status learn_conjunction(mw_run *run, const mw_fc_problem *problem, mw_holdout remaining,
                                   mw_fc_ensemble *ensemble)
{
    int32_t *rows;
    *ensemble = (mw_fc_ensemble){.is_conjunction = true};
    MW_NEW(run, ensemble->rules, problem->size);
    MW_NEW_UNSET(run, rows, remaining.n_train);
    while (ensemble->size < problem->size) {
        mw_fc_ensemble best;
        MW_TRY(find_next_member(run, problem, &remaining, &best));
        if (best.size == 0)
            break;
        size_t n_kept = 0, n_excluded[2] = {0, 0};
        for (size_t i = 0; i < remaining.n_train; i++) {
            const int32_t row = remaining.train[i];
            if (mw_fc_votes_positive(&problem->profiles, best.rules, (size_t)row))
                rows[n_kept++] = row;
            else
                n_excluded[problem->classes.of_row[row]]++;
        }
        if (ensemble->size > 0 && n_excluded[0] <= n_excluded[1])
            break;
        ensemble->rules[ensemble->size++] = best.rules[0];
        remaining = (mw_holdout){.n_train = n_kept, .train = rows};
    }
    return MW_OK;
}

static mw_status vote_by_conjunction(mw_run *run, const void *argument, const mw_holdout *split,
                                     const mw_verdicts *verdicts)
{
    const mw_fc_problem *problem = argument;
    mw_fc_ensemble ensemble;
    MW_TRY(learn_conjunction(run, problem, *split, &ensemble));
    mw_fc_vote(&problem->profiles, &ensemble, split->test, verdicts);
    return MW_OK;
}

mw_status mw_fc_learn(mw_run *run, const mw_fc_problem *problem, const mw_folds *folds,
                      mw_fc_ensemble *ensemble, mw_verdicts *held_out)
{
    const mw_holdout whole = {.n_train = problem->classes.n_known, .train = problem->classes.known};
    if (!problem->is_conjunction)
        return learn_majority(run, problem, &whole, folds, ensemble, held_out);
    MW_TRY(learn_conjunction(run, problem, whole, ensemble));
    if (!folds)
        return MW_OK;
    return mw_cross_classify(run, folds, (mw_contest){2, 1, vote_by_conjunction, problem},
                             held_out);
}
