/* The tuned steps against the paper's equations, written out plainly in double precision. */
#include "methods/multiway/tsom/epoch.h"
#include "methods/multiway/tsom/groups.h"
#include "numeric/sampling.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Of the spread of a point's distances over the nodes. */
static const double NEAR_TIE = 1e-3;

typedef struct trial {
    size_t extent[3]; /* the third is 1 for two modes */
    mw_grid grids[3];
    double share_missing;
} trial;

typedef struct tally {
    size_t n_points, n_different;
} tally;

static double gaussian(mw_grid grid, size_t a, size_t b, double sigma)
{
    const int w = grid.width;
    const double dx = mw_tsom_coordinate((int)a % w, w) - mw_tsom_coordinate((int)b % w, w);
    const double dy =
        mw_tsom_coordinate((int)a / w, grid.height) - mw_tsom_coordinate((int)b / w, grid.height);
    return exp(-(dx * dx + dy * dy) / (2.0 * sigma * sigma));
}

static mw_status plain_r(mw_run *run, const mw_tsom_map *map, double sigma, mw_matrix *r)
{
    MW_TRY(mw_scratch_matrix(run, mw_tsom_count_nodes(map->grid), map->n_points, r));
    for (size_t l = 0; l < r->n_rows; l++) {
        double sum = 0.0;
        for (size_t i = 0; i < map->n_points; i++)
            sum += mw_row(*r, l)[i] = gaussian(map->grid, l, (size_t)map->winners[i], sigma);
        for (size_t i = 0; i < map->n_points; i++)
            mw_row(*r, l)[i] /= sum;
    }
    return MW_OK;
}

static mw_status kronecker(mw_run *run, mw_matrix a, mw_matrix b, mw_matrix *product)
{
    MW_TRY(mw_scratch_matrix(run, a.n_rows * b.n_rows, a.n_columns * b.n_columns, product));
    for (size_t i = 0; i < product->n_rows; i++)
        for (size_t j = 0; j < product->n_columns; j++)
            mw_row(*product, i)[j] =
                mw_row(a, i / b.n_rows)[j / b.n_columns] * mw_row(b, i % b.n_rows)[j % b.n_columns];
    return MW_OK;
}

/* One plane, with a row for each level of `mode`, and the other two modes in their cyclic order. */
static mw_status unfold(mw_run *run, const mw_tsom_cube *x, size_t plane, int mode, mw_matrix *rows)
{
    const size_t *n = x->extent;
    const int second = (mode + 1) % 3, third = (mode + 2) % 3;
    MW_TRY(mw_scratch_matrix(run, n[mode], n[second] * n[third], rows));
    for (size_t cell = 0; cell < n[0] * n[1] * n[2]; cell++) {
        const size_t at[] = {cell / (n[1] * n[2]), cell / n[2] % n[1], cell % n[2]};
        const size_t place = ((at[0] * x->n_planes + plane) * n[1] + at[1]) * n[2] + at[2];
        mw_row(*rows, at[mode])[at[second] * n[third] + at[third]] =
            plane < x->n_planes ? x->values[place] : 1.0;
    }
    return MW_OK;
}

static void judge(const double *distances, size_t n_nodes, int32_t winner, tally *so_far)
{
    double least = INFINITY, most = -INFINITY;
    for (size_t l = 0; l < n_nodes; l++) {
        least = fmin(least, distances[l]);
        most = fmax(most, distances[l]);
    }
    assert_true(distances[winner] - least <= NEAR_TIE * (most - least));
    so_far->n_points++;
    so_far->n_different += distances[winner] - least > 1e-3 * NEAR_TIE * (most - least);
}

