#include "methods/clustering/cosa/subspace.h"

#include <math.h>

enum { MOST_ALTERNATIONS = 200 };

static const double SETTLED = 1e-12;

mw_status mw_new_subspaces(mw_run *run, const mw_cosa_panel *panel, size_t count,
                           mw_subspace **made)
{
    const size_t n_weights = panel->n_variables + panel->n_occasions;
    const size_t each = 2 * n_weights + panel->n_cells;
    double *room;
    MW_NEW(run, *made, count);
    MW_NEW(run, room, mw_times(count, each));
    for (size_t g = 0; g < count; g++, room += each) {
        (*made)[g] = (mw_subspace){room, room + n_weights, room + 2 * n_weights};
        for (size_t i = 0; i < n_weights; i++)
            room[i] =
                1.0 / (double)(i < panel->n_variables ? panel->n_variables : panel->n_occasions);
        for (size_t cell = 0; cell < panel->n_cells; cell++)
            (*made)[g].of_cells[cell] = 1.0 / (double)panel->n_cells;
    }
    return MW_OK;
}

/* Turns mean dissimilarities into the best weights, and returns their weighted mean. With no
 * spread, the least of them share the whole weight. */
static double weigh(double *weights, double *penalties, size_t count, double spread)
{
    double least = INFINITY, total = 0, excess = 0;
    for (size_t i = 0; i < count; i++)
        least = MW_MIN(least, weights[i]);
    for (size_t i = 0; i < count; i++) {
        penalties[i] = weights[i] - least;
        weights[i] = penalties[i] > 0 ? exp(-penalties[i] / spread) : 1;
        total += weights[i];
    }
    const double shift = spread * log(total);
    for (size_t i = 0; i < count; i++) {
        weights[i] /= total;
        excess += weights[i] * penalties[i];
        penalties[i] = -weights[i] * (penalties[i] + shift);
    }
    return least + excess;
}

static double penalty_constant(const mw_cosa_panel *panel, const mw_cosa_settings *settings)
{
    return settings->variable_spread * log((double)panel->n_variables) +
           settings->occasion_spread * log((double)panel->n_occasions);
}

static void alternate(const mw_cosa_panel *panel, const mw_cosa_settings *settings,
                      const double *sums, double mass, mw_subspace *subspace)
{
    const size_t n_variables = panel->n_variables, n_occasions = panel->n_occasions;
    double *w = subspace->weights, *z = w + n_variables;
    for (size_t j = 0; j < n_variables; j++) {
        double sum = 0;
        for (size_t k = 0; k < n_occasions; k++)
            sum += z[k] * sums[j * n_occasions + k];
        w[j] = sum / mass;
    }
    weigh(w, subspace->penalties, n_variables, settings->variable_spread);
    for (size_t k = 0; k < n_occasions; k++) {
        double sum = 0;
        for (size_t j = 0; j < n_variables; j++)
            sum += w[j] * sums[j * n_occasions + k];
        z[k] = sum / mass;
    }
    const double mean =
        weigh(z, subspace->penalties + n_variables, n_occasions, settings->occasion_spread);
    subspace->penalty = penalty_constant(panel, settings);
    for (size_t i = 0; i < n_variables + n_occasions; i++)
        subspace->penalty += subspace->penalties[i];
    subspace->penalty = fmax(0, subspace->penalty); /* against rounding */
    subspace->loss = mean + subspace->penalty;
}

void mw_fit_subspace(const mw_cosa_panel *panel, const mw_cosa_settings *settings,
                     const double *sums, double mass, mw_subspace *subspace)
{
    double *w = subspace->weights, *z = w + panel->n_variables, before = INFINITY;
    for (size_t k = 0; k < panel->n_occasions; k++)
        z[k] = 1.0 / (double)panel->n_occasions;
    for (int step = 0; step < MOST_ALTERNATIONS; step++) {
        alternate(panel, settings, sums, mass, subspace);
        if (before - subspace->loss <= SETTLED * subspace->loss)
            break;
        before = subspace->loss;
    }
    for (size_t j = 0; j < panel->n_variables; j++)
        for (size_t k = 0; k < panel->n_occasions; k++)
            subspace->of_cells[j * panel->n_occasions + k] = w[j] * z[k];
}

mw_status mw_fit_members(mw_run *run, const mw_cosa_panel *panel, const mw_cosa_settings *settings,
                         const int32_t *members, size_t count, mw_subspace *subspace)
{
    double *sums, mass = 0;
    MW_NEW(run, sums, panel->n_cells);
    for (size_t s = 0; s < count; s++) {
        for (size_t t = 0; t < s; t++) {
            const double both = panel->mass[members[s]] * panel->mass[members[t]];
            MW_DISPATCH(run, mw_add_dissimilarities)(panel, members[s], members[t], both, sums);
            mass += both;
        }
        MW_TRY(mw_poll(run));
    }
    mw_fit_subspace(panel, settings, sums, mass, subspace);
    mw_release(run, sums);
    return MW_OK;
}

double mw_larger_dissimilarity(const mw_run *run, const mw_cosa_panel *panel, size_t s, size_t t,
                               const mw_subspace *first, const mw_subspace *second)
{
    double sums[2];
    MW_DISPATCH(run, mw_weigh_dissimilarities)
    (panel, s, t, first->of_cells, second->of_cells, sums);
    return MW_MAX(sums[0] + first->penalty, sums[1] + second->penalty);
}

double mw_loss_at_larger_weights(const mw_cosa_panel *panel, const mw_cosa_settings *settings,
                                 const double *sums, double mass, const mw_subspace *first,
                                 const mw_subspace *second)
{
    const size_t n_variables = panel->n_variables, n_occasions = panel->n_occasions;
    const double *a = first->weights, *b = second->weights;
    double total = 0, penalty = penalty_constant(panel, settings);
    for (size_t j = 0; j < n_variables; j++) {
        double sum = 0;
        for (size_t k = 0; k < n_occasions; k++)
            sum += MW_MAX(a[n_variables + k], b[n_variables + k]) * sums[j * n_occasions + k];
        total += MW_MAX(a[j], b[j]) * sum;
    }
    for (size_t i = 0; i < n_variables + n_occasions; i++)
        penalty += (a[i] > b[i] ? first : second)->penalties[i];
    return total / mass + penalty;
}
