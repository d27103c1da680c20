/* Fitting either model: its sizes, and the pairs that are missing. */
#include "core/result.h"
#include "methods/multiway/components/components.h"
#include "methods/scaling/sources/model.h"

#include <math.h>
#include <string.h>

enum { MOST_REFILLS = 300 };

/* Of the largest dissimilarity: the change in the stand-ins at which they have settled. */
static const double SETTLED = 1e-6;

typedef struct prepared {
    const mw_source_model *model;
    const mw_sources *sources;
    void *problem;
    double *total_ss;
} prepared;

mw_status mw_sort_source_parts(mw_run *run, mw_matrix objects, const double *importance)
{
    int32_t *order;
    MW_NEW(run, order, objects.n_columns);
    mw_order_by_size(importance, objects.n_columns, order);
    return mw_reorder_columns(run, objects, order);
}

static mw_status prepare(mw_run *run, prepared *p)
{
    if (!p->total_ss)
        MW_NEW(run, p->total_ss, p->sources->n_sources);
    return p->model->prepare(run, p->sources, &p->problem, p->total_ss);
}

static mw_status new_fit(mw_run *run, const prepared *p, size_t size, mw_source_fit *fit)
{
    const size_t n_sources = p->sources->n_sources;
    *fit = (mw_source_fit){.total_ss = p->total_ss};
    MW_NEW(run, fit->constants, n_sources);
    MW_NEW(run, fit->explained_ss, n_sources);
    MW_TRY(mw_scratch_matrix(run, p->sources->n_objects, size, &fit->objects));
    return mw_scratch_matrix(run, n_sources, size, &fit->weights);
}

static double total_ss(const prepared *p)
{
    double sum = 0;
    for (size_t k = 0; k < p->sources->n_sources; k++)
        sum += p->total_ss[k];
    return sum;
}

static mw_status weigh(mw_run *run, const prepared *p, mw_source_fit *fit)
{
    MW_TRY(p->model->weigh(run, p->problem, fit));
    double explained = 0;
    for (size_t k = 0; k < p->sources->n_sources; k++)
        explained += fit->explained_ss[k];
    fit->loss = fmax(1 - explained / total_ss(p), 0);
    return MW_OK;
}

/* Gives the missing pairs the model's values, and returns the largest change. */
static double refill(const prepared *p, const mw_source_fit *fit)
{
    const mw_sources *sources = p->sources;
    const size_t n = sources->n_objects;
    double change = 0;
    for (size_t at = 0; at < sources->n_missing; at++) {
        const size_t cell = sources->missing[at];
        const double value = p->model->dissimilarity(fit, cell / n / n, cell / n % n, cell % n);
        change = fmax(change, fabs(value - sources->dissimilarities[cell]));
        mw_set_dissimilarity(sources, cell, value);
    }
    return change;
}

/* The first stand-ins may have misled the search, so it is repeated once they have settled. */
static mw_status fit_size(mw_run *run, prepared *p, size_t size, int iterations, mw_source_fit *fit)
{
    MW_TRY(new_fit(run, p, size, fit));
    for (int round = 0; round < (p->sources->n_missing > 0 ? 2 : 1); round++) {
        MW_TRY(p->model->search(run, p->problem, iterations, fit));
        MW_TRY(weigh(run, p, fit));
        for (int step = 0; step < MOST_REFILLS && p->sources->n_missing > 0; step++) {
            const double change = refill(p, fit);
            const size_t mark = mw_mark(run);
            MW_TRY(prepare(run, p));
            MW_TRY(p->model->improve(run, p->problem, iterations, fit));
            MW_TRY(weigh(run, p, fit));
            mw_rewind(run, mark);
            if (change < SETTLED || mw_out_of_time(run))
                break;
        }
    }
    return MW_OK;
}

mw_status mw_report_source_sizes(mw_run *run, const mw_source_model *model,
                                 const mw_source_fit *fit)
{
    const mw_candidates *candidates = &fit->sizes;
    if (candidates->count == 0)
        return MW_OK;
    MW_TRY(mw_begin_table(run, "selection", candidates->count));
    MW_TRY(mw_add_column(run, model->option, candidates->complexity, 1));
    MW_TRY(mw_add_selection_columns(run, candidates->loss, candidates->count, 1, &fit->hull));
    return mw_add_view(
        run,
        &(mw_view){.kind = "selection",
                   .title = "The fit of each size",
                   .caption = "The size was chosen where the fit levels off. The line joins the "
                              "sizes that were in the running.",
                   .tables = MW_LABELS_OF("selection"),
                   .settings = MW_SETTINGS(
                       {"y", .text = "fit"}, {"hull", .text = "on_hull"},
                       {"x-title", .text = strcmp(model->option, "k") == 0 ? "Clusters" : NULL})});
}

/* The largest size is judged against one more. */
static mw_status choose_size(mw_run *run, prepared *p, mw_range sizes, int iterations,
                             mw_source_fit *fit)
{
    const size_t count = (size_t)(sizes.to - sizes.from) + 1;
    const bool has_next = (size_t)sizes.to + 1 < p->sources->n_objects;
    mw_source_fit *fits;
    double *complexity, *loss;
    MW_NEW(run, fits, count + 1);
    MW_NEW(run, complexity, count + 1);
    MW_NEW(run, loss, count + 1);
    for (size_t at = 0; at < count + has_next; at++) {
        MW_TRY(fit_size(run, p, (size_t)sizes.from + at, iterations, &fits[at]));
        complexity[at] = (double)fits[at].objects.n_columns;
        loss[at] = fits[at].loss;
    }
    const mw_candidates candidates = {count, complexity, loss, complexity[count], loss[count]};
    mw_hull hull;
    MW_TRY(mw_choose_model(run, &(mw_prepared){.total_ss = 1}, &candidates, &hull));
    *fit = fits[hull.chosen];
    fit->sizes = candidates;
    fit->hull = hull;
    if (p->sources->n_missing > 0) {
        refill(p, fit);
        MW_TRY(prepare(run, p));
    }
    return MW_OK;
}

mw_status mw_fit_sources(mw_run *run, const mw_source_model *model, const mw_sources *sources,
                         mw_range sizes, int iterations, mw_source_fit *fit)
{
    prepared p = {model, sources};
    MW_TRY(prepare(run, &p));
    if (!(total_ss(&p) > 0))
        return mw_fail(run, MW_BAD_DATA,
                       "in every source all pairs are equally alike, so there is nothing to fit");
    MW_TRY(sizes.from == sizes.to ? fit_size(run, &p, (size_t)sizes.from, iterations, fit)
                                  : choose_size(run, &p, sizes, iterations, fit));
    MW_TRY(model->arrange(run, fit));
    return weigh(run, &p, fit);
}

mw_status mw_weigh_sources(mw_run *run, const mw_source_model *model, const mw_sources *sources,
                           mw_matrix objects, mw_source_fit *fit)
{
    prepared p = {model, sources};
    MW_TRY(prepare(run, &p));
    MW_TRY(new_fit(run, &p, objects.n_columns, fit));
    mw_copy_matrix(objects, fit->objects);
    return weigh(run, &p, fit);
}
