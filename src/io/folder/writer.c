#include "io/folder/writer.h"

#include "core/text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

static void note_failure(mw_writer *writer)
{
    if (writer->status == MW_OK)
        writer->status = mw_fail(writer->run, MW_FILE_ERROR,
                                 "%s: cannot write %s: %s. Nothing was changed; make room, or "
                                 "choose another folder with --out.",
                                 writer->shown_folder, writer->name, g_strerror(errno));
}

mw_status mw_begin_file(mw_writer *writer, const char *name)
{
    const char *path = NULL;
    MW_TRY(mw_format(writer->run, &path, "%s/%s", writer->folder, name));
    writer->name = name;
    writer->checksum = 0;
    writer->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (writer->descriptor < 0)
        note_failure(writer);
    return writer->status;
}

static void flush(mw_writer *writer)
{
    const char *next = writer->buffer;
    const char *const end = next + writer->n_buffered;
    writer->checksum = (uint32_t)crc32_z(writer->checksum, (const Bytef *)next, writer->n_buffered);
    writer->n_buffered = 0;
    if (writer->status == MW_OK)
        writer->status = mw_poll(writer->run);
    while (writer->status == MW_OK && next < end) {
        const ssize_t n_written = write(writer->descriptor, next, (size_t)(end - next));
        if (n_written >= 0)
            next += n_written;
        else if (errno != EINTR)
            note_failure(writer);
    }
}

void mw_write_bytes(mw_writer *writer, const void *bytes, size_t count)
{
    const char *next = bytes;
    while (count > 0 && writer->status == MW_OK) {
        if (writer->n_buffered == MW_WRITER_BUFFER)
            flush(writer);
        const size_t n_taken = MW_MIN(count, MW_WRITER_BUFFER - writer->n_buffered);
        memcpy(writer->buffer + writer->n_buffered, next, n_taken);
        writer->n_buffered += n_taken;
        next += n_taken;
        count -= n_taken;
    }
}

mw_status mw_end_file(mw_writer *writer)
{
    flush(writer);
    if (writer->durable && writer->status == MW_OK && fsync(writer->descriptor) != 0)
        note_failure(writer);
    if (close(writer->descriptor) != 0)
        note_failure(writer);
    MW_TRY(writer->status);
    if (json_object_set_new(writer->files, writer->name, json_integer(writer->checksum)) != 0)
        return mw_fail_json_memory(writer->run);
    return MW_OK;
}
