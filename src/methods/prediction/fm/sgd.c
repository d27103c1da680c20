/* Stochastic gradient descent (section 2.3.1), and its adaptive form (section 3.1), in which the
 * regularisation values learn from validation rows. These are not the trial's held-out rows, whose
 * loss would then flatter the model. */
#include "core/parallel.h"
#include "methods/prediction/fm/gradient.h"
#include "methods/prediction/fm/training.h"

#include <math.h>

enum { MOST_RESTARTS = 12 };

/* On the standardised scale. */
static const double first_spread = 0.03, first_l2 = 0.02, first_l1 = 0.001, step_by_norm = 0.02;
static const double most_first_score = 0.05; /* its standard deviation */
static const double adaptation_rate = 0.002; /* a regularisation value's usual move in one round */

typedef struct solver {
    const mw_fm_training *training;
    mw_fm_descent descent;
    size_t n_values;      /* of each penalty */
    double *mean_squares; /* of the recent gradients of the L2 and then the L1 values */
    size_t n_adaptations;
    size_t round;
    bool in_trial;
} solver;

/* A round's sums: these, and then the gradients of the L2 and the L1 values. */
enum { SUM_OF_LOSSES, SUM_OF_SLOPES, N_SUMS };

static bool adapts(const solver *self)
{
    return self->in_trial && self->training->n_validating > 0;
}

static mw_fm_design rows_of_cell(const mw_fm_training *training, mw_fm_part part, size_t cell)
{
    const size_t *start = training->cell_start + part * training->n_lanes * MW_FM_ROUNDS + cell;
    return mw_fm_slice(&training->rows, start[0], start[1]);
}

static mw_status learn_from(mw_run *run, const solver *self, mw_fm_design rows, double *sums)
{
    const size_t rows_between_polls = 65536;
    for (size_t begin = 0; begin < rows.n_rows; begin += rows_between_polls) {
        const size_t end = MW_MIN(begin + rows_between_polls, rows.n_rows);
        const mw_fm_design part = mw_fm_slice(&rows, begin, end);
        const mw_fm_losses losses = MW_DISPATCH(run, mw_fm_take_steps)(&self->descent, &part);
        sums[SUM_OF_LOSSES] += losses.loss;
        sums[SUM_OF_SLOPES] += losses.slope;
        MW_TRY(mw_poll(run));
    }
    return MW_OK;
}

static mw_status run_lane(mw_run *run, void *argument, size_t lane, size_t end, double *sums)
{
    (void)end;
    const solver *self = argument;
    const mw_fm_training *training = self->training;
    const size_t cell = self->round * training->n_lanes + lane;
    const mw_fm_design validation = rows_of_cell(training, MW_FM_VALIDATION, cell);
    if (!self->in_trial) {
        MW_TRY(learn_from(run, self, rows_of_cell(training, MW_FM_HELD_OUT, cell), sums));
        MW_TRY(learn_from(run, self, validation, sums));
    }
    MW_TRY(learn_from(run, self, rows_of_cell(training, MW_FM_TRAINING, cell), sums));
    if (!adapts(self))
        return MW_OK;
    float *by_l2;
    MW_NEW(run, by_l2, 2 * self->n_values);
    float *by_l1 = by_l2 + self->n_values;
    MW_DISPATCH(run, mw_fm_add_penalty_gradient)(&self->descent, &validation, by_l2, by_l1);
    for (size_t i = 0; i < 2 * self->n_values; i++)
        sums[N_SUMS + i] = by_l2[i];
    return MW_OK;
}

/* Equation 21, with each gradient divided by its own recent size, so that one rate suits all data.
 */
static void adapt_values(const solver *self, double *gradients, double *mean_squares, float *values)
{
    const mw_fm_training *training = self->training;
    mw_fm_pool(training->options->grouping, training->features->n_groups,
               mw_fm_slot_count(&self->descent.model), gradients);
    const double share = fmax(1 / (double)self->n_adaptations, 0.05);
    const double most = 0.25 / self->descent.step; /* one step would then halve a parameter */
    for (size_t i = 0; i < self->n_values; i++) {
        mean_squares[i] += share * (gradients[i] * gradients[i] - mean_squares[i]);
        if (mean_squares[i] > 0) {
            const double moved = values[i] - adaptation_rate * gradients[i] / sqrt(mean_squares[i]);
            values[i] = (float)fmin(fmax(moved, 0), most);
        }
    }
}

