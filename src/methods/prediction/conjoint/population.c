/* What the chains say of the market and its classes, and whether they have converged. */
#include "core/parallel.h"
#include "methods/prediction/conjoint/solution.h"
#include "numeric/chains.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { TRACE_POINTS = 250 };
static const double highest_sound_r_hat = 1.05, least_sound_size = 100;

/* The rows of the monitored draws. The levels' part-worths in the market follow; and then, with
 * several classes, each class's share and part-worths. */
enum { LOG_LIKELIHOOD, ERROR_SD, MARKET };

typedef struct summary {
    double mean, low, high;
    mw_convergence convergence;
} summary;

enum { SUMMARY_STRIDE = sizeof(summary) / sizeof(double) };

typedef struct monitor {
    mw_chain_plan plan;
    mw_labels levels;
    mw_matrix draws; /* a row for each quantity; summarising reorders them */
    double *units;   /* of each row */
    const char **names;
    summary *summaries;
} monitor;

/* Of a class's share. One class is the market. */
static size_t row_of_class(const monitor *m, size_t t)
{
    return MARKET + m->levels.count + t * (1 + m->levels.count);
}

static size_t row_of_partworths(const monitor *m, size_t t)
{
    return m->plan.n_classes == 1 ? MARKET : row_of_class(m, t) + 1;
}

static mw_status name_quantities(mw_run *run, const mw_conjoint_solution *solution, monitor *m)
{
    MW_NEW(run, m->names, m->draws.n_rows);
    m->names[LOG_LIKELIHOOD] = "log-likelihood";
    m->names[ERROR_SD] = "error SD";
    for (size_t level = 0; level < m->levels.count; level++)
        m->names[MARKET + level] = m->levels.text[level];
    for (size_t t = 0; m->plan.n_classes > 1 && t < m->plan.n_classes; t++) {
        const char **names = m->names + row_of_class(m, t), *own = solution->classes.names.text[t];
        MW_TRY(mw_format(run, names++, "%s, share", own));
        for (size_t level = 0; level < m->levels.count; level++)
            MW_TRY(mw_format(run, names++, "%s, %s", own, m->levels.text[level]));
    }
    return MW_OK;
}

/* Draws stay in standardised units until they are summarised, so that no square overflows. */
static mw_status gather_draws(mw_run *run, const mw_conjoint_solution *solution, monitor *m)
{
    const mw_populations traces = solution->posterior.traces;
    const size_t p = solution->coding.n_terms, k = traces.n_classes;
    const double scale = solution->coding.rating.scale;
    mw_conjoint_coding standardised = solution->coding;
    standardised.rating.scale = 1;
    mw_matrix levels, market;
    MW_TRY(mw_code_levels(run, &standardised, &levels, &m->levels));
    MW_TRY(mw_scratch_matrix(run, row_of_class(m, k > 1 ? k : 0), traces.count, &m->draws));
    MW_TRY(mw_scratch_matrix(run, traces.count, p, &market));
    MW_NEW(run, m->units, m->draws.n_rows);
    for (size_t row = 0; row < m->draws.n_rows; row++)
        m->units[row] = row == LOG_LIKELIHOOD ? 1 : scale;
    const double jacobian = (double)solution->n_fitted * log(scale);
    for (size_t d = 0; d < traces.count; d++) {
        const mw_matrix population = mw_population_at(traces, d);
        mw_row(m->draws, LOG_LIKELIHOOD)[d] = solution->posterior.log_likelihoods[d] - jacobian;
        mw_row(m->draws, ERROR_SD)[d] = sqrt(population.values[MW_CLASS_VARIANCE]);
        mw_market_mean(population, p, mw_row(market, d));
        for (size_t t = 0; k > 1 && t < k; t++)
            mw_row(m->draws, row_of_class(m, t))[d] = mw_row(population, t)[MW_CLASS_SHARE];
    }
    mw_multiply(MW_A_BT, levels, market, mw_rows(m->draws, MARKET, MARKET + levels.n_rows));
    for (size_t t = 0; k > 1 && t < k; t++) {
        const size_t row = row_of_class(m, t);
        const mw_matrix means = {traces.count, p, k * traces.rows.stride,
                                 mw_row(traces.rows, t) + MW_CLASS_MEAN};
        m->units[row] = 1;
        mw_multiply(MW_A_BT, levels, means, mw_rows(m->draws, row + 1, row + 1 + levels.n_rows));
    }
    return name_quantities(run, solution, m);
}

