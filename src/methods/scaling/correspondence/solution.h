/* Correspondence analysis: the SVD of (p_ij - r_i c_j) / sqrt(r_i c_j), where p holds the shares of
 * the active cells, and r and c are its margins. */
#pragma once

#include "methods/scaling/correspondence/counts.h"
#include "methods/scaling/dimensions/dimensions.h"

/* All the rows, or all the columns. A point is active if it has mass, and empty if it has no
 * total; the others are supplementary. */
typedef struct mw_cloud {
    size_t count;
    double *mass;
    double *total;            /* over the active points of the other side */
    double *squared_distance; /* chi-square, from the centroid */
    mw_matrix principal;      /* NaN where empty */
    mw_matrix standard;       /* 0 unless active, with a further column that is 1 if active */
} mw_cloud;

typedef struct mw_correspondence {
    mw_cloud clouds[2];
    size_t n_active[2];
    double total;
    mw_spectrum spectrum; /* whose total is the inertia */
    double fourth_powers; /* as in mw_triplets */
} mw_correspondence;

/* Finds `most_dims` dimensions, or as many as there are, and names the empty points in warnings. */
mw_status mw_solve_correspondence(mw_run *run, const mw_counts *counts, size_t most_dims,
                                  mw_correspondence *solution);

/* The transition formula: each point of `side` is the mean of the other's standard coordinates.
 * Sets `principal` and `total`. */
mw_status mw_place_points(mw_run *run, mw_stored cells, mw_side side, const mw_cloud *other,
                          mw_cloud *cloud);

/* Needs `total`. */
mw_status mw_measure_distances(mw_run *run, mw_stored cells, mw_side side, const mw_cloud *other,
                               mw_cloud *cloud);

/* Some of a cloud's points, for a table of the result. */
typedef struct mw_subset {
    const int32_t *index;
    mw_labels labels;
} mw_subset;

typedef enum mw_point_kind { MW_ACTIVE, MW_SUPPLEMENTARY, MW_EMPTY } mw_point_kind;

mw_status mw_list_points(mw_run *run, const mw_cloud *cloud, mw_labels labels, mw_point_kind kind,
                         mw_subset *points);

/* The points' rows of a matrix. */
mw_status mw_gather_points(mw_run *run, mw_subset points, mw_matrix from, mw_matrix *rows);

/* Begins a table with the points' labels and their first `n_dims` principal coordinates. */
mw_status mw_begin_coordinates(mw_run *run, const char *name, const mw_cloud *cloud,
                               mw_subset points, size_t n_dims);

mw_status mw_warn_of_empty_points(mw_run *run, const mw_cloud *cloud, mw_labels labels,
                                  mw_side side);

#define MW_EMPTY_OUTPUTS                                                                           \
    {"empty-rows", "The rows that were set aside for having no counts"},                           \
    {                                                                                              \
        "empty-columns", "The same for columns"                                                    \
    }
