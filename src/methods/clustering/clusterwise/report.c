/* The tables, sentences and charts of a clusterwise regression. */
#include "core/parallel.h"
#include "methods/clustering/clusterwise/solution.h"

#include <math.h>

enum { UNITS_PER_BLOCK = 1 << 14 };

/* Each row's cluster, and its residual from that cluster's line. */
typedef struct rows_fit {
    int32_t *cluster;
    double *residual;
    double weighted_squares; /* of the residuals from all lines, under the memberships */
} rows_fit;

typedef struct fitting {
    const mw_clusterwise_solution *solution;
    const mw_classes *classes;
    const rows_fit *rows;
} fitting;

static mw_status fit_units(mw_run *run, void *argument, size_t begin, size_t end, double *squares)
{
    (void)run;
    const fitting *job = argument;
    const mw_clusterwise_solution *s = job->solution;
    const mw_units *units = &s->design->units;
    double sum = 0;
    for (size_t u = begin; u < end; u++)
        for (size_t i = mw_first_row_of(units, u); i < mw_first_row_of(units, u + 1); i++) {
            job->rows->cluster[i] = job->classes->cluster[u];
            job->rows->residual[i] = mw_row(s->residuals, (size_t)job->classes->cluster[u])[i];
            for (size_t k = 0; k < s->model.n_classes; k++)
                sum += mw_row(s->memberships, k)[u] * pow(mw_row(s->residuals, k)[i], 2);
        }
    *squares = sum;
    return MW_OK;
}

static mw_status fit_rows(mw_run *run, const mw_clusterwise_solution *s, const mw_classes *classes,
                          rows_fit *rows)
{
    const mw_units *units = &s->design->units;
    MW_NEW_UNSET(run, rows->cluster, units->variables.n_columns);
    MW_NEW_UNSET(run, rows->residual, units->variables.n_columns);
    return mw_parallel_sum(run, units->count, UNITS_PER_BLOCK, fit_units,
                           &(fitting){s, classes, rows}, 1, &rows->weighted_squares);
}

static bool has_one_predictor(const mw_regression_table *table)
{
    return table->terms.count == 2 && table->frame.n_variables == 1;
}

static mw_status add_fitted_table(mw_run *run, const mw_clusterwise_solution *s,
                                  const rows_fit *rows)
{
    enum { OBSERVED, FITTED, RESIDUAL, PREDICTOR, N_COLUMNS };
    static const char *const names[N_COLUMNS] = {"observed", "fitted", "residual", "predictor"};
    const mw_matrix variables = s->design->units.variables;
    mw_matrix columns;
    int32_t *cluster;
    MW_TRY(mw_scratch_matrix(run, N_COLUMNS, variables.n_columns, &columns));
    MW_NEW_UNSET(run, cluster, variables.n_columns);
    for (size_t i = 0; i < variables.n_columns; i++) {
        const size_t place = s->design->place[i];
        const double observed = mw_row(variables, variables.n_rows - 1)[place];
        cluster[i] = rows->cluster[place];
        mw_row(columns, OBSERVED)[i] = observed;
        mw_row(columns, FITTED)[i] = observed - rows->residual[place];
        mw_row(columns, RESIDUAL)[i] = rows->residual[place];
        mw_row(columns, PREDICTOR)[i] = mw_row(variables, 1)[place];
    }
    MW_TRY(mw_begin_labelled_table(run, "fitted", s->design->row_labels));
    MW_TRY(mw_add_integer_column(run, "cluster", cluster, 1));
    for (size_t c = 0; c < (has_one_predictor(s->table) ? N_COLUMNS : PREDICTOR); c++)
        MW_TRY(mw_add_column(run, names[c], mw_row(columns, c), 1));
    return MW_OK;
}

