/* SPSS, Stata and SAS files, through ReadStat: one pass for the codebook and one for the cells. */
#include "core/memory.h"
#include "io/read/codebook.h"
#include "io/read/moment.h"
#include "io/read/rows.h"
#include "io/read/source.h"

#include <glib.h>
#include <math.h>
#include <readstat.h>
#include <stdlib.h>
#include <string.h>

static const double YEAR_1960 = -315619200.0, GREGORIAN_REFORM = -12219379200.0;

enum { ROWS_PER_POLL = 1024 };

typedef readstat_error_t (*parse_function)(readstat_parser_t *, const char *, void *);

typedef struct import {
    mw_reader *reader;
    parse_function parse;
    mw_status status;
    mw_data *data;
    mw_draft_table table;
    mw_codebook_entry *codebook;
    size_t n_declared_rows, capacity, n_cells;
    mw_dictionary set_names;
    mw_label_set *sets;
    int32_t *set_of; /* for each variable */
} import;

static int outcome(import *job, mw_status status)
{
    if (job->status == MW_OK)
        job->status = status;
    return job->status == MW_OK ? READSTAT_HANDLER_OK : READSTAT_HANDLER_ABORT;
}

static mw_status fail_as_damaged(mw_reader *reader, const char *cause)
{
    return mw_fail_in_file(
        reader,
        "the file is truncated or damaged (%s). Copy or save it again; if its text "
        "is the trouble, name its encoding, as in --encoding cp1252",
        cause);
}

static mw_status check_text(const import *job, const char *text)
{
    return g_utf8_validate(text, -1, NULL) ? MW_OK
                                           : fail_as_damaged(job->reader, "text is not UTF-8");
}

static mw_status copy_text(const import *job, const char *text, const char **copy)
{
    if (!text)
        return MW_OK;
    MW_TRY(check_text(job, text));
    return mw_format(job->reader->run, copy, "%s", text);
}

static mw_status begin(import *job, readstat_metadata_t *metadata)
{
    const int n_columns = readstat_get_var_count(metadata);
    if (job->codebook || n_columns < 1 || n_columns > MW_MAX_COLUMNS)
        return fail_as_damaged(job->reader, "the number of variables is wrong");
    job->n_declared_rows = (size_t)MW_MAX(readstat_get_row_count(metadata), 0);
    MW_NEW(job->reader->run, job->codebook, (size_t)n_columns);
    MW_NEW(job->reader->run, job->set_of, (size_t)n_columns);
    return mw_begin_draft(job->reader, (size_t)n_columns, job->data, &job->table);
}

static mw_status find_set(import *job, const char *name, int32_t *code)
{
    const size_t n_before = job->set_names.count;
    MW_TRY(mw_dictionary_add(job->reader->run, &job->set_names, name, strlen(name), code));
    if (job->set_names.count > n_before) {
        MW_RESIZE(job->reader->run, job->sets, job->set_names.count);
        job->sets[*code] = (mw_label_set){0};
    }
    return MW_OK;
}

static void recognise_date(const import *job, const char *format, mw_codebook_entry *entry)
{
    static const struct {
        const char *pattern;
        double seconds;
    } formats[] = {{"%td*", MW_SECONDS_PER_DAY},
                   {"%d*", MW_SECONDS_PER_DAY},
                   {"%tc*", 1e-3},
                   {"DATETIME*", 1},
                   {"YMDHMS*", 1},
                   {"*8601DT*", 1},
                   {"*DATE*", MW_SECONDS_PER_DAY},
                   {"*YYMMDD*", MW_SECONDS_PER_DAY},
                   {"DDMMYY*", MW_SECONDS_PER_DAY},
                   {"MMDDYY*", MW_SECONDS_PER_DAY},
                   {"*8601DA*", MW_SECONDS_PER_DAY}};
    const bool is_spss = job->parse == readstat_parse_sav;
    for (size_t i = 0; i < MW_COUNT(formats) && entry->seconds_per_unit == 0; i++)
        if (mw_matches_pattern(formats[i].pattern, format))
            entry->seconds_per_unit = is_spss ? 1 : formats[i].seconds;
    entry->epoch = is_spss ? GREGORIAN_REFORM : YEAR_1960;
}

