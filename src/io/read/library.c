#include "io/read/library.h"

#include <dlfcn.h>
#include <string.h>

bool mw_find_functions(const char *file_name, mw_labels names, void *functions)
{
    void *library = dlopen(file_name, RTLD_LAZY | RTLD_LOCAL);
    for (size_t i = 0; i < names.count; i++) {
        void *function = library ? dlsym(library, names.text[i]) : NULL;
        if (!function)
            return false;
        memcpy((char *)functions + i * sizeof function, &function, sizeof function);
    }
    return true;
}

mw_status mw_load_library(mw_reader *reader, const char *file_name, mw_labels names,
                          void *functions)
{
    if (mw_find_functions(file_name, names, functions))
        return MW_OK;
    return mw_fail(reader->run, MW_FILE_ERROR,
                   "%s needs the library %s, which cannot be loaded (%s). Install it, or save the "
                   "data as CSV",
                   reader->name, file_name, dlerror());
}
