/* All that classes a new document, and its form in a result. */
#pragma once

#include "methods/prediction/documents/model.h"

typedef struct mw_text_classifier {
    mw_labels classes;
    mw_features features;
    mw_dictionary vocabulary;
    mw_text_model model;
} mw_text_classifier;

/* The classes are saved by mw_read_classes, and the tagger not at all. */
mw_status mw_save_text_classifier(mw_run *run, const mw_text_classifier *classifier);
mw_status mw_load_text_classifier(mw_run *run, mw_text_classifier *classifier);
