/* A Tucker model as the patterns of a long mode: the core, multiplied out in all the other modes.
 */
#include "methods/multiway/tucker/patterns.h"

#include "methods/multiway/components/projection.h"

typedef struct shape {
    const mw_shortened *shortened;
    const size_t *ranks;
} shape;

/* The long mode's factor stays out of the search. */
static mw_tucker_model lay_out(const shape *s, const double *parameters)
{
    mw_cells cells = s->shortened->cells;
    cells.extent[s->shortened->mode] = s->ranks[s->shortened->mode];
    return mw_lay_out_tucker(&cells, s->ranks, (double *)parameters);
}

static mw_status expand(mw_run *run, const void *context, const double *parameters,
                        mw_matrix patterns)
{
    const shape *s = context;
    const mw_tucker_model model = lay_out(s, parameters);
    mw_cells expanded;
    mw_matrix fibres;
    MW_TRY(mw_expand_core(run, &model.core, &model.components, model.reduced, &expanded));
    MW_TRY(mw_unfold(run, &expanded, s->shortened->mode, &fibres));
    mw_copy_matrix(fibres, patterns);
    return MW_OK;
}

static mw_status pull_back(mw_run *run, const void *context, const double *parameters,
                           mw_matrix slopes, double *gradient)
{
    const shape *s = context;
    const mw_tucker_model model = lay_out(s, parameters), of = lay_out(s, gradient);
    mw_cells folded = s->shortened->cells, y;
    MW_TRY(mw_fold(run, slopes, s->shortened->mode, &folded));
    for (int n = 0; n < folded.n_modes; n++) {
        if (!mw_has_mode(model.reduced, n))
            continue;
        mw_matrix fibres, core_fibres;
        MW_TRY(mw_contract_modes(run, &folded, &model.components, model.reduced & ~(1U << n), &y));
        MW_TRY(mw_unfold(run, &y, n, &fibres));
        MW_TRY(mw_unfold(run, &model.core, n, &core_fibres));
        mw_multiply(MW_AT_B, fibres, core_fibres, of.components.factor[n]);
    }
    MW_TRY(mw_contract_modes(run, &folded, &model.components, model.reduced, &y));
    mw_copy_matrix(mw_split_cells(&y, 1), mw_split_cells(&of.core, 1));
    return MW_OK;
}

static mw_status as_patterns(mw_run *run, const shape *s, const mw_tucker_model *model,
                             mw_pattern_model *patterns, mw_tucker_model *rest)
{
    double *parameters;
    MW_NEW(run, parameters, lay_out(s, NULL).n_parameters);
    *rest = lay_out(s, parameters);
    mw_copy_tucker(model, rest->reduced, rest);
    *patterns = (mw_pattern_model){
        s->shortened, s->ranks[s->shortened->mode], rest->n_parameters, expand, pull_back, s};
    return MW_OK;
}

/* Makes the factors, and the scores of which `gram` is given, orthonormal. The core makes up for
 * it.
 */
static mw_status restore_form(mw_run *run, int mode, mw_matrix gram, const mw_tucker_model *model)
{
    mw_components changes = {.n_modes = model->core.n_modes};
    mw_matrix root;
    MW_TRY(mw_scratch_copy(run, gram, &root));
    MW_TRY(mw_root_by_eigenvalues(run, gram, root, NULL));
    changes.factor[mode] = gram;
    mw_transpose(root, changes.factor[mode]);
    for (int n = 0; n < changes.n_modes; n++) {
        if (!mw_has_mode(model->reduced, n))
            continue;
        const mw_matrix u = model->components.factor[n];
        mw_matrix old;
        MW_TRY(mw_scratch_copy(run, u, &old));
        MW_TRY(mw_scratch_matrix(run, u.n_columns, u.n_columns, &changes.factor[n]));
        MW_TRY(mw_orthonormalise_columns(run, u));
        mw_multiply(MW_AT_B, old, u, changes.factor[n]);
    }
    mw_cells core;
    MW_TRY(mw_contract_modes(run, &model->core, &changes, model->reduced | 1U << mode, &core));
    mw_copy_matrix(mw_split_cells(&core, 1), mw_split_cells(&model->core, 1));
    return MW_OK;
}

mw_status mw_fit_tucker_patterns(mw_run *run, const mw_shortened *shortened,
                                 const mw_tucker_model *model, mw_iteration *iteration)
{
    if (!mw_keep_iterating(run, iteration))
        return MW_OK;
    const size_t mark = mw_mark(run);
    const shape s = {shortened, model->core.extent};
    mw_pattern_model patterns;
    mw_tucker_model rest;
    mw_matrix gram;
    MW_TRY(as_patterns(run, &s, model, &patterns, &rest));
    MW_TRY(mw_fit_patterns(run, &patterns, rest.parameters, iteration, &gram));
    MW_TRY(restore_form(run, shortened->mode, gram, &rest));
    mw_copy_tucker(&rest, rest.reduced, model);
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_score_tucker_patterns(mw_run *run, const mw_shortened *shortened,
                                   const mw_tucker_model *model, mw_matrix scores)
{
    const shape s = {shortened, model->core.extent};
    mw_pattern_model patterns;
    mw_tucker_model rest;
    MW_TRY(as_patterns(run, &s, model, &patterns, &rest));
    return mw_score_patterns(run, &patterns, rest.parameters, scores);
}
