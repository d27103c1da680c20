#include "methods/scaling/triadic/analysis.h"

#include "methods/scaling/stress/output.h"
#include "methods/scaling/triadic/input.h"
#include "methods/scaling/triadic/two_way.h"

/* With fewer, the triples of different objects are too few for a plane. */
enum { ENOUGH_OBJECTS = 6 };

static mw_status treat_asymmetry(mw_run *run, const mw_cube *cube,
                                 const mw_triadic_options *options)
{
    if (options->asymmetry == MW_TRIADIC_SLIDE)
        return mw_add_procedure(run, "Asymmetry was fitted by two slide vectors.");
    if (!cube->is_symmetric && !options->asymmetry && !options->symmetrise)
        MW_TRY(mw_warn(run, "The table is asymmetric, and the orders of each triple were averaged, "
                            "as by --symmetrise. symmetry-test tells whether --asymmetry rescale "
                            "or --asymmetry slide would suit it better."));
    mw_average_orders(cube);
    if (!cube->is_symmetric)
        MW_TRY(mw_add_procedure(run, "The six orders of each triple were averaged."));
    if (options->asymmetry != MW_TRIADIC_RESCALE)
        return MW_OK;
    MW_TRY(mw_equalise_margins(run, cube));
    return mw_add_procedure(run, "The table was rescaled so that all objects have equal margins.");
}

/* Whether the triples that repeat an object differ, and so are no mere filling. */
static bool has_repeats(const mw_cube *cube)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < cube->n; i++)
        for (size_t j = 0; j < cube->n; j++)
            if (i != j) {
                low = fmin(low, *mw_cube_at(cube, i, i, j));
                high = fmax(high, *mw_cube_at(cube, i, i, j));
            }
    return low < high;
}

/* How many cells of the table a sorted triple stands for. */
static double count_orders(size_t i, size_t j, size_t k)
{
    return i == k ? 1 : i == j || j == k ? 3 : MW_N_ORDERS;
}

static mw_status rank_triples(mw_run *run, const mw_cube *cube, bool takes_all, mw_scaling *s)
{
    const size_t n = cube->n;
    s->is_weighted = takes_all && !s->slides;
    MW_TRY(mw_begin_cells(run, s, s->slides ? n * n * n : n * (n + 1) * (n + 2) / 6));
    for (size_t i = 0; i < n; i++)
        for (size_t j = s->slides ? 0 : i; j < n; j++)
            for (size_t k = s->slides ? 0 : j; k < n; k++)
                if (takes_all || (i != j && j != k && i != k))
                    mw_add_cell(s, (size_t[]){i, j, k}, *mw_cube_at(cube, i, j, k),
                                count_orders(i, j, k));
    MW_TRY(mw_rank_cells(run, s));
    MW_TRY(mw_record_option(
        run, (mw_value){"triples", MW_VALUE_TEXT, .text = takes_all ? "all" : "distinct"}));
    return mw_add_procedure(run, "%s were fitted by generalised Euclidean distances.",
                            takes_all ? "All triples, also those that repeat an object,"
                                      : "The triples of three different objects");
}

static mw_status report_slides(mw_run *run, const mw_map *map, size_t n)
{
    const size_t dims = map->points.n_columns;
    MW_TRY(mw_begin_labelled_table(run, "slide-vectors",
                                   MW_LABELS_OF("first to second", "second to third")));
    MW_TRY(mw_add_matrix(run, "dim", mw_row(map->points, n), dims));
    return mw_add_view(
        run, &(mw_view){.kind = "map",
                        .title = "Slide vectors",
                        .caption = "From one way to the next, a move along the arrow is shorter "
                                   "than the same move back, so objects that lie ahead gain.",
                        .tables = MW_LABELS_OF("components-1", "slide-vectors"),
                        .settings = MW_SETTINGS(MW_MAP_AXES(dims), {"wide", .text = "true"},
                                                {"arrows", .text = "slide-vectors"})});
}

mw_status mw_analyse_triads(mw_run *run, const mw_data *data, const void *given)
{
    const mw_triadic_options *options = given;
    const bool slides = options->asymmetry == MW_TRIADIC_SLIDE;
    if (slides && options->symmetrise)
        return mw_fail(
            run, MW_BAD_USAGE,
            "--symmetrise leaves --asymmetry slide nothing to fit. Leave one of them out");
    mw_cube cube;
    MW_TRY(mw_read_cube(run, data, options, &cube));
    const bool repeats = has_repeats(&cube);
    const bool takes_all = options->triples
                               ? options->triples == MW_TRIADIC_ALL
                               : repeats && (!cube.is_symmetric || cube.n < ENOUGH_OBJECTS);
    if (cube.kind == MW_SIMILARITY && !takes_all)
        MW_TRY(mw_set_aside_strays(run, &cube));
    MW_TRY(treat_asymmetry(run, &cube, options));
    mw_scaling s = {.source = cube.source,
                    .objects = cube.objects,
                    .arity = 3,
                    .slides = slides,
                    .kind = cube.kind,
                    .identity = cube.kind == MW_SIMILARITY ? NAN : 0,
                    .is_computed = true,
                    .ties_approach = options->ties,
                    .formula = MW_STRESS_2};
    mw_map map;
    MW_TRY(rank_triples(run, &cube, takes_all, &s));
    MW_TRY(mw_choose_map(run, &s, options->dims, options->iterations, &map));
    MW_TRY(mw_report_map(run, &map, (mw_column_list){0}));
    MW_TRY(mw_show_map(run, &map, (mw_column_list){0}));
    MW_TRY(mw_add_flag(run, "symmetric", cube.is_symmetric));
    if (slides) {
        MW_TRY(report_slides(run, &map, cube.n));
        mw_average_orders(&cube);
    }
    MW_TRY(mw_compare_with_pairs(run, &cube, repeats, &map, options->iterations));
    return mw_report_diagnostics(run, &map, options->dims);
}
