/* A Tucker model fits as well under any rotation of each mode. This picks one. */
#pragma once

#include "methods/multiway/tucker/model.h"
#include "methods/multiway/tucker/tucker.h"

/* Gives every mode outside `unreduced` a factor on its principal axes, rotates those as asked, and
 * puts each mode's components in order of size, pointing up. */
mw_status mw_rotate_tucker(mw_run *run, mw_tucker_rotation rotation, unsigned unreduced,
                           mw_tucker_model *model);
