/* Codes for missing cells: those that --na declares, and those that look as if it should. */
#include "core/roles.h"
#include "io/read/draft.h"

#include <math.h>
#include <string.h>

/* Short scales run within these bounds. */
enum { LOWEST_RATING = -5, HIGHEST_RATING = 11, N_RATINGS = HIGHEST_RATING - LOWEST_RATING + 1 };

static const double USUAL_CODES[] = {9, 99, 999, 9999, -9, -99, -999, -9999, 97, 98, 997, 998};

typedef mw_status (*declaration_work)(mw_draft_table *table, size_t column, mw_labels codes,
                                      void *argument);

/* The column of row labels, among which 99 is no code; or else the number of columns. */
static mw_status find_labels(const mw_draft_table *table, size_t *position)
{
    mw_run *run = table->reader->run;
    const char *id = table->reader->common->id;
    const mw_column *named = NULL;
    bool is_first = false;
    if (id)
        MW_TRY(mw_look_up_column(run, table->data, id, &named));
    else
        MW_TRY(mw_holds_row_labels(run, table->data, table->columns, false, false, &is_first));
    *position = named      ? (size_t)(named - table->columns)
                : is_first ? 0
                           : table->data->table.n_columns;
    return MW_OK;
}

/* Goes through a text such as "98,99" or "q1:q40=98,99;age=-1", or else the fit's. */
static mw_status for_each_declared(mw_draft_table *table, const char *option, const char *text,
                                   declaration_work work, void *argument)
{
    mw_run *run = table->reader->run;
    mw_labels parts = {0};
    size_t labels = 0;
    const mw_result *fitted = text ? NULL : table->reader->fitted;
    const mw_value *inherited = fitted ? mw_value_find(fitted->options, option) : NULL;
    text = inherited ? inherited->text : text;
    if (!text)
        return MW_OK;
    MW_TRY(mw_split(run, text, ';', &parts));
    MW_TRY(find_labels(table, &labels));
    for (size_t p = 0; p < parts.count; p++) {
        const char *part = parts.text[p], *equals = strchr(part, '='), *list = NULL;
        mw_labels codes;
        mw_column_list named = {0};
        MW_TRY(mw_split(run, equals ? equals + 1 : part, ',', &codes));
        if (equals) {
            MW_TRY(mw_format(run, &list, "%.*s", (int)(equals - part), part));
            MW_TRY(inherited ? mw_find_present_columns(table, list, &named)
                             : mw_find_columns(run, table->data, option, list, &named));
        }
        for (size_t i = 0; i < named.count; i++)
            MW_TRY(work(table, (size_t)(named.column[i] - table->columns), codes, argument));
        for (size_t c = 0; !equals && c < table->data->table.n_columns; c++)
            if (c != labels)
                MW_TRY(work(table, c, codes, argument));
    }
    return MW_OK;
}

static mw_status drop_words(mw_draft_table *table, size_t column, mw_labels codes, void *unused)
{
    (void)unused;
    const mw_labels levels = table->columns[column].levels;
    const char **texts;
    MW_NEW_UNSET(table->reader->run, texts, levels.count);
    for (size_t i = 0; i < levels.count; i++) {
        texts[i] = levels.text[i];
        for (size_t k = 0; k < codes.count; k++)
            if (mw_same_ignoring_case(levels.text[i], codes.text[k]))
                texts[i] = NULL;
    }
    MW_TRY(mw_rename_levels(table, column, texts));
    mw_release(table->reader->run, texts);
    return MW_OK;
}

static mw_status accept_words(mw_draft_table *table, size_t column, mw_labels codes, void *unused)
{
    (void)unused;
    mw_draft_column *draft = &table->drafts[column];
    for (size_t k = 0; k < codes.count; k++)
        draft->is_category |=
            !mw_parse_number(codes.text[k], &(double){0}) &&
            mw_dictionary_find(&draft->texts, codes.text[k], strlen(codes.text[k])) >= 0;
    return MW_OK;
}

