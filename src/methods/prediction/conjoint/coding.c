#include "methods/prediction/conjoint/coding.h"

#include "core/column_lists.h"
#include "core/dictionary.h"
#include "core/memory.h"
#include "core/result.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

/* Time grows with the cube of the number of terms. */
enum { MOST_TERMS = 200, MOST_NUMERIC_LEVELS = 8 };

mw_status mw_find_standard(mw_run *run, const mw_column *column, size_t n_rows,
                           mw_standard *standard)
{
    double *filled;
    size_t count = 0;
    MW_NEW_UNSET(run, filled, n_rows);
    for (size_t i = 0; i < n_rows; i++)
        if (!isnan(mw_number_at(column, i)))
            filled[count++] = mw_number_at(column, i);
    standard->centre = gsl_stats_mean(filled, 1, count);
    standard->scale = gsl_stats_sd_with_fixed_mean(filled, 1, count, standard->centre);
    mw_release(run, filled);
    return MW_OK;
}

static double value_of(const char *level)
{
    double value = NAN;
    mw_parse_number(level, &value);
    return value;
}

/* Numbers of many values are quantities, and 0 and 1, or -1 and 1, are coded already. */
static bool looks_linear(const mw_column *column, mw_labels sorted)
{
    if (!column->numbers || sorted.count != 2)
        return column->numbers && sorted.count > MOST_NUMERIC_LEVELS;
    const double low = value_of(sorted.text[0]);
    return (low == 0 || low == -1) && value_of(sorted.text[1]) == 1;
}

static mw_status read_levels(mw_run *run, const mw_data *data, const mw_column *column,
                             mw_factor *factor)
{
    MW_TRY(mw_column_as_factor(run, data, column, factor));
    return mw_respell_numbers(run, factor->levels, &factor->levels);
}

/* Of more than `most` levels, the first, the last and an even choice between. */
static mw_status list_levels(mw_run *run, const mw_data *data, const mw_column *column, size_t most,
                             mw_labels *levels)
{
    mw_factor factor;
    mw_dictionary distinct = {0};
    int32_t *order;
    MW_TRY(read_levels(run, data, column, &factor));
    MW_TRY(mw_sort_labels(run, factor.levels, &order));
    const size_t n_seen = factor.levels.count, count = MW_MIN(n_seen, most);
    for (size_t level = 0; level < count; level++) {
        const char *text = factor.levels.text[order[level * (n_seen - 1) / MW_MAX(count - 1, 1)]];
        MW_TRY(mw_dictionary_add(run, &distinct, text, strlen(text), &(int32_t){0}));
    }
    *levels = mw_dictionary_labels(&distinct);
    return MW_OK;
}

static mw_status make_linear(mw_run *run, const mw_frame *frame, const mw_column *column,
                             mw_attribute *attribute)
{
    mw_column numeric;
    MW_TRY(mw_column_as_numbers(run, frame->data, column, &numeric));
    numeric.codes = NULL;
    MW_TRY(mw_find_standard(run, &numeric, frame->n_rows, &attribute->standard));
    return list_levels(run, frame->data, &numeric, MOST_NUMERIC_LEVELS, &attribute->levels);
}

static void number_terms(mw_conjoint_coding *coding)
{
    coding->n_terms = 1;
    coding->n_levels = 0;
    for (size_t a = 0; a < coding->names.count; a++) {
        mw_attribute *attribute = &coding->attributes[a];
        attribute->first_term = coding->n_terms;
        attribute->n_terms = mw_is_linear(attribute) ? 1 : MW_MAX(attribute->levels.count, 1) - 1;
        coding->n_terms += attribute->n_terms;
        coding->n_levels += attribute->levels.count;
    }
}

mw_status mw_choose_coding(mw_run *run, const mw_frame *frame, const mw_conjoint_options *options,
                           mw_conjoint_coding *coding)
{
    mw_column_list linear, categorical;
    MW_TRY(mw_find_columns(run, frame->data, "linear", options->linear, &linear));
    MW_TRY(mw_find_columns(run, frame->data, "categorical", options->categorical, &categorical));
    *coding = (mw_conjoint_coding){.names = frame->variable_names};
    MW_NEW(run, coding->attributes, frame->n_variables);
    size_t widest = 0;
    for (size_t a = 0; a < frame->n_variables; a++) {
        const mw_column *column = &frame->variables[a];
        mw_attribute *attribute = &coding->attributes[a];
        MW_TRY(list_levels(run, frame->data, column, frame->n_rows, &attribute->levels));
        if (mw_lists_name(linear, column->name) ||
            (!mw_lists_name(categorical, column->name) && looks_linear(column, attribute->levels)))
            MW_TRY(make_linear(run, frame, column, attribute));
        widest = attribute->levels.count > coding->attributes[widest].levels.count ? a : widest;
    }
    number_terms(coding);
    if (coding->n_terms <= MOST_TERMS)
        return MW_OK;
    return mw_fail(run, MW_BAD_DATA,
                   "%s gives each respondent %zu part-worths to estimate, and the limit is %d; "
                   "\"%.100s\" has %zu levels. Name the attributes with --columns",
                   mw_source_name(frame->data), coding->n_terms, MOST_TERMS,
                   coding->names.text[widest], coding->attributes[widest].levels.count);
}

/* Helmert's contrasts, with a mean square of 1 over the levels. */
static void code_level(const mw_attribute *attribute, size_t level, double *terms)
{
    for (size_t c = level > 0 ? level - 1 : 0; c < attribute->n_terms; c++) {
        const double unit = sqrt((double)attribute->levels.count / (double)((c + 1) * (c + 2)));
        terms[attribute->first_term + c] = c < level ? (double)level * unit : -unit;
    }
}

