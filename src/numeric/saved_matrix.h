/* A matrix of the fitted model, while predicting. */
#pragma once

#include "core/result.h"
#include "numeric/linalg.h"

/* It must have the given extents where they are not 0, and must not be empty. */
static inline mw_status mw_get_matrix(mw_run *run, const char *name, size_t n_rows,
                                      size_t n_columns, mw_matrix *matrix)
{
    mw_part part = {.name = name, .type = MW_DOUBLES, .n_modes = 2, .extent = {n_rows, n_columns}};
    MW_TRY(mw_get_part(run, &part));
    *matrix = mw_matrix_view(part.values, part.extent[0], part.extent[1]);
    return mw_part_count(&part) > 0 ? MW_OK : mw_fail_damaged_model(run, name);
}
