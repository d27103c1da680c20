#include "methods/scaling/stress/scaling.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "numeric/groups.h"
#include "numeric/order.h"

#include <assert.h>
#include <string.h>

static const double ROUNDING = 1e-12;

/* The cell itself, and either its sorting or one start's distances and disparities. */
enum { BYTES_OF_CELL = 80 };

mw_status mw_check_object_count(mw_run *run, const char *source, size_t n)
{
    if (n < 3)
        return mw_fail(run, MW_BAD_DATA, "%s has only %zu object%s to map. Give 3 or more", source,
                       n, mw_plural(n));
    if (n > MW_MOST_SCALED_OBJECTS)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has %zu objects, and a map takes %d at most. Use a sample of them",
                       source, n, MW_MOST_SCALED_OBJECTS);
    return MW_OK;
}

mw_status mw_begin_cells(mw_run *run, mw_scaling *s, size_t most_cells)
{
    const size_t n = mw_count_objects(s);
    MW_TRY(mw_check_object_count(run, s->source, n));
    MW_TRY(mw_check_memory(run, BYTES_OF_CELL * (double)most_cells, "%s, with %zu objects,",
                           s->source, n));
    s->n_cells = 0;
    s->weights = NULL;
    MW_NEW_UNSET(run, s->members, most_cells * s->arity);
    MW_NEW_UNSET(run, s->proximities, most_cells);
    if (s->is_weighted)
        MW_NEW_UNSET(run, s->weights, most_cells);
    return MW_OK;
}

static mw_status refuse_parts(mw_run *run, const mw_scaling *s, int32_t *parent, size_t n_parts)
{
    const size_t n = mw_count_objects(s);
    size_t *size, smallest = (size_t)mw_find_root(parent, 0), n_named = 0;
    const char **names, *list;
    MW_NEW(run, size, n);
    MW_NEW(run, names, n);
    for (size_t i = 0; i < n; i++)
        size[mw_find_root(parent, (int32_t)i)]++;
    for (size_t i = 0; i < n; i++)
        if (size[i] > 0 && size[i] < size[smallest])
            smallest = i;
    for (size_t i = 0; i < n; i++)
        if ((size_t)mw_find_root(parent, (int32_t)i) == smallest)
            names[n_named++] = s->objects.labels.text[i];
    MW_TRY(mw_list_in_words(run, (mw_labels){n_named, names}, 5, &list));
    return mw_fail(run, MW_BAD_DATA,
                   "%s: the missing %s leave the objects in %zu disconnected parts, which cannot "
                   "be placed on one map: nothing links %.400s to the others. Add proximities "
                   "between the parts, or scale each by itself",
                   s->source, mw_cell_noun(s), n_parts, list);
}

static mw_status require_connection(mw_run *run, const mw_scaling *s)
{
    int32_t *parent;
    size_t n_parts = mw_count_objects(s);
    MW_NEW_UNSET(run, parent, n_parts);
    for (size_t i = 0; i < n_parts; i++)
        parent[i] = (int32_t)i;
    for (size_t cell = 0; cell < s->n_cells && n_parts > 1; cell++) {
        const uint16_t *members = s->members + cell * s->arity;
        for (size_t m = 1; m < s->arity; m++) {
            const int32_t a = mw_find_root(parent, members[0]),
                          b = mw_find_root(parent, members[m]);
            parent[a] = b;
            n_parts -= a != b;
        }
    }
    return n_parts > 1 ? refuse_parts(run, s, parent, n_parts) : MW_OK;
}

/* While the cells are sorted, `spare` is the sort's, and then holds them in their old order. */
typedef struct sorting {
    const mw_scaling *scaling;
    double sign, largest_weight;
    mw_keyed *order;
    struct unsorted_cell {
        double weight;
        uint16_t members[3];
    } * spare;
} sorting;

static_assert(sizeof(struct unsorted_cell) == sizeof(mw_keyed), "they share their room");

static mw_status list_keys(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const sorting *job = argument;
    for (size_t cell = begin; cell < end; cell++)
        job->order[cell] = (mw_keyed){job->sign * job->scaling->proximities[cell], cell};
    return MW_OK;
}

static mw_status put_cells_aside(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const sorting *job = argument;
    const mw_scaling *s = job->scaling;
    for (size_t cell = begin; cell < end; cell++) {
        job->spare[cell].weight = mw_cell_weight(s, cell);
        for (size_t m = 0; m < s->arity; m++)
            job->spare[cell].members[m] = s->members[cell * s->arity + m];
    }
    return MW_OK;
}

