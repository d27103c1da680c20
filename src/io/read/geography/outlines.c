#include "io/read/geography/outlines.h"

#include <math.h>
#include <string.h>

/* A topology may use one arc any number of times, so its size does not bound the text's. */
enum { MOST_TEXT = 1 << 30 };

bool mw_has_json_type(const json_t *object, const char *type)
{
    const char *own = json_string_value(json_object_get(object, "type"));
    return own && strcmp(own, type) == 0;
}

static mw_status refuse(const mw_outliner *outliner, const char *fault)
{
    return mw_fail_in_file(outliner->reader, "feature %zu has %s. Export the map anew",
                           outliner->feature, fault);
}

static bool read_position(const json_t *position, double point[2])
{
    for (size_t axis = 0; axis < 2; axis++)
        point[axis] = json_number_value(json_array_get(position, axis));
    return json_is_number(json_array_get(position, 0)) &&
           json_is_number(json_array_get(position, 1));
}

mw_status mw_begin_outlines(mw_reader *reader, const json_t *root, mw_outliner *outliner)
{
    *outliner = (mw_outliner){reader, .scale = {1, 1}};
    if (!mw_has_json_type(root, "Topology"))
        return MW_OK;
    const json_t *transform = json_object_get(root, "transform");
    outliner->arcs = json_object_get(root, "arcs");
    outliner->is_quantised = json_is_object(transform);
    if (!json_is_array(outliner->arcs) ||
        (outliner->is_quantised &&
         !(read_position(json_object_get(transform, "scale"), outliner->scale) &&
           read_position(json_object_get(transform, "translate"), outliner->translate))))
        return mw_fail_in_file(reader,
                               "its arcs or its transform are damaged. Export the map anew");
    return MW_OK;
}

static mw_status append(mw_outliner *outliner, const char *text)
{
    const size_t length = strlen(text);
    outliner->n_written += length;
    if (outliner->n_written > MOST_TEXT)
        return mw_fail_in_file(outliner->reader,
                               "its outlines pass the limit of 1 GB. Simplify the map");
    if (outliner->length + length >= outliner->capacity) {
        outliner->capacity = 2 * (outliner->length + length) + 1;
        MW_RESIZE(outliner->reader->run, outliner->text, outliner->capacity);
    }
    memcpy(outliner->text + outliner->length, text, length + 1);
    outliner->length += length;
    return MW_OK;
}

/* Begins an item of the list that is open. */
static mw_status separate(mw_outliner *outliner)
{
    return outliner->text[outliner->length - 1] == '(' ? MW_OK : append(outliner, ",");
}

static mw_status open_list(mw_outliner *outliner)
{
    MW_TRY(separate(outliner));
    return append(outliner, "(");
}

static mw_status write_point(mw_outliner *outliner, const double point[2])
{
    MW_TRY(separate(outliner));
    for (size_t axis = 0; axis < 2; axis++) {
        char number[MW_NUMBER_TEXT_SIZE];
        const double value = point[axis] * outliner->scale[axis] + outliner->translate[axis];
        if (!isfinite(value))
            return refuse(outliner, "an infinite coordinate");
        mw_format_number(value, number);
        MW_TRY(append(outliner, axis == 0 ? "" : " "));
        MW_TRY(append(outliner, number));
    }
    return MW_OK;
}

static mw_status write_position(mw_outliner *outliner, const json_t *position)
{
    double point[2];
    return read_position(position, point) ? write_point(outliner, point)
                                          : refuse(outliner, "a position that is not two numbers");
}

/* A negative index ~i stands for arc i backwards. A quantised arc holds steps, not positions. Each
 * arc starts where the one before it ended. */
static mw_status write_arc(mw_outliner *outliner, const json_t *reference, bool skips_first)
{
    mw_run *run = outliner->reader->run;
    const json_int_t index = json_integer_value(reference);
    const json_t *arc = json_array_get(outliner->arcs, (size_t)(index < 0 ? ~index : index));
    const size_t count = json_array_size(arc);
    if (!json_is_integer(reference) || count < 2)
        return refuse(outliner, "an arc that the file lacks");
    double(*points)[2];
    MW_NEW(run, points, count);
    for (size_t at = 0; at < count; at++) {
        if (!read_position(json_array_get(arc, at), points[at]))
            return refuse(outliner, "a position that is not two numbers");
        for (size_t axis = 0; axis < 2 && at > 0 && outliner->is_quantised; axis++)
            points[at][axis] += points[at - 1][axis];
    }
    for (size_t at = skips_first; at < count; at++)
        MW_TRY(write_point(outliner, points[index < 0 ? count - 1 - at : at]));
    mw_release(run, points);
    return mw_poll(run);
}

static mw_status write_polygon(mw_outliner *outliner, const json_t *rings)
{
    if (json_array_size(rings) == 0)
        return MW_OK;
    if (outliner->length == 0)
        MW_TRY(append(outliner, "MULTIPOLYGON ("));
    MW_TRY(open_list(outliner));
    for (size_t r = 0; r < json_array_size(rings); r++) {
        const json_t *ring = json_array_get(rings, r);
        if (!json_is_array(ring))
            return refuse(outliner, "a ring that is not a list");
        MW_TRY(open_list(outliner));
        for (size_t at = 0; at < json_array_size(ring); at++)
            MW_TRY(outliner->arcs ? write_arc(outliner, json_array_get(ring, at), at > 0)
                                  : write_position(outliner, json_array_get(ring, at)));
        MW_TRY(append(outliner, ")"));
    }
    return append(outliner, ")");
}

static mw_status write_polygons(mw_outliner *outliner, const json_t *geometry)
{
    const json_t *parts = json_object_get(geometry, outliner->arcs ? "arcs" : "coordinates");
    if (mw_has_json_type(geometry, "Polygon"))
        return write_polygon(outliner, parts);
    if (mw_has_json_type(geometry, "MultiPolygon"))
        for (size_t at = 0; at < json_array_size(parts); at++)
            MW_TRY(write_polygon(outliner, json_array_get(parts, at)));
    /* The parser bounds the depth of collections. */
    const json_t *members = json_object_get(geometry, "geometries");
    for (size_t at = 0; at < json_array_size(members); at++)
        MW_TRY(write_polygons(outliner, json_array_get(members, at)));
    return MW_OK;
}

mw_status mw_write_outline(mw_outliner *outliner, const json_t *geometry)
{
    outliner->feature++;
    outliner->length = 0;
    const json_t *position = json_object_get(geometry, "coordinates");
    if (mw_has_json_type(geometry, "Point") && json_array_size(position) > 0) {
        MW_TRY(append(outliner, "POINT ("));
        MW_TRY(write_position(outliner, position));
    } else {
        MW_TRY(write_polygons(outliner, geometry));
    }
    return outliner->length > 0 ? append(outliner, ")") : MW_OK;
}
