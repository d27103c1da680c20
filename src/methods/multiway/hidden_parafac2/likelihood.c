/* The classes share their subspace and differ only in their covariance there, so they are found by
 * maximising the likelihood of that normal mixture. EM would crawl, since the classes overlap
 * heavily; L-BFGS uses the same posterior moments as a gradient. */
#include "methods/multiway/hidden_parafac2/estimators.h"
#include "numeric/minimise.h"
#include "numeric/sampling.h"

#include <math.h>

#include <string.h>

enum { SAMPLE_ROWS = 8192, ENOUGH_AGREEING = 4, MOST_ROUNDS = 8 };

static const double START_TOLERANCE = 1e-6, SAME_LIKELIHOOD = 0.1;

/* The prior, as made-up rows: so many towards each class's share, so many in each class with the
 * covariance of all rows, and so many with uncorrelated scores. Without it the likelihood has no
 * bound, and in a few hundred rows its maxima are classes that close in on a handful of them. */
static const double SHARE_ROWS = 20, COVARIANCE_ROWS = 1, CORRELATION_ROWS = 5;

typedef struct problem {
    const mw_reduction *reduction;
    mw_units sample;
    size_t n_classes, rank;
    bool has_free_g; /* a table's loadings may turn within their span */
    mw_matrix g;     /* an array's, with columns of length 1 */
    double *g_lengths, *noise;
} problem;

typedef struct parameters {
    double *logits;
    mw_matrix weights, f, g;
} parameters;

static size_t count_parameters(const problem *p)
{
    return p->n_classes * (1 + p->rank) + (p->has_free_g ? 2 : 1) * p->rank * p->rank;
}

static parameters parameters_in(const problem *p, const double *values)
{
    parameters view = {.logits = (double *)values};
    view.weights = mw_matrix_view(values + p->n_classes, p->n_classes, p->rank);
    view.f = mw_matrix_view(mw_row(view.weights, p->n_classes), p->rank, p->rank);
    view.g = p->has_free_g ? mw_matrix_view(mw_row(view.f, p->rank), p->rank, p->rank) : p->g;
    return view;
}

static void normalise_logits(const double *logits, size_t count, double *log_shares)
{
    double total = 0;
    for (size_t k = 0; k < count; k++)
        total += exp(logits[k]);
    for (size_t k = 0; k < count; k++)
        log_shares[k] = logits[k] - log(total);
}

typedef struct evaluator {
    const problem *p;
    const mw_units *units;
    mw_normal_classes classes;
    mw_tally tally;
    mw_matrix precision, of_covariance, of_weighted, of_phi, spare;
} evaluator;

/* Adds class k's part of the gradient, and returns the loss of its made-up rows. With the precision
 * P, n rows and moments M, the gradient with respect to the covariance is (n P - P M P) / 2. */
static double add_class(const evaluator *e, const parameters *at, size_t k,
                        const parameters *gradient)
{
    const size_t rank = e->p->rank;
    const mw_matrix form = mw_rows(e->classes.quadratic.forms, k * rank, (k + 1) * rank);
    const mw_matrix moments = mw_moments_of(&e->tally, k);
    double loss =
        -SHARE_ROWS * e->classes.log_shares[k] - COVARIANCE_ROWS * e->classes.log_scales[k];
    mw_multiply(MW_AT_B, form, form, e->precision);
    for (size_t r = 0; r < rank; r++) {
        mw_row(moments, r)[r] += COVARIANCE_ROWS;
        loss += COVARIANCE_ROWS * mw_row(e->precision, r)[r] / 2;
    }
    mw_multiply(MW_A_B, e->precision, moments, e->spare);
    mw_copy_matrix(e->precision, e->of_covariance);
    mw_multiply_add(MW_A_B, -0.5, e->spare, e->precision, (e->tally.sizes[k] + COVARIANCE_ROWS) / 2,
                    e->of_covariance);

    mw_multiply(MW_A_B, e->of_covariance, at->g, e->spare);
    mw_multiply(MW_AT_B, at->g, e->spare, e->of_weighted);
    mw_chain_weighted_phi(e->of_weighted, e->classes.phi, mw_row(at->weights, k),
                          mw_row(gradient->weights, k), e->of_phi);
    if (e->p->has_free_g)
        mw_multiply_add(MW_A_B, 2, e->of_covariance,
                        mw_rows(e->classes.g_weighted, k * rank, (k + 1) * rank), k > 0,
                        gradient->g);
    const double n_rows = (double)e->units->count + SHARE_ROWS * (double)e->p->n_classes;
    gradient->logits[k] = n_rows * exp(e->classes.log_shares[k]) - e->tally.sizes[k] - SHARE_ROWS;
    return loss;
}

