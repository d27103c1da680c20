#include "methods/multiway/tucker/fit.h"

#include "methods/multiway/components/long_mode.h"
#include "methods/multiway/components/progress.h"
#include "methods/multiway/tucker/noise.h"

#include <math.h>
#include <string.h>

enum {
    MOST_STARTS = 20,
    ENOUGH_AGREEING = 5,
    ENOUGH_IF_UNANIMOUS = 3, /* on a large array */
    /* With missing cells a start costs far more, and one with too many components never settles. */
    MOST_STARTS_IF_MISSING = 5,
    FIRST_ITERATIONS = 200,
    FIRST_ITERATIONS_IF_MISSING = 20,
    MOST_WORK_OF_SVD = 1U << 21,
    MANY_CELLS = 1U << 20,
};

typedef struct contest {
    const mw_cells *x;
    mw_iteration limits;
    mw_tucker_fit *fit;
} contest;

static bool is_svd_cheap(const mw_cells *x, const mw_tucker_model *model)
{
    const size_t size = mw_size_of_cells(x);
    for (int n = 0; n < x->n_modes; n++)
        if (mw_has_mode(model->reduced, n) &&
            mw_times(size, MW_MIN(x->extent[n], size / x->extent[n])) > MOST_WORK_OF_SVD)
            return false;
    return true;
}

static mw_status run_start(mw_run *run, const void *problem, size_t number, mw_bytes *output)
{
    const contest *c = problem;
    const mw_tucker_model *shape = &c->fit->model;
    mw_start_output *start;
    MW_TRY(mw_new_start_output(run, shape->n_parameters, output, &start));
    const mw_tucker_model model = mw_lay_out_tucker(c->x, shape->core.extent, start->parameters);
    start->outcome = c->limits;
    start->outcome.limit =
        MW_MIN(c->limits.limit, c->x->is_missing ? FIRST_ITERATIONS_IF_MISSING : FIRST_ITERATIONS);
    mw_impute_mean(c->x);
    if (number > 0)
        MW_TRY(mw_start_tucker_at_random(run, &model));
    else if (is_svd_cheap(c->x, &model))
        MW_TRY(mw_start_tucker_by_svd(run, c->x, &model));
    else
        MW_TRY(mw_start_tucker_by_sample(run, c->x, &model));
    return mw_fit_tucker_from(run, c->x, &model, &start->outcome);
}

mw_status mw_weakest_direction(mw_run *run, const mw_tucker_model *model, double *ss, int *mode)
{
    *ss = INFINITY;
    *mode = 0;
    for (int n = 0; n < model->core.n_modes; n++) {
        if (!mw_has_mode(model->reduced, n))
            continue;
        const size_t mark = mw_mark(run), rank = model->core.extent[n];
        mw_matrix fibres, gram, vectors;
        double *values;
        MW_NEW(run, values, rank);
        MW_TRY(mw_unfold(run, &model->core, n, &fibres));
        MW_TRY(mw_scratch_matrix(run, rank, rank, &gram));
        MW_TRY(mw_scratch_matrix(run, rank, rank, &vectors));
        mw_gram_of_columns(fibres, gram);
        MW_TRY(mw_symmetric_eigen(run, gram, values, vectors));
        if (values[rank - 1] < *ss) {
            *ss = values[rank - 1];
            *mode = n;
        }
        mw_rewind(run, mark);
    }
    return MW_OK;
}

/* No start can do better with one reduced mode, or if giving up any direction would cost more than
 * all that is left to explain. Missing cells spoil the second argument only in degree. */
