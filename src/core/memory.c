#include "core/memory.h"

#include "core/machine.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/resource.h>

mw_status mw_check_memory(mw_run *run, double bytes, const char *format, ...)
{
    double available = (double)mw_physical_memory();
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        available = MW_MIN(available, (double)limit.rlim_cur);
    if (bytes <= available)
        return MW_OK;
    char subject[MW_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(subject, sizeof subject, format, arguments);
    va_end(arguments);
    return mw_fail(run, MW_NO_MEMORY,
                   "%s needs about %.0f MB of memory, and %.0f MB is available. Use fewer rows or "
                   "columns, or a machine with more memory",
                   subject, bytes / 1e6, available / 1e6);
}
