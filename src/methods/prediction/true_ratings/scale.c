#include "methods/prediction/true_ratings/scale.h"

#include "core/result.h"

#include <math.h>
#include <string.h>

static bool is_whole(double x)
{
    return fabs(x - rint(x)) < 1e-6;
}

static double point_at(const mw_star_scale *scale, size_t point)
{
    return scale->lowest + (double)point * scale->step;
}

static int32_t find_point(const mw_star_scale *scale, double posted)
{
    const double steps = (posted - scale->lowest) / scale->step;
    return is_whole(steps) && steps > -0.5 && steps < (double)scale->n_points - 0.5
               ? (int32_t)rint(steps)
               : MW_MISSING_CODE;
}

/* "1:5", or "3" for 3:3. */
static mw_status parse_span(mw_run *run, const char *option, const char *text, double span[2])
{
    mw_labels ends;
    MW_TRY(mw_split(run, text, ':', &ends));
    if (ends.count < 1 || ends.count > 2 || !mw_parse_number(ends.text[0], &span[0]) ||
        !mw_parse_number(ends.text[ends.count - 1], &span[1]) || !(span[0] <= span[1]))
        return mw_fail(run, MW_BAD_USAGE,
                       "--%s: \"%.100s\" is not a range. Write the lowest and the highest rating, "
                       "as in 1:5",
                       option, text);
    return MW_OK;
}

static mw_status find_span(mw_run *run, const mw_data *data, const mw_column *posted,
                           const char *range, double span[2])
{
    if (range)
        return parse_span(run, "range", range, span);
    span[0] = INFINITY;
    span[1] = -INFINITY;
    for (size_t i = 0; i < data->table.n_rows; i++) {
        const double number = mw_number_at(posted, i);
        span[0] = number < span[0] ? number : span[0];
        span[1] = number > span[1] ? number : span[1];
    }
    return span[0] <= span[1] ? MW_OK
                              : mw_fail(run, MW_BAD_DATA,
                                        "%s: \"%.100s\" is empty. Name the ratings with --target",
                                        mw_source_name(data), posted->name);
}

/* The widest of the steps in common use on which all ratings lie. Steps of 2, 3 or 4 would more
 * often be a small sample's gaps. Failing all, whole stars, so that the stray cell gets the blame.
 */
static double guess_step(const mw_data *data, const mw_column *posted, const double span[2])
{
    static const double steps[] = {25, 20, 10, 5, 1, 0.5};
    for (size_t s = 0; s < MW_COUNT(steps); s++) {
        bool fits = steps[s] <= 1 || (span[1] - span[0] >= 4 * steps[s] && span[1] >= 50);
        fits = fits && is_whole((span[1] - span[0]) / steps[s]);
        for (size_t i = 0; fits && i < data->table.n_rows; i++)
            fits = isnan(mw_number_at(posted, i)) ||
                   is_whole((mw_number_at(posted, i) - span[0]) / steps[s]);
        if (fits)
            return steps[s];
    }
    return 1;
}

static mw_status regroup(mw_run *run, const char *list, mw_star_scale *scale)
{
    mw_labels groups;
    MW_TRY(mw_split(run, list, ',', &groups));
    int32_t next = 0;
    bool is_sound = groups.count >= 3;
    for (size_t g = 0; is_sound && g < groups.count; g++) {
        double span[2];
        MW_TRY(parse_span(run, "regroup", groups.text[g], span));
        const int32_t last = find_point(scale, span[1]);
        is_sound = find_point(scale, span[0]) == next && last >= next;
        while (is_sound && next <= last)
            scale->rating[next++] = (int32_t)g;
    }
    if (!is_sound || (size_t)next != scale->n_points)
        return mw_fail(run, MW_BAD_USAGE,
                       "--regroup must cover the scale from %g to %g with three or more groups, in "
                       "rising order and without gaps, as in 0:2,3:4,5,6:7,8:10",
                       scale->lowest, point_at(scale, scale->n_points - 1));
    scale->top = groups.count - 1;
    return MW_OK;
}

