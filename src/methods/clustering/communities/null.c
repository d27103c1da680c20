#include "methods/clustering/communities/null.h"

#include <math.h>

#include "core/driver.h"
#include "core/result.h"
#include "methods/clustering/communities/rewire.h"
#include "methods/clustering/communities/search.h"

/* Modularities this close are equal: the search's and the reported one differ by rounding. */
static const double TIE = 1e-7;
static const double LEVEL = 0.05;

typedef struct null_problem {
    const mw_edges *edges;
    const mw_communities_options *options;
} null_problem;

/* Has no output if the clock stopped the search, whose modularity would then be too low. */
static mw_status search_random_graph(mw_run *run, const void *argument, size_t number,
                                     mw_bytes *output)
{
    (void)number;
    const null_problem *problem = argument;
    mw_graph graph;
    mw_network network;
    mw_ensemble ensemble;
    mw_solution *solution;
    MW_TRY(mw_rewire(run, &problem->edges->graph, problem->edges->n_first_side > 0, &graph));
    MW_TRY(mw_build_network(run, &graph, problem->options->resolution, &network));
    MW_TRY(mw_search_communities(run, &network, problem->options, &ensemble, &solution));
    *output = (mw_bytes){&solution->modularity, mw_out_of_time(run) ? 0 : sizeof(double)};
    return mw_network_modularity(run, &network, solution->cluster, &solution->modularity);
}

static mw_status keep_modularity(mw_run *run, void *state, size_t number, mw_bytes output,
                                 bool *enough)
{
    (void)run;
    (void)number;
    mw_null *null = state;
    *enough = output.size == 0;
    if (!*enough)
        null->modularity[null->count++] = *(const double *)output.data;
    return MW_OK;
}

mw_status mw_search_null_graphs(mw_run *run, const mw_edges *edges,
                                const mw_communities_options *options, mw_null *null)
{
    const mw_tasks tasks = {.name = "random graphs",
                            .count = (size_t)options->null,
                            .work = search_random_graph,
                            .problem = &(null_problem){edges, options}};
    *null = (mw_null){0};
    MW_NEW(run, null->modularity, tasks.count);
    return mw_out_of_time(run) ? MW_OK : mw_run_tasks(run, &tasks, keep_modularity, null);
}

static mw_status add_table_and_view(mw_run *run, const mw_null *null, double observed)
{
    mw_labels numbers;
    const char *rule;
    MW_TRY(mw_numbered_labels(run, "", null->count, &numbers));
    MW_TRY(mw_begin_labelled_table(run, "null", numbers));
    MW_TRY(mw_add_column(run, "modularity", null->modularity, 1));
    MW_TRY(mw_format(run, &rule, "%.6f", observed));
    return mw_add_view(
        run,
        &(mw_view){
            .kind = "histogram",
            .title = "Modularity of random graphs",
            .caption = "What the same search finds in random graphs with the same degrees. The "
                       "line is this graph: the further to the right of the bars, the more its "
                       "communities exceed chance.",
            .tables = MW_LABELS_OF("null"),
            .settings = MW_SETTINGS({"value", .text = "modularity"}, {"rule-x", .text = rule},
                                    {"y-title", .text = "Random graphs"}),
        });
}

mw_status mw_report_null_graphs(mw_run *run, const mw_null *null, double observed)
{
    if (null->count == 0)
        return mw_warn(run, "The time limit left no time for the random graphs of --null.");
    const double count = (double)null->count;
    double mean = 0.0, squares = 0.0;
    size_t n_as_high = 0;
    for (size_t i = 0; i < null->count; i++) {
        mean += null->modularity[i] / count;
        n_as_high += null->modularity[i] >= observed - TIE;
    }
    for (size_t i = 0; i < null->count; i++)
        squares += pow(null->modularity[i] - mean, 2.0);
    const double p = (double)(n_as_high + 1) / (count + 1.0);
    const double sd = null->count > 1 ? sqrt(squares / (count - 1.0)) : 0.0;
    MW_TRY(mw_add_count(run, "null_graphs", null->count));
    MW_TRY(mw_add_number(run, "null_mean", mean));
    if (null->count > 1)
        MW_TRY(mw_add_number(run, "null_sd", sd));
    if (sd > TIE)
        MW_TRY(mw_add_number(run, "null_z", (observed - mean) / sd));
    MW_TRY(mw_add_number(run, "null_p", p));
    MW_TRY(mw_add_finding(run,
                          "In %zu random graph%s with the same degrees modularity averaged %.4f, "
                          "and %zu reached this graph's (p = %.3g)%s.",
                          null->count, mw_plural(null->count), mean, n_as_high, p,
                          n_as_high > 0 && p > LEVEL ? ": these communities could be chance" : ""));
    MW_TRY(mw_add_procedure(run,
                            "The search was repeated on %zu random graph%s with the same degrees, "
                            "made by swapping the ends of edges.",
                            null->count, mw_plural(null->count)));
    return add_table_and_view(run, null, observed);
}
