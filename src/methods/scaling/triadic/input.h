/* The cube from any of its forms. */
#pragma once

#include "methods/scaling/triadic/cube.h"
#include "methods/scaling/triadic/triadic.h"

mw_status mw_read_cube(mw_run *run, const mw_data *data, const mw_triadic_options *options,
                       mw_cube *cube);
