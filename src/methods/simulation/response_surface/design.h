#pragma once

#include "core/run.h"
#include "methods/simulation/response_surface/response_surface.h"

mw_status mw_make_design(mw_run *run, const mw_response_surface_options *options);
