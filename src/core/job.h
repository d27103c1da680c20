/* What all the runs of one call share. Private to the core. */
#pragma once

#include "core/pool.h"

#include <locale.h>

struct mw_job {
    mw_host host;
    locale_t locale;
    mw_pool pool;

    double deadline; /* on the clock of mw_now */
    atomic_bool interrupted, cut_short;

    /* These two are for the calling thread alone. */
    double next_report;
    const char *stage;
    atomic_int_fast64_t progress; /* of the stage, in fixed point */

    const struct mw_action *action;       /* NULL outside fitting and predicting */
    const struct mw_selection *selection; /* NULL without --where */
};

/* On the calling thread, and when it is due: asks the host for interrupts and tells it the
 * progress. */
void mw_attend_to_host(mw_run *run);
