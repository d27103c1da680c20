/* Step 1 of the calibration: a factorial design in the model parameters, and the minimum of a
 * quadratic model of the squared deviations between simulated and measured forces. */
#include "core/driver.h"
#include "core/result.h"
#include "methods/simulation/scratch/calibration.h"
#include "numeric/regression.h"

enum { N_LEVELS = 3, N_TRIALS = N_LEVELS * N_LEVELS, N_TERMS = 6, MOST_RUNS = 16, N_STEPS = 50 };

typedef struct trials {
    const mw_scratch_design *measured;
    const int32_t *chosen; /* of its runs */
    size_t n_replicates;
    double coded[N_TRIALS][2]; /* from -1 to 1 */
} trials;

/* On a logarithmic scale. */
static double decode(const mw_numbers *range, double coded)
{
    return pow(range->value[0], (1 - coded) / 2) * pow(range->value[1], (1 + coded) / 2);
}

/* All trials share a run's grain and workpiece, so that they differ by the parameters alone. */
static mw_status try_parameters(mw_run *run, const void *problem, size_t number, mw_bytes *output)
{
    const trials *plan = problem;
    const mw_scratch_run *one = &plan->measured->runs[plan->chosen[number / plan->n_replicates]];
    mw_grain grain;
    mw_workpiece workpiece;
    double(*forces)[MW_N_FORCES];
    MW_NEW(run, forces, N_TRIALS);
    MW_TRY(mw_make_specimens(run, "trials", one, number % plan->n_replicates, &grain, &workpiece));
    for (int trial = 0; trial < N_TRIALS; trial++) {
        const size_t mark = mw_mark(run);
        mw_scratch_options settings = one->settings;
        settings.break_out = decode(&settings.break_out_range, plan->coded[trial][0]);
        settings.wear_rate = decode(&settings.wear_rate_range, plan->coded[trial][1]);
        mw_scratch_course course;
        MW_TRY(mw_run_scratch(run, &settings, &grain, &workpiece, false, &course));
        for (int f = 0; f < MW_N_FORCES; f++)
            forces[trial][f] = course.outcome.force[f];
        mw_rewind(run, mark);
    }
    *output = (mw_bytes){forces, N_TRIALS * sizeof *forces};
    return MW_OK;
}

/* For each trial, the squared deviations at its best t_d, as a share of the squared forces. */
static mw_status run_trials(mw_run *run, const trials *plan, size_t n_chosen, double *loss)
{
    const mw_tasks tasks = {"trials",       0,    n_chosen * plan->n_replicates,
                            try_parameters, plan, .needs_all = true};
    mw_bytes *outputs;
    size_t n_done;
    MW_TRY(mw_collect_tasks(run, &tasks, &outputs, &n_done));
    for (int trial = 0; trial < N_TRIALS; trial++) {
        mw_force_products sums = {0};
        for (size_t i = 0; i < n_done; i++)
            mw_add_force_products(
                (const double *)outputs[i].data + trial * MW_N_FORCES,
                plan->measured->runs[plan->chosen[i / plan->n_replicates]].measured, &sums);
        loss[trial] =
            sums.cross > 0 ? 1 - sums.cross / sums.simulated * sums.cross / sums.measured : 1;
    }
    return MW_OK;
}

static void expand(const double coded[2], double *terms, size_t stride)
{
    const double a = coded[0], b = coded[1], values[N_TERMS] = {1, a, b, a * a, b * b, a * b};
    for (size_t j = 0; j < N_TERMS; j++)
        terms[j * stride] = values[j];
}

/* Within the design, to a hundredth of each range. */
static void find_minimum(const double *coefficients, double best[2])
{
    double least = INFINITY;
    for (int a = -N_STEPS; a <= N_STEPS; a++)
        for (int b = -N_STEPS; b <= N_STEPS; b++) {
            const double coded[] = {(double)a / N_STEPS, (double)b / N_STEPS};
            double terms[N_TERMS];
            expand(coded, terms, 1);
            const double loss = mw_dot(terms, coefficients, N_TERMS);
            if (loss < least) {
                least = loss;
                best[0] = coded[0];
                best[1] = coded[1];
            }
        }
}

static mw_status add_trials_table(mw_run *run, const trials *plan, const double *loss)
{
    const mw_scratch_options *options = &plan->measured->runs->settings;
    double break_out[N_TRIALS], wear_rate[N_TRIALS];
    for (int trial = 0; trial < N_TRIALS; trial++) {
        break_out[trial] = decode(&options->break_out_range, plan->coded[trial][0]);
        wear_rate[trial] = decode(&options->wear_rate_range, plan->coded[trial][1]);
    }
    MW_TRY(mw_begin_table(run, "calibration", N_TRIALS));
    MW_TRY(mw_add_column(run, "break_out", break_out, 1));
    MW_TRY(mw_add_column(run, "wear_rate", wear_rate, 1));
    return mw_add_column(run, "loss", loss, 1);
}

mw_status mw_fit_model_parameters(mw_run *run, const mw_scratch_design *measured,
                                  mw_calibration *calibration)
{
    const mw_scratch_options *options = &measured->runs->settings;
    const size_t n_chosen = MW_MIN(measured->count, MOST_RUNS);
    int32_t *order;
    MW_NEW_UNSET(run, order, measured->count);
    mw_random_permutation(&run->random, order, measured->count);
    trials plan = {measured, order, mw_count_replicates(measured, 1)};
    double variables[N_TERMS + 1][N_TRIALS], *loss = variables[N_TERMS], best[2] = {0};
    for (int trial = 0; trial < N_TRIALS; trial++) {
        const int first = trial / N_LEVELS, second = trial % N_LEVELS;
        plan.coded[trial][0] = first - 1;
        plan.coded[trial][1] = second - 1;
        expand(plan.coded[trial], (double *)variables + trial, N_TRIALS);
    }
    MW_TRY(run_trials(run, &plan, n_chosen, loss));
    mw_regression surface;
    MW_TRY(mw_regress(run, mw_matrix_view((double *)variables, N_TERMS + 1, N_TRIALS), &surface));
    find_minimum(surface.coefficients, best);
    calibration->break_out = decode(&options->break_out_range, best[0]);
    calibration->wear_rate = decode(&options->wear_rate_range, best[1]);
    MW_TRY(add_trials_table(run, &plan, loss));
    return mw_add_procedure(run,
                            "The break-out constant and the wear rate minimised a quadratic model "
                            "of the squared deviations from %zu measured runs, each simulated on a "
                            "3 x 3 factorial design. The impact time was fitted by least squares.",
                            n_chosen);
}
