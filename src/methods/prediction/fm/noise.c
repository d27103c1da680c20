#include "methods/prediction/fm/noise.h"

#include "core/parallel.h"
#include "numeric/sampling.h"

#include <math.h>

enum { USERS_PER_BLOCK = 256 };

/* nu moves on a logarithmic grid, over which its prior is even. */
static const double least_nu = 8, first_nu = 64, most_nu = 4096;

mw_status mw_fm_begin_noise(mw_run *run, const mw_fm_features *features, int32_t users,
                            mw_fm_noise *noise)
{
    *noise = (mw_fm_noise){.nu = first_nu};
    const size_t n_known = features->count - features->n_groups;
    for (size_t j = 0; j < n_known; j++) {
        noise->first += features->group[j] < users;
        noise->count += features->group[j] == users;
    }
    MW_NEW(run, noise->squares, noise->count);
    return MW_OK;
}

typedef struct noise_job {
    const mw_fm_chain *chain;
    const mw_fm_noise *noise;
    double shift, proposed_nu;
    const mw_random *random;
} noise_job;

static double count_rows(const mw_fm_chain *chain, const mw_fm_noise *noise, size_t u)
{
    return (double)(chain->start[noise->first + u + 1] - chain->start[noise->first + u]);
}

/* Of a user's residuals with tau integrated out, but for terms without nu. */
static double log_likelihood(double nu, double n_rows, double squares)
{
    int sign;
    return lgamma_r((nu + n_rows) / 2, &sign) - (nu + n_rows) / 2 * log((nu + squares) / 2);
}

static mw_status weigh_proposal(mw_run *run, void *argument, size_t begin, size_t end, double *gain)
{
    (void)run;
    const noise_job *job = argument;
    const mw_fm_chain *chain = job->chain;
    const mw_fm_noise *noise = job->noise;
    const size_t *start = chain->start + noise->first;
    const double gain_without_rows =
        log_likelihood(job->proposed_nu, 0, 0) - log_likelihood(noise->nu, 0, 0);
    for (size_t u = begin; u < end; u++) {
        double squares = 0;
        for (size_t entry = start[u]; entry < start[u + 1]; entry++) {
            const double residual = chain->row_scales[chain->entry_row[entry]] - job->shift;
            squares += residual * residual;
        }
        noise->squares[u] = chain->noise_precision * squares;
        const double n_rows = count_rows(chain, noise, u);
        *gain += log_likelihood(job->proposed_nu, n_rows, noise->squares[u]) -
                 log_likelihood(noise->nu, n_rows, noise->squares[u]) - gain_without_rows;
    }
    return MW_OK;
}

static mw_status draw_taus(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const noise_job *job = argument;
    const mw_fm_chain *chain = job->chain;
    const mw_fm_noise *noise = job->noise;
    const size_t *start = chain->start + noise->first;
    mw_random random = mw_random_branch(job->random, "users", begin);
    for (size_t u = begin; u < end; u++) {
        const double tau = mw_random_gamma(&random, (noise->nu + count_rows(chain, noise, u)) / 2,
                                           2 / (noise->nu + noise->squares[u]));
        for (size_t entry = start[u]; entry < start[u + 1]; entry++)
            chain->row_scales[chain->entry_row[entry]] = (float)sqrt(tau);
    }
    return MW_OK;
}

mw_status mw_fm_draw_user_noise(mw_run *run, mw_fm_chain *chain, double shift, mw_fm_noise *noise,
                                mw_random *random)
{
    const double proposed = noise->nu * (mw_random_below(random, 2) ? 2 : 0.5);
    noise_job job = {chain, noise, shift, proposed, random};
    double gain;
    MW_TRY(mw_parallel_sum(run, noise->count, USERS_PER_BLOCK, weigh_proposal, &job, 1, &gain));
    if (proposed >= least_nu && proposed <= most_nu && log(mw_random_uniform(random)) < gain)
        noise->nu = proposed;
    const size_t *start = chain->start + noise->first;
    if (start[noise->count] - start[0] < chain->rows.n_rows)
        mw_fm_reset_row_scales(chain);
    return mw_parallel_for(run, noise->count, USERS_PER_BLOCK, draw_taus, &job);
}

double mw_fm_noise_ratio(const mw_fm_chain *chain, const mw_fm_noise *noise, size_t u)
{
    return (noise->nu + noise->squares[u]) / (noise->nu + count_rows(chain, noise, u) - 2);
}
