#include "commands.h"

#include "core/text.h"
#include "help.h"
#include "terminal.h"

#include <string.h>

const subcommand subcommands[] = {
    {"suggest", "FILE [options]", "list the methods that fit a file, with commands",
     suggest_command},
    {"predict", "RESULT INPUT [options]", "apply a saved result to new data", predict_command},
    {"inspect", "FILE [options]", "show how a file is understood", inspect_command},
    {"compare", "A B [--json]", "give the agreement of two results", compare_command},
    {"example", "METHOD|all", "write the sample data of a method's examples", example_command},
    {"methods", "[--json]", "list the methods", methods_command},
    {0},
};

mw_status fail_on_unknown_method(mw_run *run, const char *name)
{
    const char **names = NULL;
    size_t count = 0;
    for (const mw_method *const *method = mw_methods(); *method; method++) {
        MW_RESIZE(run, names, count + 1);
        names[count++] = (*method)->name;
    }
    for (const subcommand *command = subcommands; command->name; command++) {
        MW_RESIZE(run, names, count + 1);
        names[count++] = command->name;
    }
    const char *closest = mw_closest_name(name, (mw_labels){count, names});
    if (closest)
        return mw_fail(run, MW_BAD_USAGE, "there is no method \"%.200s\". Did you mean \"%s\"?",
                       name, closest);
    return mw_fail(
        run, MW_BAD_USAGE,
        "there is no method \"%.200s\". The form is `manyway METHOD INPUT [options]`, and "
        "`manyway methods` lists the methods",
        name);
}

static mw_status dispatch(mw_run *run, const char *name, mw_labels words, fitter fit)
{
    const mw_method *method = mw_method_find(name);
    if (method)
        return fit_command(run, method, words, fit);
    for (const subcommand *command = subcommands; command->name; command++)
        if (strcmp(command->name, name) == 0)
            return command->carry_out(run, words);
    return fail_on_unknown_method(run, name);
}

typedef struct invocation {
    mw_labels words;
    fitter fit;
} invocation;

static mw_status interpret(mw_run *run, void *argument)
{
    const mw_labels words = ((const invocation *)argument)->words;
    const fitter fit = ((const invocation *)argument)->fit;
    if (words.count == 0) {
        print_overview(stderr);
        return mw_fail(run, MW_BAD_USAGE, "name a method and a file");
    }
    const char *first = words.text[0];
    if (strcmp(first, "--version") == 0)
        printf("manyway %s\n", mw_version());
    else if (strcmp(first, "help") != 0 && !asks_for_help((mw_labels){1, words.text}))
        return dispatch(run, first, (mw_labels){words.count - 1, words.text + 1}, fit);
    else if (words.count > 1)
        return dispatch(run, words.text[1], MW_LABELS_OF("--help"), fit);
    else
        print_overview(stdout);
    return MW_OK;
}

int run_command(mw_labels words, fitter fit)
{
    mw_error error;
    return conclude(mw_with_run(MW_ONE_THREAD, NULL, &error, interpret, &(invocation){words, fit}),
                    &error);
}
