/* What a fit says of its model. */
#include "core/result.h"
#include "methods/prediction/documents/actions.h"
#include "numeric/order.h"

enum { TERMS_LISTED = 200, TERMS_NAMED = 5 };

typedef struct term_list {
    size_t count;
    const char **terms;
    int32_t *classes;
    double *weights;
} term_list;

/* `weights` are in ascending order, and with two classes the first one's are the negative ones. */
static void list_heaviest(const mw_text_classifier *classifier, const mw_keyed *weights, size_t k,
                          size_t most, term_list *list)
{
    const size_t n_terms = classifier->model.n_terms;
    const bool is_negative = classifier->classes.count == 2 && k == 0;
    for (size_t i = 0; i < MW_MIN(most, n_terms); i++) {
        const mw_keyed term = weights[is_negative ? i : n_terms - 1 - i];
        if (is_negative ? term.key >= 0 : term.key <= 0)
            break;
        list->terms[list->count] = classifier->vocabulary.text[term.index];
        list->classes[list->count] = (int32_t)k;
        list->weights[list->count++] = term.key;
    }
}

/* The positive class first. */
static mw_status list_terms(mw_run *run, const mw_text_classifier *classifier, term_list *list)
{
    const size_t n_terms = classifier->model.n_terms, n_classes = classifier->classes.count;
    const size_t most = MW_MAX(TERMS_NAMED, TERMS_LISTED / n_classes);
    mw_keyed *weights;
    *list = (term_list){0};
    MW_NEW_UNSET(run, weights, 2 * n_terms);
    MW_NEW(run, list->terms, most * n_classes);
    MW_NEW(run, list->classes, most * n_classes);
    MW_NEW(run, list->weights, most * n_classes);
    for (size_t k = n_classes; k-- > 0;) {
        if (n_classes > 2 || k == 1) {
            for (size_t t = 0; t < n_terms; t++)
                weights[t] = (mw_keyed){mw_term_weight(&classifier->model, k, t), t};
            mw_sort_keyed(weights, n_terms, weights + n_terms);
        }
        list_heaviest(classifier, weights, k, most, list);
    }
    mw_release(run, weights);
    return MW_OK;
}

static mw_status add_terms(mw_run *run, const mw_text_classifier *classifier)
{
    term_list list;
    MW_TRY(list_terms(run, classifier, &list));
    if (list.count == 0)
        return MW_OK;
    MW_TRY(mw_begin_labelled_table(run, "terms", (mw_labels){list.count, list.terms}));
    MW_TRY(mw_add_text_column(run, "class", list.classes, classifier->classes));
    MW_TRY(mw_add_column(run, "weight", list.weights, 1));
    size_t n_named = 0;
    while (n_named < MW_MIN(TERMS_NAMED, list.count) && list.classes[n_named] == list.classes[0])
        n_named++;
    const char *named;
    MW_TRY(mw_list_in_words(run, (mw_labels){n_named, list.terms}, n_named, &named));
    MW_TRY(mw_add_finding(run, "The terms that most speak for \"%s\": %s.",
                          classifier->classes.text[list.classes[0]], named));
    return mw_add_view(
        run, &(mw_view){.kind = "bars",
                        .title = "The weightiest terms",
                        .caption = "The longer the bar, the more the term speaks for its class.",
                        .tables = MW_LABELS_OF("terms"),
                        .settings =
                            MW_SETTINGS({"value", .text = "weight"}, {"color", .text = "class"},
                                        {"sort", .text = "magnitude"}, {"limit", .text = "24"})});
}

static mw_status add_selection(mw_run *run, const mw_numbers *costs, const mw_tuning *tuning)
{
    int32_t is_chosen[MW_MAX_NUMBERS] = {0};
    is_chosen[tuning->best] = 1;
    MW_TRY(mw_begin_table(run, "selection", (size_t)costs->count));
    MW_TRY(mw_add_column(run, "cost", costs->value, 1));
    MW_TRY(mw_add_column(run, "f", tuning->f, 1));
    MW_TRY(mw_add_integer_column(run, "chosen", is_chosen, 0));
    return mw_add_procedure(run,
                            "C was chosen from %d values by the F-measure in stratified %d-fold "
                            "cross-validation of the training documents.",
                            costs->count, MW_INNER_FOLDS);
}

mw_status mw_describe_text_classifier(mw_run *run, const mw_text_classifier *classifier,
                                      const mw_training *training, const mw_tuning *tuning)
{
    const mw_text_model *model = &classifier->model;
    const bool is_linear = model->kernel.kind == MW_DOCUMENTS_LINEAR;
    const double cost = training->costs.value[tuning->best];
    const char *features, *solver = is_linear ? "LIBLINEAR" : "LIBSVM";
    if (mw_suits_newton(!is_linear, model->n_terms, training->classes->n_known))
        solver = "Newton's method";
    MW_TRY(add_terms(run, classifier));
    MW_TRY(mw_add_count(run, "labelled", training->classes->n_known));
    MW_TRY(mw_add_count(run, "terms", model->n_terms));
    MW_TRY(mw_add_number(run, "cost", cost));
    if (!is_linear)
        MW_TRY(mw_add_count(run, "support_vectors", model->machines.n_basis));
    MW_TRY(mw_name_feature_sets(run, classifier->features.sets, &features));
    MW_TRY(mw_add_procedure(
        run,
        "The %zu labelled documents were put in Unicode form NFKC and lower case, and described by "
        "the tf-idf of %zu terms (features: %s), with logarithmic counts and unit length. A "
        "support "
        "vector machine with the %s kernel was trained by %s, with C = %g and %s class weights%s.",
        training->classes->n_known, model->n_terms, features, MW_KERNEL_NAMES[model->kernel.kind],
        solver, cost, training->is_balanced ? "balanced" : "no",
        classifier->classes.count > 2 ? ", for each class against the rest" : ""));
    return training->costs.count > 1 ? add_selection(run, &training->costs, tuning) : MW_OK;
}
