#include "methods/scaling/sources/links.h"

#include "numeric/vector_math.h"

/* Of one pair's variance: a cluster that the others leave less of adds nothing. */
static const double LEAST_VARIANCE = 1e-6;

/* Independent sums in flight, to hide the latency of a multiply-add. */
enum { CHAINS = 4 };

void MW_KERNEL(mw_add_similarities)(const mw_similarities *data, size_t object, double sign,
                                    double *restrict links)
{
    const size_t n = data->stride, n_sources = data->n_sources;
    if (data->stack) {
        const double *row = data->stack + object * n * n_sources;
        for (size_t at = 0; at < n * n_sources; at++)
            links[at] += sign * row[at];
        return;
    }
    for (size_t k = 0; k < n_sources; k++, links += n) {
        const double *scores = mw_row(data->scores, k);
        const double mean = data->means[k], own = scores[object], own_link = links[object];
        for (size_t j = 0; j < n; j += MW_DOUBLE_LANES) {
            const mw_doubles gap = own - *(const mw_doubles *)(scores + j);
            *(mw_doubles *)(links + j) += sign * (mean - mw_larger_lanes(gap, -gap));
        }
        links[object] = own_link;
    }
}

/* A register of objects, each to be added (a sign of 1), taken out (-1) or left as it is (0). */
typedef struct moves {
    size_t first;
    mw_doubles signs;
} moves;

static inline mw_doubles read_row(const double *rows, size_t row, const mw_cover *cover, moves some)
{
    return *(const mw_doubles *)(rows + row * cover->data->stride + some.first);
}

/* Of the cluster's sums in some sources, less what the others explain. Negative ones count a
 * trifle against it, so that a search can climb out of them. */
static inline __attribute__((always_inline)) mw_doubles
positive_squares(const mw_cover *cover, const mw_background *others, moves some, size_t source,
                 size_t n_chains)
{
    const double trifle = 1e-12;
    const mw_doubles *overlaps = (const mw_doubles *)others->overlaps;
    mw_doubles rest[CHAINS], squares = {0};
#pragma GCC unroll 4
    for (size_t c = 0; c < n_chains; c++)
        rest[c] = mw_row(cover->sums, others->cluster)[source + c] +
                  some.signs * read_row(mw_links(cover, others->cluster), source + c, cover, some);
    for (size_t t = 0; t < cover->n_clusters; t++) {
#pragma GCC unroll 4
        for (size_t c = 0; c < n_chains; c++)
            rest[c] -= overlaps[t] * mw_row(others->weights, t)[source + c];
    }
#pragma GCC unroll 4
    for (size_t c = 0; c < n_chains; c++)
        squares += rest[c] * (mw_larger_lanes(rest[c], mw_spread(0)) - trifle * rest[c]);
    return squares;
}

static inline __attribute__((always_inline)) mw_doubles
gains(const mw_cover *cover, const mw_background *others, moves some)
{
    const size_t own = others->cluster, n_sources = cover->data->n_sources;
    const double *shared = mw_row(cover->shared, own);
    const mw_doubles size = shared[own] + some.signs, own_pairs = size * (size - 1) / 2;
    const mw_doubles share = own_pairs * (1 / cover->data->n_pairs);
    mw_doubles *overlaps = (mw_doubles *)others->overlaps;
    for (size_t t = 0; t < cover->n_clusters; t++) {
        const mw_doubles both = shared[t] + some.signs * read_row(cover->is_member, t, cover, some);
        overlaps[t] = both * (both - 1) / 2 - share * mw_pairs_among(mw_row(cover->shared, t)[t]);
    }
    overlaps[own] = mw_spread(0);
    mw_doubles variance = own_pairs * (1 - share), squares = {0};
    for (size_t r = 0; r < cover->n_clusters && others->adapts; r++) {
        mw_doubles along = {0};
        for (size_t t = 0; t <= r; t++)
            along += mw_row(others->whitening, r)[t] * overlaps[t];
        variance -= along * along;
    }
    size_t source = 0;
    for (; source + CHAINS <= n_sources; source += CHAINS)
        squares += positive_squares(cover, others, some, source, CHAINS);
    for (; source < n_sources; source++)
        squares += positive_squares(cover, others, some, source, 1);
    return mw_select_lanes((mw_words)(variance > LEAST_VARIANCE * (1 + own_pairs)),
                           squares / variance, mw_spread(-INFINITY));
}

double MW_KERNEL(mw_gain_of_cluster)(const mw_cover *cover, const mw_background *others)
{
    return gains(cover, others, (moves){0})[0];
}

size_t MW_KERNEL(mw_find_gaining_flip)(const mw_cover *cover, const mw_background *others,
                                       size_t begin, size_t end, double *best)
{
    const double to_beat = isinf(*best) ? *best : *best + MW_LEAST_COVER_GAIN * fabs(*best);
    for (size_t first = begin - begin % MW_DOUBLE_LANES; first < end; first += MW_DOUBLE_LANES) {
        moves some = {first};
        some.signs = 1 - 2 * read_row(cover->is_member, others->cluster, cover, some);
        const mw_doubles moved = gains(cover, others, some);
        for (size_t i = MW_MAX(first, begin); i < MW_MIN(first + MW_DOUBLE_LANES, end); i++)
            if (moved[i - first] > to_beat) {
                *best = moved[i - first];
                return i;
            }
    }
    return end;
}
