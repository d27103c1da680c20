#include "io/folder/destination.h"

#include "core/text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static mw_status fail_to_write(mw_run *run, const mw_destination *destination)
{
    return mw_fail(run, MW_FILE_ERROR,
                   "%s cannot be written: %s. Nothing was changed; choose another folder with "
                   "--out.",
                   destination->shown, g_strerror(errno));
}

static bool has_entry(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct stat entry;
    return lstat(path, &entry) == 0;
}

static bool is_empty_folder(const char *path)
{
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    return listing && !g_dir_read_name(listing);
}

/* Whether a folder can be made beside `path`, along with any parents that are missing. */
static bool can_write_beside(const char *path)
{
    g_autofree char *ancestor = g_path_get_dirname(path);
    while (access(ancestor, F_OK) != 0 && errno == ENOENT) {
        char *parent = g_path_get_dirname(ancestor);
        g_free(ancestor);
        ancestor = parent;
    }
    g_autofree char *inside = g_build_filename(ancestor, ".", NULL); /* fails for a file */
    return access(inside, W_OK | X_OK) == 0;
}

/* Replacing the working folder would strand the shell, and a mount point cannot be replaced. */
static bool is_fixed_in_place(const char *path, const struct stat *folder)
{
    g_autofree char *parent = g_path_get_dirname(path);
    struct stat other;
    if (stat(parent, &other) == 0 && other.st_dev != folder->st_dev)
        return true;
    return stat(".", &other) == 0 && other.st_dev == folder->st_dev &&
           other.st_ino == folder->st_ino;
}

/* The files that a result says it consists of, or NULL if the folder holds no result. */
static json_t *list_result_files(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, MW_INDEX_FILE, NULL);
    json_auto_t *index = json_load_file(path, 0, NULL);
    json_t *files = json_object_get(index, "files");
    if (json_object_set_new(files, MW_INDEX_FILE, json_null()) != 0 ||
        json_object_set_new(files, MW_SUMMARY_FILE, json_null()) != 0)
        return NULL;
    return json_incref(files);
}

static bool would_remove(const mw_destination *destination, const char *input)
{
    g_autofree char *path = realpath(input, NULL);
    if (!path || !g_str_has_prefix(path, destination->path))
        return false;
    const char *rest = path + strlen(destination->path);
    return *rest == '\0' || (*rest == '/' && json_object_get(destination->old_files, rest + 1));
}

static mw_status check_replacement(mw_run *run, const mw_save_options *options,
                                   mw_destination *destination)
{
    destination->old_files = list_result_files(destination->path);
    if (!destination->old_files)
        return mw_fail(run, MW_BAD_USAGE,
                       "%s is not empty and holds no result of manyway's, so it is never replaced. "
                       "Choose another folder with --out.",
                       destination->shown);
    for (size_t i = 0; i < options->inputs.count; i++)
        if (would_remove(destination, options->inputs.text[i]))
            return mw_fail(run, MW_BAD_USAGE,
                           "%s cannot be replaced, since that would delete the input %s. Choose "
                           "another folder with --out.",
                           destination->shown, options->inputs.text[i]);
    if (!options->force)
        return mw_fail(
            run, MW_BAD_USAGE,
            "%s already holds a result. Replace it with --force, or choose another folder "
            "with --out.",
            destination->shown);
    return MW_OK;
}

static mw_status check_existing(mw_run *run, const mw_save_options *options,
                                const struct stat *folder, mw_destination *destination)
{
    if (!S_ISDIR(folder->st_mode))
        return mw_fail(run, MW_BAD_USAGE, "%s is not a folder. Choose another name with --out.",
                       destination->shown);
    if (!is_empty_folder(destination->path))
        MW_TRY(check_replacement(run, options, destination));
    if (is_fixed_in_place(destination->path, folder))
        return mw_fail(run, MW_BAD_USAGE,
                       "%s is the working folder or a mount point, which a result cannot take the "
                       "place of. Name a folder inside it, such as --out %s/result.",
                       destination->shown, destination->shown);
    destination->permissions = folder->st_mode & ALLPERMS;
    return access(destination->path, W_OK) == 0 ? MW_OK : fail_to_write(run, destination);
}

