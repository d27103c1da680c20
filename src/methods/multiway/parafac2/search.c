#include "methods/multiway/parafac2/search.h"

#include "core/text.h"
#include "methods/multiway/parafac2/als.h"
#include "methods/multiway/parafac2/compress.h"
#include "numeric/sampling.h"

#include <math.h>
#include <string.h>

enum { SPARE_AXES = 3, AXES_ROUNDS = 4, POSITIVE_STARTS = 3, ENOUGH_AGREEING = 8 };

static const double CHANCE_GAIN = 1.25, MOST_SLACK = 1e-4;

typedef struct search {
    const mw_parafac2_settings *settings;
    mw_slices roots; /* with compressed rows */
    mw_slices
        core; /* on which the starts run: with compressed columns too, where that is possible */
    mw_matrix axes;
    double cross_ss, next_gain;
    double least_loss; /* that of the principal components, which PARAFAC2 constrains */
} search;

static bool has_compressed_columns(const search *s)
{
    return s->core.columns.count < s->roots.columns.count;
}

static void draw_factor(mw_run *run, bool is_nonnegative, mw_matrix factor)
{
    mw_random_normals(&run->random, factor.values, factor.n_rows * factor.n_columns);
    for (size_t i = 0; is_nonnegative && i < factor.n_rows * factor.n_columns; i++)
        factor.values[i] = fabs(factor.values[i]);
    mw_normalise_columns(factor, NULL);
}

/* Equal weights and uncorrelated scores. The rational start's loadings are the principal axes. */
static void set_start(mw_run *run, const search *s, size_t start, const mw_components *model)
{
    const size_t rank = s->settings->rank;
    const int first = s->core.columns.first_mode;
    for (int mode = 0; mode < first; mode++) {
        const mw_matrix factor = model->factor[mode];
        for (size_t i = 0; i < factor.n_rows; i++)
            for (size_t r = 0; r < rank; r++)
                mw_row(factor, i)[r] = mode == first - 1 ? i == r : 1 / sqrt((double)factor.n_rows);
    }
    for (int mode = first; mode < model->n_modes; mode++)
        draw_factor(run, mw_has_mode(s->settings->nonnegative, mode), model->factor[mode]);
    if (start > 0 || s->core.columns.n_modes > 1 || mw_has_mode(s->settings->nonnegative, first))
        return;
    for (size_t j = 0; j < s->core.columns.count; j++)
        for (size_t r = 0; r < rank; r++)
            mw_row(model->factor[first], j)[r] =
                has_compressed_columns(s) ? j == r : mw_row(s->axes, r)[j];
}

/* Most data have weights of one sign, and their signs are best judged once the loadings are near.
 * But with few groups the loadings adapt to wrong signs, so most later starts draw the signs at
 * random. Half of those first fit the cross-products, whose loss lets a weight pass through zero.
 */
static mw_status begin_start(mw_run *run, const search *s, size_t start, mw_parafac2_als als,
                             double *parameters)
{
    const unsigned groupings = mw_all_modes(s->core.groups.n_modes);
    const mw_components model = mw_parafac2_in(&s->core, als.rank, parameters);
    set_start(run, s, start, &model);
    if (start < POSITIVE_STARTS || start % 5 == 0 || !(groupings & ~als.nonnegative)) {
        als.nonnegative |= groupings;
        return mw_converge_parafac2(run, &als, parameters,
                                    &(mw_iteration){.limit = 25, .tolerance = 1e-4});
    }
    for (int mode = 0; mode < s->core.groups.n_modes; mode++)
        draw_factor(run, mw_has_mode(als.nonnegative, mode), model.factor[mode]);
    if (start % 2 == 1)
        return MW_OK;
    return mw_fit_cross_products(run, &als, s->cross_ss, parameters,
                                 &(mw_iteration){.limit = 100, .tolerance = 1e-5});
}

static mw_status run_start(mw_run *run, const void *problem, size_t start, void *parameters,
                           mw_iteration *outcome)
{
    const search *s = problem;
    const mw_parafac2_settings *settings = s->settings;
    mw_parafac2_als als;
    MW_TRY(mw_new_parafac2_als(run, &s->core, settings->rank, settings->nonnegative, &als));
    MW_TRY(begin_start(run, s, start, als, parameters));
    *outcome = (mw_iteration){.limit = 150, .tolerance = 1e-6};
    MW_TRY(mw_converge_parafac2(run, &als, parameters, outcome));
    if (!settings->is_indirect)
        return MW_OK;
    *outcome = (mw_iteration){.limit = 2000, .tolerance = 1e-8};
    return mw_fit_cross_products(run, &als, s->cross_ss, parameters, outcome);
}

