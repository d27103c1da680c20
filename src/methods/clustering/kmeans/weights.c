#include "methods/clustering/kmeans/weights.h"

#include <math.h>
#include <string.h>

/* The path halves and doubles lambda this many times. */
enum { REACH = 5, N_STEPS = 2 * REACH + 1 };

static mw_status warn_of_constants(mw_run *run, const mw_cases *cases)
{
    const char **names, *list;
    size_t count = 0;
    MW_NEW(run, names, cases->variables.count);
    for (size_t j = 0; j < cases->variables.count; j++)
        if (cases->all.column_loss[j] == 0)
            names[count++] = cases->variables.text[j];
    if (count == 0)
        return MW_OK;
    MW_TRY(mw_list_in_words(run, (mw_labels){count, names}, 5, &list));
    return mw_warn(run, "Constant columns get no weight: %s.", list);
}

mw_status mw_report_kmeans_weights(mw_run *run, const mw_cases *cases, const double *weights,
                                   const double *within)
{
    const size_t p = cases->variables.count;
    double *explained;
    size_t heaviest = 0;
    MW_NEW(run, explained, p);
    for (size_t j = 0; j < p; j++) {
        const double total = cases->all.column_loss[j];
        explained[j] = total > 0 ? 1 - within[j] / total : 0;
        heaviest = weights[j] > weights[heaviest] ? j : heaviest;
    }
    MW_TRY(mw_begin_labelled_table(run, "weights", cases->variables));
    MW_TRY(mw_add_column(run, "weight", weights, 1));
    MW_TRY(mw_add_column(run, "within_ss", within, 1));
    MW_TRY(mw_add_column(run, "explained", explained, 1));
    MW_TRY(warn_of_constants(run, cases));
    MW_TRY(mw_add_finding(run,
                          "\"%.100s\" has the largest weight, %.3f; the clusters explain %.0f%% "
                          "of its variance.",
                          cases->variables.text[heaviest], weights[heaviest],
                          100 * explained[heaviest]));
    return mw_add_view(
        run, &(mw_view){.kind = "bars",
                        .title = "Weights of the variables",
                        .caption = "They sum to 1. A variable gets weight for varying little "
                                   "within the clusters, so it matters how it is scaled.",
                        .tables = MW_LABELS_OF("weights"),
                        .settings = MW_SETTINGS({"value", .text = "weight"},
                                                {"sort", .text = "descending"})});
}

typedef struct path {
    const mw_kmeans_problem *problem;
    const mw_kmeans_model *fitted;
    double loss;
    size_t n_starts;
} path;

static double lambda_at(const path *along, size_t step)
{
    return ldexp(along->problem->lambda, (int)step - REACH);
}

/* Its output is the loss and then the weights. */
static mw_status take_step(mw_run *run, const void *argument, size_t step, mw_bytes *output)
{
    const path *along = argument;
    const size_t p = along->problem->points.rows.n_columns;
    mw_kmeans_problem problem = *along->problem;
    mw_kmeans_model model = *along->fitted;
    double *numbers;
    MW_NEW(run, numbers, 1 + p);
    problem.lambda = lambda_at(along, step);
    numbers[0] = along->loss;
    if (step != REACH)
        MW_TRY(mw_refit_kmeans(run, &problem, &along->fitted->partition, along->n_starts, &model,
                               &numbers[0]));
    memcpy(numbers + 1, model.weights, p * sizeof *numbers);
    *output = (mw_bytes){numbers, (1 + p) * sizeof *numbers};
    return MW_OK;
}

static mw_status add_path_table(mw_run *run, const path *along, mw_labels variables,
                                const mw_bytes *steps, size_t n_steps)
{
    const size_t n_rows = n_steps * variables.count;
    double(*rows)[3];
    int32_t *variable;
    MW_NEW(run, rows, n_rows);
    MW_NEW(run, variable, n_rows);
    for (size_t row = 0; row < n_rows; row++) {
        const double *numbers = steps[row / variables.count].data;
        variable[row] = (int32_t)(row % variables.count);
        rows[row][0] = lambda_at(along, row / variables.count);
        rows[row][1] = numbers[1 + variable[row]];
        rows[row][2] = numbers[0];
    }
    MW_TRY(mw_begin_table(run, "path", n_rows));
    MW_TRY(mw_add_column(run, "lambda", &rows[0][0], 3));
    MW_TRY(mw_add_text_column(run, "variable", variable, variables));
    MW_TRY(mw_add_column(run, "weight", &rows[0][1], 3));
    return mw_add_column(run, "loss", &rows[0][2], 3);
}

mw_status mw_report_kmeans_path(mw_run *run, const mw_cases *cases,
                                const mw_kmeans_problem *problem, const mw_kmeans_model *fitted,
                                double loss, size_t n_starts)
{
    const path along = {problem, fitted, loss, n_starts};
    const mw_tasks tasks = {.name = "path", .count = N_STEPS, .work = take_step, .problem = &along};
    mw_bytes *steps;
    size_t n_steps;
    char used[MW_NUMBER_TEXT_SIZE];
    MW_TRY(mw_collect_tasks(run, &tasks, &steps, &n_steps));
    MW_TRY(add_path_table(run, &along, cases->variables, steps, n_steps));
    mw_format_number(problem->lambda, used);
    return mw_add_view(
        run,
        &(mw_view){.kind = "lines",
                   .title = "The weights' path",
                   .caption = "A small lambda weights all variables alike, and a large one "
                              "keeps a single variable. The dashed line marks the one used.",
                   .tables = MW_LABELS_OF("path"),
                   .settings = MW_SETTINGS({"x", .text = "lambda"}, {"y", .text = "weight"},
                                           {"series", .text = "variable"},
                                           {"x-scale", .text = "log"}, {"rule-x", .text = used})});
}
