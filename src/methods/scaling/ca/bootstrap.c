/* The partial bootstrap: each resampled table's rows and columns are placed on the fitted axes, as
 * supplementary points. */
#include "core/driver.h"
#include "core/result.h"
#include "methods/scaling/ca/analysis.h"
#include "numeric/multinomial.h"

#include <limits.h>
#include <math.h>
#include <string.h>

/* The cases behind all cells, supplementary ones included. */
static double count_all_cases(const mw_ca_analysis *job)
{
    const mw_stored cells = job->counts.cells;
    const size_t stride = job->n_variables ? job->counts.variables.count : 1;
    double total = 0;
    for (size_t at = 0; at < mw_count_stored(cells); at += stride)
        total += cells.values[at];
    return round(total / job->solution.total * (double)MW_MAX(job->n_variables, 1) * job->n_cases);
}

typedef struct bootstrap {
    const mw_ca_analysis *job;
    unsigned n_cases;
    mw_side first_side; /* a case of a multiple analysis never moves */
    /* For each point: the replicates that hold it, its summed shift on each dimension, and then
     * the sums of products, as in `spread`. */
    mw_matrix sums[2];
    size_t n_done;
} bootstrap;

static mw_status resample_cases(mw_run *run, const bootstrap *plan, double *values)
{
    const mw_counts *counts = &plan->job->counts;
    const mw_stored cells = counts->cells;
    const size_t width = counts->variables.count;
    const bool is_weighted = counts->effective_size > 0;
    double *drawn;
    MW_NEW_UNSET(run, drawn, cells.n_rows);
    for (size_t i = 0; i < cells.n_rows; i++)
        drawn[i] = is_weighted ? 1 : cells.values[i * width];
    mw_redraw_counts(&run->random, drawn, cells.n_rows,
                     is_weighted ? (unsigned)cells.n_rows : plan->n_cases);
    for (size_t i = 0; i < cells.n_rows; i++)
        for (size_t at = i * width; at < (i + 1) * width; at++)
            values[at] = drawn[i] * (is_weighted ? cells.values[at] : 1);
    return MW_OK;
}

static mw_status replicate(mw_run *run, const void *problem, size_t number, mw_bytes *output)
{
    (void)number;
    const bootstrap *plan = problem;
    const mw_correspondence *solution = &plan->job->solution;
    const size_t n_dims = solution->spectrum.n_kept;
    mw_stored cells = plan->job->counts.cells;
    double *values;
    mw_matrix places;
    MW_NEW_UNSET(run, values, mw_count_stored(cells));
    if (plan->job->n_variables) {
        MW_TRY(resample_cases(run, plan, values));
    } else {
        memcpy(values, cells.values, mw_count_stored(cells) * sizeof *values);
        mw_redraw_counts(&run->random, values, mw_count_stored(cells), plan->n_cases);
    }
    cells.values = values;
    MW_TRY(mw_scratch_matrix(run, plan->sums[MW_ROWS].n_rows + cells.n_columns, n_dims, &places));
    for (size_t side = plan->first_side, first = 0; side <= MW_COLUMNS; side++) {
        mw_cloud cloud;
        MW_TRY(mw_place_points(run, cells, side, &solution->clouds[!side], &cloud));
        mw_copy_matrix(mw_columns(cloud.principal, 0, n_dims),
                       mw_rows(places, first, first + cloud.count));
        first += cloud.count;
    }
    *output = (mw_bytes){places.values, places.n_rows * n_dims * sizeof(double)};
    return MW_OK;
}

static mw_status accumulate(mw_run *run, void *state, size_t number, mw_bytes output, bool *enough)
{
    (void)run;
    *enough = false;
    bootstrap *plan = state;
    const mw_correspondence *solution = &plan->job->solution;
    const size_t n_dims = solution->spectrum.n_kept;
    const double *place = output.data;
    plan->n_done = number + 1;
    for (mw_side side = plan->first_side; side <= MW_COLUMNS; side++)
        for (size_t i = 0; i < plan->sums[side].n_rows; i++, place += n_dims) {
            if (isnan(place[0]))
                continue;
            const double *fitted = mw_row(solution->clouds[side].principal, i);
            double *sums = mw_row(plan->sums[side], i), *products = sums + 1 + n_dims;
            sums[0]++;
            for (size_t k = 0; k < n_dims; k++) {
                sums[1 + k] += place[k] - fitted[k];
                products[k] += (place[k] - fitted[k]) * (place[k] - fitted[k]);
            }
            if (n_dims > 1)
                products[n_dims] += (place[0] - fitted[0]) * (place[1] - fitted[1]);
        }
    return MW_OK;
}

/* In place. A point that fewer than two replicates hold gets NaN. */
static mw_matrix to_covariances(mw_matrix all_sums, size_t n_dims)
{
    for (size_t i = 0; i < all_sums.n_rows; i++) {
        double *sums = mw_row(all_sums, i), *products = sums + 1 + n_dims;
        const double n = sums[0], divisor = n > 1 ? n - 1 : NAN, *shifts = sums + 1;
        for (size_t k = 0; k < n_dims; k++)
            products[k] = fmax(products[k] - shifts[k] * shifts[k] / n, 0) / divisor;
        if (n_dims > 1)
            products[n_dims] = (products[n_dims] - shifts[0] * shifts[1] / n) / divisor;
    }
    return mw_columns(all_sums, 1 + n_dims, all_sums.n_columns);
}

mw_status mw_bootstrap_ca(mw_run *run, mw_ca_analysis *job)
{
    const size_t n_dims = job->solution.spectrum.n_kept;
    const double n_cases = count_all_cases(job);
    if (job->n_cases == 0)
        return mw_fail(run, MW_BAD_DATA,
                       "%s holds fractions, so the bootstrap cannot tell how many cases to draw. "
                       "Give the counts, or their total with --sample-size",
                       job->counts.source);
    if (!(n_cases <= UINT_MAX))
        return mw_fail(run, MW_BAD_DATA,
                       "%s counts %.3g cases, and the bootstrap draws %u at most. Leave it out, or "
                       "give the size of the real sample with --sample-size",
                       job->counts.source, n_cases, UINT_MAX);
    bootstrap plan = {job, (unsigned)n_cases, job->n_variables ? MW_COLUMNS : MW_ROWS};
    for (mw_side side = plan.first_side; side <= MW_COLUMNS; side++)
        MW_TRY(mw_scratch_matrix(run, job->solution.clouds[side].count, 2 * n_dims + 2,
                                 &plan.sums[side]));
    const mw_tasks tasks = {"bootstrap", 0, (size_t)run->common->bootstrap, replicate, &plan};
    MW_TRY(mw_run_tasks(run, &tasks, accumulate, &plan));
    for (mw_side side = plan.first_side; side <= MW_COLUMNS; side++)
        job->spread[side] = to_covariances(plan.sums[side], n_dims);
    return mw_add_procedure(run,
                            "The 95%% ellipses come from %zu bootstrap samples of the cases, each "
                            "projected on the fitted axes.",
                            plan.n_done);
}
