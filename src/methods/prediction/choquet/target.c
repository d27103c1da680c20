#include "methods/prediction/choquet/target.h"

#include "core/result.h"
#include "core/roles.h"

#include <math.h>

enum { MOST_GRADES = 11, MOST_CLASSES = 100 };

mw_status mw_read_scores(mw_run *run, const mw_frame *frame, mw_ordered_target *target)
{
    mw_column numeric;
    int32_t *scored;
    size_t count = 0;
    MW_TRY(mw_column_as_numbers(run, frame->data, frame->target, &numeric));
    MW_NEW_UNSET(run, target->scores, frame->n_rows);
    MW_NEW_UNSET(run, scored, frame->n_rows);
    for (size_t i = 0; i < frame->n_rows; i++) {
        target->scores[i] = mw_number_at(&numeric, i);
        if (!isnan(target->scores[i]))
            scored[count++] = (int32_t)i;
    }
    target->scored = (mw_row_choice){count, scored};
    return MW_OK;
}

/* Whole numbers on a short scale, such as 0 to 10, which repeat. */
static bool holds_grades(const mw_ordered_target *target, double span)
{
    for (size_t i = 0; i < target->scored.count; i++) {
        const double score = target->scores[target->scored.index[i]];
        if (fabs(score) > INT32_MAX || score != (int32_t)score)
            return false;
    }
    return span < MOST_GRADES && (double)target->scored.count >= 2 * (span + 1);
}

/* Fails unless they vary, within --range. */
static mw_status find_span(mw_run *run, const mw_frame *frame, const mw_ordered_target *target,
                           double *span)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < target->scored.count; i++) {
        const size_t row = mw_chosen_row(target->scored, i);
        const double score = target->scores[row];
        if (target->has_range && (score < target->low || score > target->high))
            return mw_fail_at_cell(run, frame->data, frame->target, row,
                                   "lies outside --range %g:%g. Correct it, or widen the range",
                                   target->low, target->high);
        low = MW_MIN(low, score);
        high = MW_MAX(high, score);
    }
    *span = high - low;
    if (*span > 0)
        return MW_OK;
    return mw_fail(run, MW_BAD_DATA,
                   "%s: the target \"%.100s\" %s, so there is nothing to learn. Give rows that "
                   "differ in it, or choose another --target",
                   mw_source_name(frame->data), target->name,
                   target->scored.count ? "has only one class or value" : "is empty");
}

mw_status mw_rank_classes(mw_run *run, const mw_ordered_target *target, mw_row_choice rows,
                          mw_matrix degrees, int32_t **rank)
{
    const size_t n_classes = target->classes.labels.count;
    double *sums, *sizes;
    MW_NEW(run, *rank, n_classes);
    MW_NEW(run, sums, n_classes);
    MW_NEW(run, sizes, n_classes);
    for (size_t i = 0; target->lacks_order && i < rows.count; i++) {
        const int32_t k = target->classes.of_row[mw_chosen_row(rows, i)];
        sizes[k]++;
        for (size_t j = 0; j < degrees.n_columns; j++)
            sums[k] += mw_row(degrees, i)[j];
    }
    for (size_t k = 0; k < n_classes; k++) {
        sums[k] /= MW_MAX(sizes[k], 1);
        for (size_t earlier = 0; earlier < k; earlier++)
            (*rank)[sums[earlier] <= sums[k] ? k : earlier]++;
    }
    return MW_OK;
}

static mw_status score_by_rank(mw_run *run, const mw_criteria *criteria, mw_ordered_target *target)
{
    const mw_classes *classes = &target->classes;
    mw_criterion_scale scales[MW_CHOQUET_MAX_CRITERIA];
    mw_matrix degrees;
    int32_t *rank;
    target->scored = (mw_row_choice){classes->n_known, classes->known};
    MW_TRY(mw_find_scales(run, criteria, target->scored, scales));
    MW_TRY(mw_find_degrees(run, scales, criteria->values, target->scored, &degrees));
    MW_TRY(mw_rank_classes(run, target, target->scored, degrees, &rank));
    mw_release(run, degrees.values);
    MW_NEW_UNSET(run, target->scores, classes->n_rows);
    for (size_t i = 0; i < classes->n_rows; i++)
        target->scores[i] =
            classes->of_row[i] == MW_MISSING_CODE ? NAN : (double)rank[classes->of_row[i]] + 1;
    return MW_OK;
}

static mw_status read_classes(mw_run *run, const mw_frame *frame, const char *order,
                              mw_classes *classes)
{
    MW_TRY(mw_read_classes(run, frame->data, frame->target, (mw_class_rules){.order = order},
                           classes));
    if (classes->labels.count > MOST_CLASSES)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: the target \"%.100s\" has %zu classes, and the limit is %d. Merge "
                       "some, or fit numbers with --task regression",
                       mw_source_name(frame->data), frame->target->name, classes->labels.count,
                       MOST_CLASSES);
    return MW_OK;
}

mw_status mw_read_ordered_target(mw_run *run, const mw_frame *frame,
                                 const mw_choquet_options *options, const mw_criteria *criteria,
                                 mw_ordered_target *target)
{
    *target = (mw_ordered_target){.name = frame->target->name, .has_range = options->range != NULL};
    if (options->range)
        MW_TRY(mw_parse_bounds(run, "range", options->range, &target->low, &target->high));
    bool holds_numbers;
    double span;
    MW_TRY(mw_holds_values(run, frame->data, frame->target, false, &holds_numbers));
    if (options->order && options->task == MW_CHOQUET_REGRESSION)
        return mw_fail(run, MW_BAD_USAGE, "--order is for classes. Leave it out, or --task");
    if (options->order || (!holds_numbers && options->task != MW_CHOQUET_REGRESSION)) {
        target->lacks_order = !options->order;
        MW_TRY(read_classes(run, frame, options->order, &target->classes));
        MW_TRY(score_by_rank(run, criteria, target));
        return find_span(run, frame, target, &span);
    }
    MW_TRY(mw_read_scores(run, frame, target));
    MW_TRY(find_span(run, frame, target, &span));
    if (options->task == MW_CHOQUET_CLASSIFICATION ||
        (options->task == MW_CHOQUET_ANY_TASK && holds_grades(target, span)))
        return read_classes(run, frame, NULL, &target->classes);
    if (target->scored.count == frame->n_rows)
        return MW_OK;
    return mw_warn(run, "The target is empty in %zu of the rows, which the fit leaves out.",
                   frame->n_rows - target->scored.count);
}

double mw_rmse_of_scores(const mw_ordered_target *target, const double *scores, size_t stride)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < target->scored.count; i++) {
        const size_t row = mw_chosen_row(target->scored, i);
        const double error = scores[row * stride] - target->scores[row];
        sum += isnan(error) ? 0 : error * error;
        count += !isnan(error);
    }
    return sqrt(sum / count);
}

double mw_spread_of_scores(const mw_ordered_target *target)
{
    double mean = 0;
    for (size_t i = 0; i < target->scored.count; i++)
        mean += target->scores[mw_chosen_row(target->scored, i)] / (double)target->scored.count;
    return mw_rmse_of_scores(target, &mean, 0);
}