mw_status mw_settle_declared_words(mw_draft_table *table)
{
    MW_TRY(for_each_declared(table, "valid", table->reader->file->valid, accept_words, NULL));
    return for_each_declared(table, "na", table->reader->file->na, drop_words, NULL);
}

static mw_status drop_numbers(mw_draft_table *table, size_t column, mw_labels codes, void *unused)
{
    (void)unused;
    const mw_draft_column *draft = &table->drafts[column];
    for (size_t k = 0; k < codes.count && draft->numbers; k++) {
        double code = NAN;
        if (!mw_parse_number(codes.text[k], &code))
            continue;
        for (size_t row = 0; row < table->data->table.n_rows; row++) {
            if (draft->numbers[row] != code)
                continue;
            draft->numbers[row] = NAN;
            if (draft->codes)
                draft->codes[row] = MW_MISSING_CODE;
        }
    }
    return MW_OK;
}

typedef struct scale {
    unsigned valid_codes; /* a bit for each of USUAL_CODES */
    bool is_whole, is_short;
    bool is_well_used, has_thin_top;
    int highest;               /* apart from 9 */
    size_t nine_row, code_row; /* the first of each, plus 1 */
} scale;

static size_t find_usual_code(double number)
{
    size_t k = 0;
    while (k < MW_COUNT(USUAL_CODES) && USUAL_CODES[k] != number)
        k++;
    return k;
}

static mw_status accept_codes(mw_draft_table *table, size_t column, mw_labels codes, void *scales)
{
    (void)table;
    for (size_t k = 0; k < codes.count; k++) {
        double code = NAN;
        if (mw_parse_number(codes.text[k], &code))
            ((scale *)scales)[column].valid_codes |= 1U << find_usual_code(code);
    }
    return MW_OK;
}

static void describe_use(const size_t n_with[N_RATINGS], scale *s)
{
    size_t n_cells = 0;
    int lowest = HIGHEST_RATING, n_used = 0;
    for (int rating = LOWEST_RATING; rating <= HIGHEST_RATING; rating++) {
        if (n_with[rating - LOWEST_RATING] == 0 || (rating == 9 && s->highest < 8))
            continue;
        lowest = MW_MIN(lowest, rating);
        s->highest = rating;
        n_used++;
        n_cells += n_with[rating - LOWEST_RATING];
    }
    s->is_short = n_used >= 2;
    /* Counts start at 0 and peter out, whereas people use the top of a scale. */
    s->has_thin_top =
        lowest == 0 && s->highest >= 5 && 50 * n_with[s->highest - LOWEST_RATING] < n_cells;
    s->is_well_used = s->is_short && n_cells >= 15 && n_used == s->highest - lowest + 1;
}

/* As an experiment's settings are: 3, 6 and 9. */
static bool steps_evenly_to_nine(const size_t n_with[N_RATINGS], int highest)
{
    const int step = 9 - highest;
    for (int rating = highest - 1, due = highest - step; rating >= LOWEST_RATING; rating--) {
        if (n_with[rating - LOWEST_RATING] == 0)
            continue;
        if (rating != due)
            return false;
        due -= step;
    }
    return true;
}

static void measure_scale(const double *numbers, size_t n_rows, scale *s)
{
    size_t n_with[N_RATINGS] = {0};
    for (size_t row = 0; row < n_rows; row++) {
        const double number = numbers[row];
        if (number >= LOWEST_RATING && number <= HIGHEST_RATING && number == (int)number) {
            if (n_with[(int)number - LOWEST_RATING]++ == 0 && number == 9 && !(s->valid_codes & 1U))
                s->nine_row = row + 1;
        } else if (!isnan(number)) {
            const size_t k = find_usual_code(number);
            s->is_whole = number == floor(number);
            if (k == MW_COUNT(USUAL_CODES))
                return;
            if (s->code_row == 0 && !(s->valid_codes >> k & 1U))
                s->code_row = row + 1;
        }
    }
    s->is_whole = true;
    describe_use(n_with, s);
    if (steps_evenly_to_nine(n_with, s->highest))
        s->nine_row = 0;
}

