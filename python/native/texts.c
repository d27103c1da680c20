/* An array of Python's strings as codes and levels. */
#include "native.h"

#include "front/texts.h"

#include <math.h>

static PyObject *object_at(const Py_buffer *objects, size_t i)
{
    return *(PyObject **)((char *)objects->buf + (Py_ssize_t)i * objects->strides[0]);
}

static bool is_missing(PyObject *object)
{
    return object == Py_None || (PyFloat_Check(object) && isnan(PyFloat_AS_DOUBLE(object)));
}

/* False if an object is neither a string nor missing, or with an exception set. */
static bool find_texts(const Py_buffer *objects, size_t count, const char **texts)
{
    for (size_t i = 0; i < count; i++) {
        PyObject *object = object_at(objects, i);
        texts[i] = PyUnicode_CheckExact(object) ? PyUnicode_AsUTF8(object) : NULL;
        if (!texts[i] && !is_missing(object))
            return false;
    }
    return true;
}

static PyObject *first_of_each(const Py_buffer *objects, const int32_t *codes, size_t n_levels)
{
    PyObject *levels = PyList_New((Py_ssize_t)n_levels);
    for (size_t i = 0, next = 0; levels && next < n_levels; i++)
        if (codes[i] == (int32_t)next)
            PyList_SET_ITEM(levels, (Py_ssize_t)next++, Py_NewRef(object_at(objects, i)));
    return levels;
}

PyObject *encode_strings(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    __attribute__((cleanup(release_keeper))) keeper kept = {0};
    PyObject *array, *code_array;
    if (!PyArg_ParseTuple(arguments, "OO", &array, &code_array))
        return NULL;
    const Py_buffer *objects = borrow(&kept, array);
    const Py_buffer *codes = objects ? borrow(&kept, code_array) : NULL;
    if (!codes)
        return NULL;
    const size_t count = (size_t)objects->shape[0];
    const char **texts = keep_memory(&kept, count, sizeof *texts);
    if (!texts || !find_texts(objects, count, texts))
        return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
    size_t n_levels;
    if (!number_texts((mw_labels){count, texts}, codes->buf, &n_levels))
        return PyErr_NoMemory();
    return first_of_each(objects, codes->buf, n_levels);
}
