/* What the readers of graph files and the methods that take graphs have in common. */
#pragma once

#include "core/run.h"

/* Both directions of all edges can be numbered in 32 bits, and so can two sets of vertices. */
enum { MW_MAX_EDGES = 2000000000, MW_MAX_VERTICES = 1000000000 };

/* An edge list that is being filled, in one run's scratch. Zeroed, it is empty. */
typedef struct mw_edge_buffer {
    int32_t *from, *to;
    double *weights; /* NULL while all are 1 */
    size_t count, capacity;
} mw_edge_buffer;

mw_status mw_append_edge(mw_run *run, mw_edge_buffer *buffer, int32_t from, int32_t to,
                         double weight);

static inline double mw_buffered_weight(const mw_edge_buffer *buffer, size_t edge)
{
    return buffer->weights ? buffer->weights[edge] : 1.0;
}

static inline double mw_edge_weight(const mw_graph *graph, size_t edge)
{
    return graph->weights ? graph->weights[edge] : 1.0;
}

/* Makes the buffer's edges the graph's. */
void mw_adopt_edges(const mw_edge_buffer *buffer, mw_graph *graph);

/* Cancels with that of the reverse edge, so that a symmetric matrix's add up to 0. Weights count to
 * single precision, since a computed matrix may be symmetric only up to rounding. */
uint64_t mw_mirror_hash(int32_t from, int32_t to, double weight);

typedef enum mw_edge_part {
    MW_NO_EDGE_PART,
    MW_EDGE_SOURCE,
    MW_EDGE_TARGET,
    MW_EDGE_WEIGHT,
    MW_EDGE_DETAIL, /* such as a time or an id: a number that is no weight */
} mw_edge_part;

/* What a column or an attribute of that name usually holds. */
mw_edge_part mw_edge_part_named(const char *name);
