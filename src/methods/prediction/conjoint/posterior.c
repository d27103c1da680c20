#include "methods/prediction/conjoint/posterior.h"

#include "core/driver.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "methods/clustering/mixture/classes.h"
#include "numeric/assignment.h"

#include <math.h>
#include <string.h>

enum { PLACES_PER_BLOCK = 16 * MW_PANEL_LANES };

/* Of burn-in, and again of draws, whatever the time limit. */
enum { FEWEST_SWEEPS = 20 };

typedef struct sampling {
    const mw_conjoint_panel *panel;
    mw_chain_plan plan;
} sampling;

/* A chain's output, as views of one block of doubles. */
typedef struct chain {
    mw_populations saved, traces;
    double *log_likelihoods;
    mw_matrix visits; /* a row for each place: how often it was in each class */
    double *reached;  /* the numbers of sweeps discarded, of draws, and of saved draws */
} chain;

static size_t lay_out_chain(const sampling *job, double *block, chain *c)
{
    const size_t p = job->panel->n_terms, k = job->plan.n_classes;
    const size_t n_saved = job->plan.n_saved, n_draws = job->plan.n_draws;
    const size_t traces_at = n_saved * k * mw_population_width(p);
    const size_t likelihoods_at = traces_at + n_draws * k * (MW_CLASS_MEAN + p);
    const size_t visits_at = likelihoods_at + n_draws;
    const size_t reached_at = visits_at + job->panel->count * k;
    if (block)
        *c =
            (chain){{n_saved, k, mw_matrix_view(block, n_saved * k, mw_population_width(p))},
                    {n_draws, k, mw_matrix_view(block + traces_at, n_draws * k, MW_CLASS_MEAN + p)},
                    block + likelihoods_at,
                    mw_matrix_view(block + visits_at, job->panel->count, k),
                    block + reached_at};
    return reached_at + 3;
}

/* Row t of `from` becomes row label[t] of `to`, as far as that reaches. */
static void copy_relabelled(mw_matrix from, const int32_t *label, mw_matrix to)
{
    for (size_t t = 0; t < from.n_rows; t++)
        memcpy(mw_row(to, (size_t)label[t]), mw_row(from, t), to.n_columns * sizeof(double));
}

/* Labels a draw's classes so that most respondents stay where they have mostly been. */
static mw_status align_draw(mw_run *run, const double *classes, mw_matrix visits, int32_t *label)
{
    const size_t k = visits.n_columns, mark = mw_mark(run);
    double costs[MW_CONJOINT_MOST_CLASSES * MW_CONJOINT_MOST_CLASSES];
    memset(costs, 0, k * k * sizeof *costs);
    for (size_t place = 0; place < visits.n_rows; place++)
        for (size_t t = 0; t < k; t++)
            costs[(size_t)classes[place] * k + t] -= mw_row(visits, place)[t];
    MW_TRY(mw_best_assignment(run, mw_matrix_view(costs, k, k), label));
    mw_rewind(run, mark);
    for (size_t place = 0; place < visits.n_rows; place++)
        mw_row(visits, place)[label[(size_t)classes[place]]]++;
    return MW_OK;
}

static bool goes_on(mw_run *run, size_t n_done, size_t n_planned)
{
    return n_done < n_planned && (n_done < FEWEST_SWEEPS || !mw_out_of_time(run));
}

static mw_status run_chain(mw_run *run, const void *problem, size_t number, mw_bytes *output)
{
    (void)number;
    const sampling *job = problem;
    const mw_chain_plan plan = job->plan;
    const size_t size = lay_out_chain(job, NULL, NULL);
    double *block;
    chain c;
    mw_sampler sampler;
    MW_NEW(run, block, size);
    lay_out_chain(job, block, &c);
    MW_TRY(mw_start_sampler(run, job->panel, mw_default_conjoint_priors(job->panel->n_terms),
                            plan.n_classes, &sampler));
    size_t burn_in = 0, draw = 0, n_saved = 0;
    for (; goes_on(run, burn_in, plan.burn_in); burn_in++)
        MW_TRY(mw_sweep(run, &sampler));
    for (; goes_on(run, draw, plan.n_draws); draw++) {
        int32_t label[MW_CONJOINT_MOST_CLASSES];
        MW_TRY(mw_sweep(run, &sampler));
        MW_TRY(align_draw(run, sampler.pass.classes, c.visits, label));
        c.log_likelihoods[draw] = sampler.log_likelihood;
        copy_relabelled(sampler.pass.population, label, mw_population_at(c.traces, draw));
        if (draw * plan.n_saved >= n_saved * plan.n_draws)
            copy_relabelled(sampler.pass.population, label, mw_population_at(c.saved, n_saved++));
        mw_report_progress(run,
                           (double)(plan.burn_in + draw) / (double)(plan.burn_in + plan.n_draws));
    }
    memcpy(c.reached, (double[]){(double)burn_in, (double)draw, (double)n_saved},
           3 * sizeof(double));
    *output = (mw_bytes){block, size * sizeof *block};
    return MW_OK;
}

