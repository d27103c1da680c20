/* From a solution to the result. */
#pragma once

#include "methods/multiway/hiclas/solution.h"

/* The tables of the components, elements, classes, implications and core. */
mw_status mw_hc_write_tables(mw_run *run, hc_solution *solution);

/* Adds a column for each bundle to the current table, as users see the patterns. */
mw_status mw_hc_add_bundle_columns(mw_run *run, const hc_work *work, int mode);

/* "1+3", or "none". */
mw_status mw_hc_pattern_text(mw_run *run, hc_pattern pattern, const char **text);

/* "a, b, c and 7 more". */
mw_status mw_hc_name_class(mw_run *run, const hc_solution *solution, int mode, int32_t class,
                           size_t most, const char **text);

/* The table `rules`; returns its sentences, with the most telling implication first after those on
 * the links. */
typedef struct hc_sentences {
    mw_labels all;
    size_t n_links;
} hc_sentences;

mw_status mw_hc_write_rules(mw_run *run, const hc_solution *solution, hc_sentences *sentences);

/* The parts that the view of the reordered data draws. */
mw_status mw_hc_write_picture(mw_run *run, hc_solution *solution);

/* What `predict` needs. */
mw_status mw_hc_save_model(mw_run *run, const hc_solution *solution);
mw_status mw_hc_predict(mw_run *run, const mw_data *data, const void *options);

/* The statistics of the fit, which lead; then, once the support is known, all the rest. */
mw_status mw_hc_write_fit(mw_run *run, hc_solution *solution);
mw_status mw_hc_write_result(mw_run *run, hc_solution *solution, bool was_selected);

static inline double hc_term_support(const hc_solution *solution, size_t term)
{
    return solution->support.core ? solution->support.core[term] : NAN;
}

/* Whether a term adds to the reconstruction: it has a value, and no empty bundle. */
bool mw_hc_term_is_used(const hc_solution *solution, size_t term);
