#include "methods/clustering/mixture/quadratic.h"

#include "core/parallel.h"
#include "numeric/memberships.h"

typedef struct pass {
    const mw_units *units;
    const mw_quadratic_classes *classes;
    mw_matrix memberships; /* of all units, when they are wanted */
} pass;

static size_t tally_length(size_t n_classes, size_t n_variables)
{
    return 1 + n_classes + mw_times(n_classes, n_variables * n_variables);
}

static mw_tally tally_in(double *sums, size_t n_classes, size_t n_variables)
{
    return (mw_tally){sums, sums + 1,
                      mw_matrix_view(sums + 1 + n_classes, n_classes * n_variables, n_variables)};
}

mw_status mw_new_tally(mw_run *run, const mw_units *units, size_t n_classes, mw_tally *tally)
{
    double *sums;
    MW_NEW(run, sums, tally_length(n_classes, units->variables.n_rows));
    *tally = tally_in(sums, n_classes, units->variables.n_rows);
    return MW_OK;
}

/* Enough rows to fit the cache, and to keep the blocks' moments far smaller than the data. */
static size_t units_per_block(const mw_units *units)
{
    const size_t n_rows = MW_MAX(2048, 64 * units->variables.n_rows);
    return MW_MAX(1, n_rows * units->count / units->variables.n_columns);
}

static mw_matrix rows_of_units(const mw_units *units, size_t begin, size_t end)
{
    return mw_columns(units->variables, mw_first_row_of(units, begin), mw_first_row_of(units, end));
}

/* Fills `values`, classes by the units from `begin` on, with log(share x density) or the misfit.
 * `by_row` has room for the units' rows. */
static void measure_units(mw_run *run, const pass *p, size_t begin, mw_matrix values,
                          double *by_row)
{
    const mw_quadratic_classes *classes = p->classes;
    const size_t n_forms = classes->forms.n_rows / classes->count, *first = p->units->first_row;
    const mw_matrix rows = rows_of_units(p->units, begin, begin + values.n_columns);
    const bool is_density = classes->rule == MW_POSTERIOR;
    for (size_t k = 0; k < classes->count; k++) {
        const double of_unit = is_density ? classes->log_shares[k] : 0;
        const double of_row = is_density ? classes->log_scales[k] : 0;
        double *result = mw_row(values, k);
        MW_DISPATCH(run, mw_sum_squared_forms)
        (rows, mw_rows(classes->forms, k * n_forms, (k + 1) * n_forms),
         first ? of_row : of_row + of_unit, is_density ? -0.5 : 1, first ? by_row : result);
        for (size_t u = 0; first && u < values.n_columns; u++) {
            double sum = of_unit;
            for (size_t i = first[begin + u]; i < first[begin + u + 1]; i++)
                sum += by_row[i - first[begin]];
            result[u] = sum;
        }
    }
}

static double apply_rule(mw_run *run, const mw_quadratic_classes *classes, mw_matrix values,
                         double fuzzy_power)
{
    if (classes->rule == MW_POSTERIOR)
        return -MW_DISPATCH(run, mw_posterior_memberships)(values);
    if (classes->rule == MW_FUZZY)
        return MW_DISPATCH(run, mw_fuzzy_memberships)(values, classes->fuzziness, fuzzy_power);
    return MW_DISPATCH(run, mw_crisp_memberships)(values);
}

/* Gives each row its unit's weight, and returns the sum of the units' weights. */
static double spread_over_rows(const size_t *first_row, const double *weights, size_t n_units,
                               double *by_row)
{
    double sum = 0;
    for (size_t u = 0; u < n_units; u++) {
        for (size_t i = first_row[u]; i < first_row[u + 1]; i++)
            by_row[i - first_row[0]] = weights[u];
        sum += weights[u];
    }
    return sum;
}

static mw_status tally_block(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    const pass *p = argument;
    const size_t n_classes = p->classes->count, n_units = end - begin;
    const mw_matrix rows = rows_of_units(p->units, begin, end);
    const mw_tally tally = tally_in(sums, n_classes, rows.n_rows);
    double *memory;
    MW_NEW_UNSET(run, memory, n_classes * n_units + rows.n_columns);
    const mw_matrix weights = mw_matrix_view(memory, n_classes, n_units);
    double *by_row = mw_row(weights, n_classes);

    measure_units(run, p, begin, weights, by_row);
    *tally.loss = apply_rule(run, p->classes, weights, p->classes->fuzziness);
    for (size_t k = 0; k < n_classes; k++)
        if (p->units->first_row) {
            tally.sizes[k] =
                spread_over_rows(p->units->first_row + begin, mw_row(weights, k), n_units, by_row);
            MW_DISPATCH(run, mw_weighted_moments)(rows, by_row, mw_moments_of(&tally, k));
        } else {
            tally.sizes[k] = MW_DISPATCH(run, mw_weighted_moments)(rows, mw_row(weights, k),
                                                                   mw_moments_of(&tally, k));
        }
    return MW_OK;
}

mw_status mw_tally_classes(mw_run *run, const mw_units *units, const mw_quadratic_classes *classes,
                           const mw_tally *tally)
{
    return mw_parallel_sum(run, units->count, units_per_block(units), tally_block,
                           &(pass){.units = units, .classes = classes},
                           tally_length(classes->count, units->variables.n_rows), tally->loss);
}

static mw_status assign_block(mw_run *run, void *argument, size_t begin, size_t end, double *loss)
{
    const pass *p = argument;
    const mw_matrix memberships = mw_columns(p->memberships, begin, end);
    double *by_row;
    MW_NEW_UNSET(run, by_row, rows_of_units(p->units, begin, end).n_columns);
    measure_units(run, p, begin, memberships, by_row);
    *loss = apply_rule(run, p->classes, memberships, 1);
    return MW_OK;
}

mw_status mw_assign_units(mw_run *run, const mw_units *units, const mw_quadratic_classes *classes,
                          mw_matrix *memberships, double *loss)
{
    MW_TRY(mw_scratch_matrix(run, classes->count, units->count, memberships));
    return mw_parallel_sum(run, units->count, units_per_block(units), assign_block,
                           &(pass){units, classes, *memberships}, 1, loss);
}

mw_status mw_sample_units(mw_run *run, const mw_units *units, size_t count, mw_units *sample)
{
    *sample = *units;
    if (units->count <= count)
        return MW_OK;
    size_t *chosen, *first_row;
    MW_NEW_UNSET(run, chosen, count);
    MW_NEW(run, first_row, count + 1);
    mw_random random = mw_random_branch(&run->random, "sample", 0);
    for (size_t u = 0, taken = 0; taken < count; u++)
        if (mw_random_below(&random, units->count - u) < count - taken) {
            first_row[taken + 1] = first_row[taken] + rows_of_units(units, u, u + 1).n_columns;
            chosen[taken++] = u;
        }
    MW_TRY(mw_scratch_matrix(run, units->variables.n_rows, first_row[count], &sample->variables));
    for (size_t j = 0; j < units->variables.n_rows; j++) {
        const double *from = mw_row(units->variables, j);
        double *to = mw_row(sample->variables, j);
        for (size_t u = 0; u < count; u++)
            for (size_t i = mw_first_row_of(units, chosen[u]);
                 i < mw_first_row_of(units, chosen[u] + 1); i++)
                *to++ = from[i];
    }
    sample->count = count;
    sample->first_row = units->first_row ? first_row : NULL;
    return MW_OK;
}
