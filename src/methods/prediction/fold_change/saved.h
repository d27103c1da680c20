/* The ensemble in the model. */
#pragma once

#include "methods/prediction/fold_change/rules.h"

/* Of the genes, only those that the rules use are saved, and so needed to predict. */
mw_status mw_fc_save(mw_run *run, const mw_fc_profiles *profiles, const mw_fc_ensemble *ensemble);

mw_status mw_fc_load(mw_run *run, mw_labels *genes, double *log_base, mw_fc_ensemble *ensemble);
