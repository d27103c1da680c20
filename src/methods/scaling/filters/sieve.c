#include "methods/scaling/filters/sieve.h"

#include "core/result.h"
#include "numeric/groups.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* Distances that differ by rounding alone pass or fail together. */
static const double TIE = 1 + 1e-12;

mw_status mw_filter_by_percentile(mw_run *run, const mw_doubled_space *space, double percentile,
                                  mw_matrix *kept)
{
    const mw_matrix all = space->between;
    const size_t count = all.n_rows * all.n_columns;
    const double place = percentile / 100 * (double)(count - 1);
    MW_TRY(mw_scratch_copy(run, all, kept));
    const double below = gsl_stats_select(kept->values, 1, count, (size_t)floor(place));
    /* The selection leaves the larger ones after it. */
    const size_t next = (size_t)ceil(place);
    const double above =
        next > (size_t)floor(place) ? gsl_stats_min(kept->values + next, 1, count - next) : below;
    const double threshold = below + (place - floor(place)) * (above - below);
    for (size_t cell = 0; cell < count; cell++)
        kept->values[cell] = all.values[cell] <= TIE * threshold ? all.values[cell] : NAN;
    MW_TRY(mw_record_option(run, (mw_value){"percentile", MW_VALUE_NUMBER, .number = percentile}));
    MW_TRY(mw_add_number(run, "threshold", threshold));
    return mw_add_procedure(run,
                            "The filter kept the distances up to percentile %g (%.4g, by linear "
                            "interpolation).",
                            percentile, threshold);
}

/* A point's distances to the other side: the point is a row if it is among the first. */
typedef struct line {
    size_t first, stride, count;
    size_t other; /* the other side's first point */
} line;

static line line_of(mw_matrix between, size_t point)
{
    const size_t n_rows = between.n_rows, n_columns = between.n_columns;
    return point < n_rows ? (line){point * n_columns, 1, n_columns, n_rows}
                          : (line){point - n_rows, n_columns, n_rows, 0};
}

mw_status mw_filter_by_rank(mw_run *run, const mw_doubled_space *space, size_t n_nearest,
                            mw_matrix *kept)
{
    const mw_matrix all = space->between;
    double *bounds, *copy;
    MW_NEW_UNSET(run, bounds, space->labels.count);
    MW_NEW_UNSET(run, copy, space->labels.count);
    for (size_t point = 0; point < space->labels.count; point++) {
        const line own = line_of(all, point);
        for (size_t t = 0; t < own.count; t++)
            copy[t] = all.values[own.first + t * own.stride];
        bounds[point] =
            TIE * gsl_stats_select(copy, 1, own.count, MW_MIN(n_nearest, own.count) - 1);
    }
    MW_TRY(mw_scratch_copy(run, all, kept));
    for (size_t i = 0; i < all.n_rows; i++)
        for (size_t j = 0; j < all.n_columns; j++)
            if (mw_row(all, i)[j] > fmax(bounds[i], bounds[all.n_rows + j]))
                mw_row(*kept, i)[j] = NAN;
    return mw_add_procedure(run,
                            "The filter kept the %zu smallest distance%s of each row and of "
                            "each column.",
                            n_nearest, mw_plural(n_nearest));
}

static mw_status name_richest_column(mw_run *run, const mw_doubled_space *space, mw_matrix kept,
                                     size_t n_links)
{
    size_t best = 0, *counts;
    MW_NEW(run, counts, kept.n_columns);
    for (size_t i = 0; i < kept.n_rows; i++)
        for (size_t j = 0; j < kept.n_columns; j++)
            counts[j] += !isnan(mw_row(kept, i)[j]);
    for (size_t j = 0; j < kept.n_columns; j++)
        best = counts[j] > counts[best] ? j : best;
    return mw_add_finding(run,
                          "The filter keeps %zu of the %zu pairs of a row and a column. The column "
                          "near most rows is %s, with %zu.",
                          n_links, kept.n_rows * kept.n_columns,
                          space->of_side[MW_COLUMNS].text[best], counts[best]);
}

