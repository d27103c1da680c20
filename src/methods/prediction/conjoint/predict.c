/* Ratings of new profiles, part-worths of new respondents, and shares of competing products. */
#include "core/dictionary.h"
#include "methods/prediction/conjoint/solution.h"
#include "numeric/saved_matrix.h"

#include <math.h>

enum { MOST_COMPETITORS = 1000 };

typedef enum basis { FITTED_RESPONDENT, OWN_RATINGS, WHOLE_MARKET } basis;

typedef struct prediction {
    mw_conjoint_coding coding;
    mw_labels known;
    mw_matrix coefficients; /* of the known respondents */
    mw_populations draws;

    mw_frame frame;
    mw_matrix profiles;
    const double **of_row; /* the coefficients that predict each row */
    int32_t *basis;
} prediction;

static mw_status load_model(mw_run *run, prediction *job)
{
    MW_TRY(mw_load_coding(run, &job->coding));
    MW_TRY(mw_get_labels_part(run, "respondents", &job->known));
    const size_t p = job->coding.n_terms, width = mw_population_width(p);
    mw_part draws = {"populations", MW_DOUBLES, 3, {0, 0, width}, NULL};
    MW_TRY(mw_get_matrix(run, "coefficients", job->known.count, p, &job->coefficients));
    MW_TRY(mw_get_part(run, &draws));
    const size_t count = draws.extent[0], k = draws.extent[1];
    if (count == 0 || k == 0 || k > MW_CONJOINT_MOST_CLASSES || job->known.count == 0)
        return mw_fail_damaged_model(run, draws.name);
    job->draws = (mw_populations){count, k, mw_matrix_view(draws.values, count * k, width)};
    return MW_OK;
}

static mw_status start_from_the_market(mw_run *run, prediction *job)
{
    const mw_matrix all = job->coefficients;
    double *mean;
    MW_NEW(run, mean, all.n_columns);
    for (size_t i = 0; i < all.n_rows; i++)
        mw_add_multiple(1 / (double)all.n_rows, mw_row(all, i), mean, all.n_columns);
    MW_NEW(run, job->of_row, job->frame.n_rows);
    MW_NEW(run, job->basis, job->frame.n_rows);
    for (size_t row = 0; row < job->frame.n_rows; row++) {
        job->of_row[row] = mean;
        job->basis[row] = WHOLE_MARKET;
    }
    return MW_OK;
}

/* Splits the rows between the model's respondents and new ones, which are numbered afresh. */
static mw_status sort_respondents(mw_run *run, const prediction *job, mw_factor *known,
                                  mw_factor *fresh)
{
    mw_factor seen;
    mw_labels seen_spelt, known_spelt;
    int32_t *place, *number, *known_codes, *fresh_codes;
    const char **names;
    MW_TRY(mw_column_as_factor(run, job->frame.data, job->frame.id, &seen));
    MW_TRY(mw_respell_numbers(run, seen.levels, &seen_spelt));
    MW_TRY(mw_respell_numbers(run, job->known, &known_spelt));
    MW_TRY(mw_match_labels(run, seen_spelt, known_spelt, &place));
    MW_NEW(run, number, seen.levels.count);
    MW_NEW(run, names, seen.levels.count);
    MW_NEW(run, known_codes, job->frame.n_rows);
    MW_NEW(run, fresh_codes, job->frame.n_rows);
    *known = (mw_factor){.codes = known_codes, .levels = job->known};
    *fresh = (mw_factor){.codes = fresh_codes, .levels = {0, names}};
    for (size_t i = 0; i < seen.levels.count; i++) {
        number[i] = place[i] == MW_MISSING_CODE ? (int32_t)fresh->levels.count++ : MW_MISSING_CODE;
        if (place[i] == MW_MISSING_CODE)
            names[number[i]] = seen.levels.text[i];
    }
    for (size_t row = 0; row < job->frame.n_rows; row++) {
        const int32_t code = seen.codes[row];
        known_codes[row] = code == MW_MISSING_CODE ? code : place[code];
        fresh_codes[row] = code == MW_MISSING_CODE ? code : number[code];
    }
    return MW_OK;
}

