/* Memory that is given back all at once, so that an early return leaks nothing. */
#pragma once

#include <stddef.h>

enum { MW_ALIGNMENT = 64 };

/* Zeroed, it is empty. It may be moved by assignment. */
typedef struct mw_arena {
    struct mw_block *newest;
    size_t n_made; /* blocks so far, which serves as a mark */
    size_t bytes;
} mw_arena;

/* Each gives NULL when memory runs out; a failed resize leaves the old block as it was. */
void *mw_arena_allocate(mw_arena *arena, size_t bytes, _Bool zeroed);
void *mw_arena_resize(mw_arena *arena, void *memory, size_t bytes);

/* Makes one allocation belong to another arena. */
void mw_arena_transfer(mw_arena *from, mw_arena *to, const void *memory);

void mw_arena_release(mw_arena *arena, const void *memory);
void mw_arena_rewind(mw_arena *arena, size_t mark);
