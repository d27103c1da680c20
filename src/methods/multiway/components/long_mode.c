#include "methods/multiway/components/long_mode.h"

#include "core/parallel.h"
#include "methods/multiway/components/level_scores.h"
#include "numeric/skinny.h"

#include <float.h>
#include <math.h>

enum {
    FEWEST_CELLS = 1U << 15,
    MOST_DIMENSIONS = 128,
    MOST_DIMENSIONS_AT_NEED = 1024,
    LEAST_SHORTENING_AT_NEED = 4,
    MOST_PATTERN_CELLS = 2048, /* variable projection holds a matrix of their square */
    LEVELS_PER_TILE = 256,
    MOST_BLOCKS = 32,
};

static const double LEAST_NOISE_SHARE = 1e-8;

/* The cells of the levels from `begin` to `end` - 1, a row for each, in `room`. */
static mw_matrix gather_levels(const mw_shortened *s, size_t begin, size_t end, mw_matrix room)
{
    const mw_around shape = mw_around_mode(s->whole->n_modes, s->whole->extent, s->mode);
    const mw_matrix tile = mw_rows(room, 0, end - begin);
    for (size_t b = 0; b < shape.before; b++) {
        const double *value = s->whole->values + (b * shape.extent + begin) * shape.after;
        for (size_t i = 0; i < tile.n_rows; i++)
            for (size_t a = 0; a < shape.after; a++)
                mw_row(tile, i)[b * shape.after + a] = *value++;
    }
    return tile;
}

static size_t levels_per_block(const mw_shortened *s)
{
    /* Each block has a Gram matrix of its own. */
    const size_t extent = s->whole->extent[s->mode], width = s->to_basis.n_rows;
    return MW_MAX(mw_count_blocks(extent, MOST_BLOCKS), MW_MIN(8 * width, extent / 2 + 1));
}

static mw_status add_to_gram(mw_run *run, void *argument, size_t begin, size_t end, double *gram)
{
    const mw_shortened *s = argument;
    const size_t width = s->to_basis.n_rows;
    mw_matrix room;
    MW_TRY(mw_scratch_matrix(run, LEVELS_PER_TILE, width, &room));
    for (size_t i = begin; i < end; i += LEVELS_PER_TILE) {
        const mw_matrix tile = gather_levels(s, i, MW_MIN(i + LEVELS_PER_TILE, end), room);
        mw_add_skinny(run, MW_AT_B, tile, tile, true, mw_matrix_view(gram, width, width));
    }
    return MW_OK;
}

/* With the levels as the rows of U S V', the short array holds S V', and U is the basis. */
static mw_status find_basis(mw_run *run, mw_shortened *s, size_t width)
{
    mw_matrix gram, axes;
    double *squares;
    MW_NEW(run, squares, width);
    MW_NEW(run, s->cells.values, width * width);
    MW_TRY(mw_scratch_matrix(run, width, width, &gram));
    MW_TRY(mw_scratch_matrix(run, width, width, &axes));
    MW_TRY(mw_scratch_matrix(run, width, width, &s->to_basis));
    MW_TRY(mw_parallel_sum(run, s->whole->extent[s->mode], levels_per_block(s), add_to_gram, s,
                           width * width, gram.values));
    MW_TRY(mw_symmetric_eigen(run, gram, squares, axes));
    s->cells.extent[s->mode] = width;
    const size_t after = mw_around_mode(s->cells.n_modes, s->cells.extent, s->mode).after;
    const double rounding = (double)width * DBL_EPSILON * squares[0];
    for (size_t r = 0; r < width && squares[r] > rounding; r++)
        for (size_t j = 0; j < width; j++) {
            const double length = sqrt(squares[r]), loading = mw_row(axes, r)[j];
            s->cells.values[(j / after * width + r) * after + j % after] = loading * length;
            mw_row(s->to_basis, j)[r] = loading / length;
        }
    mw_release(run, gram.values);
    mw_release(run, axes.values);
    return MW_OK;
}

