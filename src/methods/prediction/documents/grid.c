/* The paper's experiment (its Tables 1 and 3), on the user's documents. */
#include "core/result.h"
#include "methods/prediction/classifier/assessment.h"
#include "methods/prediction/documents/actions.h"

enum {
    MARKS = MW_FEATURE_KEYWORDS_NEXT | MW_FEATURE_COMPANY | MW_FEATURE_UNIVERSITY,
    N_TESTS = 24,
    N_BAG_TESTS = 3, /* which are linear */
    N_KERNELS = 3,   /* that each of the other feature sets is tried with */
};
enum { ACCURACY, PRECISION, RECALL, F_MEASURE, N_TERMS, N_FIGURES };

static const int FEATURE_SETS[] = {
    MW_FEATURE_WORDS,
    MW_FEATURE_NOUNS,
    MW_FEATURE_CONTENT_NOUNS,
    MW_FEATURE_KEYWORDS_14,
    MW_FEATURE_KEYWORDS,
    MW_FEATURE_KEYWORDS_NEXT,
    MW_FEATURE_KEYWORDS_NEXT | MW_FEATURE_ORGANISATION,
    MARKS | MW_FEATURE_ORGANISATION,
    MARKS | MW_FEATURE_BOTH,
    MARKS | MW_FEATURE_BOTH | MW_FEATURE_ORGANISATION,
};

enum { N_SETS = MW_COUNT(FEATURE_SETS) };

typedef struct grid {
    const char *ids[N_TESTS], *features[N_TESTS], *kernels[N_TESTS];
    double figures[N_TESTS][N_FIGURES];
} grid;

static mw_status run_test(mw_run *run, const mw_training *training, const mw_folds *folds,
                          double figures[N_FIGURES])
{
    mw_verdicts verdicts;
    mw_retrieval retrieval;
    MW_TRY(mw_cross_validate_texts(run, training, folds, &verdicts));
    MW_TRY(mw_measure_retrieval(run, training->classes, &verdicts, &retrieval));
    figures[ACCURACY] = mw_accuracy(training->classes, &verdicts);
    figures[PRECISION] = retrieval.precision;
    figures[RECALL] = retrieval.recall;
    figures[F_MEASURE] = retrieval.f;
    figures[N_TERMS] = (double)training->bags->vocabulary.count;
    return MW_OK;
}

static mw_status add_grid(mw_run *run, const grid *tests)
{
    static const char *const names[N_FIGURES] = {"accuracy", "precision", "recall", "f", "terms"};
    MW_TRY(mw_begin_labelled_table(run, "grid", (mw_labels){N_TESTS, tests->ids}));
    MW_TRY(mw_add_text_column(run, "features", NULL, (mw_labels){N_TESTS, tests->features}));
    MW_TRY(mw_add_text_column(run, "kernel", NULL, (mw_labels){N_TESTS, tests->kernels}));
    for (int figure = 0; figure < N_FIGURES; figure++)
        MW_TRY(mw_add_column_with_gaps(run, names[figure], *tests->figures + figure, N_FIGURES));
    size_t best = 0;
    for (size_t test = 1; test < N_TESTS; test++)
        best = tests->figures[test][F_MEASURE] > tests->figures[best][F_MEASURE] ? test : best;
    MW_TRY(
        mw_add_finding(run,
                       "Of the paper's %d tests, %s has the highest F, %.3f. To use it, fit with "
                       "--features %s --kernel %s.",
                       N_TESTS, tests->ids[best], tests->figures[best][F_MEASURE],
                       tests->features[best], tests->kernels[best]));
    return mw_add_view(
        run,
        &(mw_view){.kind = "bars",
                   .title = "The paper's features and kernels",
                   .caption = "Cross-validated F, on the same folds. Point at a bar for its "
                              "features. Precision is empty where nothing was called positive.",
                   .tables = MW_LABELS_OF("grid"),
                   .settings = MW_SETTINGS({"value", .text = "f"}, {"color", .text = "kernel"},
                                           {"x-title", .text = "F"})});
}

mw_status mw_run_papers_grid(mw_run *run, mw_labels texts, mw_features features,
                             mw_training training, const mw_folds *folds)
{
    const mw_classes *classes = training.classes;
    grid tests;
    mw_features variants[N_SETS];
    mw_bags bags[N_SETS];
    for (size_t set = 0; set < N_SETS; set++) {
        variants[set] = features;
        variants[set].sets = FEATURE_SETS[set];
    }
    MW_TRY(mw_fill_bags(run, variants, N_SETS, texts, classes->known, classes->n_known, bags));
    for (size_t set = 0, first = 0; set < N_SETS; set++) {
        const size_t n_kernels = set < N_BAG_TESTS ? 1 : N_KERNELS, mark = mw_mark(run);
        training.bags = &bags[set];
        for (size_t kernel = 0; kernel < n_kernels; kernel++) {
            training.kernel.kind = (mw_documents_kernel)kernel;
            MW_TRY(run_test(run, &training, folds, tests.figures[first + kernel]));
        }
        mw_rewind(run, mark);
        for (size_t kernel = 0; kernel < n_kernels; kernel++, first++) {
            tests.kernels[first] = MW_KERNEL_NAMES[kernel];
            MW_TRY(mw_format(run, &tests.ids[first], "%zu-%zu", first / 3 + 1, first % 3 + 1));
            MW_TRY(mw_name_feature_sets(run, FEATURE_SETS[set], &tests.features[first]));
        }
    }
    return add_grid(run, &tests);
}
