#include "commands.h"

#include <malloc.h>

/* By default glibc hands a few freed megabytes back to the kernel at once, and an iteration that
 * rewinds its scratch then spends longer on page faults than on its work. */
static void keep_freed_memory(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
}

int main(int n_words, char **words)
{
    keep_freed_memory();
    return run_command((mw_labels){(size_t)n_words - 1, (const char *const *)words + 1},
                       compute_result);
}
