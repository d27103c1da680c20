/* Section 7: normal distributions of the series' coordinates. A class's parameters are its mean,
 * its variance along each principal axis, and those axes; a spherical class has one variance and no
 * axes.
 *
 * The approximate density of section 7.3 keeps a class's leading components. Here the others share
 * one variance (Bouveyron and Jacques 2011), which makes it a density on a common space, so that
 * classes and sizes can be compared. */
#include "methods/clustering/series/description.h"
#include "methods/clustering/series/expansion.h"
#include "methods/clustering/series/statistics.h"

#include <math.h>
#include <string.h>

typedef struct functional {
    mw_class_model model;
    mw_matrix coordinates;
    size_t n_leading; /* axes that have a variance of their own */
    bool is_spherical, is_common;
} functional;

static mw_matrix axes_of(const functional *self, const double *parameters)
{
    const size_t size = self->coordinates.n_columns;
    return mw_matrix_view(parameters + 2 * size, size, size);
}

/* Sets the mean, and leaves the sums of squares and products about it in place of those about 0. */
static void centre_sums(const functional *self, double *sums, double *mean)
{
    const size_t size = self->coordinates.n_columns;
    const double *totals = sums + 1;
    double *products = sums + 1 + size;
    for (size_t a = 0; a < size; a++)
        mean[a] = totals[a] / sums[0];
    if (self->is_spherical)
        *products -= mw_dot(mean, totals, size);
    for (size_t a = 0; !self->is_spherical && a < size; a++)
        for (size_t b = 0; b <= a; b++)
            *products++ -= mean[a] * totals[b];
}

static mw_status fit_covariance(mw_run *run, const functional *self, const double *sums,
                                mw_estimation *estimation, double *parameters)
{
    const size_t size = self->coordinates.n_columns;
    const double *products = sums + 1 + size;
    double *variances = parameters + size, rest = 0;
    if (self->is_spherical) {
        *variances = mw_bound_variance(estimation, *products / sums[0] / (double)size);
        return MW_OK;
    }
    mw_matrix covariance;
    MW_TRY(mw_scratch_matrix(run, size, size, &covariance));
    for (size_t a = 0; a < size; a++)
        for (size_t b = 0; b <= a; b++)
            mw_row(covariance, a)[b] = mw_row(covariance, b)[a] = *products++ / sums[0];
    MW_TRY(mw_symmetric_eigen(run, covariance, variances, axes_of(self, parameters)));
    for (size_t a = self->n_leading; a < size; a++)
        rest += variances[a] / (double)(size - self->n_leading);
    for (size_t a = 0; a < size; a++)
        variances[a] = mw_bound_variance(estimation, a < self->n_leading ? variances[a] : rest);
    return MW_OK;
}

static mw_status estimate(mw_run *run, const mw_class_model *model, mw_estimation *estimation)
{
    const functional *self = (const functional *)model;
    const mw_matrix parameters = estimation->parameters;
    const size_t size = self->coordinates.n_columns;
    const mw_matrix sums = estimation->sums;
    for (size_t k = 0; k < sums.n_rows; k++) {
        centre_sums(self, mw_row(sums, k), mw_row(parameters, k));
        if (self->is_common && k > 0)
            mw_add_multiple(1, mw_row(sums, k), sums.values, sums.n_columns);
    }
    for (size_t k = 0; k < sums.n_rows; k++)
        if (self->is_common && k > 0)
            memcpy(mw_row(parameters, k) + size, parameters.values + size,
                   (model->size - size) * sizeof *parameters.values);
        else
            MW_TRY(fit_covariance(run, self, mw_row(sums, k), estimation, mw_row(parameters, k)));
    return MW_OK;
}

static void weigh(const mw_class_model *model, const double *mean, double *factors)
{
    const functional *self = (const functional *)model;
    const size_t size = self->coordinates.n_columns;
    const double *variances = mean + size;
    if (self->is_spherical) {
        factors[0] =
            -(mw_dot(mean, mean, size) / *variances + (double)size * log(2 * M_PI * *variances)) /
            2;
        mw_add_multiple(1 / *variances, mean, factors + 1, size);
        factors[1 + size] = -0.5 / *variances;
        return;
    }
    for (size_t j = 0; j < size; j++) {
        const double *axis = mw_row(axes_of(self, mean), j), along = mw_dot(axis, mean, size);
        const double precision = 1 / variances[j];
        double *products = factors + 1 + size;
        factors[0] -= (along * along * precision + log(2 * M_PI * variances[j])) / 2;
        mw_add_multiple(along * precision, axis, factors + 1, size);
        for (size_t a = 0; a < size; a++)
            for (size_t b = 0; b <= a; b++)
                *products++ -= axis[a] * axis[b] * (a == b ? 0.5 : 1) * precision;
    }
}

