/* Loading a result folder. Nothing in it is trusted. */
#include "core/result.h"
#include "io/folder/format.h"
#include "manyway/io.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

typedef struct loader {
    mw_run *run;
    const char *folder;
    const char *file; /* the JSON being read, for messages */
    json_t *summary, *index;
    mw_result *result;
} loader;

/* What is left of an array. */
typedef struct pool {
    const char *next;
    size_t n_bytes;
} pool;

typedef struct table_pools {
    pool numbers, codes, levels;
} table_pools;

static mw_status fail_damaged(const loader *load, const char *file, const char *cause)
{
    return mw_fail(load->run, MW_BAD_DATA,
                   "%s is a damaged result folder (%s: %s). Restore it from a copy, or fit the "
                   "model again.",
                   load->folder, file, cause);
}

static mw_status require(const loader *load, bool holds)
{
    return holds ? MW_OK
                 : fail_damaged(load, load->file, "an entry is missing or has been changed");
}

static mw_status read_descriptor(const loader *load, const char *name, int descriptor, pool *bytes)
{
    struct stat entry;
    if (fstat(descriptor, &entry) != 0 || !S_ISREG(entry.st_mode))
        return fail_damaged(load, name, "it is not a file");
    char *content = NULL;
    MW_NEW_UNSET(load->run, content, (size_t)entry.st_size + 1);
    *bytes = (pool){content, 0};
    ssize_t n_read = 0;
    while ((n_read = read(descriptor, content + bytes->n_bytes,
                          (size_t)entry.st_size - bytes->n_bytes)) > 0)
        bytes->n_bytes += (size_t)n_read;
    return n_read == 0 ? MW_OK : fail_damaged(load, name, g_strerror(errno));
}

static mw_status read_file(const loader *load, const char *name, pool *bytes)
{
    g_autofree char *path = g_build_filename(load->folder, name, NULL);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return fail_damaged(load, name, g_strerror(errno));
    const mw_status status = read_descriptor(load, name, descriptor, bytes);
    close(descriptor);
    return status;
}

static mw_status read_json(loader *load, const char *name, json_t **json)
{
    pool bytes = {0};
    json_error_t error;
    load->file = name;
    MW_TRY(read_file(load, name, &bytes));
    *json = json_loadb(bytes.next, bytes.n_bytes, 0, &error);
    return *json ? MW_OK : fail_damaged(load, name, "it is not valid JSON");
}

/* The checksum vouches for the header too, so only its length is of interest. */
static mw_status read_array(const loader *load, const char *name, pool *values)
{
    enum { PREAMBLE = 10, LENGTH_AT = 8 };
    pool bytes = {0};
    MW_TRY(read_file(load, name, &bytes));
    const json_t *checksum = json_object_get(json_object_get(load->index, "files"), name);
    MW_TRY(require(load, json_is_integer(checksum)));
    if ((json_int_t)crc32_z(0, (const Bytef *)bytes.next, bytes.n_bytes) !=
        json_integer_value(checksum))
        return fail_damaged(load, name, "it has been changed or cut short");
    MW_TRY(require(load, bytes.n_bytes >= PREAMBLE));
    const size_t header = PREAMBLE + (size_t)(unsigned char)bytes.next[LENGTH_AT];
    MW_TRY(require(load, header <= bytes.n_bytes && header % sizeof(double) == 0));
    *values = (pool){bytes.next + header, bytes.n_bytes - header};
    return MW_OK;
}

static mw_status take(const loader *load, pool *from, size_t n_bytes, const void **taken)
{
    MW_TRY(require(load, n_bytes <= from->n_bytes));
    *taken = from->next;
    *from = (pool){from->next + n_bytes, from->n_bytes - n_bytes};
    return MW_OK;
}

static mw_status read_size(const loader *load, const json_t *json, size_t *size)
{
    *size = (size_t)json_integer_value(json);
    return require(load, json_is_integer(json) && json_integer_value(json) >= 0);
}

