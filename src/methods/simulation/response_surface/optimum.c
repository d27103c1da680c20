/* A point of the hull is a weighted mean of a few settings. Conjugate gradients move the weights,
 * a setting leaves when its weight reaches zero, and the one that lies furthest downhill joins.
 * A saddle has several local minima, so the search starts from each of the best settings.
 * Text factors cannot be mixed, so each combination of their levels has a hull of its own. */
#include "methods/simulation/response_surface/optimum.h"

#include "core/parallel.h"

#include <math.h>
#include <string.h>

enum { MOST_STARTS = 32, FEWEST_STARTS = 6, MOST_ROUNDS = 200, MOST_STEPS = 200 };

/* Slopes below this are flat: the surface is scaled to vary by about 1. */
static const double FLAT = 1e-11;

/* slope'u + u' curvature u / 2, over settings u that are coded from -1 to 1. */
typedef struct quadratic {
    mw_matrix settings, curvature;
    double *slope;
    const mw_level_pair *levels;
} quadratic;

typedef struct mixture {
    size_t count;
    size_t setting[MOST_ROUNDS + 1];
    double weight[MOST_ROUNDS + 1];
    double value, steepness;
} mixture;

typedef struct descent {
    const quadratic *surface;
    mixture *mix;
    double *point, *gradient, *move;
} descent;

static double half_range(const mw_experiment *experiment, size_t variable)
{
    return (experiment->high[variable] - experiment->low[variable]) / 2;
}

static double middle(const mw_experiment *experiment, size_t variable)
{
    return (experiment->high[variable] + experiment->low[variable]) / 2;
}

static void code_terms(const mw_experiment *experiment, const double *coefficients,
                       const quadratic *surface)
{
    const size_t k = experiment->n_factors;
    for (size_t t = 1; t < experiment->term_names.count; t++) {
        const size_t pair[] = {(size_t)experiment->terms[t].first,
                               (size_t)experiment->terms[t].second};
        for (size_t side = 0; side < 2; side++) {
            const size_t own = pair[side], other = pair[1 - side];
            if (own == 0 || own > k)
                continue;
            const double scaled = coefficients[t] * half_range(experiment, own);
            surface->slope[own - 1] += scaled * middle(experiment, other);
            if (other > 0)
                mw_row(surface->curvature, own - 1)[other - 1] +=
                    scaled * half_range(experiment, other);
        }
    }
}

static mw_status code_surface(mw_run *run, const mw_experiment *experiment, mw_matrix settings,
                              const double *coefficients, quadratic *surface)
{
    const size_t k = experiment->n_factors;
    MW_TRY(mw_scratch_copy(run, settings, &surface->settings));
    for (size_t i = 0; i < surface->settings.n_rows; i++)
        for (size_t j = 0; j < k; j++) {
            double *value = &mw_row(surface->settings, i)[j];
            *value -= middle(experiment, j + 1);
            *value = *value == 0 ? 0 : *value / half_range(experiment, j + 1);
        }
    MW_NEW(run, surface->slope, k + k * k);
    surface->curvature = mw_matrix_view(surface->slope + k, k, k);
    code_terms(experiment, coefficients, surface);
    double size = 0;
    for (size_t j = 0; j < k + k * k; j++)
        size += fabs(surface->slope[j]);
    for (size_t j = 0; size > 0 && j < k + k * k; j++)
        surface->slope[j] /= size;
    surface->levels = experiment->levels;
    return MW_OK;
}

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0; /* too short for BLAS */
    for (size_t j = 0; j < count; j++)
        sum += a[j] * b[j];
    return sum;
}

static double bend_along(const quadratic *surface, const double *move)
{
    double sum = 0;
    for (size_t j = 0; j < surface->curvature.n_rows; j++)
        sum += move[j] * dot(mw_row(surface->curvature, j), move, surface->curvature.n_rows);
    return sum;
}

