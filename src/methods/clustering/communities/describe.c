#include "methods/clustering/communities/describe.h"

#include "core/edges.h"
#include "core/parallel.h"
#include "methods/clustering/communities/partition.h"
#include "methods/clustering/communities/prefetch.h"

enum { MOST_STRETCHES = 4 };

/* Ties keep their order. */
static mw_status number_by_size(mw_run *run, int32_t *cluster, int32_t n, int32_t n_clusters,
                                int32_t **size)
{
    MW_NEW(run, *size, (size_t)n_clusters);
    const size_t mark = mw_mark(run);
    int32_t *shortfall, *number; /* against the largest */
    MW_NEW(run, shortfall, (size_t)n_clusters);
    MW_NEW_UNSET(run, number, (size_t)n_clusters);
    int32_t largest = 0;
    for (int32_t v = 0; v < n; v++)
        shortfall[cluster[v]]--;
    for (int32_t c = 0; c < n_clusters; c++)
        largest = MW_MAX(largest, -shortfall[c]);
    for (int32_t c = 0; c < n_clusters; c++)
        shortfall[c] += largest;
    mw_members ranking;
    MW_TRY(mw_list_members(run, shortfall, n_clusters, largest, &ranking));
    for (int32_t rank = 0; rank < n_clusters; rank++) {
        number[ranking.vertex[rank]] = rank;
        (*size)[rank] = largest - shortfall[ranking.vertex[rank]];
    }
    for (int32_t v = 0; v < n; v++)
        cluster[v] = number[cluster[v]];
    mw_rewind(run, mark);
    return MW_OK;
}

typedef struct edge_job {
    const mw_graph *graph;
    const mw_description *description;
} edge_job;

/* The sums are each vertex's weights outside and inside its community, and then the links. */
static mw_status add_up_stretch(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    (void)run;
    const edge_job *job = argument;
    const mw_graph graph = *job->graph;
    const int32_t *cluster = job->description->cluster, n_linked = job->description->n_linked;
    double *links = sums + 2 * graph.n_vertices;
    for (size_t edge = begin; edge < end; edge++) {
        const size_t from = (size_t)graph.from[edge], to = (size_t)graph.to[edge];
        const int32_t a = cluster[from], b = cluster[to];
        if (graph.n_vertices >= MW_SCATTERED_VERTICES && edge + MW_EDGES_AHEAD < end) {
            const size_t ahead[] = {graph.from[edge + MW_EDGES_AHEAD],
                                    graph.to[edge + MW_EDGES_AHEAD]};
            for (int side = 0; side < 2; side++) {
                __builtin_prefetch(cluster + ahead[side]);
                __builtin_prefetch(sums + 2 * ahead[side]);
            }
        }
        const double weight = mw_edge_weight(&graph, edge);
        sums[2 * from + (a == b)] += weight;
        sums[2 * to + (a == b)] += weight;
        if ((a == b ? n_linked : MW_MAX(a, b)) < n_linked)
            links[a * n_linked + b] += weight;
    }
    return MW_OK;
}

/* Leaves in `degree` only the weight that crosses between communities. */
static mw_status add_up_edges(mw_run *run, const mw_graph *graph, const mw_description *d)
{
    const size_t n = graph->n_vertices, n_linked = (size_t)d->n_linked;
    const size_t n_sums = 2 * n + n_linked * n_linked,
                 stretch = mw_edge_stretch(graph, MOST_STRETCHES);
    edge_job job = {graph, d};
    double *sums;
    MW_NEW(run, sums, n_sums);
    MW_TRY(stretch < graph->n_edges
               ? mw_parallel_sum(run, graph->n_edges, stretch, add_up_stretch, &job, n_sums, sums)
               : add_up_stretch(run, &job, 0, graph->n_edges, sums));
    for (size_t v = 0; v < n; v++) {
        d->degree[v] = sums[2 * v];
        d->inside_degree[v] = sums[2 * v + 1];
    }
    const double *one_way = sums + 2 * n;
    for (size_t a = 0; a < n_linked; a++)
        for (size_t b = 0; b < n_linked; b++)
            d->links[a * n_linked + b] = one_way[a * n_linked + b] + one_way[b * n_linked + a];
    mw_release(run, sums);
    return MW_OK;
}

