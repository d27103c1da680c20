#include "checks.h"
#include "core/columns.h"
#include "core/hash.h"

#include <string.h>

static void mix(uint64_t *hash, const void *bytes, size_t size)
{
    if (bytes)
        *hash = mw_hash((uint64_t[]){*hash, mw_hash(bytes, size)}, 2 * sizeof *hash);
}

static void mix_text(uint64_t *hash, const char *text)
{
    mix(hash, text, text ? strlen(text) : 0);
}

static void mix_labels(uint64_t *hash, mw_labels labels)
{
    for (size_t i = 0; i < labels.count; i++)
        mix_text(hash, labels.text[i]);
}

static void mix_table(uint64_t *hash, const mw_table *table)
{
    for (const mw_column *column = table->columns; column < table->columns + table->n_columns;
         column++) {
        mix_text(hash, column->name);
        mix_labels(hash, column->levels);
        mix(hash, column->codes, table->n_rows * sizeof *column->codes);
        for (size_t i = 0; column->numbers && i < table->n_rows; i++)
            mix(hash, &(double){mw_number_at(column, i)}, sizeof(double));
    }
}

uint64_t hash_result(const mw_result *result)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < result->statistics.count; i++) {
        mix(&hash, &result->statistics.item[i].number, sizeof(double));
        mix_text(&hash, result->statistics.item[i].text);
    }
    mix_labels(&hash, result->warnings);
    mix_labels(&hash, result->findings);
    for (size_t i = 0; i < result->n_tables; i++)
        mix_table(&hash, &result->tables[i].table);
    for (const mw_part *part = result->parts; part < result->parts + result->n_parts; part++)
        if (part->type == MW_LABELS)
            mix_labels(&hash, (mw_labels){mw_part_count(part), part->values});
        else
            mix(&hash, part->values, mw_part_count(part) * mw_part_element_size(part->type));
    return hash;
}

uint64_t hash_data(const mw_data *data)
{
    uint64_t hash = 0;
    if (data->kind == MW_TABLE) {
        mix_table(&hash, &data->table);
    } else if (data->kind == MW_ARRAY) {
        mix(&hash, data->array.values, count_cells(&data->array) * sizeof(double));
    } else if (data->kind == MW_SPARSE) {
        const size_t n_filled = (size_t)data->sparse.row_start[data->sparse.n_rows];
        mix(&hash, data->sparse.column, n_filled * sizeof(int32_t));
        mix(&hash, data->sparse.values, n_filled * sizeof(double));
        mix(&hash, data->sparse.target, data->sparse.n_rows * sizeof(double));
    } else {
        mix(&hash, data->graph.from, data->graph.n_edges * sizeof(int32_t));
        mix(&hash, data->graph.to, data->graph.n_edges * sizeof(int32_t));
        mix(&hash, data->graph.weights, data->graph.n_edges * sizeof(double));
    }
    return hash;
}
