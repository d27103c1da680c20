#include "numeric/quadratic.h"

#include <math.h>
#include <string.h>

/* A normal lies in the span of the active ones if less of its squared length is left outside. */
static const double DEPENDENT = 1e-20;
enum { MOST_ADDITIONS_PER_VARIABLE = 200, STEPS_BETWEEN_POLLS = 16 };

/* With N the active normals, J'HJ = I and J'N = [R; 0]. Both are kept transposed, so that every
 * update runs along rows. */
typedef struct active_set {
    size_t n, n_active;
    mw_matrix j, r;
    double *multipliers;
    double *d;                  /* J' times the entering normal */
    double *primal, *dual;      /* the directions of the step */
    double length, free_length; /* squared: of d, and of its part beyond the active rows */
} active_set;

static inline void add_multiple(double factor, const double *restrict x, double *restrict y,
                                size_t count)
{
    for (size_t i = 0; i < count; i++)
        y[i] += factor * x[i];
}

static double apply(const mw_inequality *constraint, const double *x)
{
    double sum = 0;
    for (size_t t = 0; t < constraint->n_terms; t++)
        sum += constraint->coefficient[t] * x[constraint->index[t]];
    return sum;
}

static void find_directions(active_set *set)
{
    const size_t q = set->n_active;
    memset(set->primal, 0, set->n * sizeof *set->primal);
    set->free_length = 0;
    for (size_t k = q; k < set->n; k++) {
        set->free_length += set->d[k] * set->d[k];
        if (set->d[k] != 0)
            add_multiple(set->d[k], mw_row(set->j, k), set->primal, set->n);
    }
    set->length = set->free_length;
    memcpy(set->dual, set->d, q * sizeof *set->dual);
    for (size_t k = q; k-- > 0;) {
        set->length += set->d[k] * set->d[k];
        set->dual[k] /= mw_row(set->r, k)[k];
        add_multiple(-set->dual[k], mw_row(set->r, k), set->dual, k);
    }
}

/* How far the step can go before the multiplier of `*leaving` reaches zero. */
static double partial_step(const active_set *set, size_t *leaving)
{
    double step = INFINITY;
    for (size_t k = 0; k < set->n_active; k++)
        if (set->dual[k] > 0 && set->multipliers[k] < step * set->dual[k]) {
            step = set->multipliers[k] / set->dual[k];
            *leaving = k;
        }
    return MW_MAX(step, 0);
}

/* One reflection gathers the free part of d in its first element. Its product with J is nearly the
 * primal direction, which saves a pass over J. */
static void add_constraint(active_set *set, double multiplier)
{
    const size_t q = set->n_active++;
    const double diagonal = -copysign(sqrt(set->free_length), set->d[q]);
    set->d[q] -= diagonal;
    add_multiple(-diagonal, mw_row(set->j, q), set->primal, set->n);
    const double scale = 1 / (diagonal * set->d[q]);
    for (size_t k = q; k < set->n; k++)
        if (set->d[k] != 0)
            add_multiple(scale * set->d[k], set->primal, mw_row(set->j, k), set->n);
    memcpy(mw_row(set->r, q), set->d, q * sizeof *set->d);
    mw_row(set->r, q)[q] = diagonal;
    set->multipliers[q] = multiplier;
}

static inline void rotate(double cosine, double sine, double *restrict a, double *restrict b,
                          size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const double first = a[i];
        a[i] = cosine * first + sine * b[i];
        b[i] = cosine * b[i] - sine * first;
    }
}

/* Rotations restore the triangle that loses a column. */
static void drop_constraint(active_set *set, size_t leaving)
{
    const size_t q = --set->n_active;
    for (size_t k = leaving; k < q; k++) {
        memcpy(mw_row(set->r, k), mw_row(set->r, k + 1), (k + 2) * sizeof(double));
        set->multipliers[k] = set->multipliers[k + 1];
    }
    for (size_t k = leaving; k < q; k++) {
        const double *pivot = mw_row(set->r, k) + k;
        const double radius = sqrt(pivot[0] * pivot[0] + pivot[1] * pivot[1]);
        const double cosine = pivot[0] / radius, sine = pivot[1] / radius;
        for (size_t later = k; later < q; later++)
            rotate(cosine, sine, mw_row(set->r, later) + k, mw_row(set->r, later) + k + 1, 1);
        rotate(cosine, sine, mw_row(set->j, k), mw_row(set->j, k + 1), set->n);
        rotate(cosine, sine, set->d + k, set->d + k + 1, 1);
    }
}

/* Moves x until the constraint holds, dropping those that it makes needless. False if it cannot. */
static bool enforce(active_set *set, const mw_inequality *broken, double *x)
{
    for (size_t k = 0; k < set->n; k++)
        set->d[k] = apply(broken, mw_row(set->j, k));
    for (double multiplier = 0;;) {
        find_directions(set);
        size_t leaving = 0;
        const bool can_move = set->free_length > DEPENDENT * set->length;
        const double partial = partial_step(set, &leaving);
        const double full =
            can_move ? (broken->bound - apply(broken, x)) / set->free_length : INFINITY;
        const double step = MW_MIN(full, partial);
        if (!isfinite(step))
            return false;
        if (can_move)
            add_multiple(step, set->primal, x, set->n);
        add_multiple(-step, set->dual, set->multipliers, set->n_active);
        multiplier += step;
        if (full <= partial) {
            add_constraint(set, multiplier);
            return true;
        }
        drop_constraint(set, leaving);
    }
}

mw_status MW_KERNEL(mw_solve_quadratic)(mw_run *run, const mw_quadratic_programme *programme,
                                        double *x, bool *is_solved)
{
    const size_t n = programme->whitener.n_rows, mark = mw_mark(run);
    active_set set = {.n = n, .j = programme->whitener};
    mw_inequality broken = {0};
    /* Rotations run down R, whose rows must not all fall in one set of the cache. */
    MW_TRY(mw_scratch_matrix(run, n, n | 8, &set.r));
    MW_NEW_UNSET(run, set.multipliers, n);
    MW_NEW_UNSET(run, set.d, n);
    MW_NEW_UNSET(run, set.primal, n);
    MW_NEW_UNSET(run, set.dual, n);
    MW_NEW_UNSET(run, broken.index, n);
    MW_NEW_UNSET(run, broken.coefficient, n);

    memset(x, 0, n * sizeof *x);
    for (size_t k = 0; k < n; k++)
        add_multiple(mw_dot(mw_row(set.j, k), programme->linear, k + 1), mw_row(set.j, k), x,
                     k + 1);
    *is_solved = true;
    for (size_t count = 0; *is_solved && programme->find_broken(programme->constraints, x, &broken);
         count++) {
        if (count % STEPS_BETWEEN_POLLS == 0)
            MW_TRY(mw_poll(run));
        *is_solved = count < MOST_ADDITIONS_PER_VARIABLE * n && enforce(&set, &broken, x);
    }
    mw_rewind(run, mark);
    return MW_OK;
}
