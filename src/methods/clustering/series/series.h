/* Model-based clustering of time series (Bock 2014). docs/methods/series.md describes it. */
#pragma once

#include "manyway/manyway.h"
#include "manyway/resampling.h"

/* In each of these lists the first leaves the choice to the method. */
typedef enum mw_series_model {
    MW_SERIES_ANY_MODEL,
    MW_SERIES_REGRESSION,
    MW_SERIES_AUTOREGRESSIVE,
    MW_SERIES_REGIMES,
    MW_SERIES_MARKOV,
    MW_SERIES_FUNCTIONAL,
} mw_series_model;

typedef enum mw_series_mean {
    MW_MEAN_ANY,
    MW_MEAN_CONSTANT,
    MW_MEAN_POLYNOMIAL,
    MW_MEAN_FOURIER,
    MW_MEAN_SPLINE,
    MW_MEAN_WAVELET,
    MW_MEAN_TRIGONOMETRIC,
    MW_MEAN_FREE,
} mw_series_mean;

typedef enum mw_series_variance {
    MW_VARIANCE_ANY,
    MW_VARIANCE_COMMON,
    MW_VARIANCE_CONSTANT,
    MW_VARIANCE_LINEAR,
    MW_VARIANCE_FREE,
} mw_series_variance;

typedef enum mw_series_variant {
    MW_VARIANT_ANY,
    MW_VARIANT_L2,
    MW_VARIANT_EXPANSION,
    MW_VARIANT_DENSITY,
} mw_series_variant;

/* The fixed systems have the numbers of the means that they make. */
typedef enum mw_series_basis {
    MW_BASIS_ANY,
    MW_BASIS_PRINCIPAL,
    MW_BASIS_POLYNOMIAL = MW_MEAN_POLYNOMIAL,
    MW_BASIS_FOURIER = MW_MEAN_FOURIER,
    MW_BASIS_SPLINE = MW_MEAN_SPLINE,
    MW_BASIS_WAVELET = MW_MEAN_WAVELET,
} mw_series_basis;

typedef enum mw_series_covariance {
    MW_COVARIANCE_ANY,
    MW_COVARIANCE_SPHERICAL,
    MW_COVARIANCE_COMMON,
    MW_COVARIANCE_CLASS,
} mw_series_covariance;

typedef enum mw_series_criterion { MW_SERIES_BIC, MW_SERIES_ICL } mw_series_criterion;

typedef struct mw_series_options {
    mw_common_options common;
    const char *time, *covariates; /* columns of a long table; may be NULL */
    mw_series_model model;
    mw_sizes k;
    bool partition;
    mw_series_criterion criterion;
    mw_series_mean mean;
    mw_series_variance variance;
    mw_maybe_integer degree, terms, order, regimes, components;
    mw_maybe_number period;
    bool cholesky;
    mw_series_variant variant;
    mw_series_basis basis;
    mw_series_covariance covariance;
    int iterations;
    mw_resampling resampling;
} mw_series_options;

MW_DECLARE_METHOD(series);
