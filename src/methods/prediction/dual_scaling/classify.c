/* The two classifiers' verdicts. */
#include "core/parallel.h"
#include "methods/prediction/dual_scaling/scoring.h"

#include <math.h>
#include <string.h>

enum { LANES = 8 }; /* sums that stay in registers */

typedef struct classifying {
    const mw_dual_model *model;
    mw_coded_rows cases;
    const mw_verdicts *verdicts;
    double *scores;
    /* A row for each category, so that one pass over a row's cells serves all classifiers: its log
     * chance in each class, and then its term for each pair. */
    mw_matrix evidence;
} classifying;

/* Naive Bayes passes over a category that no class has. */
static mw_status tabulate_evidence(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const classifying *job = argument;
    const mw_dual_model *model = job->model;
    const int32_t *first = model->binning.first;
    const size_t low = (size_t)first[begin], high = (size_t)first[end];
    mw_transpose(mw_columns(model->terms, low, high),
                 mw_columns(mw_rows(job->evidence, low, high), model->n_classes,
                            model->n_classes + model->terms.n_rows));
    for (size_t j = begin; j < end; j++) {
        double n_seen = 0;
        for (size_t c = (size_t)first[j]; c < (size_t)first[j + 1]; c++)
            n_seen += mw_category_size(model, c) > 0;
        for (size_t c = (size_t)first[j]; c < (size_t)first[j + 1]; c++) {
            if (mw_category_size(model, c) == 0)
                continue;
            for (size_t k = 0; k < model->n_classes; k++)
                mw_row(job->evidence, c)[k] = log((mw_row(model->counts, c)[k] + model->smoothing) /
                                                  (model->sizes[k] + n_seen * model->smoothing));
        }
    }
    return MW_OK;
}

static void sum_evidence(mw_matrix evidence, const int32_t *cells, size_t n_cells, double *sums)
{
    for (size_t first = 0; first < evidence.n_columns; first += LANES) {
        double part[LANES] = {0};
        for (size_t j = 0; j < n_cells; j++)
            for (size_t lane = 0; lane < LANES; lane++)
                part[lane] += mw_row(evidence, (size_t)cells[j])[first + lane];
        memcpy(sums + first, part, sizeof part);
    }
}

/* A class is judged by its worst defeat, so that one which wins all its pairs is chosen. */
static void weigh_pairs(const mw_dual_model *model, const double *scores, double *log_odds)
{
    memset(log_odds, 0, model->n_classes * sizeof *log_odds);
    for (size_t later = 1, pair = 0; later < model->n_classes; later++)
        for (size_t earlier = 0; earlier < later; earlier++, pair++) {
            const mw_pair_rule *rule = &model->rules[pair];
            const double lead = rule->slope * (scores[pair] - rule->cutoff) + rule->offset;
            log_odds[later] = MW_MIN(log_odds[later], lead);
            log_odds[earlier] = MW_MIN(log_odds[earlier], -lead);
        }
}

/* If every class is impossible, the first is chosen, as in the paper's tables. */
static void weigh_likelihoods(const mw_dual_model *model, const double *log_likelihoods,
                              double *log_odds)
{
    bool is_possible = false;
    for (size_t k = 0; k < model->n_classes; k++) {
        log_odds[k] = log_likelihoods[k] + log(model->sizes[k]);
        is_possible |= isfinite(log_odds[k]);
    }
    if (!is_possible)
        memset(log_odds, 0, model->n_classes * sizeof *log_odds);
}

static mw_status classify_rows(mw_run *run, void *argument, size_t begin, size_t end)
{
    const classifying *job = argument;
    const size_t n_variables = job->model->binning.n_variables, n_classes = job->model->n_classes;
    const mw_verdicts *dual = &job->verdicts[MW_BY_DUAL_SCALING];
    const mw_verdicts *bayes = &job->verdicts[MW_BY_NAIVE_BAYES];
    double *sums;
    MW_NEW(run, sums, job->evidence.n_columns);
    for (size_t i = begin; i < end; i++) {
        const size_t row = job->cases.rows ? (size_t)job->cases.rows[i] : i;
        sum_evidence(job->evidence, job->cases.cells + row * n_variables, n_variables, sums);
        if (job->scores)
            job->scores[i] = sums[n_classes];
        weigh_pairs(job->model, sums + n_classes, dual->probabilities + i * n_classes);
        mw_settle_verdict(dual, i);
        weigh_likelihoods(job->model, sums, bayes->probabilities + i * n_classes);
        mw_settle_verdict(bayes, i);
    }
    return MW_OK;
}

mw_status mw_classify_coded(mw_run *run, const mw_dual_model *model, mw_coded_rows cases,
                            const mw_verdicts verdicts[MW_DUAL_CLASSIFIERS], double *scores)
{
    classifying job = {model, cases, verdicts, scores};
    const size_t n_variables = model->binning.n_variables;
    const size_t width = mw_count_blocks(model->n_classes + model->terms.n_rows, LANES) * LANES;
    MW_TRY(mw_scratch_matrix(run, model->counts.n_rows, width, &job.evidence));
    MW_TRY(mw_parallel_for(run, n_variables, 4096 / width + 1, tabulate_evidence, &job));
    MW_TRY(mw_parallel_for(run, cases.count, MW_MIN(256, (1 << 20) / (n_variables * width) + 1),
                           classify_rows, &job));
    mw_release(run, job.evidence.values);
    return MW_OK;
}
