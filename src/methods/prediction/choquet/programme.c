#include "methods/prediction/choquet/programme.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "numeric/quadratic.h"

#include <math.h>
#include <string.h>

/* The least smoothing. Among weights that fit alike it picks the most additive and, at a hundredth
 * of its strength, the most even. */
static const double TIE_BREAK = 1e-9;
static const double FEASIBLE = 1e-10; /* a constraint may be broken by this much */
enum { ROWS_AT_ONCE = 256, PANEL = 96, MOST_BLOCKS = 4, MOST_ATTEMPTS = 3 };

/* The variables are the weights themselves, which keeps rows and constraints sparse, or for a
 * k-additive model the Mobius values of the small subsets. */
typedef struct programme {
    const mw_weight_rules *rules;
    mw_matrix degrees;
    const double *scores;
    size_t n_criteria, n_variables;
    int32_t *subsets; /* of the variables; NULL if they are the weights */
    double *weights;  /* that the variables last stood for */
} programme;

size_t mw_count_free_weights(size_t n_criteria, size_t k)
{
    size_t count = 0;
    for (size_t size = 0, ways = 1; size <= k; size++) {
        count += ways;
        ways = ways * (n_criteria - size) / (size + 1);
    }
    return count;
}

/* The sums are a square of the terms' cross-products, and under it their products with the score.
 */
static mw_status sum_level_sets(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    (void)run;
    const programme *problem = argument;
    const size_t n = problem->n_variables;
    for (size_t i = begin; i < end; i++) {
        mw_level_sets sets;
        mw_find_level_sets(problem->n_criteria, mw_row(problem->degrees, i), &sets);
        for (size_t s = 0; s <= problem->n_criteria; s++) {
            double *row = sums + (size_t)sets.subset[s] * n;
            for (size_t t = 0; t <= s; t++)
                row[sets.subset[t]] += sets.step[s] * sets.step[t];
            sums[n * n + (size_t)sets.subset[s]] += sets.step[s] * problem->scores[i];
        }
    }
    return MW_OK;
}

/* The terms of equation (5) or (7), each from that of the subset without its first criterion. */
static void find_conjunctions(const programme *problem, const double *degrees, double *by_subset,
                              double *terms)
{
    terms[0] = by_subset[0] = 1;
    for (size_t v = 1; v < problem->n_variables; v++) {
        const int32_t subset = problem->subsets[v];
        const double first = degrees[__builtin_ctz((unsigned)subset)];
        const double rest = by_subset[subset & (subset - 1)];
        terms[v] = by_subset[subset] =
            problem->rules->model == MW_WEIGHTED_DNF ? first * rest : MW_MIN(first, rest);
    }
}

/* Panel by panel, which spares most of the upper triangle. */
static void add_lower_products(mw_matrix terms, mw_matrix sums)
{
    for (size_t first = 0; first < sums.n_columns; first += PANEL) {
        const size_t end = MW_MIN(first + PANEL, sums.n_columns);
        mw_multiply_add(MW_AT_B, 1, mw_columns(terms, first, sums.n_rows),
                        mw_columns(terms, first, end), 1,
                        mw_columns(mw_rows(sums, first, sums.n_rows), first, end));
    }
}

static mw_status sum_dense_terms(mw_run *run, void *argument, size_t begin, size_t end,
                                 double *sums)
{
    const programme *problem = argument;
    const size_t n = problem->n_variables;
    mw_matrix room;
    double *by_subset;
    MW_TRY(mw_scratch_matrix(run, MW_MIN(ROWS_AT_ONCE, end - begin), n + 1, &room));
    MW_NEW_UNSET(run, by_subset, mw_count_subsets(problem->n_criteria));
    for (size_t first = begin; first < end; first += ROWS_AT_ONCE) {
        MW_TRY(mw_poll(run));
        const mw_matrix terms = mw_rows(room, 0, MW_MIN(ROWS_AT_ONCE, end - first));
        for (size_t i = 0; i < terms.n_rows; i++) {
            const double *degrees = mw_row(problem->degrees, first + i);
            if (problem->subsets)
                find_conjunctions(problem, degrees, by_subset, mw_row(terms, i));
            else
                mw_find_minterms(problem->n_criteria, degrees, mw_row(terms, i));
            mw_row(terms, i)[n] = problem->scores[first + i];
        }
        add_lower_products(terms, mw_matrix_view(sums, n + 1, n));
    }
    return MW_OK;
}

