/* One fit or prediction as a command line asks for it: its options, its files and its result. */
#pragma once

#include "front/arguments.h"
#include "front/checkpoint.h"
#include "manyway/io.h"

typedef struct output_options {
    const char *out, *append;
    bool force, json, quiet, no_report;
} output_options;

typedef struct resuming_options {
    const char *checkpoint;
} resuming_options;

enum { METHOD_GROUP, FILE_GROUP, RESUMING_GROUP, OUTPUT_GROUP, N_OPTION_GROUPS };

/* Its option groups point into it, so it stays where it was prepared. */
typedef struct analysis {
    const mw_method *method;
    const mw_action *action;
    const mw_result *fitted; /* when predicting */
    size_t n_in_memory;
    const mw_data *in_memory; /* stand in for the files that their sources name */

    void *options;
    mw_read_options file;
    resuming_options resuming;
    output_options output;
    mw_option rows[MW_MAX_OPTIONS];
    option_group groups[N_OPTION_GROUPS + 1];
    arguments given;
    const char *input; /* NULL if the method lets it be left out, and it is */

    const mw_data *data;

    /* These are its own. */
    size_t n_read;
    mw_data *read[MW_MAX_OPTIONS];
    checkpoint *checkpoint;
    mw_result *loaded, *result;
} analysis;

/* Lists the options of `action`, and of every analysis. `action` may be NULL. */
mw_status offer_options(mw_run *run, analysis *job, const mw_action *action);

/* Sets the offered options from `words`, whose operands are INPUT or else RESULT and INPUT. */
mw_status parse_analysis(mw_run *run, const char *command, bool names_result, mw_labels words,
                         analysis *job);

/* Each starts from a zeroed analysis, which close_analysis frees whether or not they fail. */
mw_status prepare_fit(mw_run *run, const mw_method *method, mw_labels words, analysis *job);
mw_status prepare_prediction(mw_run *run, mw_labels words, analysis *job);

/* Loads the result that `words` start with, if they do, and offers its method's options. */
mw_status open_fitted(mw_run *run, mw_labels words, analysis *job);

mw_status read_inputs(mw_run *run, analysis *job, const mw_host *host);
mw_status take_up_checkpoint(mw_run *run, analysis *job);

/* Fits or predicts on this machine, from the checkpoint if one is asked for. */
mw_status compute_result(mw_run *run, analysis *job, const mw_host *host);
void close_analysis(analysis *job);
