#include "methods/prediction/fm/sweep.h"
#include "methods/prediction/fm/score.h"

#include <math.h>

enum { STRIP = 8 };

/* Asks, a step earlier each, for a row's factors, for its features, and for where those start. */
MW_FM_INLINE void prefetch_entry(const mw_fm_chain *chain, const mw_fm_design *rows,
                                 const mw_fm_model *model, size_t entry)
{
    const size_t near = (size_t)chain->entry_row[entry + MW_FM_LOOK_AHEAD];
    const size_t far = (size_t)chain->entry_row[entry + (size_t)3 * MW_FM_LOOK_AHEAD];
    __builtin_prefetch(rows->targets + far);
    if (chain->row_scales)
        __builtin_prefetch(chain->row_scales + far);
    if (chain->sums) {
        __builtin_prefetch(chain->scores + far);
        __builtin_prefetch(chain->sums + far * model->width);
        return;
    }
    mw_fm_prefetch_row(model, mw_fm_row_at(rows, near));
    __builtin_prefetch(rows->features + mw_fm_row_start(rows, far));
    if (rows->start)
        __builtin_prefetch(rows->start + chain->entry_row[entry + MW_FM_SPARE_ENTRIES]);
}

/* A row of [Z e] for each entry of the span. */
MW_FM_INLINE void fill_tile(const mw_fm_chain *chain, const mw_fm_design *rows,
                            const mw_fm_model *model, mw_fm_span span, float *z)
{
    const float *own = mw_fm_factors_of(model, span.feature);
    const size_t side = mw_fm_side(model->rank);
    for (size_t entry = span.begin; entry < span.end; entry++, z += side) {
        prefetch_entry(chain, rows, model, entry);
        const size_t i = (size_t)chain->entry_row[entry];
        const float x = rows->values ? chain->entry_value[entry] : 1.0F;
        const float scale = chain->row_scales ? chain->row_scales[i] : 1.0F;
        const float *sum = chain->sums ? chain->sums + i * model->width : z;
        const float score =
            chain->sums ? chain->scores[i] : mw_fm_score_row(model, mw_fm_row_at(rows, i), z);
        for (size_t f = 0; f < model->width; f += MW_FM_OCTET)
            MW_FM_OCTET_AT(z + f) =
                (MW_FM_OCTET_AT(sum + f) - MW_FM_OCTET_AT(own + f) * x) * (x * scale);
        z[model->rank] = x * scale;
        z[model->rank + 1] = (rows->targets[i] - model->bias - score) * scale;
    }
}

typedef struct tile_view {
    const float *rows;
    size_t n_rows, side;
    bool is_first;
} tile_view;

/* One vector's width of `height` rows of the square, summed in registers. */
MW_FM_INLINE void add_strip(tile_view tile, size_t top, size_t height, size_t column,
                            float *products)
{
    mw_floats sums[STRIP + 2] = {0};
    const float *left = tile.rows + top, *right = tile.rows + column;
    for (size_t i = 0; i < tile.n_rows; i++, left += tile.side, right += tile.side) {
        const mw_floats across = *(const mw_floats *)right;
#pragma GCC unroll 10
        for (size_t r = 0; r < height; r++)
            sums[r] += across * left[r];
    }
#pragma GCC unroll 10
    for (size_t r = 0; r < height; r++) {
        mw_floats *total = (mw_floats *)(products + (top + r) * tile.side + column);
        if (!tile.is_first)
            sums[r] += *total;
        *total = sums[r];
    }
}

/* The two rows beyond the rank join the last strip where they would otherwise need one more. */
static __attribute__((noinline)) void add_tile(size_t rank, tile_view tile, float *products)
{
    for (size_t column = 0; column <= rank; column += MW_FLOAT_LANES) {
        size_t top = column / STRIP * STRIP;
        for (; top + STRIP < rank; top += STRIP)
            add_strip(tile, top, STRIP, column, products);
        if (top == rank)
            add_strip(tile, top, 2, column, products);
        else if (rank + 2 <= top + STRIP)
            add_strip(tile, top, STRIP, column, products);
        else
            add_strip(tile, top, STRIP + 2, column, products);
    }
}

void MW_KERNEL(mw_fm_sum_products)(const mw_fm_chain *chain, mw_fm_span span, float *tile,
                                   float *products)
{
    mw_fm_chain own = *chain;
    for (size_t begin = span.begin; begin < span.end; begin += MW_FM_TILE_ROWS) {
        const mw_fm_span part = {span.feature, begin, MW_MIN(begin + MW_FM_TILE_ROWS, span.end)};
        MW_FM_SPECIALISE(own.rows, own.model, fill_tile(&own, &own.rows, &own.model, part, tile));
        const tile_view filled = {tile, part.end - begin, mw_fm_side(own.model.rank),
                                  begin == span.begin};
        add_tile(own.model.rank, filled, products);
    }
}

