#include "core/result.h"
#include "methods/prediction/choquet/actions.h"
#include "methods/prediction/choquet/utility.h"
#include "methods/prediction/classifier/assessment.h"

mw_status mw_choquet_predict(mw_run *run, const mw_data *data, const void *options)
{
    (void)options;
    mw_utility model;
    mw_labels criteria, classes;
    mw_frame frame;
    mw_appraisal appraisal;
    const double *values;
    MW_TRY(mw_load_utility(run, &model, &criteria, &classes));
    MW_TRY(mw_read_frame(run, data, &(mw_frame_rules){.binary_words = true, .expected = &criteria},
                         &frame));
    MW_TRY(mw_frame_matrix(run, &frame, &values));
    MW_TRY(mw_appraise(run, &model, mw_matrix_view(values, frame.n_rows, criteria.count),
                       (mw_row_choice){frame.n_rows}, &appraisal));
    MW_TRY(mw_add_appraisal(run, frame.labels, classes, &appraisal));
    if (classes.count > 0)
        return mw_assess_predictions(run, frame.data, frame.target, classes, &appraisal.verdicts);
    mw_ordered_target target = {0};
    if (frame.target)
        MW_TRY(mw_read_scores(run, &frame, &target));
    if (target.scored.count == 0)
        return mw_add_finding(run, "%zu row%s scored.", frame.n_rows,
                              frame.n_rows == 1 ? " was" : "s were");
    const double rmse = mw_rmse_of_scores(&target, appraisal.scores, 1);
    MW_TRY(mw_add_number(run, "rmse", rmse));
    return mw_add_finding(run, "On the %zu row%s with a known target, the RMSE is %.4g.",
                          target.scored.count, mw_plural(target.scored.count), rmse);
}
