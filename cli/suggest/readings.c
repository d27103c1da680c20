#include "readings.h"

#include "core/proximities.h"
#include "core/text.h"

#include <glib.h>
#include <math.h>

mw_status add_reading(mw_run *run, readings *found, mw_holding holding, reading roles,
                      const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const mw_status status =
        mw_format_list(run, &run->scratch, &roles.description, format, arguments);
    va_end(arguments);
    found->of[holding] = roles;
    return status;
}

mw_status list_words(mw_run *run, mw_labels *words, ...)
{
    enum { MOST_WORDS = 8 };
    const char **text;
    MW_NEW(run, text, MOST_WORDS + 1);
    *words = (mw_labels){0, text};
    va_list arguments;
    va_start(arguments, words);
    while (words->count < MOST_WORDS && (text[words->count] = va_arg(arguments, const char *)))
        words->count++;
    va_end(arguments);
    return MW_OK;
}

mw_status list_columns(mw_run *run, const sketch *const *columns, size_t count, const char **list)
{
    g_autoptr(GString) joined = g_string_new("");
    for (size_t j = 0; j < count; j++) {
        g_autoptr(GString) name = g_string_new(columns[j]->column->name);
        g_string_replace(name, ",", "\\,", 0);
        g_string_append_printf(joined, "%s%s", j ? "," : "", name->str);
    }
    return mw_format(run, list, "%s", joined->str);
}

typedef struct square_traits {
    bool is_symmetric, is_correlation, is_hollow;
} square_traits;

static square_traits examine_square(const mw_proximities *square)
{
    const size_t n = square->n_objects;
    square_traits traits = {true, true, true};
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            const double value = square->values[i * n + j];
            traits.is_symmetric &= !(fabs(value - square->values[j * n + i]) > 1e-9 * fabs(value));
            traits.is_correlation &= i == j ? value == 1 : !(fabs(value) > 1);
            traits.is_hollow &= i != j || !(fabs(value) > 0);
        }
    return traits;
}

static mw_status find_proximities(mw_run *run, const mw_data *data, readings *found, bool *are_held)
{
    const mw_proximity_rules rules = {
        .takes_stack = true, .takes_asymmetry = true, .needs_no_kind = true};
    mw_proximities p;
    *are_held = mw_read_proximities(run, data, &rules, &p) == MW_OK && p.n_objects >= 3 &&
                2 * p.n_missing <= p.n_sources * p.n_objects * p.n_objects;
    if (!*are_held)
        return MW_OK;
    const square_traits traits = examine_square(&p);
    const bool is_settled = p.kind == MW_SIMILARITY;
    const bool means_unlike = !is_settled && traits.is_hollow;
    const char *meaning = is_settled     ? "where large values mean alike"
                          : means_unlike ? "if large values mean unlike (see --proximity)"
                                         : "if large values mean alike (see --proximity)";
    reading square = {0};
    MW_TRY(list_words(run, &square.layout, "--proximity",
                      means_unlike ? "dissimilarity" : "similarity", NULL));
    if (p.n_sources > 1) {
        MW_TRY(add_reading(run, found, MW_HOLDS_STACK, square,
                           "%zu sets of proximities between %zu objects, %s", p.n_sources,
                           p.n_objects, meaning));
        if (means_unlike)
            found->of[MW_HOLDS_REPEATED_PAIRS] = found->of[MW_HOLDS_STACK];
        return MW_OK;
    }
    if (traits.is_correlation && traits.is_symmetric)
        MW_TRY(add_reading(run, found, MW_HOLDS_CORRELATIONS, (reading){0},
                           "the correlations of %zu variables", p.n_objects));
    if (!traits.is_symmetric) {
        MW_TRY(add_reading(run, found, MW_HOLDS_FLOWS, (reading){0},
                           "flows or confusions between %zu objects", p.n_objects));
        MW_TRY(list_words(run, &square.layout, "--symmetrise", "--proximity", "similarity", NULL));
        meaning = "averaged over both directions, if large values mean alike";
    }
    return add_reading(run, found, MW_HOLDS_PROXIMITIES, square,
                       "proximities between %zu objects, %s", p.n_objects, meaning);
}

