/* A feature's geometry, from GeoJSON or TopoJSON, as well-known text. */
#pragma once

#include "io/read/reader.h"

#include <jansson.h>

typedef struct mw_outliner {
    mw_reader *reader;
    const json_t *arcs; /* of a topology; NULL for GeoJSON */
    bool is_quantised;
    double scale[2], translate[2];
    size_t feature; /* counted from 1, for messages */
    char *text;     /* the latest outline */
    size_t length, capacity, n_written;
} mw_outliner;

mw_status mw_begin_outlines(mw_reader *reader, const json_t *root, mw_outliner *outliner);

/* Leaves a POINT or a MULTIPOLYGON in `text`, or nothing for any other geometry. */
mw_status mw_write_outline(mw_outliner *outliner, const json_t *geometry);

bool mw_has_json_type(const json_t *object, const char *type);