/* The loss of uncorrelated made-up rows is -log det of the correlations, halved. Sets `of_phi`. */
static double start_with_correlation_prior(const evaluator *e)
{
    const mw_matrix phi = e->classes.phi;
    mw_copy_matrix(phi, e->spare);
    if (!mw_whitening(e->spare))
        return INFINITY;
    mw_multiply_add(MW_AT_B, -CORRELATION_ROWS / 2, e->spare, e->spare, 0, e->of_phi);
    double loss = 0;
    for (size_t r = 0; r < phi.n_rows; r++) {
        mw_row(e->of_phi, r)[r] += CORRELATION_ROWS / 2 / mw_row(phi, r)[r];
        loss += CORRELATION_ROWS * log(mw_row(e->spare, r)[r] * sqrt(mw_row(phi, r)[r]));
    }
    return loss;
}

/* The loss is per row, so that tolerances and step lengths do not depend on their number. */
static mw_status evaluate(mw_run *run, void *argument, const double *values, double *loss,
                          double *slopes)
{
    const evaluator *e = argument;
    const problem *p = e->p;
    const parameters at = parameters_in(p, values), gradient = parameters_in(p, slopes);
    *loss = INFINITY;
    if (!mw_set_normal_classes(&e->classes, at.weights, at.f, at.g, p->noise))
        return MW_OK;
    normalise_logits(at.logits, p->n_classes, e->classes.log_shares);
    MW_TRY(mw_tally_classes(run, e->units, &e->classes.quadratic, &e->tally));
    *loss = *e->tally.loss + start_with_correlation_prior(e);
    for (size_t k = 0; k < p->n_classes; k++)
        *loss += add_class(e, &at, k, &gradient);
    mw_multiply_add(MW_A_B, 2, at.f, e->of_phi, 0, gradient.f);
    *loss /= (double)e->units->count;
    for (size_t i = 0; i < count_parameters(p); i++)
        slopes[i] /= (double)e->units->count;
    return MW_OK;
}

static mw_status climb(mw_run *run, const problem *p, const mw_units *units, double *values,
                       mw_iteration *iteration)
{
    const size_t mark = mw_mark(run);
    evaluator e = {.p = p, .units = units};
    mw_matrix *const squares[] = {&e.precision, &e.of_covariance, &e.of_weighted, &e.of_phi,
                                  &e.spare};
    for (size_t i = 0; i < MW_COUNT(squares); i++)
        MW_TRY(mw_scratch_matrix(run, p->rank, p->rank, squares[i]));
    MW_TRY(mw_new_normal_classes(run, p->n_classes, p->rank, &e.classes));
    MW_TRY(mw_new_tally(run, units, p->n_classes, &e.tally));
    MW_TRY(mw_minimise(run, &(mw_smooth_problem){count_parameters(p), evaluate, &e, NULL}, values,
                       iteration));
    mw_rewind(run, mark);
    return MW_OK;
}

/* Equal shares, uncorrelated scores and random weights. Start 0 keeps the principal axes, and so
 * gives them for a single class. */
static mw_status run_start(mw_run *run, const void *argument, size_t start, void *values,
                           mw_iteration *outcome)
{
    const problem *p = argument;
    const parameters at = parameters_in(p, values);
    for (size_t i = 0; i < p->n_classes * p->rank; i++) {
        const double sign = start % 2 == 1 && mw_random_bits(&run->random) % 2 ? -1 : 1;
        at.weights.values[i] = sign * exp(0.5 * mw_random_normal(&run->random) - 0.25);
    }
    for (size_t r = 0; r < p->rank; r++) {
        mw_row(at.f, r)[r] = 1;
        if (p->has_free_g)
            mw_row(at.g, r)[r] = 1;
    }
    if (p->has_free_g && start > 0) {
        mw_random_normals(&run->random, at.g.values, p->rank * p->rank);
        MW_TRY(mw_orthonormalise_columns(run, at.g));
    }
    *outcome = (mw_iteration){.limit = 500, .tolerance = START_TOLERANCE};
    return climb(run, p, &p->sample, values, outcome);
}

typedef struct neighbourhood {
    const problem *p;
    const double *centre;
} neighbourhood;

/* A move negates one weight, or else draws the weights of one class anew. */
static mw_status try_move(mw_run *run, const void *argument, size_t move, void *values,
                          mw_iteration *outcome)
{
    const neighbourhood *around = argument;
    const problem *p = around->p;
    const mw_matrix weights = parameters_in(p, values).weights;
    const size_t n_weights = p->n_classes * p->rank;
    memcpy(values, around->centre, count_parameters(p) * sizeof(double));
    if (move < n_weights)
        weights.values[move] *= -1;
    else
        mw_random_normals(&run->random, mw_row(weights, move - n_weights), p->rank);
    *outcome = (mw_iteration){.limit = 200, .tolerance = START_TOLERANCE};
    return climb(run, p, &p->sample, values, outcome);
}

