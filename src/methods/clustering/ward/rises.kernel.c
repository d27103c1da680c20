#include "methods/clustering/ward/rises.h"

#include "numeric/vector_math.h"

void MW_KERNEL(mw_find_ward_rises)(const mw_ward_ledger *ledger, size_t own, double *values)
{
    for (size_t first = 0; first < own; first += MW_DOUBLE_LANES) {
        const size_t count = own - first;
        const mw_doubles other_mass = mw_load_lanes(ledger->mass + first, count, 1);
        const mw_doubles mass = other_mass + ledger->mass[own], lightness = 1 / mass;
        mw_doubles rise =
            mw_load_lanes(values + first, count, 0) * (other_mass * lightness * ledger->mass[own]);
        if (ledger->within) {
            const mw_doubles within = mw_load_lanes(ledger->within + first, count, 0) +
                                      ledger->within[own] + rise * (1 / ledger->unit);
            rise = mass * mw_log_lanes((within + 1) * lightness) -
                   (mw_load_lanes(ledger->cost + first, count, 0) + ledger->cost[own]);
        }
        mw_store_lanes(values + first, count, rise);
    }
}
