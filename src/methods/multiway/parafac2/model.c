#include "methods/multiway/parafac2/model.h"

#include "core/parallel.h"

#include "core/result.h"

#include <math.h>
#include <string.h>

enum { MISSING_PER_BLOCK = 8192 };

mw_status mw_cross_side(mw_run *run, int first_mode, int n_modes, const size_t *extent,
                        mw_side *side)
{
    *side = (mw_side){first_mode, n_modes, mw_count_cells(extent, 0, n_modes), {0}, {0}};
    for (int m = 0; m < n_modes; m++) {
        const size_t stride = mw_count_cells(extent, m + 1, n_modes);
        side->extent[m] = extent[m];
        MW_NEW_UNSET(run, side->level[m], side->count);
        for (size_t i = 0; i < side->count; i++)
            side->level[m][i] = (int32_t)(i / stride % extent[m]);
    }
    return MW_OK;
}

static size_t extent_of_mode(const mw_slices *slices, size_t rank, int mode)
{
    if (mode == mw_rows_mode(slices))
        return rank;
    const mw_side *side = mode < mw_rows_mode(slices) ? &slices->groups : &slices->columns;
    return side->extent[mode - side->first_mode];
}

size_t mw_count_parafac2_parameters(const mw_slices *slices, size_t rank)
{
    size_t count = 0;
    for (int mode = 0; mode < slices->columns.first_mode + slices->columns.n_modes; mode++)
        count += extent_of_mode(slices, rank, mode) * rank;
    return count;
}

mw_components mw_parafac2_in(const mw_slices *slices, size_t rank, const double *parameters)
{
    mw_components model = {.n_modes = slices->columns.first_mode + slices->columns.n_modes};
    for (int mode = 0; mode < model.n_modes; mode++) {
        model.factor[mode] = mw_matrix_view(parameters, extent_of_mode(slices, rank, mode), rank);
        parameters += model.factor[mode].n_rows * rank;
    }
    return model;
}

void mw_multiply_side(const mw_side *side, const mw_components *model, int skipped,
                      mw_matrix product)
{
    for (size_t i = 0; i < side->count * product.n_columns; i++)
        product.values[i] = 1;
    for (int m = 0; m < side->n_modes; m++)
        for (size_t i = 0; side->first_mode + m != skipped && i < side->count; i++) {
            const double *row =
                mw_row(model->factor[side->first_mode + m], (size_t)side->level[m][i]);
            for (size_t r = 0; r < product.n_columns; r++)
                mw_row(product, i)[r] *= row[r];
        }
}

void mw_sum_by_level(const mw_side *side, int mode, mw_matrix values, mw_matrix others,
                     mw_matrix sums)
{
    memset(sums.values, 0, sums.n_rows * sums.n_columns * sizeof *sums.values);
    for (size_t i = 0; i < side->count; i++) {
        double *sum = mw_row(sums, (size_t)side->level[mode - side->first_mode][i]);
        for (size_t r = 0; r < sums.n_columns; r++)
            sum[r] += mw_row(values, i)[r] * mw_row(others, i)[r];
    }
}

typedef struct imputation {
    const mw_slices *slices;
    double *imputed;
    mw_matrix scores, loadings;
} imputation;

static mw_status fill_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const imputation *job = argument;
    for (size_t i = begin; i < end; i++)
        job->slices->rows.values[job->slices->missing[i]] = job->imputed[i];
    return MW_OK;
}

mw_status mw_fill_missing(mw_run *run, const mw_slices *slices, size_t rank,
                          const double *parameters)
{
    if (slices->n_missing == 0)
        return MW_OK;
    imputation job = {slices, (double *)parameters + mw_count_parafac2_parameters(slices, rank)};
    return mw_parallel_for(run, slices->n_missing, MISSING_PER_BLOCK, fill_block, &job);
}

static mw_status impute_block(mw_run *run, void *argument, size_t begin, size_t end,
                              double *correction)
{
    (void)run;
    const imputation job = *(const imputation *)argument;
    const mw_matrix rows = job.slices->rows;
    double sum = 0;
    for (size_t i = begin; i < end; i++) {
        const size_t cell = job.slices->missing[i];
        const double *score = mw_row(job.scores, cell / rows.n_columns);
        const double *loading = mw_row(job.loadings, cell % rows.n_columns);
        double value = 0, *old = job.imputed ? job.imputed + i : rows.values + cell;
        for (size_t r = 0; r < job.scores.n_columns; r++)
            value += score[r] * loading[r];
        sum += value * (2 * *old - value);
        *old = value;
    }
    *correction = sum;
    return MW_OK;
}

