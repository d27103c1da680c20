/* Minimises |w|^2 / 2 + C sum_i weight_i max(0, slack_i)^2, where slack_i = 1 - y_i x_i . w. A step
 * solves the least squares of the rows with slack by conjugate gradients, and is then scaled to the
 * lowest point on its line. */
#include "methods/prediction/documents/newton.h"

#include "core/parallel.h"
#include "numeric/sparse.h"

#include <math.h>
#include <string.h>

enum { MOST_STEPS = 1000, MOST_DIRECTIONS = 500, MOST_LENGTHS = 30 };

/* A step is done once a direction gains less than this share of the mean gain so far. */
static const double LEAST_SHARE = 0.1;

/* The whole diagonal of the Hessian preconditions worse than none where documents are long. */
static const double DIAGONAL_SHARE = 0.01;

typedef struct descent {
    const mw_two_classes *machine;
    size_t n_weights, block_size;
    double *slack, *change; /* of each row: at w, and its fall over the step */
    double *downhill;       /* then the diagonal, and then the loss */
    double *step, *direction, *curved;
} descent;

/* The second derivative of a row's loss, where it has slack. */
static double stiffness(const mw_two_classes *machine, size_t i)
{
    return 2 * machine->cost * machine->weights[machine->signs[i] < 0];
}

static mw_status sum_slopes(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    (void)run;
    const descent *state = argument;
    const mw_two_classes *machine = state->machine;
    double *diagonal = sums + state->n_weights, *loss = diagonal + state->n_weights;
    for (size_t i = begin; i < end; i++) {
        if (state->slack[i] <= 0)
            continue;
        const double own = stiffness(machine, i), pull = own * state->slack[i] * machine->signs[i];
        *loss += own * state->slack[i] * state->slack[i] / 2;
        for (const mw_node *node = machine->rows[i]; node->index >= 0; node++) {
            sums[node->index - 1] += pull * node->value;
            diagonal[node->index - 1] += own * node->value * node->value;
        }
    }
    return MW_OK;
}

static mw_status sum_curvature(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    (void)run;
    const descent *state = argument;
    const mw_two_classes *machine = state->machine;
    for (size_t i = begin; i < end; i++) {
        if (state->slack[i] <= 0)
            continue;
        const double pull = stiffness(machine, i) * mw_row_dot(machine->rows[i], state->direction);
        for (const mw_node *node = machine->rows[i]; node->index >= 0; node++)
            sums[node->index - 1] += pull * node->value;
    }
    return MW_OK;
}

static mw_status find_changes(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const descent *state = argument;
    for (size_t i = begin; i < end; i++)
        state->change[i] =
            state->machine->signs[i] * mw_row_dot(state->machine->rows[i], state->step);
    return MW_OK;
}

/* Uses up `downhill`, as the residual. */
static mw_status find_step(mw_run *run, descent *state)
{
    const size_t n = state->n_weights;
    double *residual = state->downhill, *scale = residual + n, last_size = INFINITY, gain = 0;
    for (size_t j = 0; j < n; j++) {
        scale[j] = 1 / (1 + DIAGONAL_SHARE * scale[j]);
        state->step[j] = state->direction[j] = 0;
    }
    for (int count = 1; count <= MOST_DIRECTIONS; count++) {
        for (size_t j = 0; j < n; j++)
            state->curved[j] = scale[j] * residual[j];
        const double size = mw_dot(residual, state->curved, n), kept = size / last_size;
        if (size == 0)
            break;
        for (size_t j = 0; j < n; j++)
            state->direction[j] = state->curved[j] + kept * state->direction[j];
        MW_TRY(mw_parallel_sum(run, state->machine->count, state->block_size, sum_curvature, state,
                               n, state->curved));
        mw_add_multiple(1, state->direction, state->curved, n);
        const double length = size / mw_dot(state->direction, state->curved, n);
        mw_add_multiple(length, state->direction, state->step, n);
        mw_add_multiple(-length, state->curved, residual, n);
        last_size = size;
        gain += length * size;
        if (count * length * size < LEAST_SHARE * gain)
            break;
    }
    return MW_OK;
}

/* The slope along the step rises, in straight pieces: Newton's method within a bracket. */
static double find_length(const descent *state)
{
    const mw_two_classes *machine = state->machine;
    const double along = mw_dot(machine->coefficients, state->step, state->n_weights);
    const double squares = mw_dot(state->step, state->step, state->n_weights);
    double length = 1, low = 0, high = INFINITY;
    for (int count = 0; count < MOST_LENGTHS; count++) {
        double slope = along + length * squares, curvature = squares;
        for (size_t i = 0; i < machine->count; i++) {
            const double slack = state->slack[i] - length * state->change[i];
            const double pull = (slack > 0) * stiffness(machine, i) * state->change[i];
            slope -= pull * slack;
            curvature += pull * state->change[i];
        }
        if (fabs(slope) <= 1e-3 * length * curvature)
            break;
        *(slope < 0 ? &low : &high) = length;
        const double next = length - slope / curvature;
        length = next > low && next < high ? next : (low + high) / 2;
    }
    return length;
}

static mw_status begin_descent(mw_run *run, const mw_two_classes *machine, descent *state)
{
    const size_t n = machine->n_basis + 1;
    *state = (descent){machine, n, mw_block_of_rows(machine->count, n, machine->n_values)};
    MW_NEW_UNSET(run, state->slack, machine->count);
    MW_NEW_UNSET(run, state->change, machine->count);
    MW_NEW_UNSET(run, state->downhill, 2 * n + 1);
    MW_NEW_UNSET(run, state->step, n);
    MW_NEW_UNSET(run, state->direction, n);
    MW_NEW_UNSET(run, state->curved, n);
    memcpy(state->step, machine->coefficients, n * sizeof *state->step);
    MW_TRY(mw_parallel_for(run, machine->count, state->block_size, find_changes, state));
    for (size_t i = 0; i < machine->count; i++)
        state->slack[i] = 1 - state->change[i];
    return MW_OK;
}

mw_status mw_descend_by_newton(mw_run *run, const mw_two_classes *machine, double tolerance)
{
    const size_t mark = mw_mark(run), n = machine->n_basis + 1;
    double *w = machine->coefficients;
    descent state;
    MW_TRY(begin_descent(run, machine, &state));
    for (int count = 0; count < MOST_STEPS; count++) {
        MW_TRY(mw_parallel_sum(run, machine->count, state.block_size, sum_slopes, &state, 2 * n + 1,
                               state.downhill));
        mw_add_multiple(-1, w, state.downhill, n);
        /* The Hessian is at least 1, so the loss can fall by half the squared gradient at most. */
        const double loss = mw_dot(w, w, n) / 2 + state.downhill[2 * n];
        if (mw_dot(state.downhill, state.downhill, n) / 2 <= tolerance * loss)
            break;
        MW_TRY(find_step(run, &state));
        MW_TRY(mw_parallel_for(run, machine->count, state.block_size, find_changes, &state));
        const double length = find_length(&state);
        mw_add_multiple(length, state.step, w, n);
        mw_add_multiple(-length, state.change, state.slack, machine->count);
    }
    mw_rewind(run, mark);
    return MW_OK;
}
