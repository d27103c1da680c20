#include "methods/prediction/lda/sample.h"

#include "core/parallel.h"

#include <math.h>

static size_t pad(size_t count)
{
    return mw_count_blocks(count, MW_LDA_LANES) * MW_LDA_LANES;
}

void mw_lda_set_priors(const mw_lda_space *space)
{
    for (size_t k = 0; k < space->n_classes; k++)
        space->log_priors[k] =
            log(space->has_equal_priors ? 1 / (double)space->n_classes
                                        : (double)space->sizes[k] / (double)space->n_cases);
}

static mw_status lay_out(mw_run *run, const mw_lda_data *data, mw_lda_list rows,
                         mw_lda_sample *sample)
{
    const size_t n_classes = data->classes.labels.count;
    const int32_t *class_of = data->classes.of_row;
    mw_lda_space *space = &sample->space;
    size_t *first, *n_placed;
    MW_NEW(run, first, n_classes + 1);
    *space =
        (mw_lda_space){n_classes, rows.count, first, .has_equal_priors = data->has_equal_priors};
    MW_NEW(run, space->sizes, n_classes);
    MW_NEW(run, space->log_priors, n_classes);
    MW_NEW(run, n_placed, n_classes);
    for (size_t i = 0; i < rows.count; i++)
        space->sizes[class_of[rows.items[i]]]++;
    for (size_t k = 0; k < n_classes; k++)
        first[k + 1] = first[k] + pad(space->sizes[k]);
    mw_lda_set_priors(space);
    MW_NEW(run, space->present, first[n_classes]);
    MW_NEW_UNSET(run, sample->row_at, first[n_classes]);
    for (size_t c = 0; c < first[n_classes]; c++)
        sample->row_at[c] = MW_MISSING_CODE;
    for (size_t i = 0; i < rows.count; i++) {
        const int32_t k = class_of[rows.items[i]];
        const size_t column = first[k] + n_placed[k]++;
        sample->row_at[column] = rows.items[i];
        space->present[column] = 1;
    }
    return mw_scratch_matrix(run, sample->variables.count, first[n_classes] + pad(n_classes),
                             &space->rows);
}

/* To the range from -1 to 1, where squares neither overflow nor vanish. */
static void standardise(const mw_column *variable, const mw_lda_sample *sample, size_t v)
{
    const mw_lda_space *space = &sample->space;
    double *row = mw_row(space->rows, v), lowest = INFINITY, highest = -INFINITY;
    for (size_t k = 0; k < space->n_classes; k++)
        for (size_t c = space->first[k]; c < space->first[k] + space->sizes[k]; c++) {
            row[c] = mw_number_at(variable, (size_t)sample->row_at[c]);
            lowest = MW_MIN(lowest, row[c]);
            highest = MW_MAX(highest, row[c]);
        }
    const double centre = lowest / 2 + highest / 2, reach = highest / 2 - lowest / 2;
    /* A range within rounding of the values themselves is none. */
    const double scale = reach > 1e-13 * fabs(centre) ? reach : INFINITY;
    sample->centres[v] = centre;
    sample->scales[v] = isfinite(scale) ? scale : 1;
    for (size_t k = 0; k < space->n_classes; k++) {
        double *values = row + space->first[k], sum = 0;
        for (size_t i = 0; i < space->sizes[k]; i++)
            sum += values[i] = (values[i] - centre) / scale;
        const double mean = row[mw_lda_means_column(space) + k] = sum / (double)space->sizes[k];
        for (size_t i = 0; i < space->sizes[k]; i++)
            values[i] -= mean;
        mw_row(sample->means, v)[k] = mean;
        mw_row(sample->squares, v)[k] = mw_dot(values, values, space->sizes[k]);
    }
}

typedef struct sampling {
    const mw_column *variables;
    const mw_lda_sample *sample;
} sampling;

static mw_status fill_rows(mw_run *run, void *argument, size_t begin, size_t end)
{
    (void)run;
    const sampling *job = argument;
    for (size_t v = begin; v < end; v++)
        standardise(&job->variables[job->sample->variables.items[v]], job->sample, v);
    return MW_OK;
}

mw_status mw_lda_take_sample(mw_run *run, const mw_lda_data *data, mw_lda_list rows,
                             mw_lda_list variables, mw_lda_sample *sample)
{
    *sample = (mw_lda_sample){variables};
    MW_NEW(run, sample->centres, variables.count);
    MW_NEW(run, sample->scales, variables.count);
    MW_TRY(mw_scratch_matrix(run, variables.count, data->classes.labels.count, &sample->means));
    MW_TRY(mw_scratch_matrix(run, variables.count, data->classes.labels.count, &sample->squares));
    MW_TRY(lay_out(run, data, rows, sample));
    return mw_parallel_for(run, variables.count, 1 + 16384 / rows.count, fill_rows,
                           &(sampling){data->cases.variables, sample});
}

mw_status mw_lda_count_up(mw_run *run, size_t count, mw_lda_list *list)
{
    int32_t *items;
    MW_NEW_UNSET(run, items, count);
    for (size_t i = 0; i < count; i++)
        items[i] = (int32_t)i;
    *list = (mw_lda_list){count, items};
    return MW_OK;
}
