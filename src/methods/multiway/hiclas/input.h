/* From the user's table or array to cells. A wide table is read in place, without a dense copy. */
#pragma once

#include "core/tensor.h"
#include "methods/multiway/hiclas/hiclas.h"
#include "methods/multiway/hiclas/unfolding.h"

typedef struct hc_input {
    const mw_data *data;
    mw_tensor tensor; /* without values if `frame` has them */
    mw_frame frame;   /* of a wide table; else zeroed */
} hc_input;

typedef struct hc_coding {
    hc_family family;
    bool sum;
    mw_maybe_number threshold;
} hc_coding;

mw_status mw_hc_read_input(mw_run *run, const mw_data *data, hc_input *input);

/* Reads new elements of the first mode. The other modes get the fitted levels, in their order. */
mw_status mw_hc_read_new_rows(mw_run *run, const mw_data *data, const mw_tensor *fitted,
                              hc_input *input);

/* Fails at the first cell that the model cannot take. */
mw_status mw_hc_encode(mw_run *run, const hc_input *input, hc_coding coding, hc_cells *cells);

/* The name and labels of one of the model's modes, which may merge several of the data's. */
mw_status mw_hc_describe_mode(mw_run *run, const mw_tensor *tensor, unsigned data_modes,
                              mw_mode *mode);
