#include "numeric/procrustes.h"

void mw_centre_points(mw_matrix points, double *centroid)
{
    for (size_t column = 0; column < points.n_columns; column++) {
        double mean = 0;
        for (size_t row = 0; row < points.n_rows; row++)
            mean += mw_row(points, row)[column];
        mean /= (double)points.n_rows;
        for (size_t row = 0; row < points.n_rows; row++)
            mw_row(points, row)[column] -= mean;
        if (centroid)
            centroid[column] = mean;
    }
}

static double inner_product(mw_matrix a, mw_matrix b)
{
    return mw_dot(a.values, b.values, a.n_rows * a.n_columns);
}

mw_status mw_fit_procrustes(mw_run *run, mw_matrix source, mw_matrix target, bool scales,
                            mw_procrustes *match)
{
    *match = (mw_procrustes){.scale = 1};
    MW_TRY(mw_scratch_matrix(run, source.n_columns, target.n_columns, &match->rotation));
    MW_NEW(run, match->shift, target.n_columns);

    const size_t mark = mw_mark(run);
    mw_matrix x, y, cross, source_centroid;
    MW_TRY(mw_scratch_copy(run, source, &x));
    MW_TRY(mw_scratch_copy(run, target, &y));
    MW_TRY(mw_scratch_matrix(run, 1, x.n_columns, &source_centroid));
    mw_centre_points(x, source_centroid.values);
    mw_centre_points(y, match->shift);
    match->target_ss = inner_product(y, y);

    mw_multiply(MW_AT_B, x, y, match->rotation);
    MW_TRY(mw_scratch_copy(run, match->rotation, &cross));
    MW_TRY(mw_nearest_orthonormal(run, match->rotation));
    const double source_ss = inner_product(x, x);
    if (scales && source_ss > 0)
        match->scale = inner_product(cross, match->rotation) / source_ss;

    mw_multiply_add(MW_A_B, -match->scale, source_centroid, match->rotation, 1,
                    mw_matrix_view(match->shift, 1, y.n_columns));
    mw_multiply_add(MW_A_B, -match->scale, x, match->rotation, 1, y);
    match->residual_ss = inner_product(y, y);
    mw_rewind(run, mark);
    return MW_OK;
}

void mw_apply_procrustes(const mw_procrustes *match, mw_matrix points, mw_matrix moved)
{
    mw_multiply_add(MW_A_B, match->scale, points, match->rotation, 0, moved);
    for (size_t row = 0; row < moved.n_rows; row++)
        mw_add_multiple(1, match->shift, mw_row(moved, row), moved.n_columns);
}