/* Labels a chain's classes after the pooled visits of those before it, and adds its own. `pooled`
 * has a row for each class. */
static mw_status align_chain(mw_run *run, mw_matrix visits, mw_matrix pooled, int32_t *label)
{
    const size_t k = pooled.n_rows;
    mw_matrix costs;
    MW_TRY(mw_scratch_matrix(run, k, k, &costs));
    mw_multiply_add(MW_AT_BT, -1, visits, pooled, 0, costs);
    MW_TRY(mw_best_assignment(run, costs, label));
    for (size_t place = 0; place < visits.n_rows; place++)
        for (size_t t = 0; t < k; t++)
            mw_row(pooled, (size_t)label[t])[place] += mw_row(visits, place)[t];
    return MW_OK;
}

/* The share of respondents whose commonest class in this chain is that of all chains together. */
static double agreement_of(mw_matrix visits, const int32_t *label, const int32_t *cluster)
{
    size_t n_agreeing = 0;
    for (size_t place = 0; place < visits.n_rows; place++) {
        size_t commonest = 0;
        for (size_t t = 1; t < visits.n_columns; t++)
            commonest = mw_row(visits, place)[t] > mw_row(visits, place)[commonest] ? t : commonest;
        n_agreeing += label[commonest] == cluster[place];
    }
    return (double)n_agreeing / (double)visits.n_rows;
}

static void append_draws(mw_populations from, const int32_t *label, mw_populations *to)
{
    for (size_t draw = 0; draw < from.count; draw++)
        copy_relabelled(mw_population_at(from, draw), label, mw_population_at(*to, to->count++));
}

static mw_status new_populations(mw_run *run, mw_populations of_chain, size_t n_chains,
                                 mw_populations *all)
{
    *all = (mw_populations){.n_classes = of_chain.n_classes};
    return mw_scratch_matrix(run, n_chains * of_chain.count * of_chain.n_classes,
                             of_chain.rows.n_columns, &all->rows);
}

static mw_status join_chains(mw_run *run, const chain *chains, mw_conjoint_posterior *posterior)
{
    const mw_chain_plan plan = posterior->plan;
    const size_t k = plan.n_classes;
    mw_matrix pooled;
    mw_classes classes;
    int32_t *labels, *order, rank[MW_CONJOINT_MOST_CLASSES];
    MW_TRY(mw_scratch_matrix(run, k, chains->visits.n_rows, &pooled));
    MW_NEW(run, labels, plan.n_chains * k);
    for (size_t c = 0; c < plan.n_chains; c++)
        MW_TRY(align_chain(run, chains[c].visits, pooled, labels + c * k));
    MW_TRY(mw_order_classes(run, pooled, &order));
    MW_TRY(mw_summarise_classes(run, pooled, &classes));
    for (size_t t = 0; t < k; t++)
        rank[order[t]] = (int32_t)t;

    MW_TRY(new_populations(run, chains->saved, plan.n_chains, &posterior->saved));
    MW_TRY(new_populations(run, chains->traces, plan.n_chains, &posterior->traces));
    MW_NEW(run, posterior->log_likelihoods, plan.n_chains * plan.n_draws);
    for (size_t c = 0; c < plan.n_chains; c++) {
        int32_t *label = labels + c * k;
        for (size_t t = 0; t < k; t++)
            label[t] = rank[label[t]];
        append_draws(chains[c].saved, label, &posterior->saved);
        append_draws(chains[c].traces, label, &posterior->traces);
        memcpy(posterior->log_likelihoods + c * plan.n_draws, chains[c].log_likelihoods,
               plan.n_draws * sizeof(double));
        const double agreement = agreement_of(chains[c].visits, label, classes.cluster);
        posterior->agreement = MW_MIN(posterior->agreement, agreement);
    }
    return MW_OK;
}

