/* Dealing cases among cells. */
#pragma once

#include "core/random.h"

#include <stddef.h>

/* Replaces `values`, which are not negative, by how many of `n_cases` fall to each, with chances in
 * proportion to them. */
void mw_redraw_counts(mw_random *random, double *values, size_t count, unsigned n_cases);