static void add_up_communities(int32_t n, double resolution, mw_description *d)
{
    for (int32_t v = 0; v < n; v++) {
        d->inside[d->cluster[v]] += d->inside_degree[v];
        d->outside[d->cluster[v]] += d->degree[v];
        d->degree[v] += d->inside_degree[v];
    }
    double total = 0.0;
    for (int32_t c = 0; c < d->n_communities; c++)
        total += d->inside[c] + d->outside[c];
    for (int32_t c = 0; c < d->n_communities; c++) {
        const double share = (d->inside[c] + d->outside[c]) / total;
        d->inside_share += d->inside[c] / total;
        d->contribution[c] = d->inside[c] / total - resolution * share * share;
        d->modularity += d->contribution[c];
        d->inside[c] /= 2.0; /* both ends were counted */
    }
}

mw_status mw_describe_communities(mw_run *run, const mw_graph *graph, const mw_network *network,
                                  double resolution, int32_t *cluster, mw_description *description)
{
    mw_description *d = description;
    *d = (mw_description){.cluster = cluster};
    MW_TRY(mw_split_disconnected(run, network, cluster, &d->n_communities));
    MW_TRY(number_by_size(run, cluster, network->n, d->n_communities, &d->size));
    while (d->n_linked < MW_MIN(d->n_communities, MW_LINKED_COMMUNITIES) &&
           (d->n_linked == 0 || d->size[d->n_linked] > 1))
        d->n_linked++;
    MW_NEW(run, d->degree, graph->n_vertices);
    MW_NEW(run, d->inside_degree, graph->n_vertices);
    MW_NEW(run, d->inside, (size_t)d->n_communities);
    MW_NEW(run, d->outside, (size_t)d->n_communities);
    MW_NEW(run, d->contribution, (size_t)d->n_communities);
    MW_NEW(run, d->links, (size_t)d->n_linked * (size_t)d->n_linked);
    MW_TRY(add_up_edges(run, graph, d));
    add_up_communities(network->n, resolution, d);
    return MW_OK;
}

/* Adds to each vertex's stability how many of its community the member puts with it. */
static void count_companions(const mw_description *d, mw_members members, const int32_t *theirs,
                             int32_t *count)
{
    for (int32_t c = 0; c < d->n_communities; c++) {
        const int32_t *begin = members.vertex + members.start[c];
        const int32_t *end = members.vertex + members.start[c + 1];
        for (const int32_t *v = begin; v < end; v++)
            count[theirs[*v]]++;
        for (const int32_t *v = begin; v < end; v++)
            d->stability[*v] += count[theirs[*v]] - 1;
        for (const int32_t *v = begin; v < end; v++)
            count[theirs[*v]] = 0;
    }
}

mw_status mw_describe_core_groups(mw_run *run, const mw_ensemble *ensemble, int32_t n,
                                  mw_description *description)
{
    mw_description *d = description;
    int32_t *core_size, *count;
    d->n_runs = ensemble->count;
    MW_TRY(mw_find_core_groups(run, ensemble, n, &d->core));
    MW_TRY(mw_overlay_partitions(run, d->core, d->cluster, n));
    MW_TRY(mw_renumber_clusters(run, d->core, n, &d->n_cores));
    MW_TRY(number_by_size(run, d->core, n, d->n_cores, &core_size));

    mw_members members;
    MW_NEW(run, d->stability, (size_t)n);
    MW_NEW(run, d->mean_stability, (size_t)d->n_communities);
    MW_NEW(run, count, (size_t)n);
    MW_TRY(mw_list_members(run, d->cluster, n, d->n_communities, &members));
    for (size_t i = 0; i < ensemble->count; i++)
        count_companions(d, members, ensemble->member[i]->cluster, count);
    for (int32_t v = 0; v < n; v++) {
        const double n_chances = (double)ensemble->count * (d->size[d->cluster[v]] - 1);
        d->stability[v] = n_chances > 0.0 ? d->stability[v] / n_chances : 1.0;
        d->mean_stability[d->cluster[v]] += d->stability[v];
    }
    for (int32_t c = 0; c < d->n_communities; c++)
        d->mean_stability[c] /= d->size[c];
    return MW_OK;
}
