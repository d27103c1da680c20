/* With a random intercept every candidate has its own best theta. A ladder of fits at fixed values
 * gives all candidates' likelihoods at once, and only those that may win are then fitted exactly.
 * Three close rungs about the present theta sharpen that, as many groups need.
 * Without one the ladder has a single rung, and is exact. */
#include "methods/simulation/response_surface/stepwise.h"

#include "core/parallel.h"

#include <math.h>

enum { N_RUNGS = 30, N_CLOSE_RUNGS = 3 };

/* A step must gain more than this, as in R. */
static const double LEAST_GAIN = 1e-7;

typedef struct search {
    const mw_experiment *experiment;
    const mw_run_summary *summary;
    mw_surface_hierarchy hierarchy;
    size_t n_terms, n_rungs;
    mw_least_squares ladder[N_RUNGS];
    mw_matrix deviances;       /* rungs by terms, if that term were added or dropped */
    mw_matrix close_deviances; /* the same, below, at and above the model's spread */
    mw_term_selection *model;
} search;

static double penalty(const search *state, size_t n_kept)
{
    const size_t n_variances = state->summary->n_groups > 0 ? 2 : 1;
    return 2.0 * (double)(n_kept + n_variances);
}

static bool may_toggle(const search *state, size_t term)
{
    const mw_term *terms = state->experiment->terms;
    const bool *kept = state->model->kept;
    /* Only linear terms, which come first, are needed by others. */
    if (terms[term].first > 0) {
        for (size_t other = 1; !kept[term] && terms[other].first == 0; other++)
            if (!kept[other] && mw_term_needs(state->hierarchy, terms[term], terms[other]))
                return false;
        return true;
    }
    for (size_t other = 1; kept[term] && other < state->n_terms; other++)
        if (kept[other] && mw_term_needs(state->hierarchy, terms[other], terms[term]))
            return false;
    return term > 0;
}

static mw_status survey_rung(mw_run *run, const search *state, const mw_least_squares *fit,
                             double spread, double *deviances)
{
    MW_TRY(mw_neighbouring_ss(run, fit, deviances));
    for (size_t term = 0; term < state->n_terms; term++)
        deviances[term] = mw_deviance(state->summary, spread, deviances[term]);
    return MW_OK;
}

/* The deviance rises by about 0.1 over it. */
static double close_step(const search *state)
{
    return 0.2 / sqrt((double)state->summary->n_groups);
}

/* The close rungs, which need a fit of their own, and then the ladder's. */
static mw_status survey_rungs(mw_run *run, void *argument, size_t begin, size_t end)
{
    const search *state = argument;
    for (size_t place = begin; place < MW_MIN(end, N_CLOSE_RUNGS); place++) {
        const double spread = state->model->spread + ((double)place - 1) * close_step(state);
        mw_least_squares fit;
        MW_TRY(mw_fit_at_spread(run, state->summary, state->model->kept, spread, &fit));
        MW_TRY(survey_rung(run, state, &fit, spread, mw_row(state->close_deviances, place)));
    }
    for (size_t rung = MW_MAX(begin, N_CLOSE_RUNGS) - N_CLOSE_RUNGS; rung + N_CLOSE_RUNGS < end;
         rung++)
        MW_TRY(survey_rung(run, state, &state->ladder[rung], (double)rung * MW_SPREAD_STEP,
                           mw_row(state->deviances, rung)));
    return MW_OK;
}

static mw_status survey_neighbours(mw_run *run, const search *state)
{
    if (state->n_rungs == 1)
        return survey_rung(run, state, state->ladder, 0, state->deviances.values);
    return mw_parallel_for(run, N_CLOSE_RUNGS + N_RUNGS,
                           1 + 4096 / (state->n_terms * state->n_terms), survey_rungs,
                           (void *)state);
}

typedef struct candidate {
    double spread;
    double aic_at_most, aic_at_least;
} candidate;

/* A convex function falls below its best rung by no more than it rises to the next. */
static candidate bound_candidate(const search *state, size_t term)
{
    const double *column = state->deviances.values + term;
    const size_t stride = state->deviances.stride, last = state->n_rungs - 1;
    size_t best = 0;
    for (size_t rung = 1; rung <= last; rung++)
        best = column[rung * stride] < column[best * stride] ? rung : best;
    const double least = column[best * stride];
    const double rise =
        last == 0 ? 0
        : best == last
            ? INFINITY
            : fmax(column[(best + 1) * stride], column[(best > 0 ? best - 1 : 1) * stride]) - least;
    const size_t n_kept = state->model->n_kept + (state->model->kept[term] ? -1 : 1);
    const double aic = least + penalty(state, n_kept);
    const candidate coarse = {(double)best * MW_SPREAD_STEP, aic, aic - rise};
    if (last == 0 || fabs(coarse.spread - fabs(state->model->spread)) > MW_SPREAD_STEP)
        return coarse;
    const double middle = mw_row(state->close_deviances, 1)[term];
    const double below = mw_row(state->close_deviances, 0)[term] - middle;
    const double above = mw_row(state->close_deviances, 2)[term] - middle;
    const double close = middle + penalty(state, n_kept);
    if (below < 0 || above < 0 || middle > least)
        return coarse;
    /* Twice the fall of a parabola through the three, and an allowance for higher derivatives. */
    const double slope = (above - below) / 2, step = close_step(state);
    const double fall = fmin(slope * slope / (below + above) + step * step, fmax(below, above));
    return (candidate){state->model->spread, close, close - fall};
}

