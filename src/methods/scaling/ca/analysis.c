/* From counts to a result: the dimensions to keep, the statistics and the findings. */
#include "methods/scaling/ca/analysis.h"

#include "core/result.h"
#include "numeric/chi_square.h"
#include "numeric/hull.h"

#include <math.h>

enum { MOST_DIMS_DESCRIBED = 3, POINTS_AT_A_POLE = 3 };

/* The elbow may be the last size of the range, so one more is looked at. */
static mw_status choose_by_elbow(mw_run *run, mw_range range, mw_spectrum *spectrum)
{
    const size_t count = spectrum->n_kept + 1;
    double *sizes, *losses;
    mw_hull hull;
    MW_NEW(run, sizes, count);
    MW_NEW(run, losses, count);
    for (size_t k = 0; k < count; k++) {
        sizes[k] = (double)k;
        losses[k] = 1 - mw_share_of_first(spectrum, k);
    }
    MW_TRY(mw_select_by_hull(run, sizes, losses, count, &hull));
    spectrum->n_kept = MW_MIN(MW_MAX(hull.chosen, (size_t)range.from), (size_t)range.to);
    return mw_add_procedure(run,
                            "The number of dimensions was chosen from %d to %d as the nearest to "
                            "the elbow of the inertia.",
                            range.from, range.to);
}

static mw_status solve(mw_run *run, mw_range *range, mw_ca_analysis *job)
{
    mw_spectrum *spectrum = &job->solution.spectrum;
    const size_t n_dims = (size_t)range->to + (range->from < range->to);
    MW_TRY(mw_solve_correspondence(run, &job->counts, n_dims, &job->solution));
    *range = mw_possible_dims(spectrum, *range);
    if (range->from < range->to)
        return choose_by_elbow(run, *range, spectrum);
    spectrum->n_kept = (size_t)range->to;
    return MW_OK;
}

static void count_cases(const mw_ca_options *options, mw_ca_analysis *job)
{
    const mw_counts *counts = &job->counts;
    for (size_t j = 0; counts->variable_of && j < counts->cells.n_columns; j++)
        if (!counts->is_supplementary[MW_COLUMNS][j])
            job->n_variables = (size_t)counts->variable_of[j] + 1;
    job->n_cases = options->sample_size.given ? options->sample_size.value
                   : counts->are_frequencies
                       ? job->solution.total / (double)MW_MAX(job->n_variables, 1)
                       : counts->effective_size;
}

static mw_status test_independence(mw_run *run, const mw_ca_analysis *job)
{
    const size_t *n_active = job->solution.n_active;
    const size_t df = (n_active[MW_ROWS] - 1) * (n_active[MW_COLUMNS] - 1);
    const double chi2 = job->n_cases * job->solution.spectrum.total;
    const double p = mw_chi_square_test(chi2, (double)df);
    MW_TRY(mw_add_number(run, "chi2", chi2));
    MW_TRY(mw_add_count(run, "df", df));
    /* With fewer cases than this to a cell, the statistic is far from chi-square. */
    if (!isfinite(p) || job->n_cases < (double)df)
        return MW_OK;
    MW_TRY(mw_add_number(run, "p", p));
    if (p < 0.05)
        return MW_OK;
    return mw_warn(run,
                   "Rows and columns may well be independent (chi-square %.4g on %zu degrees of "
                   "freedom, p = %.2f), so the map may show only noise.",
                   chi2, df, p);
}

/* Greenacre's adjustment counts only the inertia between different variables. */
static mw_status adjust_shares(mw_run *run, const mw_ca_analysis *job)
{
    const mw_spectrum *spectrum = &job->solution.spectrum;
    const double q = (double)job->n_variables, ratio = q / (q - 1);
    const double between = ratio * (job->solution.fourth_powers - spectrum->total / q);
    if (!(between > 1e-12))
        return MW_OK;
    double *shares, fit = 0;
    MW_NEW(run, shares, spectrum->n_values);
    for (size_t k = 0; k < spectrum->n_values; k++) {
        const double excess = ratio * fmax(spectrum->values[k] * spectrum->values[k] - 1 / q, 0);
        shares[k] = excess * excess / between;
        fit += k < spectrum->n_kept ? shares[k] : 0;
    }
    MW_TRY(mw_add_column(run, "adjusted_share", shares, 1));
    MW_TRY(mw_add_number(run, "adjusted_fit", fmin(fit, 1)));
    return mw_add_finding(run,
                          "Such shares are always low in a multiple analysis. Of the association "
                          "between the variables, the map holds %.3g%% (Greenacre's adjustment).",
                          100 * fit);
}

