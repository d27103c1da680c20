/* Finding winners, where most of the time goes. Each lane of a register holds one point, so a panel
 * of points is projected and scored within the cache, and scores are compared as they are made. */
#include "methods/multiway/tsom/kernels.h"

#include <math.h>
#include <string.h>

/* A tile's products fill three quarters of the registers. */
enum {
    LANES = MW_FLOAT_LANES,
    TILE_ROWS = 6,
    PANEL_VECTORS = LANES == 16 ? 4 : 2,
    PANEL_POINTS = PANEL_VECTORS * LANES,
};

/* The lanes of two registers from `at` on, taken in turn. */
#define TWO_PAIRS(at) (at), (at) + LANES, (at) + 1, (at) + 1 + LANES
#if MW_VECTOR_BYTES == 64
#define INTERLEAVE(at) TWO_PAIRS(at), TWO_PAIRS((at) + 2), TWO_PAIRS((at) + 4), TWO_PAIRS((at) + 6)
#elif MW_VECTOR_BYTES == 32
#define INTERLEAVE(at) TWO_PAIRS(at), TWO_PAIRS((at) + 2)
#else
#define INTERLEAVE(at) TWO_PAIRS(at)
#endif

/* One value for each point of a panel. */
typedef mw_floats panel_row[PANEL_VECTORS];

typedef struct leaders {
    panel_row score;
    mw_int32s node[PANEL_VECTORS];
} leaders;

/* Each round interleaves the first half of the rows with the second. */
static inline void transpose_square(mw_floats rows[LANES])
{
    for (int round = 1; round < LANES; round *= 2) {
        mw_floats mixed[LANES];
        for (size_t i = 0; i < LANES / 2; i++) {
            mixed[2 * i] = __builtin_shufflevector(rows[i], rows[i + LANES / 2], INTERLEAVE(0));
            mixed[2 * i + 1] =
                __builtin_shufflevector(rows[i], rows[i + LANES / 2], INTERLEAVE(LANES / 2));
        }
        for (size_t i = 0; i < LANES; i++)
            rows[i] = mixed[i];
    }
}

static void fill_panel_quickly(const float *points, size_t width, panel_row *panel)
{
    for (size_t v = 0; v < PANEL_VECTORS; v++, points += LANES * width)
        for (size_t next = 0; next < width; next += LANES) {
            const size_t d = MW_MIN(next, width - LANES); /* the last square may overlap */
            mw_floats square[LANES];
            for (size_t i = 0; i < LANES; i++)
                square[i] = *(const mw_floats *)(points + i * width + d);
            transpose_square(square);
            for (size_t i = 0; i < LANES; i++)
                panel[d + i][v] = square[i];
        }
}

/* Transposes the points from `first` on, repeating the last if they run out. */
static void fill_panel(mw_float_matrix points, size_t first, panel_row *panel)
{
    if (points.n_columns >= LANES && first + PANEL_POINTS <= points.n_rows) {
        fill_panel_quickly(mw_float_row(points, first), points.n_columns, panel);
        return;
    }
    for (size_t i = 0; i < PANEL_POINTS; i++) {
        const float *point = mw_float_row(points, MW_MIN(first + i, points.n_rows - 1));
        for (size_t d = 0; d < points.n_columns; d++)
            ((float *)panel[d])[i] = point[d];
    }
}

/* A tile that overhangs the matrix repeats its last row. */
static inline size_t tile_row(mw_float_matrix matrix, size_t first, size_t k)
{
    return MW_MIN(first + k, matrix.n_rows - 1);
}

/* Adds to `tile` the matrix's rows from `first` on, times every `step`th row of the panel. */
static inline void multiply_tile(mw_float_matrix matrix, size_t first, panel_row *panel,
                                 size_t step, panel_row tile[TILE_ROWS])
{
    for (size_t d = 0; d < matrix.n_columns; d++)
        for (size_t k = 0; k < TILE_ROWS; k++)
            for (size_t v = 0; v < PANEL_VECTORS; v++)
                tile[k][v] +=
                    mw_float_row(matrix, tile_row(matrix, first, k))[d] * panel[d * step][v];
}

