/* The plain XML that workbooks are written in: UTF-8, and no document type. Parsing it is most of
 * the work of reading a sheet, and expat takes several times as long over it. */
#include "io/read/entities.h"
#include "io/read/xlsx/package.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ATTRIBUTES = 128 };

static mw_status fail_as_malformed(const mw_xml_walk *walk)
{
    return mw_fail_damaged_workbook(walk->reader, "its XML is malformed");
}

/* Resolves references in place, up to `stop` or a "<", where it leaves `*at`. Gives the end of the
 * resolved text, or NULL if it is malformed. */
static inline char *take_text(char **at, char stop)
{
    char *const start = *at;
    char *in = start;
    while ((signed char)*in > 0 && *in != stop && *in != '<' && *in != '&')
        in++;
    char *out = in;
    const char *const plain_end = in;
    while (*in && *in != stop && *in != '<') {
        if (*in != '&') {
            *out++ = *in++;
            continue;
        }
        const gunichar character = mw_take_entity(&in);
        if (!character)
            return NULL;
        out += g_unichar_to_utf8(character, out);
    }
    *at = in;
    return *in == stop &&
                   (out == plain_end || g_utf8_validate_len(start, (gsize)(out - start), NULL))
               ? out
               : NULL;
}

static inline bool is_space(char c)
{
    return c > '\0' && c <= ' ';
}

static inline char *skip_spaces(char *at)
{
    while (is_space(*at))
        at++;
    return at;
}

/* Gives the name's end. */
static inline char *take_name(char *at, const char **name)
{
    *name = at;
    for (; (unsigned char)*at > '>' || (*at >= '-' && *at <= ':' && *at != '/'); at++)
        if (*at == ':')
            *name = at + 1;
    return at;
}

/* Gives the end of the last one, or NULL if they are malformed. */
static inline char *take_attributes(char *at, const char **attributes)
{
    size_t count = 0;
    for (; is_space(*at); at++, count += 2) {
        at = skip_spaces(at);
        char *const name_end = take_name(at, &attributes[count]);
        if (name_end == at)
            break;
        at = skip_spaces(name_end);
        if (*at != '=' || count == 2 * MOST_ATTRIBUTES)
            return NULL;
        at = skip_spaces(at + 1);
        const char quote = *at++;
        attributes[count + 1] = at;
        char *const value_end = quote == '"' || quote == '\'' ? take_text(&at, quote) : NULL;
        if (!value_end)
            return NULL;
        *name_end = *value_end = '\0';
    }
    attributes[count] = NULL;
    return at;
}

static inline mw_status take_tag(mw_xml_walk *walk, char **next)
{
    const char *name = NULL, *attributes[2 * MOST_ATTRIBUTES + 1];
    const bool opens = (*next)[1] != '/';
    char *const name_end = take_name(*next + (opens ? 1 : 2), &name);
    char *const at = take_attributes(name_end, attributes);
    const bool is_empty = at && *at == '/';
    if (!at || at[is_empty] != '>' || name_end == name)
        return fail_as_malformed(walk);
    *next = at + is_empty + 1;
    *name_end = '\0';
    if (opens && ++walk->depth > MW_MAX_NESTING)
        return mw_fail_in_file(walk->reader,
                               "its XML is nested deeper than the limit of %d. Save it anew",
                               MW_MAX_NESTING);
    if (opens)
        MW_TRY(walk->start(walk, name, attributes));
    if (opens && !is_empty)
        return MW_OK;
    if (--walk->depth < 0)
        return fail_as_malformed(walk);
    return walk->end ? walk->end(walk, name) : MW_OK;
}

/* A declaration, a comment or literal text. `*at` stays if it is not whole. A document type, whose
 * entities could swell the text, is refused. */
static mw_status take_special(mw_xml_walk *walk, char **at)
{
    static const char literal[] = "<![CDATA[";
    const bool is_literal = strncmp(*at, literal, strlen(literal)) == 0;
    const char *closing = is_literal ? "]]>" : (*at)[1] == '?' ? "?>" : "-->";
    if (!is_literal && (*at)[1] == '!' && (*at)[2] != '-')
        return fail_as_malformed(walk);
    char *const end = strstr(*at + 2, closing);
    if (!end)
        return MW_OK;
    if (is_literal && walk->collects) {
        const char *text = *at + strlen(literal);
        if (!g_utf8_validate_len(text, (gsize)(end - text), NULL))
            return fail_as_malformed(walk);
        MW_TRY(mw_walk_add_text(walk, text, (size_t)(end - text)));
    }
    *at = end + strlen(closing);
    return MW_OK;
}

mw_status mw_walk_plain_xml(mw_xml_walk *walk, char **at, char *end, bool is_last)
{
    /* No tag holds a "<", so all those before the last one are whole. */
    char *const last = memrchr(*at, '<', (size_t)(end - *at));
    while (last && *at < last + is_last && !walk->is_done) {
        char *const start = *at;
        if (*start != '<') {
            const char *const text_end = take_text(at, '<');
            if (!text_end)
                return fail_as_malformed(walk);
            if (walk->collects)
                MW_TRY(mw_walk_add_text(walk, start, (size_t)(text_end - start)));
            continue;
        }
        MW_TRY(start[1] == '!' || start[1] == '?' ? take_special(walk, at) : take_tag(walk, at));
        if (*at == start)
            break;
    }
    return is_last && !walk->is_done && walk->depth > 0 ? fail_as_malformed(walk) : MW_OK;
}
