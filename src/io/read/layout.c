#include "io/read/layout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TITLE_ROWS = 50, MOST_ROWS_BELOW_NAMES = 2 };

typedef struct column_profile {
    bool is_used, is_numeric, is_whole;
    double least, most;
} column_profile;

/* What the sample's later half, which is taken to be data, says of the columns. */
typedef struct survey {
    mw_reader *reader;
    char separator;
    bool is_split; /* by --split-columns */
    const mw_sample *sample;
    column_profile *columns;
    size_t n_numeric, n_filled; /* the most cells that a row fills, but for a wider title */
} survey;

static mw_status profile_columns(survey *s)
{
    const mw_sample *sample = s->sample;
    MW_NEW(sample->run, s->columns, sample->width);
    for (size_t c = 0; c < sample->width; c++) {
        column_profile profile = {.is_whole = true, .least = INFINITY, .most = -INFINITY};
        size_t n_holding[MW_HOLDS_WORD + 1] = {0};
        for (size_t r = sample->n_rows / 2; r < sample->n_rows; r++) {
            const mw_sample_cell cell = mw_sample_at(sample, r, c);
            n_holding[cell.content]++;
            if (cell.content != MW_HOLDS_NUMBER)
                continue;
            profile.is_whole &= cell.number == floor(cell.number);
            profile.least = fmin(profile.least, cell.number);
            profile.most = fmax(profile.most, cell.number);
        }
        profile.is_numeric = n_holding[MW_HOLDS_NUMBER] > n_holding[MW_HOLDS_WORD];
        s->columns[c] = profile;
        s->n_numeric += profile.is_numeric;
    }
    const size_t n_fields = s->separator ? sample->rows[sample->n_rows - 1].row.count : SIZE_MAX;
    for (size_t r = 0; r < sample->n_rows; r++)
        s->n_filled = MW_MAX(s->n_filled,
                             MW_MIN(sample->rows[r].n_filled,
                                    MW_MAX(n_fields, sample->rows[sample->n_rows / 2].n_filled)));
    return MW_OK;
}

static size_t count_above_numbers(const survey *s, size_t row, mw_content content)
{
    size_t count = 0;
    for (size_t c = 0; c < s->sample->rows[row].extent; c++)
        count += s->columns[c].is_numeric && s->sample->rows[row].cells[c].content == content;
    return count;
}

static bool starts_with(const mw_sample *sample, size_t row, mw_content content)
{
    return mw_sample_at(sample, row, sample->left).content == content;
}

static bool is_comment(const mw_sample *sample, size_t row)
{
    const char *first = mw_sample_at(sample, row, sample->left).text;
    return first[0] == '#' &&
           (first[1] == ' ' || first[1] == '#' || sample->rows[row].n_filled == 1);
}

/* The corner of a header may be empty, so it does not count. */
static size_t count_beside_corner(const mw_sample *sample, size_t row)
{
    return sample->rows[row].n_filled - !starts_with(sample, row, MW_HOLDS_NOTHING);
}

static bool is_wordy(const survey *s, size_t row)
{
    return count_above_numbers(s, row, MW_HOLDS_WORD) >
           count_above_numbers(s, row, MW_HOLDS_NUMBER);
}

/* Over two fields: R's header for one column, or that of a column with decimal commas. */
static bool is_lone_name(const survey *s, size_t row)
{
    const mw_sample_row *own = &s->sample->rows[row];
    return s->separator && s->sample->width == 2 && own->row.count == 1 &&
           (s->n_numeric > 0 || own->row.cells[0].kind == MW_STORED_QUOTED) &&
           row + 1 < s->sample->n_rows && own[1].row.line == own->row.line + 1 &&
           own->cells[0].content == MW_HOLDS_WORD;
}

static bool is_title(const survey *s, size_t row)
{
    const mw_sample *sample = s->sample;
    if (is_comment(sample, row))
        return true;
    if (2 * (count_beside_corner(sample, row) + 1) > s->n_filled)
        return false;
    if (is_lone_name(s, row))
        return is_wordy(s, row + 1);
    return count_above_numbers(s, row, MW_HOLDS_NUMBER) == 0 ||
           starts_with(sample, row, MW_HOLDS_WORD);
}

/* Whether `row` is more likely than `top` to hold the names. Details such as "Exported on,2024" are
 * narrower than the header, and a title may fall into any number of fields. */
