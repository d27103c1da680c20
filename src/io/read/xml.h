/* Walking the elements of an XML document, through expat. */
#pragma once

#include "io/read/reader.h"

/* Stands first in the state of whoever walks a document. Names come without their prefixes. */
typedef struct mw_xml_walk {
    mw_status (*start)(struct mw_xml_walk *walk, const char *name, const char **attributes);
    mw_status (*end)(struct mw_xml_walk *walk, const char *name); /* may be NULL */
    mw_reader *reader;
    bool is_done;  /* stops the walk */
    bool collects; /* adds character data to `text` */
    char *text;    /* with room for a NUL; the caller's to release */
    size_t length, capacity;
    double share_read;
    int depth;
    void *parser; /* during the walk */
} mw_xml_walk;

typedef struct mw_xml_source {
    /* Gives 0 bytes only at the end. */
    mw_status (*read)(struct mw_xml_source *source, void *bytes, size_t size, size_t *n_read);
    /* Words the message for XML that is not well formed. */
    mw_status (*refuse)(const mw_xml_walk *walk, const char *cause);
    mw_xml_walk *walk;
} mw_xml_source;

mw_status mw_walk_xml(mw_xml_source *source);

/* The line that the walk has reached. */
size_t mw_walk_line(const mw_xml_walk *walk);

mw_status mw_walk_add_text(mw_xml_walk *walk, const char *text, size_t length);

/* The attribute's value, or "". */
const char *mw_xml_attribute(const char **attributes, const char *name);
