/* MATLAB files, through matio. */
#include "core/memory.h"
#include "io/read/library.h"
#include "io/read/source.h"

#include <glib.h>
#include <matio.h>
#include <string.h>

enum { HEADER_SIZE = 128, DEEPEST_STRUCT = 8, MOST_NAMES_LISTED = 10, SKIPPED_PIECE = 1 << 16 };

#define MATIO_FUNCTIONS(F)                                                                         \
    F(Mat_LogInitFunc)                                                                             \
    F(Mat_Open)                                                                                    \
    F(Mat_Close)                                                                                   \
    F(Mat_VarReadNextInfo)                                                                         \
    F(Mat_VarRead) F(Mat_VarFree) F(Mat_VarGetNumberOfFields) F(Mat_VarGetStructFieldByIndex)

/* A real array, which may lie within structs. */
typedef struct variable {
    const char *name, *top_name;
    size_t field[DEEPEST_STRUCT];
    int depth;
    int n_long_modes; /* of an extent above 1 */
    size_t n_cells;
} variable;

typedef struct archive {
    struct {
        MATIO_FUNCTIONS(MW_FUNCTION_MEMBER)
    } call;
    mw_reader *reader;
    mat_t *file;
    matvar_t *loaded;
    variable *variables;
    size_t n_variables;
} archive;

/* matio tells of damage only through its log, which takes no context. */
static _Thread_local bool has_complained;

static void note_complaint(int level, char *message) // NOLINT(readability-non-const-parameter)
{
    (void)message;
    has_complained |= level == MATIO_LOG_LEVEL_ERROR || level == MATIO_LOG_LEVEL_CRITICAL;
}

static mw_status fail_as_damaged(mw_reader *reader)
{
    return mw_fail_in_file(reader,
                           "this MATLAB file is truncated or damaged. Copy or save it again");
}

/* matio would fill the missing end of a version 5 file with zeros. */
static mw_status check_length(mw_reader *reader)
{
    unsigned char piece[SKIPPED_PIECE];
    const bool is_little_endian = reader->head[HEADER_SIZE - 2] == 'I';
    for (size_t n_left = HEADER_SIZE, n_read = 0;;) {
        for (; n_left > 0; n_left -= n_read) {
            MW_TRY(mw_source_read(reader, piece, MW_MIN(n_left, sizeof piece), &n_read));
            if (n_read == 0)
                return fail_as_damaged(reader);
        }
        MW_TRY(mw_source_read(reader, piece, 8, &n_read));
        if (n_read < 8)
            return MW_OK;
        for (int i = 0; i < 4; i++)
            n_left = n_left << 8U | piece[is_little_endian ? 7 - i : 4 + i];
    }
}

static void close_archive(void *resource)
{
    const archive *a = resource;
    a->call.Mat_VarFree(a->loaded);
    a->call.Mat_Close(a->file);
}

static mw_status list_variable(archive *a, matvar_t *found, variable place)
{
    mw_run *run = a->reader->run;
    if (!found || !found->name || !found->dims || !g_utf8_validate(found->name, -1, NULL))
        return MW_OK;
    MW_TRY(mw_format(run, &place.name, "%s%s%s", place.name, place.depth ? "." : "", found->name));
    place.top_name = place.depth ? place.top_name : place.name;
    place.n_cells = 1;
    for (int m = 0; m < found->rank; m++)
        place.n_cells = mw_times(place.n_cells, found->dims[m]);
    if (found->class_type == MAT_C_STRUCT && place.n_cells == 1 && place.depth < DEEPEST_STRUCT) {
        place.depth++;
        for (size_t f = 0; f < a->call.Mat_VarGetNumberOfFields(found); f++) {
            place.field[place.depth - 1] = f;
            MW_TRY(list_variable(a, a->call.Mat_VarGetStructFieldByIndex(found, f, 0), place));
        }
    }
    if (found->class_type < MAT_C_SPARSE || found->class_type > MAT_C_UINT64 || found->isComplex ||
        place.n_cells == 0)
        return MW_OK;
    /* matio would make up the cells that a damaged shape claims. */
    if (!mw_head_starts_with(a->reader, "MATLAB 7") && found->class_type != MAT_C_SPARSE &&
        found->compression == MAT_COMPRESSION_NONE && place.depth == 0 &&
        place.n_cells > mw_source_most_bytes(a->reader))
        return fail_as_damaged(a->reader);
    for (int m = 0; m < found->rank; m++)
        place.n_long_modes += found->dims[m] > 1;
    MW_RESIZE(run, a->variables, a->n_variables + 1);
    a->variables[a->n_variables++] = place;
    return MW_OK;
}

