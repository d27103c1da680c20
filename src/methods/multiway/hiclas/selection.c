#include "methods/multiway/hiclas/selection.h"

#include "core/result.h"
#include "methods/multiway/hiclas/specs.h"
#include "numeric/hull.h"

#include <limits.h>
#include <stdlib.h>

/* Relative to the largest value: a real-valued fit closer than this is exact. */
static const double least_error = 1e-9;

/* Bundles that only fit noise give ratios up to about this. */
static const double least_elbow = 1.5;

typedef struct scores {
    size_t count;
    double *parameters, *losses, *aics, *scree_ratios;
    mw_hull hull;
} scores;

/* The entries of the component matrices and of a free core. */
static size_t count_parameters(const hc_shape *shape)
{
    size_t count = shape->core_kind == HC_FREE_CORE ? shape->n_terms : 0;
    for (int n = 0; n < shape->n_modes; n++)
        count += shape->extent[n] * (size_t)shape->rank[n];
    return count;
}

/* -2 log likelihood, with errors that are flips, or else Laplace (L1) or normal (L2). */
static double deviance(const hc_problem *problem, double loss)
{
    const double n = (double)problem->cells->n_observed, rate = loss / n;
    if (problem->cells->codes)
        return loss == 0.0   ? 0.0
               : rate >= 0.5 ? 2.0 * n * M_LN2
                             : -2.0 * n * (rate * log(rate) + (1.0 - rate) * log1p(-rate));
    const double floor =
        least_error * (problem->cells->largest > 0.0 ? problem->cells->largest : 1);
    return problem->l1 ? 2.0 * n * (1.0 + log(2.0 * fmax(rate, floor)))
                       : n * (1.0 + log(2.0 * M_PI * fmax(rate, floor * floor)));
}

/* With a bundle for each element of its shorter mode, a two-way model can fit anything. */
static bool is_saturated(const hc_shape *shape)
{
    return shape->n_modes == 2 && (size_t)MW_MIN(shape->rank[0], shape->rank[1]) >=
                                      MW_MIN(shape->extent[0], shape->extent[1]);
}

/* The perfect fit of a saturated model is no elbow, so it gives way to a copy of the first model.
 */
static mw_status find_hull(mw_run *run, const hc_trial *trials, scores *s)
{
    double *parameters, *losses;
    MW_NEW(run, parameters, s->count);
    MW_NEW(run, losses, s->count);
    for (size_t i = 0; i < s->count; i++) {
        const size_t source = is_saturated(&trials[i].shape) ? 0 : i;
        parameters[i] = s->parameters[source];
        losses[i] = s->losses[source];
    }
    return mw_select_by_hull(run, parameters, losses, s->count, &s->hull);
}

static int total_rank(const hc_shape *shape)
{
    int total = 0;
    for (int n = 0; n < shape->n_modes; n++)
        total += n == shape->slices ? 0 : shape->rank[n];
    return total;
}

/* The best trial with the nearest total rank above (`side` 1) or below (-1) or equal to (0) that of
 * trial `at`; or `count` if there is none. */
static size_t neighbour(const hc_trial *trials, const scores *s, size_t at, int side)
{
    size_t found = s->count;
    int nearest = INT_MAX;
    for (size_t i = 0; i < s->count; i++) {
        const int step = total_rank(&trials[i].shape) - total_rank(&trials[at].shape);
        if ((step > 0) - (step < 0) == side &&
            (abs(step) < nearest || (abs(step) == nearest && s->losses[i] < s->losses[found]))) {
            nearest = abs(step);
            found = i;
        }
    }
    return found;
}

static double gain_per_rank(const hc_trial *trials, const scores *s, size_t from, size_t to)
{
    return (s->losses[from] - s->losses[to]) /
           (total_rank(&trials[to].shape) - total_rank(&trials[from].shape));
}

/* Among the best models of each total rank: the gain before a model over the gain after it. A gain
 * under a thousandth of the loss counts as that much. */
