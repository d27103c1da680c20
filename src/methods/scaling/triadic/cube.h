/* The three-way table, and the ways of making it symmetric. */
#pragma once

#include "core/result.h"

enum { MW_MOST_TRIADIC_OBJECTS = 400, MW_N_ORDERS = 6 };

typedef struct mw_cube {
    const char *source;
    mw_mode objects;
    size_t n;
    double *values; /* [first][second][third]; NaN where missing */
    mw_proximity kind;
    bool is_symmetric;
} mw_cube;

static inline double *mw_cube_at(const mw_cube *cube, size_t i, size_t j, size_t k)
{
    return cube->values + (i * cube->n + j) * cube->n + k;
}

/* The object that is written in this place. */
static inline size_t mw_object_in_place(const mw_cube *cube, size_t place)
{
    return cube->objects.write_order ? (size_t)cube->objects.write_order[place] : place;
}

/* Steps through the triples i <= j <= k from {0, 0, 0}. False after the last. */
bool mw_next_sorted_triple(size_t n, size_t triple[3]);

/* The cells of a triple in every order, some of which are the same if it repeats an object. */
void mw_list_orders(const mw_cube *cube, const size_t triple[3], double *cells[MW_N_ORDERS]);

/* Zeroed. Fails if there are too few or too many objects. */
mw_status mw_allocate_cube(mw_run *run, mw_cube *cube);

/* Of a cube of counts, takes out and names the objects that never occur with two others. Nothing
 * would hold them, and the rest of the map would collapse as they drift away. */
mw_status mw_set_aside_strays(mw_run *run, mw_cube *cube);

/* Gives every order of a triple the mean of those that are known. */
void mw_average_orders(const mw_cube *cube);

/* Multiplies each cell of a symmetric cube by a factor for each of its objects, so that all have
 * the same margin (Nakayama and Okada 2012). Adds the table `rescaling`. */
mw_status mw_equalise_margins(mw_run *run, const mw_cube *cube);
