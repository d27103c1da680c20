/* What every method returns. A result owns all that it points to, and is read-only to its caller.
 */
#pragma once

#include "manyway/data.h"

/* The input's columns that played one role, such as "id", "variables", "group" or "annotations". */
typedef struct mw_role {
    const char *name;
    mw_labels columns;
} mw_role;

/* Its columns are contiguous, and have either numbers or codes. */
typedef struct mw_result_table {
    const char *name;
    mw_table table;
} mw_result_table;

typedef enum mw_part_type { MW_DOUBLES, MW_FLOATS, MW_INT32S, MW_BYTES, MW_LABELS } mw_part_type;

/* A part of the model: a row-major array, or a list of labels (`const char *`), for `predict`. */
typedef struct mw_part {
    const char *name;
    mw_part_type type;
    int n_modes; /* 0 for a single value */
    size_t extent[MW_MAX_MODES];
    const void *values;
} mw_part;

/* A chart in the report. `kind` names a shared view or the method's own; docs/reports.md lists each
 * kind's settings. */
typedef struct mw_view {
    const char *kind, *title, *caption;
    mw_labels tables, parts; /* the names of what it draws */
    mw_values settings;      /* text */
} mw_view;

typedef struct mw_result {
    const char *method, *version;
    bool is_prediction;
    mw_values options; /* all of them, with the defaults filled in */
    mw_values input;   /* its source and size */
    mw_values statistics;
    mw_labels warnings;
    mw_labels findings;  /* plain sentences: what was found */
    mw_labels procedure; /* sentences for a paper's methods section: what was done */
    size_t n_roles, n_tables, n_parts, n_views;
    const mw_role *roles;
    const mw_result_table *tables;
    const mw_part *parts;
    const mw_view *views;
    double seconds; /* that fitting took */
} mw_result;

void mw_result_free(mw_result *result);

/* Look-ups by name; each gives NULL if there is none. */
const mw_value *mw_value_find(mw_values values, const char *name);
const mw_table *mw_result_find_table(const mw_result *result, const char *name);
const mw_part *mw_result_find_part(const mw_result *result, const char *name);
const mw_column *mw_table_find_column(const mw_table *table, const char *name);

/* The columns that played a role; none if there is no such role. */
mw_labels mw_result_role(const mw_result *result, const char *name);

/* A numeric statistic, or NaN if there is none. */
double mw_result_statistic(const mw_result *result, const char *name);

size_t mw_part_count(const mw_part *part);
size_t mw_part_element_size(mw_part_type type);
