#include "methods/prediction/fold_change/fixed.h"

#include "methods/prediction/fold_change/lanes.h"

typedef int16_t rank_lanes MW_VECTOR_OF(int16_t);
typedef uint16_t count_lanes MW_VECTOR_OF(uint16_t);

/* Counts are kept in registers for GROUP of denominators and so many numerators at a time. */
enum { LANES = MW_VECTOR_BYTES / 2, GROUP = 4, NUMERATORS = MW_VECTOR_BYTES == 64 ? 4 : 2 };

/* One numerator, and the registers of denominators that start at `inner`. Each case's ranks lie
 * MW_FC_TILE after the last one's. */
typedef struct pairing {
    const mw_fc_ranks *ranks;
    size_t outer, inner;
    const int16_t *numerator, *denominators;
} pairing;

static inline count_lanes add_failures(count_lanes counts, int16_t numerator,
                                       const int16_t *denominators)
{
    const rank_lanes ranks = *(const rank_lanes *)denominators;
#if defined(MW_BUILD_AVX512)
    const __mmask32 fails = _mm512_cmplt_epi16_mask(_mm512_set1_epi16(numerator), (__m512i)ranks);
    return (count_lanes)_mm512_mask_sub_epi16((__m512i)counts, fails, (__m512i)counts,
                                              _mm512_set1_epi16(-1));
#else
    return counts - (count_lanes)(ranks > numerator);
#endif
}

static inline void count_failures(const pairing *pairs, size_t begin, size_t end,
                                  count_lanes counts[NUMERATORS][GROUP])
{
    count_lanes sums[NUMERATORS][GROUP] = {0};
    for (size_t at = begin * MW_FC_TILE; at < end * MW_FC_TILE; at += MW_FC_TILE)
        for (size_t i = 0; i < NUMERATORS; i++)
            for (size_t g = 0; g < GROUP; g++)
                sums[i][g] = add_failures(sums[i][g], pairs->numerator[at + i],
                                          pairs->denominators + at + g * LANES);
    for (size_t i = 0; i < NUMERATORS; i++)
        for (size_t g = 0; g < GROUP; g++)
            counts[i][g] = sums[i][g];
}

static inline count_lanes count_held_failures(const pairing *pairs, const int32_t *held,
                                              size_t n_held)
{
    count_lanes counts = {0};
    for (size_t h = 0; h < n_held; h++) {
        const size_t at = (size_t)held[h] * MW_FC_TILE;
        counts = add_failures(counts, pairs->numerator[at], pairs->denominators + at);
    }
    return counts;
}

/* Balances need 32 bits, so the two halves of each such lane are screened in turn. */
static inline count_lanes screen_counts(const mw_fc_screen *screen, count_lanes negatives,
                                        count_lanes positives)
{
    mw_int32s flags = {0};
    for (int shift = 0; shift < 32; shift += 16) {
        const mw_int32s balance = ((mw_int32s)negatives >> shift & 0xFFFF) * screen->weights[0] -
                                  ((mw_int32s)positives >> shift & 0xFFFF) * screen->weights[1];
        flags |= mw_fc_passes(screen, balance, balance) & (1 << shift);
    }
    return (count_lanes)flags;
}

static void offer_lanes(const pairing *pairs, size_t training, count_lanes flags,
                        const count_lanes failures[2], mw_fc_leaders *leaders)
{
    const mw_fc_search *search = leaders->search;
    const size_t n_lanes = MW_MIN(LANES, search->profiles->genes.count - pairs->inner);
    for (size_t lane = 0; lane < n_lanes; lane++) {
        const int32_t i = (int32_t)pairs->outer, j = (int32_t)(pairs->inner + lane);
        if (!flags[lane] || i == j)
            continue;
        mw_fc_entry entry = {0, i, j, {i, j, pairs->ranks->threshold, .source = MW_MISSING_CODE}};
        mw_fc_judge(search, training, (int32_t[]){failures[0][lane], failures[1][lane]}, &entry);
        mw_fc_offer(leaders, training, &entry);
    }
}

/* For one register: a training set's counts are those of all cases less those of the held ones. */
static void try_trainings(const pairing *pairs, count_lanes negatives, count_lanes positives,
                          mw_fc_leaders *leaders)
{
    bool has_offered = false;
    for (size_t t = 0; t < leaders->search->n_trainings; t++) {
        const mw_fc_training *set = &leaders->search->trainings[t];
        const count_lanes failures[2] = {
            negatives - count_held_failures(pairs, set->held, set->n_held[0]),
            positives - count_held_failures(pairs, set->held + set->n_held[0], set->n_held[1])};
        const count_lanes flags =
            screen_counts(&leaders->heaps[t].screen, failures[0], failures[1]);
        if (mw_fc_is_any((mw_int32s)flags)) {
            offer_lanes(pairs, t, flags, failures, leaders);
            has_offered = true;
        }
    }
    if (has_offered)
        mw_fc_tighten_screen(leaders);
}

static inline void screen_group(pairing pairs, const count_lanes negatives[GROUP],
                                const count_lanes positives[GROUP], mw_fc_leaders *leaders)
{
    const mw_fc_search *search = leaders->search;
    count_lanes flags[GROUP], any = {0};
    for (size_t g = 0; g < GROUP; g++)
        any |= flags[g] = screen_counts(&leaders->screen, negatives[g], positives[g]);
    if (!mw_fc_is_any((mw_int32s)any))
        return;
    for (size_t g = 0; g < GROUP && pairs.inner < search->profiles->genes.count; g++) {
        if (mw_fc_is_any((mw_int32s)flags[g]))
            try_trainings(&pairs, negatives[g], positives[g], leaders);
        pairs.inner += LANES;
        pairs.denominators += LANES;
    }
}

static inline void scan_numerators(pairing pairs, mw_fc_leaders *leaders)
{
    const mw_fc_search *search = leaders->search;
    count_lanes negatives[NUMERATORS][GROUP], positives[NUMERATORS][GROUP];
    count_failures(&pairs, 0, search->sizes[0], negatives);
    count_failures(&pairs, search->sizes[0], mw_fc_count_cases(search), positives);
    for (size_t i = 0; i < NUMERATORS && pairs.outer < search->profiles->genes.count; i++) {
        screen_group(pairs, negatives[i], positives[i], leaders);
        pairs.outer++;
        pairs.numerator++;
    }
}

void MW_KERNEL(mw_fc_scan_tiles)(const mw_fc_ranks *ranks, size_t numerator_tile,
                                 size_t denominator_tile, mw_fc_leaders *leaders)
{
    const size_t n_genes = ranks->search->profiles->genes.count;
    const size_t tile_size = mw_fc_count_cases(ranks->search) * MW_FC_TILE;
    const size_t outer = numerator_tile * MW_FC_TILE, inner = denominator_tile * MW_FC_TILE;
    const int16_t *numerators = ranks->numerators + numerator_tile * tile_size;
    const int16_t *denominators = ranks->denominators + denominator_tile * tile_size;
    for (size_t j = 0; j < MW_MIN(MW_FC_TILE, n_genes - inner); j += GROUP * LANES)
        for (size_t i = 0; i < MW_MIN(MW_FC_TILE, n_genes - outer); i += NUMERATORS)
            scan_numerators(
                (pairing){ranks, outer + i, inner + j, numerators + i, denominators + j}, leaders);
}
