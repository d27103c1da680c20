#include "methods/scaling/triadic/two_way.h"

#include "methods/scaling/stress/output.h"
#include "numeric/procrustes.h"

/* The least congruence at which Nakayama (2014) calls two dimensions consistent. */
static const double CONSISTENT = 0.9;

/* With fewer objects, the triples do not settle the parts of their pairs. */
enum { FEWEST_FOR_PARTS = 5 };

/* The mean over the third object or, with `uses_repeats`, over (i, i, j) and (i, j, j). */
static void collapse(const mw_cube *cube, bool uses_repeats, double *pairs)
{
    for (size_t i = 0; i < cube->n; i++)
        for (size_t j = 0; j < i; j++) {
            double sum = 0, count = 0;
            for (size_t k = 0; k < cube->n; k++) {
                const double value = *mw_cube_at(cube, i, j, k);
                if (!isnan(value) && (!uses_repeats || k == i || k == j)) {
                    sum += value;
                    count++;
                }
            }
            pairs[i * cube->n + j] = count > 0 ? sum / count : NAN;
        }
}

/* Each pair's mean squared disparity in its triples of different objects, in both triangles. */
static mw_status average_squares(mw_run *run, const mw_shepard *shepard, double *pairs)
{
    const mw_scaling *s = shepard->scaling;
    const size_t n = mw_count_objects(s);
    double *counts;
    MW_NEW(run, counts, n * n);
    for (size_t cell = 0; cell < s->n_cells; cell++) {
        const uint16_t *members = s->members + 3 * cell;
        const double square = shepard->disparities[cell] * shepard->disparities[cell];
        if (members[0] == members[1] || members[1] == members[2] || members[0] == members[2])
            continue;
        for (size_t m = 0; m < 3; m++) {
            const size_t i = members[m], j = members[(m + 1) % 3];
            pairs[j * n + i] = pairs[i * n + j] += square;
            counts[j * n + i] = ++counts[i * n + j];
        }
    }
    for (size_t cell = 0; cell < n * n; cell++)
        pairs[cell] = counts[cell] > 0 ? pairs[cell] / counts[cell] : NAN;
    return MW_OK;
}

/* The parts a that best give the squared disparities as a(i,j) + a(j,k) + a(i,k), but for a scale
 * and a constant. A pair's mean alone would also tell how far its objects lie from all others. */
static mw_status split_into_pairs(mw_run *run, const mw_shepard *shepard, double *pairs)
{
    const size_t n = mw_count_objects(shepard->scaling);
    double *remoteness;
    MW_NEW(run, remoteness, n);
    MW_TRY(average_squares(run, shepard, pairs));
    for (size_t i = 0; i < n; i++) {
        double sum = 0, count = 0;
        for (size_t j = 0; j < n; j++)
            if (!isnan(pairs[i * n + j])) {
                sum += pairs[i * n + j];
                count++;
            }
        remoteness[i] = sum / fmax(count, 1) * (double)(n - 1) / (double)(2 * n - 6);
    }
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++)
            pairs[i * n + j] -= remoteness[i] + remoteness[j];
    return MW_OK;
}

static bool do_pairs_differ(const double *pairs, size_t n)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++) {
            low = fmin(low, pairs[i * n + j]);
            high = fmax(high, pairs[i * n + j]);
        }
    return high - low > 1e-9 * fabs(high);
}

/* Tucker's, of one dimension of two centred maps; 0 if it is flat in either. */
static double congruence_of(mw_matrix a, mw_matrix b, size_t t)
{
    double aa = 0, ab = 0, bb = 0;
    for (size_t i = 0; i < a.n_rows; i++) {
        aa += mw_row(a, i)[t] * mw_row(a, i)[t];
        ab += mw_row(a, i)[t] * mw_row(b, i)[t];
        bb += mw_row(b, i)[t] * mw_row(b, i)[t];
    }
    return aa * bb > 0 ? ab / sqrt(aa * bb) : 0;
}

static mw_status add_congruences(mw_run *run, mw_matrix triadic, mw_matrix two_way,
                                 mw_map_health health)
{
    const size_t dims = triadic.n_columns;
    double congruences[MW_MOST_DIMS] = {0};
    size_t least = 0;
    mw_labels axes;
    MW_TRY(mw_numbered_labels(run, "dim", dims, &axes));
    for (size_t t = 0; t < dims; t++) {
        congruences[t] = congruence_of(triadic, two_way, t);
        least = congruences[t] < congruences[least] ? t : least;
    }
    MW_TRY(mw_begin_labelled_table(run, "congruence", axes));
    MW_TRY(mw_add_column(run, "congruence", congruences, 1));
    MW_TRY(mw_add_number(run, "congruence", congruences[least]));
    if (congruences[least] >= CONSISTENT)
        return mw_add_finding(run,
                              "The triads add little: every dimension agrees with the map of the "
                              "pairs, at a congruence of %.3f or more.",
                              congruences[least]);
    if (health != MW_SOUND)
        return mw_add_finding(run,
                              "The pairs alone do not settle a map, so the low congruence with "
                              "theirs, %.3f, says little.",
                              congruences[least]);
    return mw_add_finding(run,
                          "The triads show something that the pairs do not: dimension %zu has a "
                          "congruence of only %.3f with the map of the pairs.",
                          least + 1, congruences[least]);
}

