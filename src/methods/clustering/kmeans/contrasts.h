/* Which variables set the clusters apart. */
#pragma once

#include "methods/clustering/cases/cases.h"

/* The table `contrasts`, its view and a finding; nothing for one cluster. */
mw_status mw_report_contrasts(mw_run *run, const mw_cases *cases, const mw_centres *centres);
