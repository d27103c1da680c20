/* The pieces that clustering methods share, against brute force and planted truths. */
#include "methods/clustering/centres/exchange.h"
#include "methods/clustering/centres/search.h"
#include "methods/clustering/tree/tree.h"
#include "numeric/sampling.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { N = 40 };

static mw_status random_partition(mw_run *run, size_t n_clusters, mw_partition *partition)
{
    MW_TRY(mw_new_partition(run, N, n_clusters, partition));
    for (size_t i = 0; i < N; i++)
        partition->cluster[i] = (int32_t)(i % n_clusters);
    mw_random_shuffle(&run->random, partition->cluster, N);
    return MW_OK;
}

static mw_status rand_index_counts_pairs(mw_run *run, void *unused)
{
    (void)unused;
    mw_partition a, b;
    MW_TRY(random_partition(run, 3, &a));
    MW_TRY(random_partition(run, 5, &b));
    double pairs[2][2] = {0};
    for (size_t i = 0; i < N; i++)
        for (size_t h = 0; h < i; h++)
            pairs[a.cluster[i] == a.cluster[h]][b.cluster[i] == b.cluster[h]]++;
    const double expected = 2 * (pairs[0][0] * pairs[1][1] - pairs[0][1] * pairs[1][0]) /
                            ((pairs[0][0] + pairs[0][1]) * (pairs[0][1] + pairs[1][1]) +
                             (pairs[0][0] + pairs[1][0]) * (pairs[1][0] + pairs[1][1]));
    mw_agreement agreement = {.jaccard = (double[3]){0}, .match = (int32_t[3]){0}};
    MW_TRY(mw_compare_partitions(run, &a, &b, NULL, &agreement));
    assert_true(fabs(agreement.adjusted_rand - expected) < 1e-12);
    MW_TRY(mw_compare_partitions(run, &a, &a, NULL, &agreement));
    assert_true(agreement.adjusted_rand == 1 && agreement.jaccard[2] == 1);
    return MW_OK;
}

/* Every height is the same, so only the order of the joins can decide. */
static mw_status cuts_undo_the_last_joins(mw_run *run, void *unused)
{
    (void)unused;
    mw_join joins[N - 1];
    int32_t owner[N];
    for (int32_t m = 0; m < N - 1; m++)
        joins[m] = (mw_join){N - 1 - m, (int32_t)mw_random_below(&run->random, N - 1 - m), 1};
    mw_tree tree;
    MW_TRY(mw_tree_of_joins(run, N, joins, &tree));
    for (int32_t k = 1; k <= N; k++) {
        mw_partition cut;
        MW_TRY(mw_new_partition(run, N, k, &cut));
        MW_TRY(mw_cut_tree(run, &tree, &cut));
        for (int32_t i = 0; i < N; i++) {
            owner[i] = i < k ? i : owner[joins[N - 1 - i].b];
            assert_in_range(cut.cluster[i], 0, k - 1);
            for (int32_t h = 0; h < i; h++)
                assert_true((owner[h] == owner[i]) == (cut.cluster[h] == cut.cluster[i]));
        }
    }
    return MW_OK;
}

static mw_status no_single_move_beats_the_exchange(mw_run *run, void *unused)
{
    (void)unused;
    double values[N * 3], masses[N];
    mw_random_normals(&run->random, values, MW_COUNT(values));
    for (size_t i = 0; i < N; i++)
        masses[i] = 0.1 + mw_random_uniform(&run->random);
    const mw_points points = {mw_matrix_view(values, N, 3), masses};
    for (int is_log = 0; is_log < 2; is_log++) {
        const mw_criterion criterion = {is_log, 1.5};
        mw_partition partition;
        mw_iteration outcome = {.limit = 100};
        MW_TRY(random_partition(run, 3, &partition));
        MW_TRY(mw_exchange(run, &points, criterion, &partition, &outcome));
        for (size_t step = 0; step < 3 * N; step++) {
            mw_centres moved;
            partition.cluster[step / 3] = (partition.cluster[step / 3] + 1) % 3;
            MW_TRY(mw_find_centres(run, &points, &partition, &moved));
            assert_false(mw_criterion_of(criterion, &moved) < outcome.loss - 1e-9);
        }
    }
    return MW_OK;
}

/* The last cluster has three points, which a sample is likely to miss. */
static mw_status one_start_finds_planted_clusters(mw_run *run, void *unused)
{
    (void)unused;
    enum { ROWS = 30000, K = 13 };
    mw_points points = {0};
    mw_partition planted, found;
    MW_TRY(mw_scratch_matrix(run, ROWS, 2, &points.rows));
    MW_TRY(mw_new_partition(run, ROWS, K, &planted));
    MW_TRY(mw_new_partition(run, ROWS, K, &found));
    mw_random_normals(&run->random, points.rows.values, 2 * ROWS);
    for (size_t i = 0; i < ROWS; i++) {
        const int32_t k = planted.cluster[i] = i < 3 ? K - 1 : (int32_t)(i % (K - 1));
        const int32_t line = k / 4;
        mw_row(points.rows, i)[0] += 12.0 * (k % 4);
        mw_row(points.rows, i)[1] += i < 3 ? 200 : 12.0 * line;
    }
    mw_centres truth;
    mw_iteration outcome = {.limit = 300};
    MW_TRY(mw_find_centres(run, &points, &planted, &truth));
    MW_TRY(mw_start_kmeans(run, &points, &found, &outcome));
    assert_true(outcome.loss <= truth.loss * (1 + 1e-9));
    return MW_OK;
}

static void on_many_seeds(void **state)
{
    mw_status (*const *check)(mw_run *, void *) = *state;
    for (int seed = 1; seed <= 5; seed++) {
        mw_error error;
        const mw_common_options common = {.seed = seed, .threads = {true, 1}};
        assert_int_equal(mw_with_run(&common, NULL, &error, *check, NULL), MW_OK);
    }
}

#define PROPERTY(check)                                                                            \
    {                                                                                              \
#check, on_many_seeds, .initial_state = (mw_status(*[])(mw_run *, void *))                 \
        {                                                                                          \
            check                                                                                  \
        }                                                                                          \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROPERTY(rand_index_counts_pairs),
        PROPERTY(cuts_undo_the_last_joins),
        PROPERTY(no_single_move_beats_the_exchange),
        PROPERTY(one_start_finds_planted_clusters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
