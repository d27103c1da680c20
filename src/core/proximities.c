#include "core/memory.h"
#include "core/parallel.h"
#include "core/proximity_forms.h"
#include "core/result.h"

#include <math.h>

enum { CELLS_PER_BLOCK = 1 << 18 };

static const double ROUNDING = 1e-9;

static mw_status blank_cells(mw_run *run, void *values, size_t begin, size_t end)
{
    (void)run;
    for (size_t cell = begin; cell < end; cell++)
        ((double *)values)[cell] = NAN;
    return MW_OK;
}

mw_status mw_allocate_proximities(mw_run *run, const mw_data *data, mw_proximities *p)
{
    if (p->sources.labels.count == 0) {
        p->sources.name = "source";
        MW_TRY(mw_numbered_labels(run, "", 1, &p->sources.labels));
    }
    p->n_objects = p->objects.labels.count;
    p->n_sources = p->sources.labels.count;
    const size_t n_cells = mw_times(p->n_sources, mw_times(p->n_objects, p->n_objects));
    MW_TRY(mw_check_memory(run, sizeof(double) * (double)n_cells, "%s, with %zu objects,",
                           mw_source_name(data), p->n_objects));
    MW_NEW_UNSET(run, p->values, n_cells);
    return mw_parallel_for(run, n_cells, CELLS_PER_BLOCK, blank_cells, p->values);
}

/* Whether no pair is given in both directions. */
static bool is_one_sided(const double *matrix, size_t n)
{
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++)
            if (!isnan(MW_AT(matrix, n, i, j)) && !isnan(MW_AT(matrix, n, j, i)))
                return false;
    return true;
}

static bool is_complete(const double *matrix, size_t n)
{
    size_t n_missing = 0;
    for (size_t cell = 0; cell < n * n; cell++)
        n_missing += isnan(matrix[cell]) != 0;
    return n_missing == 0;
}

static bool has_largest_diagonal(const double *matrix, size_t n, bool in_columns_too)
{
    for (size_t i = 0; i < n; i++) {
        const double own = MW_AT(matrix, n, i, i), bound = own + ROUNDING * fabs(own);
        if (isnan(own))
            return false;
        for (size_t j = 0; j < n; j++)
            if (MW_AT(matrix, n, i, j) > bound ||
                (in_columns_too && MW_AT(matrix, n, j, i) > bound))
                return false;
    }
    return true;
}

bool mw_has_false_diagonal(const double *matrix, size_t n)
{
    size_t n_given = 0, n_like_first = 0;
    for (size_t i = 0; i < n; i++) {
        n_given += !isnan(MW_AT(matrix, n, i, i));
        n_like_first += MW_AT(matrix, n, i, i) == matrix[0];
    }
    return n_given > 0 && n_like_first < n_given && is_one_sided(matrix, n) &&
           !has_largest_diagonal(matrix, n, true);
}

static mw_status name_pair(mw_run *run, const mw_proximities *p, size_t source, size_t i, size_t j,
                           const char **name)
{
    MW_TRY(mw_format(run, name, "\"%.80s\" and \"%.80s\"", p->objects.labels.text[i],
                     p->objects.labels.text[j]));
    return p->n_sources == 1
               ? MW_OK
               : mw_format(run, name, "%s in \"%.80s\"", *name, p->sources.labels.text[source]);
}

/* Completes one source's pairs from their other direction, and counts those that stay missing. */
static mw_status settle_pairs(mw_run *run, const mw_data *data, const mw_proximity_rules *rules,
                              size_t source, const mw_proximities *p, double *n_missing)
{
    const size_t n = p->n_objects;
    double *matrix = p->values + source * n * n;
    /* A table of flows often leaves out its zeros, even if they fill a triangle. */
    const bool blanks_are_zero = rules->takes_asymmetry && run->common->absent == MW_ABSENT_ZERO;
    const bool mirrors = !rules->takes_asymmetry || rules->symmetrise ||
                         (!blanks_are_zero && is_one_sided(matrix, n));
    const char *pair = NULL;
    if (!mirrors && is_complete(matrix, n))
        return MW_OK;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < i; j++) {
            double *lower = &MW_AT(matrix, n, i, j), *upper = &MW_AT(matrix, n, j, i);
            const double a = isnan(*lower) ? *upper : *lower, b = isnan(*upper) ? *lower : *upper;
            if (mirrors && !rules->symmetrise &&
                fabs(a - b) > ROUNDING * (fabs(a) + fabs(b) + ROUNDING)) {
                MW_TRY(name_pair(run, p, source, i, j, &pair));
                return mw_fail(run, MW_BAD_DATA,
                               "%s is asymmetric: %s have %g one way and %g the other. Average the "
                               "two with --symmetrise, or choose a method for asymmetric data",
                               mw_source_name(data), pair, a, b);
            }
            if (mirrors)
                *lower = *upper = a == b ? a : a / 2 + b / 2;
            if (blanks_are_zero) {
                *lower = isnan(*lower) ? 0 : *lower;
                *upper = isnan(*upper) ? 0 : *upper;
            }
            if (!isnan(*lower) && !isnan(*upper))
                continue;
            *n_missing += (isnan(*lower) != 0) + (isnan(*upper) != 0);
            if (!mw_handles_missing(run)) {
                MW_TRY(name_pair(run, p, source, i, j, &pair));
                return mw_fail(run, MW_BAD_DATA,
                               "%s: the proximity of %s is missing, and this method needs complete "
                               "data. Fill it in, or leave one of them out",
                               mw_source_name(data), pair);
            }
        }
    }
    return mw_poll(run);
}

