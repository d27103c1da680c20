#include "core/result.h"
#include "methods/prediction/classifier/assessment.h"
#include "methods/prediction/fold_change/actions.h"
#include "methods/prediction/fold_change/saved.h"

mw_status mw_fc_predict(mw_run *run, const mw_data *data, const void *predict_options)
{
    (void)predict_options;
    mw_labels classes, genes;
    double log_base;
    mw_fc_ensemble ensemble;
    MW_TRY(mw_load_classes(run, &classes));
    if (classes.count != 2)
        return mw_fail_damaged_model(run, "classes");
    MW_TRY(mw_fc_load(run, &genes, &log_base, &ensemble));

    mw_frame frame;
    mw_fc_profiles profiles;
    mw_verdicts verdicts;
    MW_TRY(mw_read_frame(run, data, &(mw_frame_rules){.expected = &genes}, &frame));
    MW_TRY(mw_fc_take_profiles(run, &frame, log_base, &profiles));
    MW_TRY(mw_new_verdicts(run, 1, frame.n_rows, 2, &verdicts));
    mw_fc_vote(&profiles, &ensemble, NULL, &verdicts);
    MW_TRY(mw_add_predictions(run, frame.labels, classes, &verdicts));
    MW_TRY(mw_add_procedure(run, "New rows were classed by the vote of the fitted rule%s.",
                            mw_plural(ensemble.size)));
    return mw_assess_predictions(run, frame.data, frame.target, classes, &verdicts);
}
