#include "methods/multiway/tsom/answers.h"

#include "core/parallel.h"

#include <math.h>

/* Blocks hold few enough members to be read from the cache a column at a time. */
enum { CELLS_PER_BLOCK = 1 << 15, LEAST_BLOCK = 64 };

/* Far beyond any fitted answer, but a new one could overflow single precision. */
static const double MOST_DEVIATIONS = 1e6;

/* Of the deviations from a centre, in some unit. */
typedef struct moments {
    double count, sum, absolute_sum, squared_sum;
} moments;

typedef struct pass {
    const mw_column *cells;
    mw_tsom_cube shape;
    size_t n_cells;
    mw_tsom_scaling by_item;
    bool *member_answered;
} pass;

static pass begin_pass(const mw_tsom_survey *survey)
{
    pass job = {.cells = survey->cells, .shape = {.n_planes = 1, .n_modes = survey->n_modes}};
    for (int mode = 0; mode < survey->n_modes; mode++)
        job.shape.extent[mode] = survey->modes[mode].labels.count;
    job.n_cells = mw_tsom_cells_after(&job.shape, MW_TSOM_MEMBERS);
    return job;
}

static size_t item_of(const pass *job, size_t cell)
{
    return mw_tsom_level_of_cell(&job->shape, MW_TSOM_ITEMS, cell);
}

static size_t block_size(const pass *job)
{
    return MW_MAX(CELLS_PER_BLOCK / job->n_cells, (size_t)LEAST_BLOCK);
}

static void add_column(mw_column column, size_t begin, size_t end, double centre, double unit,
                       moments *total)
{
    size_t count = 0;
    double sum = 0.0, absolute_sum = 0.0, squared_sum = 0.0;
    for (size_t i = begin; i < end; i++) {
        const double value = mw_number_at(&column, i);
        if (isnan(value))
            continue;
        const double z = (value - centre) / unit;
        count++;
        sum += z;
        absolute_sum += fabs(z);
        squared_sum += z * z;
    }
    *total = (moments){total->count + (double)count, total->sum + sum,
                       total->absolute_sum + absolute_sum, total->squared_sum + squared_sum};
}

static mw_status add_moments(mw_run *run, void *argument, size_t begin, size_t end, double *sums)
{
    (void)run;
    const pass *job = argument;
    for (size_t cell = 0; cell < job->n_cells; cell++) {
        const size_t item = item_of(job, cell);
        if (job->by_item.sds[item] > 0.0)
            add_column(job->cells[cell], begin, end, job->by_item.means[item],
                       job->by_item.sds[item], (moments *)sums + item);
    }
    return MW_OK;
}

static mw_status measure(mw_run *run, pass *job, moments *by_item)
{
    const size_t n_sums = job->shape.extent[MW_TSOM_ITEMS] * (sizeof *by_item / sizeof(double));
    return mw_parallel_sum(run, job->shape.extent[MW_TSOM_MEMBERS], block_size(job), add_moments,
                           job, n_sums, (double *)by_item);
}

static void take_any_answers(const pass *job, double *by_item)
{
    for (size_t cell = 0; cell < job->n_cells; cell++)
        for (size_t i = 0; i < job->shape.extent[MW_TSOM_MEMBERS]; i++)
            if (!isnan(mw_number_at(&job->cells[cell], i))) {
                by_item[item_of(job, cell)] = mw_number_at(&job->cells[cell], i);
                break;
            }
}

/* Deviations from one of an item's own answers are exactly 0 if it is constant. Their mean size is
 * then the unit of a second pass, in which no square can overflow. */
