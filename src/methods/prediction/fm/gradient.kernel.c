#include "methods/prediction/fm/gradient.h"
#include "methods/prediction/fm/score.h"

#include <math.h>

enum { MOST_AT_A_TIME = 8, STEPS_AHEAD = MOST_AT_A_TIME + MW_FM_LOOK_AHEAD };

/* Equations 16 and 17. */
MW_FM_INLINE float loss_and_slope(bool classifies, float score, float target, float *slope)
{
    if (!classifies) {
        *slope = 2 * (score - target);
        return (score - target) * (score - target);
    }
    const float margin = score * target, odds = expf(-fabsf(margin));
    *slope = -target * (margin > 0 ? odds : 1) / (1 + odds);
    return logf(1 + odds) + (margin > 0 ? 0 : -margin);
}

MW_FM_INLINE float soft_threshold(float value, float amount)
{
    return value - MW_MAX(MW_MIN(value, amount), -amount);
}

MW_FM_INLINE void soft_threshold_all(float *restrict values, const float *restrict l1, float step,
                                     size_t count)
{
    for (size_t f = 0; f < count; f++)
        values[f] = soft_threshold(values[f], step * l1[f]);
}

MW_FM_INLINE size_t first_slot(const mw_fm_descent *descent, size_t feature)
{
    return (size_t)descent->group[feature] * mw_fm_slot_count(&descent->model);
}

MW_FM_INLINE void step_feature(const mw_fm_descent *descent, size_t feature, float x, float slope,
                               const float *sum)
{
    const size_t width = descent->model.width, first = first_slot(descent, feature);
    const float *l2 = descent->l2 + first;
    const float push = descent->step * slope * x, decay = 2 * descent->step;
    float *factors = mw_fm_factors_of(&descent->model, feature);
    for (size_t f = 0; f < width; f += MW_FM_OCTET) {
        const mw_fm_octet v = MW_FM_OCTET_AT(factors + f);
        MW_FM_OCTET_AT(factors + f) =
            v - MW_FM_OCTET_AT(l2 + f) * decay * v - (MW_FM_OCTET_AT(sum + f) - v * x) * push;
    }
    float *weight = descent->model.weights + feature;
    *weight -= l2[width] * decay * *weight + push;
    if (descent->l1) {
        soft_threshold_all(factors, descent->l1 + first, descent->step, width);
        *weight = soft_threshold(*weight, descent->step * descent->l1[first + width]);
    }
}

/* Short rows are scored a few at a time before their steps are taken, since a step would otherwise
 * spend most of its time waiting for its score. */
MW_FM_INLINE mw_fm_losses take_steps(const mw_fm_descent *descent, const mw_fm_design *rows)
{
    const mw_fm_model *model = &descent->model;
    const size_t at_a_time = mw_fm_is_pairs(rows) ? MOST_AT_A_TIME : 1;
    mw_fm_losses total = {0};
    _Alignas(MW_ALIGNMENT) float sums[MOST_AT_A_TIME * MW_FM_MAX_RANK];
    float slopes[MOST_AT_A_TIME];
    for (size_t first = 0; first < rows->n_rows; first += at_a_time) {
        const size_t count = MW_MIN(at_a_time, rows->n_rows - first);
        for (size_t k = 0, i = first; k < count; k++, i++) {
            const float score = model->bias + mw_fm_score_row(model, mw_fm_row_at(rows, i),
                                                              sums + k * model->width);
            total.loss += loss_and_slope(descent->classifies, score, rows->targets[i], &slopes[k]);
        }
        for (size_t k = 0, i = first; k < count; k++, i++) {
            if (i + STEPS_AHEAD < rows->n_rows)
                mw_fm_prefetch_row(model, mw_fm_row_at(rows, i + STEPS_AHEAD));
            const mw_fm_row row = mw_fm_row_at(rows, i);
            total.slope += slopes[k];
            for (size_t entry = 0; entry < row.length; entry++)
                step_feature(descent, row.features[entry], mw_fm_value(row, entry), slopes[k],
                             sums + k * model->width);
        }
    }
    return total;
}

