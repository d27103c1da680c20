#include "methods/multiway/hiclas/anneal.h"

#include "methods/multiway/hiclas/thermostat.h"

#include <float.h>

enum { MOST_SOLVED_CANDIDATES = 1024, MOVES_BETWEEN_POLLS = 16 };

static const double first_uphill = 0.025;

typedef struct annealing {
    hc_work *work;
    int solved; /* mode, or HC_NO_MODE */
    size_t n_entries;
    hc_thermostat thermostat;
    hc_model current;
    double objective;
    size_t n_violations;
} annealing;

static size_t count_entries(const hc_shape *shape, int mode)
{
    return shape->extent[mode] * (size_t)shape->rank[mode];
}

static int choose_solved_mode(const hc_problem *problem)
{
    int solved = HC_NO_MODE;
    for (int n = 0; n < problem->shape.n_modes; n++) {
        const hc_rules *rules = &problem->rules[n];
        if (rules->candidates && rules->n_candidates <= MOST_SOLVED_CANDIDATES &&
            !hc_ties_rows_together(rules) &&
            (solved == HC_NO_MODE ||
             count_entries(&problem->shape, n) > count_entries(&problem->shape, solved)))
            solved = n;
    }
    return solved;
}

static size_t count_annealed_entries(const hc_shape *shape, int solved)
{
    size_t count = shape->core_kind == HC_FREE_CORE ? 2 * shape->n_terms : 0;
    for (int n = 0; n < shape->n_modes; n++)
        if (n != solved)
            count += count_entries(shape, n);
    return count;
}

double mw_hc_annealing_sweep_effort(const hc_problem *problem)
{
    const hc_shape *shape = &problem->shape;
    const int solved = choose_solved_mode(problem);
    const double evaluation = solved == HC_NO_MODE
                                  ? (2 + shape->rank[0]) * mw_hc_pass_effort(problem, 0)
                                  : mw_hc_exact_effort(problem, solved);
    const hc_unfolding *data = &problem->data[MW_MAX(solved, 0)];
    const double basis = (double)shape->n_terms * (40.0 + (double)data->width);
    return (double)count_annealed_entries(shape, solved) * (evaluation + basis);
}

static double draw_core_value(hc_work *work, double value)
{
    mw_random *random = &work->run->random;
    const int top = hc_top_rating(work->problem);
    if (top == 1)
        return 1.0 - value;
    switch (mw_random_below(random, 5)) {
    case 0:
        return 0.0;
    case 1:
        return work->model.core[mw_random_below(random, work->shape->n_terms)];
    case 2:
        return top ? (double)(1 + mw_random_below(random, (size_t)top))
                   : work->problem->cells->largest * mw_random_uniform(random);
    default:
        if (top)
            return fmin(top, fmax(0.0, value + (mw_random_below(random, 2) ? 1.0 : -1.0)));
        return value * exp(0.4 * (mw_random_uniform(random) - 0.5));
    }
}

/* Adds or removes a whole line of the term's slice, which keeps that an outer product. */
static void move_line_of_slice(hc_work *work, size_t term)
{
    const hc_shape *shape = work->shape;
    const int last = shape->n_modes - 1;
    const hc_term *at = &shape->terms[term];
    const int mode = (int)mw_random_below(&work->run->random, (size_t)last);
    hc_pattern used[MW_MAX_MODES] = {0};
    mw_hc_find_slice_bundles(shape, work->model.core, at->bundle[last], used);
    const double value = used[mode] >> at->bundle[mode] & 1U ? 0.0 : draw_core_value(work, 0.0);
    used[mode] = mw_bit(at->bundle[mode]);
    for (size_t t = 0; t < shape->n_terms; t++) {
        bool on_line = hc_term_is_free(work->problem, t);
        for (int n = 0; n <= last; n++)
            on_line &= (bool)(used[n] >> shape->terms[t].bundle[n] & 1U);
        if (on_line)
            work->model.core[t] = value;
    }
}

void mw_hc_move_core(hc_work *work, size_t term)
{
    double *core = work->model.core;
    const size_t other = mw_random_below(&work->run->random, work->shape->n_terms);
    const double value = core[term];
    if (!hc_term_is_free(work->problem, term))
        return;
    if (mw_random_below(&work->run->random, 4) == 0 && hc_term_is_free(work->problem, other)) {
        core[term] = core[other];
        core[other] = value;
    } else {
        core[term] = draw_core_value(work, value);
    }
}

