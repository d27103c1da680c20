/* The sparse text of libFM, LIBSVM and SVMlight: a target and then `index:value` pairs on each
 * line. Indices are taken as they stand, so they may count from 0 or from 1. `#` starts a comment.
 */
#include "io/read/lines.h"
#include "io/read/number.h"

#include <math.h>
#include <string.h>

enum { MOST_INDEX = 1000000000 };

static const char BLANKS[] = " \t";

typedef struct word {
    const char *text;
    size_t length; /* 0 at the end of the line */
} word;

static word next_word(const char **at)
{
    const char *text = *at + strspn(*at, BLANKS);
    *at = text + strcspn(text, " \t#\r\n");
    return (word){text, (size_t)(*at - text)};
}

static bool read_number(word text, double *number)
{
    return mw_scan_number(text.text, text.length, '.', number) && isfinite(*number);
}

static bool read_pair(word pair, double *index, double *value)
{
    const size_t n_digits = strspn(pair.text, "0123456789");
    return pair.text[n_digits] == ':' && read_number((word){pair.text, n_digits}, index) &&
           read_number((word){pair.text + n_digits + 1, pair.length - n_digits - 1}, value);
}

static bool is_query(word pair)
{
    return strncmp(pair.text, "qid:", strlen("qid:")) == 0;
}

/* The first line with more than a target decides. */
static bool starts_like_it(const char *head)
{
    for (const char *at = head; *at; at += strcspn(at, "\r\n"), at += *at != '\0') {
        double target, index, value;
        const word first = next_word(&at), second = next_word(&at);
        if (first.length > 0 && !read_number(first, &target))
            return false;
        if (second.length > 0)
            return is_query(second) || read_pair(second, &index, &value);
    }
    return false;
}

static bool recognises(const mw_reader *reader)
{
    static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
    if (reader->verbatim || (reader->forms && !(reader->forms & MW_TAKES_SPARSE)))
        return false;
    const size_t skipped =
        mw_head_starts_with(reader, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    return mw_has_extension(reader, "libfm") || mw_has_extension(reader, "libsvm") ||
           starts_like_it(reader->head + skipped);
}

typedef struct growing_matrix {
    size_t n_rows, n_cells, n_columns;
    size_t row_room, cell_room;
    int64_t *row_start;
    double *target, *values;
    int32_t *column;
} growing_matrix;

static mw_status make_room(mw_run *run, growing_matrix *matrix, size_t n_new_cells)
{
    if (matrix->n_rows == matrix->row_room) {
        matrix->row_room = 2 * matrix->row_room + 1024;
        MW_RESIZE(run, matrix->row_start, matrix->row_room + 1);
        MW_RESIZE(run, matrix->target, matrix->row_room);
        matrix->row_start[0] = 0;
    }
    if (matrix->n_cells + n_new_cells > matrix->cell_room) {
        matrix->cell_room = 2 * (matrix->n_cells + n_new_cells);
        MW_RESIZE(run, matrix->column, matrix->cell_room);
        MW_RESIZE(run, matrix->values, matrix->cell_room);
    }
    return MW_OK;
}

static mw_status fail_at_word(const mw_text *text, word culprit, const char *cause)
{
    return mw_fail_at_line(text->reader, text->line, "\"%.*s\" %s", (int)MW_MIN(culprit.length, 60),
                           culprit.text, cause);
}

static mw_status read_line(const mw_text *text, const char *at, size_t length,
                           growing_matrix *matrix)
{
    const word target = next_word(&at);
    if (target.length == 0)
        return MW_OK;
    if (matrix->n_rows == MW_MAX_ROWS)
        return mw_fail_in_file(text->reader, "it has over %d rows. Split it", MW_MAX_ROWS);
    MW_TRY(make_room(text->reader->run, matrix, length / strlen(" 0:0") + 1));
    if (!read_number(target, &matrix->target[matrix->n_rows]))
        return fail_at_word(text, target,
                            "is not a number. Start each line with its target, as in 4 0:1 17:0.5");
    for (word pair = next_word(&at); pair.length > 0; pair = next_word(&at)) {
        double index;
        if (is_query(pair))
            continue;
        if (!read_pair(pair, &index, &matrix->values[matrix->n_cells]))
            return fail_at_word(
                text, pair, "is not a whole number, a colon and a value. Write it as in 17:0.5");
        if (index > MOST_INDEX)
            return fail_at_word(text, pair,
                                "has an index above 1,000,000,000. Number the features from 0");
        matrix->column[matrix->n_cells++] = (int32_t)index;
        matrix->n_columns = MW_MAX(matrix->n_columns, (size_t)index + 1);
    }
    matrix->row_start[++matrix->n_rows] = (int64_t)matrix->n_cells;
    return MW_OK;
}

static mw_status read_libfm(mw_reader *reader, mw_data *data)
{
    mw_text text;
    growing_matrix matrix = {0};
    MW_TRY(mw_text_open(reader, &text));
    for (;;) {
        char *line;
        size_t length;
        MW_TRY(mw_text_next_line(&text, &line, &length));
        if (!line)
            break;
        MW_TRY(read_line(&text, line, length, &matrix));
    }
    mw_text_close(&text);
    if (matrix.n_rows == 0)
        return mw_fail_in_file(reader, "it has no rows. Give lines such as 4 0:1 17:0.5");
    data->kind = MW_SPARSE;
    data->sparse = (mw_sparse){.n_rows = matrix.n_rows,
                               .n_columns = matrix.n_columns,
                               .row_start = matrix.row_start,
                               .column = matrix.column,
                               .values = matrix.values,
                               .target = matrix.target};
    return MW_OK;
}

const mw_file_format mw_libfm_format = {"libFM sparse text", recognises, read_libfm};
