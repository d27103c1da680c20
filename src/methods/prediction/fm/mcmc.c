/* The hierarchical Bayesian model of section 3.2, by Gibbs sampling. Classes follow a probit model,
 * by latent normals (Albert and Chib 1993). The burn-in doubles as the trial. */
#include "core/parallel.h"
#include "methods/prediction/fm/noise.h"
#include "methods/prediction/fm/priors.h"
#include "methods/prediction/fm/training.h"
#include "numeric/sampling.h"

#include <math.h>
#include <string.h>

/* On the standardised scale. */
static const double noise_prior_square = 0.01;
static const double first_spread = 0.1, first_precision = 10;

typedef struct sampler {
    const mw_fm_training *training;
    mw_fm_chain chain;
    mw_fm_noise noise;
    const float *classes; /* NULL in regression */
    mw_random random;     /* of the sweep under way */
} sampler;

enum { SUM_OF_LOSSES, SUM_OF_WEIGHTS, SUM_OF_RESIDUALS, SUM_OF_SQUARES, N_SUMS };

/* Returns the rows' log loss. */
static double draw_latents(const sampler *self, size_t begin, size_t end, const float *scores)
{
    mw_random random = mw_random_branch(&self->random, "latent", begin);
    double loss = 0, likelihood = 1;
    for (size_t i = begin; i < end; i++) {
        const double sign = self->classes[i];
        const double margin = sign * (self->chain.model.bias + scores[i - begin]);
        self->chain.rows.targets[i] =
            (float)(sign * (margin + mw_random_normal_above(&random, -margin)));
        likelihood *= fmax(erfc(-margin * M_SQRT1_2) / 2, 1e-15);
        if (likelihood < 1e-250) {
            loss -= log(likelihood);
            likelihood = 1;
        }
    }
    return loss - log(likelihood);
}

/* Scores the rows afresh, which also keeps rounding from building up in the kept scores. Residuals
 * take the place of the row scales. */
static mw_status sum_residuals(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    const sampler *self = argument;
    const mw_fm_chain *chain = &self->chain;
    const mw_fm_design rows = mw_fm_slice(&chain->rows, begin, end);
    mw_fm_model unbiased = chain->model;
    unbiased.bias = 0;
    float unkept[MW_FM_BLOCK_ROWS];
    float *scores = chain->sums ? chain->scores + begin : unkept;
    float *factor_sums = chain->sums ? chain->sums + begin * unbiased.width : NULL;
    MW_DISPATCH(run, mw_fm_score)(&unbiased, &rows, scores, factor_sums);
    const double log_loss = self->classes ? draw_latents(self, begin, end, scores) : 0;
    float *scales = chain->row_scales ? chain->row_scales + begin : NULL;
    double totals[N_SUMS] = {0};
    for (size_t i = 0; i < rows.n_rows; i++) {
        const double residual = rows.targets[i] - chain->model.bias - scores[i];
        const double weight = scales ? scales[i] * scales[i] : 1;
        totals[SUM_OF_LOSSES] += residual * residual;
        totals[SUM_OF_WEIGHTS] += weight;
        totals[SUM_OF_RESIDUALS] += weight * residual;
        totals[SUM_OF_SQUARES] += weight * residual * residual;
        if (scales)
            scales[i] = (float)residual;
    }
    if (self->classes)
        totals[SUM_OF_LOSSES] = log_loss;
    memcpy(sums, totals, sizeof totals);
    return MW_OK;
}

/* Draws the latent normals or the noise, and the bias, whose prior is flat. */
static mw_status draw_noise_and_bias(mw_run *run, sampler *self, double *mean_loss)
{
    mw_fm_chain *chain = &self->chain;
    const double n_rows = (double)chain->rows.n_rows;
    double sums[N_SUMS];
    MW_TRY(mw_parallel_sum(run, chain->rows.n_rows, mw_fm_row_block(chain->rows.n_rows, SIZE_MAX),
                           sum_residuals, self, N_SUMS, sums));
    if (!isfinite(sums[SUM_OF_SQUARES]))
        return mw_fail(run, MW_BAD_DATA,
                       "the sampler's numbers overflowed. Look for extreme values in the "
                       "predictors, or lower --rank");
    *mean_loss = sums[SUM_OF_LOSSES] / n_rows;
    chain->noise_precision =
        self->classes
            ? 1
            : mw_fm_draw_precision(&self->random, n_rows, sums[SUM_OF_SQUARES], noise_prior_square);
    const double shift =
        sums[SUM_OF_RESIDUALS] / sums[SUM_OF_WEIGHTS] +
        mw_random_normal(&self->random) / sqrt(sums[SUM_OF_WEIGHTS] * chain->noise_precision);
    chain->model.bias += (float)shift;
    return chain->row_scales ? mw_fm_draw_user_noise(run, chain, shift, &self->noise, &self->random)
                             : MW_OK;
}

