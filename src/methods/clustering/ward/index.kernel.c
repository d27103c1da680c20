/* The clusters of one bucket search together, since they pass the same nodes.
 *
 * Rounding to floats lengthens a distance d from x by no more than e = 2^-23 |x| and a small share
 * of d, and (d + e)^2 <= (1 + 1/256) d^2 + 257 e^2. Sifting allows for both terms. */
#include "methods/clustering/ward/index.h"

#include "methods/clustering/centres/distances.h"
#include "numeric/vector_math.h"

#include <float.h>

enum { BUCKET = MW_WARD_BUCKET, LANES = MW_FLOAT_LANES, REGISTERS = BUCKET / LANES };
enum { ELSEWHERE = BUCKET };

typedef struct search {
    const mw_ward_index *index;
    const mw_ward_clusters *clusters;
    size_t home;    /* bucket */
    float *seekers; /* laid out as a bucket */
    double slack;
    int32_t cluster[BUCKET];
    float limit[BUCKET];  /* the least cost so far, with slack */
    float credit[BUCKET]; /* below 0: what each sum of squares starts from */
} search;

/* A bit for each lane in which a <= b. */
static inline uint64_t lanes_at_most(mw_floats a, mw_floats b)
{
#if defined(MW_BUILD_AVX512)
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
#elif defined(MW_BUILD_AVX2)
    return (uint64_t)_mm256_movemask_ps((__m256)(a <= b));
#else
    const mw_int32s bits = (a <= b) & (mw_int32s){1, 2, 4, 8};
    return (uint64_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

static inline mw_floats clamp_lanes(mw_floats x, float least, float most)
{
    for (size_t lane = 0; lane < LANES; lane++) {
        const float raised = x[lane] > least ? x[lane] : least;
        x[lane] = raised < most ? raised : most;
    }
    return x;
}

/* Ties go by a rule that both sides share, so that many pairs are mutual even on a grid. */
static inline void consider(search *job, size_t seeker, int32_t other)
{
    const mw_ward_clusters *all = job->clusters;
    const int32_t own = job->cluster[seeker];
    const double cost = mw_squared_distance(mw_row(all->centres, own), mw_row(all->centres, other),
                                            all->centres.n_columns) /
                        (1 / all->mass[own] + 1 / all->mass[other]);
    if (cost > all->cost[own] ||
        (cost == all->cost[own] && (uint32_t)(own ^ other) > (uint32_t)(own ^ all->nearest[own])))
        return;
    all->nearest[own] = other;
    all->cost[own] = cost;
    const double rescaled = cost * job->index->per_length * job->index->per_length;
    job->limit[seeker] = (float)(rescaled * job->slack) + FLT_MIN;
}

/* The slot, other than `closed`, that looks cheapest. Floats of one sign sort like their bits, with
 * NaN last. */
static inline size_t guess_slot(const mw_floats *squares, const mw_floats *lightnesses,
                                float lightness, size_t closed)
{
    int32_t costs[BUCKET], least = INT32_MAX;
    for (size_t r = 0; r < REGISTERS; r++)
        *(mw_int32s *)(costs + r * LANES) = (mw_int32s)(squares[r] / (lightnesses[r] + lightness));
    for (int32_t slot = 0; slot < BUCKET; slot++) {
        const int32_t key = (costs[slot] & INT32_MAX & -BUCKET) | slot;
        least = MW_MIN(least, key | (slot == (int32_t)closed ? INT32_MAX & -BUCKET : 0));
    }
    return (size_t)least % BUCKET;
}

/* `own_slot` is the seeker's in this bucket, or ELSEWHERE. */
static inline __attribute__((always_inline)) void scan(search *job, size_t seeker, size_t bucket,
                                                       size_t own_slot)
{
    const size_t p = job->index->n_dimensions;
    const mw_floats *cells = (const mw_floats *)mw_ward_bucket(job->index, bucket);
    mw_floats squares[REGISTERS];
#pragma GCC unroll 16
    for (size_t r = 0; r < REGISTERS; r++)
        squares[r] = job->credit[seeker] - (mw_floats){0};
    for (size_t j = 0; j < p; j++, cells += REGISTERS)
#pragma GCC unroll 16
        for (size_t r = 0; r < REGISTERS; r++) {
            const mw_floats gap = cells[r] - job->seekers[j * BUCKET + seeker];
            squares[r] += gap * gap;
        }
    const float lightness = job->seekers[p * BUCKET + seeker];
    const int32_t *members = job->index->member + bucket * BUCKET;
    uint64_t open = UINT64_MAX;
    if (own_slot != ELSEWHERE) {
        const size_t guess = guess_slot(squares, cells, lightness, own_slot);
        open &= ~((uint64_t)1 << own_slot | (uint64_t)1 << guess);
        if (guess != own_slot && members[guess] != MW_WARD_NOBODY)
            consider(job, seeker, members[guess]);
    }
    for (;; open &= open - 1) {
        uint64_t close = 0;
#pragma GCC unroll 16
        for (size_t r = 0; r < REGISTERS; r++)
            close |= lanes_at_most(squares[r], job->limit[seeker] * (cells[r] + lightness))
                     << r * LANES;
        open &= close;
        if (!open)
            return;
        consider(job, seeker, members[__builtin_ctzll(open)]);
    }
}

/* Those of the seekers for whom the node may hold something better. */
static inline uint64_t sift(const search *job, size_t node, uint64_t seekers)
{
    const size_t p = job->index->n_dimensions;
    const float *box = mw_float_row(job->index->boxes, node);
    uint64_t hopeful = 0;
    for (size_t first = 0; first < BUCKET && seekers >> first; first += LANES) {
        mw_floats squares = *(const mw_floats *)(job->credit + first);
        for (size_t j = 0; j < p; j++) {
            const mw_floats x = *(const mw_floats *)(job->seekers + j * BUCKET + first);
            const mw_floats gap = x - clamp_lanes(x, box[j], box[p + j]);
            squares += gap * gap;
        }
        const mw_floats lightness = *(const mw_floats *)(job->seekers + p * BUCKET + first);
        const mw_floats limit = *(const mw_floats *)(job->limit + first);
        hopeful |= lanes_at_most(squares, limit * (lightness + box[2 * p])) << first;
    }
    return hopeful & seekers;
}

static void visit(search *job, mw_ward_node node, uint64_t seekers)
{
    seekers = sift(job, node.number, seekers);
    if (node.end - node.begin == 1) {
        for (; seekers && node.begin != job->home; seekers &= seekers - 1)
            scan(job, (size_t)__builtin_ctzll(seekers), node.begin, ELSEWHERE);
    } else if (seekers) {
        const size_t axis = (size_t)job->index->axis[node.number];
        const float border = mw_float_row(job->index->boxes, mw_ward_half(node, true).number)[axis];
        const bool is_beyond = job->seekers[axis * BUCKET + __builtin_ctzll(seekers)] >= border;
        visit(job, mw_ward_half(node, is_beyond), seekers);
        visit(job, mw_ward_half(node, !is_beyond), seekers);
    }
}

static void enlist(search *job, size_t slot, size_t seeker)
{
    const size_t p = job->index->n_dimensions;
    const float *cell = mw_ward_bucket(job->index, job->home) + slot;
    float norm = 0;
    for (size_t j = 0; j <= p; j++) {
        job->seekers[j * BUCKET + seeker] = cell[j * BUCKET];
        norm += j < p ? cell[j * BUCKET] * cell[j * BUCKET] : 0;
    }
    job->cluster[seeker] = job->index->member[job->home * BUCKET + slot];
    job->credit[seeker] = -0x1p-37F * norm - 1e-30F;
    job->clusters->cost[job->cluster[seeker]] = job->limit[seeker] = INFINITY;
    scan(job, seeker, job->home, slot);
}

void MW_KERNEL(mw_find_ward_neighbours)(const mw_ward_index *index,
                                        const mw_ward_clusters *clusters, size_t bucket,
                                        float *room)
{
    const double slack = 1 + 1.0 / 128 + 0x1p-22 * (double)index->n_dimensions;
    search job = {index, clusters, bucket, room, slack / index->unit_mass};
    size_t count = 0;
    for (size_t slot = 0; slot < BUCKET; slot++) {
        const int32_t cluster = index->member[bucket * BUCKET + slot];
        if (cluster != MW_WARD_NOBODY && clusters->nearest[cluster] == MW_WARD_NOBODY)
            enlist(&job, slot, count++);
    }
    if (count > 0)
        visit(&job, (mw_ward_node){.end = index->n_buckets}, UINT64_MAX >> (BUCKET - count));
}
