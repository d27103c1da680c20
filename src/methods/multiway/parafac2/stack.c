#include "methods/multiway/parafac2/stack.h"

#include "core/parallel.h"
#include "core/result.h"
#include "methods/multiway/parafac2/compress.h"

#include <math.h>
#include <string.h>

enum { CELLS_PER_BLOCK = 1 << 16 };

typedef struct counting {
    mw_matrix rows;
    size_t *n_missing;
} counting;

static mw_status count_missing_in_rows(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const counting *job = argument;
    for (size_t i = begin; i < end; i++) {
        size_t count = 0;
        for (size_t j = 0; j < job->rows.n_columns; j++)
            count += isnan(mw_row(job->rows, i)[j]) != 0;
        job->n_missing[i] = count;
    }
    return MW_OK;
}

/* For each row of the array. */
static mw_status count_missing(mw_run *run, const mw_tensor *tensor, size_t n_columns,
                               size_t **n_missing)
{
    const mw_matrix rows = mw_matrix_view(tensor->values, tensor->n_cells / n_columns, n_columns);
    MW_NEW(run, *n_missing, rows.n_rows);
    if (tensor->n_missing == 0)
        return MW_OK;
    return mw_parallel_for(run, rows.n_rows, 1 + CELLS_PER_BLOCK / n_columns, count_missing_in_rows,
                           &(counting){rows, *n_missing});
}

/* Keeps the rows that have a value, and the combinations of groups that have such a row. */
static mw_status find_rows(mw_run *run, const size_t *n_missing, mw_stack *stack)
{
    const mw_tensor *tensor = &stack->grouped->array.tensor;
    mw_slices *slices = &stack->slices;
    mw_side *groups = &slices->groups;
    const size_t n_columns = slices->columns.count, height = tensor->extent[groups->n_modes];
    size_t n_rows = 0, n_slices = 0;
    MW_NEW_UNSET(run, stack->place, tensor->n_cells / n_columns);
    const size_t *first = stack->grouped->array.first_row;
    MW_NEW(run, slices->first_row, groups->count + 1);
    for (size_t s = 0; s < groups->count; s++) {
        const size_t end = first ? first[s + 1] : (s + 1) * height;
        for (size_t place = first ? first[s] : s * height; place < end; place++) {
            if (n_missing[place] < n_columns) {
                stack->place[n_rows++] = place;
                slices->n_missing += n_missing[place];
            }
        }
        if (n_rows == slices->first_row[n_slices])
            continue;
        for (int g = 0; g < groups->n_modes; g++)
            groups->level[g][n_slices] = groups->level[g][s];
        slices->first_row[++n_slices] = n_rows;
    }
    groups->count = n_slices;
    slices->rows = mw_matrix_view(NULL, n_rows, n_columns);
    if (stack->grouped->array.own_values && !stack->grouped->holds_covariances)
        slices->rows.values = stack->grouped->array.own_values;
    else
        MW_NEW_UNSET(run, slices->rows.values, n_rows * n_columns);
    return MW_OK;
}

static mw_status name_slices(mw_run *run, mw_stack *stack)
{
    const mw_mode *modes = stack->grouped->array.tensor.modes;
    const mw_side *groups = &stack->slices.groups;
    const char **labels;
    MW_NEW(run, labels, groups->count);
    for (size_t s = 0; s < groups->count; s++) {
        labels[s] = modes[0].labels.text[groups->level[0][s]];
        if (groups->n_modes > 1)
            MW_TRY(mw_format(run, &labels[s], "%s / %s", labels[s],
                             modes[1].labels.text[groups->level[1][s]]));
    }
    stack->slice_labels = (mw_labels){groups->count, labels};
    return MW_OK;
}

static mw_status require_rows(mw_run *run, const mw_stack *stack, size_t rank)
{
    const mw_slices *slices = &stack->slices;
    if (rank > slices->columns.count)
        return mw_fail(
            run, MW_BAD_DATA,
            "the data cannot support --rank %zu: they have only %zu variable%s. Lower the rank.",
            rank, slices->columns.count, mw_plural(slices->columns.count));
    for (size_t s = 0; s < slices->groups.count; s++) {
        const size_t n_rows = slices->first_row[s + 1] - slices->first_row[s];
        if (n_rows < rank)
            return mw_fail(
                run, MW_BAD_DATA, "the group \"%s\" has %zu row%s, fewer than the rank of %zu. %s",
                stack->slice_labels.text[s], n_rows, mw_plural(n_rows), rank,
                run->fitted ? "Leave it out with --where."
                            : "Lower --rank, merge it with another, or drop it with --exclude.");
    }
    return MW_OK;
}

typedef struct copying {
    const mw_stack *stack;
    const size_t *first_missing; /* of each slice, in the list of them all */
} copying;

/* Rows that overlay the array stay within their own slice of it, so that threads do not meet. */
static double *room_for_slice(const mw_stack *stack, size_t slice)
{
    const mw_slices *slices = &stack->slices;
    const size_t first = slices->first_row[slice];
    const bool overlays = slices->rows.values == stack->grouped->array.tensor.values;
    return mw_row(slices->rows, overlays ? stack->place[first] : first);
}

