#include "report/encode.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { LONGEST_CELL = 240, FEWEST_TO_NARROW = 1000 };

json_t *mw_report_append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *mw_report_text(const char *text)
{
    if (!text)
        return json_null();
    /* A file's name, unlike its content, need not be UTF-8. */
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *mw_report_texts(mw_labels texts)
{
    json_t *array = json_array();
    for (size_t i = 0; i < texts.count; i++)
        array = mw_report_append(array, mw_report_text(texts.text[i]));
    return array;
}

json_t *mw_report_cell(const char *text)
{
    if (strnlen(text, LONGEST_CELL + 1) <= LONGEST_CELL)
        return mw_report_text(text);
    const char *end = g_utf8_find_prev_char(text, text + LONGEST_CELL);
    g_autofree char *start = g_strdup_printf("%.*s…", end ? (int)(end - text) : 0, text);
    return mw_report_text(start);
}

static bool fit_bytes(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!(values[i] >= 0 && values[i] <= UINT8_MAX && values[i] == floor(values[i])))
            return false;
    return true;
}

/* Floats must hold whole numbers exactly, and resolve the values' spread. */
static bool fit_floats(const double *values, size_t count)
{
    double least = INFINITY;
    double most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        least = fmin(least, values[i]);
        most = fmax(most, values[i]);
    }
    const double magnitude = fmax(fabs(least), fabs(most));
    return magnitude > 1e-20 && magnitude <= 0x1p24 && most - least >= 1e-3 * magnitude;
}

static json_t *typed_array(const char *type, const void *bytes, size_t size)
{
    g_autofree char *base64 = g_base64_encode(bytes, size);
    return json_pack("{ss ss}", "type", type, "base64", base64);
}

json_t *mw_report_numbers(const double *values, size_t count)
{
    if (fit_bytes(values, count)) {
        g_autofree uint8_t *bytes = g_new(uint8_t, count);
        for (size_t i = 0; i < count; i++)
            bytes[i] = (uint8_t)values[i];
        return typed_array("uint8", bytes, count);
    }
    if (count >= FEWEST_TO_NARROW && fit_floats(values, count)) {
        g_autofree float *floats = g_new(float, count);
        for (size_t i = 0; i < count; i++)
            floats[i] = (float)values[i];
        return typed_array("float32", floats, count * sizeof *floats);
    }
    return typed_array("float64", values, count * sizeof *values);
}
