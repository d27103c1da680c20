/* From the input to a result: the settings, the tree, its cuts and their stability. */
#include "methods/clustering/cosa/analysis.h"

#include "core/column_lists.h"
#include "core/long_form.h"
#include "core/roles.h"
#include "methods/clustering/cosa/input.h"
#include "methods/clustering/cosa/merge.h"
#include "methods/clustering/cosa/report.h"

#include <math.h>
#include <string.h>

/* K lambda and J eta by default: Friedman and Meulman's value, for a mean dissimilarity of 1. */
static const double USUAL_SPREAD = 0.2;

typedef struct analysis {
    const mw_cosa_options *options;
    mw_tensor tensor;
    mw_cosa_panel panel;
    mw_cosa_settings settings;
    mw_cuts cuts;
} analysis;

/* Whether a column of a wide table is among the values. */
static mw_status is_folded(mw_run *run, const mw_data *data, const mw_column_list *named,
                           const mw_column *column, bool *folded)
{
    *folded = mw_lists_column(*named, column);
    return named->count > 0 ? MW_OK : mw_holds_values(run, data, column, false, folded);
}

/* The values of a long table differ within an object, and so are no trait. */
static mw_status gather_own_traits(mw_run *run, const mw_data *data, const mw_tensor *tensor,
                                   mw_traits *traits)
{
    const mw_mode *objects = tensor->modes;
    const bool is_wide = run->common->split_columns != NULL;
    mw_column_list all, named, others = {0};
    int32_t *object_of_row = (int32_t *)objects->write_order;
    MW_TRY(mw_list_long_columns(run, data, &all));
    if (!is_wide && all.count <= (size_t)tensor->n_modes + 1)
        return MW_OK;
    MW_TRY(mw_find_columns(run, data, "columns", run->common->columns, &named));
    MW_NEW(run, others.column, all.count);
    for (size_t j = 0; j < all.count; j++) {
        bool is_used = strcmp(all.column[j]->name, objects->name) == 0;
        if (is_wide && !is_used)
            MW_TRY(is_folded(run, data, &named, all.column[j], &is_used));
        if (!is_used)
            others.column[others.count++] = all.column[j];
    }
    if (!is_wide) {
        const mw_column *key;
        MW_TRY(mw_find_column(run, data, "modes", objects->name, &key));
        MW_TRY(mw_find_row_objects(run, data, key, objects->labels, &object_of_row));
    }
    return mw_gather_traits(run, data, others, object_of_row, objects->labels.count, traits);
}

static mw_status record_number(mw_run *run, const char *name, mw_value_kind kind, double number)
{
    return mw_record_option(run, (mw_value){name, kind, number});
}

static mw_status settle(mw_run *run, analysis *job)
{
    const mw_cosa_options *options = job->options;
    const mw_cosa_panel *panel = &job->panel;
    const size_t n = panel->n_objects;
    const double n_variables = (double)panel->n_variables, n_occasions = (double)panel->n_occasions;
    double usual = 0; /* unscaled dissimilarities have a mean other than 1 */
    for (size_t cell = 0; cell < panel->n_cells; cell++)
        usual += USUAL_SPREAD * panel->typical[cell] / (double)panel->n_cells;
    if (options->scale != MW_COSA_SCALE_NOTHING)
        usual = USUAL_SPREAD;
    const double lambda = options->lambda.given ? options->lambda.value : usual / n_occasions;
    const double eta = options->eta.given ? options->eta.value : usual / n_variables;
    const size_t p = options->p.given ? (size_t)options->p.value
                                      : MW_MIN(n, MW_MAX(3, (size_t)lround(sqrt((double)n))));
    if (p > n)
        return mw_fail(run, MW_BAD_DATA, "--p %zu is more than the %zu objects. Choose a lower one",
                       p, n);
    job->settings = (mw_cosa_settings){n_occasions * lambda, n_variables * eta, p,
                                       options->rounds,      options->linkage,  options->start,
                                       options->threshold};
    MW_TRY(record_number(run, "lambda", MW_VALUE_NUMBER, lambda));
    MW_TRY(record_number(run, "eta", MW_VALUE_NUMBER, eta));
    MW_TRY(record_number(run, "p", MW_VALUE_INTEGER, (double)p));
    static const char *const scalings[] = {
        "scaled to a mean of 1 for each variable at each occasion",
        "scaled to a mean of 1 for each variable", "not scaled"};
    return mw_add_procedure(
        run,
        "Dissimilarities were %s differences, %s. The tree was grown with the %s linkage, lambda "
        "%.3g and eta %.3g, from the weights of each object's %zu nearest, found in %d round%s.",
        panel->is_squared ? "squared" : "absolute", scalings[options->scale],
        options->linkage == MW_COSA_MAX_DISTANCE ? "max-distance" : "max-weight", lambda, eta, p,
        options->rounds, mw_plural(options->rounds));
}