/* Groups name both ends of their scale. */
static mw_status span_of_groups(mw_run *run, const char *list, double span[2])
{
    mw_labels groups;
    MW_TRY(mw_split(run, list, ',', &groups));
    for (size_t g = 0; g < groups.count; g++) {
        double group[2];
        MW_TRY(parse_span(run, "regroup", groups.text[g], group));
        span[0] = fmin(span[0], group[0]);
        span[1] = fmax(span[1], group[1]);
    }
    return MW_OK;
}

mw_status mw_choose_star_scale(mw_run *run, const mw_data *data, const mw_column *posted,
                               const mw_true_ratings_options *options, mw_star_scale *scale)
{
    double span[2];
    MW_TRY(find_span(run, data, posted, options->range, span));
    if (options->regroup && !options->range)
        MW_TRY(span_of_groups(run, options->regroup, span));
    const double step = options->step.given ? options->step.value : guess_step(data, posted, span);
    const double n_points = floor((span[1] - span[0]) / step + 1e-6) + 1;
    if (!(n_points >= 3 && n_points <= MW_MOST_RATING_POINTS))
        return mw_fail(run, options->range ? MW_BAD_USAGE : MW_BAD_DATA,
                       "%s: a scale from %g to %g in steps of %g has %g point%s, and the model "
                       "needs 3 to %d. Give the whole scale of \"%.100s\" with --range and --step",
                       mw_source_name(data), span[0], span[1], step, n_points,
                       n_points == 1 ? "" : "s", MW_MOST_RATING_POINTS, posted->name);
    *scale = (mw_star_scale){span[0], step, (size_t)n_points, (size_t)n_points - 1, {0}};
    for (size_t point = 0; point < scale->n_points; point++)
        scale->rating[point] = (int32_t)point;

    const char *range;
    MW_TRY(mw_format(run, &range, "%.15g:%.15g", span[0], span[1]));
    MW_TRY(mw_record_option(run, (mw_value){"range", MW_VALUE_TEXT, .text = range}));
    MW_TRY(mw_record_option(run, (mw_value){"step", MW_VALUE_NUMBER, .number = step}));
    return options->regroup ? regroup(run, options->regroup, scale) : MW_OK;
}

mw_status mw_place_on_scale(mw_run *run, const mw_data *data, const mw_column *posted,
                            const mw_star_scale *scale, int32_t **ratings)
{
    MW_NEW_UNSET(run, *ratings, data->table.n_rows);
    for (size_t i = 0; i < data->table.n_rows; i++) {
        const double number = mw_number_at(posted, i);
        const int32_t point = find_point(scale, number);
        if (point == MW_MISSING_CODE && !isnan(number))
            return mw_fail_at_cell(run, data, posted, i,
                                   "is outside the range of ratings, which runs from %g to %g in "
                                   "steps of %g. Correct it, leave it out with --where, or fit "
                                   "another scale with --range and --step",
                                   scale->lowest, point_at(scale, scale->n_points - 1),
                                   scale->step);
        (*ratings)[i] = point == MW_MISSING_CODE ? point : scale->rating[point];
    }
    return MW_OK;
}

mw_status mw_save_star_scale(mw_run *run, const mw_star_scale *scale)
{
    MW_TRY(mw_add_matrix_part(run, "scale", (const double[]){scale->lowest, scale->step}, 1, 2));
    return mw_add_part(run, &(mw_part){"points", MW_INT32S, 1, {scale->n_points}, scale->rating});
}

mw_status mw_load_star_scale(mw_run *run, mw_star_scale *scale)
{
    mw_part origin = {"scale", MW_DOUBLES, 2, {1, 2}, NULL};
    mw_part points = {"points", MW_INT32S, 1, {0}, NULL};
    MW_TRY(mw_get_part(run, &origin));
    MW_TRY(mw_get_part(run, &points));
    const size_t n_points = points.extent[0];
    if (n_points < 3 || n_points > MW_MOST_RATING_POINTS)
        return mw_fail_damaged_model(run, points.name);
    const double *numbers = origin.values;
    *scale = (mw_star_scale){.lowest = numbers[0], .step = numbers[1], .n_points = n_points};
    memcpy(scale->rating, points.values, n_points * sizeof *scale->rating);
    scale->top = (size_t)scale->rating[n_points - 1];
    return MW_OK;
}