static mw_status describe_variable(import *job, size_t c, const readstat_variable_t *variable,
                                   const char *set_name)
{
    if (!job->codebook || c >= job->data->table.n_columns)
        return fail_as_damaged(job->reader, "the number of variables is wrong");
    mw_codebook_entry *entry = &job->codebook[c];
    const char *format = readstat_variable_get_format(variable);
    const readstat_measure_t measure = readstat_variable_get_measure(variable);
    entry->measure = measure == READSTAT_MEASURE_NOMINAL   ? MW_NOMINAL
                     : measure == READSTAT_MEASURE_ORDINAL ? MW_ORDINAL
                     : measure == READSTAT_MEASURE_SCALE   ? MW_SCALE
                                                           : MW_MEASURE_UNKNOWN;
    entry->is_text = readstat_variable_get_type_class(variable) == READSTAT_TYPE_CLASS_STRING;
    MW_TRY(copy_text(job, readstat_variable_get_name(variable), &job->table.columns[c].name));
    MW_TRY(copy_text(job, readstat_variable_get_label(variable), &entry->label));
    if (job->parse == readstat_parse_sav)
        MW_TRY(copy_text(job, format, &entry->format));
    if (format && !entry->is_text && check_text(job, format) == MW_OK)
        recognise_date(job, format, entry);
    entry->n_missing =
        MW_MIN(readstat_variable_get_missing_ranges_count(variable), MW_MOST_MISSING_RANGES);
    for (int i = 0; i < entry->n_missing; i++) {
        const readstat_value_t low = readstat_variable_get_missing_range_lo(variable, i);
        const readstat_value_t high = readstat_variable_get_missing_range_hi(variable, i);
        entry->missing[i] =
            (mw_missing_range){readstat_double_value(low), readstat_double_value(high), NULL};
        if (entry->is_text)
            MW_TRY(copy_text(job, readstat_string_value(low), &entry->missing[i].text));
    }
    return find_set(job, set_name ? set_name : "", &job->set_of[c]);
}

static mw_status add_label(import *job, const char *set_name, readstat_value_t value,
                           const char *label)
{
    int32_t code = 0;
    mw_value_label item = {readstat_double_value(value), .label = ""};
    if (readstat_value_type_class(value) == READSTAT_TYPE_CLASS_STRING)
        MW_TRY(copy_text(job, readstat_string_value(value), &item.text_value));
    if (!*set_name || (!item.text_value && isnan(item.value)))
        return MW_OK;
    MW_TRY(copy_text(job, label, &item.label));
    MW_TRY(find_set(job, set_name, &code));
    mw_label_set *set = &job->sets[code];
    if ((set->count & (set->count - 1)) == 0)
        MW_RESIZE(job->reader->run, set->item, 2 * set->count + 1);
    set->item[set->count++] = item;
    return MW_OK;
}

/* A copy keeps dates as the numbers that they are. */
static bool keeps_text(const import *job, size_t c)
{
    return job->codebook[c].is_text ||
           (job->codebook[c].seconds_per_unit > 0 && !job->reader->verbatim);
}

static mw_status resize(import *job, size_t capacity)
{
    for (size_t c = 0; c < job->data->table.n_columns; c++) {
        if (keeps_text(job, c))
            MW_RESIZE(job->reader->run, job->table.drafts[c].codes, capacity);
        else
            MW_RESIZE(job->reader->run, job->table.drafts[c].numbers, capacity);
    }
    job->capacity = capacity;
    return MW_OK;
}

static mw_status keep_value(import *job, size_t row, readstat_variable_t *variable,
                            readstat_value_t value)
{
    const size_t c = (size_t)readstat_variable_get_index(variable),
                 n_columns = job->data->table.n_columns;
    if (c >= n_columns || row * n_columns + c != job->n_cells++)
        return fail_as_damaged(job->reader, "its cells are out of order");
    if (row == job->capacity)
        MW_TRY(resize(job, 2 * row + 1));
    if (c == 0 && row % ROWS_PER_POLL == 0)
        MW_TRY(mw_poll(job->reader->run));
    const mw_codebook_entry *entry = &job->codebook[c];
    mw_draft_column *draft = &job->table.drafts[c];
    const bool is_missing =
        readstat_value_is_missing(value, job->reader->verbatim ? NULL : variable);
    const double number = is_missing ? NAN : readstat_double_value(value);
    if (!keeps_text(job, c)) {
        draft->numbers[row] = number;
        return MW_OK;
    }
    char moment[MW_MOMENT_TEXT_SIZE] = "";
    const char *text = entry->is_text && !is_missing ? readstat_string_value(value) : moment;
    if (!entry->is_text)
        mw_format_moment(entry->epoch + number * entry->seconds_per_unit, moment);
    const mw_cell cell =
        text ? mw_trimmed_cell(text, text + strlen(text), MW_STORED_BARE) : (mw_cell){0};
    draft->codes[row] = MW_MISSING_CODE;
    if (cell.length == 0)
        return MW_OK;
    MW_TRY(check_text(job, text));
    return mw_dictionary_add(job->reader->run, &draft->texts, cell.text, cell.length,
                             &draft->codes[row]);
}

static int on_metadata(readstat_metadata_t *metadata, void *job)
{
    return outcome(job, begin(job, metadata));
}

static int on_variable(int index, readstat_variable_t *variable, const char *set_name, void *job)
{
    return outcome(job, describe_variable(job, (size_t)index, variable, set_name));
}

