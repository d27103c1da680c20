/* In orthonormal terms the classes' normal equations are well conditioned, starts and tolerances
 * are free of the data's units, and the one regression of all rows has zero coefficients. */
#include "methods/clustering/clusterwise/design.h"

#include "core/parallel.h"

#include <float.h>
#include <math.h>

/* A variable of which the earlier ones leave less than this share of variance depends on them. */
static const double LEAST_OWN_VARIANCE = 1e-12;

enum { BLOCK = 1024, CELLS_WORTH_A_THREAD = 1 << 15 };

/* Centres the variable and scales it to within [-1, 1], recording that in its row of `transform`.
 */
static void standardise(double *values, size_t count, size_t variable, double *transform)
{
    double low = values[0], high = values[0], mean = 0;
    for (size_t i = 0; i < count; i++) {
        low = MW_MIN(low, values[i]);
        high = MW_MAX(high, values[i]);
        mean += values[i] * (1 / (double)count);
    }
    const double scale = high - low > DBL_MIN ? 1 / (high - low) : 0;
    for (size_t i = 0; i < count; i++)
        values[i] = (values[i] - mean) * scale;
    transform[0] = -mean * scale;
    transform[variable] = scale;
}

typedef struct transformation {
    mw_matrix variables, by;
} transformation;

/* The first variable is the intercept. */
static mw_status standardise_variables(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const transformation *t = argument;
    for (size_t j = MW_MAX(begin, 1); j < end; j++)
        standardise(mw_row(t->variables, j), t->variables.n_columns, j, mw_row(t->by, j));
    return MW_OK;
}

static mw_status whiten_rows(mw_run *run, void *argument, size_t begin, size_t end)
{
    const transformation *t = argument;
    const mw_matrix rows = mw_columns(t->variables, begin, end);
    mw_matrix before;
    MW_TRY(mw_scratch_copy(run, rows, &before));
    mw_multiply(MW_A_B, t->by, before, rows);
    return MW_OK;
}

/* Whitens the first `count` variables, unless one of them depends on those before it. */
static bool whiten_first(mw_matrix moments, size_t count, mw_matrix whitening)
{
    const mw_matrix corner = mw_columns(mw_rows(whitening, 0, count), 0, count);
    mw_copy_matrix(mw_columns(mw_rows(moments, 0, count), 0, count), corner);
    bool is_sound = mw_whitening(corner);
    for (size_t j = 0; is_sound && j < count; j++)
        is_sound = pow(mw_row(corner, j)[j], 2) * mw_row(moments, j)[j] < 1 / LEAST_OWN_VARIANCE;
    return is_sound;
}

static mw_status blame_dependent(mw_run *run, const mw_regression_table *table, mw_matrix moments,
                                 mw_matrix whitening)
{
    size_t j = 1;
    while (j < table->terms.count && whiten_first(moments, j + 1, whitening))
        j++;
    const char *source = mw_source_name(table->frame.data);
    const bool is_constant = mw_row(moments, j)[j] == 0;
    if (j < table->terms.count)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: the predictor \"%s\" %s, so its effect cannot be estimated. Leave it "
                       "out with --drop.",
                       source, table->terms.text[j],
                       is_constant ? "is the same in every complete row"
                                   : "is a linear combination of those before it");
    return mw_fail(run, MW_BAD_DATA,
                   "%s: the target \"%s\" is the same in every complete row, so there are no "
                   "classes to find. Choose another --target.",
                   source, table->target.name);
}

mw_status mw_whiten_regression_design(mw_run *run, const mw_regression_table *table,
                                      mw_regression_design *design, mw_matrix *transform)
{
    const mw_matrix variables = design->units.variables;
    const size_t n_variables = variables.n_rows, n_rows = variables.n_columns;
    mw_matrix scaling, moments, whitening;
    MW_TRY(mw_scratch_matrix(run, n_variables, n_variables, transform));
    const size_t mark = mw_mark(run);
    MW_TRY(mw_scratch_matrix(run, n_variables, n_variables, &scaling));
    MW_TRY(mw_scratch_matrix(run, n_variables, n_variables, &moments));
    MW_TRY(mw_scratch_matrix(run, n_variables, n_variables, &whitening));

    scaling.values[0] = 1;
    MW_TRY(mw_parallel_for(run, n_variables, mw_count_blocks(CELLS_WORTH_A_THREAD, n_rows),
                           standardise_variables, &(transformation){variables, scaling}));
    MW_TRY(mw_multiply_in_parallel(run, MW_A_BT, variables, variables, moments));
    for (size_t i = 0; i < n_variables * n_variables; i++)
        moments.values[i] /= (double)n_rows;
    /* A target that one regression fits exactly is given a trace of variance of its own. */
    if (!whiten_first(moments, n_variables, whitening))
        mw_row(moments, n_variables - 1)[n_variables - 1] *= 1 + 100 * LEAST_OWN_VARIANCE;
    if (!whiten_first(moments, n_variables, whitening))
        return blame_dependent(run, table, moments, whitening);
    MW_TRY(
        mw_parallel_for(run, n_rows, BLOCK, whiten_rows, &(transformation){variables, whitening}));
    mw_multiply(MW_A_B, whitening, scaling, *transform);
    mw_rewind(run, mark);
    return MW_OK;
}
