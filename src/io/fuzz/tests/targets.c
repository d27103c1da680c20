#include "targets.h"

#include "core/proximities.h"
#include "core/totals.h"
#include "io/read/number.h"
#include "manyway/io.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

static void require(bool holds)
{
    if (!holds)
        abort();
}

static bool ration(void *user, size_t bytes)
{
    (void)user;
    return bytes < 1 << 22;
}

static const mw_host HOST = {.may_allocate = ration};

static void check_table(const mw_table *table)
{
    for (const mw_column *column = table->columns; column < table->columns + table->n_columns;
         column++) {
        require(g_utf8_validate(column->name, -1, NULL));
        require(column->numbers || column->codes || table->n_rows == 0);
        for (size_t i = 0; i < column->levels.count; i++)
            require(g_utf8_validate(column->levels.text[i], -1, NULL));
        for (size_t row = 0; column->codes && row < table->n_rows; row++)
            require((size_t)column->codes[row] + 1 <= column->levels.count);
    }
}

static void check_data(const mw_data *data)
{
    if (data->kind == MW_TABLE)
        check_table(&data->table);
    for (size_t e = 0; data->kind == MW_GRAPH && e < data->graph.n_edges; e++)
        require((size_t)data->graph.from[e] < data->graph.n_vertices &&
                (size_t)data->graph.to[e] < data->graph.n_vertices);
    for (int64_t at = 0;
         data->kind == MW_SPARSE && at < data->sparse.row_start[data->sparse.n_rows]; at++)
        require((size_t)data->sparse.column[at] < data->sparse.n_columns);
}

/* Most of these fail, which is all right. */
static mw_status read_in_every_way(mw_run *run, const mw_data *data, const void *options)
{
    (void)options;
    mw_frame frame;
    if (mw_read_frame(run, data, NULL, &frame) == MW_OK)
        mw_refuse_totals(run, &frame);
    mw_read_tensor(run, data, &(mw_tensor_rules){.ticks = true}, &(mw_tensor){0});
    mw_read_proximities(run, data, &(mw_proximity_rules){.takes_stack = true},
                        &(mw_proximities){0});
    return MW_OK;
}

static void read_bytes(const void *bytes, size_t size, const char *extension, unsigned forms,
                       const mw_read_options *file, const mw_common_options *options)
{
    g_autofree char *path =
        g_strdup_printf("%s/manyway-fuzz-%d.%s", g_get_tmp_dir(), getpid(), extension);
    FILE *stream = fopen(path, "wbx");
    require(stream && fwrite(bytes, 1, size, stream) == size && fclose(stream) == 0);
    const mw_method method = {"fuzz", .fit = {read_in_every_way, forms, MW_HANDLES_MISSING,
                                              .options_size = sizeof *options}};
    mw_data *data = NULL;
    mw_result *result = NULL;
    mw_error error;
    const mw_status status = mw_read(
        path, &(mw_read_request){file, &method.fit, options, &HOST, .to_append_to = size % 2},
        &data, &error);
    unlink(path);
    require(status == MW_OK || error.message[0] != '\0');
    if (data) {
        check_data(data);
        mw_fit(&method, data, options, &HOST, &result, &error);
    }
    mw_result_free(result);
    mw_data_free(data);
}

static const mw_common_options PLAIN = {.threads = {true, 1}};
enum { TABLES = MW_TAKES_TABLE | MW_TAKES_ARRAY | MW_TAKES_PROXIMITIES };

/* The first byte chooses the options. */
static void take_text(const uint8_t *bytes, size_t size)
{
    static const mw_read_options files[] = {{0},
                                            {.header = "none"},
                                            {.header = "1:2"},
                                            {.sep = " ", .decimal = ","},
                                            {.encoding = "cp932"},
                                            {.na = "9,x", .valid = "99,y"},
                                            {.dates = "dmy"},
                                            {.sep = ";"}};
    if (size == 0)
        return;
    mw_common_options options = PLAIN;
    options.split_columns = bytes[0] & 8U ? "a,b" : NULL;
    read_bytes(bytes + 1, size - 1, "csv", bytes[0] & 16U ? TABLES : MW_TAKES_ARRAY,
               &files[bytes[0] % MW_COUNT(files)], &options);
}

