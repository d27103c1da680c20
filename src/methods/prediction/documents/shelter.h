/* Calling LIBLINEAR and LIBSVM under the rules of libmanyway. */
#pragma once

#include "core/run.h"

/* While `work` runs, the two libraries allocate from the run's scratch, draw on its random stream,
 * and poll where they would print. A failure abandons `work`. */
mw_status mw_call_sheltered(mw_run *run, void (*work)(void *argument), void *argument);
