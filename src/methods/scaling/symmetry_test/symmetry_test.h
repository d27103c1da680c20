/* Tests of symmetry and of equal margins, for counts of pairs or triples from one set of objects.
 */
#pragma once

#include "manyway/method.h"

typedef struct mw_symmetry_test_options {
    mw_common_options common;
    double alpha;
    mw_maybe_integer monte_carlo; /* tables to draw; unless given, only a sparse table gets any */
} mw_symmetry_test_options;

MW_DECLARE_METHOD(symmetry_test);
