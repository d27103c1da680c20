/* The tables that fitting and predicting share. */
#pragma once

#include "methods/multiway/tsom/groups.h"

/* Adds the table `name` (label, x, y). */
mw_status mw_tsom_add_positions(mw_run *run, const char *name, const mw_mode *mode,
                                const mw_tsom_map *map);

/* If any level has no position, says which, of what `kind` they are, and why. */
mw_status mw_tsom_warn_of_unplaced(mw_run *run, mw_labels labels, const mw_tsom_map *map,
                                   const char *kind, const char *reason);

/* Adds `members` and, if there are groups or annotations, `member-info`. */
mw_status mw_tsom_add_members(mw_run *run, const mw_tsom_survey *survey, const mw_tsom_map *map);

/* Adds `groups`, and begins `group-info`. */
mw_status mw_tsom_add_groups(mw_run *run, const mw_tsom_survey *survey,
                             const mw_tsom_groups *groups);

/* Shows a table of positions as a plain map. */
mw_status mw_tsom_add_plain_view(mw_run *run, const char *table, const char *title);
