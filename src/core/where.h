/* --where: keeping the rows of a table that meet conditions. */
#pragma once

#include "core/run.h"

typedef struct mw_selection {
    const mw_data *whole, *kept;
    const int32_t *rows; /* of the whole, for each row that was kept */
} mw_selection;

/* `*kept` is `data` itself without --where. The result gets the part `kept-rows`. */
mw_status mw_select_rows(mw_run *run, const mw_data *data, const mw_data **kept);

/* How --where made `data`, or NULL if it did not. */
const mw_selection *mw_selection_of(const mw_run *run, const mw_data *data);