mw_fm_losses MW_KERNEL(mw_fm_take_steps)(const mw_fm_descent *descent, const mw_fm_design *rows)
{
    mw_fm_descent own = *descent;
    mw_fm_design own_rows = *rows;
    MW_FM_SPECIALISE(own_rows, own.model, return take_steps(&own, &own_rows));
}

/* A feature's parameters by slot, now and after the penalties' next step. */
typedef struct look_ahead {
    float now[MW_FM_MAX_RANK + 1], next[MW_FM_MAX_RANK + 1];
} look_ahead;

MW_FM_INLINE void look_ahead_of(const mw_fm_descent *descent, size_t feature, look_ahead *ahead)
{
    const size_t width = descent->model.width, first = first_slot(descent, feature);
    const float *factors = mw_fm_factors_of(&descent->model, feature), *l2 = descent->l2 + first;
    const float decay = 2 * descent->step;
    for (size_t f = 0; f < width; f += MW_FM_OCTET) {
        const mw_fm_octet v = MW_FM_OCTET_AT(factors + f);
        MW_FM_OCTET_AT(ahead->now + f) = v;
        MW_FM_OCTET_AT(ahead->next + f) = v - MW_FM_OCTET_AT(l2 + f) * decay * v;
    }
    ahead->now[width] = descent->model.weights[feature];
    ahead->next[width] = ahead->now[width] * (1 - l2[width] * decay);
    if (descent->l1)
        soft_threshold_all(ahead->next, descent->l1 + first, descent->step, width + 1);
}

/* Equation 20. */
MW_FM_INLINE float next_score(const mw_fm_descent *descent, mw_fm_row row, float *sum)
{
    const size_t width = descent->model.width;
    mw_fm_octet pairs = {0};
    float linear = descent->model.bias;
    for (size_t f = 0; f < width; f += MW_FM_OCTET)
        MW_FM_OCTET_AT(sum + f) = pairs;
    for (size_t entry = 0; entry < row.length; entry++) {
        const float x = mw_fm_value(row, entry);
        look_ahead ahead;
        look_ahead_of(descent, row.features[entry], &ahead);
        for (size_t f = 0; f < width; f += MW_FM_OCTET) {
            const mw_fm_octet term = MW_FM_OCTET_AT(ahead.next + f) * x;
            pairs += MW_FM_OCTET_AT(sum + f) * term;
            MW_FM_OCTET_AT(sum + f) += term;
        }
        linear += ahead.next[width] * x;
    }
    return linear + mw_fm_total(&pairs);
}

/* One parameter's terms of equation 22. `pull` is the loss's derivative by its next value. */
MW_FM_INLINE void add_terms(const look_ahead *ahead, size_t slot, float pull, float step,
                            float *restrict by_l2, float *restrict by_l1)
{
    const float sign = (float)(ahead->next[slot] > 0) - (float)(ahead->next[slot] < 0);
    by_l2[slot] -= pull * step * 2 * ahead->now[slot] * sign * sign;
    by_l1[slot] -= pull * step * sign;
}

void MW_KERNEL(mw_fm_add_penalty_gradient)(const mw_fm_descent *descent, const mw_fm_design *rows,
                                           float *by_l2, float *by_l1)
{
    const mw_fm_descent own = *descent;
    const size_t width = own.model.width;
    float sum[MW_FM_MAX_RANK];
    for (size_t i = 0; i < rows->n_rows; i++) {
        const mw_fm_row row = mw_fm_row_at(rows, i);
        float slope;
        loss_and_slope(own.classifies, next_score(&own, row, sum), rows->targets[i], &slope);
        for (size_t entry = 0; entry < row.length; entry++) {
            const size_t first = first_slot(&own, row.features[entry]);
            const float x = mw_fm_value(row, entry);
            look_ahead ahead;
            look_ahead_of(&own, row.features[entry], &ahead);
            for (size_t f = 0; f < width; f++)
                add_terms(&ahead, f, slope * x * (sum[f] - x * ahead.next[f]), own.step,
                          by_l2 + first, by_l1 + first);
            add_terms(&ahead, width, slope * x, own.step, by_l2 + first, by_l1 + first);
        }
    }
}
