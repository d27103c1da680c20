#include "methods/multiway/components/diagnostics.h"

#include "core/result.h"

mw_status mw_dual_rows(mw_run *run, mw_matrix a, mw_matrix rows, mw_matrix *dual)
{
    mw_matrix gram;
    MW_TRY(mw_scratch_copy(run, rows, dual));
    MW_TRY(mw_scratch_matrix(run, a.n_columns, a.n_columns, &gram));
    mw_gram_of_columns(a, gram);
    return mw_solve_gram(run, gram, *dual);
}

mw_status mw_write_level_diagnostics(mw_run *run, int number, const mw_mode *mode, mw_matrix factor,
                                     mw_matrix rows, const double *residual_ss)
{
    const mw_mode_name name = mw_name_for_mode("diagnostics", number);
    MW_TRY(mw_begin_mode_table(run, name.text, mode));
    if (!factor.values)
        return mw_add_column(run, "residual", residual_ss, 1);
    mw_matrix dual;
    double *leverages;
    MW_TRY(mw_dual_rows(run, factor, rows, &dual));
    MW_NEW(run, leverages, rows.n_rows);
    for (size_t i = 0; i < rows.n_rows; i++)
        leverages[i] = mw_dot(mw_row(rows, i), mw_row(dual, i), rows.n_columns);
    mw_release(run, dual.values);
    MW_TRY(mw_add_column_with_gaps(run, "leverage", leverages, 1));
    mw_release(run, leverages);
    MW_TRY(mw_add_column_with_gaps(run, "residual", residual_ss, 1));
    mw_view view = {
        .kind = "scatter",
        .caption = "Levels far to the right shape the components, and those high up fit badly. One "
                   "that is both may be an outlier, to drop with --exclude.",
        .tables = MW_LABELS_OF(name.text),
        .settings =
            MW_SETTINGS({"x", .text = "leverage"}, {"y", .text = "residual"},
                        {"y-title", .text = "residual sum of squares"}, {"labels", .text = "8"}),
    };
    MW_TRY(mw_format(run, &view.title, "Leverages and residuals of %s", mode->name));
    return mw_add_view(run, &view);
}

mw_status mw_write_diagnostics(mw_run *run, const mw_tensor *tensor, const mw_components *model,
                               const mw_level_residuals *residuals)
{
    for (int n = 0; n < tensor->n_modes; n++)
        MW_TRY(mw_write_level_diagnostics(run, n, &tensor->modes[n], model->factor[n],
                                          model->factor[n], residuals->by_level[n]));
    return MW_OK;
}

mw_status mw_write_residuals(mw_run *run, const mw_tensor *tensor, const mw_cells *x,
                             const mw_expansion *model)
{
    const size_t mark = mw_mark(run), n_rows = tensor->n_cells - x->n_missing;
    mw_matrix all_fitted;
    int32_t *levels;
    double *fitted, *residuals;
    MW_TRY(mw_scratch_matrix(run, model->left.n_rows, model->right.n_columns, &all_fitted));
    MW_TRY(mw_multiply_in_parallel(run, MW_A_B, model->left, model->right, all_fitted));
    MW_NEW(run, levels, (n_rows + 1) * (size_t)x->n_modes);
    MW_NEW(run, fitted, n_rows);
    MW_NEW(run, residuals, n_rows);
    size_t place[MW_MAX_MODES] = {0}, row = 0;
    do {
        size_t cell = 0;
        for (int n = 0; n < x->n_modes; n++) {
            const size_t level = mw_level_written_at(&tensor->modes[n], place[n]);
            levels[(size_t)n * (n_rows + 1) + row] = (int32_t)level;
            cell = cell * x->extent[n] + level;
        }
        if (x->is_missing && x->is_missing[cell])
            continue;
        fitted[row] = all_fitted.values[cell];
        residuals[row++] = x->values[cell] - all_fitted.values[cell];
    } while (mw_next_cell(x->n_modes, x->extent, place));

    MW_TRY(mw_begin_table(run, "residuals", n_rows));
    for (int n = 0; n < x->n_modes; n++)
        MW_TRY(mw_add_text_column(run, tensor->modes[n].name, levels + (size_t)n * (n_rows + 1),
                                  tensor->modes[n].labels));
    MW_TRY(mw_add_column(run, "fitted", fitted, 1));
    MW_TRY(mw_add_column(run, "residual", residuals, 1));
    mw_rewind(run, mark);
    return MW_OK;
}