static mw_status add_parameter_tables(mw_run *run, const mw_clusterwise_solution *s,
                                      const mw_classes *classes)
{
    const mw_matrix lines = s->fit.lines;
    double *sigmas;
    MW_NEW(run, sigmas, lines.n_rows);
    MW_TRY(mw_begin_labelled_table(run, "coefficients", s->table->terms));
    for (size_t k = 0; k < lines.n_rows; k++) {
        MW_TRY(
            mw_add_column(run, classes->names.text[k], mw_row(lines, k) + MW_LINE_COEFFICIENTS, 1));
        sigmas[k] = exp(mw_row(lines, k)[MW_LINE_LOG_SIGMA]);
    }
    MW_TRY(mw_begin_classes_table(run, classes));
    MW_TRY(mw_add_column(run, "sigma", sigmas, 1));
    MW_TRY(mw_add_matrix_part(run, "lines", lines.values, lines.n_rows, lines.n_columns));
    MW_TRY(mw_add_matrix_part(run, "rule", (double[]){s->model.rule, s->model.fuzziness}, 1, 2));
    return mw_save_regression_terms(run, s->table);
}

/* Each line from the least to the greatest value of the one predictor. */
static mw_status add_line_ends(mw_run *run, const mw_clusterwise_solution *s)
{
    const mw_matrix variables = s->design->units.variables;
    const size_t n_ends = 2 * s->model.n_classes;
    double range[2] = {INFINITY, -INFINITY}, (*ends)[3];
    for (size_t i = 0; i < variables.n_columns; i++) {
        range[0] = fmin(range[0], mw_row(variables, 1)[i]);
        range[1] = fmax(range[1], mw_row(variables, 1)[i]);
    }
    MW_NEW(run, ends, n_ends);
    for (size_t end = 0; end < n_ends; end++) {
        const size_t class = end / 2;
        const double *coefficients = mw_row(s->fit.lines, class) + MW_LINE_COEFFICIENTS;
        ends[end][0] = (double)class + 1;
        ends[end][1] = range[end % 2];
        ends[end][2] = coefficients[0] + coefficients[1] * range[end % 2];
    }
    MW_TRY(mw_begin_table(run, "lines", n_ends));
    MW_TRY(mw_add_column(run, "series", &ends[0][0], 3));
    MW_TRY(mw_add_column(run, "predictor", &ends[0][1], 3));
    return mw_add_column(run, "observed", &ends[0][2], 3);
}

/* Against the one predictor with the lines, or else against the fitted values with the diagonal. */
static mw_status draw_rows(mw_run *run, const mw_clusterwise_solution *s)
{
    const bool has_lines = has_one_predictor(s->table);
    mw_view view = {.kind = "scatter", .tables = MW_LABELS_OF("fitted", "lines")};
    view.tables.count -= !has_lines;
    view.title = has_lines ? "The classes and their lines" : "Observed against fitted";
    view.caption = "Each row is coloured, and fitted, by the class to which it belongs most.";
    view.settings = MW_SETTINGS(
        {"x", .text = has_lines ? "predictor" : "fitted"},
        {"x-title", .text = has_lines ? s->table->terms.text[1] : NULL}, {"y", .text = "observed"},
        {"y-title", .text = s->table->target.name}, {"color", .text = "cluster"},
        {has_lines ? "curves" : "slope", .text = has_lines ? "lines" : "1"});
    if (has_lines)
        MW_TRY(add_line_ends(run, s));
    return mw_add_view(run, &view);
}

static mw_status add_views(mw_run *run, const mw_clusterwise_solution *s)
{
    MW_TRY(draw_rows(run, s));
    MW_TRY(mw_add_view(
        run,
        &(mw_view){.kind = "bars",
                   .title = "Coefficients by class",
                   .caption = "The change in the target for one unit of each predictor, or for "
                              "a level against its factor's first.",
                   .tables = MW_LABELS_OF("coefficients"),
                   .settings = MW_SETTINGS({"x-title", .text = "Coefficient"})}));
    return mw_report_starts(run, &s->fit.starts, 0);
}

static mw_status warn_about_classes(mw_run *run, const mw_clusterwise_solution *s,
                                    const mw_classes *classes, const rows_fit *rows)
{
    const double n_rows = (double)s->design->row_labels.count;
    const double spread = sqrt(s->pooled_residual / n_rows);
    const double least_sigma =
        spread * mw_least_line_sigma(sqrt(rows->weighted_squares / n_rows) / spread);
    if (s->fit.was_tied)
        MW_TRY(mw_warn(run,
                       "The classes were given one variance, since with its own a class closed "
                       "in on a handful of rows. Fewer classes may be enough."));
    for (size_t k = 0; k < s->model.n_classes; k++)
        if (classes->share[k] * n_rows < (double)s->table->terms.count + 1)
            MW_TRY(mw_warn(run, "Class %zu has too few rows to estimate its regression. Lower --k.",
                           k + 1));
        else if (s->model.rule == MW_POSTERIOR &&
                 exp(mw_row(s->fit.lines, k)[MW_LINE_LOG_SIGMA]) < 1.01 * least_sigma)
            MW_TRY(mw_warn(run,
                           "The rows of class %zu lie exactly on its line, as happens when the "
                           "target takes few values. Its standard deviation was held at a lower "
                           "bound, on which the likelihood depends.",
                           k + 1));
    return MW_OK;
}

