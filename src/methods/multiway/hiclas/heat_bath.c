#include "methods/multiway/hiclas/heat_bath.h"

#include "methods/multiway/hiclas/thermostat.h"

#include <string.h>

enum { MOST_COLUMNS = 256, MOST_RANK = 12 };

/* Patterns this many temperatures above the best are never drawn. */
static const double out_of_reach = 10.0;

/* At first: the share of the columns, and their number, that get another than their best pattern.
 */
static const double most_uphill = 0.45, uphill_per_sweep = 7.0;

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

static uint64_t hash_row(const hc_unfolding *data, size_t row)
{
    uint64_t hash = 0;
    for (size_t k = 0; k < 2 * data->width; k++)
        hash = (hash ^ hash >> 32 ^ hc_word_at(data, row, 0)[k * HC_TILE]) * 0x9E3779B97F4A7C15U;
    return hash;
}

static bool are_same_rows(const hc_unfolding *data, size_t row, size_t other)
{
    for (size_t k = 0; k < 2 * data->width; k++)
        if (hc_word_at(data, row, 0)[k * HC_TILE] != hc_word_at(data, other, 0)[k * HC_TILE])
            return false;
    return true;
}

/* The first row of each kind, and how often it occurs. */
typedef struct kinds {
    size_t count;
    uint32_t *rows, *weights;
} kinds;

static mw_status find_kinds(mw_run *run, const hc_unfolding *data, kinds *found)
{
    const int shift = __builtin_clzll(2 * data->n_rows);
    const size_t last_slot = UINT64_MAX >> shift;
    uint32_t *slots; /* a kind's number plus 1 */
    *found = (kinds){0};
    MW_NEW_UNSET(run, found->rows, data->n_rows);
    MW_NEW(run, found->weights, data->n_rows);
    MW_NEW(run, slots, last_slot + 1);
    for (size_t i = 0; i < data->n_rows; i++) {
        size_t slot = hash_row(data, i) >> shift;
        while (slots[slot] && !are_same_rows(data, i, found->rows[slots[slot] - 1]))
            slot = (slot + 1) & last_slot;
        if (!slots[slot]) {
            found->rows[found->count++] = (uint32_t)i;
            slots[slot] = (uint32_t)found->count;
        }
        found->weights[slots[slot] - 1]++;
    }
    mw_release(run, slots);
    return MW_OK;
}

/* Most words then need only the lowest plane of weights. */
static void put_repeated_first(kinds *found)
{
    for (size_t i = 0, n_repeated = 0; i < found->count; i++) {
        const uint32_t row = found->rows[i], weight = found->weights[i];
        if (weight == 1)
            continue;
        found->rows[i] = found->rows[n_repeated];
        found->weights[i] = found->weights[n_repeated];
        found->rows[n_repeated] = row;
        found->weights[n_repeated++] = weight;
    }
}

/* Stores the 64 kinds that make up one word of every column. */
static void store_kinds(const mw_run *run, const hc_unfolding *data, const kinds *found,
                        size_t word, hc_distinct_rows *rows)
{
    const size_t first = 64 * word, count = MW_MIN(64, found->count - first);
    for (size_t k = 0; k < 2 * data->width; k++) {
        uint64_t square[64] = {0}, *columns = k % 2 ? rows->zeros : rows->ones;
        for (size_t i = 0; i < count; i++)
            square[i] = hc_word_at(data, found->rows[first + i], 0)[k * HC_TILE];
        MW_DISPATCH(run, mw_hc_transpose)(square);
        for (size_t j = k / 2 * 64; j < MW_MIN(k / 2 * 64 + 64, rows->n_columns); j++)
            columns[j * rows->n_words + word] = square[j % 64];
    }
    uint64_t *weights = rows->weights + word * (size_t)rows->n_weight_planes;
    for (size_t i = 0; i < count; i++)
        for (uint64_t rest = found->weights[first + i]; rest; rest &= rest - 1)
            weights[mw_lowest_bit(rest)] |= mw_bit(i);
}

mw_status mw_hc_find_distinct_rows(mw_run *run, const hc_problem *problem, hc_distinct_rows *rows)
{
    const int mode = long_mode_of(&problem->shape);
    const hc_unfolding *data = &problem->data[mode];
    kinds found;
    size_t heaviest = 1;
    MW_TRY(find_kinds(run, data, &found));
    put_repeated_first(&found);
    for (size_t i = 0; i < found.count; i++)
        heaviest = MW_MAX(heaviest, found.weights[i]);
    *rows = (hc_distinct_rows){mode, mw_words_for_bits(found.count), data->n_cells,
                               .n_weight_planes = bits_needed(heaviest)};
    MW_NEW(run, rows->ones, rows->n_columns * rows->n_words);
    MW_NEW(run, rows->zeros, rows->n_columns * rows->n_words);
    MW_NEW(run, rows->weights, rows->n_words * (size_t)rows->n_weight_planes);
    for (size_t word = 0; word < rows->n_words; word++)
        store_kinds(run, data, &found, word, rows);
    mw_release(run, found.weights);
    mw_release(run, found.rows);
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
    const uint64_t reach = (uint64_t)fmin(out_of_reach * temperature, UINT32_MAX);
    uint64_t least;
    hc_pattern *cheap = b->counts.room, drawn = 0;
    const size_t n_cheap = MW_DISPATCH(b->run, mw_hc_list_cheap_patterns)(
        b->prices, b->all_bundles + 1, reach, &least, cheap);
    double total = 0.0, uphill = 0.0;
    for (size_t k = 0; k < n_cheap; k++) {
        const hc_pattern s = cheap[k];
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
    MW_DISPATCH(b->run, mw_hc_price_column)(&b->counts, b->columns, column, b->prices);
    const hc_pattern new = draw_pattern(b);
    b->columns[column] = new;
    b->loss += (int64_t)b->prices[new ^ b->all_bundles] - (int64_t)b->prices[old ^ b->all_bundles];
}

static mw_status fill_bath(hc_work *work, const hc_distinct_rows *rows, bath *b)
{
    const int rank = work->shape->rank[0];
    *b = (bath){work->run,
                {rows, rank, bits_needed(MW_MAX(rows->n_columns - 1, 1)),
                 .n_patterns = count_patterns(rank)},
                .all_bundles = mw_low_bits(rank)};
    const size_t n_patterns = b->counts.n_patterns;
    MW_NEW(b->run, b->counts.planes,
           rows->n_words * hc_plane_size(&b->counts) * (size_t)b->counts.n_planes);
    MW_NEW(b->run, b->counts.room, 2 * n_patterns);
    MW_NEW(b->run, b->prices, n_patterns);
    MW_NEW(b->run, b->columns, rows->n_columns);
    memcpy(b->columns, work->model.patterns[1 - rows->long_mode],
           rows->n_columns * sizeof *b->columns);
    MW_DISPATCH(b->run, mw_hc_count_errors)(&b->counts, b->columns);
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
