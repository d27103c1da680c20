/* A register holds the same word or cell of several rows. */
#include "methods/multiway/hiclas/rows.h"

#include "methods/multiway/hiclas/rules.h"
#include "numeric/vector_math.h"

#include <math.h>
#include <string.h>

enum { LANES = MW_DOUBLE_LANES, AT_ONCE = HC_CANDIDATES_AT_ONCE };

#define INLINE static inline __attribute__((always_inline))
#define WORDS(pointer) (*(mw_words *)(pointer))
#define DOUBLES(pointer) (*(mw_doubles *)(pointer))

INLINE mw_words blend(mw_words mask, mw_words yes, mw_words no)
{
    return (yes & mask) | (no & ~mask);
}

/* Exact below 2^52, and unlike a conversion one step on any instruction set. */
INLINE mw_doubles counts_as_doubles(mw_words counts)
{
    return (mw_doubles)(counts | 0x4330000000000000U) - 0x1p52;
}

/* 0 for a missing cell. */
INLINE mw_doubles cell_loss(mw_doubles residual, bool l1)
{
    mw_doubles loss = residual * residual;
    if (l1)
        loss = (mw_doubles)((mw_words)residual & (uint64_t)INT64_MAX);
    return mw_larger_lanes((mw_doubles){0}, loss);
}

INLINE mw_doubles combine(mw_doubles a, mw_doubles b, bool sum)
{
    if (sum)
        return a + b;
    return mw_larger_lanes(a, b);
}

INLINE void spread_patterns(mw_words patterns, int rank, mw_words *has_bundle)
{
    for (int p = 0; p < rank; p++)
        has_bundle[p] = -(patterns >> p & 1U);
}

INLINE mw_words covered_bits(const hc_rows *rows, const mw_words *has_bundle, size_t word)
{
    mw_words covered = {0};
    for (int p = 0; p < rows->rank; p++)
        covered |= has_bundle[p] & rows->basis.bits[(size_t)p * rows->data->width + word];
    return covered;
}

INLINE mw_doubles fitted_values(const hc_rows *rows, const mw_words *has_bundle, size_t cell)
{
    mw_doubles fitted = {0};
    for (int p = 0; p < rows->rank; p++) {
        const mw_doubles value =
            mw_spread(rows->basis.values[(size_t)p * rows->data->width + cell]);
        fitted = combine(fitted, (mw_doubles)((mw_words)value & has_bundle[p]), rows->sum);
    }
    return fitted;
}

INLINE void reconstruct(const hc_rows *rows, hc_pattern pattern, hc_vector row)
{
    const size_t width = rows->data->width;
    if (rows->data->bits && width == 1) {
        uint64_t word = 0;
        for (; pattern; pattern &= pattern - 1)
            word |= rows->basis.bits[mw_lowest_bit(pattern)];
        row.bits[0] = word;
        return;
    }
    memset(row.bits, 0, width * sizeof *row.bits);
    for (; pattern; pattern &= pattern - 1) {
        const size_t first = (size_t)mw_lowest_bit(pattern) * width;
        if (rows->data->bits)
            for (size_t w = 0; w < width; w++)
                row.bits[w] |= rows->basis.bits[first + w];
        else if (rows->sum)
            for (size_t c = 0; c < width; c++)
                row.values[c] += rows->basis.values[first + c];
        else
            for (size_t c = 0; c < width; c++)
                row.values[c] = MW_MAX(row.values[c], rows->basis.values[first + c]);
    }
}

void MW_KERNEL(mw_hc_reconstruct)(const hc_rows *rows, hc_pattern pattern, hc_vector row)
{
    reconstruct(rows, pattern, row);
}

/* The best of some candidates, for each row. */
typedef struct winner {
    mw_doubles loss;
    mw_words pattern;
} winner;

INLINE mw_words is_allowed(const hc_choice *choice, size_t row, hc_pattern pattern)
{
    return (mw_words)(((WORDS(choice->must + row) & ~pattern) |
                       (~WORDS(choice->may + row) & pattern)) == 0);
}

