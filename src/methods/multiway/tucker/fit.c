#include "methods/multiway/tucker/fit.h"

#include "methods/multiway/components/progress.h"
#include "methods/multiway/tucker/noise.h"
#include "methods/multiway/tucker/patterns.h"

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
    ITERATIONS_ON_IMPUTED = 10,
    MOST_WORK_OF_SVD = 1U << 21,
};

typedef struct contest {
    const mw_shortened *shortened;
    const mw_cells *x; /* its cells */
    bool has_gaps;     /* in these or in the whole */
    mw_iteration limits;
    mw_tucker_fit *fit;
} contest;

/* Whether the array that a start reads is. */
static bool is_large(const contest *c)
{
    return mw_size_of_cells(c->has_gaps ? c->shortened->whole : c->x) > MW_MANY_CELLS;
}

static bool is_svd_cheap(const mw_cells *x, const mw_tucker_model *model)
{
    const size_t size = mw_size_of_cells(x);
    for (int n = 0; n < x->n_modes; n++)
        if (mw_has_mode(model->reduced, n) &&
            mw_times(size, MW_MIN(x->extent[n], size / x->extent[n])) > MOST_WORK_OF_SVD)
            return false;
    return true;
}

static mw_status improve(mw_run *run, const contest *c, const mw_tucker_model *model,
                         mw_iteration *iteration)
{
    if (mw_hides_gaps(c->shortened))
        return mw_fit_tucker_patterns(run, c->shortened, model, iteration);
    return mw_fit_tucker_from(run, c->x, model, iteration);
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
        MW_MIN(c->limits.limit, c->has_gaps ? FIRST_ITERATIONS_IF_MISSING : FIRST_ITERATIONS);
    MW_TRY(mw_impute_mean(run, c->x));
    if (number > 0)
        MW_TRY(mw_start_tucker_at_random(run, &model));
    else if (is_svd_cheap(c->x, &model))
        MW_TRY(mw_start_tucker_by_svd(run, c->x, &model));
    else
        MW_TRY(mw_start_tucker_by_sample(run, c->x, &model));
    /* The imputed array would lead every start to the same place, so the random ones only glance.
     */
    if (mw_hides_gaps(c->shortened))
        MW_TRY(mw_hooi(run, c->x, &model,
                       &(mw_iteration){.limit = number > 0 ? 1 : ITERATIONS_ON_IMPUTED}));
    return improve(run, c, &model, &start->outcome);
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
    if (!is_clear && is_large(c) && !c->has_gaps)
        MW_TRY(mw_leaves_only_noise(run, c->x, &c->fit->model, loss, &is_clear));
    *enough = starts->n_agreeing >= (!is_clear     ? ENOUGH_AGREEING
                                     : c->has_gaps ? 2
                                                   : 1) ||
              (is_large(c) && starts->n_agreeing == starts->n_done &&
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

/* A long mode that stays whole gets a component for each combination of the others' components. */
static size_t rank_on_basis(const mw_cells *x, const size_t *ranks, int mode)
{
    return MW_MIN(ranks[mode], mw_count_cells(ranks, 0, x->n_modes) / ranks[mode]);
}

mw_status mw_search_tucker(mw_run *run, const mw_shortened *shortened, const size_t *asked,
                           mw_iteration limits, size_t most_starts, mw_tucker_fit *fit)
{
    const mw_cells *x = &shortened->cells;
    contest c = {shortened, x, shortened->whole->is_missing != NULL, limits, fit};
    const bool is_costly = x->is_missing || (c.has_gaps && is_large(&c));
    size_t ranks[MW_MAX_MODES], most = is_costly ? MOST_STARTS_IF_MISSING : MOST_STARTS;
    for (int n = 0; n < x->n_modes; n++)
        ranks[n] = n == shortened->mode ? rank_on_basis(x, asked, n) : asked[n];
    most =
        run->common->starts.given ? (size_t)run->common->starts.value : MW_MIN(most, most_starts);
    *fit = (mw_tucker_fit){0};
    MW_TRY(mw_new_tucker(run, x, ranks, &fit->model));
    MW_NEW(run, fit->starts.outcomes, most);
    /* Starts cannot share missing cells, and each of a large array's has work for all threads. */
    const bool take_turns = x->is_missing || is_large(&c);
    const mw_tasks tasks = {.name = "starts",
                            .count = most,
                            .work = run_start,
                            .problem = &c,
                            .one_at_a_time = take_turns};
    MW_TRY(mw_run_tasks(run, &tasks, keep_best, &c));

    mw_iteration *best = &fit->starts.outcomes[fit->starts.start];
    best->limit = limits.limit;
    MW_TRY(improve(run, &c, &fit->model, best));
    fit->starts.n_agreeing = mw_count_agreeing(&fit->starts, x->total_ss);
    return MW_OK;
}

static mw_status lengthen_model(mw_run *run, const mw_shortened *shortened, const size_t *ranks,
                                mw_tucker_model *model)
{
    const int mode = shortened->mode;
    const mw_tucker_model small = *model;
    MW_TRY(mw_new_tucker(run, shortened->whole, small.core.extent, model));
    mw_copy_tucker(&small, small.reduced & ~(1U << mode), model);
    const mw_matrix factor = model->components.factor[mode];
    if (mw_hides_gaps(shortened))
        MW_TRY(mw_score_tucker_patterns(run, shortened, &small, factor));
    else
        MW_TRY(mw_lengthen_factor(run, shortened, small.components.factor[mode], factor));
    if (ranks[mode] == factor.n_columns)
        return MW_OK;

    const mw_tucker_model reduced = *model;
    MW_TRY(mw_new_tucker(run, shortened->whole, ranks, model));
    const size_t mark = mw_mark(run);
    mw_tucker_model whole = reduced;
    MW_TRY(mw_expand_core(run, &reduced.core, &reduced.components, 1U << mode, &whole.core));
    mw_copy_tucker(&whole, model->reduced, model);
    mw_rewind(run, mark);
    mw_release(run, reduced.parameters);
    return MW_OK;
}

mw_status mw_shorten_for_tucker(mw_run *run, const mw_cells *x, const size_t *ranks,
                                mw_shortened *shortened)
{
    const int mode = mw_find_long_mode(x, mw_all_modes(x->n_modes));
    const size_t rank = mode < 0 ? 0 : rank_on_basis(x, ranks, mode);
    const bool pays = mode >= 0 && rank < mw_size_of_cells(x) / x->extent[mode];
    return mw_shorten_long_mode(run, x, pays ? 1U << mode : 0, rank, shortened);
}

mw_status mw_fit_tucker(mw_run *run, const mw_cells *x, const size_t *ranks, mw_iteration limits,
                        mw_tucker_fit *fit)
{
    mw_shortened shortened;
    MW_TRY(mw_shorten_for_tucker(run, x, ranks, &shortened));
    MW_TRY(mw_search_tucker(run, &shortened, ranks, limits, MOST_STARTS, fit));
    return shortened.mode < 0 ? MW_OK : lengthen_model(run, &shortened, ranks, &fit->model);
}
