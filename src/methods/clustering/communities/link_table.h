/* Where clusters are few against a vertex's neighbours, a table keeps every vertex's link to every
 * cluster. A visit then reads one short row, and only a move passes over the vertex's arcs. */
#pragma once

#include "methods/clustering/communities/mover.h"
#include "numeric/kernel.h"

/* The table's columns: whole vectors, and an empty cluster at least. */
static inline size_t mw_link_table_width(int32_t n_clusters)
{
    enum { WIDEST_VECTOR = 8 };
    return ((size_t)n_clusters / WIDEST_VECTOR + 1) * WIDEST_VECTOR;
}

/* Makes all remaining rounds, beginning with visits->now. The clusters must be numbered by
 * mw_number_linked_clusters(), and the table be no wider than the tour is long. */
MW_DECLARE_KERNEL(mw_status, mw_move_by_link_table,
                  (mw_run * run, const mw_mover *m, mw_schedule *visits));
