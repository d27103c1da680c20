/* A register holds the same 64 rows under several patterns. */
#include "methods/multiway/hiclas/heat_bath.h"

#include <string.h>

enum { LANES = MW_DOUBLE_LANES };

#define WORDS(pointer) (*(mw_words *)(pointer))

static inline uint64_t *counts_at(const hc_error_counts *counts, size_t word, size_t pattern)
{
    const size_t tile = (word * counts->n_patterns + pattern) / HC_TILE;
    return counts->planes + tile * (size_t)counts->n_planes * HC_TILE + pattern % HC_TILE;
}

static inline uint64_t union_of_lanes(mw_words words)
{
    uint64_t all = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        all |= words[lane];
    return all;
}

void MW_KERNEL(mw_hc_count_column)(const hc_error_counts *given, size_t column, hc_pattern pattern,
                                   bool add)
{
    const hc_error_counts counts = *given;
    const size_t n_words = counts.rows->n_words;
    const uint64_t borrow = add ? 0 : UINT64_MAX;
    mw_words lanes;
    for (size_t lane = 0; lane < LANES; lane++)
        lanes[lane] = lane;
    for (size_t w = 0; w < n_words; w++) {
        const uint64_t ones = counts.rows->ones[column * n_words + w];
        const uint64_t zeros = counts.rows->zeros[column * n_words + w];
        for (size_t a = 0; a < counts.n_patterns; a += LANES) {
            const mw_words uncovered = (mw_words)(((lanes + a) & pattern) == 0);
            mw_words carry = (uncovered & ones) | (~uncovered & zeros);
            uint64_t *plane = counts_at(&counts, w, a);
            for (int k = 0; k < counts.n_planes; k++, plane += HC_TILE) {
                const mw_words old = WORDS(plane);
                WORDS(plane) = old ^ carry;
                carry &= old ^ borrow;
            }
        }
    }
}

/* best[a] gets the rows for which pattern a has the fewest errors, from the highest bit down. */
static void find_best_patterns(const hc_error_counts *counts, size_t word, uint64_t *best)
{
    memset(best, 0xFF, counts->n_patterns * sizeof *best);
    uint64_t can_be_zero = 0;
    for (int k = counts->n_planes; k >= 0; k--) {
        const size_t above = (size_t)MW_MIN(k, counts->n_planes - 1) * HC_TILE;
        const size_t below = (size_t)MW_MAX(k - 1, 0) * HC_TILE;
        mw_words zero_below = {0};
        for (size_t a = 0; a < counts->n_patterns; a += LANES) {
            const uint64_t *planes = counts_at(counts, word, a);
            const mw_words kept = WORDS(best + a) & ~(WORDS(planes + above) & can_be_zero);
            WORDS(best + a) = kept;
            zero_below |= kept & ~WORDS(planes + below);
        }
        can_be_zero = union_of_lanes(zero_below);
    }
}

static inline void add_subsets_within_tile(uint64_t *sets)
{
    for (size_t bit = 1; bit < HC_TILE; bit *= 2)
        for (size_t a = 0; a < HC_TILE; a++)
            if (a & bit)
                sets[a] |= sets[a ^ bit];
}

/* sets[s] becomes the union over the subsets of s. */
static void add_subsets(uint64_t *sets, size_t count)
{
    for (size_t a = 0; a < count; a += HC_TILE)
        add_subsets_within_tile(sets + a);
    for (size_t bit = HC_TILE; bit < count; bit *= 2)
        for (size_t first = bit; first < count; first += 2 * bit)
            for (size_t a = first; a < first + bit; a += LANES)
                WORDS(sets + a) |= WORDS(sets + a - bit);
}

/* within[s] gets those of `rows` whose best patterns all lie within s. */
static void find_confined_rows(const uint64_t *best, size_t count, uint64_t rows, uint64_t *within)
{
    uint64_t uses[HC_MAX_RANK] = {0};
    const uint64_t *folded = best;
    for (size_t half = count / 2; half > 0; half /= 2, folded = within) {
        uint64_t upper = 0;
        for (size_t a = 0; a < half; a++) {
            upper |= folded[half + a];
            within[a] = folded[a] | folded[half + a];
        }
        uses[mw_lowest_bit(half)] = upper;
    }
    within[0] = rows;
    for (size_t half = 1; half < count; half *= 2) {
        const uint64_t spared = ~uses[mw_lowest_bit(half)];
        for (size_t a = 0; a < half; a++) {
            within[half + a] = within[a];
            within[a] &= spared;
        }
    }
}

void MW_KERNEL(mw_hc_price_column)(const hc_error_counts *given, size_t column, uint64_t *prices)
{
    const hc_error_counts counts = *given;
    const hc_distinct_rows rows = *counts.rows;
    uint64_t *best = counts.room, *missed = counts.room + counts.n_patterns;
    memset(prices, 0, counts.n_patterns * sizeof *prices);
    for (size_t w = 0; w < rows.n_words; w++) {
        const uint64_t zeros = rows.zeros[column * rows.n_words + w];
        const uint64_t *weights = rows.weights + w * (size_t)rows.n_weight_planes;
        find_best_patterns(&counts, w, best);
        find_confined_rows(best, counts.n_patterns, rows.ones[column * rows.n_words + w], missed);
        add_subsets(best, counts.n_patterns);
        for (size_t s = 0; s < counts.n_patterns; s += LANES) {
            const mw_words wrong = WORDS(missed + s) | (~WORDS(best + s) & zeros);
            mw_words price = WORDS(prices + s);
            for (int k = 0; k < rows.n_weight_planes; k++)
                price += mw_count_bits_by_lane(wrong & weights[k]) << k;
            WORDS(prices + s) = price;
        }
    }
}
