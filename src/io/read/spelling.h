/* The ways in which people spell numbers, missing cells and labels. */
#pragma once

#include "io/read/number.h"
#include "io/read/reader.h"

typedef enum mw_decimal_mark { MW_POINT, MW_COMMA } mw_decimal_mark;

/* Sets of decimal marks. */
enum { MW_FITS_POINT = 1U << MW_POINT, MW_FITS_COMMA = 1U << MW_COMMA, MW_FITS_BOTH = 3 };

typedef struct mw_loose_number {
    unsigned fits;     /* the marks under which the text is a number: none for a word */
    double value[2];   /* under each mark that fits */
    unsigned spelling; /* as from mw_scan_number */
} mw_loose_number;

/* Also takes grouped thousands, full-width digits, the typographic minus and infinities. */
mw_loose_number mw_read_loosely(const char *text, size_t length);

/* Such as 1,234. */
static inline bool mw_is_ambiguous(const mw_loose_number *number)
{
    return number->fits == MW_FITS_BOTH && number->value[MW_POINT] != number->value[MW_COMMA];
}

/* NA, NaN, #N/A, a lone point and the like, in a column of numbers. */
bool mw_means_missing(const char *text, size_t length);

/* Without spaces of any kind around it or no-break ones within, and with accents composed. Often
 * `text` itself.
 */
mw_status mw_tidy_label(mw_run *run, const char *text, const char **tidy);
