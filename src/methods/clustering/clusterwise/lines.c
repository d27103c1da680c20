#include "methods/clustering/clusterwise/lines.h"

#include "numeric/accelerate.h"

#include <float.h>
#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

/* Starts are run on a sample of about so many rows, or so many for each coefficient. */
enum {
    SAMPLE_ROWS = 2048,
    SAMPLE_ROWS_PER_COEFFICIENT = 50,
    JUDGES_PER_SAMPLED = 16,
    ENOUGH_AGREEING = 8
};

/* Keeps a class whose rows do not fix all its coefficients near the regression of all rows. */
static const double RIDGE = 1e-10;

typedef struct fitter {
    const mw_units *units;
    mw_lines_model model;
    mw_quadratic_classes classes;
    double *log_shares, *log_scales;
    mw_tally tally;
    mw_matrix normal_equations;
} fitter;

static mw_status new_fitter(mw_run *run, const mw_units *units, const mw_lines_model *model,
                            fitter *f)
{
    const size_t n_terms = units->variables.n_rows - 1;
    *f = (fitter){.units = units, .model = *model};
    MW_NEW(run, f->log_shares, model->n_classes);
    MW_NEW(run, f->log_scales, model->n_classes);
    f->classes = (mw_quadratic_classes){.count = model->n_classes,
                                        .rule = model->rule,
                                        .fuzziness = model->fuzziness,
                                        .log_shares = f->log_shares,
                                        .log_scales = f->log_scales};
    MW_TRY(mw_scratch_matrix(run, model->n_classes, n_terms + 1, &f->classes.forms));
    MW_TRY(mw_scratch_matrix(run, n_terms, n_terms, &f->normal_equations));
    return mw_new_tally(run, units, model->n_classes, &f->tally);
}

static mw_matrix lines_in(const fitter *f, double *parameters)
{
    return mw_matrix_view(parameters, f->model.n_classes,
                          MW_LINE_COEFFICIENTS + f->normal_equations.n_rows);
}

static void set_classes(const fitter *f, mw_matrix lines)
{
    const size_t n_terms = f->normal_equations.n_rows;
    double total_share = 0;
    for (size_t k = 0; k < lines.n_rows; k++)
        total_share += exp(mw_row(lines, k)[MW_LINE_LOG_SHARE]);
    for (size_t k = 0; k < lines.n_rows; k++) {
        const double *line = mw_row(lines, k);
        const double scale = f->model.rule == MW_POSTERIOR ? exp(-line[MW_LINE_LOG_SIGMA]) : 1;
        double *form = mw_row(f->classes.forms, k);
        for (size_t j = 0; j < n_terms; j++)
            form[j] = -scale * line[MW_LINE_COEFFICIENTS + j];
        form[n_terms] = scale;
        f->log_shares[k] = line[MW_LINE_LOG_SHARE] - log(total_share);
        f->log_scales[k] = -line[MW_LINE_LOG_SIGMA] - 0.5 * log(2 * M_PI);
    }
}

/* Weighted least squares from the moments. Returns the residual sum of squares. */
static double regress(const fitter *f, mw_matrix moments, double ridge, double *coefficients)
{
    const size_t n_terms = f->normal_equations.n_rows;
    const double *with_target = mw_row(moments, n_terms);
    mw_copy_matrix(mw_columns(mw_rows(moments, 0, n_terms), 0, n_terms), f->normal_equations);
    for (size_t j = 0; j < n_terms; j++)
        mw_row(f->normal_equations, j)[j] += ridge;
    if (!mw_cholesky(f->normal_equations))
        return with_target[n_terms];
    memcpy(coefficients, with_target, n_terms * sizeof *coefficients);
    mw_cholesky_solve(f->normal_equations, mw_matrix_view(coefficients, 1, n_terms));
    double residual = with_target[n_terms];
    for (size_t j = 0; j < n_terms; j++)
        residual -= coefficients[j] * (with_target[j] + ridge * coefficients[j]);
    return fmax(residual, 0);
}

/* Without a bound on the ratio of the variances the likelihood has no maximum. The
 * second bound is where rounding error takes over. */
double mw_least_line_sigma(double pooled_sigma)
{
    return fmax(1e-3 * pooled_sigma, 1e-6);
}

