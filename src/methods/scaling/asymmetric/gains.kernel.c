#include "methods/scaling/asymmetric/gains.h"

#include "numeric/vector_math.h"

static inline void add_lanes(mw_doubles x, size_t count, double *sums)
{
    mw_store_lanes(sums, count, mw_load_lanes(sums, count, 0) + x);
}

double MW_KERNEL(mw_add_gains)(const double *fitted, const double *inflows, const double *outflows,
                               size_t count, double least, mw_gain_sums own, mw_gain_sums others)
{
    const mw_doubles one = mw_spread(1), zero = {0};
    mw_doubles gains = {0}, nets = {0}, wins = {0}, squares = {0};
    for (size_t j = 0; j < count; j += MW_DOUBLE_LANES) {
        const size_t left = count - j;
        const mw_doubles gain = mw_load_lanes(fitted + j, left, 0);
        const mw_doubles net =
            mw_load_lanes(inflows + j, left, 0) - mw_load_lanes(outflows + j, left, 0);
        gains += gain;
        nets += net;
        wins += mw_select_lanes((mw_words)(gain > least), one, zero);
        squares += net * net;
        add_lanes(-gain, left, others.fitted + j);
        add_lanes(-net, left, others.observed + j);
        add_lanes(mw_select_lanes((mw_words)(gain < -least), one, zero), left, others.wins + j);
    }
    *own.fitted += mw_sum_lanes(gains, MW_DOUBLE_LANES);
    *own.observed += mw_sum_lanes(nets, MW_DOUBLE_LANES);
    *own.wins += mw_sum_lanes(wins, MW_DOUBLE_LANES);
    return mw_sum_lanes(squares, MW_DOUBLE_LANES);
}
