/* Runs the chains, and reports their convergence and checks. */
#include "core/driver.h"
#include "core/result.h"
#include "methods/multiway/hiclas/sampler.h"
#include "methods/multiway/hiclas/support.h"
#include "numeric/chains.h"
#include "numeric/order.h"

#include <stdlib.h>
#include <string.h>

enum { CHECKS_PER_CHAIN = 100 };

/* What is traced; the sizes of the bundles of all modes follow. */
enum { WRONG_CELLS, FALSE_ONE_RATE, FALSE_ZERO_RATE, N_SCALARS };

static const char *const scalar_names[N_SCALARS] = {"wrong_cells", "false_one_rate",
                                                    "false_zero_rate"};
static const double worrying_r_hat = 1.1, worrying_p = 0.01;

/* A chain's output. `numbers` holds the support's counts, then each draw's traced values. */
typedef struct chain {
    size_t n_draws, n_checked;
    hc_check checks[MW_MAX_MODES][HC_N_CHECKS];
    double numbers[];
} chain;

static size_t count_traced(const hc_shape *shape)
{
    size_t count = N_SCALARS;
    for (int n = 0; n < shape->n_modes; n++)
        count += (size_t)shape->rank[n];
    return count;
}

static void trace(const hc_sampler *sampler, const hc_model *aligned, double *values)
{
    const hc_shape *shape = sampler->work.shape;
    values[WRONG_CELLS] = sampler->n_missed + sampler->n_extra;
    values[FALSE_ONE_RATE] = sampler->rate[shape->spec.conjunctive];
    values[FALSE_ZERO_RATE] = sampler->rate[!shape->spec.conjunctive];
    values += N_SCALARS;
    for (int n = 0; n < shape->n_modes; n++) {
        for (int p = 0; p < shape->rank[n]; p++) {
            const size_t size = mw_hc_bundle_size(shape, aligned, n, p);
            *values++ = (double)(hc_flip(shape, n) ? shape->extent[n] - size : size);
        }
    }
}

static mw_status run_chain(mw_run *run, const void *argument, size_t number, mw_bytes *output)
{
    (void)number;
    const hc_solution *s = argument;
    const hc_shape *shape = &s->problem.shape;
    const size_t n_draws = (size_t)s->problem.options->draws, n_traced = count_traced(shape);
    hc_sampler sampler;
    hc_work draw;
    hc_support support;
    char *bytes;
    MW_TRY(mw_hc_begin_sampler(run, &s->problem, &s->work.model, &sampler));
    MW_TRY(mw_hc_begin_work(run, &s->problem, &draw));
    MW_TRY(mw_hc_new_support(run, s, &support));
    output->size = sizeof(chain) + (support.count + n_draws * n_traced) * sizeof(double);
    MW_NEW(run, bytes, output->size);
    chain *c = output->data = bytes;

    for (int k = 0; k < s->problem.options->burn_in && !mw_out_of_time(run); k++)
        MW_TRY(mw_hc_sweep(&sampler));
    for (; c->n_draws < n_draws && (c->n_draws < HC_LEAST_DRAWS || !mw_out_of_time(run));
         c->n_draws++) {
        MW_TRY(mw_hc_sweep(&sampler));
        mw_hc_copy_model(shape, &sampler.work.model, &draw.model);
        MW_TRY(mw_hc_conform(s, &draw));
        mw_hc_tally(s, &draw.model, &run->random, &support);
        trace(&sampler, &draw.model, c->numbers + support.count + c->n_draws * n_traced);
        if (c->n_checked * n_draws <= c->n_draws * CHECKS_PER_CHAIN) {
            for (int n = 0; n < shape->n_modes; n++)
                MW_TRY(mw_hc_check_mode(&sampler, n, c->checks[n]));
            c->n_checked++;
        }
        mw_report_progress(run, (double)c->n_draws / (double)n_draws);
    }
    memcpy(c->numbers, support.core, support.count * sizeof(double));
    return MW_OK;
}

typedef struct pooled {
    const hc_solution *solution;
    const mw_bytes *chains;
    size_t n_chains;
    size_t n_draws; /* of the shortest chain */
} pooled;

static const chain *chain_at(const pooled *p, size_t number)
{
    return p->chains[number].data;
}