static mw_status summarise(mw_run *run, void *argument, size_t begin, size_t end)
{
    const monitor *m = argument;
    const size_t count = m->draws.n_columns, tail = count / 40;
    for (size_t row = begin; row < end; row++) {
        double *draws = mw_row(m->draws, row);
        summary *s = &m->summaries[row];
        const mw_chains chains = {draws, m->plan.n_chains, m->plan.n_draws, m->plan.n_draws, 1};
        MW_TRY(mw_diagnose_chains(run, chains, &s->convergence));
        s->mean = m->units[row] * gsl_stats_mean(draws, 1, count);
        s->low = m->units[row] * gsl_stats_select(draws, 1, count, tail);
        s->high = m->units[row] * gsl_stats_select(draws, 1, count, count - 1 - tail);
    }
    return MW_OK;
}

static mw_status add_trace(mw_run *run, const monitor *m)
{
    const size_t n_draws = m->plan.n_draws, length = MW_MIN(n_draws, TRACE_POINTS);
    const size_t count = m->plan.n_chains * length;
    int32_t *chain, *draw;
    double *values;
    MW_NEW(run, chain, count);
    MW_NEW(run, draw, count);
    MW_NEW(run, values, count);
    for (size_t i = 0; i < count; i++) {
        chain[i] = (int32_t)(i / length);
        draw[i] = (int32_t)(i % length * n_draws / length);
        values[i] = mw_row(m->draws, LOG_LIKELIHOOD)[i / length * n_draws + (size_t)draw[i]];
    }
    MW_TRY(mw_begin_table(run, "trace", count));
    MW_TRY(mw_add_integer_column(run, "chain", chain, 1));
    MW_TRY(mw_add_integer_column(run, "draw", draw, 1));
    return mw_add_column(run, "log_likelihood", values, 1);
}

static mw_status add_estimate_columns(mw_run *run, const char *name, const summary *first)
{
    MW_TRY(mw_add_column(run, name, &first->mean, SUMMARY_STRIDE));
    MW_TRY(mw_add_column(run, "low", &first->low, SUMMARY_STRIDE));
    return mw_add_column(run, "high", &first->high, SUMMARY_STRIDE);
}

static mw_status add_levels(mw_run *run, const mw_conjoint_solution *solution, const monitor *m)
{
    const mw_conjoint_coding *coding = &solution->coding;
    int32_t *attribute;
    const char **level;
    MW_NEW(run, attribute, coding->n_levels);
    MW_NEW(run, level, coding->n_levels);
    for (size_t a = 0, row = 0; a < coding->names.count; a++)
        for (size_t l = 0; l < coding->attributes[a].levels.count; l++, row++) {
            attribute[row] = (int32_t)a;
            level[row] = coding->attributes[a].levels.text[l];
        }
    MW_TRY(mw_begin_labelled_table(run, "levels", m->levels));
    MW_TRY(mw_add_text_column(run, "attribute", attribute, coding->names));
    MW_TRY(mw_add_text_column(run, "level", NULL, (mw_labels){coding->n_levels, level}));
    MW_TRY(add_estimate_columns(run, "partworth", m->summaries + MARKET));
    for (size_t t = 0; t < m->plan.n_classes; t++)
        MW_TRY(mw_add_column(run, solution->classes.names.text[t],
                             &m->summaries[row_of_partworths(m, t)].mean, SUMMARY_STRIDE));
    return MW_OK;
}

static size_t best_level(const summary *levels, size_t count)
{
    return gsl_stats_max_index(&levels->mean, SUMMARY_STRIDE, count);
}

static mw_status name_best_product(mw_run *run, const mw_conjoint_coding *coding, const monitor *m)
{
    const char **best, *list;
    MW_NEW(run, best, coding->names.count);
    for (size_t a = 0, first = 0; a < coding->names.count; a++) {
        const size_t count = coding->attributes[a].levels.count;
        best[a] = m->levels.text[first + best_level(m->summaries + MARKET + first, count)];
        first += count;
    }
    MW_TRY(mw_list_in_words(run, (mw_labels){coding->names.count, best}, 10, &list));
    return mw_add_finding(run, "The product with the highest mean rating has %s.", list);
}