/* With correlated components, most starts end with some weight of the wrong sign. */
static mw_status improve_by_moves(mw_run *run, const problem *p, mw_best_start *best)
{
    double *loss = &best->outcomes[best->start].loss;
    const size_t size = count_parameters(p) * sizeof(double);
    const mw_starts moves = {.count = p->n_classes * (p->rank + 1),
                             .model_size = size,
                             .work = try_move,
                             .problem = &(neighbourhood){p, best->model}};
    for (int round = 0; round < MOST_ROUNDS && !mw_out_of_time(run); round++) {
        mw_best_start moved;
        MW_TRY(mw_best_of_starts(run, &moves, &moved));
        const double gain = (*loss - moved.outcomes[moved.start].loss) * (double)p->sample.count;
        if (gain < SAME_LIKELIHOOD)
            break;
        memcpy(best->model, moved.model, size);
        *loss = moved.outcomes[moved.start].loss;
        best->n_agreeing = 1;
    }
    return MW_OK;
}

static mw_status pose(mw_run *run, const mw_reduction *reduction, size_t n_classes, problem *p)
{
    const mw_matrix axes = reduction->axes;
    *p = (problem){.reduction = reduction,
                   .n_classes = n_classes,
                   .rank = axes.n_rows,
                   .has_free_g = reduction->parafac.n_modes == 0};
    MW_NEW(run, p->noise, p->rank);
    MW_NEW(run, p->g_lengths, p->rank);
    for (size_t r = 0; r < p->rank; r++)
        p->noise[r] = reduction->noise / mw_dot(mw_row(axes, r), mw_row(axes, r), axes.n_columns);
    MW_TRY(mw_scratch_copy(run, reduction->g, &p->g));
    mw_normalise_columns(p->g, p->g_lengths);
    return mw_sample_units(run, &reduction->units, MW_MAX(SAMPLE_ROWS, 200 * count_parameters(p)),
                           &p->sample);
}

static mw_status build_model(mw_run *run, const problem *p, const double *values,
                             mw_hidden_model *model)
{
    const mw_reduction *reduction = p->reduction;
    const parameters at = parameters_in(p, values);
    mw_components *components = &model->components;
    *model = (mw_hidden_model){.components = {3, {at.weights, at.f}}, .noise = reduction->noise};
    MW_NEW(run, model->shares, p->n_classes);
    normalise_logits(at.logits, p->n_classes, model->shares);
    for (size_t k = 0; k < p->n_classes; k++)
        model->shares[k] = exp(model->shares[k]);
    if (p->has_free_g) {
        MW_TRY(mw_scratch_matrix(run, reduction->axes.n_columns, p->rank, &components->factor[2]));
        mw_multiply(MW_AT_B, reduction->axes, at.g, components->factor[2]);
    } else {
        components->n_modes = reduction->parafac.n_modes + 1;
        for (int mode = 2; mode < components->n_modes; mode++)
            MW_TRY(mw_scratch_copy(run, reduction->parafac.factor[mode - 1],
                                   &components->factor[mode]));
        for (size_t r = 0; r < p->rank; r++)
            mw_scale_column(at.weights, r, p->g_lengths[r] > 0 ? 1 / p->g_lengths[r] : 0);
    }
    return mw_arrange_parafac2(run, 1, components);
}

mw_status mw_fit_hidden_likelihood(mw_run *run, const mw_hidden_data *data,
                                   const mw_reduction *reduction, size_t n_classes,
                                   const mw_search_effort *effort, mw_hidden_fit *fit)
{

    problem p;
    *fit = (mw_hidden_fit){0};
    MW_TRY(pose(run, reduction, n_classes, &p));
    const mw_starts starts = {.count = n_classes > 1 ? effort->n_starts : 1,
                              .model_size = count_parameters(&p) * sizeof(double),
                              .work = run_start,
                              .problem = &p,
                              .enough_agreeing = effort->all_starts ? 0 : ENOUGH_AGREEING,
                              .agreement =
                                  SAME_LIKELIHOOD / (1.4 * (double)(p.sample.count * p.rank))};
    MW_TRY(mw_best_of_starts(run, &starts, &fit->starts));
    if (n_classes > 1)
        MW_TRY(improve_by_moves(run, &p, &fit->starts));
    mw_iteration *best = &fit->starts.outcomes[fit->starts.start];
    mw_iteration polish = {.limit = effort->iterations, .tolerance = 1e-11};
    MW_TRY(climb(run, &p, &reduction->units, fit->starts.model, &polish));
    best->count += polish.count;
    best->converged = polish.converged;

    double log_likelihood;
    MW_TRY(build_model(run, &p, fit->starts.model, &fit->model));
    MW_TRY(mw_hidden_posteriors(run, data, &fit->model, &fit->memberships, &log_likelihood));
    fit->loss = -log_likelihood;
    /* The starts' losses are shown by how far they fall short of the best. */
    const double least = best->loss;
    for (size_t start = 0; start < fit->starts.n_done; start++) {
        double *loss = &fit->starts.outcomes[start].loss;
        *loss = fit->loss + (*loss - least) * (double)reduction->units.count;
    }
    return MW_OK;
}
