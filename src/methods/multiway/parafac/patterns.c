/* A PARAFAC model as the patterns of a long mode: the Khatri-Rao product of the other factors. */
#include "methods/multiway/components/projection.h"
#include "methods/multiway/parafac/model.h"
#include "methods/multiway/parafac/mttkrp.h"

/* The model without its long mode. */
typedef struct shape {
    mw_cells level;
    mw_parafac_problem problem;
    mw_parafac_model model;
    mw_pattern_model patterns;
} shape;

static mw_components factors_in(const shape *s, const double *parameters)
{
    return mw_lay_out_parafac(&s->problem, (double *)parameters).components;
}

static mw_status expand(mw_run *run, const void *context, const double *parameters,
                        mw_matrix patterns)
{
    const mw_components factors = factors_in(context, parameters);
    mw_khatri_rao(run, &factors, 0, factors.n_modes, patterns.values);
    return MW_OK;
}

static mw_status pull_back(mw_run *run, const void *context, const double *parameters,
                           mw_matrix slopes, double *gradient)
{
    const shape *s = context;
    const mw_components factors = factors_in(s, parameters), of = factors_in(s, gradient);
    mw_matrix before, after;
    MW_TRY(mw_scratch_copy(run, slopes, &before));
    MW_TRY(mw_scratch_copy(run, slopes, &after));
    for (int n = 0; n < factors.n_modes; n++) {
        mw_khatri_rao(run, &factors, 0, n, before.values);
        mw_khatri_rao(run, &factors, n + 1, factors.n_modes, after.values);
        MW_DISPATCH(run, mw_fold_side)
        (slopes.values, mw_around_mode(factors.n_modes, s->level.extent, n), before.values,
         after.values, of.factor[n]);
    }
    return MW_OK;
}

static mw_status set_up(mw_run *run, const mw_shortened *shortened, const mw_components *model,
                        shape *s)
{
    const size_t rank = model->factor[0].n_columns;
    *s = (shape){.level.n_modes = model->n_modes - 1, .problem = {&s->level, rank}};
    for (int n = 0; n < s->level.n_modes; n++)
        s->level.extent[n] = shortened->cells.extent[n + (n >= shortened->mode)];
    MW_TRY(mw_new_parafac(run, &s->problem, &s->model));
    for (int n = 0; n < s->level.n_modes; n++)
        mw_copy_matrix(model->factor[n + (n >= shortened->mode)], s->model.components.factor[n]);
    s->patterns = (mw_pattern_model){shortened, rank, s->model.n_parameters, expand, pull_back, s};
    return MW_OK;
}

mw_status mw_fit_parafac_patterns(mw_run *run, const mw_shortened *shortened,
                                  const mw_components *model, mw_iteration *iteration)
{
    const size_t mark = mw_mark(run);
    shape s;
    MW_TRY(set_up(run, shortened, model, &s));
    MW_TRY(mw_fit_patterns(run, &s.patterns, s.model.parameters, iteration, NULL));
    for (int n = 0; n < s.level.n_modes; n++)
        mw_copy_matrix(s.model.components.factor[n], model->factor[n + (n >= shortened->mode)]);
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_score_parafac_patterns(mw_run *run, const mw_shortened *shortened,
                                    const mw_components *model, mw_matrix scores)
{
    shape s;
    MW_TRY(set_up(run, shortened, model, &s));
    return mw_score_patterns(run, &s.patterns, s.model.parameters, scores);
}
