#include "methods/prediction/choquet/criteria.h"

#include "core/parallel.h"
#include "core/text.h"

#include <math.h>
#include <string.h>

enum { ROWS_PER_BLOCK = 4096 };

static bool is_finite_number(const char *text, double *number)
{
    return mw_parse_number(text, number) && isfinite(*number);
}

mw_status mw_parse_bounds(mw_run *run, const char *option, const char *text, double *low,
                          double *high)
{
    mw_labels ends;
    MW_TRY(mw_split(run, text, ':', &ends));
    if (ends.count != 2 || !is_finite_number(ends.text[0], low) ||
        !is_finite_number(ends.text[1], high) || *low >= *high)
        return mw_fail(run, MW_BAD_USAGE,
                       "--%s: \"%.100s\" is no range. Give the lowest and the highest value, as in "
                       "1:9",
                       option, text);
    return MW_OK;
}

static mw_status find_criterion(mw_run *run, const char *option, const mw_column *column,
                                mw_labels names, size_t *position)
{
    for (*position = 0; *position < names.count; ++*position)
        if (strcmp(names.text[*position], column->name) == 0)
            return MW_OK;
    char hint[MW_HINT_SIZE];
    return mw_fail(run, MW_BAD_USAGE, "--%s: \"%.100s\" is not among the criteria. %s", option,
                   column->name, mw_suggest("", names, hint));
}

static mw_status read_costs(mw_run *run, const mw_data *data, const char *list,
                            mw_criteria *criteria)
{
    mw_column_list costs;
    MW_TRY(mw_find_columns(run, data, "cost", list, &costs));
    for (size_t c = 0, j; c < costs.count; c++) {
        MW_TRY(find_criterion(run, "cost", costs.column[c], criteria->names, &j));
        criteria->is_cost[j] = true;
    }
    return MW_OK;
}

static mw_status read_ideal(mw_run *run, const mw_data *data, const char *text,
                            mw_criteria *criteria)
{
    mw_labels sides, numbers = {0};
    double ideal, width = NAN;
    MW_TRY(mw_split(run, text, '=', &sides));
    if (sides.count == 2)
        MW_TRY(mw_split(run, sides.text[1], ':', &numbers));
    if (numbers.count < 1 || numbers.count > 2 || !is_finite_number(numbers.text[0], &ideal) ||
        (numbers.count == 2 && !(is_finite_number(numbers.text[1], &width) && width > 0)))
        return mw_fail(run, MW_BAD_USAGE,
                       "--ideal: \"%.100s\" is not understood. Write COL=VALUE, or COL=VALUE:WIDTH "
                       "with a width above 0",
                       text);
    const mw_column *column;
    size_t j;
    MW_TRY(mw_find_column(run, data, "ideal", sides.text[0], &column));
    MW_TRY(find_criterion(run, "ideal", column, criteria->names, &j));
    if (criteria->is_cost[j])
        return mw_fail(run, MW_BAD_USAGE, "--cost and --ideal both name \"%.100s\". Choose one",
                       column->name);
    criteria->ideal[j] = ideal;
    criteria->width[j] = width;
    return MW_OK;
}

static mw_status check_common_scale(mw_run *run, const mw_frame *frame, const mw_criteria *criteria)
{
    for (size_t i = 0; i < frame->n_rows; i++)
        for (size_t j = 0; j < frame->n_variables; j++) {
            const double value = mw_row(criteria->values, i)[j];
            if (value < criteria->low || value > criteria->high)
                return mw_fail_at_cell(run, frame->data, &frame->variables[j], i,
                                       "lies outside --scale %g:%g. Correct it, or widen the scale",
                                       criteria->low, criteria->high);
        }
    return MW_OK;
}

typedef struct extremes {
    double low[MW_CHOQUET_MAX_CRITERIA], high[MW_CHOQUET_MAX_CRITERIA];
} extremes;

typedef struct ranging {
    mw_matrix values;
    mw_row_choice rows;
    extremes *of_block;
} ranging;

static void widen(extremes *range, const double *low, const double *high, size_t count)
{
    for (size_t j = 0; j < count; j++) {
        range->low[j] = MW_MIN(range->low[j], low[j]);
        range->high[j] = MW_MAX(range->high[j], high[j]);
    }
}

static extremes no_extremes(void)
{
    extremes none;
    for (size_t j = 0; j < MW_CHOQUET_MAX_CRITERIA; j++) {
        none.low[j] = INFINITY;
        none.high[j] = -INFINITY;
    }
    return none;
}

static mw_status range_rows(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const ranging *job = argument;
    extremes range = no_extremes();
    for (size_t i = begin; i < end; i++) {
        const double *row = mw_row(job->values, mw_chosen_row(job->rows, i));
        widen(&range, row, row, job->values.n_columns);
    }
    job->of_block[begin / ROWS_PER_BLOCK] = range;
    return MW_OK;
}

