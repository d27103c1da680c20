#include "methods/multiway/hiclas/fit.h"
#include "methods/multiway/hiclas/output.h"
#include "methods/multiway/hiclas/support.h"

#define FIELD(field) MW_FIELD(mw_hiclas_options, field)
#define FIX(number)                                                                                \
    {                                                                                              \
        .name = "fix-" #number, FIELD(fix[(number)-1]),                                            \
        .help = "Fixed values for mode " #number ", in the form of components-" #number            \
                ".csv; empty cells stay free"                                                      \
    }

static const mw_option option_rows[] = {
    {.name = "rank",
     FIELD(rank),
     .required = true,
     .min = 0,
     .max = HC_MAX_RANK,
     .help =
         "Bundles: a number, a range (1:8), or one for each mode (3,2,2), where 0 leaves a mode "
         "unreduced"},
    {.name = "model",
     FIELD(model),
     .placeholder = "NAME",
     .help = "disjunctive, conjunctive, indclas, tucker3, tucker2, rating or real; several binary "
             "ones, with commas, are compared. By default disjunctive for two modes, else indclas, "
             "and tucker3 if the modes' ranks differ"},
    {.name = "conjunctive",
     FIELD(conjunctive),
     .help = "Take the conjunctive form of a binary model: a 1 needs all the linked bundles"},
    {.name = "unreduced",
     FIELD(unreduced),
     .placeholder = "MODES",
     .help =
         "Modes that a Tucker model leaves unreduced, by name or number; for tucker2 by default "
         "the last"},
    {.name = "operator",
     FIELD(combine),
     MW_CHOICES("max", "sum"),
     .fallback = "max",
     .help = "How overlapping bundles combine; sum gives additive biclusters and no hierarchy"},
    {.name = "loss",
     FIELD(loss),
     MW_CHOICES("", "l1", "l2"),
     .help = "Absolute or squared errors; by default l2 for real, else l1"},
    {.name = "threshold",
     FIELD(threshold),
     .help = "Count values of this or more as 1, and others as 0"},
    {.name = "core-values",
     FIELD(core_values),
     .min = 1,
     .max = HC_MAX_TERMS,
     .help = "The most distinct values above 0 in a core of ratings or reals"},
    {.name = "constrain",
     FIELD(constrain),
     .placeholder = "LIST",
     .help = "MODE:STRUCTURE or core:STRUCTURE, with commas: guttman, consecutive, partition, "
             "min-ones=N; for the core also decomposable, diagonal. Add :1-2 to bind only those "
             "bundles"},
    FIX(1),
    FIX(2),
    FIX(3),
    FIX(4),
    {.name = "fix-core",
     FIELD(fix_core),
     .help = "Fixed values for the core, in the form of core.csv; cells left out stay free"},
    {.name = "criterion",
     FIELD(criterion),
     MW_CHOICES("auto", "aic", "hull", "scree"),
     .fallback = "auto",
     .help = "What chooses among ranks and models: pseudo-AIC, convex hull or scree test; auto "
             "takes the hull if it has a clear elbow, and else the pseudo-AIC"},
    {.name = "algorithm",
     FIELD(algorithm),
     MW_CHOICES("combined", "alternating", "annealing"),
     .fallback = "combined",
     .help = "How each start is improved"},
    {.name = "update",
     FIELD(update),
     MW_CHOICES("auto", "exact", "greedy"),
     .fallback = "auto",
     .help = "How an element gets its bundles; auto is exact at low rank and greedy above"},
    {.name = "init",
     FIELD(init),
     MW_CHOICES("mixed", "rational", "perturbed", "random"),
     .fallback = "mixed",
     .help = "The kind of starts"},
    {.name = "starts",
     FIELD(common.starts),
     .min = 1,
     .max = 1e6,
     .help = "Number of starts; by default up to 40, until several agree. The first is a quick "
             "rational one"},
    {.name = "bayes", FIELD(bayes), .help = "Give each part its posterior probability"},
    {.name = "error-rates",
     FIELD(error_rates),
     .fallback = "1",
     .min = 1,
     .max = 2,
     .help = "For --bayes: one rate of errors, or one for zeros and one for ones"},
    {.name = "chains",
     FIELD(chains),
     .fallback = "4",
     .min = 1,
     .max = 256,
     .help = "For --bayes: Markov chains"},
    {.name = "draws",
     FIELD(draws),
     .fallback = "1000",
     .min = HC_LEAST_DRAWS,
     .max = 1e6,
     .help = "For --bayes: sweeps kept from each chain"},
    {.name = "burn-in",
     FIELD(burn_in),
     .fallback = "500",
     .max = 1e7,
     .help = "For --bayes: sweeps that each chain discards first"},
    {0},
};

