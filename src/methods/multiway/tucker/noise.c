#include "methods/multiway/tucker/noise.h"

#include "methods/multiway/tucker/hooi.h"

#include <math.h>

enum { FEWEST_FIBRES = 100, PROBES = 8, PROBING_STEPS = 5 };

/* By this share the sample's variance may differ from that of all residuals. */
static const double SAME_VARIANCE = 0.02;

/* The greatest sum of squares along one direction of the rows, from below. */
static mw_status strongest_direction(mw_run *run, mw_matrix rows, double *ss)
{
    mw_matrix probes, scores;
    MW_TRY(mw_scratch_matrix(run, rows.n_columns, PROBES, &probes));
    MW_TRY(mw_scratch_matrix(run, rows.n_rows, PROBES, &scores));
    mw_transpose(mw_rows(rows, 0, PROBES), probes);
    MW_TRY(mw_take_power_steps(run, rows, PROBING_STEPS, probes));
    mw_multiply(MW_A_B, rows, probes, scores);
    *ss = 0;
    for (size_t r = 0; r < PROBES; r++)
        *ss = fmax(*ss, pow(mw_column_length(scores, r), 2));
    return MW_OK;
}

/* What lies outside the last mode's components must have the variance of all the residuals, or the
 * other modes have left something; and no direction beyond the edge of Marchenko and Pastur's law.
 */
mw_status mw_leaves_only_noise(mw_run *run, const mw_cells *x, const mw_tucker_model *model,
                               double loss, bool *is_noise)
{
    const mw_matrix u = model->components.factor[x->n_modes - 1], fibres = mw_sample_fibres(x);
    *is_noise = false;
    if (fibres.n_rows < FEWEST_FIBRES || u.n_rows < 2 * u.n_columns + PROBES)
        return MW_OK;
    const size_t mark = mw_mark(run);
    mw_matrix rest, scores;
    MW_TRY(mw_scratch_copy(run, fibres, &rest));
    MW_TRY(mw_scratch_matrix(run, rest.n_rows, u.n_columns, &scores));
    mw_multiply(MW_A_B, rest, u, scores);
    mw_multiply_add(MW_A_BT, -1, scores, u, 1, rest);
    const double height = (double)rest.n_rows, width = (double)(u.n_rows - u.n_columns);
    const double variance =
        mw_dot(rest.values, rest.values, rest.n_rows * rest.n_columns) / (height * width);
    double strongest;
    MW_TRY(strongest_direction(run, rest, &strongest));
    *is_noise = fabs(loss / (double)mw_size_of_cells(x) - variance) < SAME_VARIANCE * variance &&
                strongest < variance * pow(sqrt(height) + sqrt(width), 2);
    mw_rewind(run, mark);
    return MW_OK;
}
