#include "checks.h"
#include "core/columns.h"
#include "front/carry.h"

static void mix(uint64_t *hash, const void *bytes, size_t size)
{
    if (bytes)
        mix_into_hash(hash, (void *)bytes, size);
}

static void mix_labels(uint64_t *hash, mw_labels labels)
{
    for (size_t i = 0; i < labels.count; i++)
        mix_text_into_hash(hash, labels.text[i]);
}

static void mix_table(uint64_t *hash, const mw_table *table)
{
    for (const mw_column *column = table->columns; column < table->columns + table->n_columns;
         column++) {
        mix_text_into_hash(hash, column->name);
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
        mix_text_into_hash(&hash, result->statistics.item[i].text);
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
