#include "numeric/singular.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "numeric/lanczos.h"
#include "numeric/skinny.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum {
    DIRECT_WORK = 2000000,   /* rows times squared columns, up to which LAPACK takes the matrix */
    WHOLE_SPECTRUM = 100,    /* columns up to which the Gram matrix gives all values */
    WIDEST_GRAM = 2500,      /* it then costs as much as 30 steps of Lanczos */
    ROWS_AT_A_TIME = 128,    /* of a dense matrix, formed in the cache */
    CELLS_AT_A_TIME = 32768, /* for two products in the cache */
    PANEL = 48,              /* rows of a Gram matrix, of which only the lower triangle is summed */
    LONGEST_SPARSE_ROW = 400, /* on average, for a Gram matrix */
};

static double scale_at(const double *scale, size_t i)
{
    return scale ? scale[i] : 1;
}

/* Forms as many rows of A, from `first` on, as `rows` has. */
static void form_rows(const mw_operand *a, size_t first, mw_matrix rows)
{
    const mw_stored x = a->x;
    for (size_t i = first; i < first + rows.n_rows; i++) {
        double *row = mw_row(rows, i - first);
        const double *cells = row;
        if (x.row_start) {
            memset(row, 0, x.n_columns * sizeof *row);
            for (int64_t at = x.row_start[i]; at < x.row_start[i + 1]; at++)
                row[x.column[at]] = x.values[at];
        } else {
            cells = x.values + i * x.n_columns;
        }
        const double scale = scale_at(a->row_scale, i);
        for (size_t j = 0; j < x.n_columns; j++)
            row[j] = scale * cells[j] * scale_at(a->column_scale, j);
        if (a->left)
            mw_add_multiple(-a->left[i], a->right, row, x.n_columns);
    }
}

/* The scale and the shift along one side of A, from some row or column on. */
typedef struct side_terms {
    const double *scale, *shift;
} side_terms;

static side_terms terms_of_rows(const mw_operand *a, size_t first)
{
    return (side_terms){a->row_scale ? a->row_scale + first : NULL,
                        a->left ? a->left + first : NULL};
}

static side_terms terms_of_columns(const mw_operand *a)
{
    return (side_terms){a->column_scale, a->right};
}

/* Before a product with X: adds shift'B to `along`, and scales B's rows. */
static void enter(side_terms side, mw_matrix b, double *along)
{
    for (size_t k = 0; k < b.n_columns; k++) {
        double sum = 0;
        for (size_t i = 0; i < b.n_rows; i++) {
            sum += side.shift ? side.shift[i] * mw_row(b, i)[k] : 0;
            mw_row(b, i)[k] *= scale_at(side.scale, i);
        }
        along[k] += sum;
    }
}

/* After it: scales C's rows, and subtracts shift along'. */
static void leave(side_terms side, mw_matrix c, const double *along)
{
    const size_t n_at_once = c.n_columns > MW_SKINNY ? MW_SKINNY : c.n_rows; /* stay in the cache */
    for (size_t first = 0; first < c.n_rows; first += n_at_once)
        for (size_t k = 0; k < c.n_columns; k++)
            for (size_t i = first; i < MW_MIN(first + n_at_once, c.n_rows); i++)
                mw_row(c, i)[k] = scale_at(side.scale, i) * mw_row(c, i)[k] -
                                  (side.shift ? side.shift[i] * along[k] : 0);
}

/* C = op(A) B, for a contiguous C. */
static mw_status multiply(mw_run *run, mw_product form, const mw_operand *a, mw_matrix b,
                          mw_matrix c)
{
    const side_terms rows = terms_of_rows(a, 0), columns = terms_of_columns(a);
    mw_matrix scaled;
    double *along;
    MW_TRY(mw_scratch_copy(run, b, &scaled));
    MW_NEW(run, along, b.n_columns);
    enter(form == MW_A_B ? columns : rows, scaled, along);
    MW_TRY(mw_multiply_stored(run, form, a->x, scaled, c));
    leave(form == MW_A_B ? rows : columns, c, along);
    return MW_OK;
}

typedef struct gram_product {
    const mw_operand *a;
    mw_matrix scaled;
    double *along;
} gram_product;