/* The count of errors and the pattern share one negative number, so that one maximum finds both. */
INLINE winner try_bits(const hc_unfolding *data, const hc_choice *choice, size_t row,
                       const hc_pattern *tried)
{
    const uint64_t *words = hc_word_at(data, row, 0), *fitted = choice->room.bits;
    mw_words wrong[AT_ONCE] = {{0}};
    for (size_t w = 0; w < data->width; w++, words += 2 * (size_t)HC_TILE) {
        const mw_words ones = WORDS(words), zeros = WORDS(words + HC_TILE);
        for (size_t k = 0; k < AT_ONCE; k++)
            wrong[k] += mw_count_bits_by_lane(
                blend(fitted[k * data->width + w] | (mw_words){0}, zeros, ones));
    }
    const mw_doubles none = mw_spread(-INFINITY);
    mw_doubles best = none;
    for (size_t k = 0; k < AT_ONCE; k++) {
        mw_doubles key = (mw_doubles)(wrong[k] << HC_MAX_STRUCTURED_RANK | tried[k] |
                                      (mw_words)mw_spread(-0x1p52));
        if (choice->must)
            key = mw_select_lanes(is_allowed(choice, row, tried[k]), key, none);
        best = mw_larger_lanes(best, key);
    }
    const mw_doubles loss =
        counts_as_doubles((mw_words)best >> HC_MAX_STRUCTURED_RANK & UINT32_MAX);
    return (winner){choice->must ? mw_select_lanes((mw_words)(best == none), -none, loss) : loss,
                    (mw_words)best & mw_low_bits(HC_MAX_STRUCTURED_RANK)};
}

INLINE winner better_of(winner first, winner second)
{
    const mw_words is_second = (mw_words)(second.loss < first.loss);
    return (winner){mw_select_lanes(is_second, second.loss, first.loss),
                    blend(is_second, second.pattern, first.pattern)};
}

INLINE winner try_values(const hc_unfolding *data, const hc_choice *choice, size_t row,
                         const hc_pattern *tried, bool l1)
{
    const double *values = hc_value_at(data, row, 0), *fitted = choice->room.values;
    mw_doubles sums[AT_ONCE] = {{0}};
    for (size_t c = 0; c < data->width; c++)
        for (size_t k = 0; k < AT_ONCE; k++)
            sums[k] += cell_loss(DOUBLES(values + c * HC_TILE) - fitted[k * data->width + c], l1);
    winner best = {mw_spread(INFINITY)};
    for (size_t k = 0; k < AT_ONCE; k++) {
        if (choice->must)
            sums[k] =
                mw_select_lanes(is_allowed(choice, row, tried[k]), sums[k], mw_spread(INFINITY));
        best = better_of(best, (winner){sums[k], tried[k] | (mw_words){0}});
    }
    return best;
}

INLINE void reconstruct_candidates(const hc_rows *rows, const hc_pattern *tried, hc_vector room)
{
    const size_t width = rows->data->width;
    if (rows->data->bits && width == 1) {
        mw_words has_bundle[HC_MAX_RANK];
        for (size_t k = 0; k < AT_ONCE; k += LANES) {
            spread_patterns(WORDS(tried + k), rows->rank, has_bundle);
            WORDS(room.bits + k) = covered_bits(rows, has_bundle, 0);
        }
        return;
    }
    for (size_t k = 0; k < AT_ONCE; k++)
        reconstruct(rows, tried[k], (hc_vector){room.bits + k * width});
}

INLINE void choose(const hc_rows *rows, hc_unfolding data, hc_choice choice)
{
    for (size_t first = 0; first < choice.n_candidates; first += AT_ONCE) {
        hc_pattern tried[AT_ONCE];
        for (size_t k = 0; k < AT_ONCE; k++)
            tried[k] = choice.candidates[MW_MIN(first + k, choice.n_candidates - 1)];
        reconstruct_candidates(rows, tried, choice.room);
        for (size_t row = 0; row < data.n_rows; row += LANES) {
            const winner best =
                better_of((winner){DOUBLES(choice.losses + row), WORDS(choice.patterns + row)},
                          data.bits  ? try_bits(&data, &choice, row, tried)
                          : rows->l1 ? try_values(&data, &choice, row, tried, true)
                                     : try_values(&data, &choice, row, tried, false));
            DOUBLES(choice.losses + row) = best.loss;
            WORDS(choice.patterns + row) = best.pattern;
        }
    }
}

