/* The result's tables, each with its views and findings. */
#pragma once

#include "methods/prediction/lda/choice.h"

/* `scores`, `coefficients` and `functions`. */
mw_status mw_lda_add_discriminants(mw_run *run, const mw_lda_data *data,
                                   const mw_lda_analysis *analysis);

/* `analysis` is that before any deletion. */
mw_status mw_lda_add_influence(mw_run *run, const mw_lda_data *data,
                               const mw_lda_analysis *analysis, const mw_lda_choice *choice);

/* Of the same variables, before and after any deletion. */
mw_status mw_lda_add_welch_tests(mw_run *run, const mw_lda_data *data, const mw_lda_sample *whole,
                                 const mw_lda_sample *kept);

/* `selection` and `deletions`, where there was such a search. */
mw_status mw_lda_add_searches(mw_run *run, const mw_lda_problem *problem,
                              const mw_lda_choice *choice);

mw_status mw_lda_add_sections(mw_run *run, const mw_lda_data *data, const mw_lda_curving *curving);

/* Begins a table of the sample's cases in the input's order, with their `label` and `class`, and
 * gives each one's column in the sample. */
mw_status mw_lda_begin_case_table(mw_run *run, const char *name, const mw_lda_data *data,
                                  const mw_lda_sample *sample, int32_t **columns);

/* The names of some items. */
mw_status mw_lda_name_items(mw_run *run, mw_labels names, mw_lda_list list, mw_labels *named);