static void code_value(const mw_attribute *attribute, double value, double *terms)
{
    terms[attribute->first_term] = (value - attribute->standard.centre) / attribute->standard.scale;
}

static mw_status code_linear(mw_run *run, const mw_data *data, const mw_column *column,
                             const mw_attribute *attribute, mw_matrix profiles)
{
    mw_column numeric;
    MW_TRY(mw_column_as_numbers(run, data, column, &numeric));
    for (size_t i = 0; i < profiles.n_rows; i++)
        if (isnan(mw_number_at(&numeric, i)))
            mw_row(profiles, i)[0] = 0;
        else
            code_value(attribute, mw_number_at(&numeric, i), mw_row(profiles, i));
    return MW_OK;
}

static mw_status code_categorical(mw_run *run, const mw_data *data, const mw_column *column,
                                  const mw_attribute *attribute, mw_matrix profiles)
{
    mw_factor seen;
    int32_t *level_of;
    char hint[MW_HINT_SIZE];
    MW_TRY(read_levels(run, data, column, &seen));
    MW_TRY(mw_match_labels(run, seen.levels, attribute->levels, &level_of));
    for (size_t i = 0; i < profiles.n_rows; i++) {
        const int32_t code = seen.codes[i];
        if (code == MW_MISSING_CODE)
            mw_row(profiles, i)[0] = 0;
        else if (level_of[code] != MW_MISSING_CODE)
            code_level(attribute, (size_t)level_of[code], mw_row(profiles, i));
        else
            return mw_fail_at_cell(run, data, column, i, "is not a level that was rated. %s%s",
                                   mw_suggest(seen.levels.text[code], attribute->levels, hint),
                                   column->numbers ? " For other values, fit with --linear." : "");
    }
    return MW_OK;
}

mw_status mw_code_profiles(mw_run *run, const mw_frame *frame, const mw_conjoint_coding *coding,
                           mw_matrix *profiles)
{
    MW_TRY(mw_check_memory(run, 16.0 * (double)frame->n_rows * (double)coding->n_terms,
                           "%zu profiles of %zu terms", frame->n_rows, coding->n_terms));
    MW_TRY(mw_scratch_matrix(run, frame->n_rows, coding->n_terms, profiles));
    for (size_t i = 0; i < frame->n_rows; i++)
        mw_row(*profiles, i)[0] = 1;
    for (size_t a = 0; a < coding->names.count; a++) {
        const mw_attribute *attribute = &coding->attributes[a];
        MW_TRY((mw_is_linear(attribute) ? code_linear : code_categorical)(
            run, frame->data, &frame->variables[a], attribute, *profiles));
    }
    return MW_OK;
}

mw_status mw_code_levels(mw_run *run, const mw_conjoint_coding *coding, mw_matrix *levels,
                         mw_labels *names)
{
    const char **text;
    MW_NEW(run, text, coding->n_levels);
    MW_TRY(mw_scratch_matrix(run, coding->n_levels, coding->n_terms, levels));
    *names = (mw_labels){coding->n_levels, text};
    for (size_t a = 0, row = 0; a < coding->names.count; a++) {
        const mw_attribute *attribute = &coding->attributes[a];
        for (size_t level = 0; level < attribute->levels.count; level++, row++) {
            const char *name = attribute->levels.text[level];
            double *terms = mw_row(*levels, row);
            if (mw_is_linear(attribute))
                code_value(attribute, value_of(name), terms);
            else
                code_level(attribute, level, terms);
            for (size_t j = 0; j < attribute->n_terms; j++)
                terms[attribute->first_term + j] *= coding->rating.scale;
            MW_TRY(mw_format(run, &text[row], "%s: %s", coding->names.text[a], name));
        }
    }
    return MW_OK;
}

static mw_status name_levels_part(mw_run *run, size_t attribute, const char **name)
{
    return mw_format(run, name, "levels-%zu", attribute + 1);
}

mw_status mw_save_coding(mw_run *run, const mw_conjoint_coding *coding)
{
    const size_t count = coding->names.count;
    mw_standard *standards;
    MW_NEW(run, standards, count + 1);
    standards[count] = coding->rating;
    for (size_t a = 0; a < count; a++) {
        const char *name;
        standards[a] = coding->attributes[a].standard;
        MW_TRY(name_levels_part(run, a, &name));
        MW_TRY(mw_add_labels_part(run, name, coding->attributes[a].levels));
    }
    MW_TRY(mw_add_labels_part(run, "attributes", coding->names));
    return mw_add_part(run, &(mw_part){"standards", MW_DOUBLES, 2, {count + 1, 2}, standards});
}

mw_status mw_load_coding(mw_run *run, mw_conjoint_coding *coding)
{
    MW_TRY(mw_get_labels_part(run, "attributes", &coding->names));
    const size_t count = coding->names.count;
    mw_part part = {"standards", MW_DOUBLES, 2, {count + 1, 2}, NULL};
    MW_TRY(mw_get_part(run, &part));
    const mw_standard *standards = part.values;
    coding->rating = standards[count];
    MW_NEW(run, coding->attributes, count);
    for (size_t a = 0; a < count; a++) {
        const char *name;
        coding->attributes[a].standard = standards[a];
        MW_TRY(name_levels_part(run, a, &name));
        MW_TRY(mw_get_labels_part(run, name, &coding->attributes[a].levels));
    }
    number_terms(coding);
    return MW_OK;
}
