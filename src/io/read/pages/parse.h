/* Gumbo, made safe to call from a library. */
#pragma once

#include "core/run.h"

#include <gumbo.h>

enum { MW_DEEPEST_PAGE = 10000 };

/* Whether more than MW_DEEPEST_PAGE elements are open at once. Parsing takes the square of that. */
bool mw_is_nested_too_deeply(const char *html);

/* The tree lives in the run's scratch. `*root` is NULL if the parser could not cope. */
mw_status mw_parse_html(mw_run *run, const char *html, size_t length, const GumboNode **root);
