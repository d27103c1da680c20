#include "methods/multiway/parafac/mttkrp.h"

void mw_khatri_rao(const mw_run *run, const mw_components *factors, int begin, int end,
                   double *product)
{
    for (size_t r = 0; r < factors->factor[0].n_columns; r++)
        product[r] = 1;
    size_t n_rows = 1;
    for (int n = begin; n < end; n++) {
        MW_DISPATCH(run, mw_extend_khatri_rao)(product, n_rows, factors->factor[n]);
        n_rows *= factors->factor[n].n_rows;
    }
}

typedef struct side {
    int number, begin, end;
    mw_around shape; /* of its modes, around the one asked for */
} side;

static side side_of(const mw_mttkrp *tree, int mode)
{
    side s = mode < tree->split
                 ? (side){.number = 0, .end = tree->split}
                 : (side){.number = 1, .begin = tree->split, .end = tree->x->n_modes};
    s.shape = mw_around_mode(s.end - s.begin, tree->x->extent + s.begin, mode - s.begin);
    return s;
}

mw_status mw_new_mttkrp(mw_run *run, const mw_cells *x, mw_reading reading, size_t n_columns,
                        mw_mttkrp *tree)
{
    *tree = (mw_mttkrp){.x = x, .reading = reading, .split = mw_balanced_split(x)};
    const mw_matrix shape = mw_split_cells(x, tree->split);
    size_t n_spare = 0;
    for (int n = 0; n < x->n_modes; n++)
        n_spare = MW_MAX(n_spare, side_of(tree, n).shape.before + side_of(tree, n).shape.after);
    MW_NEW_UNSET(run, tree->spare, mw_times(n_spare + shape.n_rows + shape.n_columns, n_columns));
    tree->side[0] = mw_matrix_view(tree->spare + n_spare * n_columns, shape.n_rows, n_columns);
    tree->side[1] = mw_matrix_view(mw_row(tree->side[0], shape.n_rows), shape.n_columns, n_columns);
    return MW_OK;
}

mw_status mw_next_mttkrp(mw_run *run, const mw_mttkrp *tree, const mw_components *factors, int mode,
                         mw_matrix cross)
{
    const side own = side_of(tree, mode);
    const mw_matrix partial = tree->side[own.number];
    if (mode == own.begin) {
        const side other = side_of(tree, own.number == 0 ? tree->split : 0);
        mw_khatri_rao(run, factors, other.begin, other.end, tree->side[other.number].values);
        MW_TRY(mw_multiply_observed(run, tree->x, tree->split, tree->reading,
                                    own.number == 0 ? MW_A_B : MW_AT_B, tree->side[other.number],
                                    partial));
    }
    double *before = tree->spare, *after = before + own.shape.before * cross.n_columns;
    mw_khatri_rao(run, factors, own.begin, mode, before);
    mw_khatri_rao(run, factors, mode + 1, own.end, after);
    MW_DISPATCH(run, mw_fold_side)(partial.values, own.shape, before, after, cross);
    return MW_OK;
}
