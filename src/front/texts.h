/* A package's column of text as codes and levels. */
#pragma once

#include "manyway/io.h"

/* Numbers the distinct texts in order of first appearance, from 0 to `*n_levels` - 1. NULL and
 * empty texts get MW_MISSING_CODE. False if memory runs out. */
bool number_texts(mw_labels cells, int32_t *codes, size_t *n_levels);
