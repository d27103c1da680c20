#include "methods/multiway/hiclas/heat_bath.h"

#include "methods/multiway/hiclas/thermostat.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 256, ROW_WORDS = MOST_COLUMNS / 64, MOST_RANK = 12 };

/* Patterns this many temperatures above the best are never drawn. */
static const double out_of_reach = 10.0;

/* At first: the share of the columns, and their number, that get another than their best pattern.
 */
static const double most_uphill = 0.45, uphill_per_sweep = 7.0;

typedef struct row {
    uint64_t ones[ROW_WORDS], zeros[ROW_WORDS];
} row;

static int long_mode_of(const hc_shape *shape)
{
    return shape->extent[1] > shape->extent[0];
}

static int bits_needed(size_t largest)
{
    return 64 - __builtin_clzll(largest);
}

bool mw_hc_suits_heat_bath(const hc_problem *problem)
{
    const hc_shape *shape = &problem->shape;
    return shape->n_modes == 2 && shape->core_kind != HC_FREE_CORE && problem->data[0].bits &&
           !hc_is_constrained(&problem->rules[0]) && !hc_is_constrained(&problem->rules[1]) &&
           shape->rank[0] <= MOST_RANK && shape->extent[1 - long_mode_of(shape)] <= MOST_COLUMNS;
}

static int by_bytes(const void *first, const void *second)
{
    return memcmp(first, second, sizeof(row));
}

/* Moves the distinct rows to the front, and returns their number. */
static size_t merge_rows(row *all, size_t count, size_t *weights)
{
    qsort(all, count, sizeof *all, by_bytes);
    size_t n_distinct = 0;
    for (size_t i = 0; i < count; i++) {
        if (n_distinct == 0 || by_bytes(&all[i], &all[n_distinct - 1]) != 0)
            all[n_distinct++] = all[i];
        weights[n_distinct - 1]++;
    }
    return n_distinct;
}

static void store_row(const row *from, size_t weight, size_t i, hc_distinct_rows *rows)
{
    for (size_t j = 0; j < rows->n_columns; j++) {
        rows->ones[j * rows->n_words + i / 64] |= mw_has_bit(from->ones, j) * mw_bit(i);
        rows->zeros[j * rows->n_words + i / 64] |= mw_has_bit(from->zeros, j) * mw_bit(i);
    }
    for (int k = 0; k < rows->n_weight_planes; k++)
        rows->weights[i / 64 * (size_t)rows->n_weight_planes + (size_t)k] |=
            (weight >> k & 1U) * mw_bit(i);
}

mw_status mw_hc_find_distinct_rows(mw_run *run, const hc_problem *problem, hc_distinct_rows *rows)
{
    const int mode = long_mode_of(&problem->shape);
    const hc_unfolding *data = &problem->data[mode];
    row *all;
    size_t *weights, heaviest = 1;
    MW_NEW(run, all, data->n_rows);
    MW_NEW(run, weights, data->n_rows);
    for (size_t i = 0; i < data->n_rows; i++) {
        for (size_t w = 0; w < data->width; w++) {
            all[i].ones[w] = hc_word_at(data, i, w)[0];
            all[i].zeros[w] = hc_word_at(data, i, w)[HC_TILE];
        }
    }
    const size_t n_distinct = merge_rows(all, data->n_rows, weights);
    for (size_t i = 0; i < n_distinct; i++)
        heaviest = MW_MAX(heaviest, weights[i]);
    *rows = (hc_distinct_rows){mode, mw_words_for_bits(n_distinct), data->n_cells,
                               .n_weight_planes = bits_needed(heaviest)};
    MW_NEW(run, rows->ones, rows->n_columns * rows->n_words);
    MW_NEW(run, rows->zeros, rows->n_columns * rows->n_words);
    MW_NEW(run, rows->weights, rows->n_words * (size_t)rows->n_weight_planes);
    for (size_t i = 0; i < n_distinct; i++)
        store_row(&all[i], weights[i], i, rows);
    mw_release(run, weights);
    mw_release(run, all);
    return MW_OK;
}

static size_t count_patterns(int rank)
{
    return MW_MAX(mw_bit((size_t)rank), HC_TILE);
}

double mw_hc_heat_bath_sweep_effort(const hc_problem *problem, const hc_distinct_rows *rows)
{
    const hc_unfolding *data = &problem->data[long_mode_of(&problem->shape)];
    const size_t n_words = rows ? rows->n_words : mw_words_for_bits(data->n_rows);
    const double n_patterns = (double)count_patterns(problem->shape.rank[0]);
    const double for_a_word = (n_patterns + 30.0) * (0.7 + 0.25 * bits_needed(data->n_cells));
    return (double)data->n_cells * ((double)n_words * for_a_word + n_patterns + 50.0);
}

