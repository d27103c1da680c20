/* From labelled bags to a model, with C chosen by inner folds. */
#pragma once

#include "methods/prediction/classifier/verdicts.h"
#include "methods/prediction/documents/model.h"

enum { MW_INNER_FOLDS = 5 };

typedef struct mw_training {
    const mw_bags *bags;
    const mw_classes *classes;
    mw_text_kernel kernel;
    mw_numbers costs;
    bool is_balanced;
} mw_training;

/* In this method, verdicts hold scores in the place of probabilities. */
typedef struct mw_tuning {
    size_t best;
    double f[MW_MAX_NUMBERS]; /* for each cost, if there are several */
    mw_verdicts verdicts;     /* then of the best, in the inner folds; a row for each example */
} mw_tuning;

mw_status mw_train_text_model(mw_run *run, const mw_training *training, const int32_t *rows,
                              size_t n_rows, mw_text_model *model, mw_tuning *tuning);

/* Repeats all of that, idf included, on each fold's training rows. */
mw_status mw_cross_validate_texts(mw_run *run, const mw_training *training, const mw_folds *folds,
                                  mw_verdicts *verdicts);
