#include "methods/prediction/classifier/roc.h"

#include "core/parallel.h"
#include "core/result.h"
#include "numeric/scoring.h"

typedef struct tracing {
    const mw_classes *classes;
    const mw_verdicts *verdicts;
    size_t first_class; /* of two classes, one curve says it all */
    mw_roc *curves;
    double *areas;
} tracing;

static mw_status trace_class(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)end;
    const tracing *job = argument;
    const mw_verdicts *verdicts = job->verdicts;
    const size_t k = job->first_class + begin;
    mw_keyed *cases;
    size_t count = 0;
    MW_NEW_UNSET(run, cases, 2 * verdicts->n_repeats * verdicts->n_rows);
    for (size_t repeat = 0, i = 0; repeat < verdicts->n_repeats; repeat++)
        for (size_t row = 0; row < verdicts->n_rows; row++, i++) {
            const int32_t own = job->classes->of_row[row];
            if (own != MW_MISSING_CODE && verdicts->predicted[i] != MW_MISSING_CODE)
                cases[count++] = (mw_keyed){verdicts->probabilities[i * verdicts->n_classes + k],
                                            (size_t)own == k};
        }
    MW_TRY(mw_trace_roc(run, cases, count, &job->curves[k]));
    job->areas[k] = job->curves[k].area;
    return MW_OK;
}

static mw_status add_table(mw_run *run, const tracing *job, size_t n_points)
{
    const mw_labels labels = job->classes->labels;
    int32_t *codes;
    double *x, *y;
    MW_NEW_UNSET(run, codes, n_points);
    MW_NEW_UNSET(run, x, n_points);
    MW_NEW_UNSET(run, y, n_points);
    for (size_t k = 0, row = 0; k < labels.count; k++)
        for (size_t i = 0; i < job->curves[k].count; i++, row++) {
            codes[row] = (int32_t)k;
            x[row] = job->curves[k].points[i].false_positive_rate;
            y[row] = job->curves[k].points[i].true_positive_rate;
        }
    MW_TRY(mw_begin_table(run, "roc", n_points));
    MW_TRY(mw_add_text_column(run, "class", codes, labels));
    MW_TRY(mw_add_column(run, "false_positive_rate", x, 1));
    return mw_add_column(run, "true_positive_rate", y, 1);
}

static mw_status add_view(mw_run *run, const char *setting)
{
    const char *caption;
    MW_TRY(mw_format(run, &caption,
                     "%s. As the cut-off on a class's probability falls, more of its cases are "
                     "found, and more others are mistaken for it. Guessing follows the diagonal.",
                     setting));
    return mw_add_view(
        run, &(mw_view){.kind = "lines",
                        .title = "ROC curve",
                        .caption = caption,
                        .tables = MW_LABELS_OF("roc"),
                        .settings = MW_SETTINGS({"x", .text = "false_positive_rate"},
                                                {"y", .text = "true_positive_rate"},
                                                {"series", .text = "class"}, {"slope", .text = "1"},
                                                {"x-title", .text = "False positive rate"},
                                                {"y-title", .text = "True positive rate"})});
}

mw_status mw_add_roc(mw_run *run, const mw_classes *classes, const mw_verdicts *verdicts,
                     const char *setting, double **areas)
{
    const size_t n_classes = classes->labels.count;
    tracing job = {classes, verdicts, .first_class = n_classes == 2};
    MW_NEW_UNSET(run, job.curves, n_classes);
    job.curves[0].count = 0;
    MW_NEW(run, job.areas, n_classes);
    MW_TRY(mw_parallel_for(run, n_classes - job.first_class, 1, trace_class, &job));
    job.areas[0] = job.areas[job.first_class];
    *areas = job.areas;
    size_t n_points = 0;
    for (size_t k = 0; k < n_classes; k++)
        n_points += job.curves[k].count;
    if (n_points == 0)
        return MW_OK;
    MW_TRY(add_table(run, &job, n_points));
    return add_view(run, setting);
}
