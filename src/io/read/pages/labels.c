/* Matching a table of labels to the pages, however it spells their names. */
#include "core/columns.h"
#include "core/dictionary.h"
#include "core/frame.h"
#include "io/read/pages/pages.h"

#include <ctype.h>
#include <glib.h>
#include <math.h>
#include <string.h>

enum { NO_PAGE = -1, SEVERAL_PAGES = -2 };
static const char INDEX[] = "index.html";

typedef struct name_index {
    mw_dictionary names;
    int32_t *page; /* for each name */
    size_t room;
} name_index;

/* A page is known by its path, and by each end of that, with or without the extension. */
typedef struct directory {
    mw_labels paths;
    name_index whole, stems, partial;
} directory;

/* Unescaped, in lower case and with forward slashes; an address that ends with one names its index.
 * On Windows, wget saves a query's ? as @. */
static mw_status respell(mw_run *run, const char *name, const char **plain)
{
    const size_t length = strcspn(name, strstr(name, "://") ? "#" : "");
    const bool is_index = length > 0 && name[length - 1] == '/';
    g_autofree char *unescaped = g_uri_unescape_segment(name, name + length, NULL);
    MW_TRY(mw_format(run, plain, "%.*s%s", (int)length, unescaped ? unescaped : name,
                     is_index ? INDEX : ""));
    for (char *c = (char *)*plain; *c; c++)
        *c = (char)(*c == '\\' ? '/' : *c == '@' ? '?' : tolower((unsigned char)*c));
    return MW_OK;
}

static const char *after_slash(const char *path)
{
    const char *slash = strchr(path, '/');
    return slash ? slash + 1 : NULL;
}

static mw_status add_name(mw_run *run, name_index *index, const char *name, size_t length,
                          int32_t page)
{
    const size_t n_names = index->names.count;
    if (n_names == index->room)
        MW_RESIZE(run, index->page, index->room = 2 * n_names + 1);
    int32_t code;
    MW_TRY(mw_dictionary_add(run, &index->names, name, length, &code));
    index->page[code] = (size_t)code == n_names || index->page[code] == page ? page : SEVERAL_PAGES;
    return MW_OK;
}

static mw_status add_page(mw_run *run, directory *pages, int32_t page)
{
    const char *path, *typed = pages->paths.text[page];
    MW_TRY(respell(run, typed, &path));
    const char *dot = strrchr(path, '.'), *end = path + strlen(path);
    const char *stem_end = dot && !strchr(dot, '/') ? dot : end;
    MW_TRY(add_name(run, &pages->whole, typed, strlen(typed), page));
    MW_TRY(add_name(run, &pages->whole, path, (size_t)(end - path), page));
    MW_TRY(add_name(run, &pages->stems, path, (size_t)(stem_end - path), page));
    for (const char *tail = path; tail; tail = after_slash(tail)) {
        MW_TRY(add_name(run, &pages->partial, tail, (size_t)(end - tail), page));
        MW_TRY(add_name(run, &pages->partial, tail, (size_t)(stem_end - tail), page));
    }
    mw_release(run, path);
    return MW_OK;
}

static int32_t look_up(const name_index *index, const char *name)
{
    const int32_t code = mw_dictionary_find(&index->names, name, strlen(name));
    return code == MW_MISSING_CODE ? NO_PAGE : index->page[code];
}

/* The name may also be longer than the path, as an address is. Every folder of a site has an index,
 * so that name alone stands only for the host's. */
static int32_t look_up_address(const directory *pages, const char *name)
{
    const char *scheme_end = strstr(name, "://");
    name = scheme_end ? scheme_end + strlen("://") : name;
    int32_t page = look_up(&pages->partial, name);
    for (const char *tail = name; page == NO_PAGE && (tail = after_slash(tail));) {
        if (strcmp(tail, INDEX) == 0 && tail != after_slash(name))
            break;
        page = look_up(&pages->whole, tail);
        page = page == NO_PAGE && scheme_end ? look_up(&pages->stems, tail) : page;
    }
    return page;
}

static mw_status find_page(mw_run *run, const directory *pages, const char *typed, int32_t *page)
{
    const size_t mark = mw_mark(run);
    const char *name;
    MW_TRY(respell(run, typed, &name));
    *page = look_up(&pages->whole, typed);
    if (*page == NO_PAGE)
        *page = look_up(&pages->whole, name);
    if (*page == NO_PAGE)
        *page = look_up_address(pages, name);
    if (*page == NO_PAGE && strstr(name, "://")) {
        MW_TRY(mw_format(run, &name, "%s/%s", name, INDEX));
        *page = look_up_address(pages, name);
    }
    mw_rewind(run, mark);
    return MW_OK;
}

/* A column of the labels, read as names of pages. */
typedef struct key {
    const mw_column *column;
    mw_factor names;
    int32_t *page; /* for each name */
    size_t n_found;
} key;

