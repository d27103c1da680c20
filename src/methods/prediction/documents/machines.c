/* Minimises |w|^2 / 2 + C sum_i weight_i loss(y_i f(x_i)). A linear machine's loss is the squared
 * hinge, and a kernel's the hinge. */
#include "methods/prediction/documents/machines.h"

#include "core/parallel.h"
#include "methods/prediction/documents/newton.h"
#include "methods/prediction/documents/shelter.h"

#include <libsvm/svm.h>
#include <string.h>

static const double DUAL_TOLERANCE = 0.01, KERNEL_TOLERANCE = 1e-3;
static const double CACHE_MB = 100;

/* Newton's: of a machine that is kept, and of one that only tests a cost or leads to the next. */
static const double FINE_TOLERANCE = 1e-6, ROUGH_TOLERANCE = 1e-3;
static const double COST_RISE = 10;

_Static_assert(sizeof(mw_node) == sizeof(struct svm_node), "both libraries take the same rows");

/* Both libraries put +1 first, so a positive score means +1. */
static void train_by_liblinear(void *argument)
{
    mw_two_classes *job = argument;
    const struct problem problem = {(int)job->count, (int)job->n_basis + 1, job->signs, job->rows,
                                    1.0};
    const struct parameter settings = {.solver_type = L2R_L2LOSS_SVC_DUAL,
                                       .eps = DUAL_TOLERANCE,
                                       .C = job->cost,
                                       .nr_weight = 2,
                                       .weight_label = (int[]){1, -1},
                                       .weight = job->weights};
    const struct model *model = train(&problem, &settings);
    memcpy(job->coefficients, model->w, (size_t)problem.n * sizeof *model->w);
}

static void train_by_libsvm(void *argument)
{
    mw_two_classes *job = argument;
    const struct svm_problem problem = {(int)job->count, job->signs, (struct svm_node **)job->rows};
    const struct svm_parameter settings = {.svm_type = C_SVC,
                                           .kernel_type = PRECOMPUTED,
                                           .cache_size = CACHE_MB,
                                           .eps = KERNEL_TOLERANCE,
                                           .C = job->cost,
                                           .nr_weight = 2,
                                           .weight_label = (int[]){1, -1},
                                           .weight = job->weights,
                                           .shrinking = 1};
    const struct svm_model *model = svm_train(&problem, &settings);
    for (int i = 0; i < model->l; i++)
        job->coefficients[(size_t)model->SV[i]->value - 1] = model->sv_coef[0][i];
    job->coefficients[job->n_basis] = -model->rho[0];
}

/* Far from its end Newton's method takes short steps, so it goes by way of lower costs. */
static mw_status train_by_newton(mw_run *run, mw_two_classes *job, double cost, double tolerance)
{
    while ((job->cost = MW_MAX(COST_RISE * job->cost, 1)) < cost)
        MW_TRY(mw_descend_by_newton(run, job, ROUGH_TOLERANCE));
    job->cost = cost;
    return mw_descend_by_newton(run, job, tolerance);
}

/* The machines of some examples, for each of some costs. */
typedef struct workshop {
    const mw_examples *examples;
    const int32_t *listed; /* NULL for all */
    size_t n_listed;
    mw_random random;
    const double *costs;
    size_t n_costs;
    const mw_machines *kept; /* at one cost; or else those of the split's test rows: */
    const mw_holdout *split;
    const mw_verdicts *verdicts;
} workshop;

static bool suits_newton(const workshop *shop)
{
    return mw_suits_newton(shop->examples->has_kernel, shop->examples->n_basis, shop->n_listed);
}

/* A class that has none of the examples, or all, gets no weights. */
static mw_status set_against_rest(mw_run *run, const workshop *shop, size_t k, mw_two_classes *job)
{
    const mw_examples *examples = shop->examples;
    const size_t n = shop->n_listed;
    size_t n_positive = 0;
    *job = (mw_two_classes){n, examples->n_basis, examples->n_values};
    MW_NEW_UNSET(run, job->rows, n);
    MW_NEW_UNSET(run, job->signs, n);
    MW_NEW(run, job->coefficients, job->n_basis + 1);
    for (size_t i = 0; i < n; i++) {
        const size_t example = shop->listed ? (size_t)shop->listed[i] : i;
        const bool is_positive = (size_t)examples->classes[example] == k;
        job->rows[i] = examples->rows[example];
        job->signs[i] = is_positive ? 1 : -1;
        n_positive += is_positive;
    }
    if (n_positive == 0 || n_positive == n)
        return MW_OK;
    job->weights[0] = examples->is_balanced ? 0.5 * (double)n / (double)n_positive : 1;
    job->weights[1] = examples->is_balanced ? 0.5 * (double)n / (double)(n - n_positive) : 1;
    return MW_OK;
}

