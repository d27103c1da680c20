/* One pass over all rules, which finds the best few for each of several training sets.
 *
 * A rule's merit is weights[0] x true negatives + weights[1] x true positives. It follows from the
 * rule's balance: weights[0] x the negatives where the rule fails - weights[1] x such positives. */
#pragma once

#include "methods/prediction/fold_change/rules.h"

/* Ranks and counts are held in 16 bits. */
enum { MW_FC_MOST_GENES = 65535, MW_FC_MOST_CASES = 65535 };

/* The search's cases, less some that are held out. */
typedef struct mw_fc_training {
    int32_t sizes[2], weights[2];
    size_t n_held[2];
    const int32_t *held; /* positions among the cases, in order */
} mw_fc_training;

typedef struct mw_fc_search {
    const mw_fc_profiles *profiles;
    size_t sizes[2];
    const int32_t *rows; /* the cases: negatives, then positives */
    size_t n_trainings;
    const mw_fc_training *trainings;
    bool must_exclude;             /* a rule that calls every negative positive is no use */
    size_t n_leaders;              /* to keep for each training set */
    struct mw_fc_leaders *leaders; /* for each thread */
} mw_fc_search;

static inline size_t mw_fc_count_cases(const mw_fc_search *search)
{
    return search->sizes[0] + search->sizes[1];
}

/* Of equal merit, the rule that the scan meets first is the better. */
typedef struct mw_fc_entry {
    int32_t merit;
    int32_t outer, inner; /* the genes, in the order of the scan */
    mw_fc_rule rule;
} mw_fc_entry;

/* A rule may join the leaders only if its balance is at least `above` or at most `below`. */
typedef struct mw_fc_screen {
    int32_t weights[2], above, below;
} mw_fc_screen;

typedef struct mw_fc_heap {
    size_t count;
    mw_fc_entry *entries; /* the worst first */
    mw_fc_screen screen;
} mw_fc_heap;

/* Aligned, so that one thread's offers do not disturb the cache line of another's screen. */
typedef struct mw_fc_leaders {
    _Alignas(MW_ALIGNMENT) const mw_fc_search *search;
    mw_fc_heap *heaps;   /* for each training set */
    mw_fc_screen screen; /* on all the cases: it passes whatever any heap's would */
    int32_t outer;       /* no rule of the current block has an earlier one */
} mw_fc_leaders;

mw_status mw_fc_begin_search(mw_run *run, mw_fc_search *search);

/* This thread's leaders, for a block of rules whose outer genes start at `outer`. */
mw_fc_leaders *mw_fc_begin_block(const mw_run *run, const mw_fc_search *search, size_t outer);

/* Sets the entry's class and merit, given where its rule fails. The merit is negative if the rule
 * is no use. */
void mw_fc_judge(const mw_fc_search *search, size_t training, const int32_t n_failures[2],
                 mw_fc_entry *entry);

void mw_fc_offer(mw_fc_leaders *leaders, size_t training, const mw_fc_entry *entry);

/* Brings the common screen up to date after offers. */
void mw_fc_tighten_screen(mw_fc_leaders *leaders);

/* The best `most` rules of all threads, each on a pair of its own. */
mw_status mw_fc_best_rules(mw_run *run, const mw_fc_search *search, size_t training, size_t most,
                           mw_fc_ensemble *ensemble);
