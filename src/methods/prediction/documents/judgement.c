#include "methods/prediction/documents/judgement.h"

#include "core/parallel.h"

#include <math.h>
#include <string.h>

enum { DOCUMENTS_PER_BLOCK = 64 };

typedef struct judging {
    const mw_docket *docket;
    const mw_judgement *judgement;
} judging;

static bool same_text(mw_reason a, mw_reason b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

/* Keeps it if it is among a document's strongest, and no repeat. */
static void offer(const mw_reasons *reasons, size_t document, mw_reason reason)
{
    mw_reason *listed = reasons->listed + document * reasons->most;
    size_t at = reasons->most;
    while (at > 0 && reason.share > listed[at - 1].share)
        at--;
    if (at == reasons->most || (at > 0 && same_text(listed[at - 1], reason)))
        return;
    memmove(listed + at + 1, listed + at, (reasons->most - 1 - at) * sizeof *listed);
    listed[at] = reason;
}

/* A term's share is divided equally among its occurrences, and a sentence gets those that it has.
 */
static void give_reasons(const judging *job, size_t document, const mw_bag_filler *filler,
                         mw_scorer *scorer, int32_t predicted)
{
    const mw_text_classifier *classifier = job->docket->classifier;
    const mw_term_count *counts = filler->bag.counts;
    const double direction = classifier->classes.count == 2 && predicted == 0 ? -1 : 1;
    mw_share_score(scorer, (size_t)predicted);
    for (size_t i = 0; i < filler->bag.n_terms; i++) {
        const char *term = classifier->vocabulary.text[counts[i].term];
        offer(&job->judgement->terms, document,
              (mw_reason){term, strlen(term), direction * scorer->shares[i]});
        scorer->shares[i] *= direction / counts[i].count;
    }
    for (size_t s = 0, at = 0; s < filler->n_sentences; s++) {
        const mw_sentence sentence = filler->sentences[s].sentence;
        double share = 0;
        for (; at < filler->sentences[s].end; at++)
            share += scorer->shares[filler->finder.found[at]];
        offer(&job->judgement->sentences, document,
              (mw_reason){sentence.text, sentence.length, share});
    }
}

static mw_status judge_bag(mw_run *run, mw_scorer *scorer, mw_bag bag, const mw_verdicts *verdicts,
                           size_t row)
{
    return mw_score_bag(run, scorer, bag, verdicts->probabilities + row * verdicts->n_classes,
                        &verdicts->predicted[row]);
}

static mw_status judge_new(mw_run *run, void *argument, size_t begin, size_t end)
{
    const judging *job = argument;
    const mw_text_classifier *classifier = job->docket->classifier;
    const mw_verdicts *verdicts = &job->judgement->verdicts;
    mw_bag_filler filler = {{run, &classifier->features, &classifier->vocabulary}};
    mw_scorer scorer = {&classifier->model};
    for (size_t document = begin; document < end; document++) {
        const size_t row = (size_t)job->judgement->new_rows[document];
        MW_TRY(mw_fill_bag(&filler, job->docket->corpus->texts.text[row]));
        MW_TRY(judge_bag(run, &scorer, filler.bag, verdicts, row));
        give_reasons(job, document, &filler, &scorer, verdicts->predicted[row]);
    }
    return MW_OK;
}

static mw_status judge_trained(mw_run *run, void *argument, size_t begin, size_t end)
{
    const judging *job = argument;
    mw_scorer scorer = {&job->docket->classifier->model};
    for (size_t i = begin; i < end; i++) {
        const size_t row = (size_t)job->docket->trained->known[i];
        MW_TRY(judge_bag(run, &scorer, job->docket->bags->of_row[row], &job->judgement->verdicts,
                         row));
    }
    return MW_OK;
}

static mw_status make_room(mw_run *run, size_t n_documents, int most, mw_reasons *reasons)
{
    reasons->most = (size_t)most;
    MW_NEW(run, reasons->listed, n_documents * reasons->most);
    return MW_OK;
}

mw_status mw_judge_documents(mw_run *run, const mw_docket *docket, mw_judgement *judgement)
{
    const mw_labels texts = docket->corpus->texts;
    const size_t n_classes = docket->classifier->classes.count;
    *judgement = (mw_judgement){0};
    MW_TRY(mw_new_verdicts(run, 1, texts.count, n_classes, &judgement->verdicts));
    MW_NEW(run, judgement->new_rows, texts.count);
    for (size_t i = 0; i < texts.count * n_classes; i++)
        judgement->verdicts.probabilities[i] = NAN;
    for (size_t row = 0; row < texts.count; row++) {
        judgement->verdicts.predicted[row] = MW_MISSING_CODE;
        if (texts.text[row] &&
            (!docket->trained || docket->trained->of_row[row] == MW_MISSING_CODE))
            judgement->new_rows[judgement->n_new++] = (int32_t)row;
    }
    MW_TRY(make_room(run, judgement->n_new, docket->options->terms, &judgement->terms));
    MW_TRY(make_room(run, judgement->n_new, docket->options->sentences, &judgement->sentences));
    judging job = {docket, judgement};
    mw_begin_stage(run, "ranking");
    if (docket->trained)
        MW_TRY(mw_parallel_for(run, docket->trained->n_known, DOCUMENTS_PER_BLOCK, judge_trained,
                               &job));
    return mw_parallel_for(run, judgement->n_new, DOCUMENTS_PER_BLOCK, judge_new, &job);
}
