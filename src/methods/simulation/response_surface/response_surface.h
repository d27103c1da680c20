/* Response surfaces: designs for an experiment, and quadratic models of its results. */
#pragma once

#include "manyway/method.h"

typedef enum mw_surface_design { MW_COMPOSITE_DESIGN, MW_FACTORIAL_DESIGN } mw_surface_design;

typedef enum mw_surface_model {
    MW_QUADRATIC_SURFACE,
    MW_SURFACE_WITH_INTERACTIONS,
    MW_LINEAR_SURFACE,
} mw_surface_model;

typedef enum mw_surface_selection {
    MW_STEPWISE_FROM_ALL,
    MW_STEPWISE_FROM_NONE,
    MW_KEEP_ALL_TERMS,
} mw_surface_selection;

typedef enum mw_surface_hierarchy {
    MW_PRODUCTS_NEED_FACTORS,
    MW_SQUARES_NEED_FACTORS_TOO,
    MW_NO_HIERARCHY,
} mw_surface_hierarchy;

typedef struct mw_response_surface_options {
    mw_common_options common;

    /* For fitting. These are lists of columns. */
    const char *targets, *covariates, *log, *maximise;
    mw_surface_model model;
    mw_surface_selection select;
    mw_surface_hierarchy hierarchy;

    /* For making a design, without data. */
    const char *factors;
    mw_surface_design design;
    int levels, replicates;
    mw_maybe_integer centres;
    mw_maybe_number alpha;
    bool half;
} mw_response_surface_options;

MW_DECLARE_METHOD(response_surface);
