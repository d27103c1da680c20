#include "methods/prediction/documents/saved.h"

#include "core/result.h"
#include "methods/prediction/classifier/classes.h"

#include <string.h>

enum { SETS, SHORTEST_NGRAM, LONGEST_NGRAM, N_SHORT_KEYWORDS, KERNEL, DEGREE, N_SETTINGS };

static mw_status add_list(mw_run *run, const char *name, mw_part_type type, size_t count,
                          const void *values)
{
    return mw_add_part(run, &(mw_part){name, type, 1, {count}, values});
}

static mw_status save_basis(mw_run *run, const mw_text_model *model)
{
    const mw_postings *basis = &model->basis;
    const size_t n_values = (size_t)basis->start[model->n_terms];
    MW_TRY(add_list(run, "gamma", MW_DOUBLES, 1, &model->kernel.gamma));
    MW_TRY(add_list(run, "support-starts", MW_INT32S, model->n_terms + 1, basis->start));
    MW_TRY(add_list(run, "support-vectors", MW_INT32S, n_values, basis->vector));
    MW_TRY(add_list(run, "support-values", MW_DOUBLES, n_values, basis->value));
    return add_list(run, "support-squares", MW_DOUBLES, basis->n_vectors, basis->squares);
}

mw_status mw_save_text_classifier(mw_run *run, const mw_text_classifier *classifier)
{
    const mw_features *features = &classifier->features;
    const mw_text_model *model = &classifier->model;
    const int32_t settings[N_SETTINGS] = {features->sets,
                                          features->ngrams.from,
                                          features->ngrams.to,
                                          (int32_t)features->keywords.n_short,
                                          (int32_t)model->kernel.kind,
                                          model->kernel.degree};
    MW_TRY(add_list(run, "settings", MW_INT32S, N_SETTINGS, settings));
    MW_TRY(mw_add_labels_part(run, "keywords", mw_dictionary_labels(&features->keywords.all)));
    MW_TRY(mw_add_labels_part(run, "vocabulary", mw_dictionary_labels(&classifier->vocabulary)));
    MW_TRY(add_list(run, "idf", MW_DOUBLES, model->n_terms, model->idf));
    MW_TRY(mw_add_matrix_part(run, "coefficients", model->machines.coefficients,
                              mw_count_machines(model->machines.n_classes),
                              model->machines.n_basis + 1));
    return model->kernel.kind == MW_DOCUMENTS_LINEAR ? MW_OK : save_basis(run, model);
}

/* Sets the pointer that `values` points at. */
static mw_status get_list(mw_run *run, const char *name, mw_part_type type, size_t count,
                          void *values)
{
    mw_part part = {name, type, 1};
    MW_TRY(mw_get_part(run, &part));
    memcpy(values, (const void *)&part.values, sizeof part.values);
    return part.extent[0] == count ? MW_OK : mw_fail_damaged_model(run, name);
}

static mw_status load_basis(mw_run *run, mw_text_model *model)
{
    mw_postings *basis = &model->basis;
    const double *gamma;
    basis->n_vectors = model->machines.n_basis;
    MW_TRY(get_list(run, "gamma", MW_DOUBLES, 1, (void *)&gamma));
    model->kernel.gamma = *gamma;
    MW_TRY(get_list(run, "support-starts", MW_INT32S, model->n_terms + 1, (void *)&basis->start));
    for (size_t t = 0; t < model->n_terms; t++)
        if (basis->start[t] < 0 || basis->start[t] > basis->start[t + 1])
            return mw_fail_damaged_model(run, "support-starts");
    const size_t n_values = (size_t)basis->start[model->n_terms];
    MW_TRY(get_list(run, "support-vectors", MW_INT32S, n_values, (void *)&basis->vector));
    for (size_t at = 0; at < n_values; at++)
        if ((size_t)basis->vector[at] >= basis->n_vectors)
            return mw_fail_damaged_model(run, "support-vectors");
    MW_TRY(get_list(run, "support-values", MW_DOUBLES, n_values, (void *)&basis->value));
    return get_list(run, "support-squares", MW_DOUBLES, basis->n_vectors, (void *)&basis->squares);
}

static mw_status load_machines(mw_run *run, size_t n_classes, mw_text_model *model)
{
    const bool is_linear = model->kernel.kind == MW_DOCUMENTS_LINEAR;
    mw_part part = {"coefficients",
                    MW_DOUBLES,
                    2,
                    {mw_count_machines(n_classes), is_linear ? model->n_terms + 1 : 0}};
    MW_TRY(mw_get_part(run, &part));
    if (part.extent[1] == 0)
        return mw_fail_damaged_model(run, part.name);
    model->machines = (mw_machines){n_classes, part.extent[1] - 1, (double *)part.values};
    MW_TRY(get_list(run, "idf", MW_DOUBLES, model->n_terms, (void *)&model->idf));
    return is_linear ? MW_OK : load_basis(run, model);
}

mw_status mw_load_text_classifier(mw_run *run, mw_text_classifier *classifier)
{
    const int32_t *settings;
    mw_labels keywords, terms;
    *classifier = (mw_text_classifier){0};
    MW_TRY(mw_load_classes(run, &classifier->classes));
    MW_TRY(get_list(run, "settings", MW_INT32S, N_SETTINGS, (void *)&settings));
    if (settings[LONGEST_NGRAM] > MW_LONGEST_NGRAM || (unsigned)settings[KERNEL] > MW_DOCUMENTS_RBF)
        return mw_fail_damaged_model(run, "settings");
    classifier->features =
        (mw_features){settings[SETS], {settings[SHORTEST_NGRAM], settings[LONGEST_NGRAM]}};
    MW_TRY(mw_get_labels_part(run, "keywords", &keywords));
    MW_TRY(mw_index_keywords(run, keywords, (size_t)settings[N_SHORT_KEYWORDS],
                             &classifier->features.keywords));
    MW_TRY(mw_get_labels_part(run, "vocabulary", &terms));
    for (size_t t = 0; t < terms.count; t++) {
        int32_t code;
        MW_TRY(mw_dictionary_add(run, &classifier->vocabulary, terms.text[t], strlen(terms.text[t]),
                                 &code));
    }
    classifier->model =
        (mw_text_model){classifier->vocabulary.count,
                        .kernel = {(mw_documents_kernel)settings[KERNEL], settings[DEGREE]}};
    return load_machines(run, classifier->classes.count, &classifier->model);
}
