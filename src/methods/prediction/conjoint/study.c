#include "methods/prediction/conjoint/study.h"

#include "core/keys.h"
#include "core/result.h"
#include "numeric/order.h"

#include <math.h>
#include <string.h>

static double fingerprint(const double *terms, size_t count)
{
    double sum = 0;
    for (size_t j = 0; j < count; j++)
        sum += terms[j] / (M_PI + (double)j);
    return sum;
}

mw_status mw_gather_study(mw_run *run, mw_factor respondents, mw_matrix profiles,
                          const mw_column *ratings, mw_standard standard, mw_conjoint_study *study)
{
    const size_t n_respondents = respondents.levels.count;
    mw_keyed *rated;
    size_t count = 0, *next;
    *study = (mw_conjoint_study){.respondents = respondents.levels};
    MW_NEW(run, study->start, n_respondents + 1);
    MW_NEW_UNSET(run, next, n_respondents);
    MW_NEW_UNSET(run, rated, 2 * profiles.n_rows);
    for (size_t i = 0; i < profiles.n_rows; i++) {
        const double *terms = mw_row(profiles, i);
        if (respondents.codes[i] == MW_MISSING_CODE || !terms[0] || isnan(mw_number_at(ratings, i)))
            continue;
        rated[count++] = (mw_keyed){fingerprint(terms, profiles.n_columns), i};
        study->start[respondents.codes[i] + 1]++;
    }
    for (size_t r = 0; r < n_respondents; r++)
        study->start[r + 1] += next[r] = study->start[r];
    mw_sort_keyed(rated, count, rated + count);

    study->n_ratings = count;
    MW_NEW_UNSET(run, study->row, count);
    MW_NEW_UNSET(run, study->ratings, count);
    MW_NEW_UNSET(run, study->fingerprints, count);
    MW_TRY(mw_scratch_matrix(run, count, profiles.n_columns, &study->profiles));
    for (size_t k = 0; k < count; k++) {
        const size_t row = rated[k].index, place = next[respondents.codes[row]]++;
        study->row[place] = (int32_t)row;
        study->ratings[place] = (mw_number_at(ratings, row) - standard.centre) / standard.scale;
        study->fingerprints[place] = rated[k].key;
        memcpy(mw_row(study->profiles, place), mw_row(profiles, row),
               profiles.n_columns * sizeof(double));
    }
    mw_release(run, rated);
    return MW_OK;
}

void mw_predict_ratings(const mw_conjoint_study *study, mw_matrix coefficients, double *predicted)
{
    for (size_t i = 0; i < study->respondents.count; i++)
        for (size_t k = study->start[i]; k < study->start[i + 1]; k++)
            predicted[k] =
                mw_dot(mw_row(study->profiles, k), mw_row(coefficients, i), coefficients.n_columns);
}

static mw_status read_holdout(mw_run *run, const mw_data *data, const char *name,
                              const mw_conjoint_study *study, mw_rating_folds *holdout)
{
    const mw_column *column;
    mw_column marks;
    size_t n_held = 0;
    MW_TRY(mw_find_column(run, data, "holdout", name, &column));
    MW_TRY(mw_parse_column(run, data, column, true, &marks));
    MW_NEW_UNSET(run, holdout->of_rating, study->n_ratings);
    for (size_t k = 0; k < study->n_ratings; k++) {
        const double mark = mw_number_at(&marks, (size_t)study->row[k]);
        if (mark != 0 && mark != 1 && !isnan(mark))
            return mw_fail_at_cell(
                run, data, column, (size_t)study->row[k],
                "is no mark. Give 1 or yes for a holdout, and 0 or no otherwise");
        holdout->of_rating[k] = mark == 1 ? 0 : MW_MISSING_CODE;
        n_held += mark == 1;
    }
    holdout->count = 1;
    if (n_held > 0 && n_held < study->n_ratings)
        return MW_OK;
    return mw_fail(run, MW_BAD_DATA,
                   "%s: \"%.100s\" marks %s of the ratings as holdouts. Mark some with 1 or yes",
                   mw_source_name(data), column->name, n_held ? "all" : "none");
}