/* Tables and parts give their names to files, when the result is saved again. */
static mw_status read_name(const loader *load, const json_t *entry, const char **name)
{
    *name = json_string_value(json_object_get(entry, "name"));
    return require(load, *name && **name && !strpbrk(*name, "/."));
}

static mw_status read_labels(const loader *load, const json_t *array, mw_labels *labels)
{
    const char **text = NULL;
    MW_TRY(require(load, json_is_array(array)));
    MW_NEW(load->run, text, json_array_size(array));
    *labels = (mw_labels){json_array_size(array), text};
    for (size_t i = 0; i < labels->count; i++) {
        text[i] = json_string_value(json_array_get(array, i));
        MW_TRY(require(load, text[i] != NULL));
    }
    return MW_OK;
}

static mw_value value_of(const char *name, const json_t *json)
{
    if (json_is_string(json))
        return (mw_value){name, MW_VALUE_TEXT, .text = json_string_value(json)};
    if (json_is_boolean(json))
        return (mw_value){name, MW_VALUE_FLAG, .number = json_is_true(json)};
    if (json_is_number(json))
        return (mw_value){name, json_is_integer(json) ? MW_VALUE_INTEGER : MW_VALUE_NUMBER,
                          .number = json_number_value(json)};
    return (mw_value){name, .kind = MW_VALUE_NONE};
}

static mw_status read_values(const loader *load, json_t *object, mw_values *values)
{
    mw_value *item = NULL;
    MW_TRY(require(load, json_is_object(object)));
    MW_NEW(load->run, item, json_object_size(object));
    *values = (mw_values){json_object_size(object), item};
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        *item++ = value_of(json_object_iter_key(at), json_object_iter_value(at));
    return MW_OK;
}

static mw_status load_values(const loader *load, const char *key,
                             mw_status (*add)(mw_run *run, mw_value value))
{
    mw_values values = {0};
    MW_TRY(read_values(load, json_object_get(load->summary, key), &values));
    for (size_t i = 0; i < values.count; i++)
        MW_TRY(add(load->run, values.item[i]));
    return MW_OK;
}

static mw_status load_sentences(const loader *load, const char *key,
                                mw_status (*add)(mw_run *run, const char *format, ...))
{
    mw_labels sentences = {0};
    MW_TRY(read_labels(load, json_object_get(load->summary, key), &sentences));
    for (size_t i = 0; i < sentences.count; i++)
        MW_TRY(add(load->run, "%s", sentences.text[i]));
    return MW_OK;
}

static mw_status load_roles(const loader *load)
{
    json_t *roles = json_object_get(load->summary, "roles");
    MW_TRY(require(load, json_is_object(roles)));
    for (void *at = json_object_iter(roles); at; at = json_object_iter_next(roles, at)) {
        mw_labels columns = {0};
        MW_TRY(read_labels(load, json_object_iter_value(at), &columns));
        MW_TRY(mw_record_role(load->run, json_object_iter_key(at), columns));
    }
    return MW_OK;
}

static mw_status check_format(const loader *load)
{
    const json_int_t format = json_integer_value(json_object_get(load->summary, "format"));
    if (format > MW_FOLDER_FORMAT)
        return mw_fail(load->run, MW_BAD_DATA,
                       "%s was saved by a newer manyway, in format %lld; manyway %s reads formats "
                       "up to %d. Upgrade manyway, or fit the model again.",
                       load->folder, format, mw_version(), MW_FOLDER_FORMAT);
    return require(load, format >= 1);
}