static size_t scree_test(const hc_trial *trials, const scores *s)
{
    size_t chosen = s->hull.chosen;
    double sharpest = 0.0;
    for (size_t i = 0; i < s->count; i++) {
        const size_t before = neighbour(trials, s, i, -1), after = neighbour(trials, s, i, 1);
        s->scree_ratios[i] = NAN;
        if (neighbour(trials, s, i, 0) != i || is_saturated(&trials[i].shape) ||
            before == s->count || after == s->count)
            continue;
        const double ratio = gain_per_rank(trials, s, before, i) /
                             fmax(gain_per_rank(trials, s, i, after), 1e-3 * s->losses[i]);
        s->scree_ratios[i] = isfinite(ratio) ? ratio : NAN;
        if (ratio > sharpest) {
            sharpest = ratio;
            chosen = i;
        }
    }
    return chosen;
}

static mw_status write_models(mw_run *run, const hc_problem *problem, const hc_trial *trials,
                              size_t count)
{
    const char **models, **texts;
    double *ranks;
    bool all_single = true;
    MW_NEW(run, models, count);
    MW_NEW(run, texts, count);
    MW_NEW(run, ranks, count);
    for (size_t i = 0; i < count; i++) {
        const hc_spec *spec = &trials[i].shape.spec;
        models[i] = mw_hc_model_name(spec);
        ranks[i] = spec->rank[0];
        all_single &= trials[i].shape.core_kind == HC_IDENTITY_CORE;
        MW_TRY(mw_hc_rank_text(run, spec, problem->cells->n_modes, &texts[i]));
    }
    MW_TRY(mw_begin_table(run, "selection", count));
    MW_TRY(all_single ? mw_add_column(run, "rank", ranks, 1)
                      : mw_add_text_column(run, "rank", NULL, (mw_labels){count, texts}));
    return mw_add_text_column(run, "model", NULL, (mw_labels){count, models});
}

static mw_status write_scores(mw_run *run, const scores *s, size_t chosen)
{
    int32_t *is_chosen;
    MW_NEW(run, is_chosen, s->count);
    is_chosen[chosen] = 1;
    MW_TRY(mw_add_column(run, "parameters", s->parameters, 1));
    MW_TRY(mw_add_column(run, "loss", s->losses, 1));
    MW_TRY(mw_add_column(run, "pseudo_aic", s->aics, 1));
    MW_TRY(mw_add_column_with_gaps(run, "scree_ratio", s->scree_ratios, 1));
    MW_TRY(mw_add_integer_column(run, "on_hull", s->hull.on_hull, 0));
    MW_TRY(mw_add_column_with_gaps(run, "hull_ratio", s->hull.scree_ratio, 1));
    return mw_add_integer_column(run, "chosen", is_chosen, 0);
}

mw_status mw_hc_select(mw_run *run, const hc_problem *problem, const hc_trial *trials, size_t count,
                       size_t *chosen)
{
    static const char *const criteria[] = {[MW_HICLAS_AIC] = "the pseudo-AIC",
                                           [MW_HICLAS_HULL] = "the convex hull method",
                                           [MW_HICLAS_SCREE] = "the scree test"};
    scores s = {.count = count};
    MW_NEW(run, s.parameters, count);
    MW_NEW(run, s.losses, count);
    MW_NEW(run, s.aics, count);
    MW_NEW(run, s.scree_ratios, count);
    size_t picks[MW_COUNT(criteria)] = {0};
    for (size_t i = 0; i < count; i++) {
        s.parameters[i] = (double)count_parameters(&trials[i].shape);
        s.losses[i] = hc_trial_loss(&trials[i]);
        s.aics[i] = deviance(problem, s.losses[i]) + 2.0 * s.parameters[i];
        if (s.aics[i] < s.aics[picks[MW_HICLAS_AIC]])
            picks[MW_HICLAS_AIC] = i;
    }
    MW_TRY(find_hull(run, trials, &s));
    picks[MW_HICLAS_HULL] = s.hull.chosen;
    picks[MW_HICLAS_SCREE] = scree_test(trials, &s);
    mw_hiclas_criterion criterion = problem->options->criterion;
    if (criterion == MW_HICLAS_HULL_OR_AIC)
        criterion = !s.hull.has_elbow || s.hull.scree_ratio[s.hull.chosen] < least_elbow
                        ? MW_HICLAS_AIC
                        : MW_HICLAS_HULL;
    *chosen = picks[criterion];

    MW_TRY(write_models(run, problem, trials, count));
    MW_TRY(write_scores(run, &s, *chosen));
    MW_TRY(
        mw_add_finding(run, "Of %zu models, %s picks the one below.", count, criteria[criterion]));
    return mw_add_procedure(run, "The model was chosen from %zu by %s.", count,
                            criteria[criterion]);
}
