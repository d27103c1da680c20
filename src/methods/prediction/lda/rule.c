#include "methods/prediction/lda/rule.h"

#include <math.h>
#include <string.h>

static double squared_range(const double *values, size_t count)
{
    double lowest = values[0], highest = values[0];
    for (size_t k = 1; k < count; k++) {
        lowest = MW_MIN(lowest, values[k]);
        highest = MW_MAX(highest, values[k]);
    }
    return (highest - lowest) * (highest - lowest);
}

mw_lda_part mw_lda_judge_axis(size_t n_classes, size_t freedom, mw_lda_spread whole,
                              mw_lda_spread left, double *length)
{
    const double total = whole.within + (double)freedom * squared_range(whole.means, n_classes);
    const double between = (double)freedom * squared_range(left.means, n_classes);
    *length = sqrt(MW_MAX(left.within, 1e-10 * between));
    if (left.within > MW_LDA_SINGULAR * whole.within && left.within > 1e-10 * between)
        return MW_LDA_ADDS_AXIS;
    return between > 1e-6 * total ? MW_LDA_SEPARATES : MW_LDA_ADDS_NOTHING;
}

/* One step of Gram and Schmidt, on the variables' coefficients. */
static void add_variable(const mw_lda_moments *moments, size_t v, mw_lda_rule *rule)
{
    const size_t n_axes = rule->transform.n_rows, n_classes = moments->means.n_columns;
    const double *products = mw_row(moments->within, v), *means = mw_row(moments->means, v);
    double *axis = mw_row(rule->transform, n_axes), *centroids = mw_row(rule->centroids, n_axes);
    double left = products[v], length;
    memset(axis, 0, v * sizeof *axis);
    memcpy(centroids, means, n_classes * sizeof *means);
    for (size_t a = 0; a < n_axes; a++) {
        const double part = mw_dot(mw_row(rule->transform, a), products, v);
        left -= part * part;
        mw_add_multiple(-part, mw_row(rule->transform, a), axis, v);
        mw_add_multiple(-part, mw_row(rule->centroids, a), centroids, n_classes);
    }
    const mw_lda_spread whole = {moments->former ? moments->former[v] : products[v], means};
    rule->parts[v] = mw_lda_judge_axis(n_classes, moments->freedom, whole,
                                       (mw_lda_spread){left, centroids}, &length);
    if (rule->parts[v] == MW_LDA_ADDS_NOTHING)
        return;
    axis[v] = 1;
    for (size_t j = 0; j <= v; j++)
        axis[j] /= length;
    for (size_t k = 0; k < n_classes; k++)
        centroids[k] /= length;
    rule->centroids.n_rows = ++rule->transform.n_rows;
}

mw_status mw_lda_make_rule(mw_run *run, const mw_lda_moments *moments, const bool *is_missing,
                           mw_lda_rule *rule)
{
    const size_t n_variables = moments->means.n_rows, n_classes = moments->means.n_columns;
    const double freedom = (double)moments->freedom;
    MW_NEW(run, rule->parts, n_variables);
    MW_NEW(run, rule->constants, n_classes);
    MW_TRY(mw_scratch_matrix(run, n_variables, n_variables, &rule->transform));
    MW_TRY(mw_scratch_matrix(run, n_variables, n_classes, &rule->centroids));
    MW_TRY(mw_scratch_matrix(run, n_classes, n_variables, &rule->weights));
    rule->transform.n_rows = rule->centroids.n_rows = 0;
    for (size_t v = 0; v < n_variables && rule->transform.n_rows < moments->freedom; v++) {
        if (v % 16 == 15)
            MW_TRY(mw_poll(run));
        if (!is_missing || !is_missing[v])
            add_variable(moments, v, rule);
    }
    for (size_t a = 0; a < rule->transform.n_rows; a++)
        for (size_t k = 0; k < n_classes; k++) {
            const double centroid = mw_row(rule->centroids, a)[k];
            mw_add_multiple(freedom * centroid, mw_row(rule->transform, a),
                            mw_row(rule->weights, k), n_variables);
            rule->constants[k] -= freedom * centroid * centroid / 2;
        }
    return MW_OK;
}

void mw_lda_score(const mw_lda_rule *rule, const double *log_priors, const double *x,
                  double *scores)
{
    for (size_t k = 0; k < rule->weights.n_rows; k++)
        scores[k] = log_priors[k] + rule->constants[k] +
                    mw_dot(mw_row(rule->weights, k), x, rule->weights.n_columns);
}

size_t mw_lda_class_at(const mw_lda_space *space, size_t column)
{
    size_t k = 0;
    while (k < space->n_classes && column >= space->first[k + 1])
        k++;
    return k;
}

void mw_lda_locate(const mw_lda_space *space, size_t column, double *x)
{
    const size_t k = mw_lda_class_at(space, column), mean = mw_lda_means_column(space) + k;
    for (size_t a = 0; a < space->rows.n_rows; a++)
        x[a] = mw_row(space->rows, a)[column] +
               (k < space->n_classes ? mw_row(space->rows, a)[mean] : 0);
}

/* The sums of squares lose those of the held residuals, and of the shifts of the means. Both go
 * into the columns of `lost`. */
static void take_out(const mw_lda_space *space, mw_lda_list held, size_t *sizes, mw_matrix lost,
                     mw_matrix means)
{
    memcpy(sizes, space->sizes, space->n_classes * sizeof *sizes);
    for (size_t h = 0; h < held.count; h++) {
        const size_t column = (size_t)held.items[h], k = mw_lda_class_at(space, column);
        sizes[k]--;
        for (size_t a = 0; a < lost.n_rows; a++)
            mw_row(lost, a)[held.count + k] += mw_row(lost, a)[h] = mw_row(space->rows, a)[column];
    }
    for (size_t k = 0; k < space->n_classes; k++) {
        const double size = (double)MW_MAX(sizes[k], 1);
        for (size_t a = 0; a < lost.n_rows; a++) {
            double *sum = &mw_row(lost, a)[held.count + k];
            mw_row(means, a)[k] =
                mw_row(space->rows, a)[mw_lda_means_column(space) + k] - *sum / size;
            *sum /= sqrt(size);
        }
    }
}

mw_status mw_lda_refit(mw_run *run, const mw_lda_space *space, mw_lda_list held, mw_lda_rule *rule)
{
    const size_t n_axes = space->rows.n_rows, n_classes = space->n_classes;
    mw_lda_moments moments = {.freedom = space->n_cases - held.count};
    mw_matrix lost;
    size_t *sizes;
    double *ones;
    MW_NEW(run, sizes, n_classes);
    MW_NEW(run, ones, n_axes);
    MW_TRY(mw_scratch_matrix(run, n_axes, held.count + n_classes, &lost));
    MW_TRY(mw_scratch_matrix(run, n_axes, n_classes, &moments.means));
    MW_TRY(mw_scratch_identity(run, n_axes, &moments.within));
    take_out(space, held, sizes, lost, moments.means);
    if (n_axes > 0)
        mw_multiply_add(MW_A_BT, -1, lost, lost, 1, moments.within);
    for (size_t a = 0; a < n_axes; a++)
        ones[a] = 1;
    for (size_t k = 0; k < n_classes; k++)
        moments.freedom -= sizes[k] > 0;
    moments.former = ones;
    MW_TRY(mw_lda_make_rule(run, &moments, NULL, rule));
    for (size_t k = 0; k < n_classes; k++)
        rule->constants[k] = sizes[k] > 0 ? rule->constants[k] : -INFINITY;
    return MW_OK;
}