/* By probabilistic principal components, whose shrinking keeps weak ones from wild guesses. */
static mw_status impute(mw_run *run, const mw_cells *x, int mode, size_t rank)
{
    const size_t mark = mw_mark(run);
    mw_matrix gram, axes, patterns;
    double *squares, total = 0;
    MW_TRY(mw_pairwise_gram(run, x, mode, &gram));
    for (size_t j = 0; j < gram.n_rows; j++)
        total += mw_row(gram, j)[j];
    MW_NEW(run, squares, rank);
    MW_TRY(mw_scratch_matrix(run, rank, gram.n_rows, &axes));
    MW_TRY(mw_scratch_matrix(run, gram.n_rows, rank, &patterns));
    MW_TRY(mw_symmetric_eigen(run, gram, squares, axes));
    mw_transpose(axes, patterns);
    double rest = total;
    for (size_t r = 0; r < rank; r++)
        rest -= squares[r];
    const double noise = fmax(fabs(rest), LEAST_NOISE_SHARE * total) / (double)(gram.n_rows - rank);
    for (size_t r = 0; r < rank; r++)
        mw_scale_column(patterns, r, sqrt(fmax(squares[r] / noise - 1, 0)));
    mw_level_sums unused;
    MW_TRY(mw_regress_levels(run, &(mw_level_regression){x, mode, patterns, 1, .imputes = true},
                             &unused));
    mw_rewind(run, mark);
    return MW_OK;
}

int mw_find_long_mode(const mw_cells *x, unsigned modes)
{
    const size_t size = mw_size_of_cells(x);
    for (int n = 0; n < x->n_modes && size >= FEWEST_CELLS; n++)
        if (mw_has_mode(modes, n) && size / x->extent[n] <= MOST_DIMENSIONS)
            return n;
    return -1;
}

int mw_find_fairly_long_mode(const mw_cells *x, unsigned modes)
{
    const size_t size = mw_size_of_cells(x);
    for (int n = 0; n < x->n_modes && size >= FEWEST_CELLS && !x->is_missing; n++)
        if (mw_has_mode(modes, n) && size / x->extent[n] <= MOST_DIMENSIONS_AT_NEED &&
            size / x->extent[n] * LEAST_SHORTENING_AT_NEED <= x->extent[n])
            return n;
    return -1;
}

mw_status mw_shorten_mode(mw_run *run, const mw_cells *x, int mode, mw_shortened *shortened)
{
    *shortened = (mw_shortened){.mode = mode, .cells = *x, .whole = x};
    return find_basis(run, shortened, mw_size_of_cells(x) / x->extent[mode]);
}

mw_status mw_shorten_long_mode(mw_run *run, const mw_cells *x, unsigned modes, size_t rank,
                               mw_shortened *shortened)
{
    *shortened = (mw_shortened){.mode = -1, .cells = *x, .whole = x};
    const int mode = mw_find_long_mode(x, modes);
    if (mode < 0)
        return MW_OK;
    const size_t width = mw_size_of_cells(x) / x->extent[mode];
    if (x->is_missing && (rank == 0 || rank >= width || rank * width > MOST_PATTERN_CELLS))
        return MW_OK;
    if (!x->is_missing)
        return mw_shorten_mode(run, x, mode, shortened);
    MW_TRY(impute(run, x, mode, rank));
    MW_TRY(mw_shorten_mode(run, x, mode, shortened));
    mw_cells *cells = &shortened->cells;
    cells->is_missing = NULL;
    cells->n_missing = 0;
    cells->total_ss = mw_dot(cells->values, cells->values, width * width);
    return MW_OK;
}

typedef struct lengthening {
    const mw_shortened *shortened;
    mw_matrix weights, factor;
} lengthening;

static mw_status lengthen_levels(mw_run *run, void *argument, size_t begin, size_t end)
{
    const lengthening *l = argument;
    mw_matrix room;
    MW_TRY(mw_scratch_matrix(run, LEVELS_PER_TILE, l->weights.n_rows, &room));
    for (size_t i = begin; i < end; i += LEVELS_PER_TILE) {
        const size_t stop = MW_MIN(i + LEVELS_PER_TILE, end);
        mw_multiply_skinny(run, MW_A_B, gather_levels(l->shortened, i, stop, room), l->weights,
                           mw_rows(l->factor, i, stop));
    }
    return MW_OK;
}

mw_status mw_lengthen_factor(mw_run *run, const mw_shortened *shortened, mw_matrix on_basis,
                             mw_matrix factor)
{
    lengthening l = {.shortened = shortened, .factor = factor};
    MW_TRY(mw_scratch_matrix(run, on_basis.n_rows, on_basis.n_columns, &l.weights));
    mw_multiply(MW_A_B, shortened->to_basis, on_basis, l.weights);
    return mw_parallel_for(run, factor.n_rows, levels_per_block(shortened), lengthen_levels, &l);
}
