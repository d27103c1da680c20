/* What the privately linked libraries need before they can work. */
#pragma once

#include "core/run.h"

/* Fails if a limit on the address space leaves no room for OpenBLAS's first buffer, for which it
 * would wait for ever. */
mw_status mw_reserve_blas_buffer(mw_run *run);