static __attribute__((noinline)) void project_panel(mw_float_matrix projection, panel_row *panel,
                                                    size_t step, panel_row *projected)
{
    for (size_t first = 0; first < projection.n_rows; first += TILE_ROWS) {
        panel_row tile[TILE_ROWS];
        for (size_t k = 0; k < TILE_ROWS; k++)
            for (size_t v = 0; v < PANEL_VECTORS; v++)
                tile[k][v] = (mw_floats){0};
        multiply_tile(projection, first, panel, step, tile);
        for (size_t k = 0; k < TILE_ROWS; k++)
            for (size_t v = 0; v < PANEL_VECTORS; v++)
                projected[tile_row(projection, first, k) * step][v] = tile[k][v];
    }
}

static inline void keep_better(mw_floats score, int32_t node, mw_floats *best, mw_int32s *winner)
{
    const mw_int32s better = score > *best;
    *winner = (better & node) | (~better & *winner);
    *best = (mw_floats)((better & (mw_int32s)score) | (~better & (mw_int32s)*best));
}

static __attribute__((noinline)) leaders search_panel(mw_float_matrix vectors, const float *offsets,
                                                      panel_row *panel)
{
    leaders best = {0};
    for (size_t v = 0; v < PANEL_VECTORS; v++)
        best.score[v] -= INFINITY;
    for (size_t first = 0; first < vectors.n_rows; first += TILE_ROWS) {
        panel_row scores[TILE_ROWS];
        for (size_t k = 0; k < TILE_ROWS; k++)
            for (size_t v = 0; v < PANEL_VECTORS; v++)
                scores[k][v] = offsets[tile_row(vectors, first, k)] - (mw_floats){0};
        multiply_tile(vectors, first, panel, 1, scores);
        for (size_t v = 0; v < PANEL_VECTORS; v++)
            for (size_t k = 0; k < TILE_ROWS; k++)
                keep_better(scores[k][v], (int32_t)tile_row(vectors, first, k), &best.score[v],
                            &best.node[v]);
    }
    return best;
}

/* Multiplies along each mode in turn, from one half of `room` into the other. */
static panel_row *project_modes(const mw_tsom_cube *data, const mw_float_matrix *factors,
                                panel_row *room, size_t half)
{
    panel_row *from = room, *to = room + half;
    size_t before = data->n_planes;
    for (int mode = 1; mode < data->n_modes; mode++) {
        const mw_float_matrix factor = factors[mode];
        const size_t after = mw_tsom_cells_after(data, mode);
        for (size_t b = 0; b < before; b++)
            for (size_t a = 0; a < after; a++)
                project_panel(factor, from + b * factor.n_columns * after + a, after,
                              to + b * factor.n_rows * after + a);
        before *= factor.n_rows;
        panel_row *const done = to;
        to = from;
        from = done;
    }
    return from;
}

void MW_KERNEL(mw_tsom_search)(const mw_tsom_cube *data, const mw_float_matrix *factors,
                               mw_float_matrix vectors, const float *offsets, float *room,
                               int32_t *winners)
{
    const mw_float_matrix points = mw_tsom_rows(data);
    const size_t longest = MW_MAX(points.n_columns, vectors.n_columns);
    panel_row *panel = (panel_row *)room;
    for (size_t first = 0; first < points.n_rows; first += PANEL_POINTS) {
        fill_panel(points, first, panel);
        const leaders best = search_panel(
            vectors, offsets, factors ? project_modes(data, factors, panel, longest) : panel);
        memcpy(winners + first, best.node,
               MW_MIN((size_t)PANEL_POINTS, points.n_rows - first) * sizeof *winners);
    }
}
