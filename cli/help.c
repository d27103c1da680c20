#include "help.h"

#include "commands.h"
#include "core/text.h"
#include "terminal.h"

#include <glib.h>
#include <string.h>

enum { HELP_COLUMN = 26, METHOD_COLUMN = 20, COMMAND_COLUMN = 42 };

/* Finishes a line of which `n_printed` characters stand, with `text` from `column` on. */
static void print_beside(FILE *stream, int n_printed, int column, const char *text)
{
    if (n_printed + 2 > column) {
        fputc('\n', stream);
        n_printed = 0;
    }
    fprintf(stream, "%*s", column - n_printed, "");
    g_autofree char *sentence = g_strdup(text);
    sentence[0] = g_ascii_toupper(sentence[0]);
    print_wrapped(stream, column, sentence);
}

void print_methods(FILE *stream)
{
    for (const mw_method *const *method = mw_methods(); *method; method++)
        print_beside(stream, fprintf(stream, "  %s", (*method)->name), METHOD_COLUMN,
                     (*method)->question);
}

void print_overview(FILE *stream)
{
    fputs("manyway finds structure in multiway, relational and categorical data.\n\nUsage:\n",
          stream);
    print_beside(stream, fprintf(stream, "  manyway METHOD INPUT [options]"), COMMAND_COLUMN,
                 "analyse a file, and write a result folder with a report");
    print_beside(stream, fprintf(stream, "  manyway METHOD --help"), COMMAND_COLUMN,
                 "show a method's options, and an example");
    for (const subcommand *command = subcommands; command->name; command++)
        print_beside(stream, fprintf(stream, "  manyway %s %s", command->name, command->usage),
                     COMMAND_COLUMN, command->purpose);
    fputs("\nMethods:\n", stream);
    print_methods(stream);
}

static const char *placeholder_of(const mw_option *row)
{
    static const char *const by_kind[] = {
        [MW_OPTION_INTEGER] = "N",      [MW_OPTION_LONG] = "N",
        [MW_OPTION_NUMBER] = "X",       [MW_OPTION_MAYBE_INTEGER] = "N",
        [MW_OPTION_MAYBE_NUMBER] = "X", [MW_OPTION_TEXT] = "TEXT",
        [MW_OPTION_SIZES] = "N|A:B",    [MW_OPTION_GRID] = "WxH",
        [MW_OPTION_NUMBERS] = "X,...",  [MW_OPTION_DATA] = "FILE"};
    return row->placeholder ? row->placeholder : by_kind[row->kind];
}

/* Returns its width. */
static int print_signature(const mw_option *row)
{
    int width = printf("  --%s", row->name);
    if (placeholder_of(row))
        return width + printf(" %s", placeholder_of(row));
    char separator = ' ';
    for (const char *const *choice = row->choices; choice && *choice; choice++)
        if (**choice) {
            width += printf("%c%s", separator, *choice);
            separator = '|';
        }
    return width;
}

mw_status print_options(mw_run *run, const option_group *groups)
{
    for (const option_group *group = groups; group->rows; group++)
        for (const mw_option *row = group->rows; row->name; row++) {
            if (row == group->rows)
                printf("\n%s:\n", group->heading);
            const char *help = row->help;
            if (row->required)
                MW_TRY(mw_format(run, &help, "%s (required)", help));
            else if (row->fallback && row->kind != MW_OPTION_FLAG)
                MW_TRY(mw_format(run, &help, "%s (default: %s)", help, row->fallback));
            print_beside(stdout, print_signature(row), HELP_COLUMN, help);
        }
    return MW_OK;
}

static void print_outputs(const mw_action *action)
{
    for (const mw_output *output = action->outputs; output->name; output++) {
        if (output == action->outputs)
            puts("\nTables:");
        print_beside(stdout, printf("  %s.csv", output->name), HELP_COLUMN, output->help);
    }
}

mw_status print_method_help(mw_run *run, const mw_method *method, const option_group *groups)
{
    puts(method->title);
    print_wrapped(stdout, 0, method->question);
    printf("\nUsage:\n  manyway %s %s", method->name,
           method->fit.forms & MW_TAKES_NO_INPUT ? "[INPUT]" : "INPUT");
    for (const mw_option *row = groups->rows; row->name; row++)
        if (row->required && placeholder_of(row))
            printf(" --%s %s", row->name, placeholder_of(row));
    printf(" [options]\n\nExample:\n  manyway %s %s\n", method->name, method->example);
    if (strstr(method->example, "examples/"))
        printf("  (`manyway example %s` writes its data.)\n", method->name);
    MW_TRY(print_options(run, groups));
    print_outputs(&method->fit);
    if (method->predict.work)
        puts("\n`manyway predict RESULT INPUT` applies a result to new data.");
    return MW_OK;
}

mw_status print_predict_help(mw_run *run, const mw_action *action, const option_group *groups)
{
    puts("Applies a saved result to new data.\n\nUsage:\n  manyway predict RESULT INPUT [options]");
    MW_TRY(print_options(run, groups));
    if (action)
        print_outputs(action);
    else
        puts("\n`manyway predict RESULT --help` adds the options of that result's method.");
    return MW_OK;
}
