/* libmanyway-io: files to data, and results to and from folders. */
#pragma once

#include "manyway/manyway.h"

typedef struct mw_read_options {
    const char *sep, *decimal, *encoding, *header, *na, *valid, *dates, *sheet, *variable;
} mw_read_options;

/* The rows that describe mw_read_options. */
const mw_option *mw_read_option_rows(void);

/* Any member may be NULL. `action` and its `options` tell the reader which forms of data are
 * wanted, and which columns are labels. */
typedef struct mw_read_request {
    const mw_read_options *file;
    const mw_action *action;
    const void *options;
    const mw_host *host;
    const mw_result *fitted; /* when reading for mw_predict: its --na, --valid and roles apply */
    bool to_append_to;       /* also keep each cell as it was typed, for mw_append */
} mw_read_request;

/* On success the caller owns `*data`. */
mw_status mw_read(const char *path, const mw_read_request *request, mw_data **data,
                  mw_error *error);
void mw_data_free(mw_data *data);

/* How mw_read understood the file behind `data`: its format, separator, header line and the like.
 */
mw_values mw_read_notes(const mw_data *data);

typedef struct mw_save_options {
    bool force, no_report;
    const char *command; /* that made the result, for the report; may be NULL */
    double read_seconds;
    const mw_host *host; /* may be NULL */
    mw_labels inputs;    /* paths of the files and folders that were read, which must survive */
} mw_save_options;

/* Fails as mw_save would for a folder that may not be written, so as to fail before a long fit. */
mw_status mw_check_destination(const char *folder, const mw_save_options *options, mw_error *error);

/* The folder appears whole or not at all. `options` may be NULL. */
mw_status mw_save(const mw_result *result, const char *folder, const mw_save_options *options,
                  mw_error *error);

/* Writes a copy of `data`, which mw_read gave, with each row's results added: as CSV or SPSS, by
 * the path's ending. mw_check_append fails beforehand for a path that may not be written. */
mw_status mw_check_append(const char *path, const mw_save_options *options, mw_error *error);
mw_status mw_append(const mw_result *result, const mw_data *data, const char *path,
                    const mw_save_options *options, mw_error *error);

/* On success the caller owns `*result`. */
mw_status mw_load(const char *folder, mw_result **result, mw_error *error);

/* The text of summary.json, for the caller to free(). */
mw_status mw_summary_json(const mw_result *result, double read_seconds, double write_seconds,
                          char **json, mw_error *error);

/* The text of report.html, for the caller to free(). `command` may be NULL. */
mw_status mw_report_html(const mw_result *result, const char *command, char **html,
                         mw_error *error);
