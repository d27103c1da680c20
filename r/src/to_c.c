/* R's objects as manyway's data. Numbers are borrowed; NA is a NaN already. */
#include "bindings.h"

#include "front/texts.h"

#include <string.h>

static SEXP field(SEXP list, const char *name)
{
    SEXP names = Rf_getAttrib(list, R_NamesSymbol);
    for (R_xlen_t i = 0; i < Rf_xlength(names); i++)
        if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0)
            return VECTOR_ELT(list, i);
    return R_NilValue;
}

static const double *doubles_in(SEXP list, const char *name)
{
    return Rf_isNull(field(list, name)) ? NULL : REAL_RO(field(list, name));
}

static const int32_t *integers_in(SEXP list, const char *name)
{
    return Rf_isNull(field(list, name)) ? NULL : INTEGER_RO(field(list, name));
}

static size_t count_in(SEXP list, const char *name)
{
    return (size_t)Rf_asReal(field(list, name));
}

mw_labels to_labels(SEXP texts)
{
    const size_t count = (size_t)Rf_xlength(texts);
    const char **text = (const char **)R_alloc(count, sizeof *text);
    for (size_t i = 0; i < count; i++)
        text[i] = CHAR(STRING_ELT(texts, (R_xlen_t)i));
    return (mw_labels){count, text};
}

/* Codes from 0, levels, and whether any level is marked as Latin-1. Strings differ by their bytes.
 */
SEXP encode_strings(SEXP strings)
{
    const size_t count = (size_t)Rf_xlength(strings);
    const SEXP *string = STRING_PTR_RO(strings);
    const char **text = (const char **)R_alloc(count, sizeof *text);
    for (size_t i = 0; i < count; i++)
        text[i] = string[i] == NA_STRING ? NULL : CHAR(string[i]);
    SEXP coded = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"codes", "levels", "has_latin1", ""}));
    int32_t *codes = INTEGER(SET_VECTOR_ELT(coded, 0, Rf_allocVector(INTSXP, (R_xlen_t)count)));
    size_t n_levels;
    if (!number_texts((mw_labels){count, text}, codes, &n_levels))
        Rf_error("there is not enough memory for the data's labels. Use fewer rows");
    SEXP levels = SET_VECTOR_ELT(coded, 1, Rf_allocVector(STRSXP, (R_xlen_t)n_levels));
    bool has_latin1 = false;
    for (size_t i = 0, next = 0; next < n_levels; i++)
        if (codes[i] == (int32_t)next) {
            SET_STRING_ELT(levels, (R_xlen_t)next++, string[i]);
            has_latin1 |= Rf_getCharCE(string[i]) == CE_LATIN1;
        }
    SET_VECTOR_ELT(coded, 2, Rf_ScalarLogical(has_latin1));
    UNPROTECT(1);
    return coded;
}

/* A column is a vector of numbers, or a list that has codes and levels. */
static mw_table to_table(SEXP description)
{
    SEXP list = field(description, "columns");
    const mw_labels names = to_labels(field(description, "names"));
    mw_column *columns = (mw_column *)R_alloc(names.count, sizeof *columns);
    for (size_t j = 0; j < names.count; j++) {
        SEXP column = VECTOR_ELT(list, (R_xlen_t)j);
        if (Rf_isReal(column))
            columns[j] = (mw_column){names.text[j], REAL_RO(column), 1};
        else
            columns[j] =
                (mw_column){names.text[j], doubles_in(column, "numbers"), 1,
                            integers_in(column, "codes"), to_labels(field(column, "levels"))};
    }
    return (mw_table){count_in(description, "n_rows"), names.count, columns,
                      to_labels(field(description, "row_names"))};
}

static mw_array to_array(SEXP description)
{
    SEXP extents = field(description, "extents"), labels = field(description, "labels");
    const mw_labels names = to_labels(field(description, "names"));
    mw_array array = {Rf_length(extents), .values = doubles_in(description, "values")};
    ptrdiff_t stride = 1;
    for (int m = 0; m < array.n_modes && m < MW_MAX_MODES; m++) {
        array.extent[m] = (size_t)INTEGER_ELT(extents, m);
        array.stride[m] = stride;
        stride *= (ptrdiff_t)array.extent[m];
        if (m < Rf_length(labels))
            array.labels[m] = to_labels(VECTOR_ELT(labels, m));
        if ((size_t)m < names.count)
            array.mode_names[m] = names.text[m];
    }
    return array;
}

static mw_sparse to_sparse(SEXP description)
{
    const size_t n_rows = count_in(description, "n_rows");
    const int32_t *starts = integers_in(description, "row_start");
    int64_t *row_start = (int64_t *)R_alloc(n_rows + 1, sizeof *row_start);
    for (size_t i = 0; i <= n_rows; i++)
        row_start[i] = starts[i];
    return (mw_sparse){n_rows,
                       count_in(description, "n_columns"),
                       row_start,
                       integers_in(description, "column"),
                       doubles_in(description, "values"),
                       to_labels(field(description, "row_names")),
                       to_labels(field(description, "names")),
                       doubles_in(description, "target")};
}

static mw_graph to_graph(SEXP description)
{
    return (mw_graph){count_in(description, "n_vertices"),
                      (size_t)Rf_xlength(field(description, "from")),
                      integers_in(description, "from"),
                      integers_in(description, "to"),
                      doubles_in(description, "weights"),
                      to_labels(field(description, "labels")),
                      Rf_asLogical(field(description, "directed"))};
}

mw_data to_data(SEXP description)
{
    const char *kind = CHAR(Rf_asChar(field(description, "kind")));
    const char *source = CHAR(Rf_asChar(field(description, "source")));
    if (strcmp(kind, "table") == 0)
        return (mw_data){MW_TABLE, source, .table = to_table(description)};
    if (strcmp(kind, "array") == 0)
        return (mw_data){MW_ARRAY, source, .array = to_array(description)};
    if (strcmp(kind, "sparse") == 0)
        return (mw_data){MW_SPARSE, source, .sparse = to_sparse(description)};
    return (mw_data){MW_GRAPH, source, .graph = to_graph(description)};
}
