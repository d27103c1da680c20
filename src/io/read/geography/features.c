/* GeoJSON and TopoJSON, as a table with a row for each feature: its id, its properties, its layer
 * in a topology, and its geometry as well-known text. */
#include "core/dictionary.h"
#include "io/read/geography/outlines.h"
#include "io/read/lines.h"
#include "io/read/source.h"

#include <string.h>

/* The parser's tree takes some twenty times the file's size. */
enum { MOST_BYTES = 128 << 20, MOST_PROPERTIES = 1000 };

static bool recognises(const mw_reader *reader)
{
    const char *start = reader->head + strspn(reader->head, "\xEF\xBB\xBF \t\r\n");
    return mw_has_extension(reader, "geojson") || mw_has_extension(reader, "topojson") ||
           (*start == '{' && (strstr(start, "\"Feature") || strstr(start, "\"features\"") ||
                              strstr(start, "\"Topology\"") || strstr(start, "\"arcs\"")));
}

static void release_json(void *root)
{
    json_decref(root);
}

static mw_status parse(mw_reader *reader, json_t **root)
{
    mw_text text;
    MW_TRY(mw_text_open(reader, &text));
    while (!text.is_last) {
        MW_TRY(mw_text_extend(&text));
        if (text.end - text.at > MOST_BYTES)
            return mw_fail_in_file(reader, "a map may have %d MB at most. Simplify it",
                                   MOST_BYTES >> 20);
    }
    json_error_t error;
    *root = json_loadb(text.at, (size_t)(text.end - text.at), 0, &error);
    mw_text_close(&text);
    if (!*root)
        return mw_fail_at_line(reader, (size_t)MW_MAX(error.line, 0),
                               "this is not valid JSON (%s). Export the map anew", error.text);
    return mw_source_defer(reader, release_json, *root);
}

typedef struct feature {
    json_t *object;
    const char *layer; /* NULL in GeoJSON */
} feature;

typedef struct feature_table {
    mw_run *run;
    feature *features;
    size_t n_features;
    mw_dictionary names, *texts;
    int32_t **codes;
} feature_table;

/* `list` is an array of features, or one. */
static mw_status add_features(feature_table *table, json_t *list, const char *layer)
{
    MW_RESIZE(table->run, table->features, table->n_features + json_array_size(list) + 1);
    if (!json_is_array(list))
        table->features[table->n_features++] = (feature){list, layer};
    for (size_t at = 0; at < json_array_size(list); at++)
        table->features[table->n_features++] = (feature){json_array_get(list, at), layer};
    return MW_OK;
}

static mw_status list_features(feature_table *table, json_t *root)
{
    if (mw_has_json_type(root, "Feature"))
        return add_features(table, root, NULL);
    if (json_is_array(json_object_get(root, "features")))
        return add_features(table, json_object_get(root, "features"), NULL);
    json_t *layers = json_object_get(root, "objects");
    for (void *at = json_object_iter(layers); at; at = json_object_iter_next(layers, at)) {
        json_t *layer = json_object_iter_value(at), *members = json_object_get(layer, "geometries");
        MW_TRY(add_features(table, members ? members : layer, json_object_iter_key(at)));
    }
    return MW_OK;
}

static mw_status set_cell(feature_table *table, size_t row, const char *name, const char *text)
{
    const size_t n_known = table->names.count;
    int32_t column = 0;
    if (n_known == MOST_PROPERTIES && mw_dictionary_find(&table->names, name, strlen(name)) < 0)
        return MW_OK;
    MW_TRY(mw_dictionary_add(table->run, &table->names, name, strlen(name), &column));
    if (table->names.count > n_known) {
        MW_NEW_UNSET(table->run, table->codes[column], table->n_features);
        for (size_t i = 0; i < table->n_features; i++)
            table->codes[column][i] = MW_MISSING_CODE;
    }
    return !text || !*text ? MW_OK
                           : mw_dictionary_add(table->run, &table->texts[column], text,
                                               strlen(text), &table->codes[column][row]);
}

/* Lists, objects and the like name no place, and are left out. */
static mw_status set_property(feature_table *table, size_t row, const char *name,
                              const json_t *value)
{
    char number[MW_NUMBER_TEXT_SIZE];
    if (json_is_string(value))
        return set_cell(table, row, name, json_string_value(value));
    if (!json_is_number(value))
        return MW_OK;
    mw_format_number(json_number_value(value), number);
    return set_cell(table, row, name, number);
}

static mw_status read_feature(feature_table *table, size_t row, mw_outliner *outliner)
{
    const feature *own = &table->features[row];
    MW_TRY(mw_write_outline(outliner,
                            own->layer ? own->object : json_object_get(own->object, "geometry")));
    MW_TRY(set_cell(table, row, "geometry", outliner->length > 0 ? outliner->text : NULL));
    if (own->layer)
        MW_TRY(set_cell(table, row, "topology_layer", own->layer));
    MW_TRY(set_property(table, row, "id", json_object_get(own->object, "id")));
    json_t *properties = json_object_get(own->object, "properties");
    for (void *at = json_object_iter(properties); at; at = json_object_iter_next(properties, at))
        if (strcmp(json_object_iter_key(at), "geometry") != 0)
            MW_TRY(set_property(table, row, json_object_iter_key(at), json_object_iter_value(at)));
    return mw_poll(table->run);
}

static mw_status read_features(mw_reader *reader, mw_data *data)
{
    feature_table table = {reader->run};
    mw_outliner outliner;
    json_t *root = NULL;
    MW_TRY(parse(reader, &root));
    MW_TRY(mw_begin_outlines(reader, root, &outliner));
    MW_TRY(list_features(&table, root));
    if (table.n_features == 0)
        return mw_fail_in_file(reader, "it has no features. Give a GeoJSON FeatureCollection, or a "
                                       "TopoJSON Topology");
    MW_NEW(table.run, table.texts, MOST_PROPERTIES);
    MW_NEW(table.run, table.codes, MOST_PROPERTIES);
    for (size_t row = 0; row < table.n_features; row++)
        MW_TRY(read_feature(&table, row, &outliner));

    /* The geometry came first, and goes last. */
    const size_t n_columns = table.names.count;
    mw_column *columns;
    MW_NEW(table.run, columns, n_columns);
    for (size_t j = 0; j < n_columns; j++)
        columns[(j + n_columns - 1) % n_columns] =
            (mw_column){table.names.text[j], .codes = table.codes[j],
                        .levels = mw_dictionary_labels(&table.texts[j])};
    data->kind = MW_TABLE;
    data->table = (mw_table){table.n_features, n_columns, .columns = columns};
    return MW_OK;
}

const mw_file_format mw_geography_format = {"GeoJSON or TopoJSON", recognises, read_features};
