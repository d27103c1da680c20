/* The kernels against a plain transcription of equation 2, and its finite differences. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "methods/prediction/fm/gradient.h"
#include "numeric/sampling.h"

enum { N_FEATURES = 6, N_GROUPS = 2, MOST_WIDTH = 40, MOST_SLOTS = MOST_WIDTH + 1 };

static const int32_t groups[N_FEATURES] = {0, 0, 0, 1, 1, 1};
static const double step = 0.01, nudge = 1e-6;

/* One row and a model, in double precision; parameters and penalties are by slot. */
typedef struct problem {
    size_t rank, width, length;
    bool classifies;
    double target, x[N_FEATURES], theta[N_FEATURES][MOST_SLOTS];
    double l2[N_GROUPS][MOST_SLOTS], l1[N_GROUPS][MOST_SLOTS];
} problem;

/* The same as the kernels take it. */
typedef struct packed {
    int32_t features[N_FEATURES];
    float target, x[N_FEATURES], weights[N_FEATURES], factors[N_FEATURES * MOST_WIDTH];
    float l2[N_GROUPS * MOST_SLOTS], l1[N_GROUPS * MOST_SLOTS];
    mw_fm_design row;
    mw_fm_descent descent;
} packed;

static bool is_used(const problem *p, size_t slot)
{
    return slot < p->rank || slot == p->width;
}

static problem random_problem(mw_random *random, size_t trial)
{
    static const size_t ranks[] = {0, 3, 8, 16, 32, 35};
    problem p = {
        .rank = ranks[trial % 6], .classifies = trial / 6 % 2, .length = trial / 12 % 2 ? 2 : 6};
    p.width = mw_fm_width(p.rank);
    p.target = mw_random_below(random, 2) ? 1 : -1;
    for (size_t j = 0; j < N_FEATURES; j++) {
        p.x[j] = p.length == 2 ? 1 : (float)mw_random_normal(random);
        for (size_t slot = 0; slot <= p.width; slot++) {
            const double size = 0.05 + 0.3 * mw_random_uniform(random); /* clear of L1's kink */
            p.theta[j][slot] = is_used(&p, slot) * (mw_random_below(random, 2) ? size : -size);
            p.l2[groups[j]][slot] = mw_random_uniform(random);
            p.l1[groups[j]][slot] = trial / 24 % 2 ? mw_random_uniform(random) : 0;
        }
    }
    return p;
}

static void pack(const problem *p, packed *to)
{
    for (size_t j = 0; j < N_FEATURES; j++) {
        to->features[j] = (int32_t)j;
        to->x[j] = (float)p->x[j];
        to->weights[j] = (float)p->theta[j][p->width];
        for (size_t slot = 0; slot <= p->width; slot++) {
            if (slot < p->width)
                to->factors[j * p->width + slot] = (float)p->theta[j][slot];
            to->l2[groups[j] * (p->width + 1) + slot] = (float)p->l2[groups[j]][slot];
            to->l1[groups[j] * (p->width + 1) + slot] = (float)p->l1[groups[j]][slot];
        }
    }
    to->target = (float)p->target;
    to->row = (mw_fm_design){
        1, p->length, NULL, to->features, p->length == 2 ? NULL : to->x, &to->target};
    to->descent = (mw_fm_descent){{p->rank, p->width, 0.25F, to->weights, to->factors},
                                  groups,
                                  to->l2,
                                  p->l1[0][0] > 0 ? to->l1 : NULL,
                                  (float)step,
                                  p->classifies};
}

static double score(const problem *p)
{
    double sum = 0.25;
    for (size_t j = 0; j < p->length; j++) {
        sum += p->theta[j][p->width] * p->x[j];
        for (size_t other = j + 1; other < p->length; other++)
            for (size_t f = 0; f < p->rank; f++)
                sum += p->x[j] * p->x[other] * p->theta[j][f] * p->theta[other][f];
    }
    return sum;
}

