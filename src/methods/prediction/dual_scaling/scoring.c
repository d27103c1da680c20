#include "methods/prediction/dual_scaling/scoring.h"

#include "core/memory.h"
#include "core/parallel.h"

#include <math.h>

enum { ROWS_PER_BLOCK = 2048, MOST_COUNTING_BLOCKS = 8, SCORED_CELLS = 65536 };

/* A category that neither class has gets the later class's share of all rows, and so is neutral. */
static void score_pair(mw_dual_model *model, size_t earlier, size_t later)
{
    const size_t pair = mw_pair_number(earlier, later);
    const int32_t *first = model->binning.first;
    const double share = model->sizes[later] / (model->sizes[earlier] + model->sizes[later]);
    double *terms = mw_row(model->terms, pair), n_varying = 0;
    for (size_t j = 0; j < model->binning.n_variables; j++) {
        size_t n_seen = 0;
        for (int32_t c = first[j]; c < first[j + 1]; c++) {
            const double *counts = mw_row(model->counts, (size_t)c);
            const double size = counts[earlier] + counts[later];
            terms[c] = size > 0 ? counts[later] / size : share;
            n_seen += size > 0;
        }
        n_varying += n_seen > 1;
        for (int32_t c = first[j]; n_seen <= 1 && c < first[j + 1]; c++)
            terms[c] = 0;
    }
    for (size_t c = 0; c < model->terms.n_columns; c++)
        terms[c] /= MW_MAX(n_varying, 1);
    model->rules[pair].n_variables = n_varying;
}

mw_status mw_score_categories(mw_run *run, mw_dual_model *model)
{
    const size_t n_pairs = mw_pair_number(0, model->n_classes), n_categories = model->counts.n_rows;
    MW_TRY(mw_check_memory(run, (double)n_pairs * (double)n_categories * sizeof(double),
                           "scoring %zu categories for %zu pairs of classes", n_categories,
                           n_pairs));
    MW_TRY(mw_scratch_matrix(run, n_pairs, n_categories, &model->terms));
    MW_NEW(run, model->sizes, model->n_classes);
    for (size_t c = 0; c < (size_t)model->binning.first[1]; c++)
        mw_add_multiple(1, mw_row(model->counts, c), model->sizes, model->n_classes);
    for (size_t later = 1; later < model->n_classes; later++)
        for (size_t earlier = 0; earlier < later; earlier++)
            score_pair(model, earlier, later);
    return MW_OK;
}

/* Equation (4), as a mean over the variables that vary. */
static double distance_score(const mw_dual_model *model, size_t pair, const int32_t *cells,
                             size_t row)
{
    const size_t n_variables = model->binning.n_variables;
    const double *terms = mw_row(model->terms, pair);
    double sums[2] = {0}; /* so that an addition need not wait for the last */
    cells += row * n_variables;
    for (size_t j = 0; j + 1 < n_variables; j += 2) {
        sums[0] += terms[cells[j]];
        sums[1] += terms[cells[j + 1]];
    }
    return sums[0] + sums[1] + (n_variables % 2 ? terms[cells[n_variables - 1]] : 0);
}

typedef struct ranking {
    const mw_dual_model *model;
    const int32_t *cells;
    size_t pair;
    mw_keyed *items;
} ranking;

static mw_status score_items(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const ranking *job = argument;
    for (mw_keyed *item = job->items + begin; item < job->items + end; item++)
        item->key = distance_score(job->model, job->pair, job->cells, item->index);
    return MW_OK;
}

mw_status mw_rank_pair(mw_run *run, const mw_dual_model *model, mw_coded_rows training,
                       size_t earlier, size_t later, mw_keyed **ranked, size_t *count)
{
    *count = (size_t)(model->sizes[earlier] + model->sizes[later]);
    MW_NEW_UNSET(run, *ranked, 2 * *count + 1);
    for (size_t i = 0, n_found = 0; i < training.count; i++) {
        const size_t k = (size_t)training.class_of[training.rows[i]];
        (*ranked)[n_found].index = (size_t)training.rows[i];
        n_found += (k == earlier) | (k == later);
    }
    MW_TRY(mw_parallel_for(
        run, *count, SCORED_CELLS / model->binning.n_variables + 1, score_items,
        &(ranking){model, training.cells, mw_pair_number(earlier, later), *ranked}));
    mw_sort_keyed(*ranked, *count, *ranked + *count);
    return MW_OK;
}