/* As many as --draws, the sweeps after the burn-in, and --model-size allow; at least one. */
static mw_status make_room_for_draws(mw_run *run, const mw_fm_training *training,
                                     mw_fm_draws *draws, size_t *capacity)
{
    const size_t width = mw_fm_width(training->rank);
    const size_t n_features = training->features->count, n_groups = training->features->n_groups;
    *draws = (mw_fm_draws){.n_features = n_features, .n_groups = n_groups, .rank = training->rank};
    const double fitting = training->options->model_size * 1e6 / (double)mw_fm_draw_bytes(draws);
    const size_t n_sweeps = training->n_epochs - training->n_trial_epochs;
    *capacity = MW_MAX(1, MW_MIN(n_sweeps, (size_t)fmin(fitting, training->options->draws)));
    MW_NEW_UNSET(run, draws->biases, *capacity);
    MW_NEW_UNSET(run, draws->noise, *capacity);
    MW_NEW_UNSET(run, draws->priors, *capacity * n_groups * (width + 1));
    MW_NEW_UNSET(run, draws->weights, *capacity * n_features);
    MW_NEW_UNSET(run, draws->factors, mw_times(*capacity * n_features, width));
    MW_NEW_UNSET(run, draws->noise_ratios, n_features);
    for (size_t j = 0; j < n_features; j++)
        draws->noise_ratios[j] = 1;
    return MW_OK;
}

static void average_noise_ratios(const sampler *self, mw_fm_draws *draws)
{
    const mw_fm_noise *noise = &self->noise;
    const double share = 1 / (double)draws->count;
    double *ratios = draws->noise_ratios + noise->first;
    for (size_t u = 0; u < noise->count; u++)
        ratios[u] += share * (mw_fm_noise_ratio(&self->chain, noise, u) - ratios[u]);
    const size_t newcomer = draws->n_features - draws->n_groups + (size_t)self->training->users;
    draws->noise_ratios[newcomer] +=
        share * (noise->nu / (noise->nu - 2) - draws->noise_ratios[newcomer]);
}

static void keep_draw(const sampler *self, mw_fm_outcome *outcome)
{
    const mw_fm_chain *chain = &self->chain;
    mw_fm_draws *draws = &outcome->draws;
    const size_t d = draws->count++, n_priors = draws->n_groups * mw_fm_slot_count(&chain->model);
    draws->biases[d] = chain->model.bias;
    draws->noise[d] = (float)(1 / chain->noise_precision);
    const mw_fm_model kept = mw_fm_draw_at(draws, d);
    memcpy(kept.weights, chain->model.weights, draws->n_features * sizeof(float));
    memcpy(kept.factors, chain->model.factors, draws->n_features * kept.width * sizeof(float));
    for (size_t i = 0; i < n_priors; i++) {
        draws->priors[d * n_priors + i] = (float)(1 / chain->precisions[i]);
        outcome->l2[i] += (chain->precisions[i] - outcome->l2[i]) / (double)draws->count;
    }
    if (self->noise.count > 0)
        average_noise_ratios(self, draws);
}

static mw_status take_up_rows(mw_run *run, sampler *self, size_t n_rows, size_t epoch)
{
    mw_fm_chain *chain = &self->chain;
    chain->rows = mw_fm_slice(&self->training->rows, 0, n_rows);
    MW_TRY(mw_fm_plan_sweeps(run, chain));
    if (self->classes)
        MW_NEW_UNSET(run, chain->rows.targets, n_rows);
    if (self->noise.count > 0) {
        MW_NEW_UNSET(run, chain->row_scales, n_rows);
        mw_fm_reset_row_scales(chain);
    }
    self->random = mw_random_branch(&run->random, "phase", epoch);
    return draw_noise_and_bias(run, self, &(double){0});
}

