#include "methods/clustering/ward/index.h"

#include "core/parallel.h"

#include <float.h>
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
    MW_NEW(run, index->origin, p);
    return mw_scratch_floats(run, 2 * n_buckets, 2 * p + 1, &index->boxes);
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

static float *first_cell(const mw_ward_index *index, size_t slot)
{
    return mw_ward_bucket(index, slot / BUCKET) + slot % BUCKET;
}

static void store(mw_ward_index *index, const mw_ward_clusters *clusters, int32_t cluster,
                  size_t slot)
{
    const size_t p = index->n_dimensions;
    float *cell = first_cell(index, slot);
    index->member[slot] = cluster;
    cell[p * BUCKET] = NAN;
    if (cluster == MW_WARD_NOBODY)
        return;
    index->slot[cluster] = (int32_t)slot;
    const double *centre = mw_row(clusters->centres, cluster);
    for (size_t j = 0; j < p; j++)
        cell[j * BUCKET] = (float)((centre[j] - index->origin[j]) * index->per_length);
    cell[p * BUCKET] = (float)(index->unit_mass / clusters->mass[cluster]) + FLT_MIN;
}

static void widen(float *restrict box, size_t p, const float *least, const float *most,
                  size_t stride)
{
    for (size_t j = 0; j < p; j++) {
        box[j] = MW_MIN(box[j], least[j * stride]);
        box[p + j] = MW_MAX(box[p + j], most[j * stride]);
    }
    box[2 * p] = MW_MAX(box[2 * p], most[p * stride]);
}

static void fill_node(mw_ward_index *index, const mw_ward_clusters *clusters, mw_ward_node node,
                      entry *entries, size_t count)
{
    const size_t p = index->n_dimensions;
    float *box = mw_float_row(index->boxes, node.number);
    for (size_t j = 0; j <= 2 * p; j++)
        box[j] = j < p ? INFINITY : -INFINITY;
    if (node.end - node.begin == 1) {
        for (size_t s = 0; s < BUCKET; s++)
            store(index, clusters, s < count ? entries[s].cluster : MW_WARD_NOBODY,
                  node.begin * BUCKET + s);
        const float *cells = mw_ward_bucket(index, node.begin);
        for (size_t s = 0; s < count; s++)
            widen(box, p, cells + s, cells + s, BUCKET);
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
        const float *inner = mw_float_row(index->boxes, half.number);
        fill_node(index, clusters, half, entries + side * n_first,
                  side ? count - n_first : n_first);
        widen(box, p, inner, inner + p, 1);
    }
}

/* Centres the listed clusters, and brings their coordinates and masses near 1. */
static void choose_units(const mw_ward_clusters *clusters, const int32_t *listed, size_t count,
                         mw_ward_index *index)
{
    double reach = DBL_MIN;
    for (size_t j = 0; j < index->n_dimensions; j++)
        index->origin[j] = 0;
    for (size_t s = 0; s < count; s++)
        mw_add_multiple(1 / (double)count, mw_row(clusters->centres, listed[s]), index->origin,
                        index->n_dimensions);
    for (size_t s = 0; s < count; s++)
        for (size_t j = 0; j < index->n_dimensions; j++)
            reach = MW_MAX(reach, fabs(mw_row(clusters->centres, listed[s])[j] - index->origin[j]));
    index->per_length = 1 / reach;
    index->unit_mass = clusters->mass[listed[0]];
}

mw_status mw_fill_ward_index(mw_run *run, const mw_ward_clusters *clusters, const int32_t *listed,
                             size_t count, mw_ward_index *index)
{
    entry *entries;
    MW_NEW_UNSET(run, entries, count);
    for (size_t s = 0; s < count; s++)
        entries[s].cluster = listed[s];
    choose_units(clusters, listed, count, index);
    index->n_buckets = mw_count_blocks(count, BUCKET);
    fill_node(index, clusters, (mw_ward_node){.end = index->n_buckets}, entries, count);
    mw_release(run, entries);
    return MW_OK;
}

void mw_update_ward_index(mw_ward_index *index, const mw_ward_clusters *clusters, int32_t kept,
                          int32_t gone)
{
    const size_t bucket = (size_t)index->slot[kept] / BUCKET;
    const float *cell = first_cell(index, index->slot[kept]);
    store(index, clusters, MW_WARD_NOBODY, index->slot[gone]);
    store(index, clusters, kept, index->slot[kept]);
    for (mw_ward_node node = {.end = index->n_buckets};;
         node = mw_ward_half(node, bucket >= mw_ward_half(node, false).end)) {
        widen(mw_float_row(index->boxes, node.number), index->n_dimensions, cell, cell, BUCKET);
        if (node.end - node.begin == 1)
            return;
    }
}
