#include "core/result.h"
#include "methods/multiway/components/diagnostics.h"
#include "methods/multiway/components/scores.h"
#include "methods/multiway/tucker/rotate.h"
#include "methods/multiway/tucker/write.h"
#include "numeric/saved_matrix.h"

/* A component with this share of the sum of squares is rounding error. */
static const double EMPTY_SHARE = 1e-14;

static mw_status require_every_component(mw_run *run, const mw_prepared *array,
                                         const mw_tucker_model *model)
{
    double weakest;
    int mode;
    MW_TRY(mw_weakest_direction(run, model, &weakest, &mode));
    if (weakest > EMPTY_SHARE * array->total_ss)
        return MW_OK;
    return mw_fail(run, MW_BAD_DATA,
                   "the data cannot support rank %zu for %s: its last component is empty. Lower "
                   "--rank, or give a range such as 1:%zu",
                   model->core.extent[mode], array->tensor.modes[mode].name,
                   model->core.extent[mode]);
}

static mw_status analyse(mw_run *run, const mw_data *data, const void *given)
{
    const mw_tucker_options *options = given;
    const mw_iteration limits = {.limit = options->iterations, .tolerance = options->tolerance};
    mw_prepared array;
    mw_cells x;
    mw_tucker_ranks list;
    mw_tucker_fit fit;
    MW_TRY(mw_read_unprepared(run, data, &array));
    MW_TRY(mw_prepare(run, &options->preparation, &array));
    MW_TRY(mw_list_tucker_ranks(run, &array.tensor, &options->rank, &list));
    MW_TRY(mw_cells_of_prepared(run, &array, &x));
    MW_TRY(mw_choose_tucker_ranks(run, &array, &x, limits, &list));
    MW_TRY(mw_fit_tucker(run, &x, list.ranks[list.hull.chosen], limits, &fit));
    MW_TRY(require_every_component(run, &array, &fit.model));
    MW_TRY(mw_rotate_tucker(run, options->rotate, list.unreduced, &fit.model));
    return mw_write_tucker(run, options, &array, &x, &list, &fit);
}

static mw_status predict(mw_run *run, const mw_data *data, const void *options)
{
    (void)options;
    unsigned reduced;
    MW_TRY(mw_get_modes(run, "reduced-modes", &reduced));
    if (!mw_has_mode(reduced, 0))
        return mw_fail(run, MW_BAD_USAGE,
                       "this model leaves its first mode unreduced, so samples have no scores. Fit "
                       "it with a rank for that mode");
    mw_prepared array;
    MW_TRY(mw_prepare_new_samples(run, data, &array));
    const mw_tensor *tensor = &array.tensor;
    const unsigned others = reduced & (mw_all_modes(tensor->n_modes) - 1);
    mw_components components = {.n_modes = tensor->n_modes};
    mw_part part = {.name = "core", .type = MW_DOUBLES, .n_modes = tensor->n_modes};
    mw_cells core = {.n_modes = tensor->n_modes}, expanded;
    for (int n = 0; n < tensor->n_modes; n++) {
        if (mw_has_mode(reduced, n))
            MW_TRY(mw_get_matrix(run, mw_name_for_mode("components", n).text,
                                 n == 0 ? 0 : tensor->extent[n], 0, &components.factor[n]));
        core.extent[n] = part.extent[n] =
            mw_has_mode(reduced, n) ? components.factor[n].n_columns : tensor->extent[n];
    }
    MW_TRY(mw_get_part(run, &part));
    core.values = (double *)part.values;
    mw_matrix patterns;
    MW_TRY(mw_expand_core(run, &core, &components, others, &expanded));
    MW_TRY(mw_unfold(run, &expanded, 0, &patterns));
    return mw_score_samples(run, &array, patterns, false);
}

#define FIELD(name) MW_FIELD(mw_tucker_options, name)

static const mw_option rows[] = {
    {.name = "rank",
     FIELD(rank),
     .required = true,
     .placeholder = "P,Q,R",
     .help = "The number of components for each mode, or one for all. Ranges such as 1:5 are "
             "chosen from; 0 leaves a mode unreduced"},
    {.name = "rotate",
     FIELD(rotate),
     .fallback = "none",
     MW_CHOICES("none", "components", "core", "both"),
     .help = "What to rotate to a simple structure; the fit stays the same"},
    MW_PREPARATION_OPTIONS(mw_tucker_options),
    MW_FITTING_OPTIONS(mw_tucker_options),
    {0},
};

static const mw_output outputs[] = {
    {"components-N", "Each level's loading on its mode's components; the first carries the scale"},
    {"core", "How strongly each combination of components is at work"},
    {"selection", "For ranges of ranks: the fit of every combination"},
    MW_DIAGNOSTIC_OUTPUTS,
    {0},
};

const mw_method mw_tucker_method = {
    .name = "tucker",
    .title = "Tucker component analysis",
    .question = "Which few components summarise each mode of this array, and how do they interact?",
    .example = "examples/fluorescence.csv --rank 3,3,3 --scatter 12 --rotate core",
    .citations =
        (const char *const[]){
            "Tucker, L. R. (1966). Some mathematical notes on three-mode factor analysis. "
            "Psychometrika, 31, 279-311.",
            "Kroonenberg, P. M. and De Leeuw, J. (1980). Principal component analysis of "
            "three-mode "
            "data by means of alternating least squares algorithms. Psychometrika, 45, 69-97.",
            NULL},
    .purposes = MW_SUMS_COMPONENTS,
    MW_USES({MW_HOLDS_ARRAY, "{layout} --rank 1:4"}),
    .fit = {.work = analyse,
            .forms = MW_TAKES_ARRAY,
            .abilities = MW_HANDLES_MISSING | MW_IS_RANDOM | MW_HAS_STARTS | MW_HAS_TIME_LIMIT,
            .options = rows,
            .options_size = sizeof(mw_tucker_options),
            .outputs = outputs},
    .predict = MW_SCORING_ACTION(predict),
};

MW_DEFINE_TYPED_CALLS(tucker)
