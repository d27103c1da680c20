/* The ROC table and its view. */
#pragma once

#include "methods/prediction/classifier/verdicts.h"

/* Pools the repeats. `*areas` gets each class's AUC against the rest, or NaN where the cases are
 * all of it or none. Without any curve, there is no table. */
mw_status mw_add_roc(mw_run *run, const mw_classes *classes, const mw_verdicts *verdicts,
                     const char *setting, double **areas);