static mw_status settle_candidate(mw_run *run, const search *state, size_t term, candidate *bounds)
{
    bool *kept = state->model->kept;
    double deviance;
    kept[term] = !kept[term];
    MW_TRY(mw_find_best_spread(run, state->summary, kept, false, &bounds->spread, &deviance));
    bounds->aic_at_most = deviance + penalty(state, state->model->n_kept + (kept[term] ? 1 : -1));
    kept[term] = !kept[term];
    return mw_poll(run);
}

/* The step that lowers AIC most; its term is MW_MISSING_CODE if none does. */
static mw_status find_best_step(mw_run *run, const search *state, mw_selection_step *step,
                                double *spread)
{
    MW_TRY(survey_neighbours(run, state));
    double to_beat = state->model->aic;
    for (size_t term = 0; term < state->n_terms; term++)
        if (may_toggle(state, term))
            to_beat = fmin(to_beat, bound_candidate(state, term).aic_at_most);
    *step = (mw_selection_step){MW_MISSING_CODE, .aic = state->model->aic - LEAST_GAIN};
    for (size_t term = 0; term < state->n_terms; term++) {
        candidate bounds = bound_candidate(state, term);
        if (bounds.aic_at_least > fmin(to_beat, step->aic) || !may_toggle(state, term))
            continue;
        if (state->n_rungs > 1)
            MW_TRY(settle_candidate(run, state, term, &bounds));
        if (bounds.aic_at_most < step->aic) {
            *step =
                (mw_selection_step){(int32_t)term, !state->model->kept[term], bounds.aic_at_most};
            *spread = bounds.spread;
        }
    }
    return mw_poll(run);
}

static mw_status record_step(mw_run *run, mw_term_selection *model, mw_selection_step step)
{
    MW_RESIZE(run, model->steps, model->n_steps + 1);
    model->steps[model->n_steps++] = step;
    model->aic = step.aic;
    return MW_OK;
}

static mw_status begin_search(mw_run *run, bool with_all_terms, search *state)
{
    mw_term_selection *model = state->model;
    *model = (mw_term_selection){.n_kept = with_all_terms ? state->n_terms : 1};
    MW_NEW(run, model->kept, state->n_terms);
    for (size_t term = 0; term < model->n_kept; term++)
        model->kept[term] = true;
    MW_TRY(mw_scratch_matrix(run, state->n_rungs, state->n_terms, &state->deviances));
    MW_TRY(mw_scratch_matrix(run, N_CLOSE_RUNGS, state->n_terms, &state->close_deviances));
    double least = INFINITY;
    for (size_t rung = 0; rung < state->n_rungs; rung++) {
        const double spread = (double)rung * MW_SPREAD_STEP;
        MW_TRY(mw_fit_at_spread(run, state->summary, model->kept, spread, &state->ladder[rung]));
        MW_TRY(mw_poll(run));
        const double deviance =
            mw_deviance(state->summary, spread, mw_residual_ss(&state->ladder[rung]));
        model->spread = deviance < least ? spread : model->spread;
        least = fmin(least, deviance);
    }
    MW_TRY(mw_find_best_spread(run, state->summary, model->kept, false, &model->spread, &least));
    return record_step(
        run, model,
        (mw_selection_step){MW_MISSING_CODE, .aic = least + penalty(state, model->n_kept)});
}

mw_status mw_select_terms(mw_run *run, const mw_experiment *experiment,
                          const mw_run_summary *summary, const mw_response_surface_options *options,
                          mw_term_selection *selection)
{
    search state = {experiment,
                    summary,
                    options->hierarchy,
                    .n_terms = experiment->term_names.count,
                    .n_rungs = summary->n_groups > 0 ? N_RUNGS : 1,
                    .model = selection};
    MW_TRY(begin_search(run, options->select != MW_STEPWISE_FROM_NONE, &state));
    while (options->select != MW_KEEP_ALL_TERMS) {
        mw_selection_step step;
        MW_TRY(find_best_step(run, &state, &step, &selection->spread));
        if (step.term == MW_MISSING_CODE)
            break;
        for (size_t rung = 0; rung < state.n_rungs; rung++)
            (step.was_added ? mw_enter_term : mw_remove_term)(&state.ladder[rung],
                                                              (size_t)step.term);
        selection->kept[step.term] = step.was_added;
        selection->n_kept += step.was_added ? 1 : -1;
        MW_TRY(record_step(run, selection, step));
    }
    return MW_OK;
}
