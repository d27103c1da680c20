#include "methods/clustering/cosa/start.h"

#include "core/parallel.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

/* Dissimilarities that differ by rounding alone are tied. */
static const double TIED = 1 + 1e-12;

typedef struct search {
    const mw_cosa_panel *panel;
    const mw_cosa_settings *settings;
    mw_subspace *subspaces;
    double *distances; /* n by n, under the weights before the latest */
    double *radius;    /* of each neighbourhood */
} search;

static mw_status measure_rows(mw_run *run, void *argument, size_t begin, size_t end)
{
    const search *job = argument;
    const size_t n = job->panel->n_objects;
    for (size_t t = 0; t < end; t++)
        for (size_t s = MW_MAX(begin, t + 1); s < end; s++)
            job->distances[s * n + t] = job->distances[t * n + s] = mw_larger_dissimilarity(
                run, job->panel, s, t, &job->subspaces[s], &job->subspaces[t]);
    return MW_OK;
}

static mw_status fit_neighbourhoods(mw_run *run, void *argument, size_t begin, size_t end)
{
    const search *job = argument;
    const size_t n = job->panel->n_objects, p = MW_MIN(n, job->settings->n_neighbours);
    double *shuffled;
    int32_t *members;
    MW_NEW_UNSET(run, shuffled, n);
    MW_NEW_UNSET(run, members, n);
    for (size_t s = begin; s < end; s++) {
        const double *row = job->distances + s * n;
        size_t count = 0;
        memcpy(shuffled, row, n * sizeof *row);
        job->radius[s] = gsl_stats_select(shuffled, 1, n, p - 1);
        for (size_t t = 0; t < n; t++)
            if (row[t] <= job->radius[s] * TIED)
                members[count++] = (int32_t)t;
        MW_TRY(mw_fit_members(run, job->panel, job->settings, members, count, &job->subspaces[s]));
    }
    return MW_OK;
}

/* The leaves of BIRCH, in one pass: an object joins the subcluster to which its mean dissimilarity
 * is least, unless that is above the threshold. */
static mw_status form_subclusters(mw_run *run, const search *job, mw_cosa_beginning *beginning)
{
    const size_t n = job->panel->n_objects;
    const double *mass = job->panel->mass;
    int32_t *leader = beginning->leader;
    double *sums, *led;
    MW_NEW(run, sums, n);
    MW_NEW(run, led, n);
    for (size_t s = 0; s < n; s++) {
        double least = INFINITY;
        memset(sums, 0, s * sizeof *sums);
        for (size_t t = 0; t < s; t++)
            sums[leader[t]] += mass[t] * job->distances[s * n + t];
        for (size_t g = 0; g < s; g++)
            if (led[g] > 0 && sums[g] / led[g] < least &&
                sums[g] / led[g] <= beginning->threshold) {
                least = sums[g] / led[g];
                leader[s] = (int32_t)g;
            }
        led[leader[s]] += mass[s];
        beginning->n_subclusters -= (size_t)leader[s] != s;
        MW_TRY(mw_poll(run));
    }
    return MW_OK;
}

mw_status mw_begin_cosa(mw_run *run, const mw_cosa_panel *panel, const mw_cosa_settings *settings,
                        mw_cosa_beginning *beginning)
{
    const size_t n = panel->n_objects, block = 8 + mw_pairs_per_block(panel) / n;
    search job = {panel, settings};
    MW_TRY(mw_new_subspaces(run, panel, n, &job.subspaces));
    *beginning = (mw_cosa_beginning){job.subspaces, .n_subclusters = n};
    MW_NEW(run, beginning->leader, n);
    for (size_t s = 0; s < n; s++)
        beginning->leader[s] = (int32_t)s;
    if (n < 2)
        return MW_OK;
    const size_t mark = mw_mark(run);
    MW_NEW(run, job.distances, n * n);
    MW_NEW(run, job.radius, n);
    for (int round = 0; round < settings->n_rounds; round++) {
        MW_TRY(mw_parallel_for(run, n, block, measure_rows, &job));
        MW_TRY(mw_parallel_for(run, n, block, fit_neighbourhoods, &job));
    }
    if (settings->start == MW_COSA_BIRCH) {
        beginning->threshold = settings->threshold.given ? settings->threshold.value
                                                         : gsl_stats_median(job.radius, 1, n);
        MW_TRY(form_subclusters(run, &job, beginning));
    }
    mw_rewind(run, mark);
    return MW_OK;
}