static mw_status find_key(mw_run *run, const directory *pages, const mw_data *labels, key *best)
{
    for (size_t j = 0; j < labels->table.n_columns; j++) {
        key tried = {&labels->table.columns[j]};
        MW_TRY(mw_column_as_factor(run, labels, tried.column, &tried.names));
        MW_NEW(run, tried.page, tried.names.levels.count);
        for (size_t i = 0; i < tried.names.levels.count; i++) {
            MW_TRY(find_page(run, pages, tried.names.levels.text[i], &tried.page[i]));
            tried.n_found += tried.page[i] != NO_PAGE;
        }
        /* Numbers may be mere counters, which happen to fit files named 1.html and so on. */
        const bool is_plainer = best->column && best->column->numbers && !tried.column->numbers;
        if (tried.n_found + is_plainer > best->n_found)
            *best = tried;
    }
    return MW_OK;
}

static bool same_cell(const mw_column *column, size_t a, size_t b)
{
    if (!column->numbers)
        return column->codes[a] == column->codes[b];
    const double x = mw_number_at(column, a), y = mw_number_at(column, b);
    return x == y || (isnan(x) && isnan(y));
}

static bool rows_agree(const mw_table *table, const mw_column *but, size_t a, size_t b)
{
    for (size_t j = 0; j < table->n_columns; j++)
        if (&table->columns[j] != but && !same_cell(&table->columns[j], a, b))
            return false;
    return true;
}

/* `row_of_page` starts as MW_MISSING_CODE throughout. */
static mw_status match_rows(mw_reader *reader, const mw_data *labels, const key *found,
                            int32_t *row_of_page)
{
    const char *unknown = NULL;
    size_t n_unknown = 0;
    for (size_t row = 0; row < labels->table.n_rows; row++) {
        const int32_t name = found->names.codes[row];
        if (name == MW_MISSING_CODE)
            continue;
        const int32_t page = found->page[name];
        if (page == SEVERAL_PAGES)
            return mw_fail_at_cell(reader->run, labels, found->column, row,
                                   "fits several pages. Give its whole path within the folder");
        if (page == NO_PAGE && n_unknown++ == 0)
            unknown = found->names.levels.text[name];
        if (page == NO_PAGE)
            continue;
        if (row_of_page[page] != MW_MISSING_CODE &&
            !rows_agree(&labels->table, found->column, (size_t)row_of_page[page], row))
            return mw_fail_at_cell(reader->run, labels, found->column, row,
                                   "names a page that an earlier row labels otherwise. Keep one");
        row_of_page[page] = (int32_t)row;
    }
    if (n_unknown == 0)
        return MW_OK;
    return mw_reader_warn(reader, "%s names %zu page%s that %s lacks, such as \"%.200s\".",
                          mw_source_name(labels), n_unknown, mw_plural(n_unknown), reader->name,
                          unknown);
}

static mw_status gather(mw_run *run, const int32_t *row_of_page, size_t n_pages, mw_column *column)
{
    double *numbers = NULL;
    int32_t *codes = NULL;
    if (column->numbers)
        MW_NEW(run, numbers, n_pages);
    if (column->codes)
        MW_NEW(run, codes, n_pages);
    for (size_t page = 0; page < n_pages; page++) {
        const int32_t row = row_of_page[page];
        if (numbers)
            numbers[page] = row == MW_MISSING_CODE ? NAN : mw_number_at(column, (size_t)row);
        if (codes)
            codes[page] = row == MW_MISSING_CODE ? row : column->codes[row];
    }
    *column = (mw_column){column->name, numbers, 1, codes, column->levels, column->doubt};
    return MW_OK;
}

mw_status mw_label_pages(mw_reader *reader, const mw_data *labels, mw_table *pages)
{
    mw_run *run = reader->run;
    directory known = {pages->columns[0].levels};
    int32_t *row_of_page;
    MW_NEW(run, row_of_page, pages->n_rows);
    for (size_t page = 0; page < pages->n_rows; page++) {
        row_of_page[page] = MW_MISSING_CODE;
        MW_TRY(add_page(run, &known, (int32_t)page));
    }
    key found = {0};
    MW_TRY(mw_as_table(run, labels, &labels));
    MW_TRY(find_key(run, &known, labels, &found));
    if (found.n_found == 0)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has no column that names pages in %s. Add one with paths such as "
                       "\"%.200s\"",
                       mw_source_name(labels), reader->name, known.paths.text[0]);
    MW_TRY(match_rows(reader, labels, &found, row_of_page));

    mw_column *columns;
    MW_NEW(run, columns, pages->n_columns + labels->table.n_columns);
    memcpy(columns, pages->columns, pages->n_columns * sizeof *columns);
    pages->columns = columns;
    for (size_t j = 0; j < labels->table.n_columns; j++) {
        if (&labels->table.columns[j] == found.column)
            continue;
        columns[pages->n_columns] = labels->table.columns[j];
        MW_TRY(gather(run, row_of_page, pages->n_rows, &columns[pages->n_columns++]));
    }
    return MW_OK;
}
