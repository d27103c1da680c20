/* Reduces the runs to a few cases with the same inner products, within and between groups. */
#include "core/parallel.h"
#include "methods/simulation/response_surface/likelihood.h"

#include <math.h>

enum { RUNS_PER_BLOCK = 4096 };

typedef struct summing {
    const mw_experiment *experiment;
    const mw_response *response;
    mw_run_summary *summary;
    mw_matrix blocks; /* each block's reduced cases, side by side */
} summing;

static void evaluate_run(const summing *task, size_t i, double *values)
{
    const mw_experiment *experiment = task->experiment;
    const size_t n_terms = experiment->term_names.count;
    mw_evaluate_terms(experiment->terms, n_terms, mw_row(experiment->points, i), values);
    values[n_terms] = task->response->values[i];
}

static mw_status average_groups(mw_run *run, const summing *task)
{
    const mw_factor *groups = &task->experiment->groups;
    mw_run_summary *summary = task->summary;
    const size_t n_variables = task->experiment->term_names.count + 1;
    double *values;
    MW_NEW_UNSET(run, values, n_variables);
    MW_NEW(run, summary->runs_in_group, groups->levels.count);
    MW_TRY(mw_scratch_matrix(run, groups->levels.count, n_variables, &summary->group_means));
    for (size_t i = 0; groups->codes && i < task->experiment->labels.count; i++) {
        if (isnan(task->response->values[i]))
            continue;
        double *mean = mw_row(summary->group_means, (size_t)groups->codes[i]);
        const size_t count = ++summary->runs_in_group[groups->codes[i]];
        summary->n_groups += count == 1;
        evaluate_run(task, i, values);
        /* A running mean is exact for what is constant within a group. */
        for (size_t j = 0; j < n_variables; j++)
            mean[j] += (values[j] - mean[j]) / (double)count;
    }
    return MW_OK;
}

static mw_status reduce_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    const summing *task = argument;
    const int32_t *group = task->experiment->groups.codes;
    const size_t n_variables = task->blocks.n_rows, first = begin / RUNS_PER_BLOCK * n_variables;
    mw_matrix rows, columns, reduced;
    MW_TRY(mw_scratch_matrix(run, end - begin, n_variables, &rows));
    MW_TRY(mw_scratch_matrix(run, n_variables, end - begin, &columns));
    for (size_t i = begin; i < end; i++) {
        if (isnan(task->response->values[i]))
            continue;
        evaluate_run(task, i, mw_row(rows, i - begin));
        if (group)
            mw_add_multiple(-1, mw_row(task->summary->group_means, (size_t)group[i]),
                            mw_row(rows, i - begin), n_variables);
    }
    mw_transpose(rows, columns);
    MW_TRY(mw_reduce_cases(run, columns, &reduced));
    mw_copy_matrix(reduced, mw_columns(task->blocks, first, first + reduced.n_columns));
    return MW_OK;
}

static mw_status append_cases(mw_run *run, mw_matrix cases, mw_run_summary *summary)
{
    const size_t first = summary->variables.n_columns;
    mw_matrix reduced;
    MW_TRY(mw_reduce_cases(run, cases, &reduced));
    summary->variables.n_columns += reduced.n_columns;
    mw_copy_matrix(reduced, mw_columns(summary->variables, first, first + reduced.n_columns));
    return MW_OK;
}

/* Groups of one size have one weight at any theta, and so can be reduced together. */
static mw_status append_groups_of_size(mw_run *run, size_t size, size_t count,
                                       mw_run_summary *summary)
{
    const size_t mark = mw_mark(run), first = summary->variables.n_columns;
    mw_matrix means;
    MW_TRY(mw_scratch_matrix(run, summary->variables.n_rows, count, &means));
    for (size_t g = 0, found = 0; found < count; g++) {
        if (summary->runs_in_group[g] != size)
            continue;
        for (size_t j = 0; j < means.n_rows; j++)
            mw_row(means, j)[found] = sqrt((double)size) * mw_row(summary->group_means, g)[j];
        found++;
    }
    MW_TRY(append_cases(run, means, summary));
    summary->n_of_size[first] = (double)count;
    for (size_t c = first; c < summary->variables.n_columns; c++)
        summary->group_size[c] = (double)size;
    mw_rewind(run, mark);
    return MW_OK;
}

