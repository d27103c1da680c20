/* Dates that files store as numbers. */
#pragma once

#include <stddef.h>

enum { MW_MOMENT_TEXT_SIZE = 32, MW_SECONDS_PER_DAY = 86400 };

/* "2024-01-31", or "2024-01-31 09:30:00" unless it is midnight, from seconds since 1970 in no time
 * zone. Gives the length, or 0 outside the years 1000 to 9999. */
size_t mw_format_moment(double seconds, char text[MW_MOMENT_TEXT_SIZE]);
