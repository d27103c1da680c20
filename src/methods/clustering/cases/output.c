#include "methods/clustering/cases/output.h"

#include "methods/clustering/mixture/classes.h"

enum { MOST_SIZES_NAMED = 12 };

mw_stability mw_plan_stability(const mw_cases *cases, const mw_candidates *candidates,
                               mw_resampling resampling)
{
    return (mw_stability){.partitions = candidates->partitions,
                          .n_partitions = candidates->count,
                          .chosen = candidates->chosen,
                          .resampling = resampling,
                          .frequencies = cases->frequencies};
}

static mw_status add_centres(mw_run *run, const mw_cases *cases, const mw_centres *centres,
                             mw_labels names)
{
    double *column;
    MW_NEW(run, column, names.count);
    MW_TRY(mw_begin_labelled_table(run, "centres", names));
    for (size_t j = 0; j < cases->variables.count; j++) {
        for (size_t k = 0; k < names.count; k++)
            column[k] = mw_row(centres->means, k)[j] / cases->scale[j];
        MW_TRY(mw_add_column(run, cases->variables.text[j], column, 1));
    }
    return MW_OK;
}

static mw_status add_finding(mw_run *run, const mw_cases *cases, const mw_classes *classes,
                             double fit)
{
    const size_t count = classes->names.count;
    const char **sizes, *list;
    MW_NEW(run, sizes, count);
    for (size_t k = 0; k < count; k++)
        MW_TRY(mw_format(run, &sizes[k], "%d", classes->size[k]));
    MW_TRY(mw_list_in_words(run, (mw_labels){count, sizes}, MOST_SIZES_NAMED, &list));
    return mw_add_finding(
        run, "The %zu %s form %zu cluster%s, of size%s %s, which explain%s %.1f%% of the %s.",
        cases->units.labels.count, cases->form == MW_CASES_AS_COLUMN_PROFILES ? "columns" : "rows",
        count, mw_plural(count), mw_plural(count), list, count == 1 ? "s" : "", 100 * fit,
        mw_are_profiles(cases) ? "inertia" : "variance");
}

mw_status mw_report_clusters(mw_run *run, const mw_cases *cases, const mw_stability *stability,
                             const mw_centres *centres)
{
    const mw_partition *partition = &stability->partitions[stability->chosen];
    const double fit = 1 - centres->loss / cases->all.loss;
    MW_TRY(mw_add_number(run, "fit", fit));
    MW_TRY(mw_add_number(run, "within_ss", centres->loss));
    MW_TRY(mw_add_number(run, "total_ss", cases->all.loss));
    MW_TRY(mw_begin_mode_table(run, "clusters", &cases->units));
    MW_TRY(mw_add_integer_column(run, "cluster", partition->cluster, 1));
    MW_TRY(mw_add_reliability_column(run, stability));

    mw_classes classes = {0};
    MW_TRY(mw_numbered_labels(run, "", partition->n_clusters, &classes.names));
    MW_TRY(mw_count_members(run, partition, &classes.size));
    MW_NEW(run, classes.share, partition->n_clusters);
    for (size_t k = 0; k < partition->n_clusters; k++)
        classes.share[k] = centres->mass[k] / cases->all.mass[0];
    MW_TRY(mw_begin_classes_table(run, &classes));
    MW_TRY(mw_add_column(run, "within_ss", centres->within, 1));
    if (!cases->points.are_distances)
        MW_TRY(add_centres(run, cases, centres, classes.names));
    return add_finding(run, cases, &classes, fit);
}

mw_status mw_report_validation(mw_run *run, const mw_cases *cases, const mw_candidates *candidates,
                               const mw_stability *stability)
{
    const mw_frame *frame = cases->frame;
    MW_TRY(mw_report_candidates(run, cases, candidates));
    MW_TRY(mw_report_stability(run, stability));
    if (!frame)
        return MW_OK;
    return mw_report_profiles(
        run, &(mw_profiling){frame->data, frame->unused, .weights = frame->weights},
        &candidates->partitions[candidates->chosen]);
}