static mw_status open_archive(mw_reader *reader, archive *a)
{
    static const char *const names[] = {MATIO_FUNCTIONS(MW_FUNCTION_NAME)};
    const char *path = NULL;
    if (mw_head_starts_with(reader, "MATLAB 5"))
        MW_TRY(check_length(reader));
    MW_TRY(mw_load_library(reader, MW_LIBMATIO, (mw_labels){MW_COUNT(names), names}, &a->call));
    MW_TRY(mw_source_path(reader, &path));
    a->reader = reader;
    a->call.Mat_LogInitFunc("manyway", note_complaint);
    a->file = a->call.Mat_Open(path, MAT_ACC_RDONLY);
    if (!a->file)
        return fail_as_damaged(reader);
    MW_TRY(mw_source_defer(reader, close_archive, a));
    while ((a->loaded = a->call.Mat_VarReadNextInfo(a->file))) {
        MW_TRY(list_variable(a, a->loaded, (variable){.name = ""}));
        a->call.Mat_VarFree(a->loaded);
    }
    return MW_OK;
}

/* The one that --variable names, or else the only one with the most modes. */
static mw_status choose_variable(const archive *a, const variable **chosen)
{
    mw_reader *reader = a->reader;
    const char *asked = reader->file->variable, **names, *list = NULL;
    size_t n_rivals = 0;
    if (a->n_variables == 0)
        return mw_fail_in_file(reader,
                               "it holds no array of real numbers, or is damaged. Save one "
                               "by itself or in a struct, not in a cell array or an object");
    MW_NEW(reader->run, names, a->n_variables);
    *chosen = a->variables;
    for (const variable *v = a->variables; v < a->variables + a->n_variables; v++) {
        names[v - a->variables] = v->name;
        if (asked ? strcmp(asked, v->name) == 0 : v->n_long_modes > (*chosen)->n_long_modes) {
            *chosen = v;
            n_rivals = 0;
        }
        n_rivals += asked ? v == *chosen && !strcmp(asked, v->name)
                          : v->n_long_modes == (*chosen)->n_long_modes;
    }
    const mw_labels known = {a->n_variables, names};
    char hint[MW_HINT_SIZE];
    if (n_rivals == 1)
        return MW_OK;
    if (asked)
        return mw_fail(reader->run, MW_BAD_USAGE,
                       "--variable: %s has no array of numbers \"%.100s\". %s", reader->name, asked,
                       mw_suggest(asked, known, hint));
    MW_TRY(mw_list_in_words(reader->run, known, MOST_NAMES_LISTED, &list));
    return mw_fail_in_file(reader, "it holds the arrays %s. Choose one with --variable", list);
}

static mw_status load(archive *a, const variable *v, matvar_t **found)
{
    a->call.Mat_VarFree(a->loaded);
    has_complained = false;
    *found = a->loaded = a->call.Mat_VarRead(a->file, v->top_name);
    for (int d = 0; *found && d < v->depth; d++)
        *found = a->call.Mat_VarGetStructFieldByIndex(*found, v->field[d], 0);
    return *found && (*found)->data && (*found)->dims && !has_complained
               ? MW_OK
               : fail_as_damaged(a->reader);
}

static double number_at(enum matio_types type, const void *cells, size_t i)
{
#define CASE(name, c_type)                                                                         \
    case MAT_T_##name:                                                                             \
        return (double)((const c_type *)cells)[i]
    switch (type) {
        CASE(DOUBLE, double);
        CASE(SINGLE, float);
        CASE(INT8, int8_t);
        CASE(INT16, int16_t);
        CASE(INT32, int32_t);
        CASE(INT64, int64_t);
        CASE(UINT16, uint16_t);
        CASE(UINT32, uint32_t);
        CASE(UINT64, uint64_t);
    default:
        return ((const uint8_t *)cells)[i];
    }
}

static mw_status spread_sparse(mw_reader *reader, const matvar_t *found, double *values)
{
    const mat_sparse_t *sparse = found->data;
    const size_t n_rows = found->dims[0], n_columns = found->dims[1];
    if (sparse->njc != n_columns + 1)
        return fail_as_damaged(reader);
    for (size_t c = 0; c < n_columns; c++) {
        for (size_t at = sparse->jc[c]; at < sparse->jc[c + 1]; at++) {
            if (at >= sparse->nir || at >= sparse->ndata || sparse->ir[at] >= n_rows)
                return fail_as_damaged(reader);
            values[c * n_rows + sparse->ir[at]] = number_at(found->data_type, sparse->data, at);
        }
    }
    return MW_OK;
}

