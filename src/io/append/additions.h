/* The columns that a result adds to its input, and the copy that they are added to. */
#pragma once

#include "io/folder/writer.h"
#include "io/read/codebook.h"

/* Each column of a result's table that has a row for each row of `data`, or for each level of one
 * of its modes, with a name of its own. Cells are missing in the rows that were left out. */
mw_status mw_find_additions(mw_run *run, const mw_result *result, const mw_data *data,
                            mw_table *additions);

typedef struct mw_copy {
    const mw_table *understood;        /* the input */
    const mw_table *typed;             /* its cells as the file has them */
    const mw_codebook_entry *codebook; /* may be NULL */
    mw_table additions;
} mw_copy;

mw_status mw_write_csv_copy(mw_writer *writer, const char *name, const mw_copy *copy);
mw_status mw_write_sav_copy(mw_writer *writer, const char *name, const mw_copy *copy);

/* NULL for an empty cell. */
static inline const char *mw_text_at(const mw_column *column, size_t row)
{
    return column->codes[row] == MW_MISSING_CODE ? NULL : column->levels.text[column->codes[row]];
}
