/* The weights and scores of new groups, with the loadings and Phi held as they were fitted. */
#include "core/result.h"
#include "methods/multiway/parafac2/actions.h"
#include "methods/multiway/parafac2/als.h"
#include "methods/multiway/parafac2/stack.h"
#include "numeric/saved_matrix.h"

#include <math.h>

/* Under two groupings each new combination gets weights of its own. */
static mw_status separate_slices(mw_run *run, mw_slices *slices)
{
    const size_t count = slices->groups.count;
    slices->columns.first_mode = 2;
    return mw_cross_side(run, 0, 1, &count, &slices->groups);
}

static mw_status load_model(mw_run *run, int n_groupings, mw_matrix f, const mw_components *model)
{
    mw_copy_matrix(f, model->factor[1]);
    for (int mode = 2; mode < model->n_modes; mode++) {
        mw_matrix saved;
        MW_TRY(mw_get_matrix(run, mw_name_for_mode("components", mode + n_groupings - 1).text,
                             model->factor[mode].n_rows, f.n_columns, &saved));
        mw_copy_matrix(saved, model->factor[mode]);
    }
    for (size_t i = 0; i < model->factor[0].n_rows * f.n_columns; i++)
        model->factor[0].values[i] = 1;
    return MW_OK;
}

static mw_status fit_weights(mw_run *run, const mw_slices *slices, size_t rank, bool is_nonnegative,
                             double *parameters)
{
    mw_parafac2_als als;
    MW_TRY(mw_new_parafac2_als(run, slices, rank, 1, &als));
    als.only_weights = true;
    for (int stage = 0; stage < (is_nonnegative ? 1 : 2); stage++, als.nonnegative = 0)
        MW_TRY(mw_converge_parafac2(run, &als, parameters,
                                    &(mw_iteration){.limit = 1000, .tolerance = 1e-12}));
    MW_TRY(mw_fill_missing(run, slices, rank, parameters));
    return MW_OK;
}

/* A group's weights can be negated together, so they are turned the way of the fitted ones. */
static mw_status orient_like_fitted(mw_run *run, mw_matrix weights)
{
    mw_matrix fitted;
    double *direction;
    MW_TRY(mw_get_matrix(run, "components-1", 0, weights.n_columns, &fitted));
    MW_NEW(run, direction, weights.n_columns);
    for (size_t r = 0; r < weights.n_columns; r++)
        direction[r] = mw_column_length(fitted, r);
    mw_turn_levels(weights, direction);
    return MW_OK;
}

mw_status mw_predict_parafac2(mw_run *run, const mw_data *data, const void *options)
{
    (void)options;
    mw_grouped_array grouped;
    mw_stack stack;
    mw_matrix f;
    unsigned nonnegative;
    MW_TRY(mw_get_matrix(run, "f", 0, 0, &f));
    MW_TRY(mw_get_matrix(run, "f", f.n_columns, 0, &f));
    MW_TRY(mw_get_modes(run, "nonnegative-modes", &nonnegative));
    MW_TRY(mw_read_new_groups(run, data, &grouped));
    MW_TRY(mw_stack_slices(run, &grouped, f.n_columns, &stack));

    const size_t rank = f.n_columns;
    mw_stack separate = stack;
    double *parameters;
    MW_TRY(separate_slices(run, &separate.slices));
    MW_NEW(run, parameters,
           mw_count_parafac2_parameters(&separate.slices, rank) + stack.slices.n_missing);
    const mw_components model = mw_parafac2_in(&separate.slices, rank, parameters);
    MW_TRY(load_model(run, grouped.n_groupings, f, &model));
    MW_TRY(fit_weights(run, &separate.slices, rank,
                       !(mw_all_modes(grouped.n_groupings) & ~nonnegative), parameters));
    MW_TRY(orient_like_fitted(run, model.factor[0]));
    for (size_t r = 0; r < rank; r++)
        mw_scale_column(model.factor[0], r, stack.unit);

    mw_slice_scores scores;
    MW_TRY(mw_score_slices(run, &separate, &model, &scores));
    const double fit = fmax(1 - scores.loss / grouped.array.total_ss, 0);
    MW_TRY(mw_add_number(run, "loss", scores.loss));
    MW_TRY(mw_add_number(run, "fit", fit));
    MW_TRY(mw_add_finding(
        run, "The fitted components explain %.2f%% of the sum of squares of the %zu new group%s.",
        100 * fit, stack.slice_labels.count, mw_plural(stack.slice_labels.count)));
    MW_TRY(mw_write_slice_fits(run, &stack, &scores));
    return grouped.holds_covariances ? MW_OK
                                     : mw_write_row_scores(run, "scores", &stack, scores.scores);
}