static double rows_in_class(const fitter *f, size_t class)
{
    return fmax(mw_moments_of(&f->tally, class).values[0], 1e-100);
}

static void estimate_lines(const fitter *f, mw_matrix lines)
{
    double total_residual = 0;
    for (size_t k = 0; k < lines.n_rows; k++) {
        double *line = mw_row(lines, k);
        const double residual = regress(f, mw_moments_of(&f->tally, k), RIDGE * rows_in_class(f, k),
                                        line + MW_LINE_COEFFICIENTS);
        line[MW_LINE_LOG_SIGMA] = sqrt(residual / rows_in_class(f, k));
        line[MW_LINE_LOG_SHARE] = log(fmax(f->tally.sizes[k], 1e-100) / (double)f->units->count);
        total_residual += residual;
    }
    const double pooled = sqrt(total_residual / (double)f->units->variables.n_columns);
    for (size_t k = 0; k < lines.n_rows; k++) {
        double *sigma = mw_row(lines, k) + MW_LINE_LOG_SIGMA;
        *sigma = log(fmax(f->model.equal_variances ? pooled : *sigma, mw_least_line_sigma(pooled)));
    }
}

/* Tolerances are relative, so the mixture's loss is made a variance: positive, whatever its scale.
 */
static double as_variance(const fitter *f, double loss)
{
    const double mean = loss / (double)f->units->variables.n_columns;
    return f->model.rule == MW_POSTERIOR ? exp(2 * mean) : mean;
}

static double as_loss(const fitter *f, double variance)
{
    return (double)f->units->variables.n_columns *
           (f->model.rule == MW_POSTERIOR ? log(variance) / 2 : variance);
}

static mw_status step(mw_run *run, void *problem, double *parameters, double *loss)
{
    const fitter *f = problem;
    const mw_matrix lines = lines_in(f, parameters);
    set_classes(f, lines);
    MW_TRY(mw_tally_classes(run, f->units, &f->classes, &f->tally));
    *loss = as_variance(f, *f->tally.loss);
    estimate_lines(f, lines);
    return MW_OK;
}

/* A handful of rows that happen to lie on a line raise the likelihood without being a class. */
static bool has_spike(const fitter *f, mw_matrix lines)
{
    double pooled = 0;
    for (size_t k = 0; k < lines.n_rows; k++)
        pooled +=
            exp(mw_row(lines, k)[MW_LINE_LOG_SHARE] + 2 * mw_row(lines, k)[MW_LINE_LOG_SIGMA]);
    for (size_t k = 0; k < lines.n_rows; k++)
        if (rows_in_class(f, k) < 4 * (double)f->units->variables.n_rows &&
            exp(2 * mw_row(lines, k)[MW_LINE_LOG_SIGMA]) < 0.01 * pooled)
            return true;
    return false;
}

typedef struct solution {
    bool is_tied;
    double parameters[];
} solution;

static mw_status converge(mw_run *run, fitter *f, solution *s, mw_iteration *iteration)
{
    const mw_matrix lines = lines_in(f, s->parameters);
    const mw_descent descent = {lines.n_rows * lines.n_columns, step, f};
    const mw_iteration fresh = *iteration;
    f->model.equal_variances |= s->is_tied;
    MW_TRY(mw_accelerate(run, &descent, s->parameters, iteration));
    if (f->model.rule != MW_POSTERIOR || f->model.equal_variances || !has_spike(f, lines))
        return MW_OK;
    s->is_tied = f->model.equal_variances = true;
    *iteration = fresh;
    return mw_accelerate(run, &descent, s->parameters, iteration);
}

/* The rational start: parallel lines through the quantiles of the residuals, were they normal. */
static void start_parallel(mw_matrix lines)
{
    for (size_t k = 0; k < lines.n_rows; k++) {
        mw_row(lines, k)[MW_LINE_COEFFICIENTS] =
            gsl_cdf_ugaussian_Pinv(((double)k + 0.5) / (double)lines.n_rows);
        mw_row(lines, k)[MW_LINE_LOG_SIGMA] = -0.5 * log((double)lines.n_rows);
    }
}

