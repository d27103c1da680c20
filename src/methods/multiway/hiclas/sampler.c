#include "methods/multiway/hiclas/sampler.h"

#include "methods/multiway/hiclas/anneal.h"
#include "methods/multiway/hiclas/seeding.h"
#include "numeric/sampling.h"

#include <string.h>

enum { MOST_RATE_TRIES = 20, PILOT_SWEEPS = 30 };

/* Of the entries, flipped at the start of each pilot run. */
static const double dispersed_shares[] = {0.2, 0.15, 0.1, 0.1, 0.05, 0.02, 0.0};

/* A rise in the negative log posterior that is never accepted. */
static const double hopeless_rise = 37.0;

/* Keeping the old rate after some failures leaves the truncated distribution intact. */
static double draw_rate(mw_random *random, double n_wrong, double n_right, double old)
{
    for (int k = 0; k < MOST_RATE_TRIES; k++) {
        const double rate = mw_random_beta(random, 1.0 + n_wrong, 1.0 + n_right);
        if (rate < 0.5)
            return rate;
    }
    return old;
}

static void count_errors(hc_sampler *s)
{
    hc_work *work = &s->work;
    const double loss = mw_hc_loss(work, 0);
    s->n_missed = MW_DISPATCH(work->run, mw_hc_total)(work->missed, work->shape->extent[0]);
    s->n_extra = loss - s->n_missed;
}

static void draw_rates(hc_sampler *s)
{
    mw_random *random = &s->work.run->random;
    const double right_zeros = s->n_zeros - s->n_extra, right_ones = s->n_ones - s->n_missed;
    if (s->work.problem->options->error_rates == 1) {
        s->rate[0] = s->rate[1] =
            draw_rate(random, s->n_missed + s->n_extra, right_zeros + right_ones, s->rate[0]);
    } else {
        s->rate[0] = draw_rate(random, s->n_missed, right_zeros, s->rate[0]);
        s->rate[1] = draw_rate(random, s->n_extra, right_ones, s->rate[1]);
    }
}

static void resume(hc_sampler *s)
{
    count_errors(s);
    draw_rates(s);
}

/* Single flips cannot leave a poor local mode, so a chain takes up the best of some short runs. */
static mw_status disperse(hc_sampler *s, const hc_model *estimate)
{
    hc_work *work = &s->work;
    hc_model best;
    double least = INFINITY;
    MW_TRY(mw_hc_new_model(work->run, work->shape, &best));
    for (size_t pilot = 0; pilot < MW_COUNT(dispersed_shares); pilot++) {
        double n_wrong = 0.0;
        mw_hc_copy_model(work->shape, estimate, &work->model);
        mw_hc_perturb(work, dispersed_shares[pilot]);
        resume(s);
        for (int k = 0; k < PILOT_SWEEPS && !mw_out_of_time(work->run); k++) {
            MW_TRY(mw_hc_sweep(s));
            n_wrong += k < PILOT_SWEEPS / 2 ? 0.0 : s->n_missed + s->n_extra;
        }
        if (n_wrong <= least) {
            least = n_wrong;
            mw_hc_copy_model(work->shape, &work->model, &best);
        }
    }
    mw_hc_copy_model(work->shape, &best, &work->model);
    resume(s);
    return MW_OK;
}

mw_status mw_hc_begin_sampler(mw_run *run, const hc_problem *problem, const hc_model *estimate,
                              hc_sampler *s)
{
    *s = (hc_sampler){.rate = {0.25, 0.25}};
    MW_TRY(mw_hc_begin_work(run, problem, &s->work));
    size_t longest = 0;
    for (int n = 0; n < problem->shape.n_modes; n++)
        longest = MW_MAX(longest, hc_padded(problem->shape.extent[n]));
    MW_NEW(run, s->proposed, longest);
    MW_NEW(run, s->proposed_losses, longest);
    MW_NEW(run, s->proposed_missed, longest);
    s->n_ones = mw_hc_loss(&s->work, 0);
    s->n_zeros = (double)problem->cells->n_observed - s->n_ones;
    return disperse(s, estimate);
}

/* The negative log likelihood is a constant plus these for each missed and each extra 1. */
typedef struct error_costs {
    double missed, extra;
} error_costs;

