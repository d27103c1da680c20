#include "methods/prediction/classifier/folds.h"

#include "core/driver.h"
#include "core/hash.h"
#include "core/memory.h"
#include "core/result.h"
#include "core/roles.h"
#include "core/text.h"

#include <math.h>
#include <string.h>

static size_t stratum_of(const mw_fold_plan *plan, int32_t row)
{
    return plan->strata ? (size_t)plan->strata[row] : 0;
}

/* Lists the rows stratum by stratum, in order of first appearance, so that the classes' names do
 * not matter. The s-th of them ends before `ends[s]`. */
static mw_status group_rows(mw_run *run, const mw_fold_plan *plan, int32_t *rows, size_t **ends,
                            size_t *n_strata)
{
    size_t n_codes = 1, *place, *next;
    for (size_t i = 0; i < plan->n_dealt; i++)
        n_codes = MW_MAX(n_codes, stratum_of(plan, plan->dealt[i]) + 1);
    MW_NEW(run, place, n_codes); /* from 1 */
    MW_NEW(run, next, n_codes + 1);
    *n_strata = 0;
    for (size_t i = 0; i < plan->n_dealt; i++) {
        size_t *own = &place[stratum_of(plan, plan->dealt[i])];
        if (*own == 0)
            *own = ++*n_strata;
        next[*own]++;
    }
    for (size_t s = 0; s < *n_strata; s++)
        next[s + 1] += next[s];
    for (size_t i = 0; i < plan->n_dealt; i++)
        rows[next[place[stratum_of(plan, plan->dealt[i])] - 1]++] = plan->dealt[i];
    *ends = next;
    return MW_OK;
}

static mw_status list_all_rows(mw_run *run, mw_fold_plan *plan)
{
    int32_t *all;
    MW_NEW_UNSET(run, all, plan->n_rows);
    for (size_t i = 0; i < plan->n_rows; i++)
        all[i] = (int32_t)i;
    plan->n_dealt = plan->n_rows;
    plan->dealt = all;
    return MW_OK;
}

mw_status mw_deal_folds(mw_run *run, mw_fold_plan plan, mw_folds *folds)
{
    if (!plan.dealt)
        MW_TRY(list_all_rows(run, &plan));
    if (plan.n_dealt < 2 || plan.n_folds < 2)
        return mw_fail(run, MW_BAD_DATA,
                       "cross-validation needs two cases or more. Give more, or leave out --cv");
    const size_t n_folds = MW_MIN(plan.n_folds, plan.n_dealt);
    const size_t n_repeats = n_folds == plan.n_dealt ? 1 : MW_MAX(1, plan.n_repeats);
    int32_t *rows, *of_row;
    size_t *ends, n_strata;
    MW_NEW_UNSET(run, rows, plan.n_dealt);
    MW_TRY(group_rows(run, &plan, rows, &ends, &n_strata));
    MW_NEW_UNSET(run, of_row, mw_times(n_repeats, plan.n_rows));
    for (size_t i = 0; i < n_repeats * plan.n_rows; i++)
        of_row[i] = MW_MISSING_CODE;
    /* With the seed alone, the n-th row of a class would get one fold under every shuffle of the
     * labels. In a sorted file that fixes what each fold holds, and its luck never averages out. */
    const mw_random dealer =
        mw_random_branch(&run->random, "deal", mw_hash(rows, plan.n_dealt * sizeof *rows));
    for (size_t repeat = 0; repeat < n_repeats; repeat++) {
        mw_random random = mw_random_branch(&dealer, "repeat", repeat);
        for (size_t s = 0, begin = 0; s < n_strata; begin = ends[s++])
            mw_random_shuffle(&random, rows + begin, ends[s] - begin);
        for (size_t i = 0; i < plan.n_dealt; i++)
            of_row[repeat * plan.n_rows + (size_t)rows[i]] = (int32_t)(i % n_folds);
    }
    mw_release(run, rows);
    *folds = (mw_folds){plan.n_rows, n_folds, n_repeats, of_row};
    return MW_OK;
}

mw_status mw_deal_class_folds(mw_run *run, const mw_classes *classes, int n_folds, int n_repeats,
                              mw_folds *folds)
{
    for (size_t k = 0; k < classes->labels.count; k++)
        if (classes->sizes[k] < 2)
            return mw_fail(run, MW_BAD_DATA,
                           "the class \"%.100s\" has only one case, which no fold can both learn "
                           "from and test. Leave it out with --where, or leave out --cv",
                           classes->labels.text[k]);
    return mw_deal_folds(run,
                         (mw_fold_plan){.n_rows = classes->n_rows,
                                        .strata = classes->of_row,
                                        .n_dealt = classes->n_known,
                                        .dealt = classes->known,
                                        .n_folds = (size_t)n_folds,
                                        .n_repeats = (size_t)n_repeats},
                         folds);
}