/* Each line goes through random units: few for a bold start, more for a cautious one. */
static void start_at_random(mw_run *run, const fitter *f, size_t start, mw_matrix lines)
{
    const mw_matrix moments = mw_moments_of(&f->tally, 0);
    const size_t n_rows = (moments.n_rows - 1) << (start % 3);
    for (size_t k = 0; k < lines.n_rows; k++) {
        for (size_t taken = 0; taken < n_rows;) {
            const size_t unit = mw_random_below(&run->random, f->units->count);
            const mw_matrix rows = mw_columns(f->units->variables, mw_first_row_of(f->units, unit),
                                              mw_first_row_of(f->units, unit + 1));
            mw_multiply_add(MW_A_BT, 1, rows, rows, taken > 0, moments);
            taken += rows.n_columns;
        }
        regress(f, moments, 0.1, mw_row(lines, k) + MW_LINE_COEFFICIENTS);
        mw_row(lines, k)[MW_LINE_LOG_SIGMA] = -1.5 * mw_random_uniform(&run->random);
    }
}

typedef struct search {
    mw_units sample, judges; /* on which a start is fitted, and on which it is compared */
    const mw_lines_model *model;
} search;

static mw_status run_start(mw_run *run, const void *problem, size_t start, void *model,
                           mw_iteration *outcome)
{
    const search *s = problem;
    solution *found = model;
    fitter f;
    MW_TRY(new_fitter(run, &s->sample, s->model, &f));
    if (start == 0)
        start_parallel(lines_in(&f, found->parameters));
    else
        start_at_random(run, &f, start, lines_in(&f, found->parameters));
    *outcome = (mw_iteration){.limit = 300, .tolerance = 1e-6};
    MW_TRY(converge(run, &f, found, outcome));
    if (s->sample.count == s->judges.count)
        return MW_OK;
    f.units = &s->judges;
    return step(run, &f, found->parameters, &outcome->loss);
}

mw_status mw_fit_lines(mw_run *run, const mw_units *units, const mw_lines_model *model,
                       const mw_search_effort *effort, mw_lines_fit *fit)
{
    fitter f;
    MW_TRY(new_fitter(run, units, model, &f));
    const size_t n_parameters = model->n_classes * lines_in(&f, NULL).n_columns;
    const size_t n_rows = MW_MAX(SAMPLE_ROWS, SAMPLE_ROWS_PER_COEFFICIENT * n_parameters);
    const size_t n_units = n_rows * units->count / units->variables.n_columns;
    search s = {.model = model};
    MW_TRY(mw_sample_units(run, units, MW_MAX(n_units, 50 * model->n_classes), &s.sample));
    MW_TRY(mw_sample_units(run, units, JUDGES_PER_SAMPLED * s.sample.count, &s.judges));

    const mw_starts starts = {.count = model->n_classes > 1 ? effort->n_starts : 1,
                              .model_size = sizeof(solution) + n_parameters * sizeof(double),
                              .work = run_start,
                              .problem = &s,
                              .enough_agreeing = effort->all_starts ? 0 : ENOUGH_AGREEING,
                              .agreement = 1e-4};
    mw_best_start best;
    MW_TRY(mw_best_of_starts(run, &starts, &best));

    solution *found = best.model;
    mw_iteration polish = {.limit = effort->iterations, .tolerance = 1e-12};
    MW_TRY(converge(run, &f, found, &polish));
    polish.count += best.outcomes[best.start].count;
    /* The other starts keep their distance from the best, as the judges measured it. */
    const double ratio = s.judges.count < units->count
                             ? polish.loss / fmax(best.outcomes[best.start].loss, DBL_MIN)
                             : 1;
    for (size_t start = 0; start < best.n_done; start++)
        best.outcomes[start].loss = as_loss(&f, ratio * best.outcomes[start].loss);
    polish.loss = as_loss(&f, polish.loss);
    best.outcomes[best.start] = polish;
    *fit = (mw_lines_fit){lines_in(&f, found->parameters), found->is_tied, best};
    return MW_OK;
}

mw_status mw_assign_to_lines(mw_run *run, const mw_units *units, const mw_lines_model *model,
                             mw_matrix lines, mw_matrix *memberships, double *loss)
{
    fitter f;
    MW_TRY(new_fitter(run, units, model, &f));
    set_classes(&f, lines);
    return mw_assign_units(run, units, &f.classes, memberships, loss);
}
