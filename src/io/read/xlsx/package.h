/* The XML parts of a zip package. */
#pragma once

#include "io/read/xml.h"

typedef struct mw_package mw_package;

/* It is closed with the reader's file. */
mw_status mw_open_package(mw_reader *reader, mw_package **opened);

bool mw_package_has(const mw_package *package, const char *part);

mw_status mw_walk_part(const mw_package *package, const char *part, mw_xml_walk *walk);

/* Walks as much of the bytes as is whole, overwriting them, and moves `*at` past that. A NUL must
 * follow them. */
mw_status mw_walk_plain_xml(mw_xml_walk *walk, char **at, char *end, bool is_last);

#define mw_fail_damaged_workbook(reader, what)                                                     \
    mw_fail_in_file(                                                                               \
        reader, "the workbook is damaged (%s). Copy it again, or open it and save it anew", what)
