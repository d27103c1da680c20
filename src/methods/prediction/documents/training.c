#include "methods/prediction/documents/training.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "methods/prediction/classifier/assessment.h"

#include <math.h>

enum { ROWS_PER_BLOCK = 64, MOST_FOR_KERNEL = 20000 };

/* The training rows on their way to becoming examples. */
typedef struct preparation {
    const mw_bags *bags;
    const int32_t *rows;
    mw_text_model *model;
    size_t n_nodes; /* in the vectors */
    mw_node **vectors, **kernel_rows;
} preparation;

static mw_bag bag_of(const preparation *job, size_t i)
{
    return job->bags->of_row[job->rows[i]];
}

/* idf = 1 + log((1 + n) / (1 + df)) */
static mw_status find_idf(mw_run *run, const preparation *job, size_t n_rows)
{
    double *idf;
    MW_NEW(run, idf, job->model->n_terms);
    for (size_t i = 0; i < n_rows; i++) {
        const mw_bag bag = bag_of(job, i);
        for (size_t j = 0; j < bag.n_terms; j++)
            idf[bag.counts[j].term]++;
    }
    for (size_t t = 0; t < job->model->n_terms; t++)
        idf[t] = idf[t] > 0 ? 1 + log((1 + (double)n_rows) / (1 + idf[t])) : 0;
    job->model->idf = idf;
    return MW_OK;
}

static mw_status weigh_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const preparation *job = argument;
    for (size_t i = begin; i < end; i++)
        mw_weigh_bag(job->model, bag_of(job, i), job->vectors[i]);
    return MW_OK;
}

static mw_status weigh_rows(mw_run *run, preparation *job, size_t n_rows)
{
    for (size_t i = 0; i < n_rows; i++)
        job->n_nodes += bag_of(job, i).n_terms + MW_ROW_END_SIZE;
    mw_node *nodes;
    MW_NEW_UNSET(run, nodes, job->n_nodes);
    MW_NEW_UNSET(run, job->vectors, n_rows);
    for (size_t i = 0; i < n_rows; nodes += bag_of(job, i++).n_terms + MW_ROW_END_SIZE)
        job->vectors[i] = nodes;
    return mw_parallel_for(run, n_rows, ROWS_PER_BLOCK, weigh_block, job);
}

static mw_status fill_kernel_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    const preparation *job = argument;
    mw_scorer scorer = {job->model};
    MW_NEW_UNSET(run, scorer.dots, job->model->basis.n_vectors);
    for (size_t i = begin; i < end; i++) {
        scorer.row = job->kernel_rows[i];
        MW_TRY(mw_take_bag(run, &scorer, bag_of(job, i)));
        scorer.row[0].value = (double)i + 1;
    }
    return MW_OK;
}

/* Computed once, for all costs and inner folds. */
static mw_status fill_kernel_matrix(mw_run *run, preparation *job, size_t n_rows)
{
    const size_t width = 1 + n_rows + MW_ROW_END_SIZE;
    if (n_rows > MOST_FOR_KERNEL)
        return mw_fail(run, MW_BAD_DATA,
                       "a polynomial or RBF kernel takes at most %d labelled documents, not %zu. "
                       "Use --kernel linear",
                       MOST_FOR_KERNEL, n_rows);
    MW_TRY(mw_check_memory(run, (double)(n_rows * width * sizeof(mw_node)),
                           "the kernel of %zu documents", n_rows));
    MW_TRY(mw_post_vectors(run, job->vectors, n_rows, job->model->n_terms, &job->model->basis));
    mw_node *nodes;
    MW_NEW_UNSET(run, nodes, n_rows * width);
    MW_NEW_UNSET(run, job->kernel_rows, n_rows);
    for (size_t i = 0; i < n_rows; i++)
        job->kernel_rows[i] = nodes + i * width;
    return mw_parallel_for(run, n_rows, ROWS_PER_BLOCK, fill_kernel_block, job);
}

static mw_status keep_support_vectors(mw_run *run, const preparation *job)
{
    const mw_machines all = job->model->machines;
    mw_machines *kept = &job->model->machines;
    const size_t n_machines = mw_count_machines(all.n_classes);
    size_t *source;
    MW_NEW(run, source, all.n_basis + 1);
    kept->n_basis = 0;
    for (size_t i = 0; i < all.n_basis; i++) {
        bool is_used = false;
        for (size_t m = 0; m < n_machines; m++)
            is_used |= mw_machine_of(&all, m)[i] != 0;
        job->vectors[kept->n_basis] = job->vectors[i];
        source[kept->n_basis] = i;
        kept->n_basis += is_used;
    }
    source[kept->n_basis] = all.n_basis;
    for (size_t m = 0; m < n_machines; m++)
        for (size_t i = 0; i <= kept->n_basis; i++)
            mw_machine_of(kept, m)[i] = mw_machine_of(&all, m)[source[i]];
    return mw_post_vectors(run, job->vectors, kept->n_basis, job->model->n_terms,
                           &job->model->basis);
}