static const mw_output fit_outputs[] = {
    {"components-N", "The bundles of each element of mode N, as 0 and 1"},
    {"support-N", "With --bootstrap or --bayes: how likely each entry of components-N is to be 1"},
    {"core",
     "The core's cells: a bundle of each mode, or an element of an unreduced one, and the value"},
    {"links", "The combinations of bundles that add to the reconstruction"},
    {"classes", "Each mode's classes: elements with the same bundles"},
    {"implications", "Each mode's if-then relations between neighbouring classes"},
    {"elements-N", "The class, loss and Jaccard fit of each element of mode N"},
    {"rules", "The links and the main implications in plain words"},
    {"selection", "The loss and the criteria of each model tried"},
    {"starts", "The loss that each start reached"},
    {"posterior", "With --bayes: means, 95% intervals, R-hat and effective sizes"},
    {"checks", "With --bayes: posterior predictive checks"},
    {"chains", "With --bayes: the wrong cells and error rates of every draw"},
    {0},
};

static const mw_output predict_outputs[] = {
    {"predictions",
     "Each new row's bundles, as text and as 0 and 1, with its loss and Jaccard fit"},
    {"components-N", "The same bundles in the form of the fit's components-1"},
    {0},
};

static const char *const citations[] = {
    "De Boeck, P. and Rosenberg, S. (1988). Hierarchical classes: model and data analysis. "
    "Psychometrika, 53, 361-381.",
    "Van Mechelen, I., De Boeck, P. and Rosenberg, S. (1995). The conjunctive model of "
    "hierarchical "
    "classes. Psychometrika, 60, 505-521.",
    "Leenen, I., Van Mechelen, I., De Boeck, P. and Rosenberg, S. (1999). INDCLAS: individual "
    "differences hierarchical classes analysis. Psychometrika, 64, 9-24.",
    "Ceulemans, E., Van Mechelen, I. and Leenen, I. (2003). Tucker3 hierarchical classes analysis. "
    "Psychometrika, 68, 413-433.",
    NULL,
};

const mw_method mw_hiclas_method = {
    .name = "hiclas",
    .title = "Hierarchical classes analysis",
    .question = "Which overlapping bundles and if-then hierarchies explain who has what?",
    .example = "examples/zoo.csv --rank 4",
    .citations = citations,
    MW_USES({MW_HOLDS_CHECKLIST, "{layout} --rank 1:6"},
            {MW_HOLDS_BINARY_ARRAY, "{layout} --rank 1:4"}),
    .fit = {.work = mw_hc_fit,
            .forms = MW_TAKES_TABLE | MW_TAKES_ARRAY,
            .abilities = MW_HANDLES_MISSING | MW_IS_RANDOM | MW_HAS_STARTS | MW_HAS_TIME_LIMIT |
                         MW_HAS_BOOTSTRAP,
            .options = option_rows,
            .options_size = sizeof(mw_hiclas_options),
            .outputs = fit_outputs},
    .predict = {.work = mw_hc_predict,
                .forms = MW_TAKES_TABLE | MW_TAKES_ARRAY,
                .abilities = MW_HANDLES_MISSING,
                .options_size = sizeof(mw_common_options),
                .outputs = predict_outputs},
};

MW_DEFINE_TYPED_CALLS(hiclas)
