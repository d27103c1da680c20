/* Dividing a plane into a region for each level of a facet (Borg and Shye 1995). */
#pragma once

#include "numeric/linalg.h"

enum { MW_MOST_REGIONS = 12 };

/* By parallel lines, by circles around one centre, or by rays from one centre. */
typedef enum mw_region_shape { MW_AXIAL, MW_CONCENTRIC, MW_POLAR, MW_N_SHAPES } mw_region_shape;

typedef struct mw_regions {
    mw_region_shape shape;
    double anchor[2]; /* the centre, or the unit vector across the lines */
    size_t count;
    int32_t level[MW_MOST_REGIONS];
    /* Where each region begins, as a projection, a radius or an angle. They rise, and are infinite
     * for an outer region that is empty. */
    double begin[MW_MOST_REGIONS];
    size_t n_items, n_correct; /* that have a level, and that lie in its region */
} mw_regions;

/* Here and below a map's first two columns count, and an item whose row is NaN is not on it. */
typedef struct mw_facet_problem {
    mw_matrix map;
    const int32_t *levels; /* of each item, or MW_MISSING_CODE */
    size_t n_levels;
    const double *centre; /* of concentric regions, or NULL to search for it */
} mw_facet_problem;

/* Puts the most items in their own region; of such partitions it seeks the widest margin. */
mw_status mw_fit_regions(mw_run *run, const mw_facet_problem *problem, mw_region_shape shape,
                         mw_regions *regions);

/* Up to `count` rings around an item, within which the other items' distances from it vary least.
 */
mw_status mw_fit_rings(mw_run *run, mw_matrix map, size_t centre, size_t count, mw_regions *rings);

/* A point's projection, radius or angle. */
double mw_position_in(const mw_regions *regions, const double *point);

/* The level whose region holds the point. */
int32_t mw_level_at(const mw_regions *regions, const double *point);
