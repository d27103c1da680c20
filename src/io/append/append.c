/* A copy of the input with each row's results added, which appears whole or not at all. */
#include "core/frame.h"
#include "io/append/additions.h"
#include "io/read/owned.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct appending {
    const mw_result *result;
    const mw_data *data;
    const char *path;
    const mw_save_options *options;
} appending;

static mw_status fail_to_write(mw_run *run, const char *path)
{
    return mw_fail(run, MW_FILE_ERROR,
                   "%s cannot be written: %s. Choose another file with --append", path,
                   g_strerror(errno));
}

static mw_status check_path(mw_run *run, void *argument)
{
    const appending *job = argument;
    if (!mw_matches_pattern("*.csv", job->path) && !mw_matches_pattern("*.sav", job->path))
        return mw_fail(run, MW_BAD_USAGE, "--append %s: end the name with .csv or .sav", job->path);
    struct stat target, input;
    if (stat(job->path, &target) != 0)
        return MW_OK;
    for (size_t i = 0; i < job->options->inputs.count; i++)
        if (stat(job->options->inputs.text[i], &input) == 0 && input.st_dev == target.st_dev &&
            input.st_ino == target.st_ino)
            return mw_fail(run, MW_BAD_USAGE,
                           "--append %s would overwrite an input. Name a new file for the copy",
                           job->path);
    if (!job->options->force || !S_ISREG(target.st_mode))
        return mw_fail(run, MW_BAD_USAGE,
                       "--append %s exists already. Name a new file, or replace it with --force",
                       job->path);
    return access(job->path, W_OK) == 0 ? MW_OK : fail_to_write(run, job->path);
}

static mw_status gather(mw_run *run, const appending *job, mw_copy *copy)
{
    const mw_reader *reader = mw_reader_of(job->data);
    const mw_data *table = NULL;
    if (job->data->kind == MW_GRAPH ||
        (job->data->kind == MW_ARRAY && job->data->array.n_modes > 2))
        return mw_fail(run, MW_BAD_USAGE, "--append needs a table, which %s is not. Leave it out",
                       reader->name);
    MW_TRY(mw_as_table(run, job->data, &table));
    *copy = (mw_copy){&table->table, &table->table, .codebook = reader->codebook};
    if (reader->typed && reader->typed->n_columns == table->table.n_columns)
        copy->typed = reader->typed;
    return mw_find_additions(run, job->result, table, &copy->additions);
}

/* The file is written in a folder of its own beside its place, and then moved there. */
static mw_status write_beside(const appending *job, const mw_copy *copy, mw_writer *writer)
{
    g_autofree char *name = g_path_get_basename(job->path);
    g_autofree char *staged = g_build_filename(writer->folder, name, NULL);
    const bool is_sav = mw_matches_pattern("*.sav", name);
    struct stat earlier;
    mw_status status = (is_sav ? mw_write_sav_copy : mw_write_csv_copy)(writer, name, copy);
    if (stat(job->path, &earlier) == 0)
        (void)chmod(staged, earlier.st_mode & ALLPERMS);
    if (status == MW_OK && rename(staged, job->path) != 0)
        status = fail_to_write(writer->run, job->path);
    unlink(staged);
    return status;
}

static mw_status append(mw_run *run, void *argument)
{
    const appending *job = argument;
    mw_copy copy;
    MW_TRY(check_path(run, argument));
    MW_TRY(gather(run, job, &copy));
    mw_writer writer = {.run = run, .durable = true};
    MW_NEW_UNSET(run, writer.buffer, MW_WRITER_BUFFER);
    g_autofree char *parent = g_path_get_dirname(job->path);
    g_autofree char *staging = g_build_filename(parent, ".manyway-XXXXXX", NULL);
    if (g_mkdir_with_parents(parent, ACCESSPERMS) != 0 || !g_mkdtemp(staging))
        return fail_to_write(run, job->path);
    json_auto_t *files = json_object();
    writer.folder = staging;
    writer.shown_folder = parent;
    writer.files = files;
    const mw_status status = write_beside(job, &copy, &writer);
    rmdir(staging);
    return status;
}

mw_status mw_check_append(const char *path, const mw_save_options *options, mw_error *error)
{
    return mw_with_run(MW_ONE_THREAD, NULL, error, check_path,
                       &(appending){.path = path, .options = options});
}

mw_status mw_append(const mw_result *result, const mw_data *data, const char *path,
                    const mw_save_options *options, mw_error *error)
{
    return mw_with_run(MW_ONE_THREAD, options->host, error, append,
                       &(appending){result, data, path, options});
}