static mw_status train_at(mw_run *run, const workshop *shop, double cost, mw_two_classes *job)
{
    if (job->weights[0] == 0) {
        job->coefficients[job->n_basis] = job->signs[0];
        return MW_OK;
    }
    if (suits_newton(shop))
        return train_by_newton(run, job, cost, shop->kept ? FINE_TOLERANCE : ROUGH_TOLERANCE);
    job->cost = cost;
    return mw_call_sheltered(run, shop->examples->has_kernel ? train_by_libsvm : train_by_liblinear,
                             job);
}

/* Fits `begin` to `end` - 1 are one machine's, at costs in turn. */
static mw_status train_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    const workshop *shop = argument;
    const size_t n_classes = shop->examples->n_classes;
    const size_t k = n_classes - mw_count_machines(n_classes) + begin / shop->n_costs;
    mw_two_classes job;
    run->random = mw_random_branch(&shop->random, "machine", begin);
    MW_TRY(set_against_rest(run, shop, k, &job));
    for (size_t fit = begin; fit < end; fit++) {
        const size_t c = fit % shop->n_costs;
        MW_TRY(train_at(run, shop, shop->costs[c], &job));
        for (size_t i = 0; shop->split && i < shop->split->n_test; i++)
            shop->verdicts[c].probabilities[i * n_classes + k] =
                mw_row_dot(shop->examples->rows[shop->split->test[i]], job.coefficients);
    }
    if (shop->kept)
        memcpy(mw_machine_of(shop->kept, k), job.coefficients,
               (job.n_basis + 1) * sizeof *job.coefficients);
    return MW_OK;
}

/* Newton's method starts each cost from the last; the libraries start afresh. */
static mw_status train_all(mw_run *run, workshop *shop)
{
    return mw_parallel_for(run, mw_count_machines(shop->examples->n_classes) * shop->n_costs,
                           suits_newton(shop) ? shop->n_costs : 1, train_block, shop);
}

mw_status mw_train_machines(mw_run *run, const mw_examples *examples, double cost,
                            mw_machines *machines)
{
    *machines = (mw_machines){examples->n_classes, examples->n_basis};
    MW_NEW_UNSET(run, machines->coefficients,
                 mw_count_machines(examples->n_classes) * (examples->n_basis + 1));
    return train_all(run,
                     &(workshop){examples, NULL, examples->count, run->random, &cost, 1, machines});
}

static int32_t best_of_scores(double *scores, size_t n_classes)
{
    if (n_classes == 2)
        scores[0] = -scores[1];
    return (int32_t)mw_likeliest_class(scores, n_classes);
}

mw_status mw_try_costs(mw_run *run, const mw_examples *examples, const mw_numbers *costs,
                       const mw_holdout *split, const mw_verdicts *verdicts)
{
    const size_t n_costs = (size_t)costs->count, n_classes = examples->n_classes;
    MW_TRY(train_all(run, &(workshop){examples, split->train, split->n_train, run->random,
                                      costs->value, n_costs, NULL, split, verdicts}));
    for (const mw_verdicts *own = verdicts; own < verdicts + n_costs; own++)
        for (size_t i = 0; i < split->n_test; i++)
            own->predicted[i] = best_of_scores(own->probabilities + i * n_classes, n_classes);
    return MW_OK;
}

int32_t mw_score_row(const mw_machines *machines, const mw_node *row, double *scores)
{
    const size_t n_classes = machines->n_classes;
    for (size_t k = n_classes - mw_count_machines(n_classes); k < n_classes; k++)
        scores[k] = mw_row_dot(row, mw_machine_of(machines, k));
    return best_of_scores(scores, n_classes);
}
