#include "io/read/xlsx/package.h"

#include "io/read/library.h"
#include "io/read/source.h"

#include <zip.h>

#define ZIP_FUNCTIONS(F)                                                                           \
    F(zip_open) F(zip_discard) F(zip_stat) F(zip_fopen) F(zip_fread) F(zip_fclose)

struct mw_package {
    struct {
        ZIP_FUNCTIONS(MW_FUNCTION_MEMBER)
    } call;
    zip_t *zip;
};

typedef struct part_source {
    mw_xml_source source;
    const mw_package *package;
    zip_file_t *file;
    size_t size, n_done;
} part_source;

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

static mw_status unpack(mw_xml_source *source, void *bytes, size_t size, size_t *n_read)
{
    part_source *part = (part_source *)source;
    const zip_int64_t count = part->package->call.zip_fread(part->file, bytes, size);
    if (count < 0 || (part->n_done += (size_t)count) > part->size)
        return mw_fail_damaged_workbook(source->walk->reader, "a part does not unpack");
    source->walk->share_read = (double)part->n_done / ((double)part->size + 1);
    *n_read = (size_t)count;
    return MW_OK;
}

static mw_status refuse(const mw_xml_walk *walk, const char *cause)
{
    return mw_fail_damaged_workbook(walk->reader, cause);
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
    part_source own = {{unpack, refuse, walk}, package, file, .size = about.size};
    const mw_status status = mw_walk_xml(&own.source);
    package->call.zip_fclose(file);
    return status;
}