static double value_at(const quadratic *surface, const double *point)
{
    return dot(surface->slope, point, surface->curvature.n_rows) + bend_along(surface, point) / 2;
}

static void blend(mw_matrix settings, const mixture *mix, const double *weights, double *point)
{
    memset(point, 0, settings.n_columns * sizeof *point);
    for (size_t a = 0; a < mix->count; a++)
        for (size_t j = 0; j < settings.n_columns; j++)
            point[j] += weights[a] * mw_row(settings, mix->setting[a])[j];
}

/* The steepest descent of the weights that keeps their sum; returns its squared length. */
static double find_downhill(const descent *state, double *downhill)
{
    const quadratic *surface = state->surface;
    const mixture *mix = state->mix;
    const size_t k = surface->curvature.n_rows;
    double mean = 0;
    blend(surface->settings, mix, mix->weight, state->point);
    for (size_t j = 0; j < k; j++)
        state->gradient[j] =
            surface->slope[j] + dot(mw_row(surface->curvature, j), state->point, k);
    for (size_t a = 0; a < mix->count; a++) {
        downhill[a] = -dot(state->gradient, mw_row(surface->settings, mix->setting[a]), k);
        mean += downhill[a] / (double)mix->count;
    }
    for (size_t a = 0; a < mix->count; a++)
        downhill[a] -= mean;
    return dot(downhill, downhill, mix->count);
}

/* Goes to the lowest point along `direction`; true if a setting's weight ran out on the way. */
static bool step_along(const descent *state, const double *direction, double fall)
{
    mixture *mix = state->mix;
    blend(state->surface->settings, mix, direction, state->move);
    const double bend = bend_along(state->surface, state->move);
    double length = bend > 0 ? fall / bend : INFINITY, total = 0;
    size_t spent = mix->count;
    for (size_t a = 0; a < mix->count; a++)
        if (direction[a] < 0 && mix->weight[a] / -direction[a] <= length) {
            length = mix->weight[a] / -direction[a];
            spent = a;
        }
    for (size_t a = 0; a < mix->count; a++)
        total += mix->weight[a] = a == spent ? 0 : mix->weight[a] + length * direction[a];
    for (size_t a = 0; a < mix->count; a++)
        mix->weight[a] /= total;
    if (spent == mix->count)
        return false;
    mix->count--;
    mix->setting[spent] = mix->setting[mix->count];
    mix->weight[spent] = mix->weight[mix->count];
    return true;
}

static void descend_within_face(const descent *state)
{
    double downhill[MOST_ROUNDS + 1], direction[MOST_ROUNDS + 1] = {0}, earlier = INFINITY;
    for (int step = 0;; step++) {
        const double squared = find_downhill(state, downhill);
        if (squared <= FLAT * FLAT || step == MOST_STEPS)
            return;
        for (size_t a = 0; a < state->mix->count; a++)
            direction[a] = downhill[a] + squared / earlier * direction[a];
        const double fall = dot(downhill, direction, state->mix->count);
        earlier = fall <= 0 || step_along(state, direction, fall) ? INFINITY : squared;
    }
}

static void descend(const descent *state)
{
    const mw_matrix settings = state->surface->settings;
    mixture *mix = state->mix;
    for (int round = 0;; round++) {
        descend_within_face(state);
        size_t joining = settings.n_rows;
        double lowest = dot(state->gradient, state->point, settings.n_columns) - 10 * FLAT;
        for (size_t i = 0; i < settings.n_rows; i++) {
            const double height = dot(state->gradient, mw_row(settings, i), settings.n_columns);
            joining = height < lowest ? i : joining;
            lowest = MW_MIN(lowest, height);
        }
        if (joining == settings.n_rows || round == MOST_ROUNDS)
            break;
        mix->setting[mix->count] = joining;
        mix->weight[mix->count++] = 0;
    }
    mix->value = value_at(state->surface, state->point);
    for (size_t j = 0; j < settings.n_columns; j++)
        state->gradient[j] *= !mw_has_levels(state->surface->levels[j]);
    mix->steepness = sqrt(dot(state->gradient, state->gradient, settings.n_columns));
}

