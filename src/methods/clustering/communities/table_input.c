/* A table whose rows are edges, and telling it from a matrix. */
#include <string.h>

#include "core/checklist.h"
#include "core/column_lists.h"
#include "core/dictionary.h"
#include "core/result.h"
#include "core/roles.h"
#include "methods/clustering/communities/input.h"

enum { MOST_EDGE_COLUMNS = 12 };

typedef struct edge_columns {
    const mw_column *end[2], *weight; /* `weight` may be NULL */
} edge_columns;

static const mw_column *take(mw_column_list *list, size_t at)
{
    const mw_column *taken = list->column[at];
    list->count--;
    for (size_t j = at; j < list->count; j++)
        list->column[j] = list->column[j + 1];
    return taken;
}

static size_t find_named(mw_column_list list, mw_edge_part part)
{
    size_t at = 0;
    while (at < list.count && mw_edge_part_named(list.column[at]->name) != part)
        at++;
    return at;
}

static bool names_both_ends(mw_column_list list)
{
    return find_named(list, MW_EDGE_SOURCE) < list.count &&
           find_named(list, MW_EDGE_TARGET) < list.count;
}

/* Those of --columns, or all but a row counter; less those that other options name. */
static mw_status list_candidates(mw_run *run, const mw_data *data, const mw_column *weight,
                                 mw_column_list *list)
{
    const mw_common_options *common = run->common;
    mw_column_list dropped, ids;
    MW_TRY(mw_find_columns(run, data, "columns", common->columns, list));
    MW_TRY(mw_find_columns(run, data, "drop", common->drop, &dropped));
    MW_TRY(mw_find_columns(run, data, "id", common->id, &ids));
    if (!common->columns) {
        const mw_table *table = &data->table;
        const bool has_counter =
            table->n_columns > 2 && mw_is_row_counter(run, data, table->columns);
        MW_NEW(run, list->column, table->n_columns);
        for (size_t j = has_counter; j < table->n_columns; j++)
            list->column[list->count++] = &table->columns[j];
    }
    for (size_t j = 0; j < dropped.count; j++)
        mw_remove_column(list, dropped.column[j]);
    mw_remove_column(list, ids.count ? ids.column[0] : NULL);
    mw_remove_column(list, weight);
    return MW_OK;
}

/* Whether the first row's label is also a column's name, as in a small labelled matrix. */
static bool names_columns_like_rows(const mw_table *table)
{
    const mw_column *first = table->columns;
    const char *label = table->row_names.count ? table->row_names.text[0] : NULL;
    if (!label && first->codes && first->codes[0] != MW_MISSING_CODE)
        label = first->levels.text[first->codes[0]];
    for (size_t j = 0; label && j < table->n_columns; j++)
        if (strcmp(table->columns[j].name, label) == 0)
            return true;
    return false;
}

/* In a wide table, a column called "value" or "year" is more likely a vertex, such as a word. */
static bool describes_edges(mw_column_list candidates)
{
    bool does = false;
    for (size_t j = 0; j < candidates.count && candidates.count <= MOST_EDGE_COLUMNS; j++) {
        const mw_edge_part part = mw_edge_part_named(candidates.column[j]->name);
        does |= part == MW_EDGE_WEIGHT || (part == MW_EDGE_DETAIL && j >= 2);
    }
    return does;
}

static bool is_matrix(const mw_data *given, const mw_table *table, mw_column_list candidates)
{
    if (names_both_ends(candidates))
        return false;
    if (given->kind == MW_ARRAY && table->n_rows == table->n_columns)
        return true;
    /* A second column of yes and no, or of ticks, holds no ends of edges. */
    const bool is_ticked = candidates.count > 2 && mw_spelling_of(candidates.column[1]);
    size_t n_text = 0;
    for (size_t j = 1; j < candidates.count; j++)
        n_text +=
            !candidates.column[j]->numbers && !(is_ticked && mw_spelling_of(candidates.column[j]));
    const bool is_square = candidates.count - table->n_rows <= 1;
    if (is_square && n_text == 0 && names_columns_like_rows(table))
        return true;
    return candidates.count > 3 && (is_ticked || candidates.column[1]->numbers) &&
           2 * n_text < candidates.count && !describes_edges(candidates);
}

