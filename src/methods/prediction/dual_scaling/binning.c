#include "methods/prediction/dual_scaling/binning.h"

#include "core/parallel.h"
#include "core/text.h"
#include "numeric/order.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { CELLS_PER_BLOCK = 65536 };

typedef struct bin_search {
    const mw_mixed_table *table;
    size_t n_rows, most_bins;
    const int32_t *rows;
    double *cuts; /* most_bins for each variable */
    size_t *n_cuts;
} bin_search;

static size_t end_of_ties(const mw_keyed *sorted, size_t count, size_t start)
{
    size_t end = start + 1;
    while (end < count && sorted[end].key == sorted[start].key)
        end++;
    return end;
}

/* Each bin takes an equal share of the values that are left, as nearly as ties allow. */
static size_t cut_evenly(const mw_keyed *sorted, size_t count, size_t n_bins, double *cuts)
{
    size_t n_distinct = 0, n_cuts = 0;
    for (size_t i = 0; i < count; i++)
        n_distinct += i == 0 || sorted[i].key != sorted[i - 1].key;
    for (size_t start = 0; n_distinct > 1 && n_cuts + 1 < n_bins;) {
        const size_t bins_left = n_bins - n_cuts;
        const double goal = (double)start + (double)(count - start) / (double)bins_left;
        size_t end = end_of_ties(sorted, count, start);
        for (n_distinct--; n_distinct >= bins_left; n_distinct--) {
            const size_t next = end_of_ties(sorted, count, end);
            if ((double)(end + next) / 2 > goal)
                break;
            end = next;
        }
        const double below = sorted[end - 1].key, middle = below / 2 + sorted[end].key / 2;
        cuts[n_cuts++] = middle < sorted[end].key ? middle : below;
        start = end;
    }
    return n_cuts;
}

static mw_status cut_variables(mw_run *run, void *argument, size_t begin, size_t end)
{
    const bin_search *search = argument;
    mw_keyed *values;
    MW_NEW_UNSET(run, values, 2 * search->n_rows);
    for (size_t j = begin; j < end; j++) {
        const mw_column *column = &search->table->columns[j];
        size_t count = 0;
        for (size_t i = 0; column->numbers && i < search->n_rows; i++) {
            values[count] = (mw_keyed){mw_number_at(column, (size_t)search->rows[i])};
            count += !isnan(values[count].key);
        }
        mw_sort_keyed(values, count, values + search->n_rows);
        search->n_cuts[j] =
            cut_evenly(values, count, search->most_bins, search->cuts + j * search->most_bins);
    }
    return MW_OK;
}

mw_status mw_choose_bins(mw_run *run, const mw_mixed_table *table,
                         const mw_dual_scaling_options *options, size_t n_rows, const int32_t *rows,
                         mw_binning *binning)
{
    const size_t n_variables = table->names.count, n_breaks = (size_t)options->breaks.count;
    bin_search search = {table, n_rows, (size_t)options->bins, rows};
    MW_NEW(run, search.cuts, n_variables * search.most_bins);
    MW_NEW(run, search.n_cuts, n_variables);
    if (n_breaks == 0)
        MW_TRY(mw_parallel_for(run, n_variables, CELLS_PER_BLOCK / n_rows + 1, cut_variables,
                               &search));
    *binning = (mw_binning){n_variables};
    MW_NEW(run, binning->first, n_variables + 1);
    for (size_t j = 0; j < n_variables; j++) {
        const mw_column *column = &table->columns[j];
        const size_t n_bins =
            column->numbers ? n_breaks + search.n_cuts[j] + 1 : column->levels.count;
        binning->first[j + 1] = binning->first[j] + (int32_t)(n_bins + MW_SPECIAL_CATEGORIES);
    }
    MW_NEW(run, binning->upper, mw_count_categories(binning));
    for (size_t j = 0; j < n_variables; j++)
        if (table->columns[j].numbers)
            memcpy(binning->upper + binning->first[j],
                   n_breaks > 0 ? options->breaks.value : search.cuts + j * search.most_bins,
                   (mw_count_bins(binning, j) - 1) * sizeof(double));
    return MW_OK;
}

typedef struct categorising {
    const mw_mixed_table *table;
    const mw_binning *binning;
    int32_t *cells;
} categorising;

static int32_t bin_of(double value, const double *upper, int32_t n_bins)
{
    int32_t bin = 0;
    for (int32_t b = 0; b + 1 < n_bins; b++)
        bin += value > upper[b];
    return isnan(value) ? n_bins : bin;
}