mw_status mw_require_dimensions(mw_run *run, const double *squares, size_t count, size_t rank)
{
    size_t n_dimensions = 0;
    while (n_dimensions < count && squares[n_dimensions] > 1e-13 * squares[0])
        n_dimensions++;
    if (n_dimensions >= rank)
        return MW_OK;
    return mw_fail(run, MW_BAD_DATA,
                   "the data cannot support --rank %zu: their variables span only %zu dimension%s. "
                   "Lower the rank to that at most.",
                   rank, n_dimensions, mw_plural(n_dimensions));
}

static mw_status compress(mw_run *run, const mw_slices *slices, search *s)
{
    const size_t rank = s->settings->rank, n_columns = slices->columns.count;
    const size_t n_axes = MW_MIN(n_columns, rank + MW_MAX(SPARE_AXES, rank / 2));
    double *squares;
    MW_TRY(mw_impute_by_principal_axes(run, slices, MW_MIN(rank, n_columns)));
    MW_TRY(mw_compress_rows(run, slices, &s->roots));
    MW_TRY(mw_scratch_matrix(run, n_axes, n_columns, &s->axes));
    MW_NEW(run, squares, n_axes);
    MW_TRY(mw_find_principal_axes(run, s->roots.rows, AXES_ROUNDS, s->axes, squares));
    MW_TRY(mw_require_dimensions(run, squares, n_axes, rank));
    double residual = s->roots.observed_ss;
    for (size_t r = 0; r < rank; r++)
        residual -= squares[r];
    s->next_gain = n_axes > rank && residual > squares[rank] ? squares[rank] / residual : 1;
    s->least_loss = fmax(residual, 0) / s->roots.observed_ss;
    s->core = s->roots;
    if (slices->columns.n_modes > 1 ||
        mw_has_mode(s->settings->nonnegative, slices->columns.first_mode) || n_columns < 2 * n_axes)
        return MW_OK;
    return mw_compress_columns(run, &s->roots, s->axes, &s->core);
}

/* Where the scores are uncorrelated a weight's sign hardly matters, and least squares picks it to
 * suit the noise: each of these choices then gains about 0.75 times the noise variance. Unless they
 * gain more, `parameters` become the solution with no negative weight, and `nonnegative` says so.
 */
static mw_status drop_chance_signs(mw_run *run, const search *s, const mw_slices *slices,
                                   double loss, double *parameters, unsigned *nonnegative)
{
    const size_t rank = s->settings->rank, count = mw_count_parafac2_parameters(&s->core, rank);
    const int n_groupings = slices->groups.n_modes;
    mw_matrix positive;
    MW_TRY(mw_scratch_copy(run, mw_matrix_view(parameters, 1, count), &positive));
    const mw_components model = mw_parafac2_in(&s->core, rank, positive.values);
    MW_TRY(mw_arrange_parafac2(run, n_groupings, &model));
    bool has_negative = false;
    size_t n_choices = 0;
    for (int mode = 0; mode < n_groupings; mode++) {
        n_choices += model.factor[mode].n_rows * (rank - 1);
        for (size_t i = 0; i < model.factor[mode].n_rows * rank; i++) {
            has_negative |= model.factor[mode].values[i] < 0;
            model.factor[mode].values[i] = fabs(model.factor[mode].values[i]);
        }
    }
    if (!has_negative)
        return MW_OK;
    mw_parafac2_als als;
    mw_iteration iteration = {.limit = 30, .tolerance = 1e-7};
    MW_TRY(
        mw_new_parafac2_als(run, &s->core, rank, *nonnegative | mw_all_modes(n_groupings), &als));
    MW_TRY(mw_converge_parafac2(run, &als, positive.values, &iteration));
    const double noise = loss / (double)(slices->rows.n_rows * slices->rows.n_columns);
    if (iteration.loss - loss < CHANCE_GAIN * noise * (double)n_choices) {
        memcpy(parameters, positive.values, count * sizeof *parameters);
        *nonnegative = als.nonnegative;
    }
    return MW_OK;
}

/* The parameters of the whole model, from those of the core. */
static mw_status expand(mw_run *run, const search *s, const mw_slices *slices,
                        const double *of_core, double **parameters)
{
    const size_t rank = s->settings->rank,
                 n_parameters = mw_count_parafac2_parameters(slices, rank);
    const int last = slices->columns.first_mode;
    MW_NEW(run, *parameters, n_parameters + slices->n_missing);
    memcpy(*parameters, of_core, mw_count_parafac2_parameters(&s->core, rank) * sizeof *of_core);
    if (has_compressed_columns(s))
        mw_multiply(MW_AT_B, s->axes, mw_parafac2_in(&s->core, rank, of_core).factor[last],
                    mw_parafac2_in(slices, rank, *parameters).factor[last]);
    for (size_t i = 0; i < slices->n_missing; i++)
        (*parameters)[n_parameters + i] = slices->rows.values[slices->missing[i]];
    return MW_OK;
}

