#include "methods/scaling/symmetry_test/statistics.h"

#include "core/driver.h"
#include "numeric/chi_square.h"
#include "numeric/linalg.h"
#include "numeric/sampling.h"

#include <math.h>
#include <string.h>

enum { REPLICATES_PER_TASK = 100, FEW_CASES = 12, MOST_TERMS = 4 };

/* Of a variance scaled to a unit diagonal: the least eigenvalue that counts, and the ridge that
 * lets a singular one be factorised. The differences lie in its range, so the ridge leaves Q. */
static const double NULL_EIGENVALUE = 1e-10, RIDGE = 1e-13;

/* A replicate that ties with the observed table counts as at least as extreme. */
static const double TIE = 1e-9;

/* Equation (7), which for pairs is Bowker's statistic. */
static double symmetry_chi2(const mw_orbits *orbits, const mw_triad *cells)
{
    double chi2 = 0;
    for (size_t orbit = 0; orbit < orbits->n_orbits; orbit++) {
        const double expected = mw_expected_in_orbit(orbits, orbit);
        for (size_t at = orbits->start[orbit]; at < orbits->start[orbit + 1]; at++)
            chi2 += (cells[at].value - expected) * (cells[at].value / expected - 1);
    }
    return chi2;
}

double mw_symmetry_g2(const mw_orbits *orbits)
{
    double sum = 0;
    for (size_t orbit = 0; orbit < orbits->n_orbits; orbit++)
        for (size_t at = orbits->start[orbit]; at < orbits->start[orbit + 1]; at++) {
            const double count = orbits->cells[at].value;
            sum += count > 0 ? count * log(count / mw_expected_in_orbit(orbits, orbit)) : 0;
        }
    return fmax(2 * sum, 0);
}

/* The differences d of the first way's margin from the others', without the last object, and their
 * variance V under equal margins. */
typedef struct margin_contrasts {
    mw_matrix differences, variance, solution;
    double *scales;
} margin_contrasts;

static mw_status new_contrasts(mw_run *run, const mw_orbits *orbits, margin_contrasts *contrasts)
{
    const size_t size = (size_t)(orbits->n_ways - 1) * (orbits->n_objects - 1);
    MW_NEW(run, contrasts->scales, size);
    MW_TRY(mw_scratch_matrix(run, 1, size, &contrasts->differences));
    MW_TRY(mw_scratch_matrix(run, 1, size, &contrasts->solution));
    return mw_scratch_matrix(run, size, size, &contrasts->variance);
}

/* Adds count z to d and count zz' to V, where z = (e_i - e_j, e_i - e_k). */
static void add_cell(const mw_orbits *orbits, const mw_triad *cell,
                     const margin_contrasts *contrasts)
{
    const size_t last = orbits->n_objects - 1;
    size_t place[MOST_TERMS], n_terms = 0;
    double sign[MOST_TERMS];
    for (int way = 1; way < orbits->n_ways; way++) {
        const size_t pair[] = {(size_t)cell->object[0], (size_t)cell->object[way]};
        for (size_t side = 0; side < 2 && pair[0] != pair[1]; side++)
            if (pair[side] != last) {
                place[n_terms] = (size_t)(way - 1) * last + pair[side];
                sign[n_terms++] = side == 0 ? 1 : -1;
            }
    }
    for (size_t a = 0; a < n_terms; a++) {
        contrasts->differences.values[place[a]] += sign[a] * cell->value;
        for (size_t b = 0; b < n_terms; b++)
            mw_row(contrasts->variance, place[a])[place[b]] += sign[a] * sign[b] * cell->value;
    }
}

/* Leaves V with a unit diagonal, but for contrasts that no case touches. */
static void sum_contrasts(const mw_orbits *orbits, const mw_triad *cells,
                          const margin_contrasts *contrasts)
{
    const mw_matrix variance = contrasts->variance;
    const size_t size = variance.n_rows;
    double *scales = contrasts->scales;
    memset(contrasts->differences.values, 0, size * sizeof(double));
    memset(variance.values, 0, size * size * sizeof(double));
    for (size_t at = 0; at < orbits->n_cells; at++)
        if (cells[at].value > 0)
            add_cell(orbits, &cells[at], contrasts);
    for (size_t a = 0; a < size; a++)
        scales[a] = mw_row(variance, a)[a] > 0 ? 1 / sqrt(mw_row(variance, a)[a]) : 0;
    for (size_t a = 0; a < size; a++) {
        contrasts->differences.values[a] *= scales[a];
        for (size_t b = 0; b < size; b++)
            mw_row(variance, a)[b] *= scales[a] * scales[b];
    }
}

/* Q = d'V^+ d on the rank of V, which for pairs is the Stuart-Maxwell test. */
static mw_status test_margins(mw_run *run, const mw_orbits *orbits, mw_chi_square *test)
{
    margin_contrasts contrasts;
    MW_TRY(new_contrasts(run, orbits, &contrasts));
    sum_contrasts(orbits, orbits->cells, &contrasts);
    const size_t size = contrasts.variance.n_rows;
    double *values = contrasts.solution.values;
    mw_matrix vectors;
    MW_TRY(mw_scratch_matrix(run, size, size, &vectors));
    MW_TRY(mw_symmetric_eigen(run, contrasts.variance, values, vectors));
    for (; test->df < size && values[test->df] > NULL_EIGENVALUE; test->df++) {
        const double along = mw_dot(mw_row(vectors, test->df), contrasts.differences.values, size);
        test->chi2 += along * along / values[test->df];
    }
    return MW_OK;
}

