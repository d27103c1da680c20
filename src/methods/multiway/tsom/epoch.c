/* With R_1 the members' neighbourhood function and R_2 the items', W = R_1 X R_2' (equation 5), and
 * member i wins the node l that minimises |R_2 x_i - w_l|^2 (equations 3 and 6). With weights g, 0
 * for a missing cell and otherwise 1, the same equations read
 *
 *     W = R_1 (g X) R_2' / R_1 g R_2',    l_i = argmin_l  sum_j g_ij sum_m R_2mj (x_ij - w_lm)^2.
 *
 * Either distance is a constant less twice a linear score. Scores are taken in the few dimensions
 * that R_2 = Q'F spans, and for complete data without forming W. Further modes act as the items do.
 */
#include "methods/multiway/tsom/epoch.h"

#include "core/parallel.h"
#include "methods/multiway/tsom/basis.h"
#include "methods/multiway/tsom/kernels.h"
#include "methods/multiway/tsom/winners.h"

/* Where no observed cell is near, W tends to the items' means. */
static const float LEAST_WEIGHT = 1e-12F;

/* What an M step leaves for the E step. The members' neighbourhood is not factorised. */
typedef struct step {
    const mw_tsom_cube *x;
    const mw_tsom_map *maps;
    mw_tsom_neighbourhood r[MW_MAX_MODES];
    mw_float_matrix q[MW_MAX_MODES], f[MW_MAX_MODES];
    mw_tsom_cube u; /* R_1 X: equation 7 */
    mw_tsom_cube w; /* of incomplete data, with its plane of squares */
} step;

static mw_status make_neighbourhoods(mw_run *run, double sigma, step *s)
{
    for (int mode = 1; mode < s->x->n_modes; mode++)
        MW_TRY(mw_tsom_make_neighbourhood(run, &s->maps[mode], sigma, &s->r[mode]));
    return MW_OK;
}

static mw_status prepare_smoothing(mw_run *run, double sigma, step *s)
{
    const mw_tsom_map *members = &s->maps[MW_TSOM_MEMBERS];
    s->u = *s->x;
    s->u.extent[0] = mw_tsom_count_nodes(members->grid);
    MW_TRY(mw_tsom_allocate(run, &s->u));
    return mw_tsom_make_neighbourhood(run, members, sigma, &s->r[MW_TSOM_MEMBERS]);
}

static mw_status smooth_over_members(mw_run *run, const step *s)
{
    mw_float_matrix means = mw_tsom_rows(&s->u);
    return mw_tsom_smooth(run, &s->r[MW_TSOM_MEMBERS], mw_tsom_rows(s->x), &means);
}

/* A factorisation has work for one thread only, so the members are smoothed meanwhile. */
static mw_status prepare_mode(mw_run *run, void *argument, size_t mode, size_t end)
{
    (void)end;
    step *s = argument;
    if (mode != MW_TSOM_MEMBERS)
        return mw_tsom_factorise(run, &s->r[mode], &s->q[mode], &s->f[mode]);
    return s->u.values ? smooth_over_members(run, s) : MW_OK;
}

static mw_status prepare_modes(mw_run *run, double sigma, step *s)
{
    MW_TRY(make_neighbourhoods(run, sigma, s));
    for (int mode = 1; mode < s->x->n_modes; mode++)
        MW_TRY(mw_tsom_new_factors(run, &s->maps[mode], &s->q[mode], &s->f[mode]));
    return mw_parallel_for(run, (size_t)s->x->n_modes, 1, prepare_mode, s);
}

/* Equation 5. */
static mw_status smooth_over_other_modes(mw_run *run, const step *s, const mw_tsom_cube *w)
{
    const size_t mark = mw_mark(run);
    mw_float_matrix r[MW_MAX_MODES];
    for (int mode = 1; mode < w->n_modes; mode++)
        MW_TRY(mw_tsom_neighbourhood_matrix(run, &s->r[mode], &r[mode]));
    mw_tsom_cube sums = s->u;
    MW_TRY(mw_tsom_multiply_modes(run, r, MW_TSOM_MEMBERS, &sums));

    const mw_float_matrix references = mw_tsom_rows(w);
    for (size_t node = 0; node < references.n_rows; node++) {
        const float *values = mw_float_row(mw_tsom_rows(&sums), node);
        const float *weights = values + references.n_columns;
        float *reference = mw_float_row(references, node);
        for (size_t m = 0; m < references.n_columns; m++)
            reference[m] = sums.n_planes == 1 ? values[m] : values[m] / (weights[m] + LEAST_WEIGHT);
    }
    mw_rewind(run, mark);
    return MW_OK;
}

