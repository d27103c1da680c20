/* Updates of a mode whose constraints tie its elements together or forbid some changes. */
#pragma once

#include "methods/multiway/hiclas/work.h"

/* The best members of one bundle that the rules allow, from `work->gains`, which it overwrites. */
mw_status mw_hc_follow_gains_within_rules(hc_work *work, int mode, int bundle, bool *gained);

/* What updating one bundle at a time cannot do: restoring the rows' structure, and moving elements
 * between the parts of a partition. Needs the basis. */
mw_status mw_hc_update_tied_rows(hc_work *work, int mode);
