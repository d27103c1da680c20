/* How good the predictions for rows with a known target are: statistics, a finding, and the
 * calibration table with its chart. */
#pragma once

#include "methods/prediction/fm/target.h"
#include "numeric/scoring.h"

/* `prefix` goes before each statistic's name, and `rows` says in words which rows these are. */
mw_status mw_fm_assess(mw_run *run, const mw_fm_target *target, mw_predicted cases,
                       const char *prefix, const char *rows);