/* Both products take a few rows while they are in the cache. `sums` ends with a row for `along`. */
static mw_status sum_gram_product(mw_run *run, void *argument, size_t begin, size_t end,
                                  double *sums)
{
    const gram_product *p = argument;
    const mw_stored x = p->a->x;
    const size_t n_at_once =
        MW_MAX(8, CELLS_AT_A_TIME * x.n_rows / (mw_count_stored(x) + x.n_rows));
    const mw_matrix product = mw_matrix_view(sums, x.n_columns, p->scaled.n_columns);
    mw_matrix room;
    MW_TRY(mw_scratch_matrix(run, n_at_once, product.n_columns, &room));
    for (size_t first = begin; first < end; first += n_at_once) {
        const size_t last = MW_MIN(end, first + n_at_once);
        const mw_matrix image = mw_rows(room, 0, last - first);
        mw_multiply_some_rows(run, MW_A_B, x, first, last, p->scaled, image);
        leave(terms_of_rows(p->a, first), image, p->along);
        enter(terms_of_rows(p->a, first), image, mw_row(product, x.n_columns));
        mw_multiply_some_rows(run, MW_AT_B, x, first, last, image, product);
    }
    return MW_OK;
}

static mw_status apply_gram(mw_run *run, const void *context, mw_matrix x, mw_matrix y)
{
    const mw_operand *a = context;
    gram_product p = {a};
    mw_matrix sums;
    MW_TRY(mw_scratch_copy(run, x, &p.scaled));
    MW_TRY(mw_scratch_matrix(run, y.n_rows + 1, y.n_columns, &sums));
    MW_NEW(run, p.along, x.n_columns);
    enter(terms_of_columns(a), p.scaled, p.along);
    MW_TRY(mw_parallel_sum(run, a->x.n_rows, mw_stored_block(a->x), sum_gram_product, &p,
                           sums.n_rows * sums.n_columns, sums.values));
    mw_copy_matrix(mw_rows(sums, 0, y.n_rows), y);
    leave(terms_of_columns(a), y, mw_row(sums, y.n_rows));
    return MW_OK;
}

/* These two sum the lower triangle of A'A: the second without A's column scale and its shift. */
static mw_status sum_dense_gram(mw_run *run, void *argument, size_t begin, size_t end, double *gram)
{
    const mw_operand *a = argument;
    const size_t side = a->x.n_columns;
    mw_matrix room;
    MW_TRY(mw_scratch_matrix(run, ROWS_AT_A_TIME, a->x.n_columns, &room));
    for (size_t first = begin; first < end; first += ROWS_AT_A_TIME) {
        const mw_matrix rows = mw_rows(room, 0, MW_MIN(end - first, ROWS_AT_A_TIME));
        form_rows(a, first, rows);
        for (size_t top = 0; top < side; top += PANEL) {
            const size_t bottom = MW_MIN(side, top + PANEL);
            mw_add_skinny(run, MW_AT_B, mw_columns(rows, top, bottom), mw_columns(rows, 0, bottom),
                          true, (mw_matrix){bottom - top, bottom, side, gram + top * side});
        }
        MW_TRY(mw_poll(run));
    }
    return MW_OK;
}

static mw_status sum_sparse_gram(mw_run *run, void *argument, size_t begin, size_t end,
                                 double *gram)
{
    const mw_operand *a = argument;
    const mw_stored x = a->x;
    for (size_t i = begin; i < end; i++) {
        const double scale = scale_at(a->row_scale, i);
        for (int64_t at = x.row_start[i]; at < x.row_start[i + 1]; at++) {
            double *row = gram + (size_t)x.column[at] * x.n_columns;
            const double factor = scale * x.values[at] * scale;
            for (int64_t other = x.row_start[i]; other <= at; other++)
                row[x.column[other]] += factor * x.values[other];
        }
        if (i % ROWS_AT_A_TIME == 0)
            MW_TRY(mw_poll(run));
    }
    return MW_OK;
}

