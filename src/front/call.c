#include "front/call.h"

#include "core/options.h"
#include "front/analysis.h"

typedef struct answer {
    const call *asked;
    mw_result *result;
    double read_seconds;
} answer;

static mw_status prepare(mw_run *run, const call *asked, analysis *job)
{
    job->in_memory = asked->data;
    job->n_in_memory = asked->n_data;
    job->fitted = asked->fitted;
    if (asked->fitted)
        MW_TRY(mw_find_predictor(asked->fitted, &job->method, run->error));
    else
        job->method = mw_method_find(asked->method);
    if (!job->method)
        return mw_fail(run, MW_BAD_USAGE, "there is no method \"%.200s\"", asked->method);
    MW_TRY(offer_options(run, job, asked->fitted ? &job->method->predict : &job->method->fit));
    job->groups[OUTPUT_GROUP] = (option_group){0};
    return parse_analysis(run, asked->fitted ? "predict" : asked->method, false, asked->words, job);
}

static mw_status answer_call(mw_run *run, void *argument)
{
    answer *reply = argument;
    __attribute__((cleanup(close_analysis))) analysis job = {0};
    MW_TRY(prepare(run, reply->asked, &job));
    const double started = mw_now();
    MW_TRY(read_inputs(run, &job, reply->asked->host));
    reply->read_seconds = mw_now() - started;
    MW_TRY(compute_result(run, &job, reply->asked->host));
    remove_checkpoint(job.checkpoint);
    reply->result = job.result;
    job.result = NULL;
    return MW_OK;
}

mw_status make_call(const call *asked, mw_result **result, double *read_seconds, mw_error *error)
{
    answer reply = {asked};
    const mw_status status = mw_with_run(MW_ONE_THREAD, NULL, error, answer_call, &reply);
    *result = reply.result;
    *read_seconds = reply.read_seconds;
    return status;
}
