#include "core/matching.h"
#include "core/result.h"
#include "methods/scaling/symmetry_test/report.h"
#include "methods/scaling/symmetry_test/symmetry_test.h"

#include <limits.h>
#include <math.h>

enum { MOST_OBJECTS = 1000, REPLICATES = 4999, FEWER_REPLICATES = 999, MANY_CELLS = 5000 };

/* Cochran's rule: no expected count below 1, and no more than a fifth below 5. */
static bool is_sparse(const mw_orbits *orbits)
{
    size_t n_small = 0;
    for (size_t orbit = 0; orbit < orbits->n_orbits; orbit++) {
        if (mw_expected_in_orbit(orbits, orbit) < 1)
            return true;
        n_small += mw_expected_in_orbit(orbits, orbit) < 5 ? mw_orbit_size(orbits, orbit) : 0;
    }
    return 5 * n_small > orbits->n_cells;
}

static bool is_named_total(const char *label)
{
    return mw_matches_any(label, MW_LABELS_OF("total", "sum", "all"));
}

/* A long table that was saved with its margins has half its sum under that label. */
static mw_status refuse_margins(mw_run *run, const mw_data *data, const mw_triads *table,
                                double total)
{
    for (size_t object = 0; object < table->n_objects && !run->common->keep_totals; object++) {
        const char *label = table->objects.labels.text[object];
        double own = 0;
        for (size_t at = 0; is_named_total(label) && at < table->n_cells; at++)
            own += (size_t)table->cells[at].object[0] == object ? table->cells[at].value : 0;
        if (2 * own == total)
            return mw_fail(run, MW_BAD_DATA,
                           "%s: \"%s\" is the total of the other objects, which would distort the "
                           "tests. Drop its rows with --where, or keep it with --keep-totals",
                           mw_source_name(data), label);
    }
    return MW_OK;
}

/* `can_deal` says whether the cases can be dealt out afresh. */
static mw_status check_counts(mw_run *run, const mw_data *data, const mw_triads *table,
                              bool *can_deal)
{
    double total = 0, largest = 0;
    bool is_whole = true;
    for (size_t at = 0; at < table->n_cells; at++) {
        const double count = table->cells[at].value;
        total += count;
        largest = fmax(largest, count);
        is_whole &= count == floor(count);
    }
    *can_deal = is_whole && total <= UINT_MAX;
    if (table->n_objects > MOST_OBJECTS)
        return mw_fail(run, MW_BAD_DATA, "%s has %zu objects, and the limit is %d. Merge rare ones",
                       mw_source_name(data), table->n_objects, MOST_OBJECTS);
    if (total == 0 || (!is_whole && largest <= 1))
        return mw_fail(run, MW_BAD_DATA,
                       "%s holds %s, but the tests depend on the number of cases. Give the counts",
                       mw_source_name(data), total == 0 ? "only zeros" : "proportions");
    MW_TRY(refuse_margins(run, data, table, total));
    MW_TRY(mw_add_number(run, "cases", total));
    return is_whole ? MW_OK
                    : mw_warn(run, "Some counts are not whole numbers. The p-values hold only if "
                                   "they count independent cases, not percentages or weights, and "
                                   "there is no Monte Carlo p-value.");
}

static mw_status analyse(mw_run *run, const mw_data *data, const void *untyped)
{
    const mw_symmetry_test_options *options = untyped;
    mw_triads table;
    mw_orbits orbits;
    bool can_deal = false;
    MW_TRY(
        mw_read_triads(run, data, &(mw_triad_rules){.takes_pairs = true, .counts = true}, &table));
    MW_TRY(check_counts(run, data, &table, &can_deal));
    MW_TRY(mw_find_orbits(run, &table, &orbits));

    mw_symmetry_tests tests = {0};
    if (can_deal && options->monte_carlo.given)
        tests.n_replicates = (size_t)options->monte_carlo.value;
    else if (can_deal && is_sparse(&orbits))
        tests.n_replicates = orbits.n_cells > MANY_CELLS ? FEWER_REPLICATES : REPLICATES;
    MW_TRY(mw_record_option(
        run, (mw_value){"monte-carlo", MW_VALUE_INTEGER, .number = (double)tests.n_replicates}));
    if (tests.n_replicates > 0 && options->alpha * (double)(tests.n_replicates + 1) < 1)
        return mw_fail(run, MW_BAD_USAGE,
                       "%zu random tables cannot give a p-value as low as --alpha %g. Raise "
                       "--monte-carlo to %.0f or more",
                       tests.n_replicates, options->alpha, 10 / options->alpha);
    MW_TRY(mw_test_symmetry(run, &orbits, &tests));

    MW_TRY(mw_report_symmetry_tests(run, &orbits, &tests, options->alpha));
    MW_TRY(mw_add_flag(run, "sparse", is_sparse(&orbits)));
    MW_TRY(mw_report_asymmetric_cells(run, &table, &orbits));
    return mw_report_margins(run, &table);
}

#define FIELD(name) MW_FIELD(mw_symmetry_test_options, name)

static const mw_option rows[] = {
    {.name = "alpha",
     FIELD(alpha),
     .fallback = "0.05",
     .above_min = true,
     .max = 0.5,
     .help = "The level at which the tests choose a treatment"},
    {.name = "monte-carlo",
     FIELD(monte_carlo),
     .max = 1e7,
     .help = "Random tables for Monte Carlo p-values; by default only a sparse table gets any"},
    {0},
};

static const mw_output outputs[] = {
    {"tests", "Each test's statistic, degrees of freedom and p-values"},
    {"cells", "Each cell beside what symmetry expects, the largest share of the statistic first"},
    {"margins", "How often each object occurs in each way"},
    {0},
};

const mw_method mw_symmetry_test_method = {
    .name = "symmetry-test",
    .title = "Tests of symmetry and of equal margins",
    .question = "Does the order matter in this table of moves among one set of objects?",
    .example = "examples/swedish-elections.csv",
    .citations =
        (const char *const[]){
            "Nakayama, A., Tsurumi, H. and Okada, A. (2014). A symmetry test for one-mode "
            "three-way proximity data. In German-Japanese Interchange of Data Analysis Results. "
            "Springer.",
            "Bowker, A. H. (1948). A test for symmetry in contingency tables. Journal of the "
            "American Statistical Association, 43, 572-574.",
            "Stuart, A. (1955). A test for homogeneity of the marginal distributions in a two-way "
            "classification. Biometrika, 42, 412-416.",
            NULL},
    MW_USES({MW_HOLDS_TRIADS, ""}, {MW_HOLDS_FLOWS, ""}),
    .fit = {.work = analyse,
            .forms = MW_TAKES_ARRAY,
            .abilities = MW_IS_RANDOM | MW_HAS_FREQUENCY_WEIGHTS | MW_READS_COUNTS,
            .options = rows,
            .options_size = sizeof(mw_symmetry_test_options),
            .outputs = outputs},
};

MW_DEFINE_TYPED_CALLS(symmetry_test)
