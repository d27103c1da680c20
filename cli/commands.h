/* The subcommands. Each takes the words that follow its name. */
#pragma once

#include "front/analysis.h"

typedef struct subcommand {
    const char *name, *usage, *purpose;
    mw_status (*carry_out)(mw_run *run, mw_labels words);
} subcommand;

/* All but the methods, ending with one that has no name. */
extern const subcommand subcommands[];

/* Gives a job whose files are read its result: compute_result does so on this machine. */
typedef mw_status (*fitter)(mw_run *run, analysis *job, const mw_host *host);

/* The whole command, given the words after its own name. Returns the exit status. */
int run_command(mw_labels words, fitter fit);

mw_status fail_on_unknown_method(mw_run *run, const char *name);

mw_status fit_command(mw_run *run, const mw_method *method, mw_labels words, fitter fit);
mw_status predict_command(mw_run *run, mw_labels words);
mw_status inspect_command(mw_run *run, mw_labels words);
mw_status suggest_command(mw_run *run, mw_labels words);
mw_status compare_command(mw_run *run, mw_labels words);
mw_status example_command(mw_run *run, mw_labels words);
mw_status methods_command(mw_run *run, mw_labels words);
