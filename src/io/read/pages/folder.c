/* One saved page, or a folder of them at any depth, as a table with the columns file, text and
 * unreadable. */
#include "core/dictionary.h"
#include "core/driver.h"
#include "core/matching.h"
#include "io/read/pages/pages.h"

#include <errno.h>
#include <fts.h>
#include <glib.h>
#include <string.h>

enum { PAGES_PER_TASK = 32, FILE_COLUMN = 0, TEXT_COLUMN, PROBLEM_COLUMN, N_COLUMNS };

typedef struct collection {
    mw_reader *reader;
    mw_dictionary levels[N_COLUMNS];
    int32_t *codes[N_COLUMNS];
    const char *labels; /* the path of a table of labels at the top, or NULL */
} collection;

/* What a crawl saves beside the pages, and tables about them. */
static bool is_no_page(const char *name)
{
    static const char *const patterns[] = {
        "robots.txt", "*~",    "~$*",   "*.orig",  "*.css",   "*.css?*", "*.js",     "*.js?*",
        "*.json",     "*.png", "*.jpg", "*.jpeg",  "*.gif",   "*.svg",   "*.webp",   "*.ico",
        "*.woff*",    "*.ttf", "*.mp4", "*.db",    "*.ini",   "*.csv",   "*.tsv",    "*.xlsx",
        "*.map",      "*.eot", "*.otf", "*.png?*", "*.jpg?*", "*.svg?*", "wget-log*"};
    return mw_matches_any(name, (mw_labels){MW_COUNT(patterns), patterns});
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strverscmp((*a)->fts_name, (*b)->fts_name);
}

static bool is_table_of_labels(const FTSENT *entry)
{
    return entry->fts_level == 1 && (mw_matches_pattern("labels.*sv", entry->fts_name) ||
                                     mw_matches_pattern("labels.xlsx", entry->fts_name));
}

/* Of an earlier run that was started inside the folder. */
static bool is_result(const FTSENT *folder)
{
    g_autofree char *summary = g_build_filename(folder->fts_path, "summary.json", NULL);
    return g_file_test(summary, G_FILE_TEST_EXISTS);
}

static FTS *open_tree(const mw_reader *reader)
{
    return fts_open((char *const[]){(char *)reader->path, NULL},
                    FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, compare_names);
}

static mw_status list_entry(collection *pages, FTS *tree, FTSENT *entry)
{
    mw_run *run = pages->reader->run;
    if (entry->fts_level == 0)
        return MW_OK;
    if (entry->fts_name[0] == '.' || (entry->fts_info == FTS_D && is_result(entry)))
        fts_set(tree, entry, FTS_SKIP);
    if (entry->fts_name[0] == '.' || entry->fts_info == FTS_D || entry->fts_info == FTS_DP)
        return MW_OK;
    if (is_table_of_labels(entry))
        return mw_format(run, &pages->labels, "%s", entry->fts_path);
    if (is_no_page(entry->fts_name))
        return MW_OK;
    const char *name = entry->fts_path + strlen(pages->reader->path);
    name += *name == '/';
    int32_t code;
    return mw_dictionary_add(run, &pages->levels[FILE_COLUMN], name, strlen(name), &code);
}

static mw_status list_pages(collection *pages)
{
    mw_reader *reader = pages->reader;
    if (!reader->is_folder)
        return mw_dictionary_add(reader->run, &pages->levels[FILE_COLUMN], reader->path,
                                 strlen(reader->path), &(int32_t){0});
    FTS *tree = open_tree(reader);
    if (!tree)
        return mw_fail(reader->run, MW_FILE_ERROR, "%s cannot be read: %s", reader->name,
                       strerror(errno));
    mw_status status = MW_OK;
    for (FTSENT *entry; status == MW_OK && (entry = fts_read(tree));)
        if ((status = mw_poll(reader->run)) == MW_OK)
            status = list_entry(pages, tree, entry);
    fts_close(tree);
    return status;
}

/* The output holds each page's text and then its problem, each ending with a NUL. */
static mw_status read_some_pages(mw_run *run, const void *problem, size_t number, mw_bytes *output)
{
    const collection *pages = problem;
    const mw_dictionary *files = &pages->levels[FILE_COLUMN];
    char *bytes = NULL;
    size_t size = 0;
    MW_NEW_UNSET(run, bytes, 1);
    for (size_t i = number * PAGES_PER_TASK;
         i < MW_MIN(files->count, (number + 1) * PAGES_PER_TASK); i++) {
        const size_t mark = mw_mark(run);
        const char *path = pages->reader->path;
        mw_page page;
        if (pages->reader->is_folder)
            MW_TRY(mw_format(run, &path, "%s/%s", path, files->text[i]));
        MW_TRY(mw_read_page(run, path, pages->reader->file->encoding, &page));
        const char *text = page.text ? page.text : "", *reason = page.problem ? page.problem : "";
        MW_RESIZE(run, bytes, size + strlen(text) + strlen(reason) + 2);
        size = (size_t)(stpcpy(stpcpy(bytes + size, text) + 1, reason) + 1 - bytes);
        mw_rewind(run, mark);
    }
    *output = (mw_bytes){bytes, size};
    return MW_OK;
}