static mw_status put_cells_in_order(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const sorting *job = argument;
    const mw_scaling *s = job->scaling;
    for (size_t cell = begin; cell < end; cell++) {
        const struct unsorted_cell *old = &job->spare[job->order[cell].index];
        s->proximities[cell] = job->sign * job->order[cell].key;
        for (size_t m = 0; m < s->arity; m++)
            s->members[cell * s->arity + m] = old->members[m];
        if (s->weights)
            s->weights[cell] = MW_MAX(old->weight / job->largest_weight, 1e-100);
    }
    return MW_OK;
}

static mw_status sort_cells(mw_run *run, const mw_scaling *s)
{
    const size_t mark = mw_mark(run), count = s->n_cells;
    sorting job = {.scaling = s, .sign = s->kind == MW_SIMILARITY ? -1 : 1};
    for (size_t cell = 0; s->weights && cell < count; cell++)
        job.largest_weight = MW_MAX(job.largest_weight, s->weights[cell]);
    MW_NEW_UNSET(run, job.order, count);
    MW_NEW_UNSET(run, job.spare, count);
    MW_TRY(mw_parallel_for(run, count, MW_CELL_BLOCK, list_keys, &job));
    MW_TRY(mw_sort_keyed_in_parallel(run, job.order, count, (mw_keyed *)job.spare));
    MW_TRY(mw_parallel_for(run, count, MW_CELL_BLOCK, put_cells_aside, &job));
    MW_TRY(mw_parallel_for(run, count, MW_CELL_BLOCK, put_cells_in_order, &job));
    mw_rewind(run, mark);
    return MW_OK;
}

static mw_status find_ties(mw_run *run, mw_scaling *s)
{
    const double *proximities = s->proximities, slack = s->is_computed ? ROUNDING : 0;
    MW_NEW_UNSET(run, s->ties, s->n_cells / 2);
    s->n_ties = 0;
    for (size_t begin = 0, end = 1; begin < s->n_cells; begin = end++) {
        while (end < s->n_cells &&
               fabs(proximities[end] - proximities[begin]) <= slack * fabs(proximities[begin]))
            end++;
        if (end - begin > 1)
            s->ties[s->n_ties++] = (mw_tie){begin, end};
    }
    return MW_OK;
}

mw_status mw_rank_cells(mw_run *run, mw_scaling *s)
{
    MW_TRY(require_connection(run, s));
    MW_TRY(sort_cells(run, s));
    MW_TRY(find_ties(run, s));
    const double first = s->proximities[0], last = s->proximities[s->n_cells - 1];
    s->origin = s->level == MW_RATIO ? s->identity : first;
    s->span = last - s->origin;
    const bool are_equal = s->n_cells == 1 || mw_tie_at(s, 0, &(size_t){0}).end == s->n_cells;
    if (s->level == MW_RATIO ? s->span == 0 : are_equal)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: all %s have the same proximity, %g, so there is nothing to map. Check "
                       "that the right columns were read",
                       s->source, mw_cell_noun(s), first);
    if (!isfinite(s->span))
        return mw_fail(run, MW_BAD_DATA,
                       "%s: the proximities leave the range of numbers. Rescale them", s->source);
    return MW_OK;
}

mw_status mw_rank_pairs(mw_run *run, mw_scaling *s, const double *proximities,
                        const double *weights)
{
    const size_t n = mw_count_objects(s);
    s->arity = 2;
    s->is_weighted = weights != NULL;
    MW_TRY(mw_begin_cells(run, s, n * (n - 1) / 2));
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++)
            mw_add_cell(s, (size_t[3]){j, i}, proximities[i * n + j],
                        weights ? weights[i * n + j] : 1);
    return mw_rank_cells(run, s);
}

mw_status mw_thin_cells(mw_run *run, const mw_scaling *s, size_t step, mw_scaling *sample)
{
    const double golden_ratio = 1.618033988749895;
    const size_t count = s->n_cells / step;
    *sample = *s;
    MW_TRY(mw_begin_cells(run, sample, count));
    for (size_t at = 0; at < count; at++) {
        /* An even step could fall in with the order of the objects within a tie. */
        const size_t cell = at * step + (size_t)((double)(at * step) * golden_ratio) % step;
        size_t members[3] = {0};
        for (size_t m = 0; m < s->arity; m++)
            members[m] = s->members[cell * s->arity + m];
        mw_add_cell(sample, members, s->proximities[cell], mw_cell_weight(s, cell));
    }
    return find_ties(run, sample);
}

mw_tie mw_tie_at(const mw_scaling *s, size_t cell, size_t *next_tie)
{
    while (*next_tie < s->n_ties && s->ties[*next_tie].end <= cell)
        ++*next_tie;
    const bool is_tied = *next_tie < s->n_ties && s->ties[*next_tie].begin <= cell;
    return is_tied ? s->ties[*next_tie] : (mw_tie){cell, cell + 1};
}
