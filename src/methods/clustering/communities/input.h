/* Every form of data as one list of edges. */
#pragma once

#include "core/columns.h"
#include "core/edges.h"
#include "methods/clustering/communities/communities.h"

typedef struct mw_edges {
    mw_graph graph; /* with labels, and weights that are finite and not negative */
    /* With two sets of vertices: their names, and the size of the first, whose members come first
     * and are the `from` of every edge. */
    const char *side_names[2];
    size_t n_first_side;
} mw_edges;

/* Tells the result what was done, and fails unless some edge has weight. */
mw_status mw_read_edges(mw_run *run, const mw_data *data, const mw_communities_options *options,
                        mw_edges *edges);

/* The steps of mw_read_edges, one for each form. */
mw_status mw_matrix_edges(mw_run *run, const mw_data *data, bool bipartite, mw_edges *edges);
mw_status mw_table_edges(mw_run *run, const mw_data *data, bool bipartite, mw_edges *edges);
mw_status mw_basket_edges(mw_run *run, const mw_data *data, const mw_communities_options *options,
                          mw_edges *edges);

/* Sets the vertices to the two sets. If these share a label, each label gets its set's name. */
mw_status mw_set_two_sides(mw_run *run, const mw_labels sides[2], mw_edges *edges);

/* The column as labels; fails at an empty cell. */
mw_status mw_label_column(mw_run *run, const mw_data *data, const mw_column *column,
                          mw_factor *factor);

mw_status mw_check_graph_size(mw_run *run, const mw_data *data, size_t n_vertices, size_t n_edges);
