/* Alternating least L1 or L2 updates (Leenen and Van Mechelen 2001), and closure. */
#pragma once

#include "methods/multiway/hiclas/work.h"

/* A search takes exact updates only where they cost about as much as greedy ones. */
typedef enum hc_care { HC_QUICK, HC_THOROUGH } hc_care;

/* The effort of trying all of a mode's candidates; infinite if they are not listed. */
double mw_hc_exact_effort(const hc_problem *problem, int mode);

/* Gives every element its best candidate, whatever ties the elements together. Needs the basis. */
mw_status mw_hc_solve_mode(hc_work *work, int mode, double *loss);

/* The best elements for one bundle; `*gained` is set if the loss fell. Needs the basis. */
mw_status mw_hc_update_bundle(hc_work *work, int mode, int bundle, bool *gained);

mw_status mw_hc_update_mode(hc_work *work, int mode, hc_care care);

/* Updates the modes and the core in turn until nothing is gained. */
mw_status mw_hc_descend(hc_work *work, hc_care care, double *objective);

/* Adds each element to every bundle that leaves the reconstruction as it is, where the rules allow.
 * Patterns are then ordered by inclusion just as the reconstructed rows are. `*complete` is cleared
 * if a rule stood in the way. */
mw_status mw_hc_close_mode(hc_work *work, int mode, bool *complete);

/* All modes, unless the operator is the sum. */
mw_status mw_hc_close(hc_work *work, bool *complete);
