/* What stands behind the data that mw_read gives. */
#pragma once

#include "io/read/reader.h"

typedef struct mw_owned_data {
    mw_data data;
    mw_reader reader;
    mw_arena memory; /* which holds this struct too */
} mw_owned_data;

static inline const mw_reader *mw_reader_of(const mw_data *data)
{
    return &((const mw_owned_data *)data)->reader;
}
