/* The extension module manyway._core. It converts and forwards; python/manyway/ does the rest. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "core/arena.h"
#include "manyway/io.h"

/* Holds the memory and the objects that converted arguments point into. */
typedef struct keeper {
    mw_arena memory;
    PyObject *objects;
} keeper;

void release_keeper(keeper *kept);

/* Each gives false, or NULL, with an exception set if it fails. */
void *keep_memory(keeper *kept, size_t count, size_t size);
const Py_buffer *borrow(keeper *kept, PyObject *array);
bool to_labels(keeper *kept, PyObject *list, mw_labels *labels);

/* From one of the tuples that manyway/data.py makes. */
bool to_data(keeper *kept, PyObject *description, mw_data *data);

PyObject *encode_strings(PyObject *module, PyObject *arguments);

PyObject *from_table(const mw_table *table);
PyObject *from_part(const mw_part *part);
PyObject *from_contents(const mw_result *result);
