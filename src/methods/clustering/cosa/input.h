#pragma once

#include "core/tensor.h"

/* As objects x variables x occasions. Unless --modes gives the order, a long table's one column
 * that is named like time holds the occasions, wherever it stands. */
mw_status mw_read_occasions_last(mw_run *run, const mw_data *data, mw_tensor *tensor);
