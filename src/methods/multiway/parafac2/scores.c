/* The scores of a finished model, and its residuals cell by cell. Unlike the iterations, these are
 * exact even where a weight is zero or the fit is perfect. */
#include "core/parallel.h"
#include "core/result.h"
#include "methods/multiway/parafac2/stack.h"
#include "numeric/skinny.h"

#include <math.h>

typedef struct scoring {
    const mw_stack *stack;
    mw_matrix f, loadings;
    const mw_slice_scores *result;
} scoring;

static void add_residuals(const scoring *job, size_t slice, const double *observed, double unit,
                          const double *fitted, size_t count)
{
    double residual = 0, total = 0;
    for (size_t i = 0; i < count; i++) {
        const double value = observed[i] * unit;
        if (!isnan(value)) {
            residual += (value - fitted[i]) * (value - fitted[i]);
            total += value * value;
        }
    }
    job->result->residual_ss[slice] = residual;
    job->result->total_ss[slice] = total;
}

static mw_status weigh_components(mw_run *run, const scoring *job, size_t slice, mw_matrix a,
                                  mw_matrix *weighted)
{
    MW_TRY(mw_scratch_copy(run, a, weighted));
    for (size_t r = 0; r < a.n_columns; r++)
        mw_scale_column(*weighted, r, mw_row(job->result->weights, slice)[r]);
    return MW_OK;
}

static mw_status score_slice(mw_run *run, void *argument, size_t slice, size_t end)
{
    (void)end;
    const scoring *job = argument;
    const mw_slices *slices = &job->stack->slices;
    const mw_matrix scores = mw_slice_of(slices, job->result->scores, slice);
    mw_matrix weighted_f, basis;
    MW_TRY(weigh_components(run, job, slice, job->f, &weighted_f));
    MW_TRY(mw_scratch_matrix(run, scores.n_rows, scores.n_columns, &basis));
    mw_multiply_skinny(run, MW_A_B, mw_slice_of(slices, slices->rows, slice), job->loadings,
                       scores);
    mw_multiply(MW_A_BT, scores, weighted_f, basis);
    MW_TRY(mw_nearest_orthonormal(run, basis));
    mw_multiply_skinny(run, MW_A_B, basis, job->f, scores);
    return MW_OK;
}

/* Covariances are compared with the model's, not with their roots. */
static mw_status measure_slice(mw_run *run, void *argument, size_t slice, size_t end)
{
    (void)end;
    const scoring *job = argument;
    const mw_stack *stack = job->stack;
    const mw_matrix rows = mw_slice_of(&stack->slices, stack->slices.rows, slice);
    const size_t n_cells = rows.n_rows * rows.n_columns;
    mw_matrix weighted, fitted, covariances;
    MW_TRY(weigh_components(run, job, slice, job->loadings, &weighted));
    MW_TRY(mw_scratch_matrix(run, rows.n_rows, rows.n_columns, &fitted));
    mw_multiply(MW_A_BT, mw_slice_of(&stack->slices, job->result->scores, slice), weighted, fitted);
    if (!stack->grouped->holds_covariances) {
        add_residuals(job, slice, rows.values, stack->unit, fitted.values, n_cells);
        return MW_OK;
    }
    const size_t place = stack->place[stack->slices.first_row[slice]];
    MW_TRY(mw_scratch_matrix(run, rows.n_columns, rows.n_columns, &covariances));
    mw_gram_of_columns(fitted, covariances);
    add_residuals(job, slice, stack->grouped->array.tensor.values + place * rows.n_columns, 1,
                  covariances.values, n_cells);
    return MW_OK;
}

mw_status mw_score_slices(mw_run *run, const mw_stack *stack, const mw_components *model,
                          mw_slice_scores *scores)
{
    const mw_slices *slices = &stack->slices;
    const size_t rank = model->factor[0].n_columns, n_slices = slices->groups.count;
    scoring job = {.stack = stack, .f = model->factor[mw_rows_mode(slices)], .result = scores};
    MW_TRY(mw_scratch_matrix(run, slices->rows.n_rows, rank, &scores->scores));
    MW_TRY(mw_scratch_matrix(run, n_slices, rank, &scores->weights));
    MW_TRY(mw_scratch_matrix(run, slices->columns.count, rank, &job.loadings));
    MW_NEW(run, scores->residual_ss, n_slices);
    MW_NEW(run, scores->total_ss, n_slices);
    mw_multiply_side(&slices->groups, model, -1, scores->weights);
    mw_multiply_side(&slices->columns, model, -1, job.loadings);
    MW_TRY(mw_parallel_for(run, n_slices, 1, score_slice, &job));
    for (size_t i = 0; i < slices->n_missing; i++)
        slices->rows.values[slices->missing[i]] = NAN;
    MW_TRY(mw_parallel_for(run, n_slices, 1, measure_slice, &job));
    scores->loss = 0;
    for (size_t s = 0; s < n_slices; s++)
        scores->loss += scores->residual_ss[s];
    return MW_OK;
}

/* The place among the array's rows of the one that results list at `position`. */
static size_t place_listed_at(const mw_grouped_array *grouped, size_t position)
{
    if (grouped->is_nested)
        return grouped->row_place[position];
    const mw_tensor *tensor = &grouped->array.tensor;
    size_t place = 0, stride = 1;
    for (int n = grouped->n_groupings; n >= 0; stride *= tensor->extent[n--])
        place +=
            mw_level_written_at(&tensor->modes[n], position / stride % tensor->extent[n]) * stride;
    return place;
}

