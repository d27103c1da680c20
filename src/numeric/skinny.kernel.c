/* A tile of C stays in registers while elements of A are broadcast against rows of B. Whichever
 * operand is large is read once, where it lies, and fetched ahead of its use. */
#include "numeric/skinny.h"

#include "numeric/vector_math.h"

enum {
    LANES = MW_DOUBLE_LANES,
    LINE = 8, /* doubles in a cache line */
    MOST_VECTORS = 3,
    MOST_ROWS = MW_VECTOR_BYTES == 64 ? 8 : 4, /* as the registers allow */
    PANEL = MOST_VECTORS * LANES,
    /* Terms added to a tile at a time: few if each lies in another row of the large operand. */
    TERMS_ALONG_ROWS = 4096,
    TERMS_ACROSS_ROWS = 32,
    TINY = 64,      /* vectors to add, which take less time than laying out tiles */
    SMALL = 4096,   /* an operand that the first cache holds */
    BAND = 24 * 32, /* of C's long side, to stay in cache between those visits */
};

typedef struct block {
    const double *a, *b;
    double *c;
    size_t n_rows, n_columns, n_terms;
    size_t a_row, a_term, b_term, c_row; /* strides */
    bool adds;
    /* Each term fetches the next `n_ahead` lines, which are no more than its vectors. */
    const double *ahead;
    size_t n_ahead;
} block;

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define UNROLLED_FOR(i, count) _Pragma("GCC unroll 8") for (size_t i = 0; (i) < (count); (i)++)

/* The last vector has `n_last` lanes. Rows beyond the block's repeat its last one. */
ALWAYS_INLINE void multiply_tile(const block *t, const size_t height, const size_t n_vectors,
                                 size_t n_last)
{
    const double *a[MOST_ROWS];
    mw_doubles sums[MOST_ROWS][MOST_VECTORS];
    size_t n_lanes[MOST_VECTORS];
    UNROLLED_FOR (v, n_vectors)
        n_lanes[v] = v + 1 < n_vectors ? LANES : n_last;
    UNROLLED_FOR (i, height) {
        const size_t row = MW_MIN(i, t->n_rows - 1);
        a[i] = t->a + row * t->a_row;
        UNROLLED_FOR (v, n_vectors)
            sums[i][v] = t->adds ? mw_load_lanes(t->c + row * t->c_row + v * LANES, n_lanes[v], 0)
                                 : mw_spread(0);
    }
    for (size_t k = 0; k < t->n_terms; k++) {
        mw_doubles b[MOST_VECTORS];
        UNROLLED_FOR (v, n_vectors)
            b[v] = mw_load_lanes(t->b + k * t->b_term + v * LANES, n_lanes[v], 0);
        UNROLLED_FOR (v, n_vectors)
            __builtin_prefetch(t->ahead + (k * t->n_ahead + MW_MIN(v, t->n_ahead - 1)) * LINE);
        UNROLLED_FOR (i, height)
            UNROLLED_FOR (v, n_vectors)
                sums[i][v] += a[i][k * t->a_term] * b[v];
    }
    UNROLLED_FOR (i, height) {
        if (i >= t->n_rows)
            break;
        UNROLLED_FOR (v, n_vectors)
            mw_store_lanes(t->c + i * t->c_row + v * LANES, n_lanes[v], sums[i][v]);
    }
}

ALWAYS_INLINE void multiply_rows(const block *t, const size_t height)
{
    if (t->n_columns > 2 * LANES)
        multiply_tile(t, height, 3, t->n_columns - 2 * LANES);
    else if (t->n_columns > LANES)
        multiply_tile(t, height, 2, t->n_columns - LANES);
    else
        multiply_tile(t, height, 1, t->n_columns);
}

/* Walks the large operand's next block in the order of its addresses, which memory serves several
 * times faster than the order of the tiles. */
typedef struct scout {
    const double *row;
    size_t stride, n_lines, line; /* in a row */
} scout;

static scout scout_next(const double *start, size_t n_rows, size_t width, size_t stride)
{
    const size_t n_lines = stride == width ? SIZE_MAX : (width + LINE - 1) / LINE;
    return (scout){start + n_rows * stride, stride, n_lines};
}

