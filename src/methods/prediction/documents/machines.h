/* Support vector machines: one for two classes, and otherwise one for each against the rest. */
#pragma once

#include "methods/prediction/classifier/verdicts.h"

#include <linear.h>

/* A row lists a document's values on the basis, by indices from 1: its terms for a linear machine,
 * and otherwise its kernel with each training document, after LIBSVM's serial number at index 0. It
 * ends with the constant 1 at index n_basis + 1, and then the index -1. */
typedef struct feature_node mw_node;

enum { MW_ROW_END_SIZE = 2 };

static inline void mw_end_row(mw_node *end, size_t n_basis)
{
    end[0] = (mw_node){(int)n_basis + 1, 1.0};
    end[1] = (mw_node){-1, 0.0};
}

static inline double mw_row_dot(const mw_node *row, const double *coefficients)
{
    double even = 0, odd = 0; /* so that an addition need not wait for the last */
    for (row += row->index == 0; row[0].index >= 0 && row[1].index >= 0; row += 2) {
        even += row[0].value * coefficients[row[0].index - 1];
        odd += row[1].value * coefficients[row[1].index - 1];
    }
    return even + odd + (row->index >= 0 ? row->value * coefficients[row->index - 1] : 0);
}

typedef struct mw_machines {
    size_t n_classes, n_basis;
    double *coefficients; /* for each machine, n_basis and then its intercept */
} mw_machines;

static inline size_t mw_count_machines(size_t n_classes)
{
    return n_classes == 2 ? 1 : n_classes;
}

/* The coefficients of the machine that speaks for a class or, of two, for the positive one. */
static inline double *mw_machine_of(const mw_machines *machines, size_t k)
{
    return machines->coefficients + (machines->n_classes == 2 ? 0 : k) * (machines->n_basis + 1);
}

typedef struct mw_examples {
    size_t count, n_basis, n_classes;
    size_t n_values; /* in all rows of a linear machine */
    mw_node **rows;
    int32_t *classes;
    bool has_kernel, is_balanced;
} mw_examples;

/* LIBLINEAR's dual crawls where the terms cannot separate the documents, and its primal at a high
 * cost where they nearly can. */
static inline bool mw_suits_newton(bool has_kernel, size_t n_terms, size_t n_documents)
{
    return !has_kernel && n_terms <= n_documents;
}

mw_status mw_train_machines(mw_run *run, const mw_examples *examples, double cost,
                            mw_machines *machines);

/* Trains on the split at each cost, and sets that cost's verdicts on its test rows. */
mw_status mw_try_costs(mw_run *run, const mw_examples *examples, const mw_numbers *costs,
                       const mw_holdout *split, const mw_verdicts *verdicts);

/* Sets each class's score, and gives the class with the highest. Two are each other's negatives. */
int32_t mw_score_row(const mw_machines *machines, const mw_node *row, double *scores);
