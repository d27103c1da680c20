#include "methods/scaling/ssa/coefficients.h"

#include "core/parallel.h"
#include "numeric/order.h"

#include <math.h>
#include <string.h>

enum { FEWEST_PEOPLE = 3 };

/* A spread below this share of its raw sum is rounding error. */
static const double ROUNDING = 1e-11;

/* From -1 to 1 with a mean of 0, so that no sum overflows or cancels. */
static void rescale(const double *answers, size_t count, double *rescaled)
{
    double low = INFINITY, high = -INFINITY, sum = 0, n_given = 0;
    for (size_t i = 0; i < count; i++) {
        low = answers[i] < low ? answers[i] : low;
        high = answers[i] > high ? answers[i] : high;
    }
    for (size_t i = 0; i < count; i++) {
        rescaled[i] = (answers[i] - low) / (high > low ? high - low : 1);
        sum += isnan(answers[i]) ? 0 : rescaled[i];
        n_given += !isnan(answers[i]);
    }
    for (size_t i = 0; i < count; i++)
        rescaled[i] -= sum / n_given;
}

/* An item's distinct answers, and the people in their order. */
typedef struct ranking {
    size_t n_levels, n_people;
    double *levels;
    int32_t *level_of; /* each person, or MW_MISSING_CODE */
    int32_t *people;
} ranking;

typedef struct survey {
    mw_matrix items; /* rescaled */
    const double *weights;
    ranking *rankings;
    double *correlations;
} survey;

/* sums[a][b] is the weighted sum of a[person] * b[person], for each two items. */
static mw_status sum_products(mw_run *run, mw_matrix a, const double *weights, mw_matrix b,
                              mw_matrix *sums)
{
    mw_matrix weighted = a;
    MW_TRY(mw_scratch_matrix(run, a.n_rows, b.n_rows, sums));
    if (weights)
        MW_TRY(mw_scratch_copy(run, a, &weighted));
    for (size_t item = 0; item < a.n_rows && weights; item++)
        for (size_t i = 0; i < a.n_columns; i++)
            mw_row(weighted, item)[i] *= weights[i];
    MW_TRY(mw_multiply_in_parallel(run, MW_A_BT, weighted, b, *sums));
    if (weights)
        mw_release(run, weighted.values);
    return MW_OK;
}

/* Without gaps, one row of `answered` serves for all items. */
static mw_status correlate_by_pearson(mw_run *run, const survey *s)
{
    const mw_matrix x = s->items;
    const size_t n = x.n_rows, n_cells = n * x.n_columns;
    bool has_gaps = false;
    mw_matrix answered, count, weight, sum, square, product;
    MW_TRY(mw_scratch_matrix(run, n, x.n_columns, &answered));
    for (size_t cell = 0; cell < n_cells; cell++) {
        has_gaps |= isnan(x.values[cell]);
        answered.values[cell] = !isnan(x.values[cell]);
        x.values[cell] = isnan(x.values[cell]) ? 0 : x.values[cell];
    }
    answered = mw_rows(answered, 0, has_gaps ? n : 1);
    MW_TRY(sum_products(run, answered, NULL, answered, &count));
    MW_TRY(sum_products(run, answered, s->weights, answered, &weight));
    MW_TRY(sum_products(run, answered, s->weights, x, &sum));
    MW_TRY(sum_products(run, x, s->weights, x, &product));
    for (size_t cell = 0; cell < n_cells; cell++)
        x.values[cell] *= x.values[cell];
    MW_TRY(sum_products(run, answered, s->weights, x, &square));
    for (size_t a = 0; a < n; a++)
        for (size_t b = 0; b <= a; b++) {
            const size_t with_a = has_gaps ? a : 0, with_b = has_gaps ? b : 0;
            const double w = mw_row(weight, with_a)[with_b];
            const double sum_a = mw_row(sum, with_b)[a], sum_b = mw_row(sum, with_a)[b];
            const double square_a = mw_row(square, with_b)[a], square_b = mw_row(square, with_a)[b];
            const double spread_a = square_a - sum_a * sum_a / w;
            const double spread_b = square_b - sum_b * sum_b / w;
            if (mw_row(count, with_a)[with_b] >= FEWEST_PEOPLE && spread_a > ROUNDING * square_a &&
                spread_b > ROUNDING * square_b)
                s->correlations[a * n + b] =
                    (mw_row(product, a)[b] - sum_a * sum_b / w) / sqrt(spread_a * spread_b);
        }
    return MW_OK;
}

static mw_status rank_items(mw_run *run, void *argument, size_t begin, size_t end)
{
    const survey *s = argument;
    const size_t count = s->items.n_columns;
    mw_keyed *order;
    MW_NEW_UNSET(run, order, 2 * count);
    for (size_t item = begin; item < end; item++) {
        ranking *r = &s->rankings[item];
        for (size_t i = 0; i < count; i++) {
            r->level_of[i] = MW_MISSING_CODE;
            if (!isnan(mw_row(s->items, item)[i]))
                order[r->n_people++] = (mw_keyed){mw_row(s->items, item)[i], i};
        }
        mw_sort_keyed(order, r->n_people, order + count);
        for (size_t at = 0; at < r->n_people; at++) {
            if (at == 0 || order[at].key > order[at - 1].key)
                r->levels[r->n_levels++] = order[at].key;
            r->people[at] = (int32_t)order[at].index;
            r->level_of[order[at].index] = (int32_t)r->n_levels - 1;
        }
    }
    return MW_OK;
}