static error_costs costs_of(const hc_sampler *s)
{
    return (error_costs){log((1.0 - s->rate[1]) / s->rate[0]),
                         log((1.0 - s->rate[0]) / s->rate[1])};
}

static bool accepts(mw_random *random, double rise)
{
    return rise <= 0.0 || (rise < hopeless_rise && mw_random_uniform(random) < exp(-rise));
}

/* The prior's cost of joining each bundle. */
static void draw_joining_costs(hc_work *work, int mode, double *costs)
{
    for (int p = 0; p < work->shape->rank[mode]; p++) {
        const double size = (double)mw_hc_bundle_size(work->shape, &work->model, mode, p);
        const double share = mw_random_beta(&work->run->random, 1.0 + size,
                                            1.0 + (double)work->shape->extent[mode] - size);
        costs[p] = hc_is_constrained(&work->problem->rules[mode]) ? 0.0 : log((1 - share) / share);
    }
}

/* Every element is offered a flip of `bundle`, and half of them one of another bundle with it. */
static void offer_flips(hc_sampler *s, int mode, int bundle, const double *joining_costs)
{
    hc_work *work = &s->work;
    mw_random *random = &work->run->random;
    const size_t count = work->shape->extent[mode], rank = (size_t)work->shape->rank[mode];
    hc_pattern *patterns = work->model.patterns[mode];
    for (size_t i = 0; i < count; i++) {
        const size_t second = mw_random_below(random, 2 * rank);
        s->proposed[i] = patterns[i] ^ (mw_bit((size_t)bundle) | (second < rank) * mw_bit(second));
    }
    MW_DISPATCH(work->run, mw_hc_measure)
    (&work->rows[mode], s->proposed, s->proposed_losses, s->proposed_missed);
    const error_costs costs = costs_of(s);
    for (size_t i = 0; i < count; i++) {
        const double more_missed = s->proposed_missed[i] - work->missed[i];
        double rise = costs.missed * more_missed +
                      costs.extra * (s->proposed_losses[i] - work->losses[i] - more_missed);
        for (hc_pattern rest = patterns[i] ^ s->proposed[i]; rest; rest &= rest - 1)
            rise +=
                (s->proposed[i] & rest & -rest ? 1.0 : -1.0) * joining_costs[mw_lowest_bit(rest)];
        if (accepts(random, rise) && mw_hc_try_pattern(work->shape, &work->problem->rules[mode],
                                                       patterns, count, i, s->proposed[i])) {
            work->losses[i] = s->proposed_losses[i];
            work->missed[i] = s->proposed_missed[i];
        }
    }
}

static void offer_core_move(hc_sampler *s, size_t term)
{
    hc_work *work = &s->work;
    const double n_missed = s->n_missed, n_extra = s->n_extra;
    const error_costs costs = costs_of(s);
    double old[HC_MAX_TERMS];
    memcpy(old, work->model.core, work->shape->n_terms * sizeof *old);
    mw_hc_move_core(work, term);
    if (!mw_hc_count_core_violations(work->shape, &work->problem->core_rules, work->model.core)) {
        count_errors(s);
        if (accepts(&work->run->random,
                    costs.missed * (s->n_missed - n_missed) + costs.extra * (s->n_extra - n_extra)))
            return;
    }
    memcpy(work->model.core, old, work->shape->n_terms * sizeof *old);
    s->n_missed = n_missed;
    s->n_extra = n_extra;
}

mw_status mw_hc_sweep(hc_sampler *s)
{
    hc_work *work = &s->work;
    for (int n = 0; n < work->shape->n_modes; n++) {
        double joining_costs[HC_MAX_RANK] = {0};
        draw_joining_costs(work, n, joining_costs);
        mw_hc_loss(work, n);
        for (int p = 0; p < work->shape->rank[n]; p++)
            offer_flips(s, n, p, joining_costs);
        MW_TRY(mw_poll(work->run));
    }
    count_errors(s);
    for (size_t t = 0; work->shape->core_kind == HC_FREE_CORE && t < work->shape->n_terms; t++)
        offer_core_move(s, t);
    draw_rates(s);
    return MW_OK;
}
