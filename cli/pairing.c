#include "pairing.h"

#include "core/dictionary.h"
#include "core/result.h"
#include "core/text.h"
#include "methods/multiway/components/components.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_SHARED = 3 };

static mw_status read_labels(mw_run *run, const mw_table *table, mw_labels *labels, bool *repeat)
{
    mw_factor factor;
    const char **text;
    int32_t *first_places;
    MW_TRY(mw_column_as_factor(run, &(mw_data){.table = *table}, table->columns, &factor));
    MW_NEW_UNSET(run, text, table->n_rows);
    for (size_t i = 0; i < table->n_rows; i++)
        text[i] = factor.codes[i] == MW_MISSING_CODE ? "" : factor.levels.text[factor.codes[i]];
    *labels = (mw_labels){table->n_rows, text};
    MW_TRY(mw_match_labels(run, *labels, *labels, &first_places));
    for (size_t i = 0; i < table->n_rows; i++)
        *repeat |= (size_t)first_places[i] != i;
    return MW_OK;
}

static bool count_the_rows(mw_labels labels)
{
    char *end;
    for (size_t i = 0; i < labels.count; i++)
        if (strtoull(labels.text[i], &end, 10) != i + 1 || *end)
            return false;
    return true;
}

static bool is_filled(mw_column_list columns, size_t row)
{
    for (size_t j = 0; j < columns.count; j++) {
        const mw_column *column = columns.column[j];
        if (column->codes ? column->codes[row] == MW_MISSING_CODE
                          : isnan(mw_number_at(column, row)))
            return false;
    }
    return true;
}

static mw_status pair_rows(mw_run *run, contrast *both, pairing *pair)
{
    mw_labels labels[N_SIDES];
    int32_t *places;
    for (int side = 0; side < N_SIDES; side++) {
        MW_TRY(read_labels(run, pair->table[side], &labels[side], &pair->has_repeats));
        MW_NEW_UNSET(run, pair->rows[side], pair->table[0]->n_rows);
    }
    bool are_same = labels[0].count == labels[1].count;
    for (size_t i = 0; are_same && i < labels[0].count; i++)
        are_same = strcmp(labels[0].text[i], labels[1].text[i]) == 0;
    pair->has_repeats &= !are_same;
    if (pair->has_repeats)
        return mw_format(run, &both->obstacle,
                         "labels repeat in %s.csv, so its rows cannot be matched. Fit both results "
                         "with an --id column that names each row once",
                         pair->name[0]);
    MW_TRY(mw_match_labels(run, labels[0], labels[1], &places));
    for (size_t i = 0; i < labels[0].count; i++) {
        const int32_t place = are_same ? (int32_t)i : places[i];
        if (place == MW_MISSING_CODE || !is_filled(pair->columns[0], i) ||
            !is_filled(pair->columns[1], (size_t)place))
            continue;
        pair->rows[0][pair->count] = (int32_t)i;
        pair->rows[1][pair->count++] = place;
    }
    if (pair->count >= FEWEST_SHARED) {
        pair->is_by_number = count_the_rows(labels[0]) || count_the_rows(labels[1]);
        return MW_OK;
    }
    pair->count = 0;
    return mw_format(run, &both->obstacle,
                     "they have fewer than three labels in common: %s.csv starts with \"%.60s\" in "
                     "one and with \"%.60s\" in the other. Compare results for the same objects",
                     pair->name[0], labels[0].text[0], labels[1].text[0]);
}

bool has_stem(const char *name, const char *stem)
{
    const size_t length = strcspn(stem, "#");
    if (strncmp(name, stem, length) != 0)
        return false;
    const size_t n_digits = strspn(name + length, "0123456789");
    return name[length + n_digits] == '\0' && (n_digits > 0) == (stem[length] == '#');
}

mw_status pair_tables(mw_run *run, contrast *both, const char *first, const char *second,
                      mw_labels stems, pairing *pair)
{
    *pair = (pairing){.name = {first, second}};
    for (int side = 0; side < N_SIDES; side++) {
        const mw_table *table = pair->table[side] =
            mw_result_find_table(both->result[side], pair->name[side]);
        mw_column_list *columns = &pair->columns[side];
        if (!table || table->n_rows == 0 || table->n_columns == 0 ||
            strcmp(table->columns->name, "label") != 0)
            return MW_OK;
        MW_NEW(run, columns->column, table->n_columns * stems.count);
        for (size_t j = 0; j < table->n_columns; j++)
            for (size_t s = 0; s < stems.count; s++)
                if (has_stem(table->columns[j].name, stems.text[s]))
                    columns->column[columns->count++] = &table->columns[j];
        if (columns->count == 0)
            return MW_OK;
    }
    return pair_rows(run, both, pair);
}

/* Of the labels in the longer table. */
static double share_paired(const pairing *pair)
{
    return pair->count ? (double)pair->count /
                             (double)MW_MAX(pair->table[0]->n_rows, pair->table[1]->n_rows)
                       : 0;
}

mw_status pair_modes(mw_run *run, contrast *both, int mode, mw_labels stems, unsigned *taken,
                     pairing *pair)
{
    const char *name, *other_name;
    int partner = mode;
    *pair = (pairing){0};
    MW_TRY(mw_format(run, &name, "%s", mw_name_for_mode("components", mode).text));
    if (!(*taken & 1U << mode))
        MW_TRY(pair_tables(run, both, name, name, stems, pair));
    for (int other = 0; other < MW_MAX_MODES && share_paired(pair) < 1; other++) {
        contrast trial = *both;
        pairing candidate;
        if (other == mode || *taken & 1U << other)
            continue;
        MW_TRY(mw_format(run, &other_name, "%s", mw_name_for_mode("components", other).text));
        MW_TRY(pair_tables(run, &trial, name, other_name, stems, &candidate));
        /* Mere numbers would match in any two modes. */
        if (!candidate.is_by_number && share_paired(&candidate) > fmax(0.5, share_paired(pair))) {
            *pair = candidate;
            partner = other;
        }
    }
    *taken |= pair->count ? 1U << partner : 0;
    return MW_OK;
}

mw_status name_pairing(mw_run *run, const pairing *pair, const char **name)
{
    if (strcmp(pair->name[0], pair->name[1]) == 0)
        return mw_format(run, name, "%s.csv", pair->name[0]);
    return mw_format(run, name, "%s.csv and %s.csv", pair->name[0], pair->name[1]);
}

mw_status gather_numbers(mw_run *run, const pairing *pair, int side, mw_matrix *numbers)
{
    MW_TRY(mw_scratch_matrix(run, pair->count, pair->columns[side].count, numbers));
    for (size_t j = 0; j < numbers->n_columns; j++) {
        mw_column column;
        MW_TRY(mw_column_as_numbers(run, &(mw_data){.table = *pair->table[side]},
                                    pair->columns[side].column[j], &column));
        for (size_t i = 0; i < pair->count; i++)
            mw_row(*numbers, i)[j] = mw_number_at(&column, (size_t)pair->rows[side][i]);
    }
    return MW_OK;
}
