/* The model's parts in a result. */
#include "core/result.h"
#include "methods/prediction/choquet/utility.h"

#include <string.h>

enum { SCALE_SIZE = sizeof(mw_criterion_scale) / sizeof(double) };

mw_status mw_save_utility(mw_run *run, const mw_utility *model, mw_labels criteria)
{
    const size_t m = criteria.count, n_classes = model->grading.n_classes;
    const int32_t form = (int32_t)model->measure.model;
    const double line[] = {model->intercept, model->slope};
    const mw_part parts[] = {
        {"form", MW_INT32S, 0, {0}, &form},
        {"scales", MW_DOUBLES, 2, {m, SCALE_SIZE}, model->scales},
        {"weights", MW_DOUBLES, 1, {mw_count_subsets(m)}, model->measure.weight},
        {"line", MW_DOUBLES, 1, {2}, line},
    };
    MW_TRY(mw_add_labels_part(run, "criteria", criteria));
    for (size_t p = 0; p < MW_COUNT(parts); p++)
        MW_TRY(mw_add_part(run, &parts[p]));
    if (n_classes == 0)
        return MW_OK;
    MW_TRY(mw_add_part(run, &(mw_part){"ranks", MW_INT32S, 1, {n_classes}, model->grading.rank}));
    return mw_add_part(
        run, &(mw_part){"grading", MW_DOUBLES, 1, {n_classes}, model->grading.parameters});
}

static mw_status load_grading(mw_run *run, mw_grading *grading, mw_labels *classes)
{
    MW_TRY(mw_load_classes(run, classes));
    mw_part ranks = {"ranks", MW_INT32S, 1, {classes->count}};
    mw_part parameters = {"grading", MW_DOUBLES, 1, {classes->count}};
    MW_TRY(mw_get_part(run, &ranks));
    MW_TRY(mw_get_part(run, &parameters));
    *grading = (mw_grading){classes->count, (int32_t *)ranks.values, (double *)parameters.values};
    for (size_t k = 0; k < classes->count; k++)
        if ((size_t)grading->rank[k] >= classes->count)
            return mw_fail_damaged_model(run, "ranks");
    return MW_OK;
}

mw_status mw_load_utility(mw_run *run, mw_utility *model, mw_labels *criteria, mw_labels *classes)
{
    MW_TRY(mw_get_labels_part(run, "criteria", criteria));
    const size_t m = criteria->count;
    if (m == 0 || m > MW_CHOQUET_MAX_CRITERIA)
        return mw_fail_damaged_model(run, "criteria");
    mw_part form = {"form", MW_INT32S}, scales = {"scales", MW_DOUBLES, 2, {m, SCALE_SIZE}};
    mw_part weights = {"weights", MW_DOUBLES, 1, {mw_count_subsets(m)}};
    mw_part line = {"line", MW_DOUBLES, 1, {2}};
    MW_TRY(mw_get_part(run, &form));
    MW_TRY(mw_get_part(run, &scales));
    MW_TRY(mw_get_part(run, &weights));
    MW_TRY(mw_get_part(run, &line));
    *model = (mw_utility){
        .measure = {(mw_choquet_model)((const int32_t *)form.values)[0], m,
                    (double *)weights.values},
        .intercept = ((const double *)line.values)[0],
        .slope = ((const double *)line.values)[1],
    };
    memcpy(model->scales, scales.values, m * sizeof *model->scales);
    *classes = (mw_labels){0};
    return mw_result_find_part(run->fitted, "classes") ? load_grading(run, &model->grading, classes)
                                                       : MW_OK;
}