static int32_t level_of(int32_t code, int32_t n_levels)
{
    return code == MW_MISSING_CODE ? n_levels : code + (code == n_levels);
}

static mw_status categorise_rows(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const categorising *job = argument;
    const size_t n_variables = job->binning->n_variables;
    for (size_t j = 0; j < n_variables; j++) {
        const mw_column column = job->table->columns[j];
        const int32_t first = job->binning->first[j];
        const int32_t n_bins = (int32_t)mw_count_bins(job->binning, j);
        const double *upper = job->binning->upper + first;
        for (size_t i = begin; i < end; i++)
            job->cells[i * n_variables + j] =
                first + (column.numbers ? bin_of(mw_number_at(&column, i), upper, n_bins)
                                        : level_of(column.codes[i], n_bins));
    }
    return MW_OK;
}

mw_status mw_categorise(mw_run *run, const mw_mixed_table *table, const mw_binning *binning,
                        int32_t **cells)
{
    MW_NEW_UNSET(run, *cells, mw_times(table->n_rows, binning->n_variables));
    return mw_parallel_for(run, table->n_rows, CELLS_PER_BLOCK / binning->n_variables + 16,
                           categorise_rows, &(categorising){table, binning, *cells});
}

enum { SHOWN_DIGITS = 8, BIN_NAME_SIZE = 40 };

typedef struct naming {
    const mw_mixed_table *table;
    const mw_binning *binning;
    const char **text;
    char (*room)[BIN_NAME_SIZE]; /* for each category */
} naming;

/* Most data have few digits, which spares the slow printf. */
static char *write_end(char *to, double number)
{
    char exact[MW_NUMBER_TEXT_SIZE];
    if (mw_format_number(number, exact) <= SHOWN_DIGITS && fabs(number) >= 1e-3 &&
        !strchr(exact, 'e'))
        return stpcpy(to, exact);
    return to + sprintf(to, "%.*g", SHOWN_DIGITS, number);
}

static const char *name_bin(double least, double greatest, char room[BIN_NAME_SIZE])
{
    if (least > greatest)
        return "(empty)";
    char *end = write_end(room, least);
    if (least < greatest)
        write_end(stpcpy(end, " to "), greatest);
    return room;
}

static mw_status name_bins(mw_run *run, const naming *job, size_t j)
{
    const mw_column column = job->table->columns[j];
    const size_t first = (size_t)job->binning->first[j], n_bins = mw_count_bins(job->binning, j);
    double *least;
    MW_NEW_UNSET(run, least, 2 * (n_bins + 1));
    double *greatest = least + n_bins + 1;
    for (size_t b = 0; b <= n_bins; b++) {
        least[b] = INFINITY;
        greatest[b] = -INFINITY;
    }
    for (size_t i = 0; i < job->table->n_rows; i++) {
        const double value = mw_number_at(&column, i);
        const int32_t b = bin_of(value, job->binning->upper + first, (int32_t)n_bins);
        least[b] = MW_MIN(least[b], value);
        greatest[b] = MW_MAX(greatest[b], value);
    }
    for (size_t b = 0; b < n_bins; b++)
        job->text[first + b] = name_bin(least[b], greatest[b], job->room[first + b]);
    mw_release(run, least);
    return MW_OK;
}

static mw_status name_block(mw_run *run, void *argument, size_t begin, size_t end)
{
    const naming *job = argument;
    for (size_t j = begin; j < end; j++) {
        const mw_column *column = &job->table->columns[j];
        const char **text = job->text + job->binning->first[j];
        const size_t n_bins = mw_count_bins(job->binning, j);
        if (column->numbers)
            MW_TRY(name_bins(run, job, j));
        for (size_t b = 0; !column->numbers && b < n_bins; b++)
            text[b] = column->levels.text[b];
        text[n_bins] = "(missing)";
        text[n_bins + 1] = "(unseen)";
    }
    return MW_OK;
}

mw_status mw_name_categories(mw_run *run, const mw_mixed_table *table, const mw_binning *binning,
                             mw_labels *names)
{
    const size_t count = mw_count_categories(binning);
    naming job = {table, binning};
    MW_NEW_UNSET(run, job.text, count);
    MW_NEW_UNSET(run, job.room, count);
    *names = (mw_labels){count, job.text};
    return mw_parallel_for(run, binning->n_variables, CELLS_PER_BLOCK / table->n_rows + 1,
                           name_block, &job);
}
