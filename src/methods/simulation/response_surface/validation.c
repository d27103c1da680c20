/* Cross-validation, with the terms chosen anew in every fold. */
#include "core/result.h"
#include "methods/prediction/classifier/folds.h"
#include "methods/simulation/response_surface/solution.h"

#include <math.h>

typedef struct validation {
    const mw_surface_solution *solution;
    const mw_response *response;
} validation;

/* A run without its response takes no part in a fit, but still gets a fitted value. */
static mw_status predict_fold(mw_run *run, const void *problem, const mw_holdout *split,
                              double *outputs)
{
    const validation *job = problem;
    const mw_experiment *experiment = &job->solution->experiment;
    mw_response hidden = *job->response;
    mw_surface surface;
    double *terms;
    MW_NEW_UNSET(run, terms, experiment->term_names.count);
    MW_NEW_UNSET(run, hidden.values, experiment->labels.count);
    for (size_t i = 0; i < experiment->labels.count; i++)
        hidden.values[i] = job->response->values[i];
    for (size_t i = 0; i < split->n_test; i++)
        hidden.values[split->test[i]] = NAN;
    const mw_status status =
        mw_estimate_surface(run, experiment, job->solution->options, &hidden, &surface);
    if (status == MW_BAD_DATA)
        return mw_fail(run, status,
                       "%s: without the %zu run%s of one fold, the rest cannot estimate the model "
                       "of \"%.100s\". Give --cv more folds, add runs, or leave it out",
                       mw_source_name(experiment->frame.data), split->n_test,
                       mw_plural(split->n_test), hidden.name);
    for (size_t i = 0; status == MW_OK && i < split->n_test; i++)
        outputs[i] = mw_fit_run(experiment, &surface, (size_t)split->test[i], terms);
    return status;
}

mw_status mw_cross_validate_surface(mw_run *run, const mw_surface_solution *solution,
                                    mw_surface *surface)
{
    const double *observed = surface->response->values;
    mw_fold_plan plan = {solution->experiment.labels.count, .n_folds = (size_t)run->common->cv,
                         .n_repeats = 1};
    int32_t *dealt;
    MW_NEW_UNSET(run, dealt, plan.n_rows);
    for (size_t i = 0; i < plan.n_rows; i++)
        if (!isnan(observed[i]))
            dealt[plan.n_dealt++] = (int32_t)i;
    plan.dealt = dealt;
    mw_folds folds;
    double *predicted, sum = 0;
    MW_TRY(mw_deal_folds(run, plan, &folds));
    MW_TRY(mw_cross_validate(run, &folds, 1, predict_fold,
                             &(validation){solution, surface->response}, &predicted));
    for (size_t i = 0; i < plan.n_dealt; i++)
        sum += pow(observed[dealt[i]] - predicted[dealt[i]], 2);
    surface->cv_r2 = 1 - sum / surface->summary.total_ss;
    surface->cv_rmse = sqrt(sum / (double)plan.n_dealt);
    return MW_OK;
}
