#include "methods/multiway/components/selection.h"

#include "core/result.h"
#include "methods/multiway/components/progress.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Scree ratios that noise, or components of like sizes, seldom reach, and often stay below. */
static const double CLEAR_ELBOW = 3, LEAST_ELBOW = 1.5;

/* An elbow this sharp, which leaves at most this share of a sharper one's loss, is preferred. */
static const double PLAIN_ELBOW = 6, PLAIN_SHARE = 0.9;

/* Against an empty model the first component of uncentred data would always win. The means fit one
 * sample's worth of noise too, which is given back. */
static double loss_of_means(const mw_prepared *array)
{
    const double n_samples = (double)array->tensor.extent[0];
    const double share = n_samples > 1 ? (1 - array->means_fit) * n_samples / (n_samples - 1) : 1;
    return array->total_ss * fmin(fmax(share, 0), 1);
}

/* A perfect fit has no ratio, and is as sharp an elbow as there can be. */
static bool is_flatter_than(const mw_hull *hull, double ratio)
{
    return !hull->has_elbow || hull->scree_ratio[hull->chosen] < ratio;
}

static size_t best_fitting(const double *loss, size_t count)
{
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        best = loss[i] < loss[best] ? i : best;
    return best;
}

/* A dominant component makes the sharpest elbow even when weak ones stand far above the noise. The
 * hull's last point does not count, since its ratio is a convention. */
static void move_to_last_plain_elbow(const double *loss, size_t count, double least_loss,
                                     mw_hull *hull)
{
    const double bar = PLAIN_SHARE * loss[hull->chosen];
    for (size_t i = 0; i < count; i++)
        if (hull->scree_ratio[i] >= PLAIN_ELBOW && loss[i] > least_loss &&
            loss[i] < fmin(bar, loss[hull->chosen]))
            hull->chosen = i;
}

mw_status mw_choose_model(mw_run *run, const mw_prepared *array, const mw_candidates *models,
                          mw_hull *hull)
{
    const size_t count = models->count, baseline = count, next = count + 1;
    const size_t n_points = count + (models->next_complexity > 0 ? 2 : 1);
    double *complexity, *loss;
    MW_NEW(run, complexity, count + 2);
    MW_NEW(run, loss, count + 2);
    memcpy(complexity, models->complexity, count * sizeof *complexity);
    for (size_t i = 0; i < count; i++)
        loss[i] = mw_same_loss(models->loss[i], 0, array->total_ss) ? 0 : models->loss[i];
    loss[baseline] = loss_of_means(array);
    complexity[next] = models->next_complexity;
    /* Never 0, which would win outright, though it may only mean that the model is saturated. */
    loss[next] = fmax(models->next_loss, DBL_MIN);
    MW_TRY(mw_select_by_hull(run, complexity, loss, n_points, hull));

    /* If the samples hardly differ, the structure lies in the means themselves. */
    const size_t best = best_fitting(loss, count);
    const bool adds_little = 2 * loss[best] > loss[baseline];
    if (adds_little && is_flatter_than(hull, CLEAR_ELBOW)) {
        loss[baseline] = array->total_ss;
        MW_TRY(mw_select_by_hull(run, complexity, loss, n_points, hull));
    }
    if (hull->chosen >= count || is_flatter_than(hull, LEAST_ELBOW)) {
        hull->chosen = best;
        hull->has_elbow = false;
    }
    move_to_last_plain_elbow(loss, count,
                             n_points > next ? fmin(loss[best], loss[next]) : loss[best], hull);
    return MW_OK;
}

mw_status mw_add_selection_columns(mw_run *run, const double *loss, size_t count, double total_ss,
                                   const mw_hull *hull)
{
    double *fits;
    int32_t *is_chosen;
    MW_NEW(run, fits, count);
    MW_NEW(run, is_chosen, count);
    for (size_t i = 0; i < count; i++)
        fits[i] = 1 - loss[i] / total_ss;
    is_chosen[hull->chosen] = 1;
    MW_TRY(mw_add_column(run, "loss", loss, 1));
    MW_TRY(mw_add_column(run, "fit", fits, 1));
    MW_TRY(mw_add_integer_column(run, "on_hull", hull->on_hull, 0));
    MW_TRY(mw_add_column_with_gaps(run, "scree_ratio", hull->scree_ratio, 1));
    MW_TRY(mw_add_integer_column(run, "chosen", is_chosen, 0));
    if (!hull->has_elbow)
        MW_TRY(mw_warn(run,
                       "The fit does not level off within the ranks tried, so the best-fitting "
                       "was kept. Try a wider range."));
    return MW_OK;
}
