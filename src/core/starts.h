/* Iterating to convergence, and keeping the best of several starts. */
#pragma once

#include "core/driver.h"

/* Set the first two members and zero the rest:
 *
 *     mw_iteration iteration = {.limit = 500, .tolerance = 1e-8};
 *     while (mw_keep_iterating(run, &iteration)) {
 *         ...
 *         MW_TRY(mw_record_loss(run, &iteration, loss));
 *     }
 */
typedef struct mw_iteration {
    int limit;
    double tolerance; /* on the loss's relative decrease */
    int count;
    bool converged;
    double loss;
} mw_iteration;

/* False after convergence, at the limit, or (after one iteration at least) at the time limit. */
bool mw_keep_iterating(mw_run *run, const mw_iteration *iteration);

/* Fails on an interrupt, or a loss that is not finite. */
mw_status mw_record_loss(mw_run *run, mw_iteration *iteration, double loss);

typedef struct mw_starts {
    size_t count;
    size_t model_size; /* bytes */
    /* Fills `model` (zeroed, aligned, to hold no pointers) and `outcome`, whose loss is minimised.
     * Start 0 is the rational start, where there is one. */
    mw_status (*work)(mw_run *run, const void *problem, size_t start, void *model,
                      mw_iteration *outcome);
    const void *problem;
    /* Optional: stop once this many starts have come within `agreement`, relatively, of the best.
     */
    size_t enough_agreeing;
    double agreement;
    double good_enough; /* optional, above 0: two agreeing starts suffice at this loss or less */
} mw_starts;

typedef struct mw_best_start {
    void *model;  /* in the run's scratch */
    size_t start; /* the earliest with the least loss */
    size_t n_done;
    size_t n_agreeing;      /* that came within `agreement` of it */
    mw_iteration *outcomes; /* of each start that was done */
} mw_best_start;

mw_status mw_best_of_starts(mw_run *run, const mw_starts *starts, mw_best_start *best);

/* Adds the table `starts` (start, loss, iterations, converged) to the result. */
mw_status mw_add_starts_table(mw_run *run, const mw_iteration *outcomes, size_t count);

/* Adds that table with its view, the statistics `starts`, `starts_at_best`, `iterations` and
 * `converged`, a sentence of procedure, and a warning, which names --iterations, if the best start
 * did not converge. If `total_ss` is above 0 the table also gives, and the view shows, each start's
 * fit. */
mw_status mw_report_starts(mw_run *run, const mw_best_start *starts, double total_ss);

/* --starts, or else `fallback`, which the result then records. */
mw_status mw_count_starts(mw_run *run, int fallback, size_t *count);

typedef struct mw_search_effort {
    size_t n_starts;
    bool all_starts; /* --starts was given; otherwise the search may stop once several agree */
    int iterations;  /* the limit for the best start */
} mw_search_effort;

static inline mw_status mw_plan_search(mw_run *run, int default_starts, int iterations,
                                       mw_search_effort *effort)
{
    *effort = (mw_search_effort){.all_starts = run->common->starts.given, .iterations = iterations};
    return mw_count_starts(run, default_starts, &effort->n_starts);
}
