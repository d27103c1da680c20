#include "methods/multiway/components/diagnostics.h"

#include "core/parallel.h"
#include "core/result.h"
#include "numeric/skinny.h"

#include <math.h>

enum { BLOCK_CELLS = 1U << 14 };

/* Columns are brought to one length first, lest a small one pass for rounding error. */
mw_status mw_inverse_gram(mw_run *run, mw_matrix a, mw_matrix *inverse)
{
    mw_matrix gram;
    double *scales;
    MW_NEW(run, scales, a.n_columns);
    MW_TRY(mw_scratch_identity(run, a.n_columns, inverse));
    MW_TRY(mw_scratch_matrix(run, a.n_columns, a.n_columns, &gram));
    MW_TRY(mw_multiply_in_parallel(run, MW_AT_B, a, a, gram));
    for (size_t r = 0; r < gram.n_rows; r++) {
        scales[r] = mw_row(gram, r)[r] > 0 ? 1 / sqrt(mw_row(gram, r)[r]) : 0;
        mw_scale_row(gram, r, scales[r]);
        mw_scale_column(gram, r, scales[r]);
        mw_scale_row(*inverse, r, scales[r]);
    }
    MW_TRY(mw_solve_gram(run, gram, *inverse));
    for (size_t r = 0; r < gram.n_rows; r++)
        mw_scale_column(*inverse, r, scales[r]);
    return MW_OK;
}

typedef struct leverage {
    mw_matrix rows, inverse;
    double *values;
} leverage;

static mw_status find_leverages(mw_run *run, void *argument, size_t begin, size_t end)
{
    const leverage *l = argument;
    const mw_matrix rows = mw_rows(l->rows, begin, end);
    mw_matrix dual;
    MW_TRY(mw_scratch_matrix(run, rows.n_rows, rows.n_columns, &dual));
    mw_multiply_skinny(run, MW_A_B, rows, l->inverse, dual);
    for (size_t i = 0; i < rows.n_rows; i++)
        for (size_t r = 0; r < rows.n_columns; r++)
            l->values[begin + i] += mw_row(rows, i)[r] * mw_row(dual, i)[r];
    return MW_OK;
}

mw_status mw_write_level_diagnostics(mw_run *run, int number, const mw_mode *mode, mw_matrix factor,
                                     mw_matrix rows, const double *residual_ss)
{
    const mw_mode_name name = mw_name_for_mode("diagnostics", number);
    MW_TRY(mw_begin_mode_table(run, name.text, mode));
    if (!factor.values)
        return mw_add_column(run, "residual", residual_ss, 1);
    leverage l = {rows};
    MW_TRY(mw_inverse_gram(run, factor, &l.inverse));
    MW_NEW(run, l.values, rows.n_rows);
    MW_TRY(mw_parallel_for(run, rows.n_rows, mw_count_blocks(BLOCK_CELLS, rows.n_columns),
                           find_leverages, &l));
    MW_TRY(mw_add_column_with_gaps(run, "leverage", l.values, 1));
    mw_release(run, l.values);
    MW_TRY(mw_add_column_with_gaps(run, "residual", residual_ss, 1));
    mw_view view = {
        .kind = "scatter",
        .caption = "Levels far to the right shape the components, and those high up fit badly. One "
                   "that is both may be an outlier, to drop with --exclude.",
        .tables = MW_LABELS_OF(name.text),
        .settings =
            MW_SETTINGS({"x", .text = "leverage"}, {"y", .text = "residual"},
                        {"y-title", .text = "Residual sum of squares"}, {"labels", .text = "8"}),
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

static mw_status write_residuals(mw_run *run, const mw_tensor *tensor, const mw_cells *x,
                                 const mw_expansion *model)
{
    const size_t mark = mw_mark(run), n_rows = tensor->n_cells - x->n_missing;
    mw_matrix all_fitted;
    int32_t *levels;
    double *fitted, *residuals;
    const size_t height = model->left.n_rows, n_slabs = mw_count_slabs(model);
    MW_TRY(mw_scratch_matrix(run, n_slabs * height, model->right.n_columns, &all_fitted));
    for (size_t slab = 0; slab < n_slabs; slab++)
        MW_TRY(mw_multiply_in_parallel(run, MW_A_B, model->left, mw_right_of_slab(model, slab),
                                       mw_rows(all_fitted, slab * height, (slab + 1) * height)));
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

mw_status mw_finish_with_cells(mw_run *run, const mw_prepared *array, const mw_cells *x,
                               const mw_expansion *model, bool writes_cells,
                               mw_level_residuals *residuals)
{
    MW_TRY(mw_sum_level_residuals(run, x, model, residuals));
    if (writes_cells)
        MW_TRY(write_residuals(run, &array->tensor, x, model));
    mw_release(run, x->is_missing);
    mw_release(run, array->own_values);
    return MW_OK;
}
