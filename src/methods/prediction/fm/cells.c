#include "methods/prediction/fm/cells.h"

#include <math.h>

void mw_fm_measure_column(const mw_column *numeric, size_t n_rows, double *centre, double *scale)
{
    /* Sums are taken on a scale from -1 to 1, where squares neither overflow nor vanish. */
    double lowest = INFINITY, highest = -INFINITY;
    for (size_t i = 0; i < n_rows; i++) {
        lowest = MW_MIN(mw_number_at(numeric, i), lowest);
        highest = MW_MAX(mw_number_at(numeric, i), highest);
    }
    *centre = lowest <= highest ? lowest / 2 + highest / 2 : 0;
    *scale = 1;
    const double reach = highest / 2 - lowest / 2;
    if (!(reach > 0))
        return;
    double count = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < n_rows; i++) {
        const double x = (mw_number_at(numeric, i) - *centre) / reach;
        if (!isnan(x)) {
            count++;
            sum += x;
            squares += x * x;
        }
    }
    const double mean = sum / count;
    *centre += reach * mean;
    *scale = reach * sqrt(squares / count - mean * mean);
}
