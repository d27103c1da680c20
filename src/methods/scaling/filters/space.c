#include "methods/scaling/filters/space.h"

#include "core/parallel.h"
#include "core/result.h"
#include "numeric/skinny.h"

#include <math.h>
#include <string.h>

enum { MOST_WITHIN = 2000, MOST_DIMS = 2000, MOST_CELLS = 25000000, ROWS_IN_BLOCK = 128 };

mw_status mw_add_distances(mw_run *run, const char *name, mw_labels labels, mw_labels names,
                           mw_matrix distances)
{
    MW_TRY(mw_begin_labelled_table(run, name, labels));
    for (size_t j = 0; j < names.count; j++)
        MW_TRY(mw_add_column_with_gaps(run, names.text[j], distances.values + j,
                                       (ptrdiff_t)distances.stride));
    return MW_OK;
}

mw_status mw_add_sets(mw_run *run, const mw_doubled_space *space)
{
    int32_t *sides;
    MW_NEW(run, sides, space->labels.count);
    for (size_t p = space->of_side[MW_ROWS].count; p < space->labels.count; p++)
        sides[p] = MW_COLUMNS;
    return mw_add_text_column(run, "set", sides, MW_LABELS_OF("row", "column"));
}

typedef struct measurement {
    mw_matrix from, to, distances;
    mw_matrix across;      /* `to` in the dimensions of `from`, transposed */
    double *squared_norms; /* of `to` */
} measurement;

/* Products are quick, but lose the digits of close points, which are measured again. */
static mw_status measure_rows(mw_run *run, void *argument, size_t begin, size_t end)
{
    const measurement *job = argument;
    const size_t n_dims = job->from.n_columns;
    mw_multiply_skinny(run, MW_A_B, mw_rows(job->from, begin, end), job->across,
                       mw_rows(job->distances, begin, end));
    for (size_t i = begin; i < end; i++) {
        const double *a = mw_row(job->from, i), own = mw_dot(a, a, n_dims);
        double *row = mw_row(job->distances, i);
        for (size_t j = 0; j < job->to.n_rows; j++) {
            double square = own + job->squared_norms[j] - 2 * row[j];
            if (square < 1e-6 * own) {
                const double *b = mw_row(job->to, j);
                square = mw_dot(b + n_dims, b + n_dims, job->to.n_columns - n_dims);
                for (size_t k = 0; k < n_dims; k++)
                    square += (a[k] - b[k]) * (a[k] - b[k]);
            }
            row[j] = sqrt(square);
        }
    }
    return MW_OK;
}

/* `to` may have further coordinates, in which `from` is 0. */
static mw_status measure(mw_run *run, mw_matrix from, mw_matrix to, mw_matrix *distances)
{
    measurement job = {from, to};
    MW_TRY(mw_scratch_matrix(run, from.n_rows, to.n_rows, &job.distances));
    MW_TRY(mw_scratch_matrix(run, from.n_columns, to.n_rows, &job.across));
    mw_transpose(mw_columns(to, 0, from.n_columns), job.across);
    MW_NEW_UNSET(run, job.squared_norms, to.n_rows);
    for (size_t j = 0; j < to.n_rows; j++)
        job.squared_norms[j] = mw_dot(mw_row(to, j), mw_row(to, j), to.n_columns);
    *distances = job.distances;
    return mw_parallel_for(run, from.n_rows, ROWS_IN_BLOCK, measure_rows, &job);
}

static mw_status add_within(mw_run *run, mw_side side, mw_labels labels, mw_matrix coordinates)
{
    if (labels.count > MOST_WITHIN)
        return mw_warn(run,
                       "The distances among the %zu %ss are not written, being too many. They are "
                       "the Euclidean distances in components-%d.csv.",
                       labels.count, mw_side_name(side), (int)side + 1);
    mw_matrix distances;
    MW_TRY(measure(run, coordinates, coordinates, &distances));
    for (size_t i = 0; i < labels.count; i++)
        for (size_t j = 0; j < i; j++)
            mw_row(distances, j)[i] = mw_row(distances, i)[j];
    MW_TRY(mw_add_distances(run, side == MW_ROWS ? "within-rows" : "within-columns", labels, labels,
                            distances));
    mw_release(run, distances.values);
    return MW_OK;
}

