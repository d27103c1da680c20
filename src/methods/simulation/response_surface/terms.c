/* The terms on offer, in the order in which R expands (a + b)^2 + I(a^2) + I(b^2). */
#include "core/result.h"
#include "methods/simulation/response_surface/experiment.h"

/* The search takes time in proportion to the fourth power of their number. */
enum { MOST_TERMS = 500 };

static bool has_third_level(const mw_experiment *experiment, size_t variable)
{
    for (size_t i = 0; i < experiment->points.n_rows; i++) {
        const double value = mw_row(experiment->points, i)[variable];
        if (value != experiment->low[variable] && value != experiment->high[variable])
            return true;
    }
    return false;
}

static bool varies(const mw_experiment *experiment, size_t variable)
{
    return experiment->high[variable] > experiment->low[variable];
}

static mw_status offer(mw_run *run, mw_experiment *experiment, size_t first, size_t second)
{
    if (experiment->term_names.count == MOST_TERMS)
        return mw_fail(run, MW_BAD_DATA,
                       "%s gives more than the limit of %d terms. Name fewer factors with "
                       "--columns, or give --model linear",
                       mw_source_name(experiment->frame.data), MOST_TERMS);
    experiment->terms[experiment->term_names.count++] = (mw_term){(int32_t)first, (int32_t)second};
    return MW_OK;
}

static mw_status name_terms(mw_run *run, mw_experiment *experiment)
{
    const char **variables, **names;
    MW_NEW(run, variables, experiment->variables.count);
    for (size_t j = 0; j < experiment->variables.count; j++) {
        variables[j] = experiment->variables.text[j];
        if (mw_has_levels(experiment->levels[j]))
            MW_TRY(mw_format(run, &variables[j], "%s=%s", variables[j],
                             experiment->levels[j].label[1]));
    }
    MW_NEW(run, names, experiment->term_names.count);
    names[0] = "(intercept)";
    for (size_t t = 1; t < experiment->term_names.count; t++) {
        const mw_term term = experiment->terms[t];
        names[t] = variables[term.second - 1];
        if (term.first == term.second)
            MW_TRY(mw_format(run, &names[t], "%s^2", names[t]));
        else if (term.first > 0)
            MW_TRY(mw_format(run, &names[t], "%s:%s", variables[term.first - 1], names[t]));
    }
    experiment->term_names.text = names;
    return MW_OK;
}

mw_status mw_list_terms(mw_run *run, mw_surface_model model, mw_experiment *experiment)
{
    const size_t n_factors = experiment->n_factors;
    MW_NEW(run, experiment->terms, MOST_TERMS);
    MW_TRY(offer(run, experiment, 0, 0));
    for (size_t j = 1; j <= experiment->variables.count; j++)
        MW_TRY(varies(experiment, j)
                   ? offer(run, experiment, 0, j)
                   : mw_warn(run, "\"%s\" is the same in all runs, and so has no terms.",
                             experiment->variables.text[j - 1]));
    for (size_t j = 1; model == MW_QUADRATIC_SURFACE && j <= n_factors; j++)
        if (has_third_level(experiment, j))
            MW_TRY(offer(run, experiment, j, j));
    for (size_t i = 1; model != MW_LINEAR_SURFACE && i <= n_factors; i++)
        for (size_t j = i + 1; j <= n_factors; j++)
            if (varies(experiment, i) && varies(experiment, j))
                MW_TRY(offer(run, experiment, i, j));
    return name_terms(run, experiment);
}

bool mw_term_needs(mw_surface_hierarchy hierarchy, mw_term term, mw_term other)
{
    const bool is_made_of_it = term.first > 0 && other.first == 0 &&
                               (other.second == term.first || other.second == term.second);
    return is_made_of_it && (term.first == term.second ? hierarchy == MW_SQUARES_NEED_FACTORS_TOO
                                                       : hierarchy != MW_NO_HIERARCHY);
}
