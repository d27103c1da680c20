#include "methods/multiway/hidden_parafac2/model.h"

#include "methods/multiway/components/diagnostics.h"

#include <math.h>

mw_status mw_unfold_hidden_data(mw_run *run, const mw_tensor *tensor, double total_ss,
                                mw_hidden_data *data)
{
    data->tensor = tensor;
    data->total_ss = total_ss;
    data->rows =
        mw_matrix_view(tensor->values, tensor->extent[0], tensor->n_cells / tensor->extent[0]);
    return mw_cross_side(run, 2, tensor->n_modes - 1, tensor->extent + 1, &data->columns);
}

static mw_status find_loadings(mw_run *run, const mw_hidden_data *data,
                               const mw_hidden_model *model, mw_matrix *loadings)
{
    MW_TRY(mw_scratch_matrix(run, data->columns.count, model->components.factor[0].n_columns,
                             loadings));
    mw_multiply_side(&data->columns, &model->components, -1, *loadings);
    return MW_OK;
}

mw_status mw_new_normal_classes(mw_run *run, size_t n_classes, size_t rank,
                                mw_normal_classes *classes)
{
    MW_NEW(run, classes->log_shares, n_classes);
    MW_NEW(run, classes->log_scales, n_classes);
    classes->quadratic = (mw_quadratic_classes){.count = n_classes,
                                                .rule = MW_POSTERIOR,
                                                .log_shares = classes->log_shares,
                                                .log_scales = classes->log_scales};
    MW_TRY(mw_scratch_matrix(run, n_classes * rank, rank, &classes->quadratic.forms));
    MW_TRY(mw_scratch_matrix(run, rank, rank, &classes->phi));
    return mw_scratch_matrix(run, n_classes * rank, rank, &classes->g_weighted);
}

bool mw_set_normal_classes(const mw_normal_classes *classes, mw_matrix weights, mw_matrix f,
                           mw_matrix g, const double *noise)
{
    const size_t rank = f.n_columns;
    mw_multiply(MW_AT_B, f, f, classes->phi);
    for (size_t k = 0; k < weights.n_rows; k++) {
        const mw_matrix form = mw_rows(classes->quadratic.forms, k * rank, (k + 1) * rank);
        const mw_matrix g_weighted = mw_rows(classes->g_weighted, k * rank, (k + 1) * rank);
        mw_weigh_phi(classes->phi, mw_row(weights, k), form);
        mw_multiply(MW_A_B, g, form, g_weighted);
        mw_multiply(MW_A_BT, g_weighted, g, form);
        for (size_t r = 0; r < rank; r++)
            mw_row(form, r)[r] += noise[r];
        if (!mw_whitening(form))
            return false;
        classes->log_scales[k] = -0.5 * (double)rank * log(2 * M_PI);
        for (size_t r = 0; r < rank; r++)
            classes->log_scales[k] += log(mw_row(form, r)[r]);
    }
    return true;
}

/* Within the span of the loadings the classes differ. Outside it there is only the noise. */
mw_status mw_hidden_posteriors(mw_run *run, const mw_hidden_data *data,
                               const mw_hidden_model *model, mw_matrix *memberships,
                               double *log_likelihood)
{
    const mw_matrix weights = model->components.factor[0];
    const size_t rank = weights.n_columns, n_rows = data->rows.n_rows;
    mw_matrix loadings, basis, g, coordinates;
    MW_TRY(find_loadings(run, data, model, &loadings));
    MW_TRY(mw_scratch_copy(run, loadings, &basis));
    MW_TRY(mw_orthonormalise_columns(run, basis));
    MW_TRY(mw_scratch_matrix(run, rank, rank, &g));
    MW_TRY(mw_scratch_matrix(run, rank, n_rows, &coordinates));
    mw_multiply(MW_AT_B, basis, loadings, g);
    MW_TRY(mw_multiply_in_parallel(run, MW_AT_BT, basis, data->rows, coordinates));

    mw_normal_classes classes;
    double *noise, loss;
    MW_TRY(mw_new_normal_classes(run, weights.n_rows, rank, &classes));
    MW_NEW(run, noise, rank);
    for (size_t r = 0; r < rank; r++)
        noise[r] = model->noise;
    for (size_t k = 0; k < weights.n_rows; k++)
        classes.log_shares[k] = log(model->shares[k]);
    if (!mw_set_normal_classes(&classes, weights, model->components.factor[1], g, noise))
        return mw_fail(run, MW_BAD_DATA,
                       "a class's covariance is singular, since the components' sizes are too far "
                       "apart. Lower --rank, or use --scale 2.");
    MW_TRY(mw_assign_units(run, &(mw_units){coordinates, n_rows, NULL}, &classes.quadratic,
                           memberships, &loss));
    const double outside_ss =
        fmax(data->total_ss - mw_dot(coordinates.values, coordinates.values, rank * n_rows), 0);
    const double n_outside = (double)n_rows * (double)(data->columns.count - rank);
    *log_likelihood =
        -loss - 0.5 * (n_outside * log(2 * M_PI * model->noise) + outside_ss / model->noise);
    mw_release(run, coordinates.values);
    return MW_OK;
}

mw_status mw_hidden_scores(mw_run *run, const mw_hidden_data *data, const mw_hidden_model *model,
                           mw_matrix *scores, double *residual_ss)
{
    mw_matrix loadings, projected;
    MW_TRY(find_loadings(run, data, model, &loadings));
    MW_TRY(mw_scratch_matrix(run, data->rows.n_rows, loadings.n_columns, &projected));
    MW_TRY(mw_multiply_in_parallel(run, MW_A_B, data->rows, loadings, projected));
    mw_matrix inverse;
    MW_TRY(mw_inverse_gram(run, loadings, &inverse));
    MW_TRY(mw_scratch_copy(run, projected, scores));
    MW_TRY(mw_multiply_in_place(run, *scores, inverse));
    *residual_ss = fmax(data->total_ss - mw_dot(scores->values, projected.values,
                                                projected.n_rows * projected.n_columns),
                        0);
    return MW_OK;
}
