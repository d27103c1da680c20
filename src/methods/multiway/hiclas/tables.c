#include "core/result.h"
#include "methods/multiway/components/modes.h"
#include "methods/multiway/hiclas/output.h"

enum { MEMBERS_LISTED = 12 };

static mw_status begin_numbered_table(mw_run *run, const hc_solution *s, const char *stem, int mode)
{
    const char *name;
    MW_TRY(
        mw_format(run, &name, "%s-%d", stem, 1 + mw_lowest_bit(s->problem.shape.data_modes[mode])));
    return mw_begin_mode_table(run, name, &s->modes[mode]);
}

mw_status mw_hc_add_bundle_columns(mw_run *run, const hc_work *work, int mode)
{
    const size_t count = work->shape->extent[mode];
    mw_labels names;
    int32_t *entries;
    MW_TRY(mw_numbered_labels(run, "bundle", (size_t)work->shape->rank[mode], &names));
    MW_NEW(run, entries, count);
    for (size_t p = 0; p < names.count; p++) {
        for (size_t i = 0; i < count; i++)
            entries[i] =
                (int32_t)((work->model.patterns[mode][i] ^ hc_flip(work->shape, mode)) >> p & 1U);
        MW_TRY(mw_add_integer_column(run, names.text[p], entries, 0));
    }
    return MW_OK;
}

static mw_status write_components(mw_run *run, const hc_solution *s, int mode)
{
    MW_TRY(begin_numbered_table(run, s, "components", mode));
    MW_TRY(mw_hc_add_bundle_columns(run, &s->work, mode));
    if (!s->support.core)
        return MW_OK;
    MW_TRY(begin_numbered_table(run, s, "support", mode));
    return mw_add_matrix(run, "bundle", s->support.entries[mode],
                         (size_t)s->problem.shape.rank[mode]);
}

static mw_status write_elements(mw_run *run, hc_solution *s, int mode)
{
    hc_fit fit;
    MW_TRY(mw_hc_measure_fit(&s->work, mode, &fit));
    if (fit.n_unobserved > 0)
        MW_TRY(mw_warn(run,
                       "The mode \"%s\" has %zu element%s without any observed cell, whose bundles "
                       "mean nothing and whose Jaccard fit is left empty.",
                       s->modes[mode].name, fit.n_unobserved, mw_plural(fit.n_unobserved)));
    MW_TRY(begin_numbered_table(run, s, "elements", mode));
    MW_TRY(mw_add_integer_column(run, "class", s->hierarchies[mode].class_of, 1));
    MW_TRY(mw_add_column(run, "loss", fit.losses, 1));
    MW_TRY(mw_add_column_with_gaps(run, "jaccard", fit.jaccards, 1));
    if (s->support.core)
        MW_TRY(mw_add_column(run, "support", s->support.patterns[mode], 1));
    const mw_column_list annotations = s->input->frame.annotations;
    for (size_t j = 0; mode == 0 && j < annotations.count; j++)
        MW_TRY(mw_add_copy_of_column(run, annotations.column[j]));
    return MW_OK;
}

static mw_status add_mode_column(mw_run *run, const hc_solution *s, const int32_t *modes)
{
    const char *names[MW_MAX_MODES];
    for (int n = 0; n < s->problem.shape.n_modes; n++)
        names[n] = s->modes[n].name;
    return mw_add_text_column(run, "mode", modes,
                              (mw_labels){(size_t)s->problem.shape.n_modes, names});
}

static double class_support(const hc_solution *s, int mode, int32_t class)
{
    const hc_hierarchy *h = &s->hierarchies[mode];
    double sum = 0.0;
    for (size_t k = h->first[class]; k < h->first[class + 1]; k++)
        sum += s->support.patterns[mode][h->members[k]];
    return sum / (double)hc_class_size(h, class);
}

static size_t count_classes(const hc_solution *s)
{
    size_t count = 0;
    for (int n = 0; n < s->problem.shape.n_modes; n++)
        count += s->hierarchies[n].n_classes;
    return count;
}