static int on_label(const char *set_name, readstat_value_t value, const char *label, void *job)
{
    return outcome(job, add_label(job, set_name, value, label));
}

static int on_value(int row, readstat_variable_t *variable, readstat_value_t value, void *job)
{
    return outcome(job, keep_value(job, (size_t)row, variable, value));
}

/* Without a handler ReadStat would not describe the variables to on_value. */
static int on_known_variable(int index, readstat_variable_t *variable, const char *set_name,
                             void *job)
{
    (void)index, (void)variable, (void)set_name, (void)job;
    return READSTAT_HANDLER_OK;
}

static mw_status run_pass(import *job, bool reads_cells)
{
    const char *path = NULL;
    MW_TRY(mw_source_path(job->reader, &path));
    readstat_parser_t *parser = readstat_parser_init();
    if (job->reader->file->encoding)
        readstat_set_file_character_encoding(parser, job->reader->file->encoding);
    readstat_set_metadata_handler(parser, reads_cells ? NULL : on_metadata);
    readstat_set_variable_handler(parser, reads_cells ? on_known_variable : on_variable);
    readstat_set_value_label_handler(parser, reads_cells ? NULL : on_label);
    readstat_set_value_handler(parser, reads_cells ? on_value : NULL);
    const readstat_error_t error = job->parse(parser, path, job);
    readstat_parser_free(parser);
    MW_TRY(job->status);
    return error == READSTAT_OK ? MW_OK
                                : fail_as_damaged(job->reader, readstat_error_message(error));
}

static int compare_values(const void *left, const void *right)
{
    const mw_value_label *a = left, *b = right;
    return (a->value > b->value) - (a->value < b->value);
}

static mw_status read_codebook(import *job)
{
    MW_TRY(run_pass(job, false));
    if (!job->codebook)
        return fail_as_damaged(job->reader, "it has no variables");
    for (size_t s = 0; s < job->set_names.count; s++)
        if (job->sets[s].count > 0)
            qsort(job->sets[s].item, job->sets[s].count, sizeof(mw_value_label), compare_values);
    const size_t n_columns = job->data->table.n_columns;
    for (size_t c = 0; c < n_columns; c++) {
        if (!job->table.columns[c].name)
            return fail_as_damaged(job->reader, "a variable has no name");
        job->codebook[c].labels = job->sets[job->set_of[c]];
    }
    return mw_check_memory(job->reader->run, 8.0 * (double)job->n_declared_rows * (double)n_columns,
                           "%s, with %zu rows of %zu columns,", job->reader->name,
                           job->n_declared_rows, n_columns);
}

static parse_function choose_parser(const mw_reader *reader)
{
    static const char sas_magic[] = "\xC2\xEA\x81\x60\xB3\x14\x11\xCF";
    enum { SAS_MAGIC_AT = 12, OLDEST_STATA = 104, LAST_UNTAGGED_STATA = 115 };
    const char *head = reader->head;
    if (mw_head_starts_with(reader, "$FL2") || mw_head_starts_with(reader, "$FL3"))
        return readstat_parse_sav;
    if (mw_head_starts_with(reader, "<stata_dta>") ||
        (reader->head_size > 3 && head[0] >= OLDEST_STATA && head[0] <= LAST_UNTAGGED_STATA &&
         (head[1] == 1 || head[1] == 2) && head[2] == 1))
        return readstat_parse_dta;
    const bool is_sas = reader->head_size > SAS_MAGIC_AT &&
                        strncmp(head + SAS_MAGIC_AT, sas_magic, strlen(sas_magic)) == 0;
    return is_sas ? readstat_parse_sas7bdat : NULL;
}

static mw_status read_statistical(mw_reader *reader, mw_data *data)
{
import job = {.reader = reader, .parse = choose_parser(reader), .data = data };
    mw_reader_note(reader, "format",
                   job.parse == readstat_parse_sav   ? "SPSS"
                   : job.parse == readstat_parse_dta ? "Stata"
                                                     : "SAS");
    MW_TRY(read_codebook(&job));
    MW_TRY(run_pass(&job, true));
    data->table.n_rows = job.n_cells / data->table.n_columns;
    if (data->table.n_rows < job.n_declared_rows)
        return fail_as_damaged(reader, "it has fewer rows than it declares");
    if (data->table.n_rows == 0)
        return mw_fail_in_file(reader, "there are variables, but no rows of data");
    MW_TRY(resize(&job, data->table.n_rows));
    MW_TRY(mw_find_label_columns(&job.table));
    MW_TRY(mw_finish_draft(&job.table));
    reader->codebook = job.codebook;
    return reader->verbatim ? MW_OK : mw_apply_value_labels(&job.table, job.codebook);
}

static bool is_statistical(const mw_reader *reader)
{
    return choose_parser(reader) != NULL;
}

const mw_file_format mw_statistical_format = {"SPSS, Stata or SAS", is_statistical,
                                              read_statistical};
