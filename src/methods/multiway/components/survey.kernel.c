#include "methods/multiway/components/survey.h"

void MW_KERNEL(mw_survey_columns)(mw_matrix block, double *sums)
{
    double totals[MW_SURVEY_WIDTH] = {0}, squares[MW_SURVEY_WIDTH] = {0};
    double counts[MW_SURVEY_WIDTH] = {0};
    for (size_t i = 0; i < block.n_rows; i++) {
        const double *row = mw_row(block, i);
        for (size_t j = 0; j < block.n_columns; j++) {
            const bool is_observed = row[j] == row[j];
            const double value = is_observed ? row[j] : 0;
            totals[j] += value;
            squares[j] += value * value;
            counts[j] += is_observed ? 1 : 0;
        }
    }
    for (size_t j = 0; j < block.n_columns; j++) {
        sums[MW_SURVEY_TOTAL_SS] += squares[j];
        sums[MW_SURVEY_MEANS_SS] += counts[j] > 0 ? totals[j] * totals[j] / counts[j] : 0;
        sums[MW_SURVEY_OBSERVED] += counts[j];
    }
}