/* Factors that L1 has zeroed stay so, and at first they are all small: with L2 there to hold them,
 * it waits for a quarter of the trial. */
static void adapt(solver *self, double *gradients)
{
    const mw_fm_penalty penalty = self->training->options->penalty;
    const size_t n = self->n_values;
    self->n_adaptations++;
    if (penalty != MW_FM_L1)
        adapt_values(self, gradients, self->mean_squares, self->descent.l2);
    const bool is_early = self->n_adaptations < self->training->n_trial_epochs * MW_FM_ROUNDS / 4;
    if (penalty == MW_FM_L1 || (penalty != MW_FM_L2 && !is_early))
        adapt_values(self, gradients + n, self->mean_squares + n, self->descent.l1);
}

static mw_status run_epoch(mw_run *run, solver *self, size_t epoch, double *mean_loss)
{
    const mw_fm_training *training = self->training;
    mw_random random = mw_random_branch(&run->random, "epoch", epoch);
    int32_t rounds[MW_FM_ROUNDS];
    mw_random_permutation(&random, rounds, MW_FM_ROUNDS);
    const size_t n_sums = N_SUMS + (adapts(self) ? 2 * self->n_values : 0);
    double *sums, losses = 0, slopes = 0;
    MW_NEW(run, sums, n_sums);
    for (size_t i = 0; i < MW_FM_ROUNDS; i++) {
        self->round = (size_t)rounds[i];
        MW_TRY(mw_parallel_sum(run, training->n_lanes, 1, run_lane, self, n_sums, sums));
        losses += sums[SUM_OF_LOSSES];
        slopes += sums[SUM_OF_SLOPES];
        if (adapts(self))
            adapt(self, sums + N_SUMS);
    }
    mw_release(run, sums);
    /* All lanes share the bias, so it takes one step an epoch, by the loss's greatest curvature. */
    const size_t n_aside = self->in_trial ? training->n_held_out + training->n_validating : 0;
    const double n_rows = (double)(training->rows.n_rows - n_aside);
    self->descent.model.bias -= (float)(slopes / n_rows / (self->descent.classifies ? 0.25 : 2));
    *mean_loss = losses / n_rows;
    return MW_OK;
}

/* Zeroes what has decayed so far that arithmetic on it would soon be slow. False if any is wild. */
static bool tidy(float *values, size_t count)
{
    int n_wild = 0;
    for (size_t i = 0; i < count; i++) {
        n_wild |= !(fabsf(values[i]) < 1e4F);
        values[i] = fabsf(values[i]) < 1e-12F ? 0 : values[i];
    }
    return n_wild == 0;
}

static mw_status new_values(mw_run *run, const solver *self, double value, float **values)
{
    MW_NEW(run, *values, self->n_values);
    for (size_t i = 0; i < self->n_values; i++)
        (*values)[i] = (float)value;
    return MW_OK;
}

/* The many pairs of a long row must not add up to a first score that swamps the target. */
static double spread_for(const mw_fm_training *training)
{
    const double pairs =
        mw_fm_mean_squared_norm(&training->rows) * sqrt((double)training->rank / 2);
    return fmin(first_spread, sqrt(most_first_score / fmax(pairs, 1)));
}

static mw_status begin(mw_run *run, const mw_fm_training *training, solver *self)
{
    const mw_fm_options *options = training->options;
    *self = (solver){.training = training};
    mw_fm_descent *descent = &self->descent;
    descent->group = training->features->group;
    descent->classifies = mw_fm_classifies(training->target);
    MW_TRY(mw_fm_new_model(run, training->features, training->rank, spread_for(training),
                           &descent->model));
    descent->model.bias = mw_fm_first_bias(training);
    self->n_values = training->features->n_groups * mw_fm_slot_count(&descent->model);
    MW_NEW(run, self->mean_squares, 2 * self->n_values);
    const double l2 = options->l2.given ? options->l2.value : first_l2;
    const double l1 = options->l1.given ? options->l1.value : first_l1;
    MW_TRY(new_values(run, self, options->penalty == MW_FM_L1 ? 0 : l2, &descent->l2));
    return options->penalty == MW_FM_L2 ? MW_OK : new_values(run, self, l1, &descent->l1);
}