typedef struct starts {
    quadratic surface;
    size_t count;
    mixture *mixes;
} starts;

/* Keeps the lowest settings, in order, by insertion. */
static void choose_starts(starts *all, size_t most)
{
    size_t best[MOST_STARTS + 1];
    double values[MOST_STARTS + 1];
    for (size_t i = 0; i < all->surface.settings.n_rows; i++) {
        const double value = value_at(&all->surface, mw_row(all->surface.settings, i));
        size_t place = all->count;
        for (; place > 0 && values[place - 1] > value; place--) {
            values[place] = values[place - 1];
            best[place] = best[place - 1];
        }
        values[place] = value;
        best[place] = i;
        all->count = MW_MIN(all->count + 1, most);
    }
    for (size_t s = 0; s < all->count; s++) {
        all->mixes[s].count = 1;
        all->mixes[s].setting[0] = best[s];
        all->mixes[s].weight[0] = 1;
    }
}

static mw_status descend_from_starts(mw_run *run, void *argument, size_t begin, size_t end)
{
    const starts *all = argument;
    const size_t k = all->surface.curvature.n_rows;
    double *work;
    MW_NEW(run, work, 3 * k);
    for (size_t s = begin; s < end; s++)
        descend(&(descent){&all->surface, &all->mixes[s], work, work + k, work + 2 * k});
    return MW_OK;
}

/* Replaces the point if this hull has one that is lower than `*least`. */
static mw_status search_hull(mw_run *run, const mw_experiment *experiment, mw_matrix settings,
                             const double *coefficients, double *least, double *point,
                             bool *on_edge)
{
    const size_t mark = mw_mark(run);
    /* The more settings there are, the nearer the best of them lie to the optimum. */
    const bool is_dense = settings.n_rows > 2000;
    starts all = {0};
    MW_TRY(code_surface(run, experiment, settings, coefficients, &all.surface));
    MW_NEW_UNSET(run, all.mixes, MOST_STARTS);
    choose_starts(&all, is_dense ? FEWEST_STARTS : MOST_STARTS);
    MW_TRY(mw_parallel_for(run, all.count, is_dense ? 1 : MOST_STARTS, descend_from_starts, &all));
    for (const mixture *mix = all.mixes; mix < all.mixes + all.count; mix++)
        if (mix->value < *least - FLAT) {
            *least = mix->value;
            *on_edge = mix->steepness > 1e-6;
            blend(settings, mix, mix->weight, point + 1);
        }
    mw_rewind(run, mark);
    return MW_OK;
}

static bool share_levels(const mw_experiment *experiment, const double *a, const double *b)
{
    for (size_t j = 0; j < experiment->n_factors; j++)
        if (mw_has_levels(experiment->levels[j]) && a[j] != b[j])
            return false;
    return true;
}

mw_status mw_find_lowest_point(mw_run *run, const mw_experiment *experiment,
                               const double *coefficients, double *point, bool *on_edge)
{
    const mw_matrix settings = experiment->settings;
    double least = INFINITY;
    memcpy(point, experiment->mean, experiment->points.n_columns * sizeof *point);
    for (size_t begin = 0, end = 1; begin < settings.n_rows; begin = end++) {
        while (end < settings.n_rows &&
               share_levels(experiment, mw_row(settings, begin), mw_row(settings, end)))
            end++;
        MW_TRY(search_hull(run, experiment, mw_rows(settings, begin, end), coefficients, &least,
                           point, on_edge));
    }
    for (size_t j = 1; j <= experiment->n_factors; j++) {
        point[j] = fmin(fmax(point[j], experiment->low[j]), experiment->high[j]);
        point[j] = mw_has_levels(experiment->levels[j - 1]) ? round(point[j]) : point[j];
    }
    return MW_OK;
}