mw_status mw_tsom_measure_items(mw_run *run, const mw_tsom_survey *survey, mw_tsom_scaling *scaling)
{
    pass job = begin_pass(survey);
    const size_t n_items = job.shape.extent[MW_TSOM_ITEMS];
    double *means, *sds;
    moments *by_item;
    MW_NEW(run, means, n_items);
    MW_NEW(run, sds, n_items);
    MW_NEW(run, by_item, n_items);
    *scaling = job.by_item = (mw_tsom_scaling){means, sds};

    take_any_answers(&job, means);
    for (size_t item = 0; item < n_items; item++)
        sds[item] = 1.0;
    MW_TRY(measure(run, &job, by_item));
    for (size_t item = 0; item < n_items; item++) {
        means[item] += by_item[item].sum / fmax(by_item[item].count, 1.0);
        sds[item] = by_item[item].absolute_sum / fmax(by_item[item].count, 1.0);
        if (isinf(sds[item]))
            return mw_fail(run, MW_BAD_DATA,
                           "%s: the answers to \"%.100s\" are too large to add up. Rescale them",
                           mw_source_name(survey->data),
                           survey->modes[MW_TSOM_ITEMS].labels.text[item]);
    }
    MW_TRY(measure(run, &job, by_item));
    for (size_t item = 0; item < n_items; item++)
        sds[item] *= sqrt(by_item[item].squared_sum / fmax(by_item[item].count, 1.0));
    return MW_OK;
}

/* Fills the cube, and counts each cell's observed members. Missing cells get zeros. */
static mw_status fill_block(mw_run *run, void *argument, size_t begin, size_t end, double *counts)
{
    (void)run;
    const pass *job = argument;
    const mw_float_matrix rows = mw_tsom_rows(&job->shape);
    const bool has_weights = job->shape.n_planes == 2;
    for (size_t cell = 0; cell < job->n_cells; cell++) {
        const size_t item = item_of(job, cell);
        const double mean = job->by_item.means[item];
        const double sd = job->by_item.sds[item] > 0.0 ? job->by_item.sds[item] : NAN;
        size_t count = 0;
        for (size_t i = begin; i < end; i++) {
            double z = (mw_number_at(&job->cells[cell], i) - mean) / sd;
            const bool observed = !isnan(z);
            if (!(fabs(z) < MOST_DEVIATIONS))
                z = observed ? copysign(MOST_DEVIATIONS, z) : 0.0;
            mw_float_row(rows, i)[cell] = (float)z;
            if (has_weights)
                mw_float_row(rows, i)[job->n_cells + cell] = observed;
            job->member_answered[i] |= observed;
            count += observed;
        }
        counts[cell] = (double)count;
    }
    return MW_OK;
}

static size_t count_cells_on_maps(const mw_tsom_answers *answers, const mw_tsom_map *fitted)
{
    size_t product = 1;
    for (int mode = 0; mode < answers->cube.n_modes; mode++) {
        size_t count = 0;
        for (size_t level = 0; level < answers->cube.extent[mode]; level++)
            count += fitted && mode != MW_TSOM_MEMBERS
                         ? fitted[mode].winners[level] != MW_TSOM_NOWHERE
                         : answers->answered[mode][level];
        product *= count;
    }
    return product;
}

static mw_status fill_cube(mw_run *run, pass *job, mw_tsom_answers *answers)
{
    double *counts;
    MW_NEW(run, counts, job->n_cells);
    MW_TRY(mw_tsom_allocate(run, &job->shape));
    MW_TRY(mw_parallel_sum(run, job->shape.extent[MW_TSOM_MEMBERS], block_size(job), fill_block,
                           job, job->n_cells, counts));
    answers->cube = job->shape;
    answers->n_observed = 0;
    for (size_t cell = 0; cell < job->n_cells; cell++) {
        answers->n_observed += (size_t)counts[cell];
        for (int mode = 1; counts[cell] > 0.0 && mode < job->shape.n_modes; mode++)
            answers->answered[mode][mw_tsom_level_of_cell(&job->shape, mode, cell)] = true;
    }
    return MW_OK;
}

mw_status mw_tsom_standardise(mw_run *run, const mw_tsom_survey *survey, mw_tsom_scaling scaling,
                              const mw_tsom_map *fitted, mw_tsom_answers *answers)
{
    pass job = begin_pass(survey);
    for (int mode = 0; mode < survey->n_modes; mode++)
        MW_NEW(run, answers->answered[mode], job.shape.extent[mode]);
    job.by_item = scaling;
    job.member_answered = answers->answered[MW_TSOM_MEMBERS];
    MW_TRY(fill_cube(run, &job, answers));
    if (answers->n_observed == count_cells_on_maps(answers, fitted))
        return MW_OK;
    mw_release(run, job.shape.values);
    job.shape.n_planes = 2;
    return fill_cube(run, &job, answers);
}
