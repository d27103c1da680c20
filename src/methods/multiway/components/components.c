/* Arranging and comparing components. output.c has the rest of components.h. */
#include "methods/multiway/components/components.h"

#include "core/parallel.h"
#include "numeric/assignment.h"
#include "numeric/skinny.h"

#include <math.h>
#include <string.h>

enum { BLOCK_CELLS = 1U << 14 };

void mw_scale_column(mw_matrix a, size_t column, double factor)
{
    for (size_t i = 0; i < a.n_rows; i++)
        mw_row(a, i)[column] *= factor;
}

void mw_scale_row(mw_matrix a, size_t row, double factor)
{
    for (size_t j = 0; j < a.n_columns; j++)
        mw_row(a, row)[j] *= factor;
}

double mw_column_length(mw_matrix a, size_t column)
{
    double sum = 0;
    for (size_t i = 0; i < a.n_rows; i++)
        sum += mw_row(a, i)[column] * mw_row(a, i)[column];
    return sqrt(sum);
}

void mw_normalise_columns(mw_matrix a, double *lengths)
{
    for (size_t r = 0; r < a.n_columns; r++) {
        const double length = mw_column_length(a, r);
        if (length > 0)
            mw_scale_column(a, r, 1 / length);
        if (lengths)
            lengths[r] = length;
    }
}

static mw_status multiply_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    const mw_matrix *operands = argument, rows = mw_rows(operands[0], begin, end);
    mw_matrix old;
    MW_TRY(mw_scratch_copy(run, rows, &old));
    mw_multiply_skinny(run, MW_A_B, old, operands[1], rows);
    return MW_OK;
}

mw_status mw_multiply_in_place(mw_run *run, mw_matrix a, mw_matrix b)
{
    return mw_parallel_for(run, a.n_rows, mw_count_blocks(BLOCK_CELLS, a.n_columns), multiply_block,
                           (mw_matrix[]){a, b});
}

mw_status mw_root_by_eigenvalues(mw_run *run, mw_matrix gram, mw_matrix root, double *negative)
{
    double *values, left_out = 0;
    MW_NEW_UNSET(run, values, gram.n_rows);
    MW_TRY(mw_symmetric_eigen(run, gram, values, root));
    for (size_t i = 0; i < root.n_rows; i++) {
        left_out += fmin(values[i], 0);
        mw_scale_row(root, i, sqrt(fmax(values[i], 0)));
    }
    if (negative)
        *negative = left_out;
    mw_release(run, values);
    return MW_OK;
}

mw_status mw_reorder_columns(mw_run *run, mw_matrix a, const int32_t *order)
{
    double *old;
    MW_NEW_UNSET(run, old, a.n_columns);
    for (size_t i = 0; i < a.n_rows; i++) {
        for (size_t r = 0; r < a.n_columns; r++)
            old[r] = mw_row(a, i)[order[r]];
        memcpy(mw_row(a, i), old, a.n_columns * sizeof *old);
    }
    mw_release(run, old);
    return MW_OK;
}

void mw_order_by_size(const double *sizes, size_t count, int32_t *order)
{
    for (size_t r = 0; r < count; r++) {
        size_t place = r;
        for (; place > 0 && sizes[order[place - 1]] < sizes[r]; place--)
            order[place] = order[place - 1];
        order[place] = (int32_t)r;
    }
}

/* Signed squares, since the plain sum of a centred column is only rounding error. A column as
 * symmetric as (1, -1) goes by its first clear loading. */
bool mw_points_down(mw_matrix a, size_t column)
{
    double balance = 0, squares = 0;
    for (size_t i = 0; i < a.n_rows; i++) {
        const double value = mw_row(a, i)[column];
        balance += value * fabs(value);
        squares += value * value;
    }
    const double negligible = 1e-6 * squares;
    for (size_t i = 0; i < a.n_rows && fabs(balance) <= negligible; i++)
        balance = mw_row(a, i)[column] * fabs(mw_row(a, i)[column]);
    return balance < 0;
}

