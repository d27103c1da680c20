/* What must be alike for two processes to compute the same bits. */
#pragma once

#include "core/run.h"

/* A hash of the library's build, the C library's version, and the kernels that it and OpenBLAS use.
 */
uint64_t mw_arithmetic_identity(const mw_run *run);
