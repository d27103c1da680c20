#include "methods/simulation/response_surface/likelihood.h"

#include "numeric/line_minimum.h"

#include <math.h>

double mw_theta_of(const mw_run_summary *summary, double spread)
{
    return sinh(fabs(spread)) * sqrt((double)summary->n_groups / (double)summary->n_runs);
}

static void refit(const mw_run_summary *summary, const bool *kept, double spread,
                  mw_least_squares *fit)
{
    const mw_matrix variables = summary->variables;
    const double theta = mw_theta_of(summary, spread);
    for (size_t c = 0; c < variables.n_columns; c++) {
        const double weight = 1 / sqrt(1 + summary->group_size[c] * theta * theta);
        for (size_t j = 0; j < variables.n_rows; j++)
            mw_row(fit->variables, j)[c] = weight * mw_row(variables, j)[c];
    }
    fit->n_entered = 0;
    for (size_t term = 0; term + 1 < variables.n_rows; term++)
        if (kept[term])
            mw_enter_term(fit, term);
}

mw_status mw_fit_at_spread(mw_run *run, const mw_run_summary *summary, const bool *kept,
                           double spread, mw_least_squares *fit)
{
    MW_TRY(mw_begin_least_squares(run, summary->variables, fit));
    refit(summary, kept, spread, fit);
    return MW_OK;
}

static double criterion_on(const mw_run_summary *summary, double spread, double residual_ss,
                           double degrees_of_freedom)
{
    const double theta = mw_theta_of(summary, spread);
    const double variance = fmax(residual_ss, summary->least_ss) / degrees_of_freedom;
    double sum = degrees_of_freedom * (1 + log(2 * M_PI * variance));
    for (size_t c = 0; summary->n_groups > 0 && c < summary->variables.n_columns; c++)
        if (summary->n_of_size[c] > 0)
            sum += summary->n_of_size[c] * log1p(summary->group_size[c] * theta * theta);
    return sum;
}

double mw_deviance(const mw_run_summary *summary, double spread, double residual_ss)
{
    return criterion_on(summary, spread, residual_ss, (double)summary->n_runs);
}

typedef struct spread_search {
    const mw_run_summary *summary;
    const bool *kept;
    bool restricted;
    mw_least_squares fit;
} spread_search;

static double evaluate(double spread, void *problem)
{
    spread_search *search = problem;
    const mw_least_squares *fit = &search->fit;
    refit(search->summary, search->kept, spread, &search->fit);
    if (!search->restricted)
        return mw_deviance(search->summary, spread, mw_residual_ss(fit));
    return mw_log_gram_determinant(fit) +
           criterion_on(search->summary, spread, mw_residual_ss(fit),
                        (double)(search->summary->n_runs - fit->n_entered));
}

mw_status mw_find_best_spread(mw_run *run, const mw_run_summary *summary, const bool *kept,
                              bool restricted, double *spread, double *criterion)
{
    const size_t mark = mw_mark(run);
    spread_search search = {summary, kept, restricted};
    MW_TRY(mw_begin_least_squares(run, summary->variables, &search.fit));
    const mw_line_problem line = {evaluate, &search, MW_SPREAD_STEP, .most_steps = 60,
                                  .tolerance = 1e-6};
    *criterion = INFINITY;
    if (summary->n_groups > 0)
        MW_TRY(mw_minimise_on_line(run, &line, spread, criterion));
    /* The boundary wins ties, as when the terms leave the groups nothing to explain. */
    const double at_zero = evaluate(0, &search);
    if (at_zero <= *criterion + 1e-10) {
        *spread = 0;
        *criterion = at_zero;
    }
    mw_rewind(run, mark);
    return MW_OK;
}
