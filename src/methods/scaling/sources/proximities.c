/* From a stack of proximities to complete dissimilarities. */
#include "core/proximities.h"
#include "core/parallel.h"
#include "core/result.h"
#include "methods/scaling/sources/sources.h"
#include "numeric/vectors.h"

#include <math.h>

enum { CELLS_PER_BLOCK = 1 << 16 };

/* A diagonal that is constant and the largest value is what identical objects would get, such as
 * the size of a group of judges. Returns whether the similarities became shares of it. */
static bool turn_similarities(double *matrix, size_t n, double *self_similarity)
{
    double largest = -INFINITY;
    bool has_ceiling = matrix[0] > 0;
    for (size_t cell = 0; cell < n * n; cell++)
        largest = matrix[cell] > largest ? matrix[cell] : largest;
    for (size_t i = 0; i < n; i++)
        has_ceiling &= matrix[i * n + i] == largest;
    for (size_t cell = 0; cell < n * n; cell++)
        matrix[cell] = has_ceiling ? 1 - matrix[cell] / largest : largest - matrix[cell];
    *self_similarity = has_ceiling ? 1 : largest;
    return has_ceiling;
}

typedef struct conversion {
    const mw_data *data;
    const mw_sources *sources;
    mw_proximity kind;
    bool *is_share;  /* of each source */
    double *largest; /* likewise */
} conversion;

static mw_status convert_sources(mw_run *run, void *argument, size_t begin, size_t end)
{
    const conversion *job = argument;
    const mw_sources *sources = job->sources;
    const size_t n = sources->n_objects;
    for (size_t k = begin; k < end; k++) {
        double *matrix = sources->dissimilarities + k * n * n, largest = 0;
        if (job->kind == MW_SIMILARITY)
            job->is_share[k] = turn_similarities(matrix, n, &sources->self_similarity[k]);
        for (size_t i = 0; i < n; i++) {
            matrix[i * n + i] = 0;
            for (size_t j = 0; j < i; j++) {
                const double value = matrix[i * n + j];
                if (value < 0)
                    return mw_fail(run, MW_BAD_DATA,
                                   "%s: \"%.80s\" and \"%.80s\" have the negative dissimilarity %g "
                                   "in \"%.80s\". Correct it, or say --proximity similarity",
                                   mw_source_name(job->data), sources->objects.labels.text[i],
                                   sources->objects.labels.text[j], value,
                                   sources->sources.labels.text[k]);
                largest = value > largest ? value : largest;
            }
        }
        job->largest[k] = largest;
    }
    return MW_OK;
}

static mw_status divide_by_unit(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const mw_sources *sources = argument;
    const double unit = sources->unit;
    for (size_t cell = begin; cell < end; cell++)
        sources->dissimilarities[cell] /= unit;
    return MW_OK;
}

/* With a largest value of 1, so that fourth powers stay within range. */
static mw_status make_dissimilarities(mw_run *run, const mw_data *data, mw_proximity kind,
                                      mw_sources *sources)
{
    const size_t n_pairs = sources->n_objects * sources->n_objects;
    conversion job = {data, sources, kind};
    size_t n_shares = 0;
    MW_NEW(run, job.is_share, sources->n_sources);
    MW_NEW(run, job.largest, sources->n_sources);
    MW_TRY(mw_parallel_for(run, sources->n_sources, 1 + CELLS_PER_BLOCK / n_pairs, convert_sources,
                           &job));
    for (size_t k = 0; k < sources->n_sources; k++) {
        n_shares += job.is_share[k];
        sources->unit = fmax(sources->unit, job.largest[k]);
    }
    if (sources->unit > 0)
        MW_TRY(mw_parallel_for(run, sources->n_sources * n_pairs, CELLS_PER_BLOCK, divide_by_unit,
                               sources));
    if (n_shares > 0)
        MW_TRY(mw_add_procedure(run,
                                "Similarities were divided by their source's constant diagonal, "
                                "and a dissimilarity is 1 less that share."));
    if (kind == MW_SIMILARITY && n_shares < sources->n_sources)
        MW_TRY(mw_add_procedure(run, "Without a constant diagonal, a dissimilarity is the source's "
                                     "largest similarity less the pair's."));
    return MW_OK;
}

