#include "core/machine.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int mw_count_cores(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

size_t mw_physical_memory(void)
{
    return mw_times((size_t)sysconf(_SC_PHYS_PAGES), (size_t)sysconf(_SC_PAGESIZE));
}

static mw_kernel_set best_supported_kernels(void)
{
#if defined(__x86_64__)
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2"))
        return MW_KERNELS_PORTABLE;
    if (!__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512bw") ||
        !__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512vpopcntdq"))
        return MW_KERNELS_AVX2;
    return MW_KERNELS_AVX512;
#else
    return MW_KERNELS_PORTABLE;
#endif
}

mw_kernel_set mw_detect_kernels(void)
{
    const mw_kernel_set best = best_supported_kernels();
    const char *cap = getenv("MANYWAY_KERNELS");
    if (cap && strcmp(cap, "portable") == 0)
        return MW_KERNELS_PORTABLE;
    if (cap && strcmp(cap, "avx2") == 0)
        return MW_MIN(best, MW_KERNELS_AVX2);
    return best;
}