typedef struct bath {
    mw_run *run;
    hc_error_counts counts;
    hc_pattern *columns, all_bundles;
    uint64_t *prices;
    hc_thermostat thermostat;
    int64_t loss; /* less that of the start */
} bath;

static hc_pattern draw_pattern(bath *b)
{
    const double temperature = b->thermostat.temperature;
    uint64_t least = UINT64_MAX;
    for (hc_pattern s = 0; s <= b->all_bundles; s++)
        least = MW_MIN(least, b->prices[s]);
    const uint64_t reach = least + (uint64_t)fmin(out_of_reach * temperature, UINT32_MAX);
    double total = 0.0, uphill = 0.0;
    hc_pattern drawn = 0;
    for (hc_pattern s = 0; s <= b->all_bundles; s++) {
        if (b->prices[s] > reach)
            continue;
        const double weight = exp(-(double)(b->prices[s] - least) / temperature);
        total += weight;
        uphill += b->prices[s] > least ? weight : 0.0;
        if (mw_random_uniform(&b->run->random) * total <= weight)
            drawn = s;
    }
    hc_steer(&b->thermostat, uphill / total);
    return drawn ^ b->all_bundles;
}

static void redraw_column(bath *b, size_t column)
{
    const hc_pattern old = b->columns[column];
    MW_DISPATCH(b->run, mw_hc_count_column)(&b->counts, column, old, false);
    MW_DISPATCH(b->run, mw_hc_price_column)(&b->counts, column, b->prices);
    const hc_pattern new = draw_pattern(b);
    MW_DISPATCH(b->run, mw_hc_count_column)(&b->counts, column, new, true);
    b->columns[column] = new;
    b->loss += (int64_t)b->prices[new ^ b->all_bundles] - (int64_t)b->prices[old ^ b->all_bundles];
}

static mw_status fill_bath(hc_work *work, const hc_distinct_rows *rows, bath *b)
{
    const int rank = work->shape->rank[0];
    *b = (bath){work->run,
                {rows, rank, bits_needed(rows->n_columns), .n_patterns = count_patterns(rank)},
                .all_bundles = mw_low_bits(rank)};
    const size_t n_patterns = b->counts.n_patterns;
    MW_NEW(b->run, b->counts.planes, rows->n_words * n_patterns * (size_t)b->counts.n_planes);
    MW_NEW(b->run, b->counts.room, 2 * n_patterns);
    MW_NEW(b->run, b->prices, n_patterns);
    MW_NEW(b->run, b->columns, rows->n_columns);
    for (size_t j = 0; j < rows->n_columns; j++) {
        b->columns[j] = work->model.patterns[1 - rows->long_mode][j];
        MW_DISPATCH(b->run, mw_hc_count_column)(&b->counts, j, b->columns[j], true);
    }
    return MW_OK;
}

mw_status mw_hc_run_heat_bath(hc_work *work, const hc_distinct_rows *rows, size_t n_sweeps)
{
    const size_t mark = mw_mark(work->run);
    bath b;
    MW_TRY(fill_bath(work, rows, &b));
    const double uphill = fmin(most_uphill, uphill_per_sweep / (double)rows->n_columns);
    const double first_guess = 0.2 * sqrt((double)work->shape->extent[rows->long_mode]);
    b.thermostat = hc_make_thermostat(first_guess, uphill, (double)(n_sweeps * rows->n_columns));
    int64_t least = 0;
    for (size_t sweep = 0; sweep < n_sweeps && !mw_out_of_time(work->run); sweep++) {
        for (size_t j = 0; j < rows->n_columns; j++) {
            redraw_column(&b, j);
            if (b.loss < least) {
                least = b.loss;
                memcpy(work->model.patterns[1 - rows->long_mode], b.columns,
                       rows->n_columns * sizeof *b.columns);
            }
        }
        MW_TRY(mw_poll(work->run));
    }
    work->effort += (double)n_sweeps * mw_hc_heat_bath_sweep_effort(work->problem, rows);
    mw_rewind(work->run, mark);
    double loss;
    mw_hc_set_basis(work, rows->long_mode, HC_ALL_BUNDLES);
    return mw_hc_solve_mode(work, rows->long_mode, &loss);
}