static mw_status read_array(archive *a, const variable *v, mw_array *array)
{
    mw_reader *reader = a->reader;
    matvar_t *found = NULL;
    MW_TRY(mw_check_memory(reader->run, 2.0 * sizeof(double) * (double)v->n_cells,
                           "%s in %s, with %zu cells,", v->name, reader->name, v->n_cells));
    MW_TRY(load(a, v, &found));
    if (found->rank > MW_MAX_MODES)
        return mw_fail_in_file(reader, "%s has %d modes, and the limit is %d. Reshape it", v->name,
                               found->rank, MW_MAX_MODES);
    size_t n_cells = 1;
    *array = (mw_array){.n_modes = found->rank};
    for (int m = 0; m < found->rank; n_cells = mw_times(n_cells, found->dims[m++])) {
        array->extent[m] = found->dims[m];
        array->stride[m] = (ptrdiff_t)n_cells;
    }
    if (found->rank < 2 || n_cells != v->n_cells)
        return fail_as_damaged(reader);
    double *values;
    MW_NEW(reader->run, values, n_cells);
    array->values = values;
    if (found->class_type == MAT_C_SPARSE)
        return spread_sparse(reader, found, values);
    if (found->data_size < 1 || found->nbytes < n_cells * (size_t)found->data_size)
        return fail_as_damaged(reader);
    for (size_t i = 0; i < n_cells; i++)
        values[i] = number_at(found->data_type, found->data, i);
    return MW_OK;
}

/* The only vector as long as this mode, if no other mode is as long. */
static const variable *find_axis(const archive *a, const mw_array *array, int mode)
{
    const variable *axis = NULL;
    size_t n_fitting = 0;
    for (const variable *v = a->variables; v < a->variables + a->n_variables; v++) {
        if (v->n_long_modes == 1 && v->n_cells == array->extent[mode]) {
            axis = v;
            n_fitting++;
        }
    }
    for (int m = 0; m < array->n_modes; m++)
        n_fitting += m != mode && array->extent[m] == array->extent[mode];
    return n_fitting == 1 ? axis : NULL;
}

/* A vector that rises or falls, such as of wavelengths, labels its mode. */
static mw_status label_mode(archive *a, mw_array *array, int mode)
{
    const variable *axis = find_axis(a, array, mode);
    mw_array steps = {0};
    if (!axis)
        return MW_OK;
    MW_TRY(read_array(a, axis, &steps));
    const double *x = steps.values;
    const char **labels;
    MW_NEW(a->reader->run, labels, axis->n_cells);
    for (size_t i = 0; i < axis->n_cells; i++) {
        char text[MW_NUMBER_TEXT_SIZE];
        if (i > 0 && !((x[i] - x[i - 1]) * (x[1] - x[0]) > 0))
            return MW_OK;
        mw_format_number(x[i], text);
        MW_TRY(mw_format(a->reader->run, &labels[i], "%s", text));
    }
    array->mode_names[mode] = axis->name;
    array->labels[mode] = (mw_labels){axis->n_cells, labels};
    return MW_OK;
}

static mw_status read_matlab(mw_reader *reader, mw_data *data)
{
    archive *a;
    const variable *chosen = NULL;
    MW_NEW(reader->run, a, 1);
    MW_TRY(open_archive(reader, a));
    MW_TRY(choose_variable(a, &chosen));
    mw_reader_note(reader, "variable", chosen->name);
    data->kind = MW_ARRAY;
    MW_TRY(read_array(a, chosen, &data->array));
    for (int m = 0; chosen->n_long_modes > 1 && m < data->array.n_modes; m++)
        MW_TRY(label_mode(a, &data->array, m));
    return MW_OK;
}

/* Version 4 has no signature. */
static bool is_matlab(const mw_reader *reader)
{
    return (mw_head_starts_with(reader, "MATLAB ") && strstr(reader->head, " MAT-file")) ||
           (mw_has_extension(reader, "mat") && strlen(reader->head) < 4 && reader->head_size > 4 &&
            !mw_head_starts_with(reader, "\xFF\xFE"));
}

const mw_file_format mw_matlab_format = {"MATLAB", is_matlab, read_matlab};
