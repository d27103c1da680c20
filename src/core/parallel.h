/* Loops over fixed blocks. A block's bounds never depend on the number of threads, so neither do
 * the result's bits, provided that blocks write to separate places. Loops may nest, also inside
 * tasks: idle threads join whichever loop has blocks left. */
#pragma once

#include "core/run.h"

/* Works on elements `begin` to `end` - 1. Its run's scratch memory is freed when it returns, and
 * its random stream is unset: branch one from the enclosing run's. */
typedef mw_status (*mw_block_work)(mw_run *run, void *argument, size_t begin, size_t end);

/* Make a block 20 microseconds of work or more. If blocks fail, the first one's error is returned.
 */
mw_status mw_parallel_for(mw_run *run, size_t count, size_t block_size, mw_block_work work,
                          void *argument);

/* Adds its elements' share to `sums`, which start at zero. */
typedef mw_status (*mw_block_sum)(mw_run *run, void *argument, size_t begin, size_t end,
                                  double *sums);

/* Sets `sums` to the total of the blocks' own, added in order. All blocks' sums are held at once.
 */
mw_status mw_parallel_sum(mw_run *run, size_t count, size_t block_size, mw_block_sum work,
                          void *argument, size_t n_sums, double *sums);

static inline size_t mw_count_blocks(size_t count, size_t block_size)
{
    return (count + block_size - 1) / block_size;
}
