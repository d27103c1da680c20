#include "methods/prediction/fold_change/thresholds.h"

#include "methods/prediction/fold_change/lanes.h"

/* A key is a log ratio times KEY_STEP, plus flags. Two logarithms are rounded in each ratio, so
 * ratios within ROUNDING steps of each other may be in the wrong order. */
enum { IS_POSITIVE = 1, STARTS_TO_HOLD = 2, KEY_STEP = 4, ROUNDING = 2, NO_RATIO = 1 << 30 };

/* Lane by lane, which compilers turn into one instruction. */
static inline mw_int32s lesser(mw_int32s a, mw_int32s b)
{
    for (int lane = 0; lane < MW_FLOAT_LANES; lane++)
        a[lane] = MW_MIN(a[lane], b[lane]);
    return a;
}

static inline mw_int32s greater(mw_int32s a, mw_int32s b)
{
    for (int lane = 0; lane < MW_FLOAT_LANES; lane++)
        a[lane] = MW_MAX(a[lane], b[lane]);
    return a;
}

static inline mw_int32s choose(mw_int32s flags, mw_int32s where_set, mw_int32s elsewhere)
{
    return (flags & where_set) | (~flags & elsewhere);
}

typedef struct balances {
    mw_int32s near_zero; /* for t just above 0 */
    mw_int32s of_zeros;  /* of cases where both values are 0, so that both orders hold */
} balances;

static balances make_keys(const mw_fc_ratios *ratios, size_t gene, size_t partner,
                          const mw_fc_screen *screen, mw_int32s *keys)
{
    const size_t n_cases = mw_fc_count_cases(ratios->search);
    const mw_fc_log_tile *own = ratios->tiles + gene / MW_FC_RATIO_TILE * n_cases;
    const mw_fc_log_tile *others = ratios->tiles + partner / MW_FC_RATIO_TILE * n_cases;
    balances start = {0};
    for (size_t s = 0; s < n_cases; s++) {
        const bool is_positive = s >= ratios->search->sizes[0];
        const int32_t weight = is_positive ? -screen->weights[1] : screen->weights[0];
        const int32_t sign = own[s].signs[gene % MW_FC_RATIO_TILE];
        const mw_int32s signs = *(const mw_int32s *)(others[s].signs + partner % MW_FC_RATIO_TILE);
        const mw_int32s logs = *(const mw_int32s *)(others[s].logs + partner % MW_FC_RATIO_TILE);
        const mw_int32s none = (mw_int32s){0} + NO_RATIO;
        const mw_int32s key = (own[s].logs[gene % MW_FC_RATIO_TILE] - logs) * KEY_STEP +
                              (is_positive * IS_POSITIVE + (sign < 0) * STARTS_TO_HOLD);
        keys[s] = sign == 0 ? none : choose(signs == sign, key, none);
        start.near_zero += sign < 0 ? weight : 0;
        if (sign == 0) {
            start.near_zero += (signs > 0) & weight;
            start.of_zeros += (signs == 0) & weight;
        }
    }
    return start;
}

static void sort_keys(const mw_fc_ratios *ratios, mw_int32s *keys)
{
    uint16_t(*const end)[2] = ratios->exchanges + ratios->n_exchanges;
    for (uint16_t(*exchange)[2] = ratios->exchanges; exchange < end; exchange++) {
        mw_int32s *first = &keys[(*exchange)[0]], *second = &keys[(*exchange)[1]];
        const mw_int32s a = *first, b = *second;
        *first = lesser(a, b);
        *second = greater(a, b);
    }
}

/* Within a run of ratios whose order is in doubt, all rises or all falls may come first. */
static mw_int32s walk_keys(const mw_int32s *keys, size_t n_cases, balances start,
                           const mw_fc_screen *screen)
{
    const mw_int32s zero = {0};
    mw_int32s balance = start.near_zero, previous = keys[0];
    mw_int32s high = balance, low = balance, highest = balance, lowest = balance;
    for (size_t s = 0; s < n_cases; previous = keys[s++]) {
        const mw_int32s weight = choose((keys[s] & IS_POSITIVE) != 0, zero - screen->weights[1],
                                        zero + screen->weights[0]);
        const mw_int32s change =
            choose((keys[s] & STARTS_TO_HOLD) != 0, -weight, weight) & (keys[s] != NO_RATIO);
        const mw_int32s is_clear = keys[s] - previous >= (ROUNDING + 1) * KEY_STEP;
        high = choose(is_clear, balance, high) + greater(change, zero);
        low = choose(is_clear, balance, low) + lesser(change, zero);
        balance += change;
        highest = greater(highest, high);
        lowest = lesser(lowest, low);
    }
    return mw_fc_passes(screen, lowest + lesser(start.of_zeros, zero),
                        highest + greater(start.of_zeros, zero));
}

uint32_t MW_KERNEL(mw_fc_screen_ratios)(const mw_fc_ratios *ratios, size_t gene, size_t tile,
                                        const mw_fc_screen *screen, int32_t *keys)
{
    mw_int32s *registers = (mw_int32s *)keys;
    uint32_t passed = 0;
    for (size_t first = 0; first < MW_FC_RATIO_TILE; first += MW_FLOAT_LANES) {
        const balances start =
            make_keys(ratios, gene, tile * MW_FC_RATIO_TILE + first, screen, registers);
        sort_keys(ratios, registers);
        const mw_int32s flags =
            walk_keys(registers, mw_fc_count_cases(ratios->search), start, screen);
        for (size_t lane = 0; lane < MW_FLOAT_LANES; lane++)
            passed |= ((uint32_t)flags[lane] & 1U) << (first + lane);
    }
    return passed;
}
