#include "methods/prediction/classifier/assessment.h"
#include "methods/prediction/documents/actions.h"

mw_status mw_predict_documents(mw_run *run, const mw_data *data, const void *options)
{
    __attribute__((cleanup(mw_close_tagger))) mw_tagger tagger = {0};
    mw_text_classifier classifier;
    mw_corpus corpus;
    mw_judgement judgement;
    const mw_docket docket = {&classifier, &corpus, options};
    MW_TRY(mw_load_text_classifier(run, &classifier));
    MW_TRY(mw_read_corpus(run, data, options, &corpus));
    mw_open_tagger(run, classifier.features.sets, &tagger);
    classifier.features.tagger = &tagger;
    MW_TRY(mw_judge_documents(run, &docket, &judgement));
    MW_TRY(mw_report_judgement(run, &docket, &judgement));
    return mw_assess_predictions(run, corpus.frame.data, corpus.frame.target, classifier.classes,
                                 &judgement.verdicts);
}
