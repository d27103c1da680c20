/* Central composite and factorial designs. A block of points in the ranged factors is repeated for
 * each combination of the listed ones. */
#include "methods/simulation/response_surface/design.h"

#include "core/result.h"
#include "numeric/linalg.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_RUNS = 1000000, COMPOSITE_CENTRES = 4 };

typedef struct factor {
    const char *name;
    mw_labels levels; /* of a listed factor; none for a range */
    double low, high;
} factor;

typedef enum point_kind { CUBE, AXIAL, CENTRE } point_kind;

typedef struct plan {
    const mw_response_surface_options *options;
    size_t n_factors, n_ranged;
    factor *factors;
    size_t n_levels, n_cube, n_axial, n_centres, n_blocks;
    double alpha;
} plan;

static mw_status parse_factor(mw_run *run, const char *text, factor *parsed)
{
    mw_labels sides, ends = {0};
    MW_TRY(mw_split(run, text, '=', &sides));
    if (sides.count == 2) {
        parsed->name = sides.text[0];
        MW_TRY(mw_split(run, sides.text[1], '|', &parsed->levels));
        MW_TRY(mw_split(run, sides.text[1], ':', &ends));
    }
    if (parsed->levels.count > 1)
        return MW_OK;
    parsed->levels.count = 0;
    if (ends.count != 2 || !mw_parse_number(ends.text[0], &parsed->low) ||
        !mw_parse_number(ends.text[1], &parsed->high) || !(parsed->low < parsed->high) ||
        !isfinite(parsed->high - parsed->low))
        return mw_fail(run, MW_BAD_USAGE,
                       "--factors: \"%.100s\" is neither a rising range, such as depth=5:10, nor a "
                       "list, such as bit=50|80",
                       text);
    return MW_OK;
}

static mw_status parse_factors(mw_run *run, plan *design)
{
    mw_labels pieces;
    MW_TRY(mw_split(run, design->options->factors, ',', &pieces));
    if (pieces.count == 0)
        return mw_fail(run, MW_BAD_USAGE, "--factors names no factor. Write depth=5:10, say");
    design->n_factors = pieces.count;
    MW_NEW(run, design->factors, pieces.count);
    for (size_t j = 0; j < pieces.count; j++) {
        MW_TRY(parse_factor(run, pieces.text[j], &design->factors[j]));
        design->n_ranged += design->factors[j].levels.count == 0;
        for (size_t earlier = 0; earlier < j; earlier++)
            if (mw_same_ignoring_case(design->factors[earlier].name, design->factors[j].name))
                return mw_fail(run, MW_BAD_USAGE, "--factors names \"%.100s\" twice. Remove one",
                               design->factors[j].name);
    }
    return MW_OK;
}

static size_t runs_per_block(const plan *design)
{
    return (design->n_cube + design->n_axial) * (size_t)design->options->replicates +
           design->n_centres;
}

static mw_status count_points(mw_run *run, plan *design)
{
    const mw_response_surface_options *options = design->options;
    const bool is_composite = options->design == MW_COMPOSITE_DESIGN && design->n_ranged > 0;
    if (is_composite ? options->levels != 2 : options->alpha.given)
        return mw_fail(run, MW_BAD_USAGE,
                       "--levels belongs to --design factorial, and --alpha to a composite design "
                       "with ranges. Leave out the one that does not apply");
    if (options->half && (options->levels != 2 || design->n_ranged < 3))
        return mw_fail(run, MW_BAD_USAGE,
                       "--half needs three or more ranges, at two levels. Leave it out");
    const double n_cube = pow(options->levels, (double)(design->n_ranged - options->half));
    double n_blocks = 1;
    for (size_t j = 0; j < design->n_factors; j++)
        n_blocks *= (double)MW_MAX(design->factors[j].levels.count, 1);
    design->n_levels = (size_t)options->levels;
    design->n_cube = (size_t)fmin(n_cube, MOST_RUNS + 1);
    design->n_axial = is_composite ? 2 * design->n_ranged : 0;
    design->n_centres = (size_t)(options->centres.given ? options->centres.value
                                 : is_composite         ? COMPOSITE_CENTRES
                                                        : 0);
    design->alpha = options->alpha.given ? options->alpha.value : pow(n_cube, 0.25);
    if (n_blocks * (double)runs_per_block(design) > MOST_RUNS)
        return mw_fail(run, MW_BAD_USAGE,
                       "the design would have more than %d runs. Use fewer factors or levels",
                       MOST_RUNS);
    design->n_blocks = (size_t)n_blocks;
    return MW_OK;
}

/* Sets `coded`, a value for each ranged factor, to the point of a block's run. */
static point_kind locate(const plan *design, size_t run_in_block, double *coded)
{
    size_t point = run_in_block / (size_t)design->options->replicates;
    if (point >= design->n_cube) {
        point -= design->n_cube;
        for (size_t j = 0; j < design->n_ranged; j++)
            coded[j] = point < design->n_axial && point / 2 == j
                           ? (point % 2 ? design->alpha : -design->alpha)
                           : 0;
        return point < design->n_axial ? AXIAL : CENTRE;
    }
    double product = 1;
    for (size_t j = 0; j < design->n_ranged; j++, point /= design->n_levels) {
        const bool is_generated = design->options->half && j + 1 == design->n_ranged;
        coded[j] =
            is_generated
                ? product
                : 2 * (double)(point % design->n_levels) / (double)(design->n_levels - 1) - 1;
        product *= coded[j];
    }
    return CUBE;
}

