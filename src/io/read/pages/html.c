/* From a page's tree to its sentences. Menus, headings and the like are known by their elements, or
 * by not being sentences (Kurakawa and others 2014, section 2.1). */
#include "core/sentences.h"
#include "io/read/pages/pages.h"
#include "io/read/pages/parse.h"

#include <string.h>

/* A line that has no full stop and is shorter than this is a label, not half of a sentence. */
enum { SHORTEST_BROKEN_LINE = 40, FEWEST_WORDS = 3 };
static const char PARAGRAPH_END[] = "\n\n";
static const char PARTICLES[] = "はがをにのとで";
static const double MOST_SHARE_LINKED = 0.8;

typedef enum element_role { BLOCK, INLINE, LINK, LINE_BREAK, SKIPPED } element_role;

static const element_role ROLES[GUMBO_TAG_LAST] = {
    [GUMBO_TAG_A] = LINK,         [GUMBO_TAG_BR] = LINE_BREAK,    [GUMBO_TAG_ABBR] = INLINE,
    [GUMBO_TAG_B] = INLINE,       [GUMBO_TAG_BIG] = INLINE,       [GUMBO_TAG_CITE] = INLINE,
    [GUMBO_TAG_CODE] = INLINE,    [GUMBO_TAG_EM] = INLINE,        [GUMBO_TAG_FONT] = INLINE,
    [GUMBO_TAG_I] = INLINE,       [GUMBO_TAG_IMG] = INLINE,       [GUMBO_TAG_INS] = INLINE,
    [GUMBO_TAG_MARK] = INLINE,    [GUMBO_TAG_NOBR] = INLINE,      [GUMBO_TAG_Q] = INLINE,
    [GUMBO_TAG_RB] = INLINE,      [GUMBO_TAG_RUBY] = INLINE,      [GUMBO_TAG_S] = INLINE,
    [GUMBO_TAG_SMALL] = INLINE,   [GUMBO_TAG_SPAN] = INLINE,      [GUMBO_TAG_STRONG] = INLINE,
    [GUMBO_TAG_SUB] = INLINE,     [GUMBO_TAG_SUP] = INLINE,       [GUMBO_TAG_TIME] = INLINE,
    [GUMBO_TAG_TT] = INLINE,      [GUMBO_TAG_U] = INLINE,         [GUMBO_TAG_VAR] = INLINE,
    [GUMBO_TAG_WBR] = INLINE,     [GUMBO_TAG_UNKNOWN] = INLINE,   [GUMBO_TAG_ASIDE] = SKIPPED,
    [GUMBO_TAG_BUTTON] = SKIPPED, [GUMBO_TAG_DEL] = SKIPPED,      [GUMBO_TAG_FOOTER] = SKIPPED,
    [GUMBO_TAG_HEAD] = SKIPPED,   [GUMBO_TAG_IFRAME] = SKIPPED,   [GUMBO_TAG_MENU] = SKIPPED,
    [GUMBO_TAG_NAV] = SKIPPED,    [GUMBO_TAG_NOFRAMES] = SKIPPED, [GUMBO_TAG_NOSCRIPT] = SKIPPED,
    [GUMBO_TAG_RP] = SKIPPED,     [GUMBO_TAG_RT] = SKIPPED,       [GUMBO_TAG_SCRIPT] = SKIPPED,
    [GUMBO_TAG_SELECT] = SKIPPED, [GUMBO_TAG_STYLE] = SKIPPED,    [GUMBO_TAG_SVG] = SKIPPED,
    [GUMBO_TAG_TITLE] = SKIPPED,  [GUMBO_TAG_TEXTAREA] = SKIPPED,
};

/* The text so far. What lies before `paragraph` is kept. */
typedef struct extract {
    mw_run *run;
    char *text;
    size_t length, room;
    size_t paragraph, line; /* where they start */
    size_t n_linked;        /* of the paragraph's bytes */
    int n_open_links;
} extract;

static mw_status append(extract *out, const char *text)
{
    const size_t length = strlen(text), before = out->length;
    const size_t needed = before + length + sizeof PARAGRAPH_END;
    if (needed > out->room) {
        out->room = 2 * needed;
        MW_RESIZE(out->run, out->text, out->room);
    }
    for (; *text; text++) {
        const bool is_unbreakable = text[0] == '\xC2' && text[1] == '\xA0';
        const bool is_space = is_unbreakable || (unsigned char)*text <= ' ';
        text += is_unbreakable;
        /* One line break stands for the spaces round it; between Japanese letters it is nothing. */
        if (!is_space)
            out->text[out->length++] = *text;
        else if (out->length > out->line && (unsigned char)out->text[out->length - 1] > ' ')
            out->text[out->length++] = *text == '\n' ? '\n' : ' ';
    }
    out->text[out->length] = '\0';
    out->n_linked += out->n_open_links > 0 ? out->length - before : 0;
    return MW_OK;
}

