/* The data and their reconstruction, with rows and columns in order of class. The columns are the
 * combinations of all modes but the first. Of too many, an even sample is kept. */
#include "core/result.h"
#include "methods/multiway/hiclas/output.h"

enum { MOST_ROWS = 300, MOST_COLUMNS = 240 };

static const float missing_mark = -1.0F;

typedef struct side {
    size_t count;
    size_t *index; /* in the first unfolding */
    const char **labels;
    int32_t *classes;
} side;

/* Samples the combinations of modes `begin` to `end` - 1, the last varying fastest. */
static mw_status sample_side(mw_run *run, const hc_solution *s, int begin, int end, side *found)
{
    const hc_unfolding *data = &s->problem.data[0];
    const size_t total = begin == 0 ? data->n_rows : data->n_cells;
    found->count = MW_MIN(total, begin == 0 ? MOST_ROWS : MOST_COLUMNS);
    MW_NEW(run, found->index, found->count);
    MW_NEW(run, found->labels, found->count);
    MW_NEW(run, found->classes, found->count);
    for (size_t k = 0; k < found->count; k++) {
        size_t rest = (2 * k + 1) * total / (2 * found->count);
        for (int n = end - 1; n >= begin; rest /= s->problem.shape.extent[n--]) {
            const int32_t element = s->hierarchies[n].members[rest % s->problem.shape.extent[n]];
            const char *label = s->modes[n].labels.text[element];
            found->index[k] += (size_t)element * (n == 0 ? 1 : data->stride[n]);
            found->classes[k] = s->hierarchies[n].class_of[element] + 1;
            if (n < end - 1)
                MW_TRY(mw_format(run, &label, "%s / %s", label, found->labels[k]));
            found->labels[k] = label;
        }
    }
    return MW_OK;
}

static mw_status add_side(mw_run *run, const char *labels_name, const char *classes_name,
                          const side *found)
{
    MW_TRY(mw_add_labels_part(run, labels_name, (mw_labels){found->count, found->labels}));
    return mw_add_part(run, &(mw_part){classes_name, MW_INT32S, 1, {found->count}, found->classes});
}

/* Each cell of a row, followed by its reconstruction from `work->room`. */
static void paint_bits(const hc_work *work, size_t row, const side *columns, float *pairs)
{
    const bool flipped = work->shape->spec.conjunctive;
    const float shades[] = {missing_mark, (float)flipped, (float)!flipped};
    const uint64_t *words = hc_word_at(&work->problem->data[0], row, 0);
    for (size_t j = 0; j < columns->count; j++) {
        const size_t cell = columns->index[j];
        const uint64_t *word = words + cell / 64 * 2 * HC_TILE;
        pairs[2 * j] = shades[2 * (word[0] >> cell % 64 & 1U) + (word[HC_TILE] >> cell % 64 & 1U)];
        pairs[2 * j + 1] = shades[1 + (work->room.bits[cell / 64] >> cell % 64 & 1U)];
    }
}

static void paint_values(const hc_work *work, size_t row, const side *columns, double largest,
                         float *pairs)
{
    const double zero = work->shape->spec.conjunctive, unit = (1.0 - 2.0 * zero) / largest;
    for (size_t j = 0; j < columns->count; j++) {
        const double value = *hc_value_at(&work->problem->data[0], row, columns->index[j]);
        pairs[2 * j] = isnan(value) ? missing_mark : (float)(zero + unit * value);
        pairs[2 * j + 1] = (float)(zero + unit * work->room.values[columns->index[j]]);
    }
}

mw_status mw_hc_write_picture(mw_run *run, hc_solution *s)
{
    hc_work *work = &s->work;
    const hc_unfolding *data = &s->problem.data[0];
    side rows, columns;
    MW_TRY(sample_side(run, s, 0, 1, &rows));
    MW_TRY(sample_side(run, s, 1, work->shape->n_modes, &columns));
    float *cells;
    MW_NEW_UNSET(run, cells, 2 * rows.count * columns.count);
    /* As shares of the largest value, which floats can hold. */
    const double largest = s->problem.cells->largest > 0.0 ? s->problem.cells->largest : 1.0;
    mw_hc_set_basis(work, 0, HC_ALL_BUNDLES);
    for (size_t i = 0; i < rows.count; i++) {
        MW_DISPATCH(run, mw_hc_reconstruct)
        (&work->rows[0], work->model.patterns[0][rows.index[i]], work->room);
        float *pairs = cells + 2 * i * columns.count;
        if (data->bits)
            paint_bits(work, rows.index[i], &columns, pairs);
        else
            paint_values(work, rows.index[i], &columns, largest, pairs);
    }
    MW_TRY(mw_hand_over_part(
        run, &(mw_part){"picture", MW_FLOATS, 3, {rows.count, columns.count, 2}, cells}));
    MW_TRY(mw_add_part(
        run, &(mw_part){"picture-scale",
                        MW_DOUBLES,
                        1,
                        {3},
                        (double[]){largest, (double)data->n_rows, (double)data->n_cells}}));
    MW_TRY(add_side(run, "picture-rows", "picture-row-classes", &rows));
    return add_side(run, "picture-columns", "picture-column-classes", &columns);
}