/* Twelve digits, so that the middle of 0.1:0.2 reads 0.15. */
static double in_own_units(const factor *range, double coded)
{
    char text[MW_NUMBER_TEXT_SIZE];
    snprintf(text, sizeof text, "%.12g",
             range->low * (1 - coded) / 2 + range->high * (1 + coded) / 2);
    return strtod(text, NULL);
}

static mw_status add_listed_column(mw_run *run, const factor *list, const int32_t *codes,
                                   size_t n_runs)
{
    double *values;
    MW_NEW_UNSET(run, values, n_runs);
    for (size_t i = 0; i < n_runs; i++)
        if (!mw_parse_number(list->levels.text[codes[i]], &values[i]))
            return mw_add_text_column(run, list->name, codes, list->levels);
    return mw_add_column(run, list->name, values, 1);
}

static mw_status add_design_table(mw_run *run, const plan *design, size_t n_runs)
{
    const size_t block_size = runs_per_block(design);
    int32_t *order, *codes, *kinds;
    mw_matrix coded;
    double *values;
    MW_NEW_UNSET(run, order, n_runs);
    MW_NEW_UNSET(run, codes, n_runs);
    MW_NEW_UNSET(run, kinds, n_runs);
    MW_NEW_UNSET(run, values, n_runs);
    MW_TRY(mw_scratch_matrix(run, n_runs, design->n_ranged, &coded));
    mw_random_permutation(&run->random, order, n_runs);
    for (size_t i = 0; i < n_runs; i++) {
        kinds[i] = (int32_t)locate(design, (size_t)order[i] % block_size, mw_row(coded, i));
        codes[i] = (int32_t)i;
    }
    MW_TRY(mw_poll(run));
    MW_TRY(mw_begin_table(run, "design", n_runs));
    MW_TRY(mw_add_integer_column(run, "run", codes, 1));
    size_t ranged = 0, period = block_size;
    for (const factor *next = design->factors; next < design->factors + design->n_factors; next++) {
        if (next->levels.count > 0) {
            for (size_t i = 0; i < n_runs; i++)
                codes[i] = (int32_t)((size_t)order[i] / period % next->levels.count);
            period *= next->levels.count;
            MW_TRY(add_listed_column(run, next, codes, n_runs));
        } else {
            for (size_t i = 0; i < n_runs; i++)
                values[i] = in_own_units(next, mw_row(coded, i)[ranged]);
            ranged++;
            MW_TRY(mw_add_column(run, next->name, values, 1));
        }
    }
    return mw_add_text_column(run, "point", kinds, MW_LABELS_OF("cube", "axial", "centre"));
}

static mw_status warn_of_negative_settings(mw_run *run, const plan *design)
{
    for (const factor *next = design->factors; next < design->factors + design->n_factors; next++) {
        const double lowest = in_own_units(next, -design->alpha);
        if (design->n_axial > 0 && next->low >= 0 && lowest < 0)
            MW_TRY(mw_warn(run,
                           "An axial run sets %s to %g. If that is impossible, narrow its range or "
                           "give --alpha 1, which keeps all runs within the ranges.",
                           next->name, lowest));
    }
    return MW_OK;
}

static mw_status add_design_view(mw_run *run, const plan *design)
{
    const char *ranged[2] = {NULL, NULL};
    for (size_t j = 0, found = 0; j < design->n_factors && found < 2; j++)
        if (design->factors[j].levels.count == 0)
            ranged[found++] = design->factors[j].name;
    return mw_add_view(
        run, &(mw_view){.kind = ranged[0] ? "scatter" : "table",
                        .title = "The design",
                        .caption = "Runs that share the settings shown are drawn on top of each "
                                   "other. Carry them out in the order of design.csv.",
                        .tables = MW_LABELS_OF("design"),
                        .settings = MW_SETTINGS({"x", .text = ranged[1] ? ranged[0] : "run"},
                                                {"y", .text = ranged[ranged[1] != NULL]},
                                                {"color", .text = "point"})});
}

mw_status mw_make_design(mw_run *run, const mw_response_surface_options *options)
{
    plan design = {.options = options};
    MW_TRY(parse_factors(run, &design));
    MW_TRY(count_points(run, &design));
    const size_t n_runs = design.n_blocks * runs_per_block(&design);
    const char *kind = design.n_axial > 0 ? "central composite" : "factorial";
    MW_TRY(add_design_table(run, &design, n_runs));
    MW_TRY(mw_add_count(run, "runs", n_runs));
    MW_TRY(mw_add_finding(run,
                          "The %s design has %zu runs. Add a column for each response to a copy of "
                          "design.csv, and give that to response-surface with --target.",
                          kind, n_runs));
    MW_TRY(mw_add_procedure(run,
                            "A %s design of %zu cube and %zu axial points, each run %d time%s, and "
                            "%zu runs at the centre was carried out in random order.",
                            kind, design.n_cube, design.n_axial, options->replicates,
                            mw_plural((size_t)options->replicates), design.n_centres));
    if (design.n_blocks > 1)
        MW_TRY(mw_add_procedure(run, "It was repeated for %zu settings of the listed factors.",
                                design.n_blocks));
    if (design.n_axial > 0)
        MW_TRY(mw_add_number(run, "alpha", design.alpha));
    if (options->half && design.n_ranged < 5)
        MW_TRY(mw_warn(run, "Half a cube of fewer than five factors confounds their products with "
                            "other terms. Leave out --half unless a linear model will do."));
    MW_TRY(warn_of_negative_settings(run, &design));
    return add_design_view(run, &design);
}
