/* A mode's classes, and the if-then relations between them. */
#pragma once

#include "methods/multiway/hiclas/model.h"

/* Comparing all pairs of more classes would take too long, and nobody could read the answer. */
enum { HC_MOST_RELATED_CLASSES = 10000 };

/* The reconstructed data of class `lower` are nowhere above those of `upper`, and no class lies
 * between the two. */
typedef struct hc_relation {
    int32_t lower, upper;
} hc_relation;

/* Classes come in an order in which neighbours differ little. */
typedef struct hc_hierarchy {
    size_t n_classes;
    hc_pattern *pattern;
    int32_t *class_of;
    size_t *first;    /* class k has members[first[k]] to members[first[k + 1] - 1] */
    int32_t *members; /* within a class, in the order given */
    size_t n_relations;
    hc_relation *relations;
} hc_hierarchy;

/* `order` lists the elements, or is NULL. */
mw_status mw_hc_find_classes(mw_run *run, const hc_shape *shape, const hc_model *model, int mode,
                             const int32_t *order, hc_hierarchy *hierarchy);

mw_status mw_hc_find_relations(mw_run *run, const hc_shape *shape, hc_hierarchy *hierarchy);

static inline size_t hc_class_size(const hc_hierarchy *hierarchy, int32_t class)
{
    return hierarchy->first[class + 1] - hierarchy->first[class];
}

/* Whether one closed pattern's reconstructed data are nowhere above another's. */
static inline bool hc_implies(const hc_shape *shape, hc_pattern lower, hc_pattern upper)
{
    return shape->spec.conjunctive ? hc_is_subset(upper, lower) : hc_is_subset(lower, upper);
}
