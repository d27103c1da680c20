/* A fit or a prediction from Python or R. They spell their arguments as the words of a command
 * line, so that every front parses, checks and reads in one way. */
#pragma once

#include "manyway/io.h"

typedef struct call {
    const char *method;      /* to fit, or NULL */
    const mw_result *fitted; /* to predict from, or NULL */
    mw_labels words;
    /* Data in memory. A word that would name a file names one of these by its `source`. */
    size_t n_data;
    const mw_data *data;
    const mw_host *host;
} call;

/* On success the caller owns `*result`. */
mw_status make_call(const call *asked, mw_result **result, double *read_seconds, mw_error *error);
