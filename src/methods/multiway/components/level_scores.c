#include "methods/multiway/components/level_scores.h"

#include "core/parallel.h"
#include "numeric/nonnegative.h"
#include "numeric/skinny.h"

enum { LEVELS_PER_TILE = 48, LEAST_BLOCK_CELLS = 1U << 15, MOST_BLOCKS = 32 };

static size_t levels_per_block(const mw_cells *x, int mode)
{
    const size_t n_blocks = MW_MIN(mw_size_of_cells(x) / LEAST_BLOCK_CELLS + 1, MOST_BLOCKS);
    return mw_count_blocks(x->extent[mode], n_blocks * LEVELS_PER_TILE) * LEVELS_PER_TILE;
}

/* Some levels, a column for each. The scores lie below the residuals. */
typedef struct tile {
    mw_matrix values, ones, pairs, residuals, scores;
} tile;

static tile lay_out_tile(mw_matrix room, size_t n_levels, size_t width, size_t rank)
{
    const mw_matrix all = mw_columns(room, 0, n_levels);
    return (tile){mw_rows(all, 0, width), mw_rows(all, width, 2 * width),
                  mw_rows(all, 3 * width + rank, all.n_rows), mw_rows(all, 2 * width, 3 * width),
                  mw_rows(all, 3 * width, 3 * width + rank)};
}

static void impute(const mw_cells *x, int mode, size_t first, mw_matrix fitted)
{
    const mw_around shape = mw_around_mode(x->n_modes, x->extent, mode);
    for (size_t b = 0; b < shape.before; b++) {
        size_t cell = (b * shape.extent + first) * shape.after;
        for (size_t i = 0; i < fitted.n_columns; i++)
            for (size_t a = 0; a < shape.after; a++, cell++) {
                const double choices[] = {x->values[cell], mw_row(fitted, b * shape.after + a)[i]};
                x->values[cell] = choices[x->is_missing[cell]];
            }
    }
}

typedef struct pass {
    const mw_level_regression *regression;
    mw_matrix pairs; /* of the patterns' columns */
} pass;

/* `sums` are the pull, the Gram matrix and the loss. */
static mw_status regress_block(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    const pass *p = argument;
    const mw_level_regression *r = p->regression;
    const size_t width = r->patterns.n_rows, rank = r->patterns.n_columns;
    mw_matrix room, own_rows;
    MW_TRY(mw_scratch_matrix(run, 3 * width + rank + p->pairs.n_columns, LEVELS_PER_TILE, &room));
    MW_TRY(mw_scratch_matrix(run, LEVELS_PER_TILE, rank, &own_rows));
    for (size_t i = begin; i < end; i += LEVELS_PER_TILE) {
        const size_t count = MW_MIN(LEVELS_PER_TILE, end - i);
        const tile t = lay_out_tile(room, count, width, rank);
        const mw_matrix rows =
            r->scores.values ? mw_rows(r->scores, i, i + count) : mw_rows(own_rows, 0, count);
        MW_DISPATCH(run, mw_gather_observed)(r->x, r->mode, i, t.values, t.ones);
        mw_multiply_skinny(run, MW_AT_B, p->pairs, t.ones, t.pairs);
        mw_multiply_skinny(run, MW_AT_B, r->patterns, t.values, t.scores);
        MW_DISPATCH(run, mw_solve_columns)(t.pairs, r->ridge, t.scores);
        mw_multiply_skinny(run, MW_A_B, r->patterns, t.scores, t.residuals);
        if (r->imputes)
            impute(r->x, r->mode, i, t.residuals);
        sums[(width + rank) * rank] +=
            MW_DISPATCH(run, mw_observed_residuals)(t.values, t.ones, t.residuals);
        mw_transpose(t.scores, rows);
        mw_add_skinny(run, MW_A_B, mw_rows(t.residuals, 0, width + rank), rows, true,
                      mw_matrix_view(sums, width + rank, rank));
    }
    return MW_OK;
}

mw_status mw_regress_levels(mw_run *run, const mw_level_regression *regression, mw_level_sums *sums)
{
    const size_t width = regression->patterns.n_rows, rank = regression->patterns.n_columns;
    pass p = {regression};
    mw_matrix all;
    MW_TRY(mw_scratch_matrix(run, width + rank + 1, rank, &all));
    MW_TRY(mw_scratch_matrix(run, width, mw_count_pairs(rank), &p.pairs));
    mw_multiply_pairs(regression->patterns, p.pairs);
    MW_TRY(mw_parallel_sum(run, regression->x->extent[regression->mode],
                           levels_per_block(regression->x, regression->mode), regress_block, &p,
                           all.n_rows * rank, all.values));
    *sums = (mw_level_sums){*mw_row(all, width + rank), mw_rows(all, 0, width),
                            mw_rows(all, width, width + rank)};
    return MW_OK;
}

