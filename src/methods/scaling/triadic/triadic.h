/* Ordinal scaling of one-mode three-way proximities (Nakayama 2014). docs/methods/triadic.md
 * describes it. */
#pragma once

#include "manyway/manyway.h"
#include "manyway/scaling.h"

typedef enum mw_triadic_asymmetry {
    MW_TRIADIC_ASYMMETRY_UNSAID, /* averaged, with a warning */
    MW_TRIADIC_AVERAGE,
    MW_TRIADIC_RESCALE,
    MW_TRIADIC_SLIDE,
} mw_triadic_asymmetry;

typedef enum mw_triadic_triples {
    MW_TRIADIC_TRIPLES_UNSAID,
    MW_TRIADIC_DISTINCT, /* of three different objects */
    MW_TRIADIC_ALL,
} mw_triadic_triples;

typedef struct mw_triadic_options {
    mw_common_options common;
    mw_sizes dims;
    mw_ties ties;
    mw_triadic_asymmetry asymmetry;
    mw_triadic_triples triples;
    bool symmetrise, baskets;
    int iterations;
} mw_triadic_options;

MW_DECLARE_METHOD(triadic);
