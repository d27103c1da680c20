#include "methods/clustering/partition/partition.h"

#include "core/result.h"

#include <math.h>
#include <stdlib.h>

mw_status mw_new_partition(mw_run *run, size_t n_units, size_t n_clusters, mw_partition *partition)
{
    *partition = (mw_partition){n_units, n_clusters};
    MW_NEW(run, partition->cluster, n_units);
    return MW_OK;
}

enum { MOST_SIZES = 200 };

static bool is_listed(mw_sizes sizes, size_t k)
{
    for (int r = 0; r < sizes.count; r++)
        if ((size_t)sizes.range[r].from <= k && k <= (size_t)sizes.range[r].to)
            return true;
    return false;
}

mw_status mw_new_partitions(mw_run *run, size_t n_units, mw_sizes sizes, size_t most,
                            const char *limited_by, mw_partition **partitions, size_t *count)
{
    if (sizes.count == 0)
        return mw_fail(run, MW_BAD_USAGE, "give the number of clusters with --k");
    *count = 0;
    MW_NEW(run, *partitions, MOST_SIZES);
    for (size_t k = 1; k <= most; k++) {
        if (!is_listed(sizes, k))
            continue;
        if (*count == MOST_SIZES)
            return mw_fail(run, MW_BAD_USAGE, "--k lists more than %d sizes. Narrow the range",
                           MOST_SIZES);
        MW_TRY(mw_new_partition(run, n_units, k, &(*partitions)[(*count)++]));
    }
    if (*count == 0)
        return mw_fail(run, MW_BAD_DATA,
                       "--k asks for more clusters than the data can fill: they have only %zu %s. "
                       "Choose --k %zu or less",
                       most, limited_by, most);
    if (mw_largest_size(sizes) <= most)
        return MW_OK;
    return mw_warn(run, "There are only %zu %s, so no larger K was tried.", most, limited_by);
}

mw_status mw_count_members(mw_run *run, const mw_partition *partition, int32_t **sizes)
{
    MW_NEW(run, *sizes, partition->n_clusters);
    for (size_t i = 0; i < partition->n_units; i++)
        (*sizes)[partition->cluster[i]]++;
    return MW_OK;
}

typedef struct standing {
    double weight;
    size_t first_unit, cluster;
} standing;

static int compare_standings(const void *first, const void *second)
{
    const standing *a = first, *b = second;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return (a->first_unit > b->first_unit) - (a->first_unit < b->first_unit);
}

mw_status mw_order_clusters(mw_run *run, const double *weights, mw_partition *partition)
{
    standing *standings;
    int32_t *number;
    MW_NEW(run, standings, partition->n_clusters);
    MW_NEW(run, number, partition->n_clusters);
    for (size_t k = 0; k < partition->n_clusters; k++)
        standings[k] = (standing){0, partition->n_units + k, k};
    for (size_t i = partition->n_units; i-- > 0;) {
        standings[partition->cluster[i]].weight += mw_weight_at(weights, i);
        standings[partition->cluster[i]].first_unit = i;
    }
    qsort(standings, partition->n_clusters, sizeof *standings, compare_standings);
    for (size_t k = 0; k < partition->n_clusters; k++)
        number[standings[k].cluster] = (int32_t)k;
    for (size_t i = 0; i < partition->n_units; i++)
        partition->cluster[i] = number[partition->cluster[i]];
    return MW_OK;
}

static double count_pairs(const double *sizes, size_t count)
{
    double pairs = 0;
    for (size_t i = 0; i < count; i++)
        pairs += sizes[i] * (sizes[i] - 1) / 2;
    return pairs;
}

static double adjusted_rand(double in_both, double in_first, double in_second, double all)
{
    const double expected = all > 0 ? in_first * (in_second / all) : 0;
    const double most = (in_first + in_second) / 2;
    return most > expected ? (in_both - expected) / (most - expected) : 1;
}

/* Chains the units of each cluster, so that no table of all pairs of clusters is needed. */
static mw_status chain_members(mw_run *run, const mw_partition *partition, int32_t **first,
                               int32_t **next)
{
    MW_NEW_UNSET(run, *first, partition->n_clusters);
    MW_NEW_UNSET(run, *next, partition->n_units);
    for (size_t k = 0; k < partition->n_clusters; k++)
        (*first)[k] = MW_MISSING_CODE;
    for (size_t i = partition->n_units; i-- > 0;) {
        (*next)[i] = (*first)[partition->cluster[i]];
        (*first)[partition->cluster[i]] = (int32_t)i;
    }
    return MW_OK;
}

mw_status mw_compare_partitions(mw_run *run, const mw_partition *first, const mw_partition *second,
                                const double *frequencies, mw_agreement *agreement)
{
    const size_t mark = mw_mark(run), n_rows = first->n_clusters, n_columns = second->n_clusters;
    double *shared, *row_size, *column_size, total = 0, pairs_in_both = 0;
    int32_t *head, *next;
    MW_NEW(run, shared, n_columns);
    MW_NEW(run, row_size, n_rows);
    MW_NEW(run, column_size, n_columns);
    MW_TRY(chain_members(run, first, &head, &next));
    for (size_t i = 0; i < first->n_units; i++) {
        const double cases = mw_weight_at(frequencies, i);
        row_size[first->cluster[i]] += cases;
        column_size[second->cluster[i]] += cases;
        total += cases;
    }
    for (size_t k = 0; k < n_rows; k++) {
        agreement->jaccard[k] = NAN;
        for (int32_t i = head[k]; i != MW_MISSING_CODE; i = next[i])
            shared[second->cluster[i]] += mw_weight_at(frequencies, (size_t)i);
        for (int32_t i = head[k]; i != MW_MISSING_CODE; i = next[i]) {
            const int32_t l = second->cluster[i];
            const double jaccard = shared[l] / (row_size[k] + column_size[l] - shared[l]);
            if (shared[l] > 0 && !(jaccard <= agreement->jaccard[k])) {
                agreement->jaccard[k] = jaccard;
                agreement->match[k] = l;
            }
            pairs_in_both += count_pairs(&shared[l], 1);
            shared[l] = 0;
        }
    }
    agreement->adjusted_rand =
        adjusted_rand(pairs_in_both, count_pairs(row_size, n_rows),
                      count_pairs(column_size, n_columns), count_pairs(&total, 1));
    mw_rewind(run, mark);
    return MW_OK;
}
