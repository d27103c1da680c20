/* A matrix of weights, sparse or in the columns of a table, as edges. */
#include "core/dictionary.h"
#include "core/result.h"
#include "methods/clustering/communities/input.h"

typedef struct matrix {
    size_t extent[2];
    mw_labels labels[2];
    mw_edge_buffer cells; /* those that are not zero */
} matrix;

static mw_status gather_sparse(mw_run *run, const mw_data *data, matrix *m)
{
    const mw_sparse *sparse = &data->sparse;
    *m = (matrix){.extent = {sparse->n_rows, sparse->n_columns},
                  .labels = {sparse->row_names, sparse->column_names}};
    MW_TRY(mw_check_graph_size(run, data, MW_MAX(sparse->n_rows, sparse->n_columns), 0));
    for (size_t row = 0; row < sparse->n_rows; row++) {
        for (int64_t at = sparse->row_start[row]; at < sparse->row_start[row + 1]; at++) {
            if ((uint32_t)sparse->column[at] >= sparse->n_columns)
                return mw_fail(run, MW_BAD_DATA, "%s: row %zu has a cell past its last column",
                               mw_source_name(data), row + 1);
            if (sparse->values[at] != 0.0)
                MW_TRY(mw_append_edge(run, &m->cells, (int32_t)row, sparse->column[at],
                                      sparse->values[at]));
        }
    }
    return MW_OK;
}

static mw_status gather_dense(mw_run *run, const mw_data *data, matrix *m)
{
    mw_frame frame;
    MW_TRY(mw_read_frame(run, data, NULL, &frame));
    const bool has_labels = frame.id || frame.data->table.row_names.count > 0;
    *m = (matrix){.extent = {frame.n_rows, frame.n_variables},
                  .labels = {has_labels ? frame.labels : (mw_labels){0}, frame.variable_names}};
    if (data->kind == MW_ARRAY)
        m->labels[1] = data->array.labels[1];
    for (size_t row = 0; row < frame.n_rows; row++) {
        for (size_t j = 0; j < frame.n_variables; j++) {
            const double weight = mw_number_at(&frame.variables[j], row);
            if (weight < 0.0)
                return mw_fail_at_cell(run, frame.data, &frame.variables[j], row,
                                       "is negative. Modularity needs weights of 0 or more");
            if (weight > 0.0)
                MW_TRY(mw_append_edge(run, &m->cells, (int32_t)row, (int32_t)j, weight));
        }
    }
    return MW_OK;
}

/* Where rows and columns have the same labels in another order, the labels decide. */
static mw_status align_columns(mw_run *run, matrix *m)
{
    int32_t *row_of;
    bool *is_taken;
    MW_TRY(mw_match_labels(run, m->labels[1], m->labels[0], &row_of));
    MW_NEW(run, is_taken, m->extent[0]);
    for (size_t j = 0; j < m->extent[1]; j++) {
        if (row_of[j] == MW_MISSING_CODE || is_taken[row_of[j]])
            return MW_OK;
        is_taken[row_of[j]] = true;
    }
    for (size_t i = 0; i < m->cells.count; i++)
        m->cells.to[i] = row_of[m->cells.to[i]];
    return MW_OK;
}

static bool is_symmetric(const mw_edge_buffer *cells)
{
    uint64_t balance = 0;
    for (size_t i = 0; i < cells->count; i++)
        balance += mw_mirror_hash(cells->from[i], cells->to[i], mw_buffered_weight(cells, i));
    return balance == 0;
}

static void keep_upper_triangle(mw_edge_buffer *cells)
{
    size_t count = 0;
    for (size_t i = 0; i < cells->count; i++) {
        cells->from[count] = cells->from[i];
        cells->to[count] = cells->to[i];
        if (cells->weights)
            cells->weights[count] = cells->weights[i];
        count += cells->from[i] <= cells->to[i];
    }
    cells->count = count;
}

static mw_status read_adjacency(mw_run *run, const mw_data *data, matrix *m, mw_graph *graph)
{
    if (m->extent[0] != m->extent[1])
        return mw_fail(run, MW_BAD_DATA,
                       "%s is a matrix of %zu rows and %zu columns, and a graph's is square. If "
                       "rows and columns are two sets of vertices, add --bipartite; if rows are "
                       "edges, name their two ends with --columns",
                       mw_source_name(data), m->extent[0], m->extent[1]);
    if (m->labels[0].count > 0 && m->labels[1].count > 0)
        MW_TRY(align_columns(run, m));
    graph->n_vertices = m->extent[0];
    graph->labels = m->labels[m->labels[0].count == 0];
    if (graph->labels.count == 0)
        MW_TRY(mw_numbered_labels(run, "", graph->n_vertices, &graph->labels));
    graph->directed = !is_symmetric(&m->cells);
    if (!graph->directed)
        keep_upper_triangle(&m->cells);
    return mw_add_procedure(run, "The data were read as %s matrix of weights.",
                            graph->directed ? "an asymmetric" : "a symmetric");
}

static mw_status read_incidence(mw_run *run, matrix *m, mw_edges *edges)
{
    for (int side = 0; side < 2; side++)
        if (m->labels[side].count == 0)
            MW_TRY(mw_numbered_labels(run, "", m->extent[side], &m->labels[side]));
    for (size_t i = 0; i < m->cells.count; i++)
        m->cells.to[i] += (int32_t)m->extent[0];
    edges->side_names[0] = "row";
    edges->side_names[1] = "column";
    return mw_set_two_sides(run, m->labels, edges);
}

mw_status mw_matrix_edges(mw_run *run, const mw_data *data, bool bipartite, mw_edges *edges)
{
    matrix m;
    MW_TRY(data->kind == MW_SPARSE ? gather_sparse(run, data, &m) : gather_dense(run, data, &m));
    MW_TRY(bipartite ? read_incidence(run, &m, edges)
                     : read_adjacency(run, data, &m, &edges->graph));
    mw_adopt_edges(&m.cells, &edges->graph);
    return MW_OK;
}
