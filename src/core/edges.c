#include "core/edges.h"

#include "core/hash.h"
#include "core/text.h"

#include <math.h>

enum { FIRST_CAPACITY = 1024 };

mw_status mw_append_edge(mw_run *run, mw_edge_buffer *buffer, int32_t from, int32_t to,
                         double weight)
{
    if (buffer->count == buffer->capacity) {
        if (buffer->count == MW_MAX_EDGES)
            return mw_fail(run, MW_BAD_DATA, "the graph has over %d edges, the limit",
                           MW_MAX_EDGES);
        buffer->capacity = MW_MIN(2 * buffer->capacity + FIRST_CAPACITY, (size_t)MW_MAX_EDGES);
        MW_RESIZE(run, buffer->from, buffer->capacity);
        MW_RESIZE(run, buffer->to, buffer->capacity);
        if (buffer->weights)
            MW_RESIZE(run, buffer->weights, buffer->capacity);
    }
    if (!buffer->weights && weight != 1.0) {
        MW_NEW_UNSET(run, buffer->weights, buffer->capacity);
        for (size_t edge = 0; edge < buffer->count; edge++)
            buffer->weights[edge] = 1.0;
    }
    if (buffer->weights)
        buffer->weights[buffer->count] = weight;
    buffer->from[buffer->count] = from;
    buffer->to[buffer->count++] = to;
    return MW_OK;
}

void mw_adopt_edges(const mw_edge_buffer *buffer, mw_graph *graph)
{
    graph->n_edges = buffer->count;
    graph->from = buffer->from;
    graph->to = buffer->to;
    graph->weights = buffer->weights;
}

uint64_t mw_mirror_hash(int32_t from, int32_t to, double weight)
{
    int exponent = 0;
    const float fraction = (float)frexp(weight, &exponent);
    const double rounded = ldexp(fraction, exponent);
    const struct {
        int32_t low, high;
        double weight;
    } cell = {MW_MIN(from, to), MW_MAX(from, to), rounded};
    return mw_hash(&cell, sizeof cell) * (uint64_t)((from < to) - (from > to));
}

mw_edge_part mw_edge_part_named(const char *name)
{
    static const char *const patterns[][16] = {
        [MW_EDGE_SOURCE] = {"source", "source_*", "from", "from_*", "fromnode*", "src", "sender",
                            "origin", "ego"},
        [MW_EDGE_TARGET] = {"target", "target_*", "to", "to_*", "tonode*", "dst", "dest", "tgt",
                            "receiver", "recipient", "destination", "alter"},
        [MW_EDGE_WEIGHT] = {"weight", "weights", "w", "wt", "value", "count", "n", "freq",
                            "frequency", "strength"},
        [MW_EDGE_DETAIL] = {"time", "timestamp", "date", "*_date", "*_time", "year", "month", "day",
                            "id", "edge_id", "key", "index", "type", "layer", "label"},
    };
    for (size_t part = MW_EDGE_SOURCE; part < MW_COUNT(patterns); part++)
        for (const char *const *pattern = patterns[part]; *pattern; pattern++)
            if (mw_matches_pattern(*pattern, name))
                return (mw_edge_part)part;
    return MW_NO_EDGE_PART;
}
