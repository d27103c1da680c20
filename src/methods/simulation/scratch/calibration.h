/* Fitting the simulation to measured forces, in two steps, and testing it against them. */
#pragma once

#include "methods/simulation/scratch/experiment.h"

/* A process parameter that varies among the measured runs. */
typedef struct mw_varied_parameter {
    size_t setting;
    double low, high;
} mw_varied_parameter;

typedef struct mw_varied_parameters {
    size_t count;
    mw_varied_parameter item[MW_N_PROCESS_PARAMETERS];
} mw_varied_parameters;

/* A factor on a simulated force: b0 + sum of b x, or b0 times the product of x^b. */
typedef struct mw_scale_term {
    bool is_power;
    double coefficients[1 + MW_N_PROCESS_PARAMETERS]; /* of a power: log b0 first */
} mw_scale_term;

typedef struct mw_calibration {
    mw_varied_parameters varied;
    double break_out, wear_rate, impact_time;
    mw_scale_term scale[MW_N_FORCES];
} mw_calibration;

/* Step 1, which sets break_out and wear_rate, and adds the table `calibration`. */
mw_status mw_fit_model_parameters(mw_run *run, const mw_scratch_design *measured,
                                  mw_calibration *calibration);

/* Both steps. */
mw_status mw_calibrate_scratch(mw_run *run, mw_scratch_design *measured,
                               mw_calibration *calibration);

/* Gives the runs the model parameters, and their scales. */
mw_status mw_apply_calibration(mw_run *run, const mw_calibration *calibration,
                               mw_scratch_design *design);

/* The joint regressions and cross residuals of a new simulation of the measured runs. */
mw_status mw_compare_with_measured(mw_run *run, const mw_varied_parameters *varied,
                                   const mw_scratch_experiment *simulated);

/* Sums of the squares and products of simulated and measured forces. Forces are proportional to
 * 1 / t_d, so these give the best t_d exactly. */
typedef struct mw_force_products {
    double simulated, cross, measured;
} mw_force_products;

static inline void mw_add_force_products(const double *simulated, const double *measured,
                                         mw_force_products *sums)
{
    for (int f = 0; f < MW_N_FORCES; f++) {
        sums->simulated += simulated[f] * simulated[f];
        sums->cross += simulated[f] * measured[f];
        sums->measured += measured[f] * measured[f];
    }
}