static mw_status describe_classes(mw_run *run, const mw_conjoint_solution *solution,
                                  const monitor *m)
{
    const mw_classes *classes = &solution->classes;
    const char *favourites[MW_CONJOINT_MOST_CLASSES];
    size_t n_empty = 0;
    for (size_t t = 0; t < classes->names.count; t++) {
        const summary *own = m->summaries + row_of_partworths(m, t);
        const size_t best = best_level(own, m->levels.count);
        favourites[t] = m->levels.text[best];
        n_empty += classes->size[t] == 0;
        if (classes->size[t] > 0 && (size_t)classes->size[t] < classes->memberships.n_columns)
            MW_TRY(mw_add_finding(run, "Class %zu (%.0f%%) values %.200s most, at %+.2g points.",
                                  t + 1, 100 * classes->share[t], favourites[t], own[best].mean));
    }
    if (n_empty > 0)
        MW_TRY(mw_warn(run, "The ratings fill only %zu of the %zu classes. Lower --k.",
                       classes->names.count - n_empty, classes->names.count));
    MW_TRY(mw_begin_classes_table(run, classes));
    return mw_add_text_column(run, "favourite", NULL,
                              (mw_labels){classes->names.count, favourites});
}

static mw_convergence worst_of(const summary *first, size_t count)
{
    return (mw_convergence){
        gsl_stats_max(&first->convergence.r_hat, SUMMARY_STRIDE, count),
        gsl_stats_min(&first->convergence.effective_size, SUMMARY_STRIDE, count)};
}

static bool is_sound(mw_convergence convergence)
{
    return convergence.r_hat <= highest_sound_r_hat &&
           convergence.effective_size >= least_sound_size;
}

static mw_status report_convergence(mw_run *run, const mw_conjoint_solution *solution,
                                    const monitor *m)
{
    const summary *all = m->summaries;
    const mw_convergence worst = worst_of(all, m->draws.n_rows);
    const mw_convergence market = worst_of(all + MARKET, m->levels.count);
    MW_TRY(mw_begin_labelled_table(run, "convergence", (mw_labels){m->draws.n_rows, m->names}));
    MW_TRY(add_estimate_columns(run, "mean", all));
    MW_TRY(mw_add_column(run, "r_hat", &all->convergence.r_hat, SUMMARY_STRIDE));
    MW_TRY(mw_add_column(run, "effective_size", &all->convergence.effective_size, SUMMARY_STRIDE));
    MW_TRY(mw_add_number(run, "error_sd", all[ERROR_SD].mean));
    MW_TRY(mw_add_number(run, "log_likelihood", all[LOG_LIKELIHOOD].mean));
    MW_TRY(mw_add_number(run, "r_hat", worst.r_hat));
    MW_TRY(mw_add_number(run, "effective_size", worst.effective_size));
    MW_TRY(mw_add_number(run, "market_effective_size", market.effective_size));
    MW_TRY(mw_add_number(run, "chain_agreement", solution->posterior.agreement));
    MW_TRY(mw_add_flag(run, "converged", is_sound(worst)));
    MW_TRY(mw_add_procedure(run,
                            "The largest split R-hat was %.3f, and the smallest effective sample "
                            "size %.0f.",
                            worst.r_hat, worst.effective_size));
    if (is_sound(worst))
        return MW_OK;
    return mw_warn(run, "The chains have not settled (R-hat %.2f, effective sample size %.0f). %s",
                   worst.r_hat, worst.effective_size,
                   m->plan.n_classes > 1 && is_sound(market)
                       ? "The market's part-worths are sound, but the classes are not well "
                         "determined: lower --k, or raise --draws."
                       : "Raise --draws and --burn-in.");
}

mw_status mw_report_population(mw_run *run, const mw_conjoint_solution *solution)
{
    monitor m = {.plan = solution->posterior.plan};
    MW_TRY(gather_draws(run, solution, &m));
    MW_TRY(add_trace(run, &m));
    MW_NEW(run, m.summaries, m.draws.n_rows);
    MW_TRY(mw_parallel_for(run, m.draws.n_rows, 4, summarise, &m));
    MW_TRY(add_levels(run, solution, &m));
    MW_TRY(name_best_product(run, &solution->coding, &m));
    MW_TRY(describe_classes(run, solution, &m));
    return report_convergence(run, solution, &m);
}