static mw_status find_array_readings(mw_run *run, const mw_data *data, readings *found)
{
    mw_tensor tensor;
    const char *shape = "";
    bool is_binary = true;
    MW_TRY(mw_read_tensor(run, data, &(mw_tensor_rules){.keeps_missing = true}, &tensor));
    for (size_t cell = 0; cell < tensor.n_cells && is_binary; cell++)
        is_binary =
            isnan(tensor.values[cell]) || tensor.values[cell] == 0 || tensor.values[cell] == 1;
    for (int mode = 0; mode < tensor.n_modes; mode++)
        MW_TRY(mw_format(run, &shape, "%s%s%zu", shape, mode ? " x " : "", tensor.extent[mode]));
    return add_reading(run, found, is_binary ? MW_HOLDS_BINARY_ARRAY : MW_HOLDS_ARRAY, (reading){0},
                       "an array of %s", shape);
}

static mw_status find_sparse_readings(mw_run *run, const mw_sparse *matrix, readings *found)
{
    if (!matrix->target && matrix->n_rows == matrix->n_columns)
        MW_TRY(add_reading(run, found, MW_HOLDS_NETWORK, (reading){0}, "a network of %zu vertices",
                           matrix->n_rows));
    return add_reading(run, found, matrix->target ? MW_HOLDS_SPARSE_CASES : MW_HOLDS_COUNTS,
                       (reading){0}, "a sparse table of %zu x %zu", matrix->n_rows,
                       matrix->n_columns);
}

static mw_status find_target(mw_run *run, const table_sketch *table, const char *name,
                             const sketch **target)
{
    const mw_column *column;
    MW_TRY(mw_find_column(run, table->data, "target", name, &column));
    for (*target = table->columns; *target < table->columns + table->count; ++*target)
        if ((*target)->column == column)
            return MW_OK;
    return mw_fail(run, MW_BAD_USAGE,
                   "--target: \"%.100s\" is empty, or holds labels or weights. Choose another",
                   name);
}

/* The columns of the labels follow `unreadable`. Without any, the method will ask for them. */
static mw_status find_page_readings(mw_run *run, const table_sketch *table,
                                    const mw_column *unreadable, const char *target,
                                    readings *found)
{
    const sketch *fewest = NULL;
    for (const sketch *column = table->columns; column < table->columns + table->count; column++)
        if (column->column > unreadable && column->n_values > 1 &&
            (!fewest || column->n_values <= fewest->n_values))
            fewest = column;
    const reading roles = {.target = target   ? target
                                     : fewest ? fewest->column->name
                                              : "class",
                           .text = "text"};
    return add_reading(run, found, MW_HOLDS_TEXTS, roles,
                       "%zu saved pages, if %s gives their classes", table->n_rows, roles.target);
}

mw_status find_readings(mw_run *run, const mw_data *data, const char *target_name, readings *found)
{
    *found = (readings){0};
    if (data->kind == MW_GRAPH)
        return add_reading(run, found, MW_HOLDS_NETWORK, (reading){0},
                           "a network of %zu vertices and %zu edges", data->graph.n_vertices,
                           data->graph.n_edges);
    if (data->kind == MW_SPARSE)
        return find_sparse_readings(run, &data->sparse, found);
    bool holds_proximities, is_long;
    MW_TRY(find_proximities(run, data, found, &holds_proximities));
    if (data->kind == MW_ARRAY && data->array.n_modes > 2)
        return find_array_readings(run, data, found);
    table_sketch table;
    const sketch *target = NULL;
    MW_TRY(mw_as_table(run, data, &data));
    MW_TRY(mw_require_cells(run, data));
    MW_TRY(sketch_table(run, data, &table));
    const mw_column *unreadable = mw_table_find_column(&data->table, "unreadable");
    if (unreadable && !data->table.lines)
        return find_page_readings(run, &table, unreadable, target_name, found);
    found->weight = table.weight ? table.weight->name : NULL;
    if (target_name)
        MW_TRY(find_target(run, &table, target_name, &target));
    MW_TRY(find_long_readings(run, &table, found, &is_long));
    const bool has_cases = target || !(is_long || holds_proximities);
    return has_cases && table.count > 0 ? find_wide_readings(run, &table, target, found) : MW_OK;
}
