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

/* A side of one mode is that mode's own factor. */
static mw_status multiply_side(mw_run *run, const mw_components *model, int begin, int end,
                               mw_matrix *side)
{
    *side = model->factor[begin];
    if (end == begin + 1)
        return MW_OK;
    side->n_rows = 1;
    for (int n = begin; n < end; n++)
        side->n_rows *= model->factor[n].n_rows;
    MW_NEW_UNSET(run, side->values, side->n_rows * side->n_columns);
    mw_khatri_rao(run, model, begin, end, side->values);
    return MW_OK;
}

mw_status mw_expand_parafac(mw_run *run, const mw_cells *x, const mw_components *model,
                            mw_expansion *expansion)
{
    const int long_mode = mw_find_long_mode(x, mw_all_modes(x->n_modes - 1));
    const int first = MW_MAX(long_mode, 0),
              split = long_mode < 0 ? mw_balanced_split(x) : first + 1;
    const size_t rank = model->factor[0].n_columns;
    mw_matrix slabs, columns;
    *expansion = (mw_expansion){.split = split, .first = first};
    MW_TRY(multiply_side(run, model, 0, first, &slabs));
    MW_TRY(multiply_side(run, model, first, split, &expansion->left));
    MW_TRY(multiply_side(run, model, split, x->n_modes, &columns));
    MW_TRY(mw_scratch_matrix(run, slabs.n_rows * rank, columns.n_rows, &expansion->right));
    for (size_t slab = 0; slab < slabs.n_rows; slab++) {
        const mw_matrix right = mw_right_of_slab(expansion, slab);
        mw_transpose(columns, right);
        for (size_t r = 0; first > 0 && r < rank; r++)
            mw_scale_row(right, r, mw_row(slabs, slab)[r]);
    }
    if (split + 1 < x->n_modes)
        mw_release(run, columns.values);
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
