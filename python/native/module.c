/* The module's functions, whose types python/manyway/_core.pyi gives. */
#include "native.h"

#include "front/call.h"

#define RESULT "manyway.result"

/* While the library works, the interpreter's lock is let go, but for a look at Ctrl-C now and then.
 */
typedef struct interpreter_pause {
    PyThreadState *thread;
    mw_host host;
    mw_error error;
} interpreter_pause;

static bool has_signal(void *user)
{
    interpreter_pause *paused = user;
    PyEval_RestoreThread(paused->thread);
    const bool is_raised = PyErr_Occurred() || PyErr_CheckSignals() != 0;
    paused->thread = PyEval_SaveThread();
    return is_raised;
}

static void leave_interpreter(interpreter_pause *paused)
{
    paused->host = (mw_host){.user = paused, .interrupted = has_signal};
    paused->thread = PyEval_SaveThread();
}

/* False, with an exception set, unless all went well. */
static bool return_to_interpreter(interpreter_pause *paused, mw_status status)
{
    PyEval_RestoreThread(paused->thread);
    if (status == MW_OK || PyErr_Occurred())
        return !PyErr_Occurred();
    PyObject *errors = PyImport_ImportModule("manyway.errors");
    Py_XDECREF(errors ? PyObject_CallMethod(errors, "fail", "iy", status, paused->error.message)
                      : NULL);
    Py_XDECREF(errors);
    return false;
}

static void free_result(PyObject *capsule)
{
    mw_result_free(PyCapsule_GetPointer(capsule, RESULT));
}

static PyObject *wrap(bool is_done, mw_result *result)
{
    PyObject *capsule = is_done ? PyCapsule_New(result, RESULT, free_result) : NULL;
    if (!capsule)
        mw_result_free(result);
    return capsule;
}

static int unwrap(PyObject *capsule, void *result)
{
    return (*(void **)result = PyCapsule_GetPointer(capsule, RESULT)) != NULL;
}

static bool describe_call(keeper *kept, PyObject *arguments, call *asked)
{
    PyObject *subject, *words, *descriptions;
    if (!PyArg_ParseTuple(arguments, "OOO!", &subject, &words, &PyList_Type, &descriptions))
        return false;
    if (PyUnicode_Check(subject))
        asked->method = PyUnicode_AsUTF8(subject);
    else
        unwrap(subject, &asked->fitted);
    asked->n_data = (size_t)PyList_GET_SIZE(descriptions);
    mw_data *data = PyErr_Occurred() ? NULL : keep_memory(kept, asked->n_data, sizeof *data);
    for (size_t i = 0; data && i < asked->n_data; i++)
        if (!to_data(kept, PyList_GET_ITEM(descriptions, i), &data[i]))
            return false;
    asked->data = data;
    return data && to_labels(kept, words, &asked->words);
}

static PyObject *compute(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    __attribute__((cleanup(release_keeper))) keeper kept = {0};
    interpreter_pause paused;
    call asked = {.host = &paused.host};
    if (!describe_call(&kept, arguments, &asked))
        return NULL;
    mw_result *result;
    double read_seconds;
    leave_interpreter(&paused);
    const mw_status status = make_call(&asked, &result, &read_seconds, &paused.error);
    return Py_BuildValue("Nd", wrap(return_to_interpreter(&paused, status), result), read_seconds);
}

static PyObject *load(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *folder;
    if (!PyArg_ParseTuple(arguments, "y", &folder))
        return NULL;
    interpreter_pause paused;
    mw_result *result = NULL;
    leave_interpreter(&paused);
    const mw_status status = mw_load(folder, &result, &paused.error);
    return wrap(return_to_interpreter(&paused, status), result);
}

static PyObject *save(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    __attribute__((cleanup(release_keeper))) keeper kept = {0};
    interpreter_pause paused;
    mw_save_options options = {.host = &paused.host};
    const mw_result *result;
    const char *folder;
    int force, report;
    PyObject *inputs;
    if (!PyArg_ParseTuple(arguments, "O&yppzdO", unwrap, &result, &folder, &force, &report,
                          &options.command, &options.read_seconds, &inputs) ||
        !to_labels(&kept, inputs, &options.inputs))
        return NULL;
    options.force = force;
    options.no_report = !report;
    leave_interpreter(&paused);
    const mw_status status = mw_save(result, folder, &options, &paused.error);
    return return_to_interpreter(&paused, status) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *take_text(bool is_done, char *text)
{
    PyObject *object = is_done ? PyUnicode_FromString(text) : NULL;
    free(text);
    return object;
}

static PyObject *summary(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const mw_result *result;
    double read_seconds;
    if (!PyArg_ParseTuple(arguments, "O&d", unwrap, &result, &read_seconds))
        return NULL;
    interpreter_pause paused;
    char *json = NULL;
    leave_interpreter(&paused);
    const mw_status status = mw_summary_json(result, read_seconds, 0.0, &json, &paused.error);
    return take_text(return_to_interpreter(&paused, status), json);
}

static PyObject *report(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const mw_result *result;
    const char *command;
    if (!PyArg_ParseTuple(arguments, "O&z", unwrap, &result, &command))
        return NULL;
    interpreter_pause paused;
    char *html = NULL;
    leave_interpreter(&paused);
    const mw_status status = mw_report_html(result, command, &html, &paused.error);
    return take_text(return_to_interpreter(&paused, status), html);
}

static PyObject *contents(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    const mw_result *result;
    return unwrap(capsule, &result) ? from_contents(result) : NULL;
}

static PyObject *table(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const mw_result *result;
    const char *name;
    if (!PyArg_ParseTuple(arguments, "O&s", unwrap, &result, &name))
        return NULL;
    const mw_table *found = mw_result_find_table(result, name);
    return found ? from_table(found) : PyErr_Format(PyExc_KeyError, "%s", name);
}

static PyObject *part(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const mw_result *result;
    const char *name;
    if (!PyArg_ParseTuple(arguments, "O&s", unwrap, &result, &name))
        return NULL;
    const mw_part *found = mw_result_find_part(result, name);
    return found ? from_part(found) : PyErr_Format(PyExc_KeyError, "%s", name);
}

static PyMethodDef functions[] = {
    {"compute", compute, METH_VARARGS}, {"encode_strings", encode_strings, METH_VARARGS},
    {"load", load, METH_VARARGS},       {"save", save, METH_VARARGS},
    {"summary", summary, METH_VARARGS}, {"report", report, METH_VARARGS},
    {"contents", contents, METH_O},     {"table", table, METH_VARARGS},
    {"part", part, METH_VARARGS},       {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "manyway._core",
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__core(void)
{
    return PyModuleDef_Init(&definition);
}
