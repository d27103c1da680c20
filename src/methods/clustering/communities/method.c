#include <math.h>

#include "core/result.h"
#include "methods/clustering/communities/efforts.h"
#include "methods/clustering/communities/null.h"
#include "methods/clustering/communities/output.h"
#include "methods/clustering/communities/repeats.h"
#include "methods/clustering/communities/search.h"

#define FIELD(field) MW_FIELD(mw_communities_options, field)

static const double SECONDS_FOR_BEST = 15.0;

static const mw_option rows[] = {
    {"effort", "With fast, one run; default recombines several, best goes on until the time limit",
     FIELD(effort), MW_CHOICES("default", "fast", "best"), .fallback = "default"},
    {"resolution", "Above 1 gives more and smaller communities, below 1 fewer and larger",
     FIELD(resolution), .fallback = "1", .max = 1e9},
    {"baskets", "Join products that share a basket: the two columns, such as order,product", "COLS",
     FIELD(baskets), .columns = MW_NAMES_LABEL_COLUMNS},
    {"weighting",
     "With --baskets: by the count of shared baskets, or the cosine, which discounts "
     "popular products",
     FIELD(weighting), MW_CHOICES("count", "cosine"), .fallback = "count"},
    {"bipartite", "The two columns, or a matrix's rows and columns, are separate sets of vertices",
     FIELD(bipartite)},
    {"simplify", "Drop self-loops, and give each joined pair one edge of weight 1",
     FIELD(simplify)},
    {"null", "Compare with this many random graphs that have the same degrees", FIELD(null),
     .fallback = "0", .max = 1e6},
    {"algorithm", "Run one of the paper's algorithms in place of an effort", FIELD(algorithm),
     MW_CHOICES("", "rg", "cggc", "cggci")},
    {"ensemble-size",
     "Independent runs behind the core groups and the stability; by default 4 to 36, and for cggc "
     "and cggci the logarithm of the number of vertices",
     FIELD(ensemble_size), .min = 2, .max = 1e4},
    {"sample-size", "For rg, cggc, cggci: clusters drawn for each join; by default 1, and later 2",
     FIELD(sample_size), .min = 1, .max = 1e9},
    {"final-sample-size",
     "For cggc, cggci: the same for the last run, from the core groups; by default "
     "2000",
     FIELD(final_sample_size), .min = 1, .max = 1e9},
    {"columns", "The columns of the two ends, then any weight's; by default found by name or place",
     "COLS", FIELD(common.columns), .columns = MW_NAMES_VALUE_COLUMNS},
    {"weights", "The column of the edges' weights; by default found by name or place", "COL",
     FIELD(common.weights), .columns = MW_NAMES_VALUE_COLUMNS},
    {"time-limit",
     "Stop after this long, and keep the best so far; for --effort best, 15 by default", "SECONDS",
     FIELD(common.time_limit), .above_min = true, .max = INFINITY},
    {0},
};

static const mw_output outputs[] = {
    {"clusters", "Each vertex's community, numbered from the largest"},
    {"communities", "Each community's size, leading member, weights, modularity and stability"},
    {"vertices", "Each vertex's community, core group, stability and degree"},
    {"leaders", "The ten leading members of each of the 60 largest communities"},
    {"links", "The weight between the 60 largest communities"},
    {"edges", "The edges of a graph that is small enough to draw"},
    {"null", "With --null: the modularity of each random graph"},
    {0},
};

/* Why the options do not go together, or NULL. */
static const char *find_conflict(const mw_communities_options *o)
{
    const bool is_greedy = o->algorithm != MW_BY_EFFORT;
    const bool is_one_run = o->algorithm == MW_ALGORITHM_RG || o->effort == MW_EFFORT_FAST;
    if (is_greedy && o->effort != MW_EFFORT_DEFAULT)
        return "--algorithm and --effort each choose the search. Give only one";
    if (o->sample_size.given && !is_greedy)
        return "--sample-size belongs to the paper's algorithms. Add --algorithm rg, cggc or cggci";
    if (o->final_sample_size.given && (!is_greedy || is_one_run))
        return "--final-sample-size belongs to --algorithm cggc and cggci";
    if (o->ensemble_size.given && is_one_run)
        return "--effort fast and --algorithm rg make one run. Leave out --ensemble-size";
    if (o->weighting != MW_BASKETS_BY_COUNT && !o->baskets)
        return "--weighting applies to baskets. Name their columns, as in --baskets order,product";
    if (o->baskets && (o->bipartite || o->common.columns || o->common.weights))
        return "--baskets makes its own edges and weights. Leave out --bipartite, --columns and "
               "--weights";
    return NULL;
}