mw_status mw_write_row_scores(mw_run *run, const char *name, const mw_stack *stack,
                              mw_matrix scores)
{
    const mw_grouped_array *grouped = stack->grouped;
    const mw_tensor *tensor = &grouped->array.tensor;
    const int rows_mode = grouped->n_groupings;
    const size_t n_places = tensor->n_cells / stack->slices.columns.count, n_rows = scores.n_rows;
    const mw_slices *slices = &stack->slices;
    struct {
        const double *scores;
        size_t slice;
    } * at;
    const char **labels;
    int32_t *levels;
    mw_matrix listed;
    MW_NEW(run, at, n_places);
    MW_NEW(run, labels, n_rows);
    MW_NEW(run, levels, n_rows * (size_t)rows_mode);
    MW_TRY(mw_scratch_matrix(run, n_rows, scores.n_columns, &listed));
    for (size_t s = 0; s < slices->groups.count; s++)
        for (size_t i = slices->first_row[s]; i < slices->first_row[s + 1]; i++) {
            at[stack->place[i]].scores = mw_row(scores, i);
            at[stack->place[i]].slice = s;
        }
    for (size_t position = 0, row = 0; row < n_rows; position++) {
        const size_t place = place_listed_at(grouped, position);
        if (!at[place].scores)
            continue;
        mw_copy_matrix(mw_matrix_view(at[place].scores, 1, scores.n_columns),
                       mw_rows(listed, row, row + 1));
        labels[row] = grouped->is_nested
                          ? grouped->row_labels.text[position]
                          : tensor->modes[rows_mode].labels.text[place % tensor->extent[rows_mode]];
        for (int g = 0; g < rows_mode; g++)
            levels[(size_t)g * n_rows + row] = slices->groups.level[g][at[place].slice];
        row++;
    }
    MW_TRY(mw_begin_labelled_table(run, name, (mw_labels){n_rows, labels}));
    MW_TRY(mw_add_matrix(run, "component", listed.values, listed.n_columns));
    for (int g = 0; g < rows_mode; g++)
        MW_TRY(mw_add_text_column(run, g == 0 ? "group" : "group2", levels + (size_t)g * n_rows,
                                  tensor->modes[g].labels));
    return MW_OK;
}

/* The slices in the order of the results. */
static mw_status order_slices(mw_run *run, const mw_stack *stack, mw_mode *mode)
{
    const mw_tensor *tensor = &stack->grouped->array.tensor;
    const mw_side *groups = &stack->slices.groups;
    const size_t height = tensor->extent[groups->n_modes];
    const size_t n_combinations = mw_count_cells(tensor->extent, 0, groups->n_modes);
    int32_t *number_at, *order;
    MW_NEW(run, number_at, n_combinations);
    MW_NEW(run, order, groups->count);
    *mode = (mw_mode){tensor->modes[0].name, stack->slice_labels, order};
    for (size_t s = 0; s < groups->count; s++) {
        size_t combination = 0;
        for (int g = 0; g < groups->n_modes; g++)
            combination = combination * tensor->extent[g] + (size_t)groups->level[g][s];
        number_at[combination] = (int32_t)s + 1;
    }
    for (size_t position = 0; position < n_combinations; position++) {
        const size_t combination =
            stack->grouped->is_nested ? position
                                      : place_listed_at(stack->grouped, position * height) / height;
        if (number_at[combination] > 0)
            *order++ = number_at[combination] - 1;
    }
    return MW_OK;
}

mw_status mw_write_slice_fits(mw_run *run, const mw_stack *stack, const mw_slice_scores *scores)
{
    const mw_slices *slices = &stack->slices;
    const bool has_rows = !stack->grouped->holds_covariances;
    int32_t *n_rows;
    double *fits;
    mw_matrix spreads;
    mw_mode mode;
    MW_NEW(run, n_rows, slices->groups.count);
    MW_NEW(run, fits, slices->groups.count);
    MW_TRY(mw_scratch_copy(run, scores->weights, &spreads));
    for (size_t s = 0; s < slices->groups.count; s++) {
        n_rows[s] = (int32_t)(slices->first_row[s + 1] - slices->first_row[s]);
        fits[s] = scores->total_ss[s] > 0 ? 1 - scores->residual_ss[s] / scores->total_ss[s] : 1;
        for (size_t r = 0; r < spreads.n_columns; r++)
            mw_row(spreads, s)[r] = fabs(mw_row(spreads, s)[r]) / (has_rows ? sqrt(n_rows[s]) : 1);
    }
    MW_TRY(order_slices(run, stack, &mode));
    if (run->fitted) {
        MW_TRY(mw_begin_mode_table(run, "predictions", &mode));
        MW_TRY(mw_add_matrix(run, "component", scores->weights.values, spreads.n_columns));
    }
    MW_TRY(mw_begin_mode_table(run, "groups", &mode));
    if (has_rows)
        MW_TRY(mw_add_integer_column(run, "rows", n_rows, 0));
    MW_TRY(mw_add_column(run, "fit", fits, 1));
    MW_TRY(mw_add_matrix(run, "spread", spreads.values, spreads.n_columns));
    return mw_add_view(
        run,
        &(mw_view){.kind = "bars",
                   .title = "Spread of the components in each group",
                   .caption = "The root mean square of each component's weighted "
                              "scores. Unlike the weights, it does not grow with "
                              "the size of the group.",
                   .tables = MW_LABELS_OF("groups"),
                   .settings = MW_SETTINGS({"value", .text = "spread*"}, {"dots", .text = "true"},
                                           {"x-title", .text = "Spread"})});
}
