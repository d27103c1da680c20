#include "methods/multiway/parafac/analysis.h"

#include "core/result.h"
#include "methods/multiway/components/diagnostics.h"
#include "methods/multiway/parafac/validation.h"

#include <math.h>

/* A component this small beside the data is one that the constraints have wiped out. */
static const double VANISHED = 1e-9;

/* Enough to tell whether the rank after a range finds a component, or only noise. */
static const mw_parafac_effort GLANCE = {.n_starts = 3, .iterations = 50, .tolerance = 1e-6};

/* To choose a rank, its gain only has to be compared with the one before, to this share. */
static const double GAIN_PRECISION = 1e-3, MOST_SLACK = 1e-4;

static mw_status read_settings(mw_run *run, mw_parafac_analysis *a)
{
    const mw_parafac_options *options = a->options;
    const mw_tensor *tensor = &a->array.tensor;
    mw_parafac_problem *problem = &a->problem;
    problem->x = &a->cells;
    MW_TRY(mw_find_modes(run, tensor, "nonnegative", options->nonnegative, &problem->nonnegative));
    MW_TRY(mw_find_modes(run, tensor, "orthogonal", options->orthogonal, &problem->orthogonal));
    if (problem->nonnegative & problem->orthogonal)
        return mw_fail(
            run, MW_BAD_USAGE,
            "a mode cannot be both --nonnegative and --orthogonal. Choose one for %s",
            tensor->modes[__builtin_ctz(problem->nonnegative & problem->orthogonal)].name);
    a->splits = options->split_half || options->split_mode;
    if (options->split_mode)
        MW_TRY(mw_find_mode(run, tensor, "split-mode", options->split_mode, &a->split_mode));
    a->effort = (mw_parafac_effort){
        .n_starts = options->common.starts.given ? (size_t)options->common.starts.value : 0,
        .iterations = options->iterations,
        .tolerance = options->tolerance};
    return MW_OK;
}

/* Ends the range where the data do, or fails if they cannot support its start. */
static mw_status limit_ranks(mw_run *run, mw_parafac_analysis *a, mw_range *ranks)
{
    if (a->options->rank.count != 1)
        return mw_fail(run, MW_BAD_USAGE,
                       "--rank takes one number or one range, as in 3 or 1:6. For a rank in each "
                       "mode, use tucker");
    *ranks = a->options->rank.range[0];
    size_t most = mw_most_components(&a->cells);
    const char *reason;
    MW_TRY(mw_format(run, &reason, "its shape and %zu observed cells determine",
                     a->array.tensor.n_cells - a->cells.n_missing));
    for (int n = 0; n < a->cells.n_modes; n++)
        if (mw_has_mode(a->problem.orthogonal, n) && a->cells.extent[n] < most) {
            most = a->cells.extent[n];
            MW_TRY(mw_format(run, &reason, "its orthogonal mode %s has room for",
                             a->array.tensor.modes[n].name));
        }
    a->most_components = most;
    if ((size_t)ranks->from > most)
        return mw_fail(run, MW_BAD_DATA,
                       "the array cannot support rank %d: %s %zu component%s at most. Lower --rank",
                       ranks->from, reason, most, mw_plural(most));
    if ((size_t)ranks->to <= most)
        return MW_OK;
    ranks->to = (int)most;
    return mw_warn(run, "The array cannot support ranks above %zu, which were not tried.", most);
}

static mw_status fit_rank(mw_run *run, const mw_parafac_analysis *a, size_t rank,
                          mw_parafac_fit *fit)
{
    mw_parafac_problem problem = a->problem;
    problem.rank = rank;
    return mw_fit_parafac(run, &problem, a->effort, fit);
}

static mw_status validate(mw_run *run, const mw_parafac_analysis *a, mw_parafac_solution *solution)
{
    const mw_components *model = &solution->fit.components;
    double loss;
    if (a->cells.is_missing)
        MW_TRY(mw_impute_parafac(run, &a->cells, model, &loss));
    MW_TRY(mw_core_consistency(run, &a->cells, model, &solution->core_consistency));
    MW_TRY(mw_lowest_congruence(run, model, &solution->lowest_congruence));
    solution->split_half = NAN;
    if (!a->splits)
        return MW_OK;
    mw_parafac_problem problem = a->problem;
    problem.rank = solution->rank;
    MW_TRY(mw_split_half(run, &problem, a->effort, model, a->split_mode, &solution->halves));
    for (size_t r = 0; r < solution->halves.n_rows; r++)
        solution->split_half =
            fmin(solution->split_half, mw_row(solution->halves, r)[a->split_mode]);
    return MW_OK;
}

static bool is_exact(const mw_parafac_analysis *a, double loss)
{
    return mw_same_loss(loss, 0, a->cells.total_ss);
}

static double slack_for_next_rank(const mw_parafac_analysis *a)
{
    if (a->n_solutions < 2)
        return MOST_SLACK;
    const mw_parafac_solution *last = &a->solutions[a->n_solutions - 1];
    return fmin(GAIN_PRECISION * (last[-1].fit.loss / last->fit.loss - 1), MOST_SLACK);
}

