#include "front/analysis.h"

#include "core/no_input.h"
#include "core/options.h"
#include "manyway/tokens.h"
#include "numeric/private_libraries.h"

#include <string.h>

#define FIELD(field) MW_FIELD(output_options, field)

static const mw_option output_rows[] = {
    {"out", "the result folder; by default a new one, named after the input and the method", "DIR",
     FIELD(out)},
    {"append", "also write a copy of the input with each row's results added: a .csv or .sav",
     "FILE", FIELD(append)},
    {"force", "replace an earlier result in that folder, or an earlier copy", FIELD(force)},
    {"json", "print the summary as JSON", FIELD(json)},
    {"quiet", "print only errors", FIELD(quiet)},
    {"no-report", "skip report.html", FIELD(no_report)},
    {0},
};

static const mw_option resuming_rows[] = {
    {"checkpoint",
     "keep finished work in this folder, so that the same command resumes after a kill", "DIR",
     MW_FIELD(resuming_options, checkpoint)},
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
    job->groups[METHOD_GROUP] = (option_group){"Options", job->rows, job->options};
    job->groups[FILE_GROUP] = (option_group){"Reading the file", mw_read_option_rows(), &job->file};
    const bool fits = action && action == &job->method->fit;
    job->groups[RESUMING_GROUP] =
        (option_group){"Long runs", resuming_rows + !fits, &job->resuming};
    job->groups[OUTPUT_GROUP] = (option_group){"Output", output_rows, &job->output};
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

mw_status parse_analysis(mw_run *run, const char *command, bool names_result, mw_labels words,
                         analysis *job)
{
    const syntax expected = {command,
                             {names_result ? "RESULT" : "INPUT", names_result ? "INPUT" : NULL},
                             job->groups,
                             (job->action->forms & MW_TAKES_NO_INPUT) != 0};
    MW_TRY(parse_arguments(run, &expected, words, &job->given));
    job->input = job->given.operands[names_result];
    if (!job->input && job->output.append)
        return mw_fail(run, MW_BAD_USAGE,
                       "--append copies the input, but none is given. Leave it out");
    return check_options(run, job);
}

mw_status prepare_fit(mw_run *run, const mw_method *method, mw_labels words, analysis *job)
{
    job->method = method;
    MW_TRY(offer_options(run, job, &method->fit));
    return parse_analysis(run, method->name, false, words, job);
}

mw_status open_fitted(mw_run *run, mw_labels words, analysis *job)
{
    MW_TRY(offer_options(run, job, NULL));
    const char *folder = first_operand(words, job->groups);
    if (!folder)
        return MW_OK;
    MW_TRY(mw_load(folder, &job->loaded, run->error));
    job->fitted = job->loaded;
    MW_TRY(mw_find_predictor(job->fitted, &job->method, run->error));
    return offer_options(run, job, &job->method->predict);
}

mw_status prepare_prediction(mw_run *run, mw_labels words, analysis *job)
{
    MW_TRY(open_fitted(run, words, job));
    if (!job->fitted)
        return mw_fail(run, MW_BAD_USAGE,
                       "predict needs a result folder and new data: manyway predict RESULT INPUT");
    return parse_analysis(run, "predict", true, words, job);
}

static mw_status obtain(mw_run *run, analysis *job, const char *path,
                        const mw_read_request *request, const mw_data **data)
{
    for (*data = job->in_memory; *data != job->in_memory + job->n_in_memory; ++*data)
        if (strcmp((*data)->source, path) == 0)
            return MW_OK;
    MW_TRY(mw_read(path, request, &job->read[job->n_read], run->error));
    *data = job->read[job->n_read++];
    return MW_OK;
}

static mw_status refuse_file_options(mw_run *run, const analysis *job)
{
    for (const mw_option *row = mw_read_option_rows(); row->name; row++)
        if (mw_option_is_given(row, &job->file))
            return mw_fail(run, MW_BAD_USAGE,
                           "--%s says how to read a file, but %s. Leave it out, "
                           "or give the file's path",
                           row->name, job->input ? "the data are in memory" : "none is given");
    return MW_OK;
}

mw_status read_inputs(mw_run *run, analysis *job, const mw_host *host)
{
    /* Files that belong together share an encoding, but seldom a sheet or codes for missing. */
    const mw_read_options further = {.encoding = job->file.encoding};
    /* An input whose placeholder is LINES is a plain list. */
    const mw_read_options lines = {.encoding = further.encoding, .sep = "tab", .header = "none"};
    for (size_t i = 0; i < job->given.n_data; i++) {
        const data_argument *argument = &job->given.data[i];
        const char *shape = argument->row->placeholder;
        const mw_read_options *file = shape && strcmp(shape, "LINES") == 0 ? &lines : &further;
        const mw_data *data;
        MW_TRY(obtain(run, job, argument->path, &(mw_read_request){.file = file, .host = host},
                      &data));
        mw_option_set_data(argument->row, data, argument->values);
    }
    const mw_read_request request = {.file = &job->file,
                                     .action = job->action,
                                     .options = job->options,
                                     .host = host,
                                     .fitted = job->fitted,
                                     .to_append_to = job->output.append != NULL};
    job->data = &MW_NO_INPUT;
    if (job->input)
        MW_TRY(obtain(run, job, job->input, &request, &job->data));
    return job->n_read == 0 ? refuse_file_options(run, job) : MW_OK;
}

mw_status compute_result(mw_run *run, analysis *job, const mw_host *host)
{
    MW_TRY(mw_reserve_blas_buffer(run));
    mw_host equipped = host ? *host : (mw_host){0};
    equipped.tokeniser = mw_mecab_tokeniser();
    if (job->fitted)
        return mw_predict(job->fitted, job->data, job->options, &equipped, &job->result,
                          run->error);
    MW_TRY(take_up_checkpoint(run, job));
    equipped.store = checkpoint_store(job->checkpoint);
    return mw_fit(job->method, job->data, job->options, &equipped, &job->result, run->error);
}

void close_analysis(analysis *job)
{
    mw_result_free(job->result);
    mw_result_free(job->loaded);
    close_checkpoint(job->checkpoint);
    for (size_t i = 0; i < job->n_read; i++)
        mw_data_free(job->read[i]);
}
