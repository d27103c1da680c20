#include "io/read/source.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { PIECE_SIZE = 1 << 16, LARGEST_READ = 1 << 22, DEFLATE_MOST_RATIO = 1040 };

static const double MOST_UNPACKED = 64e9, UNSUSPICIOUS_SIZE = 256e6, MOST_RATIO = 500;

typedef struct deferred {
    void (*release)(void *);
    void *resource;
    struct deferred *next;
} deferred;

struct mw_source {
    int descriptor;
    gzFile stream; /* zlib passes bytes through if they are not gzipped */
    size_t size;
    bool is_copy;
    deferred *deferred;
};

static mw_status fail_to_read(mw_reader *reader)
{
    return mw_fail(reader->run, MW_FILE_ERROR, "%s cannot be read: %s", reader->name,
                   strerror(errno));
}

static mw_status fail_to_copy(mw_reader *reader)
{
    return mw_fail(reader->run, MW_FILE_ERROR,
                   "%s cannot be copied to a temporary file: %s. Set TMPDIR to a folder with room",
                   reader->name, strerror(errno));
}

static mw_status read_descriptor(mw_reader *reader, void *bytes, size_t size, size_t *n_read)
{
    for (;;) {
        MW_TRY(mw_poll(reader->run));
        const ssize_t count = read(reader->source->descriptor, bytes, size);
        if (count >= 0) {
            *n_read = (size_t)count;
            return MW_OK;
        }
        if (errno != EINTR)
            return fail_to_read(reader);
    }
}

typedef mw_status (*byte_supply)(mw_reader *reader, void *bytes, size_t size, size_t *n_read);

static mw_status copy_all(mw_reader *reader, byte_supply supply, int copy)
{
    char piece[PIECE_SIZE];
    size_t n_read = 0;
    do {
        MW_TRY(supply(reader, piece, sizeof piece, &n_read));
        errno = ENOSPC; /* which is what a short write means */
        if (write(copy, piece, n_read) != (ssize_t)n_read)
            return fail_to_copy(reader);
    } while (n_read > 0);
    return MW_OK;
}

/* Goes on with a nameless file that holds all that `supply` gives. */
static mw_status switch_to_copy(mw_reader *reader, byte_supply supply)
{
    const char *folder = getenv("TMPDIR");
    const char *pattern = NULL;
    MW_TRY(
        mw_format(reader->run, &pattern, "%s/manyway-XXXXXX", folder && *folder ? folder : "/tmp"));
    const int copy = mkostemp((char *)pattern, O_CLOEXEC);
    if (copy < 0)
        return fail_to_copy(reader);
    unlink(pattern);
    const mw_status status = copy_all(reader, supply, copy);
    close(reader->source->descriptor);
    reader->source->descriptor = copy;
    reader->source->is_copy = true;
    reader->source->size = (size_t)lseek(copy, 0, SEEK_END);
    return status;
}

