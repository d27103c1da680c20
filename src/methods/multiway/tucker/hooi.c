/* Kroonenberg and De Leeuw (1980); De Lathauwer, De Moor and Vandewalle (2000). Each iteration
 * contracts the array over one mode, the anchor, and updates all the others from that much smaller
 * product. Two modes take turns as the anchor. */
#include "methods/multiway/tucker/hooi.h"

#include "methods/multiway/components/progress.h"

#include <math.h>

enum {
    POWER_STEPS = 2,
    MOST_POWER_STEPS = 6,
    CELLS_PER_POWER_STEP = 48, /* of the array, for each cell that the step reads */
    /* Clear components settle within this many iterations, without an eigendecomposition. */
    POWER_ITERATIONS = 5,
    SAMPLING_STEP = 97, /* a prime, so as not to keep meeting the same level */
    LARGEST_GRAM = 1024,
    SHRINKING_FOR_TWO_ROUNDS = 12,
};

/* Gains must shrink by less than this from one iteration to the next for overshooting to begin. */
static const double SLOW_RATE = 0.4, MOST_OVERSHOOT = 0.9;

mw_status mw_orthonormalise_tucker(mw_run *run, const mw_tucker_model *model)
{
    for (int n = 0; n < model->core.n_modes; n++)
        if (mw_has_mode(model->reduced, n))
            MW_TRY(mw_orthonormalise_columns(run, model->components.factor[n]));
    return MW_OK;
}

mw_status mw_start_tucker_at_random(mw_run *run, const mw_tucker_model *model)
{
    mw_random random = mw_random_branch(&run->random, "tucker", 0);
    for (size_t i = mw_size_of_cells(&model->core); i < model->n_parameters; i++)
        model->parameters[i] = mw_random_uniform(&random) - 0.5;
    return mw_orthonormalise_tucker(run, model);
}

