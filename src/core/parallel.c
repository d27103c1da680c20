#include "core/parallel.h"

#include "core/pool.h"

#include <string.h>

typedef struct block_loop {
    size_t count, block_size;
    mw_block_work work;
    void *argument;
} block_loop;

static mw_status work_on_block(mw_run *run, void *argument, size_t block)
{
    const block_loop *blocks = argument;
    const size_t begin = block * blocks->block_size;
    return blocks->work(run, blocks->argument, begin,
                        MW_MIN(blocks->count, begin + blocks->block_size));
}

mw_status mw_parallel_for(mw_run *run, size_t count, size_t block_size, mw_block_work work,
                          void *argument)
{
    block_loop blocks = {count, MW_MAX(block_size, 1), work, argument};
    mw_loop loop = {.n_steps = mw_count_blocks(count, blocks.block_size),
                    .step = work_on_block,
                    .argument = &blocks};
    return mw_run_loop(run, &loop);
}

typedef struct sum_loop {
    mw_block_sum work;
    void *argument;
    double *partial_sums;
    size_t stride;
} sum_loop;

static mw_status sum_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    const sum_loop *sum = argument;
    double *own = sum->partial_sums + run->step * sum->stride;
    memset(own, 0, sum->stride * sizeof *own);
    return sum->work(run, sum->argument, begin, end, own);
}

mw_status mw_parallel_sum(mw_run *run, size_t count, size_t block_size, mw_block_sum work,
                          void *argument, size_t n_sums, double *sums)
{
    /* Whole cache lines, so that threads do not share one. */
    const size_t line = MW_ALIGNMENT / sizeof(double);
    const size_t n_blocks = mw_count_blocks(count, MW_MAX(block_size, 1));
    sum_loop sum = {work, argument, NULL, mw_count_blocks(n_sums, line) * line};
    MW_NEW_UNSET(run, sum.partial_sums, mw_times(n_blocks, sum.stride));
    MW_TRY(mw_parallel_for(run, count, block_size, sum_block, &sum));
    memset(sums, 0, n_sums * sizeof *sums);
    for (size_t block = 0; block < n_blocks; block++)
        for (size_t i = 0; i < n_sums; i++)
            sums[i] += sum.partial_sums[block * sum.stride + i];
    mw_release(run, sum.partial_sums);
    return MW_OK;
}
