/* The rows of two results' tables that stand for the same things. */
#pragma once

#include "core/columns.h"
#include "manyway/result.h"
#include "numeric/linalg.h"

enum { N_SIDES = 2 };

typedef struct contrast {
    const mw_result *result[N_SIDES];
    const char *obstacle; /* the reason to give if nothing can be compared */
    bool has_figure;
    bool matched_by_number; /* of some pairing that was compared */
} contrast;

typedef struct pairing {
    const char *name[N_SIDES];
    const mw_table *table[N_SIDES];
    mw_column_list columns[N_SIDES];
    size_t count; /* 0 if there is nothing to compare */
    int32_t *rows[N_SIDES];
    bool has_repeats;  /* among its labels, which therefore match nothing */
    bool is_by_number; /* the labels of one side merely count its rows */
} pairing;

/* Whether `name` is `stem`, or with a # at the stem's end, the stem and a number. */
bool has_stem(const char *name, const char *stem);

/* Takes the columns that `stems` name, and the rows that are filled in all of them. */
mw_status pair_tables(mw_run *run, contrast *both, const char *first, const char *second,
                      mw_labels stems, pairing *pair);

/* Pairs the first result's `components-N` with that of the second which has the same labels, since
 * modes may come in another order. `taken` has a bit for each mode of the second that is paired. */
mw_status pair_modes(mw_run *run, contrast *both, int mode, mw_labels stems, unsigned *taken,
                     pairing *pair);

/* The table's name, or both names, for a sentence. */
mw_status name_pairing(mw_run *run, const pairing *pair, const char **name);

mw_status gather_numbers(mw_run *run, const pairing *pair, int side, mw_matrix *numbers);