static mw_status load_summary(loader *load, double *seconds)
{
    MW_TRY(read_json(load, MW_SUMMARY_FILE, &load->summary));
    MW_TRY(check_format(load));
    mw_result_heading heading = {0};
    int is_prediction = 0;
    MW_TRY(require(load, json_unpack(load->summary, "{ss ss sb s{sF}}", "method", &heading.method,
                                     "version", &heading.version, "is_prediction", &is_prediction,
                                     "seconds", "fit", seconds) == 0));
    heading.is_prediction = is_prediction;
    MW_TRY(mw_begin_result(load->run, &heading));
    MW_TRY(load_values(load, "options", mw_record_option));
    MW_TRY(load_values(load, "input", mw_record_input));
    MW_TRY(load_values(load, "statistics", mw_add_statistic));
    MW_TRY(load_sentences(load, "warnings", mw_warn));
    MW_TRY(load_sentences(load, "findings", mw_add_finding));
    MW_TRY(load_sentences(load, "procedure", mw_add_procedure));
    return load_roles(load);
}

static mw_status take_levels(const loader *load, pool *from, const json_t *count, mw_labels *levels)
{
    const char **text = NULL;
    MW_TRY(read_size(load, count, &levels->count));
    MW_TRY(require(load, levels->count <= from->n_bytes));
    MW_NEW_UNSET(load->run, text, levels->count);
    levels->text = text;
    for (size_t i = 0; i < levels->count; i++) {
        const void *level = NULL;
        MW_TRY(take(load, from, strnlen(from->next, from->n_bytes) + 1, &level));
        text[i] = level;
    }
    return MW_OK;
}

static mw_status load_column(const loader *load, const json_t *entry, size_t n_rows,
                             table_pools *pools)
{
    const char *name = json_string_value(json_object_get(entry, "name"));
    const json_t *n_levels = json_object_get(entry, "levels");
    const void *cells = NULL;
    MW_TRY(require(load, name != NULL));
    if (!n_levels) {
        MW_TRY(take(load, &pools->numbers, mw_times(n_rows, sizeof(double)), &cells));
        return mw_add_column_with_gaps(load->run, name, cells, 1);
    }
    mw_labels levels = {0};
    MW_TRY(take_levels(load, &pools->levels, n_levels, &levels));
    MW_TRY(take(load, &pools->codes, mw_times(n_rows, sizeof(int32_t)), &cells));
    const int32_t *codes = cells;
    for (size_t row = 0; row < n_rows; row++)
        MW_TRY(require(load, codes[row] == MW_MISSING_CODE || (size_t)codes[row] < levels.count));
    return mw_add_text_column(load->run, name, codes, levels);
}

static mw_status load_table(const loader *load, const json_t *entry, table_pools *pools)
{
    const json_t *columns = json_object_get(entry, "columns");
    const char *name = NULL;
    size_t n_rows = 0;
    MW_TRY(read_name(load, entry, &name));
    MW_TRY(read_size(load, json_object_get(entry, "rows"), &n_rows));
    MW_TRY(mw_begin_table(load->run, name, n_rows));
    for (size_t i = 0; i < json_array_size(columns); i++)
        MW_TRY(load_column(load, json_array_get(columns, i), n_rows, pools));
    return MW_OK;
}

static mw_status load_tables(const loader *load)
{
    table_pools pools = {0};
    MW_TRY(read_array(load, MW_NUMBERS_FILE, &pools.numbers));
    MW_TRY(read_array(load, MW_CODES_FILE, &pools.codes));
    MW_TRY(read_array(load, MW_LEVELS_FILE, &pools.levels));
    const json_t *tables = json_object_get(load->index, "tables");
    for (size_t i = 0; i < json_array_size(tables); i++)
        MW_TRY(load_table(load, json_array_get(tables, i), &pools));
    return require(load, pools.numbers.n_bytes + pools.codes.n_bytes + pools.levels.n_bytes == 0);
}

static mw_status read_part_type(const loader *load, const json_t *entry, mw_part_type *type)
{
    const char *name = json_string_value(json_object_get(entry, "type"));
    for (*type = MW_DOUBLES; *type <= MW_LABELS; (*type)++)
        if (g_strcmp0(name, mw_part_type_name(*type)) == 0)
            return MW_OK;
    return require(load, false);
}

