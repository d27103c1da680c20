#include "methods/scaling/triadic/baskets.h"

#include "core/long_form.h"
#include "core/roles.h"
#include "numeric/order.h"

#include <math.h>

enum { MOST_OBJECTS_LISTED = 100 };

/* The two columns of a list, or else none. */
static mw_status find_list(mw_run *run, const mw_data *data, mw_column_list *keys)
{
    *keys = (mw_column_list){0};
    if (data->kind == MW_TABLE)
        MW_TRY(run->common->modes ? mw_find_columns(run, data, "modes", run->common->modes, keys)
                                  : mw_list_long_columns(run, data, keys));
    if (keys->count != 2)
        keys->count = 0;
    return MW_OK;
}

static mw_status count_binary_columns(mw_run *run, const mw_data *data, size_t *n_binary,
                                      size_t *n_other)
{
    mw_column_list columns;
    const mw_column *weights = NULL;
    MW_TRY(run->common->columns
               ? mw_find_columns(run, data, "columns", run->common->columns, &columns)
               : mw_list_long_columns(run, data, &columns));
    if (run->common->weights)
        MW_TRY(mw_look_up_column(run, data, run->common->weights, &weights));
    for (size_t j = 0; j < columns.count; j++) {
        bool holds_values, is_binary = true;
        mw_column numeric;
        MW_TRY(mw_holds_values(run, data, columns.column[j], true, &holds_values));
        if (!holds_values || columns.column[j] == weights)
            continue;
        MW_TRY(mw_parse_column(run, data, columns.column[j], true, &numeric));
        for (size_t i = 0; i < data->table.n_rows && is_binary; i++) {
            const double value = mw_number_at(&numeric, i);
            is_binary = value == 0 || value == 1 || isnan(value);
        }
        ++*(is_binary ? n_binary : n_other);
    }
    return MW_OK;
}

mw_status mw_holds_baskets(mw_run *run, const mw_data *data, bool *holds_baskets)
{
    mw_column_list keys;
    size_t n_binary = 0, n_other = 0;
    if (data->kind != MW_TABLE) {
        *holds_baskets = data->kind != MW_ARRAY || data->array.n_modes == 2;
        return MW_OK;
    }
    MW_TRY(mw_require_cells(run, data));
    MW_TRY(find_list(run, data, &keys));
    if (keys.count == 0 && !run->common->modes && !run->common->value)
        MW_TRY(count_binary_columns(run, data, &n_binary, &n_other));
    *holds_baskets = keys.count > 0 || (n_binary >= 3 && n_binary > n_other);
    return MW_OK;
}

/* Counts in the cells i <= j <= k only. The objects are in rising order. */
static void count_basket(const mw_cube *cube, const size_t *objects, size_t count, double weight)
{
    for (size_t a = 0; a < count; a++)
        for (size_t b = a; b < count; b++) {
            double *row = mw_cube_at(cube, objects[a], objects[b], 0);
            for (size_t c = b; c < count; c++)
                row[objects[c]] += weight;
        }
}

static mw_status read_presence(mw_run *run, const mw_frame *frame, bool takes_amounts, size_t row,
                               size_t object, bool *is_present)
{
    const mw_column *column = &frame->variables[object];
    const double value = mw_number_at(column, row);
    *is_present = value > 0;
    if (value < 0)
        return mw_fail_at_cell(run, frame->data, column, row, "is a negative count. Correct it");
    if (isnan(value) && run->common->absent != MW_ABSENT_ZERO)
        return mw_fail_at_cell(run, frame->data, column, row,
                               "is neither 0 nor 1. If blanks mean absent, say --absent zero");
    if (value > 0 && value != 1 && !takes_amounts)
        return mw_fail_at_cell(run, frame->data, column, row,
                               "is neither 0 nor 1. Leave its column out with --drop, or count "
                               "any amount as present with --baskets");
    return MW_OK;
}

static mw_status count_rows(mw_run *run, const mw_data *data, bool takes_amounts, mw_cube *cube,
                            size_t *n_baskets)
{
    mw_frame frame;
    size_t objects[MW_MOST_TRIADIC_OBJECTS];
    MW_TRY(mw_read_frame(run, data, &(mw_frame_rules){.binary_words = true, .no_labels = true},
                         &frame));
    cube->objects.labels = frame.variable_names;
    MW_TRY(mw_allocate_cube(run, cube));
    for (size_t row = 0; row < frame.n_rows; row++) {
        size_t count = 0;
        for (size_t object = 0; object < cube->n; object++) {
            bool is_present;
            MW_TRY(read_presence(run, &frame, takes_amounts, row, object, &is_present));
            objects[count] = object;
            count += is_present;
        }
        count_basket(cube, objects, count, frame.weights ? frame.weights[row] : 1);
        MW_TRY(mw_poll(run));
    }
    *n_baskets = frame.n_rows;
    return MW_OK;
}

