#include "methods/clustering/cases/plane.h"

#include "methods/clustering/centres/distances.h"
#include "numeric/skinny.h"
#include "numeric/vectors.h"

#include <math.h>

enum { LEAST_SAMPLE = 250, MOST_SAMPLE = 10000, SAMPLE_WORK = 10000000 };

static size_t sampled_row(const mw_cases *cases, size_t s, size_t count)
{
    return s * cases->points.rows.n_rows / count;
}

static mw_status find_principal_axes(mw_run *run, const mw_cases *cases, mw_matrix axes)
{
    const mw_matrix rows = cases->points.rows;
    const size_t p = rows.n_columns, affordable = MW_MIN(MOST_SAMPLE, SAMPLE_WORK / p / p);
    const size_t count = MW_MIN(rows.n_rows, MW_MAX(LEAST_SAMPLE, affordable));
    mw_matrix sample;
    MW_TRY(mw_scratch_matrix(run, count, p, &sample));
    for (size_t s = 0; s < count; s++) {
        const size_t i = sampled_row(cases, s, count);
        mw_add_offset(sqrt(mw_mass(&cases->points, i)) / sqrt(cases->all.loss), mw_row(rows, i),
                      cases->all.means.values, mw_row(sample, s), p);
    }
    return mw_leading_vectors(run, sample, mw_columns(axes, 0, MW_MIN(2, p)));
}

/* Classical scaling of the sample. Any point's place is linear in its squared distances to the
 * sample's points (Gower 1968). */
static mw_status find_scaling_axes(mw_run *run, const mw_cases *cases, mw_matrix axes)
{
    const size_t count = MW_MIN(cases->points.rows.n_rows, LEAST_SAMPLE);
    double shares[LEAST_SAMPLE], means[LEAST_SAMPLE], values[2], total = 0;
    mw_matrix products, vectors;
    MW_TRY(mw_scratch_matrix(run, count, count, &products));
    MW_TRY(mw_scratch_matrix(run, 2, count, &vectors));
    for (size_t a = 0; a < count; a++)
        total += shares[a] = mw_mass(&cases->points, sampled_row(cases, a, count));
    if (total == 0)
        return MW_OK;
    for (size_t a = 0; a < count; a++)
        shares[a] /= total;
    for (size_t a = 0; a < count; a++) {
        const double *row = mw_row(cases->points.rows, sampled_row(cases, a, count));
        for (size_t b = 0; b < count; b++)
            mw_row(products, a)[b] = row[sampled_row(cases, b, count)];
        means[a] = mw_dot(mw_row(products, a), shares, count);
    }
    const double grand_mean = mw_dot(means, shares, count);
    for (size_t a = 0; a < count; a++)
        for (size_t b = 0; b < count; b++) {
            double *cell = &mw_row(products, a)[b];
            *cell = sqrt(shares[a] * shares[b]) * (means[a] + means[b] - grand_mean - *cell) / 2;
        }
    MW_TRY(mw_symmetric_eigen(run, products, values, vectors));
    for (size_t d = 0; d < 2 && values[d] > 1e-12 * values[0]; d++)
        for (size_t a = 0; a < count; a++)
            mw_row(axes, sampled_row(cases, a, count))[d] =
                -sqrt(shares[a]) * mw_row(vectors, d)[a] / sqrt(values[d]) / 2;
    return MW_OK;
}

/* Makes each axis's largest element positive. */
static void orient(mw_matrix axes)
{
    for (size_t d = 0; d < 2; d++) {
        const double largest = mw_farthest_from_zero(axes.values + d, axes.n_rows, axes.stride);
        for (size_t j = 0; j < axes.n_rows; j++)
            mw_row(axes, j)[d] *= largest < 0 ? -1 : 1;
    }
}

