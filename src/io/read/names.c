/* Column names from one or several header rows. */
#include "core/dictionary.h"
#include "io/read/layout.h"
#include "io/read/spelling.h"

#include <string.h>

static const char *header_text(const mw_sample *sample, size_t row, size_t column)
{
    const char *text = mw_sample_at(sample, row, column).text;
    if (column == sample->left && text[0] == '#' && text[1] == ' ')
        return text + 2;
    return strncmp(text, "Unnamed: ", strlen("Unnamed: ")) == 0 ? "" : text; /* from pandas */
}

/* One that no part holds, so that --split-columns can take the names apart again. */
static const char *choose_joint(const mw_sample *sample, const mw_layout *layout)
{
    for (size_t r = layout->header; r < layout->header + layout->n_header_rows; r++)
        for (size_t c = sample->left + 1; c < sample->rows[r].extent; c++)
            if (strchr(header_text(sample, r, c), '_'))
                return " | ";
    return "_";
}

/* An empty cell in an upper row continues the cell to its left, as when they were merged. */
static mw_status join_names(const mw_sample *sample, const mw_layout *layout, const char **names)
{
    const size_t lowest = layout->header + layout->n_header_rows - 1;
    const char *above[MW_MAX_MODES] = {0}, *joint = choose_joint(sample, layout);
    for (size_t c = 0; c < sample->width; c++) {
        const char *own = header_text(sample, lowest, c);
        names[c] = own;
        for (size_t r = lowest; r-- > layout->header;) {
            const char *text = header_text(sample, r, c), **held = &above[r - layout->header];
            if (!*names[c]) {
                names[c] = text;
                continue;
            }
            if (*text)
                *held = text;
            if (*held && *own)
                MW_TRY(mw_format(sample->run, &names[c], "%s%s%s", *held, joint, names[c]));
        }
    }
    return MW_OK;
}

/* `*later` stays 0 if no name repeats. */
static mw_status find_repeat(mw_run *run, mw_labels names, size_t *earlier, size_t *later)
{
    const size_t mark = mw_mark(run);
    int32_t *first = NULL;
    MW_TRY(mw_match_labels(run, names, names, &first));
    for (size_t c = 0; c < names.count && *later == 0; c++) {
        if (*names.text[c] && (size_t)first[c] != c) {
            *earlier = (size_t)first[c];
            *later = c;
        }
    }
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_names_repeat(const mw_sample *sample, const mw_layout *layout, bool *repeat)
{
    const size_t mark = mw_mark(sample->run);
    const char **names;
    size_t earlier = 0, later = 0;
    MW_NEW(sample->run, names, sample->width);
    MW_TRY(join_names(sample, layout, names));
    MW_TRY(find_repeat(sample->run, (mw_labels){sample->width, names}, &earlier, &later));
    mw_rewind(sample->run, mark);
    *repeat = later > 0;
    return MW_OK;
}

/* R leaves out the name above its row names, and so do some triangles. */
static bool is_one_name_short(const mw_rows *rows, const mw_sample *sample, const mw_layout *layout)
{
    const mw_sample_row *header = &sample->rows[layout->header];
    if (!rows->separator || layout->n_header_rows != 1 || header->row.count + 1 != sample->width)
        return false;
    size_t n_filling = 0;
    for (size_t r = layout->first_data; r < sample->n_rows; r++) {
        const char *label = mw_sample_at(sample, r, 0).text;
        if (!layout->is_triangle && sample->rows[r].row.count != sample->width)
            return false;
        for (size_t earlier = layout->first_data; earlier < r; earlier++)
            if (strcmp(label, mw_sample_at(sample, earlier, 0).text) == 0)
                return false;
        n_filling += *label != '\0';
    }
    return n_filling == sample->n_rows - layout->first_data;
}

/* The first column is named for itself, not as the combination of the header rows' own names. */
static const char *name_corner(const mw_sample *sample, const mw_layout *layout, const char *joined)
{
    const size_t below = layout->header + layout->n_header_rows;
    const bool has_own_row = layout->first_data > below && sample->rows[below].n_filled == 1;
    if (has_own_row)
        return header_text(sample, below, sample->left);
    const char *upper = header_text(sample, layout->header, sample->left);
    const char *next = header_text(sample, layout->header, sample->left + 1);
    const bool is_combination = !*next || strcmp(upper, next) == 0;
    const char *own = header_text(sample, below - 1, sample->left);
    return is_combination || !*own ? joined : own;
}

static mw_status read_names(const mw_rows *rows, const mw_sample *sample, mw_layout *layout)
{
    mw_reader *reader = rows->reader;
    const mw_row *header = &sample->rows[layout->header + layout->n_header_rows - 1].row;
    const bool is_short = is_one_name_short(rows, sample, layout);
    if (sample->width == 2 && header->count == 1 && rows->separator == ',' && !reader->file->sep &&
        header->cells[0].kind != MW_STORED_QUOTED)
        return mw_fail_at_line(
            reader, header->line,
            "there is one name, but the rows hold commas. Pass --sep ';' if they "
            "are decimal commas, or --sep ',' if they separate fields");
    const char **names = layout->names;
    names[0] = "";
    MW_TRY(join_names(sample, layout, names + is_short));
    if (layout->n_header_rows > 1)
        names[sample->left] = name_corner(sample, layout, names[sample->left]);
    if (rows->separator && !layout->is_triangle)
        layout->n_columns = MW_MIN(sample->width, header->count + is_short);
    for (size_t c = 0; c < layout->n_columns; c++) {
        MW_TRY(mw_format(reader->run, &names[c], "%s", names[c]));
        MW_TRY(mw_tidy_label(reader->run, names[c], &names[c]));
        if (*names[c])
            layout->fewest_fields = c + 1;
    }
    size_t earlier = 0, later = 0;
    MW_TRY(find_repeat(reader->run, (mw_labels){layout->n_columns, names}, &earlier, &later));
    if (later > 0)
        return mw_fail_at_line(
            reader, header->line,
            "the column name \"%.80s\" is repeated, in columns %zu and %zu. Rename "
            "one; or, if this is not the header, name it with --header LINE or "
            "--header none",
            names[later], earlier + 1, later + 1);
    return MW_OK;
}

static mw_status note_header(mw_reader *reader, const mw_sample *sample, const mw_layout *layout)
{
    const char *note = "none";
    if (layout->n_header_rows > 0) {
        const size_t from = sample->rows[layout->header].row.line;
        const size_t to = sample->rows[layout->header + layout->n_header_rows - 1].row.line;
        MW_TRY(from == to ? mw_format(reader->run, &note, "line %zu", from)
                          : mw_format(reader->run, &note, "lines %zu to %zu", from, to));
    }
    mw_reader_note(reader, "header", note);
    return MW_OK;
}

mw_status mw_read_column_names(const mw_rows *rows, const mw_sample *sample, mw_layout *layout)
{
    MW_NEW(sample->run, layout->names, sample->width + 1);
    layout->n_columns = sample->width;
    if (layout->n_header_rows > 0) {
        MW_TRY(read_names(rows, sample, layout));
    } else {
        const mw_sample_row *first = &sample->rows[layout->first_data];
        if (rows->separator && !layout->is_triangle)
            layout->n_columns = MW_MIN(sample->width, first->row.count);
        layout->fewest_fields = layout->n_columns;
    }
    if (layout->is_triangle || !rows->separator)
        layout->fewest_fields = 0;
    return note_header(rows->reader, sample, layout);
}
