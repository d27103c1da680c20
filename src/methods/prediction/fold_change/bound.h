/* The sample compression bound of Theorem 2. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct mw_fc_compression {
    size_t n_cases, n_rules;
    size_t n_errors;  /* outside the compression set */
    double n_choices; /* of genes for a rule: n(n - 1)/2 for pairs, and n more with rays */
    bool is_conjunction;
    bool needs_classes; /* the genes and their order do not tell which class a rule votes for */
} mw_fc_compression;

/* The true error rate exceeds this with a chance of `delta` at most. */
double mw_fc_compression_bound(mw_fc_compression scheme, double delta);
