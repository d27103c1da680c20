/* What every file format is given, and how a format joins the table in formats.c. */
#pragma once

#include "core/text.h"
#include "manyway/io.h"

enum { MW_HEAD_SIZE = 4096, MW_MAX_NOTES = 12 };

/* The limits that docs/files.md states. */
enum {
    MW_MAX_COLUMNS = 1000000,
    MW_MAX_ROWS = 2000000000,
    MW_MAX_FIELD_BYTES = 16 << 20,
    MW_MAX_LINE_BYTES = 256 << 20,
    MW_MAX_NESTING = 64,
};

/* All that stays in the run's scratch when a format returns belongs to the data, so release large
 * temporaries. Open files are closed for it. */
typedef struct mw_reader {
    mw_run *run;
    const char *path;
    const char *name;      /* for messages */
    const char *extension; /* in lower case, without the dot or ".gz"; may be "" */
    bool is_folder, is_within_folder;
    const mw_read_options *file;
    const mw_action *action;         /* may be NULL */
    const mw_common_options *common; /* the start of the action's options, or zeroes */
    const mw_result *fitted;         /* when reading for a prediction */
    unsigned forms;                  /* the action's, or 0 */
    bool verbatim;                   /* every cell stays text, as for a copy of the file */
    char head[MW_HEAD_SIZE + 1];     /* the first bytes, gunzipped, and then a NUL */
    size_t head_size;
    bool keeps_typed;      /* so the file is read again, verbatim, */
    const mw_table *typed; /* into this */

    struct mw_source *source;
    const struct mw_codebook_entry *codebook; /* for each column, if the file has one */
    const char **warnings;
    size_t n_warnings;
    mw_value notes[MW_MAX_NOTES];
    size_t n_notes;
} mw_reader;

typedef struct mw_file_format {
    const char *name;
    bool (*recognises)(const mw_reader *reader);         /* by `head`, `extension` and `forms` */
    mw_status (*read)(mw_reader *reader, mw_data *data); /* sets the kind and its member */
} mw_file_format;

/* Opens reader->path, reads it in the first format that recognises it, and closes it. */
mw_status mw_read_file(mw_reader *reader, mw_data *data);

/* The format of last resort: a table of delimited text. */
mw_status mw_read_delimited(mw_reader *reader, mw_data *data);

bool mw_head_starts_with(const mw_reader *reader, const char *bytes);
bool mw_has_extension(const mw_reader *reader, const char *extension);

/* The text of one of the action's options or, when predicting without it, the fit's. May be NULL.
 */
const char *mw_option_in_force(const mw_reader *reader, const char *name);

/* A whole sentence, which the result will repeat. */
mw_status mw_reader_warn(mw_reader *reader, const char *format, ...) MW_PRINTF(2);

/* What was understood, for `manyway inspect`. A note replaces an earlier one of its name. */
void mw_reader_note(mw_reader *reader, const char *name, const char *text);

/* Fails with `FILE, line 12: ` and then the cause and remedy. Line 0 stands for the whole file. */
void mw_set_line_message(mw_reader *reader, size_t line, const char *format, ...) MW_PRINTF(3);
#define mw_fail_at_line(...) (mw_set_line_message(__VA_ARGS__), MW_BAD_DATA)
#define mw_fail_in_file(reader, ...) mw_fail_at_line(reader, 0, __VA_ARGS__)