/* What the two planes of incomplete data are multiplied by in a score: w and -w^2 / 2. */
static mw_status add_plane_of_squares(mw_run *run, mw_tsom_cube *w)
{
    const mw_float_matrix references = mw_tsom_rows(w);
    w->n_planes = 2;
    MW_TRY(mw_tsom_allocate(run, w));
    for (size_t node = 0; node < references.n_rows; node++) {
        const float *reference = mw_float_row(references, node);
        float *values = mw_float_row(mw_tsom_rows(w), node),
              *squares = values + references.n_columns;
        for (size_t m = 0; m < references.n_columns; m++) {
            values[m] = reference[m];
            squares[m] = -0.5F * reference[m] * reference[m];
        }
    }
    return MW_OK;
}

static mw_status make_offsets(mw_run *run, mw_float_matrix a, mw_float_matrix b,
                              mw_tsom_scoring *scoring)
{
    MW_NEW_UNSET(run, scoring->offsets, a.n_rows);
    MW_DISPATCH(run, mw_tsom_offsets)(a, b, scoring->offsets);
    return MW_OK;
}

/* Equations 3 and 6. `vectors` are W in the bases Q. */
static mw_status move_members_to(mw_run *run, const step *s, mw_float_matrix vectors)
{
    mw_tsom_scoring scoring = {vectors, .counts = s->r[MW_TSOM_MEMBERS].counts};
    if (s->x->n_planes == 1)
        MW_TRY(make_offsets(run, vectors, vectors, &scoring));
    return mw_tsom_find_projected_winners(run, s->x, s->f, scoring, &s->maps[MW_TSOM_MEMBERS]);
}

static mw_status move_members(mw_run *run, const step *s, mw_tsom_cube w)
{
    MW_TRY(mw_tsom_multiply_modes(run, s->q, MW_TSOM_MEMBERS, &w));
    return move_members_to(run, s, mw_tsom_rows(&w));
}

static mw_status project_and_unfold(mw_run *run, mw_tsom_cube cube, const mw_float_matrix *factors,
                                    int mode, mw_float_matrix *rows)
{
    MW_TRY(mw_tsom_multiply_modes(run, factors, mode, &cube));
    return mw_tsom_unfold(run, &cube, mode, rows);
}

/* C = FU. As F = QR, many items are better smoothed onto the nodes first. */
static mw_status find_core(mw_run *run, const step *s, int mode, mw_float_matrix u,
                           mw_float_matrix *core)
{
    if (u.n_rows < 2 * s->q[mode].n_columns)
        return mw_product_of_floats(run, MW_A_B, s->f[mode], u, core);
    mw_float_matrix by_node = {0};
    MW_TRY(mw_tsom_smooth(run, &s->r[mode], u, &by_node));
    return mw_product_of_floats(run, MW_A_B, s->q[mode], by_node, core);
}

/* Equation 4. With the items' vectors as the rows of U, the nodes' are the rows of Q'C. So the
 * scores U C' Q and the squared lengths Q' C C' Q need only the basis's dimensions. */
static mw_status move_complete_items(mw_run *run, const step *s, int mode, mw_float_matrix *core)
{
    const mw_float_matrix q = s->q[mode];
    mw_float_matrix u, gram, weighted;
    MW_TRY(project_and_unfold(run, s->u, s->f, mode, &u));
    MW_TRY(find_core(run, s, mode, u, core));

    mw_tsom_scoring scoring = {.counts = s->r[mode].counts};
    MW_TRY(mw_scratch_floats(run, q.n_columns, q.n_rows, &scoring.vectors));
    mw_transpose_floats(q, scoring.vectors);
    MW_TRY(mw_product_of_floats(run, MW_A_BT, *core, *core, &gram));
    MW_TRY(mw_product_of_floats(run, MW_A_B, scoring.vectors, gram, &weighted));
    MW_TRY(make_offsets(run, scoring.vectors, weighted, &scoring));
    const mw_tsom_cube items = {1, 2, {u.n_rows, u.n_columns}, u.values};
    return mw_tsom_find_projected_winners(run, &items, (mw_float_matrix[]){{0}, *core}, scoring,
                                          &s->maps[mode]);
}