static mw_status polish(mw_run *run, const search *s, const mw_slices *slices, unsigned nonnegative,
                        double *parameters, mw_iteration *outcome)
{
    const size_t mark = mw_mark(run);
    mw_parafac2_als als;
    MW_TRY(mw_new_parafac2_als(run, slices->n_missing > 0 ? slices : &s->roots, s->settings->rank,
                               nonnegative, &als));
    mw_iteration iteration = {.limit = s->settings->effort.iterations, .tolerance = 1e-9};
    if (s->settings->is_indirect) {
        iteration.tolerance = 1e-12;
        MW_TRY(mw_fit_cross_products(run, &als, s->cross_ss, parameters, &iteration));
    } else {
        MW_TRY(mw_converge_parafac2(run, &als, parameters, &iteration));
    }
    iteration.count += outcome->count;
    *outcome = iteration;
    mw_rewind(run, mark);
    return MW_OK;
}

static double count_combinations_beyond_levels(const mw_side *side)
{
    double count = (double)side->count;
    for (int m = 0; m < side->n_modes; m++)
        count -= (double)side->extent[m];
    return fmax(count, 0);
}

/* If the model holds, each of its constraints adds about one noise variance to the loss of the
 * principal components. No start can do much better than one that gets there. */
static double loss_if_model_holds(const search *s, const mw_slices *slices)
{
    const double rank = (double)s->settings->rank;
    const double n_constraints = rank * ((double)slices->groups.count * (rank - 1) / 2 +
                                         count_combinations_beyond_levels(&slices->groups) +
                                         count_combinations_beyond_levels(&slices->columns));
    const double noise = s->least_loss / ((double)slices->rows.n_rows *
                                          fmax((double)slices->columns.count - rank, 1));
    return s->least_loss + fmin(3 * noise * n_constraints, MOST_SLACK) + 2 * MW_PARAFAC2_LOSS_FLOOR;
}

mw_status mw_search_parafac2(mw_run *run, const mw_slices *slices,
                             const mw_parafac2_settings *settings, mw_parafac2_fit *fit)
{
    search s = {.settings = settings};
    MW_TRY(compress(run, slices, &s));
    MW_TRY(mw_sum_squared_cross_products(run, settings->is_indirect ? &s.roots : &s.core,
                                         &s.cross_ss));
    const mw_starts starts = {.count = settings->effort.n_starts,
                              .model_size = mw_count_parafac2_parameters(&s.core, settings->rank) *
                                            sizeof(double),
                              .work = run_start,
                              .problem = &s,
                              .enough_agreeing = settings->effort.all_starts ? 0 : ENOUGH_AGREEING,
                              .agreement = 3e-5,
                              .good_enough = settings->effort.all_starts || settings->is_indirect
                                                 ? 0
                                                 : loss_if_model_holds(&s, slices)};
    mw_best_start best;
    MW_TRY(mw_best_of_starts(run, &starts, &best));
    *fit =
        (mw_parafac2_fit){.criterion_ss = settings->is_indirect ? s.cross_ss : slices->observed_ss,
                          .next_gain = s.next_gain,
                          .starts = best};
    unsigned nonnegative = settings->nonnegative;
    if (!settings->is_indirect)
        MW_TRY(drop_chance_signs(run, &s, slices, best.outcomes[best.start].loss, best.model,
                                 &nonnegative));
    fit->had_chance_signs = nonnegative != settings->nonnegative;
    MW_TRY(expand(run, &s, slices, best.model, &fit->parameters));
    mw_iteration *kept = &best.outcomes[best.start];
    const double screened_loss = kept->loss;
    MW_TRY(polish(run, &s, slices, nonnegative, fit->parameters, kept));
    /* Imputed cells flatter the starts, all by about as much as they did the one that was kept. */
    const double flattery = slices->n_missing > 0 ? kept->loss / screened_loss : 1;
    for (mw_iteration *o = best.outcomes; o < best.outcomes + best.n_done; o++)
        o->loss = fmax(o->loss * (o == kept ? 1 : flattery) - MW_PARAFAC2_LOSS_FLOOR, 0);
    if (s.roots.rows.values != slices->rows.values)
        mw_release(run, s.roots.rows.values);
    return MW_OK;
}