/* Equations 3 to 7 for one mode. For complete data every weight in `u[1]` and `w[1]` is 1. */
static mw_status check_mode(mw_run *run, const mw_tsom_cube *x, const mw_matrix *r, int mode,
                            const int32_t *winners, tally *so_far)
{
    mw_matrix others, u[2], w[2];
    MW_TRY(kronecker(run, r[(mode + 1) % 3], r[(mode + 2) % 3], &others));
    for (size_t plane = 0; plane < 2; plane++) {
        mw_matrix rows;
        MW_TRY(unfold(run, x, plane, mode, &rows));
        MW_TRY(mw_scratch_matrix(run, rows.n_rows, others.n_rows, &u[plane]));
        MW_TRY(mw_scratch_matrix(run, r[mode].n_rows, others.n_rows, &w[plane]));
        mw_multiply(MW_A_BT, rows, others, u[plane]);
        mw_multiply(MW_A_B, r[mode], u[plane], w[plane]);
    }
    for (size_t i = 0; i < x->extent[mode]; i++) {
        double *distances;
        MW_NEW(run, distances, w->n_rows);
        for (size_t l = 0; l < w->n_rows; l++)
            for (size_t m = 0; m < w->n_columns; m++) {
                const double weight = mw_row(u[1], i)[m];
                const double gap =
                    mw_row(u[0], i)[m] / weight - mw_row(w[0], l)[m] / mw_row(w[1], l)[m];
                distances[l] += weight > 0.0 ? weight * gap * gap : 0.0;
            }
        judge(distances, w->n_rows, winners[i], so_far);
    }
    return MW_OK;
}

/* Two planted dimensions and noise. */
static mw_status make_data(mw_run *run, const trial *t, mw_tsom_cube *x)
{
    *x = (mw_tsom_cube){t->share_missing > 0.0 ? 2 : 1, t->extent[2] > 1 ? 3 : 2,
                        .extent = {t->extent[0], t->extent[1], t->extent[2]}};
    MW_TRY(mw_tsom_allocate(run, x));
    const size_t n_cells = t->extent[1] * t->extent[2];
    for (size_t i = 0; i < t->extent[0]; i++) {
        const double a = mw_random_normal(&run->random), b = mw_random_normal(&run->random);
        float *row = mw_float_row(mw_tsom_rows(x), i);
        for (size_t c = 0; c < n_cells; c++) {
            const bool observed = mw_random_uniform(&run->random) > t->share_missing;
            const double value =
                a * sin((double)c) + b * cos(3.0 * (double)c) + mw_random_normal(&run->random);
            row[c] = observed ? (float)value : 0.0F;
            if (x->n_planes == 2)
                row[n_cells + c] = observed;
        }
    }
    return MW_OK;
}

static mw_status follow_epochs(mw_run *run, void *argument)
{
    const trial *t = argument;
    const mw_tsom_options schedule = {.epochs = 8, .sigma_start = 2.0, .sigma_end = 0.1};
    mw_tsom_cube x;
    mw_tsom_map maps[3];
    tally so_far = {0};
    MW_TRY(make_data(run, t, &x));
    for (int mode = 0; mode < 3; mode++) {
        maps[mode] = (mw_tsom_map){t->grids[mode], t->extent[mode], NULL};
        MW_NEW(run, maps[mode].winners, t->extent[mode]);
        mw_tsom_scatter(&run->random, &maps[mode]);
    }
    for (int epoch = 0; epoch < schedule.epochs; epoch++) {
        const double sigma = mw_tsom_sigma(&schedule, epoch);
        mw_matrix r[3];
        for (int mode = 0; mode < 3; mode++)
            MW_TRY(plain_r(run, &maps[mode], sigma, &r[mode]));
        MW_TRY(mw_tsom_epoch(run, &x, maps, sigma));
        for (int mode = 0; mode < x.n_modes; mode++)
            MW_TRY(check_mode(run, &x, r, mode, maps[mode].winners, &so_far));
    }
    print_message("%zu of %zu winners differ\n", so_far.n_different, so_far.n_points);
    assert_true(so_far.n_different * 100 <= so_far.n_points);
    return MW_OK;
}

