/* A result as JSON, and the header of its arrays. */
#include "io/folder/format.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

const char *mw_part_type_name(mw_part_type type)
{
    static const char *const names[] = {[MW_DOUBLES] = "float64",
                                        [MW_FLOATS] = "float32",
                                        [MW_INT32S] = "int32",
                                        [MW_BYTES] = "uint8",
                                        [MW_LABELS] = "labels"};
    return names[type];
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "arrays are saved as they lie in memory");

size_t mw_npy_header(const mw_part *array, char header[MW_NPY_HEADER_SIZE])
{
    static const char *const codes[] = {
        [MW_DOUBLES] = "<f8", [MW_FLOATS] = "<f4", [MW_INT32S] = "<i4", [MW_BYTES] = "|u1"};
    enum { PREAMBLE = 10, ALIGNMENT = 64 };

    char *const limit = header + MW_NPY_HEADER_SIZE;
    char *end = header + PREAMBLE;
    end += snprintf(end, (size_t)(limit - end),
                    "{'descr': '%s', 'fortran_order': False, 'shape': (", codes[array->type]);
    for (int mode = 0; mode < array->n_modes; mode++)
        end += snprintf(end, (size_t)(limit - end), "%zu,", array->extent[mode]);
    end += snprintf(end, (size_t)(limit - end), ")}");
    while ((end + 1 - header) % ALIGNMENT != 0)
        *end++ = ' ';
    *end++ = '\n';

    const size_t length = (size_t)(end - header);
    const char preamble[PREAMBLE] = {
        '\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, (char)(length - PREAMBLE)};
    memcpy(header, preamble, PREAMBLE);
    return length;
}

/* Jansson's calls take over a reference and accept NULL, so one failure makes the whole NULL. */
static json_t *with_element(json_t *array, json_t *element)
{
    if (json_array_append_new(array, element) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *with_member(json_t *object, const char *name, json_t *member)
{
    if (json_object_set_new(object, name, member) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *text_as_json(const char *text)
{
    if (!text)
        return json_null();
    if (g_utf8_validate(text, -1, NULL))
        return json_string_nocheck(text);
    g_autofree char *repaired = g_utf8_make_valid(text, -1); /* a file's name may be any bytes */
    return json_string_nocheck(repaired);
}

static json_t *labels_as_json(mw_labels labels)
{
    json_t *array = json_array();
    for (size_t i = 0; i < labels.count; i++)
        array = with_element(array, text_as_json(labels.text[i]));
    return array;
}

static json_t *value_as_json(const mw_value *value)
{
    if (value->kind == MW_VALUE_TEXT)
        return text_as_json(value->text);
    if (value->kind == MW_VALUE_NONE || !isfinite(value->number))
        return json_null();
    if (value->kind == MW_VALUE_FLAG)
        return json_boolean(value->number != 0.0);
    if (value->kind == MW_VALUE_INTEGER && fabs(value->number) < 0x1p63)
        return json_integer((json_int_t)value->number);
    return json_real(value->number);
}

static json_t *values_as_json(mw_values values)
{
    json_t *object = json_object();
    for (size_t i = 0; i < values.count; i++)
        object = with_member(object, values.item[i].name, value_as_json(&values.item[i]));
    return object;
}

json_t *mw_summary_as_json(const mw_result *result, double read_seconds, double write_seconds)
{
    json_t *roles = json_object();
    for (size_t i = 0; i < result->n_roles; i++)
        roles = with_member(roles, result->roles[i].name, labels_as_json(result->roles[i].columns));
    return json_pack("{si ss ss sb so so so so so so so s{sf sf sf}}", //
                     "format", MW_FOLDER_FORMAT,                       //
                     "method", result->method,                         //
                     "version", result->version,                       //
                     "is_prediction", result->is_prediction,           //
                     "options", values_as_json(result->options),       //
                     "input", values_as_json(result->input),           //
                     "roles", roles,                                   //
                     "statistics", values_as_json(result->statistics), //
                     "warnings", labels_as_json(result->warnings),     //
                     "findings", labels_as_json(result->findings),     //
                     "procedure", labels_as_json(result->procedure),   //
                     "seconds", "read", read_seconds, "fit", result->seconds, "write",
                     write_seconds);
}

static json_t *table_as_json(const mw_result_table *named)
{
    json_t *columns = json_array();
    for (size_t i = 0; i < named->table.n_columns; i++) {
        const mw_column *column = &named->table.columns[i];
        json_t *entry = json_pack("{so}", "name", text_as_json(column->name));
        if (!column->numbers)
            entry = with_member(entry, "levels", json_integer((json_int_t)column->levels.count));
        columns = with_element(columns, entry);
    }
    return json_pack("{ss sI so}", "name", named->name, "rows", (json_int_t)named->table.n_rows,
                     "columns", columns);
}

static json_t *part_as_json(const mw_part *part)
{
    json_t *shape = json_array();
    for (int mode = 0; mode < part->n_modes; mode++)
        shape = with_element(shape, json_integer((json_int_t)part->extent[mode]));
    json_t *entry = json_pack("{ss ss so}", "name", part->name, "type",
                              mw_part_type_name(part->type), "shape", shape);
    if (part->type != MW_LABELS)
        return entry;
    return with_member(entry, "labels",
                       labels_as_json((mw_labels){mw_part_count(part), part->values}));
}

static json_t *view_as_json(const mw_view *view)
{
    return json_pack("{ss so so so so so}", "kind", view->kind, "title", text_as_json(view->title),
                     "caption", text_as_json(view->caption), "tables", labels_as_json(view->tables),
                     "parts", labels_as_json(view->parts), "settings",
                     values_as_json(view->settings));
}

json_t *mw_index_as_json(const mw_result *result, json_t *files)
{
    json_t *tables = json_array();
    for (size_t i = 0; i < result->n_tables; i++)
        tables = with_element(tables, table_as_json(&result->tables[i]));
    json_t *parts = json_array();
    for (size_t i = 0; i < result->n_parts; i++)
        parts = with_element(parts, part_as_json(&result->parts[i]));
    json_t *views = json_array();
    for (size_t i = 0; i < result->n_views; i++)
        views = with_element(views, view_as_json(&result->views[i]));
    return json_pack("{sO so so so}", "files", files, "tables", tables, "parts", parts, "views",
                     views);
}
