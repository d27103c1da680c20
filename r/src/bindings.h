/* The package's C code. It converts and forwards; R/ does the rest. */
#pragma once

#include "manyway/io.h"

#define R_NO_REMAP
#define STRICT_R_HEADERS
#include <R.h>
#include <R_ext/Rdynload.h>
#include <Rinternals.h>

/* From what R/data.R makes. Memory lasts until the call from R returns. */
mw_labels to_labels(SEXP texts);
mw_data to_data(SEXP description);

SEXP encode_strings(SEXP strings);

SEXP from_labels(mw_labels labels);
SEXP from_handle(SEXP handle);

/* `owner` holds the column's memory. */
void register_lazy_columns(DllInfo *library);
SEXP new_lazy_column(const mw_column *column, size_t n_rows, SEXP owner);

/* A handle owns a result. It survives saveRDS() and the journey to another R process. */
void register_handles(DllInfo *library);
SEXP new_handle(void);
void fill_handle(SEXP handle, mw_result *result);
const mw_result *result_of(SEXP handle);