static void member_level_picks_the_same_winners(void **state)
{
    (void)state;
    trial trials[] = {
        {{70, 37, 1}, {{20, 20}, {12, 11}, {1, 1}}, 0.0},
        {{530, 9, 1}, {{7, 5}, {4, 6}, {1, 1}}, 0.0},
        {{65, 40, 1}, {{9, 1}, {1, 13}, {1, 1}}, 0.0},
        {{30, 110, 1}, {{6, 5}, {5, 4}, {1, 1}}, 0.0},
        {{90, 30, 1}, {{10, 9}, {8, 11}, {1, 1}}, 0.2},
        {{20, 11, 7}, {{5, 6}, {4, 5}, {4, 3}}, 0.0},
        {{40, 11, 7}, {{5, 6}, {4, 5}, {4, 3}}, 0.1},
    };
    mw_error error;
    for (size_t i = 0; i < MW_COUNT(trials); i++)
        assert_int_equal(mw_with_run(NULL, NULL, &error, follow_epochs, &trials[i]), MW_OK);
}

enum { N_MEMBERS = 120, N_GROUPS = 12, N_NODES = 42, N_GROUP_NODES = 30 };

/* Equation 8. */
static void plain_distributions(const mw_sets *sets, const mw_tsom_model *model,
                                double u[][N_NODES])
{
    const mw_tsom_map *map = model->maps;
    double sizes[N_GROUPS] = {0};
    for (size_t at = 0; at < sets->start[N_MEMBERS]; at++)
        sizes[sets->codes[at]]++;
    for (size_t i = 0; i < N_MEMBERS; i++) {
        double kernel[N_NODES], sum = 0.0;
        for (size_t l = 0; l < N_NODES; l++)
            sum += kernel[l] = gaussian(map->grid, l, (size_t)map->winners[i], model->sigma);
        for (size_t at = sets->start[i]; at < sets->start[i + 1]; at++)
            for (size_t l = 0; l < N_NODES; l++)
                u[sets->codes[at]][l] += kernel[l] / sum / sizes[sets->codes[at]];
    }
}

static mw_status follow_group_epochs(mw_run *run, void *unused)
{
    (void)unused;
    size_t start[N_MEMBERS + 1] = {0};
    int32_t codes[2 * N_MEMBERS], nodes[N_MEMBERS] = {0};
    for (size_t i = 0; i < N_MEMBERS; i++) { /* in none, one or two groups */
        start[i + 1] = start[i] + mw_random_below(&run->random, 3);
        for (size_t at = start[i]; at < start[i + 1]; at++)
            codes[at] = (int32_t)(at % N_GROUPS);
    }
    const mw_sets sets = {start, codes, .levels.count = N_GROUPS};
    const mw_tsom_model model = {.maps = {{{7, 6}, N_MEMBERS, nodes}}, .sigma = 0.2};
    mw_tsom_scatter(&run->random, model.maps);

    double u[N_GROUPS][N_NODES] = {0}, v[N_GROUP_NODES][N_NODES];
    mw_tsom_groups groups;
    tally so_far = {0};
    plain_distributions(&sets, &model, u);
    MW_TRY(mw_tsom_describe_groups(run, &sets, &model, (mw_grid){5, 6}, &groups));
    mw_tsom_scatter(&run->random, &groups.map);
    for (int epoch = 0; epoch < 8; epoch++) {
        const double sigma = 2.0 - 0.25 * epoch;
        mw_matrix r;
        MW_TRY(plain_r(run, &groups.map, sigma, &r));
        mw_multiply(MW_A_B, r, mw_matrix_view(*u, N_GROUPS, N_NODES),
                    mw_matrix_view(*v, N_GROUP_NODES, N_NODES)); /* equation 10 */
        MW_TRY(mw_tsom_group_epoch(run, sigma, &groups));
        for (size_t k = 0; k < N_GROUPS; k++) {
            double cross_entropies[N_GROUP_NODES] = {0}; /* equation 9 */
            for (size_t n = 0; n < N_GROUP_NODES; n++)
                for (size_t l = 0; l < N_NODES; l++)
                    cross_entropies[n] -= u[k][l] * log(v[n][l]);
            judge(cross_entropies, N_GROUP_NODES, groups.map.winners[k], &so_far);
        }
    }
    assert_int_equal(so_far.n_different, 0);
    return MW_OK;
}

static void group_level_picks_the_same_winners(void **state)
{
    (void)state;
    mw_error error;
    assert_int_equal(mw_with_run(NULL, NULL, &error, follow_group_epochs, NULL), MW_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(member_level_picks_the_same_winners),
        cmocka_unit_test(group_level_picks_the_same_winners),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
