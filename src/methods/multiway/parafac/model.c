#include "methods/multiway/parafac/model.h"

#include "methods/multiway/parafac/mttkrp.h"

#include <math.h>

mw_parafac_model mw_lay_out_parafac(const mw_parafac_problem *problem, double *parameters)
{
    mw_parafac_model model = {.components.n_modes = problem->x->n_modes, .parameters = parameters};
    for (int n = 0; n < problem->x->n_modes; n++) {
        const mw_matrix basis = problem->bases.factor[n];
        const size_t n_rows = basis.values ? basis.n_rows : problem->x->extent[n];
        model.components.factor[n] = mw_matrix_view(
            parameters ? parameters + model.n_parameters : NULL, n_rows, problem->rank);
        model.n_parameters += n_rows * problem->rank;
    }
    return model;
}

mw_status mw_new_parafac(mw_run *run, const mw_parafac_problem *problem, mw_parafac_model *model)
{
    double *parameters;
    MW_NEW(run, parameters, mw_lay_out_parafac(problem, NULL).n_parameters);
    *model = mw_lay_out_parafac(problem, parameters);
    return MW_OK;
}

double mw_component_size(const mw_components *model, size_t component)
{
    double size = 1;
    for (int n = 0; n < model->n_modes; n++)
        size *= mw_column_length(model->factor[n], component);
    return size;
}

void mw_balance_components(const mw_components *model, double least_size)
{
    for (size_t r = 0; r < model->factor[0].n_columns; r++) {
        double lengths[MW_MAX_MODES], size = 1;
        for (int n = 0; n < model->n_modes; n++)
            size *= lengths[n] = mw_column_length(model->factor[n], r);
        const double common = pow(fmax(size, least_size), 1.0 / model->n_modes);
        for (int n = 0; n < model->n_modes; n++)
            if (lengths[n] > 0)
                mw_scale_column(model->factor[n], r, common / lengths[n]);
    }
}

void mw_multiply_grams(const mw_components *grams, unsigned modes, mw_matrix product)
{
    const size_t size = product.n_rows * product.n_columns;
    for (size_t i = 0; i < size; i++)
        product.values[i] = 1;
    for (int n = 0; n < grams->n_modes; n++)
        if (mw_has_mode(modes, n))
            for (size_t i = 0; i < size; i++)
                product.values[i] *= grams->factor[n].values[i];
}

mw_status mw_new_grams(mw_run *run, int n_modes, size_t rank, mw_components *grams)
{
    mw_matrix stacked;
    MW_TRY(mw_scratch_matrix(run, (size_t)n_modes * rank, rank, &stacked));
    grams->n_modes = n_modes;
    for (int n = 0; n < n_modes; n++)
        grams->factor[n] = mw_rows(stacked, (size_t)n * rank, (size_t)(n + 1) * rank);
    return MW_OK;
}

mw_status mw_expand_parafac(mw_run *run, const mw_cells *x, const mw_components *model,
                            mw_expansion *expansion)
{
    const int split = expansion->split = mw_balanced_split(x);
    const mw_matrix shape = mw_split_cells(x, split);
    const size_t rank = model->factor[0].n_columns;
    mw_matrix right;
    MW_TRY(mw_scratch_matrix(run, shape.n_rows, rank, &expansion->left));
    MW_TRY(mw_scratch_matrix(run, rank, shape.n_columns, &expansion->right));
    MW_TRY(mw_scratch_matrix(run, shape.n_columns, rank, &right));
    mw_khatri_rao(run, model, 0, split, expansion->left.values);
    mw_khatri_rao(run, model, split, x->n_modes, right.values);
    mw_transpose(right, expansion->right);
    mw_release(run, right.values);
    return MW_OK;
}

mw_status mw_impute_parafac(mw_run *run, const mw_cells *x, const mw_components *model,
                            double *loss)
{
    const size_t mark = mw_mark(run);
    mw_expansion expansion;
    mw_residuals residuals;
    MW_TRY(mw_expand_parafac(run, x, model, &expansion));
    MW_TRY(mw_find_residuals(run, x, &expansion, &residuals));
    *loss = residuals.loss;
    mw_rewind(run, mark);
    return MW_OK;
}
