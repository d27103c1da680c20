/* Some users are more predictable than others. A model with one noise level spends its factors on
 * mimicking that, and overfits. So the noise precision of a user's rows is alpha times the user's
 * own tau ~ Gamma(nu / 2, rate nu / 2), and nu is learned: it grows large where users do not
 * differ. */
#pragma once

#include "methods/prediction/fm/sweep.h"

typedef struct mw_fm_noise {
    size_t first, count; /* the users' features; none if all rows are equally noisy */
    double nu;
    double *squares; /* for each user: alpha times the sum of squared residuals */
} mw_fm_noise;

/* `users` is a group, or MW_MISSING_CODE. */
mw_status mw_fm_begin_noise(mw_run *run, const mw_fm_features *features, int32_t users,
                            mw_fm_noise *noise);

/* Takes each row's residual, less `shift`, from chain->row_scales, and leaves its new root of tau.
 */
mw_status mw_fm_draw_user_noise(mw_run *run, mw_fm_chain *chain, double shift, mw_fm_noise *noise,
                                mw_random *random);

/* The expected 1 / tau of user `u`, given the current draw. */
double mw_fm_noise_ratio(const mw_fm_chain *chain, const mw_fm_noise *noise, size_t u);
