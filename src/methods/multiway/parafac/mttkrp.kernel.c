#include "methods/multiway/parafac/mttkrp.h"

#include "numeric/vector_math.h"

void MW_KERNEL(mw_extend_khatri_rao)(double *product, size_t n_rows, mw_matrix factor)
{
    const size_t rank = factor.n_columns;
    for (size_t row = n_rows; row-- > 0;)
        for (size_t r = 0; r < rank; r += MW_DOUBLE_LANES) {
            const mw_doubles old = mw_load_lanes(product + row * rank + r, rank - r, 0);
            double *to = product + row * factor.n_rows * rank + r;
            for (size_t i = 0; i < factor.n_rows; i++)
                mw_store_lanes(to + i * rank, rank - r,
                               old * mw_load_lanes(mw_row(factor, i) + r, rank - r, 0));
        }
}

/* The sum of `count` products of rows of A, `stride` apart, and of B. */
static inline mw_doubles sum_products(const double *a, size_t stride, const double *b, size_t rank,
                                      size_t count, size_t n_lanes)
{
    mw_doubles sum = {0};
    for (size_t k = 0; k < count; k++)
        sum += mw_load_lanes(a + k * stride, n_lanes, 0) * mw_load_lanes(b + k * rank, n_lanes, 0);
    return sum;
}

void MW_KERNEL(mw_fold_side)(const double *partial, mw_around shape, const double *before,
                             const double *after, mw_matrix cross)
{
    enum { BAND = 16 }; /* of b, so that `partial` is read in few streams */
    const size_t rank = cross.n_columns, slab = shape.extent * shape.after * rank;
    for (size_t first = 0; first < shape.before; first += BAND)
        for (size_t i = 0; i < shape.extent; i++)
            for (size_t r = 0; r < rank; r += MW_DOUBLE_LANES) {
                const size_t left = rank - r, count = MW_MIN(shape.before - first, BAND);
                const double *rows = partial + first * slab + i * shape.after * rank + r;
                const double *weights = before + first * rank + r;
                mw_doubles sum =
                    first ? mw_load_lanes(mw_row(cross, i) + r, left, 0) : mw_spread(0);
                if (shape.after == 1)
                    sum += mw_load_lanes(after + r, left, 0) *
                           sum_products(rows, slab, weights, rank, count, left);
                else
                    for (size_t b = 0; b < count; b++)
                        sum +=
                            mw_load_lanes(weights + b * rank, left, 0) *
                            sum_products(rows + b * slab, rank, after + r, rank, shape.after, left);
                mw_store_lanes(mw_row(cross, i) + r, left, sum);
            }
}
