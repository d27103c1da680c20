#include "methods/multiway/tucker/model.h"

#include "methods/multiway/components/long_mode.h"

mw_tucker_model mw_lay_out_tucker(const mw_cells *x, const size_t *ranks, double *parameters)
{
    mw_tucker_model model = {.components.n_modes = x->n_modes,
                             .core = {.n_modes = x->n_modes, .values = parameters},
                             .parameters = parameters,
                             .n_parameters = mw_count_cells(ranks, 0, x->n_modes)};
    for (int n = 0; n < x->n_modes; n++) {
        const bool is_reduced = ranks[n] < x->extent[n];
        model.core.extent[n] = ranks[n];
        model.components.factor[n] =
            mw_matrix_view(is_reduced && parameters ? parameters + model.n_parameters : NULL,
                           x->extent[n], ranks[n]);
        model.reduced |= (unsigned)is_reduced << n;
        model.n_parameters += is_reduced ? x->extent[n] * ranks[n] : 0;
    }
    return model;
}

mw_status mw_new_tucker(mw_run *run, const mw_cells *x, const size_t *ranks, mw_tucker_model *model)
{
    double *parameters;
    MW_NEW(run, parameters, mw_lay_out_tucker(x, ranks, NULL).n_parameters);
    *model = mw_lay_out_tucker(x, ranks, parameters);
    return MW_OK;
}

void mw_copy_tucker(const mw_tucker_model *from, unsigned modes, const mw_tucker_model *to)
{
    mw_copy_matrix(mw_split_cells(&from->core, 1), mw_split_cells(&to->core, 1));
    for (int n = 0; n < from->core.n_modes; n++)
        if (mw_has_mode(modes, n))
            mw_copy_matrix(from->components.factor[n], to->components.factor[n]);
}

mw_status mw_tucker_sizes(mw_run *run, const mw_tucker_model *model, int mode, double **sizes)
{
    mw_matrix fibres;
    MW_NEW(run, *sizes, model->core.extent[mode]);
    MW_TRY(mw_unfold(run, &model->core, mode, &fibres));
    for (size_t r = 0; r < fibres.n_columns; r++)
        (*sizes)[r] = mw_column_length(fibres, r);
    return MW_OK;
}

mw_status mw_expand_core(mw_run *run, const mw_cells *core, const mw_components *components,
                         unsigned modes, mw_cells *expanded)
{
    mw_components transposed = {.n_modes = core->n_modes};
    for (int n = 0; n < core->n_modes; n++)
        if (mw_has_mode(modes, n)) {
            const mw_matrix factor = components->factor[n];
            MW_TRY(mw_scratch_matrix(run, factor.n_columns, factor.n_rows, &transposed.factor[n]));
            mw_transpose(factor, transposed.factor[n]);
        }
    return mw_contract_modes(run, core, &transposed, modes, expanded);
}

/* Everything is multiplied out but a long mode, or else the first or the last, whichever leaves
 * less.
 */
mw_status mw_expand_tucker(mw_run *run, const mw_cells *x, const mw_tucker_model *model,
                           mw_expansion *expansion)
{
    const int last = model->core.n_modes - 1, long_mode = mw_find_long_mode(x, model->reduced);
    const int end =
        long_mode >= 0 ? long_mode : mw_most_shrinking_mode(&model->components, 1U | 1U << last);
    mw_matrix factor = model->components.factor[end];
    if (!factor.values)
        MW_TRY(mw_scratch_identity(run, factor.n_rows, &factor));
    mw_cells rest;
    MW_TRY(mw_expand_core(run, &model->core, &model->components, model->reduced & ~(1U << end),
                          &rest));
    if (end < last) {
        *expansion = (mw_expansion){end + 1, factor, mw_split_cells(&rest, end + 1), end};
        return MW_OK;
    }
    *expansion = (mw_expansion){.split = last, .left = mw_split_cells(&rest, last)};
    MW_TRY(mw_scratch_matrix(run, factor.n_columns, factor.n_rows, &expansion->right));
    mw_transpose(factor, expansion->right);
    return MW_OK;
}

mw_status mw_turn_tucker(mw_run *run, const mw_components *turns, unsigned modes,
                         const mw_tucker_model *model)
{
    const size_t mark = mw_mark(run);
    for (int n = 0; n < turns->n_modes; n++)
        if (mw_has_mode(modes, n))
            MW_TRY(mw_multiply_in_place(run, model->components.factor[n], turns->factor[n]));
    mw_cells core;
    MW_TRY(mw_contract_modes(run, &model->core, turns, modes, &core));
    mw_copy_matrix(mw_split_cells(&core, 1), mw_split_cells(&model->core, 1));
    mw_rewind(run, mark);
    return MW_OK;
}
