#pragma once

#include "methods/clustering/mixture/criteria.h"
#include "methods/multiway/hidden_parafac2/estimators.h"

/* What the likelihood says about the classes, whichever estimator then gives their memberships. */
typedef struct mw_hidden_evidence {
    mw_mixture_size chosen, single; /* the latter has the same rank and one class */
    double certainty;               /* the mean of the rows' highest posterior memberships */
} mw_hidden_evidence;

/* Says in plain words whether the classes are clear, weakly identified or absent. */
mw_status mw_report_hidden_evidence(mw_run *run, const mw_hidden_evidence *evidence);

/* Puts the classes in order, and adds the tables, the views and the parts. */
mw_status mw_report_hidden_fit(mw_run *run, const mw_hidden_data *data, const mw_hidden_fit *fit);

mw_status mw_fit_hidden_parafac2(mw_run *run, const mw_data *given, const void *options);
mw_status mw_predict_hidden_parafac2(mw_run *run, const mw_data *given, const void *options);
