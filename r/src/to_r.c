/* A result as a list of R's objects. */
#include "bindings.h"

#include "front/texts.h"

/* Gives an element, and its name if it has one. */
typedef SEXP (*converter)(const void *elements, size_t index, const char **name);

static SEXP from_text(const char *text)
{
    return Rf_ScalarString(text ? Rf_mkCharCE(text, CE_UTF8) : NA_STRING);
}

SEXP from_labels(mw_labels labels)
{
    SEXP texts = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)labels.count));
    for (size_t i = 0; i < labels.count; i++)
        SET_STRING_ELT(texts, (R_xlen_t)i, Rf_mkCharCE(labels.text[i], CE_UTF8));
    UNPROTECT(1);
    return texts;
}

static SEXP list_of(const void *elements, size_t count, converter convert)
{
    SEXP list = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)count));
    const char **names = (const char **)R_alloc(count, sizeof *names);
    for (size_t i = 0; i < count; i++)
        SET_VECTOR_ELT(list, (R_xlen_t)i, convert(elements, i, &names[i]));
    Rf_setAttrib(list, R_NamesSymbol, from_labels((mw_labels){count, names}));
    UNPROTECT(1);
    return list;
}

static SEXP from_value(const void *values, size_t i, const char **name)
{
    const mw_value *value = (const mw_value *)values + i;
    *name = value->name;
    switch (value->kind) {
    case MW_VALUE_NONE:
        return R_NilValue;
    case MW_VALUE_FLAG:
        return Rf_ScalarLogical(value->number != 0.0);
    case MW_VALUE_TEXT:
        return from_text(value->text);
    default:
        return Rf_ScalarReal(value->number);
    }
}

static SEXP from_values(mw_values values)
{
    return list_of(values.item, values.count, from_value);
}

typedef struct owned {
    const void *contents;
    SEXP owner;
} owned;

static SEXP from_column(const void *whole, size_t j, const char **name)
{
    const mw_table *table = ((const owned *)whole)->contents;
    const mw_column *column = &table->columns[j];
    *name = column->name;
    return new_lazy_column(column, table->n_rows, ((const owned *)whole)->owner);
}

static bool tells_rows_apart(const mw_column *labels, size_t n_rows)
{
    if (!labels || labels->numbers || labels->levels.count < n_rows)
        return false;
    const char **text = (const char **)R_alloc(n_rows, sizeof *text);
    for (size_t i = 0; i < n_rows; i++)
        text[i] =
            labels->codes[i] == MW_MISSING_CODE ? NULL : labels->levels.text[labels->codes[i]];
    int32_t *codes = (int32_t *)R_alloc(n_rows, sizeof *codes);
    size_t n_distinct;
    return number_texts((mw_labels){n_rows, text}, codes, &n_distinct) && n_distinct == n_rows;
}

/* The labels, where they are distinct. */
static SEXP row_names_of(const mw_table *table, SEXP frame)
{
    const mw_column *labels = mw_table_find_column(table, "label");
    if (tells_rows_apart(labels, table->n_rows))
        return VECTOR_ELT(frame, labels - table->columns);
    SEXP numbers = Rf_allocVector(INTSXP, 2);
    INTEGER(numbers)[0] = NA_INTEGER; /* R's short form of 1 to n */
    INTEGER(numbers)[1] = -(int)table->n_rows;
    return numbers;
}

static SEXP from_table(const void *whole, size_t i, const char **name)
{
    const owned *tables = whole;
    const mw_result_table *named = (const mw_result_table *)tables->contents + i;
    *name = named->name;
    const owned table = {&named->table, tables->owner};
    SEXP frame = PROTECT(list_of(&table, named->table.n_columns, from_column));
    Rf_setAttrib(frame, R_RowNamesSymbol, PROTECT(row_names_of(&named->table, frame)));
    Rf_setAttrib(frame, R_ClassSymbol, Rf_mkString("data.frame"));
    UNPROTECT(2);
    return frame;
}

static SEXP from_role(const void *roles, size_t i, const char **name)
{
    const mw_role *role = (const mw_role *)roles + i;
    *name = role->name;
    return from_labels(role->columns);
}

static SEXP from_view(const void *views, size_t i, const char **name)
{
    const mw_view *view = (const mw_view *)views + i;
    *name = view->kind;
    SEXP list = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"title", "tables", "settings", ""}));
    SET_VECTOR_ELT(list, 0, from_text(view->title));
    SET_VECTOR_ELT(list, 1, from_labels(view->tables));
    SET_VECTOR_ELT(list, 2, from_values(view->settings));
    UNPROTECT(1);
    return list;
}

SEXP from_handle(SEXP handle)
{
    const mw_result *result = result_of(handle);
    const owned tables = {result->tables, handle};
    const char *names[] = {"method",  "statistics", "tables", "warnings", "findings", "procedure",
                           "options", "roles",      "views",  "seconds",  ""};
    SEXP list = PROTECT(Rf_mkNamed(VECSXP, names));
    R_xlen_t next = 0;
    SET_VECTOR_ELT(list, next++, from_text(result->method));
    SET_VECTOR_ELT(list, next++, from_values(result->statistics));
    SET_VECTOR_ELT(list, next++, list_of(&tables, result->n_tables, from_table));
    SET_VECTOR_ELT(list, next++, from_labels(result->warnings));
    SET_VECTOR_ELT(list, next++, from_labels(result->findings));
    SET_VECTOR_ELT(list, next++, from_labels(result->procedure));
    SET_VECTOR_ELT(list, next++, from_values(result->options));
    SET_VECTOR_ELT(list, next++, list_of(result->roles, result->n_roles, from_role));
    SET_VECTOR_ELT(list, next++, list_of(result->views, result->n_views, from_view));
    SET_VECTOR_ELT(list, next, Rf_ScalarReal(result->seconds));
    UNPROTECT(1);
    return list;
}