/* The step is constant in the trial, and then falls evenly towards zero. */
static mw_status run_epochs(mw_run *run, solver *self, mw_fm_outcome *outcome, bool *diverged)
{
    const mw_fm_training *training = self->training;
    const mw_fm_model *model = &self->descent.model;
    const size_t n_features = training->features->count;
    const double n_falling = (double)(training->n_epochs - training->n_trial_epochs);
    for (size_t epoch = 0; epoch < training->n_epochs && (epoch == 0 || !mw_out_of_time(run));
         epoch++) {
        self->in_trial = epoch < training->n_trial_epochs;
        const double share = self->in_trial ? 1 : (double)(training->n_epochs - epoch) / n_falling;
        self->descent.step = (float)(outcome->step * share);
        double loss;
        MW_TRY(run_epoch(run, self, epoch, &loss));
        /* The bias alone would have a loss of 1 at most. */
        *diverged = !(loss < 4) || !tidy(model->weights, n_features) ||
                    !tidy(model->factors, n_features * model->width);
        if (*diverged)
            break;
        MW_TRY(mw_fm_end_epoch(run, training, model, loss, self->in_trial ? 1 : 0, outcome));
    }
    return MW_OK;
}

static mw_status as_doubles(mw_run *run, const float *values, size_t count, double **doubles)
{
    MW_NEW(run, *doubles, count);
    for (size_t i = 0; i < count; i++)
        (*doubles)[i] = values[i];
    return MW_OK;
}

static mw_status finish(mw_run *run, const solver *self, mw_fm_outcome *outcome)
{
    const mw_fm_model *model = &self->descent.model;
    const mw_fm_features *features = self->training->features;
    outcome->draws = (mw_fm_draws){.count = 1,
                                   .n_features = features->count,
                                   .n_groups = features->n_groups,
                                   .rank = model->rank,
                                   .weights = model->weights,
                                   .factors = model->factors};
    MW_NEW(run, outcome->draws.biases, 1);
    outcome->draws.biases[0] = model->bias;
    if (self->training->options->penalty != MW_FM_L1)
        MW_TRY(as_doubles(run, self->descent.l2, self->n_values, &outcome->l2));
    if (self->descent.l1)
        MW_TRY(as_doubles(run, self->descent.l1, self->n_values, &outcome->l1));
    return MW_OK;
}

/* A step moves a row's score in proportion to the row's squared norm. The logit loss is much
 * flatter than the squared one. */
static double default_step(const mw_fm_training *training)
{
    const double flatness = mw_fm_classifies(training->target) ? 4 : 1;
    return flatness * step_by_norm / fmax(mw_fm_mean_squared_norm(&training->rows), 1);
}

mw_status mw_fm_descend(mw_run *run, const mw_fm_training *training, mw_fm_outcome *outcome)
{
    const mw_maybe_number given = training->options->step;
    double step = given.given ? given.value : default_step(training);
    for (int n_restarts = 0; n_restarts <= MOST_RESTARTS; n_restarts++, step /= 4) {
        const size_t mark = mw_mark(run);
        solver self;
        bool diverged = false;
        *outcome = (mw_fm_outcome){.step = step, .n_restarts = n_restarts};
        MW_TRY(mw_fm_begin_curves(run, training, outcome));
        MW_TRY(begin(run, training, &self));
        MW_TRY(run_epochs(run, &self, outcome, &diverged));
        if (!diverged)
            return finish(run, &self, outcome);
        mw_rewind(run, mark);
    }
    return mw_fail(run, MW_BAD_DATA,
                   "gradient descent diverged at every step size down to %.3g; give a smaller "
                   "--step, or use --solver mcmc",
                   outcome->step);
}
