/* Finding relevant documents with tf-idf and support vector machines (Kurakawa and others 2014).
 * docs/methods/documents.md describes it. Features of Japanese words need manyway/tokens.h. */
#pragma once

#include "manyway/manyway.h"

typedef enum mw_documents_kernel {
    MW_DOCUMENTS_LINEAR,
    MW_DOCUMENTS_POLYNOMIAL,
    MW_DOCUMENTS_RBF,
} mw_documents_kernel;

typedef enum mw_documents_weights {
    MW_DOCUMENTS_BALANCED,
    MW_DOCUMENTS_UNWEIGHTED,
} mw_documents_weights;

/* Predicting takes these too, but only up to `sentences`. */
typedef struct mw_documents_options {
    mw_common_options common;
    const char *text;
    const mw_data *labels; /* for mw_read, which joins them to a folder's pages */
    int terms, sentences;

    const char *positive, *features;
    const mw_data *keywords;
    mw_sizes ngrams;
    mw_documents_kernel kernel;
    int degree;
    double gamma;
    mw_numbers cost;
    mw_documents_weights class_weights;
    bool grid;
    int repeats;
} mw_documents_options;

MW_DECLARE_METHOD(documents);
