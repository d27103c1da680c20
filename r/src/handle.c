/* An external pointer would come back empty from saveRDS(). So a handle is an empty vector of an
 * ALTREP class, which R asks for its state: the files of the result's folder. */
#include "bindings.h"

#include <R_ext/Altrep.h>

static R_altrep_class_t handle_class;

static void free_result(SEXP pointer)
{
    mw_result_free(R_ExternalPtrAddr(pointer));
}

SEXP new_handle(void)
{
    SEXP pointer = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
    R_RegisterCFinalizer(pointer, free_result);
    SEXP handle = R_new_altrep(handle_class, pointer, R_NilValue);
    UNPROTECT(1);
    return handle;
}

void fill_handle(SEXP handle, mw_result *result)
{
    R_SetExternalPtrAddr(R_altrep_data1(handle), result);
}

const mw_result *result_of(SEXP handle)
{
    if (!ALTREP(handle) || !R_altrep_inherits(handle, handle_class))
        Rf_error("the result has lost its model. Keep results with mw_save(), or with saveRDS() in "
                 "its default version");
    return R_ExternalPtrAddr(R_altrep_data1(handle));
}

static SEXP call_in_package(const char *function, SEXP argument)
{
    SEXP package = PROTECT(R_FindNamespace(PROTECT(Rf_mkString("manyway"))));
    SEXP value = Rf_eval(PROTECT(Rf_lang2(Rf_install(function), argument)), package);
    UNPROTECT(3);
    return value;
}

static SEXP state_of(SEXP handle)
{
    return call_in_package("handle_to_files", handle);
}

static SEXP restore(SEXP class, SEXP state)
{
    (void)class;
    return call_in_package("files_to_handle", state);
}

/* A result never changes, so copies can share it. */
static SEXP duplicate(SEXP handle, Rboolean deep)
{
    (void)deep;
    return R_new_altrep(handle_class, R_altrep_data1(handle), R_NilValue);
}

static R_xlen_t length_of(SEXP handle)
{
    (void)handle;
    return 0;
}

static void *bytes_of(SEXP handle, Rboolean writeable)
{
    (void)writeable;
    return handle; /* any address serves for no bytes */
}

void register_handles(DllInfo *library)
{
    handle_class = R_make_altraw_class("handle", "manyway", library);
    R_set_altrep_Length_method(handle_class, length_of);
    R_set_altrep_Serialized_state_method(handle_class, state_of);
    R_set_altrep_Unserialize_method(handle_class, restore);
    R_set_altrep_Duplicate_method(handle_class, duplicate);
    R_set_altvec_Dataptr_method(handle_class, bytes_of);
}