mw_status mw_report_links(mw_run *run, const mw_doubled_space *space, mw_matrix kept)
{
    const mw_labels *labels = space->of_side;
    size_t count = 0;
    for (size_t cell = 0; cell < kept.n_rows * kept.n_columns; cell++)
        count += !isnan(kept.values[cell]);
    int32_t *rows, *columns;
    double *distances;
    MW_NEW_UNSET(run, rows, count);
    MW_NEW_UNSET(run, columns, count);
    MW_NEW_UNSET(run, distances, count);
    for (size_t i = 0, link = 0; i < kept.n_rows; i++)
        for (size_t j = 0; j < kept.n_columns; j++)
            if (!isnan(mw_row(kept, i)[j])) {
                rows[link] = (int32_t)i;
                columns[link] = (int32_t)j;
                distances[link++] = mw_row(kept, i)[j];
            }
    MW_TRY(mw_add_distances(run, "filtered", labels[MW_ROWS], labels[MW_COLUMNS], kept));
    MW_TRY(mw_begin_table(run, "links", count));
    MW_TRY(mw_add_text_column(run, "row", rows, labels[MW_ROWS]));
    MW_TRY(mw_add_text_column(run, "column", columns, labels[MW_COLUMNS]));
    MW_TRY(mw_add_column(run, "distance", distances, 1));
    MW_TRY(mw_add_count(run, "links", count));
    return name_richest_column(run, space, kept, count);
}

mw_status mw_report_minima(mw_run *run, const mw_doubled_space *space)
{
    const mw_matrix all = space->between;
    int32_t *nearest;
    double *distances;
    MW_NEW_UNSET(run, nearest, space->labels.count);
    MW_NEW_UNSET(run, distances, space->labels.count);
    for (size_t point = 0; point < space->labels.count; point++) {
        const line own = line_of(all, point);
        const size_t t = gsl_stats_min_index(all.values + own.first, own.stride, own.count);
        nearest[point] = (int32_t)(own.other + t);
        distances[point] = all.values[own.first + t * own.stride];
    }
    MW_TRY(mw_begin_labelled_table(run, "minima", space->labels));
    MW_TRY(mw_add_sets(run, space));
    MW_TRY(mw_add_text_column(run, "nearest", nearest, space->labels));
    MW_TRY(mw_add_column(run, "distance", distances, 1));
    const size_t row = gsl_stats_min_index(distances, 1, all.n_rows);
    return mw_add_finding(run, "The closest pair is %s and %s, at %.3g.", space->labels.text[row],
                          space->labels.text[nearest[row]], distances[row]);
}

mw_status mw_join_linked(mw_run *run, mw_matrix kept, mw_partition *partition)
{
    const size_t n_points = kept.n_rows + kept.n_columns;
    int32_t *parent;
    MW_TRY(mw_new_partition(run, n_points, 0, partition));
    MW_NEW_UNSET(run, parent, n_points);
    for (size_t point = 0; point < n_points; point++)
        parent[point] = (int32_t)point;
    /* A root is its cluster's first point. */
    for (size_t i = 0; i < kept.n_rows; i++)
        for (size_t j = 0; j < kept.n_columns; j++)
            if (parent[i] != parent[kept.n_rows + j] && !isnan(mw_row(kept, i)[j])) {
                const int32_t a = mw_find_root(parent, (int32_t)i);
                const int32_t b = mw_find_root(parent, (int32_t)(kept.n_rows + j));
                parent[MW_MAX(a, b)] = MW_MIN(a, b);
            }
    for (size_t point = 0; point < n_points; point++)
        partition->cluster[point] = (size_t)parent[point] == point
                                        ? (int32_t)partition->n_clusters++
                                        : partition->cluster[parent[point]];
    return MW_OK;
}
