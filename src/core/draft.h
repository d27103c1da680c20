/* A result while it is being built, shared by the files that build it. Private to the core. */
#pragma once

#include "core/result.h"

struct mw_draft {
    mw_result result; /* first, so that a result leads back to its draft */
    mw_arena memory;
    const mw_output *outputs;

    /* Of the table that was begun last. */
    const int32_t *write_order;
    uint32_t *name_slots; /* a hash table of its columns, numbered from 1 */
    size_t n_name_slots;
};

/* Points `pointer` at `count` unset elements that the result owns. */
#define MW_NEW_IN_RESULT(run, pointer, count)                                                      \
    MW_ASSIGN_OR_RETURN(pointer,                                                                   \
                        mw_allocate(run, &(run)->draft->memory, count, sizeof *(pointer), false))

/* Adds an element to one of the result's lists. Room doubles whenever the count is a power of two.
 */
#define MW_APPEND(run, list, count, element)                                                       \
    do {                                                                                           \
        if (((count) & ((count)-1)) == 0)                                                          \
            MW_ASSIGN_OR_RETURN(list, mw_reallocate(run, &(run)->draft->memory, (void *)(list),    \
                                                    2 * (count) + 1, sizeof(element)));            \
        memcpy((void *)((list) + (count)++), &(element), sizeof(element));                         \
    } while (0)

/* Each replaces its argument by a copy that the result owns. NULL stays NULL. */
mw_status mw_own_text(mw_run *run, const char **text);
mw_status mw_own_labels(mw_run *run, mw_labels *labels);
