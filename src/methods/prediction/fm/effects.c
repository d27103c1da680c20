/* The parameters in a form that can be read: mean weights, and the items' factors as a map. */
#include "core/result.h"
#include "methods/prediction/fm/summary.h"
#include "numeric/linalg.h"
#include "numeric/vectors.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_MAPPED = 300 };

/* In the target's units, or for classes on the scale of the scores. */
static mw_status mean_weights(mw_run *run, const mw_fm_target *target, const mw_fm_draws *draws,
                              double **weights)
{
    const double unit = (mw_fm_classifies(target) ? 1 : target->scale) / (double)draws->count;
    MW_NEW(run, *weights, draws->n_features);
    for (size_t d = 0; d < draws->count; d++)
        for (size_t j = 0; j < draws->n_features; j++)
            (*weights)[j] += unit * draws->weights[d * draws->n_features + j];
    return MW_OK;
}

static void copy_factors(const mw_fm_draws *draws, size_t d, const int32_t *features, mw_matrix to)
{
    const mw_fm_model model = mw_fm_draw_at(draws, d);
    for (size_t i = 0; i < to.n_rows; i++)
        for (size_t f = 0; f < model.rank; f++)
            mw_row(to, i)[f] = mw_fm_factors_of(&model, (size_t)features[i])[f];
}

/* Factors are free to turn between draws, so each draw is turned to face the mean of those before.
 */
static mw_status mean_factors(mw_run *run, const mw_fm_draws *draws, const int32_t *features,
                              mw_matrix mean)
{
    mw_matrix draw, turn;
    MW_TRY(mw_scratch_matrix(run, mean.n_rows, draws->rank, &draw));
    MW_TRY(mw_scratch_matrix(run, draws->rank, draws->rank, &turn));
    copy_factors(draws, 0, features, mean);
    for (size_t d = 1; d < draws->count; d++) {
        copy_factors(draws, d, features, draw);
        mw_multiply(MW_AT_B, draw, mean, turn);
        MW_TRY(mw_nearest_orthonormal(run, turn));
        const double share = 1 / (double)(d + 1);
        mw_multiply_add(MW_A_B, share, draw, turn, 1 - share, mean);
        MW_TRY(mw_poll(run));
    }
    return MW_OK;
}

/* Each axis points to the side of its largest coefficient. */
static mw_status principal_axes(mw_run *run, mw_matrix factors, mw_matrix coordinates)
{
    const size_t rank = factors.n_columns;
    mw_matrix gram, axes;
    double variances[MW_FM_MAX_RANK];
    MW_TRY(mw_scratch_matrix(run, rank, rank, &gram));
    MW_TRY(mw_scratch_matrix(run, rank, rank, &axes));
    mw_gram_of_columns(factors, gram);
    MW_TRY(mw_symmetric_eigen(run, gram, variances, axes));
    for (size_t k = 0; k < rank; k++) {
        double *axis = mw_row(axes, k);
        const double largest = mw_farthest_from_zero(axis, rank, 1);
        for (size_t f = 0; f < rank && largest < 0; f++)
            axis[f] = -axis[f];
    }
    mw_multiply(MW_A_BT, factors, axes, coordinates);
    return MW_OK;
}

static int most_rows_first(const void *left, const void *right, void *n_rows)
{
    const int32_t a = *(const int32_t *)left, b = *(const int32_t *)right, *counts = n_rows;
    return counts[a] != counts[b] ? counts[b] - counts[a] : a - b;
}

static mw_status add_map_view(mw_run *run, const char *column, size_t count)
{
    const char *title, *caption;
    MW_TRY(mw_format(run, &title, "Factors of %s", column));
    MW_TRY(mw_format(run, &caption,
                     "The %zu with the most rows, by which they are sized. Those that lie close "
                     "together suit the same users; the origin is the average of all.",
                     count));
    return mw_add_view(run, &(mw_view){.kind = "map",
                                       .title = title,
                                       .caption = caption,
                                       .tables = MW_LABELS_OF("item-map"),
                                       .settings = MW_SETTINGS(
                                           {"x", .text = "dim1"}, {"y", .text = "dim2"},
                                           {"axes", .text = "dim*"}, {"size", .text = "rows"},
                                           {"labels", .text = "60"}, {"wide", .text = "true"})});
}

static void centre_columns(mw_matrix matrix)
{
    double means[MW_FM_MAX_RANK] = {0};
    for (size_t i = 0; i < matrix.n_rows; i++)
        mw_add_multiple(1 / (double)matrix.n_rows, mw_row(matrix, i), means, matrix.n_columns);
    for (size_t i = 0; i < matrix.n_rows; i++)
        mw_add_multiple(-1, means, mw_row(matrix, i), matrix.n_columns);
}

/* A row for each of `features`. */
static mw_status add_item_table(mw_run *run, const char *name, const mw_fm_coding *coding,
                                const int32_t *features, mw_matrix coordinates)
{
    int32_t *n_rows;
    MW_NEW(run, n_rows, coordinates.n_rows);
    for (size_t i = 0; i < coordinates.n_rows; i++)
        n_rows[i] = coding->features.n_rows[features[i]];
    MW_TRY(mw_begin_table(run, name, coordinates.n_rows));
    MW_TRY(mw_add_text_column(run, "label", features,
                              (mw_labels){mw_fm_count_known(coding), coding->names}));
    MW_TRY(mw_add_integer_column(run, "rows", n_rows, 0));
    return mw_add_matrix(run, "dim", coordinates.values, coordinates.n_columns);
}

static mw_status add_items(mw_run *run, const mw_fm_coding *coding, const mw_fm_draws *draws,
                           size_t group)
{
    const size_t count = mw_fm_levels_of(coding, group).count,
                 n_mapped = MW_MIN(count, MOST_MAPPED);
    int32_t *features;
    MW_NEW(run, features, count);
    for (size_t i = 0; i < count; i++)
        features[i] = coding->first[group] + (int32_t)i;
    qsort_r(features, count, sizeof *features, most_rows_first, coding->features.n_rows);
    mw_matrix factors, coordinates;
    MW_TRY(mw_scratch_matrix(run, count, draws->rank, &factors));
    MW_TRY(mw_scratch_matrix(run, count, draws->rank, &coordinates));
    MW_TRY(mean_factors(run, draws, features, factors));
    centre_columns(factors);
    MW_TRY(principal_axes(run, factors, coordinates));
    MW_TRY(add_item_table(run, "items", coding, features, coordinates));
    if (draws->rank == 1)
        return MW_OK;
    MW_TRY(add_item_table(run, "item-map", coding, features, mw_rows(coordinates, 0, n_mapped)));
    return add_map_view(run, coding->groups.text[group], n_mapped);
}

mw_status mw_fm_add_effects(mw_run *run, const mw_fm_coding *coding, const mw_fm_target *target,
                            const mw_fm_draws *draws, int32_t items)
{
    double *weights;
    MW_TRY(mean_weights(run, target, draws, &weights));
    MW_TRY(mw_begin_labelled_table(run, "weights",
                                   (mw_labels){mw_fm_count_known(coding), coding->names}));
    MW_TRY(mw_add_text_column(run, "column", coding->features.group, coding->groups));
    MW_TRY(mw_add_integer_column(run, "rows", coding->features.n_rows, 0));
    MW_TRY(mw_add_column(run, "weight", weights, 1));
    if (items == MW_MISSING_CODE || draws->rank == 0 ||
        mw_fm_levels_of(coding, (size_t)items).count == 0)
        return MW_OK;
    return add_items(run, coding, draws, (size_t)items);
}