static mw_status find_extension(mw_reader *reader)
{
    const char *slash = strrchr(reader->path, '/');
    const char *copy = NULL;
    MW_TRY(mw_format(reader->run, &copy, "%s", slash ? slash + 1 : reader->path));
    char *name = (char *)copy;
    for (char *c = name; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    char *dot = strrchr(name, '.');
    if (dot && strcmp(dot, ".gz") == 0) {
        *dot = '\0';
        dot = strrchr(name, '.');
    }
    reader->extension = dot ? dot + 1 : "";
    return MW_OK;
}

mw_status mw_source_open(mw_reader *reader)
{
    MW_TRY(find_extension(reader));
    MW_NEW(reader->run, reader->source, 1);
    struct mw_source *source = reader->source;
    const bool is_stdin = strcmp(reader->path, "-") == 0;
    source->descriptor = is_stdin ? dup(STDIN_FILENO) : open(reader->path, O_RDONLY | O_CLOEXEC);
    struct stat about;
    if (source->descriptor < 0 || fstat(source->descriptor, &about) != 0)
        return fail_to_read(reader);
    reader->is_folder = S_ISDIR(about.st_mode);
    if (reader->is_folder)
        return MW_OK;
    source->size = (size_t)about.st_size;
    if (is_stdin || !S_ISREG(about.st_mode))
        MW_TRY(switch_to_copy(reader, read_descriptor));
    MW_TRY(mw_source_rewind(reader));
    MW_TRY(mw_source_read(reader, reader->head, MW_HEAD_SIZE, &reader->head_size));
    reader->head[reader->head_size] = '\0';
    if (!gzdirect(source->stream))
        mw_reader_note(reader, "compression", "gzip");
    return mw_source_rewind(reader);
}

void mw_source_close(mw_reader *reader)
{
    struct mw_source *source = reader->source;
    if (!source)
        return;
    for (const deferred *item = source->deferred; item; item = item->next)
        item->release(item->resource);
    if (source->stream)
        gzclose(source->stream);
    if (source->descriptor >= 0)
        close(source->descriptor);
    reader->source = NULL;
}

mw_status mw_source_rewind(mw_reader *reader)
{
    struct mw_source *source = reader->source;
    if (source->stream)
        gzclose(source->stream);
    source->stream = NULL;
    if (lseek(source->descriptor, 0, SEEK_SET) != 0)
        return fail_to_read(reader);
    const int own = fcntl(source->descriptor, F_DUPFD_CLOEXEC, 0);
    source->stream = gzdopen(own, "rb");
    if (source->stream)
        return MW_OK;
    if (own >= 0)
        close(own);
    return fail_to_read(reader);
}

static mw_status check_stream(mw_reader *reader)
{
    gzFile stream = reader->source->stream;
    int code = Z_OK;
    gzerror(stream, &code);
    if (code == Z_ERRNO)
        return fail_to_read(reader);
    if (code == Z_MEM_ERROR)
        return mw_fail(reader->run, MW_NO_MEMORY, "%s: no memory to unpack it", reader->name);
    if (code != Z_OK)
        return mw_fail_in_file(reader, "this gzip file is %s. Copy or download it again",
                               code == Z_BUF_ERROR ? "truncated" : "damaged");
    const double unpacked = (double)gztell(stream);
    if (gzdirect(stream) || unpacked < 4 * LARGEST_READ)
        return MW_OK;
    return mw_check_unpacked_size(reader, (double)reader->source->size,
                                  unpacked / mw_source_share_read(reader));
}

mw_status mw_source_read(mw_reader *reader, void *bytes, size_t size, size_t *n_read)
{
    for (*n_read = 0; *n_read < size;) {
        MW_TRY(mw_poll(reader->run));
        const unsigned wanted = (unsigned)MW_MIN(size - *n_read, (size_t)LARGEST_READ);
        const int count = gzread(reader->source->stream, (char *)bytes + *n_read, wanted);
        MW_TRY(check_stream(reader));
        if (count <= 0)
            break;
        *n_read += (size_t)count;
        mw_report_progress(reader->run, mw_source_share_read(reader));
    }
    return MW_OK;
}

double mw_source_share_read(const mw_reader *reader)
{
    const double done = (double)gzoffset(reader->source->stream);
    return MW_MIN(1.0, (done + 1) / ((double)reader->source->size + 1));
}

size_t mw_source_most_bytes(const mw_reader *reader)
{
    const struct mw_source *source = reader->source;
    return mw_times(source->size, gzdirect(source->stream) ? 1 : DEFLATE_MOST_RATIO);
}

mw_status mw_source_path(mw_reader *reader, const char **path)
{
    MW_TRY(mw_source_rewind(reader));
    if (!gzdirect(reader->source->stream)) {
        MW_TRY(switch_to_copy(reader, mw_source_read));
        MW_TRY(mw_source_rewind(reader));
    }
    *path = reader->path;
    return reader->source->is_copy
               ? mw_format(reader->run, path, "/dev/fd/%d", reader->source->descriptor)
               : MW_OK;
}

mw_status mw_source_defer(mw_reader *reader, void (*release)(void *), void *resource)
{
    deferred *item = mw_allocate(reader->run, &reader->run->scratch, 1, sizeof *item, false);
    if (!item) {
        release(resource);
        return MW_NO_MEMORY;
    }
    *item = (deferred){release, resource, reader->source->deferred};
    reader->source->deferred = item;
    return MW_OK;
}

mw_status mw_check_unpacked_size(mw_reader *reader, double packed, double unpacked)
{
    if (unpacked <= UNSUSPICIOUS_SIZE ||
        (unpacked <= MOST_UNPACKED && unpacked <= MOST_RATIO * packed))
        return MW_OK;
    return mw_fail_in_file(reader,
                           "it would unpack to about %.0f MB, %.0f times its size. The limits are "
                           "%.0f GB and, above %.0f MB, %.0f times. If it is sound, unpack it or "
                           "save it as plain CSV",
                           unpacked / 1e6, unpacked / MW_MAX(packed, 1), MOST_UNPACKED / 1e9,
                           UNSUSPICIOUS_SIZE / 1e6, MOST_RATIO);
}
