#include "methods/clustering/ward/input.h"

#include "core/dictionary.h"
#include "core/totals.h"

#include <math.h>

static mw_status check_options(mw_run *run, const mw_ward_options *options, bool has_proximities)
{
    const bool has_counts = options->distance == MW_WARD_CHI_SQUARE;
    const char *conflict = NULL;
    if (has_proximities && (options->distance != MW_WARD_DISTANCE_UNSAID || options->standardise))
        conflict = "--distance and --standardise apply to a table of values, not to proximities";
    else if (!has_proximities && (options->squared || options->symmetrise))
        conflict = "--squared and --symmetrise apply to a matrix read with --proximity";
    else if (options->squared && options->common.proximity == MW_SIMILARITY)
        conflict = "--squared applies to dissimilarities, not to similarities";
    else if (has_counts && options->standardise)
        conflict = "--standardise does not go with --distance chi-square, which scales the columns";
    else if (!has_counts && options->cluster == MW_WARD_COLUMNS)
        conflict = "--cluster columns needs a contingency table and --distance chi-square";
    else if (options->cluster == MW_WARD_COLUMNS && options->common.weights)
        conflict = "--weights gives the rows' weights, which does not go with --cluster columns";
    return conflict ? mw_fail(run, MW_BAD_USAGE, "%s. Change one of these options", conflict)
                    : MW_OK;
}

/* Square and symmetric wherever both cells are given, as is a triangle. */
static bool looks_like_proximities(const mw_frame *frame)
{
    const size_t n = MW_MIN(frame->n_rows, frame->n_variables);
    if (n < 3 || MW_MAX(frame->n_rows, frame->n_variables) > n + (frame->n_missing > 0))
        return false;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++) {
            const double a = mw_number_at(&frame->variables[j], i);
            const double b = mw_number_at(&frame->variables[i], j);
            if (fabs(a - b) > 1e-6 * (fabs(a) + fabs(b)))
                return false;
        }
    return true;
}

/* A distance matrix stays one though a pair differs, and its columns are named like its rows. */
static bool names_its_rows(const mw_frame *frame)
{
    bool is_alike = frame->n_rows == frame->n_variables && frame->n_rows > 2;
    for (size_t i = 0; i < frame->n_rows && is_alike; i++)
        is_alike = mw_number_at(&frame->variables[i], i) == 0 &&
                   mw_same_ignoring_case(frame->labels.text[i], frame->variable_names.text[i]);
    return is_alike;
}

/* One column of numbers, after two of text that mostly name the same objects. */
static mw_status looks_like_pairs(mw_run *run, const mw_frame *frame, bool *are_pairs)
{
    const mw_table *table = &frame->data->table;
    *are_pairs = false;
    if (frame->n_variables > 1 || table->n_columns < 3 || table->columns[0].numbers ||
        table->columns[1].numbers)
        return MW_OK;
    const mw_labels second = table->columns[1].levels;
    int32_t *positions;
    size_t n_shared = 0;
    MW_TRY(mw_match_labels(run, second, table->columns[0].levels, &positions));
    for (size_t level = 0; level < second.count; level++)
        n_shared += positions[level] != MW_MISSING_CODE;
    *are_pairs = 2 * n_shared > second.count;
    return MW_OK;
}

static mw_status read_values(mw_run *run, const mw_data *data, const mw_ward_options *options,
                             mw_frame *frame)
{
    MW_TRY(mw_read_frame(run, data, &(mw_frame_rules){.keeps_missing = true}, frame));
    bool are_pairs;
    MW_TRY(looks_like_pairs(run, frame, &are_pairs));
    if (options->distance == MW_WARD_DISTANCE_UNSAID &&
        (are_pairs || looks_like_proximities(frame) || names_its_rows(frame)))
        return mw_fail(run, MW_BAD_DATA,
                       "%s looks like proximities. Say so with --proximity "
                       "dissimilarity or --proximity similarity, or cluster its rows as values "
                       "with --distance euclidean",
                       mw_source_name(data));
    /* Read again for the usual refusal, which names the cell. */
    return frame->n_missing > 0 ? mw_read_frame(run, data, NULL, frame) : MW_OK;
}

