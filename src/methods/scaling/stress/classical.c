#include "methods/scaling/stress/classical.h"

#include "core/parallel.h"
#include "methods/scaling/stress/stress.h"
#include "numeric/lanczos.h"

/* Shortest paths take cubic time. */
enum { MOST_OBJECTS_FOR_PATHS = 1500 };

static double squared_dissimilarity(const mw_scaling *s, bool uses_ranks, size_t cell,
                                    size_t *next_tie)
{
    if (uses_ranks) {
        const mw_tie tie = mw_tie_at(s, cell, next_tie);
        return (double)(tie.begin + tie.end) / (double)(2 * s->n_cells);
    }
    const double zero = s->kind == MW_DISSIMILARITY && s->origin > 0 ? 0 : s->origin;
    const double dissimilarity =
        (s->proximities[cell] - zero) / (s->proximities[s->n_cells - 1] - zero);
    return dissimilarity * dissimilarity;
}

/* Each pair gets minus the sum of its cells' squares, less their mean, which a missing cell is thus
 * taken to have. Double centring then removes what the third object of a triple adds. */
static void sum_over_pairs(const mw_scaling *s, bool uses_ranks, mw_matrix products)
{
    double mean = 0;
    for (size_t cell = 0, next_tie = 0; cell < s->n_cells; cell++)
        mean += squared_dissimilarity(s, uses_ranks, cell, &next_tie);
    mean /= (double)s->n_cells;
    for (size_t cell = 0, next_tie = 0; cell < s->n_cells; cell++) {
        const uint16_t *members = s->members + cell * s->arity;
        const double product = mean - squared_dissimilarity(s, uses_ranks, cell, &next_tie);
        for (size_t a = 0; a < s->arity; a++)
            for (size_t b = 0; b < s->arity; b++)
                if (members[a] != members[b])
                    mw_row(products, members[a])[members[b]] += product;
    }
    const size_t n = products.n_rows;
    const double cells_of_pair = s->arity == 2 ? 1 : 6 * (double)s->n_cells / (double)(n * (n - 1));
    for (size_t i = 0; i < n; i++)
        mw_row(products, i)[i] = mean * cells_of_pair;
}

static bool needs_paths(const mw_scaling *s)
{
    const size_t n = mw_count_objects(s);
    return s->arity == 2 && n <= MOST_OBJECTS_FOR_PATHS && 10 * s->n_cells < 9 * (n * (n - 1) / 2);
}

static void set_known_pairs(const mw_scaling *s, bool uses_ranks, mw_matrix lengths)
{
    for (size_t cell = 0, next_tie = 0; cell < s->n_cells; cell++) {
        const size_t i = s->members[2 * cell], j = s->members[2 * cell + 1];
        mw_row(lengths, i)[j] = mw_row(lengths, j)[i] =
            sqrt(squared_dissimilarity(s, uses_ranks, cell, &next_tie));
    }
}

/* Where many pairs are missing they are often the distant ones, and their mean would fold the map.
 * They get their shortest paths instead (Floyd 1962). */
static mw_status square_paths(mw_run *run, const mw_scaling *s, bool uses_ranks, mw_matrix products)
{
    const size_t n = products.n_rows;
    for (size_t cell = 0; cell < n * n; cell++)
        products.values[cell] = cell % (n + 1) == 0 ? 0 : INFINITY;
    set_known_pairs(s, uses_ranks, products);
    for (size_t via = 0; via < n; via++) {
        MW_TRY(mw_poll(run));
        for (size_t i = 0; i < n; i++) {
            double *row = mw_row(products, i);
            const double *onward = mw_row(products, via), first_leg = row[via];
            for (size_t j = 0; j < n; j++)
                row[j] = MW_MIN(first_leg + onward[j], row[j]);
        }
    }
    set_known_pairs(s, uses_ranks, products);
    for (size_t cell = 0; cell < n * n; cell++)
        products.values[cell] *= -products.values[cell];
    return MW_OK;
}

static mw_status centre_doubly(mw_run *run, mw_matrix products)
{
    const size_t n = products.n_rows;
    double *means, grand_mean = 0;
    MW_NEW(run, means, n);
    for (size_t i = 0; i < n; i++)
        mw_add_multiple(1 / (double)n, mw_row(products, i), means, n);
    for (size_t i = 0; i < n; i++)
        grand_mean += means[i] / (double)n;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            mw_row(products, i)[j] += grand_mean - (means[i] + means[j]);
    return MW_OK;
}

/* No dimension is left quite flat, since none could then grow. */
static mw_status scale(mw_run *run, const mw_scaling *s, bool uses_ranks, mw_matrix points)
{
    const size_t mark = mw_mark(run), n = points.n_rows;
    mw_matrix products;
    double *values;
    MW_NEW(run, values, points.n_columns);
    MW_TRY(mw_scratch_matrix(run, n, n, &products));
    if (needs_paths(s))
        MW_TRY(square_paths(run, s, uses_ranks, products));
    else
        sum_over_pairs(s, uses_ranks, products);
    MW_TRY(centre_doubly(run, products));
    MW_TRY(mw_leading_eigen(run, products, values, points));
    for (size_t i = 0; i < n; i++)
        for (size_t t = 0; t < points.n_columns; t++)
            mw_row(points, i)[t] *= sqrt(fmax(fabs(values[t] / values[0]), 1e-14));
    mw_rewind(run, mark);
    return MW_OK;
}

enum { OF_VALUES, OF_RANKS, N_RIVALS };

typedef struct rivals {
    const mw_scaling *scaling;
    size_t dims;
    mw_matrix points[N_RIVALS];
    mw_stress stress[N_RIVALS];
} rivals;

static mw_status try_rival(mw_run *run, void *argument, size_t rival, size_t end)
{
    (void)end;
    rivals *r = argument;
    const mw_matrix points = r->points[rival];
    mw_matrix map;
    mw_shepard shepard;
    MW_TRY(scale(run, r->scaling, rival == OF_RANKS, points));
    MW_TRY(mw_scratch_matrix(run, mw_count_map_rows(r->scaling), r->dims, &map));
    MW_TRY(mw_allocate_shepard(run, r->scaling, &shepard));
    mw_copy_matrix(mw_columns(points, 0, r->dims), mw_rows(map, 0, points.n_rows));
    return mw_measure_stress(run, map, &shepard, &r->stress[rival]);
}

/* Ranks make the start the same under any monotone transformation, but they shrink distant clusters
 * that the values themselves would place well. */
mw_status mw_scale_classically(mw_run *run, const mw_scaling *s, size_t dims, mw_matrix points)
{
    if (s->level != MW_ORDINAL)
        return scale(run, s, false, points);
    rivals r = {.scaling = s, .dims = dims, .points = {[OF_RANKS] = points}};
    MW_TRY(mw_scratch_matrix(run, points.n_rows, points.n_columns, &r.points[OF_VALUES]));
    MW_TRY(mw_parallel_for(run, N_RIVALS, 1, try_rival, &r));
    if (2 * r.stress[OF_VALUES].value[s->formula] < r.stress[OF_RANKS].value[s->formula])
        mw_copy_matrix(r.points[OF_VALUES], points);
    return MW_OK;
}
