/* Gram-Schmidt with pivoting on the columns of R, of which only the pivots are ever formed. */
#include "methods/multiway/tsom/basis.h"

#include "methods/multiway/tsom/kernels.h"

#include <math.h>

/* The share of any column's squared length that may be left out. It changes a score by about that
 * share, and so decides only near-ties. */
static const double TOLERANCE = 1e-5;

/* Points at one node have the same column, so the work is done by node. */
typedef struct factorisation {
    const mw_tsom_neighbourhood *r;
    size_t n_nodes, rank;
    mw_matrix q, f;
    double *weights;   /* 1 / each column's squared length; 0 at a node with no points */
    double *remainder; /* the share of that squared length which lies outside the basis so far */
    double *spare;
} factorisation;

static mw_status square_elements(mw_run *run, mw_matrix *matrix)
{
    MW_TRY(mw_scratch_copy(run, *matrix, matrix));
    for (size_t i = 0; i < matrix->n_rows * matrix->n_columns; i++)
        matrix->values[i] *= matrix->values[i];
    return MW_OK;
}

static mw_status measure_columns(mw_run *run, const factorisation *work)
{
    mw_tsom_kernel squared = work->r->kernel;
    MW_TRY(square_elements(run, &squared.along_x));
    MW_TRY(square_elements(run, &squared.along_y));
    for (size_t node = 0; node < work->n_nodes; node++)
        work->weights[node] = work->r->row_scales[node] * work->r->row_scales[node];
    mw_tsom_blur(run, &squared, mw_matrix_view(work->weights, work->n_nodes, 1), work->spare);
    for (size_t node = 0; node < work->n_nodes; node++) {
        const bool has_points = work->r->counts[node] > 0.0;
        work->weights[node] = has_points ? 1.0 / work->weights[node] : 0.0;
        work->remainder[node] = has_points;
    }
    return MW_OK;
}

static size_t choose_pivot(const factorisation *work)
{
    size_t pivot = 0;
    double most = 0.0;
    for (size_t node = 0; node < work->n_nodes; node++)
        if (work->remainder[node] > most) {
            most = work->remainder[node];
            pivot = node;
        }
    return pivot;
}

static void add_direction(mw_run *run, size_t pivot, factorisation *work)
{
    double *q = mw_row(work->q, work->rank), *f = mw_row(work->f, work->rank);
    mw_tsom_neighbourhood_column(work->r, pivot, q);
    MW_DISPATCH(run, mw_tsom_subtract_rows)(mw_rows(work->q, 0, work->rank), work->f, pivot, q);

    const double scale = sqrt(work->weights[pivot] / work->remainder[pivot]);
    for (size_t node = 0; node < work->n_nodes; node++) {
        q[node] *= scale;
        f[node] = q[node] * work->r->row_scales[node];
    }
    mw_tsom_blur(run, &work->r->kernel, mw_matrix_view(f, work->n_nodes, 1), work->spare); /* R'q */
    for (size_t node = 0; node < work->n_nodes; node++)
        work->remainder[node] -= work->weights[node] * f[node] * f[node];
    work->rank++;
}

static mw_status narrow_factors(mw_run *run, const factorisation *work, mw_float_matrix *q,
                                mw_float_matrix *f)
{
    const mw_tsom_map *map = work->r->map;
    double *by_point;
    MW_NEW_UNSET(run, by_point, map->n_points);
    q->n_rows = f->n_rows = work->rank;
    MW_DISPATCH(run, mw_tsom_narrow)(work->q.values, 1.0, work->rank * work->n_nodes, q->values);
    for (size_t k = 0; k < work->rank; k++) {
        const double *by_node = mw_row(work->f, k);
        for (size_t i = 0; i < map->n_points; i++)
            by_point[i] = map->winners[i] == MW_TSOM_NOWHERE ? 0.0 : by_node[map->winners[i]];
        MW_DISPATCH(run, mw_tsom_narrow)(by_point, 1.0, map->n_points, mw_float_row(*f, k));
    }
    return MW_OK;
}

mw_status mw_tsom_new_factors(mw_run *run, const mw_tsom_map *map, mw_float_matrix *q,
                              mw_float_matrix *f)
{
    const size_t n_nodes = mw_tsom_count_nodes(map->grid), most = MW_MIN(n_nodes, map->n_points);
    MW_TRY(mw_scratch_floats(run, most, n_nodes, q));
    return mw_scratch_floats(run, most, map->n_points, f);
}

mw_status mw_tsom_factorise(mw_run *run, const mw_tsom_neighbourhood *r, mw_float_matrix *q,
                            mw_float_matrix *f)
{
    const size_t n_nodes = q->n_columns, most = q->n_rows;
    factorisation work = {.r = r, .n_nodes = n_nodes};
    double *room;
    MW_NEW_UNSET(run, room, 2 * most * n_nodes);
    work.q = mw_matrix_view(room, most, n_nodes);
    work.f = mw_matrix_view(room + most * n_nodes, most, n_nodes);
    MW_NEW_UNSET(run, work.weights, n_nodes);
    MW_NEW_UNSET(run, work.remainder, n_nodes);
    MW_NEW_UNSET(run, work.spare, n_nodes);
    MW_TRY(measure_columns(run, &work));

    for (size_t pivot = choose_pivot(&work); work.rank < most && work.remainder[pivot] > TOLERANCE;
         pivot = choose_pivot(&work)) {
        add_direction(run, pivot, &work);
        MW_TRY(mw_poll(run));
    }
    MW_TRY(narrow_factors(run, &work, q, f));
    mw_release(run, room);
    return MW_OK;
}
