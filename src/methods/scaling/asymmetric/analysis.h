/* What the parts of `asymmetric` share. */
#pragma once

#include "core/tensor.h"
#include "methods/scaling/asymmetric/asymmetric.h"
#include "methods/scaling/dimensions/dimensions.h"

typedef struct mw_flows {
    mw_mode objects;
    mw_matrix values; /* from each row to each column */
    bool has_diagonal;
} mw_flows;

/* The object that results list in this row. */
static inline size_t mw_object_at(const mw_mode *objects, size_t row)
{
    return objects->write_order ? (size_t)objects->write_order[row] : row;
}

mw_status mw_read_flows(mw_run *run, const mw_data *data, bool row_shares, mw_flows *flows);

/* The flow from j to k is about the sum over i of d_i outward_ji inward_ki. */
typedef struct mw_tendencies {
    mw_spectrum spectrum;
    mw_matrix outward, inward; /* contiguous */
} mw_tendencies;

/* Dimension i's part of the fitted flow from j to k. */
static inline double mw_flow_term(const mw_tendencies *model, size_t i, size_t j, size_t k)
{
    return model->spectrum.values[i] * mw_row(model->outward, j)[i] * mw_row(model->inward, k)[i];
}

static inline double mw_fitted_flow(const mw_tendencies *model, size_t j, size_t k)
{
    double sum = 0;
    for (size_t i = 0; i < model->spectrum.n_kept; i++)
        sum += mw_flow_term(model, i, j, k);
    return sum;
}

mw_status mw_report_dominance(mw_run *run, const mw_flows *flows, const mw_tendencies *model);

mw_status mw_analyse_asymmetry(mw_run *run, const mw_data *data, const void *options);