/* The column that is named like a weight, or else the only numeric one that may be one. */
static mw_status find_weight(mw_run *run, const mw_data *data, mw_column_list *rest,
                             const mw_column **weight)
{
    size_t at = find_named(*rest, MW_EDGE_WEIGHT);
    const bool is_named = at < rest->count;
    for (size_t j = 0; !is_named && j < rest->count; j++) {
        bool is_numeric;
        MW_TRY(mw_holds_values(run, data, rest->column[j], false, &is_numeric));
        if (!is_numeric || mw_edge_part_named(rest->column[j]->name) == MW_EDGE_DETAIL)
            continue;
        if (at < rest->count)
            return mw_fail(
                run, MW_BAD_USAGE,
                "%s: both \"%.100s\" and \"%.100s\" could hold the edges' weights. Choose "
                "with --weights, or name only the two ends with --columns",
                mw_source_name(data), rest->column[at]->name, rest->column[j]->name);
        at = j;
    }
    *weight = at < rest->count ? take(rest, at) : NULL;
    return MW_OK;
}

static mw_status record_roles(mw_run *run, const edge_columns *columns, mw_column_list unused)
{
    MW_TRY(mw_record_role(run, "ends", MW_LABELS_OF(columns->end[0]->name, columns->end[1]->name)));
    if (columns->weight)
        MW_TRY(mw_record_role(run, "weights", MW_LABELS_OF(columns->weight->name)));
    for (size_t j = 0; j < unused.count; j++)
        MW_TRY(mw_record_role(run, "unused", MW_LABELS_OF(unused.column[j]->name)));
    return MW_OK;
}

static mw_status cast_columns(mw_run *run, const mw_data *data, mw_column_list rest,
                              edge_columns *columns)
{
    if (rest.count < 2)
        return mw_fail(
            run, MW_BAD_DATA,
            "%s: an edge needs two columns, one for each end, and there is %s. Check the "
            "separator (--sep) and any --columns",
            mw_source_name(data), rest.count ? "only one" : "none");
    const bool are_named = !run->common->columns && names_both_ends(rest);
    columns->end[0] = take(&rest, are_named ? find_named(rest, MW_EDGE_SOURCE) : 0);
    columns->end[1] = take(&rest, are_named ? find_named(rest, MW_EDGE_TARGET) : 0);
    if (!run->common->columns && mw_same_ignoring_case(columns->end[1]->name, "weight"))
        return mw_fail(run, MW_BAD_DATA,
                       "%s: the second column holds weights, where an edge's other end should be. "
                       "Name the two ends with --columns",
                       mw_source_name(data));
    if (!columns->weight && run->common->columns && rest.count == 1)
        columns->weight = take(&rest, 0);
    if (!columns->weight)
        MW_TRY(find_weight(run, data, &rest, &columns->weight));
    return record_roles(run, columns, rest);
}

static mw_status read_weights(mw_run *run, const mw_data *data, const mw_column *column,
                              const double **weights)
{
    mw_column numeric;
    MW_TRY(mw_column_as_numbers(run, data, column, &numeric));
    for (size_t row = 0; row < data->table.n_rows; row++)
        if (!(mw_number_at(&numeric, row) >= 0.0))
            return mw_fail_at_cell(run, data, column, row,
                                   "cannot be a weight. Modularity needs finite weights, none of "
                                   "them negative");
    *weights = numeric.numbers;
    if (numeric.stride == 1)
        return MW_OK;
    double *copy;
    MW_NEW_UNSET(run, copy, data->table.n_rows);
    for (size_t row = 0; row < data->table.n_rows; row++)
        copy[row] = mw_number_at(&numeric, row);
    *weights = copy;
    return MW_OK;
}

/* Whether the columns number the vertices already as number_vertices() would, as those of the
 * reader of edge lists do. They can then be borrowed, which saves 8 bytes an edge. */
static bool share_numbering(const edge_columns *columns, size_t n_rows)
{
    const mw_column *const *end = columns->end;
    if (!end[0]->codes || !end[1]->codes || end[0]->levels.text != end[1]->levels.text)
        return false;
    uint32_t n_seen = 0;
    for (size_t row = 0; row < n_rows; row++) {
        if (MW_MAX((uint32_t)end[0]->codes[row], (uint32_t)end[1]->codes[row]) < n_seen)
            continue;
        for (int side = 0; side < 2; side++) {
            const uint32_t code = (uint32_t)end[side]->codes[row];
            if (code > n_seen)
                return false;
            n_seen += code == n_seen;
        }
    }
    return n_seen == end[0]->levels.count;
}

