#include "methods/prediction/lda/curves.h"

#include "numeric/splines.h"

#include <math.h>

enum { POINTS_IN_SECTION = 11 };

/* A centre line is measured along its chords, and placed to start at 0 with length 1, so that the
 * cubes in its curvature stay in range. Returns its length. */
static double measure_line(mw_matrix points, double *positions)
{
    positions[0] = 0;
    for (size_t i = 1; i < points.n_columns; i++) {
        double chord = 0;
        for (size_t c = 0; c < points.n_rows; c++)
            chord = hypot(chord, mw_row(points, c)[i] - mw_row(points, c)[i - 1]);
        positions[i] = positions[i - 1] + chord;
    }
    const double length = positions[points.n_columns - 1];
    for (size_t c = 0; c < points.n_rows; c++)
        for (size_t i = points.n_columns; i-- > 0;)
            mw_row(points, c)[i] = (mw_row(points, c)[i] - mw_row(points, c)[0]) / length;
    return length;
}

/* The inverse of the radius: |r' x r''| / |r'|^3. */
static double curvature_at(mw_matrix splines, double position)
{
    double first[3] = {0}, second[3] = {0}, cross[3];
    for (size_t c = 0; c < splines.n_rows; c++) {
        first[c] = mw_spline_at(mw_row(splines, c), splines.n_columns - 3, position, 1);
        second[c] = mw_spline_at(mw_row(splines, c), splines.n_columns - 3, position, 2);
    }
    for (int c = 0; c < 3; c++)
        cross[c] = first[c] * second[(c + 1) % 3] - first[(c + 1) % 3] * second[c];
    const double speed = fmax(sqrt(mw_dot(first, first, 3)), 1e-6);
    return sqrt(mw_dot(cross, cross, 3)) / (speed * speed * speed);
}

static double summarise_section(const mw_lda_curving *curving, mw_matrix splines, size_t section)
{
    const double last = (double)curving->n_sections * POINTS_IN_SECTION - 1;
    double sum = 0, highest = -INFINITY;
    for (size_t i = section * POINTS_IN_SECTION; i < (section + 1) * POINTS_IN_SECTION; i++) {
        const double position = (double)i / last;
        const double value = splines.n_rows > 1
                                 ? curvature_at(splines, position)
                                 : mw_spline_at(splines.values, splines.n_columns - 3, position, 0);
        sum += value;
        highest = MW_MAX(highest, value);
    }
    return curving->takes_mean ? sum / POINTS_IN_SECTION : highest;
}

mw_status mw_lda_summarise_curve(mw_run *run, const mw_lda_curving *curving, double *positions,
                                 mw_matrix points, double *sections, size_t stride)
{
    const size_t n_points = points.n_columns, n_sections = (size_t)curving->n_sections;
    const double unit = points.n_rows > 1 && n_points > 0 ? measure_line(points, positions) : 1;
    size_t n_distinct = 0;
    for (size_t i = 0; i < n_points; i++)
        n_distinct += i == 0 || positions[i] > positions[i - 1];
    for (size_t s = 0; s < n_sections; s++)
        sections[s * stride] = NAN;
    if (n_distinct < MW_LDA_FEWEST_POINTS || !isfinite(positions[n_points - 1] - positions[0]))
        return MW_OK;

    const double start = positions[0], span = positions[n_points - 1] - start;
    for (size_t i = 0; i < n_points; i++)
        positions[i] = (positions[i] - start) / span;
    /* With fewer than two points to an interval, a spline swings between them. */
    const size_t n_intervals = MW_MIN((size_t)curving->n_intervals, n_distinct / 2);
    mw_matrix splines;
    MW_TRY(mw_scratch_matrix(run, points.n_rows, n_intervals + 3, &splines));
    MW_TRY(mw_fit_splines(run, positions, points, splines));
    for (size_t s = 0; s < n_sections; s++)
        sections[s * stride] = summarise_section(curving, splines, s) / unit;
    mw_release(run, splines.values);
    return MW_OK;
}