mw_status mw_find_plane(mw_run *run, const mw_cases *cases, mw_plane *plane)
{
    const mw_matrix rows = cases->points.rows;
    *plane = (mw_plane){0};
    MW_TRY(mw_scratch_matrix(run, rows.n_columns, 2, &plane->axes));
    MW_TRY(mw_scratch_matrix(run, rows.n_rows, 2, &plane->places));
    MW_TRY(cases->points.are_distances ? find_scaling_axes(run, cases, plane->axes)
                                       : find_principal_axes(run, cases, plane->axes));
    orient(plane->axes);
    double origin[2];
    mw_multiply_skinny(run, MW_A_B, cases->all.means, plane->axes, mw_matrix_view(origin, 1, 2));
    MW_TRY(mw_multiply_in_parallel(run, MW_A_B, rows, plane->axes, plane->places));
    for (size_t i = 0; i < rows.n_rows; i++)
        for (size_t d = 0; d < 2; d++) {
            const double place = mw_row(plane->places, i)[d] -= origin[d];
            plane->variance[d] += mw_mass(&cases->points, i) * place * place;
        }
    for (size_t d = 0; d < 2; d++) {
        plane->share[d] = MW_MIN(1, plane->variance[d] / cases->all.loss);
        plane->variance[d] /= cases->all.mass[0];
    }
    return MW_OK;
}

/* The principal coordinates of the table's other side, as in correspondence analysis. */
static mw_status add_categories(mw_run *run, const mw_cases *cases, const mw_plane *plane)
{
    mw_matrix places;
    MW_TRY(mw_scratch_copy(run, plane->axes, &places));
    for (size_t j = 0; j < places.n_rows; j++)
        for (size_t d = 0; d < 2; d++)
            mw_row(places, j)[d] *= sqrt(plane->variance[d]) * cases->scale[j];
    MW_TRY(mw_begin_labelled_table(run, "categories", cases->variables));
    return mw_add_matrix(run, "dim", places.values, 2);
}

mw_status mw_report_plane(mw_run *run, const mw_cases *cases, const mw_plane *plane,
                          const char *curves)
{
    const bool are_profiles = mw_are_profiles(cases), has_masses = cases->points.masses != NULL;
    const char *tables[4] = {"coordinates", "clusters"}, *titles[2], *caption;
    size_t n_tables = 2;
    MW_TRY(mw_begin_mode_table(run, "coordinates", &cases->units));
    MW_TRY(mw_add_matrix(run, "dim", plane->places.values, 2));
    if (has_masses)
        MW_TRY(mw_add_column(run, "mass", cases->points.masses, 1));
    if (are_profiles) {
        MW_TRY(add_categories(run, cases, plane));
        tables[n_tables++] = "categories";
    }
    if (curves)
        tables[n_tables++] = curves;
    for (size_t d = 0; d < 2; d++)
        MW_TRY(mw_format(run, &titles[d], "Axis %zu (%.1f%%)", d + 1, 100 * plane->share[d]));
    MW_TRY(mw_format(run, &caption,
                     "Each cluster has its 95%% ellipse.%s%s Clusters that overlap here may part "
                     "on further axes.",
                     has_masses ? " A bubble's area shows its mass." : "",
                     curves ? " The lines join the centres of the tree's branches." : ""));
    return mw_add_view(
        run,
        &(mw_view){.kind = "map",
                   .title = are_profiles ? "The clusters on the correspondence plane"
                                         : "The clusters on the principal plane",
                   .caption = caption,
                   .tables = {n_tables, tables},
                   .settings = MW_SETTINGS(
                       {"x", .text = "dim1"}, {"y", .text = "dim2"}, {"x-title", .text = titles[0]},
                       {"y-title", .text = titles[1]}, {"join", .text = "clusters"},
                       {"color", .text = "cluster"}, {"color-type", .text = "category"},
                       {"ellipses", .text = "color"}, {"size", .text = has_masses ? "mass" : NULL},
                       {"labels", .text = plane->places.n_rows > 60 ? "none" : NULL},
                       {"arrows", .text = are_profiles ? "categories" : NULL},
                       {"curves", .text = curves})});
}
