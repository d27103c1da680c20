#include "numeric/nonnegative.h"

#include <math.h>

/* Shares, of a diagonal element and of a gradient's terms, that are taken for rounding error. */
static const double LEAST_PIVOT = 1e-13, LEAST_GRADIENT = 1e-13;

/* The variables that are free to be positive, with the LDL' factors of their part of G. These grow
 * a row at a time, so they serve again as far as the next set starts alike. */
typedef struct free_set {
    mw_matrix gram, lower; /* the diagonal of `lower` holds 1 / D */
    size_t count, n_factored;
    size_t *variable;
    double *solution;
} free_set;

static void append(free_set *set, size_t variable)
{
    if (set->count < set->n_factored && set->variable[set->count] != variable)
        set->n_factored = set->count;
    set->variable[set->count++] = variable;
}

static void free_the_positive(free_set *set, const double *x)
{
    set->count = 0;
    for (size_t v = 0; v < set->gram.n_rows; v++)
        if (x[v] > 0)
            append(set, v);
}

/* A variable that depends on the earlier ones gets 1 / D = 0, which holds it at zero. */
static void factor_next(free_set *set)
{
    const size_t i = set->n_factored++;
    const double *products = mw_row(set->gram, set->variable[i]);
    const double diagonal = products[set->variable[i]];
    double *row = mw_row(set->lower, i), *scaled = set->solution, pivot = diagonal;
    for (size_t j = 0; j < i; j++) {
        const double *earlier = mw_row(set->lower, j);
        double sum = products[set->variable[j]];
        for (size_t k = 0; k < j; k++)
            sum -= scaled[k] * earlier[k];
        scaled[j] = sum;
        row[j] = sum * earlier[j];
        pivot -= sum * row[j];
    }
    row[i] = pivot > LEAST_PIVOT * diagonal ? 1 / pivot : 0;
}

static void solve_free(free_set *set, const double *cross)
{
    while (set->n_factored < set->count)
        factor_next(set);
    double *z = set->solution;
    for (size_t i = 0; i < set->count; i++) {
        double sum = cross[set->variable[i]];
        for (size_t j = 0; j < i; j++)
            sum -= mw_row(set->lower, i)[j] * z[j];
        z[i] = sum;
    }
    for (size_t i = set->count; i-- > 0;) {
        double sum = z[i] * mw_row(set->lower, i)[i];
        for (size_t j = i + 1; j < set->count; j++)
            sum -= mw_row(set->lower, j)[i] * z[j];
        z[i] = sum;
    }
}

/* Moves x towards the free variables' solution as far as it stays feasible; true if it got there.
 */
static bool move_towards_solution(const free_set *set, double *x)
{
    const double *z = set->solution;
    double step = INFINITY;
    size_t blocking = 0;
    for (size_t i = 0; i < set->count; i++) {
        const double now = x[set->variable[i]];
        if (z[i] < 0 && now / (now - z[i]) < step) {
            step = now / (now - z[i]);
            blocking = i;
        }
    }
    const bool arrives = isinf(step);
    for (size_t i = 0; i < set->count; i++) {
        double *value = &x[set->variable[i]];
        *value = arrives ? z[i] : i == blocking ? 0 : fmax(*value + step * (z[i] - *value), 0);
    }
    return arrives;
}

/* The variable at zero that would gain most from rising, or the number of variables if none. */
static size_t best_to_free(mw_matrix gram, const double *cross, const double *x)
{
    size_t best = gram.n_rows;
    double best_gain = 0;
    for (size_t v = 0; v < gram.n_rows; v++) {
        if (x[v] > 0)
            continue;
        const double *products = mw_row(gram, v);
        double slope = cross[v], terms = fabs(slope);
        for (size_t k = 0; k < gram.n_rows; k++) {
            slope -= products[k] * x[k];
            terms += fabs(products[k] * x[k]);
        }
        if (products[v] > 0 && slope > LEAST_GRADIENT * terms &&
            slope * slope / products[v] > best_gain) {
            best_gain = slope * slope / products[v];
            best = v;
        }
    }
    return best;
}

static void solve_row(free_set *set, const double *cross, double *x)
{
    const size_t n = set->gram.n_rows;
    for (size_t v = 0; v < n; v++)
        x[v] = x[v] > 0 ? x[v] : 0;
    size_t freed = n;
    /* Rounding could make the search cycle. */
    for (size_t round = 0; round < 4 * n + 4; round++) {
        free_the_positive(set, x);
        if (freed < n)
            append(set, freed);
        solve_free(set, cross);
        if (freed < n && set->solution[set->count - 1] <= 0)
            return;
        while (!move_towards_solution(set, x)) {
            free_the_positive(set, x);
            solve_free(set, cross);
        }
        freed = best_to_free(set->gram, cross, x);
        if (freed == n)
            return;
    }
}

mw_status mw_solve_nonnegative(mw_run *run, mw_matrix gram, mw_matrix cross, mw_matrix x)
{
    const size_t mark = mw_mark(run), n = gram.n_rows;
    free_set set = {.gram = gram};
    MW_NEW_UNSET(run, set.variable, n);
    MW_NEW_UNSET(run, set.solution, n * (n + 1));
    set.lower = mw_matrix_view(set.solution + n, n, n);
    for (size_t i = 0; i < x.n_rows; i++)
        solve_row(&set, mw_row(cross, i), mw_row(x, i));
    mw_rewind(run, mark);
    return MW_OK;
}
