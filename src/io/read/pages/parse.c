/* Gumbo checks no allocation, and some broken pages fail its assertions. Both jump back here, which
 * leaks nothing, since all its memory is the run's. */
#include "io/read/pages/parse.h"

#include <ctype.h>
#include <setjmp.h>
#include <string.h>

enum { CHUNK_SIZE = 1 << 18, GRAIN = 16 };

/* Unclosed formatting is copied into every later paragraph, which can square a tree's size. */
enum { MOST_GROWTH = 200, SMALL_TREE = 32 << 20 };

typedef struct parsing {
    mw_run *run;
    char *spare;
    size_t n_spare, n_allowed;
    mw_status status;
    jmp_buf escape;
} parsing;

static _Thread_local parsing *current;

/* The build renames __assert_fail to this in our copy of Gumbo. */
_Noreturn void abandon_page(void);

void abandon_page(void)
{
    longjmp(current->escape, 1);
}

static mw_status add_chunk(parsing *job, size_t size)
{
    if (size > job->n_allowed)
        abandon_page();
    job->n_allowed -= size;
    MW_TRY(mw_poll(job->run));
    MW_NEW_UNSET(job->run, job->spare, size);
    job->n_spare = size;
    return MW_OK;
}

static void *allocate(void *user, size_t size)
{
    parsing *job = user;
    size = (size / GRAIN + 1) * GRAIN;
    if (size > job->n_spare && (job->status = add_chunk(job, MW_MAX(size, CHUNK_SIZE))) != MW_OK)
        abandon_page();
    job->n_spare -= size;
    return job->spare + job->n_spare;
}

static void keep(void *user, void *memory)
{
    (void)user, (void)memory;
}

static const GumboNode *parse(parsing *job, const char *html, size_t length)
{
    GumboOptions options = kGumboDefaultOptions;
    options.allocator = allocate;
    options.deallocator = keep;
    options.userdata = job;
    options.max_errors = 0;
    if (setjmp(job->escape))
        return NULL;
    return gumbo_parse_with_options(&options, html, length)->root;
}

mw_status mw_parse_html(mw_run *run, const char *html, size_t length, const GumboNode **root)
{
    parsing job = {.run = run, .n_allowed = SMALL_TREE + MOST_GROWTH * length};
    current = &job;
    *root = parse(&job, html, length);
    current = NULL;
    return job.status;
}

static bool needs_end_tag(const char *name)
{
    static const bool is_optional[GUMBO_TAG_LAST] = {
        [GUMBO_TAG_P] = true,    [GUMBO_TAG_BR] = true,     [GUMBO_TAG_HR] = true,
        [GUMBO_TAG_IMG] = true,  [GUMBO_TAG_LI] = true,     [GUMBO_TAG_DT] = true,
        [GUMBO_TAG_DD] = true,   [GUMBO_TAG_TR] = true,     [GUMBO_TAG_TD] = true,
        [GUMBO_TAG_TH] = true,   [GUMBO_TAG_OPTION] = true, [GUMBO_TAG_INPUT] = true,
        [GUMBO_TAG_META] = true, [GUMBO_TAG_LINK] = true,   [GUMBO_TAG_AREA] = true,
    };
    unsigned length = 0;
    while (isalnum((unsigned char)name[length]))
        length++;
    return isalpha((unsigned char)*name) && !is_optional[gumbo_tagn_enum(name, length)];
}

bool mw_is_nested_too_deeply(const char *html)
{
    size_t depth = 0;
    for (const char *tag = html; depth <= MW_DEEPEST_PAGE && (tag = strchr(tag, '<'));) {
        if (*++tag == '/')
            depth -= depth > 0 && needs_end_tag(tag + 1);
        else
            depth += needs_end_tag(tag);
    }
    return depth > MW_DEEPEST_PAGE;
}
