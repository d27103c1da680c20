/* Proximities from a square matrix or a triangle. */
#include "core/dictionary.h"
#include "core/proximity_forms.h"
#include "core/roles.h"
#include "core/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* A table's numbers, and the object that each of its rows and columns stands for. */
typedef struct sheet {
    const mw_frame *frame;
    size_t n_rows, n_columns;
    const double *values;
    int32_t *row_object, *column_object;
} sheet;

static size_t extent_of(const sheet *s, size_t row)
{
    size_t extent = s->n_columns;
    while (extent > 0 && isnan(MW_AT(s->values, s->n_columns, row, extent - 1)))
        extent--;
    return extent;
}

/* An upper triangle that was typed from the left margin moves to the right one. */
static mw_status align_upper_triangle(mw_run *run, sheet *s)
{
    const size_t n = s->n_columns, first = extent_of(s, 0);
    if (first < 2 || s->n_rows < first || s->n_rows > first + 1)
        return MW_OK;
    for (size_t i = 0; i < s->n_rows; i++)
        if (extent_of(s, i) != first - i)
            return MW_OK;
    double *moved;
    MW_NEW_UNSET(run, moved, s->n_rows * n);
    for (size_t i = 0; i < s->n_rows; i++)
        for (size_t j = 0, margin = n - (first - i); j < n; j++)
            MW_AT(moved, n, i, j) = j < margin ? NAN : MW_AT(s->values, n, i, j - margin);
    s->values = moved;
    return MW_OK;
}

static bool is_upper(const sheet *s)
{
    return s->n_rows > 1 && isnan(MW_AT(s->values, s->n_columns, s->n_rows - 1, 0)) &&
           !isnan(s->values[s->n_columns - 1]);
}

static void number_objects(int32_t *objects, size_t count, size_t first)
{
    for (size_t i = 0; i < count; i++)
        objects[i] = (int32_t)(first + i);
}

/* A triangle without its diagonal lacks one row and one column. */
static void place_by_position(sheet *s, size_t n_objects)
{
    number_objects(s->row_object, s->n_rows, is_upper(s) ? 0 : n_objects - s->n_rows);
    number_objects(s->column_object, s->n_columns, is_upper(s) ? n_objects - s->n_columns : 0);
}

/* R makes "7-Up" the column name "X7.Up". */
static bool is_mangled(const char *name, const char *label)
{
    name += *name == 'X' && !isalpha((unsigned char)*label);
    while (*name && *label &&
           (*name == *label || (*name == '.' && !isalnum((unsigned char)*label))))
        name++, label++;
    return !*name && !*label;
}

static mw_status match_names(mw_run *run, sheet *s, size_t *n_unmatched)
{
    const mw_labels names = s->frame->variable_names, labels = s->frame->labels;
    MW_TRY(mw_match_labels(run, names, labels, &s->column_object));
    for (size_t j = 0; j < names.count; j++) {
        for (size_t i = 0; *n_unmatched < 2 && s->column_object[j] < 0 && i < labels.count; i++)
            if (mw_same_ignoring_case(names.text[j], labels.text[i]) ||
                is_mangled(names.text[j], labels.text[i]))
                s->column_object[j] = (int32_t)i;
        *n_unmatched += s->column_object[j] == MW_MISSING_CODE;
    }
    return MW_OK;
}

static mw_status refuse_labels(mw_run *run, const sheet *s)
{
    size_t j = 0;
    while (s->column_object[j] != MW_MISSING_CODE)
        j++;
    return mw_fail(run, MW_BAD_DATA,
                   "%s: the row labels differ from the column labels: no row is called \"%.100s\". "
                   "Give each object the same name in both, or --drop a column that is no object",
                   mw_source_name(s->frame->data), s->frame->variable_names.text[j]);
}

/* Only the first column of a lower triangle, or the last of an upper one, may lack its row. */
static mw_status place_by_label(mw_run *run, sheet *s, mw_labels *objects)
{
    size_t n_unmatched = 0;
    MW_TRY(match_names(run, s, &n_unmatched));
    const size_t extra = is_upper(s) ? s->n_columns - 1 : 0;
    if (n_unmatched > (s->column_object[extra] == MW_MISSING_CODE) ||
        (n_unmatched > 0 &&
         !isnan(s->values[extra ? (s->n_rows - 1) * s->n_columns : s->n_columns - 1])))
        return refuse_labels(run, s);
    const size_t shift = n_unmatched > 0 && extra == 0;
    const char **text;
    MW_NEW(run, text, s->n_rows + 1);
    memcpy(text + shift, s->frame->labels.text, s->n_rows * sizeof *text);
    number_objects(s->row_object, s->n_rows, shift);
    for (size_t j = 0; j < s->n_columns; j++)
        s->column_object[j] += (int32_t)shift;
    if (n_unmatched > 0) {
        s->column_object[extra] = shift ? 0 : (int32_t)s->n_rows;
        text[s->column_object[extra]] = s->frame->variable_names.text[extra];
    }
    *objects = (mw_labels){s->n_rows + n_unmatched, text};
    return MW_OK;
}

