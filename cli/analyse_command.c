/* `manyway METHOD` and `manyway predict`: read, compute, save, and say what was found. */
#include "commands.h"
#include "core/text.h"
#include "front/analysis.h"
#include "help.h"
#include "summary.h"
#include "terminal.h"

#include <glib.h>
#include <string.h>
#include <sys/stat.h>

static const char *command_of(const analysis *job)
{
    return job->fitted ? "predict" : job->method->name;
}

/* survey.csv.gz gives survey-tsom or, if that is taken, survey-tsom-2. No input gives
 * scratch-result. */
static mw_status name_new_folder(mw_run *run, const analysis *job, const char **folder)
{
    g_autofree char *stem = g_path_get_basename(job->input ? job->input : command_of(job));
    stem[strcspn(stem, ".")] = '\0';
    const char *first_choice;
    MW_TRY(mw_format(run, &first_choice, "%s-%s", *stem && *stem != '-' ? stem : "input",
                     job->input ? command_of(job) : "result"));
    *folder = first_choice;
    struct stat taken;
    for (int number = 2; lstat(*folder, &taken) == 0; number++)
        MW_TRY(mw_format(run, folder, "%s-%d", first_choice, number));
    return MW_OK;
}

static mw_status list_inputs(mw_run *run, const arguments *given, mw_labels *inputs)
{
    const char **paths;
    size_t count = 0;
    MW_NEW(run, paths, MOST_OPERANDS + given->n_data);
    for (size_t i = 0; i < MOST_OPERANDS && given->operands[i]; i++)
        paths[count++] = given->operands[i];
    for (size_t i = 0; i < given->n_data; i++)
        paths[count++] = given->data[i].path;
    *inputs = (mw_labels){count, paths};
    return MW_OK;
}

static mw_status append_to_copy(mw_run *run, const analysis *job, const char *folder,
                                const mw_save_options *saving)
{
    mw_error error;
    const mw_status status = mw_append(job->result, job->data, job->output.append, saving, &error);
    return status == MW_OK
               ? MW_OK
               : mw_fail(run, status, "the result is in %s, but %s", folder, error.message);
}

static mw_status analyse(mw_run *run, analysis *job, const char *command, const mw_host *host,
                         fitter compute)
{
    const output_options *output = &job->output;
    mw_save_options saving = {
        .force = output->force, .no_report = output->no_report, .command = command, .host = host};
    MW_TRY(list_inputs(run, &job->given, &saving.inputs));
    if (output->out)
        MW_TRY(mw_check_destination(output->out, &saving, run->error));
    if (output->append)
        MW_TRY(mw_check_append(output->append, &saving, run->error));

    const double started = mw_now();
    MW_TRY(read_inputs(run, job, host));
    saving.read_seconds = mw_now() - started;
    MW_TRY(compute(run, job, host));

    const double computed = mw_now();
    const char *folder = output->out;
    if (!folder)
        MW_TRY(name_new_folder(run, job, &folder));
    MW_TRY(mw_save(job->result, folder, &saving, run->error));
    remove_checkpoint(job->checkpoint);
    if (output->append)
        MW_TRY(append_to_copy(run, job, folder, &saving));
    clear_progress(host->user);
    if (output->json)
        return print_json(run, job->result, saving.read_seconds, mw_now() - computed);
    return output->quiet ? MW_OK : print_summary(run, job, folder);
}

static mw_status analyse_on_terminal(mw_run *run, analysis *job, mw_labels words, fitter compute)
{
    progress_line progress;
    const mw_host host = open_terminal_host(&progress, job->output.quiet);
    g_autofree char *command = quote_command(command_of(job), words);
    const mw_status status = analyse(run, job, command, &host, compute);
    clear_progress(&progress);
    return status;
}

mw_status fit_command(mw_run *run, const mw_method *method, mw_labels words, fitter fit)
{
    __attribute__((cleanup(close_analysis))) analysis job = {.method = method};
    if (asks_for_help(words)) {
        MW_TRY(offer_options(run, &job, &method->fit));
        return print_method_help(run, method, job.groups);
    }
    MW_TRY(prepare_fit(run, method, words, &job));
    return analyse_on_terminal(run, &job, words, fit);
}

mw_status predict_command(mw_run *run, mw_labels words)
{
    __attribute__((cleanup(close_analysis))) analysis job = {0};
    if (asks_for_help(words)) {
        MW_TRY(open_fitted(run, words, &job));
        return print_predict_help(run, job.action, job.groups);
    }
    MW_TRY(prepare_prediction(run, words, &job));
    return analyse_on_terminal(run, &job, words, compute_result);
}
