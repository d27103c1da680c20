/* Distances between the rows of a table. */
#include "methods/clustering/cases/cases.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "methods/scaling/mds/input.h"
#include "methods/scaling/stress/scaling.h"

typedef struct measuring {
    mw_matrix rows;
    mw_mds_distance distance;
    double *distances;
} measuring;

/* Over the variables that both rows have, scaled up to all. NaN if they share none. */
static double distance_between(const measuring *m, const double *a, const double *b)
{
    double sum = 0, abundance = 0, n_shared = 0;
    for (size_t j = 0; j < m->rows.n_columns; j++) {
        const double difference = fabs(a[j] - b[j]);
        if (isnan(difference))
            continue;
        sum += m->distance == MW_MDS_EUCLIDEAN ? difference * difference : difference;
        abundance += a[j] + b[j];
        n_shared++;
    }
    if (n_shared == 0)
        return NAN;
    if (m->distance == MW_MDS_BRAY_CURTIS)
        return abundance > 0 ? sum / abundance : 0;
    sum *= (double)m->rows.n_columns / n_shared;
    return m->distance == MW_MDS_EUCLIDEAN ? sqrt(sum) : sum;
}

static mw_status measure_rows(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const measuring *m = argument;
    for (size_t i = begin; i < end; i++)
        for (size_t j = 0; j <= i; j++)
            m->distances[i * m->rows.n_rows + j] =
                distance_between(m, mw_row(m->rows, i), mw_row(m->rows, j));
    return MW_OK;
}

/* The standard deviation of a column's known cells, on n - 1. */
static double deviation_of(mw_matrix rows, size_t column)
{
    double count = 0, mean = 0, squares = 0;
    for (size_t i = 0; i < rows.n_rows; i++) {
        const double value = mw_row(rows, i)[column], step = value - mean;
        if (isnan(value))
            continue;
        mean += step / ++count;
        squares += step * (value - mean);
    }
    return count > 1 ? sqrt(squares / (count - 1)) : 0;
}

static mw_status scale_variables(mw_run *run, const mw_frame *frame, const mw_mds_options *options,
                                 mw_matrix rows)
{
    double *variances, *scale, total = 0;
    MW_NEW(run, variances, rows.n_columns);
    MW_NEW(run, scale, rows.n_columns);
    for (size_t j = 0; j < rows.n_columns; j++) {
        const double deviation = deviation_of(rows, j);
        scale[j] = deviation > 0 ? 1 / deviation : 1;
        total += variances[j] = deviation * deviation;
    }
    if (options->standardise) {
        mw_scale_columns(rows, scale, rows);
        return mw_add_procedure(run, "Each variable was scaled to a standard deviation of 1.");
    }
    if (options->distance == MW_MDS_BRAY_CURTIS)
        return MW_OK;
    return mw_warn_of_dominance(run, frame->variable_names, variances, total);
}

mw_status mw_measure_cases(mw_run *run, const mw_data *data, const mw_mds_options *options,
                           mw_proximities *p)
{
    static const char *const choices[] = {"", "euclidean", "manhattan", "bray-curtis"};
    static const char *const names[] = {"", "Euclidean", "Manhattan", "Bray-Curtis"};
    measuring m = {.distance = MW_MAX(options->distance, MW_MDS_EUCLIDEAN)};
    mw_frame *frame;
    const double *values;
    MW_NEW(run, frame, 1);
    MW_TRY(mw_read_frame(run, data, NULL, frame));
    const size_t n = frame->n_rows;
    MW_TRY(mw_check_object_count(run, mw_source_name(data), n));
    if (m.distance == MW_MDS_BRAY_CURTIS)
        MW_TRY(mw_refuse_negative_cells(run, frame, "a count"));
    MW_TRY(mw_frame_matrix(run, frame, &values));
    MW_TRY(mw_scratch_copy(run, mw_matrix_view(values, n, frame->n_variables), &m.rows));
    MW_TRY(scale_variables(run, frame, options, m.rows));
    MW_TRY(mw_check_memory(run, sizeof(double) * (double)(n * n), "%s, with %zu rows,",
                           mw_source_name(data), n));
    MW_NEW_UNSET(run, m.distances, n * n);
    MW_TRY(mw_parallel_for(run, n, 16, measure_rows, &m));
    *p = (mw_proximities){.n_objects = n,
                          .n_sources = 1,
                          .objects = {.labels = frame->labels},
                          .values = m.distances,
                          .kind = MW_DISSIMILARITY,
                          .frame = frame};
    MW_TRY(
        mw_record_option(run, (mw_value){"distance", MW_VALUE_TEXT, .text = choices[m.distance]}));
    if (frame->n_missing > 0)
        MW_TRY(mw_warn(run,
                       "%zu cells are empty. Each distance rests on the variables that both rows "
                       "have, scaled up to all.",
                       frame->n_missing));
    return mw_add_procedure(run, "The %zu rows were compared by %s distances on %zu variable%s.", n,
                            names[m.distance], frame->n_variables, mw_plural(frame->n_variables));
}