static mw_status add_procedure(mw_run *run, const mw_clusterwise_solution *s)
{
    const char *model =
        s->model.equal_variances || s->fit.was_tied
            ? "a finite mixture of normal regressions with one variance, by EM"
            : "a finite mixture of normal regressions, each with its own variance, by EM";
    if (s->model.rule == MW_CRISP)
        model = "crisp clusterwise regression, by least squares";
    if (s->model.rule == MW_FUZZY)
        MW_TRY(mw_format(run, &model, "fuzzy c-lines with a fuzziness of %g", s->model.fuzziness));
    MW_TRY(mw_add_procedure(
        run, "The target %s was regressed on %zu term%s and an intercept in %zu rows, using %s.",
        s->table->target.name, s->table->terms.count - 1, mw_plural(s->table->terms.count - 1),
        s->design->row_labels.count, model));
    if (s->table->frame.group)
        MW_TRY(mw_add_procedure(run, "Rows with the same %s were kept in one class.",
                                s->table->frame.group->name));
    return MW_OK;
}

static double squares_around_mean(const double *values, size_t count)
{
    double mean = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        mean += values[i];
    mean /= (double)count;
    for (size_t i = 0; i < count; i++)
        squares += pow(values[i] - mean, 2);
    return squares;
}

static mw_status add_findings(mw_run *run, const mw_clusterwise_solution *s,
                              const mw_classes *classes, const rows_fit *rows)
{
    const mw_matrix variables = s->design->units.variables;
    const double total =
        squares_around_mean(mw_row(variables, variables.n_rows - 1), variables.n_columns);
    const double fit = fmax(1 - rows->weighted_squares / total, 0);
    const double pooled_fit = fmax(1 - s->pooled_residual / total, 0);
    const size_t n_classes = s->model.n_classes;
    MW_TRY(mw_add_number(run, "loss", s->loss));
    MW_TRY(mw_add_number(run, "fit", fit));
    MW_TRY(mw_add_number(run, "fit_of_one_class", pooled_fit));
    MW_TRY(mw_add_number(run, "certainty", classes->certainty));
    if (n_classes == 1)
        return mw_add_finding(run, "One regression explains %.1f%% of the variance of %s.",
                              100 * fit, s->table->target.name);
    MW_TRY(
        mw_add_finding(run,
                       "%zu classes, each with its own regression, explain %.1f%% of the variance "
                       "of %s; one regression explains %.1f%%.",
                       n_classes, 100 * fit, s->table->target.name, 100 * pooled_fit));
    MW_TRY(mw_add_finding(run, "The largest class holds %.0f%% of the %s, and the smallest %.0f%%.",
                          100 * classes->share[0], s->table->frame.group ? "groups" : "rows",
                          100 * classes->share[n_classes - 1]));
    if (s->model.rule == MW_CRISP)
        return MW_OK;
    return mw_add_finding(run, "The highest membership is %.2f on average.", classes->certainty);
}

mw_status mw_report_clusterwise(mw_run *run, const mw_clusterwise_solution *s)
{
    mw_classes classes;
    rows_fit rows;
    MW_TRY(mw_summarise_classes(run, s->memberships, &classes));
    MW_TRY(fit_rows(run, s, &classes, &rows));
    MW_TRY(add_findings(run, s, &classes, &rows));
    MW_TRY(warn_about_classes(run, s, &classes, &rows));
    MW_TRY(add_procedure(run, s));
    MW_TRY(add_parameter_tables(run, s, &classes));
    MW_TRY(mw_add_class_tables(run, &(mw_mode){.labels = s->design->unit_labels}, &classes));
    MW_TRY(add_fitted_table(run, s, &rows));
    return add_views(run, s);
}
