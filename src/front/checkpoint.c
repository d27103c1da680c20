#include "front/checkpoint.h"

#include "core/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define SIGNATURE "manyway tasks 1"

/* The file is a header, then for each task a record and its output. */
typedef struct header {
    char signature[sizeof SIGNATURE];
    checkpoint_key key;
} header;

typedef struct record {
    uint64_t round, task, size;
    uint64_t check; /* a hash of the three above and the output, which a kill may have torn */
} record;

typedef struct entry {
    record record;
    off_t offset; /* of the output */
} entry;

struct checkpoint {
    mw_task_store store;
    char *folder, *path;
    FILE *file;
    GHashTable *entries; /* those of earlier runs, so it does not change */
    GMutex writing;
};

static guint hash_entry(gconstpointer key)
{
    return (guint)mw_hash(key, offsetof(record, size));
}

static gboolean same_task(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, offsetof(record, size)) == 0;
}

static uint64_t check_of(const record *head, const void *output)
{
    return mw_hash(head, offsetof(record, check)) ^ mw_hash(output, head->size);
}

static mw_status fail(const checkpoint *log, mw_status status, const char *problem, mw_error *error)
{
    snprintf(error->message, sizeof error->message, "the checkpoint %.600s %s", log->folder,
             problem);
    return status;
}

static mw_status fail_on_file(const checkpoint *log, mw_error *error)
{
    g_autofree char *problem = g_strdup_printf(
        "cannot be read or written: %s. Make room, or choose another folder", strerror(errno));
    return fail(log, MW_FILE_ERROR, problem, error);
}

static mw_status keep(void *user, uint64_t round, const mw_task_output *output, mw_error *error)
{
    checkpoint *log = user;
    record head = {round, output->task, output->size};
    head.check = check_of(&head, output->bytes);
    g_mutex_lock(&log->writing);
    const bool is_written =
        fwrite(&head, sizeof head, 1, log->file) == 1 &&
        (head.size == 0 || fwrite(output->bytes, head.size, 1, log->file) == 1) &&
        fflush(log->file) == 0;
    g_mutex_unlock(&log->writing);
    return is_written ? MW_OK : fail_on_file(log, error);
}

static const entry *look_up(const checkpoint *log, uint64_t round, size_t task)
{
    return g_hash_table_lookup(log->entries, &(record){round, task});
}

static size_t find(void *user, uint64_t round, size_t task)
{
    const entry *found = look_up(user, round, task);
    return found ? found->record.size : SIZE_MAX;
}

static mw_status recall(void *user, uint64_t round, size_t task, void *bytes, mw_error *error)
{
    const checkpoint *log = user;
    const entry *found = look_up(log, round, task);
    for (size_t n_read = 0; n_read < found->record.size;) {
        const ssize_t more = pread(fileno(log->file), (char *)bytes + n_read,
                                   found->record.size - n_read, found->offset + (off_t)n_read);
        if (more <= 0)
            return fail_on_file(log, error);
        n_read += (size_t)more;
    }
    return MW_OK;
}

/* Returns where the last whole record ends. */
static off_t index_records(checkpoint *log, const char *bytes, size_t size)
{
    size_t end = sizeof(header);
    for (record head; size - end >= sizeof head; end += sizeof head + head.size) {
        memcpy(&head, bytes + end, sizeof head);
        const size_t start = end + sizeof head;
        if (head.size > size - start || head.check != check_of(&head, bytes + start))
            break;
        g_hash_table_add(log->entries, g_memdup2(&(entry){head, (off_t)start}, sizeof(entry)));
    }
    return (off_t)end;
}

static const char *find_mismatch(const header *found, const header *wanted)
{
    if (memcmp(found->signature, wanted->signature, sizeof found->signature) != 0)
        return "holds a file tasks.log that this version of manyway did not write. Choose another "
               "folder";
    if (found->key.options != wanted->key.options)
        return "belongs to a run of another method, or with other options. Repeat that run, or "
               "choose another folder";
    if (found->key.data != wanted->key.data)
        return "belongs to a run on other data. Repeat that run, or choose another folder";
    if (found->key.arithmetic != wanted->key.arithmetic)
        return "was made by another build of manyway, or with the kernels of another kind of CPU, "
               "and so would give other numbers. Resume it there, or choose another folder";
    return NULL;
}

static mw_status take_up(checkpoint *log, const header *wanted, mw_error *error)
{
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(fileno(log->file), false, NULL);
    if (!mapped)
        return fail_on_file(log, error);
    const char *bytes = g_mapped_file_get_contents(mapped);
    const size_t size = g_mapped_file_get_length(mapped);
    if (size == 0)
        return fwrite(wanted, sizeof *wanted, 1, log->file) == 1 && fflush(log->file) == 0
                   ? MW_OK
                   : fail_on_file(log, error);
    const char *mismatch =
        find_mismatch(size >= sizeof(header) ? (const header *)bytes : &(header){0}, wanted);
    if (mismatch)
        return fail(log, MW_BAD_USAGE, mismatch, error);
    return ftruncate(fileno(log->file), index_records(log, bytes, size)) == 0
               ? MW_OK
               : fail_on_file(log, error);
}

mw_status open_checkpoint(const char *folder, const checkpoint_key *key, checkpoint **opened,
                          mw_error *error)
{
    checkpoint *log = *opened = g_new0(checkpoint, 1);
    log->store = (mw_task_store){log, keep, find, recall};
    log->folder = g_strdup(folder);
    log->path = g_build_filename(folder, "tasks.log", NULL);
    log->entries = g_hash_table_new_full(hash_entry, same_task, g_free, NULL);
    g_mutex_init(&log->writing);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail_on_file(log, error);
    log->file = fopen(log->path, "a+be");
    if (!log->file)
        return fail_on_file(log, error);
    if (flock(fileno(log->file), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fail(log, MW_BAD_USAGE, "is in use by another run. Choose another folder", error);
    return take_up(log, &(header){SIGNATURE, *key}, error);
}

const mw_task_store *checkpoint_store(const checkpoint *log)
{
    return log ? &log->store : NULL;
}

void remove_checkpoint(const checkpoint *log)
{
    if (log && unlink(log->path) == 0)
        rmdir(log->folder);
}

void close_checkpoint(checkpoint *log)
{
    if (!log)
        return;
    if (log->file)
        fclose(log->file);
    g_mutex_clear(&log->writing);
    g_hash_table_unref(log->entries);
    g_free(log->path);
    g_free(log->folder);
    g_free(log);
}