static double loss(const problem *p)
{
    return p->classifies ? log1p(exp(-score(p) * p->target)) : pow(score(p) - p->target, 2);
}

static double penalised_loss(const problem *p)
{
    double sum = loss(p);
    for (size_t j = 0; j < p->length; j++)
        for (size_t slot = 0; slot <= p->width; slot++)
            sum += p->l2[groups[j]][slot] * pow(p->theta[j][slot], 2) +
                   p->l1[groups[j]][slot] * fabs(p->theta[j][slot]);
    return sum;
}

static double loss_after_penalties(const problem *p)
{
    problem next = *p;
    for (size_t j = 0; j < p->length; j++)
        for (size_t slot = 0; slot <= p->width; slot++)
            next.theta[j][slot] -=
                step * (2 * p->l2[groups[j]][slot] * p->theta[j][slot] +
                        p->l1[groups[j]][slot] * is_used(p, slot) * copysign(1, p->theta[j][slot]));
    return loss(&next);
}

static double difference(double (*function)(const problem *), problem *p, double *value)
{
    const double original = *value;
    *value = original + nudge;
    const double above = function(p);
    *value = original - nudge;
    const double below = function(p);
    *value = original;
    return (above - below) / (2 * nudge);
}

static void assert_near(double actual, double expected, double tolerance)
{
    if (!(fabs(actual - expected) <= tolerance * (1 + fabs(expected))))
        fail_msg("%.9g, not %.9g", actual, expected);
}

static void check_step(mw_run *run, problem *p)
{
    packed own;
    pack(p, &own);
    float scored;
    MW_DISPATCH(run, mw_fm_score)(&own.descent.model, &own.row, &scored, NULL);
    assert_near(scored, score(p), 1e-5);
    const mw_fm_losses losses = MW_DISPATCH(run, mw_fm_take_steps)(&own.descent, &own.row);
    assert_near(losses.loss, loss(p), 1e-5);
    assert_near(losses.slope * p->x[0], difference(loss, p, &p->theta[0][p->width]), 1e-5);
    for (size_t j = 0; j < p->length; j++)
        for (size_t slot = 0; slot <= p->width; slot++) {
            const double now = slot < p->width ? own.factors[j * p->width + slot] : own.weights[j];
            const double before = p->theta[j][slot];
            if (!is_used(p, slot))
                assert_true(now == 0);
            else if (now * before > 0) /* otherwise the step met L1's kink */
                assert_near((before - now) / step,
                            difference(penalised_loss, p, &p->theta[j][slot]), 1e-4);
        }
}

static void check_penalty_gradient(mw_run *run, problem *p)
{
    packed own;
    pack(p, &own);
    float by_l2[N_GROUPS * MOST_SLOTS] = {0}, by_l1[N_GROUPS * MOST_SLOTS] = {0};
    MW_DISPATCH(run, mw_fm_add_penalty_gradient)(&own.descent, &own.row, by_l2, by_l1);
    for (size_t g = 0, i = 0; g < N_GROUPS; g++)
        for (size_t slot = 0; slot <= p->width; slot++, i++) {
            assert_near(by_l2[i] / step,
                        difference(loss_after_penalties, p, &p->l2[g][slot]) / step, 1e-4);
            assert_near(by_l1[i] / step,
                        difference(loss_after_penalties, p, &p->l1[g][slot]) / step, 1e-4);
        }
}

static mw_status check_all(mw_run *run, void *unused)
{
    (void)unused;
    for (size_t trial = 0; trial < 48; trial++) {
        problem p = random_problem(&run->random, trial);
        check_step(run, &p);
        check_penalty_gradient(run, &p);
    }
    return MW_OK;
}

static void both_gradients_agree_with_finite_differences(void **state)
{
    (void)state;
    assert_int_equal(mw_with_run(NULL, NULL, &(mw_error){0}, check_all, NULL), MW_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_gradients_agree_with_finite_differences)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
