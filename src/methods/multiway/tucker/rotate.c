/* Joint orthomax (Kiers 1998) by plane rotations: varimax of the components, quartimax of the core,
 * or their sum. Each is taken as a mean fourth power over a squared mean square, so that they weigh
 * alike whatever their sizes. */
#include "methods/multiway/tucker/rotate.h"

#include <complex.h>
#include <math.h>

enum { MOST_SWEEPS = 500 };
static const double LEAST_ANGLE = 1e-9, FLAT = 1e-12;

/* Turning columns r and s by t adds Re(exp(-4it) z) / 4 to a constant part of the criterion. */
static double complex orthomax_term(mw_matrix a, size_t r, size_t s, bool is_varimax)
{
    double complex sum = 0, sum_of_squares = 0;
    for (size_t i = 0; i < a.n_rows; i++) {
        const double complex point = mw_row(a, i)[r] + I * mw_row(a, i)[s], square = point * point;
        sum += square;
        sum_of_squares += square * square;
    }
    return sum_of_squares - (is_varimax ? sum * sum / (double)a.n_rows : 0);
}

static void turn_plane(mw_matrix a, size_t r, size_t s, double angle)
{
    const double cosine = cos(angle), sine = sin(angle);
    for (size_t i = 0; i < a.n_rows; i++) {
        double *row = mw_row(a, i);
        const double x = row[r], y = row[s];
        row[r] = cosine * x + sine * y;
        row[s] = cosine * y - sine * x;
    }
}

static double weight_of(mw_matrix a)
{
    const size_t size = a.n_rows * a.n_columns;
    const double ss = mw_dot(a.values, a.values, size);
    return (double)size / ss / ss;
}

static mw_status turn_mode(mw_run *run, const mw_tucker_model *model, int mode, mw_matrix turn)
{
    mw_components turns = {.n_modes = model->core.n_modes};
    turns.factor[mode] = turn;
    return mw_turn_tucker(run, &turns, 1U << mode, model);
}

static mw_status sweep_mode(mw_run *run, mw_tucker_rotation rotation, const mw_tucker_model *model,
                            int mode, double *largest_angle)
{
    const size_t mark = mw_mark(run), rank = model->core.extent[mode];
    mw_matrix factor, core, turn;
    MW_TRY(mw_unfold(run, &model->core, mode, &core));
    MW_TRY(mw_scratch_copy(run, core, &core));
    MW_TRY(mw_scratch_copy(run, model->components.factor[mode], &factor));
    MW_TRY(mw_scratch_identity(run, rank, &turn));
    const double factor_weight = rotation == MW_TUCKER_ROTATE_CORE ? 0 : weight_of(factor);
    const double core_weight = rotation == MW_TUCKER_ROTATE_COMPONENTS ? 0 : weight_of(core);
    for (size_t r = 0; r < rank; r++)
        for (size_t s = r + 1; s < rank; s++) {
            const double complex z = factor_weight * orthomax_term(factor, r, s, true) +
                                     core_weight * orthomax_term(core, r, s, false);
            const double angle = cabs(z) > FLAT ? carg(z) / 4 : 0;
            turn_plane(factor, r, s, angle);
            turn_plane(core, r, s, angle);
            turn_plane(turn, r, s, angle);
            *largest_angle = fmax(*largest_angle, fabs(angle));
        }
    MW_TRY(turn_mode(run, model, mode, turn));
    mw_rewind(run, mark);
    return mw_poll(run);
}

static mw_status turn_to_principal_axes(mw_run *run, mw_tucker_model *model, int mode)
{
    const size_t rank = model->core.extent[mode];
    if (!mw_has_mode(model->reduced, mode))
        MW_TRY(mw_scratch_identity(run, rank, &model->components.factor[mode]));
    model->reduced |= 1U << mode;
    mw_matrix fibres, axes;
    MW_TRY(mw_unfold(run, &model->core, mode, &fibres));
    MW_TRY(mw_scratch_matrix(run, rank, rank, &axes));
    MW_TRY(mw_leading_vectors(run, fibres, axes));
    return turn_mode(run, model, mode, axes);
}

static mw_status order_and_orient(mw_run *run, const mw_tucker_model *model, int mode)
{
    const size_t rank = model->core.extent[mode];
    double *sizes;
    int32_t *order;
    mw_matrix turn;
    MW_NEW(run, order, rank);
    MW_TRY(mw_tucker_sizes(run, model, mode, &sizes));
    MW_TRY(mw_scratch_matrix(run, rank, rank, &turn));
    mw_order_by_size(sizes, rank, order);
    for (size_t r = 0; r < rank; r++)
        mw_row(turn, (size_t)order[r])[r] =
            mw_points_down(model->components.factor[mode], (size_t)order[r]) ? -1 : 1;
    return turn_mode(run, model, mode, turn);
}

mw_status mw_rotate_tucker(mw_run *run, mw_tucker_rotation rotation, unsigned unreduced,
                           mw_tucker_model *model)
{
    const int n_modes = model->core.n_modes;
    for (int n = 0; n < n_modes; n++)
        if (!mw_has_mode(unreduced, n))
            MW_TRY(turn_to_principal_axes(run, model, n));
    double largest_angle = rotation == MW_TUCKER_ROTATE_NONE ? 0 : INFINITY;
    for (int sweep = 0; sweep < MOST_SWEEPS && largest_angle > LEAST_ANGLE; sweep++) {
        largest_angle = 0;
        for (int n = 0; n < n_modes; n++)
            if (mw_has_mode(model->reduced, n))
                MW_TRY(sweep_mode(run, rotation, model, n, &largest_angle));
    }
    for (int n = 0; n < n_modes; n++)
        if (mw_has_mode(model->reduced, n))
            MW_TRY(order_and_orient(run, model, n));
    return MW_OK;
}
