/* Weighted alternating least squares (Hong 2006). Class k is the slice X_k = diag(u_k)^(m/2) X, and
 * a step of PARAFAC2 on these slices alternates with the memberships of fuzzy c-lines. The slices
 * all have the same rows, so these are projected once, and only the start forms the slices. */
#include "core/parallel.h"
#include "methods/multiway/hidden_parafac2/estimators.h"
#include "methods/multiway/parafac2/als.h"
#include "methods/multiway/parafac2/search.h"
#include "numeric/memberships.h"
#include "numeric/skinny.h"

#include <math.h>

enum { FIRST_STARTS = 10, ROWS_PER_BLOCK = 384 };

static const double SETTLED = 1e-7;

/* The data count as scaled to a sum of squares of 1, as PARAFAC2's starts expect. */
typedef struct wals {
    const mw_hidden_data *data;
    double fuzziness, scale;
    mw_slices slices; /* without rows, after the start */
    mw_parafac2_als als;
    /* These have a column for each row. */
    mw_matrix variables, row_ss, weights, projected;
    bool moves_memberships;
} wals;

static mw_status new_wals(mw_run *run, mw_matrix memberships, size_t rank, wals *w)
{
    const mw_matrix rows = w->data->rows;
    w->scale = 1 / sqrt(w->data->total_ss);
    w->slices.columns = w->data->columns;
    MW_TRY(mw_cross_side(run, 0, 1, &memberships.n_rows, &w->slices.groups));
    MW_TRY(mw_scratch_matrix(run, rows.n_columns, rows.n_rows, &w->variables));
    MW_TRY(mw_scratch_matrix(run, 1, rows.n_rows, &w->row_ss));
    MW_TRY(mw_scratch_matrix(run, rank, rows.n_rows, &w->projected));
    mw_transpose(rows, w->variables);
    for (size_t j = 0; j < rows.n_columns; j++)
        mw_scale_row(w->variables, j, w->scale);
    for (size_t i = 0; i < rows.n_rows; i++)
        w->row_ss.values[i] =
            mw_dot(mw_row(rows, i), mw_row(rows, i), rows.n_columns) / w->data->total_ss;
    w->weights = memberships;
    for (size_t i = 0; i < memberships.n_rows * rows.n_rows; i++)
        w->weights.values[i] = pow(memberships.values[i], w->fuzziness / 2);
    return mw_new_parafac2_als(run, &w->slices, rank, 0, &w->als);
}

static mw_status find_start(mw_run *run, const wals *w, int iterations, mw_parafac2_fit *first)
{
    const mw_matrix rows = w->data->rows;
    const size_t n_classes = w->weights.n_rows;
    mw_slices slices = w->slices;
    MW_NEW(run, slices.first_row, n_classes + 1);
    MW_TRY(mw_scratch_matrix(run, mw_times(n_classes, rows.n_rows), rows.n_columns, &slices.rows));
    for (size_t k = 0; k < n_classes; k++) {
        slices.first_row[k + 1] = (k + 1) * rows.n_rows;
        for (size_t i = 0; i < rows.n_rows; i++) {
            const double weight = mw_row(w->weights, k)[i];
            mw_add_multiple(weight * w->scale, mw_row(rows, i),
                            mw_row(slices.rows, k * rows.n_rows + i), rows.n_columns);
            slices.observed_ss += weight * weight * w->row_ss.values[i];
        }
    }
    const mw_parafac2_settings settings = {.rank = w->als.rank,
                                           .effort = {FIRST_STARTS, false, iterations}};
    MW_TRY(mw_search_parafac2(run, &slices, &settings, first));
    mw_release(run, slices.rows.values);
    return MW_OK;
}

/* Of the same shape, but unset. */
static mw_status new_like(mw_run *run, mw_matrix shape, mw_matrix *matrix)
{
    *matrix = mw_matrix_view(NULL, shape.n_rows, shape.n_columns);
    MW_NEW_UNSET(run, matrix->values, shape.n_rows * shape.n_columns);
    return MW_OK;
}

/* Sets `weighted`, which may be A itself, to A with each column times its weight. */
static void weigh_columns(mw_matrix a, const double *weights, mw_matrix weighted)
{
    for (size_t r = 0; r < a.n_rows; r++)
        for (size_t i = 0; i < a.n_columns; i++)
            mw_row(weighted, r)[i] = mw_row(a, r)[i] * weights[i];
}

