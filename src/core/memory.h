/* Refusing a job before it starts to fill the memory. */
#pragma once

#include "core/run.h"

/* Fails unless `bytes` fit in the machine's memory and within the process's limit. The format names
 * what needs them, as the subject of a sentence. */
mw_status mw_check_memory(mw_run *run, double bytes, const char *format, ...) MW_PRINTF(3);
