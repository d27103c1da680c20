/* Weighted alternating least squares (Hong 2006). Class k is the slice X_k = diag(u_k)^(m/2) X, and
 * a step of PARAFAC2 on these slices alternates with the memberships of fuzzy c-lines. */
#include "methods/multiway/hidden_parafac2/estimators.h"
#include "methods/multiway/parafac2/als.h"
#include "methods/multiway/parafac2/search.h"
#include "numeric/memberships.h"

#include <math.h>

enum { FIRST_STARTS = 10 };

static const double SETTLED = 1e-7;

typedef struct wals {
    const mw_hidden_data *data;
    double fuzziness;
    mw_matrix memberships;
    mw_slices slices;
    mw_parafac2_als als;
    double *row_ss;
    mw_matrix projected, residuals;
} wals;

/* The slices are scaled like the data to a sum of squares of 1, as PARAFAC2's starts expect. */
static void weigh_rows(wals *w)
{
    const mw_matrix rows = w->data->rows;
    w->slices.observed_ss = 0;
    for (size_t k = 0; k < w->memberships.n_rows; k++)
        for (size_t i = 0; i < rows.n_rows; i++) {
            const double weight =
                pow(mw_row(w->memberships, k)[i], w->fuzziness / 2) / sqrt(w->data->total_ss);
            double *weighted = mw_row(w->slices.rows, k * rows.n_rows + i);
            for (size_t j = 0; j < rows.n_columns; j++)
                weighted[j] = weight * mw_row(rows, i)[j];
            w->slices.observed_ss += weight * weight * w->row_ss[i];
        }
}

static mw_status new_wals(mw_run *run, size_t rank, wals *w)
{
    const mw_matrix rows = w->data->rows;
    const size_t n_classes = w->memberships.n_rows;
    w->slices.columns = w->data->columns;
    MW_TRY(mw_cross_side(run, 0, 1, &n_classes, &w->slices.groups));
    MW_NEW(run, w->slices.first_row, n_classes + 1);
    for (size_t k = 0; k <= n_classes; k++)
        w->slices.first_row[k] = k * rows.n_rows;
    MW_NEW(run, w->row_ss, rows.n_rows);
    for (size_t i = 0; i < rows.n_rows; i++)
        w->row_ss[i] = mw_dot(mw_row(rows, i), mw_row(rows, i), rows.n_columns);
    MW_TRY(
        mw_scratch_matrix(run, mw_times(n_classes, rows.n_rows), rows.n_columns, &w->slices.rows));
    MW_TRY(mw_scratch_matrix(run, rows.n_rows, rank, &w->projected));
    MW_TRY(mw_scratch_matrix(run, n_classes, rows.n_rows, &w->residuals));
    return mw_new_parafac2_als(run, &w->slices, rank, 0, &w->als);
}

/* e_ik is the distance of the unweighted row from its fitted row in slice k. Returns the largest
 * change in a membership. */
static double update_memberships(mw_run *run, const wals *w)
{
    const mw_parafac2_als *als = &w->als;
    const size_t n_rows = w->data->rows.n_rows;
    /* The step is done with `projected`, which can take the scores times L'L. */
    mw_multiply(MW_A_B, als->scores, als->loadings_gram, als->projected);
    mw_multiply_add(MW_A_B, 1 / sqrt(w->data->total_ss), w->data->rows, als->loadings, 0,
                    w->projected);
    for (size_t k = 0; k < w->memberships.n_rows; k++)
        for (size_t i = 0; i < n_rows; i++) {
            const double *scores = mw_row(als->scores, k * n_rows + i);
            double squared = w->row_ss[i] / w->data->total_ss;
            for (size_t r = 0; r < als->rank; r++)
                squared += scores[r] * (mw_row(als->projected, k * n_rows + i)[r] -
                                        2 * mw_row(w->projected, i)[r]);
            mw_row(w->residuals, k)[i] = squared;
        }
    MW_DISPATCH(run, mw_fuzzy_memberships)(w->residuals, w->fuzziness, 1);
    double change = 0;
    for (size_t i = 0; i < w->memberships.n_rows * n_rows; i++)
        change = MW_MAX(change, fabs(w->residuals.values[i] - w->memberships.values[i]));
    mw_copy_matrix(w->residuals, w->memberships);
    return change;
}

/* The weights become root mean squares of the scores, like those of the likelihood. */
static mw_status build_model(mw_run *run, const wals *w, const double *parameters,
                             mw_hidden_model *model)
{
    const size_t n_rows = w->memberships.n_columns;
    model->components = mw_parafac2_in(&w->slices, w->als.rank, parameters);
    const mw_matrix weights = model->components.factor[0];
    for (size_t k = 0; k < weights.n_rows; k++) {
        double size = 1e-100, weighted_size = 1e-100;
        for (size_t i = 0; i < n_rows; i++) {
            size += mw_row(w->memberships, k)[i];
            weighted_size += pow(mw_row(w->memberships, k)[i], w->fuzziness);
        }
        model->shares[k] = size / (double)n_rows;
        for (size_t r = 0; r < weights.n_columns; r++)
            mw_row(weights, k)[r] *= sqrt(w->data->total_ss / weighted_size);
    }
    return mw_arrange_parafac2(run, 1, &model->components);
}

mw_status mw_fit_hidden_wals(mw_run *run, const mw_hidden_data *data, double fuzziness,
                             int iterations, mw_hidden_fit *fit)
{
    const size_t rank = fit->model.components.factor[0].n_columns;
    wals w = {.data = data, .fuzziness = fuzziness, .memberships = fit->memberships};
    mw_parafac2_fit first;
    MW_TRY(new_wals(run, rank, &w));
    weigh_rows(&w);
    MW_TRY(mw_search_parafac2(
        run, &w.slices,
        &(mw_parafac2_settings){.rank = rank, .effort = {FIRST_STARTS, false, iterations}},
        &first));

    mw_iteration *iteration;
    MW_NEW(run, iteration, 1);
    *iteration = (mw_iteration){.limit = iterations};
    while (mw_keep_iterating(run, iteration)) {
        double loss;
        MW_TRY(mw_parafac2_step(run, &w.als, first.parameters, &loss));
        MW_TRY(mw_record_loss(run, iteration, loss));
        iteration->converged = update_memberships(run, &w) < SETTLED;
        weigh_rows(&w);
    }
    MW_TRY(mw_parafac2_step(run, &w.als, first.parameters, &iteration->loss));
    fit->weighted_ss = w.slices.observed_ss * data->total_ss;
    fit->loss = iteration->loss =
        fmax(iteration->loss - MW_PARAFAC2_LOSS_FLOOR, 0) * fit->weighted_ss;
    fit->starts = (mw_best_start){.n_done = 1, .n_agreeing = 1, .outcomes = iteration};
    return build_model(run, &w, first.parameters, &fit->model);
}
