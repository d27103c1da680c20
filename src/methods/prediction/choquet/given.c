#include "methods/prediction/choquet/given.h"

#include "core/frame.h"
#include "core/text.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static const char SEPARATORS[] = " +,;|&{}()";
static const double ROUNDING = 1e-6; /* of typed weights */

mw_status mw_name_subset(mw_run *run, mw_labels criteria, size_t subset, const char **name)
{
    size_t size = sizeof "{}";
    for (size_t i = 0; i < criteria.count; i++)
        size += subset >> i & 1 ? strlen(criteria.text[i]) + 1 : 0;
    char *text;
    MW_NEW(run, text, size);
    char *end = text;
    for (size_t i = 0; i < criteria.count; i++)
        if (subset >> i & 1)
            end = stpcpy(stpcpy(end, end == text ? "" : "+"), criteria.text[i]);
    *name = subset ? text : "{}";
    return MW_OK;
}

/* The length of the criterion's name or number with which `text` starts, or 0. The longest name
 * wins, since a name may hold a separator. With fewer than ten criteria, 12 means 1 and 2. */
static size_t match_criterion(const char *text, mw_labels criteria, size_t *criterion)
{
    size_t longest = 0;
    for (size_t i = 0; i < criteria.count; i++) {
        const size_t length = strlen(criteria.text[i]);
        const bool is_better =
            length > longest || (length == longest && strncmp(text, criteria.text[i], length) == 0);
        if (is_better && strncasecmp(text, criteria.text[i], length) == 0 &&
            strchr(SEPARATORS, text[length])) {
            longest = length;
            *criterion = i;
        }
    }
    if (longest > 0)
        return longest;
    size_t number = 0, length = 0;
    while (length < (criteria.count < 10 ? 1U : 2U) && text[length] >= '0' && text[length] <= '9')
        number = 10 * number + (size_t)(text[length++] - '0');
    *criterion = number - 1;
    return number >= 1 && number <= criteria.count ? length : 0;
}

static bool parse_subset(const char *text, mw_labels criteria, size_t *subset)
{
    *subset = 0;
    while (*text) {
        size_t criterion = 0;
        const size_t length = match_criterion(text, criteria, &criterion);
        if (length == 0 && !strchr(SEPARATORS, *text))
            return *subset == 0 &&
                   (mw_same_ignoring_case(text, "none") || mw_same_ignoring_case(text, "empty") ||
                    strcmp(text, "0") == 0 || strcmp(text, "∅") == 0);
        *subset |= length > 0 ? (size_t)1 << criterion : 0;
        text += MW_MAX(length, 1);
    }
    return true;
}

static mw_status find_values(mw_run *run, const mw_data *data, mw_column *values, bool *are_mobius)
{
    const mw_column *weight, *mobius;
    MW_TRY(mw_look_up_column(run, data, "weight", &weight));
    MW_TRY(mw_look_up_column(run, data, "mobius", &mobius));
    if (!mobius)
        MW_TRY(mw_look_up_column(run, data, "möbius", &mobius));
    const mw_column *column = weight ? weight : mobius;
    if (!column || column == data->table.columns)
        return mw_fail(run, MW_BAD_DATA,
                       "%s is no table for --measure. Give it a first column of subsets, such as "
                       "price+quality, and a column named weight or mobius",
                       mw_source_name(data));
    *are_mobius = !weight;
    return mw_column_as_numbers(run, data, column, values);
}