typedef struct settling {
    const mw_data *data;
    const mw_proximity_rules *rules;
    const mw_proximities *p;
} settling;

static mw_status settle_sources(mw_run *run, void *argument, size_t begin, size_t end,
                                double *n_missing)
{
    const settling *job = argument;
    const size_t n = job->p->n_objects;
    for (size_t s = begin; s < end; s++) {
        if (mw_has_false_diagonal(job->p->values + s * n * n, n))
            return mw_fail(
                run, MW_BAD_DATA,
                "%s is a triangle whose diagonal is neither constant nor each row's largest "
                "value, so it may be none. Label both the rows and the columns with their "
                "objects, or give the square matrix",
                mw_source_name(job->data));
        MW_TRY(settle_pairs(run, job->data, job->rules, s, job->p, n_missing));
    }
    return MW_OK;
}

static mw_status settle_kind(mw_run *run, const mw_data *data, const mw_proximity_rules *rules,
                             mw_proximities *p)
{
    const size_t n = p->n_objects;
    p->kind = run->common->proximity;
    bool is_similarity = p->kind == MW_PROXIMITY_UNSAID, has_nonzero_diagonal = false;
    for (size_t s = 0; s < p->n_sources && is_similarity; s++)
        is_similarity = has_largest_diagonal(p->values + s * n * n, n, false);
    for (size_t i = 0; i < n; i++)
        has_nonzero_diagonal |= MW_AT(p->values, n, i, i) != 0.0;
    if (is_similarity && has_nonzero_diagonal) {
        p->kind = MW_SIMILARITY;
        return mw_record_option(run, (mw_value){"proximity", MW_VALUE_TEXT, .text = "similarity"});
    }
    if (p->kind != MW_PROXIMITY_UNSAID || rules->needs_no_kind)
        return MW_OK;
    return mw_fail(
        run, MW_BAD_DATA,
        "%s does not show whether large values mean alike or unlike, since its diagonal is "
        "absent or not each row's largest value. Say which with --proximity similarity or "
        "--proximity dissimilarity",
        mw_source_name(data));
}

typedef struct stacking {
    const double *values;
    bool sources_last;
    const mw_proximities *p;
} stacking;

static mw_status copy_pairs(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const stacking *job = argument;
    const size_t n_sources = job->p->n_sources, n_pairs = job->p->n_objects * job->p->n_objects;
    for (size_t s = 0; s < n_sources; s++)
        for (size_t pair = begin; pair < end; pair++)
            job->p->values[s * n_pairs + pair] =
                job->values[job->sources_last ? pair * n_sources + s : s * n_pairs + pair];
    return MW_OK;
}

/* Two of the three modes have the same extent: the first two, or else the last two. */
static mw_status read_stacked_array(mw_run *run, const mw_data *data, mw_proximities *p)
{
    mw_tensor x;
    MW_TRY(mw_read_tensor(
        run, data, &(mw_tensor_rules){.min_modes = 3, .max_modes = 3, .keeps_missing = true}, &x));
    const bool sources_last = x.extent[0] == x.extent[1];
    if (!sources_last && x.extent[1] != x.extent[2])
        return mw_fail(
            run, MW_BAD_DATA,
            "%s is %zu x %zu x %zu, which is no stack of square matrices. Put the objects "
            "in its first two modes",
            mw_source_name(data), x.extent[0], x.extent[1], x.extent[2]);
    p->objects = x.modes[sources_last ? 0 : 1];
    p->sources = x.modes[sources_last ? 2 : 0];
    MW_TRY(mw_allocate_proximities(run, data, p));
    return mw_parallel_for(run, p->n_objects * p->n_objects, 1 + CELLS_PER_BLOCK / p->n_sources,
                           copy_pairs, &(stacking){x.values, sources_last, p});
}

static mw_status read_as_given(mw_run *run, const mw_data *data, const mw_proximity_rules *rules,
                               mw_proximities *p)
{
    bool lists_pairs = false;
    MW_TRY(mw_lists_pairs(run, data, &lists_pairs));
    if (lists_pairs)
        return mw_read_pair_list(run, data, p);
    if (data->kind == MW_ARRAY && data->array.n_modes > 2)
        return read_stacked_array(run, data, p);
    return mw_read_square(run, data, rules, p);
}

mw_status mw_read_proximities(mw_run *run, const mw_data *data, const mw_proximity_rules *rules,
                              mw_proximities *proximities)
{
    static const mw_proximity_rules usual;
    mw_proximities *p = proximities;
    rules = rules ? rules : &usual;
    *p = (mw_proximities){0};
    MW_TRY(read_as_given(run, data, rules, p));
    if (p->n_objects < 2)
        return mw_fail(run, MW_BAD_DATA, "%s has only one object, so there are no proximities",
                       mw_source_name(data));
    if (p->n_sources > 1 && !rules->takes_stack)
        return mw_fail(run, MW_BAD_DATA,
                       "%s holds %zu matrices, and this method takes one. Choose it with --where "
                       "'%.80s=%.80s'",
                       mw_source_name(data), p->n_sources, p->sources.name,
                       p->sources.labels.text[0]);
    double n_missing = 0;
    MW_TRY(mw_parallel_sum(run, p->n_sources, 1 + CELLS_PER_BLOCK / (p->n_objects * p->n_objects),
                           settle_sources, &(settling){data, rules, p}, 1, &n_missing));
    p->n_missing = (size_t)n_missing;
    return settle_kind(run, data, rules, p);
}
