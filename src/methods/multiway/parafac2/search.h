/* The best PARAFAC2 model of one rank: starts on compressed slices, then the best on the data. */
#pragma once

#include "core/starts.h"
#include "methods/multiway/parafac2/model.h"

typedef struct mw_parafac2_settings {
    size_t rank;
    unsigned nonnegative; /* modes */
    bool is_indirect;
    mw_search_effort effort;
} mw_parafac2_settings;

typedef struct mw_parafac2_fit {
    double *parameters;  /* as for als.h */
    double criterion_ss; /* the loss of the empty model */
    double
        next_gain; /* the share of the residual that one more principal component would explain */
    bool had_chance_signs; /* negative weights fitted better, but only by chance, and were given up
                            */
    mw_best_start starts;  /* with their losses as shares of that */
} mw_parafac2_fit;

/* Overwrites the slices' imputed cells. Fails if they have fewer dimensions than the rank. */
mw_status mw_search_parafac2(mw_run *run, const mw_slices *slices,
                             const mw_parafac2_settings *settings, mw_parafac2_fit *fit);

/* Fails unless `squares`, the sums of squares along the principal axes, show `rank` dimensions. */
mw_status mw_require_dimensions(mw_run *run, const double *squares, size_t count, size_t rank);
