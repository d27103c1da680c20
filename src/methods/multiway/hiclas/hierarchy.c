#include "methods/multiway/hiclas/hierarchy.h"

#include "methods/multiway/hiclas/blocks.h"

#include <stdlib.h>

typedef struct keyed {
    uint64_t key;
    int32_t index;
} keyed;

static int by_key(const void *first, const void *second)
{
    const keyed *a = first, *b = second;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : a->index - b->index;
}

/* A pattern's place in a Gray code in which the first bundle changes slowest. */
static uint64_t gray_position(hc_pattern pattern, int rank)
{
    uint64_t position = 0;
    for (int p = 0; p < rank; p++)
        position = position << 1 | ((position ^ pattern >> p) & 1U);
    return position;
}

static mw_status list_members(mw_run *run, size_t n_elements, const int32_t *order, hc_hierarchy *h)
{
    /* Counted two places on, so that filling the classes moves each start into its own place. */
    MW_NEW(run, h->first, h->n_classes + 2);
    MW_NEW(run, h->members, n_elements);
    for (size_t i = 0; i < n_elements; i++)
        h->first[h->class_of[i] + 2]++;
    for (size_t k = 2; k <= h->n_classes; k++)
        h->first[k] += h->first[k - 1];
    for (size_t position = 0; position < n_elements; position++) {
        const int32_t i = order ? order[position] : (int32_t)position;
        h->members[h->first[h->class_of[i] + 1]++] = i;
    }
    return MW_OK;
}

mw_status mw_hc_find_classes(mw_run *run, const hc_shape *shape, const hc_model *model, int mode,
                             const int32_t *order, hc_hierarchy *hierarchy)
{
    const size_t n_elements = shape->extent[mode];
    hc_grouping groups;
    MW_TRY(mw_hc_group_patterns(run, model->patterns[mode], n_elements, &groups));
    *hierarchy = (hc_hierarchy){.n_classes = groups.count, .class_of = groups.of_element};
    keyed *sorted;
    int32_t *class_of_group;
    MW_NEW(run, sorted, groups.count);
    MW_NEW(run, class_of_group, groups.count);
    MW_NEW(run, hierarchy->pattern, groups.count);
    for (size_t g = 0; g < groups.count; g++)
        sorted[g] =
            (keyed){~gray_position(groups.pattern[g] ^ hc_flip(shape, mode), shape->rank[mode]),
                    (int32_t)g};
    qsort(sorted, groups.count, sizeof *sorted, by_key);
    for (size_t k = 0; k < groups.count; k++) {
        class_of_group[sorted[k].index] = (int32_t)k;
        hierarchy->pattern[k] = groups.pattern[sorted[k].index];
    }
    for (size_t i = 0; i < n_elements; i++)
        hierarchy->class_of[i] = class_of_group[hierarchy->class_of[i]];
    return list_members(run, n_elements, order, hierarchy);
}

mw_status mw_hc_find_relations(mw_run *run, const hc_shape *shape, hc_hierarchy *h)
{
    keyed *by_height;
    int32_t *above;
    size_t capacity = 0;
    MW_NEW_UNSET(run, above, h->n_classes);
    MW_NEW(run, by_height, h->n_classes);
    for (size_t k = 0; k < h->n_classes; k++) {
        const hc_pattern had = shape->spec.conjunctive ? ~h->pattern[k] : h->pattern[k];
        by_height[k] = (keyed){(uint64_t)mw_count_bits(had), (int32_t)k};
    }
    qsort(by_height, h->n_classes, sizeof *by_height, by_key);
    for (size_t lower = 0; lower < h->n_classes; lower++) {
        MW_TRY(mw_poll(run));
        const size_t first = h->n_relations;
        if (capacity < first + h->n_classes) {
            capacity = 2 * first + h->n_classes;
            MW_RESIZE(run, h->relations, capacity);
        }
        /* Listed without a branch, which would often be mispredicted. */
        size_t n_above = 0;
        for (size_t k = 0; k < h->n_classes; k++) {
            const int32_t upper = above[n_above] = by_height[k].index;
            n_above +=
                ((size_t)upper != lower) & hc_implies(shape, h->pattern[lower], h->pattern[upper]);
        }
        /* The lowest of them is next above, and rules out all that lie over it. */
        while (n_above > 0) {
            const int32_t next = above[0];
            h->relations[h->n_relations++] = (hc_relation){(int32_t)lower, next};
            size_t n_kept = 0;
            for (size_t k = 1; k < n_above; k++) {
                const int32_t upper = above[n_kept] = above[k];
                n_kept += !hc_implies(shape, h->pattern[next], h->pattern[upper]);
            }
            n_above = n_kept;
        }
    }
    return MW_OK;
}
