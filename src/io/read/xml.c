#include "io/read/xml.h"

#include <expat.h>
#include <string.h>

enum { PIECE_SIZE = 1 << 15 };

typedef struct parse {
    mw_xml_walk *walk;
    mw_status status;
} parse;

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
    p->status = ++p->walk->depth <= MW_MAX_NESTING
                    ? p->walk->start(p->walk, without_prefix(name), attributes)
                    : mw_fail_in_file(p->walk->reader,
                                      "its XML is nested deeper than the limit of %d. Save it anew",
                                      MW_MAX_NESTING);
}

static void on_end(void *argument, const char *name)
{
    parse *p = argument;
    p->walk->depth--;
    if (goes_on(p) && p->walk->end)
        p->status = p->walk->end(p->walk, without_prefix(name));
}

static void on_text(void *argument, const char *text, int length)
{
    parse *p = argument;
    if (p->walk->collects && goes_on(p))
        p->status = mw_walk_add_text(p->walk, text, (size_t)length);
}

/* Entities of the document's own could swell the text. */
static void on_doctype(void *argument, const char *name, const char *system, const char *public,
                       int has_subset)
{
    (void)name, (void)system, (void)public;
    if (has_subset)
        XML_StopParser(((parse *)argument)->walk->parser, XML_FALSE);
}

size_t mw_walk_line(const mw_xml_walk *walk)
{
    return XML_GetCurrentLineNumber(walk->parser);
}

static mw_status fail_for_memory(const mw_reader *reader)
{
    return mw_fail(reader->run, MW_NO_MEMORY, "out of memory for %s", reader->name);
}

static mw_status feed(mw_xml_source *source, XML_Parser parser, const parse *p)
{
    size_t n_done = 0;
    for (size_t count = 1; count > 0 && goes_on(p);) {
        void *piece = XML_GetBuffer(parser, PIECE_SIZE);
        if (!piece)
            return fail_for_memory(p->walk->reader);
        MW_TRY(source->read(source, piece, PIECE_SIZE, &count));
        n_done += count;
        if (XML_ParseBuffer(parser, (int)count, count == 0) != XML_STATUS_OK && goes_on(p))
            return source->refuse(p->walk, XML_GetErrorCode(parser) == XML_ERROR_ABORTED
                                               ? "it declares entities or a DTD of its own"
                                               : XML_ErrorString(XML_GetErrorCode(parser)));
        if ((XML_Index)n_done - XML_GetCurrentByteIndex(parser) > MW_MAX_FIELD_BYTES / 16)
            return source->refuse(p->walk, "a tag is longer than the limit of 1 MB");
        if (p->status == MW_OK)
            MW_TRY(mw_poll(p->walk->reader->run));
    }
    return p->status;
}

mw_status mw_walk_xml(mw_xml_source *source)
{
    parse p = {.walk = source->walk};
    XML_Parser parser = p.walk->parser = XML_ParserCreate(NULL);
    if (!parser)
        return fail_for_memory(p.walk->reader);
    XML_SetUserData(parser, &p);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetStartDoctypeDeclHandler(parser, on_doctype);
    const mw_status status = feed(source, parser, &p);
    XML_ParserFree(parser);
    return status;
}