/* The scores that some rows have in slice k. */
static void score_in_class(const mw_run *run, const wals *w, size_t k, size_t begin, size_t end,
                           mw_matrix scores)
{
    mw_multiply_skinny(run, MW_AT_B, mw_square_in(w->als.procrustes.scoring, k, w->als.rank),
                       mw_columns(w->projected, begin, end), scores);
    weigh_columns(scores, mw_row(w->weights, k) + begin, scores);
}

/* Judges by the memberships. Up to a fuzziness of 2 their weights' change bounds theirs. */
static bool has_moved(const wals *w, mw_matrix before, mw_matrix after)
{
    const double power = 2 / w->fuzziness, surely_settled = power >= 1 ? SETTLED / power : 0;
    for (size_t k = 0; k < before.n_rows; k++)
        for (size_t i = 0; i < before.n_columns; i++) {
            const double old = mw_row(before, k)[i], now = mw_row(after, k)[i];
            if (fabs(now - old) > surely_settled &&
                fabs(pow(now, power) - pow(old, power)) >= SETTLED)
                return true;
        }
    return false;
}

/* e_ik is the distance of the unweighted row from its fitted row in slice k. `projected` is on the
 * new loadings. Counts the block as unsettled if a membership moves. */
static mw_status update_weights(mw_run *run, const wals *w, size_t begin, mw_matrix projected,
                                double *n_unsettled)
{
    const size_t count = projected.n_columns, end = begin + count;
    const mw_matrix weights = mw_columns(w->weights, begin, end);
    mw_matrix residuals, scores, fitted;
    MW_TRY(new_like(run, weights, &residuals));
    MW_TRY(new_like(run, projected, &scores));
    MW_TRY(new_like(run, projected, &fitted));
    for (size_t k = 0; k < weights.n_rows; k++) {
        score_in_class(run, w, k, begin, end, scores);
        mw_multiply_skinny(run, MW_A_B, w->als.loadings_gram, scores, fitted);
        mw_copy_matrix(mw_columns(w->row_ss, begin, end), mw_rows(residuals, k, k + 1));
        for (size_t r = 0; r < scores.n_rows; r++)
            for (size_t i = 0; i < count; i++)
                mw_row(residuals, k)[i] +=
                    mw_row(scores, r)[i] * (mw_row(fitted, r)[i] - 2 * mw_row(projected, r)[i]);
    }
    MW_DISPATCH(run, mw_fuzzy_memberships)(residuals, w->fuzziness, w->fuzziness / 2);
    *n_unsettled = has_moved(w, weights, residuals);
    mw_copy_matrix(residuals, weights);
    return MW_OK;
}

enum { N_UNSETTLED, WEIGHTED_SS, GRAMS };

static mw_status project_block(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    const wals *w = argument;
    const size_t rank = w->als.rank, count = end - begin;
    const mw_matrix kept = mw_columns(w->projected, begin, end);
    mw_matrix projected, weighted;
    MW_TRY(new_like(run, kept, &projected));
    MW_TRY(new_like(run, kept, &weighted));
    mw_multiply_skinny(run, MW_AT_B, w->als.loadings, mw_columns(w->variables, begin, end),
                       projected);
    if (w->moves_memberships)
        MW_TRY(update_weights(run, w, begin, projected, &sums[N_UNSETTLED]));
    mw_copy_matrix(projected, kept);
    for (size_t k = 0; k < w->weights.n_rows; k++) {
        const double *weights = mw_row(w->weights, k) + begin;
        double *gram = sums + GRAMS + k * rank * rank;
        weigh_columns(mw_columns(w->row_ss, begin, end), weights, weighted);
        sums[WEIGHTED_SS] += mw_dot(weighted.values, weights, count);
        weigh_columns(projected, weights, weighted);
        for (size_t r = 0; r < rank; r++)
            for (size_t q = 0; q <= r; q++)
                gram[r * rank + q] = gram[q * rank + r] =
                    mw_dot(mw_row(weighted, r), mw_row(weighted, q), count);
    }
    return MW_OK;
}

/* Loads the model, moves the memberships if there has been a step, and sets the slices' sums. */
static mw_status project(mw_run *run, wals *w, const double *parameters, bool *has_settled)
{
    mw_parafac2_als *als = &w->als;
    const mw_matrix grams = als->procrustes.grams;
    const size_t rank = als->rank, n_sums = GRAMS + grams.n_rows * grams.n_columns;
    /* The loadings are about to shrink to length 1. */
    for (size_t r = 0; w->moves_memberships && r < rank; r++)
        mw_scale_column(mw_matrix_view(als->procrustes.scoring.values, grams.n_rows * rank, rank),
                        r, mw_column_length(als->loadings, r));
    mw_load_parafac2_model(run, als, parameters);
    double *sums;
    MW_NEW_UNSET(run, sums, n_sums);
    MW_TRY(
        mw_parallel_sum(run, w->weights.n_columns, ROWS_PER_BLOCK, project_block, w, n_sums, sums));
    mw_copy_matrix(mw_matrix_view(sums + GRAMS, grams.n_rows, grams.n_columns), grams);
    w->slices.observed_ss = sums[WEIGHTED_SS];
    *has_settled = sums[N_UNSETTLED] == 0;
    w->moves_memberships = true;
    mw_release(run, sums);
    return MW_OK;
}

