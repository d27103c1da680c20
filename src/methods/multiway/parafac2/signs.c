/* The loss has a ridge where a weight is zero, so alternating least squares almost never carries a
 * weight across. Wrong signs are the usual reason for a start to stop short of the best fit. */
#include "methods/multiway/parafac2/als.h"

/* Above this rank the pairs of components are too many to try. */
enum { MOST_FOR_PAIRS = 8 };

typedef struct contest {
    mw_matrix weights; /* the model's, which each trial overwrites */
    mw_matrix original, best;
    double *losses, *best_losses;
} contest;

/* Negates components r and q, or r alone if they are the same, in every level, and keeps the levels
 * that gain more than `margin`. */
static mw_status try_signs(mw_run *run, const mw_parafac2_als *als, int mode, const contest *c,
                           const size_t negated[2], double margin, bool *improved)
{
    mw_copy_matrix(c->original, c->weights);
    mw_scale_column(c->weights, negated[0], -1);
    if (negated[1] != negated[0])
        mw_scale_column(c->weights, negated[1], -1);
    MW_TRY(mw_refit_grouping(run, als, mode, c->losses));
    for (size_t level = 0; level < c->weights.n_rows; level++)
        if (c->losses[level] < c->best_losses[level] - margin) {
            c->best_losses[level] = c->losses[level];
            mw_copy_matrix(mw_rows(c->weights, level, level + 1),
                           mw_rows(c->best, level, level + 1));
            *improved = true;
        }
    return mw_poll(run);
}

static mw_status improve_grouping(mw_run *run, const mw_parafac2_als *als, int mode, double margin,
                                  bool *improved)
{
    const size_t mark = mw_mark(run), rank = als->rank;
    contest c = {.weights = als->model.factor[mode]};
    MW_NEW_UNSET(run, c.losses, c.weights.n_rows);
    MW_NEW_UNSET(run, c.best_losses, c.weights.n_rows);
    MW_TRY(mw_refit_grouping(run, als, mode, c.best_losses));
    MW_TRY(mw_scratch_copy(run, c.weights, &c.original));
    MW_TRY(mw_scratch_copy(run, c.weights, &c.best));
    /* Negating all components changes nothing, so pairs add to single ones only from rank 4. */
    const bool tries_pairs = rank >= 4 && rank <= MOST_FOR_PAIRS;
    for (size_t r = 0; r < rank; r++)
        for (size_t q = r; q < (tries_pairs ? rank : r + 1); q++)
            MW_TRY(try_signs(run, als, mode, &c, (size_t[]){r, q}, margin, improved));
    mw_copy_matrix(c.best, c.weights);
    mw_rewind(run, mark);
    return MW_OK;
}

mw_status mw_improve_signs(mw_run *run, mw_parafac2_als *als, double *parameters, double tolerance,
                           bool *improved)
{
    const unsigned signed_modes = mw_all_modes(als->slices->groups.n_modes) & ~als->nonnegative;
    if (als->rank == 1 || !signed_modes)
        return MW_OK;
    MW_TRY(mw_load_parafac2(run, als, parameters));
    const double margin = (tolerance + 1e-14) * als->slices->observed_ss;
    for (int mode = 0; mode < als->slices->groups.n_modes; mode++)
        if (mw_has_mode(signed_modes, mode))
            MW_TRY(improve_grouping(run, als, mode, margin, improved));
    return MW_OK;
}
