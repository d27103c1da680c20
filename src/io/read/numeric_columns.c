/* Decides which columns of text hold numbers, and under which decimal mark. */
#include "core/roles.h"
#include "io/read/draft.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { NONE = MW_MISSING_CODE, LONGEST_UNIT = 8, MOST_CATEGORIES = 10 };

/* What stands beside every number of a column, as in $5 or 5 kg. */
typedef struct unit {
    size_t n_before, n_after;
    const char *before, *after;
} unit;

typedef struct census {
    size_t n_numbers, n_words, n_near_numbers; /* cells */
    int32_t first_word, first_ambiguous, first_showing[2];
    unsigned marks_shown, spelling;
    unit unit;
    bool is_numeric;
} census;

static bool is_unit_sign(const char *at)
{
    const gunichar c = g_utf8_get_char(at);
    return c == '%' || g_unichar_type(c) == G_UNICODE_CURRENCY_SYMBOL;
}

/* Words count only after a space and among many values, since "10 mg" may be a category. */
static unit find_unit(mw_labels levels, size_t n_rows)
{
    size_t first = 0;
    while (first + 1 < levels.count &&
           mw_means_missing(levels.text[first], strlen(levels.text[first])))
        first++;
    const char *text = levels.text[first], *after = text + strlen(text);
    if (is_unit_sign(text))
        return (unit){
            .n_before = (size_t)(g_utf8_next_char(text) - text), .before = text, .after = ""};
    while (after > text && !g_ascii_isdigit(after[-1]))
        after--;
    const bool has_space = g_unichar_isspace(g_utf8_get_char(after));
    if (after > text && strlen(after) <= LONGEST_UNIT &&
        (is_unit_sign(has_space ? g_utf8_next_char(after) : after) ||
         (has_space && (levels.count > MOST_CATEGORIES || levels.count == n_rows))))
        return (unit){.n_after = strlen(after), .before = "", .after = after};
    return (unit){.before = "", .after = ""};
}

static mw_loose_number read_level(const char *text, const unit *beside, unsigned allowed)
{
    size_t length = strlen(text);
    if (length > beside->n_before + beside->n_after && g_str_has_suffix(text, beside->after) &&
        strncmp(text, beside->before, beside->n_before) == 0) {
        length -= beside->n_before + beside->n_after;
        text += beside->n_before;
    }
    mw_loose_number number = mw_read_loosely(text, length);
    number.fits &= allowed;
    return number;
}

/* Accountants' (5) and 5-, and a spreadsheet's errors, do not make a column one of text. */
static bool is_near_number(const char *text)
{
    const size_t length = strlen(text), n_open = *text == '(';
    return (*text == '#' && strchr("!?", text[length - 1])) ||
           (length > 1 && text[length - 1] == (n_open ? ')' : '-') &&
            mw_read_loosely(text + n_open, length - 1 - n_open).fits);
}

static void count_level(census *c, int32_t code, const char *text, size_t n_cells, unsigned allowed)
{
    const mw_loose_number number = read_level(text, &c->unit, allowed);
    if (number.fits) {
        c->n_numbers += n_cells;
        c->spelling |= number.spelling;
        if (mw_is_ambiguous(&number) && c->first_ambiguous == NONE)
            c->first_ambiguous = code;
        if (number.fits != MW_FITS_BOTH && !(c->marks_shown & number.fits)) {
            c->marks_shown |= number.fits;
            c->first_showing[number.fits == MW_FITS_COMMA] = code;
        }
    } else if (!mw_means_missing(text, strlen(text))) {
        *(is_near_number(text) ? &c->n_near_numbers : &c->n_words) += n_cells;
        if (c->first_word == NONE)
            c->first_word = code;
    }
}

