/* The order of the training rows. */
#include "methods/prediction/fm/training.h"
#include "numeric/groups.h"

enum { MOST_HELD_OUT = 100000, FEWEST_ROWS_FOR_LANES = 200000 };

/* Whether each row pairs a feature of one side, such as a user, with a later one of the other. */
static bool has_two_sides(const mw_fm_design *rows)
{
    if (!mw_fm_is_pairs(rows))
        return false;
    int32_t last_of_first = 0, first_of_second = INT32_MAX;
    for (size_t i = 0; i < rows->n_rows; i++) {
        last_of_first = MW_MAX(last_of_first, rows->features[2 * i]);
        first_of_second = MW_MIN(first_of_second, rows->features[2 * i + 1]);
    }
    return last_of_first < first_of_second;
}

/* Cuts both sides into bands of about equally many rows. The cells on one diagonal of that grid
 * share no feature (Gemulla and others 2011), and each cell's parameters stay in the cache. */
static mw_status cells_of_grid(mw_run *run, const mw_fm_training *training, int32_t *cells)
{
    const mw_fm_design *rows = &training->rows;
    uint8_t *band;
    MW_NEW_UNSET(run, band, training->features->count);
    size_t before = 0;
    for (size_t j = 0; j < training->features->count; j++) {
        band[j] = (uint8_t)(before % rows->n_rows * MW_FM_ROUNDS / rows->n_rows);
        before += (size_t)training->features->n_rows[j];
    }
    for (size_t i = 0; i < rows->n_rows; i++) {
        const int first = band[rows->features[2 * i]], second = band[rows->features[2 * i + 1]];
        cells[i] = (first + second) % MW_FM_ROUNDS * MW_FM_ROUNDS + first;
    }
    mw_release(run, band);
    return MW_OK;
}

static mw_status cells_for_descent(mw_run *run, mw_fm_training *training, mw_random *random,
                                   int32_t *cells)
{
    const mw_fm_design *rows = &training->rows;
    if (rows->n_rows >= FEWEST_ROWS_FOR_LANES && has_two_sides(rows)) {
        training->n_lanes = MW_FM_ROUNDS;
        return cells_of_grid(run, training, cells);
    }
    training->n_lanes = 1;
    for (size_t i = 0; i < rows->n_rows; i++)
        cells[i] = (int32_t)mw_random_below(random, MW_FM_ROUNDS);
    return MW_OK;
}

/* Sorted by their first feature, the rows are read in order while the first column is sampled. */
static void cells_for_sampling(const mw_fm_design *rows, int32_t *cells)
{
    for (size_t i = 0; i < rows->n_rows; i++) {
        const mw_fm_row row = mw_fm_row_at(rows, i);
        cells[i] = row.length > 0 ? row.features[0] : 0;
    }
}

/* Moves `count` rows, chosen at random, to the cells of another part. */
static void hold_out(mw_random *random, size_t count, mw_fm_part part, int32_t *cells,
                     size_t n_rows, size_t n_cells)
{
    while (count > 0) {
        int32_t *cell = &cells[mw_random_below(random, n_rows)];
        if ((size_t)*cell < n_cells) {
            *cell += (int32_t)(part * n_cells);
            count--;
        }
    }
}

mw_status mw_fm_arrange(mw_run *run, mw_fm_training *training)
{
    const size_t n_rows = training->rows.n_rows;
    const bool samples = training->options->solver == MW_FM_MCMC;
    mw_random random = mw_random_branch(&run->random, "rows", 0);
    int32_t *cells;
    MW_NEW_UNSET(run, cells, n_rows);
    if (samples)
        cells_for_sampling(&training->rows, cells);
    else
        MW_TRY(cells_for_descent(run, training, &random, cells));
    const size_t n_cells = samples ? training->features->count : MW_FM_ROUNDS * training->n_lanes;

    const size_t wanted = (size_t)(training->options->holdout * (double)n_rows);
    training->n_held_out = MW_MIN(wanted, MOST_HELD_OUT);
    if (training->options->solver == MW_FM_SGDA)
        training->n_validating = MW_MIN(training->n_held_out, (n_rows - training->n_held_out) / 3);
    hold_out(&random, training->n_held_out, MW_FM_HELD_OUT, cells, n_rows, n_cells);
    hold_out(&random, training->n_validating, MW_FM_VALIDATION, cells, n_rows, n_cells);

    mw_buckets order;
    MW_TRY(mw_sort_into_buckets(run, cells, n_rows, MW_FM_PARTS * n_cells, &order));
    mw_release(run, cells);
    for (size_t cell = 0; cell < MW_FM_PARTS * n_cells && !samples; cell++)
        mw_random_shuffle(&random, order.member + order.start[cell],
                          order.start[cell + 1] - order.start[cell]);
    MW_TRY(mw_fm_reorder(run, &training->rows, order.member, n_rows));
    mw_release(run, order.member);
    training->cell_start = order.start;
    return MW_OK;
}
