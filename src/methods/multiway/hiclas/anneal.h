/* Simulated annealing (Ceulemans, Van Mechelen and Leenen 2007), with the longest mode solved
 * exactly at every step, which removes most of the barriers between local minima. */
#pragma once

#include "methods/multiway/hiclas/update.h"

/* The effort of offering a change to every annealed entry once. */
double mw_hc_annealing_sweep_effort(const hc_problem *problem);

/* Leaves the best model that it met. */
mw_status mw_hc_anneal(hc_work *work, size_t n_sweeps);

/* Changes a free core at random, about `term`, by a move that is as likely as its reverse if the
 * core is binary. */
void mw_hc_move_core(hc_work *work, size_t term);
