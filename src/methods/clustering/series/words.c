/* The fit in sentences. */
#include "methods/clustering/series/analysis.h"

static mw_status word_system(mw_run *run, const mw_series_options *options, mw_series_mean system,
                             const char **text)
{
    static const char *const names[] = {
        [MW_MEAN_CONSTANT] = "a constant level", [MW_MEAN_FOURIER] = "Fourier terms",
        [MW_MEAN_SPLINE] = "cubic B-splines",    [MW_MEAN_WAVELET] = "Haar wavelets",
        [MW_MEAN_TRIGONOMETRIC] = "a sine wave", [MW_MEAN_FREE] = "a value for each time"};
    if (system == MW_MEAN_POLYNOMIAL)
        return mw_format(run, text, "a polynomial of degree %d", options->degree.value);
    *text = names[system];
    return options->terms.given ? mw_format(run, text, "%d %s", options->terms.value, *text)
                                : MW_OK;
}

static mw_status word_functional(mw_run *run, const mw_series_options *options, const char **text)
{
    static const char *const covariances[] = {"", "one spherical covariance for all classes",
                                              "one covariance for all classes",
                                              "its own covariance"};
    const char *system;
    if (options->variant == MW_VARIANT_L2)
        return mw_format(run, text, "a mean function, from which series lie at L2 distances");
    MW_TRY(options->basis == MW_BASIS_PRINCIPAL
               ? mw_format(run, &system, "%d principal components", options->terms.value)
               : word_system(run, options, (mw_series_mean)options->basis, &system));
    if (options->variant == MW_VARIANT_DENSITY)
        return mw_format(run, text,
                         "a normal density with %d components of its own and a residual variance, "
                         "within an expansion in %s",
                         options->components.value, system);
    return mw_format(run, text, "a normal distribution of the coefficients of %s, with %s", system,
                     covariances[options->covariance]);
}

static mw_status word_model(mw_run *run, const mw_series_mixture *mixture, const char **text)
{
    static const char *const variances[] = {"", "one variance for all classes",
                                            "a constant variance", "a variance linear in time",
                                            "a variance for each time"};
    const mw_series_options *options = &mixture->design.options;
    const size_t n_covariates = mixture->panel->covariates.count;
    const char *mean;
    if (options->model == MW_SERIES_MARKOV)
        return mw_format(run, text, "a Markov chain on %zu states", mixture->panel->states.count);
    if (options->model == MW_SERIES_FUNCTIONAL)
        return word_functional(run, options, text);
    if (options->cholesky)
        return mw_format(run, text, "a covariance in modified Cholesky form, of order %d",
                         options->order.value);
    MW_TRY(word_system(run, options, options->mean, &mean));
    if (options->model == MW_SERIES_REGIMES)
        return mw_format(run, text, "%d regimes with logistic switching, each %s",
                         options->regimes.value, mean);
    if (options->model == MW_SERIES_REGRESSION)
        return mw_format(run, text, "%s as its mean, with %s", mean, variances[options->variance]);
    if (n_covariates > 0)
        MW_TRY(mw_format(run, &mean, "%s, %zu covariate%s", mean, n_covariates,
                         mw_plural(n_covariates)));
    return mw_format(run, text, "an autoregression of order %d with %s and %s",
                     options->order.value, mean, variances[options->variance]);
}

static mw_status state_finding(mw_run *run, const mw_series_analysis *analysis, const char *model)
{
    const mw_classes *classes = &analysis->classes;
    const size_t n_classes = classes->names.count, n_series = classes->memberships.n_columns;
    const char **sizes, *listed;
    if (n_classes == 1)
        return mw_add_finding(run, "The %zu series form one class, which has %s.", n_series, model);
    MW_NEW(run, sizes, n_classes);
    for (size_t k = 0; k < n_classes; k++)
        MW_TRY(mw_format(run, &sizes[k], "%d", classes->size[k]));
    MW_TRY(mw_list_in_words(run, (mw_labels){n_classes, sizes}, 12, &listed));
    MW_TRY(mw_add_finding(run, "The %zu series fall into %zu classes, of %s series. Each has %s.",
                          n_series, n_classes, listed, model));
    if (analysis->mixture->design.options.partition)
        return MW_OK;
    return mw_add_finding(run, "On average a series belongs to its class with probability %.2f.",
                          classes->certainty);
}

mw_status mw_put_series_in_words(mw_run *run, const mw_series_analysis *analysis)
{
    const mw_series_options *options = &analysis->mixture->design.options;
    const mw_series_panel *panel = analysis->mixture->panel;
    const mw_time_axis *axis = &panel->axis;
    const char *model, *span;
    MW_TRY(word_model(run, analysis->mixture, &model));
    MW_TRY(state_finding(run, analysis, model));
    MW_TRY(axis->dates
               ? mw_format(run, &span, "%s to %s", axis->dates[0], axis->dates[axis->count - 1])
               : mw_format(run, &span, "%g to %g", axis->times[0], axis->times[axis->count - 1]));
    MW_TRY(mw_add_procedure(
        run, "%zu series, observed at %zu times from %s, were modelled as %s. Each class had %s.",
        panel->labels.count, axis->count, span,
        options->partition ? "a fixed partition, fitted by the generalised k-means algorithm"
                           : "a finite mixture, fitted by EM",
        model));
    if (panel->variables.count > 1)
        MW_TRY(mw_add_procedure(run, "The %zu variables were %s.", panel->variables.count,
                                options->model == MW_SERIES_FUNCTIONAL
                                    ? "each standardised, and expanded together"
                                    : "taken to be independent within a class"));
    if (options->model == MW_SERIES_FUNCTIONAL)
        MW_TRY(mw_add_procedure(run, "Series were interpolated linearly, and held level beyond "
                                     "their ends."));
    return panel->traits.weights
               ? mw_add_procedure(run, "Sampling weights were scaled to a mean of 1.")
               : MW_OK;
}
