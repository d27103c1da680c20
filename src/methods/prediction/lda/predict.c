#include "core/result.h"
#include "methods/prediction/classifier/assessment.h"
#include "methods/prediction/lda/actions.h"
#include "methods/prediction/lda/saved.h"

#include <math.h>

static size_t count_incomplete(const mw_lda_cases *cases, mw_lda_list variables)
{
    size_t count = 0;
    for (size_t i = 0; i < cases->labels.count; i++) {
        bool has_gap = false;
        for (size_t v = 0; v < variables.count; v++)
            has_gap |= isnan(mw_number_at(&cases->variables[variables.items[v]], i)) != 0;
        count += has_gap;
    }
    return count;
}

mw_status mw_lda_predict(mw_run *run, const mw_data *data, const void *predict_options)
{
    (void)predict_options;
    mw_labels classes;
    mw_lda_cases cases;
    mw_lda_model model;
    mw_verdicts verdicts;
    MW_TRY(mw_load_classes(run, &classes));
    MW_TRY(mw_lda_load(run, data, classes.count, &cases, &model));
    MW_TRY(mw_new_verdicts(run, 1, cases.labels.count, classes.count, &verdicts));
    MW_TRY(mw_lda_classify(run, &model, cases.variables, NULL, &verdicts));
    MW_TRY(mw_add_predictions(run, cases.labels, classes, &verdicts));
    const size_t n_incomplete = count_incomplete(&cases, model.variables);
    if (n_incomplete > 0)
        MW_TRY(mw_warn(run,
                       "Values are missing in %zu of the cases, which are classed by the values "
                       "that they have, or by the priors if they have none.",
                       n_incomplete));
    MW_TRY(mw_add_procedure(run, "Each new case went to the class of highest posterior probability "
                                 "under the fitted means and pooled covariance."));
    return mw_assess_predictions(run, cases.data, cases.target, classes, &verdicts);
}