static bool is_better_header(const survey *s, size_t row, size_t top)
{
    const mw_sample *sample = s->sample;
    const mw_sample_row *own = &sample->rows[row], *upper = &sample->rows[top];
    const size_t n_fields = sample->rows[sample->n_rows - 1].row.count;
    const size_t n_own = count_beside_corner(sample, row),
                 n_upper = count_beside_corner(sample, top);
    const bool follows_gap = own->row.line > own[-1].row.line + 1;
    const bool fits_better = s->separator && upper->extent > n_fields && own->row.count == n_fields;
    if (s->n_numeric == 0)
        return follows_gap ? n_own > n_upper || fits_better
                           : row == top + 1 && n_own > n_upper && upper->n_filled + 1 < s->n_filled;
    const bool may_follow_title = (follows_gap && row <= top + 3) || s->separator == ' ';
    return is_wordy(s, row) && (n_own > n_upper || fits_better ||
                                (n_own == n_upper && may_follow_title && !s->is_split));
}

static size_t find_top(const survey *s)
{
    const mw_sample *sample = s->sample;
    const size_t last = MW_MIN(sample->n_rows - 1, (size_t)MOST_TITLE_ROWS);
    size_t top = 0;
    while (top < last && is_title(s, top))
        top++;
    for (size_t row = top + 1; row < last; row++) {
        if (is_better_header(s, row, top))
            top = row;
        else if (count_beside_corner(sample, row) + 1 >= s->n_filled && !is_wordy(s, row))
            break;
    }
    return top;
}

typedef enum verdict { HOLDS_DATA, HOLDS_NAMES, HOLDS_EITHER } verdict;

typedef struct sequence {
    size_t count, n_unusual;
    bool is_monotone, is_even, is_whole, counts_up;
} sequence;

/* The row's numbers from column `from` on, and how many are unlike those of their columns. */
static sequence follow_numbers(const survey *s, size_t row, size_t from)
{
    sequence found = {.is_monotone = true, .is_even = true, .is_whole = true, .counts_up = true};
    double previous = 0, first_step = 0;
    for (size_t c = from; c < s->sample->rows[row].extent; c++) {
        const mw_sample_cell cell = mw_sample_at(s->sample, row, c);
        if (cell.content != MW_HOLDS_NUMBER)
            continue;
        const column_profile *column = &s->columns[c];
        const double step = cell.number - previous, range = column->most - column->least;
        const bool is_whole = cell.number == floor(cell.number);
        if (found.count == 1)
            first_step = step;
        if (found.count++ > 0) {
            found.is_monotone &= step * first_step > 0;
            found.is_even &= step != 0 && fabs(step - first_step) <= 1e-6 * fabs(step);
            found.counts_up &= step == 1;
        } else {
            found.counts_up = cell.number == 0 || cell.number == 1;
        }
        found.is_whole &= is_whole;
        found.n_unusual += (is_whole && !column->is_whole) ||
                           cell.number > column->most + 2 * range ||
                           cell.number < column->least - 2 * range;
        previous = cell.number;
    }
    return found;
}

/* As in a square matrix, whose columns are named like its rows. */
static bool repeats_row_labels(const mw_sample *sample, size_t row)
{
    size_t n_same = 0;
    for (size_t i = 1; row + i < sample->n_rows && sample->left + i < sample->width; i++, n_same++)
        if (strcmp(mw_sample_at(sample, row, sample->left + i).text,
                   mw_sample_at(sample, row + i, sample->left).text) != 0)
            return false;
    return n_same >= 2;
}

static bool have_one_stem(const char *a, const char *b)
{
    const size_t length = strcspn(a, "0123456789");
    return strcmp(a, b) == 0 || (a[length] && strncmp(a, b, length) == 0);
}

/* Years, wavelengths and pandas' 0, 1, 2 are names. */
static verdict judge_numbers(const survey *s, size_t row)
{
    const mw_sample *sample = s->sample;
    const size_t left = sample->left;
    if (row + 1 == sample->n_rows)
        return HOLDS_DATA;
    const bool has_labels = !s->columns[left].is_numeric;
    const sequence own = follow_numbers(s, row, left), next = follow_numbers(s, row + 1, left);
    if (!starts_with(sample, row, MW_HOLDS_NUMBER) && repeats_row_labels(sample, row))
        return HOLDS_NAMES;
    if (starts_with(sample, row, MW_HOLDS_NOTHING))
        return has_labels || (own.is_monotone && sample->rows[row].n_filled + 1 == s->n_filled)
                   ? HOLDS_NAMES
                   : HOLDS_DATA;
    if (has_labels && have_one_stem(mw_sample_at(sample, row, left).text,
                                    mw_sample_at(sample, row + 1, left).text))
        return HOLDS_DATA;
    const bool is_unusual = 2 * own.n_unusual > own.count;
    if (own.count >= 2 && own.is_monotone && is_unusual &&
        (has_labels || own.counts_up || own.n_unusual == own.count) &&
        (own.is_whole || (own.count >= 4 && (own.is_even || !next.is_monotone))) &&
        2 * next.n_unusual < own.n_unusual)
        return HOLDS_NAMES;
    if (own.count >= 3 && own.is_even && !next.is_even)
        return has_labels || own.count >= 5 ? HOLDS_NAMES
               : own.counts_up              ? HOLDS_EITHER
                                            : HOLDS_DATA;
    return has_labels && own.is_whole && own.count >= 2 ? HOLDS_EITHER : HOLDS_DATA;
}