static mw_status write_classes(mw_run *run, const hc_solution *s)
{
    const size_t count = count_classes(s);
    int32_t *modes, *numbers, *sizes;
    const char **bundles, **members;
    double *support;
    MW_NEW(run, modes, count);
    MW_NEW(run, numbers, count);
    MW_NEW(run, sizes, count);
    MW_NEW(run, bundles, count);
    MW_NEW(run, members, count);
    MW_NEW(run, support, count);
    size_t row = 0;
    for (int n = 0; n < s->problem.shape.n_modes; n++) {
        const hc_hierarchy *h = &s->hierarchies[n];
        for (int32_t k = 0; (size_t)k < h->n_classes; k++, row++) {
            modes[row] = n;
            numbers[row] = k;
            sizes[row] = (int32_t)hc_class_size(h, k);
            support[row] = s->support.core ? class_support(s, n, k) : NAN;
            MW_TRY(mw_hc_pattern_text(run, h->pattern[k] ^ hc_flip(&s->problem.shape, n),
                                      &bundles[row]));
            MW_TRY(mw_hc_name_class(run, s, n, k, MEMBERS_LISTED, &members[row]));
        }
    }
    MW_TRY(mw_begin_table(run, "classes", count));
    MW_TRY(add_mode_column(run, s, modes));
    MW_TRY(mw_add_integer_column(run, "class", numbers, 1));
    MW_TRY(mw_add_text_column(run, "bundles", NULL, (mw_labels){count, bundles}));
    MW_TRY(mw_add_integer_column(run, "size", sizes, 0));
    MW_TRY(mw_add_text_column(run, "members", NULL, (mw_labels){count, members}));
    return s->support.core ? mw_add_column(run, "support", support, 1) : MW_OK;
}

/* Adds the number, and the first member, of one class of each relation. */
static mw_status add_side(mw_run *run, const hc_solution *s, size_t count, bool upper)
{
    int32_t *classes, *rows;
    const char **names;
    MW_NEW(run, classes, count);
    MW_NEW(run, rows, count);
    MW_NEW(run, names, count_classes(s));
    size_t row = 0, n_names = 0;
    for (int n = 0; n < s->problem.shape.n_modes; n++) {
        const hc_hierarchy *h = &s->hierarchies[n];
        for (size_t r = 0; r < h->n_relations; r++, row++) {
            classes[row] = upper ? h->relations[r].upper : h->relations[r].lower;
            rows[row] = (int32_t)n_names + classes[row];
        }
        for (size_t k = 0; k < h->n_classes; k++)
            names[n_names++] = s->modes[n].labels.text[h->members[h->first[k]]];
    }
    MW_TRY(mw_add_integer_column(run, upper ? "then_class" : "if_class", classes, 1));
    return mw_add_text_column(run, upper ? "then" : "if", rows, (mw_labels){n_names, names});
}

static mw_status write_implications(mw_run *run, const hc_solution *s)
{
    size_t count = 0, row = 0;
    for (int n = 0; n < s->problem.shape.n_modes; n++)
        count += s->hierarchies[n].n_relations;
    int32_t *modes;
    double *support;
    MW_NEW(run, modes, count);
    MW_NEW(run, support, count);
    for (int n = 0; n < s->problem.shape.n_modes; n++) {
        for (size_t r = 0; r < s->hierarchies[n].n_relations; r++, row++) {
            modes[row] = n;
            support[row] = s->support.core ? s->support.relations[n][r] : NAN;
        }
    }
    MW_TRY(mw_begin_table(run, "implications", count));
    MW_TRY(add_mode_column(run, s, modes));
    MW_TRY(add_side(run, s, count, false));
    MW_TRY(add_side(run, s, count, true));
    return s->support.core ? mw_add_column(run, "support", support, 1) : MW_OK;
}

