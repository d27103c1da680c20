/* Help, all of it drawn from the descriptors. */
#pragma once

#include "front/arguments.h"

#include <stdio.h>

void print_overview(FILE *stream);
void print_methods(FILE *stream);
mw_status print_options(mw_run *run, const option_group *groups);
mw_status print_method_help(mw_run *run, const mw_method *method, const option_group *groups);

/* `action` is NULL if no result was named. */
mw_status print_predict_help(mw_run *run, const mw_action *action, const option_group *groups);
