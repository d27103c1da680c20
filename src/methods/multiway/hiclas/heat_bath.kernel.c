/* A register holds the same 64 rows under several patterns. */
#include "methods/multiway/hiclas/heat_bath.h"

#include <string.h>

enum { LANES = MW_DOUBLE_LANES };

#define NO_COLUMN SIZE_MAX
#define WORDS(pointer) (*(mw_words *)(pointer))

static inline uint64_t *plane_at(const hc_error_counts *counts, size_t word, int plane)
{
    return counts->planes +
           (word * (size_t)counts->n_planes + (size_t)plane) * hc_plane_size(counts);
}

static inline uint64_t union_of_lanes(mw_words words)
{
    uint64_t all = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        all |= words[lane];
    return all;
}

static inline mw_words lane_numbers(void)
{
    mw_words lanes;
    for (size_t lane = 0; lane < LANES; lane++)
        lanes[lane] = lane;
    return lanes;
}

static inline mw_words lanes_with(size_t bit)
{
    return (mw_words)((lane_numbers() & bit) != 0);
}

/* One word of a column, with the column's pattern. */
typedef struct column_word {
    uint64_t ones, zeros;
    hc_pattern pattern;
} column_word;

static inline column_word word_of(const hc_distinct_rows *rows, const hc_pattern *patterns,
                                  size_t column, size_t word)
{
    if (column == NO_COLUMN)
        return (column_word){0};
    const size_t at = column * rows->n_words + word;
    return (column_word){rows->ones[at], rows->zeros[at], patterns[column]};
}

static inline mw_words errors_under(mw_words row_patterns, column_word column)
{
    const mw_words uncovered = (mw_words)((row_patterns & column.pattern) == 0);
    return (uncovered & column.ones) | (~uncovered & column.zeros);
}

static inline __attribute__((always_inline)) void exchange_in_planes(const hc_error_counts *counts,
                                                                     int n_planes, size_t word,
                                                                     column_word in,
                                                                     column_word out)
{
    const size_t n_patterns = counts->n_patterns, plane_size = hc_plane_size(counts);
    uint64_t *first = plane_at(counts, word, 0);
    mw_words row_patterns = lane_numbers();
    for (size_t a = 0; a < n_patterns; a += LANES, row_patterns += LANES) {
        const mw_words borrow = errors_under(row_patterns, out);
        mw_words carry = errors_under(row_patterns, in) ^ borrow;
        for (int k = 0; k < n_planes; k++) {
            const mw_words old = WORDS(first + k * plane_size + a);
            WORDS(first + k * plane_size + a) = old ^ carry;
            carry &= old ^ borrow;
        }
    }
}

/* Unrolled for 9 to 32 columns. */
static void exchange_in_word(const hc_error_counts *counts, const hc_pattern *patterns,
                             size_t added, size_t removed, size_t word)
{
    const column_word in = word_of(counts->rows, patterns, added, word);
    const column_word out = word_of(counts->rows, patterns, removed, word);
    if (counts->n_planes == 4)
        exchange_in_planes(counts, 4, word, in, out);
    else if (counts->n_planes == 5)
        exchange_in_planes(counts, 5, word, in, out);
    else
        exchange_in_planes(counts, counts->n_planes, word, in, out);
}

void MW_KERNEL(mw_hc_count_errors)(const hc_error_counts *counts, const hc_pattern *patterns)
{
    for (size_t w = 0; w < counts->rows->n_words; w++)
        for (size_t j = 0; j + 1 < counts->rows->n_columns; j++)
            exchange_in_word(counts, patterns, j, NO_COLUMN, w);
}

/* best[a] gets the rows for which pattern a has the fewest errors, from the highest bit down. */
static void find_best_patterns(const hc_error_counts *counts, size_t word, uint64_t *best)
{
    const size_t n_patterns = counts->n_patterns;
    const uint64_t *above = plane_at(counts, word, counts->n_planes - 1);
    mw_words zero_below = {0};
    for (size_t a = 0; a < n_patterns; a += LANES) {
        WORDS(best + a) = ~(mw_words){0};
        zero_below |= ~WORDS(above + a);
    }
    for (int k = counts->n_planes - 1; k >= 0; k--) {
        const uint64_t can_be_zero = union_of_lanes(zero_below);
        const uint64_t *below = plane_at(counts, word, MW_MAX(k - 1, 0));
        zero_below = (mw_words){0};
#pragma GCC unroll 4
        for (size_t a = 0; a < n_patterns; a += LANES) {
            const mw_words kept = WORDS(best + a) & ~(WORDS(above + a) & can_be_zero);
            WORDS(best + a) = kept;
            zero_below |= kept & ~WORDS(below + a);
        }
        above = below;
    }
}

static inline mw_words add_subsets_among_lanes(mw_words sets)
{
#pragma GCC unroll 3
    for (size_t bit = 1; bit < LANES; bit *= 2) {
        mw_words without;
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LANES; lane++)
            without[lane] = sets[lane & ~bit];
        sets |= without;
    }
    return sets;
}