static mw_status keep_pages(mw_run *run, void *state, size_t number, mw_bytes output, bool *enough)
{
    (void)enough;
    collection *pages = state;
    const char *cell = output.data, *end = cell + output.size;
    for (size_t row = number * PAGES_PER_TASK; cell < end; row++) {
        pages->codes[FILE_COLUMN][row] = (int32_t)row;
        for (int column = TEXT_COLUMN; column < N_COLUMNS; column++) {
            const size_t length = strlen(cell);
            int32_t *code = &pages->codes[column][row];
            *code = MW_MISSING_CODE;
            if (length > 0)
                MW_TRY(mw_dictionary_add(run, &pages->levels[column], cell, length, code));
            cell += length + 1;
        }
    }
    return MW_OK;
}

/* A crawl keeps the bytes of an address, which need not be UTF-8. */
static mw_status make_names_text(mw_run *run, mw_dictionary *files)
{
    for (size_t i = 0; i < files->count; i++) {
        if (g_utf8_validate(files->text[i], -1, NULL))
            continue;
        g_autofree char *escaped = g_uri_escape_string(files->text[i], "/", TRUE);
        MW_TRY(mw_format(run, &files->text[i], "%s", escaped));
    }
    return MW_OK;
}

/* The action's --labels, or else the folder's own. */
static mw_status add_labels(const collection *pages, mw_table *table)
{
    mw_reader *reader = pages->reader;
    const mw_option *row =
        reader->action ? mw_option_find(reader->action->options, "labels") : NULL;
    const mw_data *given = row ? mw_option_data(row, reader->common) : NULL;
    if (given || !pages->labels)
        return given ? mw_label_pages(reader, given, table) : MW_OK;
    static const mw_common_options no_options;
    mw_reader inner = {.run = reader->run,
                       .path = pages->labels,
                       .name = pages->labels,
                       .file = reader->file,
                       .common = &no_options,
                       .forms = MW_TAKES_TABLE,
                       .is_within_folder = true};
    mw_data labels;
    MW_TRY(mw_read_file(&inner, &labels));
    reader->warnings = inner.warnings;
    reader->n_warnings = inner.n_warnings;
    return mw_label_pages(reader, &labels, table);
}

static mw_status read_pages(mw_reader *reader, mw_data *data)
{
    static const char *const names[N_COLUMNS] = {"file", "text", "unreadable"};
    mw_run *run = reader->run;
    collection pages = {reader};
    MW_TRY(list_pages(&pages));
    const size_t n_pages = pages.levels[FILE_COLUMN].count;
    if (n_pages == 0)
        return mw_fail_in_file(reader, "the folder holds no HTML or text files. Name the one that "
                                       "the pages were saved in");
    for (int column = 0; column < N_COLUMNS; column++)
        MW_NEW(run, pages.codes[column], n_pages);
    const mw_tasks tasks = {.name = "pages",
                            .count = (n_pages - 1) / PAGES_PER_TASK + 1,
                            .work = read_some_pages,
                            .problem = &pages,
                            .needs_all = true};
    MW_TRY(mw_run_tasks(run, &tasks, keep_pages, &pages));
    MW_TRY(make_names_text(run, &pages.levels[FILE_COLUMN]));
    mw_column *columns;
    MW_NEW(run, columns, N_COLUMNS);
    for (int column = 0; column < N_COLUMNS; column++)
        columns[column] = (mw_column){names[column], .codes = pages.codes[column],
                                      .levels = mw_dictionary_labels(&pages.levels[column])};
    data->kind = MW_TABLE;
    data->table = (mw_table){n_pages, N_COLUMNS, columns};
    return add_labels(&pages, &data->table);
}

/* A report of ours is no sign of a crawl. */
static bool holds_html_or_labels(const mw_reader *reader)
{
    FTS *tree = open_tree(reader);
    bool is_found = false;
    for (const FTSENT *entry; tree && !is_found && (entry = fts_read(tree));)
        is_found = is_table_of_labels(entry) || (mw_matches_pattern("*.htm*", entry->fts_name) &&
                                                 strcmp(entry->fts_name, "report.html") != 0);
    if (tree)
        fts_close(tree);
    return is_found;
}

/* A command that takes arrays too, as `inspect` does, may have been given a folder of matrices. */
static bool holds_pages(const mw_reader *reader)
{
    if (!(reader->forms & MW_TAKES_DOCUMENTS))
        return false;
    if (reader->forms & MW_TAKES_ARRAY)
        return reader->is_folder && holds_html_or_labels(reader);
    return reader->is_folder || mw_matches_pattern("*.htm", reader->path) ||
           mw_matches_pattern("*.*html", reader->path);
}

const mw_file_format mw_pages_format = {"folder of pages", holds_pages, read_pages};
