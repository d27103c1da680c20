#include "methods/prediction/classifier/assessment.h"
#include "methods/prediction/documents/actions.h"

#define FIELD(name) MW_FIELD(mw_documents_options, name)

/* clang-format off */
#define READING_OPTIONS \
    {"text", "the column of texts, or several to join; by default `text`, or the longest", "COLS", \
     FIELD(text), .columns = MW_NAMES_LABEL_COLUMNS}, \
    {"labels", "for a folder: a table of file names and classes; by default its labels.csv", \
     FIELD(labels)}, \
    {"terms", "how many deciding terms to list for each new document", FIELD(terms), \
     .fallback = "5", .min = 1, .max = 1000}, \
    {"sentences", "how many deciding sentences to list for each new document", FIELD(sentences), \
     .fallback = "3", .min = 1, .max = 1000}

#define RANKING_OUTPUTS \
    {"predictions", "each document's class and score; empty for one that was skipped"}, \
    {"ranking", "the new documents, likeliest first, with what decided each"}, \
    {"deciding-sentences", "for each new document, the sentences that most speak for its class"}, \
    {"deciding-terms", "for each new document, the terms that most speak for its class"}, \
    {"skipped", "the documents that are unreadable or empty, and why"}, \
    MW_ASSESSMENT_OUTPUTS
/* clang-format on */

static const mw_option fit_options[] = {
    MW_REQUIRED_TARGET_OPTION(mw_documents_options),
    READING_OPTIONS,
    {"positive", "the class to find; by default yes, true, 1 or relevant, or else the rarest",
     "CLASS", FIELD(positive)},
    {"features",
     "any of mixed (the default: words, but n-grams in Japanese), characters, and the paper's 1 to "
     "10: words, nouns, content-nouns, keywords-14, keywords, keywords-next, company, university, "
     "company-university, organisation",
     "SETS", FIELD(features)},
    {"keywords", "a file of keywords to replace the paper's, one on each line", "LINES",
     FIELD(keywords)},
    {"ngrams", "the lengths of character n-grams", FIELD(ngrams), .fallback = "1:2", .min = 1,
     .max = MW_LONGEST_NGRAM},
    {"kernel", "of the support vector machine", FIELD(kernel), .fallback = "linear",
     .choices = MW_KERNEL_NAMES},
    {"degree", "of the polynomial kernel", FIELD(degree), .fallback = "3", .min = 1, .max = 10},
    {"gamma", "the scale of the polynomial and RBF kernels", FIELD(gamma), .fallback = "1",
     .above_min = true, .max = 100},
    {"cost", "C, the cost of errors: one value, or several to choose from in inner folds",
     FIELD(cost), .fallback = "0.1,1,10,100", .min = 1e-6, .max = 1e6},
    {"class-weights", "balanced gives each class the same total weight", FIELD(class_weights),
     .fallback = "balanced", MW_CHOICES("balanced", "none")},
    {"grid", "also run the paper's 24 tests of features and kernels, by default in 10 folds",
     FIELD(grid)},
    MW_REPEATS_OPTION(mw_documents_options),
    {0},
};

static const mw_option predict_options[] = {READING_OPTIONS, {0}};

static const mw_output fit_outputs[] = {
    RANKING_OUTPUTS,
    {"terms", "the terms that weigh most for each class"},
    {"selection", "each C's F in the inner folds"},
    {"grid", "with --grid: each test's accuracy, precision, recall and F"},
    {0},
};

static const mw_output predict_outputs[] = {RANKING_OUTPUTS, {0}};

static const char *const citations[] = {
    "Kurakawa, K., Sun, Y., Yamashita, N. and Baba, Y. (2014). An automatic extraction of "
    "academia-industry collaborative research and development documents on the web. In Gaul, W. "
    "and others (eds.), German-Japanese Interchange of Data Analysis Results. Springer.",
    "Fan, R.-E., Chang, K.-W., Hsieh, C.-J., Wang, X.-R. and Lin, C.-J. (2008). LIBLINEAR: a "
    "library for large linear classification. Journal of Machine Learning Research, 9, 1871-1874.",
    "Chang, C.-C. and Lin, C.-J. (2011). LIBSVM: a library for support vector machines. ACM "
    "Transactions on Intelligent Systems and Technology, 2(3), 27.",
    "Kudo, T., Yamamoto, K. and Matsumoto, Y. (2004). Applying conditional random fields to "
    "Japanese morphological analysis. Proceedings of EMNLP 2004, 230-237.",
    NULL,
};

const mw_method mw_documents_method = {
    .name = "documents",
    .title = "Document classification by tf-idf and support vector machines",
    .question = "Which of these texts or saved web pages are relevant, and what says so?",
    .example = "examples/releases_en.csv --target collaboration",
    .citations = citations,
    MW_USES({MW_HOLDS_TEXTS, "--target {target} --text {text}"}),
    .fit = {.work = mw_fit_documents,
            .forms = MW_TAKES_TABLE | MW_TAKES_DOCUMENTS,
            .abilities = MW_IS_RANDOM | MW_HAS_CV | MW_HAS_TARGET,
            .options = fit_options,
            .options_size = sizeof(mw_documents_options),
            .outputs = fit_outputs},
    .predict = {.work = mw_predict_documents,
                .forms = MW_TAKES_TABLE | MW_TAKES_DOCUMENTS,
                .abilities = MW_HAS_TARGET,
                .options = predict_options,
                .options_size = sizeof(mw_documents_options),
                .outputs = predict_outputs},
};

MW_DEFINE_TYPED_CALLS(documents)
