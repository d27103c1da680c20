#include "methods/multiway/tsom/holdout.h"

#include "methods/multiway/tsom/error.h"
#include "methods/multiway/tsom/pca.h"

#include <math.h>

/* The observed cells are dealt twice in the same way, so that one cube serves first as the training
 * set and then as the test set. */
typedef struct split {
    const mw_tsom_answers *whole;
    size_t n_hidden;
    mw_random random;
    mw_tsom_answers part;
    size_t n_cells;  /* of a member */
    bool *on_maps;   /* for each of those cells, whether all its levels are */
    double *centres; /* for each of those cells, its item's mean in the training set */
} split;

static mw_status begin_split(mw_run *run, const mw_tsom_answers *whole, split *s)
{
    *s = (split){.whole = whole,
                 .n_hidden = MW_MAX(whole->n_observed / MW_TSOM_ONE_CELL_IN, 1),
                 .random = mw_random_branch(&run->random, "holdout", 0),
                 .part = *whole,
                 .n_cells = mw_tsom_cells_after(&whole->cube, MW_TSOM_MEMBERS)};
    s->part.cube.n_planes = 2;
    MW_TRY(mw_tsom_allocate(run, &s->part.cube));
    MW_NEW(run, s->centres, s->n_cells);
    MW_NEW(run, s->on_maps, s->n_cells);
    for (size_t c = 0; c < s->n_cells; c++) {
        s->on_maps[c] = true;
        for (int mode = 1; mode < whole->cube.n_modes; mode++)
            s->on_maps[c] &= whole->answered[mode][mw_tsom_level_of_cell(&whole->cube, mode, c)];
    }
    return MW_OK;
}

/* Selection sampling, which hides exactly `n_hidden` cells. */
static mw_status deal(mw_run *run, const split *s, bool keep_hidden)
{
    const mw_tsom_cube *x = &s->whole->cube;
    mw_random random = s->random;
    size_t n_left = s->whole->n_observed, n_to_hide = s->n_hidden;
    for (size_t i = 0; i < x->extent[MW_TSOM_MEMBERS]; i++) {
        const float *from = mw_float_row(mw_tsom_rows(x), i);
        float *to = mw_float_row(mw_tsom_rows(&s->part.cube), i);
        for (size_t c = 0; c < s->n_cells; c++) {
            const bool observed = x->n_planes == 2
                                      ? from[s->n_cells + c] > 0.0F
                                      : s->on_maps[c] && s->whole->answered[MW_TSOM_MEMBERS][i];
            const bool hidden = observed && mw_random_below(&random, n_left--) < n_to_hide;
            const float weight = observed && hidden == keep_hidden;
            n_to_hide -= hidden;
            to[c] = weight * from[c];
            to[s->n_cells + c] = weight;
        }
        MW_TRY(mw_poll(run));
    }
    return MW_OK;
}

/* The whole data's means would leak the hidden cells. */
static mw_status find_centres(mw_run *run, const split *s)
{
    const mw_tsom_cube *x = &s->part.cube;
    const mw_float_matrix rows = mw_tsom_rows(x);
    const size_t per_item = mw_tsom_cells_after(x, MW_TSOM_ITEMS);
    double *sums;
    MW_NEW(run, sums, rows.n_columns);
    for (size_t i = 0; i < rows.n_rows; i++)
        for (size_t j = 0; j < rows.n_columns; j++)
            sums[j] += mw_float_row(rows, i)[j];
    for (size_t first = 0; first < s->n_cells; first += per_item) {
        double sum = 0.0, count = 0.0;
        for (size_t c = first; c < first + per_item; c++) {
            sum += sums[c];
            count += sums[s->n_cells + c];
        }
        for (size_t c = first; c < first + per_item; c++)
            s->centres[c] = sum / fmax(count, 1.0);
    }
    return MW_OK;
}

/* Returns the sum of squares that is left. */
static double subtract_centres(const split *s)
{
    const mw_float_matrix rows = mw_tsom_rows(&s->part.cube);
    double sum = 0.0;
    for (size_t i = 0; i < rows.n_rows; i++) {
        float *values = mw_float_row(rows, i);
        for (size_t c = 0; c < s->n_cells; c++) {
            values[c] -= values[s->n_cells + c] * (float)s->centres[c];
            sum += values[c] * values[c];
        }
    }
    return sum;
}

mw_status mw_tsom_hold_out(mw_run *run, const mw_tsom_answers *answers, const mw_grid *grids,
                           const mw_tsom_options *options, size_t n_starts,
                           mw_tsom_holdout *holdout)
{
    const size_t mark = mw_mark(run);
    split s;
    MW_TRY(begin_split(run, answers, &s));
    const mw_tsom_cube *cube = &s.part.cube;

    mw_tsom_model model;
    mw_best_start starts;
    mw_tsom_pca pca;
    MW_TRY(deal(run, &s, false));
    MW_TRY(find_centres(run, &s));
    const double training_ss = subtract_centres(&s);
    MW_TRY(mw_tsom_learn(run, &s.part, grids, options, n_starts, &model, &starts));
    MW_TRY(mw_tsom_fit_pca(run, cube, training_ss, answers->n_observed - s.n_hidden, &pca));
    const bool cut_short = mw_out_of_time(run);

    double maps_ss;
    MW_TRY(deal(run, &s, true));
    const double means_ss = subtract_centres(&s), count = (double)s.n_hidden;
    MW_TRY(mw_tsom_squared_error(run, cube, model.maps, &model.w, &maps_ss));
    *holdout = (mw_tsom_holdout){.n_cells = s.n_hidden,
                                 .maps_rmse = sqrt(maps_ss / count),
                                 .pca_rmse = sqrt(mw_tsom_pca_squared_error(cube, &pca) / count),
                                 .means_rmse = sqrt(means_ss / count),
                                 .cut_short = cut_short};
    mw_rewind(run, mark);
    return MW_OK;
}
