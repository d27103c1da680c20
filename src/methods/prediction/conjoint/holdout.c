#include "methods/prediction/conjoint/holdout.h"

#include "core/driver.h"
#include "core/result.h"
#include "methods/prediction/classifier/folds.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { LONGEST_TEAM = 48, FEWEST_TEAMS = 6, TRIAL_SWEEPS_DIVISOR = 5, TRIAL_SAVED_DRAWS = 40 };
enum { FEWEST_MEMBERS = 3 };

static size_t count_ratings(const mw_conjoint_study *study, size_t respondent)
{
    return study->start[respondent + 1] - study->start[respondent];
}

/* Respondents of one design hold out the same profiles in teams, and so still share their
 * factorisations. Each respondent's team is named after its leader. */
static void form_teams(const mw_conjoint_panel *panel, int32_t *leader)
{
    const size_t longest = MW_MIN(LONGEST_TEAM, panel->count / FEWEST_TEAMS);
    for (size_t place = 0, first = 0; place < panel->count; place++) {
        if (place - first >= longest || panel->design[place] != panel->design[first])
            first = place;
        leader[panel->respondent[place]] = panel->respondent[first];
    }
}

mw_status mw_deal_ratings(mw_run *run, const mw_conjoint_study *study,
                          const mw_conjoint_panel *panel, size_t n_folds, mw_rating_folds *folds)
{
    int32_t *leader, *strata, *dealt;
    mw_fold_plan plan = {.n_rows = study->n_ratings, .n_folds = n_folds, .n_repeats = 1};
    MW_NEW(run, leader, panel->count);
    MW_NEW(run, strata, study->n_ratings);
    MW_NEW(run, dealt, study->n_ratings);
    form_teams(panel, leader);
    for (size_t i = 0; i < panel->count; i++)
        for (size_t k = study->start[i]; leader[i] == (int32_t)i && k < study->start[i + 1]; k++) {
            strata[k] = (int32_t)i;
            dealt[plan.n_dealt++] = (int32_t)k;
        }
    plan.strata = strata;
    plan.dealt = dealt;
    mw_folds of_leaders;
    MW_TRY(mw_deal_folds(run, plan, &of_leaders));
    folds->count = of_leaders.n_folds;
    MW_NEW(run, folds->of_rating, study->n_ratings);
    for (size_t i = 0; i < panel->count; i++)
        for (size_t k = 0; k < count_ratings(study, i); k++)
            folds->of_rating[study->start[i] + k] = of_leaders.of_row[study->start[leader[i]] + k];
    return MW_OK;
}

/* A hit is a set whose best-predicted profile has the highest rating, alone or tied. */
static void score_choice(const mw_conjoint_study *study, size_t respondent, const int32_t *fold_of,
                         int32_t fold, const double *predicted, mw_holdout_score *score)
{
    size_t size = 0, n_best = 0, favourite = 0;
    double best = -INFINITY;
    for (size_t k = study->start[respondent]; k < study->start[respondent + 1]; k++) {
        if (fold_of[k] != fold)
            continue;
        const double rating = study->ratings[k];
        favourite = size++ == 0 || predicted[k] > predicted[favourite] ? k : favourite;
        n_best = rating > best ? 1 : n_best + (rating == best);
        best = fmax(best, rating);
        score->rmse += (predicted[k] - rating) * (predicted[k] - rating);
    }
    score->n_ratings += size;
    if (n_best == size)
        return;
    score->n_choices++;
    score->hit_rate += study->ratings[favourite] == best;
    score->chance_rate += (double)n_best / (double)size;
}

mw_holdout_score mw_score_holdout(const mw_conjoint_study *study, mw_rating_folds folds,
                                  const double *predicted)
{
    mw_holdout_score score = {0};
    for (size_t i = 0; i < study->respondents.count; i++)
        for (size_t fold = 0; fold < folds.count; fold++)
            score_choice(study, i, folds.of_rating, (int32_t)fold, predicted, &score);
    score.rmse = score.n_ratings ? sqrt(score.rmse / (double)score.n_ratings) : NAN;
    score.hit_rate = score.n_choices ? score.hit_rate / (double)score.n_choices : NAN;
    score.chance_rate = score.n_choices ? score.chance_rate / (double)score.n_choices : NAN;
    return score;
}

mw_status mw_report_holdout(mw_run *run, mw_holdout_score score, double rating_scale)
{
    if (score.n_ratings == 0)
        return MW_OK;
    const char *choices = "";
    MW_TRY(mw_add_number(run, "holdout_rmse", score.rmse * rating_scale));
    if (score.n_choices > 0) {
        MW_TRY(mw_add_number(run, "holdout_hit_rate", score.hit_rate));
        MW_TRY(mw_add_number(run, "holdout_chance_rate", score.chance_rate));
        MW_TRY(mw_format(run, &choices,
                         ", and a respondent's favourite among them in %.0f%% of cases (by chance: "
                         "%.0f%%)",
                         100 * score.hit_rate, 100 * score.chance_rate));
    }
    if (score.rmse >= 1)
        MW_TRY(mw_warn(
            run,
            "The part-worths predict held-out ratings no better than the mean of all ratings does "
            "(RMSE %.3g against %.3g). So the differences between respondents, and shares, are "
            "mostly noise: rely only on the market's part-worths whose intervals exclude 0.",
            score.rmse * rating_scale, rating_scale));
    return mw_add_finding(run,
                          "The ratings of held-out profiles are predicted with an RMSE of %.3g%s.",
                          score.rmse * rating_scale, choices);
}

typedef struct trying {
    const mw_conjoint_study *study;
    mw_rating_folds folds;
    mw_conjoint_panel whole;
    mw_chain_plan plan;
    mw_size_trial *trials;
} trying;

