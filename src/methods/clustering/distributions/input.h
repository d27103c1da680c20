/* Reading a long table with a row for each observed dissimilarity, or for each bin. */
#pragma once

#include "methods/clustering/distributions/samples.h"

/* The traits are further columns that describe the first object of each row. */
mw_status mw_read_samples(mw_run *run, const mw_data *data, mw_mode *objects, mw_samples *samples,
                          mw_traits *traits);