/* Below, each lane of a vector belongs to another feature, and triangles are packed by rows. */
static inline mw_floats *triangle_row(mw_floats *triangle, size_t i)
{
    return triangle + i * (i + 1) / 2;
}

/* Spare lanes repeat the last square. */
static void gather_squares(size_t rank, size_t count, const float *products, mw_floats *triangle)
{
    const size_t side = mw_fm_side(rank);
    const float *squares[MW_FLOAT_LANES];
    for (size_t lane = 0; lane < MW_FLOAT_LANES; lane++)
        squares[lane] = products + MW_MIN(lane, count - 1) * side * side;
    for (size_t i = 0; i < rank + 2; i++)
        for (size_t lane = 0; lane < MW_FLOAT_LANES; lane++)
            for (size_t j = 0; j <= MW_MIN(i, rank); j++)
                triangle_row(triangle, i)[j][lane] = squares[lane][i * side + j];
}

/* Cholesky, with the diagonal inverted; row n becomes L^-1 b. The damping outweighs the rounding of
 * single precision. It shortens the step in directions that the data say nothing about, but since
 * the system is for a change, it does not move the mean. */
static void factorise(size_t n, mw_floats *triangle)
{
    const float damping = 1e-6F;
    for (size_t j = 0; j < n; j++) {
        mw_floats *pivot_row = triangle_row(triangle, j);
        const mw_floats least = pivot_row[j] * damping;
        for (size_t i = j; i <= n; i++) {
            mw_floats *row = triangle_row(triangle, i);
            mw_floats rest = row[j];
            for (size_t p = 0; p < j; p++)
                rest -= row[p] * pivot_row[p];
            row[j] = rest;
        }
        mw_floats inverse = pivot_row[j] + least;
        for (size_t lane = 0; lane < MW_FLOAT_LANES; lane++)
            inverse[lane] = 1 / sqrtf(MW_MAX(inverse[lane], least[lane]));
        pivot_row[j] = inverse;
        for (size_t i = j + 1; i <= n; i++)
            triangle_row(triangle, i)[j] *= inverse;
    }
}

static void solve_lanes(size_t rank, size_t count, const float *products, float *changes,
                        mw_floats *triangle)
{
    const size_t n = rank + 1;
    gather_squares(rank, count, products, triangle);
    factorise(n, triangle);
    mw_floats *solution = triangle_row(triangle, n);
    for (size_t lane = 0; lane < count; lane++)
        for (size_t j = 0; j < n; j++)
            solution[j][lane] += changes[lane * n + j];
    for (size_t i = n; i-- > 0;) {
        const mw_floats *row = triangle_row(triangle, i);
        const mw_floats solved = solution[i] * row[i];
        solution[i] = solved;
        for (size_t j = 0; j < i; j++)
            solution[j] -= row[j] * solved;
    }
    for (size_t lane = 0; lane < count; lane++)
        for (size_t j = 0; j < n; j++)
            changes[lane * n + j] = solution[j][lane];
}

void MW_KERNEL(mw_fm_solve_blocks)(size_t rank, size_t count, const float *products, float *changes,
                                   float *room)
{
    const size_t side = mw_fm_side(rank);
    for (size_t first = 0; first < count; first += MW_FLOAT_LANES)
        solve_lanes(rank, MW_MIN(MW_FLOAT_LANES, count - first), products + first * side * side,
                    changes + first * (rank + 1), (mw_floats *)room);
}

MW_FM_INLINE void update_rows(const mw_fm_chain *chain, const mw_fm_model *model, mw_fm_span span,
                              const float *factor_change, float weight_change)
{
    const float *own = mw_fm_factors_of(model, span.feature);
    for (size_t entry = span.begin; entry < span.end; entry++) {
        const size_t i = (size_t)chain->entry_row[entry];
        const float x = chain->entry_value ? chain->entry_value[entry] : 1.0F;
        float *sum = chain->sums + i * model->width;
        mw_fm_octet gain = {0};
        for (size_t f = 0; f < model->width; f += MW_FM_OCTET) {
            const mw_fm_octet step = MW_FM_OCTET_AT(factor_change + f) * x;
            gain += step * (MW_FM_OCTET_AT(sum + f) - MW_FM_OCTET_AT(own + f) * x);
            MW_FM_OCTET_AT(sum + f) += step;
        }
        chain->scores[i] += mw_fm_total(&gain) + weight_change * x;
    }
}

void MW_KERNEL(mw_fm_update_rows)(const mw_fm_chain *chain, mw_fm_span span, const float *change)
{
    mw_fm_model model = chain->model;
    float padded[MW_FM_MAX_RANK];
    for (size_t f = 0; f < model.width; f++)
        padded[f] = f < model.rank ? change[f] : 0;
    MW_FM_SPECIALISE_WIDTH(model, update_rows(chain, &model, span, padded, change[model.rank]));
}
