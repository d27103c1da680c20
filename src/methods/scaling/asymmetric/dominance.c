/* Object k dominates object j if more flows from j to k than back. */
#include "core/parallel.h"
#include "core/result.h"
#include "methods/scaling/asymmetric/analysis.h"
#include "methods/scaling/asymmetric/gains.h"

#include <math.h>

enum { MOST_PAIRED = 500, MOST_IN_HEATMAP = 100, TILE = 128 };

/* Of the largest singular value: a smaller net flow is rounding error. */
static const double BALANCED = 1e-12;

static double net_gain(mw_matrix flows, size_t k, size_t j)
{
    return mw_row(flows, j)[k] - mw_row(flows, k)[j];
}

static double fitted_gain(const mw_tendencies *model, size_t k, size_t j)
{
    return mw_fitted_flow(model, j, k) - mw_fitted_flow(model, k, j);
}

static mw_status add_pairs(mw_run *run, const mw_flows *flows, const mw_tendencies *model)
{
    const size_t n = flows->values.n_rows, n_dims = model->spectrum.n_kept, count = n * (n - 1) / 2;
    int32_t *winners, *losers;
    double(*gains)[2];
    mw_matrix terms;
    MW_NEW_UNSET(run, winners, count);
    MW_NEW_UNSET(run, losers, count);
    MW_NEW_UNSET(run, gains, count);
    MW_TRY(mw_scratch_matrix(run, count, n_dims, &terms));
    for (size_t first = 0, pair = 0; first < n; first++)
        for (size_t second = first + 1; second < n; second++, pair++) {
            const size_t a = mw_object_at(&flows->objects, first);
            const size_t b = mw_object_at(&flows->objects, second);
            const size_t k = fitted_gain(model, a, b) >= 0 ? a : b, j = a + b - k;
            winners[pair] = (int32_t)k;
            losers[pair] = (int32_t)j;
            gains[pair][0] = fitted_gain(model, k, j);
            gains[pair][1] = net_gain(flows->values, k, j);
            for (size_t i = 0; i < n_dims; i++)
                mw_row(terms, pair)[i] =
                    mw_flow_term(model, i, j, k) - mw_flow_term(model, i, k, j);
        }
    MW_TRY(mw_begin_table(run, "dominance", count));
    MW_TRY(mw_add_text_column(run, "dominant", winners, flows->objects.labels));
    MW_TRY(mw_add_text_column(run, "dominated", losers, flows->objects.labels));
    MW_TRY(mw_add_column(run, "fitted", &gains[0][0], 2));
    MW_TRY(mw_add_column(run, "observed", &gains[0][1], 2));
    return mw_add_matrix(run, "dim", terms.values, n_dims);
}

static mw_status add_heatmap(mw_run *run, const mw_mode *objects, const mw_tendencies *model)
{
    const size_t n = objects->labels.count;
    double *gains;
    MW_NEW_UNSET(run, gains, n);
    MW_TRY(mw_begin_mode_table(run, "net-flows", objects));
    for (size_t column = 0; column < n; column++) {
        const size_t j = mw_object_at(objects, column);
        for (size_t k = 0; k < n; k++)
            gains[k] = k == j ? NAN : fitted_gain(model, k, j);
        MW_TRY(mw_add_column_with_gaps(run, objects->labels.text[j], gains, 1));
    }
    return mw_add_view(
        run,
        &(mw_view){.kind = "heatmap",
                   .title = "Dominance",
                   .caption = "What the row gains from the column, less what it loses to it, in "
                              "the dimensions kept. A positive row dominates the column.",
                   .tables = MW_LABELS_OF("net-flows"),
                   .settings = MW_SETTINGS({"color-title", .text = "Net gain"},
                                           {"color-type", .text = "diverging"})});
}

typedef struct standings {
    double *fitted, *observed; /* each object's net gain from all others */
    int32_t *n_dominated;
    double skew_ss;
} standings;

typedef struct tournament {
    mw_matrix flows;
    mw_matrix left, right; /* the fitted gains are left right' */
    double least;
} tournament;

static mw_gain_sums sums_from(double *sums, size_t n, size_t object)
{
    return (mw_gain_sums){sums + object, sums + n + object, sums + 2 * n + object};
}

/* Plays each object against those before it. `sums` has a row each for the fitted gains, the
 * observed ones and the wins, and then the skew-symmetric sum of squares. */
