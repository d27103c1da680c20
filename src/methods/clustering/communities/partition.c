#include "methods/clustering/communities/partition.h"

#include "core/parallel.h"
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

mw_status mw_number_linked_clusters(mw_run *run, const mw_network *network, int32_t *cluster,
                                    int32_t *n_clusters)
{
    int32_t *number; /* from 1 */
    MW_NEW(run, number, (size_t)network->n);
    int32_t count = 0, spare = network->n;
    for (int32_t v = 0; v < network->n; v++) {
        const int32_t is_linked = network->start[v + 1] > network->start[v];
        const int32_t is_new = is_linked & (number[cluster[v]] == 0);
        count += is_new;
        spare -= 1 - is_linked;
        number[cluster[v]] += -is_new & count;
        cluster[v] = spare + (-is_linked & (number[cluster[v]] - 1 - spare));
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

/* A vertex that has been reached holds, in place of its cluster, the complement of its connected
 * part's first vertex. Threads split different clusters, so either is foreign to the others. */
typedef struct split_job {
    const mw_network *network;
    int32_t *cluster;
    mw_members members;
    int32_t *queue; /* in which each cluster has its members' places */
} split_job;

static inline int32_t cluster_of(split_job job, int32_t v)
{
    return __atomic_load_n(job.cluster + v, __ATOMIC_RELAXED);
}

/* Breadth first. It ends once all members are reached, which in a dense cluster is soon. */
static void split_cluster(split_job job, int32_t c)
{
    const mw_network g = *job.network;
    const int32_t begin = job.members.start[c], end = job.members.start[c + 1];
    for (int32_t i = begin, tail = begin; tail < end; i++) {
        const int32_t root = job.members.vertex[i];
        if (cluster_of(job, root) != c)
            continue;
        __atomic_store_n(job.cluster + root, ~root, __ATOMIC_RELAXED);
        job.queue[tail] = root;
        for (int32_t head = tail++; head < tail && tail < end; head++) {
            mw_prefetch_arcs(&g, job.queue + head, tail - head, job.cluster, NULL);
            const size_t last = g.start[job.queue[head] + 1];
            for (size_t arc = g.start[job.queue[head]]; arc < last; arc++) {
                if (cluster_of(job, g.neighbour[arc]) != c)
                    continue;
                __atomic_store_n(job.cluster + g.neighbour[arc], ~root, __ATOMIC_RELAXED);
                job.queue[tail++] = g.neighbour[arc];
            }
        }
    }
}

/* Splits the clusters whose lists of members begin in the block. */
static mw_status split_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const split_job job = *(const split_job *)argument;
    for (size_t i = begin; i < end; i++) {
        const int32_t c = cluster_of(job, job.members.vertex[i]);
        if (c >= 0 && (size_t)job.members.start[c] == i)
            split_cluster(job, c);
    }
    return MW_OK;
}

mw_status mw_split_disconnected(mw_run *run, const mw_network *network, int32_t *cluster,
                                int32_t *n_clusters)
{
    const size_t mark = mw_mark(run);
    split_job job = {network, .cluster = cluster};
    MW_TRY(mw_list_members(run, cluster, network->n, network->n, &job.members));
    MW_NEW_UNSET(run, job.queue, (size_t)network->n);
    MW_TRY(mw_parallel_for(run, (size_t)network->n, mw_vertex_block(network), split_block, &job));
    mw_rewind(run, mark);
    for (int32_t v = 0; v < network->n; v++)
        cluster[v] = ~cluster[v];
    return mw_renumber_clusters(run, cluster, network->n, n_clusters);
}
