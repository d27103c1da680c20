/* Puts a result's content into the page. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "manyway/io.h"
#include "report/content.h"
#include "report/template.h"

/* In JSON a "<" occurs only in strings. Escaped, no text can end the script element around it. */
static const char escaped_bracket[] = "\\u003c";

static char *page_around(const char *json)
{
    size_t size = strlen(mw_report_before_content) + strlen(mw_report_after_content) + 1;
    for (const char *c = json; *c; c++)
        size += *c == '<' ? strlen(escaped_bracket) : 1;
    char *page = malloc(size);
    if (!page)
        return NULL;

    char *end = stpcpy(page, mw_report_before_content);
    for (const char *c = json; *c; c++) {
        if (*c == '<')
            end = stpcpy(end, escaped_bracket);
        else
            *end++ = *c;
    }
    stpcpy(end, mw_report_after_content);
    return page;
}

mw_status mw_report_html(const mw_result *result, const char *command, char **html, mw_error *error)
{
    json_t *content = mw_report_content(result, command);
    char *json = json_dumps(content, JSON_COMPACT);
    json_decref(content);
    *html = json ? page_around(json) : NULL;
    free(json);
    if (*html)
        return MW_OK;
    if (error)
        (void)snprintf(error->message, sizeof error->message,
                       "there is not enough memory to write the report; --no-report leaves it out");
    return MW_NO_MEMORY;
}
