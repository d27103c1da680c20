#include "methods/clustering/ward/index.h"

#include "core/parallel.h"

#include <math.h>

enum { BUCKET = MW_WARD_BUCKET, PROBES = 32 };

typedef struct entry {
    double key;
    int32_t cluster;
} entry;

mw_status mw_new_ward_index(mw_run *run, const mw_ward_clusters *clusters, mw_ward_index *index)
{
    const size_t n = clusters->centres.n_rows, p = clusters->centres.n_columns;
    const size_t n_buckets = mw_count_blocks(n, BUCKET);
    *index = (mw_ward_index){.n_dimensions = p};
    MW_NEW(run, index->member, n_buckets * BUCKET);
    MW_NEW(run, index->slot, n);
    MW_NEW(run, index->buckets, mw_times(n_buckets * BUCKET, p + 1));
    MW_NEW(run, index->axis, 2 * n_buckets);
    return mw_scratch_matrix(run, 2 * n_buckets, 2 * p + 1, &index->boxes);
}

/* The dimension in which a few of the entries vary most. */
static size_t choose_axis(mw_matrix centres, const entry *entries, size_t count)
{
    const double *probes[PROBES];
    for (size_t s = 0; s < PROBES; s++)
        probes[s] = mw_row(centres, entries[s * count / PROBES].cluster);
    double most = -1;
    size_t axis = 0;
    for (size_t j = 0; j < centres.n_columns; j++) {
        double sum = 0, squares = 0;
        for (size_t s = 1; s < PROBES; s++) {
            const double offset = probes[s][j] - probes[0][j];
            sum += offset, squares += offset * offset;
        }
        if (squares - sum * sum / PROBES > most)
            most = squares - sum * sum / PROBES, axis = j;
    }
    return axis;
}

/* Hoare's selection: no entry before `rank` ends with a larger key than any from it on. */
static void select_rank(entry *entries, ptrdiff_t count, ptrdiff_t rank)
{
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        const double a = entries[low].key, b = entries[rank].key, c = entries[high].key;
        const double pivot = MW_MAX(MW_MIN(a, b), MW_MIN(MW_MAX(a, b), c));
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (entries[i].key < pivot)
                i++;
            while (entries[j].key > pivot)
                j--;
            if (i <= j) {
                const entry moved = entries[i];
                entries[i++] = entries[j];
                entries[j--] = moved;
            }
        }
        low = j < rank ? i : low;
        high = rank < i ? j : high;
    }
}

static void store(mw_ward_index *index, const mw_ward_clusters *clusters, int32_t cluster,
                  size_t slot)
{
    const size_t p = index->n_dimensions;
    double *cell = mw_ward_bucket(index, slot / BUCKET) + slot % BUCKET;
    index->member[slot] = cluster;
    cell[p * BUCKET] = NAN;
    if (cluster == MW_WARD_NOBODY)
        return;
    index->slot[cluster] = (int32_t)slot;
    for (size_t j = 0; j < p; j++)
        cell[j * BUCKET] = mw_row(clusters->centres, cluster)[j];
    cell[p * BUCKET] = 1 / clusters->mass[cluster];
}

static void widen(double *restrict box, size_t p, const double *least, const double *most,
                  double lightness)
{
    for (size_t j = 0; j < p; j++) {
        box[j] = MW_MIN(box[j], least[j]);
        box[p + j] = MW_MAX(box[p + j], most[j]);
    }
    box[2 * p] = MW_MAX(box[2 * p], lightness);
}

static void fill_node(mw_ward_index *index, const mw_ward_clusters *clusters, mw_ward_node node,
                      entry *entries, size_t count)
{
    const size_t p = index->n_dimensions;
    double *box = mw_row(index->boxes, node.number);
    for (size_t j = 0; j <= 2 * p; j++)
        box[j] = j < p ? INFINITY : -INFINITY;
    if (node.end - node.begin == 1) {
        for (size_t s = 0; s < BUCKET; s++)
            store(index, clusters, s < count ? entries[s].cluster : MW_WARD_NOBODY,
                  node.begin * BUCKET + s);
        for (const entry *own = entries; own < entries + count; own++) {
            const double *centre = mw_row(clusters->centres, own->cluster);
            widen(box, p, centre, centre, 1 / clusters->mass[own->cluster]);
        }
        return;
    }
    const size_t axis = choose_axis(clusters->centres, entries, count);
    const size_t n_first = (mw_ward_half(node, false).end - node.begin) * BUCKET;
    for (size_t s = 0; s < count; s++)
        entries[s].key = mw_row(clusters->centres, entries[s].cluster)[axis];
    select_rank(entries, (ptrdiff_t)count, (ptrdiff_t)n_first);
    index->axis[node.number] = (int32_t)axis;
    for (size_t side = 0; side < 2; side++) {
        const mw_ward_node half = mw_ward_half(node, side);
        const double *inner = mw_row(index->boxes, half.number);
        fill_node(index, clusters, half, entries + side * n_first,
                  side ? count - n_first : n_first);
        widen(box, p, inner, inner + p, inner[2 * p]);
    }
}

mw_status mw_fill_ward_index(mw_run *run, const mw_ward_clusters *clusters, const int32_t *listed,
                             size_t count, mw_ward_index *index)
{
    entry *entries;
    MW_NEW_UNSET(run, entries, count);
    for (size_t s = 0; s < count; s++)
        entries[s].cluster = listed[s];
    index->n_buckets = mw_count_blocks(count, BUCKET);
    fill_node(index, clusters, (mw_ward_node){.end = index->n_buckets}, entries, count);
    mw_release(run, entries);
    return MW_OK;
}

void mw_update_ward_index(mw_ward_index *index, const mw_ward_clusters *clusters, int32_t kept,
                          int32_t gone)
{
    const size_t bucket = (size_t)index->slot[kept] / BUCKET;
    const double *centre = mw_row(clusters->centres, kept);
    store(index, clusters, MW_WARD_NOBODY, index->slot[gone]);
    store(index, clusters, kept, index->slot[kept]);
    for (mw_ward_node node = {.end = index->n_buckets};;
         node = mw_ward_half(node, bucket >= mw_ward_half(node, false).end)) {
        widen(mw_row(index->boxes, node.number), index->n_dimensions, centre, centre, 0);
        if (node.end - node.begin == 1)
            return;
    }
}