static mw_status doubt_code(mw_draft_table *table, size_t c, size_t row, int highest)
{
    mw_column *column = &table->columns[c];
    const double code = column->numbers[row];
    mw_set_cell_message(
        table->reader->run, table->data, column, row,
        "stands far outside the column's scale, which goes up to %d, and may be a "
        "code for a missing answer. Declare it missing with --na '%.80s=%g' (--na %g "
        "for all columns), or real with --valid '%.80s=%g'",
        highest, column->name, code, code, column->name, code);
    return mw_keep_doubt(table->reader->run, column);
}

/* A column is taken for a rating scale if it uses all its steps, or stands among such columns. */
static mw_status doubt_codes(mw_draft_table *table, const scale *scales)
{
    const size_t n_columns = table->data->table.n_columns;
    size_t n_whole = 0, n_short = 0, n_past_seven = 0;
    for (size_t c = 0; c < n_columns; c++) {
        n_whole += scales[c].is_whole;
        n_short += scales[c].is_short;
        n_past_seven += scales[c].is_whole && (!scales[c].is_short || scales[c].highest > 7);
    }
    const bool is_battery = 2 * n_short > n_whole;
    const size_t n_long = n_whole - n_short, n_reaching_nine = n_past_seven - n_long;
    const bool nine_is_usual = 4 * n_reaching_nine > n_short || (n_long > 5 && !is_battery);
    const mw_column *weights = NULL; /* which are no answers */
    if (table->reader->common->weights)
        MW_TRY(mw_look_up_column(table->reader->run, table->data, table->reader->common->weights,
                                 &weights));
    for (size_t c = 0; c < n_columns; c++) {
        const scale *s = &scales[c];
        if (!s->is_short || table->drafts[c].is_label || &table->columns[c] == weights ||
            !(is_battery || (s->is_well_used && !s->has_thin_top)))
            continue;
        if (s->code_row > 0)
            MW_TRY(doubt_code(table, c, s->code_row - 1, s->highest));
        else if (s->nine_row > 0 && s->highest <= 7 && !s->has_thin_top && !nine_is_usual)
            MW_TRY(doubt_code(table, c, s->nine_row - 1, s->highest));
    }
    return MW_OK;
}

mw_status mw_settle_missing_codes(mw_draft_table *table)
{
    mw_reader *reader = table->reader;
    const mw_table *whole = &table->data->table;
    scale *scales;
    size_t labels = 0;
    MW_TRY(find_labels(table, &labels));
    MW_NEW(reader->run, scales, whole->n_columns);
    MW_TRY(for_each_declared(table, "na", reader->file->na, drop_numbers, NULL));
    MW_TRY(for_each_declared(table, "valid", reader->file->valid, accept_codes, scales));
    for (size_t c = 0; c < whole->n_columns; c++)
        if (table->columns[c].numbers && c != labels)
            measure_scale(table->columns[c].numbers, whole->n_rows, &scales[c]);
    /* Where every number is a count, 9 and 99 are counts like any other. A method whose tables may
     * be sparse takes no measurements in them. */
    if (!reader->action || !(reader->action->abilities & MW_READS_COUNTS) ||
        (reader->forms & (MW_TAKES_TABLE | MW_TAKES_SPARSE)) == MW_TAKES_TABLE)
        MW_TRY(doubt_codes(table, scales));
    mw_release(reader->run, scales);
    return MW_OK;
}

mw_status mw_settle_array_codes(mw_reader *reader, const mw_array *array)
{
    mw_data cells = {.source = reader->name};
    mw_draft_table table;
    MW_TRY(mw_begin_draft(reader, 1, &cells, &table));
    cells.table.n_rows = 1;
    for (int m = 0; m < array->n_modes; m++)
        cells.table.n_rows *= array->extent[m];
    table.drafts[0].numbers = (double *)array->values; /* which the reader made */
    table.columns[0] = (mw_column){"value", array->values, .stride = 1};
    MW_TRY(mw_settle_missing_codes(&table));
    return mw_raise_doubt(reader->run, table.columns[0].doubt);
}
