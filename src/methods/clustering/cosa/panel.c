#include "methods/clustering/cosa/panel.h"

#include "core/memory.h"
#include "core/parallel.h"

#include <math.h>
#include <string.h>

enum { MOST_OBJECTS = 20000, MOST_BLOCKS = 32 };

static mw_status check_objects(mw_run *run, const mw_data *data, const mw_tensor *tensor)
{
    const size_t n = tensor->extent[0], n_cells = tensor->n_cells / n;
    if (n < 2 || n > MOST_OBJECTS)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has %zu object%s, and cosa takes 2 to %d. Name the objects first in "
                       "--modes, or choose some with --where",
                       mw_source_name(data), n, mw_plural(n), MOST_OBJECTS);
    for (size_t i = 0; i < n; i++) {
        size_t cell = 0;
        while (cell < n_cells && isnan(tensor->values[i * n_cells + cell]))
            cell++;
        if (cell == n_cells)
            return mw_fail(run, MW_BAD_DATA, "%s: \"%.100s\" has no values. Remove that object",
                           mw_source_name(data), tensor->modes[0].labels.text[i]);
    }
    const double count = (double)n;
    return mw_check_memory(run, 9 * count * count + 8 * (sqrt(count) + 5) * (double)tensor->n_cells,
                           "clustering %zu objects", n);
}

static mw_status add_pairs(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    for (size_t s = begin; s < end; s++) {
        for (size_t t = 0; t < s; t++)
            MW_DISPATCH(run, mw_add_dissimilarities)(argument, s, t, 1, sums);
        MW_TRY(mw_poll(run));
    }
    return MW_OK;
}

/* Over the pairs that have both values; the panel's `typical` must still be zero. */
static mw_status find_mean_dissimilarities(mw_run *run, mw_cosa_panel *panel, double *means)
{
    const size_t n = panel->n_objects;
    MW_TRY(mw_parallel_sum(run, n, 16 + n / MOST_BLOCKS, add_pairs, panel, panel->n_cells, means));
    for (size_t cell = 0; cell < panel->n_cells; cell++) {
        double count = 0;
        for (size_t i = 0; i < n; i++)
            count += !isnan(panel->values[i * panel->n_cells + cell]);
        means[cell] /= MW_MAX(1, count * (count - 1) / 2);
    }
    return MW_OK;
}

/* 0 if there are none. */
static double mean_of_positive(const double *values, size_t count)
{
    double sum = 0, n_positive = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i];
        n_positive += values[i] > 0;
    }
    return sum / MW_MAX(1, n_positive);
}

static double unit_of_cell(const mw_cosa_panel *panel, mw_cosa_scale scale, const double *means,
                           size_t cell)
{
    if (scale == MW_COSA_SCALE_VARIABLES)
        return mean_of_positive(means + cell - cell % panel->n_occasions, panel->n_occasions);
    return scale == MW_COSA_SCALE_CELLS ? means[cell] : 1;
}

/* A power of two, which changes no digit, that keeps the squares of any values in range. */
static double first_factor(const mw_tensor *tensor)
{
    double largest = 0x1p-1000;
    for (size_t i = 0; i < tensor->n_cells; i++)
        largest = fmax(largest, fabs(tensor->values[i]));
    return ldexp(1, -ilogb(largest));
}

static mw_status fill_constant_cells(mw_run *run, const mw_data *data, size_t n_cells,
                                     double *typical)
{
    const double average = mean_of_positive(typical, n_cells);
    size_t n_constant = 0;
    for (size_t cell = 0; cell < n_cells; cell++)
        if (typical[cell] == 0) {
            typical[cell] = average;
            n_constant++;
        }
    if (n_constant == n_cells)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: the objects do not differ on any variable, so there is nothing to "
                       "cluster. Check --modes and --value",
                       mw_source_name(data));
    if (!isfinite(average))
        return mw_fail(run, MW_BAD_DATA, "%s: the dissimilarities overflow. Use --scale variable",
                       mw_source_name(data));
    if (n_constant == 0)
        return MW_OK;
    return mw_warn(run,
                   "The objects do not differ in %zu of the %zu combinations of variable and "
                   "occasion, which were treated as noise.",
                   n_constant, n_cells);
}

mw_status mw_scale_panel(mw_run *run, const mw_data *data, const mw_tensor *tensor,
                         const mw_cosa_options *options, mw_cosa_panel *panel)
{
    const size_t n = tensor->extent[0], n_cells = tensor->extent[1] * tensor->extent[2];
    double *values, *typical, *means;
    mw_drawn all;
    MW_TRY(check_objects(run, data, tensor));
    MW_NEW_UNSET(run, values, tensor->n_cells);
    MW_NEW(run, typical, n_cells);
    MW_NEW(run, means, n_cells);
    MW_TRY(mw_list_drawn(run, NULL, n, &all));
    *panel = (mw_cosa_panel){
        n,      tensor->extent[1], tensor->extent[2], n_cells,
        values, typical,           all.mass,          options->dissimilarity == MW_COSA_SQUARED};
    const double factor = options->scale == MW_COSA_SCALE_NOTHING ? 1 : first_factor(tensor);
    for (size_t i = 0; i < tensor->n_cells; i++)
        values[i] = tensor->values[i] * factor;
    MW_TRY(find_mean_dissimilarities(run, panel, means));
    for (size_t cell = 0; cell < n_cells; cell++) {
        const bool varies = means[cell] > 0;
        const double unit = varies ? unit_of_cell(panel, options->scale, means, cell) : NAN;
        const double divisor = panel->is_squared ? sqrt(unit) : unit;
        typical[cell] = varies ? means[cell] / unit : 0;
        for (size_t i = 0; i < n; i++)
            values[i * n_cells + cell] /= divisor;
    }
    return fill_constant_cells(run, data, n_cells, typical);
}

mw_status mw_draw_panel(mw_run *run, const mw_cosa_panel *whole, const mw_drawn *drawn,
                        mw_cosa_panel *panel)
{
    const size_t n_cells = whole->n_cells;
    double *values;
    MW_NEW_UNSET(run, values, drawn->count * n_cells);
    for (size_t i = 0; i < drawn->count; i++)
        memcpy(values + i * n_cells, whole->values + drawn->object[i] * n_cells,
               n_cells * sizeof *values);
    *panel = *whole;
    panel->n_objects = drawn->count;
    panel->values = values;
    panel->mass = drawn->mass;
    return MW_OK;
}

static bool are_twins(const mw_cosa_panel *panel, size_t s, size_t t)
{
    const double *a = panel->values + s * panel->n_cells, *b = panel->values + t * panel->n_cells;
    for (size_t cell = 0; cell < panel->n_cells; cell++)
        if (a[cell] != b[cell] && !(isnan(a[cell]) && isnan(b[cell])))
            return false;
    return true;
}

size_t mw_count_distinct_objects(const mw_cosa_panel *panel)
{
    size_t count = 0;
    for (size_t s = 0; s < panel->n_objects; s++) {
        size_t t = 0;
        while (!are_twins(panel, s, t))
            t++;
        count += t == s;
    }
    return count;
}
