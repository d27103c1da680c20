#include "methods/prediction/lda/subsets.h"

#include "core/parallel.h"

mw_status mw_lda_new_ladder(mw_run *run, size_t most, mw_lda_ladder *ladder)
{
    int32_t *items;
    ladder->most = most;
    MW_NEW(run, ladder->rungs, most + 1);
    MW_NEW_UNSET(run, items, most * (most + 1) / 2);
    for (size_t size = 0; size <= most; items += size++)
        ladder->rungs[size].items = items;
    return MW_OK;
}

static void merge(mw_lda_rung *rung, const mw_lda_rung *other)
{
    if (other->n_tried > 0 && (rung->n_tried == 0 || mw_lda_is_less(other->loss, rung->loss))) {
        rung->loss = other->loss;
        for (size_t i = 0; i < other->loss.size; i++)
            rung->items[i] = other->items[i];
    }
    rung->n_tried += other->n_tried;
    rung->error_sum += other->error_sum;
}

void mw_lda_offer(const mw_lda_ladder *ladder, const int32_t *items, mw_lda_loss loss)
{
    merge(&ladder->rungs[loss.size], &(mw_lda_rung){1, loss.error, loss, (int32_t *)items});
}

const mw_lda_rung *mw_lda_best_rung(const mw_lda_ladder *ladder)
{
    const mw_lda_rung *best = ladder->rungs;
    for (const mw_lda_rung *rung = best; rung <= ladder->rungs + ladder->most; rung++)
        if (rung->n_tried > 0 && (best->n_tried == 0 || mw_lda_is_less(rung->loss, best->loss)))
            best = rung;
    return best;
}

mw_status mw_lda_sort_items(mw_run *run, const mw_lda_rung *rung, mw_lda_list *sorted)
{
    int32_t *items;
    MW_NEW(run, items, rung->loss.size);
    for (size_t i = 0; i < rung->loss.size; i++) {
        size_t n_before = 0;
        for (size_t j = 0; j < rung->loss.size; j++)
            n_before += rung->items[j] < rung->items[i];
        items[n_before] = rung->items[i];
    }
    *sorted = (mw_lda_list){rung->loss.size, items};
    return MW_OK;
}

typedef struct walk {
    const mw_lda_family *family;
    const mw_lda_ladder *ladder;
    void *walker;
    int32_t *items;
    size_t n_visited;
} walk;

static mw_status visit(mw_run *run, walk *state, size_t size, int32_t item)
{
    const mw_lda_family *family = state->family;
    bool is_possible;
    mw_lda_loss loss;
    if (++state->n_visited % 16 == 0)
        MW_TRY(mw_poll(run));
    MW_TRY(family->extend(run, state->walker, size, item, &is_possible));
    if (!is_possible)
        return MW_OK;
    state->items[size++] = item;
    MW_TRY(family->judge(run, state->walker, size, &loss));
    loss.size = size;
    mw_lda_offer(state->ladder, state->items, loss);
    for (int32_t next = item + 1; size < state->ladder->most && (size_t)next < family->n_items;
         next++)
        MW_TRY(visit(run, state, size, next));
    return MW_OK;
}

typedef struct branches {
    const mw_lda_family *family;
    mw_lda_list stem; /* that every subset starts with */
    size_t block_size;
    mw_lda_ladder *ladders; /* for each block of next items */
} branches;

static bool contains(mw_lda_list list, size_t item)
{
    for (size_t i = 0; i < list.count; i++)
        if ((size_t)list.items[i] == item)
            return true;
    return false;
}

static mw_status try_branches(mw_run *run, void *argument, size_t begin, size_t end)
{
    const branches *job = argument;
    walk state = {job->family, &job->ladders[begin / job->block_size]};
    MW_NEW(run, state.items, state.ladder->most);
    MW_TRY(job->family->begin(run, job->family->problem, &state.walker));
    for (size_t size = 0; size < job->stem.count; size++)
        state.items[size] = job->stem.items[size];
    for (size_t item = begin; item < end; item++)
        if (!contains(job->stem, item))
            MW_TRY(visit(run, &state, job->stem.count, (int32_t)item));
    return MW_OK;
}

static mw_status try_up_to(mw_run *run, branches job, size_t most, const mw_lda_ladder *ladder)
{
    const size_t mark = mw_mark(run), n_items = job.family->n_items;
    const size_t n_blocks = mw_count_blocks(n_items, job.block_size);
    MW_NEW(run, job.ladders, n_blocks);
    for (size_t block = 0; block < n_blocks; block++)
        MW_TRY(mw_lda_new_ladder(run, most, &job.ladders[block]));
    MW_TRY(mw_parallel_for(run, n_items, job.block_size, try_branches, &job));
    for (size_t block = 0; block < n_blocks; block++)
        for (size_t size = 1; size <= most; size++)
            merge(&ladder->rungs[size], &job.ladders[block].rungs[size]);
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_lda_try_all(mw_run *run, const mw_lda_family *family, const mw_lda_ladder *ladder)
{
    if (ladder->most == 0 || family->n_items == 0)
        return MW_OK;
    const size_t block_size = family->n_items <= 8 ? 8 : 1 + family->n_items / 64;
    return try_up_to(run, (branches){family, .block_size = block_size}, ladder->most, ladder);
}

mw_status mw_lda_try_additions(mw_run *run, const mw_lda_family *family, mw_lda_list stem,
                               const mw_lda_ladder *ladder)
{
    if (stem.count == ladder->most)
        return MW_OK;
    const size_t block_size = 32 + family->n_items / 32; /* each block begins a walker */
    return try_up_to(run, (branches){family, stem, block_size}, stem.count + 1, ladder);
}