/* A stretch of sweeps over the first `n_rows`, which keeps `n_draws` evenly spaced draws. */
typedef struct phase {
    size_t n_rows, n_sweeps, n_draws;
} phase;

/* Even past the time limit a phase makes one sweep, and keeps a draw if it is meant to. */
static mw_status run_phase(mw_run *run, sampler *self, phase plan, mw_fm_outcome *outcome)
{
    if (plan.n_sweeps == 0)
        return MW_OK;
    const mw_fm_training *training = self->training;
    const size_t mark = mw_mark(run);
    MW_TRY(take_up_rows(run, self, plan.n_rows, outcome->n_epochs));
    bool is_last = false;
    for (size_t sweep = 1; !is_last; sweep++) {
        double loss;
        self->random = mw_random_branch(&run->random, "sweep", outcome->n_epochs);
        MW_TRY(mw_fm_sweep(run, &self->chain, &self->random));
        MW_TRY(mw_fm_draw_priors(run, &self->chain, training->options->grouping, &self->random));
        MW_TRY(draw_noise_and_bias(run, self, &loss));
        is_last = sweep == plan.n_sweeps || mw_out_of_time(run);
        const bool is_burn_in = plan.n_draws == 0;
        if (outcome->draws.count < sweep * plan.n_draws / plan.n_sweeps ||
            (is_last && !is_burn_in && outcome->draws.count == 0))
            keep_draw(self, outcome);
        /* Held-out predictions weigh each sweep by its number, so that the start fades. */
        const double share = is_burn_in ? 2 / ((double)sweep + 1) : 0;
        MW_TRY(mw_fm_end_epoch(run, training, &self->chain.model, loss, share, outcome));
        outcome->n_burn_in += is_burn_in;
    }
    mw_rewind(run, mark);
    return MW_OK;
}

static mw_status begin(mw_run *run, const mw_fm_training *training, sampler *self)
{
    const mw_fm_features *features = training->features;
    *self = (sampler){.training = training, .chain = {.features = features}};
    mw_fm_chain *chain = &self->chain;
    /* Long rows have many pairs. Their factors start smaller, and in very long ones the weights and
     * the precisions' priors too, or the chain would start overfitted and long stay so. */
    const double norm = mw_fm_mean_squared_norm(&training->rows);
    const double crowding = fmax(norm / 2, 1), weight_crowding = fmax(norm / 10, 1);
    chain->prior_squares[0] = chain->prior_squares[1] =
        1 / (first_precision * fmax(pow(norm / 20, 2), 1));
    MW_TRY(mw_fm_new_model(run, features, training->rank, first_spread / sqrt(crowding),
                           &chain->model));
    chain->model.bias = mw_fm_first_bias(training);
    const size_t n_priors = features->n_groups * mw_fm_slot_count(&chain->model);
    MW_NEW(run, chain->means, n_priors);
    MW_NEW(run, chain->precisions, n_priors);
    for (size_t i = 0; i < n_priors; i++)
        chain->precisions[i] =
            first_precision *
            ((i + 1) % mw_fm_slot_count(&chain->model) == 0 ? weight_crowding : crowding);
    if (mw_fm_classifies(training->target))
        self->classes = training->rows.targets;
    const int32_t users = mw_fm_has_noise_by_user(training) ? training->users : MW_MISSING_CODE;
    return mw_fm_begin_noise(run, features, users, &self->noise);
}

mw_status mw_fm_sample(mw_run *run, const mw_fm_training *training, mw_fm_outcome *outcome)
{
    sampler self;
    size_t n_draws;
    *outcome = (mw_fm_outcome){0};
    MW_TRY(begin(run, training, &self));
    MW_NEW(run, outcome->l2, training->features->n_groups * mw_fm_slot_count(&self.chain.model));
    MW_TRY(mw_fm_begin_curves(run, training, outcome));
    MW_TRY(make_room_for_draws(run, training, &outcome->draws, &n_draws));
    const size_t n_rows = training->rows.n_rows, n_burn_in = training->n_trial_epochs;
    MW_TRY(run_phase(run, &self, (phase){n_rows - training->n_held_out, n_burn_in, 0}, outcome));
    return run_phase(run, &self, (phase){n_rows, training->n_epochs - n_burn_in, n_draws}, outcome);
}