static mw_status improve_until_limit(mw_run *run, const mw_network *network, double began,
                                     double seconds_a_search, mw_solution *solution)
{
    const mw_maybe_number limit = run->common->time_limit;
    const double seconds = limit.given ? limit.value : SECONDS_FOR_BEST;
    bool settled;
    MW_TRY(mw_record_option(run, (mw_value){"time-limit", MW_VALUE_NUMBER, .number = seconds}));
    MW_TRY(mw_keep_improving(run, network, began + seconds, seconds_a_search, solution, &settled));
    if (settled)
        return mw_add_procedure(run, "Further searches were recombined with it until they had long "
                                     "ended at the same modularity.");
    return mw_add_procedure(
        run,
        "Further searches were recombined with it until the time limit of %g s, "
        "so another run may end elsewhere.",
        seconds);
}

static mw_status fit(mw_run *run, const mw_data *data, const void *given)
{
    const mw_communities_options *options = given;
    const double began = mw_now();
    if (find_conflict(options))
        return mw_fail(run, MW_BAD_USAGE, "%s", find_conflict(options));

    mw_edges edges;
    mw_network network;
    mw_census census;
    MW_TRY(mw_read_edges(run, data, options, &edges));
    MW_TRY(mw_prepare_network(run, data, options, &edges.graph, &network, &census));

    mw_ensemble ensemble;
    mw_solution *solution;
    mw_null null;
    MW_TRY(mw_search_communities(run, &network, options, &ensemble, &solution));
    const double seconds_a_search = mw_now() - began;
    MW_TRY(mw_report_graph(run, &edges.graph, census, options->simplify));
    MW_TRY(mw_report_community_search(run, &network, options, &ensemble));
    if (options->null > 0)
        MW_TRY(mw_search_null_graphs(run, &edges, options, &null));
    if (options->effort == MW_EFFORT_BEST)
        MW_TRY(improve_until_limit(run, &network, began, seconds_a_search, solution));

    mw_description description;
    MW_TRY(mw_describe_communities(run, &edges.graph, &network, options->resolution,
                                   solution->cluster, &description));
    mw_release_network(run, &network);
    if (ensemble.count > 1)
        MW_TRY(mw_describe_core_groups(run, &ensemble, network.n, &description));
    MW_TRY(mw_report_communities(run, &edges, &description));
    MW_TRY(mw_report_census(run, &edges.graph, census, options->simplify));
    return options->null > 0 ? mw_report_null_graphs(run, &null, description.modularity) : MW_OK;
}

const mw_method mw_communities_method = {
    .name = "communities",
    .title = "Modularity clustering with core groups",
    .question =
        "Which groups of a network's vertices are tied more closely than chance would have it?",
    .example = "examples/karate.csv",
    .citations =
        (const char *const[]){
            "Geyer-Schulz, A. and Ovelgönne, M. (2014). The randomized greedy modularity "
            "clustering "
            "algorithm and the core groups graph clustering scheme. In Gaul, W. and others (eds.), "
            "German-Japanese Interchange of Data Analysis Results. Springer. "
            "doi:10.1007/978-3-319-01264-3_2",
            NULL},
    MW_USES({MW_HOLDS_NETWORK, ""}, {MW_HOLDS_BASKETS, "--baskets {id},{item}"}),
    .fit = {.work = fit,
            .forms = MW_TAKES_GRAPH | MW_TAKES_SPARSE | MW_TAKES_TABLE,
            .abilities = MW_IS_RANDOM | MW_HAS_TIME_LIMIT | MW_HAS_FREQUENCY_WEIGHTS,
            .options = rows,
            .options_size = sizeof(mw_communities_options),
            .outputs = outputs},
};

MW_DEFINE_TYPED_CALLS(communities)