/* With M = A + l r', A'A is M'M - w r' - r w', where w = A'l + r l'l / 2. */
static mw_status complete_sparse_gram(mw_run *run, const mw_operand *a, mw_matrix gram)
{
    const size_t side = gram.n_rows, n_rows = a->x.n_rows;
    double *w;
    MW_NEW(run, w, side);
    if (a->left) {
        MW_TRY(multiply(run, MW_AT_B, a, mw_matrix_view(a->left, n_rows, 1),
                        mw_matrix_view(w, side, 1)));
        mw_add_multiple(mw_dot(a->left, a->left, n_rows) / 2, a->right, w, side);
    }
    for (size_t i = 0; i < side; i++)
        for (size_t j = 0; j <= i; j++) {
            /* The columns of a row may come in any order. */
            const double sum = mw_row(gram, i)[j] + (j < i ? mw_row(gram, j)[i] : 0);
            mw_row(gram, i)[j] = scale_at(a->column_scale, i) * sum * scale_at(a->column_scale, j) -
                                 (a->left ? w[i] * a->right[j] + a->right[i] * w[j] : 0);
        }
    return MW_OK;
}

static mw_status form_gram(mw_run *run, const mw_operand *a, mw_matrix *gram)
{
    const size_t side = a->x.n_columns, n_rows = a->x.n_rows;
    /* Each block holds a Gram matrix of its own. */
    const size_t n_blocks = 2 * MW_MIN(4, mw_count_stored(a->x) / (16 * side * side + 50000) + 1);
    MW_TRY(mw_scratch_matrix(run, side, side, gram));
    MW_TRY(mw_parallel_sum(run, n_rows, mw_count_blocks(n_rows, n_blocks),
                           a->x.row_start ? sum_sparse_gram : sum_dense_gram, (void *)a,
                           side * side, gram->values));
    if (a->x.row_start)
        MW_TRY(complete_sparse_gram(run, a, *gram));
    for (size_t i = 0; i < side; i++)
        for (size_t j = 0; j < i; j++)
            mw_row(*gram, j)[i] = mw_row(*gram, i)[j];
    return MW_OK;
}

/* This and the next set `v`, and eigenvalues in place of the values. */
static mw_status solve_by_gram(mw_run *run, const mw_operand *a, mw_triplets *triplets)
{
    const size_t side = a->x.n_columns, count = triplets->v.n_columns;
    mw_matrix gram, vectors;
    MW_TRY(form_gram(run, a, &gram));
    triplets->fourth_powers = mw_dot(gram.values, gram.values, side * side);
    triplets->n_values = side <= WHOLE_SPECTRUM || 2 * count > side ? side : count;
    MW_TRY(mw_scratch_matrix(run, side, triplets->n_values, &vectors));
    MW_TRY(mw_leading_eigen(run, gram, triplets->values, vectors));
    mw_copy_matrix(mw_columns(vectors, 0, count), triplets->v);
    return MW_OK;
}

static mw_status solve_by_lanczos(mw_run *run, const mw_operand *a, mw_triplets *triplets)
{
    triplets->fourth_powers = NAN;
    triplets->n_values = triplets->v.n_columns;
    return mw_leading_eigen_of(run, (mw_symmetric_operator){apply_gram, a}, triplets->values,
                               triplets->v);
}

/* Decomposing A V gives small values their digits back, and U where they are 0. */
static mw_status complete_triplets(mw_run *run, const mw_operand *a, mw_triplets *triplets)
{
    const size_t count = triplets->v.n_columns;
    mw_matrix image, rotation, span;
    for (size_t k = count; k < triplets->n_values; k++)
        triplets->values[k] = sqrt(fmax(triplets->values[k], 0));
    MW_TRY(mw_scratch_matrix(run, a->x.n_rows, count, &image));
    MW_TRY(mw_scratch_matrix(run, count, count, &rotation));
    MW_TRY(mw_scratch_copy(run, triplets->v, &span));
    MW_TRY(multiply(run, MW_A_B, a, span, image));
    MW_TRY(mw_svd(run, image, triplets->u, triplets->values, rotation));
    mw_multiply(MW_A_BT, span, rotation, triplets->v);
    return MW_OK;
}

static mw_status solve_directly(mw_run *run, const mw_operand *a, mw_triplets *triplets)
{
    const size_t side = a->x.n_columns, count = triplets->v.n_columns;
    mw_matrix whole, u, vt;
    MW_TRY(mw_scratch_matrix(run, a->x.n_rows, side, &whole));
    MW_TRY(mw_scratch_matrix(run, a->x.n_rows, side, &u));
    MW_TRY(mw_scratch_matrix(run, side, side, &vt));
    form_rows(a, 0, whole);
    MW_TRY(mw_svd(run, whole, u, triplets->values, vt));
    mw_copy_matrix(mw_columns(u, 0, count), triplets->u);
    mw_transpose(mw_rows(vt, 0, count), triplets->v);
    triplets->n_values = side;
    triplets->fourth_powers = 0;
    for (size_t k = 0; k < side; k++)
        triplets->fourth_powers += pow(triplets->values[k], 4);
    return MW_OK;
}

