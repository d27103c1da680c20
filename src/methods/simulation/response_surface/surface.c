#include "methods/simulation/response_surface/surface.h"

#include "core/parallel.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

enum { RUNS_PER_BLOCK = 1024 };
enum { RESIDUAL_SS, LEFT_OUT_SS, N_SUMS };

typedef struct assessment {
    const mw_experiment *experiment;
    const mw_surface *surface;
} assessment;

/* The share of a group's mean residual that is put down to the group. */
static double shrinkage(const mw_surface *surface, size_t group)
{
    const double ratio =
        (double)surface->summary.runs_in_group[group] * surface->theta * surface->theta;
    return ratio / (1 + ratio);
}

static mw_status estimate(mw_run *run, mw_surface *surface)
{
    const mw_run_summary *summary = &surface->summary;
    const bool *kept = surface->selection.kept;
    double spread = surface->selection.spread, reml;
    mw_least_squares fit;
    MW_TRY(mw_find_best_spread(run, summary, kept, true, &spread, &reml));
    MW_TRY(mw_fit_at_spread(run, summary, kept, spread, &fit));
    MW_TRY(mw_solve_least_squares(run, &fit, &surface->coefficients, &surface->root));
    surface->theta = mw_theta_of(summary, spread);
    surface->residual_sd = sqrt(mw_residual_ss(&fit) / (double)(summary->n_runs - fit.n_entered));
    surface->loss = summary->n_groups > 0 ? reml : mw_residual_ss(&fit);

    const size_t n_terms = surface->root.n_rows;
    MW_NEW(run, surface->group_effects, summary->group_means.n_rows);
    for (size_t g = 0; g < summary->group_means.n_rows; g++) {
        const double *means = mw_row(summary->group_means, g);
        surface->group_effects[g] =
            shrinkage(surface, g) *
            (means[n_terms] - mw_dot(means, surface->coefficients, n_terms));
    }
    return MW_OK;
}

mw_status mw_estimate_surface(mw_run *run, const mw_experiment *experiment,
                              const mw_response_surface_options *options,
                              const mw_response *response, mw_surface *surface)
{
    *surface = (mw_surface){.response = response, .cv_r2 = NAN, .cv_rmse = NAN};
    MW_TRY(mw_summarise_runs(run, experiment, response, &surface->summary));
    MW_TRY(mw_select_terms(run, experiment, &surface->summary, options, &surface->selection));
    return estimate(run, surface);
}

double mw_fit_run(const mw_experiment *experiment, const mw_surface *surface, size_t i,
                  double *terms)
{
    const size_t n_terms = experiment->term_names.count;
    const int32_t *group = experiment->groups.codes;
    mw_evaluate_terms(experiment->terms, n_terms, mw_row(experiment->points, i), terms);
    return mw_dot(terms, surface->coefficients, n_terms) +
           (group ? surface->group_effects[group[i]] : 0);
}

/* A run's leave-one-out residual is its residual over P_ii, where P = V^-1 - V^-1 X (X'V^-1 X)^-1
 * X'V^-1, which is 1 - leverage without groups. Theta is held at its estimate. */
static mw_status assess_runs(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    const mw_experiment *experiment = ((const assessment *)argument)->experiment;
    const mw_surface *surface = ((const assessment *)argument)->surface;
    const size_t n_terms = experiment->term_names.count;
    mw_matrix terms, whitened;
    double *own_weight;
    MW_NEW_UNSET(run, own_weight, end - begin);
    MW_TRY(mw_scratch_matrix(run, end - begin, n_terms, &terms));
    MW_TRY(mw_scratch_matrix(run, end - begin, surface->root.n_columns, &whitened));
    for (size_t i = begin; i < end; i++) {
        double *row = mw_row(terms, i - begin);
        surface->fitted[i] = mw_fit_run(experiment, surface, i, row);
        own_weight[i - begin] = 1;
        if (!experiment->groups.codes)
            continue;
        const size_t g = (size_t)experiment->groups.codes[i];
        own_weight[i - begin] -= shrinkage(surface, g) / (double)surface->summary.runs_in_group[g];
        mw_add_multiple(-shrinkage(surface, g), mw_row(surface->summary.group_means, g), row,
                        n_terms);
    }
    mw_multiply(MW_A_B, terms, surface->root, whitened);
    for (size_t i = begin; i < end; i++) {
        const double *row = mw_row(whitened, i - begin), observed = surface->response->values[i];
        const double weight = own_weight[i - begin] - mw_dot(row, row, whitened.n_columns);
        const double residual = observed - surface->fitted[i];
        const double error = weight > 1e-8 * own_weight[i - begin] ? residual / weight : NAN;
        surface->left_out[i] = observed - error;
        if (!isnan(observed)) {
            sums[RESIDUAL_SS] += residual * residual;
            sums[LEFT_OUT_SS] += error * error;
        }
    }
    return MW_OK;
}

/* No function of the factors can explain how runs at one setting differ. */
static mw_status compare_with_replicates(mw_run *run, const mw_experiment *experiment,
                                         double residual_ss, mw_surface *surface)
{
    double *counts, *means, pure_ss = 0, pure_df = 0;
    MW_NEW(run, counts, experiment->settings.n_rows);
    MW_NEW(run, means, experiment->settings.n_rows);
    for (size_t i = 0; i < experiment->labels.count; i++) {
        const double value = surface->response->values[i];
        const int32_t setting = experiment->setting[i];
        if (isnan(value))
            continue;
        const double deviation = value - means[setting];
        pure_df += counts[setting]++ > 0;
        means[setting] += deviation / counts[setting];
        pure_ss += deviation * (value - means[setting]);
    }
    surface->ceiling = pure_df > 0 ? 1 - pure_ss / surface->summary.total_ss : NAN;
    const double lack_df = (double)(surface->summary.n_runs - surface->selection.n_kept) - pure_df;
    const bool is_testable = pure_ss > 0 && lack_df > 0 && surface->summary.n_groups == 0 &&
                             experiment->variables.count == experiment->n_factors;
    const double ratio = fmax(residual_ss - pure_ss, 0) / lack_df / (pure_ss / pure_df);
    surface->lack_of_fit_p = is_testable ? gsl_cdf_fdist_Q(ratio, lack_df, pure_df) : NAN;
    return MW_OK;
}

mw_status mw_fit_surface(mw_run *run, const mw_experiment *experiment,
                         const mw_response_surface_options *options, const mw_response *response,
                         mw_surface *surface)
{
    const size_t n_runs = experiment->labels.count;
    double sums[N_SUMS];
    MW_TRY(mw_estimate_surface(run, experiment, options, response, surface));
    MW_NEW_UNSET(run, surface->fitted, n_runs);
    MW_NEW_UNSET(run, surface->left_out, n_runs);
    MW_TRY(mw_parallel_sum(run, n_runs, RUNS_PER_BLOCK, assess_runs,
                           &(assessment){experiment, surface}, N_SUMS, sums));
    surface->r2 = fmax(0, 1 - sums[RESIDUAL_SS] / surface->summary.total_ss);
    surface->loo_r2 = 1 - sums[LEFT_OUT_SS] / surface->summary.total_ss;
    return compare_with_replicates(run, experiment, sums[RESIDUAL_SS], surface);
}
