/* The singular values behind a map: how many to keep, and their table and scree plot. */
#pragma once

#include "numeric/singular.h"

typedef struct mw_spectrum {
    const double *values;
    size_t n_values, n_kept; /* that are known; and those of them that the result holds */
    double total;            /* the sum of all squared values, known or not */
} mw_spectrum;

/* The values that are more than rounding error, `most` at most. It leaves the total unset. */
mw_spectrum mw_spectrum_of(const mw_triplets *triplets, size_t most);

/* The share of the total in the first `n_dims`. */
double mw_share_of_first(const mw_spectrum *spectrum, size_t n_dims);

/* The one number or range of --dims. */
mw_status mw_read_dims(mw_run *run, mw_sizes sizes, mw_range *range);

/* Cuts the range down to the dimensions that were found. */
mw_range mw_possible_dims(const mw_spectrum *spectrum, mw_range range);

/* The table `dimensions`, to which columns may be added. */
mw_status mw_add_dimensions(mw_run *run, const mw_spectrum *spectrum);

/* Adds the statistics `dims`, `fit`, `loss` and `singular_value_N`, the table `selection` for a
 * range of several sizes, and last `dimensions`. */
mw_status mw_report_spectrum(mw_run *run, const mw_spectrum *spectrum, mw_range tried);

/* The scree plot, if there is more to show than was kept. `whole` names what the shares are of. */
mw_status mw_add_scree_plot(mw_run *run, const mw_spectrum *spectrum, const char *whole);

#define MW_SPECTRUM_OUTPUTS                                                                        \
    {"dimensions", "Each dimension's singular value, its square, and its share of the total"},     \
    {                                                                                              \
        "selection", "With a range of --dims: the fit of each number of dimensions"                \
    }