static mw_status score_known(mw_run *run, const prediction *job, mw_factor known,
                             const mw_column *ratings)
{
    mw_conjoint_study study;
    mw_rating_folds all = {.count = 1};
    double *predicted;
    MW_TRY(mw_gather_study(run, known, job->profiles, ratings, job->coding.rating, &study));
    MW_NEW(run, all.of_rating, study.n_ratings);
    MW_NEW(run, predicted, study.n_ratings);
    mw_predict_ratings(&study, job->coefficients, predicted);
    return mw_report_holdout(run, mw_score_holdout(&study, all, predicted),
                             job->coding.rating.scale);
}

static mw_status learn_fresh(mw_run *run, const prediction *job, mw_factor fresh,
                             const mw_column *ratings)
{
    mw_conjoint_study study;
    mw_conjoint_panel panel;
    mw_individuals individuals;
    MW_TRY(mw_gather_study(run, fresh, job->profiles, ratings, job->coding.rating, &study));
    if (study.n_ratings == 0)
        return MW_OK;
    MW_TRY(mw_build_panel(run, &study, (mw_rating_folds){0}, 0, &panel));
    MW_TRY(mw_infer_individuals(run, &panel, job->draws, false, &individuals));
    for (size_t row = 0; row < job->frame.n_rows; row++) {
        const int32_t i = fresh.codes[row];
        if (i != MW_MISSING_CODE && study.start[i + 1] > study.start[i]) {
            job->of_row[row] = mw_row(individuals.coefficients, (size_t)i);
            job->basis[row] = OWN_RATINGS;
        }
    }
    MW_TRY(
        mw_add_individual_tables(run, &job->coding, fresh.levels, &individuals, &(mw_classes){0}));
    return mw_add_finding(run, "Estimated the part-worths and classes of %zu new respondent%s.",
                          panel.count, mw_plural(panel.count));
}

static mw_status use_respondents(mw_run *run, const prediction *job)
{
    mw_factor known, fresh;
    mw_column ratings;
    MW_TRY(sort_respondents(run, job, &known, &fresh));
    for (size_t row = 0; row < job->frame.n_rows; row++)
        if (known.codes[row] != MW_MISSING_CODE) {
            job->of_row[row] = mw_row(job->coefficients, (size_t)known.codes[row]);
            job->basis[row] = FITTED_RESPONDENT;
        }
    if (!job->frame.target)
        return MW_OK;
    MW_TRY(mw_column_as_numbers(run, job->frame.data, job->frame.target, &ratings));
    MW_TRY(score_known(run, job, known, &ratings));
    return learn_fresh(run, job, fresh, &ratings);
}

static mw_status add_predictions(mw_run *run, const prediction *job)
{
    const mw_standard rating = job->coding.rating;
    double *predicted;
    size_t n_incomplete = 0;
    MW_NEW(run, predicted, job->frame.n_rows);
    for (size_t row = 0; row < job->frame.n_rows; row++) {
        const double *terms = mw_row(job->profiles, row);
        const double utility = mw_dot(terms, job->of_row[row], job->profiles.n_columns);
        predicted[row] = terms[0] ? rating.centre + rating.scale * utility : NAN;
        n_incomplete += !terms[0];
    }
    MW_TRY(mw_begin_labelled_table(run, "predictions", job->frame.labels));
    MW_TRY(mw_add_column_with_gaps(run, "prediction", predicted, 1));
    MW_TRY(mw_add_text_column(run, "basis", job->basis,
                              MW_LABELS_OF("fitted respondent", "own ratings", "whole market")));
    if (n_incomplete > 0)
        MW_TRY(mw_warn(run, "%zu row%s with an empty attribute got no prediction.", n_incomplete,
                       mw_plural(n_incomplete)));
    const size_t count = job->frame.n_rows - n_incomplete;
    return mw_add_finding(run, "Predicted %zu rating%s.", count, mw_plural(count));
}

