#pragma once

#include "core/run.h"

/* A random graph in which every vertex has as many edges as in `graph`: pairs of edges swap ends
 * (Maslov and Sneppen 2002) unless that would make a loop or a repeat. Each edge keeps its weight,
 * and loops stay where they are. With `keeps_sides`, a `from` never becomes a `to`. */
mw_status mw_rewire(mw_run *run, const mw_graph *graph, bool keeps_sides, mw_graph *random);