static mw_status gather_trace(mw_run *run, const pooled *p, size_t quantity, double **values)
{
    const size_t n_traced = count_traced(&p->solution->problem.shape);
    MW_NEW(run, *values, p->n_chains * p->n_draws);
    for (size_t c = 0; c < p->n_chains; c++)
        for (size_t d = 0; d < p->n_draws; d++)
            (*values)[c * p->n_draws + d] =
                chain_at(p, c)->numbers[p->solution->support.count + d * n_traced + quantity];
    return MW_OK;
}

enum { MEAN, LOW, HIGH, R_HAT, EFFECTIVE_SIZE, N_SUMMARIES };

static mw_status summarise(mw_run *run, const pooled *p, size_t quantity, double *summary)
{
    const size_t count = p->n_chains * p->n_draws;
    double *values;
    mw_convergence convergence;
    MW_TRY(gather_trace(run, p, quantity, &values));
    MW_TRY(mw_diagnose_chains(run, (mw_chains){values, p->n_chains, p->n_draws, p->n_draws, 1},
                              &convergence));
    qsort(values, count, sizeof *values, mw_compare_doubles);
    for (size_t k = 0; k < count; k++)
        summary[MEAN] += values[k];
    summary[MEAN] /= (double)count;
    summary[LOW] = values[count / 40];
    summary[HIGH] = values[count - 1 - count / 40];
    summary[R_HAT] = convergence.r_hat;
    summary[EFFECTIVE_SIZE] = convergence.effective_size;
    mw_release(run, values);
    return MW_OK;
}

static mw_status name_traced(mw_run *run, const hc_solution *s, mw_labels *labels)
{
    const hc_shape *shape = &s->problem.shape;
    const char **names;
    MW_NEW(run, names, count_traced(shape));
    memcpy((void *)names, scalar_names, sizeof scalar_names);
    *labels = (mw_labels){N_SCALARS, names};
    for (int n = 0; n < shape->n_modes; n++)
        for (int p = 0; p < shape->rank[n]; p++)
            MW_TRY(mw_format(run, &names[labels->count++], "size of bundle %d of %s", p + 1,
                             s->modes[n].name));
    return MW_OK;
}

static mw_status write_summaries(mw_run *run, const pooled *p)
{
    static const char *const columns[N_SUMMARIES] = {"mean", "low", "high", "r_hat",
                                                     "effective_size"};
    mw_labels names;
    double *summaries, r_hat = 0.0, effective_size = INFINITY;
    MW_TRY(name_traced(run, p->solution, &names));
    MW_NEW(run, summaries, names.count * N_SUMMARIES);
    for (size_t q = 0; q < names.count; q++) {
        double *summary = summaries + q * N_SUMMARIES;
        MW_TRY(summarise(run, p, q, summary));
        r_hat = fmax(r_hat, summary[R_HAT]);
        effective_size = fmin(effective_size, summary[EFFECTIVE_SIZE]);
        if (q == FALSE_ONE_RATE || q == FALSE_ZERO_RATE)
            MW_TRY(mw_add_number(run, scalar_names[q], summary[MEAN]));
    }
    MW_TRY(mw_begin_labelled_table(run, "posterior", names));
    for (int k = 0; k < N_SUMMARIES; k++)
        MW_TRY(mw_add_column(run, columns[k], summaries + k, N_SUMMARIES));
    MW_TRY(mw_add_number(run, "r_hat", r_hat));
    MW_TRY(mw_add_number(run, "effective_size", effective_size));
    if (r_hat <= worrying_r_hat)
        return MW_OK;
    return mw_warn(
        run,
        "The chains disagree (R-hat up to %.2f), so the support is rough. Raise --draws, "
        "or lower --rank.",
        r_hat);
}

static mw_status write_traces(mw_run *run, const pooled *p)
{
    const size_t count = p->n_chains * p->n_draws;
    int32_t *chains, *draws;
    MW_NEW(run, chains, count);
    MW_NEW(run, draws, count);
    for (size_t k = 0; k < count; k++) {
        chains[k] = (int32_t)(k / p->n_draws);
        draws[k] = (int32_t)(k % p->n_draws);
    }
    MW_TRY(mw_begin_table(run, "chains", count));
    MW_TRY(mw_add_integer_column(run, "chain", chains, 1));
    MW_TRY(mw_add_integer_column(run, "draw", draws, 1));
    for (size_t q = 0; q < N_SCALARS; q++) {
        double *values;
        MW_TRY(gather_trace(run, p, q, &values));
        MW_TRY(mw_add_column(run, scalar_names[q], values, 1));
    }
    return MW_OK;
}

