/* The table `item-info`: each item's mean and spread, and what --item-info says about it. */
#pragma once

#include "methods/multiway/tsom/answers.h"

/* Columns of that table for the report; "" if there is none. */
typedef struct mw_tsom_item_columns {
    const char *scale, *wording;
} mw_tsom_item_columns;

/* `info` may be NULL. */
mw_status mw_tsom_add_item_info(mw_run *run, const mw_mode *items, mw_tsom_scaling scaling,
                                const mw_data *info, mw_tsom_item_columns *columns);
