/* The cells that --mask or --scatter makes missing. */
#pragma once

#include "methods/multiway/components/modes.h"

/* A row-major array over some of a tensor's modes, which holds at every level of the others. */
typedef struct mw_mask {
    unsigned modes;
    size_t stride[MW_MAX_MODES]; /* 0 for the other modes */
    uint8_t *is_masked;
} mw_mask;

/* With no cell masked. */
mw_status mw_new_mask(mw_run *run, const mw_tensor *tensor, unsigned modes, mw_mask *mask);

/* From a table of labels, with or without a column of marks, or from an array of marks. */
mw_status mw_read_mask(mw_run *run, const mw_data *data, const mw_tensor *tensor, mw_mask *mask);

/* The bands around the Rayleigh and Raman lines. Adds a sentence to the procedure. */
mw_status mw_scatter_mask(mw_run *run, const mw_numbers *widths, const mw_tensor *tensor,
                          mw_mask *mask);