static void orient(const mw_components *model, unsigned fixed_signs, size_t component)
{
    const int taker = __builtin_ctz(~fixed_signs);
    for (int n = taker + 1; n < model->n_modes; n++)
        if (!mw_has_mode(fixed_signs, n) && mw_points_down(model->factor[n], component)) {
            mw_scale_column(model->factor[n], component, -1);
            mw_scale_column(model->factor[taker], component, -1);
        }
}

mw_status mw_arrange_components(mw_run *run, const mw_components *model, unsigned fixed_signs,
                                int32_t *order)
{
    const size_t rank = model->factor[0].n_columns;
    double *sizes;
    MW_NEW(run, sizes, rank);
    if (!order)
        MW_NEW(run, order, rank);
    for (int n = 1; n < model->n_modes; n++) {
        mw_normalise_columns(model->factor[n], sizes);
        for (size_t r = 0; r < rank; r++)
            mw_scale_column(model->factor[0], r, sizes[r]);
    }
    for (size_t r = 0; r < rank; r++) {
        sizes[r] = mw_column_length(model->factor[0], r);
        orient(model, fixed_signs, r);
    }
    mw_order_by_size(sizes, rank, order);
    for (int n = 0; n < model->n_modes; n++)
        MW_TRY(mw_reorder_columns(run, model->factor[n], order));
    return MW_OK;
}

static double inverse_length(mw_matrix a, size_t column)
{
    const double length = mw_column_length(a, column);
    return length > 0 ? 1 / length : 0;
}

mw_status mw_congruences(mw_run *run, const mw_components *a, const mw_components *b,
                         unsigned modes, mw_matrix *congruences)
{
    MW_TRY(mw_scratch_matrix(run, a->factor[0].n_columns, b->factor[0].n_columns, congruences));
    const size_t size = congruences->n_rows * congruences->n_columns;
    for (size_t i = 0; i < size; i++)
        congruences->values[i] = 1;
    for (int n = 0; n < a->n_modes; n++) {
        if (!mw_has_mode(modes, n))
            continue;
        const size_t mark = mw_mark(run);
        mw_matrix products;
        MW_TRY(mw_scratch_copy(run, *congruences, &products));
        MW_TRY(mw_multiply_in_parallel(run, MW_AT_B, a->factor[n], b->factor[n], products));
        for (size_t r = 0; r < products.n_rows; r++)
            mw_scale_row(products, r, inverse_length(a->factor[n], r));
        for (size_t s = 0; s < products.n_columns; s++)
            mw_scale_column(products, s, inverse_length(b->factor[n], s));
        for (size_t i = 0; i < size; i++)
            congruences->values[i] *= products.values[i];
        mw_rewind(run, mark);
    }
    return MW_OK;
}

mw_status mw_match_components(mw_run *run, const mw_components *a, const mw_components *b,
                              unsigned modes, int32_t *match, double *congruence)
{
    mw_matrix cost;
    MW_TRY(mw_congruences(run, a, b, modes, &cost));
    for (size_t i = 0; i < cost.n_rows * cost.n_columns; i++)
        cost.values[i] = -fabs(cost.values[i]);
    MW_TRY(mw_best_assignment(run, cost, match));
    for (size_t r = 0; r < cost.n_rows; r++)
        congruence[r] = match[r] == MW_MISSING_CODE ? 0 : fmin(-mw_row(cost, r)[match[r]], 1);
    mw_release(run, cost.values);
    return MW_OK;
}

mw_status mw_lowest_congruence(mw_run *run, const mw_components *model, double *lowest)
{
    mw_matrix congruences;
    MW_TRY(mw_congruences(run, model, model, mw_all_modes(model->n_modes), &congruences));
    *lowest = 1;
    for (size_t r = 0; r < congruences.n_rows; r++)
        for (size_t s = 0; s < r; s++)
            *lowest = fmin(*lowest, mw_row(congruences, r)[s]);
    mw_release(run, congruences.values);
    return MW_OK;
}
