/* Dates as ISO 8601 writes them, which is how the reader leaves them. */
#pragma once

#include <stdbool.h>

/* Whether all of `text` is a date such as 2024-01-31, perhaps with a time and an offset, and then
 * its days since 1970. */
bool mw_parse_date(const char *text, double *days);