static mw_status move_incomplete_items(mw_run *run, const step *s, int mode)
{
    mw_float_matrix points;
    mw_tsom_scoring scoring = {.counts = s->r[mode].counts};
    MW_TRY(project_and_unfold(run, s->u, s->f, mode, &points));
    MW_TRY(project_and_unfold(run, s->w, s->q, mode, &scoring.vectors));
    return mw_tsom_find_winners(run, points, scoring, &s->maps[mode]);
}

/* The last mode's core is W in the bases, with that mode in front. */
static mw_status move_complete(mw_run *run, const step *s)
{
    const size_t n_nodes = s->u.extent[MW_TSOM_MEMBERS];
    mw_float_matrix core = {0}, turned;
    for (int mode = 1; mode < s->x->n_modes; mode++)
        MW_TRY(move_complete_items(run, s, mode, &core));
    MW_TRY(mw_scratch_floats(run, core.n_columns, core.n_rows, &turned));
    mw_transpose_floats(core, turned);
    return move_members_to(
        run, s, (mw_float_matrix){n_nodes, core.n_columns / n_nodes * core.n_rows, turned.values});
}

static mw_status move_incomplete_mode(mw_run *run, void *argument, size_t mode, size_t end)
{
    (void)end;
    const step *s = argument;
    return mode == MW_TSOM_MEMBERS ? move_members(run, s, s->w)
                                   : move_incomplete_items(run, s, (int)mode);
}

static mw_status move_incomplete(mw_run *run, step *s)
{
    s->w = mw_tsom_reference_shape(s->maps, s->x->n_modes);
    MW_TRY(mw_tsom_allocate(run, &s->w));
    MW_TRY(smooth_over_other_modes(run, s, &s->w));
    MW_TRY(add_plane_of_squares(run, &s->w));
    return mw_parallel_for(run, (size_t)s->x->n_modes, 1, move_incomplete_mode, s);
}

mw_status mw_tsom_epoch(mw_run *run, const mw_tsom_cube *x, const mw_tsom_map *maps, double sigma)
{
    const size_t mark = mw_mark(run);
    step s = {.x = x, .maps = maps};
    MW_TRY(prepare_smoothing(run, sigma, &s));
    MW_TRY(prepare_modes(run, sigma, &s));
    MW_TRY(x->n_planes == 1 ? move_complete(run, &s) : move_incomplete(run, &s));
    mw_rewind(run, mark);
    return MW_OK;
}

mw_tsom_cube mw_tsom_reference_shape(const mw_tsom_map *maps, int n_modes)
{
    mw_tsom_cube w = {.n_planes = 1, .n_modes = n_modes};
    for (int mode = 0; mode < n_modes; mode++)
        w.extent[mode] = mw_tsom_count_nodes(maps[mode].grid);
    return w;
}

mw_status mw_tsom_estimate_references(mw_run *run, const mw_tsom_cube *x, const mw_tsom_map *maps,
                                      double sigma, const mw_tsom_cube *w)
{
    const size_t mark = mw_mark(run);
    step s = {.x = x, .maps = maps};
    MW_TRY(prepare_smoothing(run, sigma, &s));
    MW_TRY(smooth_over_members(run, &s));
    MW_TRY(mw_tsom_smooth_over_items(run, &s.u, maps, sigma, w));
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_tsom_smooth_over_items(mw_run *run, const mw_tsom_cube *x, const mw_tsom_map *maps,
                                    double sigma, const mw_tsom_cube *means)
{
    step s = {.x = x, .maps = maps, .u = *x};
    MW_TRY(make_neighbourhoods(run, sigma, &s));
    return smooth_over_other_modes(run, &s, means);
}

mw_status mw_tsom_place_members(mw_run *run, const mw_tsom_cube *x, const mw_tsom_map *maps,
                                double sigma, const mw_tsom_cube *w, const double *counts)
{
    const size_t mark = mw_mark(run);
    step s = {.x = x, .maps = maps, .r[MW_TSOM_MEMBERS].counts = counts};
    mw_tsom_cube references = *w;
    MW_TRY(prepare_modes(run, sigma, &s));
    if (x->n_planes == 2)
        MW_TRY(add_plane_of_squares(run, &references));
    MW_TRY(move_members(run, &s, references));
    mw_rewind(run, mark);
    return MW_OK;
}