static hc_check pool_check(const pooled *p, int mode, int kind)
{
    hc_check all = {0};
    double count = 0.0;
    for (size_t c = 0; c < p->n_chains; c++) {
        const hc_check *check = &chain_at(p, c)->checks[mode][kind];
        all.observed += check->observed;
        all.replicated += check->replicated;
        all.n_exceeding += check->n_exceeding;
        count += (double)chain_at(p, c)->n_checked;
    }
    return (hc_check){all.observed / count, all.replicated / count, all.n_exceeding / count};
}

static mw_status write_checks(mw_run *run, const pooled *p)
{
    static const char *const claims[HC_N_CHECKS] = {"errors are spread evenly over ",
                                                    "errors are independent between ",
                                                    "false ones and false zeros are in proportion"};
    const char *names[MW_MAX_MODES * HC_N_CHECKS];
    double observed[MW_COUNT(names)], replicated[MW_COUNT(names)], p_values[MW_COUNT(names)];
    size_t count = 0, n_failed = 0;
    for (int kind = 0; kind < HC_N_CHECKS; kind++) {
        const bool by_mode = kind != HC_LOPSIDED_ERRORS;
        for (int n = 0; n < (by_mode ? p->solution->problem.shape.n_modes : 1); n++, count++) {
            const hc_check check = pool_check(p, n, kind);
            observed[count] = check.observed;
            replicated[count] = check.replicated;
            p_values[count] = check.n_exceeding;
            n_failed += p_values[count] < worrying_p;
            MW_TRY(mw_format(run, &names[count], "%s%s", claims[kind],
                             by_mode ? p->solution->modes[n].name : ""));
        }
    }
    MW_TRY(mw_begin_labelled_table(run, "checks", (mw_labels){count, names}));
    MW_TRY(mw_add_column(run, "observed", observed, 1));
    MW_TRY(mw_add_column(run, "replicated", replicated, 1));
    MW_TRY(mw_add_column(run, "p", p_values, 1));
    if (n_failed == 0)
        return MW_OK;
    return mw_warn(run,
                   "The model fails %zu of %zu posterior predictive checks, so its support may be "
                   "too high. Try a higher --rank, or --error-rates 2.",
                   n_failed, count);
}

mw_status mw_hc_sample_posterior(mw_run *run, hc_solution *s)
{
    const mw_hiclas_options *options = s->problem.options;
    const mw_tasks tasks = {
        .name = "chains", .count = (size_t)options->chains, .work = run_chain, .problem = s};
    mw_bytes *chains;
    pooled p = {.solution = s, .n_draws = SIZE_MAX};
    MW_TRY(mw_collect_tasks(run, &tasks, &chains, &p.n_chains));
    p.chains = chains;
    MW_TRY(mw_hc_new_support(run, s, &s->support));
    size_t n_draws = 0;
    for (size_t c = 0; c < p.n_chains; c++) {
        n_draws += chain_at(&p, c)->n_draws;
        p.n_draws = MW_MIN(p.n_draws, chain_at(&p, c)->n_draws);
        for (size_t k = 0; k < s->support.count; k++)
            s->support.core[k] += chain_at(&p, c)->numbers[k];
    }
    mw_hc_divide_support(&s->support, n_draws);
    MW_TRY(write_summaries(run, &p));
    MW_TRY(write_checks(run, &p));
    MW_TRY(write_traces(run, &p));
    return mw_add_procedure(run,
                            "Support is the posterior probability under Bayesian HICLAS with %d "
                            "error rate%s, from %zu Metropolis chain%s with %zu draws in all after "
                            "a burn-in of %d, each closed and aligned with the estimate.",
                            options->error_rates, mw_plural((size_t)options->error_rates),
                            p.n_chains, mw_plural(p.n_chains), n_draws, options->burn_in);
}
