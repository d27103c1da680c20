/* time-call METHOD fit|predict N INPUT... OPTION=VALUE...: seconds of each call, and of its fit. */
#include "core/text.h"
#include "front/analysis.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct request {
    const mw_method *method;
    bool predicts;
    const char *path;
    mw_labels options;
} request;

static mw_status time_call(mw_run *run, void *argument)
{
    const request *asked = argument;
    __attribute__((cleanup(close_analysis))) analysis job = {0}, prediction = {0};
    const char **words;
    MW_NEW(run, words, 1 + asked->options.count);
    words[0] = asked->path;
    for (size_t i = 0; i < asked->options.count; i++)
        MW_TRY(mw_format(run, &words[1 + i], "--%s", asked->options.text[i]));
    MW_TRY(prepare_fit(run, asked->method, (mw_labels){1 + asked->options.count, words}, &job));
    MW_TRY(read_inputs(run, &job, NULL));
    analysis *timed = &job;
    if (asked->predicts) {
        MW_TRY(compute_result(run, &job, NULL));
        prediction = (analysis){asked->method, .fitted = job.result, .data = job.data};
        timed = &prediction;
        MW_TRY(offer_options(run, timed, &asked->method->predict));
        ((mw_common_options *)timed->options)->threads = (mw_maybe_integer){true, 1};
    }
    const double started = mw_now();
    MW_TRY(compute_result(run, timed, NULL));
    printf("%g %g\n", mw_now() - started, timed->result->seconds);
    return MW_OK;
}

int main(int n_words, char **words)
{
    const int first_option = 4 + atoi(words[3]);
    request asked = {
        mw_method_find(words[1]), strcmp(words[2], "predict") == 0,
        .options = {(size_t)(n_words - first_option), (const char **)words + first_option}};
    for (int i = 4; i < first_option; i++) {
        mw_error error;
        asked.path = words[i];
        if (mw_with_run(MW_ONE_THREAD, NULL, &error, time_call, &asked) != MW_OK) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
    }
    return 0;
}
