#include "io/read/layout.h"

#include "io/read/survey.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TITLE_ROWS = 50, MOST_DETAIL_ROWS = 8, MOST_ROWS_BELOW_NAMES = 2 };

static size_t count_above_numbers(const mw_survey *s, size_t row, mw_content content)
{
    size_t count = 0;
    for (size_t c = 0; c < s->sample->rows[row].extent; c++)
        count += s->columns[c].is_numeric && s->sample->rows[row].cells[c].content == content;
    return count;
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
    return sample->rows[row].n_filled - !mw_row_starts_with(sample, row, MW_CONTENT_NOTHING);
}

static bool is_wordy(const mw_survey *s, size_t row)
{
    return count_above_numbers(s, row, MW_CONTENT_WORD) >
           count_above_numbers(s, row, MW_CONTENT_NUMBER);
}

/* Over two fields: R's header for one column, or that of a column with decimal commas. */
static bool is_lone_name(const mw_survey *s, size_t row)
{
    const mw_sample_row *own = &s->sample->rows[row];
    return s->separator && s->sample->width == 2 && own->row.count == 1 &&
           (s->n_numeric > 0 || own->row.cells[0].kind == MW_STORED_QUOTED) &&
           row + 1 < s->sample->n_rows && own[1].row.line == own->row.line + 1 &&
           own->cells[0].content == MW_CONTENT_WORD;
}

static bool is_title(const mw_survey *s, size_t row)
{
    const mw_sample *sample = s->sample;
    if (is_comment(sample, row))
        return true;
    if (2 * (count_beside_corner(sample, row) + 1) > s->n_filled)
        return false;
    if (is_lone_name(s, row))
        return is_wordy(s, row + 1);
    return count_above_numbers(s, row, MW_CONTENT_NUMBER) == 0 ||
           mw_row_starts_with(sample, row, MW_CONTENT_WORD);
}

/* Categories recur further down their columns; names and details do not. */
static bool recurs_below(const mw_sample *sample, size_t row)
{
    for (size_t c = 0; c < sample->rows[row].extent; c++)
        for (size_t below = row + 1; below < sample->n_rows; below++)
            if (strcmp(mw_sample_at(sample, row, c).text, mw_sample_at(sample, below, c).text) == 0)
                return true;
    return false;
}

/* In a table of words, details may be as wide as the header. Then it is the last of several rows in
 * which nothing recurs. */
static bool ends_details(const mw_sample *sample, size_t row, size_t top)
{
    for (size_t above = top; above <= row; above++)
        if (recurs_below(sample, above))
            return false;
    return row > top + 1 && recurs_below(sample, row + 1);
}

/* Whether `row` is more likely than `top` to hold the names. Details such as "Exported on,2024" are
 * narrower than the header, and a title may fall into any number of fields. */
static bool is_better_header(const mw_survey *s, size_t row, size_t top)
{
    const mw_sample *sample = s->sample;
    const mw_sample_row *own = &sample->rows[row], *upper = &sample->rows[top];
    const size_t n_fields = sample->rows[sample->n_rows - 1].row.count;
    const size_t n_own = count_beside_corner(sample, row),
                 n_upper = count_beside_corner(sample, top);
    const bool follows_gap = own->row.line > own[-1].row.line + 1;
    const bool fits_better = s->separator && upper->extent > n_fields && own->row.count == n_fields;
    if (s->n_numeric == 0)
        return follows_gap ? n_own > n_upper || fits_better || ends_details(sample, row, top)
                           : row == top + 1 && n_own > n_upper && upper->n_filled + 1 < s->n_filled;
    const bool may_follow_title = (follows_gap && row <= top + 3) || s->separator == ' ';
    return is_wordy(s, row) && (n_own > n_upper || fits_better ||
                                (n_own == n_upper && may_follow_title && !s->is_split));
}

static size_t find_top(const mw_survey *s)
{
    const mw_sample *sample = s->sample;
    const size_t last = MW_MIN(sample->n_rows - 1, (size_t)MOST_TITLE_ROWS);
    size_t top = 0;
    while (top < last && is_title(s, top))
        top++;
    for (size_t row = top + 1; row < last; row++) {
        if (is_better_header(s, row, top))
            top = row;
        else if (count_beside_corner(sample, row) + 1 >= s->n_filled && !is_wordy(s, row) &&
                 (s->n_numeric > 0 || row > top + MOST_DETAIL_ROWS || recurs_below(sample, row)))
            break;
    }
    return top;
}

