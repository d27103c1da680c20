/* A result's contents as Python's objects, all of them copies. */
#include "native.h"

typedef PyObject *(*converter)(const void *elements, size_t index);

static PyObject *list_of(const void *elements, size_t count, converter convert)
{
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++) {
        PyObject *item = convert(elements, i);
        if (item)
            PyList_SET_ITEM(list, (Py_ssize_t)i, item);
        else
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *from_text(const void *texts, size_t i)
{
    const char *text = ((const char *const *)texts)[i];
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
}

static PyObject *from_labels(mw_labels labels)
{
    return list_of(labels.text, labels.count, from_text);
}

static PyObject *from_bytes(const void *bytes, size_t size)
{
    return PyByteArray_FromStringAndSize(bytes, (Py_ssize_t)size);
}

static PyObject *from_column(const void *whole, size_t j)
{
    const mw_table *table = whole;
    const mw_column *column = &table->columns[j];
    if (column->numbers)
        return Py_BuildValue("sNO", column->name,
                             from_bytes(column->numbers, table->n_rows * sizeof(double)), Py_None);
    return Py_BuildValue("sNN", column->name,
                         from_bytes(column->codes, table->n_rows * sizeof(int32_t)),
                         from_labels(column->levels));
}

PyObject *from_table(const mw_table *table)
{
    return list_of(table, table->n_columns, from_column);
}

static PyObject *from_extent(const void *extents, size_t mode)
{
    return PyLong_FromSize_t(((const size_t *)extents)[mode]);
}

PyObject *from_part(const mw_part *part)
{
    static const char *const dtypes[] = {[MW_DOUBLES] = "f8",
                                         [MW_FLOATS] = "f4",
                                         [MW_INT32S] = "i4",
                                         [MW_BYTES] = "u1",
                                         [MW_LABELS] = "O"};
    const size_t count = mw_part_count(part);
    return Py_BuildValue("sNN", dtypes[part->type],
                         list_of(part->extent, (size_t)part->n_modes, from_extent),
                         part->type == MW_LABELS
                             ? list_of(part->values, count, from_text)
                             : from_bytes(part->values, count * mw_part_element_size(part->type)));
}

static PyObject *from_setting(const void *settings, size_t i)
{
    const mw_value *setting = (const mw_value *)settings + i;
    return Py_BuildValue("ss", setting->name, setting->text);
}

static PyObject *from_view(const void *views, size_t i)
{
    const mw_view *view = (const mw_view *)views + i;
    return Py_BuildValue("szNNN", view->kind, view->title, from_labels(view->tables),
                         from_labels(view->parts),
                         list_of(view->settings.item, view->settings.count, from_setting));
}

static PyObject *from_table_name(const void *tables, size_t i)
{
    return PyUnicode_FromString(((const mw_result_table *)tables)[i].name);
}

static PyObject *from_part_name(const void *parts, size_t i)
{
    return PyUnicode_FromString(((const mw_part *)parts)[i].name);
}

PyObject *from_contents(const mw_result *result)
{
    return Py_BuildValue("{sNsNsNsN}", "warnings", from_labels(result->warnings), "tables",
                         list_of(result->tables, result->n_tables, from_table_name), "parts",
                         list_of(result->parts, result->n_parts, from_part_name), "views",
                         list_of(result->views, result->n_views, from_view));
}
