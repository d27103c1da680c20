/* How well the maps reproduce the data. */
#include "methods/multiway/tsom/error.h"

#include "core/parallel.h"

enum { CELLS_PER_BLOCK = 1 << 16 };

typedef struct comparison {
    const mw_tsom_cube *x, *w;
    const int32_t *winners; /* of the members */
    const int32_t *places;  /* of each of a member's cells, in a row of W */
    size_t n_cells;
} comparison;

static mw_status add_squared_errors(mw_run *run, void *argument, size_t begin, size_t end,
                                    double *sum)
{
    (void)run;
    const comparison *job = argument;
    const mw_float_matrix x = mw_tsom_rows(job->x), w = mw_tsom_rows(job->w);
    for (size_t i = begin; i < end; i++) {
        if (job->winners[i] == MW_TSOM_NOWHERE)
            continue;
        const float *values = mw_float_row(x, i), *weights = values + job->n_cells;
        const float *reference = mw_float_row(w, (size_t)job->winners[i]);
        double member_sum = 0.0;
        for (size_t c = 0; c < job->n_cells; c++) {
            if (job->places[c] == MW_TSOM_NOWHERE)
                continue;
            const double error = values[c] - reference[job->places[c]];
            member_sum += (job->x->n_planes == 1 ? 1.0 : weights[c]) * error * error;
        }
        *sum += member_sum;
    }
    return MW_OK;
}

static int32_t place_of_cell(const mw_tsom_cube *x, const mw_tsom_map *maps, const mw_tsom_cube *w,
                             size_t cell)
{
    size_t place = 0;
    for (int mode = 1; mode < x->n_modes; mode++) {
        const int32_t node = maps[mode].winners[mw_tsom_level_of_cell(x, mode, cell)];
        if (node == MW_TSOM_NOWHERE)
            return MW_TSOM_NOWHERE;
        place = place * w->extent[mode] + (size_t)node;
    }
    return (int32_t)place;
}

mw_status mw_tsom_squared_error(mw_run *run, const mw_tsom_cube *x, const mw_tsom_map *maps,
                                const mw_tsom_cube *w, double *sum)
{
    const size_t n_cells = mw_tsom_cells_after(x, 0);
    int32_t *places;
    MW_NEW_UNSET(run, places, n_cells);
    for (size_t cell = 0; cell < n_cells; cell++)
        places[cell] = place_of_cell(x, maps, w, cell);
    comparison job = {x, w, maps[MW_TSOM_MEMBERS].winners, places, n_cells};
    return mw_parallel_sum(run, x->extent[0], mw_count_blocks(CELLS_PER_BLOCK, n_cells),
                           add_squared_errors, &job, 1, sum);
}
