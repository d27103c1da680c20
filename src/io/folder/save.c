/* Saving a result as a folder. */
#include "core/machine.h"
#include "core/text.h"
#include "io/folder/destination.h"
#include "io/folder/writer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct saving {
    const mw_result *result;
    const char *folder;
    mw_save_options options;
    double began;
} saving;

static mw_status begin_array(mw_writer *writer, const char *name, const mw_part *array)
{
    char header[MW_NPY_HEADER_SIZE];
    MW_TRY(mw_begin_file(writer, name));
    mw_write_bytes(writer, header, mw_npy_header(array, header));
    return MW_OK;
}

static mw_status write_part(mw_writer *writer, const mw_part *part)
{
    const char *name = NULL;
    MW_TRY(mw_format(writer->run, &name, MW_PART_FILE, part->name));
    MW_TRY(begin_array(writer, name, part));
    mw_write_bytes(writer, part->values, mw_part_count(part) * mw_part_element_size(part->type));
    return mw_end_file(writer);
}

/* A column's share of the array of that type: its numbers, its codes, or the bytes of its levels.
 * Returns the size of the share, and writes it if there is a writer. */
static size_t pool_column(mw_writer *writer, const mw_column *column, size_t n_rows,
                          mw_part_type type)
{
    if ((type == MW_DOUBLES) != (column->numbers != NULL))
        return 0;
    if (type != MW_BYTES) {
        const void *cells = column->numbers ? (const void *)column->numbers : column->codes;
        if (writer)
            mw_write_bytes(writer, cells, n_rows * mw_part_element_size(type));
        return n_rows;
    }
    size_t n_bytes = 0;
    for (size_t i = 0; i < column->levels.count; i++) {
        const size_t size = strlen(column->levels.text[i]) + 1;
        if (writer)
            mw_write_bytes(writer, column->levels.text[i], size);
        n_bytes += size;
    }
    return n_bytes;
}

static size_t pool_tables(mw_writer *writer, const mw_result *result, mw_part_type type)
{
    size_t count = 0;
    for (size_t t = 0; t < result->n_tables; t++) {
        const mw_table *table = &result->tables[t].table;
        for (size_t i = 0; i < table->n_columns; i++)
            count += pool_column(writer, &table->columns[i], table->n_rows, type);
    }
    return count;
}

/* The tables are saved a second time, since CSV keeps neither types nor exact labels, and since
 * users edit it. */
static mw_status write_pool(mw_writer *writer, const char *name, const mw_result *result,
                            mw_part_type type)
{
    const mw_part pool = {.type = type, .n_modes = 1, .extent = {pool_tables(NULL, result, type)}};
    MW_TRY(begin_array(writer, name, &pool));
    pool_tables(writer, result, type);
    return mw_end_file(writer);
}

/* Takes over the reference to `json`. */
static mw_status json_as_text(mw_run *run, json_t *json, char **text)
{
    *text = json_dumps(json, JSON_INDENT(2));
    json_decref(json);
    return *text ? MW_OK : mw_fail_json_memory(run);
}

/* Frees `text`. */
static mw_status write_text_file(mw_writer *writer, const char *name, char *text)
{
    mw_status status = mw_begin_file(writer, name);
    if (status == MW_OK) {
        mw_write_bytes(writer, text, strlen(text));
        mw_write_bytes(writer, "\n", 1);
        status = mw_end_file(writer);
    }
    free(text);
    return status;
}

static mw_status write_tables(mw_writer *writer, const mw_result *result)
{
    for (size_t i = 0; i < result->n_tables; i++) {
        const char *name = NULL;
        MW_TRY(mw_format(writer->run, &name, "%s.csv", result->tables[i].name));
        MW_TRY(mw_write_csv(writer, name, &result->tables[i].table));
    }
    MW_TRY(write_pool(writer, MW_NUMBERS_FILE, result, MW_DOUBLES));
    MW_TRY(write_pool(writer, MW_CODES_FILE, result, MW_INT32S));
    return write_pool(writer, MW_LEVELS_FILE, result, MW_BYTES);
}