/* The baskets come first, unless that column is words and the other is more numbers. */
static mw_status read_list_keys(mw_run *run, const mw_data *data, mw_column_list keys,
                                mw_factor *baskets, mw_factor *objects)
{
    mw_factor factors[2];
    if (run->common->weights || run->common->value)
        return mw_fail(run, MW_BAD_USAGE,
                       "--weights and --value do not apply to a list of baskets. Give a column for "
                       "each object instead");
    for (size_t k = 0; k < 2; k++)
        MW_TRY(mw_read_key(run, data, keys.column[k], &factors[k]));
    const size_t of_baskets = !run->common->modes && keys.column[1]->numbers &&
                              !keys.column[0]->numbers &&
                              factors[1].levels.count > factors[0].levels.count;
    *baskets = factors[of_baskets];
    *objects = factors[1 - of_baskets];
    MW_TRY(mw_record_role(run, "baskets", MW_LABELS_OF(keys.column[of_baskets]->name)));
    return mw_record_role(run, "objects", MW_LABELS_OF(keys.column[1 - of_baskets]->name));
}

static mw_status count_list(mw_run *run, const mw_data *data, mw_column_list keys, mw_cube *cube,
                            size_t *n_baskets)
{
    const size_t n_rows = data->table.n_rows;
    mw_factor baskets, objects;
    mw_keyed *order;
    MW_TRY(read_list_keys(run, data, keys, &baskets, &objects));
    MW_TRY(mw_sort_mode(run, "objects", objects.levels, &cube->objects));
    MW_TRY(mw_allocate_cube(run, cube));
    MW_NEW_UNSET(run, order, 2 * n_rows);
    for (size_t row = 0; row < n_rows; row++) {
        const size_t object = (size_t)cube->objects.write_order[objects.codes[row]];
        order[row] = (mw_keyed){(double)(baskets.codes[row] * cube->n + object), object};
    }
    mw_sort_keyed(order, n_rows, order + n_rows);
    for (size_t basket = 0, at = 0; basket < baskets.levels.count; basket++) {
        size_t held[MW_MOST_TRIADIC_OBJECTS], count = 0;
        for (; at < n_rows && order[at].key < (double)((basket + 1) * cube->n); at++)
            if (count == 0 || held[count - 1] != order[at].index)
                held[count++] = order[at].index;
        count_basket(cube, held, count, 1);
        MW_TRY(mw_poll(run));
    }
    *n_baskets = baskets.levels.count;
    return MW_OK;
}

static mw_status add_conditional(mw_run *run, const mw_cube *cube)
{
    static const char *const ways[] = {"first", "second", "third"};
    static const char *const counts[] = {"with_third", "without_third", "marginal"};
    const size_t n = cube->n, n_rows = n * n * (n + 1) / 2;
    int32_t *objects;
    double *values;
    MW_NEW_UNSET(run, objects, 3 * n_rows);
    MW_NEW_UNSET(run, values, 3 * n_rows);
    for (size_t cell = 0, row = 0; cell < n * n * n; cell++) {
        if (cell / n % n < cell / (n * n))
            continue;
        const size_t i = mw_object_in_place(cube, cell / (n * n));
        const size_t j = mw_object_in_place(cube, cell / n % n),
                     k = mw_object_in_place(cube, cell % n);
        objects[row] = (int32_t)i;
        objects[n_rows + row] = (int32_t)j;
        objects[2 * n_rows + row] = (int32_t)k;
        double *own = values + 3 * row++;
        own[0] = *mw_cube_at(cube, i, j, k);
        own[2] = *mw_cube_at(cube, i, j, j);
        own[1] = own[2] - own[0];
    }
    MW_TRY(mw_begin_table(run, "conditional", n_rows));
    for (size_t way = 0; way < 3; way++)
        MW_TRY(mw_add_text_column(run, ways[way], objects + way * n_rows, cube->objects.labels));
    for (size_t c = 0; c < 3; c++)
        MW_TRY(mw_add_column(run, counts[c], values + c, 3));
    return MW_OK;
}

static mw_status add_tables(mw_run *run, const mw_cube *cube)
{
    MW_TRY(mw_begin_mode_table(run, "marginal", &cube->objects));
    for (size_t place = 0; place < cube->n; place++) {
        const size_t j = mw_object_in_place(cube, place);
        MW_TRY(mw_add_column(run, cube->objects.labels.text[j], mw_cube_at(cube, j, j, 0), 1));
    }
    if (cube->n <= MOST_OBJECTS_LISTED)
        return add_conditional(run, cube);
    return mw_warn(run, "The conditional tables are written for %d objects at most.",
                   MOST_OBJECTS_LISTED);
}

mw_status mw_count_baskets(mw_run *run, const mw_data *data, bool takes_amounts, mw_cube *cube)
{
    mw_column_list keys;
    size_t n_baskets = 0, triple[3] = {0};
    if (run->common->proximity == MW_DISSIMILARITY)
        return mw_fail(
            run, MW_BAD_USAGE,
            "%s is read as baskets, whose counts are similarities. Leave out --proximity",
            cube->source);
    MW_TRY(find_list(run, data, &keys));
    MW_TRY(keys.count > 0 ? count_list(run, data, keys, cube, &n_baskets)
                          : count_rows(run, data, takes_amounts, cube, &n_baskets));
    do {
        double *cells[MW_N_ORDERS];
        mw_list_orders(cube, triple, cells);
        for (size_t order = 1; order < MW_N_ORDERS; order++)
            *cells[order] = *cells[0];
    } while (mw_next_sorted_triple(cube->n, triple));
    cube->kind = MW_SIMILARITY;
    cube->is_symmetric = true;
    MW_TRY(add_tables(run, cube));
    MW_TRY(mw_add_count(run, "baskets", n_baskets));
    return mw_add_procedure(run,
                            "A triple's similarity was the number of the %zu baskets that hold all "
                            "its objects.",
                            n_baskets);
}