/* Three bits of add_subsets at once, on eight vectors that stay in registers. */
static inline void add_subsets_of_eight(uint64_t *sets, size_t stride)
{
    mw_words group[8];
    for (size_t i = 0; i < 8; i++)
        group[i] = WORDS(sets + i * stride);
#pragma GCC unroll 3
    for (size_t bit = 1; bit < 8; bit *= 2)
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++)
            group[i] |= group[i & ~bit];
    for (size_t i = 1; i < 8; i++)
        WORDS(sets + i * stride) = group[i];
}

/* sets[s] becomes the union over the subsets of s, but for those that differ among lanes. */
static void add_subsets(uint64_t *sets, size_t count)
{
    size_t bit = LANES;
    for (; 8 * bit <= count; bit *= 8)
        for (size_t first = 0; first < count; first += 8 * bit)
            for (size_t a = first; a < first + bit; a += LANES)
                add_subsets_of_eight(sets + a, bit);
    for (; bit < count; bit *= 2)
        for (size_t first = bit; first < count; first += 2 * bit)
            for (size_t a = first; a < first + bit; a += LANES)
                WORDS(sets + a) |= WORDS(sets + a - bit);
}

/* uses[p] gets the rows that have bundle p in one of their best patterns. */
static void find_used_bundles(const uint64_t *best, size_t count, uint64_t *room, uint64_t *uses)
{
    const uint64_t *folded = best;
    for (size_t half = count / 2; half >= LANES; half /= 2, folded = room) {
        mw_words upper = {0};
        for (size_t a = 0; a < half; a += LANES) {
            upper |= WORDS(folded + half + a);
            WORDS(room + a) = WORDS(folded + a) | WORDS(folded + half + a);
        }
        uses[mw_lowest_bit(half)] = union_of_lanes(upper);
    }
    for (size_t bit = 1; bit < LANES; bit *= 2)
        uses[mw_lowest_bit(bit)] = union_of_lanes(WORDS(folded) & lanes_with(bit));
}

/* within[s] gets those of `rows` whose best patterns all lie within s. */
static void find_confined_rows(const uint64_t *best, size_t count, uint64_t rows, uint64_t *within)
{
    uint64_t uses[HC_MAX_RANK];
    find_used_bundles(best, count, within, uses);
    mw_words first = rows | (mw_words){0};
    for (size_t bit = 1; bit < LANES; bit *= 2)
        first &= lanes_with(bit) | ~uses[mw_lowest_bit(bit)];
    WORDS(within) = first;
    for (size_t half = LANES; half < count; half *= 2) {
        const uint64_t spared = ~uses[mw_lowest_bit(half)];
        for (size_t a = 0; a < half; a += LANES) {
            WORDS(within + half + a) = WORDS(within + a);
            WORDS(within + a) &= spared;
        }
    }
}

void MW_KERNEL(mw_hc_price_column)(const hc_error_counts *given, const hc_pattern *patterns,
                                   size_t column, uint64_t *prices)
{
    const hc_error_counts counts = *given;
    const hc_distinct_rows rows = *counts.rows;
    uint64_t *best = counts.room, *missed = counts.room + counts.n_patterns;
    const size_t previous = (column + rows.n_columns - 1) % rows.n_columns;
    memset(prices, 0, counts.n_patterns * sizeof *prices);
    for (size_t w = 0; w < rows.n_words; w++) {
        const uint64_t zeros = rows.zeros[column * rows.n_words + w];
        const uint64_t *weights = rows.weights + w * (size_t)rows.n_weight_planes;
        int n_planes = rows.n_weight_planes;
        while (!weights[n_planes - 1])
            n_planes--;
        exchange_in_word(&counts, patterns, previous, column, w);
        find_best_patterns(&counts, w, best);
        find_confined_rows(best, counts.n_patterns, rows.ones[column * rows.n_words + w], missed);
        add_subsets(best, counts.n_patterns);
        for (size_t s = 0; s < counts.n_patterns; s += LANES) {
            const mw_words wrong =
                WORDS(missed + s) | (~add_subsets_among_lanes(WORDS(best + s)) & zeros);
            mw_words price = WORDS(prices + s);
            for (int k = 0; k < n_planes; k++)
                price += mw_count_bits_by_lane(wrong & weights[k]) << k;
            WORDS(prices + s) = price;
        }
    }
}

size_t MW_KERNEL(mw_hc_list_cheap_patterns)(const uint64_t *prices, size_t count, uint64_t margin,
                                            uint64_t *least, hc_pattern *cheap)
{
    uint64_t lowest = UINT64_MAX;
    for (size_t s = 0; s < count; s++)
        lowest = MW_MIN(lowest, prices[s]);
    *least = lowest;
    size_t n_cheap = 0;
    for (size_t first = 0; first < count; first += 64) {
        uint64_t within = 0;
        for (size_t s = 0; s < MW_MIN(64, count - first); s++)
            within |= (uint64_t)(prices[first + s] <= lowest + margin) << s;
        for (; within; within &= within - 1)
            cheap[n_cheap++] = first + (size_t)mw_lowest_bit(within);
    }
    return n_cheap;
}
