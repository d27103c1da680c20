/* What this machine offers. */
#pragma once

#include "core/run.h"

/* The cores that this process may run on. */
int mw_count_cores(void);

size_t mw_physical_memory(void);

/* The best set that this CPU and MANYWAY_KERNELS allow. */
mw_kernel_set mw_detect_kernels(void);
