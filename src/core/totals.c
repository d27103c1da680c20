#include "core/totals.h"

#include "core/matching.h"
#include "core/text.h"

#include <math.h>

/* A total of rounded figures may be a little off, which counts only under a name such as Total. */
static const double EXACT = 1e-9, ROUNDED = 0.01;

static double tolerance_for(const char *name)
{
    const mw_labels words = MW_LABELS_OF("*total*", "sum", "sums", "all", "*gesamt*", "summe",
                                         "totaal", "margin*", "合計", "計", "総計");
    return mw_matches_any(name, words) ? ROUNDED : EXACT;
}

static double number_or_zero(const mw_column *column, size_t row)
{
    return column->numbers && !isnan(mw_number_at(column, row)) ? mw_number_at(column, row) : 0.0;
}

/* Compares the cells of one row or column with the sums across it, which include them. */
typedef struct comparison {
    double tolerance;
    size_t n_matches;
    bool differs;
} comparison;

static void compare(comparison *c, const mw_column *column, size_t row, double sum)
{
    if (!column->numbers || isnan(mw_number_at(column, row)))
        return;
    const double own = mw_number_at(column, row);
    c->differs |= fabs(2 * own - sum) > c->tolerance * fabs(own);
    c->n_matches += own != 0.0;
}

static bool is_total(const comparison *c)
{
    return !c->differs && c->n_matches >= (c->tolerance == ROUNDED ? 1U : 2U);
}

/* A comparison mostly ends at its first cell, so each sum is taken only when it is needed. */
static mw_status new_sums(mw_run *run, size_t count, double **sums)
{
    MW_NEW_UNSET(run, *sums, count);
    for (size_t i = 0; i < count; i++)
        (*sums)[i] = NAN;
    return MW_OK;
}

static double column_sum(const mw_frame *frame, double *sums, size_t column)
{
    if (isnan(sums[column])) {
        sums[column] = 0;
        for (size_t i = 0; i < frame->n_rows; i++)
            sums[column] += number_or_zero(&frame->variables[column], i);
    }
    return sums[column];
}

static double row_sum(const mw_frame *frame, double *sums, size_t row)
{
    if (isnan(sums[row])) {
        sums[row] = 0;
        for (size_t j = 0; j < frame->n_variables; j++)
            sums[row] += number_or_zero(&frame->variables[j], row);
    }
    return sums[row];
}

static bool is_total_row(const mw_frame *frame, double *sums, size_t row, double tolerance)
{
    comparison c = {.tolerance = tolerance};
    for (size_t j = 0; j < frame->n_variables && !c.differs; j++)
        compare(&c, &frame->variables[j], row, column_sum(frame, sums, j));
    return frame->n_rows > 2 && is_total(&c);
}

static mw_status refuse_row(mw_run *run, const mw_frame *frame, const mw_column *id, size_t row,
                            const char *label, const char *of, const char *keeping)
{
    char place[MW_ROW_NAME_SIZE];
    const char *dropping = "Delete it";
    if (id)
        MW_TRY(mw_format(run, &dropping, "Drop it with --where '%.100s!=%.100s'", id->name, label));
    return mw_fail(run, MW_BAD_DATA,
                   "%s, %s: the row \"%.100s\" is the total of %s, which would distort the "
                   "analysis. %s, or keep it %s",
                   mw_source_name(frame->data), mw_name_row(run, frame->data, row, place), label,
                   of, dropping, keeping);
}

static mw_status refuse_total_column(mw_run *run, const mw_frame *frame)
{
    double *sums = NULL;
    MW_TRY(new_sums(run, frame->n_rows, &sums));
    for (size_t j = 0; j < frame->n_variables && frame->n_variables > 2; j++) {
        const char *name = frame->variable_names.text[j];
        comparison c = {.tolerance = tolerance_for(name)};
        for (size_t i = 0; i < frame->n_rows && !c.differs; i++)
            compare(&c, &frame->variables[j], i, row_sum(frame, sums, i));
        if (is_total(&c))
            return mw_fail(
                run, MW_BAD_DATA,
                "%s: the column \"%.100s\" is the total of the others, which would distort "
                "the analysis. Drop it with --drop '%.100s', or keep it with --keep-totals",
                mw_source_name(frame->data), name, name);
    }
    mw_release(run, sums);
    return MW_OK;
}

/* Whether the rows from `first` to `last` that are not called totals add up to `row`. */
static bool add_up_to(const mw_frame *frame, const bool *is_named, size_t first, size_t last,
                      size_t row)
{
    comparison c = {.tolerance = EXACT};
    for (const mw_column *column = frame->variables;
         column < frame->variables + frame->n_variables && !c.differs; column++) {
        double sum = number_or_zero(column, row);
        for (size_t i = first; i <= last; i++)
            sum += is_named[i] ? 0 : number_or_zero(column, i);
        compare(&c, column, row, sum);
    }
    return is_total(&c);
}

/* Slides a window down the rows, and keeps its sum just within that of `row`. */
static bool is_subtotal(const mw_frame *frame, const bool *is_named, double *sums, size_t row)
{
    const double own = row_sum(frame, sums, row);
    double sum = 0;
    for (size_t first = 0, last = 0; last < frame->n_rows; last++) {
        if (is_named[last] || row_sum(frame, sums, last) == 0)
            continue;
        for (sum += sums[last]; first < last && sum > own * (1 + EXACT); first++)
            sum -= is_named[first] ? 0 : sums[first];
        if (sum > sums[last] && fabs(sum - own) < EXACT * own &&
            add_up_to(frame, is_named, first, last, row))
            return true;
    }
    return false;
}

