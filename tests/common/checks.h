/* The command lines in the methods' checks.txt files, which drive the checks that all must pass. */
#pragma once

#include "front/analysis.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Gets a job whose files are read, and whose `result` is that of its line on one thread. */
typedef void (*common_check)(mw_run *run, analysis *job);

/* Runs the check on each line as a cmocka test, and gives the number of failures. MANYWAY_METHOD in
 * the environment picks one method. */
int run_on_every_line(const char *name, common_check check);

/* A hash of all that a result holds, but for its options and its time. */
uint64_t hash_result(const mw_result *result);

static inline mw_common_options *common_options(const analysis *job)
{
    return job->options;
}
