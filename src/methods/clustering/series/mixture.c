#include "methods/clustering/series/mixture.h"

#include <math.h>

static mw_model_maker *const MAKERS[] = {
    [MW_SERIES_REGRESSION] = mw_make_regression,
    [MW_SERIES_AUTOREGRESSIVE] = mw_make_autoregression,
    [MW_SERIES_REGIMES] = mw_make_regimes,
    [MW_SERIES_MARKOV] = mw_make_markov_chain,
    [MW_SERIES_FUNCTIONAL] = mw_make_functional_model,
};

mw_status mw_make_series_mixture(mw_run *run, const mw_series_design *design,
                                 const mw_series_panel *panel, mw_series_mixture *mixture)
{
    const mw_series_model kind = design->options.model;
    *mixture = (mw_series_mixture){
        *design, panel, kind == MW_SERIES_FUNCTIONAL ? 1 : panel->variables.count, .size = 1};
    MW_NEW(run, mixture->models, mixture->n_models);
    for (size_t m = 0; m < mixture->n_models; m++) {
        MW_TRY(
            MAKERS[kind](run, &(mw_class_model){&mixture->design, panel, m}, &mixture->models[m]));
        const mw_class_model *model = mixture->models[m];
        mixture->size += model->size;
        mixture->n_statistics += model->statistics.n_rows;
        mixture->n_factors += mw_count_factors(model);
        mixture->block = MW_MAX(mixture->block, mw_series_per_block(model));
        mixture->n_own += model->n_own;
        mixture->n_common += model->n_common;
        mixture->log_unit += model->log_unit;
        mixture->least_size = fmax(mixture->least_size, model->least_size);
    }
    return MW_OK;
}

mw_matrix mw_parameters_of(const mw_series_mixture *mixture, size_t model, mw_matrix solution)
{
    const size_t size = mixture->models[model]->size;
    return mw_columns(solution, 1 + model * size, 1 + (model + 1) * size);
}