static mw_status find_extremes(mw_run *run, mw_matrix values, mw_row_choice rows, extremes *range)
{
    const size_t n_blocks = mw_count_blocks(rows.count, ROWS_PER_BLOCK);
    ranging job = {values, rows};
    MW_NEW_UNSET(run, job.of_block, n_blocks);
    MW_TRY(mw_parallel_for(run, rows.count, ROWS_PER_BLOCK, range_rows, &job));
    *range = no_extremes();
    for (const extremes *own = job.of_block; own < job.of_block + n_blocks; own++)
        widen(range, own->low, own->high, values.n_columns);
    return MW_OK;
}

/* Whether all values lie from 0 to 1, and one reaches `reached`. */
static bool holds_degrees(const extremes *range, size_t count, double reached)
{
    bool is_within = true, is_reached = false;
    for (size_t j = 0; j < count; j++) {
        is_within &= range->low[j] >= 0 && range->high[j] <= 1;
        is_reached |= range->high[j] >= reached;
    }
    return is_within && is_reached;
}

mw_status mw_read_criteria(mw_run *run, const mw_frame *frame, const mw_choquet_options *options,
                           mw_criteria *criteria)
{
    if (frame->n_variables > MW_CHOQUET_MAX_CRITERIA)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has %zu criteria, and the limit is %d, since every subset of them has a "
                       "weight. Choose some with --columns",
                       mw_source_name(frame->data), frame->n_variables, MW_CHOQUET_MAX_CRITERIA);
    const double *values;
    MW_TRY(mw_frame_matrix(run, frame, &values));
    *criteria = (mw_criteria){.names = frame->variable_names,
                              .values = mw_matrix_view(values, frame->n_rows, frame->n_variables),
                              .high = 1};
    for (size_t j = 0; j < frame->n_variables; j++)
        criteria->ideal[j] = criteria->width[j] = NAN;
    MW_TRY(read_costs(run, frame->data, options->cost, criteria));
    mw_labels ideals = {0};
    if (options->ideal)
        MW_TRY(mw_split(run, options->ideal, ',', &ideals));
    for (size_t c = 0; c < ideals.count; c++)
        MW_TRY(read_ideal(run, frame->data, ideals.text[c], criteria));
    extremes range;
    MW_TRY(find_extremes(run, criteria->values, (mw_row_choice){frame->n_rows}, &range));
    /* Small measurements are no degrees, unless given weights say so. */
    criteria->has_common_scale =
        options->scale || holds_degrees(&range, frame->n_variables, options->measure ? 0 : 0.5);
    if (!options->scale)
        return MW_OK;
    MW_TRY(mw_parse_bounds(run, "scale", options->scale, &criteria->low, &criteria->high));
    return check_common_scale(run, frame, criteria);
}

static mw_criterion_scale scale_between(const mw_criteria *criteria, size_t j, double low,
                                        double high)
{
    const double ideal = criteria->ideal[j];
    if (!isnan(criteria->width[j]))
        return (mw_criterion_scale){ideal, criteria->width[j], MW_DECAY};
    if (!isnan(ideal))
        return (mw_criterion_scale){ideal, MW_MAX(ideal - low, high - ideal), MW_PEAK};
    return criteria->is_cost[j] ? (mw_criterion_scale){low, low - high, MW_RAMP}
                                : (mw_criterion_scale){high, high - low, MW_RAMP};
}

mw_status mw_find_scales(mw_run *run, const mw_criteria *criteria, mw_row_choice rows,
                         mw_criterion_scale *scales)
{
    extremes range = {0};
    if (!criteria->has_common_scale)
        MW_TRY(find_extremes(run, criteria->values, rows, &range));
    for (size_t j = 0; j < criteria->names.count; j++)
        scales[j] = criteria->has_common_scale
                        ? scale_between(criteria, j, criteria->low, criteria->high)
                        : scale_between(criteria, j, range.low[j], range.high[j]);
    return MW_OK;
}

/* A criterion that never varied is never met, which leaves the weight to the others. */
static double degree_of(mw_criterion_scale scale, double value)
{
    if (scale.reach == 0)
        return 0;
    const double shortfall = (scale.best - value) / scale.reach;
    if (scale.shape == MW_DECAY)
        return exp(-fabs(shortfall));
    const double degree = 1 - (scale.shape == MW_PEAK ? fabs(shortfall) : shortfall);
    return mw_clamp_to_unit(degree);
}

typedef struct scaling {
    const mw_criterion_scale *scales;
    mw_matrix values, degrees;
    mw_row_choice rows;
} scaling;

static mw_status scale_rows(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const scaling *job = argument;
    for (size_t i = begin; i < end; i++) {
        const double *row = mw_row(job->values, mw_chosen_row(job->rows, i));
        for (size_t j = 0; j < job->values.n_columns; j++)
            mw_row(job->degrees, i)[j] = degree_of(job->scales[j], row[j]);
    }
    return MW_OK;
}

mw_status mw_find_degrees(mw_run *run, const mw_criterion_scale *scales, mw_matrix values,
                          mw_row_choice rows, mw_matrix *degrees)
{
    double *room;
    MW_NEW_UNSET(run, room, mw_times(rows.count, values.n_columns));
    *degrees = mw_matrix_view(room, rows.count, values.n_columns);
    return mw_parallel_for(run, rows.count, ROWS_PER_BLOCK, scale_rows,
                           &(scaling){scales, values, *degrees, rows});
}
