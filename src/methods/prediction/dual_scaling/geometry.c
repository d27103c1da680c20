/* The rows as points, with their categories' scores for coordinates: the paper's matrix Z. */
#include "core/parallel.h"
#include "core/result.h"
#include "methods/clustering/cases/plane.h"
#include "methods/prediction/dual_scaling/summary.h"
#include "numeric/vectors.h"

enum { HEATMAP_ROWS = 30, LEAST_POINTS = 250, MOST_POINTS = 5000, MOST_CELLS = 2000000 };
enum { CELLS_PER_BLOCK = 32768 };

typedef struct sample {
    int32_t *classes;
    const char **labels;
    mw_matrix scores;
    const mw_dual_fit *fit;
    const int32_t *rows;
} sample;

/* With more than two classes, a variable has a score for each. */
static size_t first_scored_class(const mw_dual_model *model)
{
    return model->n_classes == 2;
}

static size_t count_dimensions(const mw_dual_model *model)
{
    return model->binning.n_variables * (model->n_classes - first_scored_class(model));
}

static mw_status score_sample(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const sample *taken = argument;
    const mw_dual_fit *fit = taken->fit;
    const mw_dual_model *model = &fit->model;
    const size_t n_variables = model->binning.n_variables;
    for (size_t i = begin; i < end; i++) {
        const size_t row = (size_t)taken->rows[i];
        const int32_t *cells = fit->training.cells + row * n_variables;
        double *score = mw_row(taken->scores, i);
        taken->classes[i] = fit->training.class_of[row];
        taken->labels[i] = fit->rows.text[row];
        for (size_t j = 0; j < n_variables; j++) {
            const double size = mw_category_size(model, (size_t)cells[j]);
            for (size_t k = first_scored_class(model); k < model->n_classes; k++)
                *score++ = mw_row(model->counts, (size_t)cells[j])[k] / size;
        }
    }
    return MW_OK;
}

static mw_status take_sample(mw_run *run, const mw_dual_fit *fit, const int32_t *rows, size_t count,
                             sample *taken)
{
    const size_t width = count_dimensions(&fit->model);
    *taken = (sample){.fit = fit, .rows = rows};
    MW_NEW(run, taken->classes, count);
    MW_NEW(run, taken->labels, count);
    MW_TRY(mw_scratch_matrix(run, count, width, &taken->scores));
    return mw_parallel_for(run, count, CELLS_PER_BLOCK / width + 1, score_sample, taken);
}

/* The same number from each class, or all that it has, evenly spread and class by class. */
static mw_status pick_by_class(mw_run *run, const mw_dual_fit *fit, int32_t **rows, size_t *count)
{
    const size_t n_classes = fit->model.n_classes, each = MW_MAX(HEATMAP_ROWS / n_classes, 1);
    MW_NEW(run, *rows, each * n_classes);
    *count = 0;
    for (size_t k = 0; k < n_classes; k++) {
        const size_t size = (size_t)fit->model.sizes[k], wanted = MW_MIN(each, size);
        for (size_t i = 0, n_met = 0, n_taken = 0; n_taken < wanted; i++) {
            const int32_t row = fit->training.rows[i];
            if ((size_t)fit->training.class_of[row] == k && n_met++ == n_taken * size / wanted) {
                (*rows)[(*count)++] = row;
                n_taken++;
            }
        }
    }
    return MW_OK;
}

typedef struct comparison {
    mw_matrix points, distances;
} comparison;

static mw_status measure_distances(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const comparison *job = argument;
    for (size_t a = begin; a < end; a++)
        for (size_t b = 0; b < a; b++)
            mw_row(job->distances, a)[b] = mw_row(job->distances, b)[a] = mw_squared_distance(
                mw_row(job->points, a), mw_row(job->points, b), job->points.n_columns);
    return MW_OK;
}

static mw_status report_class_heatmap(mw_run *run, const mw_dual_fit *fit)
{
    int32_t *rows;
    size_t count;
    sample taken;
    mw_matrix distances;
    MW_TRY(pick_by_class(run, fit, &rows, &count));
    MW_TRY(take_sample(run, fit, rows, count, &taken));
    MW_TRY(mw_scratch_matrix(run, count, count, &distances));
    MW_TRY(mw_parallel_for(run, count, CELLS_PER_BLOCK / (count * taken.scores.n_columns) + 1,
                           measure_distances, &(comparison){taken.scores, distances}));
    for (size_t a = 0; a < count; a++)
        MW_TRY(mw_format(run, &taken.labels[a], "%s (%s)", fit->classes.text[taken.classes[a]],
                         fit->rows.text[rows[a]]));
    MW_TRY(mw_begin_labelled_table(run, "distances", (mw_labels){count, taken.labels}));
    for (size_t a = 0; a < count; a++)
        MW_TRY(mw_add_column(run, taken.labels[a], mw_row(distances, a), 1));
    return mw_add_view(
        run, &(mw_view){.kind = "heatmap",
                        .title = "Class heatmap",
                        .caption = "Distances between the scores of some rows from each class, "
                                   "with the row's label in brackets. A class whose rows are alike "
                                   "makes a block of small distances on the diagonal.",
                        .tables = MW_LABELS_OF("distances"),
                        .settings = MW_SETTINGS({"color-title", .text = "Squared distance"})});
}

static mw_status report_plane(mw_run *run, const mw_dual_fit *fit)
{
    const size_t affordable = MW_MIN(MOST_POINTS, MOST_CELLS / count_dimensions(&fit->model));
    const size_t count = MW_MIN(fit->training.count, MW_MAX(LEAST_POINTS, affordable));
    int32_t *rows;
    MW_NEW(run, rows, count);
    for (size_t i = 0; i < count; i++)
        rows[i] = fit->training.rows[i * fit->training.count / count];
    sample taken;
    MW_TRY(take_sample(run, fit, rows, count, &taken));
    mw_cases cases = {.points = {taken.scores}};
    MW_TRY(mw_find_centre_of_all(run, &cases.points, &cases.all));
    if (cases.all.loss < 1e-12 || count < 3)
        return MW_OK;
    mw_plane plane;
    const char *titles[2];
    MW_TRY(mw_find_plane(run, &cases, &plane));
    MW_TRY(mw_begin_labelled_table(run, "coordinates", (mw_labels){count, taken.labels}));
    MW_TRY(mw_add_matrix(run, "dim", plane.places.values, 2));
    MW_TRY(mw_add_class_column(run, "class", taken.classes, count, fit->classes));
    for (size_t d = 0; d < 2; d++)
        MW_TRY(mw_format(run, &titles[d], "Axis %zu (%.1f%%)", d + 1, 100 * plane.share[d]));
    return mw_add_view(
        run,
        &(mw_view){.kind = "map",
                   .title = "The principal plane of the scores",
                   .caption = "Each point is a row. The scores were learned from these "
                              "classes, so new rows will lie less far apart.",
                   .tables = MW_LABELS_OF("coordinates"),
                   .settings = MW_SETTINGS(
                       {"x-title", .text = titles[0]}, {"y-title", .text = titles[1]},
                       {"x", .text = "dim1"}, {"y", .text = "dim2"}, {"labels", .text = "none"},
                       {"color", .text = "class"}, {"color-type", .text = "category"},
                       {"color-title", .text = fit->class_title})});
}

mw_status mw_report_geometry(mw_run *run, const mw_dual_fit *fit)
{
    const size_t mark = mw_mark(run);
    MW_TRY(report_plane(run, fit));
    mw_rewind(run, mark);
    return report_class_heatmap(run, fit);
}