static mw_status sum_gains(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    const tournament *job = argument;
    const size_t n = job->flows.n_rows;
    mw_matrix gains, inflows;
    MW_TRY(mw_scratch_matrix(run, TILE, TILE, &gains));
    MW_TRY(mw_scratch_matrix(run, TILE, TILE, &inflows));
    for (size_t first = 0; first < end; first += TILE) {
        const size_t last = MW_MIN(first + TILE, end);
        const mw_matrix tile = {end - begin, last - first, TILE, gains.values};
        mw_multiply(MW_A_BT, mw_rows(job->left, begin, end), mw_rows(job->right, first, last),
                    tile);
        mw_transpose(mw_columns(mw_rows(job->flows, first, last), begin, end),
                     (mw_matrix){end - begin, last - first, TILE, inflows.values});
        for (size_t k = begin; k < end; k++) {
            const double squares = MW_DISPATCH(run, mw_add_gains)(
                mw_row(gains, k - begin), mw_row(inflows, k - begin), mw_row(job->flows, k) + first,
                MW_MIN(last, k) - first, job->least, sums_from(sums, n, k),
                sums_from(sums, n, first));
            sums[3 * n] += squares / 2;
        }
    }
    return MW_OK;
}

static mw_status rank_objects(mw_run *run, mw_matrix flows, const mw_tendencies *model,
                              standings *ranks)
{
    const size_t n = flows.n_rows, n_dims = model->spectrum.n_kept;
    tournament job = {flows, .least = BALANCED * model->spectrum.values[0]};
    MW_TRY(mw_scratch_matrix(run, n, 2 * n_dims, &job.left));
    MW_TRY(mw_scratch_matrix(run, n, 2 * n_dims, &job.right));
    mw_copy_matrix(model->outward, job.right);
    mw_copy_matrix(model->inward, mw_columns(job.right, n_dims, 2 * n_dims));
    for (size_t k = 0; k < n; k++)
        for (size_t i = 0; i < n_dims; i++) {
            mw_row(job.left, k)[i] = model->spectrum.values[i] * mw_row(model->inward, k)[i];
            mw_row(job.left, k)[n_dims + i] =
                -model->spectrum.values[i] * mw_row(model->outward, k)[i];
        }
    double *sums;
    MW_NEW(run, sums, 3 * n + 1);
    MW_TRY(mw_parallel_sum(run, n, TILE, sum_gains, &job, 3 * n + 1, sums));
    *ranks = (standings){sums, sums + n, .skew_ss = sums[3 * n]};
    MW_NEW(run, ranks->n_dominated, n);
    for (size_t k = 0; k < n; k++)
        ranks->n_dominated[k] = (int32_t)sums[2 * n + k];
    return MW_OK;
}

static mw_status name_extremes(mw_run *run, mw_labels labels, const standings *ranks)
{
    size_t best = 0, worst = 0;
    for (size_t k = 0; k < labels.count; k++) {
        best = ranks->fitted[k] > ranks->fitted[best] ? k : best;
        worst = ranks->fitted[k] < ranks->fitted[worst] ? k : worst;
    }
    return mw_add_finding(
        run,
        "In them \"%s\" gains most on balance, and dominates %d of the other %zu; \"%s\" "
        "loses most, and dominates %d.",
        labels.text[best], ranks->n_dominated[best], labels.count - 1, labels.text[worst],
        ranks->n_dominated[worst]);
}

mw_status mw_report_dominance(mw_run *run, const mw_flows *flows, const mw_tendencies *model)
{
    const size_t n = flows->values.n_rows;
    standings ranks = {0};
    MW_TRY(rank_objects(run, flows->values, model, &ranks));
    MW_TRY(mw_add_number(run, "asymmetry", ranks.skew_ss / model->spectrum.total));
    MW_TRY(mw_begin_mode_table(run, "standings", &flows->objects));
    MW_TRY(mw_add_column(run, "fitted", ranks.fitted, 1));
    MW_TRY(mw_add_column(run, "observed", ranks.observed, 1));
    MW_TRY(mw_add_integer_column(run, "dominates", ranks.n_dominated, 0));
    if (ranks.skew_ss == 0)
        return mw_warn(run, "The matrix is symmetric, so nothing dominates anything. `manyway mds` "
                            "maps such data.");
    MW_TRY(name_extremes(run, flows->objects.labels, &ranks));
    MW_TRY(n <= MOST_PAIRED ? add_pairs(run, flows, model)
                            : mw_warn(run,
                                      "With more than %d objects, dominance is not listed pair by "
                                      "pair. standings.csv has each one's total.",
                                      MOST_PAIRED));
    if (n <= MOST_IN_HEATMAP)
        MW_TRY(add_heatmap(run, &flows->objects, model));
    return mw_add_view(run,
                       &(mw_view){.kind = "bars",
                                  .title = "Net gains",
                                  .caption = "All that flows in from the others, less all that "
                                             "flows out to them.",
                                  .tables = MW_LABELS_OF("standings"),
                                  .settings = MW_SETTINGS({"value", .text = "observed,fitted"},
                                                          {"x-title", .text = "Net gain"},
                                                          {"sort", .text = "descending"})});
}