typedef struct systems {
    bool nonnegative;
    mw_matrix pairs, cross, x;
} systems;

/* A singular system, or one whose constraints bind, is solved again by itself. */
static mw_status take_solution(mw_run *run, const systems *s, size_t level, mw_matrix solution,
                               mw_matrix gram)
{
    const mw_matrix x = mw_rows(s->x, level, level + 1);
    bool is_plain = true;
    for (size_t r = 0; r < solution.n_rows; r++)
        is_plain &= s->nonnegative ? *mw_row(solution, r) > 0 : *mw_row(solution, r) != 0;
    if (is_plain) {
        for (size_t r = 0; r < solution.n_rows; r++)
            x.values[r] = *mw_row(solution, r);
        return MW_OK;
    }
    mw_unpack_pairs(mw_row(s->pairs, level), gram);
    return mw_solve_normal_equations(run, s->nonnegative, gram, mw_rows(s->cross, level, level + 1),
                                     x);
}

static mw_status solve_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    const systems *s = argument;
    const size_t rank = s->x.n_columns;
    mw_matrix room, gram;
    MW_TRY(mw_scratch_matrix(run, rank + s->pairs.n_columns, MW_MIN(LEVELS_PER_TILE, end), &room));
    MW_TRY(mw_scratch_matrix(run, rank, rank, &gram));
    for (size_t first = begin; first < end; first += LEVELS_PER_TILE) {
        const size_t count = MW_MIN(LEVELS_PER_TILE, end - first);
        const tile t = lay_out_tile(room, count, 0, rank);
        mw_transpose(mw_rows(s->pairs, first, first + count), t.pairs);
        mw_transpose(mw_rows(s->cross, first, first + count), t.scores);
        MW_DISPATCH(run, mw_solve_columns)(t.pairs, 0, t.scores);
        for (size_t i = 0; i < count; i++)
            MW_TRY(take_solution(run, s, first + i, mw_columns(t.scores, i, i + 1), gram));
    }
    return MW_OK;
}

mw_status mw_solve_levels(mw_run *run, bool nonnegative, mw_matrix pairs, mw_matrix cross,
                          mw_matrix x)
{
    const size_t n_tiles = mw_count_blocks(LEAST_BLOCK_CELLS, LEVELS_PER_TILE * pairs.n_columns);
    return mw_parallel_for(run, x.n_rows, n_tiles * LEVELS_PER_TILE, solve_block,
                           &(systems){nonnegative, pairs, cross, x});
}

/* `sums` are the products of the values, and then those of the 1s. */
static mw_status add_to_grams(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    const mw_level_regression *r = argument;
    const size_t width = mw_size_of_cells(r->x) / r->x->extent[r->mode];
    mw_matrix room;
    MW_TRY(mw_scratch_matrix(run, 3 * width, LEVELS_PER_TILE, &room));
    for (size_t i = begin; i < end; i += LEVELS_PER_TILE) {
        const tile t = lay_out_tile(room, MW_MIN(LEVELS_PER_TILE, end - i), width, 0);
        MW_DISPATCH(run, mw_gather_observed)(r->x, r->mode, i, t.values, t.ones);
        mw_multiply_add(MW_A_BT, 1, t.values, t.values, 1, mw_matrix_view(sums, width, width));
        mw_multiply_add(MW_A_BT, 1, t.ones, t.ones, 1,
                        mw_matrix_view(sums + width * width, width, width));
    }
    return MW_OK;
}

mw_status mw_pairwise_gram(mw_run *run, const mw_cells *x, int mode, mw_matrix *gram)
{
    const size_t width = mw_size_of_cells(x) / x->extent[mode], size = width * width;
    double *sums;
    MW_NEW(run, sums, 2 * size);
    MW_TRY(mw_parallel_sum(run, x->extent[mode], levels_per_block(x, mode), add_to_grams,
                           &(mw_level_regression){x, mode}, 2 * size, sums));
    for (size_t i = 0; i < size; i++)
        sums[i] *= (double)x->extent[mode] / MW_MAX(sums[size + i], 1);
    *gram = mw_matrix_view(sums, width, width);
    return MW_OK;
}