static mw_status sum_cross_products(mw_run *run, programme *problem, mw_matrix *sums)
{
    const size_t n = problem->n_variables, n_rows = problem->degrees.n_rows;
    const bool is_sparse = !problem->subsets && problem->rules->model == MW_CHOQUET_INTEGRAL;
    const size_t block_size = MW_MAX(is_sparse ? 32768 : 2048, n_rows / MOST_BLOCKS + 1);
    const mw_block_sum add_rows = is_sparse ? sum_level_sets : sum_dense_terms;
    MW_TRY(mw_scratch_matrix(run, n + 1, n, sums));
    if (n_rows <= block_size)
        return add_rows(run, problem, 0, n_rows, sums->values);
    return mw_parallel_sum(run, n_rows, block_size, add_rows, problem, (n + 1) * n, sums->values);
}

/* Both add to a lower triangle the mean squared second differences of the weights, times `second`,
 * and the first differences, times `first`. */
static void smooth_weights(size_t n_criteria, double second, double first, mw_matrix hessian)
{
    const double m = (double)n_criteria;
    second *= 4 / (double)hessian.n_rows;
    first *= 2 / (double)hessian.n_rows;
    for (size_t subset = 0; subset < hessian.n_rows; subset++) {
        double *row = mw_row(hessian, subset);
        row[subset] += second * m * (m - 1) / 2 + first * m;
        for (size_t bit = 1; bit <= subset; bit *= 2) {
            if (!(subset & bit))
                continue;
            row[subset ^ bit] -= second * (m - 1) + first;
            for (size_t lower = 1; lower < bit; lower *= 2)
                row[subset ^ bit ^ lower] += second;
        }
    }
}

static void smooth_mobius(const int32_t *subsets, double second, double first, mw_matrix hessian)
{
    for (size_t v = 0; v < hessian.n_rows; v++)
        for (size_t w = 0; w <= v; w++) {
            const double shared = (double)mw_subset_size((size_t)(subsets[v] & subsets[w]));
            const size_t joined = mw_subset_size((size_t)(subsets[v] | subsets[w]));
            mw_row(hessian, v)[w] +=
                2 * shared * (second * (shared - 1) + first) / (double)mw_count_subsets(joined);
        }
}

static void find_weights(const programme *problem, const double *variables)
{
    if (!problem->subsets) {
        memcpy(problem->weights, variables, problem->n_variables * sizeof *variables);
        return;
    }
    memset(problem->weights, 0, mw_count_subsets(problem->n_criteria) * sizeof *variables);
    for (size_t v = 0; v < problem->n_variables; v++)
        problem->weights[problem->subsets[v]] = variables[v];
    mw_weights_from_mobius(problem->n_criteria, problem->weights);
}

/* The weight of `more` less that of `less` must be `bound` at least. Either may be NO_SUBSET. */
typedef struct comparison {
    int32_t more, less;
    double bound, slack;
} comparison;

enum { NO_SUBSET = -1 };

static void check_monotonicity(size_t n_criteria, const double *weights, comparison *worst)
{
    const size_t count = mw_count_subsets(n_criteria);
    for (size_t bit = 1; bit < count; bit *= 2)
        for (size_t less = 0; less < count; less = ((less | bit) + 1) & ~bit) {
            const double slack = weights[less | bit] - weights[less];
            if (slack < worst->slack)
                *worst = (comparison){(int32_t)(less | bit), (int32_t)less, 0, slack};
        }
}

