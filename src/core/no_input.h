/* What a method that declares MW_TAKES_NO_INPUT gets when INPUT is left out. */
#pragma once

#include "manyway/data.h"

static const mw_data MW_NO_INPUT = {MW_TABLE};

/* An empty file or data frame has a source, and so is still an input. */
static inline bool mw_is_no_input(const mw_data *data)
{
    return data->kind == MW_TABLE && data->table.n_columns == 0 && !data->source;
}