static mw_status has_enough_starts(mw_run *run, const contest *c, bool *enough)
{
    const mw_best_start *starts = &c->fit->starts;
    double weakest;
    int mode;
    MW_TRY(mw_weakest_direction(run, &c->fit->model, &weakest, &mode));
    const double loss = starts->outcomes[starts->start].loss;
    bool is_clear = __builtin_popcount(c->fit->model.reduced) <= 1 || weakest > loss;
    if (!is_clear && mw_size_of_cells(c->x) > MANY_CELLS)
        MW_TRY(mw_leaves_only_noise(run, c->x, &c->fit->model, loss, &is_clear));
    *enough = starts->n_agreeing >= (!is_clear          ? ENOUGH_AGREEING
                                     : c->x->is_missing ? 2
                                                        : 1) ||
              (mw_size_of_cells(c->x) > MANY_CELLS && starts->n_agreeing == starts->n_done &&
               starts->n_done >= ENOUGH_IF_UNANIMOUS);
    return MW_OK;
}

static mw_status keep_best(mw_run *run, void *state, size_t number, mw_bytes output, bool *enough)
{
    const contest *c = state;
    const mw_start_output *start = output.data;
    const mw_tucker_model *best = &c->fit->model;
    mw_best_start *starts = &c->fit->starts;
    starts->outcomes[starts->n_done++] = start->outcome;
    if (number == 0 || start->outcome.loss < starts->outcomes[starts->start].loss) {
        starts->start = number;
        memcpy(best->parameters, start->parameters, best->n_parameters * sizeof(double));
    }
    starts->n_agreeing = mw_count_agreeing(starts, c->x->total_ss);
    return run->common->starts.given ? MW_OK : has_enough_starts(run, c, enough);
}

static mw_status fit_best_start(mw_run *run, const mw_cells *x, const size_t *ranks,
                                mw_iteration limits, mw_tucker_fit *fit)
{
    const int fallback = x->is_missing ? MOST_STARTS_IF_MISSING : MOST_STARTS;
    const size_t most = (size_t)(run->common->starts.given ? run->common->starts.value : fallback);
    contest c = {x, limits, fit};
    *fit = (mw_tucker_fit){0};
    MW_TRY(mw_new_tucker(run, x, ranks, &fit->model));
    MW_NEW(run, fit->starts.outcomes, most);
    /* Starts cannot share missing cells, and each of a large array's has work for all threads. */
    const bool take_turns = x->is_missing || mw_size_of_cells(x) > MANY_CELLS;
    const mw_tasks tasks = {.name = "starts",
                            .count = most,
                            .work = run_start,
                            .problem = &c,
                            .one_at_a_time = take_turns};
    MW_TRY(mw_run_tasks(run, &tasks, keep_best, &c));

    mw_iteration *best = &fit->starts.outcomes[fit->starts.start];
    best->limit = limits.limit;
    MW_TRY(mw_fit_tucker_from(run, x, &fit->model, best));
    fit->starts.n_agreeing = mw_count_agreeing(&fit->starts, x->total_ss);
    return MW_OK;
}

static mw_status lengthen_model(mw_run *run, const mw_shortened *shortened, mw_tucker_model *model)
{
    const mw_tucker_model small = *model;
    MW_TRY(mw_new_tucker(run, shortened->whole, small.core.extent, model));
    mw_copy_matrix(mw_split_cells(&small.core, 1), mw_split_cells(&model->core, 1));
    for (int n = 0; n < small.core.n_modes; n++)
        if (n == shortened->mode)
            MW_TRY(mw_lengthen_factor(run, shortened, small.components.factor[n],
                                      model->components.factor[n]));
        else if (mw_has_mode(small.reduced, n))
            mw_copy_matrix(small.components.factor[n], model->components.factor[n]);
    return MW_OK;
}

mw_status mw_fit_tucker(mw_run *run, const mw_cells *x, const size_t *ranks, mw_iteration limits,
                        mw_tucker_fit *fit)
{
    unsigned still_reduced = 0;
    for (int n = 0; n < x->n_modes; n++)
        still_reduced |= (unsigned)(ranks[n] < mw_size_of_cells(x) / x->extent[n]) << n;
    mw_shortened shortened;
    MW_TRY(mw_shorten_long_mode(run, x, still_reduced, &shortened));
    MW_TRY(fit_best_start(run, &shortened.cells, ranks, limits, fit));
    return shortened.mode < 0 ? MW_OK : lengthen_model(run, &shortened, &fit->model);
}
