/* The entry point of reading, and the data's ownership. */
#include "io/read/owned.h"

#include <string.h>

#define TEXT_OPTION(field, value, text)                                                            \
    {                                                                                              \
        .name = #field, .placeholder = (value), .help = (text), MW_FIELD(mw_read_options, field)   \
    }

static const mw_option OPTION_ROWS[] = {
    TEXT_OPTION(sep, "CHAR", "what separates fields: a character, tab or space"),
    TEXT_OPTION(decimal, "MARK", "the decimal mark: point or comma"),
    TEXT_OPTION(encoding, "NAME", "the encoding, if not UTF-8: cp1252, cp932, ..."),
    TEXT_OPTION(header, "LINE", "the line with the column names, lines such as 1:2, or none"),
    TEXT_OPTION(na, "CODES", "codes for missing cells: 99, or by column 'q1:q40=98,99;age=-1'"),
    TEXT_OPTION(valid, "CODES", "values that look like missing codes but are real; as for --na"),
    TEXT_OPTION(dates, "ORDER", "the order within dates such as 01/02/2024: dmy or mdy"),
    TEXT_OPTION(sheet, "NAMES", "a workbook's sheet, by name or number; several, or *, to stack"),
    TEXT_OPTION(variable, "NAME", "the variable to read from a MATLAB file"),
    {0},
};

const mw_option *mw_read_option_rows(void)
{
    return OPTION_ROWS;
}

typedef struct reading {
    const char *path;
    const mw_read_request *request;
    mw_data **data;
} reading;

static mw_status list_settings(mw_run *run, const mw_read_options *file, mw_values *settings)
{
    mw_value *given;
    MW_NEW(run, given, MW_COUNT(OPTION_ROWS));
    settings->item = given;
    for (const mw_option *row = OPTION_ROWS; row->name; row++) {
        if (!mw_option_text(row, file))
            continue;
        *given = (mw_value){row->name, .kind = MW_VALUE_TEXT};
        MW_TRY(mw_format(run, &given++->text, "%s", mw_option_text(row, file)));
        settings->count++;
    }
    return MW_OK;
}

static mw_status read_and_keep(mw_run *run, void *argument)
{
    static const mw_read_options no_file_options;
    static const mw_common_options no_common_options;
    const reading *job = argument;
    const mw_read_request *request = job->request;
    mw_owned_data *owned;
    MW_NEW(run, owned, 1);
    mw_reader *reader = &owned->reader;
    *reader = (mw_reader){.run = run,
                          .file = request->file ? request->file : &no_file_options,
                          .action = request->options ? request->action : NULL,
                          .common = request->options ? request->options : &no_common_options,
                          .fitted = request->fitted,
                          .keeps_typed = request->to_append_to,
                          .forms = request->action ? request->action->forms : 0};
    MW_TRY(mw_format(run, &reader->path, "%s", job->path));
    reader->name = strcmp(job->path, "-") == 0 ? "standard input" : reader->path;
    mw_begin_stage(run, "reading");
    MW_TRY(mw_read_file(reader, &owned->data));
    owned->data.warnings = (mw_labels){reader->n_warnings, reader->warnings};
    MW_TRY(list_settings(run, reader->file, &owned->data.settings));
    owned->memory = run->scratch;
    run->scratch = (mw_arena){0};
    *job->data = &owned->data;
    return MW_OK;
}

mw_status mw_read(const char *path, const mw_read_request *request, mw_data **data, mw_error *error)
{
    static const mw_read_request plain;

    reading job = {path, request ? request : &plain, data};
    *data = NULL;
    /* Only pages are read on several threads. */
    const mw_common_options *given = job.request->options;
    mw_common_options common = *MW_ONE_THREAD;
    if (given && job.request->action && (job.request->action->forms & MW_TAKES_DOCUMENTS))
        common.threads = given->threads;
    return mw_with_run(&common, job.request->host, error, read_and_keep, &job);
}

mw_values mw_read_notes(const mw_data *data)
{
    const mw_reader *reader = mw_reader_of(data);
    return (mw_values){reader->n_notes, reader->notes};
}

void mw_data_free(mw_data *data)
{
    if (!data)
        return;
    mw_arena memory = ((mw_owned_data *)data)->memory;
    mw_arena_rewind(&memory, 0);
}