/* The length of `text` up to the end of its last complete sentence. */
static size_t measure_sentences(const char *text)
{
    size_t length = 0;
    mw_sentence sentence;
    for (const char *rest = text; mw_next_sentence(&rest, &sentence);)
        length = sentence.is_complete ? (size_t)(rest - text) : length;
    return length;
}

static bool is_prose(const char *text)
{
    size_t n_words = 1;
    bool is_ascii = true;
    for (const char *c = text; *c; c++) {
        n_words += *c == ' ' || *c == '\n';
        is_ascii &= (unsigned char)*c < 0x80;
    }
    const bool is_copyright_notice =
        strncmp(text, "©", strlen("©")) == 0 || strcasestr(text, "all rights reserved");
    return *text && !is_copyright_notice && (n_words >= FEWEST_WORDS || !is_ascii);
}

static void cut_at(extract *out, size_t length)
{
    out->text[out->length = length] = '\0';
}

/* Japanese with a comma, or that ends in a particle, goes on in the next line. */
static bool is_half_a_sentence(const char *line, size_t length)
{
    enum { KANA_SIZE = sizeof "は" - 1 };
    length -= length > 0 && (unsigned char)line[length - 1] <= ' ';
    return strstr(line, "、") ||
           (length >= KANA_SIZE &&
            memmem(PARTICLES, strlen(PARTICLES), line + length - KANA_SIZE, KANA_SIZE));
}

static mw_status end_line(extract *out)
{
    if (out->length - out->line < SHORTEST_BROKEN_LINE && out->line == out->paragraph &&
        measure_sentences(out->text + out->line) == 0 &&
        !is_half_a_sentence(out->text + out->line, out->length - out->line)) {
        cut_at(out, out->line);
        out->n_linked = 0;
    }
    MW_TRY(append(out, "\n"));
    out->line = out->length;
    return MW_OK;
}

static void end_paragraph(extract *out)
{
    const size_t n_bytes = out->length - out->paragraph;
    cut_at(out, out->paragraph + measure_sentences(out->text + out->paragraph));
    if ((double)out->n_linked > MOST_SHARE_LINKED * (double)n_bytes ||
        !is_prose(out->text + out->paragraph))
        cut_at(out, out->paragraph);
    else
        out->length = (size_t)(stpcpy(out->text + out->length, PARAGRAPH_END) - out->text);
    out->paragraph = out->line = out->length;
    out->n_linked = 0;
}

static element_role role_of(const GumboNode *node)
{
    if (node->type != GUMBO_NODE_ELEMENT ||
        gumbo_get_attribute(&node->v.element.attributes, "hidden"))
        return SKIPPED;
    const element_role role = ROLES[node->v.element.tag];
    /* An anchor, often left open, leads nowhere. */
    return role == LINK && !gumbo_get_attribute(&node->v.element.attributes, "href") ? INLINE
                                                                                     : role;
}

static mw_status enter(extract *out, const GumboNode *node, element_role role)
{
    if (node->type == GUMBO_NODE_TEXT || node->type == GUMBO_NODE_WHITESPACE)
        return append(out, node->v.text.text);
    out->n_open_links += role == LINK;
    if (role == BLOCK)
        end_paragraph(out);
    return role == LINE_BREAK ? end_line(out) : MW_OK;
}

static void leave(extract *out, const GumboNode *node)
{
    const element_role role = role_of(node);
    out->n_open_links -= role == LINK;
    if (role == BLOCK)
        end_paragraph(out);
}

static const GumboNode *child_of(const GumboNode *element, size_t index)
{
    const GumboVector *children = &element->v.element.children;
    return index < children->length ? children->data[index] : NULL;
}

/* Without recursion, since a page may be deep. */
static mw_status walk(extract *out, const GumboNode *root)
{
    for (const GumboNode *node = root;;) {
        const element_role role = role_of(node);
        MW_TRY(enter(out, node, role));
        const GumboNode *next = role == SKIPPED ? NULL : child_of(node, 0);
        for (; !next; node = node->parent) {
            leave(out, node);
            if (node == root)
                return MW_OK;
            next = child_of(node->parent, node->index_within_parent + 1);
        }
        node = next;
    }
}

mw_status mw_extract_sentences(mw_run *run, const char *html, size_t length, mw_page *page)
{
    if (mw_is_nested_too_deeply(html))
        return mw_format(run, &page->problem, "nests its elements more than %d deep, the limit",
                         MW_DEEPEST_PAGE);
    const GumboNode *root;
    MW_TRY(mw_parse_html(run, html, length, &root));
    if (!root)
        return mw_format(run, &page->problem, "has HTML too broken to parse");
    extract out = {.run = run};
    MW_TRY(append(&out, ""));
    MW_TRY(walk(&out, root));
    *page = out.length > 0 ? (mw_page){.text = out.text} : (mw_page){.problem = "has no sentence"};
    return MW_OK;
}
