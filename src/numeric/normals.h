/* Standard normals in bulk, several times faster than mw_random_normals, and not the same ones. */
#pragma once

#include "numeric/kernel.h"

/* Box and Muller's (1958) transformation of 32-bit uniforms, so none lies beyond 6.8. */
MW_DECLARE_KERNEL(void, mw_fill_with_normals, (mw_random * random, double *values, size_t count));
