/* From differences, not from dot products, which lose the digits of data far from the origin. */
#include "methods/clustering/centres/distances.h"

enum { TILE = MW_ROWS_AT_ONCE };

static inline __attribute__((always_inline)) void
measure_tile(const double *const *rows, size_t count, mw_matrix targets, double *distances)
{
    for (size_t k = 0; k < targets.n_columns; k += MW_DOUBLE_LANES) {
        mw_doubles sums[TILE] = {0};
        for (size_t j = 0; j < targets.n_rows; j++) {
            const mw_doubles target = *(const mw_doubles *)(mw_row(targets, j) + k);
#pragma GCC unroll 8
            for (size_t r = 0; r < count; r++) {
                const mw_doubles gap = target - rows[r][j];
                sums[r] += gap * gap;
            }
        }
#pragma GCC unroll 8
        for (size_t r = 0; r < count; r++)
            *(mw_doubles *)(distances + r * targets.stride + k) = sums[r];
    }
}

void MW_KERNEL(mw_distances_to_targets)(mw_matrix rows, const int32_t *which, size_t count,
                                        mw_matrix targets, double *distances)
{
    const double *tile[TILE];
    size_t i = 0;
    for (; i + TILE <= count; i += TILE) {
        for (size_t r = 0; r < TILE; r++)
            tile[r] = mw_row(rows, which ? (size_t)which[i + r] : i + r);
        measure_tile(tile, TILE, targets, distances + i * targets.stride);
    }
    for (; i < count; i++) {
        tile[0] = mw_row(rows, which ? (size_t)which[i] : i);
        measure_tile(tile, 1, targets, distances + i * targets.stride);
    }
}

size_t MW_KERNEL(mw_count_cheaper)(const double *distances, const double *masses, size_t n_clusters,
                                   double mass, double bound)
{
    size_t count = 0;
    for (size_t k = 0; k < n_clusters; k++)
        count += mass * masses[k] * distances[k] <= bound * (masses[k] + mass);
    return count;
}
