#include "analysis.h"

#include "core/options.h"

#define FIELD(field) MW_FIELD(output_options, field)

static const mw_option output_rows[] = {
    {"out", "the result folder; by default a new one, named after the input and the method", "DIR",
     FIELD(out)},
    {"force", "replace an earlier result in that folder", FIELD(force)},
    {"json", "print the summary as JSON", FIELD(json)},
    {"quiet", "print only errors", FIELD(quiet)},
    {"no-report", "skip report.html", FIELD(no_report)},
    {0},
};

mw_status offer_options(mw_run *run, analysis *job, const mw_action *action)
{
    job->action = action;
    if (action) {
        MW_ASSIGN_OR_RETURN(job->options,
                            mw_allocate(run, &run->scratch, 1, action->options_size, false));
        mw_action_options(action, job->rows);
        mw_action_defaults(action, job->options);
    }
    job->groups[0] = (option_group){"Options", job->rows, job->options};
    job->groups[1] = (option_group){"Reading the file", mw_read_option_rows(), &job->file};
    job->groups[2] = (option_group){"Output", output_rows, &job->output};
    return MW_OK;
}

/* So that a mistake in them is told before a large file is read. Further data stand in as empty. */
static mw_status check_options(mw_run *run, const analysis *job)
{
    static const mw_data unread = {0};
    for (size_t i = 0; i < job->given.n_data; i++)
        mw_option_set_data(job->given.data[i].row, &unread, job->given.data[i].values);
    return mw_check_options(run, job->rows, job->options);
}

mw_status prepare_fit(mw_run *run, const mw_method *method, mw_labels words, analysis *job)
{
    job->method = method;
    MW_TRY(offer_options(run, job, &method->fit));
    MW_TRY(
        parse_arguments(run, &(syntax){method->name, {"INPUT"}, job->groups}, words, &job->given));
    job->input = job->given.operands[0];
    return check_options(run, job);
}

mw_status open_fitted(mw_run *run, mw_labels words, analysis *job)
{
    MW_TRY(offer_options(run, job, NULL));
    const char *folder = first_operand(words, job->groups);
    if (!folder)
        return MW_OK;
    MW_TRY(mw_load(folder, &job->fitted, run->error));
    MW_TRY(mw_find_predictor(job->fitted, &job->method, run->error));
    return offer_options(run, job, &job->method->predict);
}

mw_status prepare_prediction(mw_run *run, mw_labels words, analysis *job)
{
    MW_TRY(open_fitted(run, words, job));
    if (!job->fitted)
        return mw_fail(run, MW_BAD_USAGE,
                       "predict needs a result folder and new data: manyway predict RESULT INPUT");
    MW_TRY(parse_arguments(run, &(syntax){"predict", {"RESULT", "INPUT"}, job->groups}, words,
                           &job->given));
    job->input = job->given.operands[1];
    return check_options(run, job);
}

mw_status read_inputs(mw_run *run, analysis *job, const mw_host *host)
{
    /* Files that belong together share an encoding, but seldom a sheet or codes for missing. */
    const mw_read_options further = {.encoding = job->file.encoding};
    for (size_t i = 0; i < job->given.n_data; i++) {
        const data_argument *argument = &job->given.data[i];
        MW_TRY(mw_read(argument->path, &(mw_read_request){.file = &further, .host = host},
                       &job->further_data[i], run->error));
        mw_option_set_data(argument->row, job->further_data[i], argument->values);
    }
    const mw_read_request request = {
        .file = &job->file, .action = job->action, .options = job->options, .host = host};
    return mw_read(job->input, &request, &job->data, run->error);
}

mw_status compute_result(mw_run *run, analysis *job, const mw_host *host)
{
    if (job->fitted)
        return mw_predict(job->fitted, job->data, job->options, host, &job->result, run->error);
    return mw_fit(job->method, job->data, job->options, host, &job->result, run->error);
}

void close_analysis(analysis *job)
{
    mw_result_free(job->result);
    mw_result_free(job->fitted);
    mw_data_free(job->data);
    for (size_t i = 0; i < job->given.n_data; i++)
        mw_data_free(job->further_data[i]);
}
