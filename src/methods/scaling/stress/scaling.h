/* What a map is fitted to: the proximities of pairs or triples of objects, which we call cells. */
#pragma once

#include "core/result.h"
#include "manyway/scaling.h"
#include "numeric/linalg.h"

#include <math.h>

enum { MW_MOST_SCALED_OBJECTS = 20000, MW_MOST_DIMS = 20, MW_CELL_BLOCK = 16384 };

/* Two or more cells with the same proximity. */
typedef struct mw_tie {
    size_t begin, end;
} mw_tie;

typedef struct mw_scaling {
    /* Set by the method. */
    const char *source; /* for messages */
    mw_mode objects;
    size_t arity; /* 2 or 3 objects in a cell */
    bool slides;  /* a map of triples ends with two more rows, the slide vectors u and v */
    mw_proximity kind;
    bool is_computed; /* so proximities that differ by rounding error are tied */
    bool is_weighted;
    double identity; /* the proximity of an object with its duplicate, if there is one */
    mw_level level;
    mw_ties ties_approach;
    mw_stress_formula formula;

    /* Filled by mw_add_cell, and then sorted from the most alike by mw_rank_cells. */
    size_t n_cells;
    uint16_t *members; /* `arity` for each cell */
    double *proximities;
    double *weights; /* positive and at most 1, or NULL */

    size_t n_ties;
    mw_tie *ties;
    double origin; /* `identity` at the ratio level, and otherwise the first proximity */
    double span;   /* (proximity - origin) / span is a dissimilarity of size 1 at most */
} mw_scaling;

static inline size_t mw_count_objects(const mw_scaling *s)
{
    return s->objects.labels.count;
}

static inline size_t mw_count_map_rows(const mw_scaling *s)
{
    return mw_count_objects(s) + (s->slides ? 2 : 0);
}

static inline double mw_cell_weight(const mw_scaling *s, size_t cell)
{
    return s->weights ? s->weights[cell] : 1;
}

static inline const char *mw_cell_noun(const mw_scaling *s)
{
    return s->arity == 2 ? "pairs" : "triples";
}

/* The stress that a result calls its loss, whichever was minimised. */
static inline mw_stress_formula mw_loss_formula(const mw_scaling *s)
{
    return s->arity == 2 ? MW_STRESS_1 : MW_STRESS_2;
}

/* Fails if there are too few objects for a map, or too many. */
mw_status mw_check_object_count(mw_run *run, const char *source, size_t n);

/* Makes room for `most_cells`. */
mw_status mw_begin_cells(mw_run *run, mw_scaling *s, size_t most_cells);

/* Leaves out a cell that is missing or has no weight. */
static inline void mw_add_cell(mw_scaling *s, const size_t *members, double proximity,
                               double weight)
{
    if (isnan(proximity) || !(weight > 0))
        return;
    for (size_t m = 0; m < s->arity; m++)
        s->members[s->n_cells * s->arity + m] = (uint16_t)members[m];
    if (s->weights)
        s->weights[s->n_cells] = weight;
    s->proximities[s->n_cells++] = proximity;
}

/* Fails if the cells leave the objects disconnected, or are all equal. */
mw_status mw_rank_cells(mw_run *run, mw_scaling *s);

/* All three steps, for the lower triangle of square matrices. `weights` may be NULL. */
mw_status mw_rank_pairs(mw_run *run, mw_scaling *s, const double *proximities,
                        const double *weights);

/* One of every `step` ranked cells, which are then ranked too. */
mw_status mw_thin_cells(mw_run *run, const mw_scaling *s, size_t step, mw_scaling *sample);

/* The cells that share the proximity of `cell`, be it alone. `next_tie`
 * starts at 0, for cells that are asked for in order. */
mw_tie mw_tie_at(const mw_scaling *s, size_t cell, size_t *next_tie);