/* The lowest of the midpoints with fewest errors. Scores lie from 0 to 1, so those two ends stand
 * for putting all rows in one class, which must do strictly better. */
static void choose_cutoff(const mw_keyed *ranked, size_t count, double n_later, mw_pair_rule *rule)
{
    const double n_earlier = (double)count - n_later;
    double n_errors = n_earlier;
    rule->n_errors = INFINITY;
    for (size_t i = 0; i + 1 < count; i++) {
        n_errors += ranked[i].index ? 1 : -1;
        if (n_errors < rule->n_errors && ranked[i + 1].key - ranked[i].key > MW_SAME_SCORE) {
            rule->n_errors = n_errors;
            rule->cutoff = (ranked[i].key + ranked[i + 1].key) / 2;
        }
    }
    if (MW_MIN(n_earlier, n_later) < rule->n_errors) {
        rule->n_errors = MW_MIN(n_earlier, n_later);
        rule->cutoff = n_later > n_earlier ? 0 : 1;
    }
}

/* The slope of two normal classes with one variance, which is kept from vanishing. */
static void choose_slope(const mw_keyed *ranked, size_t count, const double sizes[2],
                         mw_pair_rule *rule)
{
    double means[2] = {0}, squares = 0;
    for (size_t i = 0; i < count; i++)
        means[ranked[i].index] += ranked[i].key / sizes[ranked[i].index];
    for (size_t i = 0; i < count; i++)
        squares += pow(ranked[i].key - means[ranked[i].index], 2);
    const double gap = means[1] - means[0];
    if (gap > MW_SAME_SCORE)
        rule->slope = gap * (double)count / (squares + gap * gap);
    else
        rule->offset = log(sizes[1] / sizes[0]);
}

typedef struct learning {
    const mw_dual_model *model;
    mw_coded_rows training;
} learning;

static mw_status learn_rule(mw_run *run, void *argument, size_t pair, size_t end)
{
    (void)end;
    const learning *job = argument;
    size_t later = 1, count;
    while (mw_pair_number(0, later + 1) <= pair)
        later++;
    const size_t earlier = pair - mw_pair_number(0, later);
    const double sizes[] = {job->model->sizes[earlier], job->model->sizes[later]};
    mw_keyed *ranked;
    MW_TRY(mw_rank_pair(run, job->model, job->training, earlier, later, &ranked, &count));
    for (size_t i = 0; i < count; i++) /* from here on, 1 for the later class and else 0 */
        ranked[i].index = (size_t)job->training.class_of[ranked[i].index] == later;
    choose_cutoff(ranked, count, sizes[1], &job->model->rules[pair]);
    choose_slope(ranked, count, sizes, &job->model->rules[pair]);
    return MW_OK;
}

static mw_status count_rows(mw_run *run, void *argument, size_t begin, size_t end, double *counts)
{
    (void)run;
    const learning *job = argument;
    const size_t n_variables = job->model->binning.n_variables, n_classes = job->model->n_classes;
    for (size_t i = begin; i < end; i++) {
        const size_t row = (size_t)job->training.rows[i];
        const int32_t *cells = job->training.cells + row * n_variables;
        double *of_class = counts + job->training.class_of[row];
        for (size_t j = 0; j < n_variables; j++)
            of_class[(size_t)cells[j] * n_classes]++;
    }
    return MW_OK;
}

mw_status mw_count_categories_by_class(mw_run *run, mw_coded_rows training, mw_dual_model *model)
{
    const size_t n_categories = mw_count_categories(&model->binning);
    const size_t n_pairs = mw_pair_number(0, model->n_classes);
    learning job = {model, training};
    MW_TRY(mw_scratch_matrix(run, n_categories, model->n_classes, &model->counts));
    MW_NEW(run, model->rules, n_pairs);
    return mw_parallel_sum(run, training.count,
                           MW_MAX(ROWS_PER_BLOCK, training.count / MOST_COUNTING_BLOCKS + 1),
                           count_rows, &job, n_categories * model->n_classes, model->counts.values);
}

mw_status mw_learn_dual_model(mw_run *run, mw_coded_rows training, mw_dual_model *model)
{
    MW_TRY(mw_count_categories_by_class(run, training, model));
    MW_TRY(mw_score_categories(run, model));
    return mw_parallel_for(run, model->terms.n_rows, 1, learn_rule, &(learning){model, training});
}