/* Rows of the core or of the links. */
typedef struct cell_list {
    size_t count;
    size_t *terms;
    int32_t *slices; /* the element of an unreduced mode; NULL to number that mode's bundles */
    double *values, *support;
} cell_list;

static mw_status new_cell_list(mw_run *run, size_t most, cell_list *cells)
{
    *cells = (cell_list){0};
    MW_NEW(run, cells->terms, most);
    MW_NEW(run, cells->values, most);
    MW_NEW(run, cells->support, most);
    return MW_OK;
}

static void add_cell(cell_list *cells, size_t term, double value, double support)
{
    cells->terms[cells->count] = term;
    cells->values[cells->count] = value;
    cells->support[cells->count++] = support;
}

static mw_status write_cells(mw_run *run, const hc_solution *s, const char *name,
                             const cell_list *cells)
{
    const hc_shape *shape = &s->problem.shape;
    int32_t *bundles;
    MW_NEW(run, bundles, cells->count);
    MW_TRY(mw_begin_table(run, name, cells->count));
    for (int n = 0; n < shape->n_modes; n++) {
        for (size_t k = 0; k < cells->count; k++)
            bundles[k] = shape->terms[cells->terms[k]].bundle[n];
        MW_TRY(n == shape->slices && cells->slices
                   ? mw_add_text_column(run, s->modes[n].name, cells->slices, s->modes[n].labels)
                   : mw_add_integer_column(run, s->modes[n].name, bundles, 1));
    }
    MW_TRY(mw_add_column(run, "value", cells->values, 1));
    return s->support.core ? mw_add_column(run, "support", cells->support, 1) : MW_OK;
}

static mw_status list_slices(mw_run *run, const hc_solution *s, cell_list *cells)
{
    const hc_shape *shape = &s->problem.shape;
    const int mode = shape->slices;
    MW_TRY(new_cell_list(run, shape->extent[mode] * shape->n_terms, cells));
    MW_NEW(run, cells->slices, shape->extent[mode] * shape->n_terms);
    for (size_t position = 0; position < shape->extent[mode]; position++) {
        const size_t i = mw_level_written_at(&s->modes[mode], position);
        for (size_t t = 0; t < shape->n_terms; t++) {
            cells->slices[cells->count] = (int32_t)i;
            add_cell(cells, t, (double)(s->work.model.patterns[mode][i] >> t & 1U),
                     s->support.core ? s->support.entries[mode][i * shape->n_terms + t] : NAN);
        }
    }
    return MW_OK;
}

static mw_status list_terms(mw_run *run, const hc_solution *s, bool only_used, cell_list *cells)
{
    MW_TRY(new_cell_list(run, s->problem.shape.n_terms, cells));
    for (size_t t = 0; t < s->problem.shape.n_terms; t++)
        if (!only_used || mw_hc_term_is_used(s, t))
            add_cell(cells, t, s->work.model.core[t], hc_term_support(s, t));
    return MW_OK;
}

static mw_status write_core_and_links(mw_run *run, const hc_solution *s)
{
    cell_list cells;
    MW_TRY(s->problem.shape.slices == HC_NO_MODE ? list_terms(run, s, false, &cells)
                                                 : list_slices(run, s, &cells));
    MW_TRY(write_cells(run, s, "core", &cells));
    MW_TRY(list_terms(run, s, true, &cells));
    return write_cells(run, s, "links", &cells);
}

mw_status mw_hc_write_tables(mw_run *run, hc_solution *s)
{
    const hc_shape *shape = &s->problem.shape;
    for (int n = 0; n < shape->n_modes; n++)
        if (n != shape->slices)
            MW_TRY(write_components(run, s, n));
    MW_TRY(write_core_and_links(run, s));
    MW_TRY(write_classes(run, s));
    if (!s->problem.sum)
        MW_TRY(write_implications(run, s));
    for (int n = 0; n < shape->n_modes; n++)
        MW_TRY(write_elements(run, s, n));
    return MW_OK;
}