/* Numbers the labels of both ends as one set, in order of first appearance. */
static mw_status number_vertices(mw_run *run, const mw_factor ends[2], size_t n_rows,
                                 mw_labels *labels)
{
    mw_dictionary dictionary = {0};
    int32_t *vertex_of[2];
    size_t n_seen[2] = {0};
    MW_NEW_UNSET(run, vertex_of[0], ends[0].levels.count);
    MW_NEW_UNSET(run, vertex_of[1], ends[1].levels.count);
    for (size_t row = 0; row < n_rows; row++) {
        for (int side = 0; side < 2; side++) {
            int32_t *code = (int32_t *)&ends[side].codes[row]; /* a factor's codes are a copy */
            if ((size_t)*code == n_seen[side]) {
                const char *text = ends[side].levels.text[n_seen[side]++];
                MW_TRY(mw_dictionary_add(run, &dictionary, text, strlen(text),
                                         &vertex_of[side][*code]));
            }
            *code = vertex_of[side][*code];
        }
    }
    *labels = mw_dictionary_labels(&dictionary);
    return MW_OK;
}

static mw_status keep_sides_apart(mw_run *run, const edge_columns *columns, const mw_factor ends[2],
                                  mw_edges *edges)
{
    int32_t *to = (int32_t *)ends[1].codes;
    for (size_t row = 0; row < edges->graph.n_edges; row++)
        to[row] += (int32_t)ends[0].levels.count;
    const char *first = columns->end[0]->name, *second = columns->end[1]->name;
    const bool are_named = first[0] && second[0] && strcmp(first, second) != 0;
    edges->side_names[0] = are_named ? first : "from";
    edges->side_names[1] = are_named ? second : "to";
    return mw_set_two_sides(run, (mw_labels[]){ends[0].levels, ends[1].levels}, edges);
}

static mw_status read_ends(mw_run *run, const mw_data *data, const edge_columns *columns,
                           bool bipartite, mw_edges *edges)
{
    mw_graph *graph = &edges->graph;
    mw_factor ends[2] = {{.codes = columns->end[0]->codes}, {.codes = columns->end[1]->codes}};
    graph->labels = columns->end[0]->levels;
    if (bipartite || !share_numbering(columns, graph->n_edges)) {
        MW_TRY(mw_label_column(run, data, columns->end[0], &ends[0]));
        MW_TRY(mw_label_column(run, data, columns->end[1], &ends[1]));
        MW_TRY(mw_check_graph_size(run, data, ends[0].levels.count + ends[1].levels.count, 0));
        MW_TRY(bipartite ? keep_sides_apart(run, columns, ends, edges)
                         : number_vertices(run, ends, graph->n_edges, &graph->labels));
    }
    graph->from = ends[0].codes;
    graph->to = ends[1].codes;
    graph->n_vertices = graph->labels.count;
    return MW_OK;
}

mw_status mw_table_edges(mw_run *run, const mw_data *data, bool bipartite, mw_edges *edges)
{
    const mw_common_options *common = run->common;
    const mw_data *table;
    edge_columns columns = {0};
    mw_column_list candidates;
    MW_TRY(mw_as_table(run, data, &table));
    if (table->table.n_rows == 0 || table->table.n_columns == 0)
        return MW_OK;
    if (common->weights)
        MW_TRY(mw_find_column(run, table, "weights", common->weights, &columns.weight));
    MW_TRY(list_candidates(run, table, columns.weight, &candidates));
    const bool names_edges = common->weights || (common->columns && candidates.count <= 3);
    if (!names_edges && is_matrix(data, &table->table, candidates))
        return mw_matrix_edges(run, data, bipartite, edges);

    edges->graph = (mw_graph){.n_edges = table->table.n_rows, .directed = true};
    MW_TRY(cast_columns(run, table, candidates, &columns));
    if (columns.weight)
        MW_TRY(read_weights(run, table, columns.weight, &edges->graph.weights));
    return read_ends(run, table, &columns, bipartite, edges);
}