static mw_status find_objects(mw_run *run, const mw_data *data, sheet *s, mw_labels *objects)
{
    const mw_frame *frame = s->frame;
    const bool has_names = data->kind == MW_TABLE
                               ? !mw_lacks_column_names(&data->table)
                               : data->kind == MW_ARRAY && data->array.labels[1].count;
    const bool has_labels =
        frame->data->table.row_names.count > 0 ||
        (frame->id && !(has_names && mw_is_row_counter(run, frame->data, frame->id)));
    if (has_names && has_labels)
        return place_by_label(run, s, objects);
    const bool lacks_diagonal =
        s->n_rows == s->n_columns && mw_has_false_diagonal(s->values, s->n_rows);
    const size_t n_objects = MW_MAX(s->n_rows, s->n_columns);
    *objects = has_names ? frame->variable_names : frame->labels;
    if (objects->count < n_objects || (lacks_diagonal && !has_names && !has_labels))
        MW_TRY(mw_numbered_labels(run, "", n_objects + lacks_diagonal, objects));
    place_by_position(s, objects->count);
    return MW_OK;
}

static mw_status check_shape(mw_run *run, const sheet *s)
{
    if (MW_MAX(s->n_rows, s->n_columns) > MW_MIN(s->n_rows, s->n_columns) + 1 ||
        (s->n_rows != s->n_columns && s->frame->n_missing == 0 && s->n_rows * s->n_columns > 2))
        return mw_fail(
            run, MW_BAD_DATA,
            "%s has %zu rows and %zu columns of numbers, so it is not a square matrix, a "
            "triangle or a list of pairs. Leave out other columns with --drop, or name a "
            "list's columns with --modes and --value",
            mw_source_name(s->frame->data), s->n_rows, s->n_columns);
    return MW_OK;
}

static mw_status refuse_repeats(mw_run *run, const mw_data *data, mw_labels objects)
{
    int32_t *first = NULL;
    MW_TRY(mw_match_labels(run, objects, objects, &first));
    for (size_t i = 0; i < objects.count; i++)
        if ((size_t)first[i] != i)
            return mw_fail(run, MW_BAD_DATA, "%s: the object \"%.100s\" is repeated. Rename one",
                           mw_source_name(data), objects.text[i]);
    return MW_OK;
}

mw_status mw_read_square(mw_run *run, const mw_data *data, const mw_proximity_rules *rules,
                         mw_proximities *p)
{
    mw_frame *frame;
    mw_frame_rules frame_rules = {.keeps_missing = true};
    memcpy(frame_rules.own_roles, rules->own_roles, sizeof rules->own_roles);
    /* Where nothing else is left for labels, a first column of 1, 2, 3 is distances. */
    frame_rules.no_automatic_id = data->kind == MW_TABLE && data->table.n_columns > 0 &&
                                  mw_lacks_column_names(&data->table) &&
                                  data->table.columns[0].numbers &&
                                  data->table.n_columns <= data->table.n_rows;
    MW_NEW(run, frame, 1);
    MW_TRY(mw_read_frame(run, data, &frame_rules, frame));
    sheet s = {frame, frame->n_rows, .n_columns = frame->n_variables};
    MW_TRY(check_shape(run, &s));
    MW_TRY(mw_frame_matrix(run, frame, &s.values));
    MW_NEW(run, s.row_object, s.n_rows);
    MW_NEW(run, s.column_object, s.n_columns);
    MW_TRY(align_upper_triangle(run, &s));
    p->objects.name = frame->id && *frame->id->name ? frame->id->name : "objects";
    MW_TRY(find_objects(run, data, &s, &p->objects.labels));
    MW_TRY(refuse_repeats(run, data, p->objects.labels));
    MW_TRY(mw_allocate_proximities(run, data, p));
    for (size_t i = 0; i < s.n_rows; i++)
        for (size_t j = 0; j < s.n_columns; j++)
            MW_AT(p->values, p->n_objects, s.row_object[i], s.column_object[j]) =
                MW_AT(s.values, s.n_columns, i, j);
    if (s.values != frame->variables[0].numbers)
        mw_release(run, s.values);
    p->frame = p->n_objects == s.n_rows ? frame : NULL;
    return MW_OK;
}
