#include "comparison.h"

#include "core/result.h"
#include "core/roles.h"
#include "methods/clustering/partition/partition.h"
#include "methods/multiway/components/components.h"
#include "numeric/procrustes.h"
#include "pairing.h"

#include <math.h>
#include <string.h>

enum { MOST_LISTED = 12 };

static void note_use(contrast *both, const pairing *pair)
{
    both->has_figure = true;
    both->matched_by_number |= pair->is_by_number;
}

/* A result's clusters or else, if they are classes and not amounts, its predictions. */
static const char *partition_table(const mw_result *result)
{
    if (mw_result_find_table(result, "clusters"))
        return "clusters";
    const mw_table *table = mw_result_find_table(result, "predictions");
    const mw_column *column = table ? mw_table_find_column(table, "prediction") : NULL;
    return column && mw_has_fractions(column, table->n_rows) ? "clusters" : "predictions";
}

static mw_status compare_partitions(mw_run *run, contrast *both)
{
    pairing pair;
    mw_partition partitions[N_SIDES];
    mw_agreement agreement;
    MW_TRY(pair_tables(run, both, partition_table(both->result[0]),
                       partition_table(both->result[1]), MW_LABELS_OF("cluster", "prediction"),
                       &pair));
    if (pair.count == 0)
        return MW_OK;
    note_use(both, &pair);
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
    return mw_add_finding(
        run,
        "The partitions, of %zu rows into %zu and of %zu into %zu, share %zu rows. On those their "
        "adjusted Rand index is %.3f: 1 means the same, and 0 chance.",
        pair.table[0]->n_rows, partitions[0].n_clusters, pair.table[1]->n_rows,
        partitions[1].n_clusters, pair.count, agreement.adjusted_rand);
}

/* Sums over what was compared, for one figure of each kind. */
typedef struct average {
    double sum;
    size_t count;
} average;

static mw_status compare_maps(mw_run *run, contrast *both, const pairing *pair, average *disparity)
{
    mw_matrix maps[N_SIDES];
    mw_procrustes match;
    const char *name;
    if (pair->count == 0)
        return MW_OK;
    for (int side = 0; side < N_SIDES; side++)
        MW_TRY(gather_numbers(run, pair, side, &maps[side]));
    const int wider = maps[1].n_columns > maps[0].n_columns;
    MW_TRY(mw_fit_procrustes(run, maps[!wider], maps[wider], true, &match));
    if (match.target_ss == 0)
        return MW_OK;
    const double share = fmin(fmax(match.residual_ss / match.target_ss, 0), 1);
    note_use(both, pair);
    MW_TRY(name_pairing(run, pair, &name));
    disparity->sum += share;
    disparity->count++;
    return mw_add_finding(run,
                          "The maps in %s share %zu points. Once one is moved, turned and "
                          "scaled onto the other, %.1f%% of the scatter is left over (Procrustes "
                          "correlation %.3f).",
                          name, pair->count, 100 * share, sqrt(1 - share));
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
        MW_TRY(mw_add_finding(run, "Congruence in %s: %s.", names[mode], listed));
    }
    return MW_OK;
}

static mw_status compare_components(mw_run *run, contrast *both)
{
    mw_components models[N_SIDES] = {0};
    const char *names[MW_MAX_MODES];
    unsigned taken = 0;
    /* Only without a core is a component the same one in every mode. */
    bool are_tied = true;
    for (int mode = 0; mode < MW_MAX_MODES; mode++) {
        pairing pair;
        MW_TRY(pair_modes(run, both, mode, MW_LABELS_OF("component#", "bundle#"), &taken, &pair));
        if (pair.has_repeats)
            MW_TRY(mw_warn(run, "%s.csv was left out, since its labels repeat.", pair.name[0]));
        /* Overlapping clusters are components of ones and zeros. */
        if (mode == 0 && pair.count == 0)
            MW_TRY(pair_tables(run, both, "memberships", "memberships", MW_LABELS_OF("cluster#"),
                               &pair));
        if (pair.count == 0)
            continue;
        note_use(both, &pair);
        MW_TRY(name_pairing(run, &pair, &names[models[0].n_modes]));
        for (int side = 0; side < N_SIDES; side++) {
            mw_matrix *factor = &models[side].factor[models[side].n_modes++];
            MW_TRY(gather_numbers(run, &pair, side, factor));
            are_tied &= !mw_result_find_table(both->result[side], "core") &&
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
    if (congruence.count == 0)
        return MW_OK;
    const double mean = congruence.sum / (double)congruence.count;
    MW_TRY(mw_add_number(run, "congruence", mean));
    return mw_add_finding(
        run, "The mean congruence is %.3f: 1 means the same components, and 0 unrelated ones.",
        mean);
}

static mw_status compare_all_maps(mw_run *run, contrast *both)
{
    const mw_result *first = both->result[0];
    average disparity = {0};
    unsigned taken = 0;
    pairing pair;
    for (int mode = 0; mode < MW_MAX_MODES; mode++) {
        MW_TRY(pair_modes(run, both, mode, MW_LABELS_OF("dim#"), &taken, &pair));
        MW_TRY(compare_maps(run, both, &pair, &disparity));
    }
    for (const mw_result_table *table = first->tables; table < first->tables + first->n_tables;
         table++) {
        if (!mw_table_find_column(&table->table, "x") || !mw_table_find_column(&table->table, "y"))
            continue;
        MW_TRY(pair_tables(run, both, table->name, table->name, MW_LABELS_OF("x", "y"), &pair));
        MW_TRY(compare_maps(run, both, &pair, &disparity));
    }
    return disparity.count == 0
               ? MW_OK
               : mw_add_number(run, "procrustes", disparity.sum / (double)disparity.count);
}

static const char *source_of(const mw_result *result)
{
    const mw_value *source = mw_value_find(result->input, "source");
    return source && source->text ? source->text : "";
}

mw_status compare_results(mw_run *run, const mw_result *first, const mw_result *second)
{
    contrast both = {{first, second},
                     .obstacle = "they have no kind of result in common, be it a partition, "
                                 "components or a map. Compare results of one kind"};
    MW_TRY(compare_partitions(run, &both));
    MW_TRY(compare_components(run, &both));
    MW_TRY(compare_all_maps(run, &both));
    if (!both.has_figure)
        return mw_fail(run, MW_BAD_DATA, "the results of %.40s and %.40s cannot be compared: %s",
                       first->method, second->method, both.obstacle);
    if (!both.matched_by_number || strcmp(source_of(first), source_of(second)) == 0)
        return MW_OK;
    return mw_warn(run,
                   "The rows were matched by their numbers, but come from two files: %.200s and "
                   "%.200s. The figures hold only if a number means the same row in both.",
                   source_of(first), source_of(second));
}
