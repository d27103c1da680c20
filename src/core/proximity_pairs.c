/* Proximities from a list of pairs, perhaps with a source for each. */
#include "core/dictionary.h"
#include "core/long_form.h"
#include "core/proximity_forms.h"
#include "core/roles.h"

#include <math.h>
#include <string.h>

enum { MOST_KEYS = 3 };

#define ABSENT_REMEDY "Say what the others stand for with --absent zero or --absent missing"

typedef struct pair_list {
    const mw_data *data;
    mw_column_list keys; /* from, to, and perhaps the source */
    mw_factor factors[MOST_KEYS];
    int32_t *place[MOST_KEYS]; /* of each level, among the objects or the sources */
    mw_column value;
} pair_list;

/* A square table of this width has at most as many rows, but for a row counter. */
mw_status mw_lists_pairs(mw_run *run, const mw_data *data, bool *lists_pairs)
{
    *lists_pairs = data->kind == MW_TABLE && (run->common->modes || run->common->value);
    mw_column_list columns = {0};
    if (data->kind == MW_TABLE && !*lists_pairs)
        MW_TRY(mw_list_long_columns(run, data, &columns));
    if (columns.count < MOST_KEYS || columns.count > MOST_KEYS + 1)
        return MW_OK;
    size_t n_text = 0;
    for (size_t j = 0; j < columns.count; j++) {
        bool holds_values = false;
        MW_TRY(mw_holds_values(run, data, columns.column[j], false, &holds_values));
        n_text += !holds_values;
    }
    *lists_pairs = n_text + 1 == columns.count || data->table.n_rows > columns.count + 1;
    return MW_OK;
}

static mw_status count_shared(mw_run *run, const mw_factor *a, const mw_factor *b, size_t *count)
{
    int32_t *positions = NULL;
    MW_TRY(mw_match_labels(run, a->levels, b->levels, &positions));
    for (size_t i = 0; i < a->levels.count; i++)
        *count += positions[i] != MW_MISSING_CODE;
    return MW_OK;
}

/* Whether nearly all labels of each column are in the other: all but one are, in a triangle. */
static mw_status are_same_objects(mw_run *run, const mw_factor *a, const mw_factor *b, bool *same)
{
    size_t n_shared = 0;
    MW_TRY(count_shared(run, a, b, &n_shared));
    *same = n_shared + 1 >= MW_MAX(a->levels.count, b->levels.count) && n_shared > 0;
    return MW_OK;
}

static mw_status read_keys(mw_run *run, pair_list *list)
{
    const mw_column *value = NULL;
    MW_TRY(mw_cast_long_roles(run, list->data,
                              &(mw_tensor_rules){.min_modes = 2, .max_modes = MOST_KEYS},
                              &list->keys, &value));
    MW_TRY(mw_column_as_numbers(run, list->data, value, &list->value));
    for (size_t k = 0; k < list->keys.count; k++)
        MW_TRY(mw_read_key(run, list->data, list->keys.column[k], &list->factors[k]));
    bool first_two = true, last_two = false;
    if (list->keys.count == MOST_KEYS && !run->common->modes) {
        MW_TRY(are_same_objects(run, &list->factors[0], &list->factors[1], &first_two));
        MW_TRY(are_same_objects(run, &list->factors[1], &list->factors[2], &last_two));
    }
    for (size_t k = 0; !first_two && last_two && k + 1 < MOST_KEYS; k++) {
        const mw_factor factor = list->factors[k];
        const mw_column *column = list->keys.column[k];
        list->factors[k] = list->factors[k + 1];
        list->keys.column[k] = list->keys.column[k + 1];
        list->factors[k + 1] = factor;
        list->keys.column[k + 1] = column;
    }
    return MW_OK;
}

