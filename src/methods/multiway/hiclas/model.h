/* The one model behind the family (Van Mechelen, Ceulemans, Leenen and Schepers):
 *
 *     x[i1..iN] = Max over the core's cells (p1..pN) of  g[p1..pN] a1[i1,p1] ... aN[iN,pN]
 *
 * with binary component matrices. A conjunctive model is the same on the complement of the data.
 * Unreduced modes are merged into one mode of *slices*, which has a bundle for every combination of
 * the other modes' bundles: its component matrix is then the core of the Tucker2 model. */
#pragma once

#include "core/run.h"
#include "numeric/bits.h"

enum {
    HC_MAX_RANK = 64,
    HC_MAX_TERMS = 1024,
    HC_MAX_RATING = 100,
    HC_TILE = 8, /* elements that the kernels take at once */
    HC_NO_MODE = -1,
};

/* An element's bundles: a row of a component matrix. */
typedef uint64_t hc_pattern;

typedef enum hc_family {
    HC_HICLAS,
    HC_INDCLAS,
    HC_TUCKER3,
    HC_TUCKER2,
    HC_RATING,
    HC_REAL
} hc_family;

/* A model as the user names it, by the modes of the data. */
typedef struct hc_spec {
    hc_family family;
    bool conjunctive;
    unsigned unreduced; /* a bit for each mode */
    int rank[MW_MAX_MODES];
} hc_spec;

typedef enum hc_core_kind { HC_IDENTITY_CORE, HC_SLICED_CORE, HC_FREE_CORE } hc_core_kind;

/* A cell of the core. */
typedef struct hc_term {
    uint8_t bundle[MW_MAX_MODES];
} hc_term;

typedef struct hc_shape {
    hc_spec spec;
    int n_modes;
    unsigned data_modes[MW_MAX_MODES]; /* a bit for each mode of the data that a mode stands for */
    size_t extent[MW_MAX_MODES];
    int rank[MW_MAX_MODES];
    int slices; /* the mode of slices, or HC_NO_MODE */
    hc_core_kind core_kind;
    size_t n_terms;
    hc_term *terms; /* the first mode's bundle varies fastest */
    size_t model_size;
} hc_shape;

/* Points into `model_size` bytes, which start at `core`. Patterns are padded to whole tiles. */
typedef struct hc_model {
    double *core;
    hc_pattern *patterns[MW_MAX_MODES];
} hc_model;

static inline size_t hc_padded(size_t n_elements)
{
    return (n_elements + HC_TILE - 1) / HC_TILE * HC_TILE;
}

static inline bool hc_is_subset(hc_pattern part, hc_pattern whole)
{
    return (part & ~whole) == 0;
}

static inline bool hc_is_binary(hc_family family)
{
    return family != HC_RATING && family != HC_REAL;
}

/* Whether two modes have the same bundles, as all do under an identity core. */
static inline bool hc_share_bundles(const hc_shape *shape, int mode, int other)
{
    return other == mode || shape->core_kind == HC_IDENTITY_CORE;
}

/* What turns a mode's patterns into those that users see, and back: in a conjunctive model, the
 * first reduced mode's elements are said to have the bundles that they do not lack. */
static inline hc_pattern hc_flip(const hc_shape *shape, int mode)
{
    const int first_reduced = shape->slices == 0;
    return shape->spec.conjunctive && mode == first_reduced ? mw_low_bits(shape->rank[mode]) : 0;
}

/* Fails if the core is too large. */
mw_status mw_hc_make_shape(mw_run *run, const hc_spec *spec, int n_data_modes, const size_t *extent,
                           hc_shape *shape);

hc_model mw_hc_model_at(const hc_shape *shape, void *bytes);
mw_status mw_hc_new_model(mw_run *run, const hc_shape *shape, hc_model *model);
void mw_hc_copy_model(const hc_shape *shape, const hc_model *from, hc_model *to);

/* The term with these bundles. That of the mode of slices is ignored, since the others imply it. */
size_t mw_hc_term_index(const hc_shape *shape, const hc_term *term);

size_t mw_hc_bundle_size(const hc_shape *shape, const hc_model *model, int mode, int bundle);
