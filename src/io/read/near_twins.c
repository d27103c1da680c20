/* Categories such as "north" and "North." stay apart, as typed, but are pointed out. */
#include "io/read/draft.h"

#include <glib.h>
#include <string.h>

enum { MOST_CATEGORIES = 1000, LONGEST_CATEGORY = 200 };

/* `*later` stays 0 if there are none. */
static mw_status find_twins(mw_run *run, mw_labels levels, int32_t *earlier, size_t *later)
{
    mw_dictionary seen = {0};
    for (size_t i = 0; i < levels.count && *later == 0; i++) {
        if (strlen(levels.text[i]) > LONGEST_CATEGORY)
            break;
        g_autofree char *plain = g_utf8_normalize(levels.text[i], -1, G_NORMALIZE_NFKC);
        g_autofree char *folded = g_utf8_casefold(plain, -1);
        size_t length = strlen(folded);
        length -= length > 2 && folded[length - 1] == '.' && g_ascii_isalpha(folded[length - 2]);
        MW_TRY(mw_dictionary_add(run, &seen, folded, length, earlier));
        if ((size_t)*earlier < i)
            *later = i;
    }
    return MW_OK;
}

mw_status mw_warn_of_near_twins(mw_draft_table *table)
{
    mw_run *run = table->reader->run;
    for (size_t c = 0; c < table->data->table.n_columns; c++) {
        const mw_column *column = &table->columns[c];
        const size_t mark = mw_mark(run);
        int32_t earlier = 0;
        size_t later = 0;
        if (!column->numbers && column->levels.count <= MOST_CATEGORIES)
            MW_TRY(find_twins(run, column->levels, &earlier, &later));
        mw_rewind(run, mark);
        if (later > 0)
            return mw_reader_warn(
                table->reader,
                "Column \"%.80s\" holds both \"%s\" and \"%s\", which count as different "
                "labels. If they are one, spell them alike.",
                column->name, column->levels.text[earlier], column->levels.text[later]);
    }
    return MW_OK;
}
