/* Classing documents, with the terms and sentences that decided each. */
#pragma once

#include "methods/prediction/classifier/verdicts.h"
#include "methods/prediction/documents/corpus.h"
#include "methods/prediction/documents/saved.h"

typedef struct mw_reason {
    const char *text; /* NULL after a document's last */
    size_t length;
    double share; /* of the score, towards the predicted class */
} mw_reason;

typedef struct mw_reasons {
    size_t most;       /* for one document */
    mw_reason *listed; /* n_new x most, strongest first */
} mw_reasons;

typedef struct mw_judgement {
    mw_verdicts verdicts; /* with scores for probabilities; none for a row without text */
    size_t n_new;
    int32_t *new_rows; /* those that have text, and were not trained on */
    mw_reasons terms, sentences;
} mw_judgement;

/* When fitting, `trained` gives the rows that the model learned from, and `bags` their terms. These
 * get no reasons. Otherwise both are NULL. */
typedef struct mw_docket {
    const mw_text_classifier *classifier;
    const mw_corpus *corpus;
    const mw_documents_options *options;
    const mw_classes *trained;
    const mw_bags *bags;
} mw_docket;

mw_status mw_judge_documents(mw_run *run, const mw_docket *docket, mw_judgement *judgement);

/* Adds `predictions` and, if there are new documents, their ranking and reasons. */
mw_status mw_report_judgement(mw_run *run, const mw_docket *docket, const mw_judgement *judgement);
