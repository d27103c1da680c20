#include "methods/clustering/communities/partition.h"

#include "methods/clustering/communities/prefetch.h"

mw_status mw_list_members(mw_run *run, const int32_t *cluster, int32_t n, int32_t n_clusters,
                          mw_members *members)
{
    MW_NEW(run, members->start, (size_t)n_clusters + 2);
    MW_NEW_UNSET(run, members->vertex, (size_t)n);
    for (int32_t v = 0; v < n; v++)
        members->start[cluster[v] + 2]++;
    for (int32_t c = 0; c < n_clusters; c++)
        members->start[c + 2] += members->start[c + 1];
    for (int32_t v = 0; v < n; v++)
        members->vertex[members->start[cluster[v] + 1]++] = v;
    return MW_OK;
}

void mw_set_singletons(int32_t *cluster, int32_t n)
{
    for (int32_t v = 0; v < n; v++)
        cluster[v] = v;
}

mw_status mw_renumber_clusters(mw_run *run, int32_t *cluster, int32_t n, int32_t *n_clusters)
{
    int32_t *number; /* from 1 */
    MW_NEW(run, number, (size_t)n);
    int32_t count = 0;
    for (int32_t v = 0; v < n; v++) {
        const int32_t is_new = number[cluster[v]] == 0;
        count += is_new;
        number[cluster[v]] += is_new * count;
        cluster[v] = number[cluster[v]] - 1;
    }
    *n_clusters = count;
    mw_release(run, number);
    return MW_OK;
}

mw_status mw_overlay_partitions(mw_run *run, int32_t *core, const int32_t *other, int32_t n)
{
    const size_t mark = mw_mark(run);
    mw_members members;
    int32_t *first; /* one more than the place in `members` where a cluster of `other` came up */
    MW_TRY(mw_list_members(run, core, n, n, &members));
    MW_NEW(run, first, (size_t)n);
    for (int32_t i = 0; i < n; i++) {
        const int32_t v = members.vertex[i];
        if (first[other[v]] <= members.start[core[v]])
            first[other[v]] = i + 1;
        core[v] = first[other[v]] - 1;
    }
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_split_disconnected(mw_run *run, const mw_network *network, int32_t *cluster,
                                int32_t *n_clusters)
{
    /* A vertex that has been reached holds the complement of its new cluster, which is negative. */
    const mw_network g = *network;
    int32_t *queue;
    MW_NEW_UNSET(run, queue, (size_t)g.n + 1);
    int32_t count = 0;
    for (int32_t root = 0; root < g.n; root++) {
        const int32_t old = cluster[root];
        if (old < 0)
            continue;
        const int32_t part = ~count++;
        cluster[root] = part;
        queue[0] = root;
        for (size_t head = 0, tail = 1; head < tail; head++) {
            mw_prefetch_arcs(&g, queue + head, (int32_t)(tail - head), cluster, NULL);
            const size_t end = g.start[queue[head] + 1];
            for (size_t arc = g.start[queue[head]]; arc < end; arc++) {
                const int32_t v = g.neighbour[arc];
                const int32_t joins = cluster[v] == old;
                cluster[v] ^= -joins & (old ^ part);
                queue[tail] = v;
                tail += (size_t)joins;
            }
        }
    }
    for (int32_t v = 0; v < g.n; v++)
        cluster[v] = ~cluster[v];
    *n_clusters = count;
    mw_release(run, queue);
    return MW_OK;
}