ALWAYS_INLINE void multiply_at(const block *whole, size_t i, size_t j, scout *ahead)
{
    block tile = *whole;
    tile.a += i * tile.a_row;
    tile.b += j;
    tile.c += i * tile.c_row + j;
    tile.n_rows -= i;
    tile.n_columns = MW_MIN(tile.n_columns - j, PANEL);
    tile.ahead = ahead->row + ahead->line * LINE;
    ahead->line += tile.n_terms * tile.n_ahead;
    if (ahead->line >= ahead->n_lines) {
        ahead->row += ahead->stride;
        ahead->line = 0;
    }
    if (tile.n_rows > MOST_ROWS / 2)
        multiply_rows(&tile, MOST_ROWS);
    else
        multiply_rows(&tile, MOST_ROWS / 2);
}

static void multiply_along_b(block *whole)
{
    scout ahead = scout_next(whole->b, whole->n_terms, whole->n_columns, whole->b_term);
    const size_t n_tiles = (whole->n_rows + MOST_ROWS - 1) / MOST_ROWS;
    whole->n_ahead = (PANEL + n_tiles * LINE - 1) / (n_tiles * LINE);
    for (size_t j = 0; j < whole->n_columns; j += PANEL)
        for (size_t i = 0; i < whole->n_rows; i += MOST_ROWS)
            multiply_at(whole, i, j, &ahead);
}

static void multiply_along_a(block *whole, bool transposed)
{
    scout ahead = transposed ? scout_next(whole->a, whole->n_terms, whole->n_rows, whole->a_term)
                             : scout_next(whole->a, 2 * MOST_ROWS, whole->n_terms, whole->a_row);
    whole->n_ahead = 1;
    for (size_t i = 0; i < whole->n_rows; i += MOST_ROWS)
        for (size_t j = 0; j < whole->n_columns; j += PANEL) {
            scout same = ahead;
            multiply_at(whole, i, j, j + PANEL < whole->n_columns ? &same : &ahead);
        }
}

static __attribute__((noinline)) void multiply_by_tiles(mw_product form, mw_matrix a, mw_matrix b,
                                                        bool adds, mw_matrix c)
{
    const bool transposed = form == MW_AT_B, streams_b = c.n_columns > MW_MAX(c.n_rows, MW_SKINNY);
    const bool is_small = b.n_rows * MW_MAX(c.n_rows, c.n_columns) <= SMALL;
    const size_t terms =
        (transposed || streams_b) && !is_small ? TERMS_ACROSS_ROWS : TERMS_ALONG_ROWS;
    block part = {.a_row = transposed ? 1 : a.stride,
                  .a_term = transposed ? a.stride : 1,
                  .b_term = b.stride,
                  .c_row = c.stride};
    for (size_t i = 0; i < c.n_rows; i += BAND)
        for (size_t j = 0; j < c.n_columns; j += BAND)
            for (size_t k = 0; k == 0 || k < b.n_rows; k += terms) {
                part.a = a.values + i * part.a_row + k * part.a_term;
                part.b = mw_row(b, k) + j;
                part.c = mw_row(c, i) + j;
                part.n_rows = MW_MIN(c.n_rows - i, BAND);
                part.n_columns = MW_MIN(c.n_columns - j, BAND);
                part.n_terms = MW_MIN(b.n_rows - k, terms);
                part.adds = adds || k > 0;
                if (streams_b)
                    multiply_along_b(&part);
                else
                    multiply_along_a(&part, transposed);
            }
}

void MW_KERNEL(mw_skinny_product)(mw_product form, mw_matrix a, mw_matrix b, bool adds, mw_matrix c)
{
    if (c.n_columns > LANES || c.n_rows * b.n_rows > TINY) {
        multiply_by_tiles(form, a, b, adds, c);
        return;
    }
    const size_t a_row = form == MW_AT_B ? 1 : a.stride, a_term = form == MW_AT_B ? a.stride : 1;
    for (size_t i = 0; i < c.n_rows; i++) {
        mw_doubles sum = adds ? mw_load_lanes(mw_row(c, i), c.n_columns, 0) : mw_spread(0);
        for (size_t k = 0; k < b.n_rows; k++)
            sum += a.values[i * a_row + k * a_term] * mw_load_lanes(mw_row(b, k), c.n_columns, 0);
        mw_store_lanes(mw_row(c, i), c.n_columns, sum);
    }
}
