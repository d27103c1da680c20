/* Each lane of a register holds another slice, so the small matrices fill the registers. */
#include "methods/multiway/parafac2/procrustes.h"

#include "numeric/vector_math.h"

enum { MOST_SWEEPS = 30 };

/* At a weight of zero P_s would lose a column, and the weight could never grow again. Raising it to
 * this share of the slice's largest changes the slice's loss by the square of that. */
static const double LEAST_WEIGHT = 1e-5;
static const double LEAST_EIGENVALUE = 1e-13;

/* C = op(A) op(B) for square matrices, where op is given by the steps along rows and columns. */
typedef struct operand {
    const mw_doubles *values;
    size_t row_step, column_step;
} operand;

static inline operand as_is(const mw_doubles *values, size_t n)
{
    return (operand){values, n, 1};
}

static inline operand transposed(const mw_doubles *values, size_t n)
{
    return (operand){values, 1, n};
}

static void multiply(size_t n, operand a, operand b, mw_doubles *c)
{
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            mw_doubles sum = {0};
            for (size_t k = 0; k < n; k++)
                sum += a.values[i * a.row_step + k * a.column_step] *
                       b.values[k * b.row_step + j * b.column_step];
            c[i * n + j] = sum;
        }
}

static inline void rotate(mw_doubles *x, mw_doubles *y, size_t step, size_t n, mw_doubles cosine,
                          mw_doubles sine)
{
    for (size_t k = 0; k < n * step; k += step) {
        const mw_doubles old = x[k];
        x[k] = cosine * old - sine * y[k];
        y[k] = sine * old + cosine * y[k];
    }
}

/* Zeroes A[p][q] by a Jacobi rotation, which the rows of `vectors` follow. */
static void annihilate(size_t n, mw_doubles *a, mw_doubles *vectors, size_t p, size_t q)
{
    const mw_doubles first = a[p * n + p], second = a[q * n + q], off = a[p * n + q];
    const mw_words matters = (mw_words)(off * off > 1e-32 * first * second + 1e-200);
    const mw_doubles gap = second - first, root = mw_sqrt_lanes(gap * gap + 4 * off * off);
    const mw_doubles tangent = mw_select_lanes(
        matters, 2 * off / (gap + mw_select_lanes((mw_words)(gap < 0), -root, root)), mw_spread(0));
    const mw_doubles cosine = 1 / mw_sqrt_lanes(1 + tangent * tangent), sine = tangent * cosine;
    rotate(a + p * n, a + q * n, 1, n, cosine, sine);
    rotate(vectors + p * n, vectors + q * n, 1, n, cosine, sine);
    for (size_t k = 0; k < n; k++) {
        a[k * n + p] = a[p * n + k];
        a[k * n + q] = a[q * n + k];
    }
    a[p * n + p] = first - tangent * off;
    a[q * n + q] = second + tangent * off;
    a[p * n + q] = a[q * n + p] = mw_spread(0);
}

static bool is_diagonal(size_t n, const mw_doubles *a)
{
    mw_words matters = {0};
    for (size_t p = 0; p < n; p++)
        for (size_t q = 0; q < p; q++)
            matters |= (mw_words)(a[p * n + q] * a[p * n + q] >
                                  1e-26 * a[p * n + p] * a[q * n + q] + 1e-200);
    return mw_sum_lanes(mw_select_lanes(matters, mw_spread(1), mw_spread(0)), MW_DOUBLE_LANES) == 0;
}

static void diagonalise(size_t n, mw_doubles *a, mw_doubles *vectors)
{
    for (int sweep = 0; sweep < MOST_SWEEPS && !is_diagonal(n, a); sweep++)
        /* Successive pairs share no index, so that their square roots overlap in time. */
        for (size_t sum = 0; sum < n; sum++)
            for (size_t p = 0; p < n; p++) {
                const size_t q = sum >= p ? sum - p : sum + n - p;
                if (p < q)
                    annihilate(n, a, vectors, p, q);
            }
}

