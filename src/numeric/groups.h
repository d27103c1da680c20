/* Items in groups: listing the members of each, and following groups that merge. */
#pragma once

#include "core/run.h"

/* Group g holds member[start[g]] to member[start[g + 1] - 1], in rising order. */
typedef struct mw_buckets {
    size_t *start;
    int32_t *member;
} mw_buckets;

/* A counting sort. Items with a negative group are left out. */
static inline mw_status mw_sort_into_buckets(mw_run *run, const int32_t *group, size_t count,
                                             size_t n_groups, mw_buckets *buckets)
{
    /* Counted two places on, each start moves into its own place as its list is filled. */
    size_t *start;
    MW_NEW(run, start, n_groups + 2);
    for (size_t i = 0; i < count; i++)
        if (group[i] >= 0)
            start[group[i] + 2]++;
    for (size_t g = 0; g < n_groups; g++)
        start[g + 2] += start[g + 1];
    MW_NEW_UNSET(run, buckets->member, start[n_groups + 1]);
    for (size_t i = 0; i < count; i++)
        if (group[i] >= 0)
            buckets->member[start[group[i] + 1]++] = (int32_t)i;
    buckets->start = start;
    return mw_poll(run);
}

/* Union-find: a root is its own parent. The path is halved on the way. */
static inline int32_t mw_find_root(int32_t *parent, int32_t item)
{
    while (parent[item] != item) {
        parent[item] = parent[parent[item]];
        item = parent[item];
    }
    return item;
}