/* A first row of data with a word after numbers, as against names such as id, 250, 251. */
static bool has_stray_word(const survey *s, size_t row)
{
    size_t first = 0;
    while (first + 1 < s->sample->width && !s->columns[first].is_numeric)
        first++;
    return mw_sample_at(s->sample, row, first).content == MW_HOLDS_NUMBER &&
           count_above_numbers(s, row, MW_HOLDS_NUMBER) >
               count_above_numbers(s, row, MW_HOLDS_WORD) &&
           judge_numbers(s, row) == HOLDS_DATA;
}

static mw_status judge_top(const survey *s, size_t top, mw_layout *layout)
{
    const mw_sample *sample = s->sample;
    *layout = (mw_layout){.header = top, .n_header_rows = 1, .is_triangle = layout->is_triangle};
    bool repeat = false;
    if (s->n_numeric == 0 ||
        (count_above_numbers(s, top, MW_HOLDS_WORD) > 0 && !has_stray_word(s, top)) ||
        is_lone_name(s, top))
        return MW_OK;
    MW_TRY(mw_names_repeat(sample, layout, &repeat));
    const verdict found = repeat ? HOLDS_DATA : judge_numbers(s, top);
    const size_t line = sample->rows[top].row.line;
    if (found == HOLDS_EITHER && !layout->is_triangle)
        return mw_fail_at_line(s->reader, line,
                               "these numbers could be column names or the first row of data. Say "
                               "which, with --header %zu or --header none",
                               line);
    layout->n_header_rows = found == HOLDS_NAMES;
    if (found == HOLDS_NAMES)
        return MW_OK;
    /* NumPy writes a header as a comment; or the names may sit in two rows, the lower of numbers.
     */
    if (top > 0 && is_wordy(s, top - 1) &&
        (is_comment(sample, top - 1) ? sample->rows[top - 1].n_filled == s->n_filled
                                     : count_beside_corner(sample, top - 1) > 1)) {
        layout->header = top - 1;
        layout->n_header_rows = is_comment(sample, top - 1) || !s->is_split ? 1 : 2;
    }
    return MW_OK;
}

/* Names such as angry, sad, angry, sad are told apart by the row above them or the rows below. */
static mw_status join_header_rows(const survey *s, mw_layout *layout)
{
    const mw_sample *sample = s->sample;
    while (layout->n_header_rows > 0 && layout->n_header_rows < MW_MAX_MODES) {
        bool repeat = false;
        MW_TRY(mw_names_repeat(sample, layout, &repeat));
        const size_t below = layout->header + layout->n_header_rows;
        const bool has_merged_cells = s->is_split && layout->n_header_rows == 1 &&
                                      count_beside_corner(sample, layout->header) + 1 < s->n_filled;
        if (!repeat && !has_merged_cells)
            break;
        if (layout->header > 0 && !is_comment(sample, layout->header - 1) &&
            count_beside_corner(sample, layout->header - 1) > 1)
            layout->header--;
        else if (below + 1 >= sample->n_rows || !(is_wordy(s, below) || s->is_split))
            break;
        layout->n_header_rows++;
    }
    return MW_OK;
}

/* pandas puts the index's name on a row of its own below several header rows. Survey tools and
 * instruments put questions or units below the names. */
static mw_status pass_rows_below_names(const survey *s, mw_layout *layout)
{
    const mw_sample *sample = s->sample;
    size_t row = layout->header + layout->n_header_rows;
    if (layout->n_header_rows > 1 && row + 1 < sample->n_rows &&
        sample->rows[row].extent == sample->left + 1)
        row++;
    for (int i = 0; i < MOST_ROWS_BELOW_NAMES && layout->n_header_rows > 0; i++, row++) {
        if (row + 1 >= sample->n_rows || count_above_numbers(s, row, MW_HOLDS_NUMBER) > 0 ||
            count_above_numbers(s, row, MW_HOLDS_WORD) < MW_MAX(2, (s->n_numeric + 1) / 2))
            break;
        MW_TRY(mw_reader_warn(s->reader,
                              "Line %zu of %s has only words above the numbers, such as units or "
                              "questions, and was not read as data.",
                              sample->rows[row].row.line, s->reader->name));
    }
    layout->first_data = row;
    return MW_OK;
}