static mw_status sketch(mw_run *run, const mw_class_model *model, mw_matrix *rows)
{
    (void)run;
    *rows = ((const functional *)model)->coordinates;
    return MW_OK;
}

static mw_status describe(mw_run *run, const mw_class_model *model, const double *parameters,
                          mw_series_description *description)
{
    const functional *self = (const functional *)model;
    const size_t size = self->coordinates.n_columns;
    const double unit = mw_unit_of_coordinates(model->design, model->panel);
    const double *variances = parameters + size;
    if (model->design->projection.values) {
        description->coordinates = self->coordinates;
        for (size_t j = 0; j < size; j++)
            MW_TRY(mw_list_coefficient(run, description, unit * parameters[j], "score%zu", j + 1));
    }
    if (self->is_spherical)
        return mw_list_coefficient(run, description, unit * sqrt(*variances), "sd");
    for (size_t j = 0; j < self->n_leading; j++)
        MW_TRY(
            mw_list_coefficient(run, description, unit * sqrt(variances[j]), "sd_axis%zu", j + 1));
    if (self->n_leading == size)
        return MW_OK;
    return mw_list_coefficient(run, description, unit * sqrt(variances[size - 1]), "sd_rest");
}

/* The statistics are 1, z, and then z'z or the lower triangle of zz'. */
static mw_status tally_coordinates(mw_run *run, functional *self)
{
    const size_t size = self->coordinates.n_columns;
    MW_TRY(mw_scratch_matrix(run, self->coordinates.n_rows,
                             1 + size + (self->is_spherical ? 1 : size * (size + 1) / 2),
                             &self->model.statistics));
    for (size_t i = 0; i < self->coordinates.n_rows; i++) {
        const double *z = mw_row(self->coordinates, i);
        double *row = mw_row(self->model.statistics, i), *products = row + 1 + size;
        row[0] = 1;
        memcpy(row + 1, z, size * sizeof *z);
        if (self->is_spherical)
            *products = mw_dot(z, z, size);
        for (size_t a = 0; !self->is_spherical && a < size; a++)
            for (size_t b = 0; b <= a; b++)
                *products++ = z[a] * z[b];
    }
    return MW_OK;
}

static void count_parameters(functional *self)
{
    mw_class_model *model = &self->model;
    const size_t size = self->coordinates.n_columns, q = self->n_leading;
    const size_t n_of_covariance = q * (2 * size - q + 1) / 2 + (q < size);
    model->size = self->is_spherical ? size + 1 : size * (size + 2);
    model->n_common = self->is_common ? n_of_covariance : 0;
    model->n_own = size + n_of_covariance - model->n_common;
    model->least_size = self->is_common ? 0 : (double)q + 3;
    model->log_unit = (double)(self->coordinates.n_rows * size) *
                      log(mw_unit_of_coordinates(model->design, model->panel));
}

mw_status mw_make_functional_model(mw_run *run, const mw_class_model *base, mw_class_model **model)
{
    const mw_series_options *options = &base->design->options;
    functional *self;
    MW_NEW(run, self, 1);
    self->model = *base;
    *model = &self->model;
    MW_TRY(mw_expand_series(run, base->design, base->panel, &self->coordinates));
    self->is_spherical =
        options->variant == MW_VARIANT_L2 || options->covariance == MW_COVARIANCE_SPHERICAL;
    self->is_common = self->is_spherical || options->covariance == MW_COVARIANCE_COMMON;
    self->n_leading = self->is_spherical ? 0 : self->coordinates.n_columns;
    if (options->variant == MW_VARIANT_DENSITY)
        self->n_leading = MW_MIN(self->n_leading, (size_t)options->components.value);
    count_parameters(self);
    (*model)->estimate = estimate;
    (*model)->weigh = weigh;
    (*model)->sketch = sketch;
    (*model)->describe = describe;
    MW_TRY(tally_coordinates(run, self));
    return mw_lay_out_statistics(run, &self->model.statistics);
}