/* Where no value is small, A V is orthogonal as it stands, which halves the work of LAPACK's SVD.
 */
static mw_status solve_for_most(mw_run *run, const mw_operand *a, mw_triplets *triplets)
{
    static const double LEAST_EIGENVALUE = 1e-5; /* of the largest */
    const mw_matrix u = triplets->u;
    double *values = triplets->values;
    MW_TRY(solve_by_gram(run, a, triplets));
    if (!(values[u.n_columns - 1] > LEAST_EIGENVALUE * values[0]))
        return solve_directly(run, a, triplets);
    for (size_t k = 0; k < triplets->n_values; k++)
        values[k] = sqrt(fmax(values[k], 0));
    MW_TRY(multiply(run, MW_A_B, a, triplets->v, u));
    for (size_t i = 0; i < u.n_rows; i++)
        for (size_t k = 0; k < u.n_columns; k++)
            mw_row(u, i)[k] /= values[k];
    return MW_OK;
}

static mw_status solve_tall(mw_run *run, const mw_operand *a, mw_triplets *triplets)
{
    const size_t side = a->x.n_columns, n_rows = a->x.n_rows;
    if (mw_times(n_rows, side * side) <= DIRECT_WORK)
        return solve_directly(run, a, triplets);
    if (2 * triplets->v.n_columns > side)
        return solve_for_most(run, a, triplets);
    const bool has_long_rows =
        a->x.row_start && mw_count_stored(a->x) > LONGEST_SPARSE_ROW * n_rows;
    MW_TRY((side <= WIDEST_GRAM && !has_long_rows ? solve_by_gram : solve_by_lanczos)(run, a,
                                                                                      triplets));
    return complete_triplets(run, a, triplets);
}

/* Of elements that tie but for rounding, the first counts. */
static void orient(mw_triplets *triplets, size_t k)
{
    const mw_matrix u = triplets->u, v = triplets->v;
    double largest = 0;
    for (size_t j = 0; j < v.n_rows; j++)
        if (fabs(mw_row(v, j)[k]) > (1 + 1e-7) * fabs(largest))
            largest = mw_row(v, j)[k];
    if (largest >= 0)
        return;
    cblas_dscal((int)u.n_rows, -1, u.values + k, (int)u.stride);
    cblas_dscal((int)v.n_rows, -1, v.values + k, (int)v.stride);
}

static void swap_sides(mw_triplets *triplets)
{
    const mw_matrix u = triplets->u;
    triplets->u = triplets->v;
    triplets->v = u;
}

mw_status mw_leading_triplets(mw_run *run, const mw_operand *a, size_t count, mw_triplets *triplets)
{
    const size_t n_rows = a->x.n_rows, n_columns = a->x.n_columns;
    *triplets = (mw_triplets){0};
    MW_TRY(mw_check_memory(run, 6.0 * sizeof(double) * (double)count * (double)(n_rows + n_columns),
                           "finding %zu dimensions of %zu rows and %zu columns", count, n_rows,
                           n_columns));
    MW_TRY(mw_scratch_matrix(run, n_rows, count, &triplets->u));
    MW_TRY(mw_scratch_matrix(run, n_columns, count, &triplets->v));
    MW_NEW(run, triplets->values, MW_MIN(n_rows, n_columns));
    const size_t mark = mw_mark(run);
    if (n_rows >= n_columns) {
        MW_TRY(solve_tall(run, a, triplets));
    } else {
        mw_operand tall = {.row_scale = a->column_scale, a->row_scale, a->right, a->left};
        MW_TRY(mw_transpose_stored(run, a->x, &tall.x));
        swap_sides(triplets);
        MW_TRY(solve_tall(run, &tall, triplets));
        swap_sides(triplets);
    }
    mw_rewind(run, mark);
    for (size_t k = 0; k < count; k++)
        orient(triplets, k);
    return MW_OK;
}
