/* Running the bootstrap's replicates, and averaging how well they agree with the fit. */
#include "methods/clustering/partition/stability.h"

#include "core/driver.h"
#include "numeric/multinomial.h"
#include "numeric/sampling.h"

#include <math.h>

/* A replicate's output is a list of scores, NaN where it has none: each partition's adjusted Rand
 * index, then the Jaccard index of each cluster of each, then 1 for each unit that stayed. */
static size_t count_scores(const mw_stability *stability)
{
    size_t count = stability->n_partitions + stability->partitions->n_units;
    for (size_t s = 0; s < stability->n_partitions; s++)
        count += stability->partitions[s].n_clusters;
    return count;
}

/* A unit of several cases gets the spread of the mean of their weights. */
static void reweight_softly(mw_random *random, const double *frequencies, size_t n_units,
                            double *multipliers)
{
    for (size_t i = 0; i < n_units; i++) {
        const double cases = MW_MAX(1, mw_weight_at(frequencies, i));
        multipliers[i] = 1 + (1.8 * mw_random_uniform(random) - 0.9) / sqrt(cases);
    }
}

/* A multinomial sample of the cases. */
static void draw_with_replacement(mw_random *random, const double *frequencies, size_t n_units,
                                  double *multipliers)
{
    double n_cases = 0;
    for (size_t i = 0; i < n_units; i++)
        n_cases += multipliers[i] = mw_weight_at(frequencies, i);
    const unsigned n_draws = (unsigned)MW_MIN(n_cases, (double)INT32_MAX);
    mw_redraw_counts(random, multipliers, n_units, n_draws);
    for (size_t i = 0; i < n_units; i++)
        if (multipliers[i] > 0)
            multipliers[i] = multipliers[i] * (n_cases / n_draws) / mw_weight_at(frequencies, i);
}

static mw_status score_replicate(mw_run *run, const mw_stability *stability,
                                 const mw_partition *again, const double *multipliers,
                                 double *scores)
{
    const size_t n_units = again->n_units;
    double *compared, *jaccard = scores + stability->n_partitions;
    double *stayed = scores + count_scores(stability) - n_units;
    MW_NEW(run, compared, n_units);
    for (size_t i = 0; i < n_units; i++)
        compared[i] = multipliers[i] > 0 ? mw_weight_at(stability->frequencies, i) : 0;
    for (size_t s = 0; s < stability->n_partitions; s++) {
        const mw_partition *fitted = &stability->partitions[s];
        mw_agreement agreement = {.jaccard = jaccard};
        MW_NEW(run, agreement.match, fitted->n_clusters);
        MW_TRY(mw_compare_partitions(run, fitted, &again[s], compared, &agreement));
        scores[s] = agreement.adjusted_rand;
        jaccard += fitted->n_clusters;
        for (size_t i = 0; s == stability->chosen && i < n_units; i++) {
            const bool has_stayed = again[s].cluster[i] == agreement.match[fitted->cluster[i]];
            stayed[i] = compared[i] > 0 ? (double)has_stayed : NAN;
        }
    }
    return MW_OK;
}

static mw_status run_replicate(mw_run *run, const void *problem, size_t number, mw_bytes *output)
{
    (void)number;
    const mw_stability *stability = problem;
    const size_t n_units = stability->partitions->n_units;
    double *multipliers, *scores;
    mw_partition *again;
    MW_NEW(run, multipliers, n_units);
    MW_NEW(run, scores, count_scores(stability));
    MW_NEW(run, again, stability->n_partitions);
    for (size_t s = 0; s < stability->n_partitions; s++)
        MW_TRY(mw_new_partition(run, n_units, stability->partitions[s].n_clusters, &again[s]));
    if (stability->resampling == MW_RESAMPLE_SOFTLY)
        reweight_softly(&run->random, stability->frequencies, n_units, multipliers);
    else
        draw_with_replacement(&run->random, stability->frequencies, n_units, multipliers);
    MW_TRY(stability->refit(run, stability->problem, multipliers, again));
    *output = (mw_bytes){scores, count_scores(stability) * sizeof *scores};
    return score_replicate(run, stability, again, multipliers, scores);
}

typedef struct tally {
    size_t n_replicates;
    double *sums, *counts;
} tally;

static mw_status add_replicate(mw_run *run, void *state, size_t number, mw_bytes output,
                               bool *enough)
{
    (void)run, (void)number, (void)enough;
    tally *scored = state;
    const double *scores = output.data;
    for (size_t i = 0; i < output.size / sizeof *scores; i++) {
        scored->sums[i] += isnan(scores[i]) ? 0 : scores[i];
        scored->counts[i] += !isnan(scores[i]);
    }
    scored->n_replicates++;
    return MW_OK;
}

mw_status mw_assess_stability(mw_run *run, mw_stability *stability)
{
    if (run->common->bootstrap == 0)
        return MW_OK;
    const size_t n_scores = count_scores(stability);
    tally scored = {0};
    MW_NEW(run, scored.sums, n_scores);
    MW_NEW(run, scored.counts, n_scores);
    MW_NEW(run, stability->jaccard, stability->n_partitions);
    const mw_tasks tasks = {.name = "bootstrap",
                            .count = (size_t)run->common->bootstrap,
                            .work = run_replicate,
                            .problem = stability};
    MW_TRY(mw_run_tasks(run, &tasks, add_replicate, &scored));

    double *means = scored.sums;
    for (size_t i = 0; i < n_scores; i++)
        means[i] = scored.counts[i] > 0 ? means[i] / scored.counts[i] : NAN;
    stability->n_replicates = scored.n_replicates;
    stability->adjusted_rand = means;
    means += stability->n_partitions;
    for (size_t s = 0; s < stability->n_partitions; s++) {
        stability->jaccard[s] = means;
        means += stability->partitions[s].n_clusters;
    }
    stability->reliability = means;
    return MW_OK;
}
