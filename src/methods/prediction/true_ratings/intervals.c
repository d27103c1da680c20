/* Percentile intervals from drawing each item's reviews again, with replacement. */
#include "core/parallel.h"
#include "methods/prediction/true_ratings/analysis.h"
#include "numeric/sampling.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

enum { FITS_PER_BLOCK = 2000 };

/* The rows of an item's replicates. The true ratings follow. */
enum { BETA1, BETA2, A, B, TRUE_RATINGS };

static void resample(mw_random *random, const double *counts, size_t top, double n, double *drawn)
{
    double n_to_draw = n, n_left = n;
    for (size_t r = 0; r <= top; r++) {
        drawn[r] = counts[r] == 0 ? 0
                   : counts[r] == n_left
                       ? n_to_draw
                       : mw_random_binomial(random, counts[r] / n_left, (unsigned)n_to_draw);
        n_to_draw -= drawn[r];
        n_left -= counts[r];
    }
}

static void draw_replicates(const mw_ratings_analysis *analysis, size_t item, mw_random random,
                            mw_matrix replicates)
{
    const size_t top = analysis->reviews.scale.top;
    for (size_t d = 0; d < replicates.n_columns; d++) {
        double drawn[MW_MOST_RATING_POINTS];
        resample(&random, mw_row(analysis->reviews.counts, item), top, analysis->fits[item].n,
                 drawn);
        const mw_true_line line =
            mw_true_line_of(mw_fit_beta_binomial(drawn, top, analysis->options->estimator), top);
        mw_row(replicates, BETA1)[d] = line.beta1;
        mw_row(replicates, BETA2)[d] = line.beta2;
        mw_row(replicates, A)[d] = line.a;
        mw_row(replicates, B)[d] = line.b;
        for (size_t r = 0; r <= top; r++)
            mw_row(replicates, TRUE_RATINGS + r)[d] = line.a + line.b * (double)r;
    }
}

typedef struct resampling {
    const mw_ratings_analysis *analysis;
    const mw_random *random;
} resampling;

static mw_status resample_items(mw_run *run, void *argument, size_t begin, size_t end)
{
    const resampling *job = argument;
    const mw_item_intervals *intervals = &job->analysis->intervals;
    const size_t n_ratings = job->analysis->reviews.counts.n_columns;
    const size_t count = (size_t)run->common->bootstrap;
    /* Order statistics, since some replicates of the betas are infinite. */
    const double outside = (1 - job->analysis->options->level) / 2 * (double)(count + 1);
    const size_t lower = (size_t)fmax(outside - 1 + 1e-9, 0), ranks[2] = {lower, count - 1 - lower};
    mw_matrix replicates;
    MW_TRY(mw_scratch_matrix(run, TRUE_RATINGS + n_ratings, count, &replicates));
    for (size_t item = begin; item < end; item++) {
        draw_replicates(job->analysis, item, mw_random_branch(job->random, "bootstrap", item),
                        replicates);
        for (size_t side = 0; side < 2; side++) {
            double ends[TRUE_RATINGS + MW_MOST_RATING_POINTS] = {0};
            for (size_t row = 0; row < replicates.n_rows; row++)
                ends[row] = gsl_stats_select(mw_row(replicates, row), 1, count, ranks[side]);
            intervals->line[side][item] =
                (mw_true_line){ends[BETA1], ends[BETA2], ends[A], ends[B]};
            memcpy(mw_row(intervals->true_rating[side], item), ends + TRUE_RATINGS,
                   n_ratings * sizeof *ends);
        }
    }
    return MW_OK;
}

mw_status mw_resample_reviews(mw_run *run, mw_ratings_analysis *analysis)
{
    const mw_matrix counts = analysis->reviews.counts;
    mw_item_intervals *intervals = &analysis->intervals;
    for (size_t side = 0; side < 2; side++) {
        MW_NEW(run, intervals->line[side], counts.n_rows);
        MW_TRY(
            mw_scratch_matrix(run, counts.n_rows, counts.n_columns, &intervals->true_rating[side]));
    }
    mw_begin_stage(run, "bootstrap");
    return mw_parallel_for(run, counts.n_rows,
                           mw_count_blocks(FITS_PER_BLOCK, (size_t)run->common->bootstrap),
                           resample_items, &(resampling){analysis, &run->random});
}
