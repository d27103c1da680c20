/* Text and numbers as the page's script reads them. Each call gives NULL if memory runs out. */
#pragma once

#include <jansson.h>

#include "manyway/result.h"

/* Takes over `item`. If either is NULL, frees the other, so that a failure reaches the top. */
json_t *mw_report_append(json_t *array, json_t *item);

/* JSON's null for NULL. */
json_t *mw_report_text(const char *text);
json_t *mw_report_texts(mw_labels texts);

/* A cell's text, cut short if it is too long to show. */
json_t *mw_report_cell(const char *text);

/* {type, base64}, in the narrowest type that a chart cannot tell from the doubles. */
json_t *mw_report_numbers(const double *values, size_t count);