/* Leaves NaN for a subset that the table lacks. */
static mw_status read_rows(mw_run *run, const mw_data *data, const mw_column *values,
                           mw_labels criteria, double *of_subset)
{
    const mw_column *names = data->table.columns;
    mw_factor subsets;
    MW_TRY(mw_column_as_factor(run, data, names, &subsets));
    for (size_t subset = 0; subset < mw_count_subsets(criteria.count); subset++)
        of_subset[subset] = NAN;
    for (size_t i = 0; i < data->table.n_rows; i++) {
        const int32_t code = subsets.codes[i];
        size_t subset = 0;
        char hint[MW_HINT_SIZE];
        if (code != MW_MISSING_CODE && !parse_subset(subsets.levels.text[code], criteria, &subset))
            return mw_fail_at_cell(run, data, names, i,
                                   "is no subset of the criteria. Join their names with +. %s",
                                   mw_suggest(subsets.levels.text[code], criteria, hint));
        if (!isnan(of_subset[subset]))
            return mw_fail_at_cell(run, data, names, i, "repeats a subset. List each one once");
        of_subset[subset] = mw_number_at(values, i);
        if (isnan(of_subset[subset]))
            return mw_fail_at_cell(run, data, values, i, "needs a value. Fill it in");
    }
    return MW_OK;
}

/* What is wrong with a subset's weight, or NULL. */
static const char *find_flaw(const mw_measure *measure, bool is_monotone, size_t subset)
{
    const double weight = measure->weight[subset];
    const bool is_integral = measure->model == MW_CHOQUET_INTEGRAL;
    if (weight < -ROUNDING || weight > 1 + ROUNDING)
        return "weights lie from 0 to 1";
    if (is_integral && subset == 0 && weight > ROUNDING)
        return "a Choquet integral gives the empty set 0";
    if (is_integral && subset == mw_count_subsets(measure->n_criteria) - 1 && weight < 1 - ROUNDING)
        return "a Choquet integral gives all criteria together 1";
    for (size_t bit = 1; is_monotone && bit <= subset; bit *= 2)
        if (measure->weight[subset & ~bit] > weight + ROUNDING)
            return "one of its own subsets has more, so the weights are not monotone";
    return NULL;
}

static mw_status check_weights(mw_run *run, const mw_choquet_options *options, mw_labels criteria,
                               const mw_measure *measure)
{
    const bool is_integral = measure->model == MW_CHOQUET_INTEGRAL;
    const char *source = mw_source_name(options->measure), *name;
    for (size_t subset = 0; subset < mw_count_subsets(criteria.count); subset++) {
        const char *flaw = find_flaw(measure, is_integral || options->monotone, subset);
        if (!flaw && !isnan(measure->weight[subset]))
            continue;
        MW_TRY(mw_name_subset(run, criteria, subset, &name));
        if (!flaw)
            return mw_fail(run, MW_BAD_DATA,
                           "%s has no weight for %.200s. Add it, choose the criteria with "
                           "--columns, or give a column mobius, in which absent subsets are 0",
                           source, name);
        return mw_fail(run, MW_BAD_DATA, "%s: %.200s has the weight %g, but %s. Correct it%s",
                       source, name, measure->weight[subset], flaw,
                       is_integral ? "; --model dnf takes any weights from 0 to 1" : "");
    }
    return MW_OK;
}

mw_status mw_read_measure(mw_run *run, const mw_choquet_options *options, mw_labels criteria,
                          mw_measure *measure)
{
    const size_t all = mw_count_subsets(criteria.count) - 1;
    const mw_data *data;
    mw_column values;
    bool are_mobius;
    double *weight;
    MW_TRY(mw_as_table(run, options->measure, &data));
    MW_TRY(mw_require_cells(run, data));
    MW_TRY(find_values(run, data, &values, &are_mobius));
    MW_NEW_UNSET(run, weight, all + 1);
    MW_TRY(read_rows(run, data, &values, criteria, weight));
    for (size_t subset = 0; subset <= (are_mobius ? all : 0); subset++)
        weight[subset] = isnan(weight[subset]) ? 0 : weight[subset];
    if (are_mobius)
        mw_weights_from_mobius(criteria.count, weight);
    else if (isnan(weight[all]) && options->model == MW_CHOQUET_INTEGRAL)
        weight[all] = 1;
    *measure = (mw_measure){options->model, criteria.count, weight};
    return check_weights(run, options, criteria, measure);
}
