/* Decimal text to the nearest double, quickly. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* What a number's spelling tells beyond its value. */
typedef enum mw_spelling {
    MW_NOT_A_NUMBER = 0,
    MW_IS_NUMBER = 1U << 0,
    MW_SHOWS_DECIMAL_MARK = 1U << 1, /* 0.125 or 1.25: the mark cannot separate thousands */
    MW_MAY_SHOW_THOUSANDS = 1U << 2, /* 1.250 */
    MW_LOOKS_LIKE_LABEL = 1U << 3,   /* 007, +49, 1e5, or more digits than a double holds */
    MW_ENDS_IN_ZERO = 1U << 4,       /* 1.10, but not 1.0 */
} mw_spelling;

/* Reads all `length` bytes as [sign] digits [mark digits] [exponent], and gives its mw_spelling
 * flags, or 0. Needs the C locale, as in a run. */
unsigned mw_scan_number(const char *text, size_t length, char mark, double *number);