static mw_status read_part_values(const loader *load, const json_t *entry, size_t count,
                                  mw_part *part)
{
    if (part->type == MW_LABELS) {
        mw_labels labels = {0};
        MW_TRY(read_labels(load, json_object_get(entry, "labels"), &labels));
        part->values = labels.text;
        return require(load, labels.count == count);
    }
    const char *file = NULL;
    pool values = {0};
    MW_TRY(mw_format(load->run, &file, MW_PART_FILE, part->name));
    MW_TRY(read_array(load, file, &values));
    part->values = values.next;
    return require(load, values.n_bytes == mw_times(count, mw_part_element_size(part->type)));
}

static mw_status load_part(const loader *load, const json_t *entry)
{
    const json_t *shape = json_object_get(entry, "shape");
    MW_TRY(require(load, json_is_array(shape) && json_array_size(shape) <= MW_MAX_MODES));
    mw_part part = {.n_modes = (int)json_array_size(shape)};
    MW_TRY(read_name(load, entry, &part.name));
    MW_TRY(read_part_type(load, entry, &part.type));
    size_t count = 1;
    for (int mode = 0; mode < part.n_modes; mode++) {
        MW_TRY(read_size(load, json_array_get(shape, (size_t)mode), &part.extent[mode]));
        count = mw_times(count, part.extent[mode]);
    }
    MW_TRY(read_part_values(load, entry, count, &part));
    return mw_add_part(load->run, &part);
}

static mw_status load_view(const loader *load, const json_t *entry)
{
    mw_view view = {.kind = json_string_value(json_object_get(entry, "kind")),
                    .title = json_string_value(json_object_get(entry, "title")),
                    .caption = json_string_value(json_object_get(entry, "caption"))};
    MW_TRY(require(load, view.kind != NULL));
    MW_TRY(read_labels(load, json_object_get(entry, "tables"), &view.tables));
    MW_TRY(read_labels(load, json_object_get(entry, "parts"), &view.parts));
    MW_TRY(read_values(load, json_object_get(entry, "settings"), &view.settings));
    return mw_add_view(load->run, &view);
}

static mw_status load_each(const loader *load, const char *key,
                           mw_status (*load_entry)(const loader *load, const json_t *entry))
{
    const json_t *entries = json_object_get(load->index, key);
    MW_TRY(require(load, json_is_array(entries)));
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const size_t mark = mw_mark(load->run);
        MW_TRY(load_entry(load, json_array_get(entries, i)));
        mw_rewind(load->run, mark);
    }
    return MW_OK;
}

static mw_status load_result(mw_run *run, void *argument)
{
    loader *load = argument;
    load->run = run;
    g_autofree char *summary = g_build_filename(load->folder, MW_SUMMARY_FILE, NULL);
    if (access(summary, R_OK) != 0)
        return mw_fail(run, MW_FILE_ERROR,
                       "%s is not a result folder (%s: %s). Name the folder that a fit wrote.",
                       load->folder, MW_SUMMARY_FILE, g_strerror(errno));
    double seconds = 0.0;
    MW_TRY(load_summary(load, &seconds));
    MW_TRY(read_json(load, MW_INDEX_FILE, &load->index));
    MW_TRY(load_each(load, "parts", load_part));
    MW_TRY(load_tables(load));
    MW_TRY(load_each(load, "views", load_view));
    load->result = mw_finish_result(run, seconds);
    return MW_OK;
}

mw_status mw_load(const char *folder, mw_result **result, mw_error *error)
{
    /* The report's path is the one that the command prints, and so the one that people copy. */
    g_autofree char *parent = g_path_get_dirname(folder);
    const bool is_report =
        g_str_has_suffix(folder, "/report.html") && g_file_test(folder, G_FILE_TEST_IS_REGULAR);
    loader load = {.folder = is_report ? parent : folder};
    const mw_status status = mw_with_run(NULL, NULL, error, load_result, &load);
    json_decref(load.summary);
    json_decref(load.index);
    *result = load.result;
    return status;
}
