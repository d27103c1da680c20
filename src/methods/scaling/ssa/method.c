#include "methods/scaling/ssa/groups.h"
#include "methods/scaling/stress/output.h"

static mw_status report_map(mw_run *run, const mw_map *map, mw_column_list traits)
{
    double alienation;
    MW_TRY(mw_find_alienation(run, &map->shepard, &alienation));
    MW_TRY(mw_add_number(run, "alienation", alienation));
    MW_TRY(mw_report_map(run, map, traits));
    return mw_add_finding(run,
                          "Guttman's coefficient of alienation is %.3f; below 0.15 is commonly "
                          "taken for a good fit, though it grows with the number of items.",
                          alienation);
}

static mw_status add_correlations(mw_run *run, const mw_items *items)
{
    const size_t n = items->mode.labels.count;
    MW_TRY(mw_begin_mode_table(run, "correlations", &items->mode));
    for (size_t at = 0; at < n; at++) {
        const size_t item = items->mode.write_order ? (size_t)items->mode.write_order[at] : at;
        MW_TRY(mw_add_column_with_gaps(run, items->mode.labels.text[item],
                                       items->correlations + item * n, 1));
    }
    return MW_OK;
}

static mw_status analyse(mw_run *run, const mw_data *data, const void *given)
{
    const mw_ssa_options *options = given;
    mw_items items;
    mw_region_plan plan;
    MW_TRY(mw_read_items(run, data, options, &items));
    MW_TRY(mw_plan_regions(run, &items, options, &plan));
    mw_scaling s = {.source = items.source,
                    .objects = items.mode,
                    .kind = items.kind,
                    .identity = items.kind == MW_SIMILARITY ? 1 : 0,
                    .is_computed = true,
                    .ties_approach = options->ties};
    mw_map map;
    MW_TRY(mw_rank_pairs(run, &s, items.correlations, NULL));
    MW_TRY(mw_choose_map(run, &s, options->dims, options->iterations, &map));
    MW_TRY(report_map(run, &map, items.traits));
    MW_TRY(mw_report_regions(run, &items, map.points, &plan));
    if (map.points.n_columns != 2 || (plan.n_facets == 0 && plan.centre == MW_MISSING_CODE))
        MW_TRY(mw_show_map(run, &map, items.traits));
    if (items.groups.count > 0)
        MW_TRY(mw_compare_groups(run, &items, &map, &plan, options->iterations));
    MW_TRY(add_correlations(run, &items));
    return mw_report_diagnostics(run, &map, options->dims);
}

#define FIELD(name) MW_FIELD(mw_ssa_options, name)

static const mw_option option_rows[] = {
    {"coefficient",
     "Read people's answers, and relate the items by Pearson's or Guttman's coefficient",
     FIELD(coefficient), MW_CHOICES("", "pearson", "monotonicity")},
    {"item-info", "A table with a row for each item: its name, then its facets", FIELD(item_info)},
    {"facets", "The columns that classify the items; by default all text with 2 to 12 levels",
     "COLS", FIELD(facets), .columns = MW_NAMES_LABEL_COLUMNS},
    {"center-item", "The item around which to draw rings", "ITEM", FIELD(center_item)},
    {"rings", "With --center-item: how many rings", FIELD(rings), .fallback = "3", .min = 2,
     .max = MW_MOST_REGIONS},
    {"symmetrise", "Average the two triangles of an asymmetric matrix", FIELD(symmetrise)},
    MW_MAP_OPTIONS(mw_ssa_options),
    {0},
};

static const mw_output outputs[] = {
    MW_MAP_OUTPUTS,
    {"correlations", "The matrix that was scaled"},
    {"partitions", "For each facet and shape: how many items lie in their level's region"},
    {"regions", "For the first facet in its best shape: every item's level and region"},
    {"boundaries", "The lines between those regions"},
    {"regions-N",
     "For the Nth facet and each shape: every item's level, and the region it lies in"},
    {"boundaries-N", "The lines, circles and rays between those regions"},
    {"rings", "With --center-item: each item's ring, distance and correlation with the centre"},
    {"ring-boundaries", "The circles between the rings"},
    {"groups", "Each group's stress, alienation and congruence with the common map"},
    {"group-maps", "Each group's aligned coordinates, and every item's shift from the common map"},
    {"group-boundaries", "The boundaries on the groups' maps"},
    {0},
};

static const char *const citations[] = {
    "Guttman, L. (1968). A general nonmetric technique for finding the smallest coordinate space "
    "for a configuration of points. Psychometrika, 33, 469-506.",
    "Borg, I. and Shye, S. (1995). Facet Theory: Form and Content. Sage.",
    "Manabe, K. (2014). The utility of smallest space analysis for the cross-national survey data "
    "analysis: the structure of religiosity. In Gaul, W. and others (eds.), German-Japanese "
    "Interchange of Data Analysis Results. Springer.",
    MW_CITE_KRUSKAL,
    NULL,
};

const mw_method mw_ssa_method = {
    .name = "ssa",
    .title = "Smallest space analysis",
    .question = "How do a survey's items hang together, and do they so in every group?",
    .example = "examples/ability_tests.csv",
    .citations = citations,
    MW_USES({MW_HOLDS_CORRELATIONS, ""}, {MW_HOLDS_SURVEY, "{layout} --group {group}"},
            {MW_HOLDS_SURVEY, "{layout}"}),
    .fit = {.work = analyse,
            .forms = MW_TAKES_TABLE | MW_TAKES_PROXIMITIES,
            .abilities = MW_MAP_ABILITIES | MW_HAS_GROUP | MW_HAS_SAMPLING_WEIGHTS,
            .options = option_rows,
            .options_size = sizeof(mw_ssa_options),
            .outputs = outputs},
};

MW_DEFINE_TYPED_CALLS(ssa)
