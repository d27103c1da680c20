#include "core/result.h"
#include "methods/prediction/classifier/assessment.h"
#include "methods/prediction/documents/actions.h"

#include <math.h>

enum { PAPERS_FOLDS = 10 };

/* A document without text has no class either. */
static mw_status mask_target(mw_run *run, const mw_corpus *corpus, mw_column *target)
{
    const size_t n_rows = corpus->texts.count;
    double *numbers = NULL;
    int32_t *codes = NULL;
    if (target->numbers)
        MW_NEW_UNSET(run, numbers, n_rows);
    else
        MW_NEW_UNSET(run, codes, n_rows);
    for (size_t i = 0; i < n_rows; i++) {
        if (numbers)
            numbers[i] = corpus->texts.text[i] ? mw_number_at(target, i) : NAN;
        else
            codes[i] = corpus->texts.text[i] ? target->codes[i] : MW_MISSING_CODE;
    }
    *target = (mw_column){target->name, numbers, 1, codes, target->levels};
    return MW_OK;
}

static bool says_yes(const char *label)
{
    double number;
    mw_read_cell(label, &number);
    return number == 1 || mw_same_ignoring_case(label, "relevant") ||
           mw_same_ignoring_case(label, "positive");
}

/* The class that is sought: the one whose label says so, or else the rarest. */
static mw_status guess_positive(mw_run *run, const mw_data *data, const mw_column *target,
                                const char **positive)
{
    mw_labels labels;
    mw_classes classes;
    MW_TRY(mw_list_classes(run, data, target, &labels));
    MW_TRY(mw_match_classes(run, data, target, labels, &classes));
    size_t fewest = SIZE_MAX;
    for (size_t k = 0; k < labels.count; k++) {
        const size_t size = says_yes(labels.text[k]) ? 0 : classes.sizes[k];
        if (size <= fewest)
            *positive = labels.text[k], fewest = size;
    }
    return MW_OK;
}

static mw_status read_classes(mw_run *run, const mw_corpus *corpus, const char *positive,
                              mw_classes *classes)
{
    const mw_data *data = corpus->frame.data;
    mw_column target = *corpus->frame.target;
    MW_TRY(mask_target(run, corpus, &target));
    if (!positive)
        MW_TRY(guess_positive(run, data, &target, &positive));
    const mw_class_rules rules = {.expects_unknown = true, .fewest_cases = 2, .positive = positive};
    MW_TRY(mw_read_classes(run, data, &target, rules, classes));
    return mw_record_option(run,
                            (mw_value){"positive", MW_VALUE_TEXT,
                                       .text = classes->labels.text[classes->labels.count - 1]});
}

static mw_status choose_features(mw_run *run, const mw_documents_options *options,
                                 mw_features *features)
{
    const char *names;
    if (options->ngrams.count != 1)
        return mw_fail(run, MW_BAD_USAGE, "--ngrams takes one length or one range, such as 1:3");
    features->ngrams = options->ngrams.range[0];
    MW_TRY(mw_parse_feature_sets(run, options->features, &features->sets));
    if (options->keywords && !options->features)
        features->sets |= MW_FEATURE_KEYWORDS;
    if (options->keywords && !options->grid && !(features->sets & MW_FEATURES_OF_KEYWORDS))
        return mw_fail(run, MW_BAD_USAGE,
                       "none of these --features uses --keywords. Add keywords or keywords-next");
    MW_TRY(mw_name_feature_sets(run, features->sets, &names));
    MW_TRY(mw_record_option(run, (mw_value){"features", MW_VALUE_TEXT, .text = names}));
    return mw_read_keywords(run, options->keywords, &features->keywords);
}

/* The inner folds' verdicts, whose rows are the labelled documents alone. */
static mw_status assess_tuning(mw_run *run, const mw_classes *classes, const mw_verdicts *verdicts)
{
    int32_t *of_row, *known;
    MW_NEW_UNSET(run, of_row, classes->n_known);
    MW_NEW_UNSET(run, known, classes->n_known);
    for (size_t i = 0; i < classes->n_known; i++) {
        of_row[i] = classes->of_row[classes->known[i]];
        known[i] = (int32_t)i;
    }
    const mw_classes labelled = {classes->labels, classes->n_known, of_row,
                                 classes->sizes,  classes->n_known, known};
    return mw_assess_classes(run, &labelled, verdicts, "tuning_",
                             "In the cross-validation that chose the cost");
}

static mw_status cross_validate(mw_run *run, const mw_docket *docket, const mw_training *training)
{
    const mw_documents_options *options = docket->options;
    const int n_folds = options->common.cv ? options->common.cv : PAPERS_FOLDS;
    mw_folds folds;
    mw_verdicts verdicts;
    MW_TRY(mw_deal_class_folds(run, training->classes, n_folds, options->repeats, &folds));
    if (options->grid)
        MW_TRY(mw_run_papers_grid(run, docket->corpus->texts, docket->classifier->features,
                                  *training, &folds));
    MW_TRY(mw_cross_validate_texts(run, training, &folds, &verdicts));
    return mw_assess_folds(run, training->classes, &folds, &verdicts);
}

mw_status mw_fit_documents(mw_run *run, const mw_data *data, const void *argument)
{
    const mw_documents_options *options = argument;
    __attribute__((cleanup(mw_close_tagger))) mw_tagger tagger = {0};
    mw_text_classifier classifier = {.features.tagger = &tagger};
    mw_corpus corpus;
    mw_classes classes;
    mw_bags bags;
    MW_TRY(choose_features(run, options, &classifier.features));
    MW_TRY(mw_read_corpus(run, data, options, &corpus));
    MW_TRY(read_classes(run, &corpus, options->positive, &classes));
    mw_open_tagger(run, options->grid ? MW_FEATURES_OF_WORDS : classifier.features.sets, &tagger);
    MW_TRY(mw_fill_bags(run, &classifier.features, 1, corpus.texts, classes.known, classes.n_known,
                        &bags));
    if (bags.vocabulary.count == 0)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: no labelled document has any term of these features. Choose other "
                       "--features or --keywords",
                       mw_source_name(data));
    classifier.classes = classes.labels;
    classifier.vocabulary = bags.vocabulary;

    const mw_training training = {&bags,
                                  &classes,
                                  {options->kernel, options->degree, options->gamma},
                                  options->cost,
                                  options->class_weights == MW_DOCUMENTS_BALANCED};
    const mw_docket docket = {&classifier, &corpus, options, &classes, &bags};
    mw_tuning tuning;
    mw_judgement judgement;
    MW_TRY(mw_train_text_model(run, &training, classes.known, classes.n_known, &classifier.model,
                               &tuning));
    MW_TRY(mw_save_text_classifier(run, &classifier));
    MW_TRY(mw_judge_documents(run, &docket, &judgement));
    MW_TRY(mw_report_judgement(run, &docket, &judgement));
    MW_TRY(mw_describe_text_classifier(run, &classifier, &training, &tuning));
    if (options->common.cv || options->grid)
        return cross_validate(run, &docket, &training);
    if (options->cost.count > 1)
        return assess_tuning(run, &classes, &tuning.verdicts);
    return mw_assess_classes(run, &classes, &judgement.verdicts, "training_",
                             "On the training documents");
}
