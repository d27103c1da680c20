/* Minimises |w|^2 / 2 + C sum_i weight_i loss(y_i f(x_i)). LIBLINEAR's loss is the squared hinge,
 * and LIBSVM's the hinge. */
#include "methods/prediction/documents/machines.h"

#include "methods/prediction/documents/shelter.h"

#include <libsvm/svm.h>
#include <string.h>

static const double DUAL_TOLERANCE = 0.01, PRIMAL_TOLERANCE = 1e-4, KERNEL_TOLERANCE = 1e-3;
static const double CACHE_MB = 100;

_Static_assert(sizeof(mw_node) == sizeof(struct svm_node), "both libraries take the same rows");

typedef struct two_classes {
    int count, n_basis;
    mw_node **rows;
    double *signs; /* both libraries put +1 first, so a positive score means +1 */
    double cost;
    int labels[2];
    double weights[2];
    double *coefficients; /* zeroed */
} two_classes;

static void train_by_liblinear(void *argument)
{
    two_classes *job = argument;
    /* The dual crawls where a few terms cannot separate many documents. */
    const bool is_wide = job->n_basis > job->count;
    const struct problem problem = {job->count, job->n_basis + 1, job->signs, job->rows, 1.0};
    const struct parameter settings = {.solver_type =
                                           is_wide ? L2R_L2LOSS_SVC_DUAL : L2R_L2LOSS_SVC,
                                       .eps = is_wide ? DUAL_TOLERANCE : PRIMAL_TOLERANCE,
                                       .C = job->cost,
                                       .nr_weight = 2,
                                       .weight_label = job->labels,
                                       .weight = job->weights};
    const struct model *model = train(&problem, &settings);
    memcpy(job->coefficients, model->w, (size_t)problem.n * sizeof *model->w);
}

static void train_by_libsvm(void *argument)
{
    two_classes *job = argument;
    const struct svm_problem problem = {job->count, job->signs, (struct svm_node **)job->rows};
    const struct svm_parameter settings = {.svm_type = C_SVC,
                                           .kernel_type = PRECOMPUTED,
                                           .cache_size = CACHE_MB,
                                           .eps = KERNEL_TOLERANCE,
                                           .C = job->cost,
                                           .nr_weight = 2,
                                           .weight_label = job->labels,
                                           .weight = job->weights,
                                           .shrinking = 1};
    const struct svm_model *model = svm_train(&problem, &settings);
    for (int i = 0; i < model->l; i++)
        job->coefficients[(size_t)model->SV[i]->value - 1] = model->sv_coef[0][i];
    job->coefficients[job->n_basis] = -model->rho[0];
}

static mw_status train_machine(mw_run *run, const mw_examples *examples, const int32_t *listed,
                               int32_t positive, two_classes job)
{
    const size_t n = (size_t)job.count, mark = mw_mark(run);
    size_t n_positive = 0;
    MW_NEW_UNSET(run, job.rows, n);
    MW_NEW_UNSET(run, job.signs, n);
    for (size_t i = 0; i < n; i++) {
        const size_t example = listed ? (size_t)listed[i] : i;
        const bool is_positive = examples->classes[example] == positive;
        job.rows[i] = examples->rows[example];
        job.signs[i] = is_positive ? 1 : -1;
        n_positive += is_positive;
    }
    if (n_positive == 0 || n_positive == n) {
        job.coefficients[job.n_basis] = n_positive == 0 ? -1 : 1;
        return MW_OK;
    }
    if (examples->is_balanced) {
        job.weights[0] = 0.5 * (double)n / (double)n_positive;
        job.weights[1] = 0.5 * (double)n / (double)(n - n_positive);
    }
    MW_TRY(
        mw_call_sheltered(run, examples->has_kernel ? train_by_libsvm : train_by_liblinear, &job));
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_train_machines(mw_run *run, const mw_examples *examples, const int32_t *listed,
                            size_t n_listed, double cost, mw_machines *machines)
{
    const size_t n_classes = examples->n_classes, n_machines = mw_count_machines(n_classes);
    *machines = (mw_machines){n_classes, examples->n_basis};
    MW_NEW(run, machines->coefficients, n_machines * (examples->n_basis + 1));
    for (size_t k = n_classes - n_machines; k < n_classes; k++)
        MW_TRY(train_machine(run, examples, listed, (int32_t)k,
                             (two_classes){.count = (int)(listed ? n_listed : examples->count),
                                           .n_basis = (int)examples->n_basis,
                                           .cost = cost,
                                           .labels = {1, -1},
                                           .weights = {1, 1},
                                           .coefficients = mw_machine_of(machines, k)}));
    return MW_OK;
}

int32_t mw_score_row(const mw_machines *machines, const mw_node *row, double *scores)
{
    const size_t n_classes = machines->n_classes;
    for (size_t k = n_classes - mw_count_machines(n_classes); k < n_classes; k++) {
        const double *coefficients = mw_machine_of(machines, k);
        double sum = 0;
        for (const mw_node *node = row + (row->index == 0); node->index >= 0; node++)
            sum += coefficients[node->index - 1] * node->value;
        scores[k] = sum;
    }
    if (n_classes == 2)
        scores[0] = -scores[1];
    size_t best = 0;
    for (size_t k = 1; k < n_classes; k++)
        best = scores[k] > scores[best] ? k : best;
    return (int32_t)best;
}
