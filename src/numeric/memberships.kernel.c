#include "numeric/memberships.h"

#include "numeric/vector_math.h"

#include <float.h>

/* These three work on the register of units that begins at column `first`. */
static inline mw_doubles read_class(mw_matrix values, size_t class, size_t first)
{
    return mw_load_lanes(mw_row(values, class) + first, values.n_columns - first, 1);
}

static inline void write_class(mw_matrix values, size_t class, size_t first, mw_doubles x)
{
    mw_store_lanes(mw_row(values, class) + first, values.n_columns - first, x);
}

static inline mw_doubles largest_of_classes(mw_matrix values, size_t first)
{
    mw_doubles largest = read_class(values, 0, first);
    for (size_t k = 1; k < values.n_rows; k++)
        largest = mw_larger_lanes(largest, read_class(values, k, first));
    return largest;
}

double MW_KERNEL(mw_posterior_memberships)(mw_matrix log_joint)
{
    /* Each total lies between 1 and the number of classes, so many can share one logarithm. */
    mw_doubles logs = {0}, product = mw_spread(1);
    for (size_t i = 0, done = 1; i < log_joint.n_columns; i += MW_DOUBLE_LANES, done++) {
        const mw_doubles largest = largest_of_classes(log_joint, i);
        mw_doubles total = {0};
        for (size_t k = 0; k < log_joint.n_rows; k++) {
            const mw_doubles odds = mw_exp_lanes(read_class(log_joint, k, i) - largest);
            write_class(log_joint, k, i, odds);
            total += odds;
        }
        const mw_doubles inverse = 1 / total;
        for (size_t k = 0; k < log_joint.n_rows; k++)
            write_class(log_joint, k, i, read_class(log_joint, k, i) * inverse);
        logs += mw_load_lanes((const double *)&largest, log_joint.n_columns - i, 0);
        product *= mw_load_lanes((const double *)&total, log_joint.n_columns - i, 1);
        if (done % 32 == 0 || i + MW_DOUBLE_LANES >= log_joint.n_columns) {
            logs += mw_select_lanes((mw_words)(product > 0), mw_log_lanes(product), product);
            product = mw_spread(1);
        }
    }
    return mw_sum_lanes(logs, MW_DOUBLE_LANES);
}

double MW_KERNEL(mw_crisp_memberships)(mw_matrix costs)
{
    double total = 0;
    for (size_t i = 0; i < costs.n_columns; i += MW_DOUBLE_LANES) {
        mw_doubles least = read_class(costs, 0, i), cheapest = {0};
        for (size_t k = 1; k < costs.n_rows; k++) {
            const mw_doubles cost = read_class(costs, k, i);
            const mw_words is_less = (mw_words)(cost < least);
            least = mw_select_lanes(is_less, cost, least);
            cheapest = mw_select_lanes(is_less, mw_spread((double)k), cheapest);
        }
        for (size_t k = 0; k < costs.n_rows; k++)
            write_class(
                costs, k, i,
                mw_select_lanes((mw_words)(cheapest == (double)k), mw_spread(1), mw_spread(0)));
        total += mw_sum_lanes(least, costs.n_columns - i);
    }
    return total;
}

/* With s = the sum over classes of e^(-1 / (m - 1)), u is each term's share of s, and the unit adds
 * s^(1 - m) to the criterion. Logarithms keep this in range for any m. */
double MW_KERNEL(mw_fuzzy_memberships)(mw_matrix residuals, double fuzziness, double power)
{
    const double exponent = -1 / (fuzziness - 1);
    double criterion = 0;
    for (size_t i = 0; i < residuals.n_columns; i += MW_DOUBLE_LANES) {
        for (size_t k = 0; k < residuals.n_rows; k++) {
            const mw_doubles e = mw_larger_lanes(read_class(residuals, k, i), mw_spread(DBL_MIN));
            write_class(residuals, k, i, exponent * mw_log_lanes(e));
        }
        const mw_doubles largest = largest_of_classes(residuals, i);
        mw_doubles total = {0};
        for (size_t k = 0; k < residuals.n_rows; k++)
            total += mw_exp_lanes(read_class(residuals, k, i) - largest);
        const mw_doubles log_total = mw_log_lanes(total);
        for (size_t k = 0; k < residuals.n_rows; k++)
            write_class(residuals, k, i,
                        mw_exp_lanes(power * (read_class(residuals, k, i) - largest - log_total)));
        criterion += mw_sum_lanes(mw_exp_lanes((1 - fuzziness) * (largest + log_total)),
                                  residuals.n_columns - i);
    }
    return criterion;
}