static mw_status take_census(mw_draft_table *table, size_t column, unsigned allowed, census *c)
{
    const mw_column *own = &table->columns[column];
    const mw_draft_column *draft = &table->drafts[column];
    *c = (census){.first_word = NONE, .first_ambiguous = NONE, .unit = {.before = "", .after = ""}};
    if (!own->codes || draft->is_category)
        return MW_OK;
    if (own->levels.count > 0)
        c->unit = find_unit(own->levels, table->data->table.n_rows);
    size_t *n_cells;
    MW_NEW(table->reader->run, n_cells, own->levels.count);
    for (size_t row = 0; row < table->data->table.n_rows; row++) {
        if (draft->numbers && !isnan(draft->numbers[row]))
            c->n_numbers++;
        else if (own->codes[row] != NONE)
            n_cells[own->codes[row]]++;
    }
    for (size_t i = 0; i < own->levels.count; i++)
        if (n_cells[i] > 0)
            count_level(c, (int32_t)i, own->levels.text[i], n_cells[i], allowed);
    mw_release(table->reader->run, n_cells);
    /* Identifiers such as 11, 12, 12b are text, where a variable would have a stray word. */
    bool holds_labels = !c->marks_shown && (draft->is_label || (c->spelling & MW_LOOKS_LIKE_LABEL));
    if (!holds_labels && column == 0 && c->n_words > 0 && !c->marks_shown)
        MW_TRY(
            mw_holds_row_labels(table->reader->run, table->data, own, false, false, &holds_labels));
    c->is_numeric = c->first_word == NONE || (c->n_numbers > c->n_words && !holds_labels);
    return MW_OK;
}

/* The mark under which 1,234 and 1.234 are read, or MW_FITS_BOTH if nothing tells. */
static unsigned settle_mark(const mw_draft_table *table, const mw_column *column, const census *c)
{
    const unsigned shown = c->marks_shown ? c->marks_shown : table->marks_shown;
    if (shown)
        return shown;
    const bool has_comma = strchr(column->levels.text[c->first_ambiguous], ',');
    return has_comma || table->separator == ';' ? MW_FITS_BOTH : MW_FITS_POINT;
}

static mw_status raise_doubts(mw_draft_table *table, mw_column *column, const census *c,
                              unsigned mark)
{
    mw_run *run = table->reader->run;
    const mw_data *data = table->data;
    if (c->first_word != NONE)
        mw_set_cell_message(run, data, column, mw_first_row_of(column, c->first_word),
                            "is not a number, though the column holds numbers. Correct it, declare "
                            "it missing with --na '%.80s=%.40s', leave the column out with --drop, "
                            "or make it categories with --valid '%.80s=%.40s'",
                            column->name, column->levels.text[c->first_word], column->name,
                            column->levels.text[c->first_word]);
    else if (mark == MW_FITS_BOTH)
        mw_set_cell_message(run, data, column, mw_first_row_of(column, c->first_ambiguous),
                            "is ambiguous: its mark could separate thousands or decimals. Name the "
                            "decimal mark with --decimal point or --decimal comma");
    else if (table->separator == ',' && (c->marks_shown & MW_FITS_COMMA) &&
             table->marks_shown == MW_FITS_BOTH)
        mw_set_cell_message(run, data, column, mw_first_row_of(column, c->first_showing[MW_COMMA]),
                            "could be a list or have a decimal comma, while other cells have a "
                            "decimal point. Correct it, or leave the column out with --drop");
    else
        return MW_OK;
    return mw_keep_doubt(run, column);
}

/* Labels lose what stands for a missing number, except that NA stays among such as 007. */
static mw_status respell_labels(mw_draft_table *table, size_t column, const census *c)
{
    mw_run *run = table->reader->run;
    const mw_labels levels = table->columns[column].levels;
    const bool keeps_na = (column == 0 || table->drafts[column].is_label) &&
                          ((c->spelling & MW_LOOKS_LIKE_LABEL) || c->first_word != NONE);
    const char **texts;
    MW_NEW(run, texts, levels.count);
    for (size_t i = 0; i < levels.count; i++) {
        const char *text = levels.text[i], *comma = strchr(text, ',');
        if (!mw_means_missing(text, strlen(text)) || (keeps_na && strcmp(text, "NA") == 0))
            texts[i] = text;
        if (comma && c->marks_shown == MW_FITS_COMMA && c->first_word == NONE && !strchr(text, '.'))
            MW_TRY(mw_format(run, &texts[i], "%.*s.%s", (int)(comma - text), text, comma + 1));
    }
    MW_TRY(mw_rename_levels(table, column, texts));
    mw_release(run, texts);
    return MW_OK;
}