static mw_status take_column_shares(mw_run *run, const mw_frame *frame, mw_matrix *shares,
                                    double *totals)
{
    MW_TRY(mw_refuse_negative_cells(run, frame, "a count"));
    MW_TRY(mw_scratch_matrix(run, frame->n_variables, frame->n_rows, shares));
    for (size_t j = 0; j < frame->n_variables; j++) {
        for (size_t i = 0; i < frame->n_rows; i++)
            totals[j] += mw_number_at(&frame->variables[j], i);
        if (totals[j] == 0)
            return mw_fail(run, MW_BAD_DATA,
                           "%s: the column \"%.100s\" holds only zeros, so it has no profile. "
                           "Leave it out with --drop",
                           mw_source_name(frame->data), frame->variable_names.text[j]);
        for (size_t i = 0; i < frame->n_rows; i++)
            mw_row(*shares, j)[i] = mw_number_at(&frame->variables[j], i) / totals[j];
    }
    return MW_OK;
}

/* Profiles, scaled so that their Euclidean distances are the chi-square distances (6). */
static mw_status take_profiles(mw_run *run, const mw_frame *frame, bool of_rows, mw_cases *cases)
{
    if (frame->n_variables < 2)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has only one column of counts, but profiles need several. If it lists "
                       "the cells of a table, give that table with a column for each category, or "
                       "use `manyway ca`, which reads such a list",
                       mw_source_name(frame->data));
    *cases = (mw_cases){.source = mw_source_name(frame->data),
                        .form = of_rows ? MW_CASES_AS_ROW_PROFILES : MW_CASES_AS_COLUMN_PROFILES,
                        .units = {.labels = of_rows ? frame->labels : frame->variable_names},
                        .variables = of_rows ? frame->variable_names : frame->labels,
                        .frame = of_rows ? frame : NULL};
    mw_matrix shares;
    double *masses, total = 0;
    MW_NEW(run, masses, cases->units.labels.count);
    MW_NEW(run, cases->scale, cases->variables.count);
    MW_TRY(mw_refuse_totals(run, frame));
    MW_TRY((of_rows ? mw_take_row_shares : take_column_shares)(run, frame, &shares, masses));
    for (size_t i = 0; i < shares.n_rows; i++)
        total += masses[i] *= mw_weight_at(frame->weights, i);
    for (size_t i = 0; i < shares.n_rows; i++) {
        masses[i] /= total;
        mw_add_multiple(masses[i], mw_row(shares, i), cases->scale, shares.n_columns);
    }
    for (size_t j = 0; j < shares.n_columns; j++)
        cases->scale[j] = cases->scale[j] > 0 ? 1 / sqrt(cases->scale[j]) : 1;
    mw_scale_columns(shares, cases->scale, shares);
    cases->points = (mw_points){shares, masses};
    MW_TRY(mw_add_procedure(run,
                            "The %s' profiles were compared by chi-square distances, and weighted "
                            "by their shares of the total.",
                            of_rows ? "rows" : "columns"));
    return mw_finish_cases(run, cases);
}

mw_status mw_read_ward_cases(mw_run *run, const mw_data *data, const mw_ward_options *options,
                             mw_cases *cases)
{
    const mw_common_options *common = &options->common;
    const bool has_proximities =
        common->proximity != MW_PROXIMITY_UNSAID || common->modes || common->value;
    MW_TRY(check_options(run, options, has_proximities));
    if (has_proximities)
        return mw_read_ward_proximities(run, data, options, cases);
    mw_frame *frame;
    MW_NEW(run, frame, 1);
    MW_TRY(read_values(run, data, options, frame));
    if (options->distance == MW_WARD_CHI_SQUARE)
        return take_profiles(run, frame, options->cluster == MW_WARD_ROWS, cases);
    MW_TRY(mw_record_option(run, (mw_value){"distance", MW_VALUE_TEXT, .text = "euclidean"}));
    return mw_take_cases(run, frame, options->standardise, false, cases);
}
