/* Constraints on a binary matrix of elements by bundles (Ceulemans, Van Mechelen and Kuppens 2004).
 */
#pragma once

#include "methods/multiway/hiclas/model.h"

enum {
    HC_MAX_EXACT_RANK = 16,      /* at which all patterns are still tried */
    HC_MAX_STRUCTURED_RANK = 20, /* of a mode whose rows have a structure */
};

/* Zeroed, they allow everything. Each structure is the set of bundles that it binds. */
typedef struct hc_rules {
    hc_pattern flip; /* the structures speak of `pattern ^ flip` */
    hc_pattern guttman, partition, consecutive, counted;
    size_t least_ones;      /* of each counted bundle */
    bool decomposable;      /* slices only: each is an outer product */
    const int32_t *order;   /* in which ones are consecutive; NULL for the elements' own */
    hc_pattern *must, *may; /* fixed values, by element; both or neither */
    hc_pattern *candidates; /* the patterns with the rows' structure; NULL if there are too many */
    size_t n_candidates;
} hc_rules;

/* A free core is a matrix too: its bundles are those of the last mode, and its elements the
 * combinations of the other modes' bundles. Any value above 0 counts as a 1. */
typedef struct hc_core_rules {
    hc_rules matrix;
    double *fixed;   /* by term, NaN where free; or NULL */
    int most_values; /* distinct ones above 0; 0 for no cap */
} hc_core_rules;

static inline bool hc_shapes_rows(const hc_rules *rules)
{
    return rules->guttman || rules->partition || rules->decomposable;
}

static inline bool hc_ties_rows_together(const hc_rules *rules)
{
    return rules->consecutive || rules->counted;
}

static inline bool hc_is_constrained(const hc_rules *rules)
{
    return rules->must || hc_shapes_rows(rules) || hc_ties_rows_together(rules);
}

static inline size_t hc_in_order(const hc_rules *rules, size_t position)
{
    return rules->order ? (size_t)rules->order[position] : position;
}

mw_status mw_hc_list_candidates(mw_run *run, const hc_shape *shape, int mode, hc_rules *rules);

/* Whether a pattern has the rows' structure and the element's fixed values. */
bool mw_hc_allows(const hc_shape *shape, const hc_rules *rules, size_t element, hc_pattern pattern);

size_t mw_hc_count_violations(const hc_shape *shape, const hc_rules *rules,
                              const hc_pattern *patterns, size_t n_elements);

size_t mw_hc_count_core_violations(const hc_shape *shape, const hc_core_rules *rules,
                                   const double *core);

/* Gives an element another pattern, unless that breaks a rule that holds. */
bool mw_hc_try_pattern(const hc_shape *shape, const hc_rules *rules, hc_pattern *patterns,
                       size_t n_elements, size_t element, hc_pattern pattern);

/* The bundles of each mode that slice `slice` of a free core uses; returns how many cells it has.
 */
size_t mw_hc_find_slice_bundles(const hc_shape *shape, const double *core, int slice,
                                hc_pattern *used);
