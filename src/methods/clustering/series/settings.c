/* Which options go together, and the defaults that depend on others. */
#include "core/options.h"
#include "methods/clustering/series/design.h"

static void default_to(mw_maybe_integer *option, bool applies, size_t value)
{
    if (applies && !option->given)
        *option = (mw_maybe_integer){true, (int)value};
}

/* The functions of time of which the mean or the expansion is made; `any` if there are none. */
static mw_series_mean system_of(const mw_series_options *options)
{
    return options->basis > MW_BASIS_PRINCIPAL ? (mw_series_mean)options->basis : options->mean;
}

static void fill_choices(mw_series_options *options)
{
    const bool is_plain_autoregression =
        options->model == MW_SERIES_AUTOREGRESSIVE && !options->cholesky;
    const bool has_mean = options->model == MW_SERIES_REGRESSION ||
                          options->model == MW_SERIES_REGIMES || is_plain_autoregression;
    if (has_mean && !options->mean)
        options->mean = is_plain_autoregression && !options->degree.given ? MW_MEAN_CONSTANT
                                                                          : MW_MEAN_POLYNOMIAL;
    if (has_mean && options->model != MW_SERIES_REGIMES && !options->variance)
        options->variance = MW_VARIANCE_CONSTANT;
    if (options->model == MW_SERIES_FUNCTIONAL && !options->variant)
        options->variant = MW_VARIANT_EXPANSION;
    if (options->variant > MW_VARIANT_L2 && !options->basis)
        options->basis = MW_BASIS_PRINCIPAL;
}

static void fill_sizes(size_t n_times, mw_series_options *options)
{
    const mw_series_mean system = system_of(options);
    const bool has_regimes = options->model == MW_SERIES_REGIMES;
    default_to(&options->degree, system == MW_MEAN_POLYNOMIAL,
               MW_MIN(has_regimes ? 1 : 3, n_times - 1));
    default_to(&options->terms, system == MW_MEAN_FOURIER, MW_MIN(7, n_times));
    default_to(&options->terms, system == MW_MEAN_SPLINE, MW_MAX(4, MW_MIN(8, n_times)));
    default_to(&options->terms, system == MW_MEAN_WAVELET, MW_MIN(16, n_times));
    default_to(&options->order, options->model == MW_SERIES_AUTOREGRESSIVE, 1);
    default_to(&options->regimes, has_regimes, 3);
    default_to(&options->components, options->variant == MW_VARIANT_DENSITY, 2);
}

static mw_status refuse_strays(mw_run *run, const mw_series_options *options)
{
    const mw_series_mean system = system_of(options);
    const bool is_regression = options->model == MW_SERIES_REGRESSION;
    const bool is_recursive = options->model == MW_SERIES_AUTOREGRESSIVE;
    const bool has_regimes = options->model == MW_SERIES_REGIMES;
    const bool has_basis = has_regimes || (is_recursive && !options->cholesky);
    const struct {
        const char *name;
        bool applies;
        const char *needs;
    } rules[] = {
        {"cholesky", is_recursive, "--model autoregressive"},
        {"order", is_recursive, "--model autoregressive"},
        {"covariates", is_recursive, "--model autoregressive"},
        {"regimes", has_regimes, "--model regimes"},
        {"variant", options->model == MW_SERIES_FUNCTIONAL, "--model functional"},
        {"basis", options->variant > MW_VARIANT_L2, "--model functional, but not --variant l2"},
        {"covariance", options->variant == MW_VARIANT_EXPANSION,
         "--model functional --variant expansion"},
        {"components", options->variant == MW_VARIANT_DENSITY,
         "--model functional --variant density"},
        {"mean", is_regression || (has_basis && options->mean < MW_MEAN_TRIGONOMETRIC),
         "--model regression"},
        {"variance",
         is_regression || (has_basis && !has_regimes && options->variance < MW_VARIANCE_LINEAR),
         "--model regression"},
        {"degree", system == MW_MEAN_POLYNOMIAL, "a polynomial --mean or --basis"},
        {"period", system == MW_MEAN_FOURIER, "--mean fourier or --basis fourier"},
        {"terms",
         (system >= MW_MEAN_FOURIER && system <= MW_MEAN_WAVELET) ||
             options->basis == MW_BASIS_PRINCIPAL,
         "a fourier, spline, wavelet or principal --mean or --basis"},
    };
    for (size_t r = 0; r < MW_COUNT(rules); r++)
        if (!rules[r].applies &&
            mw_option_is_given(mw_option_find(mw_series_method.fit.options, rules[r].name),
                               options))
            return mw_fail(run, MW_BAD_USAGE,
                           "--%s, as given, does not apply to this model. It needs %s",
                           rules[r].name, rules[r].needs);
    return MW_OK;
}

mw_status mw_settle_series_options(mw_run *run, size_t n_times, mw_series_options *options)
{
    fill_choices(options);
    MW_TRY(refuse_strays(run, options));
    fill_sizes(n_times, options);
    const mw_series_mean system = system_of(options);
    const size_t n_terms = system == MW_MEAN_TRIGONOMETRIC ? 4
                           : options->degree.given         ? (size_t)options->degree.value + 1
                           : system                        ? (size_t)options->terms.value
                                                           : 0;
    if (options->k.count != 1)
        return mw_fail(run, MW_BAD_USAGE, "--k takes one number, or one range such as 1:6");
    if (system == MW_MEAN_SPLINE && n_terms < 4)
        return mw_fail(run, MW_BAD_USAGE, "a cubic spline needs --terms 4 or more");
    if (n_terms > n_times)
        return mw_fail(run, MW_BAD_DATA,
                       "a curve of %zu terms cannot be fitted to %zu time%s. Choose a polynomial "
                       "of lower --degree, or fewer --terms",
                       n_terms, n_times, n_times == 1 ? "" : "s");
    return MW_OK;
}