static void take_number(const uint8_t *bytes, size_t size)
{
    double number = 0;
    if (!mw_scan_number((const char *)bytes, size, '.', &number))
        return;
    g_autofree char *text = g_strndup((const char *)bytes, size);
    char *end = NULL;
    const double expected = strtod(text, &end);
    require(!*end && number == expected && !signbit(number) == !signbit(expected));
}

static void take_npy(const uint8_t *bytes, size_t size)
{
    read_bytes(bytes, size, "npy", TABLES, NULL, &PLAIN);
}

static void add_numbers(GString *zip, const char *sizes, const uint32_t *numbers)
{
    for (; *sizes; sizes++, numbers++)
        for (int byte = 0; byte < *sizes - '0'; byte++)
            g_string_append_c(zip, (char)(*numbers >> 8 * byte));
}

static void add_part(GString *zip, GString *directory, const char *name, const char *text,
                     uint32_t size)
{
    const uint32_t shared[] = {
        20, 0, 0, 0, crc32(0, (const Bytef *)text, size), size, size, strlen(name), 0};
    g_string_append_len(directory, "PK\1\2\24", 6);
    add_numbers(directory, "222444422", shared);
    add_numbers(directory, "22244", (uint32_t[]){0, 0, 0, 0, zip->len});
    g_string_append(directory, name);
    g_string_append(zip, "PK\3\4");
    add_numbers(zip, "222444422", shared);
    g_string_append(zip, name);
    g_string_append_len(zip, text, size);
}

/* Each line is a part of the workbook, which spares the fuzzer the zip file's checksums. */
static void take_xlsx(const uint8_t *bytes, size_t size)
{
    static const char *const names[] = {
        "_rels/.rels", "_rels/w.xml.rels", "w.xml", "styles", "strings", "1", "2"};
    g_autoptr(GString) zip = g_string_new("");
    g_autoptr(GString) directory = g_string_new("");
    const char *at = (const char *)bytes, *end = at + size;
    uint32_t count = 0;
    for (const char *stop; count < MW_COUNT(names) && (stop = memchr(at, '\n', (size_t)(end - at)));
         at = stop + 1)
        add_part(zip, directory, names[count++], at, (uint32_t)(stop - at));
    const uint32_t ending[] = {0, count, count, directory->len, zip->len, 0};
    g_string_append_len(zip, directory->str, (gssize)directory->len);
    g_string_append(zip, "PK\5\6");
    add_numbers(zip, "422442", ending);
    read_bytes(zip->str, zip->len, "xlsx", TABLES, NULL, &PLAIN);
}

/* The first byte chooses the extension. */
static void take_graph(const uint8_t *bytes, size_t size)
{
    static const char *const extensions[] = {"txt", "graph", "mtx", "net", "gml", "graphml"};
    if (size > 0)
        read_bytes(bytes + 1, size - 1, extensions[bytes[0] % MW_COUNT(extensions)], MW_TAKES_GRAPH,
                   NULL, &PLAIN);
}

static void take_libfm(const uint8_t *bytes, size_t size)
{
    read_bytes(bytes, size, "libfm", MW_TAKES_SPARSE | MW_TAKES_TABLE, NULL, &PLAIN);
}

static void take_map(const uint8_t *bytes, size_t size)
{
    read_bytes(bytes, size, "geojson", MW_TAKES_TABLE, NULL, &PLAIN);
}

const fuzz_target fuzz_targets[] = {
    {"text", take_text},   {"number", take_number}, {"npy", take_npy}, {"xlsx", take_xlsx},
    {"graph", take_graph}, {"libfm", take_libfm},   {"map", take_map}, {0},
};
