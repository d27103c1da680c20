/* R takes longer to make a long column's strings than most methods take to fit. So a column of text
 * is a vector of an ALTREP class, which makes them on first use. */
#include "bindings.h"

#include <R_ext/Altrep.h>

static R_altrep_class_t column_class;

/* Its first datum points to the column, with the length as its tag, and keeps the owner alive. The
 * second holds the strings once they are made. */
SEXP new_text_column(const mw_column *column, size_t n_rows, SEXP owner)
{
    SEXP length = PROTECT(Rf_ScalarReal((double)n_rows));
    SEXP pointer = PROTECT(R_MakeExternalPtr((void *)column, length, owner));
    SEXP texts = R_new_altrep(column_class, pointer, R_NilValue);
    UNPROTECT(2);
    return texts;
}

static R_xlen_t length_of(SEXP texts)
{
    return (R_xlen_t)REAL(R_ExternalPtrTag(R_altrep_data1(texts)))[0];
}

static SEXP strings_of(SEXP texts)
{
    if (!Rf_isNull(R_altrep_data2(texts)))
        return R_altrep_data2(texts);
    PROTECT(texts);
    const mw_column *column = R_ExternalPtrAddr(R_altrep_data1(texts));
    const R_xlen_t n_rows = length_of(texts);
    SEXP levels = PROTECT(from_labels(column->levels));
    SEXP strings = Rf_allocVector(STRSXP, n_rows);
    for (R_xlen_t i = 0; i < n_rows; i++)
        SET_STRING_ELT(strings, i,
                       column->codes[i] == MW_MISSING_CODE ? NA_STRING
                                                           : STRING_ELT(levels, column->codes[i]));
    R_set_altrep_data2(texts, strings);
    R_SetExternalPtrProtected(R_altrep_data1(texts), R_NilValue);
    UNPROTECT(2);
    return strings;
}

static void *all_strings(SEXP texts, Rboolean writeable)
{
    (void)writeable;
    return (void *)STRING_PTR_RO(strings_of(texts));
}

static SEXP string_at(SEXP texts, R_xlen_t i)
{
    return STRING_ELT(strings_of(texts), i);
}

static void set_string(SEXP texts, R_xlen_t i, SEXP string)
{
    PROTECT(string);
    SET_STRING_ELT(strings_of(texts), i, string);
    UNPROTECT(1);
}

void register_text_columns(DllInfo *library)
{
    column_class = R_make_altstring_class("text_column", "manyway", library);
    R_set_altrep_Length_method(column_class, length_of);
    R_set_altvec_Dataptr_method(column_class, all_strings);
    R_set_altstring_Elt_method(column_class, string_at);
    R_set_altstring_Set_elt_method(column_class, set_string);
}
