/* The clusters of one bucket search together, since they pass the same nodes. */
#include "methods/clustering/ward/index.h"

#include "numeric/vector_math.h"

enum { BUCKET = MW_WARD_BUCKET, LANES = MW_DOUBLE_LANES, REGISTERS = BUCKET / LANES };

/* Products stand in for quotients when sifting, and must not lose a tie to rounding. */
static const double SLACK = 1 + 1e-12;

typedef struct search {
    const mw_ward_index *index;
    const mw_ward_clusters *clusters;
    size_t home;     /* bucket */
    double *seekers; /* laid out as a bucket */
    int32_t cluster[BUCKET];
    double limit[BUCKET]; /* the least cost so far, with slack */
} search;

/* A bit for each lane in which a <= b. */
static inline uint32_t lanes_at_most(mw_doubles a, mw_doubles b)
{
#if defined(MW_BUILD_AVX512)
    return _mm512_cmp_pd_mask(a, b, _CMP_LE_OQ);
#elif defined(MW_BUILD_AVX2)
    return (uint32_t)_mm256_movemask_pd((__m256d)(a <= b));
#else
    return (uint32_t)(a[0] <= b[0]) | (uint32_t)(a[1] <= b[1]) << 1;
#endif
}

/* Ties go by a rule that both sides share, so that many pairs are mutual even on a grid. */
static inline void consider(search *job, size_t seeker, int32_t other, double cost)
{
    const int32_t own = job->cluster[seeker];
    int32_t *nearest = &job->clusters->nearest[own];
    double *least = &job->clusters->cost[own];
    if (other == own || cost > *least ||
        (cost == *least && (uint32_t)(own ^ other) > (uint32_t)(own ^ *nearest)))
        return;
    *nearest = other;
    *least = cost;
    job->limit[seeker] = cost * SLACK;
}

static inline void scan(search *job, size_t seeker, size_t bucket)
{
    const size_t p = job->index->n_dimensions;
    const mw_doubles *cells = (const mw_doubles *)mw_ward_bucket(job->index, bucket);
    mw_doubles squares[REGISTERS] = {0}, lightness[REGISTERS];
    for (size_t j = 0; j < p; j++, cells += REGISTERS)
#pragma GCC unroll 16
        for (size_t r = 0; r < REGISTERS; r++) {
            const mw_doubles gap = cells[r] - job->seekers[j * BUCKET + seeker];
            squares[r] += gap * gap;
        }
    uint32_t close = 0;
#pragma GCC unroll 16
    for (size_t r = 0; r < REGISTERS; r++) {
        lightness[r] = cells[r] + job->seekers[p * BUCKET + seeker];
        close |= lanes_at_most(squares[r], job->limit[seeker] * lightness[r]) << r * LANES;
    }
    if (!close)
        return;
    double costs[BUCKET];
#pragma GCC unroll 16
    for (size_t r = 0; r < REGISTERS; r++)
        *(mw_doubles *)(costs + r * LANES) = squares[r] / lightness[r];
    for (; close; close &= close - 1) {
        const size_t slot = (size_t)__builtin_ctz(close);
        consider(job, seeker, job->index->member[bucket * BUCKET + slot], costs[slot]);
    }
}

/* Those of the seekers for whom the node may hold something better. */
static inline uint32_t sift(const search *job, size_t node, uint32_t seekers)
{
    const size_t p = job->index->n_dimensions;
    const double *box = mw_row(job->index->boxes, node);
    uint32_t hopeful = 0;
    for (size_t first = 0; first < BUCKET; first += LANES) {
        if (!(seekers >> first & ((1U << LANES) - 1)))
            continue;
        mw_doubles squares = {0};
        for (size_t j = 0; j < p; j++) {
            const mw_doubles x = *(const mw_doubles *)(job->seekers + j * BUCKET + first);
            const mw_doubles gap =
                mw_larger_lanes(mw_spread(0), mw_larger_lanes(box[j] - x, x - box[p + j]));
            squares += gap * gap;
        }
        const mw_doubles lightness = *(const mw_doubles *)(job->seekers + p * BUCKET + first);
        const mw_doubles limit = *(const mw_doubles *)(job->limit + first);
        hopeful |= lanes_at_most(squares, limit * (lightness + box[2 * p])) << first;
    }
    return hopeful & seekers;
}

static void visit(search *job, mw_ward_node node, uint32_t seekers)
{
    seekers = sift(job, node.number, seekers);
    if (node.end - node.begin == 1) {
        for (; seekers && node.begin != job->home; seekers &= seekers - 1)
            scan(job, (size_t)__builtin_ctz(seekers), node.begin);
    } else if (seekers) {
        const size_t axis = (size_t)job->index->axis[node.number];
        const double border = mw_row(job->index->boxes, mw_ward_half(node, true).number)[axis];
        const bool is_beyond = job->seekers[axis * BUCKET + __builtin_ctz(seekers)] >= border;
        visit(job, mw_ward_half(node, is_beyond), seekers);
        visit(job, mw_ward_half(node, !is_beyond), seekers);
    }
}

void MW_KERNEL(mw_find_ward_neighbours)(const mw_ward_index *index,
                                        const mw_ward_clusters *clusters, size_t bucket,
                                        double *room)
{
    search job = {index, clusters, bucket, room};
    size_t count = 0;
    for (size_t slot = 0; slot < BUCKET; slot++) {
        const int32_t cluster = index->member[bucket * BUCKET + slot];
        if (cluster == MW_WARD_NOBODY || clusters->nearest[cluster] != MW_WARD_NOBODY)
            continue;
        for (size_t j = 0; j <= index->n_dimensions; j++)
            room[j * BUCKET + count] = mw_ward_bucket(index, bucket)[j * BUCKET + slot];
        job.cluster[count] = cluster;
        job.limit[count] = clusters->cost[cluster] = INFINITY;
        scan(&job, count++, bucket);
    }
    if (count > 0)
        visit(&job, (mw_ward_node){.end = index->n_buckets}, UINT32_MAX >> (BUCKET - count));
}
