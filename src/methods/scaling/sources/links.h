/* The inner loops of INDCLUS, which work on a register of objects at a time. */
#pragma once

#include "methods/scaling/sources/cover.h"
#include "numeric/kernel.h"

/* Of a sum of squares: a smaller gain is rounding. */
#define MW_LEAST_COVER_GAIN 1e-10

/* The other clusters, as one cluster's moves see them. */
typedef struct mw_background {
    size_t cluster;
    mw_matrix weights; /* [cluster][source], with none for the one that moves */
    /* Whether their weights follow the moves, as in a regression. That sees further, but ignores
     * that they must stay positive. */
    bool adapts;
    mw_matrix whitening,
        whitened;     /* if so: that of their cross-products, and their sums under it */
    double *overlaps; /* room for MW_OBJECTS_AT_ONCE of each cluster */
} mw_background;

/* Adds `sign` times an object's similarities to `links`, which is [source][object]. */
MW_DECLARE_KERNEL(void, mw_add_similarities,
                  (const mw_similarities *data, size_t object, double sign, double *links));

/* The sum of squares that the moving cluster explains. */
MW_DECLARE_KERNEL(double, mw_gain_of_cluster, (const mw_cover *cover, const mw_background *others));

/* The first object from `begin` on whose flip would raise that above `*best`, which it then sets;
 * or else `end`. */
MW_DECLARE_KERNEL(size_t, mw_find_gaining_flip,
                  (const mw_cover *cover, const mw_background *others, size_t begin, size_t end,
                   double *best));