/* A first row of data with a word after numbers, as against names such as id, 250, 251. */
static bool has_stray_word(const mw_survey *s, size_t row)
{
    size_t first = 0;
    while (first + 1 < s->sample->width && !s->columns[first].is_numeric)
        first++;
    return mw_sample_at(s->sample, row, first).content == MW_CONTENT_NUMBER &&
           count_above_numbers(s, row, MW_CONTENT_NUMBER) >
               count_above_numbers(s, row, MW_CONTENT_WORD) &&
           mw_judge_numbers(s, row) == MW_ARE_DATA;
}

static mw_status judge_top(const mw_survey *s, size_t top, mw_layout *layout)
{
    const mw_sample *sample = s->sample;
    *layout = (mw_layout){.header = top, .n_header_rows = 1, .is_triangle = layout->is_triangle};
    bool repeat = false;
    if (s->n_numeric == 0 ||
        (count_above_numbers(s, top, MW_CONTENT_WORD) > 0 && !has_stray_word(s, top)) ||
        is_lone_name(s, top))
        return MW_OK;
    MW_TRY(mw_names_repeat(sample, layout, &repeat));
    const mw_verdict found = repeat ? MW_ARE_DATA : mw_judge_numbers(s, top);
    const size_t line = sample->rows[top].row.line;
    if (found == MW_MAY_BE_EITHER && !layout->is_triangle)
        return mw_fail_at_line(s->reader, line,
                               "these numbers could be column names or the first row of data. Say "
                               "which, with --header %zu or --header none",
                               line);
    layout->n_header_rows = found == MW_ARE_NAMES;
    if (found == MW_ARE_NAMES)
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
static mw_status join_header_rows(const mw_survey *s, mw_layout *layout)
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
static mw_status pass_rows_below_names(const mw_survey *s, mw_layout *layout)
{
    const mw_sample *sample = s->sample;
    size_t row = layout->header + layout->n_header_rows;
    if (layout->n_header_rows > 1 && row + 1 < sample->n_rows &&
        sample->rows[row].extent == sample->left + 1)
        row++;
    for (int i = 0; i < MOST_ROWS_BELOW_NAMES && layout->n_header_rows > 0; i++, row++) {
        if (row + 1 >= sample->n_rows || count_above_numbers(s, row, MW_CONTENT_NUMBER) > 0 ||
            count_above_numbers(s, row, MW_CONTENT_WORD) < MW_MAX(2, (s->n_numeric + 1) / 2))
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

/* Whether the rows just above `row` end a triangle of their own, as in a stack of them. */
static bool follows_triangle(const mw_sample *sample, size_t row)
{
    if (row < 3)
        return false;
    const mw_sample_row *last = &sample->rows[row - 1], *before = last - 1;
    return before->extent > 0 && last->extent == before->extent + 1 &&
           before->cells[before->extent - 1].content == MW_CONTENT_NUMBER;
}

/* A lower triangle starts with rows that would pass for titles. */
static bool find_lower_triangle(const mw_sample *sample, mw_layout *layout)
{
    size_t first = find_staircase(sample, 1);
    if (first + 2 > sample->n_rows || sample->rows[first].extent > sample->left + 3 ||
        follows_triangle(sample, first) ||
        (first + 2 == sample->n_rows && sample->rows[first].extent > sample->left + 1 && first > 1))
        return false;
    const bool starts_with_label =
        sample->rows[first].n_filled == 1 && mw_row_starts_with(sample, first, MW_CONTENT_WORD);
    if (starts_with_label && first + 3 < sample->n_rows &&
        (has_constant_diagonal(sample, first + 1) ||
         mw_row_starts_with(sample, first + 1, MW_CONTENT_NUMBER)))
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
    mw_survey s = {.reader = rows->reader,
                   .separator = rows->separator,
                   .is_split = mw_option_in_force(rows->reader, "split-columns") != NULL,
                   .sample = sample};
    MW_TRY(mw_profile_columns(&s));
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
