/* An Excel workbook (ECMA-376): its list of sheets, and what their cells refer to. */
#pragma once

#include "io/read/rows.h"
#include "io/read/xlsx/package.h"

typedef struct mw_sheet {
    const char *name, *part;
    bool is_hidden;
} mw_sheet;

typedef enum mw_number_style { MW_STYLE_NUMBER, MW_STYLE_DATE, MW_STYLE_TIME } mw_number_style;

typedef struct mw_workbook {
    mw_reader *reader;
    mw_package *package;
    mw_sheet *sheets;
    size_t n_sheets;
    bool counts_from_1904;
    char *strings;        /* the shared ones, end to end */
    size_t *string_start; /* n_strings + 1 */
    size_t n_strings;
    mw_number_style *styles;
    size_t n_styles;
} mw_workbook;

mw_status mw_open_workbook(mw_reader *reader, mw_workbook *book);

/* Undoes Excel's escapes, such as _x000D_, in place, and gives the new length. */
size_t mw_unescape_xlsx(char *text, size_t length);

/* Hands a sheet's rows to the sink. */
mw_status mw_scan_sheet(const mw_workbook *book, const mw_sheet *sheet, mw_row_sink *sink);

mw_status mw_read_sheet(const mw_workbook *book, const mw_sheet *sheet, mw_data *data);