/* Adds one respondent's choice. Under an infinite `sharpness`, the best products share it. */
static void add_choice(const double *utilities, size_t count, double sharpness, double *weights,
                       double *shares)
{
    double best = -INFINITY, total = 0;
    for (size_t j = 0; j < count; j++)
        best = fmax(best, utilities[j]);
    for (size_t j = 0; j < count; j++)
        total += weights[j] = utilities[j] == best ? 1 : exp(sharpness * (utilities[j] - best));
    mw_add_multiple(1 / total, weights, shares, count);
}

/* The logit rule's Gumbel errors have the standard deviation of the model's. */
static mw_status add_shares(mw_run *run, const prediction *job)
{
    const size_t count = job->frame.n_rows, n = job->known.count;
    const double sharpness[] = {INFINITY, M_PI / (sqrt(6) * mw_error_sd(job->draws))};
    const char *const names[] = {"share", "logit_share"};
    double *utilities, *weights;
    mw_matrix shares;
    MW_NEW(run, utilities, count);
    MW_NEW(run, weights, count);
    MW_TRY(mw_scratch_matrix(run, MW_COUNT(names), count, &shares));
    for (size_t i = 0; i < n; i++) {
        MW_TRY(mw_poll(run));
        for (size_t j = 0; j < count; j++) {
            const double *terms = mw_row(job->profiles, j);
            utilities[j] = terms[0]
                               ? mw_dot(terms, mw_row(job->coefficients, i), job->coding.n_terms)
                               : -INFINITY;
        }
        for (size_t rule = 0; rule < shares.n_rows; rule++)
            add_choice(utilities, count, sharpness[rule], weights, mw_row(shares, rule));
    }
    for (size_t rule = 0; rule < shares.n_rows; rule++) {
        for (size_t j = 0; j < count; j++)
            weights[j] = mw_row(job->profiles, j)[0] ? mw_row(shares, rule)[j] / (double)n : NAN;
        MW_TRY(mw_add_column_with_gaps(run, names[rule], weights, 1));
    }
    return mw_add_view(
        run, &(mw_view){.kind = "bars",
                        .title = "Shares of the products",
                        .caption = "How the fitted respondents would divide among these products, "
                                   "by first choice and by the logit rule.",
                        .tables = MW_LABELS_OF("predictions"),
                        .settings = MW_SETTINGS({"value", .text = "share,logit_share"},
                                                {"sort", .text = "descending"},
                                                {"x-title", .text = "Share"})});
}

mw_status mw_predict_conjoint(mw_run *run, const mw_data *data, const void *options)
{
    (void)options;
    prediction job = {0};
    MW_TRY(load_model(run, &job));
    const mw_frame_rules rules = {
        .text_variables = true, .keeps_doubts = true, .expected = &job.coding.names};
    MW_TRY(mw_read_frame(run, data, &rules, &job.frame));
    MW_TRY(mw_code_profiles(run, &job.frame, &job.coding, &job.profiles));
    MW_TRY(start_from_the_market(run, &job));

    /* Labels that the frame found by itself name products, not respondents. */
    const mw_labels id = mw_result_role(run->fitted, "id");
    const mw_column *named = NULL;
    if (id.count == 1)
        MW_TRY(mw_look_up_column(run, job.frame.data, id.text[0], &named));
    const bool has_respondents = named || run->common->id;
    if (has_respondents)
        MW_TRY(use_respondents(run, &job));
    MW_TRY(add_predictions(run, &job));
    if (has_respondents)
        return MW_OK;
    return job.frame.n_rows <= MOST_COMPETITORS
               ? add_shares(run, &job)
               : mw_warn(run, "Shares are given for up to %d products.", MOST_COMPETITORS);
}