/* The same Q without the rank, many times quicker. */
static double quick_margins_chi2(const mw_orbits *orbits, const mw_triad *cells,
                                 const margin_contrasts *contrasts)
{
    const size_t size = contrasts->variance.n_rows;
    sum_contrasts(orbits, cells, contrasts);
    for (size_t a = 0; a < size; a++)
        mw_row(contrasts->variance, a)[a] += RIDGE * (double)size;
    if (!mw_cholesky(contrasts->variance))
        return INFINITY;
    mw_copy_matrix(contrasts->differences, contrasts->solution);
    mw_cholesky_solve(contrasts->variance, contrasts->solution);
    return mw_dot(contrasts->differences.values, contrasts->solution.values, size);
}

/* Deals an orbit's cases evenly at random among its cells. */
static void deal_orbit(mw_random *random, unsigned n_cases, mw_triad *cells, size_t size)
{
    for (size_t at = 0; at < size; at++)
        cells[at].value = 0;
    for (; n_cases > FEW_CASES && size > 1; cells++, size--) {
        const unsigned count = mw_random_binomial(random, 1.0 / (double)size, n_cases);
        cells->value = count;
        n_cases -= count;
    }
    if (size == 1)
        cells->value = n_cases;
    for (; n_cases > 0 && size > 1; n_cases--)
        cells[mw_random_below(random, size)].value++;
}

typedef struct simulation {
    const mw_orbits *orbits;
    const mw_symmetry_tests *observed;
} simulation;

typedef struct exceedances {
    size_t symmetry, margins;
} exceedances;

static bool reaches(double simulated, const mw_chi_square *observed)
{
    return simulated >= observed->chi2 - TIE * (1 + observed->chi2);
}

static mw_status draw_tables(mw_run *run, const void *problem, size_t task, mw_bytes *output)
{
    const mw_orbits *orbits = ((const simulation *)problem)->orbits;
    const mw_symmetry_tests *observed = ((const simulation *)problem)->observed;
    margin_contrasts contrasts;
    exceedances *counts;
    mw_triad *cells;
    MW_TRY(new_contrasts(run, orbits, &contrasts));
    MW_NEW(run, counts, 1);
    MW_NEW_UNSET(run, cells, orbits->n_cells);
    memcpy(cells, orbits->cells, orbits->n_cells * sizeof *cells);
    const size_t end = MW_MIN((task + 1) * REPLICATES_PER_TASK, observed->n_replicates);
    for (size_t replicate = task * REPLICATES_PER_TASK; replicate < end; replicate++) {
        for (size_t orbit = 0; orbit < orbits->n_orbits; orbit++)
            deal_orbit(&run->random, (unsigned)orbits->total[orbit], cells + orbits->start[orbit],
                       mw_orbit_size(orbits, orbit));
        counts->symmetry += reaches(symmetry_chi2(orbits, cells), &observed->symmetry);
        counts->margins +=
            reaches(quick_margins_chi2(orbits, cells, &contrasts), &observed->margins);
        MW_TRY(mw_poll(run));
    }
    *output = (mw_bytes){counts, sizeof *counts};
    return MW_OK;
}

static mw_status simulate(mw_run *run, const mw_orbits *orbits, mw_symmetry_tests *tests)
{
    const mw_tasks tasks = {.name = "replicates",
                            .count = (tests->n_replicates + REPLICATES_PER_TASK - 1) /
                                     REPLICATES_PER_TASK,
                            .work = draw_tables,
                            .problem = &(simulation){orbits, tests},
                            .needs_all = true};
    mw_bytes *outputs;
    size_t n_done;
    MW_TRY(mw_collect_tasks(run, &tasks, &outputs, &n_done));
    exceedances sum = {1, 1}; /* the observed table is one of the draws */
    for (size_t task = 0; task < n_done; task++) {
        sum.symmetry += ((const exceedances *)outputs[task].data)->symmetry;
        sum.margins += ((const exceedances *)outputs[task].data)->margins;
    }
    tests->symmetry.monte_carlo_p = (double)sum.symmetry / (double)(tests->n_replicates + 1);
    tests->margins.monte_carlo_p = (double)sum.margins / (double)(tests->n_replicates + 1);
    return MW_OK;
}

static double upper_tail(const mw_chi_square *test)
{
    return test->df > 0 ? mw_chi_square_test(test->chi2, (double)test->df) : 1;
}

mw_status mw_test_symmetry(mw_run *run, const mw_orbits *orbits, mw_symmetry_tests *tests)
{
    tests->symmetry.chi2 = symmetry_chi2(orbits, orbits->cells);
    tests->symmetry.df = orbits->n_cells - orbits->n_orbits;
    tests->symmetry.p = upper_tail(&tests->symmetry);
    MW_TRY(test_margins(run, orbits, &tests->margins));
    tests->margins.p = upper_tail(&tests->margins);
    return tests->n_replicates > 0 ? simulate(run, orbits, tests) : MW_OK;
}
