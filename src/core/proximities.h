/* Proximities between objects, from a square matrix, a triangle with or without its diagonal, or a
 * list of pairs; or a stack of such matrices, one for each source. */
#pragma once

#include "core/tensor.h"

typedef struct mw_proximity_rules {
    bool takes_stack;     /* otherwise there is one source */
    bool takes_asymmetry; /* otherwise an asymmetric matrix fails, offering --symmetrise */
    bool symmetrise;    /* the value of the method's own --symmetrise: average the two triangles */
    bool needs_no_kind; /* --proximity may stay unsaid */
    mw_own_role own_roles[4]; /* columns beside a square matrix, such as facets */
} mw_proximity_rules;

typedef struct mw_proximities {
    size_t n_objects, n_sources;
    mw_mode objects, sources; /* as in a tensor: sorted, if they came from a list of pairs */
    /* [source][from][to], finite or NaN. A diagonal that was not given is NaN. */
    double *values;
    size_t n_missing; /* off the diagonal; an error unless the method handles them */
    mw_proximity kind;
    const mw_frame *frame; /* if the table had a row for each object, for its other columns */
} mw_proximities;

/* Takes a table or an array, and records the roles and the kind in the result. `rules` may be NULL.
 */
mw_status mw_read_proximities(mw_run *run, const mw_data *data, const mw_proximity_rules *rules,
                              mw_proximities *proximities);

/* Whether a table has the shape of a list of pairs, for methods that also take other long tables.
 */
mw_status mw_lists_pairs(mw_run *run, const mw_data *data, bool *lists_pairs);
