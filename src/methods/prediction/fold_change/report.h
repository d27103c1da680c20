/* The rules in words, as a table and as a chart. */
#pragma once

#include "methods/prediction/fold_change/learn.h"

mw_status mw_fc_report_rules(mw_run *run, const mw_fc_problem *problem, mw_labels rows,
                             const mw_fc_ensemble *ensemble);
