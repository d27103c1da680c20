/* The ways in which people type yes and no. */
#pragma once

#include "core/columns.h"

/* Words that say yes and no only where a whole column is spelt so, as y and n do. */
typedef struct mw_spelling {
    const char *yes, *no; /* `no` is NULL for a tick, whose opposite is a blank */
} mw_spelling;

/* NULL unless a text column is a checklist's, whether in yes and no or in one of their short forms.
 */
const mw_spelling *mw_spelling_of(const mw_column *column);

/* As mw_read_cell, for a cell of a column with this spelling, which may be NULL. */
mw_cell_kind mw_read_spelt_cell(const mw_spelling *spelling, const char *text, double *number);

/* What a blank stands for in a column with this spelling, which may be NULL: 0 or NaN. */
double mw_value_of_blank(const mw_run *run, const mw_spelling *spelling);
