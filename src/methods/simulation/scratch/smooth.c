/* Figure 7 of Weihs and others (2014). */
#include "core/result.h"
#include "methods/simulation/scratch/local_polynomial.h"
#include "methods/simulation/scratch/series.h"

#include <math.h>
#include <string.h>

enum { MOST_WALL_ROWS = 40, CELLS_IN_REACH = 32, MOST_VIEWED = 4 };

/* By default the window in time reaches over this share of the series, to either side. */
static const double TIME_WINDOW = 0.05;

typedef struct wall {
    mw_cell_grid grid;          /* without rows if there is no wall */
    double row_height;          /* in revolutions */
    double *angle, *revolution; /* of each sample */
    double *x, *y;
} wall;

static double duration_of(const mw_force_series *series)
{
    return series->time[series->count - 1] - series->time[0];
}

static mw_status smooth_in_time(mw_run *run, const mw_force_series *series, double window,
                                int degree, mw_smoothed *smoothed)
{
    const double duration = duration_of(series);
    const double n_cells = fmin(ceil(CELLS_IN_REACH * duration / window), (double)series->count);
    const mw_cell_grid grid = {(size_t)n_cells, 1, .x_reach = window / duration * n_cells,
                               .degree = degree};
    double *x;
    MW_NEW_UNSET(run, x, series->count);
    for (size_t i = 0; i < series->count; i++)
        x[i] = (series->time[i] - series->time[0]) / duration * n_cells;
    for (size_t j = 0; j < series->names.count; j++)
        MW_TRY(mw_smooth_locally(run, grid,
                                 (mw_located_values){series->count, x, NULL, series->forces[j]},
                                 &smoothed[j]));
    mw_release(run, x);
    return MW_OK;
}

/* 0 if a revolution has too few samples for an image. */
static size_t count_wall_columns(double samples_per_revolution)
{
    static const size_t choices[] = {120, 90, 60, 36, 20, 12};
    for (size_t i = 0; i < MW_COUNT(choices); i++)
        if ((double)choices[i] <= samples_per_revolution + 0.5)
            return choices[i];
    return 0;
}

/* The first sample lies at the angle 0. */
static mw_status lay_out_wall(mw_run *run, const mw_force_series *series,
                              const mw_scratch_options *options, wall *image)
{
    *image = (wall){0};
    if (!options->speed.given)
        return mw_warn(run, "There is no image of the wall without the rpm: give --speed.");
    const double per_second = options->speed.value / 60, turns = duration_of(series) * per_second;
    const size_t n_columns = count_wall_columns((double)series->count / turns);
    if (n_columns == 0)
        return mw_warn(run,
                       "There is no image of the wall, since a revolution has only %.2g samples. "
                       "Check that times are in seconds, --rate in Hz and --speed in rpm.",
                       (double)series->count / turns);
    image->row_height = ceil(turns / MOST_WALL_ROWS);
    image->grid = (mw_cell_grid){n_columns,
                                 (size_t)ceil(turns / image->row_height),
                                 true,
                                 options->angle_window / 360 * (double)n_columns,
                                 options->depth_window / image->row_height,
                                 options->degree};
    MW_NEW_UNSET(run, image->angle, series->count);
    MW_NEW_UNSET(run, image->revolution, series->count);
    MW_NEW_UNSET(run, image->x, series->count);
    MW_NEW_UNSET(run, image->y, series->count);
    for (size_t i = 0; i < series->count; i++) {
        const double turn = (series->time[i] - series->time[0]) * per_second;
        image->revolution[i] = floor(turn) + 1;
        image->angle[i] = 360 * (turn - floor(turn));
        image->x[i] = (double)n_columns * (turn - floor(turn));
        image->y[i] = turn / image->row_height;
    }
    return mw_add_procedure(run,
                            "Mapped to the drilled wall, they were smoothed likewise over %g "
                            "degrees and %g revolutions to either side.",
                            options->angle_window, options->depth_window);
}

static mw_status add_suffixed(mw_run *run, const char *name, const char *suffix,
                              const double *values)
{
    MW_TRY(mw_format(run, &name, "%s%s", name, suffix));
    return mw_add_column_with_gaps(run, name, values, 1);
}

static mw_status add_wall_table(mw_run *run, const mw_force_series *series, const wall *image,
                                const mw_smoothed *on_wall)
{
    const size_t width = image->grid.n_columns, n_cells = width * image->grid.n_rows;
    double(*places)[2];
    MW_NEW_UNSET(run, places, n_cells);
    for (size_t row = 0; row < image->grid.n_rows; row++)
        for (size_t column = 0; column < width; column++) {
            places[row * width + column][0] = 360.0 / (double)width * (double)column;
            places[row * width + column][1] = 1 + image->row_height * (double)row;
        }
    MW_TRY(mw_begin_table(run, "wall", n_cells));
    MW_TRY(mw_add_column(run, "angle", &places[0][0], 2));
    MW_TRY(mw_add_column(run, "revolution", &places[0][1], 2));
    for (size_t j = 0; j < series->names.count; j++) {
        MW_TRY(add_suffixed(run, series->names.text[j], "_mean", on_wall[j].cell_means));
        MW_TRY(add_suffixed(run, series->names.text[j], "_smoothed", on_wall[j].at_centres));
    }
    return MW_OK;
}

