/* What R/ calls. R's errors jump, so none is raised while the library is at work. */
#include "bindings.h"

#include "front/call.h"

static void check_for_interrupt(void *unused)
{
    (void)unused;
    R_CheckUserInterrupt();
}

static bool was_interrupted(void *unused)
{
    return !R_ToplevelExec(check_for_interrupt, unused);
}

static const mw_host host = {.interrupted = was_interrupted};

static const char *text_of(SEXP text)
{
    return Rf_isNull(text) ? NULL : CHAR(Rf_asChar(text));
}

/* A failure is returned as its message, and an interrupt as NA, for R/ to raise. */
static SEXP outcome(mw_status status, const mw_error *error, SEXP value)
{
    if (status == MW_OK)
        return value;
    return Rf_ScalarString(status == MW_INTERRUPTED ? NA_STRING
                                                    : Rf_mkCharCE(error->message, CE_UTF8));
}

static SEXP compute(SEXP subject, SEXP words, SEXP descriptions)
{
    call asked = {
        .words = to_labels(words), .n_data = (size_t)Rf_xlength(descriptions), .host = &host};
    if (Rf_isString(subject))
        asked.method = text_of(subject);
    else
        asked.fitted = result_of(subject);
    mw_data *data = (mw_data *)R_alloc(asked.n_data, sizeof *data);
    for (size_t i = 0; i < asked.n_data; i++)
        data[i] = to_data(VECTOR_ELT(descriptions, (R_xlen_t)i));
    asked.data = data;

    SEXP handle = PROTECT(new_handle());
    mw_result *result;
    mw_error error;
    const mw_status status = make_call(&asked, &result, &(double){0}, &error);
    fill_handle(handle, result);
    UNPROTECT(1);
    return outcome(status, &error, handle);
}

static SEXP load(SEXP folder)
{
    SEXP handle = PROTECT(new_handle());
    mw_result *result = NULL;
    mw_error error;
    const mw_status status = mw_load(text_of(folder), &result, &error);
    fill_handle(handle, result);
    UNPROTECT(1);
    return outcome(status, &error, handle);
}

static SEXP save(SEXP handle, SEXP folder, SEXP force, SEXP report, SEXP command, SEXP inputs)
{
    const mw_save_options options = {.force = Rf_asLogical(force) == TRUE,
                                     .no_report = Rf_asLogical(report) == FALSE,
                                     .command = text_of(command),
                                     .host = &host,
                                     .inputs = to_labels(inputs)};
    mw_error error;
    return outcome(mw_save(result_of(handle), text_of(folder), &options, &error), &error,
                   R_NilValue);
}

/* The cast through void (*)(void) is the one that compilers do not warn of. */
#define ENTRY(function, n_arguments)                                                               \
    {                                                                                              \
#function, (DL_FUNC)(void (*)(void))function, n_arguments                                  \
    }

void R_init_manyway(DllInfo *library)
{
    static const R_CallMethodDef entries[] = {ENTRY(compute, 3),        ENTRY(load, 1),
                                              ENTRY(save, 6),           ENTRY(from_handle, 1),
                                              ENTRY(encode_strings, 1), {0}};
    R_registerRoutines(library, NULL, entries, NULL, NULL);
    R_useDynamicSymbols(library, FALSE);
    register_handles(library);
    register_lazy_columns(library);
}