/* The attributes that take part in a combination of terms that is zero for every profile. */
static mw_status name_confounded(mw_run *run, const mw_conjoint_coding *coding,
                                 const double *combination, mw_labels *names)
{
    const char **text;
    MW_NEW(run, text, coding->names.count);
    *names = (mw_labels){0, text};
    for (size_t a = 0; a < coding->names.count; a++) {
        const double *part = combination + coding->attributes[a].first_term;
        if (mw_dot(part, part, coding->attributes[a].n_terms) > 1e-8)
            MW_TRY(mw_format(run, &text[names->count++], "\"%.100s\"", coding->names.text[a]));
    }
    return MW_OK;
}

static mw_status check_design(mw_run *run, const mw_data *data, const mw_conjoint_coding *coding,
                              const mw_conjoint_study *study, mw_rating_folds holdout)
{
    const size_t p = coding->n_terms;
    mw_matrix gram, vectors;
    double *values;
    MW_TRY(mw_scratch_matrix(run, p, p, &gram));
    MW_TRY(mw_scratch_matrix(run, p, p, &vectors));
    MW_NEW(run, values, p);
    mw_gram_of_columns(study->profiles, gram);
    for (size_t k = 0; holdout.count > 0 && k < study->n_ratings; k++) {
        const mw_matrix profile = mw_rows(study->profiles, k, k + 1);
        if (holdout.of_rating[k] == 0)
            mw_multiply_add(MW_AT_B, -1, profile, profile, 1, gram);
    }
    MW_TRY(mw_symmetric_eigen(run, gram, values, vectors));
    if (values[p - 1] > 1e-10 * values[0])
        return MW_OK;
    mw_labels names;
    const char *list;
    MW_TRY(name_confounded(run, coding, mw_row(vectors, p - 1), &names));
    MW_TRY(mw_list_in_words(run, names, 8, &list));
    return mw_fail(
        run, MW_BAD_DATA, "%s: the design cannot identify %s, since %s", mw_source_name(data), list,
        names.count == 1 ? "one of its levels has no rating to learn from. Leave out that level "
                           "(--where) or the attribute (--drop)"
                         : "they are confounded: in the rated profiles, some levels follow from "
                           "others. Leave one of them out with --drop or --columns");
}

mw_status mw_read_study(mw_run *run, const mw_data *data, const mw_conjoint_options *options,
                        mw_conjoint_coding *coding, mw_conjoint_study *study,
                        mw_rating_folds *holdout)
{
    mw_labels names;
    MW_TRY(mw_find_attributes(run, data, options, &names));
    const mw_frame_rules rules = {.text_variables = true,
                                  .keeps_doubts = true,
                                  .no_labels = true,
                                  .own_roles = {{"holdout", options->holdout}},
                                  .expected = &names};
    mw_frame frame;
    mw_column ratings;
    mw_factor respondents;
    mw_matrix profiles;
    MW_TRY(mw_read_frame(run, data, &rules, &frame));
    MW_TRY(mw_read_full_factor(run, frame.data, frame.id,
                               "names no respondent. Give one in every row", &respondents));
    MW_TRY(mw_column_as_numbers(run, frame.data, frame.target, &ratings));
    MW_TRY(mw_choose_coding(run, &frame, options, coding));
    MW_TRY(mw_find_standard(run, &ratings, frame.n_rows, &coding->rating));
    MW_TRY(mw_code_profiles(run, &frame, coding, &profiles));
    MW_TRY(mw_gather_study(run, respondents, profiles, &ratings, coding->rating, study));
    mw_release(run, profiles.values);
    if (study->n_ratings == 0 || !(coding->rating.scale > 0))
        return mw_fail(run, MW_BAD_DATA,
                       "%s: \"%.100s\" holds no ratings of complete profiles that differ, so there "
                       "are no preferences to find. Check --target and --columns",
                       mw_source_name(data), ratings.name);
    const size_t n_left_out = frame.n_rows - study->n_ratings;
    if (n_left_out > 0)
        MW_TRY(mw_warn(run, "Left out %zu row%s with an empty rating or attribute.", n_left_out,
                       mw_plural(n_left_out)));
    *holdout = (mw_rating_folds){0};
    if (options->holdout)
        MW_TRY(read_holdout(run, frame.data, options->holdout, study, holdout));
    return check_design(run, data, coding, study, *holdout);
}
