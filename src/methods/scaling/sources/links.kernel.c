#include "methods/scaling/sources/links.h"

#include <math.h>

void MW_KERNEL(mw_add_similarities)(const mw_similarities *data, size_t object, double sign,
                                    double *restrict links)
{
    const size_t n = data->n_objects, n_sources = data->n_sources;
    if (data->stack) {
        const double *row = data->stack + object * n * n_sources;
        for (size_t at = 0; at < n * n_sources; at++)
            links[at] += sign * row[at];
        return;
    }
    const double *own = mw_row(data->scores, object), *means = data->means;
    for (size_t j = 0; j < n; j++, links += n_sources) {
        const double *other = mw_row(data->scores, j), factor = j == object ? 0 : sign;
        size_t k = 0;
        for (; k + MW_DOUBLE_LANES <= n_sources; k += MW_DOUBLE_LANES) {
            const mw_doubles gap =
                *(const mw_doubles *)(own + k) - *(const mw_doubles *)(other + k);
            const mw_doubles distance = (mw_doubles)((mw_words)gap & (uint64_t)INT64_MAX);
            *(mw_doubles *)(links + k) += factor * (*(const mw_doubles *)(means + k) - distance);
        }
        for (; k < n_sources; k++)
            links[k] += factor * (means[k] - fabs(own[k] - other[k]));
    }
}

double MW_KERNEL(mw_positive_squares)(const double *base, double sign, const double *links,
                                      const double *factors, mw_matrix others)
{
    const double trifle = 1e-12;
    mw_doubles sums = {0};
    size_t k = 0;
    for (; k + MW_DOUBLE_LANES <= others.n_columns; k += MW_DOUBLE_LANES) {
        mw_doubles rest = *(const mw_doubles *)(base + k) + sign * *(const mw_doubles *)(links + k);
        for (size_t t = 0; t < others.n_rows; t++)
            rest -= factors[t] * *(const mw_doubles *)(mw_row(others, t) + k);
        const mw_doubles positive = (mw_doubles)((mw_words)rest & (mw_words)(rest > 0));
        sums += rest * (positive - trifle * rest);
    }
    double sum = 0;
    for (size_t lane = 0; lane < MW_DOUBLE_LANES; lane++)
        sum += sums[lane];
    for (; k < others.n_columns; k++) {
        double rest = base[k] + sign * links[k];
        for (size_t t = 0; t < others.n_rows; t++)
            rest -= factors[t] * mw_row(others, t)[k];
        sum += rest * ((rest > 0 ? rest : 0) - trifle * rest);
    }
    return sum;
}