/* Free rows of one word are the commonest case, and get a copy in which the candidates stay in
 * registers. */
void MW_KERNEL(mw_hc_choose)(const hc_rows *rows, const hc_choice *choice)
{
    const hc_unfolding *data = rows->data;
    if (data->bits && data->width == 1 && !choice->must) {
        uint64_t room[AT_ONCE];
        const hc_unfolding narrow = {.n_rows = data->n_rows, .width = 1, .bits = data->bits};
        hc_rows narrow_rows = *rows;
        hc_choice free_choice = *choice;
        narrow_rows.data = &narrow;
        free_choice.room.bits = room;
        choose(&narrow_rows, narrow, free_choice);
    } else {
        choose(rows, *data, *choice);
    }
}

INLINE void measure_bits(const hc_rows *rows, size_t row, const mw_words *has_bundle,
                         double *losses, double *missed)
{
    mw_words too_low = {0}, too_high = {0};
    for (size_t w = 0; w < rows->data->width; w++) {
        const uint64_t *words = hc_word_at(rows->data, row, w);
        const mw_words covered = covered_bits(rows, has_bundle, w);
        too_low += mw_count_bits_by_lane(WORDS(words) & ~covered);
        too_high += mw_count_bits_by_lane(WORDS(words + HC_TILE) & covered);
    }
    DOUBLES(losses + row) = counts_as_doubles(too_low + too_high);
    DOUBLES(missed + row) = counts_as_doubles(too_low);
}

INLINE void measure_values(const hc_rows *rows, size_t row, const mw_words *has_bundle,
                           double *losses, double *missed)
{
    mw_doubles all = {0}, too_low = {0};
    for (size_t c = 0; c < rows->data->width; c++) {
        const mw_doubles residual =
            DOUBLES(hc_value_at(rows->data, row, c)) - fitted_values(rows, has_bundle, c);
        const mw_doubles loss = cell_loss(residual, rows->l1);
        all += loss;
        too_low += (mw_doubles)((mw_words)loss & (mw_words)(residual > 0.0));
    }
    DOUBLES(losses + row) = all;
    DOUBLES(missed + row) = too_low;
}

void MW_KERNEL(mw_hc_measure)(const hc_rows *rows, const hc_pattern *patterns, double *losses,
                              double *missed)
{
    mw_words has_bundle[HC_MAX_RANK];
    for (size_t row = 0; row < rows->data->n_rows; row += LANES) {
        spread_patterns(WORDS(patterns + row), rows->rank, has_bundle);
        if (rows->data->bits)
            measure_bits(rows, row, has_bundle, losses, missed);
        else
            measure_values(rows, row, has_bundle, losses, missed);
    }
}

/* Bundles that share no cell with the one being weighed cannot affect its gain. */
static size_t find_rivals(const hc_rows *rows, int bundle, size_t *rivals)
{
    const size_t width = rows->data->width;
    const uint64_t *own = rows->basis.bits + (size_t)bundle * width;
    size_t n_rivals = 0;
    for (size_t p = 0; p < (size_t)rows->rank; p++) {
        uint64_t shared = 0;
        for (size_t w = 0; w < width; w++)
            shared |= own[w] & rows->basis.bits[p * width + w];
        if (shared && p != (size_t)bundle)
            rivals[n_rivals++] = p;
    }
    return n_rivals;
}

static void weigh_bits(const hc_rows *rows, const hc_pattern *patterns, int bundle, double *gains)
{
    const hc_unfolding data = *rows->data;
    const uint64_t *basis = rows->basis.bits, *own = basis + (size_t)bundle * data.width;
    size_t rivals[HC_MAX_RANK];
    const size_t n_rivals = find_rivals(rows, bundle, rivals);
    for (size_t row = 0; row < data.n_rows; row += LANES) {
        mw_words lacks[HC_MAX_RANK], right = {0}, wrong = {0};
        for (size_t r = 0; r < n_rivals; r++)
            lacks[r] = (WORDS(patterns + row) >> rivals[r] & 1U) - 1;
        for (size_t w = 0; w < data.width; w++) {
            if (!own[w])
                continue;
            mw_words added = own[w] | (mw_words){0};
            for (size_t r = 0; r < n_rivals; r++)
                added &= lacks[r] | ~basis[rivals[r] * data.width + w];
            const uint64_t *words = hc_word_at(&data, row, w);
            right += mw_count_bits_by_lane(WORDS(words) & added);
            wrong += mw_count_bits_by_lane(WORDS(words + HC_TILE) & added);
        }
        DOUBLES(gains + row) = counts_as_doubles(right) - counts_as_doubles(wrong);
    }
}