static mw_status solve(mw_run *run, mw_parafac_analysis *a, double slack,
                       mw_parafac_solution *solution)
{
    a->effort.polishing_slack = slack;
    MW_TRY(fit_rank(run, a, solution->rank, &solution->fit));
    return validate(run, a, solution);
}

/* Components beyond the true rank converge slowly. On a large array a range is fitted roughly, and
 * the chosen rank again in full. */
static bool is_rough(const mw_parafac_analysis *a, mw_range ranks)
{
    return ranks.to > ranks.from && mw_size_of_cells(&a->cells) > MW_MANY_CELLS / 4;
}

static mw_status fit_ranks(mw_run *run, mw_parafac_analysis *a, mw_range ranks)
{
    MW_NEW(run, a->solutions, (size_t)(ranks.to - ranks.from + 1));
    for (int rank = ranks.from; rank <= ranks.to; rank++) {
        if (rank > ranks.from && mw_out_of_time(run))
            break;
        const double slack = is_rough(a, ranks) ? slack_for_next_rank(a) : 0;
        mw_parafac_solution *solution = &a->solutions[a->n_solutions++];
        solution->rank = (size_t)rank;
        MW_TRY(solve(run, a, slack, solution));
    }
    return MW_OK;
}

/* A degenerate solution counts as explaining nothing. */
static double loss_that_counts(const mw_parafac_analysis *a, double loss, double lowest_congruence)
{
    return lowest_congruence < MW_DEGENERATE_CONGRUENCE ? a->cells.total_ss : loss;
}

static mw_status glance_at_next_rank(mw_run *run, const mw_parafac_analysis *a,
                                     mw_candidates *models)
{
    mw_parafac_problem problem = a->problem;
    problem.rank = a->solutions[a->n_solutions - 1].rank + 1;
    if (a->n_solutions == 1 || problem.rank > a->most_components || mw_out_of_time(run))
        return MW_OK;
    const size_t mark = mw_mark(run);
    mw_parafac_fit fit;
    double lowest_congruence;
    mw_parafac_effort effort = GLANCE;
    effort.polishing_slack = slack_for_next_rank(a);
    MW_TRY(mw_fit_parafac(run, &problem, effort, &fit));
    MW_TRY(mw_lowest_congruence(run, &fit.components, &lowest_congruence));
    models->next_complexity = (double)problem.rank;
    models->next_loss = loss_that_counts(a, fit.loss, lowest_congruence);
    mw_rewind(run, mark);
    return MW_OK;
}

static mw_status choose_rank(mw_run *run, mw_parafac_analysis *a)
{
    double *ranks, *losses;
    MW_NEW(run, ranks, a->n_solutions);
    MW_NEW(run, losses, a->n_solutions);
    for (size_t i = 0; i < a->n_solutions; i++) {
        const mw_parafac_solution *solution = &a->solutions[i];
        ranks[i] = (double)solution->rank;
        losses[i] = loss_that_counts(a, solution->fit.loss, solution->lowest_congruence);
    }
    mw_candidates models = {.count = a->n_solutions, .complexity = ranks, .loss = losses};
    MW_TRY(glance_at_next_rank(run, a, &models));
    return mw_choose_model(run, &a->array, &models, &a->hull);
}

static mw_status require_every_component(mw_run *run, const mw_parafac_analysis *a,
                                         const mw_parafac_solution *solution)
{
    const size_t rank = solution->rank;
    if (rank > 1 && is_exact(a, solution->fit.loss)) {
        mw_parafac_fit smaller;
        MW_TRY(fit_rank(run, a, rank - 1, &smaller));
        if (is_exact(a, smaller.loss))
            return mw_fail(run, MW_BAD_DATA,
                           "the data cannot support rank %zu: rank %zu already fits them exactly. "
                           "Lower --rank, or give a range such as 1:%zu",
                           rank, rank - 1, rank);
    }
    if (mw_component_size(&solution->fit.components, rank - 1) < VANISHED * sqrt(a->cells.total_ss))
        return mw_fail(run, MW_BAD_DATA,
                       "the data cannot support rank %zu under these constraints: a component "
                       "vanishes. Lower --rank, or constrain fewer modes",
                       rank);
    return MW_OK;
}

mw_status mw_analyse_parafac(mw_run *run, const mw_data *data, const void *options)
{
    mw_parafac_analysis a = {.options = options};
    mw_range ranks;
    MW_TRY(mw_read_unprepared(run, data, &a.array));
    MW_TRY(mw_prepare(run, &a.options->preparation, &a.array));
    MW_TRY(mw_cells_of_prepared(run, &a.array, &a.cells));
    MW_TRY(read_settings(run, &a));
    MW_TRY(limit_ranks(run, &a, &ranks));
    MW_TRY(fit_ranks(run, &a, ranks));
    MW_TRY(choose_rank(run, &a));
    if (is_rough(&a, ranks) && !mw_out_of_time(run))
        MW_TRY(solve(run, &a, 0, &a.solutions[a.hull.chosen]));
    MW_TRY(require_every_component(run, &a, &a.solutions[a.hull.chosen]));
    return mw_write_parafac(run, &a);
}