/* p(held out | rest) is the mean over the draws of p(all) / p(rest). */
static double log_density_of(mw_matrix of_all, mw_matrix of_rest, size_t respondent)
{
    double highest = -INFINITY, sum = 0;
    for (size_t draw = 0; draw < of_all.n_rows; draw++) {
        const double term = mw_row(of_all, draw)[respondent] - mw_row(of_rest, draw)[respondent];
        sum = term > highest ? sum * exp(highest - term) + 1 : sum + exp(term - highest);
        highest = fmax(highest, term);
    }
    return highest + log(sum / (double)of_all.n_rows);
}

/* Gives each rating's prediction, each respondent's log density, and the smallest class's size. */
static mw_status try_fold(mw_run *run, const void *problem, size_t number, mw_bytes *output)
{
    const trying *job = problem;
    const mw_conjoint_study *study = job->study;
    mw_chain_plan plan = job->plan;
    plan.n_classes = job->trials[number / job->folds.count].n_classes;
    mw_conjoint_panel rest;
    mw_conjoint_posterior posterior;
    mw_individuals of_rest, of_all;
    MW_TRY(mw_build_panel(run, study, job->folds, (int32_t)(number % job->folds.count), &rest));
    MW_TRY(mw_sample_posterior(run, &rest, plan, &posterior));
    MW_TRY(mw_infer_individuals(run, &rest, posterior.saved, true, &of_rest));
    MW_TRY(mw_infer_individuals(run, &job->whole, posterior.saved, true, &of_all));
    double *values;
    const size_t count = study->n_ratings + rest.count + 1;
    MW_NEW(run, values, count);
    values[count - 1] =
        (double)rest.count *
        gsl_stats_mean(mw_row(of_rest.memberships, plan.n_classes - 1), 1, rest.count);
    mw_predict_ratings(study, of_rest.coefficients, values);
    for (size_t i = 0; i < rest.count; i++)
        values[study->n_ratings + i] =
            log_density_of(of_all.log_likelihoods, of_rest.log_likelihoods, i);
    *output = (mw_bytes){values, count * sizeof *values};
    return MW_OK;
}

static mw_status gather_fold(mw_run *run, void *state, size_t number, mw_bytes output, bool *enough)
{
    (void)run;
    *enough = false;
    const trying *job = state;
    mw_size_trial *trial = &job->trials[number / job->folds.count];
    const double *values = output.data;
    trial->smallest_class +=
        values[job->study->n_ratings + job->whole.count] / (double)job->folds.count;
    for (size_t k = 0; k < job->study->n_ratings; k++)
        if (job->folds.of_rating[k] == (int32_t)(number % job->folds.count))
            trial->predicted[k] = values[k];
    mw_add_multiple(1, values + job->study->n_ratings, trial->log_densities, job->whole.count);
    return MW_OK;
}

/* An empty class still predicts a little better, as a home for outliers. */
static bool competes(const mw_size_trial *trial)
{
    return trial->smallest_class >= FEWEST_MEMBERS;
}

static mw_status choose_size(mw_run *run, size_t n_respondents, mw_size_trial *trials,
                             size_t n_trials, size_t *chosen)
{
    const double n = (double)n_respondents;
    const mw_size_trial *best = trials;
    double *gaps;
    MW_NEW(run, gaps, n_respondents);
    for (mw_size_trial *trial = trials; trial < trials + n_trials; trial++) {
        trial->log_density = n * gsl_stats_mean(trial->log_densities, 1, n_respondents);
        best = competes(trial) && trial->log_density > best->log_density ? trial : best;
    }
    *chosen = (size_t)(best - trials);
    for (size_t size = n_trials; size-- > 0;) {
        mw_size_trial *trial = &trials[size];
        for (size_t i = 0; i < n_respondents; i++)
            gaps[i] = best->log_densities[i] - trial->log_densities[i];
        trial->shortfall = best->log_density - trial->log_density;
        trial->shortfall_error =
            sqrt(n) * gsl_stats_sd_with_fixed_mean(gaps, 1, n_respondents, trial->shortfall / n);
        if (size < *chosen && (size == 0 || competes(trial)) &&
            trial->shortfall <= trial->shortfall_error)
            *chosen = size;
    }
    return MW_OK;
}

mw_status mw_try_sizes(mw_run *run, const mw_conjoint_study *study, mw_rating_folds folds,
                       mw_chain_plan plan, mw_size_trial *trials, size_t n_trials, size_t *chosen)
{
    const size_t n_draws = MW_MAX(plan.n_draws / TRIAL_SWEEPS_DIVISOR, 1);
    trying job = {study, folds,
                  .plan = {.n_chains = 1,
                           .burn_in = plan.burn_in / 2,
                           .n_draws = n_draws,
                           .n_saved = MW_MIN(n_draws, TRIAL_SAVED_DRAWS)},
                  .trials = trials};
    MW_TRY(mw_build_panel(run, study, (mw_rating_folds){0}, 0, &job.whole));
    for (size_t size = 0; size < n_trials; size++) {
        MW_NEW(run, trials[size].predicted, study->n_ratings);
        MW_NEW(run, trials[size].log_densities, study->respondents.count);
    }
    const mw_tasks tasks = {"folds", 0, n_trials * folds.count, try_fold, &job, .needs_all = true};
    MW_TRY(mw_run_tasks(run, &tasks, gather_fold, &job));
    for (size_t size = 0; size < n_trials; size++)
        trials[size].score = mw_score_holdout(study, folds, trials[size].predicted);
    return choose_size(run, study->respondents.count, trials, n_trials, chosen);
}
