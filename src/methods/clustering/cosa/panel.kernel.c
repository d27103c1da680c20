#include "methods/clustering/cosa/panel.h"
#include "numeric/vector_math.h"

static inline mw_doubles dissimilarities(const mw_cosa_panel *panel, size_t s, size_t t,
                                         size_t cell)
{
    const size_t left = panel->n_cells - cell;
    const double *values = panel->values + cell;
    const mw_doubles step = mw_load_lanes(values + s * panel->n_cells, left, 0) -
                            mw_load_lanes(values + t * panel->n_cells, left, 0);
    mw_doubles d = (mw_doubles)((mw_words)step & ~(mw_words)mw_spread(-0.0));
    if (panel->is_squared)
        d *= d;
    return mw_select_lanes((mw_words)(d >= 0), d, mw_load_lanes(panel->typical + cell, left, 0));
}

void MW_KERNEL(mw_add_dissimilarities)(const mw_cosa_panel *panel, size_t s, size_t t,
                                       double factor, double *sums)
{
    const mw_cosa_panel local = *panel; /* which the stores cannot alias */
    for (size_t cell = 0; cell < local.n_cells; cell += MW_DOUBLE_LANES) {
        const size_t left = local.n_cells - cell;
        mw_store_lanes(sums + cell, left,
                       mw_load_lanes(sums + cell, left, 0) +
                           factor * dissimilarities(&local, s, t, cell));
    }
}

void MW_KERNEL(mw_weigh_dissimilarities)(const mw_cosa_panel *panel, size_t s, size_t t,
                                         const double *first, const double *second, double sums[2])
{
    mw_doubles under_first = {0}, under_second = {0};
    for (size_t cell = 0; cell < panel->n_cells; cell += MW_DOUBLE_LANES) {
        const mw_doubles d = dissimilarities(panel, s, t, cell);
        under_first += d * mw_load_lanes(first + cell, panel->n_cells - cell, 0);
        under_second += d * mw_load_lanes(second + cell, panel->n_cells - cell, 0);
    }
    sums[0] = mw_sum_lanes(under_first, MW_DOUBLE_LANES);
    sums[1] = mw_sum_lanes(under_second, MW_DOUBLE_LANES);
}