/* Programs that draw trees want theirs as a file of text. */
static mw_status write_newick(mw_writer *writer, const mw_part *newick)
{
    if (!newick || newick->type != MW_BYTES)
        return MW_OK;
    MW_TRY(mw_begin_file(writer, "tree.nwk"));
    mw_write_bytes(writer, newick->values, mw_part_count(newick));
    return mw_end_file(writer);
}

static mw_status write_files(mw_writer *writer, const saving *save)
{
    mw_run *run = writer->run;
    const mw_result *result = save->result;
    MW_TRY(write_tables(writer, result));
    MW_TRY(write_newick(writer, mw_result_find_part(result, "newick")));
    for (size_t i = 0; i < result->n_parts; i++)
        if (result->parts[i].type != MW_LABELS)
            MW_TRY(write_part(writer, &result->parts[i]));

    char *text = NULL;
    if (!save->options.no_report) {
        MW_TRY(mw_report_html(result, save->options.command, &text, run->error));
        MW_TRY(write_text_file(writer, MW_REPORT_FILE, text));
    }
    MW_TRY(json_as_text(run, mw_index_as_json(result, writer->files), &text));
    MW_TRY(write_text_file(writer, MW_INDEX_FILE, text));
    json_t *summary =
        mw_summary_as_json(result, save->options.read_seconds, mw_now() - save->began);
    MW_TRY(json_as_text(run, summary, &text));
    return write_text_file(writer, MW_SUMMARY_FILE, text);
}

static mw_status fill_destination(mw_run *run, const saving *save, mw_destination *destination)
{
    MW_TRY(mw_make_staging_folder(run, destination));
    json_auto_t *files = json_object();
    mw_writer writer = {
        .run = run,
        .folder = destination->staging,
        .shown_folder = destination->shown,
        .durable = destination->old_files != NULL, /* or a power cut might take both results */
        .files = files,
    };
    MW_NEW_UNSET(run, writer.buffer, MW_WRITER_BUFFER);
    MW_TRY(write_files(&writer, save));
    return mw_publish_staging_folder(run, destination, files);
}

/* Without a result, only checks the destination. */
static mw_status save_result(mw_run *run, void *argument)
{
    const saving *save = argument;
    mw_destination destination;
    mw_status status = mw_open_destination(run, save->folder, &save->options, &destination);
    if (status == MW_OK && save->result)
        status = fill_destination(run, save, &destination);
    mw_close_destination(&destination);
    return status;
}

mw_status mw_save(const mw_result *result, const char *folder, const mw_save_options *options,
                  mw_error *error)
{
    saving save = {.result = result, .folder = folder, .began = mw_now()};
    if (options)
        save.options = *options;
    /* Saving takes no more threads than the fit was allowed. */
    const mw_value *allowed = result ? mw_value_find(result->options, "threads") : NULL;
    const int n_threads = allowed ? (int)fmin(fmax(allowed->number, 1), mw_count_cores()) : 1;
    return mw_with_run(&(mw_common_options){.threads = {true, n_threads}}, save.options.host, error,
                       save_result, &save);
}

mw_status mw_check_destination(const char *folder, const mw_save_options *options, mw_error *error)
{
    return mw_save(NULL, folder, options, error);
}

typedef struct summarising {
    json_t *summary;
    char **text;
} summarising;

static mw_status summarise(mw_run *run, void *argument)
{
    const summarising *job = argument;
    return json_as_text(run, json_incref(job->summary), job->text);
}

mw_status mw_summary_json(const mw_result *result, double read_seconds, double write_seconds,
                          char **json, mw_error *error)
{
    json_auto_t *summary = mw_summary_as_json(result, read_seconds, write_seconds);
    *json = NULL;
    /* Within a run, numbers are written in the C locale. */
    return mw_with_run(NULL, NULL, error, summarise, &(summarising){summary, json});
}
