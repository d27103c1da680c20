/* Indexes the rows by feature, and works out which features can be drawn at the same time. */
#include "methods/prediction/fm/sweep.h"
#include "numeric/groups.h"

enum {
    LONG_ROW = 4,
    FEATURES_PER_TASK = 256,
    ENTRIES_PER_TASK = 4096,
    ALWAYS_COMMON = 16384, /* entries */
    NEVER_COMMON = 1024,
    COMMON_SHARE = 32,       /* of the rows */
    COMMON_PRODUCTS = 16384, /* of one batch, which every block of rows has to hold */
};

static mw_status index_by_feature(mw_run *run, mw_fm_chain *chain)
{
    const mw_fm_design *rows = &chain->rows;
    const size_t n_features = chain->features->count, n_entries = mw_fm_count_entries(rows);
    MW_NEW(run, chain->start, n_features + 2);
    /* The spare entries let the kernels look ahead without a check. */
    MW_NEW(run, chain->entry_row, n_entries + MW_FM_SPARE_ENTRIES);
    chain->entry_value = NULL;
    if (rows->values)
        MW_NEW_UNSET(run, chain->entry_value, n_entries);
    size_t *next = chain->start + 1;
    for (size_t entry = 0; entry < n_entries; entry++)
        next[rows->features[entry] + 1]++;
    mw_fm_accumulate(next, n_features);
    for (size_t i = 0; i < rows->n_rows; i++) {
        const mw_fm_row row = mw_fm_row_at(rows, i);
        for (size_t entry = 0; entry < row.length; entry++) {
            const size_t place = next[row.features[entry]]++;
            chain->entry_row[place] = (int32_t)i;
            if (row.values)
                chain->entry_value[place] = row.values[entry];
        }
    }
    return mw_poll(run);
}

/* The entries from which on a feature's rows are shared among the threads. Kept sums favour that,
 * since each thread then writes to its own rows only. */
static size_t least_common(const mw_fm_chain *chain)
{
    const size_t n_rows = chain->rows.n_rows;
    if (n_rows <= MW_FM_BLOCK_ROWS)
        return SIZE_MAX;
    return chain->sums ? MW_MIN(MW_MAX(n_rows / COMMON_SHARE, NEVER_COMMON), ALWAYS_COMMON)
                       : ALWAYS_COMMON;
}

/* Each feature takes the stage after the latest one that has touched any of its rows. A categorical
 * column thus makes one stage, whether it came in a table or in a sparse matrix. Each stage is
 * then split into its common features and the rest. */
static mw_status find_stages(mw_run *run, mw_fm_chain *chain, mw_buckets *stages)
{
    int32_t *stage_of, *first_free;
    MW_NEW(run, stage_of, chain->features->count);
    MW_NEW(run, first_free, chain->rows.n_rows);
    chain->n_stages = 0;
    for (size_t j = 0; j < chain->features->count; j++) {
        int32_t stage = -1;
        for (size_t entry = chain->start[j]; entry < chain->start[j + 1]; entry++)
            stage = MW_MAX(stage, first_free[chain->entry_row[entry]]);
        for (size_t entry = chain->start[j]; entry < chain->start[j + 1]; entry++)
            first_free[chain->entry_row[entry]] = stage + 1;
        stage_of[j] = 2 * stage + (chain->start[j + 1] - chain->start[j] < least_common(chain));
        chain->n_stages = MW_MAX(chain->n_stages, (size_t)(stage_of[j] + 1));
    }
    mw_release(run, first_free);
    return mw_sort_into_buckets(run, stage_of, chain->features->count, chain->n_stages, stages);
}

static bool is_full_task(const mw_fm_chain *chain, size_t stage, size_t n_features,
                         size_t n_entries)
{
    const size_t side = mw_fm_side(chain->model.rank);
    const bool fills_batches = n_features % MW_FM_BATCH == 0;
    if (stage % 2 == 0)
        return fills_batches || n_features * side * side >= COMMON_PRODUCTS;
    return n_features == FEATURES_PER_TASK ||
           n_entries >= (size_t)ENTRIES_PER_TASK * (fills_batches ? 1 : 4);
}

static mw_status cut_into_tasks(mw_run *run, mw_fm_chain *chain, const size_t *stage_start)
{
    MW_NEW(run, chain->first_task, chain->n_stages + 1);
    MW_NEW(run, chain->task_start, chain->features->count + 1);
    size_t n_tasks = 0;
    for (size_t stage = 0; stage < chain->n_stages; stage++) {
        size_t n_features = 0, n_entries = 0;
        for (size_t place = stage_start[stage]; place < stage_start[stage + 1]; place++) {
            const int32_t j = chain->order[place];
            n_features++;
            n_entries += chain->start[j + 1] - chain->start[j];
            if (place + 1 == stage_start[stage + 1] ||
                is_full_task(chain, stage, n_features, n_entries)) {
                chain->task_start[++n_tasks] = place + 1;
                n_features = n_entries = 0;
            }
        }
        chain->first_task[stage + 1] = n_tasks;
    }
    return MW_OK;
}

/* The length of the row that an entry lies in, on average, is what scoring anew would cost. */
static bool has_long_rows(const mw_fm_design *rows)
{
    double squares = 0;
    for (size_t i = 0; i < rows->n_rows; i++) {
        const double length = (double)mw_fm_row_at(rows, i).length;
        squares += length * length;
    }
    return squares > LONG_ROW * (double)mw_fm_count_entries(rows);
}

mw_status mw_fm_plan_sweeps(mw_run *run, mw_fm_chain *chain)
{
    mw_buckets stages;
    chain->scores = chain->sums = NULL;
    if (has_long_rows(&chain->rows)) {
        MW_NEW_UNSET(run, chain->scores, chain->rows.n_rows);
        MW_NEW_UNSET(run, chain->sums, mw_times(chain->rows.n_rows, chain->model.width));
    }
    MW_TRY(index_by_feature(run, chain));
    MW_TRY(find_stages(run, chain, &stages));
    chain->order = stages.member;
    return cut_into_tasks(run, chain, stages.start);
}
