/* Which character separates the fields: each is tried on the first lines. */
#include "io/read/record.h"
#include "io/read/spelling.h"

#include <string.h>

enum { MOST_ROWS = 100, FEWEST_ROWS = 6, LARGEST_PROBE = 32 << 20 };

/* In order of preference, for ties. */
enum { TAB, SEMICOLON, COMMA, BAR, SPACE, N_CANDIDATES };
static const char CANDIDATES[] = "\t;,| ";

typedef struct row_summary {
    size_t n_fields, n_numbers;
    bool has_comma_in_word;
} row_summary;

typedef struct trial {
    size_t score;
    bool all_agree; /* on the number of fields, as are the following of the later rows alone */
    bool is_wide_table, splits_most, is_regular, has_numbers, has_comma_in_word;
} trial;

static row_summary summarise(const mw_record *record)
{
    row_summary summary = {.n_fields = record->count};
    for (size_t i = 0; i < MW_MIN(record->count, (size_t)MOST_ROWS); i++) {
        const mw_cell *cell = &record->cells[i];
        const bool is_number = mw_read_loosely(cell->text, cell->length).fits != 0;
        summary.n_numbers += is_number;
        summary.has_comma_in_word |= !is_number && memchr(cell->text, ',', cell->length);
    }
    return summary;
}

static size_t commonest_width(const row_summary *rows, size_t n_rows)
{
    size_t width = 0, most = 0;
    for (size_t i = 0; i < n_rows; i++) {
        size_t count = 0;
        for (size_t j = 0; j < n_rows; j++)
            count += rows[j].n_fields == rows[i].n_fields;
        if (count >= most && rows[i].n_fields > 1) {
            most = count;
            width = rows[i].n_fields;
        }
    }
    return width;
}

/* The later rows are spared the title and the header. A triangle's rows are regular too. */
static trial assess(const row_summary *rows, size_t n_rows)
{
    const size_t width = commonest_width(rows, n_rows), later = n_rows / 2;
    trial result = {.all_agree = true, .is_regular = width > 0};
    size_t n_split = 0, n_with_numbers = 0;
    for (size_t i = 0; i < n_rows; i++) {
        result.score += (size_t)(rows[i].n_fields > 1) + (rows[i].n_fields == width);
        result.all_agree &= rows[i].n_fields == width;
        if (i < later)
            continue;
        n_split += rows[i].n_fields > 1;
        n_with_numbers += 4 * rows[i].n_numbers >= MW_MIN(rows[i].n_fields, (size_t)MOST_ROWS);
        result.has_comma_in_word |= rows[i].has_comma_in_word;
        const bool is_step = i > 0 && (rows[i].n_fields == rows[i - 1].n_fields + 1 ||
                                       rows[i].n_fields + 1 == rows[i - 1].n_fields);
        result.is_regular &= rows[i].n_fields == width || (is_step && rows[i].n_numbers > 0);
    }
    result.splits_most = n_split > 0 && 2 * n_split >= n_rows - later;
    result.is_wide_table = width >= 3 && n_rows >= FEWEST_ROWS && result.is_regular;
    result.has_numbers = 2 * n_with_numbers > n_rows - later;
    return result;
}

static mw_status try_separator(const mw_text *text, char separator, trial *result)
{
    row_summary rows[MOST_ROWS];
    size_t n_rows = 0;
    mw_record record = {.separator = separator};
    for (const char *at = text->at; at < text->end && n_rows < MOST_ROWS; at = record.next) {
        MW_TRY(mw_split_record(text, at, &record));
        if (record.outcome == MW_RECORD_TOO_WIDE)
            rows[n_rows++] = (row_summary){MW_MAX_COLUMNS, MW_MAX_COLUMNS, false};
        if (record.outcome != MW_RECORD_WHOLE)
            break;
        const bool is_comment = (at[0] == '#' || at[0] == '%') && strchr("#% ", at[1]);
        if (!is_comment && (record.count > 1 || record.cells[0].length > 0))
            rows[n_rows++] = summarise(&record);
    }
    mw_release(text->reader->run, record.cells);
    *result = assess(rows, n_rows);
    return MW_OK;
}

/* Whether the commas are decimal commas between the fields that `other` separates. */
static bool explains_commas(const trial *other)
{
    return other->splits_most && other->is_regular && !other->has_comma_in_word;
}

static int choose(const trial trials[N_CANDIDATES], bool needs_two_columns)
{
    const trial *space = &trials[SPACE];
    int best = SPACE;
    for (int i = 0; i < SPACE; i++)
        if (trials[i].splits_most && (best == SPACE || trials[i].score > trials[best].score))
            best = i;
    if (best == SPACE)
        return space->splits_most && (space->has_numbers || space->is_wide_table ||
                                      space->all_agree || needs_two_columns)
                   ? SPACE
                   : COMMA;
    if (best == TAB)
        return !trials[TAB].is_regular && space->is_regular ? SPACE : TAB;
    if (best != COMMA)
        return best;
    for (int i = 0; i < COMMA; i++)
        if (explains_commas(&trials[i]))
            return i;
    return explains_commas(space) && space->score >= trials[COMMA].score ? SPACE : COMMA;
}

static bool can_separate(char c)
{
    return (signed char)c > 0 && !strchr("\"\r\n", c);
}

static mw_status parse_option(mw_reader *reader, char *separator)
{
    static const struct {
        const char *word;
        char separator;
    } words[] = {{"tab", '\t'},  {"\\t", '\t'},      {"space", ' '}, {"whitespace", ' '},
                 {"comma", ','}, {"semicolon", ';'}, {"bar", '|'}};
    const char *given = reader->file->sep;
    *separator = given[0];
    if (strlen(given) == 1 && can_separate(given[0]))
        return MW_OK;
    for (size_t i = 0; i < MW_COUNT(words); i++) {
        *separator = words[i].separator;
        if (mw_same_ignoring_case(given, words[i].word))
            return MW_OK;
    }
    return mw_fail(reader->run, MW_BAD_USAGE,
                   "--sep \"%s\" is not a separator. Give one ASCII character, tab or space",
                   given);
}

mw_status mw_find_separator(mw_text *text, char *separator, bool *has_separator_line)
{
    do
        MW_TRY(mw_text_extend(text));
    while (!text->is_last && text->end - text->at < LARGEST_PROBE &&
           mw_count_line_ends(text->at, text->end) < FEWEST_ROWS);
    const char *first = text->at + (*text->at == '"');
    *has_separator_line = strncasecmp(first, "sep=", 4) == 0 && can_separate(first[4]);
    if (text->reader->file->sep)
        return parse_option(text->reader, separator);
    if (*has_separator_line) {
        *separator = first[4];
        return MW_OK;
    }
    trial trials[N_CANDIDATES];
    for (int i = 0; i < N_CANDIDATES; i++)
        MW_TRY(try_separator(text, CANDIDATES[i], &trials[i]));
    *separator = CANDIDATES[choose(trials, text->reader->forms & MW_TAKES_GRAPH)];
    return MW_OK;
}
