/* The XML parts of a zip package. */
#pragma once

#include "io/read/reader.h"

typedef struct mw_package mw_package;

/* It is closed with the reader's file. */
mw_status mw_open_package(mw_reader *reader, mw_package **opened);

bool mw_package_has(const mw_package *package, const char *part);

/* Stands first in the state of whoever walks a part. Names come without their prefixes. */
typedef struct mw_xml_walk {
    mw_status (*start)(struct mw_xml_walk *walk, const char *name, const char **attributes);
    mw_status (*end)(struct mw_xml_walk *walk, const char *name); /* may be NULL */
    mw_reader *reader;
    bool is_done;  /* stops the walk */
    bool collects; /* adds character data to `text` */
    char *text;    /* with room for a NUL; the caller's to release */
    size_t length, capacity;
    double share_read;
} mw_xml_walk;

mw_status mw_walk_part(const mw_package *package, const char *part, mw_xml_walk *walk);

mw_status mw_walk_add_text(mw_xml_walk *walk, const char *text, size_t length);

/* The attribute's value, or "". */
const char *mw_xml_attribute(const char **attributes, const char *name);

#define mw_fail_damaged_workbook(reader, what)                                                     \
    mw_fail_in_file(                                                                               \
        reader, "the workbook is damaged (%s). Copy it again, or open it and save it anew", what)
