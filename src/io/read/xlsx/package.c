#include "io/read/xlsx/package.h"

#include "io/read/library.h"
#include "io/read/source.h"

#include <expat.h>
#include <string.h>
#include <zip.h>

enum { PIECE_SIZE = 1 << 15 };

#define ZIP_FUNCTIONS(F)                                                                           \
    F(zip_open) F(zip_discard) F(zip_stat) F(zip_fopen) F(zip_fread) F(zip_fclose)

struct mw_package {
    struct {
        ZIP_FUNCTIONS(MW_FUNCTION_MEMBER)
    } call;
    zip_t *zip;
};

typedef struct parse {
    mw_xml_walk *walk;
    XML_Parser parser;
    mw_status status;
    int depth;
} parse;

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

static inline const char *without_prefix(const char *name)
{
    for (const char *at = name; *at; at++)
        if (*at == ':')
            return at + 1;
    return name;
}

const char *mw_xml_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(without_prefix(*attributes), name) == 0)
            return attributes[1];
    return "";
}

mw_status mw_walk_add_text(mw_xml_walk *walk, const char *text, size_t length)
{
    if (walk->length + length >= walk->capacity) {
        walk->capacity = 2 * (walk->length + length) + 1;
        MW_RESIZE(walk->reader->run, walk->text, walk->capacity);
    }
    memcpy(walk->text + walk->length, text, length);
    walk->length += length;
    return MW_OK;
}

/* expat goes on to the end of the piece, which the handlers then ignore. */
static inline bool goes_on(const parse *p)
{
    return p->status == MW_OK && !p->walk->is_done;
}

static void on_start(void *argument, const char *name, const char **attributes)
{
    parse *p = argument;
    if (!goes_on(p))
        return;
    p->status = ++p->depth <= MW_MAX_NESTING
                    ? p->walk->start(p->walk, without_prefix(name), attributes)
                    : mw_fail_in_file(p->walk->reader,
                                      "its XML is nested deeper than the limit of %d. Save it anew",
                                      MW_MAX_NESTING);
}

static void on_end(void *argument, const char *name)
{
    parse *p = argument;
    p->depth--;
    if (goes_on(p) && p->walk->end)
        p->status = p->walk->end(p->walk, without_prefix(name));
}

static void on_text(void *argument, const char *text, int length)
{
    parse *p = argument;
    if (p->walk->collects && goes_on(p))
        p->status = mw_walk_add_text(p->walk, text, (size_t)length);
}

/* No workbook has one, and its entities could swell the text. */
static void on_doctype(void *argument, const char *name, const char *system, const char *public,
                       int has_subset)
{
    (void)name, (void)system, (void)public, (void)has_subset;
    XML_StopParser(((parse *)argument)->parser, XML_FALSE);
}

static mw_status feed(const mw_package *package, zip_file_t *file, size_t size, parse *p)
{
    mw_reader *reader = p->walk->reader;
    size_t n_done = 0;
    for (zip_int64_t count = 1; count > 0 && goes_on(p);) {
        void *piece = XML_GetBuffer(p->parser, PIECE_SIZE);
        if (!piece)
            return mw_fail(reader->run, MW_NO_MEMORY, "out of memory for %s", reader->name);
        count = package->call.zip_fread(file, piece, PIECE_SIZE);
        if (count < 0 || (n_done += (size_t)count) > size)
            return mw_fail_damaged_workbook(reader, "a part does not unpack");
        p->walk->share_read = (double)n_done / ((double)size + 1);
        if (XML_ParseBuffer(p->parser, (int)count, count == 0) != XML_STATUS_OK && goes_on(p))
            return mw_fail_damaged_workbook(reader, XML_ErrorString(XML_GetErrorCode(p->parser)));
        if ((XML_Index)n_done - XML_GetCurrentByteIndex(p->parser) > MW_MAX_FIELD_BYTES / 16)
            return mw_fail_damaged_workbook(reader, "a tag is longer than the limit of 1 MB");
        if (p->status == MW_OK)
            MW_TRY(mw_poll(reader->run));
    }
    return p->status;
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
    parse p = {.walk = walk, .parser = XML_ParserCreate(NULL)};
    mw_status status = MW_NO_MEMORY;
    if (p.parser) {
        XML_SetUserData(p.parser, &p);
        XML_SetElementHandler(p.parser, on_start, on_end);
        XML_SetCharacterDataHandler(p.parser, on_text);
        XML_SetStartDoctypeDeclHandler(p.parser, on_doctype);
        status = feed(package, file, about.size, &p);
        XML_ParserFree(p.parser);
    } else {
        mw_set_message(walk->reader->run, "out of memory for %s", walk->reader->name);
    }
    package->call.zip_fclose(file);
    return status;
}
