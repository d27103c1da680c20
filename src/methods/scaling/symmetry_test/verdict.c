#include "core/result.h"
#include "methods/scaling/symmetry_test/report.h"

typedef enum treatment { AVERAGE, RESCALE, SLIDE } treatment;

static const struct {
    const char *name, *for_triples, *for_pairs;
} TREATMENTS[] = {
    [AVERAGE] = {"average",
                 "The orders of each triple may be averaged: use triadic --asymmetry average.",
                 "The two triangles may be averaged, as by mds --symmetrise."},
    [RESCALE] = {"rescale",
                 "The table is asymmetric, but no object gains or loses: rescale it to equal "
                 "margins with triadic --asymmetry rescale.",
                 "The table is asymmetric, though no object gains or loses: map it with the method "
                 "asymmetric."},
    [SLIDE] = {"slide",
               "Some objects gain at the cost of others, which averaging would hide: fit the "
               "slide-vector model with triadic --asymmetry slide.",
               "Some objects gain at the cost of others, which averaging would hide: map the table "
               "with the method asymmetric."},
};

static double deciding_p(const mw_symmetry_tests *tests, const mw_chi_square *test)
{
    return tests->n_replicates > 0 ? test->monte_carlo_p : test->p;
}

static mw_status add_statistic(mw_run *run, const char *test, const char *part, mw_value value)
{
    MW_TRY(mw_format(run, &value.name, "%s_%s", test, part));
    return mw_add_statistic(run, value);
}

static mw_status report_test(mw_run *run, const mw_symmetry_tests *tests, const mw_chi_square *test,
                             const char *name, const char *verdict)
{
    const char *simulated = "";
    MW_TRY(add_statistic(run, name, "chi2", (mw_value){NULL, MW_VALUE_NUMBER, test->chi2}));
    MW_TRY(add_statistic(run, name, "df", (mw_value){NULL, MW_VALUE_INTEGER, (double)test->df}));
    MW_TRY(add_statistic(run, name, "p", (mw_value){NULL, MW_VALUE_NUMBER, test->p}));
    if (tests->n_replicates > 0) {
        MW_TRY(add_statistic(run, name, "p_monte_carlo",
                             (mw_value){NULL, MW_VALUE_NUMBER, test->monte_carlo_p}));
        MW_TRY(mw_format(run, &simulated, "; Monte Carlo p = %.2g", test->monte_carlo_p));
    }
    return mw_add_finding(run, "%s (chi-square %.2f on %zu df, p %s %.2g%s).", verdict, test->chi2,
                          test->df, test->p > 0 ? "=" : "<", test->p > 0 ? test->p : 1e-300,
                          simulated);
}

static mw_status add_tests_table(mw_run *run, int n_ways, const mw_symmetry_tests *tests)
{
    const mw_chi_square *first = &tests->symmetry, *second = &tests->margins;
    MW_TRY(mw_begin_labelled_table(
        run, "tests",
        n_ways == 2 ? MW_LABELS_OF("symmetry (Bowker)", "equal margins (Stuart-Maxwell)")
                    : MW_LABELS_OF("symmetry", "equal margins")));
    MW_TRY(mw_add_column(run, "chi2", (double[]){first->chi2, second->chi2}, 1));
    MW_TRY(mw_add_column(run, "df", (double[]){(double)first->df, (double)second->df}, 1));
    MW_TRY(mw_add_column(run, "p", (double[]){first->p, second->p}, 1));
    return tests->n_replicates == 0
               ? MW_OK
               : mw_add_column(run, "p_monte_carlo",
                               (double[]){first->monte_carlo_p, second->monte_carlo_p}, 1);
}

static mw_status describe_procedure(mw_run *run, int n_ways, size_t n_replicates, double alpha)
{
    MW_TRY(mw_add_procedure(
        run,
        "%s, at the %g level. Orders of objects that never occurred add no degrees of freedom.",
        n_ways == 2
            ? "Symmetry was tested by Bowker's test, and equal margins by the "
              "Stuart-Maxwell test"
            : "Symmetry was tested by Pearson's chi-square against the mean over all "
              "orders of each triple, and equal margins by the Stuart-Maxwell test extended "
              "to three ways",
        alpha));
    return n_replicates == 0
               ? MW_OK
               : mw_add_procedure(run,
                                  "The decisions rest on Monte Carlo p-values, from %zu tables in "
                                  "which each case's objects were put in random order.",
                                  n_replicates);
}

mw_status mw_report_symmetry_tests(mw_run *run, const mw_orbits *orbits,
                                   const mw_symmetry_tests *tests, double alpha)
{
    const bool is_asymmetric = deciding_p(tests, &tests->symmetry) <= alpha;
    const bool margins_differ = deciding_p(tests, &tests->margins) <= alpha;
    const treatment advice = !is_asymmetric ? AVERAGE : margins_differ ? SLIDE : RESCALE;
    MW_TRY(report_test(run, tests, &tests->symmetry, "symmetry",
                       is_asymmetric ? "The table is not symmetric" : "Symmetry is not rejected"));
    MW_TRY(report_test(run, tests, &tests->margins, "margins",
                       margins_differ ? "The margins differ" : "Equal margins are not rejected"));
    MW_TRY(mw_add_number(run, "symmetry_g2", mw_symmetry_g2(orbits)));
    MW_TRY(mw_add_text(run, "treatment", TREATMENTS[advice].name));
    MW_TRY(mw_add_finding(run, "%s",
                          orbits->n_ways == 2 ? TREATMENTS[advice].for_pairs
                                              : TREATMENTS[advice].for_triples));
    if (margins_differ && !is_asymmetric)
        MW_TRY(mw_warn(run, "Unequal margins imply asymmetry, which the test of symmetry, with its "
                            "many degrees of freedom, may have missed. Fit an asymmetric model as "
                            "well, and compare."));
    MW_TRY(describe_procedure(run, orbits->n_ways, tests->n_replicates, alpha));
    return add_tests_table(run, orbits->n_ways, tests);
}
