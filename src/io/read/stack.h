/* Matrices stacked into one long table, with the columns row, column, layer and value. In that form
 * the core matches them by their labels, as it does the rows of any long file. */
#pragma once

#include "core/dictionary.h"
#include "io/read/reader.h"

enum { MW_STACK_KEYS = 3 };

/* Zeroed but for its reader, it is empty. */
typedef struct mw_stack {
    mw_reader *reader;
    mw_dictionary labels[MW_STACK_KEYS];
    int32_t *codes[MW_STACK_KEYS];
    double *values;
    size_t n_cells, capacity;
    const char *row_name, *doubt;
} mw_stack;

bool mw_wants_stacks(const mw_reader *reader);

mw_status mw_add_to_stack(mw_stack *stack, const char *label, const mw_data *matrix);

/* `layer_name` names the third mode. */
mw_status mw_finish_stack(const mw_stack *stack, const char *layer_name, mw_data *data);