typedef struct cost_search {
    const mw_examples *examples;
    const mw_numbers *costs;
} cost_search;

static mw_status try_costs(mw_run *run, const void *problem, const mw_holdout *split,
                           const mw_verdicts *verdicts)
{
    const cost_search *search = problem;
    return mw_try_costs(run, search->examples, search->costs, split, verdicts);
}

/* By F; a tie goes to the cost nearest 1, which suits vectors of unit length. */
static mw_status choose_cost(mw_run *run, const mw_training *training, const mw_examples *examples,
                             mw_tuning *tuning)
{
    const size_t n = examples->count, n_costs = (size_t)training->costs.count;
    const double *costs = training->costs.value;
    const mw_classes classes = {training->classes->labels, n, examples->classes};
    mw_folds folds;
    mw_verdicts verdicts[MW_MAX_NUMBERS];
    MW_TRY(mw_deal_folds(run, (mw_fold_plan){n, examples->classes, n, NULL, MW_INNER_FOLDS, 1},
                         &folds));
    const mw_contest contest = {examples->n_classes, n_costs, try_costs,
                                &(cost_search){examples, &training->costs}};
    MW_TRY(mw_cross_classify(run, &folds, contest, verdicts));
    for (size_t c = 0; c < n_costs; c++) {
        mw_retrieval retrieval;
        MW_TRY(mw_measure_retrieval(run, &classes, &verdicts[c], &retrieval));
        tuning->f[c] = retrieval.f;
        const double gain = retrieval.f - tuning->f[tuning->best];
        if (gain > 0 || (gain == 0 && fabs(log(costs[c])) < fabs(log(costs[tuning->best]))))
            tuning->best = c;
    }
    tuning->verdicts = verdicts[tuning->best];
    return MW_OK;
}

mw_status mw_train_text_model(mw_run *run, const mw_training *training, const int32_t *rows,
                              size_t n_rows, mw_text_model *model, mw_tuning *tuning)
{
    const bool has_kernel = training->kernel.kind != MW_DOCUMENTS_LINEAR;
    *model = (mw_text_model){training->bags->vocabulary.count, .kernel = training->kernel};
    *tuning = (mw_tuning){0};
    preparation job = {training->bags, rows, model};
    MW_TRY(find_idf(run, &job, n_rows));
    MW_TRY(weigh_rows(run, &job, n_rows));
    if (has_kernel)
        MW_TRY(fill_kernel_matrix(run, &job, n_rows));
    mw_examples examples = {.count = n_rows,
                            .n_basis = has_kernel ? n_rows : model->n_terms,
                            .n_classes = training->classes->labels.count,
                            .n_values = job.n_nodes,
                            .rows = has_kernel ? job.kernel_rows : job.vectors,
                            .has_kernel = has_kernel,
                            .is_balanced = training->is_balanced};
    MW_NEW_UNSET(run, examples.classes, n_rows);
    for (size_t i = 0; i < n_rows; i++)
        examples.classes[i] = training->classes->of_row[rows[i]];
    if (training->costs.count > 1)
        MW_TRY(choose_cost(run, training, &examples, tuning));
    MW_TRY(
        mw_train_machines(run, &examples, training->costs.value[tuning->best], &model->machines));
    if (has_kernel)
        MW_TRY(keep_support_vectors(run, &job));
    mw_release(run, examples.rows[0]);
    return MW_OK;
}

static mw_status classify_fold(mw_run *run, const void *problem, const mw_holdout *split,
                               const mw_verdicts *verdicts)
{
    const mw_training *training = problem;
    mw_text_model model;
    mw_tuning tuning;
    MW_TRY(mw_train_text_model(run, training, split->train, split->n_train, &model, &tuning));
    mw_scorer scorer = {&model};
    for (size_t i = 0; i < split->n_test; i++)
        MW_TRY(mw_score_bag(run, &scorer, training->bags->of_row[split->test[i]],
                            verdicts->probabilities + i * verdicts->n_classes,
                            &verdicts->predicted[i]));
    return MW_OK;
}

mw_status mw_cross_validate_texts(mw_run *run, const mw_training *training, const mw_folds *folds,
                                  mw_verdicts *verdicts)
{
    const mw_contest contest = {training->classes->labels.count, 1, classify_fold, training};
    return mw_cross_classify(run, folds, contest, verdicts);
}
