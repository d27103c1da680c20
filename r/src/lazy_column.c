/* R takes longer to make a large table's strings, and room for its numbers, than most methods take
 * to fit. So a column is a vector of an ALTREP class, which is filled on first use. */
#include "bindings.h"

#include <R_ext/Altrep.h>

static R_altrep_class_t text_class, number_class;

/* Its first datum points to the column, with the length as its tag, and keeps the owner alive. The
 * second holds the cells once they are made. */
SEXP new_lazy_column(const mw_column *column, size_t n_rows, SEXP owner)
{
    SEXP length = PROTECT(Rf_ScalarReal((double)n_rows));
    SEXP pointer = PROTECT(R_MakeExternalPtr((void *)column, length, owner));
    SEXP lazy = R_new_altrep(column->numbers ? number_class : text_class, pointer, R_NilValue);
    UNPROTECT(2);
    return lazy;
}

static R_xlen_t length_of(SEXP lazy)
{
    return (R_xlen_t)REAL(R_ExternalPtrTag(R_altrep_data1(lazy)))[0];
}

static SEXP from_numbers(const mw_column *column, R_xlen_t n_rows)
{
    SEXP numbers = Rf_allocVector(REALSXP, n_rows);
    double *copy = REAL(numbers);
    for (R_xlen_t i = 0; i < n_rows; i++)
        copy[i] = ISNAN(column->numbers[i]) ? NA_REAL : column->numbers[i];
    return numbers;
}

static SEXP from_codes(const mw_column *column, R_xlen_t n_rows)
{
    SEXP levels = PROTECT(from_labels(column->levels));
    SEXP strings = Rf_allocVector(STRSXP, n_rows);
    for (R_xlen_t i = 0; i < n_rows; i++)
        SET_STRING_ELT(strings, i,
                       column->codes[i] == MW_MISSING_CODE ? NA_STRING
                                                           : STRING_ELT(levels, column->codes[i]));
    UNPROTECT(1);
    return strings;
}

static SEXP cells_of(SEXP lazy)
{
    if (Rf_isNull(R_altrep_data2(lazy))) {
        PROTECT(lazy);
        const mw_column *column = R_ExternalPtrAddr(R_altrep_data1(lazy));
        R_set_altrep_data2(lazy,
                           (column->numbers ? from_numbers : from_codes)(column, length_of(lazy)));
        R_SetExternalPtrProtected(R_altrep_data1(lazy), R_NilValue);
        UNPROTECT(1);
    }
    return R_altrep_data2(lazy);
}

static void *all_cells(SEXP lazy, Rboolean writeable)
{
    (void)writeable;
    return (void *)DATAPTR_RO(cells_of(lazy));
}

static const void *cells_if_made(SEXP lazy)
{
    return Rf_isNull(R_altrep_data2(lazy)) ? NULL : DATAPTR_RO(R_altrep_data2(lazy));
}

static SEXP string_at(SEXP lazy, R_xlen_t i)
{
    return STRING_ELT(cells_of(lazy), i);
}

static void set_string(SEXP lazy, R_xlen_t i, SEXP string)
{
    PROTECT(string);
    SET_STRING_ELT(cells_of(lazy), i, string);
    UNPROTECT(1);
}

static R_altrep_class_t with_shared_methods(R_altrep_class_t class)
{
    R_set_altrep_Length_method(class, length_of);
    R_set_altvec_Dataptr_method(class, all_cells);
    R_set_altvec_Dataptr_or_null_method(class, cells_if_made);
    return class;
}

void register_lazy_columns(DllInfo *library)
{
    number_class = with_shared_methods(R_make_altreal_class("numbers", "manyway", library));
    text_class = with_shared_methods(R_make_altstring_class("texts", "manyway", library));
    R_set_altstring_Elt_method(text_class, string_at);
    R_set_altstring_Set_elt_method(text_class, set_string);
}