/* Divides each row of `values` by the square root of its eigenvalue, which A's diagonal holds. */
static void divide_by_roots(size_t n, const mw_doubles *a, mw_doubles *values)
{
    mw_doubles trace = {0};
    for (size_t p = 0; p < n; p++)
        trace += a[p * n + p];
    for (size_t p = 0; p < n; p++) {
        const mw_doubles root = mw_sqrt_lanes(mw_larger_lanes(a[p * n + p], mw_spread(1e-300)));
        const mw_doubles scale = mw_select_lanes(
            (mw_words)(a[p * n + p] > LEAST_EIGENVALUE * trace), 1 / root, mw_spread(0));
        for (size_t q = 0; q < n; q++)
            values[p * n + q] *= scale;
    }
}

/* Lanes past the last slice repeat it. */
static inline mw_doubles gather(mw_matrix by_slice, size_t first, size_t count, size_t column)
{
    mw_doubles x = {0};
    for (size_t lane = 0; lane < MW_DOUBLE_LANES; lane++)
        x[lane] = mw_row(by_slice, first + MW_MIN(lane, count - 1))[column];
    return x;
}

static void scatter(size_t size, const mw_doubles *values, size_t first, size_t count,
                    mw_matrix by_slice)
{
    for (size_t lane = 0; lane < count; lane++)
        for (size_t i = 0; i < size; i++)
            mw_row(by_slice, first + lane)[i] =
                ((const double *)values)[i * MW_DOUBLE_LANES + lane];
}

/* H = F diag(w), with no weight near zero. `weights` is room for R registers. */
static void weigh_f(size_t n, const mw_procrustes *slices, size_t first, size_t count,
                    mw_doubles *weights, mw_doubles *h)
{
    mw_doubles largest = mw_spread(1e-20);
    for (size_t r = 0; r < n; r++) {
        weights[r] = gather(slices->weights, first, count, r);
        largest = mw_larger_lanes(largest, mw_larger_lanes(weights[r], -weights[r]));
    }
    const mw_doubles least = LEAST_WEIGHT * largest;
    for (size_t r = 0; r < n; r++) {
        const mw_doubles weight =
            mw_select_lanes((mw_words)(weights[r] < 0), -mw_larger_lanes(-weights[r], least),
                            mw_larger_lanes(weights[r], least));
        for (size_t a = 0; a < n; a++)
            h[a * n + r] = mw_row(slices->f, a)[r] * weight;
    }
}

static inline void solve(size_t n, const mw_procrustes *slices, size_t begin, size_t end,
                         double *room)
{
    const size_t size = n * n;
    mw_doubles *h = (mw_doubles *)room, *gram = h + size, *vectors = gram + size;
    mw_doubles *product = vectors + size, *spare = product + size, *polar = spare + size;
    for (size_t first = begin; first < end; first += MW_DOUBLE_LANES) {
        const size_t count = MW_MIN(end - first, (size_t)MW_DOUBLE_LANES);
        weigh_f(n, slices, first, count, spare, h);
        for (size_t i = 0; i < size; i++) {
            gram[i] = gather(slices->grams, first, count, i);
            vectors[i] = gather(slices->eigenvectors, first, count, i);
        }
        multiply(n, as_is(vectors, n), as_is(h, n), spare);
        multiply(n, as_is(spare, n), as_is(gram, n), product);
        multiply(n, as_is(product, n), transposed(spare, n), polar);
        diagonalise(n, polar, vectors);
        scatter(size, vectors, first, count, slices->eigenvectors);

        multiply(n, as_is(vectors, n), as_is(h, n), spare);
        divide_by_roots(n, polar, spare);
        multiply(n, transposed(spare, n), as_is(vectors, n), polar);
        scatter(size, polar, first, count, slices->scoring);
        multiply(n, transposed(polar, n), as_is(gram, n), product);
        scatter(size, product, first, count, slices->rotated);
    }
}

/* The usual ranks get a copy each, whose loops the compiler can unroll. */
__attribute__((flatten)) void MW_KERNEL(mw_solve_procrustes)(const mw_procrustes *slices,
                                                             size_t begin, size_t end, double *room)
{
    switch (slices->f.n_rows) {
    case 2:
        solve(2, slices, begin, end, room);
        break;
    case 3:
        solve(3, slices, begin, end, room);
        break;
    case 4:
        solve(4, slices, begin, end, room);
        break;
    case 5:
        solve(5, slices, begin, end, room);
        break;
    default:
        solve(slices->f.n_rows, slices, begin, end, room);
    }
}