static mw_status fill_numbers(mw_draft_table *table, size_t column, const census *c,
                              unsigned allowed, unsigned mark)
{
    mw_run *run = table->reader->run;
    mw_column *own = &table->columns[column];
    mw_draft_column *draft = &table->drafts[column];
    double *value_of;
    MW_NEW_UNSET(run, value_of, own->levels.count);
    for (size_t i = 0; i < own->levels.count; i++) {
        const mw_loose_number number = read_level(own->levels.text[i], &c->unit, allowed);
        const unsigned fits = number.fits == MW_FITS_BOTH ? mark : number.fits;
        value_of[i] = number.fits ? number.value[fits == MW_FITS_COMMA] : NAN;
    }
    const bool has_stored_numbers = draft->numbers;
    if (!has_stored_numbers)
        MW_NEW_UNSET(run, draft->numbers, table->data->table.n_rows);
    for (size_t row = 0; row < table->data->table.n_rows; row++) {
        if (own->codes[row] == NONE)
            draft->numbers[row] = NAN;
        else if (!has_stored_numbers || isnan(draft->numbers[row]))
            draft->numbers[row] = value_of[own->codes[row]];
    }
    own->numbers = draft->numbers;
    mw_release(run, value_of);
    return MW_OK;
}

static mw_status convert(mw_draft_table *table, size_t column, const census *c, unsigned allowed)
{
    mw_column *own = &table->columns[column];
    mw_draft_column *draft = &table->drafts[column];
    const unsigned mark = c->first_ambiguous == NONE ? MW_FITS_POINT : settle_mark(table, own, c);
    MW_TRY(raise_doubts(table, own, c, mark));
    MW_TRY(fill_numbers(table, column, c, allowed, mark));
    const bool has_unit = c->n_numbers > 0 && c->unit.n_before + c->unit.n_after > 0;
    if (has_unit)
        MW_TRY(mw_reader_warn(
            table->reader,
            "Column \"%.80s\" was read as numbers, without the \"%.*s%s\" beside them.", own->name,
            (int)c->unit.n_before, c->unit.before, c->unit.after));
    if (own->doubt || has_unit || (c->spelling & MW_LOOKS_LIKE_LABEL) ||
        (draft->is_label && (c->spelling & MW_ENDS_IN_ZERO)))
        return respell_labels(table, column, c);
    mw_release(table->reader->run, draft->codes);
    own->codes = draft->codes = NULL;
    own->levels = (mw_labels){0};
    return MW_OK;
}

mw_status mw_convert_numbers(mw_draft_table *table)
{
    mw_run *run = table->reader->run;
    const size_t n_columns = table->data->table.n_columns;
    unsigned allowed = 0;
    census *censuses;
    MW_TRY(mw_allowed_marks(table->reader, &allowed));
    MW_NEW_UNSET(run, censuses, n_columns);
    for (size_t c = 0; c < n_columns; c++) {
        MW_TRY(mw_poll(run));
        MW_TRY(take_census(table, c, allowed, &censuses[c]));
        if (censuses[c].is_numeric)
            table->marks_shown |= censuses[c].marks_shown;
    }
    for (size_t c = 0; c < n_columns; c++) {
        MW_TRY(mw_poll(run));
        if (censuses[c].is_numeric) {
            MW_TRY(convert(table, c, &censuses[c], allowed));
        } else if (table->columns[c].codes) {
            mw_release(run, table->drafts[c].numbers);
            table->drafts[c].numbers = NULL;
        }
    }
    mw_release(run, censuses);
    return MW_OK;
}
