/* Cutting clusters into small, connected pieces (Traag, Waltman and van Eck 2019). */
#pragma once

#include "methods/clustering/communities/tour.h"

/* Each vertex of the tour that is still alone joins the best piece of its own cluster. A piece
 * bears the number of its first vertex, which never leaves it. */
mw_status mw_find_pieces(mw_run *run, const mw_network *network, mw_tour tour,
                         const int32_t *cluster, int32_t *piece);
