/* Writes the files of a result folder, one after another, through one buffer. */
#pragma once

#include "io/folder/format.h"

enum { MW_WRITER_BUFFER = 1 << 18 };

/* After a failure it discards what it is given, so `status` needs checking only now and then. */
typedef struct mw_writer {
    mw_run *run;
    const char *folder;       /* that the files go into */
    const char *shown_folder; /* its name in messages */
    bool durable;             /* wait until each file is on the disk */
    json_t *files;            /* the checksum of each finished file, by name */
    char *buffer;             /* of MW_WRITER_BUFFER bytes */

    const char *name;
    int descriptor;
    size_t n_buffered;
    uint32_t checksum;
    mw_status status;
} mw_writer;

/* A file that was begun must be ended. */
mw_status mw_begin_file(mw_writer *writer, const char *name);
mw_status mw_end_file(mw_writer *writer);

void mw_write_bytes(mw_writer *writer, const void *bytes, size_t count);

mw_status mw_write_csv(mw_writer *writer, const char *name, const mw_table *table);
