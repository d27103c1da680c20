#include "methods/scaling/stress/search.h"

#include "methods/scaling/stress/classical.h"
#include "numeric/hull.h"
#include "numeric/sampling.h"
#include "numeric/vectors.h"

static const double TOLERANCE = 1e-8, SAMPLE_TOLERANCE = 1e-6, AGREEMENT = 1e-4;

/* Less counts as none, so that a collapsed map cannot beat an earlier, perfect one. */
static const double NO_STRESS = 1e-6;

enum { MOST_STARTS = 200, FEWEST_STARTS = 2, CELLS_OF_ALL_STARTS = 600000, SPARE_DIMS = 2 };

enum { SAMPLED_FOR_COORDINATE = 50, SMALLEST_STEP = 8 };

typedef struct search {
    const mw_scaling *scaling;
    const mw_scaling *sample; /* of its cells, on which each start descends first; or NULL */
    mw_matrix classical;      /* with spare dimensions, if there are several starts */
    size_t dims;
    int iterations;
} search;

/* After the first start, two in three are random views of the classical map, with noise. */
static mw_status place_start(mw_run *run, const search *plan, size_t start, mw_matrix map)
{
    const mw_matrix objects = mw_rows(map, 0, plan->classical.n_rows);
    if (start == 0) {
        mw_copy_matrix(mw_columns(plan->classical, 0, plan->dims), objects);
        return MW_OK;
    }
    mw_random_normals(&run->random, map.values, map.n_rows * map.n_columns);
    if (start % 3 == 0)
        return MW_OK;
    mw_matrix view;
    MW_TRY(mw_scratch_matrix(run, plan->classical.n_columns, plan->dims, &view));
    mw_random_normals(&run->random, view.values, view.n_rows * view.n_columns);
    MW_TRY(mw_orthonormalise_columns(run, view));
    mw_stretch_map(map, 0.5 * mw_random_uniform(&run->random) / sqrt((double)objects.n_rows));
    mw_multiply_add(MW_A_B, 1, plan->classical, view, 1, objects);
    return MW_OK;
}

static mw_status descend(mw_run *run, const mw_scaling *s, mw_matrix map, mw_iteration *iteration)
{
    const size_t mark = mw_mark(run);
    mw_shepard shepard;
    MW_TRY(mw_allocate_shepard(run, s, &shepard));
    MW_TRY(mw_descend_stress(run, map, &shepard, iteration));
    mw_rewind(run, mark);
    return MW_OK;
}

static mw_status run_start(mw_run *run, const void *problem, size_t start, void *model,
                           mw_iteration *outcome)
{
    const search *plan = problem;
    const mw_matrix map = mw_matrix_view(model, mw_count_map_rows(plan->scaling), plan->dims);
    MW_TRY(place_start(run, plan, start, map));
    if (plan->sample)
        MW_TRY(descend(run, plan->sample, map,
                       &(mw_iteration){.limit = plan->iterations, .tolerance = SAMPLE_TOLERANCE}));
    *outcome = (mw_iteration){.limit = plan->iterations, .tolerance = TOLERANCE};
    MW_TRY(descend(run, plan->scaling, map, outcome));
    if (outcome->loss < NO_STRESS)
        *outcome = (mw_iteration){.count = outcome->count, .converged = true};
    return MW_OK;
}

/* On each axis, the object farthest out lies on the positive side. */
static mw_status turn_to_principal_axes(mw_run *run, const mw_scaling *s, mw_matrix map)
{
    const mw_matrix objects = mw_rows(map, 0, mw_count_objects(s));
    mw_matrix axes, unturned;
    mw_normalise_map(s, map, (double)objects.n_rows);
    MW_TRY(mw_scratch_matrix(run, map.n_columns, map.n_columns, &axes));
    MW_TRY(mw_scratch_copy(run, map, &unturned));
    MW_TRY(mw_leading_vectors(run, objects, axes));
    mw_multiply(MW_A_B, unturned, axes, map);
    for (size_t t = 0; t < map.n_columns; t++) {
        const double farthest = mw_farthest_from_zero(map.values + t, objects.n_rows, map.stride);
        for (size_t i = 0; i < map.n_rows && farthest < 0; i++)
            mw_row(map, i)[t] *= -1;
    }
    return MW_OK;
}

static mw_status finish_map(mw_run *run, const mw_scaling *s, mw_map *map)
{
    MW_TRY(turn_to_principal_axes(run, s, map->points));
    MW_TRY(mw_allocate_shepard(run, s, &map->shepard));
    MW_TRY(mw_measure_stress(run, map->points, &map->shepard, &map->stress));
    if (s->level != MW_RATIO)
        return MW_OK;
    const double unit = fabs(s->span) / map->shepard.slope;
    mw_stretch_map(map->points, unit);
    mw_stretch_map(mw_matrix_view(map->shepard.distances, s->n_cells, 1), unit);
    mw_stretch_map(mw_matrix_view(map->shepard.disparities, s->n_cells, 1), unit);
    return MW_OK;
}

static int default_starts(const mw_scaling *s)
{
    return (int)MW_MAX(MW_MIN(CELLS_OF_ALL_STARTS / s->n_cells, MOST_STARTS), FEWEST_STARTS);
}