/* The first of the sample's last rows that each end `step` cells later than the one before. */
static size_t find_staircase(const mw_sample *sample, int step)
{
    size_t row = sample->n_rows - 1;
    while (row > 0 && sample->rows[row].extent == sample->rows[row - 1].extent + (size_t)step)
        row--;
    return row;
}

static bool has_constant_diagonal(const mw_sample *sample, size_t from)
{
    const mw_sample_row *last = &sample->rows[sample->n_rows - 1];
    for (size_t r = from; r < sample->n_rows; r++)
        if (sample->rows[r].cells[sample->rows[r].extent - 1].number !=
            last->cells[last->extent - 1].number)
            return false;
    return true;
}

/* A lower triangle starts with rows that would pass for titles. */
static bool find_lower_triangle(const mw_sample *sample, mw_layout *layout)
{
    size_t first = find_staircase(sample, 1);
    if (first + 2 > sample->n_rows || sample->rows[first].extent > sample->left + 3 ||
        (first + 2 == sample->n_rows && sample->rows[first].extent > sample->left + 1 && first > 1))
        return false;
    const bool starts_with_label =
        sample->rows[first].n_filled == 1 && starts_with(sample, first, MW_HOLDS_WORD);
    if (starts_with_label && first + 3 < sample->n_rows &&
        (has_constant_diagonal(sample, first + 1) ||
         starts_with(sample, first + 1, MW_HOLDS_NUMBER)))
        first++;
    const bool has_header = first > 0 && sample->rows[first - 1].extent + 1 >= sample->width &&
                            !is_comment(sample, first - 1);
    if (has_header && sample->rows[first - 1].extent > sample->latest_extent + 2)
        return false;
    *layout = (mw_layout){first - has_header, has_header, first, .is_triangle = true};
    return true;
}

static mw_status detect(const mw_rows *rows, const mw_sample *sample, mw_layout *layout)
{
    const unsigned forms = rows->reader->forms;
    const bool may_be_triangle = forms == 0 || (forms & MW_TAKES_PROXIMITIES);
    if (may_be_triangle && find_lower_triangle(sample, layout))
        return MW_OK;
    layout->is_triangle = may_be_triangle && find_staircase(sample, -1) + 3 <= sample->n_rows;
    survey s = {.reader = rows->reader,
                .separator = rows->separator,
                .is_split = mw_option_in_force(rows->reader, "split-columns") != NULL,
                .sample = sample};
    MW_TRY(profile_columns(&s));
    MW_TRY(judge_top(&s, find_top(&s), layout));
    MW_TRY(join_header_rows(&s, layout));
    MW_TRY(pass_rows_below_names(&s, layout));
    mw_release(sample->run, s.columns);
    return MW_OK;
}

static mw_status follow_option(const mw_rows *rows, mw_sample *sample, mw_layout *layout)
{
    const char *given = rows->reader->file->header;
    char *end = NULL;
    const size_t from = strtoul(given, &end, 10);
    const size_t to = *end == ':' ? strtoul(end + 1, &end, 10) : from;
    if (!mw_same_ignoring_case(given, "none") && (*end || to < from || to - from >= MW_MAX_MODES))
        return mw_fail(
            sample->run, MW_BAD_USAGE,
            "--header \"%s\" is not a line. Give its number, a range such as 1:2, or none", given);
    sample->skipped_lines = from > 0 ? from - 1 : 0;
    MW_TRY(mw_take_sample(rows, sample));
    size_t row = 0;
    while (from == 0 && row + 1 < sample->n_rows && is_comment(sample, row))
        row++;
    layout->header = row;
    while (row < sample->n_rows && sample->rows[row].row.line <= to)
        row++;
    layout->n_header_rows = row - layout->header;
    layout->first_data = row;
    layout->is_triangle = find_staircase(sample, 1) <= row || find_staircase(sample, -1) <= row;
    layout->is_triangle &= row + 2 < sample->n_rows;
    return MW_OK;
}

mw_status mw_find_layout(const mw_rows *rows, mw_sample *sample, mw_layout *layout)
{
    *layout = (mw_layout){0};
    if (rows->reader->file->header) {
        MW_TRY(follow_option(rows, sample, layout));
    } else {
        MW_TRY(mw_take_sample(rows, sample));
        MW_TRY(detect(rows, sample, layout));
    }
    if (layout->first_data >= sample->n_rows)
        return mw_fail_at_line(rows->reader, sample->rows[layout->header].row.line,
                               "there are column names, but no rows of data below them");
    return mw_read_column_names(rows, sample, layout);
}