static mw_status project_block_back(mw_run *run, void *argument, size_t begin, size_t end,
                                    double *sums)
{
    const wals *w = argument;
    mw_matrix scores, total;
    MW_TRY(new_like(run, mw_columns(w->projected, begin, end), &scores));
    MW_TRY(mw_scratch_matrix(run, scores.n_rows, scores.n_columns, &total));
    for (size_t k = 0; k < w->weights.n_rows; k++) {
        score_in_class(run, w, k, begin, end, scores);
        weigh_columns(scores, mw_row(w->weights, k) + begin, scores);
        mw_add_multiple(1, scores.values, total.values, scores.n_rows * scores.n_columns);
    }
    const mw_matrix by_row = mw_matrix_view(scores.values, scores.n_columns, scores.n_rows);
    mw_transpose(total, by_row);
    mw_multiply_skinny(run, MW_A_B, mw_columns(w->variables, begin, end), by_row,
                       mw_matrix_view(sums, w->als.back.n_rows, w->als.rank));
    return MW_OK;
}

/* The loss is a share of the weighted sum of squares. */
static mw_status step(mw_run *run, wals *w, double *loss)
{
    const mw_matrix back = w->als.back;
    MW_TRY(mw_update_parafac2_slices(run, &w->als));
    MW_TRY(mw_parallel_sum(run, w->weights.n_columns, ROWS_PER_BLOCK, project_block_back, w,
                           back.n_rows * back.n_columns, back.values));
    MW_TRY(mw_update_parafac2_loadings(run, &w->als, loss));
    *loss = fmax(*loss / w->slices.observed_ss, 0);
    return MW_OK;
}

/* Turns the rows' weights back into memberships. The classes' weights become root mean squares of
 * the scores, like those of the likelihood. */
static mw_status build_model(mw_run *run, const wals *w, const double *parameters,
                             mw_hidden_model *model)
{
    const size_t n_rows = w->weights.n_columns;
    model->components = mw_parafac2_in(&w->slices, w->als.rank, parameters);
    const mw_matrix weights = model->components.factor[0];
    for (size_t k = 0; k < weights.n_rows; k++) {
        double *row = mw_row(w->weights, k), size = 1e-100;
        const double weighted_size = mw_dot(row, row, n_rows) + 1e-100;
        for (size_t i = 0; i < n_rows; i++)
            size += row[i] = pow(row[i], 2 / w->fuzziness);
        model->shares[k] = size / (double)n_rows;
        mw_scale_row(weights, k, sqrt(w->data->total_ss / weighted_size));
    }
    return mw_arrange_parafac2(run, 1, &model->components);
}

mw_status mw_fit_hidden_wals(mw_run *run, const mw_hidden_data *data, double fuzziness,
                             int iterations, mw_hidden_fit *fit)
{
    wals w = {.data = data, .fuzziness = fuzziness};
    mw_parafac2_fit first;
    bool unused;
    MW_TRY(new_wals(run, fit->memberships, fit->model.components.factor[0].n_columns, &w));
    MW_TRY(find_start(run, &w, iterations, &first));
    MW_TRY(project(run, &w, first.parameters, &unused));

    mw_iteration *iteration;
    MW_NEW(run, iteration, 1);
    *iteration = (mw_iteration){.limit = iterations};
    while (mw_keep_iterating(run, iteration)) {
        double loss;
        MW_TRY(step(run, &w, &loss));
        MW_TRY(mw_record_loss(run, iteration, loss));
        MW_TRY(project(run, &w, first.parameters, &iteration->converged));
    }
    MW_TRY(step(run, &w, &iteration->loss));
    fit->weighted_ss = w.slices.observed_ss * data->total_ss;
    fit->loss = iteration->loss *= fit->weighted_ss;
    fit->starts = (mw_best_start){.n_done = 1, .n_agreeing = 1, .outcomes = iteration};
    return build_model(run, &w, first.parameters, &fit->model);
}
