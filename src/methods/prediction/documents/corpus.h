/* The documents in a table. */
#pragma once

#include "core/frame.h"
#include "methods/prediction/documents/documents.h"

typedef struct mw_corpus {
    mw_frame frame;
    mw_labels texts; /* for each row; NULL where there is none */
} mw_corpus;

/* Also lists the rows without text in the table `skipped`, with a warning. */
mw_status mw_read_corpus(mw_run *run, const mw_data *data, const mw_documents_options *options,
                         mw_corpus *corpus);
