/* Python's objects as manyway's data. Numbers are borrowed. */
#include "native.h"

void release_keeper(keeper *kept)
{
    mw_arena_rewind(&kept->memory, 0);
    Py_XDECREF(kept->objects);
}

void *keep_memory(keeper *kept, size_t count, size_t size)
{
    void *memory = mw_arena_allocate(&kept->memory, count * size, true);
    return memory ? memory : PyErr_NoMemory();
}

bool to_labels(keeper *kept, PyObject *list, mw_labels *labels)
{
    const Py_ssize_t count = PyList_Size(list);
    const char **text = count < 0 ? NULL : keep_memory(kept, (size_t)count, sizeof *text);
    for (Py_ssize_t i = 0; text && i < count; i++) {
        text[i] = PyUnicode_AsUTF8(PyList_GET_ITEM(list, i));
        if (!text[i])
            return false;
    }
    *labels = (mw_labels){(size_t)count, text};
    return text != NULL;
}

const Py_buffer *borrow(keeper *kept, PyObject *array)
{
    if (!kept->objects)
        kept->objects = PyList_New(0);
    PyObject *view = kept->objects ? PyMemoryView_FromObject(array) : NULL;
    const bool is_kept = view && PyList_Append(kept->objects, view) == 0;
    Py_XDECREF(view);
    return is_kept ? PyMemoryView_GET_BUFFER(view) : NULL;
}

/* `elements` is the address of a pointer, which stays NULL for None. */
static bool borrow_elements(keeper *kept, PyObject *array, void *elements)
{
    const Py_buffer *buffer = array == Py_None ? NULL : borrow(kept, array);
    if (buffer)
        *(const void **)elements = buffer->buf;
    return buffer || array == Py_None;
}

static bool to_column(keeper *kept, PyObject *description, mw_column *column)
{
    PyObject *numbers, *codes, *levels;
    if (!PyArg_ParseTuple(description, "sOOO", &column->name, &numbers, &codes, &levels))
        return false;
    if (numbers != Py_None) {
        const Py_buffer *buffer = borrow(kept, numbers);
        if (!buffer)
            return false;
        column->numbers = buffer->buf;
        column->stride = buffer->strides[0] / buffer->itemsize;
    }
    return codes == Py_None || (borrow_elements(kept, codes, &column->codes) &&
                                to_labels(kept, levels, &column->levels));
}

static bool to_table(keeper *kept, PyObject *fields, mw_table *table)
{
    PyObject *list, *row_names;
    if (!PyArg_ParseTuple(fields, "nO!O", &table->n_rows, &PyList_Type, &list, &row_names))
        return false;
    table->n_columns = (size_t)PyList_GET_SIZE(list);
    mw_column *columns = keep_memory(kept, table->n_columns, sizeof *columns);
    for (size_t j = 0; columns && j < table->n_columns; j++)
        if (!to_column(kept, PyList_GET_ITEM(list, j), &columns[j]))
            return false;
    table->columns = columns;
    return columns && to_labels(kept, row_names, &table->row_names);
}

static bool to_array(keeper *kept, PyObject *fields, mw_array *array)
{
    PyObject *values, *modes;
    if (!PyArg_ParseTuple(fields, "OO!", &values, &PyList_Type, &modes))
        return false;
    const Py_buffer *buffer = borrow(kept, values);
    if (!buffer)
        return false;
    *array = (mw_array){.n_modes = buffer->ndim, .values = buffer->buf};
    for (int m = 0; m < buffer->ndim && m < MW_MAX_MODES; m++) {
        array->extent[m] = (size_t)buffer->shape[m];
        array->stride[m] = buffer->strides[m] / buffer->itemsize;
        PyObject *labels;
        if (m < PyList_GET_SIZE(modes) &&
            !(PyArg_ParseTuple(PyList_GET_ITEM(modes, m), "sO", &array->mode_names[m], &labels) &&
              to_labels(kept, labels, &array->labels[m])))
            return false;
    }
    return true;
}

static bool to_sparse(keeper *kept, PyObject *fields, mw_sparse *sparse)
{
    PyObject *row_start, *column, *values, *target;
    return PyArg_ParseTuple(fields, "nnOOOO", &sparse->n_rows, &sparse->n_columns, &row_start,
                            &column, &values, &target) &&
           borrow_elements(kept, row_start, &sparse->row_start) &&
           borrow_elements(kept, column, &sparse->column) &&
           borrow_elements(kept, values, &sparse->values) &&
           borrow_elements(kept, target, &sparse->target);
}

static bool to_graph(keeper *kept, PyObject *fields, mw_graph *graph)
{
    PyObject *from, *to, *weights, *labels;
    int directed = 0;
    if (!PyArg_ParseTuple(fields, "nnOOOOp", &graph->n_vertices, &graph->n_edges, &from, &to,
                          &weights, &labels, &directed))
        return false;
    graph->directed = directed;
    return borrow_elements(kept, from, &graph->from) && borrow_elements(kept, to, &graph->to) &&
           borrow_elements(kept, weights, &graph->weights) &&
           to_labels(kept, labels, &graph->labels);
}

bool to_data(keeper *kept, PyObject *description, mw_data *data)
{
    PyObject *fields;
    if (!PyArg_ParseTuple(description, "s(IO)", &data->source, &data->kind, &fields))
        return false;
    switch (data->kind) {
    case MW_TABLE:
        return to_table(kept, fields, &data->table);
    case MW_ARRAY:
        return to_array(kept, fields, &data->array);
    case MW_SPARSE:
        return to_sparse(kept, fields, &data->sparse);
    default:
        return to_graph(kept, fields, &data->graph);
    }
}
