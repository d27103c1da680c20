/* With a random intercept every candidate has its own best theta. A ladder of fits at fixed values
 * gives all candidates' likelihoods at once, and only those that may win are then fitted exactly.
 * Three close rungs about the present theta sharpen that, as many groups need.
 * Without one the ladder has a single rung, and is exact. */
#include "methods/simulation/response_surface/stepwise.h"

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
    for (size_t other = 1; other < state->n_terms; other++)
        if (kept[term] ? kept[other] && mw_term_needs(state->hierarchy, terms[other], terms[term])
                       : !kept[other] && mw_term_needs(state->hierarchy, terms[term], terms[other]))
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

static mw_status survey_neighbours(mw_run *run, const search *state)
{
    for (size_t rung = 0; rung < state->n_rungs; rung++)
        MW_TRY(survey_rung(run, state, &state->ladder[rung], (double)rung * MW_SPREAD_STEP,
                           mw_row(state->deviances, rung)));
    for (size_t rung = 0; state->n_rungs > 1 && rung < N_CLOSE_RUNGS; rung++) {
        /* The deviance rises by about 0.1 over this step. */
        const double step = 0.2 / sqrt((double)state->summary->n_groups);
        const double spread = state->model->spread + ((double)rung - 1) * step;
        const size_t mark = mw_mark(run);
        mw_least_squares fit;
        MW_TRY(mw_fit_at_spread(run, state->summary, state->model->kept, spread, &fit));
        MW_TRY(survey_rung(run, state, &fit, spread, mw_row(state->close_deviances, rung)));
        mw_rewind(run, mark);
    }
    return MW_OK;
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
    return below < 0 || above < 0 || middle > least
               ? coarse
               : (candidate){state->model->spread, close, close - fmax(below, above)};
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
