#include "methods/clustering/mixture/criteria.h"

#include <math.h>

double mw_mixture_criterion_of(const mw_mixture_size *size, mw_mixture_criterion criterion)
{
    const double bic =
        (double)size->n_parameters * log((double)size->n_units) - 2 * size->log_likelihood;
    return criterion == MW_BY_ICL ? bic + 2 * size->entropy : bic;
}

size_t mw_choose_mixture(const mw_mixture_size *sizes, size_t count, mw_mixture_criterion criterion)
{
    size_t best = 0;
    for (size_t s = 1; s < count; s++)
        if (mw_mixture_criterion_of(&sizes[s], criterion) <
            mw_mixture_criterion_of(&sizes[best], criterion))
            best = s;
    return best;
}

enum { K, RANK, LOG_LIKELIHOOD, PARAMETERS, BIC, ICL, CHOSEN, N_COLUMNS };

static const char *const COLUMNS[N_COLUMNS] = {"k",   "rank", "log_likelihood", "parameters",
                                               "bic", "icl",  "chosen"};

static mw_status add_selection_table(mw_run *run, const mw_mixture_size *sizes, size_t count,
                                     size_t chosen)
{
    double(*rows)[N_COLUMNS];
    MW_NEW(run, rows, count);
    for (size_t s = 0; s < count; s++) {
        rows[s][K] = (double)sizes[s].n_classes;
        rows[s][RANK] = (double)sizes[s].rank;
        rows[s][LOG_LIKELIHOOD] = sizes[s].log_likelihood;
        rows[s][PARAMETERS] = (double)sizes[s].n_parameters;
        rows[s][BIC] = mw_mixture_criterion_of(&sizes[s], MW_BY_BIC);
        rows[s][ICL] = mw_mixture_criterion_of(&sizes[s], MW_BY_ICL);
        rows[s][CHOSEN] = s == chosen;
    }
    MW_TRY(mw_begin_table(run, "selection", count));
    for (size_t column = 0; column < N_COLUMNS; column++)
        if (column != RANK || sizes->rank > 0)
            MW_TRY(mw_add_column(run, COLUMNS[column], &rows[0][column], N_COLUMNS));
    return MW_OK;
}

static mw_status describe_choice(mw_run *run, const mw_mixture_size *sizes, size_t count,
                                 const mw_mixture_size *chosen, mw_mixture_criterion criterion)
{
    const char *name = criterion == MW_BY_ICL ? "ICL" : "BIC", *components = "";
    const bool k_varies = sizes->n_classes != sizes[count - 1].n_classes;
    const bool rank_varies = sizes->rank != sizes[count - 1].rank;
    if (rank_varies)
        MW_TRY(mw_format(run, &components, " and %zu component%s", chosen->rank,
                         mw_plural(chosen->rank)));
    const bool at_edge = (k_varies && chosen->n_classes == sizes[count - 1].n_classes) ||
                         (rank_varies && chosen->rank == sizes[count - 1].rank);
    MW_TRY(mw_add_finding(run, "Of the %zu sizes tried, %s prefers %zu class%s%s.%s", count, name,
                          chosen->n_classes, chosen->n_classes == 1 ? "" : "es", components,
                          at_edge ? " That is at the end of the range, so a larger size may be "
                                    "better still."
                                  : ""));
    MW_TRY(mw_add_procedure(run, "The size was chosen by %s among %zu candidates.", name, count));
    const mw_value settings[] = {{"x", .text = k_varies ? "k" : "rank"},
                                 {"x-title", .text = k_varies ? "Classes" : "Components"},
                                 {"y", .text = criterion == MW_BY_ICL ? "icl" : "bic"},
                                 {"y-title", .text = name},
                                 {"series", .text = "rank"}};
    return mw_add_view(
        run, &(mw_view){.kind = "selection",
                        .title = "Choice of size",
                        .caption = "Lower is better. A difference below 2 is slight evidence, and "
                                   "one above 10 is strong.",
                        .tables = MW_LABELS_OF("selection"),
                        .settings = {MW_COUNT(settings) - !(k_varies && rank_varies), settings}});
}

mw_status mw_report_mixture_choice(mw_run *run, const mw_mixture_size *sizes, size_t count,
                                   mw_mixture_criterion criterion)
{
    const size_t best = mw_choose_mixture(sizes, count, criterion);
    const mw_mixture_size *chosen = &sizes[best];
    MW_TRY(mw_add_count(run, COLUMNS[K], chosen->n_classes));
    if (chosen->rank > 0)
        MW_TRY(mw_add_count(run, COLUMNS[RANK], chosen->rank));
    MW_TRY(mw_add_number(run, COLUMNS[LOG_LIKELIHOOD], chosen->log_likelihood));
    MW_TRY(mw_add_count(run, COLUMNS[PARAMETERS], chosen->n_parameters));
    MW_TRY(mw_add_number(run, COLUMNS[BIC], mw_mixture_criterion_of(chosen, MW_BY_BIC)));
    MW_TRY(mw_add_number(run, COLUMNS[ICL], mw_mixture_criterion_of(chosen, MW_BY_ICL)));
    if (count == 1)
        return MW_OK;
    MW_TRY(add_selection_table(run, sizes, count, best));
    return describe_choice(run, sizes, count, chosen, criterion);
}
