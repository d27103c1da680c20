#include "methods/clustering/centres/sums.h"

#include "methods/clustering/centres/distances.h"
#include "numeric/vector_math.h"

void MW_KERNEL(mw_add_moments)(const mw_points *points, const int32_t *cluster,
                               const double *const *pivots, size_t begin, size_t end, double *sums)
{
    const size_t p = points->rows.n_columns;
    for (size_t i = begin; i < end; i++) {
        const double mass = mw_mass(points, i), *x = mw_row(points->rows, i);
        const double *pivot = pivots[cluster[i]];
        double *restrict own = sums + cluster[i] * (2 * p + 1);
        own[0] += mass;
        for (size_t j = 0; j < p && mass > 0; j++) {
            const double offset = x[j] - pivot[j];
            own[1 + j] += mass * offset;
            own[1 + p + j] += mass * offset * offset;
        }
    }
}

static inline double project(const double *x, const double *direction, size_t p)
{
    mw_doubles sum = {0};
    for (size_t j = 0; j < p; j += MW_DOUBLE_LANES)
        sum += mw_load_lanes(x + j, p - j, 0) * mw_load_lanes(direction + j, p - j, 0);
    return mw_sum_lanes(sum, MW_DOUBLE_LANES);
}

/* A side is a toss of a coin, so the far points are listed first, without a branch. */
void MW_KERNEL(mw_add_far_sides)(const mw_points *points, const int32_t *cluster,
                                 const mw_cuts_of_clusters *cuts, size_t begin, size_t end,
                                 double *sums)
{
    const size_t p = points->rows.n_columns;
    for (size_t i = begin; i < end;) {
        size_t far[32], count = 0;
        for (; i < end && count < MW_COUNT(far); i++) {
            const double threshold = cuts->thresholds[cluster[i]];
            far[count] = i;
            if (threshold < INFINITY)
                count += project(mw_row(points->rows, i), mw_row(cuts->directions, cluster[i]), p) >
                         threshold;
        }
        for (size_t f = 0; f < count; f++) {
            const size_t k = cluster[far[f]];
            const double mass = mw_mass(points, far[f]);
            sums[k * (p + 1)] += mass;
            mw_add_offset(mass, mw_row(points->rows, far[f]), mw_row(cuts->means, k),
                          sums + k * (p + 1) + 1, p);
        }
    }
}
