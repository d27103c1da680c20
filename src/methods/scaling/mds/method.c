#include "methods/scaling/mds/input.h"
#include "methods/scaling/stress/output.h"

/* Similarities become distances from the largest of them, which is usually on the diagonal. */
static double largest_of(const mw_proximities *p)
{
    double largest = -INFINITY;
    for (size_t cell = 0; cell < p->n_objects * p->n_objects; cell++)
        largest = fmax(largest, p->values[cell]);
    return largest;
}

static mw_status check_proximities(mw_run *run, const mw_scaling *s)
{
    const size_t n = mw_count_objects(s), n_missing = n * (n - 1) / 2 - s->n_cells;
    const char *const *labels = s->objects.labels.text;
    const bool is_negative = s->kind == MW_DISSIMILARITY && s->proximities[0] < 0;
    if (is_negative && s->level == MW_RATIO)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: the dissimilarity of \"%.100s\" and \"%.100s\" is negative (%g), which "
                       "no distance can be. Correct it, declare it missing with --na, or use "
                       "--level interval",
                       s->source, labels[s->members[0]], labels[s->members[1]], s->proximities[0]);
    if (is_negative)
        MW_TRY(
            mw_warn(run,
                    "The dissimilarity of \"%.100s\" and \"%.100s\" is negative (%g), and was "
                    "taken as the most alike. If it stands for a missing value, say so with --na.",
                    labels[s->members[0]], labels[s->members[1]], s->proximities[0]));
    if (s->kind == MW_SIMILARITY && s->level == MW_RATIO)
        MW_TRY(mw_add_procedure(run, "The similarities were subtracted from their largest, %g.",
                                s->origin));
    if (n_missing > 0)
        MW_TRY(mw_add_procedure(run, "%zu pair%s with no proximity or no weight took no part.",
                                n_missing, mw_plural(n_missing)));
    return MW_OK;
}

static mw_status analyse(mw_run *run, const mw_data *data, const void *given)
{
    const mw_mds_options *options = given;
    mw_proximities p;
    double *weights;
    mw_scaling s = {.source = mw_source_name(data),
                    .level = options->level,
                    .ties_approach = options->ties,
                    .formula = options->stress};
    MW_TRY(mw_read_mds_input(run, data, options, &p, &weights, &s.is_computed));
    s.objects = p.objects;
    s.kind = p.kind;
    s.identity = p.kind == MW_SIMILARITY ? largest_of(&p) : 0;
    MW_TRY(mw_rank_pairs(run, &s, p.values, weights));
    mw_release(run, p.values);
    if (options->symmetrise)
        MW_TRY(mw_add_procedure(run, "The two directions of each pair were averaged."));
    MW_TRY(check_proximities(run, &s));

    mw_map map;
    MW_TRY(mw_choose_map(run, &s, options->dims, options->iterations, &map));
    MW_TRY(mw_report_map(run, &map, mw_traits_beside(&p)));
    MW_TRY(mw_show_map(run, &map, mw_traits_beside(&p)));
    MW_TRY(mw_add_count(run, "missing_pairs", p.n_objects * (p.n_objects - 1) / 2 - s.n_cells));
    return mw_report_diagnostics(run, &map, options->dims);
}

#define FIELD(name) MW_FIELD(mw_mds_options, name)

static const mw_option option_rows[] = {
    {"level", "What the distances should keep: the order, a straight line, or one through 0",
     FIELD(level), .fallback = "ordinal", MW_CHOICES("ordinal", "interval", "ratio")},
    MW_MAP_OPTIONS(mw_mds_options),
    {"stress", "Which of Kruskal's two formulas to minimise", FIELD(stress), .fallback = "1",
     MW_CHOICES("1", "2")},
    {"symmetrise", "Average the two triangles of an asymmetric matrix", FIELD(symmetrise)},
    {"weights", "The column of weights: of the pairs in a list, or else of the objects", "COL",
     FIELD(common.weights), .columns = MW_NAMES_VALUE_COLUMNS},
    {"pair-weights", "A matrix or list of the pairs' weights, labelled like the proximities",
     FIELD(pair_weights)},
    {"distance", "Read a table of cases by variables, and scale this distance between its rows",
     FIELD(distance), MW_CHOICES("", "euclidean", "manhattan", "bray-curtis")},
    {"standardise", "For a table of cases: scale every column to a standard deviation of 1",
     FIELD(standardise)},
    {0},
};

static const mw_output outputs[] = {MW_MAP_OUTPUTS, {0}};

static const char *const citations[] = {
    MW_CITE_KRUSKAL,
    "Kruskal, J. B. (1964). Nonmetric multidimensional scaling: a numerical method. "
    "Psychometrika, 29, 115-129.",
    NULL,
};

const mw_method mw_mds_method = {
    .name = "mds",
    .title = "Multidimensional scaling",
    .question = "Which map puts alike objects close together and unlike ones far apart?",
    .example = "examples/eurodist.csv --proximity dissimilarity",
    .citations = citations,
    MW_USES({MW_HOLDS_PROXIMITIES, "{layout}"}),
    .fit = {.work = analyse,
            .forms = MW_TAKES_TABLE | MW_TAKES_PROXIMITIES,
            .abilities = MW_MAP_ABILITIES | MW_HAS_SAMPLING_WEIGHTS,
            .options = option_rows,
            .options_size = sizeof(mw_mds_options),
            .outputs = outputs},
};

MW_DEFINE_TYPED_CALLS(mds)
