/* From --constrain and the files of fixed values to a problem's rules. */
#pragma once

#include "core/tensor.h"
#include "methods/multiway/hiclas/work.h"

/* `modes` are those of the problem's shape. Lists the candidates too. */
mw_status mw_hc_read_constraints(mw_run *run, const mw_tensor *tensor, const mw_mode *modes,
                                 hc_problem *problem);

mw_status mw_hc_read_fixed_values(mw_run *run, const mw_mode *modes, hc_problem *problem);

/* The mode of the shape that reduces this mode of the data, or HC_NO_MODE. */
int mw_hc_mode_reducing(const hc_shape *shape, int data_mode);

/* Makes room for `core_rules.fixed`, if there is none, with every cell free. */
mw_status mw_hc_make_core_fixable(mw_run *run, hc_problem *problem);
