/* What the terminal shows of a result. */
#pragma once

#include "front/analysis.h"

mw_status print_summary(mw_run *run, const analysis *job, const char *folder);

/* The findings, statistics and warnings alone. */
void print_outcome(const mw_result *result);

mw_status print_json(mw_run *run, const mw_result *result, double read_seconds,
                     double write_seconds);