static mw_status reduce_runs(mw_run *run, summing *task)
{
    mw_run_summary *summary = task->summary;
    const size_t n_variables = summary->group_means.n_columns;
    const size_t n_rows = task->experiment->labels.count;
    size_t *n_of_size, n_cases = n_variables;
    MW_NEW(run, n_of_size, n_rows + 1);
    for (size_t g = 0; g < summary->group_means.n_rows; g++)
        n_cases += ++n_of_size[summary->runs_in_group[g]] <= n_variables;
    MW_NEW(run, summary->group_size, n_cases);
    MW_NEW(run, summary->n_of_size, n_cases);
    MW_TRY(mw_scratch_matrix(run, n_variables, n_cases, &summary->variables));
    summary->variables.n_columns = 0;

    const size_t n_blocks = mw_count_blocks(n_rows, RUNS_PER_BLOCK);
    MW_TRY(mw_scratch_matrix(run, n_variables, n_blocks * n_variables, &task->blocks));
    MW_TRY(mw_parallel_for(run, n_rows, RUNS_PER_BLOCK, reduce_block, task));
    MW_TRY(append_cases(run, task->blocks, summary));
    for (size_t size = 1; size <= n_rows; size++)
        if (n_of_size[size] > 0)
            MW_TRY(append_groups_of_size(run, size, n_of_size[size], summary));
    return MW_OK;
}

static mw_status check_counts(mw_run *run, const summing *task)
{
    const mw_experiment *experiment = task->experiment;
    const mw_run_summary *summary = task->summary;
    const char *source = mw_source_name(experiment->frame.data);
    if (summary->n_runs <= experiment->term_names.count)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: %zu runs of \"%.100s\" cannot estimate %zu terms and the error. Add "
                       "runs, name fewer --columns, or give --model interactions or linear",
                       source, summary->n_runs, task->response->name, experiment->term_names.count);
    if (experiment->groups.codes && (summary->n_groups < 2 || summary->n_groups == summary->n_runs))
        return mw_fail(run, MW_BAD_DATA,
                       "%s: a random intercept needs two or more groups, and two runs in some "
                       "group, but \"%.100s\" has %zu in %zu runs. Leave out --group",
                       source, experiment->frame.group->name, summary->n_groups, summary->n_runs);
    return MW_OK;
}

static double range_of(const mw_experiment *experiment, int32_t variable)
{
    return variable == 0 ? 1 : experiment->high[variable] - experiment->low[variable];
}

/* A term is judged against its factors' ranges, so that an offset, as of years, does not count. */
static mw_status check_estimable(mw_run *run, const summing *task)
{
    const mw_experiment *experiment = task->experiment;
    const char *source = mw_source_name(experiment->frame.data);
    mw_run_summary *summary = task->summary;
    const size_t n_terms = experiment->term_names.count;
    mw_least_squares fit;
    MW_TRY(mw_begin_least_squares(run, summary->variables, &fit));
    const double raw_ss = mw_residual_ss(&fit);
    for (size_t t = 0; t < n_terms; t++) {
        const mw_term term = experiment->terms[t];
        const double *values = mw_row(summary->variables, t);
        const double range = range_of(experiment, term.first) * range_of(experiment, term.second);
        const double least = fmax(1e-14 * (double)summary->n_runs * range * range,
                                  1e-24 * mw_dot(values, values, summary->variables.n_columns));
        if (mw_unexplained_ss(&fit, t) <= least)
            return mw_fail(
                run, MW_BAD_DATA,
                "%s: the design cannot estimate the term %.200s of \"%.100s\", which the "
                "terms before it determine in every run. %s",
                source, experiment->term_names.text[t], task->response->name,
                term.first == 0 ? "Leave that column out with --drop"
                : mw_has_levels(experiment->levels[term.first - 1]) ||
                        mw_has_levels(experiment->levels[term.second - 1])
                    ? "If the text column only names blocks, give it to --covariates"
                : term.first == term.second
                    ? "Add axial runs, or give --model interactions"
                    : "Add the corners that it lacks, or give --model linear");
        mw_enter_term(&fit, t);
        if (t == 0)
            summary->total_ss = mw_residual_ss(&fit);
    }
    summary->least_ss = 1e-20 * summary->total_ss + 1e-28 * raw_ss;
    if (summary->total_ss <= fmax(1e-26 * raw_ss, 1e-100))
        return mw_fail(run, MW_BAD_DATA,
                       "%s: \"%.100s\" hardly varies, so there is nothing to model. Choose another "
                       "--target, or smaller units",
                       source, task->response->name);
    return MW_OK;
}

mw_status mw_summarise_runs(mw_run *run, const mw_experiment *experiment,
                            const mw_response *response, mw_run_summary *summary)
{
    summing task = {experiment, response, summary};
    *summary = (mw_run_summary){0};
    for (size_t i = 0; i < experiment->labels.count; i++)
        summary->n_runs += !isnan(response->values[i]);
    MW_TRY(average_groups(run, &task));
    MW_TRY(check_counts(run, &task));
    MW_TRY(reduce_runs(run, &task));
    return check_estimable(run, &task);
}