/* Under a time limit: the leading chains that are whole, or else what there is of the first. */
static mw_chain_plan keep_whole_chains(mw_chain_plan plan, chain *chains, size_t n_begun)
{
    plan.n_chains = 1;
    while (plan.n_chains < n_begun && (size_t)chains->reached[1] == plan.n_draws &&
           (size_t)chains[plan.n_chains].reached[1] == plan.n_draws)
        plan.n_chains++;
    plan.burn_in = (size_t)chains->reached[0];
    plan.n_draws = chains->traces.count = (size_t)chains->reached[1];
    plan.n_saved = chains->saved.count = (size_t)chains->reached[2];
    return plan;
}

mw_status mw_sample_posterior(mw_run *run, const mw_conjoint_panel *panel, mw_chain_plan plan,
                              mw_conjoint_posterior *posterior)
{
    const sampling job = {panel, plan};
    const mw_tasks tasks = {"chains", 0, plan.n_chains, run_chain, &job};
    mw_bytes *outputs;
    size_t n_begun;
    chain *chains;
    MW_TRY(mw_check_memory(run,
                           32.0 * (double)plan.n_chains * (double)lay_out_chain(&job, NULL, NULL),
                           "%zu chains of %zu draws", plan.n_chains, plan.n_draws));
    MW_TRY(mw_collect_tasks(run, &tasks, &outputs, &n_begun));
    MW_NEW(run, chains, plan.n_chains);
    for (size_t c = 0; c < n_begun; c++)
        lay_out_chain(&job, outputs[c].data, &chains[c]);
    *posterior =
        (mw_conjoint_posterior){.plan = keep_whole_chains(plan, chains, n_begun), .agreement = 1};
    return join_chains(run, chains, posterior);
}

typedef struct inference {
    const mw_conjoint_panel *panel;
    mw_populations draws;
    mw_expectations by_place;
    const mw_individuals *individuals;
} inference;

static mw_status infer_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    const inference *job = argument;
    const mw_individuals *to = job->individuals;
    const int32_t *respondent = job->panel->respondent;
    mw_pass pass = {.panel = job->panel};
    MW_NEW(run, pass.workspace, mw_pass_workspace(job->panel->n_terms, job->draws.n_classes));
    for (size_t draw = 0; draw < job->draws.count; draw++) {
        MW_TRY(mw_poll(run));
        pass.population = mw_population_at(job->draws, draw);
        MW_DISPATCH(run, mw_add_expectations)(&pass, begin, end, &job->by_place);
        for (size_t place = begin; to->log_likelihoods.values && place < end; place++)
            mw_row(to->log_likelihoods, draw)[respondent[place]] =
                job->by_place.log_likelihoods[place];
    }
    const double count = (double)job->draws.count;
    for (size_t place = begin; place < end; place++) {
        for (size_t t = 0; t < to->memberships.n_rows; t++)
            mw_row(to->memberships, t)[respondent[place]] =
                mw_row(job->by_place.memberships, t)[place] / count;
        for (size_t a = 0; a < to->coefficients.n_columns; a++)
            mw_row(to->coefficients, (size_t)respondent[place])[a] =
                mw_row(job->by_place.coefficients, a)[place] / count;
    }
    return MW_OK;
}

mw_status mw_infer_individuals(mw_run *run, const mw_conjoint_panel *panel, mw_populations draws,
                               bool with_likelihoods, mw_individuals *individuals)
{
    inference job = {panel, draws, .individuals = individuals};
    *individuals = (mw_individuals){0};
    MW_TRY(mw_new_expectations(run, panel, draws.n_classes, &job.by_place));
    MW_TRY(mw_scratch_matrix(run, panel->count, panel->n_terms, &individuals->coefficients));
    MW_TRY(mw_scratch_matrix(run, draws.n_classes, panel->count, &individuals->memberships));
    if (with_likelihoods)
        MW_TRY(mw_scratch_matrix(run, draws.count, panel->count, &individuals->log_likelihoods));
    return mw_parallel_for(run, panel->count, PLACES_PER_BLOCK, infer_block, &job);
}

void mw_market_mean(mw_matrix population, size_t n_terms, double *mean)
{
    memset(mean, 0, n_terms * sizeof *mean);
    for (size_t t = 0; t < population.n_rows; t++) {
        const double *row = mw_row(population, t);
        mw_add_multiple(row[MW_CLASS_SHARE], row + MW_CLASS_MEAN, mean, n_terms);
    }
}

double mw_error_sd(mw_populations draws)
{
    double sum = 0;
    for (size_t draw = 0; draw < draws.count; draw++)
        sum += sqrt(mw_population_at(draws, draw).values[MW_CLASS_VARIANCE]);
    return sum / (double)draws.count;
}
