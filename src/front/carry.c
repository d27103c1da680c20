#include "front/carry.h"

#include "core/hash.h"

#include <string.h>

#define CARRY(way, field) (way)->carry((way)->user, &(field), sizeof(field))

/* `pointer` is the address of a pointer to the elements, which may be NULL. */
static mw_status carry_block(mw_run *run, const carrier *way, void *pointer, size_t count,
                             size_t size)
{
    void **block = pointer;
    bool exists = *block != NULL;
    CARRY(way, exists);
    if (exists && way->receives)
        MW_ASSIGN_OR_RETURN(*block, mw_allocate(run, &run->scratch, count, size, false));
    if (exists)
        way->carry(way->user, *block, count * size);
    return MW_OK;
}

#define CARRY_ARRAY(run, way, array, count) carry_block(run, way, &(array), count, sizeof *(array))

static mw_status carry_text(mw_run *run, const carrier *way, const char **text)
{
    size_t size = *text ? strlen(*text) + 1 : 0;
    CARRY(way, size);
    return CARRY_ARRAY(run, way, *text, size);
}

/* End to end, so that a million labels take one message. */
static mw_status carry_labels(mw_run *run, const carrier *way, mw_labels *labels)
{
    size_t size = 0;
    for (size_t i = 0; i < labels->count; i++)
        size += strlen(labels->text[i]) + 1;
    CARRY(way, size);
    char *joined, *end;
    MW_NEW_UNSET(run, joined, size);
    end = joined;
    for (size_t i = 0; i < labels->count; i++)
        end = stpcpy(end, labels->text[i]) + 1;
    CARRY(way, labels->count);
    way->carry(way->user, joined, size);
    if (!way->receives) {
        mw_release(run, joined);
        return MW_OK;
    }
    const char **text;
    MW_NEW_UNSET(run, text, labels->count);
    for (size_t i = 0; i < labels->count; joined += strlen(joined) + 1)
        text[i++] = joined;
    labels->text = text;
    return MW_OK;
}

static mw_status carry_table(mw_run *run, const carrier *way, mw_table *table)
{
    CARRY(way, table->n_rows);
    CARRY(way, table->n_columns);
    if (way->receives)
        MW_NEW(run, table->columns, table->n_columns);
    for (size_t j = 0; j < table->n_columns; j++) {
        mw_column *column = (mw_column *)&table->columns[j];
        CARRY(way, column->stride);
        const size_t span = table->n_rows ? (table->n_rows - 1) * (size_t)column->stride + 1 : 0;
        MW_TRY(carry_text(run, way, &column->name));
        MW_TRY(carry_text(run, way, &column->doubt));
        MW_TRY(CARRY_ARRAY(run, way, column->numbers, span));
        MW_TRY(CARRY_ARRAY(run, way, column->codes, table->n_rows));
        MW_TRY(carry_labels(run, way, &column->levels));
    }
    MW_TRY(CARRY_ARRAY(run, way, table->lines, table->n_rows));
    return carry_labels(run, way, &table->row_names);
}

static mw_status carry_array(mw_run *run, const carrier *way, mw_array *array)
{
    CARRY(way, array->n_modes);
    size_t n_cells = 1;
    for (int mode = 0; mode < array->n_modes; n_cells *= array->extent[mode++]) {
        CARRY(way, array->extent[mode]);
        CARRY(way, array->stride[mode]);
        MW_TRY(carry_text(run, way, &array->mode_names[mode]));
        MW_TRY(carry_labels(run, way, &array->labels[mode]));
    }
    return CARRY_ARRAY(run, way, array->values, n_cells);
}

static mw_status carry_sparse(mw_run *run, const carrier *way, mw_sparse *sparse)
{
    CARRY(way, sparse->n_rows);
    CARRY(way, sparse->n_columns);
    MW_TRY(CARRY_ARRAY(run, way, sparse->row_start, sparse->n_rows + 1));
    const size_t n_filled = (size_t)sparse->row_start[sparse->n_rows];
    MW_TRY(CARRY_ARRAY(run, way, sparse->column, n_filled));
    MW_TRY(CARRY_ARRAY(run, way, sparse->values, n_filled));
    MW_TRY(CARRY_ARRAY(run, way, sparse->target, sparse->n_rows));
    MW_TRY(carry_labels(run, way, &sparse->row_names));
    return carry_labels(run, way, &sparse->column_names);
}

static mw_status carry_graph(mw_run *run, const carrier *way, mw_graph *graph)
{
    CARRY(way, graph->n_vertices);
    CARRY(way, graph->n_edges);
    CARRY(way, graph->directed);
    MW_TRY(CARRY_ARRAY(run, way, graph->from, graph->n_edges));
    MW_TRY(CARRY_ARRAY(run, way, graph->to, graph->n_edges));
    MW_TRY(CARRY_ARRAY(run, way, graph->weights, graph->n_edges));
    return carry_labels(run, way, &graph->labels);
}

mw_status carry_data(mw_run *run, const carrier *way, mw_data *data)
{
    CARRY(way, data->kind);
    switch (data->kind) {
    case MW_TABLE:
        return carry_table(run, way, &data->table);
    case MW_ARRAY:
        return carry_array(run, way, &data->array);
    case MW_SPARSE:
        return carry_sparse(run, way, &data->sparse);
    default:
        return carry_graph(run, way, &data->graph);
    }
}

void mix_into_hash(void *hash, void *bytes, size_t size)
{
    const uint64_t pair[] = {*(uint64_t *)hash, mw_hash(bytes, size)};
    *(uint64_t *)hash = mw_hash(pair, sizeof pair);
}

void mix_text_into_hash(uint64_t *hash, const char *text)
{
    mix_into_hash(hash, (void *)text, text ? strlen(text) : 0);
}
