#include "core/no_input.h"
#include "methods/simulation/response_surface/design.h"
#include "methods/simulation/response_surface/solution.h"

#define FIELD(name) MW_FIELD(mw_response_surface_options, name)

static const mw_option option_rows[] = {
    {"target", "The responses; each gets a model of its own", "COLS", FIELD(targets),
     .columns = MW_NAMES_VALUE_COLUMNS},
    {"columns", "The factors; by default all other numeric columns, and text columns of two levels",
     "COLS", FIELD(common.columns), .columns = MW_NAMES_VALUE_COLUMNS},
    {"covariates", "Measured conditions that cannot be set; they enter linearly", "COLS",
     FIELD(covariates), .columns = MW_NAMES_VALUE_COLUMNS},
    {"group", "Runs that share this column, such as a tool or a batch, share a random intercept",
     "COL", FIELD(common.group), .columns = MW_NAMES_LABEL_COLUMNS},
    {"log", "The responses whose logarithms are modelled", "COLS", FIELD(log)},
    {"maximise", "The responses that should be high; the others should be low", "COLS",
     FIELD(maximise)},
    {"model", "The terms on offer", FIELD(model), .fallback = "quadratic",
     MW_CHOICES("quadratic", "interactions", "linear")},
    {"select", "Drop and add terms by AIC, from all of them or from none; or keep all",
     FIELD(select), .fallback = "stepwise", MW_CHOICES("stepwise", "forward", "none")},
    {"hierarchy", "Which terms keep their factors in the model: products, also squares, or none",
     FIELD(hierarchy), .fallback = "products", MW_CHOICES("products", "full", "none")},
    {"factors", "Without INPUT, make a design: ranges and lists, such as 'depth=5:10,bit=50|80'",
     "SPEC", FIELD(factors)},
    {"design", "Central composite, or factorial", FIELD(design), .fallback = "composite",
     MW_CHOICES("composite", "factorial")},
    {"levels", "Of each range in a factorial design", "N", FIELD(levels), .fallback = "2", .min = 2,
     .max = 1000},
    {"half", "Run half of the cube's corners", FIELD(half)},
    {"alpha", "Axial distance, where the range is -1 to 1; by default the rotatable one", "A",
     FIELD(alpha), .min = 0, .max = 100, .above_min = true},
    {"replicates", "Runs at each point but the centre", "N", FIELD(replicates), .fallback = "1",
     .min = 1, .max = 1000},
    {"centres", "Runs at the centre; by default 4 in a composite design, and 0 in a factorial one",
     "N", FIELD(centres), .min = 0, .max = 1000},
    {0},
};

static const mw_output outputs[] = {
    {"design", "The runs of a new design, in random order"},
    {"models", "Each response's terms, R², leave-one-out R² and the ceiling set by replicates"},
    {"coefficients", "The kept terms, in the factors' own units, with standard errors"},
    {"optimum", "The best settings inside the design, and each response's lowest and highest"},
    {"fitted", "Each run's observed, fitted and leave-one-out values"},
    {"steps", "The term that each step dropped or added, and the AIC after it"},
    {"group-effects", "Each group's predicted intercept, about the common one"},
    {"settings", "The distinct settings of the factors"},
    {0},
};

static const mw_output predicted[] = {
    {"predictions", "Each response at new settings, with a 95% interval for one new run"},
    {0},
};

static const char *const citations[] = {
    "Weihs, C., Raabe, N., Ferreira, M. and Rautert, C. (2014). Statistical process modelling for "
    "machining of inhomogeneous mineral subsoil. In Gaul, W. and others (eds), German-Japanese "
    "Interchange of Data Analysis Results. Springer. doi:10.1007/978-3-319-01264-3_22",
    "Box, G. E. P. and Wilson, K. B. (1951). On the experimental attainment of optimum conditions. "
    "Journal of the Royal Statistical Society B 13, 1-45.",
    NULL,
};

static mw_status design_or_fit(mw_run *run, const mw_data *data, const void *given)
{
    const mw_response_surface_options *options = given;
    const bool has_input = !mw_is_no_input(data);
    if (has_input && options->factors)
        return mw_fail(run, MW_BAD_USAGE,
                       "--factors makes a new design, and so takes no INPUT. To fit a model, name "
                       "the factors with --columns");
    if (has_input ? !options->targets : !options->factors)
        return mw_fail(run, MW_BAD_USAGE,
                       "give INPUT and --target to fit a model, or only --factors, such as "
                       "'depth=5:10,speed=500:1300', to make a design");
    if (!has_input && options->common.cv)
        return mw_fail(run, MW_BAD_USAGE, "--cv needs results to test. Leave it out for a design");
    return has_input ? mw_fit_surfaces(run, data, options) : mw_make_design(run, options);
}

const mw_method mw_response_surface_method = {
    .name = "response-surface",
    .title = "Response surface methodology",
    .question = "Which settings should I try, and which of them give the best result?",
    .example = "examples/drilling.csv --target force,wear --log wear --group grain "
               "--covariates orientation",
    .citations = citations,
    MW_USES({MW_HOLDS_EXPERIMENT, "--target {target} --columns {columns}"}),
    .fit = {.work = design_or_fit,
            .forms = MW_TAKES_TABLE | MW_TAKES_NO_INPUT,
            .abilities = MW_HANDLES_MISSING | MW_HAS_GROUP | MW_HAS_CV | MW_IS_RANDOM,
            .options = option_rows,
            .options_size = sizeof(mw_response_surface_options),
            .outputs = outputs},
    .predict = {.work = mw_predict_surfaces,
                .forms = MW_TAKES_TABLE,
                .options_size = sizeof(mw_common_options),
                .outputs = predicted},
};

MW_DEFINE_TYPED_CALLS(response_surface)
