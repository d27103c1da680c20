/* The star scale: which rating, from 0 to `top`, a posted number stands for. */
#pragma once

#include "core/columns.h"
#include "methods/prediction/true_ratings/beta_binomial.h"

typedef struct mw_star_scale {
    double lowest, step;
    size_t n_points, top;
    int32_t rating[MW_MOST_RATING_POINTS]; /* of each point; --regroup merges neighbours */
} mw_star_scale;

/* From the options and, where they are silent, from the posted numbers. */
mw_status mw_choose_star_scale(mw_run *run, const mw_data *data, const mw_column *posted,
                               const mw_true_ratings_options *options, mw_star_scale *scale);

/* Each row's rating, or MW_MISSING_CODE for an empty cell. Fails at a number off the scale. */
mw_status mw_place_on_scale(mw_run *run, const mw_data *data, const mw_column *posted,
                            const mw_star_scale *scale, int32_t **ratings);

/* A rating, whole or not, in the file's units. A regrouped scale counts its groups from 0. */
static inline double mw_stars_of(const mw_star_scale *scale, double rating)
{
    return scale->top + 1 < scale->n_points ? rating : scale->lowest + rating * scale->step;
}

mw_status mw_save_star_scale(mw_run *run, const mw_star_scale *scale);
mw_status mw_load_star_scale(mw_run *run, mw_star_scale *scale);