static void check_bounds(const double *weights, size_t subset, double low, double high,
                         comparison *worst)
{
    if (weights[subset] - low < worst->slack)
        *worst = (comparison){(int32_t)subset, NO_SUBSET, low, weights[subset] - low};
    if (high - weights[subset] < worst->slack)
        *worst = (comparison){NO_SUBSET, (int32_t)subset, -high, high - weights[subset]};
}

/* What variable v adds to the weight of a subset. */
static double part_in(const programme *problem, size_t v, int32_t subset)
{
    if (!problem->subsets)
        return (int32_t)v == subset;
    return subset != NO_SUBSET && (problem->subsets[v] & ~subset) == 0;
}

static bool find_worst_broken(void *constraints, const double *variables, mw_inequality *broken)
{
    const programme *problem = constraints;
    const mw_weight_rules *rules = problem->rules;
    const size_t all = mw_count_subsets(problem->n_criteria) - 1;
    comparison worst = {NO_SUBSET, NO_SUBSET, 0, -FEASIBLE};
    find_weights(problem, variables);
    if (rules->is_monotone)
        check_monotonicity(problem->n_criteria, problem->weights, &worst);
    for (size_t subset = 0; rules->is_bounded && subset <= all;
         subset += rules->is_monotone ? all : 1)
        check_bounds(problem->weights, subset, rules->is_anchored && subset == all,
                     !(rules->is_anchored && subset == 0), &worst);
    broken->n_terms = 0;
    broken->bound = worst.bound;
    for (size_t v = 0; v < problem->n_variables; v++) {
        const double part = part_in(problem, v, worst.more) - part_in(problem, v, worst.less);
        if (part != 0) {
            broken->index[broken->n_terms] = (int32_t)v;
            broken->coefficient[broken->n_terms++] = part;
        }
    }
    return broken->n_terms > 0;
}

static mw_status solve(mw_run *run, programme *problem, double tie_break, bool *is_solved)
{
    const size_t n = problem->n_variables;
    const double n_rows = (double)problem->degrees.n_rows;
    const double second = n_rows * MW_MAX(problem->rules->smoothing, tie_break);
    const double first = MW_MAX(n_rows * tie_break / 100, second * TIE_BREAK);
    mw_matrix sums;
    double *variables;
    MW_NEW_UNSET(run, variables, n);
    MW_TRY(sum_cross_products(run, problem, &sums));
    const mw_matrix hessian = mw_rows(sums, 0, n);
    if (problem->subsets)
        smooth_mobius(problem->subsets, second, first, hessian);
    else
        smooth_weights(problem->n_criteria, second, first, hessian);
    *is_solved = mw_whitening(hessian);
    if (!*is_solved)
        return MW_OK;
    return mw_minimise_quadratic(
        run, &(mw_quadratic_programme){hessian, mw_row(sums, n), find_worst_broken, problem},
        variables, is_solved);
}

mw_status mw_fit_weights(mw_run *run, const mw_weight_rules *rules, mw_matrix degrees,
                         const double *scores, double *weights)
{
    const size_t m = degrees.n_columns;
    programme problem = {rules, degrees, scores, m, mw_count_subsets(m), NULL, weights};
    if (rules->k < m)
        MW_TRY(mw_list_subsets(run, m, rules->k, &problem.subsets, &problem.n_variables));
    const double n = (double)problem.n_variables;
    MW_TRY(mw_check_memory(run, (MOST_BLOCKS + 1) * n * n * sizeof(double), "fitting %.0f weights",
                           n));
    /* Where the data leave most weights open, rounding can outweigh the first tie-break. */
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        const size_t mark = mw_mark(run);
        bool is_solved;
        MW_TRY(solve(run, &problem, TIE_BREAK * pow(100, attempt), &is_solved));
        mw_rewind(run, mark);
        if (is_solved)
            return MW_OK;
    }
    return mw_fail(run, MW_BAD_DATA,
                   "%zu rows leave too many of the %.0f weights open. Lower --k, or give "
                   "--smoothing 0.001",
                   degrees.n_rows, n);
}
