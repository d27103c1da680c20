/* Cases from a table of values, a contingency table, or a matrix of proximities. */
#pragma once

#include "methods/clustering/cases/cases.h"
#include "methods/clustering/ward/ward.h"

mw_status mw_read_ward_cases(mw_run *run, const mw_data *data, const mw_ward_options *options,
                             mw_cases *cases);

mw_status mw_read_ward_proximities(mw_run *run, const mw_data *data, const mw_ward_options *options,
                                   mw_cases *cases);
