/* One fit or prediction as a command line asks for it: its options, its files and its result. */
#pragma once

#include "arguments.h"
#include "manyway/io.h"

typedef struct output_options {
    const char *out;
    bool force, json, quiet, no_report;
} output_options;

enum { N_OPTION_GROUPS = 3 };

/* Its option groups point into it, so it stays where it was prepared. */
typedef struct analysis {
    const mw_method *method;
    const mw_action *action;
    mw_result *fitted; /* when predicting */

    void *options;
    mw_read_options file;
    output_options output;
    mw_option rows[MW_MAX_OPTIONS];
    option_group groups[N_OPTION_GROUPS + 1];
    arguments given;
    const char *input;

    mw_data *data, *further_data[MW_MAX_OPTIONS];
    mw_result *result;
} analysis;

/* Lists the options of `action`, and of every analysis. `action` may be NULL. */
mw_status offer_options(mw_run *run, analysis *job, const mw_action *action);

/* Each starts from a zeroed analysis, which close_analysis frees whether or not they fail. */
mw_status prepare_fit(mw_run *run, const mw_method *method, mw_labels words, analysis *job);
mw_status prepare_prediction(mw_run *run, mw_labels words, analysis *job);

/* Loads the result that `words` start with, if they do, and offers its method's options. */
mw_status open_fitted(mw_run *run, mw_labels words, analysis *job);

mw_status read_inputs(mw_run *run, analysis *job, const mw_host *host);
mw_status compute_result(mw_run *run, analysis *job, const mw_host *host);
void close_analysis(analysis *job);