static void move_element(hc_work *work, int mode, size_t element)
{
    mw_random *random = &work->run->random;
    const hc_rules *rules = &work->problem->rules[mode];
    hc_pattern *patterns = work->model.patterns[mode];
    const size_t rank = (size_t)work->shape->rank[mode];
    if (hc_ties_rows_together(rules) && mw_random_below(random, 4) == 0) {
        const size_t other = mw_random_below(random, work->shape->extent[mode]);
        const hc_pattern pattern = patterns[element];
        patterns[element] = patterns[other];
        patterns[other] = pattern;
    } else if (hc_shapes_rows(rules)) {
        patterns[element] = rules->candidates[mw_random_below(random, rules->n_candidates)];
    } else {
        const hc_pattern first = mw_bit(mw_random_below(random, rank));
        const bool two = mw_random_below(random, 4) == 0;
        patterns[element] ^= two ? first | mw_bit(mw_random_below(random, rank)) : first;
    }
}

static void propose(annealing *a)
{
    hc_work *work = a->work;
    size_t entry = mw_random_below(&work->run->random, a->n_entries);
    for (int n = 0; n < work->shape->n_modes; n++) {
        if (n == a->solved)
            continue;
        if (entry < count_entries(work->shape, n)) {
            move_element(work, n, entry / (size_t)work->shape->rank[n]);
            return;
        }
        entry -= count_entries(work->shape, n);
    }
    if (work->problem->core_rules.matrix.decomposable && entry % 2)
        move_line_of_slice(work, entry / 2);
    else
        mw_hc_move_core(work, entry / 2);
}

/* Infinite for a model that breaks more rules than the current one. */
static mw_status evaluate(annealing *a, size_t *n_violations, double *objective)
{
    hc_work *work = a->work;
    *n_violations = mw_hc_violations(work);
    *objective = INFINITY;
    if (*n_violations > a->n_violations)
        return MW_OK;
    if (a->solved == HC_NO_MODE) {
        *objective = mw_hc_loss(work, 0);
    } else {
        mw_hc_set_basis(work, a->solved, HC_ALL_BUNDLES);
        MW_TRY(mw_hc_solve_mode(work, a->solved, objective));
    }
    if (*n_violations)
        *objective += (double)*n_violations * mw_hc_penalty(work->problem);
    return MW_OK;
}

static mw_status step(annealing *a)
{
    hc_work *work = a->work;
    size_t n_violations;
    double objective;
    propose(a);
    MW_TRY(evaluate(a, &n_violations, &objective));
    bool accepted = objective <= a->objective;
    if (!accepted && isfinite(objective)) {
        const double chance = exp((a->objective - objective) / a->thermostat.temperature);
        accepted = mw_random_uniform(&work->run->random) < chance;
        if (hc_improves(a->objective, objective))
            hc_steer(&a->thermostat, chance);
    }
    if (accepted) {
        a->objective = objective;
        a->n_violations = n_violations;
        mw_hc_copy_model(work->shape, &work->model, &a->current);
    } else {
        mw_hc_copy_model(work->shape, &a->current, &work->model);
    }
    return MW_OK;
}

mw_status mw_hc_anneal(hc_work *work, size_t n_sweeps)
{
    const size_t mark = mw_mark(work->run);
    annealing a = {work, choose_solved_mode(work->problem), .n_violations = SIZE_MAX};
    a.n_entries = count_annealed_entries(work->shape, a.solved);
    hc_model best;
    MW_TRY(mw_hc_new_model(work->run, work->shape, &a.current));
    MW_TRY(mw_hc_new_model(work->run, work->shape, &best));
    MW_TRY(evaluate(&a, &a.n_violations, &a.objective));
    mw_hc_copy_model(work->shape, &work->model, &a.current);
    mw_hc_copy_model(work->shape, &work->model, &best);

    const size_t n_steps = n_sweeps * a.n_entries;
    double least = a.objective;
    /* The first guess is a small part of the loss for each entry. */
    a.thermostat = hc_make_thermostat(0.2 * mw_hc_loss(work, 0) / (double)a.n_entries + DBL_MIN,
                                      first_uphill, (double)n_steps);
    for (size_t k = 0; k < n_steps && least > 0.0; k++) {
        if (k % MOVES_BETWEEN_POLLS == 0) {
            MW_TRY(mw_poll(work->run));
            if (mw_out_of_time(work->run))
                break;
        }
        MW_TRY(step(&a));
        if (a.objective < least) {
            least = a.objective;
            mw_hc_copy_model(work->shape, &a.current, &best);
        }
    }
    mw_hc_copy_model(work->shape, &best, &work->model);
    mw_rewind(work->run, mark);
    return MW_OK;
}
