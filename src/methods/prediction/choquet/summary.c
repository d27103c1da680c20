#include "methods/prediction/choquet/summary.h"

#include "core/result.h"
#include "methods/prediction/choquet/given.h"

#include <math.h>

static const double NOTABLE_INTERACTION = 0.02;

static const char *direction_of(mw_criterion_scale scale)
{
    if (scale.reach == 0)
        return "constant";
    return scale.shape != MW_RAMP ? "ideal" : scale.reach > 0 ? "benefit" : "cost";
}

static mw_status report_shapley(mw_run *run, const mw_utility *model, mw_labels criteria,
                                const double *mobius)
{
    double shapley[MW_CHOQUET_MAX_CRITERIA] = {0}, best[MW_CHOQUET_MAX_CRITERIA];
    const char *directions[MW_CHOQUET_MAX_CRITERIA];
    size_t top = 0;
    for (size_t i = 0; i < criteria.count; i++) {
        shapley[i] = mw_interaction_index(criteria.count, mobius, (size_t)1 << i);
        top = fabs(shapley[i]) > fabs(shapley[top]) ? i : top;
        directions[i] = direction_of(model->scales[i]);
        best[i] = model->scales[i].best;
    }
    MW_TRY(mw_begin_labelled_table(run, "shapley", criteria));
    MW_TRY(mw_add_column(run, "shapley", shapley, 1));
    MW_TRY(mw_add_text_column(run, "kind", NULL, (mw_labels){criteria.count, directions}));
    MW_TRY(mw_add_column(run, "best", best, 1));
    if (model->slope != 0)
        MW_TRY(mw_add_finding(run, "%s matters most, with a Shapley value of %.3f.",
                              criteria.text[top], shapley[top]));
    return mw_add_view(
        run, &(mw_view){.kind = "bars",
                        .title = "Importance of the criteria",
                        .caption = "How much meeting a criterion adds to the utility, on average "
                                   "over the others that are met already.",
                        .tables = MW_LABELS_OF("shapley"),
                        .settings = MW_SETTINGS({"value", .text = "shapley"},
                                                {"sort", .text = "descending"},
                                                {"x-title", .text = "Shapley value"})});
}

static mw_status describe_interaction(mw_run *run, const char *first, const char *second,
                                      double index)
{
    if (fabs(index) < NOTABLE_INTERACTION)
        return mw_add_finding(run, "No pair of criteria interacts notably.");
    return mw_add_finding(run, "%s and %s interact most (%+.3f): %s.", first, second, index,
                          index > 0 ? "each counts for more when the other is met"
                                    : "one can stand in for the other");
}

static mw_status report_interactions(mw_run *run, mw_labels criteria, const double *mobius)
{
    const size_t m = criteria.count;
    double index[MW_CHOQUET_MAX_CRITERIA * MW_CHOQUET_MAX_CRITERIA] = {0};
    size_t top = 1;
    for (size_t i = 0; i < m; i++) {
        index[i * m + i] = NAN;
        for (size_t j = i + 1; j < m; j++) {
            index[i * m + j] = index[j * m + i] =
                mw_interaction_index(m, mobius, (size_t)1 << i | (size_t)1 << j);
            top = fabs(index[i * m + j]) > fabs(index[top]) ? i * m + j : top;
        }
    }
    MW_TRY(mw_begin_labelled_table(run, "interactions", criteria));
    for (size_t j = 0; j < m; j++)
        MW_TRY(mw_add_column_with_gaps(run, criteria.text[j], index + j, (ptrdiff_t)m));
    MW_TRY(describe_interaction(run, criteria.text[top / m], criteria.text[top % m], index[top]));
    return mw_add_view(
        run, &(mw_view){.kind = "heatmap",
                        .title = "Interactions",
                        .caption = "Positive: the two criteria complement each other. Negative: "
                                   "one can stand in for the other.",
                        .tables = MW_LABELS_OF("interactions"),
                        .settings = MW_SETTINGS({"color-type", .text = "diverging"},
                                                {"color-title", .text = "Interaction"})});
}

static mw_status report_weights(mw_run *run, const mw_measure *measure, mw_labels criteria,
                                const double *mobius)
{
    size_t count;
    int32_t *subsets, *sizes;
    const char **names;
    mw_matrix values;
    MW_TRY(mw_list_subsets(run, criteria.count, criteria.count, &subsets, &count));
    MW_TRY(mw_scratch_matrix(run, count, 2, &values));
    MW_NEW_UNSET(run, sizes, count);
    MW_NEW_UNSET(run, names, count);
    for (size_t s = 0; s < count; s++) {
        MW_TRY(mw_name_subset(run, criteria, (size_t)subsets[s], &names[s]));
        sizes[s] = (int32_t)mw_subset_size((size_t)subsets[s]);
        mw_row(values, s)[0] = measure->weight[subsets[s]];
        mw_row(values, s)[1] = mobius[subsets[s]];
    }
    MW_TRY(mw_begin_labelled_table(run, "weights", (mw_labels){count, names}));
    MW_TRY(mw_add_integer_column(run, "size", sizes, 0));
    MW_TRY(mw_add_column(run, "weight", values.values, 2));
    MW_TRY(mw_add_column(run, "mobius", values.values + 1, 2));
    return mw_add_view(
        run, &(mw_view){.kind = "bars",
                        .title = "The largest terms",
                        .caption = "The weight that belongs to a set of criteria and to none of "
                                   "its parts.",
                        .tables = MW_LABELS_OF("weights"),
                        .settings = MW_SETTINGS(
                            {"value", .text = "mobius"}, {"sort", .text = "magnitude"},
                            {"limit", .text = "12"}, {"x-title", .text = "Möbius value"})});
}

mw_status mw_report_measure(mw_run *run, const mw_utility *model, mw_labels criteria, size_t k)
{
    double *mobius;
    MW_TRY(mw_mobius_of(run, &model->measure, &mobius));
    for (size_t subset = 0; subset < mw_count_subsets(criteria.count); subset++)
        if (mw_subset_size(subset) > k || fabs(mobius[subset]) < 1e-13)
            mobius[subset] = 0;
    MW_TRY(report_shapley(run, model, criteria, mobius));
    if (criteria.count > 1)
        MW_TRY(report_interactions(run, criteria, mobius));
    return report_weights(run, &model->measure, criteria, mobius);
}

mw_status mw_report_grading(mw_run *run, const mw_grading *grading, const mw_ordered_target *target)
{
    const size_t n = grading->n_classes;
    const double slope = grading->parameters[n - 1];
    const char **rising, *list;
    double *thresholds;
    MW_NEW(run, rising, n);
    MW_NEW(run, thresholds, n);
    for (size_t k = 0; k < n; k++) {
        rising[grading->rank[k]] = target->classes.labels.text[k];
        thresholds[k] = k > 0 && slope > 1e-6 ? grading->parameters[k - 1] / slope : NAN;
    }
    MW_TRY(mw_begin_labelled_table(run, "thresholds", (mw_labels){n, rising}));
    MW_TRY(mw_add_column_with_gaps(run, "utility", thresholds, 1));
    MW_TRY(mw_add_procedure(run, "Class probabilities come from a cumulative logit model on the "
                                 "utility."));
    if (!target->lacks_order)
        return MW_OK;
    MW_TRY(mw_list_in_words(run, (mw_labels){n, rising}, 12, &list));
    return mw_warn(run,
                   "The classes were put in order by their criteria, lowest first: %s. If that is "
                   "wrong, give --order.",
                   list);
}
