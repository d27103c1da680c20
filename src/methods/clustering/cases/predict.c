#include "methods/clustering/cases/predict.h"

#include "core/parallel.h"
#include "methods/clustering/centres/distances.h"
#include "numeric/saved_matrix.h"

enum { BLOCK = 256 };

/* A cluster's rule: a case's score is SLOPE times its squared distance, plus OFFSET. */
enum { SLOPE, OFFSET, VARIANCE, RULE_SIZE };

const mw_output mw_assignment_outputs[] = {
    {"predictions", "Each new case's cluster, and its distance to that cluster's centre"},
    {0},
};

/* Without coordinates, a centre is its members' shares of its mass. */
static mw_status share_out(mw_run *run, const mw_cases *cases, const mw_partition *partition,
                           const mw_centres *centres, mw_matrix *shares)
{
    MW_TRY(mw_scratch_matrix(run, partition->n_clusters, partition->n_units, shares));
    for (size_t i = 0; i < partition->n_units; i++) {
        const size_t k = partition->cluster[i];
        mw_row(*shares, k)[i] = mw_mass(&cases->points, i) / centres->mass[k];
    }
    return MW_OK;
}

mw_status mw_save_clusters(mw_run *run, const mw_cases *cases, const mw_partition *partition,
                           const mw_centres *centres, mw_criterion criterion)
{
    mw_matrix means = centres->means;
    double(*rules)[RULE_SIZE];
    MW_NEW(run, rules, means.n_rows);
    for (size_t k = 0; k < means.n_rows; k++) {
        const double bounded = (centres->within[k] + criterion.floor) / centres->mass[k];
        rules[k][SLOPE] = criterion.is_log ? 1 / bounded : 1;
        rules[k][OFFSET] = criterion.is_log ? log(bounded) : 0;
        rules[k][VARIANCE] = centres->within[k] / centres->mass[k];
    }
    if (cases->points.are_distances)
        MW_TRY(share_out(run, cases, partition, centres, &means));
    else
        MW_TRY(mw_add_matrix_part(run, "scale", cases->scale, 1, means.n_columns));
    MW_TRY(mw_add_part(run, &(mw_part){"form", MW_INT32S, .values = &(int32_t){cases->form}}));
    MW_TRY(mw_add_labels_part(run, "variables", cases->variables));
    MW_TRY(mw_add_matrix_part(run, "centres", means.values, means.n_rows, means.n_columns));
    return mw_add_matrix_part(run, "rules", *rules, means.n_rows, RULE_SIZE);
}

typedef struct assignment {
    mw_case_form form;
    mw_labels variables;
    mw_matrix centres, rules, targets;
    mw_points points;
    int32_t *cluster;
    double *distance;
} assignment;

static mw_status load(mw_run *run, assignment *job)
{
    mw_part form = {"form", MW_INT32S};
    MW_TRY(mw_get_part(run, &form));
    job->form = (mw_case_form)((const int32_t *)form.values)[0];
    if (job->form > MW_CASES_BY_SQUARED_DISTANCES)
        return mw_fail(run, MW_BAD_USAGE,
                       "clusters of a table's columns, or of similarities, cannot take new rows. "
                       "Fit them again with the new ones, or fit rows or distances");
    MW_TRY(mw_get_labels_part(run, "variables", &job->variables));
    if (job->variables.count == 0)
        return mw_fail_damaged_model(run, "variables");
    MW_TRY(mw_get_matrix(run, "centres", 0, job->variables.count, &job->centres));
    return mw_get_matrix(run, "rules", job->centres.n_rows, RULE_SIZE, &job->rules);
}

