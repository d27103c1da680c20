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

/* Adds to `tile` the matrix's rows from `first` on, times the panel. */
static inline void multiply_tile(mw_float_matrix matrix, size_t first, panel_row *panel,
                                 panel_row tile[TILE_ROWS])
{
    for (size_t d = 0; d < matrix.n_columns; d++)
        for (size_t k = 0; k < TILE_ROWS; k++)
            for (size_t v = 0; v < PANEL_VECTORS; v++)
                tile[k][v] += mw_float_row(matrix, tile_row(matrix, first, k))[d] * panel[d][v];
}

static void project_panel(mw_float_matrix projection, panel_row *panel, panel_row *projected)
{
    for (size_t first = 0; first < projection.n_rows; first += TILE_ROWS) {
        panel_row tile[TILE_ROWS];
        for (size_t k = 0; k < TILE_ROWS; k++)
            for (size_t v = 0; v < PANEL_VECTORS; v++)
                tile[k][v] = (mw_floats){0};
        multiply_tile(projection, first, panel, tile);
        for (size_t k = 0; k < TILE_ROWS; k++)
            for (size_t v = 0; v < PANEL_VECTORS; v++)
                projected[tile_row(projection, first, k)][v] = tile[k][v];
    }
}

static inline void keep_better(mw_floats score, int32_t node, mw_floats *best, mw_int32s *winner)
{
    const mw_int32s better = score > *best;
    *winner = (better & node) | (~better & *winner);
    *best = (mw_floats)((better & (mw_int32s)score) | (~better & (mw_int32s)*best));
}

static leaders search_panel(mw_float_matrix vectors, const float *offsets, panel_row *panel)
{
    leaders best = {0};
    for (size_t v = 0; v < PANEL_VECTORS; v++)
        best.score[v] -= INFINITY;
    for (size_t first = 0; first < vectors.n_rows; first += TILE_ROWS) {
        panel_row scores[TILE_ROWS];
        for (size_t k = 0; k < TILE_ROWS; k++)
            for (size_t v = 0; v < PANEL_VECTORS; v++)
                scores[k][v] = offsets[tile_row(vectors, first, k)] - (mw_floats){0};
        multiply_tile(vectors, first, panel, scores);
        for (size_t v = 0; v < PANEL_VECTORS; v++)
            for (size_t k = 0; k < TILE_ROWS; k++)
                keep_better(scores[k][v], (int32_t)tile_row(vectors, first, k), &best.score[v],
                            &best.node[v]);
    }
    return best;
}

void MW_KERNEL(mw_tsom_search)(mw_float_matrix points, const mw_float_matrix *projection,
                               mw_float_matrix vectors, const float *offsets, float *room,
                               int32_t *winners)
{
    panel_row *panel = (panel_row *)room;
    panel_row *projected = projection ? panel + points.n_columns : panel;
    const size_t n_pieces = projection ? points.n_columns / projection->n_columns : 0;
    for (size_t first = 0; first < points.n_rows; first += PANEL_POINTS) {
        fill_panel(points, first, panel);
        for (size_t piece = 0; piece < n_pieces; piece++)
            project_panel(*projection, panel + piece * projection->n_columns,
                          projected + piece * projection->n_rows);
        const leaders best = search_panel(vectors, offsets, projected);
        memcpy(winners + first, best.node,
               MW_MIN((size_t)PANEL_POINTS, points.n_rows - first) * sizeof *winners);
    }
}