mw_status mw_take_split(mw_run *run, const mw_folds *folds, size_t number, mw_holdout *split)
{
    const size_t repeat = number / folds->n_folds;
    const int32_t *of_row = folds->of_row + repeat * folds->n_rows;
    const int32_t held_out = (int32_t)(number % folds->n_folds);
    int32_t *train, *test;
    MW_NEW_UNSET(run, train, folds->n_rows);
    MW_NEW_UNSET(run, test, folds->n_rows);
    *split = (mw_holdout){.number = number, .repeat = repeat, .train = train, .test = test};
    for (size_t i = 0; i < folds->n_rows; i++) {
        if (of_row[i] == held_out)
            test[split->n_test++] = (int32_t)i;
        else if (of_row[i] != MW_MISSING_CODE)
            train[split->n_train++] = (int32_t)i;
    }
    return MW_OK;
}

typedef struct validation {
    const mw_folds *folds;
    size_t width;
    mw_fold_work work;
    const void *problem;
    double *outputs;
} validation;

static mw_status run_split(mw_run *run, const void *problem, size_t number, mw_bytes *output)
{
    const validation *job = problem;
    mw_holdout split;
    double *outputs;
    MW_TRY(mw_take_split(run, job->folds, number, &split));
    MW_NEW(run, outputs, split.n_test * job->width);
    *output = (mw_bytes){outputs, split.n_test * job->width * sizeof *outputs};
    return job->work(run, job->problem, &split, outputs);
}

static mw_status place_outputs(mw_run *run, void *state, size_t number, mw_bytes output,
                               bool *enough)
{
    *enough = false;
    const validation *job = state;
    const size_t mark = mw_mark(run);
    const double *outputs = output.data;
    mw_holdout split;
    MW_TRY(mw_take_split(run, job->folds, number, &split));
    double *of_repeat = job->outputs + split.repeat * job->folds->n_rows * job->width;
    for (size_t i = 0; i < split.n_test; i++)
        memcpy(of_repeat + (size_t)split.test[i] * job->width, outputs + i * job->width,
               job->width * sizeof *outputs);
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_cross_validate(mw_run *run, const mw_folds *folds, size_t width, mw_fold_work work,
                            const void *problem, double **outputs)
{
    validation job = {folds, width, work, problem};
    const size_t count = mw_times(folds->n_repeats * folds->n_rows, width);
    MW_TRY(mw_check_memory(run, (double)count * sizeof(double), "cross-validation in %zu repeat%s",
                           folds->n_repeats, mw_plural(folds->n_repeats)));
    MW_NEW_UNSET(run, job.outputs, count);
    for (size_t i = 0; i < count; i++)
        job.outputs[i] = NAN;
    *outputs = job.outputs;
    const mw_tasks tasks = {.name = "folds",
                            .count = mw_count_splits(folds),
                            .work = run_split,
                            .problem = &job,
                            .needs_all = true};
    return mw_run_tasks(run, &tasks, place_outputs, &job);
}

mw_status mw_name_folds(mw_run *run, const mw_folds *folds, const char **name)
{
    size_t n_dealt = 0;
    for (size_t i = 0; i < folds->n_rows; i++)
        n_dealt += folds->of_row[i] != MW_MISSING_CODE;
    if (folds->n_folds == n_dealt)
        return mw_format(run, name, "leave-one-out cross-validation");
    if (folds->n_repeats == 1)
        return mw_format(run, name, "stratified %zu-fold cross-validation", folds->n_folds);
    return mw_format(run, name, "stratified %zu-fold cross-validation, repeated %zu times",
                     folds->n_folds, folds->n_repeats);
}

mw_status mw_check_repeats(mw_run *run, int n_repeats, bool has_folds)
{
    if (n_repeats > 1 && !has_folds)
        return mw_fail(run, MW_BAD_USAGE, "--repeats repeats the cross-validation. Add --cv 10");
    return MW_OK;
}

mw_status mw_warn_of_repeated_ids(mw_run *run, const mw_data *data, const mw_column *id,
                                  const mw_classes *classes, const char *remedy)
{
    bool is_distinct = true;
    if (id)
        MW_TRY(mw_is_distinct(run, data, id, &is_distinct));
    if (is_distinct)
        return MW_OK;
    mw_factor ids;
    int32_t *class_of_id; /* from 1 */
    size_t n_twins = 0;
    MW_TRY(mw_column_as_factor(run, data, id, &ids));
    MW_NEW(run, class_of_id, ids.levels.count);
    for (const int32_t *row = classes->known; row < classes->known + classes->n_known; row++) {
        if (ids.codes[*row] == MW_MISSING_CODE)
            continue;
        int32_t *class = &class_of_id[ids.codes[*row]];
        if (*class > 0 && *class != classes->of_row[*row] + 1)
            return MW_OK;
        n_twins += *class > 0;
        *class = classes->of_row[*row] + 1;
    }
    if (n_twins == 0)
        return MW_OK;
    return mw_warn(run,
                   "The \"%s\" and class of an earlier row recur in %zu of the rows. They count as "
                   "separate cases, "
                   "so the accuracy is likely to be too high, even in cross-validation. %s.",
                   id->name, n_twins, remedy);
}
