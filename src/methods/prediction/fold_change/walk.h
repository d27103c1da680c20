/* The exact search for one pair's or one gene's best threshold, in every training set. */
#pragma once

#include "methods/prediction/fold_change/search.h"
#include "numeric/order.h"

/* One order of a pair, or a ray, as its threshold rises. */
typedef struct mw_fc_walk {
    int32_t numerator, denominator;
    size_t begin, end;    /* the turns that are worth walking */
    double reach;         /* thresholds up to this multiple of another are the same */
    mw_keyed *turns;      /* the cases whose outcome turns, by the threshold at which it does */
    bool *fails_at_first; /* for each case */
    int32_t n_failures[2];
} mw_fc_walk;

typedef struct mw_fc_walker {
    mw_fc_leaders *leaders;
    mw_fc_walk walks[2];
    bool *is_held;
} mw_fc_walker;

mw_status mw_fc_new_walker(mw_run *run, mw_fc_leaders *leaders, mw_fc_walker *walker);

/* Offers the best rule on two genes, in either order, or the best ray if they are the same. */
void mw_fc_try_thresholds(mw_fc_walker *walker, int32_t outer, int32_t inner);

/* A ratio, rounded, may fall on the wrong side of the very cases that have it. This moves the
 * threshold in its last digits, so that the rule holds for those among the rows even for a reader
 * who applies it without our slack. */
void mw_fc_settle_threshold(const mw_fc_profiles *profiles, const int32_t *rows, size_t n_rows,
                            mw_fc_rule *rule);
