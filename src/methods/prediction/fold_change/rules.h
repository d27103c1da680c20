/* Rules, their votes, and the measurements that they apply to. */
#pragma once

#include "core/frame.h"
#include "methods/prediction/classifier/verdicts.h"

#include <float.h>

typedef struct mw_fc_profiles {
    mw_labels genes;
    const mw_column *given;  /* as in the file, for rays */
    const mw_column *levels; /* with any logarithm undone, for pairs */
    double log_base;         /* 0 if there is none */
} mw_fc_profiles;

mw_status mw_fc_take_profiles(mw_run *run, const mw_frame *frame, double log_base,
                              mw_fc_profiles *profiles);

/* Ratios that differ by less than this share are equal: it is more than rounding can put between
 * 0.3 / 0.1 and 3, or between 2^7.3 / 2^6.3 and 2. */
static inline double mw_fc_slack(const mw_fc_profiles *profiles)
{
    return profiles->log_base == 0 ? 16 * DBL_EPSILON : 1e-11;
}

/* The least level that counts as reaching `threshold` times another. It rises with `level`. */
static inline double mw_fc_multiple(const mw_fc_profiles *profiles, double threshold, double level)
{
    return threshold * level * (level > 0 ? 1 - mw_fc_slack(profiles) : 1 + mw_fc_slack(profiles));
}

/* x_numerator >= threshold x_denominator, eq. (3). A rule whose two genes are the same is the ray
 * x_numerator >= threshold, eq. (2). */
typedef struct mw_fc_rule {
    int32_t numerator, denominator;
    double threshold;
    int32_t class;  /* that it votes for where it holds; elsewhere it votes for the other */
    int32_t source; /* the row that gave the threshold, or MW_MISSING_CODE */
} mw_fc_rule;

static inline bool mw_fc_is_ray(const mw_fc_rule *rule)
{
    return rule->numerator == rule->denominator;
}

bool mw_fc_holds(const mw_fc_profiles *profiles, const mw_fc_rule *rule, size_t row);

static inline bool mw_fc_votes_positive(const mw_fc_profiles *profiles, const mw_fc_rule *rule,
                                        size_t row)
{
    return mw_fc_holds(profiles, rule, row) == (rule->class == 1);
}

typedef struct mw_fc_ensemble {
    size_t size;
    mw_fc_rule *rules;
    bool is_conjunction;
} mw_fc_ensemble;

/* Eqs. (4) and (5), for each row of `verdicts`: `rows` says which it is, unless that is NULL. */
void mw_fc_vote(const mw_fc_profiles *profiles, const mw_fc_ensemble *ensemble, const int32_t *rows,
                const mw_verdicts *verdicts);