static mw_status find_objects(mw_run *run, pair_list *list, mw_proximities *p)
{
    const mw_factor *factors = list->factors;
    mw_dictionary objects = {0};
    for (int k = 0; k < 2; k++) {
        MW_NEW(run, list->place[k], factors[k].levels.count);
        for (size_t level = 0; level < factors[k].levels.count; level++) {
            const char *label = factors[k].levels.text[level];
            MW_TRY(mw_dictionary_add(run, &objects, label, strlen(label), &list->place[k][level]));
        }
    }
    if (objects.count > 2 && objects.count == factors[0].levels.count + factors[1].levels.count)
        return mw_fail(
            run, MW_BAD_DATA,
            "%s: the row labels differ from the column labels: \"%.100s\" and \"%.100s\" "
            "have no object in common. Name the two columns of objects first in --modes",
            mw_source_name(list->data), list->keys.column[0]->name, list->keys.column[1]->name);
    MW_TRY(mw_sort_mode(run, "objects", mw_dictionary_labels(&objects), &p->objects));
    for (int k = 0; k < 2; k++)
        for (size_t level = 0; level < factors[k].levels.count; level++)
            list->place[k][level] = p->objects.write_order[list->place[k][level]];
    if (list->keys.count == MOST_KEYS)
        MW_TRY(mw_sort_mode(run, list->keys.column[2]->name, factors[2].levels, &p->sources));
    return MW_OK;
}

static mw_status place_pairs(mw_run *run, const pair_list *list, mw_proximities *p, bool *is_listed)
{
    const mw_factor *factors = list->factors;
    const size_t n = p->n_objects;
    for (size_t row = 0; row < list->data->table.n_rows; row++) {
        const size_t source = list->keys.count == MOST_KEYS
                                  ? (size_t)p->sources.write_order[factors[2].codes[row]]
                                  : 0;
        const size_t from = (size_t)list->place[0][factors[0].codes[row]];
        const size_t cell = (source * n + from) * n + (size_t)list->place[1][factors[1].codes[row]];
        if (is_listed[cell])
            return mw_fail_at_cell(
                run, list->data, list->keys.column[1], row,
                "is paired with \"%.100s\" a second time. Keep one of the rows, or "
                "add the column that tells them apart to --modes",
                p->objects.labels.text[from]);
        is_listed[cell] = true;
        p->values[cell] = mw_number_at(&list->value, row);
    }
    return MW_OK;
}

/* One direction stands for both, unless some pair is listed in both. */
static mw_status fill_absent(mw_run *run, const mw_data *data, const bool *is_listed, size_t n,
                             mw_labels objects, double *matrix)
{
    bool is_directed = false;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++)
            is_directed |= MW_AT(is_listed, n, i, j) && MW_AT(is_listed, n, j, i);
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            if (i == j || MW_AT(is_listed, n, i, j) ||
                (!is_directed && (j > i || MW_AT(is_listed, n, j, i))))
                continue;
            if (run->common->absent == MW_ABSENT_ZERO)
                MW_AT(matrix, n, i, j) = 0.0;
            if (run->common->absent == MW_ABSENT_UNSAID)
                return mw_fail(
                    run, MW_BAD_DATA,
                    "%s lacks some pairs, such as \"%.100s\" and \"%.100s\". " ABSENT_REMEDY,
                    mw_source_name(data), objects.text[i], objects.text[j]);
        }
    }
    return MW_OK;
}

mw_status mw_read_pair_list(mw_run *run, const mw_data *data, mw_proximities *p)
{
    pair_list list = {.data = data};
    bool *is_listed;
    MW_TRY(read_keys(run, &list));
    MW_TRY(find_objects(run, &list, p));
    const size_t n = p->objects.labels.count, n_sources = MW_MAX(p->sources.labels.count, 1);
    if (run->common->absent == MW_ABSENT_UNSAID && 2 * data->table.n_rows / n_sources < n * (n - 1))
        return mw_fail(run, MW_BAD_DATA,
                       "%s lists too few pairs for its %zu objects. " ABSENT_REMEDY,
                       mw_source_name(data), n);
    MW_TRY(mw_allocate_proximities(run, data, p));
    const size_t n_pairs = n * n;
    MW_NEW(run, is_listed, p->n_sources * n_pairs);
    MW_TRY(place_pairs(run, &list, p, is_listed));
    for (size_t s = 0; s < p->n_sources; s++)
        MW_TRY(fill_absent(run, data, is_listed + s * n_pairs, p->n_objects, p->objects.labels,
                           p->values + s * n_pairs));
    mw_release(run, is_listed);
    return MW_OK;
}
