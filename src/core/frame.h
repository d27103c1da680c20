/* A frame is a table whose columns have their roles. Every method that takes cases by variables
 * reads its input through here, so that all of them, in all fronts, read a table alike. */
#pragma once

#include "core/columns.h"

/* A column that one of the method's own options gives a role, such as --time. */
typedef struct mw_own_role {
    const char *option, *list; /* `list` may be NULL */
} mw_own_role;

typedef struct mw_frame_rules {
    bool text_variables;  /* text columns are variables too, and none is converted or checked */
    bool binary_words;    /* yes/no columns are variables, as 1 and 0, even beside numeric ones */
    bool keeps_doubts;    /* with those: a doubt about numbers waits for mw_column_as_numbers */
    bool no_automatic_id; /* the first column holds the labels only if --id says so */
    bool no_variables_needed;
    bool keeps_missing; /* the caller judges missing cells itself */
    bool no_labels;     /* `labels` stays empty, which saves their memory */
    mw_own_role own_roles[4];
    /* When predicting: the variables, to be found by name and put in this order. */
    const mw_labels *expected;
} mw_frame_rules;

typedef struct mw_frame {
    const mw_data *data; /* as a table, also if an array came in; for the calls of columns.h */
    size_t n_rows;
    mw_labels labels;
    size_t n_variables;
    const mw_column *variables; /* finite numbers or NaN, unless the rules say text_variables */
    mw_labels variable_names;
    size_t n_missing; /* among numeric variables; an error unless the method handles them */
    const mw_column *id, *group, *target; /* each may be NULL */
    const double *weights;                /* finite and not negative; may be NULL */
    mw_column_list annotations;           /* text columns without a role */
    mw_column_list unused;                /* all columns without a role, but for dropped ones */
} mw_frame;

/* Takes a table, a two-way array or a sparse matrix, and records the roles in the result. Numbers
 * are borrowed, not copied. `rules` may be NULL. While predicting, the fit's --id, --group and
 * --target apply where the table has such columns. */
mw_status mw_read_frame(mw_run *run, const mw_data *data, const mw_frame_rules *rules,
                        mw_frame *frame);

/* The variables as a row-major matrix: the caller's own memory where it has that layout. */
mw_status mw_frame_matrix(mw_run *run, const mw_frame *frame, const double **values);

/* The data themselves if they are a table, or else a table of a matrix's columns. */
mw_status mw_as_table(mw_run *run, const mw_data *data, const mw_data **table);

/* Fails on a table without rows or columns, or with more rows than an int32_t can number. */
mw_status mw_require_cells(mw_run *run, const mw_data *data);

bool mw_has_ability(const mw_run *run, mw_ability ability);

/* Whether the action under way, if any, declares MW_HANDLES_MISSING. */
bool mw_handles_missing(const mw_run *run);
