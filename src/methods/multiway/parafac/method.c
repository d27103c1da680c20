#include "methods/multiway/components/diagnostics.h"
#include "methods/multiway/components/scores.h"
#include "methods/multiway/parafac/analysis.h"
#include "methods/multiway/parafac/mttkrp.h"
#include "numeric/saved_matrix.h"

static mw_status predict(mw_run *run, const mw_data *data, const void *options)
{
    (void)options;
    mw_prepared array;
    unsigned nonnegative;
    MW_TRY(mw_prepare_new_samples(run, data, &array));
    MW_TRY(mw_get_modes(run, "nonnegative-modes", &nonnegative));
    const mw_tensor *tensor = &array.tensor;
    mw_components model = {.n_modes = tensor->n_modes};
    for (int n = 0; n < model.n_modes; n++)
        MW_TRY(mw_get_matrix(run, mw_name_for_mode("components", n).text,
                             n == 0 ? 0 : tensor->extent[n], model.factor[0].n_columns,
                             &model.factor[n]));
    mw_matrix patterns;
    MW_TRY(mw_scratch_matrix(run, tensor->n_cells / tensor->extent[0], model.factor[0].n_columns,
                             &patterns));
    mw_khatri_rao(run, &model, 1, model.n_modes, patterns.values);
    return mw_score_samples(run, &array, patterns, mw_has_mode(nonnegative, 0));
}

#define FIELD(name) MW_FIELD(mw_parafac_options, name)

static const mw_option rows[] = {
    {.name = "rank",
     FIELD(rank),
     .required = true,
     .min = 1,
     .max = 1000,
     .help = "The number of components, or a range such as 1:6 to choose from"},
    {.name = "nonnegative",
     FIELD(nonnegative),
     .placeholder = "MODES",
     .help = "Keep the loadings of these modes, or of 'all', at zero or above"},
    {.name = "orthogonal",
     FIELD(orthogonal),
     .placeholder = "MODES",
     .help = "Keep the components orthogonal in these modes"},
    MW_PREPARATION_OPTIONS(mw_parafac_options),
    {.name = "split-half",
     FIELD(split_half),
     .help = "Fit two halves of the samples apart, and compare their components"},
    {.name = "split-mode",
     FIELD(split_mode),
     .placeholder = "MODE",
     .help = "The same, but split this mode and not the first"},
    MW_FITTING_OPTIONS(mw_parafac_options),
    {0},
};

static const mw_output outputs[] = {
    {"components-N", "Each level's loading on every component; the first mode carries the scale"},
    {"selection", "For a range of ranks: the fit and core consistency of each"},
    {"split-half", "With --split-half: how well the halves agree on each component"},
    MW_DIAGNOSTIC_OUTPUTS,
    {0},
};

const mw_method mw_parafac_method = {
    .name = "parafac",
    .title = "PARAFAC",
    .question = "Which components, each with one profile in every mode, add up to this array?",
    .example = "examples/fluorescence.csv --rank 3 --scatter 12 --nonnegative all",
    .citations =
        (const char *const[]){
            "Harshman, R. A. (1970). Foundations of the PARAFAC procedure. UCLA Working Papers in "
            "Phonetics, 16, 1-84.",
            "Bro, R. and Kiers, H. A. L. (2003). A new efficient method for determining the number "
            "of components in PARAFAC models. Journal of Chemometrics, 17, 274-286.",
            NULL},
    .purposes = MW_SUMS_COMPONENTS,
    MW_USES({MW_HOLDS_ARRAY, "{layout} --rank 1:5", MW_FIRST_CHOICE}),
    .fit = {.work = mw_analyse_parafac,
            .forms = MW_TAKES_ARRAY,
            .abilities = MW_HANDLES_MISSING | MW_IS_RANDOM | MW_HAS_STARTS | MW_HAS_TIME_LIMIT,
            .options = rows,
            .options_size = sizeof(mw_parafac_options),
            .outputs = outputs},
    .predict = MW_SCORING_ACTION(predict),
};

MW_DEFINE_TYPED_CALLS(parafac)