/* The points that contribute most on one side of the origin, and more than they would by chance. */
static mw_status name_pole(mw_run *run, const mw_ca_analysis *job, mw_side side, size_t k,
                           double sign, const char **names)
{
    const mw_cloud *cloud = &job->solution.clouds[side];
    const char *text[POINTS_AT_A_POLE];
    size_t count = 0;
    for (double bound = INFINITY; count < POINTS_AT_A_POLE; count++) {
        double best = count == 0 ? 0 : 1 / sqrt((double)job->solution.n_active[side]);
        text[count] = NULL;
        for (size_t i = 0; i < cloud->count; i++) {
            const double pull = sign * sqrt(cloud->mass[i]) * mw_row(cloud->standard, i)[k];
            if (pull > best && pull < bound) {
                best = pull;
                text[count] = job->counts.labels[side].text[i];
            }
        }
        if (!text[count])
            break;
        bound = best;
    }
    return mw_list_in_words(run, (mw_labels){count, text}, POINTS_AT_A_POLE, names);
}

static mw_status describe_dimension(mw_run *run, const mw_ca_analysis *job, size_t k)
{
    const mw_spectrum *spectrum = &job->solution.spectrum;
    const double share = 100 * spectrum->values[k] * spectrum->values[k] / spectrum->total;
    const char *low[2], *high[2];
    for (mw_side side = MW_ROWS; side <= MW_COLUMNS; side++) {
        MW_TRY(name_pole(run, job, side, k, -1, &low[side]));
        MW_TRY(name_pole(run, job, side, k, 1, &high[side]));
    }
    if (job->n_variables)
        return mw_add_finding(run, "Dimension %zu (%.3g%%) runs from %s to %s.", k + 1, share,
                              low[MW_COLUMNS], high[MW_COLUMNS]);
    return mw_add_finding(run, "Dimension %zu (%.3g%%) runs from %s (with %s) to %s (with %s).",
                          k + 1, share, low[MW_COLUMNS], low[MW_ROWS], high[MW_COLUMNS],
                          high[MW_ROWS]);
}

static mw_status describe_fit(mw_run *run, const mw_ca_analysis *job)
{
    const mw_spectrum *spectrum = &job->solution.spectrum;
    const size_t *n_active = job->solution.n_active, n_dims = spectrum->n_kept;
    const char *subject;
    MW_TRY(job->n_variables ? mw_format(run, &subject, "the %zu categories of %zu variables",
                                        n_active[MW_COLUMNS], job->n_variables)
                            : mw_format(run, &subject, "%zu rows and %zu columns",
                                        n_active[MW_ROWS], n_active[MW_COLUMNS]));
    MW_TRY(mw_add_finding(
        run, "A map of %s in %zu dimension%s holds %.3g%% of their inertia, which is %.4g.",
        subject, n_dims, mw_plural(n_dims), 100 * mw_share_of_first(spectrum, n_dims),
        spectrum->total));
    MW_TRY(mw_add_procedure(run,
                            "%s correspondence analysis%s placed %s in principal coordinates, "
                            "under the chi-square metric.",
                            job->n_variables ? "Multiple" : "Simple",
                            job->n_variables ? " of the indicator matrix" : "", subject));
    if (spectrum->values[0] < 1 - 1e-9)
        return MW_OK;
    return mw_warn(run, "The table falls into disconnected blocks that share no row or column, and "
                        "a dimension with a singular value of 1 only tells these apart. Analyse "
                        "each block by itself, or make a small one supplementary.");
}

static mw_status report(mw_run *run, const mw_ca_analysis *job, mw_range tried)
{
    const mw_spectrum *spectrum = &job->solution.spectrum;
    MW_TRY(mw_add_number(run, "inertia", spectrum->total));
    MW_TRY(mw_report_ca_points(run, job));
    MW_TRY(mw_report_spectrum(run, spectrum, tried));
    if (job->n_variables)
        MW_TRY(adjust_shares(run, job));
    if (job->n_cases > 0)
        MW_TRY(mw_add_number(run, "n", job->n_cases));
    if (job->n_cases > 0 && !job->n_variables)
        MW_TRY(test_independence(run, job));
    for (size_t k = 0; k < MW_MIN(spectrum->n_kept, MOST_DIMS_DESCRIBED); k++)
        MW_TRY(describe_dimension(run, job, k));
    MW_TRY(mw_add_scree_plot(run, spectrum, "inertia"));
    return mw_save_ca_model(run, job);
}

mw_status mw_analyse_correspondence(mw_run *run, const mw_data *data, const void *options)
{
    const mw_ca_options *asked = options;
    const mw_count_rules rules = {asked->multiple,
                                  asked->as_counts,
                                  {asked->supplementary_rows, asked->supplementary_columns}};
    mw_ca_analysis job = {0};
    mw_range range = {0};
    MW_TRY(mw_read_dims(run, asked->dims, &range));
    MW_TRY(mw_read_counts(run, data, &rules, &job.counts));
    MW_TRY(mw_find_trajectories(run, asked->ordered, &job));
    MW_TRY(solve(run, &range, &job));
    count_cases(asked, &job);
    MW_TRY(describe_fit(run, &job));
    if (run->common->bootstrap > 0)
        MW_TRY(mw_bootstrap_ca(run, &job));
    return report(run, &job, range);
}
