/* The design matrix: each row's features and their values, and its target. */
#pragma once

#include "core/run.h"

typedef struct mw_fm_design {
    size_t n_rows;
    /* Without `start`, every row has `row_length` entries. Ratings then take 12 bytes each. */
    size_t row_length;
    size_t *start;
    int32_t *features;
    float *values;  /* NULL if all are 1 */
    float *targets; /* standardised, or -1 and 1 for two classes; may be NULL */
} mw_fm_design;

typedef struct mw_fm_row {
    size_t length;
    const int32_t *features;
    const float *values;
} mw_fm_row;

static inline size_t mw_fm_row_start(const mw_fm_design *design, size_t i)
{
    return design->start ? design->start[i] : i * design->row_length;
}

static inline size_t mw_fm_count_entries(const mw_fm_design *design)
{
    return mw_fm_row_start(design, design->n_rows) - mw_fm_row_start(design, 0);
}

static inline mw_fm_row mw_fm_row_at(const mw_fm_design *design, size_t i)
{
    const size_t start = mw_fm_row_start(design, i);
    return (mw_fm_row){mw_fm_row_start(design, i + 1) - start, design->features + start,
                       design->values ? design->values + start : NULL};
}

static inline float mw_fm_value(mw_fm_row row, size_t entry)
{
    return row.values ? row.values[entry] : 1.0F;
}

/* Whether every row is just two categories, as in plain matrix factorization. */
static inline bool mw_fm_is_pairs(const mw_fm_design *design)
{
    return !design->start && design->row_length == 2 && !design->values;
}

double mw_fm_mean_squared_norm(const mw_fm_design *design);

/* A view of rows `begin` to `end` - 1. */
mw_fm_design mw_fm_slice(const mw_fm_design *design, size_t begin, size_t end);

/* Drops `start` and `values` where they say nothing. */
void mw_fm_compact(mw_run *run, mw_fm_design *design);

/* Keeps the rows `order`, in that order, and releases the old arrays. */
mw_status mw_fm_reorder(mw_run *run, mw_fm_design *design, const int32_t *order, size_t count);

/* Turns `n` counts, held from start[1] on, into the starts of `n` consecutive lists. */
static inline void mw_fm_accumulate(size_t *start, size_t n)
{
    for (size_t k = 0; k < n; k++)
        start[k + 1] += start[k];
}
