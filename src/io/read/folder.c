/* A folder of matrices, each labelled with its file's name. */
#include "core/matching.h"
#include "io/read/source.h"
#include "io/read/stack.h"

#include <dirent.h>
#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>

typedef struct listing {
    struct dirent **entries;
    int count;
} listing;

static void free_listing(void *resource)
{
    const listing *files = resource;
    for (int i = 0; i < files->count; i++)
        free(files->entries[i]);
    free((void *)files->entries);
}

/* Leaves out hidden files, Excel's locks, and notes. */
static int may_hold_matrix(const struct dirent *entry)
{
    const mw_labels patterns = MW_LABELS_OF(".*", "~$*", "*~", "readme*", "licen*e*", "*.md",
                                            "*.pdf", "*.doc*", "*.ini", "*.db", "*.png", "*.json");
    return entry->d_type != DT_DIR && !mw_matches_any(entry->d_name, patterns);
}

static mw_status add_file(mw_reader *reader, const char *name, mw_stack *stack)
{
    if (!g_utf8_validate(name, -1, NULL))
        return mw_fail_in_file(reader, "the name of \"%s\" is not UTF-8. Rename it", name);
    mw_reader inner = *reader;
    inner.forms = (reader->forms & MW_TAKES_PROXIMITIES) | MW_TAKES_TABLE;
    inner.is_within_folder = true;
    inner.keeps_typed = false;
    inner.source = NULL;
    MW_TRY(mw_format(reader->run, &inner.path, "%s/%s", reader->path, name));
    inner.name = inner.path;
    mw_data matrix;
    MW_TRY(mw_read_file(&inner, &matrix));
    reader->warnings = inner.warnings;
    reader->n_warnings = inner.n_warnings;
    size_t length = strlen(name) - (mw_matches_pattern("*.gz", name) ? strlen(".gz") : 0);
    if (*inner.extension)
        length -= strlen(inner.extension) + 1;
    const char *label = NULL;
    MW_TRY(mw_format(reader->run, &label, "%.*s", (int)length, name));
    return mw_add_to_stack(stack, label, &matrix);
}

static mw_status read_folder(mw_reader *reader, mw_data *data)
{
    if (reader->is_within_folder || !mw_wants_stacks(reader))
        return mw_fail_in_file(reader, "this is a folder, where one table is needed. Name a file");
    listing *files;
    MW_NEW(reader->run, files, 1);
    files->count = scandir(reader->path, &files->entries, may_hold_matrix, versionsort);
    if (files->count < 0)
        return mw_fail(reader->run, MW_FILE_ERROR, "%s cannot be read: %s", reader->name,
                       strerror(errno));
    MW_TRY(mw_source_defer(reader, free_listing, files));
    mw_stack stack = {.reader = reader};
    for (int i = 0; i < files->count; i++)
        MW_TRY(add_file(reader, files->entries[i]->d_name, &stack));
    return mw_finish_stack(&stack, "file", data);
}

static bool is_folder(const mw_reader *reader)
{
    return reader->is_folder;
}

const mw_file_format mw_folder_format = {"folder of matrices", is_folder, read_folder};