static mw_status report_angles(mw_run *run, const mw_spectrum *spectrum)
{
    double *angles;
    MW_NEW(run, angles, spectrum->n_values);
    for (size_t k = 0; k < spectrum->n_values; k++)
        angles[k] = acos(fmin(spectrum->values[k], 1)) * 180 / M_PI;
    MW_TRY(mw_add_number(run, "inertia", spectrum->total));
    MW_TRY(mw_add_count(run, "dims", spectrum->n_kept));
    MW_TRY(mw_add_number(run, "angle_1", angles[0]));
    if (spectrum->n_values > 1)
        MW_TRY(mw_add_number(run, "angle_2", angles[1]));
    MW_TRY(mw_add_dimensions(run, spectrum));
    MW_TRY(mw_add_column(run, "angle", angles, 1));
    return mw_add_finding(run,
                          "The rows' first axis lies %.1f° from the columns', which a joint map "
                          "would draw as one. The distances here keep that angle, and all %zu "
                          "dimension%s.",
                          angles[0], spectrum->n_kept, mw_plural(spectrum->n_kept));
}

/* Turns each axis of the columns away from the rows'. */
static void turn_columns(const mw_spectrum *spectrum, mw_filters_cross_term cross_term,
                         mw_matrix columns)
{
    for (size_t k = 0; k < spectrum->n_kept; k++) {
        const double rho = fmin(spectrum->values[k], 1);
        const double cosine = cross_term == MW_FILTERS_RHO ? rho : sqrt(rho);
        const double sine = sqrt(1 - cosine * cosine);
        for (size_t j = 0; j < columns.n_rows; j++) {
            double *place = mw_row(columns, j);
            place[spectrum->n_kept + k] = sine * place[k];
            place[k] *= cosine;
        }
    }
}

/* Reports a side, and copies out its labels and coordinates. */
static mw_status place_side(mw_run *run, const mw_counts *counts, const mw_correspondence *solution,
                            mw_side side, const char **labels, mw_matrix places)
{
    const mw_cloud *cloud = &solution->clouds[side];
    mw_subset active;
    mw_matrix coordinates;
    MW_TRY(mw_list_points(run, cloud, counts->labels[side], MW_ACTIVE, &active));
    MW_TRY(mw_gather_points(run, active, cloud->principal, &coordinates));
    MW_TRY(mw_begin_coordinates(run, side == MW_ROWS ? "components-1" : "components-2", cloud,
                                active, coordinates.n_columns));
    MW_TRY(add_within(run, side, active.labels, coordinates));
    memcpy(labels, active.labels.text, active.labels.count * sizeof *labels);
    mw_copy_matrix(coordinates, places);
    mw_release(run, coordinates.values);
    return MW_OK;
}

mw_status mw_double_space(mw_run *run, const mw_counts *counts, mw_filters_cross_term cross_term,
                          mw_doubled_space *space)
{
    const mw_stored cells = counts->cells;
    if (MW_MIN(cells.n_rows, cells.n_columns) > MOST_DIMS ||
        mw_times(cells.n_rows, cells.n_columns) > MOST_CELLS)
        return mw_fail(run, MW_BAD_DATA,
                       "%s makes a table of %zu x %zu; the limits are %d on the shorter side, and "
                       "%d cells. Merge categories, or map it with `manyway ca`",
                       counts->source, cells.n_rows, cells.n_columns, MOST_DIMS, MOST_CELLS);
    mw_correspondence solution;
    const char **labels;
    MW_TRY(mw_solve_correspondence(run, counts, MOST_DIMS, &solution));
    const size_t n_rows = solution.n_active[MW_ROWS], n_dims = solution.spectrum.n_kept;
    const size_t n_points = n_rows + solution.n_active[MW_COLUMNS];
    MW_NEW(run, labels, n_points);
    *space = (mw_doubled_space){{n_points, labels},
                                {{n_rows, labels}, {n_points - n_rows, labels + n_rows}}};
    for (mw_side side = MW_ROWS; side <= MW_COLUMNS; side++)
        mw_release(run, solution.clouds[side].standard.values);
    MW_TRY(mw_scratch_matrix(run, n_points, 2 * n_dims, &space->points));
    const mw_matrix rows = mw_rows(space->points, 0, n_rows);
    const mw_matrix columns = mw_rows(space->points, n_rows, n_points);
    MW_TRY(place_side(run, counts, &solution, MW_ROWS, labels, rows));
    MW_TRY(place_side(run, counts, &solution, MW_COLUMNS, labels + n_rows, columns));
    mw_release(run, solution.clouds[MW_ROWS].principal.values);
    turn_columns(&solution.spectrum, cross_term, columns);
    MW_TRY(measure(run, mw_columns(rows, 0, n_dims), columns, &space->between));
    MW_TRY(mw_add_distances(run, "distances", space->of_side[MW_ROWS], space->of_side[MW_COLUMNS],
                            space->between));
    MW_TRY(mw_add_procedure(run,
                            "Distances between the rows and the columns were computed from all %zu "
                            "dimension%s of a correspondence analysis, with %s as the cosine "
                            "between a dimension's two axes.",
                            n_dims, mw_plural(n_dims),
                            cross_term == MW_FILTERS_RHO ? "the singular value"
                                                         : "the root of the singular value"));
    return report_angles(run, &solution.spectrum);
}