static mw_status refuse_subtotals(mw_run *run, const mw_frame *frame)
{
    enum { MOST_TRIED = 20 };
    if (!frame->id || frame->id->numbers)
        return MW_OK;
    bool *is_named;
    double *sums = NULL;
    MW_NEW(run, is_named, frame->labels.count);
    MW_TRY(new_sums(run, frame->n_rows, &sums));
    for (size_t i = 0; i < frame->labels.count; i++)
        is_named[i] = tolerance_for(frame->labels.text[i]) == ROUNDED;
    for (size_t i = 0, n_tried = 0; i < frame->labels.count && n_tried < MOST_TRIED; i++) {
        n_tried += is_named[i];
        if (is_named[i] && is_subtotal(frame, is_named, sums, i))
            return refuse_row(run, frame, frame->id, i, frame->labels.text[i], "some others",
                              "with --keep-totals");
    }
    mw_release(run, sums);
    mw_release(run, is_named);
    return MW_OK;
}

/* A column such as N, beside others that add up to 100 in every row. */
static mw_status refuse_base(mw_run *run, const mw_frame *frame)
{
    static const double ROUNDING = 2, LEAST_BASE = 10;
    double *sums = NULL;
    MW_TRY(new_sums(run, frame->n_rows, &sums));
    for (size_t j = 0; j < frame->n_variables && frame->n_variables > 2 && frame->n_rows > 2; j++) {
        const char *name = frame->variable_names.text[j];
        bool is_base = true;
        for (size_t i = 0; i < frame->n_rows && is_base; i++) {
            const double own = number_or_zero(&frame->variables[j], i);
            is_base = own >= LEAST_BASE && fabs(row_sum(frame, sums, i) - own - 100) <= ROUNDING;
        }
        if (is_base)
            return mw_fail(run, MW_BAD_DATA,
                           "%s: the columns add up to 100 without \"%.100s\", which seems to be "
                           "the base of the percentages. Drop it with --drop '%.100s', or keep it "
                           "with --keep-totals",
                           mw_source_name(frame->data), name, name);
    }
    mw_release(run, sums);
    return MW_OK;
}

mw_status mw_refuse_totals(mw_run *run, const mw_frame *frame)
{
    if (run->common->keep_totals)
        return MW_OK;
    double *sums = NULL;
    MW_TRY(new_sums(run, frame->n_variables, &sums));
    for (size_t i = 0; i < frame->n_rows; i++) {
        const char *label = frame->labels.count ? frame->labels.text[i] : "";
        if (is_total_row(frame, sums, i, EXACT) ||
            (is_total_row(frame, sums, i, ROUNDED) && tolerance_for(label) == ROUNDED))
            return refuse_row(run, frame, frame->id, i, label, "the others", "with --keep-totals");
    }
    mw_release(run, sums);
    MW_TRY(refuse_subtotals(run, frame));
    MW_TRY(refuse_total_column(run, frame));
    return refuse_base(run, frame);
}

mw_status mw_refuse_total_level(mw_run *run, const mw_data *data, const char *name,
                                const mw_factor *factor, const double *counts)
{
    if (run->common->keep_totals || factor->levels.count < 3)
        return MW_OK;
    double *sums, all = 0;
    MW_NEW(run, sums, factor->levels.count);
    for (size_t i = 0; i < data->table.n_rows; i++)
        if (factor->codes[i] != MW_MISSING_CODE) {
            sums[factor->codes[i]] += counts[i];
            all += counts[i];
        }
    const double tolerance = all == floor(all) ? EXACT : ROUNDED;
    for (size_t k = 0; k < factor->levels.count; k++) {
        const char *label = factor->levels.text[k];
        if (fabs(2 * sums[k] - all) < tolerance * sums[k] && tolerance_for(label) == ROUNDED)
            return mw_fail(run, MW_BAD_DATA,
                           "%s: \"%.100s\" in \"%.100s\" is the total of the others, which would "
                           "distort the analysis. Drop it with --where '%.100s!=%.100s', or keep "
                           "it with --keep-totals",
                           mw_source_name(data), label, name, name, label);
    }
    return MW_OK;
}

mw_status mw_refuse_total_row(mw_run *run, const mw_frame *frame)
{
    const mw_column *id = frame->id ? frame->id : frame->data->table.columns;
    const size_t last = frame->n_rows - 1;
    if (run->common->keep_totals || !id->codes || id->codes[last] == MW_MISSING_CODE)
        return MW_OK;
    const char *label = id->levels.text[id->codes[last]];
    double *sums = NULL;
    if (tolerance_for(label) == EXACT)
        return MW_OK;
    MW_TRY(new_sums(run, frame->n_variables, &sums));
    const char *keeping =
        mw_has_ability(run, MW_READS_COUNTS) ? "with --keep-totals" : "under another name";
    return is_total_row(frame, sums, last, ROUNDED)
               ? refuse_row(run, frame, id, last, label, "the others", keeping)
               : MW_OK;
}
