/* A file's bytes, gunzipped, which can be read again from the start even if they came from a pipe.
 */
#pragma once

#include "io/read/reader.h"

/* Opening also fills in the reader's `extension`, `is_folder` and `head`. */
mw_status mw_source_open(mw_reader *reader);
void mw_source_close(mw_reader *reader);

mw_status mw_source_rewind(mw_reader *reader);

/* Gives fewer than `size` bytes only at the end. Polls for interrupts and reports progress. */
mw_status mw_source_read(mw_reader *reader, void *bytes, size_t size, size_t *n_read);

/* How much of the file has been read, from 0 to 1. */
double mw_source_share_read(const mw_reader *reader);

/* An upper bound on the number of bytes, against which to check sizes that the file claims. */
size_t mw_source_most_bytes(const mw_reader *reader);

/* A path to the bytes, for libraries that open files themselves. */
mw_status mw_source_path(mw_reader *reader, const char **path);

/* Has `release(resource)` called when the file is closed, or now if that cannot be arranged. */
mw_status mw_source_defer(mw_reader *reader, void (*release)(void *), void *resource);

/* Refuses packed data that would swell past the limits. */
mw_status mw_check_unpacked_size(mw_reader *reader, double packed, double unpacked);