static mw_status grow_and_cut(mw_run *run, analysis *job)
{
    const size_t n_distinct = mw_count_distinct_objects(&job->panel);
    mw_cosa_beginning beginning;
    mw_begin_stage(run, "tree");
    MW_TRY(mw_begin_cosa(run, &job->panel, &job->settings, &beginning));
    MW_TRY(mw_grow_cosa_tree(run, &job->panel, &job->settings, &beginning, &job->cuts.tree));
    if (job->settings.start == MW_COSA_BIRCH) {
        MW_TRY(record_number(run, "threshold", MW_VALUE_NUMBER, beginning.threshold));
        MW_TRY(mw_add_count(run, "subclusters", beginning.n_subclusters));
        MW_TRY(mw_add_procedure(run,
                                "Merging began with %zu subclusters, formed at a threshold of "
                                "%.3g.",
                                beginning.n_subclusters, beginning.threshold));
    }
    return mw_choose_cut(run, job->options->k, MW_MIN(n_distinct, beginning.n_subclusters),
                         beginning.n_subclusters < n_distinct ? "subclusters at this --threshold"
                                                              : "distinct objects",
                         &job->cuts);
}

static mw_status refit(mw_run *run, const void *problem, const double *multipliers,
                       mw_partition *partitions)
{
    const analysis *job = problem;
    mw_drawn drawn;
    mw_cosa_panel panel;
    mw_cosa_beginning beginning;
    mw_tree tree;
    MW_TRY(mw_list_drawn(run, multipliers, job->panel.n_objects, &drawn));
    MW_TRY(mw_draw_panel(run, &job->panel, &drawn, &panel));
    MW_TRY(mw_begin_cosa(run, &panel, &job->settings, &beginning));
    MW_TRY(mw_grow_cosa_tree(run, &panel, &job->settings, &beginning, &tree));
    const size_t most = MW_MIN(beginning.n_subclusters, mw_count_distinct_objects(&panel));
    return mw_cut_replicate(run, &job->cuts, &drawn, &tree, most, partitions);
}

mw_status mw_analyse_by_cosa(mw_run *run, const mw_data *data, const void *options)
{
    analysis job = {options};
    const mw_mode *objects = job.tensor.modes;
    mw_stability *stability = &job.cuts.stability;
    mw_traits traits = {0};
    if (job.options->threshold.given && job.options->start != MW_COSA_BIRCH)
        return mw_fail(run, MW_BAD_USAGE,
                       "--threshold is for subclusters. Add --start birch, or leave it out");
    MW_TRY(mw_read_occasions_last(run, data, &job.tensor));
    MW_TRY(mw_scale_panel(run, data, &job.tensor, job.options, &job.panel));
    if (data->kind == MW_TABLE)
        MW_TRY(gather_own_traits(run, data, &job.tensor, &traits));
    MW_TRY(mw_read_info(run, job.options->info, objects->labels, &traits));
    MW_TRY(settle(run, &job));
    if (job.tensor.n_missing > 0)
        MW_TRY(mw_add_procedure(run,
                                "For %zu missing value%s, the mean dissimilarity of that variable "
                                "and occasion stood in.",
                                job.tensor.n_missing, mw_plural(job.tensor.n_missing)));
    MW_TRY(grow_and_cut(run, &job));

    stability->resampling = job.options->resampling;
    stability->refit = refit;
    stability->problem = &job;
    MW_TRY(mw_assess_stability(run, stability));
    MW_TRY(mw_report_cut(run, &job.cuts, objects, "Weighted dissimilarity"));
    MW_TRY(
        mw_report_subspaces(run, &job.tensor, &job.panel, &job.settings, mw_chosen_cut(&job.cuts)));
    return mw_validate_cut(run, &job.cuts, &traits);
}
