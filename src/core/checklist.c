#include "core/checklist.h"

#include "core/text.h"

#include <math.h>

enum { MOST_LEVELS = 16 };

static const mw_spelling spellings[] = {
    {"yes", "no"},  {"true", "false"},  {"x"},      {"✓"},
    {"✔"},          {"y", "n"},         {"t", "f"}, {"ja", "nein"},
    {"oui", "non"}, {"はい", "いいえ"}, {"○", "×"}, {"checked", "unchecked"},
};

mw_cell_kind mw_read_spelt_cell(const mw_spelling *spelling, const char *text, double *number)
{
    const mw_cell_kind kind = mw_read_cell(text, number);
    if (kind != MW_CELL_WORD || !spelling)
        return kind;
    const bool is_yes = mw_same_ignoring_case(text, spelling->yes);
    if (!is_yes && !(spelling->no && mw_same_ignoring_case(text, spelling->no)))
        return MW_CELL_WORD;
    *number = is_yes;
    return MW_CELL_BINARY_WORD;
}

/* One of the two words counts only if nothing else is there, and never a lone f, which is a sex. */
static bool is_spelt(mw_labels levels, const mw_spelling *spelling)
{
    bool has_yes = false, has_no = false, has_other = false;
    for (size_t level = 0; level < levels.count; level++) {
        const char *text = levels.text[level];
        if (mw_same_ignoring_case(text, spelling->yes))
            has_yes = true;
        else if (spelling->no && mw_same_ignoring_case(text, spelling->no))
            has_no = true;
        else
            has_other |= mw_read_cell(text, &(double){0}) != MW_CELL_MISSING;
    }
    if (has_yes && has_no)
        return true;
    return !has_other && (has_yes || (has_no && !mw_same_ignoring_case(spelling->no, "f")));
}

const mw_spelling *mw_spelling_of(const mw_column *column)
{
    if (column->numbers || column->levels.count > MOST_LEVELS)
        return NULL;
    /* The short forms come first, since yes and no are understood beside them. */
    for (size_t s = MW_COUNT(spellings); s-- > 0;)
        if (is_spelt(column->levels, &spellings[s]))
            return &spellings[s];
    return NULL;
}

double mw_value_of_blank(const mw_run *run, const mw_spelling *spelling)
{
    const bool is_missing = run->common && run->common->absent == MW_ABSENT_MISSING;
    return spelling && !spelling->no && !is_missing ? 0.0 : NAN;
}