mw_status mw_open_destination(mw_run *run, const char *folder, const mw_save_options *options,
                              mw_destination *destination)
{
    *destination = (mw_destination){.shown = folder};
    if (!*folder)
        return mw_fail(run, MW_BAD_USAGE, "The result folder has no name. Give one with --out.");
    g_autofree char *path = realpath(folder, NULL);
    if (!path)
        path = g_canonicalize_filename(folder, NULL);
    MW_TRY(mw_format(run, &destination->path, "%s", path));

    struct stat entry;
    destination->exists = lstat(path, &entry) == 0;
    if (destination->exists)
        MW_TRY(check_existing(run, options, &entry, destination));
    else if (errno != ENOENT)
        return fail_to_write(run, destination);
    return can_write_beside(path) ? MW_OK : fail_to_write(run, destination);
}

mw_status mw_make_staging_folder(mw_run *run, mw_destination *destination)
{
    g_autofree char *parent = g_path_get_dirname(destination->path);
    const char *staging = NULL;
    MW_TRY(mw_format(run, &staging, "%s/.manyway-XXXXXX", parent));
    if (g_mkdir_with_parents(parent, ACCESSPERMS) != 0 ||
        !g_mkdtemp_full((char *)staging, ACCESSPERMS))
        return fail_to_write(run, destination);
    destination->staging = staging;

    /* A private folder stays private. Some file systems have no permissions to set. */
    if (destination->exists)
        (void)chmod(staging, destination->permissions);
    g_autofree char *model = g_build_filename(staging, MW_MODEL_FOLDER, NULL);
    return mkdir(model, ACCESSPERMS) == 0 ? MW_OK : fail_to_write(run, destination);
}

/* Swaps two folders: at once where the file system can, and otherwise by way of a third name. */
static bool exchange(const char *staging, const char *path)
{
    if (renameat2(AT_FDCWD, staging, AT_FDCWD, path, RENAME_EXCHANGE) == 0)
        return true;
    g_autofree char *aside = g_strconcat(staging, "-old", NULL);
    if (rename(path, aside) != 0)
        return false;
    const bool placed = rename(staging, path) == 0;
    const int cause = errno;
    (void)rename(aside, placed ? staging : path);
    errno = cause;
    return placed;
}

/* Empties one level of a replaced result: our files go, and the user's move to the new result. */
static void clear_replaced(const mw_destination *destination, const char *replaced,
                           const char *prefix)
{
    g_autofree char *level = g_build_filename(replaced, prefix, NULL);
    if (g_file_test(level, G_FILE_TEST_IS_SYMLINK))
        return;
    g_autoptr(GDir) listing = g_dir_open(level, 0, NULL);
    for (const char *entry = NULL; listing && (entry = g_dir_read_name(listing));) {
        g_autofree char *name = g_build_filename(prefix, entry, NULL);
        g_autofree char *from = g_build_filename(replaced, name, NULL);
        g_autofree char *to = g_build_filename(destination->path, name, NULL);
        if (json_object_get(destination->old_files, name))
            (void)unlink(from);
        else if (!has_entry(destination->path, name))
            (void)rename(from, to);
    }
    (void)rmdir(level);
}

static mw_status replace_result(mw_run *run, mw_destination *destination, json_t *new_files)
{
    const char *name = NULL;
    json_t *checksum = NULL;
    json_object_foreach(new_files, name, checksum)
    {
        if (has_entry(destination->path, name) && !json_object_get(destination->old_files, name))
            return mw_fail(
                run, MW_BAD_USAGE,
                "%s holds a file %s that manyway did not write, and the new result needs "
                "that name. Move it, or choose another folder with --out.",
                destination->shown, name);
    }
    if (!exchange(destination->staging, destination->path))
        return fail_to_write(run, destination);
    clear_replaced(destination, destination->staging, MW_MODEL_FOLDER);
    clear_replaced(destination, destination->staging, "");
    return MW_OK;
}

mw_status mw_publish_staging_folder(mw_run *run, mw_destination *destination, json_t *new_files)
{
    if (destination->old_files)
        MW_TRY(replace_result(run, destination, new_files));
    else if (rename(destination->staging, destination->path) != 0) /* as when filled meanwhile */
        return fail_to_write(run, destination);
    destination->staging = NULL;
    return MW_OK;
}

static int remove_entry(const char *path, const struct stat *entry, int type, struct FTW *place)
{
    (void)entry, (void)type, (void)place;
    return remove(path);
}

void mw_close_destination(mw_destination *destination)
{
    if (destination->staging)
        (void)nftw(destination->staging, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
    json_decref(destination->old_files);
}