/* Two rows for each object: its place on either map. */
static mw_status add_links(mw_run *run, mw_matrix triadic, mw_matrix two_way)
{
    const size_t n = triadic.n_rows, dims = triadic.n_columns;
    mw_matrix ends;
    int32_t *series;
    MW_TRY(mw_scratch_matrix(run, n, 2 * dims, &ends));
    MW_NEW(run, series, 2 * n);
    mw_copy_matrix(triadic, mw_columns(ends, 0, dims));
    mw_copy_matrix(two_way, mw_columns(ends, dims, 2 * dims));
    for (size_t row = 0; row < 2 * n; row++)
        series[row] = (int32_t)(row / 2);
    MW_TRY(mw_begin_table(run, "links", 2 * n));
    MW_TRY(mw_add_integer_column(run, "series", series, 1));
    return mw_add_matrix(run, "dim", ends.values, dims);
}

static mw_status add_views(mw_run *run, size_t dims)
{
    static const char *const tables[] = {"components-1", "two-way", "links"};
    MW_TRY(mw_add_view(
        run,
        &(mw_view){.kind = "map",
                   .title = "The maps of triples and of pairs",
                   .caption = "A line joins each object's two places. Long lines show where "
                              "the triads tell another story than the pairs.",
                   .tables = {dims > 1 ? 3 : 2, tables},
                   .settings = MW_SETTINGS(MW_MAP_AXES(dims), {"sets", .text = "Triples,Pairs"},
                                           {"labelled-set", .text = "Triples"},
                                           {"curves", .text = dims > 1 ? "links" : NULL},
                                           {"wide", .text = "true"})}));
    return mw_add_view(
        run, &(mw_view){.kind = "bars",
                        .title = "Congruence with the map of the pairs",
                        .caption = "A dimension below 0.9 is one that the pairs do not show.",
                        .tables = MW_LABELS_OF("congruence"),
                        .settings = MW_SETTINGS({"rule-x", .text = "0.9"},
                                                {"x-title", .text = "Congruence"})});
}

mw_status mw_compare_with_pairs(mw_run *run, const mw_cube *cube, bool has_repeats,
                                const mw_map *triadic, int iterations)
{
    const mw_matrix target = mw_rows(triadic->points, 0, cube->n);
    const bool is_small = cube->n < FEWEST_FOR_PARTS, splits = !has_repeats && !is_small;
    const bool uses_repeats = has_repeats && (cube->is_symmetric || !is_small);
    mw_scaling s = *triadic->shepard.scaling;
    double *pairs;
    MW_NEW(run, pairs, cube->n * cube->n);
    if (splits)
        MW_TRY(split_into_pairs(run, &triadic->shepard, pairs));
    else
        collapse(cube, uses_repeats, pairs);
    if (!do_pairs_differ(pairs, cube->n))
        return mw_warn(run, "All pairs have the same proximity, so only the triads give a map.");
    s.kind = splits ? MW_DISSIMILARITY : s.kind;
    s.slides = false;
    mw_map map;
    mw_map_health health;
    mw_procrustes match;
    mw_matrix matched;
    MW_TRY(mw_rank_pairs(run, &s, pairs, NULL));
    MW_TRY(mw_fit_map(run, &s, target.n_columns, iterations, &map));
    MW_TRY(mw_warn_of_degeneracy(run, &map, "The map of the pairs", &health));
    MW_TRY(mw_fit_procrustes(run, map.points, target, false, &match));
    MW_TRY(mw_scratch_matrix(run, cube->n, target.n_columns, &matched));
    mw_apply_procrustes(&match, map.points, matched);

    MW_TRY(mw_begin_mode_table(run, "two-way", &cube->objects));
    MW_TRY(mw_add_matrix(run, "dim", matched.values, matched.n_columns));
    MW_TRY(mw_add_number(run, "two_way_stress", map.stress.value[MW_STRESS_2]));
    MW_TRY(add_congruences(run, target, matched, health));
    MW_TRY(mw_add_procedure(run,
                            "The pairs, %s, were scaled likewise, and their map was matched by "
                            "Procrustes rotation.",
                            uses_repeats ? "as the table gives them"
                            : splits     ? "taken as the additive parts of the triples"
                                         : "averaged over the third object"));
    MW_TRY(add_links(run, target, matched));
    return add_views(run, target.n_columns);
}