mw_status mw_start_tucker_by_svd(mw_run *run, const mw_cells *x, const mw_tucker_model *model)
{
    const size_t mark = mw_mark(run);
    mw_cells rest = *x;
    for (int n = 0; n < x->n_modes; n++) {
        if (!mw_has_mode(model->reduced, n))
            continue;
        mw_matrix fibres;
        mw_cells next = {0};
        MW_TRY(mw_unfold(run, &rest, n, &fibres));
        MW_TRY(mw_leading_vectors(run, fibres, model->components.factor[n]));
        MW_TRY(mw_contract_mode(run, &rest, n, model->components.factor[n], &next));
        rest = next;
    }
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_take_power_steps(mw_run *run, mw_matrix fibres, int n_steps, mw_matrix u)
{
    mw_matrix projected;
    MW_TRY(mw_scratch_matrix(run, fibres.n_rows, u.n_columns, &projected));
    for (int step = 0; step < n_steps; step++) {
        MW_TRY(mw_multiply_in_parallel(run, MW_A_B, fibres, u, projected));
        MW_TRY(mw_multiply_in_parallel(run, MW_AT_B, fibres, projected, u));
        MW_TRY(mw_orthonormalise_columns(run, u));
    }
    mw_release(run, projected.values);
    return MW_OK;
}

mw_matrix mw_sample_fibres(const mw_cells *x)
{
    mw_matrix fibres = mw_split_cells(x, x->n_modes - 1);
    fibres.n_rows /= SAMPLING_STEP;
    fibres.stride *= SAMPLING_STEP;
    return fibres;
}

mw_status mw_start_tucker_by_sample(mw_run *run, const mw_cells *x, const mw_tucker_model *model)
{
    const int last = x->n_modes - 1;
    MW_TRY(mw_start_tucker_at_random(run, model));
    if (!mw_has_mode(model->reduced, last))
        return MW_OK;
    mw_matrix fibres = mw_sample_fibres(x), sample;
    if (fibres.n_rows < model->core.extent[last])
        return MW_OK;
    MW_TRY(mw_scratch_copy(run, fibres, &sample));
    MW_TRY(mw_take_power_steps(run, sample, POWER_STEPS, model->components.factor[last]));
    mw_release(run, sample.values);
    return MW_OK;
}

/* Moves U to, or towards, the leading vectors of Y's mode. Where Y is small beside the array, of
 * `n_cells`, more steps cost little and spare passes. */
static mw_status update_factor(mw_run *run, const mw_cells *y, int mode, bool exactly,
                               size_t n_cells, mw_matrix u)
{
    mw_matrix fibres;
    MW_TRY(mw_unfold(run, y, mode, &fibres));
    if (exactly && MW_MIN(fibres.n_rows, fibres.n_columns) <= LARGEST_GRAM)
        return mw_leading_vectors(run, fibres, u);
    const size_t affordable = n_cells / (CELLS_PER_POWER_STEP * mw_size_of_cells(y));
    return mw_take_power_steps(run, fibres,
                               (int)MW_MAX(MW_MIN(affordable, MOST_POWER_STEPS), POWER_STEPS), u);
}

/* Updates `modes`, which are all that `anchored` has yet to be contracted over, and the core. */
static mw_status update_modes(mw_run *run, const mw_cells *anchored, unsigned modes, bool exactly,
                              const mw_tucker_model *model)
{
    size_t n_cells = 1;
    for (int n = 0; n < anchored->n_modes; n++)
        n_cells *= model->components.factor[n].n_rows;
    for (int n = 0; n < anchored->n_modes; n++) {
        if (!mw_has_mode(modes, n))
            continue;
        const size_t mark = mw_mark(run);
        mw_cells y, core = model->core;
        MW_TRY(mw_contract_modes(run, anchored, &model->components, modes & ~(1U << n), &y));
        MW_TRY(update_factor(run, &y, n, exactly, n_cells, model->components.factor[n]));
        if (modes >> n == 1)
            MW_TRY(mw_contract_mode(run, &y, n, model->components.factor[n], &core));
        mw_rewind(run, mark);
    }
    return MW_OK;
}

/* The anchor of iteration `count`; -1 if there are not two modes to take turns. */
static int anchor_at(const mw_tucker_model *model, int count)
{
    if (__builtin_popcount(model->reduced) < 2)
        return -1;
    const int first = mw_most_shrinking_mode(&model->components, model->reduced);
    if (count % 2 == 0)
        return first;
    return mw_most_shrinking_mode(&model->components, model->reduced & ~(1U << first));
}

mw_status mw_hooi_step(mw_run *run, const mw_cells *x, int count, const mw_tucker_model *model)
{
    if (!model->reduced) {
        mw_copy_matrix(mw_split_cells(x, 1), mw_split_cells(&model->core, 1));
        return MW_OK;
    }
    const int anchor = anchor_at(model, count);
    if (anchor < 0)
        return update_modes(run, x, model->reduced, true, model);

    const mw_matrix u = model->components.factor[anchor];
    const unsigned others = model->reduced & ~(1U << anchor);
    const bool repeats = count == 0 || u.n_rows >= SHRINKING_FOR_TWO_ROUNDS * u.n_columns;
    mw_cells anchored = {0};
    MW_TRY(mw_contract_mode(run, x, anchor, u, &anchored));
    if (repeats && __builtin_popcount(others) > 1)
        MW_TRY(update_modes(run, &anchored, others, false, model));
    MW_TRY(update_modes(run, &anchored, others, count >= POWER_ITERATIONS, model));
    mw_release(run, anchored.values);
    return MW_OK;
}

/* Components near the noise converge slowly. The two anchors' turns are Gauss-Seidel on two blocks,
 * so successive over-relaxation applies: each anchor goes a share further than its update did. */
typedef struct relaxation {
    double overshoot;
    mw_matrix last_used[2]; /* each anchor, in its previous turn */
    double last_gain[2];
} relaxation;

static mw_status overshoot_anchor(mw_run *run, const mw_tucker_model *model, int count,
                                  relaxation *r)
{
    const int anchor = anchor_at(model, count);
    if (anchor < 0 || count < POWER_ITERATIONS)
        return MW_OK;
    const mw_matrix u = model->components.factor[anchor];
    mw_matrix *old = &r->last_used[count % 2], cosines;
    if (!old->values)
        return mw_scratch_copy(run, u, old);
    if (r->overshoot > 0) {
        MW_TRY(mw_scratch_matrix(run, u.n_columns, u.n_columns, &cosines));
        mw_multiply(MW_AT_B, *old, u, cosines);
        mw_multiply_add(MW_A_B, -r->overshoot, *old, cosines, 1 + r->overshoot, u);
        mw_release(run, cosines.values);
        MW_TRY(mw_orthonormalise_columns(run, u));
    }
    mw_copy_matrix(u, *old);
    return MW_OK;
}

/* Young's best overshoot follows from the rate seen under the present one. A step that overshot
 * proves nothing by gaining little, so a plain one must confirm the end. Plain steps whose gains
 * fall steadily need no last one to show that it is within the tolerance. */
static void steer_overshoot(double gain, mw_iteration *iteration, relaxation *r)
{
    double *last_gain = &r->last_gain[iteration->count % 2];
    const double rate = gain > 0 && *last_gain > 0 ? sqrt(gain / *last_gain) : 0;
    const double next_gain = rate * rate * r->last_gain[(iteration->count + 1) % 2];
    *last_gain = gain;
    iteration->converged |= r->overshoot == 0 && iteration->count > POWER_ITERATIONS && rate > 0 &&
                            rate < SLOW_RATE &&
                            next_gain <= (1 - rate) * iteration->tolerance * iteration->loss;
    if (iteration->converged && r->overshoot > 0) {
        iteration->converged = false;
        r->overshoot = 0;
    } else if (iteration->count > POWER_ITERATIONS && rate > fmax(SLOW_RATE, r->overshoot) &&
               rate < 1) {
        const double plain_rate = pow((rate + r->overshoot) / (1 + r->overshoot), 2) / rate;
        r->overshoot = fmin(2 / (1 + sqrt(fmax(1 - plain_rate, 0))) - 1, MOST_OVERSHOOT);
    }
}

mw_status mw_hooi(mw_run *run, const mw_cells *x, const mw_tucker_model *model,
                  mw_iteration *iteration)
{
    const size_t mark = mw_mark(run);
    const double *core = model->core.values;
    double gain = 0;
    relaxation r = {0};
    while (mw_keep_iterating(run, iteration)) {
        MW_TRY(overshoot_anchor(run, model, iteration->count, &r));
        MW_TRY(mw_hooi_step(run, x, iteration->count, model));
        const double explained = mw_dot(core, core, mw_size_of_cells(&model->core));
        MW_TRY(mw_record_gain(run, iteration, fmax(x->total_ss - explained, 0), &gain));
        steer_overshoot(gain, iteration, &r);
        iteration->converged |= __builtin_popcount(model->reduced) <= 1;
    }
    mw_rewind(run, mark);
    return MW_OK;
}