static mw_status take_points(mw_run *run, const mw_frame *frame, assignment *job)
{
    mw_matrix *rows = &job->points.rows, scale;
    job->points.are_distances = job->form >= MW_CASES_BY_DISTANCES;
    if (job->form == MW_CASES_AS_ROW_PROFILES) {
        MW_TRY(mw_take_row_shares(run, frame, rows, NULL));
    } else {
        const double *values;
        MW_TRY(mw_frame_matrix(run, frame, &values));
        MW_TRY(
            mw_scratch_copy(run, mw_matrix_view(values, frame->n_rows, frame->n_variables), rows));
    }
    if (job->points.are_distances) {
        for (size_t i = 0; job->form == MW_CASES_BY_DISTANCES && i < rows->n_rows; i++)
            mw_scale_columns(mw_rows(*rows, i, i + 1), mw_row(*rows, i), mw_rows(*rows, i, i + 1));
        return mw_refuse_negative_cells(run, frame, "a distance");
    }
    MW_TRY(mw_get_matrix(run, "scale", 1, frame->n_variables, &scale));
    mw_scale_columns(*rows, scale.values, *rows);
    return MW_OK;
}

static void measure(const mw_run *run, const assignment *job, mw_matrix rows, double *squares)
{
    if (!job->points.are_distances) {
        MW_DISPATCH(run, mw_distances_to_targets)(rows, NULL, rows.n_rows, job->targets, squares);
        return;
    }
    for (size_t i = 0; i < rows.n_rows; i++)
        for (size_t k = 0; k < job->centres.n_rows; k++)
            squares[i * job->targets.stride + k] =
                mw_dot(mw_row(rows, i), mw_row(job->centres, k), rows.n_columns) -
                mw_row(job->rules, k)[VARIANCE];
}

static mw_status assign(mw_run *run, void *argument, size_t begin, size_t end)
{
    const assignment *job = argument;
    double *squares;
    MW_NEW_UNSET(run, squares, BLOCK * job->targets.stride);
    measure(run, job, mw_rows(job->points.rows, begin, end), squares);
    for (size_t i = begin; i < end; i++, squares += job->targets.stride) {
        double least = INFINITY;
        for (size_t k = 0; k < job->centres.n_rows; k++) {
            const double *rule = mw_row(job->rules, k);
            if (rule[SLOPE] * squares[k] + rule[OFFSET] < least) {
                least = rule[SLOPE] * squares[k] + rule[OFFSET];
                job->cluster[i] = (int32_t)k;
            }
        }
        job->distance[i] = sqrt(MW_MAX(0, squares[job->cluster[i]]));
    }
    return MW_OK;
}

static mw_status report(mw_run *run, const mw_frame *frame, const assignment *job)
{
    MW_TRY(mw_begin_labelled_table(run, "predictions", frame->labels));
    MW_TRY(mw_add_integer_column(run, "prediction", job->cluster, 1));
    MW_TRY(mw_add_column(run, "distance", job->distance, 1));
    MW_TRY(mw_add_finding(run, "Each of the %zu row%s was assigned to one of the %zu clusters.",
                          frame->n_rows, mw_plural(frame->n_rows), job->centres.n_rows));
    MW_TRY(mw_add_procedure(run, "New rows were prepared like the fitted ones, and assigned by "
                                 "their distances to the fitted centres, which did not move."));
    return mw_add_view(
        run, &(mw_view){.kind = "histogram",
                        .title = "Distance to the assigned centre",
                        .caption = "A row far to the right fits none of the clusters well.",
                        .tables = MW_LABELS_OF("predictions"),
                        .settings = MW_SETTINGS({"value", .text = "distance"},
                                                {"color", .text = "prediction"})});
}

mw_status mw_assign_new_cases(mw_run *run, const mw_data *data, const void *options)
{
    (void)options;
    assignment job = {0};
    mw_frame frame;
    MW_TRY(load(run, &job));
    MW_TRY(mw_read_frame(run, data, &(mw_frame_rules){.expected = &job.variables}, &frame));
    MW_TRY(take_points(run, &frame, &job));
    MW_TRY(mw_new_targets(run, job.centres.n_columns, job.centres.n_rows, &job.targets));
    mw_transpose(job.centres, job.targets);
    MW_NEW(run, job.cluster, frame.n_rows);
    MW_NEW(run, job.distance, frame.n_rows);
    MW_TRY(mw_parallel_for(run, frame.n_rows, BLOCK, assign, &job));
    return report(run, &frame, &job);
}
