/* `manyway example`: writes the sample data that the help and the manual use. */
#include "commands.h"
#include "core/text.h"
#include "example_files.h"
#include "help.h"
#include "terminal.h"

#include <errno.h>
#include <glib.h>
#include <string.h>

typedef struct example_options {
    const char *out;
    bool force, quiet;
} example_options;

static const mw_option rows[] = {
    {"out", "the folder for the files", "DIR", MW_FIELD(example_options, out),
     .fallback = "examples"},
    {"force", "replace files of the same names that differ", MW_FIELD(example_options, force)},
    {"quiet", "print only errors", MW_FIELD(example_options, quiet)},
    {0},
};

/* Without a method, every file is wanted. */
static bool is_wanted(const example_file *file, const mw_method *method)
{
    return !method || g_strv_contains(file->methods, method->name);
}

static mw_status refuse_to_replace(mw_run *run, const example_file *file, const char *path)
{
    const size_t size = (size_t)(file->end - file->begin);
    g_autofree char *present = NULL;
    size_t present_size;
    if (!g_file_test(path, G_FILE_TEST_EXISTS) ||
        (g_file_get_contents(path, &present, &present_size, NULL) && present_size == size &&
         memcmp(present, file->begin, size) == 0))
        return MW_OK;
    return mw_fail(run, MW_FILE_ERROR,
                   "%.300s exists, and differs from the example. Choose another folder with --out, "
                   "or replace it with --force",
                   path);
}

static mw_status write_file(mw_run *run, const example_file *file, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GError) error = NULL;
    if (g_mkdir_with_parents(folder, 0777) == 0 &&
        g_file_set_contents_full(path, file->begin, file->end - file->begin,
                                 G_FILE_SET_CONTENTS_CONSISTENT, 0666, &error))
        return MW_OK;
    return mw_fail(run, MW_FILE_ERROR, "%.300s could not be written (%s). Choose another --out",
                   path, error ? error->message : g_strerror(errno));
}

static mw_status for_each_file(mw_run *run, const mw_method *method, const char *folder,
                               mw_status (*act)(mw_run *, const example_file *, const char *))
{
    for (const example_file *file = example_files; file->name; file++) {
        g_autofree char *path = g_build_filename(folder, file->name, NULL);
        if (is_wanted(file, method))
            MW_TRY(act(run, file, path));
    }
    return MW_OK;
}

static mw_status print_path(mw_run *run, const example_file *file, const char *path)
{
    (void)run;
    (void)file;
    fputs("  ", stdout);
    print_safely(stdout, path);
    putchar('\n');
    return MW_OK;
}

static void print_command(const mw_method *method, const char *folder)
{
    g_autofree char *quoted = g_shell_quote(folder);
    g_autofree char *prefix = g_strconcat(quoted, "/", NULL);
    g_autoptr(GString) example = g_string_new(method->example);
    if (strcmp(folder, rows[0].fallback) != 0)
        g_string_replace(example, "examples/", prefix, 0);
    printf("\nTry:\n  manyway %s ", method->name);
    print_safely(stdout, example->str);
    putchar('\n');
}

mw_status example_command(mw_run *run, mw_labels words)
{
    example_options options;
    const option_group groups[] = {{"Options", rows, &options}, {0}};
    if (asks_for_help(words)) {
        puts("usage: manyway example METHOD|all [options]\n\n"
             "Writes the sample data that a method's help and its page of the manual use, with "
             "their credits.");
        return print_options(run, groups);
    }
    arguments given;
    MW_TRY(parse_arguments(run, &(syntax){"example", {"METHOD"}, groups}, words, &given));
    const mw_method *method = mw_method_find(given.operands[0]);
    if (!method && strcmp(given.operands[0], "all") != 0)
        return fail_on_unknown_method(run, given.operands[0]);
    if (!options.force)
        MW_TRY(for_each_file(run, method, options.out, refuse_to_replace));
    MW_TRY(for_each_file(run, method, options.out, write_file));
    if (options.quiet)
        return MW_OK;
    puts("Wrote:");
    MW_TRY(for_each_file(run, method, options.out, print_path));
    if (method)
        print_command(method, options.out);
    return MW_OK;
}
