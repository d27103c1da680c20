#include "methods/prediction/lda/selection.h"

#include "methods/prediction/lda/rule.h"

#include <string.h>

/* Axis a is what the a-th chosen variable adds to the earlier ones. */
typedef struct walker {
    const mw_lda_selecting *job;
    mw_lda_space space;
    size_t size;
    int32_t *chosen;
    mw_matrix *products; /* for each size, made when it is first reached */
    double *n_errors;
} walker;

/* A walker that goes on from another's subset, whose products it borrows. */
static mw_status begin(mw_run *run, const void *problem, void **state)
{
    const walker *from = problem;
    const mw_lda_selecting *job = from->job;
    walker *w;
    MW_NEW(run, w, 1);
    *w = (walker){job, *job->variables, from->size};
    MW_NEW_UNSET(run, w->space.rows.values, mw_times(job->most, w->space.rows.stride));
    MW_NEW(run, w->chosen, job->most);
    MW_NEW(run, w->products, job->most + 1);
    MW_NEW(run, w->n_errors, w->space.n_classes);
    if (from->size > 0) {
        mw_copy_matrix(mw_rows(from->space.rows, 0, w->size), mw_rows(w->space.rows, 0, w->size));
        w->products[w->size] = from->products[w->size];
    }
    *state = w;
    return MW_OK;
}

static mw_status extend(mw_run *run, void *state, size_t size, int32_t variable, bool *is_possible)
{
    walker *w = state;
    mw_lda_space *space = &w->space;
    const size_t width = space->rows.n_columns, means = mw_lda_means_column(space);
    const double *values = mw_row(w->job->variables->rows, (size_t)variable);
    double *axis = mw_row(space->rows, size), length;
    memcpy(axis, values, width * sizeof *axis);
    space->rows.n_rows = 0;
    const mw_lda_spread whole = {MW_DISPATCH(run, mw_lda_orthogonalise)(space, axis),
                                 values + means};
    space->rows.n_rows = w->size = size;
    const mw_lda_spread left = {MW_DISPATCH(run, mw_lda_orthogonalise)(space, axis), axis + means};
    *is_possible = mw_lda_judge_axis(space->n_classes, mw_lda_freedom(space), whole, left,
                                     &length) != MW_LDA_ADDS_NOTHING;
    if (!*is_possible)
        return MW_OK;
    const double factor = 1 / length;
    for (size_t c = 0; c < width; c++)
        axis[c] *= factor;
    w->chosen[size] = variable;
    space->rows.n_rows = w->size = size + 1;
    if (!w->products[size + 1].values)
        MW_TRY(mw_lda_new_products(run, space, &w->products[size + 1]));
    MW_DISPATCH(run, mw_lda_multiply)(space, size, w->products[size].values, w->products[size + 1]);
    return MW_OK;
}

static mw_status judge(mw_run *run, void *state, size_t size, mw_lda_loss *loss)
{
    walker *w = state;
    w->space.rows.n_rows = size;
    return mw_lda_find_loss(run, &w->job->judge, &w->space, w->products[size], w->n_errors, loss);
}

/* Keeps the axes of the variables that the subset starts with too. */
static mw_status go_to(mw_run *run, walker *w, mw_lda_list subset, bool *is_possible)
{
    size_t size = 0;
    while (size < MW_MIN(w->size, subset.count) && w->chosen[size] == subset.items[size])
        size++;
    for (*is_possible = true; size < subset.count && *is_possible; size++)
        MW_TRY(extend(run, w, size, subset.items[size], is_possible));
    return MW_OK;
}

static mw_status try_subset(mw_run *run, walker *w, mw_lda_list subset, const mw_lda_ladder *ladder)
{
    bool is_possible;
    mw_lda_loss loss;
    MW_TRY(mw_poll(run));
    MW_TRY(go_to(run, w, subset, &is_possible));
    if (!is_possible || subset.count == 0)
        return MW_OK;
    MW_TRY(judge(run, w, subset.count, &loss));
    loss.size = subset.count;
    mw_lda_offer(ladder, subset.items, loss);
    return MW_OK;
}

static mw_lda_family family_of(const walker *from)
{
    return (mw_lda_family){from->job->variables->rows.n_rows, from, begin, extend, judge};
}

static mw_status try_neighbours(mw_run *run, walker *w, int32_t *items, size_t size,
                                const mw_lda_ladder *ladder)
{
    const mw_lda_family family = family_of(w);
    const mw_lda_list stem = {size, items};
    bool is_possible;
    MW_TRY(go_to(run, w, stem, &is_possible));
    w->size = size;
    MW_TRY(mw_lda_try_additions(run, &family, stem, ladder));
    for (size_t left_out = size; left_out-- > 0;) {
        const int32_t last = items[size - 1];
        items[size - 1] = items[left_out];
        items[left_out] = last;
        MW_TRY(try_subset(run, w, (mw_lda_list){size - 1, items}, ladder));
    }
    return MW_OK;
}

/* Moves to the best subset with one variable more or fewer, for as long as that is better. */
static mw_status step_from(mw_run *run, walker *w, mw_lda_list start, const mw_lda_ladder *ladder)
{
    int32_t *items;
    MW_NEW(run, items, ladder->most);
    MW_TRY(try_subset(run, w, start, ladder));
    for (size_t size = SIZE_MAX; size != mw_lda_best_rung(ladder)->loss.size;) {
        const mw_lda_rung *best = mw_lda_best_rung(ladder);
        size = best->loss.size;
        memcpy(items, best->items, size * sizeof *items);
        MW_TRY(try_neighbours(run, w, items, size, ladder));
    }
    return MW_OK;
}

static mw_status search(mw_run *run, walker *w, mw_lda_list start, mw_lda_ladder *ladder)
{
    const mw_lda_selecting *job = w->job;
    const mw_lda_family family = family_of(&(walker){job});
    MW_TRY(mw_lda_new_ladder(run, job->most, ladder));
    return job->tries_all ? mw_lda_try_all(run, &family, ladder) : step_from(run, w, start, ladder);
}

mw_status mw_lda_select(mw_run *run, mw_lda_selecting job, int32_t favoured, mw_lda_ladder *ladder)
{
    void *state;
    MW_TRY(begin(run, &(walker){&job}, &state));
    walker *w = state;
    MW_TRY(search(run, w, (mw_lda_list){0}, ladder));
    const mw_lda_rung *best = mw_lda_best_rung(ladder);
    const mw_lda_list found = {best->loss.size, best->items};
    if (favoured == MW_MISSING_CODE || found.count == 0)
        return MW_OK;
    bool is_possible;
    MW_TRY(go_to(run, w, found, &is_possible));
    w->space.rows.n_rows = found.count;
    MW_TRY(mw_lda_favour(run, &w->space, w->products[found.count], favoured, &job.judge));
    return search(run, w, found, ladder);
}