mw_status mw_impute_products(mw_run *run, const mw_slices *slices, mw_matrix scores,
                             mw_matrix loadings, double *imputed, double *correction)
{
    *correction = 0;
    if (slices->n_missing == 0)
        return MW_OK;
    return mw_parallel_sum(run, slices->n_missing, MISSING_PER_BLOCK, impute_block,
                           &(imputation){slices, imputed, scores, loadings}, 1, correction);
}

void mw_weigh_phi(mw_matrix phi, const double *weights, mw_matrix weighted)
{
    for (size_t r = 0; r < phi.n_rows; r++)
        for (size_t q = 0; q < phi.n_rows; q++)
            mw_row(weighted, r)[q] = weights[r] * mw_row(phi, r)[q] * weights[q];
}

void mw_chain_weighted_phi(mw_matrix gradient, mw_matrix phi, const double *weights,
                           double *weights_gradient, mw_matrix phi_gradient)
{
    for (size_t r = 0; r < phi.n_rows; r++) {
        weights_gradient[r] = 0;
        for (size_t q = 0; q < phi.n_rows; q++) {
            const double term = mw_row(gradient, r)[q] * weights[q];
            weights_gradient[r] += 2 * term * mw_row(phi, r)[q];
            mw_row(phi_gradient, r)[q] += term * weights[r];
        }
    }
}

void mw_turn_levels(mw_matrix weights, const double *direction)
{
    for (size_t level = 0; level < weights.n_rows; level++) {
        double *row = mw_row(weights, level), agreement = 0;
        for (size_t r = 0; r < weights.n_columns; r++)
            agreement += row[r] * direction[r];
        for (size_t r = 0; agreement < 0 && r < weights.n_columns; r++)
            row[r] = -row[r];
    }
}

/* Turns the levels the way of the largest, then each component, through F, and the levels again so
 * that most weights are positive. */
static mw_status orient_weights(mw_run *run, mw_matrix weights, mw_matrix f)
{
    double *direction, largest = 0;
    MW_NEW(run, direction, weights.n_columns);
    for (size_t level = 0; level < weights.n_rows; level++) {
        double size = 0;
        for (size_t r = 0; r < weights.n_columns; r++)
            size += fabs(mw_row(weights, level)[r]);
        if (size > largest)
            memcpy(direction, mw_row(weights, level), weights.n_columns * sizeof *direction);
        largest = fmax(largest, size);
    }
    mw_turn_levels(weights, direction);
    for (size_t r = 0; r < weights.n_columns; r++) {
        if (mw_points_down(weights, r)) {
            mw_scale_column(weights, r, -1);
            mw_scale_column(f, r, -1);
        }
        direction[r] = mw_column_length(weights, r);
    }
    mw_turn_levels(weights, direction);
    return MW_OK;
}

mw_status mw_arrange_parafac2(mw_run *run, int n_groupings, const mw_components *model)
{
    MW_TRY(mw_arrange_components(run, model, mw_all_modes(n_groupings), NULL));
    for (int mode = 0; mode < n_groupings; mode++)
        MW_TRY(orient_weights(run, model->factor[mode], model->factor[n_groupings]));
    return MW_OK;
}

mw_status mw_write_correlations(mw_run *run, mw_matrix f)
{
    mw_labels names;
    mw_matrix phi;
    MW_TRY(mw_numbered_labels(run, "component", f.n_columns, &names));
    MW_TRY(mw_scratch_matrix(run, f.n_columns, f.n_columns, &phi));
    mw_gram_of_columns(f, phi);
    MW_TRY(mw_begin_labelled_table(run, "correlations", names));
    MW_TRY(mw_add_matrix(run, "component", phi.values, phi.n_columns));
    if (phi.n_rows == 1)
        return MW_OK;
    return mw_add_view(run,
                       &(mw_view){.kind = "heatmap",
                                  .title = "Correlations of the components",
                                  .caption = "The cosines between the components' scores, which "
                                             "the model keeps the same throughout.",
                                  .tables = MW_LABELS_OF("correlations"),
                                  .settings = MW_SETTINGS({"color-type", .text = "diverging"},
                                                          {"color-title", .text = "Cosine"})});
}
