#include "io/read/xlsx/package.h"

#include "io/read/library.h"
#include "io/read/source.h"

#include <string.h>
#include <zip.h>

enum { PIECE_SIZE = 1 << 16 };

#define ZIP_FUNCTIONS(F)                                                                           \
    F(zip_open) F(zip_discard) F(zip_stat) F(zip_fopen) F(zip_fread) F(zip_fclose)

struct mw_package {
    struct {
        ZIP_FUNCTIONS(MW_FUNCTION_MEMBER)
    } call;
    zip_t *zip;
};

static void close_package(void *resource)
{
    const mw_package *package = resource;
    package->call.zip_discard(package->zip);
}

mw_status mw_open_package(mw_reader *reader, mw_package **opened)
{
    static const char *const names[] = {ZIP_FUNCTIONS(MW_FUNCTION_NAME)};
    mw_package *package;
    const char *path = NULL;
    MW_NEW(reader->run, package, 1);
    MW_TRY(mw_load_library(reader, MW_LIBZIP, (mw_labels){MW_COUNT(names), names}, &package->call));
    MW_TRY(mw_source_path(reader, &path));
    package->zip = package->call.zip_open(path, ZIP_RDONLY, NULL);
    if (!package->zip)
        return mw_fail_in_file(reader, "this zip file or workbook is truncated or damaged. Copy or "
                                       "download it again");
    *opened = package;
    return mw_source_defer(reader, close_package, package);
}

bool mw_package_has(const mw_package *package, const char *part)
{
    zip_stat_t about;
    return package->call.zip_stat(package->zip, part, ZIP_FL_NOCASE, &about) == 0;
}

static mw_status feed(const mw_package *package, zip_file_t *file, size_t size, mw_xml_walk *walk)
{
    mw_reader *reader = walk->reader;
    char *window = NULL;
    size_t n_done = 0, n_left = 0, capacity = 0;
    for (zip_int64_t count = 1; count > 0 && !walk->is_done;) {
        if (n_left > MW_MAX_FIELD_BYTES)
            return mw_fail_damaged_workbook(reader, "a text is longer than the limit of 16 MB");
        if (2 * n_left >= capacity) {
            capacity = 4 * n_left + PIECE_SIZE;
            MW_RESIZE(reader->run, window, capacity + 1);
        }
        count = package->call.zip_fread(file, window + n_left, capacity - n_left);
        n_done += (size_t)count;
        if (count < 0 || n_done > size)
            return mw_fail_damaged_workbook(reader, "a part does not unpack");
        walk->share_read = (double)n_done / ((double)size + 1);
        char *at = window, *end = window + n_left + count;
        *end = '\0';
        MW_TRY(mw_walk_plain_xml(walk, &at, end, count == 0));
        n_left = (size_t)(end - at);
        memmove(window, at, n_left);
        MW_TRY(mw_poll(reader->run));
    }
    mw_release(reader->run, window);
    return MW_OK;
}

mw_status mw_walk_part(const mw_package *package, const char *part, mw_xml_walk *walk)
{
    zip_stat_t about;
    if (package->call.zip_stat(package->zip, part, ZIP_FL_NOCASE, &about) != 0)
        return mw_fail_damaged_workbook(walk->reader, "a part is missing");
    MW_TRY(mw_check_unpacked_size(walk->reader, (double)about.comp_size, (double)about.size));
    zip_file_t *file = package->call.zip_fopen(package->zip, part, ZIP_FL_NOCASE);
    if (!file)
        return mw_fail_damaged_workbook(walk->reader, "a part does not unpack");
    walk->depth = 0;
    const mw_status status = feed(package, file, about.size, walk);
    package->call.zip_fclose(file);
    return status;
}