/* Where most cells tie as the least alike, a sample could miss the few that hold an object. */
static mw_status draw_sample(mw_run *run, search *plan, mw_scaling *sample)
{
    const mw_scaling *s = plan->scaling;
    const size_t step =
        s->n_cells / (SAMPLED_FOR_COORDINATE * mw_count_objects(s) * MW_MAX(plan->dims, 2));
    if (step < SMALLEST_STEP || s->proximities[s->n_cells / 2] == s->proximities[s->n_cells - 1])
        return MW_OK;
    plan->sample = sample;
    return mw_thin_cells(run, s, step, sample);
}

mw_status mw_fit_map(mw_run *run, const mw_scaling *s, size_t dims, int iterations, mw_map *map)
{
    const mw_maybe_integer asked = run->common->starts;
    const size_t n = mw_count_objects(s), count = asked.given ? asked.value : default_starts(s);
    if (dims >= n)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has %zu objects, which span %zu dimensions at most. Lower --dims",
                       s->source, n, n - 1);
    search plan = {.scaling = s, .dims = dims, .iterations = iterations};
    MW_TRY(mw_scratch_matrix(run, n, MW_MIN(dims + (count > 1 ? SPARE_DIMS : 0), n - 1),
                             &plan.classical));
    mw_scaling sample;
    MW_TRY(draw_sample(run, &plan, &sample));
    MW_TRY(mw_scale_classically(run, s, dims, plan.classical));
    const mw_starts starts = {.count = count,
                              .model_size = mw_count_map_rows(s) * dims * sizeof(double),
                              .work = run_start,
                              .problem = &plan,
                              .enough_agreeing = asked.given ? 0 : 3 + count / 12,
                              .agreement = AGREEMENT,
                              .good_enough = asked.given ? 0 : NO_STRESS};
    MW_TRY(mw_best_of_starts(run, &starts, &map->starts));
    map->points = mw_matrix_view(map->starts.model, mw_count_map_rows(s), dims);
    return finish_map(run, s, map);
}

/* The stresses of maps of `first` to `last` dimensions, indexed by their dimensions. */
typedef struct scree {
    size_t first, last;
    double stress[2][MW_MOST_DIMS + 1];
} scree;

static mw_status report_scree(mw_run *run, const mw_scaling *s, const scree *fits, mw_range range,
                              size_t chosen)
{
    const size_t count = (size_t)(range.to - range.from) + 1;
    int32_t dims[MW_MOST_DIMS], is_chosen[MW_MOST_DIMS];
    for (size_t i = 0; i < count; i++) {
        dims[i] = range.from + (int32_t)i;
        is_chosen[i] = (size_t)dims[i] == chosen;
    }
    MW_TRY(mw_begin_table(run, "selection", count));
    MW_TRY(mw_add_integer_column(run, "dims", dims, 0));
    MW_TRY(mw_add_column(run, "loss", fits->stress[mw_loss_formula(s)] + range.from, 1));
    MW_TRY(mw_add_column(run, "stress_1", fits->stress[MW_STRESS_1] + range.from, 1));
    MW_TRY(mw_add_column(run, "stress_2", fits->stress[MW_STRESS_2] + range.from, 1));
    MW_TRY(mw_add_text_column(run, "chosen", is_chosen, MW_LABELS_OF("no", "yes")));
    return mw_add_procedure(run,
                            "Maps of %d to %d dimensions were fitted, and that of %zu was kept, "
                            "where stress 2 levels off most sharply.",
                            range.from, range.to, chosen);
}

/* The sizes next to the range are fitted too, so that its ends can be elbows. No dimensions at all
 * have a stress 2 of 1. */
static mw_status choose_from_range(mw_run *run, const mw_scaling *s, mw_range range, int iterations,
                                   mw_map *map)
{
    const size_t from = (size_t)range.from, to = (size_t)range.to;
    scree fits = {.first = from - 1,
                  .last = to + (to + 1 < mw_count_objects(s) && to < MW_MOST_DIMS),
                  .stress = {{1}, {1}}};
    mw_map maps[MW_MOST_DIMS + 1];
    double sizes[MW_MOST_DIMS + 1] = {0};
    for (size_t dims = fits.last; dims >= MW_MAX(fits.first, 1); dims--) {
        MW_TRY(mw_fit_map(run, s, dims, iterations, &maps[dims]));
        sizes[dims] = (double)dims;
        for (size_t formula = 0; formula < 2; formula++) {
            const double stress = maps[dims].stress.value[formula];
            fits.stress[formula][dims] = stress < NO_STRESS ? 0 : stress;
        }
    }
    mw_hull hull;
    MW_TRY(mw_select_by_hull(run, sizes + fits.first, fits.stress[MW_STRESS_2] + fits.first,
                             fits.last - fits.first + 1, &hull));
    const size_t chosen = MW_MIN(MW_MAX(fits.first + hull.chosen, from), to);
    *map = maps[chosen];
    return report_scree(run, s, &fits, range, chosen);
}

mw_status mw_choose_map(mw_run *run, const mw_scaling *s, mw_sizes dims, int iterations,
                        mw_map *map)
{
    if (dims.count != 1)
        return mw_fail(run, MW_BAD_USAGE, "--dims takes one number, or one range such as 1:4");
    MW_TRY(mw_count_starts(run, default_starts(s), &(size_t){0}));
    const mw_range range = dims.range[0];
    return range.from == range.to ? mw_fit_map(run, s, (size_t)range.from, iterations, map)
                                  : choose_from_range(run, s, range, iterations, map);
}
