/* INDCLUS (Carroll and Arabie 1983). Minimises the sum, over the sources k and the pairs i < j, of
 * (s(ijk) - sum of w(kr) p(ir) p(jr) - c(k))^2, with p(ir) 0 or 1 and w(kr) >= 0. */
#include "methods/multiway/components/components.h"
#include "methods/scaling/sources/cover.h"
#include "methods/scaling/sources/model.h"

#include <string.h>

enum { MOST_STARTS = 100, FEWEST_STARTS = 8, FEWEST_AGREEING = 4 };

/* The similarities that all starts together may have to go over; a start takes some hundred passes.
 */
static const double SEARCH_BUDGET = 3e7, AGREEMENT = 1e-7;

static mw_status prepare(mw_run *run, const mw_sources *sources, void **problem, double *total_ss)
{
    mw_similarities *similarities = *problem;
    if (!similarities)
        MW_NEW(run, similarities, 1);
    *problem = similarities;
    return mw_form_similarities(run, sources, similarities, total_ss);
}

static mw_status load_cover(mw_run *run, const mw_similarities *data, mw_matrix memberships,
                            mw_cover *cover)
{
    MW_TRY(mw_new_cover(run, data, memberships.n_columns, cover));
    for (size_t i = 0; i < memberships.n_rows; i++) {
        for (size_t r = 0; r < memberships.n_columns; r++)
            if (mw_row(memberships, i)[r] != 0)
                mw_flip_member(run, cover, i, r);
        MW_TRY(mw_poll(run));
    }
    return mw_weigh_cover(run, cover);
}

static void store_members(const mw_similarities *data, double *is_member, mw_matrix memberships)
{
    mw_transpose((mw_matrix){memberships.n_columns, data->n_objects, data->stride, is_member},
                 memberships);
}

typedef struct search_problem {
    const mw_similarities *data;
    size_t n_clusters;
    int iterations;
} search_problem;

static mw_status run_start(mw_run *run, const void *problem, size_t start, void *model,
                           mw_iteration *outcome)
{
    (void)start;
    const search_problem *p = problem;
    mw_cover cover;
    *outcome = (mw_iteration){.limit = p->iterations};
    MW_TRY(mw_new_cover(run, p->data, p->n_clusters, &cover));
    MW_TRY(mw_search_cover(run, &cover, outcome));
    memcpy(model, cover.is_member, p->data->stride * p->n_clusters * sizeof(double));
    return MW_OK;
}

static mw_status search(mw_run *run, const void *problem, int iterations, mw_source_fit *fit)
{
    const search_problem p = {problem, fit->objects.n_columns, iterations};
    const double affordable = SEARCH_BUDGET / (p.data->n_pairs * (double)p.data->n_sources);
    mw_search_effort effort;
    MW_TRY(mw_plan_search(run, (int)MW_MAX(MW_MIN(affordable, MOST_STARTS), FEWEST_STARTS),
                          iterations, &effort));
    MW_TRY(mw_best_of_starts(
        run,
        &(mw_starts){effort.n_starts, p.data->stride * p.n_clusters * sizeof(double), run_start, &p,
                     effort.all_starts ? 0 : MW_MAX(effort.n_starts / 5, FEWEST_AGREEING),
                     AGREEMENT},
        &fit->starts));
    store_members(p.data, fit->starts.model, fit->objects);
    return MW_OK;
}

static mw_status improve(mw_run *run, const void *problem, int iterations, mw_source_fit *fit)
{
    (void)iterations;
    mw_cover cover;
    MW_TRY(load_cover(run, problem, fit->objects, &cover));
    MW_TRY(mw_settle_cover(run, &cover));
    store_members(problem, cover.is_member, fit->objects);
    return MW_OK;
}

static mw_status weigh(mw_run *run, const void *problem, const mw_source_fit *fit)
{
    const mw_similarities *data = problem;
    const size_t mark = mw_mark(run);
    mw_cover cover;
    MW_TRY(load_cover(run, data, fit->objects, &cover));
    mw_copy_matrix(cover.weights, fit->weights);
    for (size_t k = 0; k < data->n_sources; k++) {
        const double *weights = mw_row(cover.weights, k);
        fit->explained_ss[k] = mw_dot(weights, mw_row(cover.cross, k), cover.n_clusters);
        fit->constants[k] = data->means[k];
        for (size_t r = 0; r < cover.n_clusters; r++)
            fit->constants[k] +=
                weights[r] * mw_pairs_among(mw_row(cover.shared, r)[r]) / data->n_pairs;
    }
    mw_rewind(run, mark);
    return MW_OK;
}

static double dissimilarity(const mw_source_fit *fit, size_t source, size_t i, size_t j)
{
    double value = fit->constants[source];
    for (size_t r = 0; r < fit->objects.n_columns; r++)
        value -= mw_row(fit->weights, source)[r] * mw_row(fit->objects, i)[r] *
                 mw_row(fit->objects, j)[r];
    return value;
}

/* By the size of their weights. A cluster that no source uses is emptied. */
static mw_status arrange(mw_run *run, const mw_source_fit *fit)
{
    double *importance, largest = 0;
    MW_NEW(run, importance, fit->objects.n_columns);
    for (size_t r = 0; r < fit->objects.n_columns; r++) {
        importance[r] = mw_column_length(fit->weights, r);
        largest = MW_MAX(largest, importance[r]);
    }
    for (size_t r = 0; r < fit->objects.n_columns; r++)
        mw_scale_column(fit->objects, r, importance[r] > 1e-9 * largest);
    return mw_sort_source_parts(run, fit->objects, importance);
}

const mw_source_model mw_indclus_model = {
    .name = "INDCLUS",
    .option = "k",
    .part = "cluster",
    .prefix = "cluster",
    .objects_table = "memberships",
    .weights_table = "weights",
    .unit_power = 1,
    .prepare = prepare,
    .search = search,
    .improve = improve,
    .weigh = weigh,
    .dissimilarity = dissimilarity,
    .arrange = arrange,
};
