/* Dissimilarities among one set of objects from several sources, which INDSCAL and INDCLUS fit. */
#pragma once

#include "core/tensor.h"
#include "manyway/sources.h"
#include "numeric/linalg.h"

typedef struct mw_sources {
    size_t n_objects, n_sources;
    mw_mode objects, sources;
    /* Either [source][from][to], in multiples of `unit`; or else NULL, and a source's
     * dissimilarities are the differences within its row of `scores`. */
    double *dissimilarities;
    mw_matrix scores;
    double unit;
    double *self_similarity; /* of each source: a similarity is this less the dissimilarity */
    size_t n_missing;
    size_t *missing; /* the cells below the diagonal that hold a stand-in */
    /* With scores: each source's variable and time. */
    mw_labels variables, times;
    int32_t *variable, *time;
} mw_sources;

typedef struct mw_source_data {
    mw_sources fitted;
    mw_sources single_times; /* of place x time x variable data; otherwise it has no sources */
} mw_source_data;

/* Reads either form, and adds to the procedure how the dissimilarities were made. */
mw_status mw_read_sources(mw_run *run, const mw_data *data, const mw_source_options *options,
                          mw_source_data *read);

/* The two forms. */
mw_status mw_sources_of_proximities(mw_run *run, const mw_data *data,
                                    const mw_source_options *options, mw_sources *sources);
mw_status mw_sources_of_panel(mw_run *run, const mw_data *data, const mw_source_options *options,
                              mw_source_data *read);

static inline double mw_dissimilarity(const mw_sources *sources, size_t source, size_t i, size_t j)
{
    const size_t n = sources->n_objects;
    if (sources->dissimilarities)
        return sources->dissimilarities[(source * n + i) * n + j];
    return __builtin_fabs(mw_row(sources->scores, source)[i] - mw_row(sources->scores, source)[j]);
}

/* Sets a cell of `dissimilarities` and its mirror image. */
static inline void mw_set_dissimilarity(const mw_sources *sources, size_t cell, double value)
{
    const size_t n = sources->n_objects, pair = cell % (n * n);
    sources->dissimilarities[cell] = value;
    sources->dissimilarities[cell - pair + pair % n * n + pair / n] = value;
}
