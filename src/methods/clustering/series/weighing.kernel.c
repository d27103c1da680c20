#include "methods/clustering/series/weighing.h"

#include "numeric/vector_math.h"

/* A register's worth of a series' observations. */
typedef struct stretch {
    const int32_t *at;
    size_t count;
    bool is_unbroken; /* its times are neighbours on the axis */
    mw_doubles values;
} stretch;

static inline stretch stretch_from(const mw_track *track, size_t first, size_t end)
{
    const size_t count = MW_MIN(end - first, MW_DOUBLE_LANES);
    const int32_t *at = track->at + first;
    return (stretch){at, count, (size_t)(at[count - 1] - at[0]) == count - 1,
                     mw_load_lanes(track->values + first, count, 0)};
}

static inline mw_doubles look_up(const double *by_time, stretch part)
{
    if (part.is_unbroken)
        return mw_load_lanes(by_time + part.at[0], part.count, 0);
    mw_doubles found;
    for (size_t lane = 0; lane < MW_DOUBLE_LANES; lane++)
        found[lane] = by_time[part.at[MW_MIN(lane, part.count - 1)]];
    return found;
}

static inline void add_by_time(mw_doubles x, stretch part, double *by_time)
{
    if (part.is_unbroken)
        mw_store_lanes(by_time + part.at[0], part.count, look_up(by_time, part) + x);
    else
        for (size_t lane = 0; lane < part.count; lane++)
            by_time[part.at[lane]] += x[lane];
}

static inline mw_doubles log_joint(const mw_timetable *table, size_t regime, stretch part)
{
    const mw_doubles residuals = part.values - look_up(mw_row(table->means, regime), part);
    return look_up(mw_row(table->log_scales, regime), part) -
           table->half_precisions[regime] * residuals * residuals;
}

/* Leaves all but the largest in `others`, whose exponential need not be taken. */
static inline mw_doubles find_likeliest(const mw_timetable *table, stretch part, mw_doubles *others)
{
    mw_doubles largest = log_joint(table, 0, part);
    for (size_t s = 1; s < table->means.n_rows; s++) {
        const mw_doubles own = log_joint(table, s, part);
        others[s - 1] = mw_select_lanes((mw_words)(own > largest), largest, own);
        largest = mw_larger_lanes(largest, own);
    }
    return largest;
}

static inline double log_density(const mw_track *track, const mw_timetable *table, size_t series)
{
    static const double lanes[] = {0, 1, 2, 3, 4, 5, 6, 7};
    const size_t end = track->first[series + 1];
    /* Each total lies between 1 and the number of regimes, so many can share one logarithm. */
    mw_doubles logs = {0}, product = mw_spread(1), others[MW_MOST_REGIMES];
    for (size_t o = track->first[series], done = 1; o < end; o += MW_DOUBLE_LANES, done++) {
        const stretch part = stretch_from(track, o, end);
        const mw_words is_used = (mw_words)(*(const mw_doubles *)lanes < (double)part.count);
        const mw_doubles largest = find_likeliest(table, part, others);
        mw_doubles total = mw_spread(1);
        for (size_t s = 1; s < table->means.n_rows; s++)
            total += mw_exp_lanes(others[s - 1] - largest);
        logs += mw_select_lanes(is_used, largest, mw_spread(0));
        product *= mw_select_lanes(is_used, total, mw_spread(1));
        if (done % 128 == 0) {
            logs += mw_log_lanes(product);
            product = mw_spread(1);
        }
    }
    return mw_sum_lanes(logs + mw_log_lanes(product), MW_DOUBLE_LANES);
}

void MW_KERNEL(mw_score_regimes)(const mw_track *track, const mw_timetable *table, size_t begin,
                                 size_t end, double *log_densities)
{
    for (size_t i = begin; i < end; i++)
        log_densities[i - begin] += log_density(track, table, i);
}

void MW_KERNEL(mw_sum_by_regime)(const mw_track *track, const mw_timetable *table, size_t series,
                                 double weight, mw_matrix sums)
{
    const size_t end = track->first[series + 1], n_regimes = table->means.n_rows;
    mw_doubles odds[MW_MOST_REGIMES];
    for (size_t o = track->first[series]; o < end; o += MW_DOUBLE_LANES) {
        const stretch part = stretch_from(track, o, end);
        mw_doubles largest = mw_spread(-INFINITY), total = {0};
        for (size_t s = 0; s < n_regimes; s++)
            largest = mw_larger_lanes(largest, odds[s] = log_joint(table, s, part));
        for (size_t s = 0; s < n_regimes; s++)
            total += odds[s] = mw_exp_lanes(odds[s] - largest);
        const mw_doubles scale = weight / total;
        for (size_t s = 0; s < n_regimes; s++) {
            const mw_doubles share = odds[s] * scale;
            add_by_time(share, part, mw_row(sums, 3 * s));
            add_by_time(share * part.values, part, mw_row(sums, 3 * s + 1));
            add_by_time(share * part.values * part.values, part, mw_row(sums, 3 * s + 2));
        }
    }
}
