/* The steps of reading a folder of saved pages as a table of texts. */
#pragma once

#include "io/read/reader.h"

/* Either a text or a problem, in the run's scratch. A problem continues "The page ...". */
typedef struct mw_page {
    const char *text, *problem;
} mw_page;

/* `encoding` serves a page that declares none; NULL means UTF-8. */
mw_status mw_read_page(mw_run *run, const char *path, const char *encoding, mw_page *page);

/* The sentences of a page in UTF-8, with an empty line between paragraphs. */
mw_status mw_extract_sentences(mw_run *run, const char *html, size_t length, mw_page *page);

/* Adds the columns of `labels` to `pages`, whose first column holds the pages' paths. */
mw_status mw_label_pages(mw_reader *reader, const mw_data *labels, mw_table *pages);
