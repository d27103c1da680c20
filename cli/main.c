#include "commands.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { PAGE = 4096, FIRST_HEAP = 15 << 20 };

/* A small analysis spends a fifth of its time on page faults. glibc keeps this block once it is
 * freed (see core/arena.c), and serves the next allocations from its huge pages. */
static void advise_huge_heap(void)
{
    char *volatile heap = malloc(FIRST_HEAP + PAGE);
    if (heap)
        madvise(heap + -(uintptr_t)heap % PAGE, FIRST_HEAP, MADV_HUGEPAGE);
    free(heap);
}

int main(int n_words, char **words)
{
    advise_huge_heap();
    return run_command((mw_labels){(size_t)n_words - 1, (const char *const *)words + 1},
                       compute_result);
}
