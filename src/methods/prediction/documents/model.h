/* A trained model, and what it says of a bag of terms. */
#pragma once

#include "methods/prediction/documents/bags.h"
#include "methods/prediction/documents/documents.h"
#include "methods/prediction/documents/machines.h"

typedef struct mw_text_kernel {
    mw_documents_kernel kind;
    int degree;
    double gamma;
} mw_text_kernel;

/* Documents' vectors by term: term t occurs in vector[start[t]] to vector[start[t + 1] - 1]. */
typedef struct mw_postings {
    size_t n_vectors;
    int32_t *start, *vector;
    double *value;
    double *squares; /* of each vector: 1, or 0 for one without terms */
} mw_postings;

typedef struct mw_text_model {
    size_t n_terms;
    double *idf; /* 0 for a term that no training document has */
    mw_text_kernel kernel;
    mw_postings basis; /* unless the kernel is linear */
    mw_machines machines;
} mw_text_model;

/* Sets `vector` to the bag's tf-idf, of unit length, as the row of a linear machine. */
void mw_weigh_bag(const mw_text_model *model, mw_bag bag, mw_node *vector);

mw_status mw_post_vectors(mw_run *run, mw_node *const *vectors, size_t n_vectors, size_t n_terms,
                          mw_postings *postings);

/* Room for one document after another. Set `model`, and zero the rest. */
typedef struct mw_scorer {
    const mw_text_model *model;
    size_t n_terms, room;
    mw_node *vector;
    double *shares; /* for each term of the bag */
    double squares;
    double *dots; /* with each vector of the basis */
    mw_node *row;
} mw_scorer;

/* Sets scorer->row, the row for the model's machines. */
mw_status mw_take_bag(mw_run *run, mw_scorer *scorer, mw_bag bag);

/* The same, and then as mw_score_row. */
mw_status mw_score_bag(mw_run *run, mw_scorer *scorer, mw_bag bag, double *scores, int32_t *best);

/* Once after either: sets scorer->shares to each term's part in the score of class k's machine. */
void mw_share_score(mw_scorer *scorer, size_t k);

/* A term's weight in class k's machine: with a kernel, over the support vectors as if linear. */
double mw_term_weight(const mw_text_model *model, size_t k, size_t term);
