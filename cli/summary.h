/* What the terminal shows of a result. */
#pragma once

#include "front/analysis.h"

mw_status print_summary(mw_run *run, const analysis *job, const char *folder);
