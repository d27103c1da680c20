#include "methods/scaling/triadic/input.h"

#include "core/likely_names.h"
#include "methods/scaling/triadic/baskets.h"
#include "methods/scaling/triads/triads.h"

#include <math.h>

/* Marks the cells that the input does not list, until they are settled. */
#define UNLISTED ((double)INFINITY)

static bool names_counts(const mw_run *run, const mw_data *data)
{
    const char *value = run->common->value;
    for (size_t j = 0; data->kind == MW_TABLE && j < data->table.n_columns; j++)
        if (mw_is_named_like_count(value ? value : data->table.columns[j].name))
            return true;
    return false;
}

/* Whether no triple has values in two orders. */
static bool is_one_sided(const mw_cube *cube)
{
    size_t triple[3] = {0};
    do {
        double *cells[MW_N_ORDERS], *given = NULL;
        mw_list_orders(cube, triple, cells);
        for (size_t order = 0; order < MW_N_ORDERS; order++) {
            if (!isfinite(*cells[order]))
                continue;
            if (given && given != cells[order])
                return false;
            given = cells[order];
        }
    } while (mw_next_sorted_triple(cube->n, triple));
    return true;
}

static void mirror_orders(double *cells[MW_N_ORDERS])
{
    double given = UNLISTED;
    for (size_t order = 0; order < MW_N_ORDERS; order++)
        if (!isfinite(given) && *cells[order] != UNLISTED)
            given = *cells[order];
    for (size_t order = 0; order < MW_N_ORDERS; order++)
        *cells[order] = given;
}

/* Settles the unlisted cells, and finds whether the cube is symmetric. Triples that repeat an
 * object may be left out without a word. */
static mw_status settle_cells(mw_run *run, mw_cube *cube, mw_absent absent, bool mirrors)
{
    const char *const *labels = cube->objects.labels.text;
    size_t triple[3] = {0};
    cube->is_symmetric = true;
    do {
        double *cells[MW_N_ORDERS], low = INFINITY, high = -INFINITY;
        mw_list_orders(cube, triple, cells);
        if (mirrors)
            mirror_orders(cells);
        for (size_t order = 0; order < MW_N_ORDERS; order++) {
            if (*cells[order] == UNLISTED && absent == MW_ABSENT_UNSAID && triple[0] < triple[1] &&
                triple[1] < triple[2])
                return mw_fail(
                    run, MW_BAD_DATA,
                    "%s lacks some triples, such as %s\"%.80s\", \"%.80s\" and \"%.80s\". "
                    "Say what they stand for with --absent zero or --absent missing",
                    cube->source, mirrors ? "" : "an order of ", labels[triple[0]],
                    labels[triple[1]], labels[triple[2]]);
            if (*cells[order] == UNLISTED)
                *cells[order] = absent == MW_ABSENT_ZERO ? 0 : NAN;
            low = fmin(low, *cells[order]);
            high = fmax(high, *cells[order]);
        }
        cube->is_symmetric &= !(high - low > 1e-9 * (fabs(low) + fabs(high)));
    } while (mw_next_sorted_triple(cube->n, triple));
    return MW_OK;
}

/* Whether each object's triple with itself is the largest of those that begin with it. */
static bool has_largest_diagonal(const mw_cube *cube)
{
    for (size_t i = 0; i < cube->n; i++) {
        const double own = *mw_cube_at(cube, i, i, i), *slice = mw_cube_at(cube, i, 0, 0);
        for (size_t cell = 0; cell < cube->n * cube->n; cell++)
            if (isnan(own) || slice[cell] > own)
                return false;
    }
    return true;
}

static mw_status settle_kind(mw_run *run, mw_cube *cube, bool are_counts)
{
    cube->kind = run->common->proximity;
    if (cube->kind != MW_PROXIMITY_UNSAID)
        return MW_OK;
    if (!are_counts && !has_largest_diagonal(cube))
        return mw_fail(run, MW_BAD_DATA,
                       "%s does not show whether large values mean alike, as counts do, or unlike. "
                       "Say which with --proximity similarity or --proximity dissimilarity",
                       cube->source);
    cube->kind = MW_SIMILARITY;
    return MW_OK;
}

/* In a table that lists each order, a label that only one way uses is likely a slip. */
static mw_status check_labels(mw_run *run, const mw_cube *cube, const mw_triads *triads,
                              mw_absent absent)
{
    const char *lone;
    MW_TRY(mw_name_lone_objects(run, triads, &lone));
    if (lone && absent == MW_ABSENT_UNSAID)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: the labels differ between the ways: only one of them has %.300s. Give "
                       "each object the same name in every way, or say what the triples that are "
                       "not listed stand for with --absent zero or --absent missing",
                       cube->source, lone);
    return mw_warn_of_lone_objects(run, lone);
}

static mw_status read_table(mw_run *run, const mw_data *data, const mw_triadic_options *options,
                            mw_cube *cube)
{
    const bool are_counts = names_counts(run, data);
    const mw_triad_rules rules = {.counts = are_counts && run->common->absent != MW_ABSENT_MISSING};
    mw_triads triads;
    MW_TRY(mw_read_triads(run, data, &rules, &triads));
    cube->objects = triads.objects;
    MW_TRY(mw_allocate_cube(run, cube));
    for (size_t cell = 0; cell < cube->n * cube->n * cube->n; cell++)
        cube->values[cell] = UNLISTED;
    for (const mw_triad *cell = triads.cells; cell < triads.cells + triads.n_cells; cell++)
        *mw_cube_at(cube, cell->object[0], cell->object[1], cell->object[2]) = cell->value;
    const mw_absent absent = triads.is_tally ? MW_ABSENT_ZERO : run->common->absent;
    const bool has_one_order = is_one_sided(cube);
    if (!has_one_order)
        MW_TRY(check_labels(run, cube, &triads, absent));
    mw_release(run, triads.cells);
    MW_TRY(
        settle_cells(run, cube, absent, has_one_order && options->asymmetry != MW_TRIADIC_SLIDE));
    return settle_kind(run, cube, are_counts || triads.is_tally);
}

mw_status mw_read_cube(mw_run *run, const mw_data *data, const mw_triadic_options *options,
                       mw_cube *cube)
{
    bool has_baskets = options->baskets;
    *cube = (mw_cube){.source = mw_source_name(data)};
    if (!has_baskets)
        MW_TRY(mw_holds_baskets(run, data, &has_baskets));
    MW_TRY(has_baskets ? mw_count_baskets(run, data, options->baskets, cube)
                       : read_table(run, data, options, cube));
    const char *kind = cube->kind == MW_SIMILARITY ? "similarity" : "dissimilarity";
    return mw_record_option(run, (mw_value){"proximity", MW_VALUE_TEXT, .text = kind});
}