/* Weighted sums of 1, x, y and xy. */
typedef struct moments {
    double weight, x, y, xy;
} moments;

static void add_moments(moments *to, moments more)
{
    *to = (moments){to->weight + more.weight, to->x + more.x, to->y + more.y, to->xy + more.xy};
}

/* The sum of (x - x')(y - y') over the answers (x', y') in `m`. */
static double sum_differences(moments m, double x, double y)
{
    return x * y * m.weight - x * m.y - y * m.x + m.xy;
}

/* Guttman's coefficient is the sum of (x - x')(y - y') over all pairs of people, divided by the sum
 * of their sizes. Answers enter in the order of x, and a Fenwick tree over the levels of y gives
 * the part of the sum that is positive. */
typedef struct sweep {
    const ranking *y;
    moments *tree, all;
    double total, positive;
} sweep;

static void enter_answer(sweep *s, double x, size_t level, double weight)
{
    const double y = s->y->levels[level];
    const moments own = {weight, weight * x, weight * y, weight * x * y};
    moments lower = {0};
    for (size_t node = level; node > 0; node &= node - 1)
        add_moments(&lower, s->tree[node - 1]);
    s->positive += weight * sum_differences(lower, x, y);
    s->total += weight * sum_differences(s->all, x, y);
    for (size_t node = level + 1; node <= s->y->n_levels; node += node & -node)
        add_moments(&s->tree[node - 1], own);
    add_moments(&s->all, own);
}

/* Items with few levels are cross-tabulated first. `table` has room for a cell for each person. */
static double monotonicity(const survey *data, const ranking *x, sweep s, double *table)
{
    const size_t width = s.y->n_levels, n_cells = x->n_levels * width;
    const bool tabulates = n_cells <= data->items.n_columns;
    size_t n_people = 0;
    memset(s.tree, 0, width * sizeof *s.tree);
    memset(table, 0, (tabulates ? n_cells : 0) * sizeof *table);
    for (size_t at = 0; at < (tabulates ? data->items.n_columns : x->n_people); at++) {
        const size_t i = tabulates ? at : (size_t)x->people[at];
        const int32_t of_x = x->level_of[i], of_y = s.y->level_of[i];
        if (of_x == MW_MISSING_CODE || of_y == MW_MISSING_CODE)
            continue;
        n_people++;
        if (tabulates)
            table[of_x * width + of_y] += data->weights[i];
        else
            enter_answer(&s, x->levels[of_x], of_y, data->weights[i]);
    }
    for (size_t cell = 0; cell < n_cells && tabulates; cell++)
        enter_answer(&s, x->levels[cell / width], cell % width, table[cell]);
    const double sizes = 2 * s.positive - s.total;
    const bool varies = sizes > 1e-14 * s.all.weight * s.all.weight;
    return n_people >= FEWEST_PEOPLE && varies ? s.total / sizes : NAN;
}

static mw_status sweep_items(mw_run *run, void *argument, size_t begin, size_t end)
{
    const survey *s = argument;
    moments *tree;
    double *table;
    MW_NEW_UNSET(run, tree, s->items.n_columns);
    MW_NEW_UNSET(run, table, s->items.n_columns);
    for (size_t a = begin; a < end; a++)
        for (size_t b = 0; b <= a; b++) {
            MW_TRY(mw_poll(run));
            s->correlations[a * s->items.n_rows + b] = monotonicity(
                s, &s->rankings[a], (sweep){.y = &s->rankings[b], .tree = tree}, table);
        }
    return MW_OK;
}

static mw_status correlate_by_guttman(mw_run *run, survey *s)
{
    const size_t n = s->items.n_rows, n_people = s->items.n_columns;
    double *levels;
    int32_t *numbers;
    MW_NEW(run, s->rankings, n);
    MW_NEW_UNSET(run, levels, n * n_people);
    MW_NEW_UNSET(run, numbers, 2 * n * n_people);
    for (size_t item = 0; item < n; item++)
        s->rankings[item] = (ranking){.levels = levels + item * n_people,
                                      .level_of = numbers + item * n_people,
                                      .people = numbers + (n + item) * n_people};
    MW_TRY(mw_parallel_for(run, n, 4, rank_items, s));
    return mw_parallel_for(run, n, 1, sweep_items, s);
}

mw_status mw_correlate_items(mw_run *run, const mw_answers *answers, mw_ssa_coefficient coefficient,
                             double *correlations)
{
    const size_t mark = mw_mark(run), n = answers->items.n_rows;
    survey s = {.weights = answers->weights, .correlations = correlations};
    MW_TRY(mw_scratch_matrix(run, n, answers->items.n_columns, &s.items));
    for (size_t item = 0; item < n; item++)
        rescale(mw_row(answers->items, item), s.items.n_columns, mw_row(s.items, item));
    for (size_t cell = 0; cell < n * n; cell++)
        correlations[cell] = NAN;
    MW_TRY(coefficient == MW_SSA_MONOTONICITY ? correlate_by_guttman(run, &s)
                                              : correlate_by_pearson(run, &s));
    for (size_t a = 0; a < n; a++)
        for (size_t b = 0; b <= a; b++) {
            const double r = correlations[a * n + b];
            const bool is_extreme = fabs(r) > 1 - ROUNDING;
            correlations[a * n + b] = correlations[b * n + a] = is_extreme ? copysign(1, r) : r;
        }
    mw_rewind(run, mark);
    return MW_OK;
}