static void weigh_values(const hc_rows *rows, const hc_pattern *patterns, int bundle, double *gains)
{
    const double *own = rows->basis.values + (size_t)bundle * rows->data->width;
    mw_words has_bundle[HC_MAX_RANK];
    for (size_t row = 0; row < rows->data->n_rows; row += LANES) {
        spread_patterns(WORDS(patterns + row) & ~mw_bit((size_t)bundle), rows->rank, has_bundle);
        mw_doubles gain = {0};
        for (size_t c = 0; c < rows->data->width; c++) {
            if (own[c] == 0.0)
                continue;
            const mw_doubles x = DOUBLES(hc_value_at(rows->data, row, c));
            const mw_doubles without = fitted_values(rows, has_bundle, c);
            const mw_doubles with = combine(without, mw_spread(own[c]), rows->sum);
            gain += cell_loss(x - without, rows->l1) - cell_loss(x - with, rows->l1);
        }
        DOUBLES(gains + row) = gain;
    }
}

void MW_KERNEL(mw_hc_weigh)(const hc_rows *rows, const hc_pattern *patterns, int bundle,
                            double *gains)
{
    if (rows->data->bits)
        weigh_bits(rows, patterns, bundle, gains);
    else
        weigh_values(rows, patterns, bundle, gains);
}

void MW_KERNEL(mw_hc_sum_tile)(const hc_unfolding *data, size_t first_row, const size_t *groups,
                               hc_tile_sums *sums)
{
    for (size_t c = 0; c < data->n_cells; c++) {
        hc_tile_sums *group = &sums[groups[c]];
        for (size_t lane = 0; lane < HC_TILE; lane += LANES) {
            const mw_doubles x = DOUBLES(hc_value_at(data, first_row + lane, c));
            DOUBLES(group->sums + lane) += mw_larger_lanes((mw_doubles){0}, x);
            WORDS(group->counts + lane) -= (mw_words)(x >= 0.0);
        }
    }
}

bool MW_KERNEL(mw_hc_follow_gains)(const double *gains, size_t n_rows, int bundle,
                                   hc_pattern *patterns)
{
    const hc_pattern bit = mw_bit((size_t)bundle);
    mw_words gained = {0};
    for (size_t row = 0; row < n_rows; row += LANES) {
        const mw_words old = WORDS(patterns + row);
        const mw_words new = (old & ~bit) | ((mw_words)(DOUBLES(gains + row) > 0.0) & bit);
        gained |= (old ^ new) & (mw_words)(DOUBLES(gains + row) != 0.0);
        WORDS(patterns + row) = new;
    }
    uint64_t any = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        any |= gained[lane];
    return any != 0;
}

double MW_KERNEL(mw_hc_total)(const double *by_row, size_t n_rows)
{
    mw_doubles sums = {0};
    for (size_t row = 0; row < n_rows; row += LANES)
        sums += DOUBLES(by_row + row);
    double total = 0.0;
    for (size_t lane = 0; lane < LANES; lane++)
        total += sums[lane];
    return total;
}

void MW_KERNEL(mw_hc_pack)(const hc_pattern *patterns, size_t n_elements, int bundle,
                           uint64_t *members)
{
    mw_words lane_bits;
    for (size_t lane = 0; lane < LANES; lane++)
        lane_bits[lane] = mw_bit(lane);
    for (size_t first = 0; first < n_elements; first += 64) {
        const size_t count = MW_MIN(64, n_elements - first);
        mw_words bits = {0};
        for (size_t i = 0; i < count; i += LANES)
            bits |= -(WORDS(patterns + first + i) >> bundle & 1U) & lane_bits << i;
        uint64_t word = 0;
        for (size_t lane = 0; lane < LANES; lane++)
            word |= bits[lane];
        members[first / 64] = word & mw_low_bits((int)count);
    }
}
