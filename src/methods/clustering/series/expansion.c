#include "methods/clustering/series/expansion.h"

#include "core/memory.h"
#include "methods/clustering/series/basis.h"

#include <math.h>

/* How many principal components are kept unless --terms says. Class densities look for their own
 * components within these, and so need more. */
typedef struct truncation {
    size_t fewest, most;
    double share;
} truncation;

static const truncation FOR_EXPANSION = {2, 10, 0.95}, FOR_DENSITY = {4, 20, 0.999};

/* The root of each time's share of the span. An end reaches as far outwards as inwards, so that
 * equally spaced times weigh the same. */
static mw_status find_quadrature(mw_run *run, const mw_time_grid *grid, double **roots)
{
    const size_t last = grid->count - 1;
    double total = 0;
    MW_NEW(run, *roots, grid->count);
    for (size_t g = 0; g <= last; g++) {
        const size_t before = g - (g > 0), after = g + (g < last);
        (*roots)[g] =
            last > 0 ? (grid->times[after] - grid->times[before]) / (double)(after - before) : 1;
        total += (*roots)[g];
    }
    for (size_t g = 0; g <= last; g++)
        (*roots)[g] = sqrt((*roots)[g] / total);
    return MW_OK;
}

static mw_status weigh_curves(mw_run *run, const mw_time_grid *grid, const mw_series_panel *panel,
                              mw_matrix *curves)
{
    const size_t n_series = panel->labels.count, length = panel->variables.count * grid->count;
    double *roots;
    MW_TRY(find_quadrature(run, grid, &roots));
    MW_TRY(mw_check_memory(run, 8.0 * (double)n_series * (double)length,
                           "comparing %zu curves at %zu points", n_series, length));
    MW_TRY(mw_scratch_matrix(run, n_series, length, curves));
    for (size_t i = 0; i < n_series; i++)
        for (size_t v = 0; v < panel->variables.count; v++) {
            double *curve = mw_row(*curves, i) + v * grid->count;
            mw_interpolate_series(panel, &panel->tracks[v], i, grid, curve);
            for (size_t g = 0; g < grid->count; g++)
                curve[g] *= roots[g];
        }
    return MW_OK;
}

static void subtract(const double *mean, mw_matrix curves)
{
    for (size_t i = 0; i < curves.n_rows; i++)
        mw_add_multiple(-1, mean, mw_row(curves, i), curves.n_columns);
}

mw_status mw_expand_series(mw_run *run, const mw_series_design *design,
                           const mw_series_panel *panel, mw_matrix *coordinates)
{
    mw_matrix curves;
    MW_TRY(weigh_curves(run, &design->grid, panel, &curves));
    subtract(design->mean_curve, curves);
    *coordinates = curves;
    if (!design->projection.values)
        return MW_OK;
    MW_TRY(mw_scratch_matrix(run, curves.n_rows, design->projection.n_columns, coordinates));
    MW_TRY(mw_multiply_in_parallel(run, MW_A_B, curves, design->projection, *coordinates));
    mw_release(run, curves.values);
    return MW_OK;
}

/* Each variable has the same functions. */
static mw_status use_fixed_system(mw_run *run, size_t n_variables, mw_series_design *design)
{
    const size_t n_times = design->grid.count;
    mw_matrix basis;
    double *roots;
    MW_TRY(find_quadrature(run, &design->grid, &roots));
    MW_TRY(mw_evaluate_basis(run, design, (mw_series_mean)design->options.basis, design->grid.times,
                             n_times, &basis));
    for (size_t g = 0; g < n_times; g++)
        for (size_t j = 0; j < basis.n_columns; j++)
            mw_row(basis, g)[j] *= roots[g];
    MW_TRY(mw_orthonormalise_columns(run, basis));
    MW_TRY(mw_scratch_matrix(run, n_variables * n_times, n_variables * basis.n_columns,
                             &design->projection));
    for (size_t v = 0; v < n_variables; v++)
        mw_copy_matrix(basis,
                       mw_columns(mw_rows(design->projection, v * n_times, (v + 1) * n_times),
                                  v * basis.n_columns, (v + 1) * basis.n_columns));
    return MW_OK;
}

static size_t count_components(mw_matrix curves, mw_matrix scores, truncation rule)
{
    const double total = mw_dot(curves.values, curves.values, curves.n_rows * curves.n_columns);
    double explained = 0;
    size_t count = 0;
    for (; count < scores.n_rows && (count < rule.fewest || explained < rule.share * total);
         count++) {
        const double squares = mw_dot(mw_row(scores, count), mw_row(scores, count), curves.n_rows);
        if (count > 0 && squares < 1e-8 * total)
            break;
        explained += squares;
    }
    return count;
}

static mw_status use_principal_components(mw_run *run, const mw_series_panel *panel,
                                          mw_matrix curves, mw_series_design *design)
{
    mw_maybe_integer *terms = &design->options.terms;
    const bool is_density = design->options.variant == MW_VARIANT_DENSITY;
    truncation rule = is_density ? FOR_DENSITY : FOR_EXPANSION;
    rule.fewest = MW_MAX(rule.fewest, (size_t)design->options.components.value + 1);
    rule.most = MW_MAX(rule.most, rule.fewest);
    if (terms->given)
        rule.fewest = rule.most = (size_t)terms->value;
    const size_t most = MW_MIN(rule.most, MW_MIN(curves.n_rows, curves.n_columns));
    mw_matrix functions, scores;
    for (size_t i = 0; i < curves.n_rows; i++)
        for (size_t g = 0; g < curves.n_columns; g++)
            mw_row(curves, i)[g] *= sqrt(mw_series_weight(panel, i));
    MW_TRY(mw_scratch_matrix(run, curves.n_columns, most, &functions));
    MW_TRY(mw_scratch_matrix(run, most, curves.n_rows, &scores));
    MW_TRY(mw_leading_vectors(run, curves, functions));
    mw_multiply(MW_AT_BT, functions, curves, scores);
    *terms = (mw_maybe_integer){true, (int)count_components(curves, scores, rule)};
    return mw_scratch_copy(run, mw_columns(functions, 0, (size_t)terms->value),
                           &design->projection);
}

mw_status mw_choose_expansion(mw_run *run, const mw_series_panel *panel, mw_series_design *design)
{
    mw_matrix curves;
    double *mean;
    MW_TRY(weigh_curves(run, &design->grid, panel, &curves));
    MW_NEW(run, mean, curves.n_columns);
    for (size_t i = 0; i < curves.n_rows; i++)
        mw_add_multiple(mw_series_weight(panel, i) / (double)curves.n_rows, mw_row(curves, i), mean,
                        curves.n_columns);
    design->mean_curve = mean;
    subtract(mean, curves);
    if (design->options.basis == MW_BASIS_PRINCIPAL)
        MW_TRY(use_principal_components(run, panel, curves, design));
    else if (design->options.basis)
        MW_TRY(use_fixed_system(run, panel->variables.count, design));
    mw_release(run, curves.values);
    return MW_OK;
}
