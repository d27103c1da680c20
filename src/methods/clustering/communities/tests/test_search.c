/* The library's own forms of data, and the search against brute force. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#include "methods/clustering/communities/communities.h"
#include "methods/clustering/communities/rewire.h"

enum { N = 8, M = 14 };

typedef struct small_graph {
    int32_t from[M], to[M];
    double weights[M];
} small_graph;

static double modularity_of(const small_graph *g, const int *cluster)
{
    double total = 0.0, inside = 0.0, volume[N] = {0};
    for (int e = 0; e < M; e++) {
        total += g->weights[e];
        inside += cluster[g->from[e]] == cluster[g->to[e]] ? g->weights[e] : 0.0;
        volume[cluster[g->from[e]]] += g->weights[e];
        volume[cluster[g->to[e]]] += g->weights[e];
    }
    double modularity = inside / total;
    for (int c = 0; c < N; c++)
        modularity -= pow(volume[c] / (2.0 * total), 2.0);
    return modularity;
}

static double best_by_brute_force(const small_graph *g, int *cluster, int v, int n_clusters)
{
    if (v == N)
        return modularity_of(g, cluster);
    double best = -1.0;
    for (cluster[v] = 0; cluster[v] <= n_clusters; cluster[v]++)
        best =
            fmax(best, best_by_brute_force(g, cluster, v + 1, MW_MAX(n_clusters, cluster[v] + 1)));
    return best;
}

static double fit(const mw_data *data)
{
    mw_communities_options options = mw_communities_defaults();
    options.ensemble_size = (mw_maybe_integer){true, 16};
    options.common.threads = (mw_maybe_integer){true, 1};
    mw_result *result;
    mw_error error;
    if (mw_communities(data, &options, NULL, &result, &error) != MW_OK)
        fail_msg("%s", error.message);
    const double modularity = mw_result_statistic(result, "modularity");
    mw_result_free(result);
    return modularity;
}

static void every_form_reaches_the_optimum(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 30; seed++) {
        mw_random random = mw_random_from_seed(seed);
        small_graph g;
        double matrix[N * N] = {0};
        for (int e = 0; e < M; e++) {
            g.from[e] = (int32_t)mw_random_below(&random, N);
            g.to[e] = (int32_t)mw_random_below(&random, N);
            g.weights[e] = mw_random_uniform(&random);
            matrix[g.from[e] * N + g.to[e]] += g.weights[e];
            matrix[g.to[e] * N + g.from[e]] = matrix[g.from[e] * N + g.to[e]];
        }
        int64_t row_start[N + 1] = {0};
        int32_t column[N * N];
        for (int cell = 0; cell < N * N; cell++) {
            column[cell] = cell % N;
            row_start[cell / N + 1] = cell + 1;
        }
        const mw_data forms[] = {
            {.kind = MW_GRAPH, .graph = {N, M, g.from, g.to, .weights = g.weights}},
            {.kind = MW_SPARSE, .sparse = {N, N, row_start, column, .values = matrix}},
            {.kind = MW_ARRAY, .array = {2, {N, N}, {N, 1}, .values = matrix}},
        };
        const double best = best_by_brute_force(&g, (int[N]){0}, 0, 0);
        for (size_t i = 0; i < MW_COUNT(forms); i++)
            assert_true(fabs(fit(&forms[i]) - best) < 1e-12);
    }
}

static void expect_refusal(mw_graph graph, const char *cause)
{
    const mw_communities_options options = mw_communities_defaults();
    mw_result *result;
    mw_error error;
    const mw_data data = {.kind = MW_GRAPH, .graph = graph};
    assert_int_equal(mw_communities(&data, &options, NULL, &result, &error), MW_BAD_DATA);
    assert_non_null(strstr(error.message, cause));
}

static void bad_graphs_are_refused(void **state)
{
    (void)state;
    const int32_t from[] = {0, 1}, to[] = {1, 2};
    expect_refusal((mw_graph){.n_vertices = 3}, "no edges");
    expect_refusal((mw_graph){2, 2, from, .to = to}, "edge 2 joins 1 and 2");
    expect_refusal((mw_graph){3, 2, from, to, .weights = (double[]){1, -1}},
                   "\"2\" and \"3\" is -1");
    expect_refusal((mw_graph){3, 2, from, to, .weights = (double[]){NAN, 1}}, "finite");
}

enum { SIDE = 20, LINKS = 3 * SIDE };

static mw_status check_rewiring(mw_run *run, void *keeps_sides)
{
    int32_t from[LINKS], to[LINKS];
    for (int e = 0; e < LINKS; e++) {
        from[e] = e / 3;
        to[e] = SIDE + (e / 3 + e % 3) % SIDE;
    }
    mw_graph random;
    MW_TRY(mw_rewire(run, &(mw_graph){(size_t)2 * SIDE, LINKS, from, .to = to},
                     *(bool *)keeps_sides, &random));
    bool is_joined[2 * SIDE][2 * SIDE] = {{false}};
    int degree[2 * SIDE] = {0}, n_across = 0, n_kept = 0;
    for (int e = 0; e < LINKS; e++) {
        const int32_t a = random.from[e], b = random.to[e];
        assert_true(a != b && !is_joined[a][b]);
        is_joined[a][b] = is_joined[b][a] = true;
        degree[a]++;
        degree[b]++;
        n_across += (a < SIDE) != (b < SIDE);
    }
    for (int e = 0; e < LINKS; e++) {
        assert_true(degree[from[e]] == 3 && degree[to[e]] == 3);
        n_kept += is_joined[from[e]][to[e]];
    }
    assert_true(n_kept < LINKS / 3);
    assert_int_equal(n_across == LINKS, *(bool *)keeps_sides);
    return MW_OK;
}

static void rewiring_keeps_degrees_and_makes_no_loop_or_repeat(void **state)
{
    (void)state;
    mw_error error;
    assert_int_equal(mw_with_run(NULL, NULL, &error, check_rewiring, &(bool){true}), MW_OK);
    assert_int_equal(mw_with_run(NULL, NULL, &error, check_rewiring, &(bool){false}), MW_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_reaches_the_optimum),
        cmocka_unit_test(bad_graphs_are_refused),
        cmocka_unit_test(rewiring_keeps_degrees_and_makes_no_loop_or_repeat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