static mw_status copy_slices(mw_run *run, void *argument, size_t begin, size_t end,
                             double *means_ss)
{
    const copying *job = argument;
    const mw_stack *stack = job->stack;
    const mw_slices *slices = &stack->slices;
    const size_t n_columns = slices->columns.count;
    const double scale = 1 / stack->unit;
    double *sums, *gaps;
    MW_NEW(run, sums, n_columns);
    MW_NEW(run, gaps, n_columns);
    for (size_t s = begin; s < end; s++) {
        size_t *missing = slices->missing + job->first_missing[s];
        const bool has_gaps = job->first_missing[s + 1] > job->first_missing[s];
        double *to = room_for_slice(stack, s);
        for (size_t i = slices->first_row[s]; i < slices->first_row[s + 1]; i++, to += n_columns) {
            const double *from = stack->grouped->array.tensor.values + stack->place[i] * n_columns;
            for (size_t j = 0; j < n_columns; j++)
                to[j] = from[j] * scale;
            for (size_t j = 0; has_gaps && j < n_columns; j++)
                if (isnan(to[j])) {
                    *missing++ = i * n_columns + j;
                    to[j] = 0;
                    gaps[j]++;
                }
            for (size_t j = 0; j < n_columns; j++)
                sums[j] += to[j];
        }
        const double n_rows = (double)(slices->first_row[s + 1] - slices->first_row[s]);
        for (size_t j = 0; j < n_columns; j++) {
            *means_ss += pow(sums[j] * stack->unit, 2) / fmax(n_rows - gaps[j], 1);
            sums[j] = gaps[j] = 0;
        }
    }
    return MW_OK;
}

static mw_status copy_rows(mw_run *run, const size_t *n_missing, mw_stack *stack)
{
    mw_slices *slices = &stack->slices;
    const size_t n_slices = slices->groups.count, n_columns = slices->columns.count;
    size_t *first_missing;
    MW_NEW(run, first_missing, n_slices + 1);
    MW_NEW_UNSET(run, slices->missing, slices->n_missing);
    for (size_t s = 0; s < n_slices; s++) {
        first_missing[s + 1] = first_missing[s];
        for (size_t i = slices->first_row[s]; i < slices->first_row[s + 1]; i++)
            first_missing[s + 1] += n_missing[stack->place[i]];
    }
    const size_t block = 1 + CELLS_PER_BLOCK * n_slices / (slices->rows.n_rows * n_columns);
    MW_TRY(mw_parallel_sum(run, n_slices, block, copy_slices, &(copying){stack, first_missing}, 1,
                           &stack->means_ss));
    for (size_t s = 0; s < n_slices; s++) {
        const mw_matrix slice = mw_slice_of(slices, slices->rows, s);
        if (slice.values != room_for_slice(stack, s))
            memmove(slice.values, room_for_slice(stack, s),
                    slice.n_rows * n_columns * sizeof(double));
    }
    return MW_OK;
}

static mw_status take_roots(mw_run *run, mw_stack *stack)
{
    const mw_slices *slices = &stack->slices;
    const size_t size = slices->columns.count, n_cells = slices->rows.n_rows * size;
    if (slices->n_missing > 0 || slices->rows.n_rows != slices->groups.count * size)
        return mw_fail(run, MW_BAD_DATA,
                       "the covariance matrices have missing cells. Complete them, or give the raw "
                       "data, which may have gaps.");
    double lost = 0;
    for (size_t s = 0; s < slices->groups.count; s++) {
        const double *given = stack->grouped->array.tensor.values + stack->place[s * size] * size;
        mw_matrix covariances;
        double negative;
        MW_TRY(mw_scratch_copy(run, mw_matrix_view(given, size, size), &covariances));
        MW_TRY(mw_root_by_eigenvalues(run, covariances, mw_slice_of(slices, slices->rows, s),
                                      &negative));
        mw_release(run, covariances.values);
        lost -= negative;
    }
    const double trace = mw_dot(slices->rows.values, slices->rows.values, n_cells);
    stack->unit = sqrt(trace);
    for (size_t i = 0; i < n_cells; i++)
        slices->rows.values[i] /= stack->unit;
    if (lost < 1e-3 * trace)
        return MW_OK;
    return mw_warn(run,
                   "The matrices are not quite covariances: their negative eigenvalues come to "
                   "%.1f%% of the positive ones. These were set to zero for fitting.",
                   100 * lost / trace);
}

mw_status mw_stack_slices(mw_run *run, const mw_grouped_array *grouped, size_t rank,
                          mw_stack *stack)
{
    const mw_tensor *tensor = &grouped->array.tensor;
    const int first = grouped->n_groupings + 1;
    if (!(grouped->array.total_ss > 0 && isfinite(grouped->array.total_ss)))
        return mw_fail(
            run, MW_BAD_DATA,
            "the cells are all zero, all missing or too large to square. Check the values.");
    *stack = (mw_stack){
        .grouped = grouped, .slices.observed_ss = 1, .unit = sqrt(grouped->array.total_ss)};
    MW_TRY(mw_cross_side(run, 0, grouped->n_groupings, tensor->extent, &stack->slices.groups));
    MW_TRY(mw_cross_side(run, first, tensor->n_modes - first, tensor->extent + first,
                         &stack->slices.columns));
    size_t *n_missing;
    MW_TRY(count_missing(run, tensor, stack->slices.columns.count, &n_missing));
    MW_TRY(find_rows(run, n_missing, stack));
    MW_TRY(name_slices(run, stack));
    MW_TRY(require_rows(run, stack, rank));
    return grouped->holds_covariances ? take_roots(run, stack) : copy_rows(run, n_missing, stack);
}
