/* Rough fits of every combination of ranks, to choose from. */
#include "methods/multiway/tucker/ranks.h"

enum {
    SPARE_DIMENSIONS = 8,
    FEWEST_CELLS_TO_COMPRESS = 50000,
    COMPRESSING_ITERATIONS = 5,
    TRIAL_ITERATIONS = 200,
    TRIAL_ITERATIONS_IF_MISSING = 12,
    TRIAL_STARTS_IF_MISSING = 5,
};

/* The choice needs no more than this; the chosen ranks are fitted again. */
static const double TRIAL_TOLERANCE = 1e-7, COSTLY_TRIAL_TOLERANCE = 1e-4;

typedef struct trial {
    const mw_cells *whole;
    mw_shortened array;
    size_t most_starts;
    mw_iteration limits;
    mw_tucker_ranks *list;
    size_t n_done;
} trial;

/* A model of the core is one of the whole array, with the same loss, and very nearly the best. An
 * array with gaps stays whole: spare components impute wildly in a missing band, and mislead. */
static mw_status compress(mw_run *run, size_t count, trial *t)
{
    size_t ranks[MW_MAX_MODES] = {0};
    for (int n = 0; n < t->whole->n_modes; n++)
        for (size_t i = 0; i < count; i++)
            ranks[n] = MW_MAX(ranks[n], t->list->ranks[i][n]);
    MW_TRY(mw_shorten_for_tucker(run, t->whole, ranks, &t->array));
    mw_cells *x = &t->array.cells;
    if (x->is_missing || mw_size_of_cells(x) < FEWEST_CELLS_TO_COMPRESS)
        return MW_OK;
    for (int n = 0; n < x->n_modes; n++)
        ranks[n] = MW_MIN(ranks[n] + SPARE_DIMENSIONS, x->extent[n]);
    mw_tucker_model model;
    MW_TRY(mw_new_tucker(run, x, ranks, &model));
    MW_TRY(mw_start_tucker_at_random(run, &model));
    MW_TRY(mw_hooi(run, x, &model, &(mw_iteration){.limit = COMPRESSING_ITERATIONS}));
    model.core.total_ss = x->total_ss;
    *x = model.core;
    return MW_OK;
}

static mw_status try_ranks(mw_run *run, const void *problem, size_t number, mw_bytes *output)
{
    const trial *t = problem;
    const size_t *ranks = t->list->ranks[number];
    mw_tucker_fit fit;
    mw_shortened array = t->array;
    /* The highest ranks may be too many to shorten for, where these are not. */
    if (array.mode < 0)
        MW_TRY(mw_shorten_for_tucker(run, &t->array.cells, ranks, &array));
    MW_TRY(mw_search_tucker(run, &array, ranks, t->limits, t->most_starts, &fit));
    *output = (mw_bytes){&fit.starts.outcomes[fit.starts.start].loss, sizeof(double)};
    return MW_OK;
}

static mw_status note_loss(mw_run *run, void *state, size_t number, mw_bytes output, bool *enough)
{
    (void)run;
    trial *t = state;
    *enough = false;
    t->list->loss[t->n_done++] = *(const double *)output.data;
    for (int n = 0; n < t->array.cells.n_modes; n++)
        if (!mw_has_mode(t->list->unreduced, n))
            t->list->complexity[number] += (double)t->list->ranks[number][n];
    return MW_OK;
}

static void limit_effort(trial *t)
{
    const bool has_gaps = t->whole->is_missing;
    const bool is_costly = has_gaps && mw_size_of_cells(t->whole) > MW_MANY_CELLS / 4;
    t->limits.limit =
        MW_MIN(t->limits.limit, has_gaps ? TRIAL_ITERATIONS_IF_MISSING : TRIAL_ITERATIONS);
    t->limits.tolerance =
        MW_MAX(t->limits.tolerance, is_costly ? COSTLY_TRIAL_TOLERANCE : TRIAL_TOLERANCE);
    t->most_starts = is_costly ? 1 : has_gaps ? TRIAL_STARTS_IF_MISSING : SIZE_MAX;
}

mw_status mw_choose_tucker_ranks(mw_run *run, const mw_prepared *array, const mw_cells *x,
                                 mw_iteration limits, mw_tucker_ranks *list)
{
    if (list->count == 1)
        return MW_OK;
    MW_NEW(run, list->loss, list->count + 1);
    MW_NEW(run, list->complexity, list->count + 1);
    const size_t mark = mw_mark(run);
    const size_t count = list->count + mw_append_next_ranks(&array->tensor, list);
    trial t = {.whole = x, .limits = limits, .list = list};
    MW_TRY(compress(run, count, &t));
    limit_effort(&t);
    const mw_tasks tasks = {.name = "sizes",
                            .count = count,
                            .work = try_ranks,
                            .problem = &t,
                            .one_at_a_time = t.array.cells.is_missing != NULL};
    MW_TRY(mw_run_tasks(run, &tasks, note_loss, &t));
    mw_rewind(run, mark);
    list->count = MW_MIN(list->count, t.n_done);
    const mw_candidates models = {list->count, list->complexity, list->loss,
                                  .next_complexity = list->complexity[list->count],
                                  .next_loss = list->loss[list->count]};
    return mw_choose_model(run, array, &models, &list->hull);
}
