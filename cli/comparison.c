#include "comparison.h"

#include "core/dictionary.h"
#include "core/result.h"
#include "methods/clustering/partition/partition.h"
#include "methods/multiway/components/components.h"
#include "numeric/procrustes.h"

#include <math.h>
#include <string.h>

enum { N_SIDES = 2, FEWEST_SHARED = 3, MOST_LISTED = 12 };

/* The tables of one name in both results, and the rows that stand for the same things. */
typedef struct pairing {
    const char *name;
    const mw_table *table[N_SIDES];
    mw_column_list columns[N_SIDES];
    size_t count;
    int32_t *rows[N_SIDES];
} pairing;

static mw_status read_labels(mw_run *run, const mw_table *table, mw_labels *labels, bool *repeat)
{
    mw_factor factor;
    const char **text;
    MW_TRY(mw_column_as_factor(run, &(mw_data){.table = *table}, table->columns, &factor));
    MW_NEW_UNSET(run, text, table->n_rows);
    for (size_t i = 0; i < table->n_rows; i++)
        text[i] = factor.codes[i] == MW_MISSING_CODE ? "" : factor.levels.text[factor.codes[i]];
    *labels = (mw_labels){table->n_rows, text};
    *repeat |= factor.levels.count < table->n_rows;
    return MW_OK;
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

static mw_status pair_rows(mw_run *run, pairing *pair)
{
    mw_labels labels[N_SIDES];
    bool repeat = false;
    int32_t *places;
    for (int side = 0; side < N_SIDES; side++) {
        MW_TRY(read_labels(run, pair->table[side], &labels[side], &repeat));
        MW_NEW_UNSET(run, pair->rows[side], pair->table[0]->n_rows);
    }
    bool are_same = labels[0].count == labels[1].count;
    for (size_t i = 0; are_same && i < labels[0].count; i++)
        are_same = strcmp(labels[0].text[i], labels[1].text[i]) == 0;
    if (repeat && !are_same)
        return mw_fail(run, MW_BAD_DATA,
                       "labels repeat in %s.csv, so its rows cannot be matched. Fit both results "
                       "with an --id column that names each row once",
                       pair->name);
    MW_TRY(mw_match_labels(run, labels[0], labels[1], &places));
    for (size_t i = 0; i < labels[0].count; i++) {
        const int32_t place = are_same ? (int32_t)i : places[i];
        if (place == MW_MISSING_CODE || !is_filled(pair->columns[0], i) ||
            !is_filled(pair->columns[1], (size_t)place))
            continue;
        pair->rows[0][pair->count] = (int32_t)i;
        pair->rows[1][pair->count++] = place;
    }
    return MW_OK;
}

/* Whether `name` is `stem`, or with a # at the stem's end, the stem and a number. */
static bool has_stem(const char *name, const char *stem)
{
    const size_t length = strcspn(stem, "#");
    if (strncmp(name, stem, length) != 0)
        return false;
    const size_t n_digits = strspn(name + length, "0123456789");
    return name[length + n_digits] == '\0' && (n_digits > 0) == (stem[length] == '#');
}

/* `count` stays 0 unless both results have the table, with columns that `stems` name. */
static mw_status pair_tables(mw_run *run, const mw_result *const results[N_SIDES], const char *name,
                             mw_labels stems, pairing *pair)
{
    *pair = (pairing){.name = name};
    for (int side = 0; side < N_SIDES; side++) {
        const mw_table *table = pair->table[side] = mw_result_find_table(results[side], name);
        mw_column_list *columns = &pair->columns[side];
        if (!table || table->n_columns == 0 || strcmp(table->columns->name, "label") != 0)
            return MW_OK;
        MW_NEW(run, columns->column, table->n_columns * stems.count);
        for (size_t j = 0; j < table->n_columns; j++)
            for (size_t s = 0; s < stems.count; s++)
                if (has_stem(table->columns[j].name, stems.text[s]))
                    columns->column[columns->count++] = &table->columns[j];
        if (columns->count == 0)
            return MW_OK;
    }
    MW_TRY(pair_rows(run, pair));
    pair->count = pair->count < FEWEST_SHARED ? 0 : pair->count;
    return MW_OK;
}

static mw_status gather_numbers(mw_run *run, const pairing *pair, int side, mw_matrix *numbers)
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

static mw_status compare_partitions(mw_run *run, const mw_result *const results[N_SIDES])
{
    pairing pair;
    mw_partition partitions[N_SIDES];
    mw_agreement agreement;
    MW_TRY(pair_tables(run, results, "clusters", MW_LABELS_OF("cluster"), &pair));
    if (pair.count == 0)
        return MW_OK;
    for (int side = 0; side < N_SIDES; side++) {
        mw_factor clusters;
        MW_TRY(mw_column_as_factor(run, &(mw_data){.table = *pair.table[side]},
                                   pair.columns[side].column[0], &clusters));
        MW_TRY(mw_new_partition(run, pair.count, clusters.levels.count, &partitions[side]));
        for (size_t i = 0; i < pair.count; i++)
            partitions[side].cluster[i] = clusters.codes[pair.rows[side][i]];
    }
    MW_NEW(run, agreement.jaccard, partitions[0].n_clusters);
    MW_NEW(run, agreement.match, partitions[0].n_clusters);
    MW_TRY(mw_compare_partitions(run, &partitions[0], &partitions[1], NULL, &agreement));
    MW_TRY(mw_add_number(run, "adjusted_rand", agreement.adjusted_rand));
    return mw_add_finding(run,
                          "The partitions into %zu and %zu clusters have an adjusted Rand index of "
                          "%.3f on the %zu rows that they share: 1 means the same, and 0 chance.",
                          partitions[0].n_clusters, partitions[1].n_clusters,
                          agreement.adjusted_rand, pair.count);
}

/* Sums over what was compared, for one figure of each kind. */
typedef struct average {
    double sum;
    size_t count;
} average;

static mw_status compare_maps(mw_run *run, const pairing *pair, average *disparity)
{
    mw_matrix maps[N_SIDES];
    mw_procrustes match;
    for (int side = 0; side < N_SIDES; side++)
        MW_TRY(gather_numbers(run, pair, side, &maps[side]));
    const int wider = maps[1].n_columns > maps[0].n_columns;
    MW_TRY(mw_fit_procrustes(run, maps[!wider], maps[wider], true, &match));
    if (match.target_ss == 0)
        return MW_OK;
    const double share = fmin(fmax(match.residual_ss / match.target_ss, 0), 1);
    disparity->sum += share;
    disparity->count++;
    return mw_add_finding(run,
                          "The maps in %s.csv share %zu points. Once one is moved, turned and "
                          "scaled onto the other, %.1f%% of the scatter is left over (Procrustes "
                          "correlation %.3f).",
                          pair->name, pair->count, 100 * share, sqrt(1 - share));
}

/* Matches by the product of the congruences in all modes, and averages those of single modes. */
static mw_status match_components(mw_run *run, const mw_components models[N_SIDES],
                                  const char *const *names, average *congruence)
{
    const size_t rank = models[0].factor[0].n_columns;
    mw_matrix in_mode;
    int32_t *match;
    double *overall;
    const char **pairs, *listed;
    MW_NEW(run, match, rank);
    MW_NEW(run, overall, rank);
    MW_NEW(run, pairs, rank);
    MW_TRY(mw_match_components(run, &models[0], &models[1], mw_all_modes(models[0].n_modes), match,
                               overall));
    for (int mode = 0; mode < models[0].n_modes; mode++) {
        size_t n_pairs = 0;
        MW_TRY(mw_congruences(run, &models[0], &models[1], 1U << mode, &in_mode));
        for (size_t r = 0; r < rank; r++) {
            if (match[r] == MW_MISSING_CODE)
                continue;
            const double value = fmin(fabs(mw_row(in_mode, r)[match[r]]), 1);
            congruence->sum += value;
            congruence->count++;
            MW_TRY(mw_format(run, &pairs[n_pairs++], "%.3f (%zu with %d)", value, r + 1,
                             match[r] + 1));
        }
        MW_TRY(mw_list_in_words(run, (mw_labels){n_pairs, pairs}, MOST_LISTED, &listed));
        MW_TRY(mw_add_finding(run, "Congruence in %s.csv: %s.", names[mode], listed));
    }
    return MW_OK;
}

static mw_status compare_components(mw_run *run, const mw_result *const results[N_SIDES])
{
    mw_components models[N_SIDES] = {0};
    const char *names[MW_MAX_MODES];
    /* Only without a core is a component the same one in every mode. */
    bool are_tied = true;
    for (int mode = 0; mode < MW_MAX_MODES; mode++) {
        pairing pair;
        const int n = models[0].n_modes;
        MW_TRY(mw_format(run, &names[n], "%s", mw_name_for_mode("components", mode).text));
        MW_TRY(pair_tables(run, results, names[n], MW_LABELS_OF("component#", "bundle#"), &pair));
        for (int side = 0; pair.count > 0 && side < N_SIDES; side++) {
            mw_matrix *factor = &models[side].factor[models[side].n_modes++];
            MW_TRY(gather_numbers(run, &pair, side, factor));
            are_tied &= !mw_result_find_table(results[side], "core") &&
                        factor->n_columns == models[side].factor[0].n_columns;
        }
    }
    average congruence = {0};
    if (are_tied && models[0].n_modes > 0)
        MW_TRY(match_components(run, models, names, &congruence));
    for (int mode = 0; !are_tied && mode < models[0].n_modes; mode++) {
        const mw_components alone[] = {{1, {models[0].factor[mode]}},
                                       {1, {models[1].factor[mode]}}};
        MW_TRY(match_components(run, alone, names + mode, &congruence));
    }
    return congruence.count == 0
               ? MW_OK
               : mw_add_number(run, "congruence", congruence.sum / (double)congruence.count);
}

mw_status compare_results(mw_run *run, const mw_result *first, const mw_result *second)
{
    const mw_result *const results[] = {first, second};
    average disparity = {0};
    MW_TRY(compare_partitions(run, results));
    MW_TRY(compare_components(run, results));
    for (size_t t = 0; t < first->n_tables; t++) {
        pairing pair;
        const char *name = first->tables[t].name;
        const bool has_plane = mw_table_find_column(&first->tables[t].table, "x") &&
                               mw_table_find_column(&first->tables[t].table, "y");
        if (!has_plane && !has_stem(name, "components-#"))
            continue;
        MW_TRY(pair_tables(run, results, name,
                           has_plane ? MW_LABELS_OF("x", "y") : MW_LABELS_OF("dim#"), &pair));
        if (pair.count > 0)
            MW_TRY(compare_maps(run, &pair, &disparity));
    }
    return disparity.count == 0
               ? MW_OK
               : mw_add_number(run, "procrustes", disparity.sum / (double)disparity.count);
}