/* Follows the observed pairs from the first object; any that it misses cannot be placed. */
static mw_status require_connection(mw_run *run, const mw_data *data, const mw_sources *sources)
{
    const size_t n = sources->n_objects;
    size_t *queue, n_reached = 1;
    bool *is_reached;
    MW_NEW(run, queue, n);
    MW_NEW(run, is_reached, n);
    is_reached[0] = true;
    for (size_t at = 0; at < n_reached; at++)
        for (size_t j = 0; j < n; j++)
            for (size_t k = 0; k < sources->n_sources && !is_reached[j]; k++)
                if (!isnan(mw_dissimilarity(sources, k, queue[at], j))) {
                    is_reached[j] = true;
                    queue[n_reached++] = j;
                }
    for (size_t j = 0; j < n; j++)
        if (!is_reached[j])
            return mw_fail(run, MW_BAD_DATA,
                           "%s: the pattern of missing pairs is disconnected: nothing links "
                           "\"%.80s\" to \"%.80s\". Add pairs, or analyse the parts apart",
                           mw_source_name(data), sources->objects.labels.text[0],
                           sources->objects.labels.text[j]);
    return MW_OK;
}

/* A missing pair starts from its mean in the other sources, or else from its own source's. */
static mw_status stand_in_for_missing(mw_run *run, const mw_data *data, size_t n_missing,
                                      mw_sources *sources)
{
    const size_t n = sources->n_objects;
    double *values = sources->dissimilarities, *stand_ins;
    MW_TRY(require_connection(run, data, sources));
    MW_NEW(run, sources->missing, n_missing);
    MW_NEW(run, stand_ins, n_missing);
    for (size_t k = 0; k < sources->n_sources; k++) {
        const size_t n_before = sources->n_missing;
        const double own_mean = mw_observed_mean(values + k * n * n, n * n, 1);
        for (size_t pair = 0; pair < n * n; pair++) {
            if (pair % n >= pair / n || !isnan(values[k * n * n + pair]))
                continue;
            const double mean = mw_observed_mean(values + pair, sources->n_sources, n * n);
            stand_ins[sources->n_missing] = isnan(mean) ? own_mean : mean;
            sources->missing[sources->n_missing++] = k * n * n + pair;
        }
        if (2 * (sources->n_missing - n_before) == n * (n - 1))
            return mw_fail(run, MW_BAD_DATA, "%s: every pair of \"%.80s\" is missing. Leave it out",
                           mw_source_name(data), sources->sources.labels.text[k]);
    }
    for (size_t at = 0; at < sources->n_missing; at++)
        mw_set_dissimilarity(sources, sources->missing[at], stand_ins[at]);
    return MW_OK;
}

static mw_status normalise(mw_run *run, mw_sources *sources)
{
    const size_t n = sources->n_objects;
    for (size_t k = 0; k < sources->n_sources; k++) {
        double *matrix = sources->dissimilarities + k * n * n;
        const double size = sqrt(mw_dot(matrix, matrix, n * n) / (double)(n * (n - 1)));
        for (size_t cell = 0; cell < n * n && size > 0; cell++)
            matrix[cell] /= size;
        sources->self_similarity[k] /= size > 0 ? size * sources->unit : 1;
    }
    sources->unit = 1;
    return mw_add_procedure(run,
                            "Each source's dissimilarities were scaled to a mean square of 1.");
}

mw_status mw_sources_of_proximities(mw_run *run, const mw_data *data,
                                    const mw_source_options *options, mw_sources *sources)
{
    mw_proximities given;
    MW_TRY(mw_read_proximities(
        run, data, &(mw_proximity_rules){.takes_stack = true, .symmetrise = options->symmetrise},
        &given));
    *sources = (mw_sources){given.n_objects, given.n_sources, given.objects, given.sources,
                            .dissimilarities = given.values};
    MW_NEW(run, sources->self_similarity, sources->n_sources);
    MW_TRY(make_dissimilarities(run, data, given.kind, sources));
    if (given.n_missing > 0)
        MW_TRY(stand_in_for_missing(run, data, given.n_missing / 2, sources));
    return options->normalise ? normalise(run, sources) : MW_OK;
}
