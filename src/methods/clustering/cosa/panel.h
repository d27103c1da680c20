/* The scaled values, and the dissimilarities d_stjk between objects s and t. A cell is a variable j
 * at an occasion k. */
#pragma once

#include "core/tensor.h"
#include "methods/clustering/cosa/cosa.h"
#include "methods/clustering/objects/cuts.h"
#include "numeric/kernel.h"

typedef struct mw_cosa_panel {
    size_t n_objects, n_variables, n_occasions, n_cells;
    const double *values;  /* [object][variable][occasion] */
    const double *typical; /* each cell's dissimilarity where a value is NaN */
    const double *mass;    /* of each object */
    bool is_squared;
} mw_cosa_panel;

/* Cells that do not vary become NaN, since they would otherwise draw every cluster's weight. */
mw_status mw_scale_panel(mw_run *run, const mw_data *data, const mw_tensor *tensor,
                         const mw_cosa_options *options, mw_cosa_panel *panel);

mw_status mw_draw_panel(mw_run *run, const mw_cosa_panel *whole, const mw_drawn *drawn,
                        mw_cosa_panel *panel);

size_t mw_count_distinct_objects(const mw_cosa_panel *panel);

/* How many pairs of objects make a block of a parallel loop. */
static inline size_t mw_pairs_per_block(const mw_cosa_panel *panel)
{
    return 1 + 30000 / (panel->n_cells + 32);
}

/* sums += factor d_st. */
MW_DECLARE_KERNEL(void, mw_add_dissimilarities,
                  (const mw_cosa_panel *panel, size_t s, size_t t, double factor, double *sums));

/* The sums of d_st under two sets of weights on the cells. */
MW_DECLARE_KERNEL(void, mw_weigh_dissimilarities,
                  (const mw_cosa_panel *panel, size_t s, size_t t, const double *first,
                   const double *second, double sums[2]));
