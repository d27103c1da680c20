/* The lanes of a register are different levels, so their tiny systems are solved side by side. */
#include "methods/multiway/components/level_scores.h"

#include "numeric/vector_math.h"

/* A pivot below this share of its diagonal element is mostly rounding error. */
static const double LEAST_PIVOT = 1e-12;

/* Reads `count` cells that lie `stride` apart. */
static inline void gather(const double *from, const uint8_t *is_missing, size_t stride,
                          size_t count, double *values, double *ones)
{
    mw_doubles given = {0};
    mw_words marks = {0};
#pragma GCC unroll 8
    for (size_t lane = 0; lane < MW_DOUBLE_LANES; lane++) {
        given[lane] = from[lane < count ? lane * stride : 0];
        marks[lane] = is_missing[lane < count ? lane * stride : 0];
    }
    const mw_words observed = (mw_words)(marks == 0);
    mw_store_lanes(values, count, mw_select_lanes(observed, given, mw_spread(0)));
    mw_store_lanes(ones, count, mw_select_lanes(observed, mw_spread(1), mw_spread(0)));
}

void MW_KERNEL(mw_gather_observed)(const mw_cells *x, int mode, size_t first, mw_matrix values,
                                   mw_matrix ones)
{
    const mw_around shape = mw_around_mode(x->n_modes, x->extent, mode);
    const size_t count = values.n_columns, stride = shape.after;
    for (size_t j = 0; j < values.n_rows; j++) {
        const size_t slab = (j / stride * shape.extent + first) * stride, cell = j % stride;
        const double *from = x->values + slab;
        const uint8_t *is_missing = x->is_missing + slab;
        double *value = mw_row(values, j), *one = mw_row(ones, j);
        size_t i = 0;
        for (; i + MW_DOUBLE_LANES <= count; i += MW_DOUBLE_LANES) {
            /* Between them, a slab's rows fetch all of its next levels. */
            __builtin_prefetch(from + (stride + cell) * count + i);
            __builtin_prefetch(is_missing + (stride + cell) * count + i);
            gather(from + i * stride + cell, is_missing + i * stride + cell, stride,
                   MW_DOUBLE_LANES, value + i, one + i);
        }
        if (i < count)
            gather(from + i * stride + cell, is_missing + i * stride + cell, stride, count - i,
                   value + i, one + i);
    }
}

double MW_KERNEL(mw_observed_residuals)(mw_matrix values, mw_matrix ones, mw_matrix fitted)
{
    mw_doubles total = {0};
    for (size_t j = 0; j < values.n_rows; j++) {
        mw_doubles sum = {0};
        for (size_t i = 0; i < values.n_columns; i += MW_DOUBLE_LANES) {
            const size_t left = values.n_columns - i;
            const mw_doubles residual = mw_load_lanes(mw_row(values, j) + i, left, 0) -
                                        mw_load_lanes(mw_row(ones, j) + i, left, 0) *
                                            mw_load_lanes(mw_row(fitted, j) + i, left, 0);
            mw_store_lanes(mw_row(fitted, j) + i, left, residual);
            sum += residual * residual;
        }
        total += sum;
    }
    return mw_sum_lanes(total, MW_DOUBLE_LANES);
}

typedef struct lanes {
    mw_matrix pairs, cross;
    size_t first, count;
} lanes;

static inline mw_doubles get(const lanes *l, mw_matrix a, size_t row)
{
    return mw_load_lanes(mw_row(a, row) + l->first, l->count, 0);
}

static inline void set(const lanes *l, mw_matrix a, size_t row, mw_doubles x)
{
    mw_store_lanes(mw_row(a, row) + l->first, l->count, x);
}

/* Row r of Cholesky's factor, with the inverse on its diagonal, and of the forward substitution. */
static inline void eliminate(const lanes *l, size_t r, double ridge)
{
    const size_t row = mw_count_pairs(r);
    const mw_doubles diagonal = get(l, l->pairs, row + r) + ridge;
    mw_doubles pivot = diagonal, rest = get(l, l->cross, r);
    for (size_t s = 0; s < r; s++) {
        const size_t earlier = mw_count_pairs(s);
        mw_doubles sum = get(l, l->pairs, row + s);
        for (size_t k = 0; k < s; k++)
            sum -= get(l, l->pairs, row + k) * get(l, l->pairs, earlier + k);
        sum *= get(l, l->pairs, earlier + s);
        set(l, l->pairs, row + s, sum);
        pivot -= sum * sum;
        rest -= sum * get(l, l->cross, s);
    }
    const mw_words is_sound = (mw_words)(pivot > LEAST_PIVOT * diagonal);
    const mw_doubles root = mw_sqrt_lanes(mw_select_lanes(is_sound, pivot, mw_spread(1)));
    const mw_doubles inverse = mw_select_lanes(is_sound, 1 / root, mw_spread(0));
    set(l, l->pairs, row + r, inverse);
    set(l, l->cross, r, rest * inverse);
}

static inline void substitute_back(const lanes *l)
{
    const size_t rank = l->cross.n_rows;
    for (size_t r = rank; r-- > 0;) {
        mw_doubles rest = get(l, l->cross, r);
        for (size_t s = r + 1; s < rank; s++)
            rest -= get(l, l->pairs, mw_count_pairs(s) + r) * get(l, l->cross, s);
        set(l, l->cross, r, rest * get(l, l->pairs, mw_count_pairs(r) + r));
    }
}

void MW_KERNEL(mw_solve_columns)(mw_matrix pairs, double ridge, mw_matrix cross)
{
    for (size_t r = 0; r < cross.n_rows; r++)
        for (size_t i = 0; i < cross.n_columns; i += MW_DOUBLE_LANES)
            eliminate(&(lanes){pairs, cross, i, cross.n_columns - i}, r, ridge);
    for (size_t i = 0; i < cross.n_columns; i += MW_DOUBLE_LANES)
        substitute_back(&(lanes){pairs, cross, i, cross.n_columns - i});
}