static mw_status add_forces_table(mw_run *run, const mw_force_series *series, const wall *image,
                                  const mw_smoothed *in_time, const mw_smoothed *on_wall)
{
    MW_TRY(mw_begin_table(run, "forces", series->count));
    MW_TRY(mw_add_column(run, "time", series->time, 1));
    for (size_t j = 0; j < series->names.count; j++)
        MW_TRY(mw_add_column_with_gaps(run, series->names.text[j], series->forces[j], 1));
    for (size_t j = 0; j < series->names.count; j++)
        MW_TRY(add_suffixed(run, series->names.text[j], "_in_time", in_time[j].at_points));
    if (image->grid.n_rows == 0)
        return MW_OK;
    for (size_t j = 0; j < series->names.count; j++)
        MW_TRY(add_suffixed(run, series->names.text[j], "_on_wall", on_wall[j].at_points));
    MW_TRY(mw_add_column(run, "angle", image->angle, 1));
    return mw_add_column(run, "revolution", image->revolution, 1);
}

/* For a view's list of columns. */
static mw_status escape_commas(mw_run *run, const char *name, const char **escaped)
{
    char *end;
    MW_NEW(run, end, 2 * strlen(name) + 1);
    for (*escaped = end; *name; *end++ = *name++)
        if (*name == ',')
            *end++ = '\\';
    return MW_OK;
}

mw_status mw_add_time_view(mw_run *run, const char *title, const char *columns, const char *axis,
                           const char *caption)
{
    return mw_add_view(
        run, &(mw_view){"lines", title, caption, MW_LABELS_OF("forces"),
                        .settings = MW_SETTINGS({"x", .text = "time"}, {"y", .text = columns},
                                                {"x-title", .text = "Seconds"},
                                                {"y-title", .text = axis})});
}

static mw_status add_series_views(mw_run *run, const char *name, const char *unit, bool has_wall)
{
    const char *title, *item, *lines, *axis;
    MW_TRY(mw_format(run, &axis, "Force%s", unit));
    MW_TRY(escape_commas(run, name, &item));
    MW_TRY(mw_format(run, &title, "%s over time", name));
    MW_TRY(mw_add_time_view(run, title, item, axis, "As sampled."));
    MW_TRY(mw_format(run, &title, "%s over time, smoothed", name));
    MW_TRY(has_wall ? mw_format(run, &lines, "%s_on_wall,%s_in_time", item, item)
                    : mw_format(run, &lines, "%s_in_time", item));
    return mw_add_time_view(run, title, lines, axis,
                            has_wall ? "Smoothed in time it shows the trend; on the wall, also "
                                       "what returns with each revolution."
                                     : "Its trend.");
}

static mw_status add_wall_view(mw_run *run, const char *name, bool is_smoothed)
{
    const char *title, *value;
    MW_TRY(mw_format(run, &title, "%s on the wall%s", name, is_smoothed ? ", smoothed" : ""));
    MW_TRY(mw_format(run, &value, "%s_%s", name, is_smoothed ? "smoothed" : "mean"));
    return mw_add_view(
        run, &(mw_view){.kind = "heatmap",
                        .title = title,
                        .caption = is_smoothed
                                       ? "A vertical band is a harder or softer place in the stone."
                                       : "The drilled wall, unrolled, with its top uppermost.",
                        .tables = MW_LABELS_OF("wall"),
                        .settings = MW_SETTINGS(
                            {"x", .text = "angle"}, {"y", .text = "revolution"},
                            {"value", .text = value}, {"x-title", .text = "Angle (degrees)"},
                            {"y-title", .text = "Revolution"}, {"color-title", .text = "Force"},
                            {"color-type", .text = "sequential"})});
}

static mw_status add_views(mw_run *run, const mw_force_series *series, bool has_wall)
{
    for (size_t j = 0; j < MW_MIN(series->names.count, MOST_VIEWED); j++) {
        MW_TRY(add_series_views(run, series->names.text[j], series->unit, has_wall));
        for (int is_smoothed = 0; has_wall && is_smoothed < 2; is_smoothed++)
            MW_TRY(add_wall_view(run, series->names.text[j], is_smoothed));
    }
    return MW_OK;
}

mw_status mw_smooth_forces(mw_run *run, const mw_force_series *series,
                           const mw_scratch_options *options)
{
    const double window =
        options->time_window.given ? options->time_window.value : TIME_WINDOW * duration_of(series);
    mw_smoothed *in_time, *on_wall;
    MW_NEW(run, in_time, series->names.count);
    MW_NEW(run, on_wall, series->names.count);
    MW_TRY(smooth_in_time(run, series, window, options->degree, in_time));
    MW_TRY(mw_record_option(run, (mw_value){"time-window", MW_VALUE_NUMBER, .number = window}));
    MW_TRY(mw_add_procedure(run,
                            "Forces were smoothed by local polynomials of degree %d, with an "
                            "Epanechnikov kernel that reached %.3g s to either side.",
                            options->degree, window));
    wall image;
    MW_TRY(lay_out_wall(run, series, options, &image));
    const bool has_wall = image.grid.n_rows > 0;
    for (size_t j = 0; has_wall && j < series->names.count; j++)
        MW_TRY(mw_smooth_locally(
            run, image.grid,
            (mw_located_values){series->count, image.x, image.y, series->forces[j]}, &on_wall[j]));
    if (has_wall)
        MW_TRY(add_wall_table(run, series, &image, on_wall));
    MW_TRY(add_forces_table(run, series, &image, in_time, on_wall));
    return add_views(run, series, has_wall);
}
