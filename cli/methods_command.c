/* `manyway methods`. Its JSON is what the Python and R functions and the man pages are made from.
 */
#include "commands.h"
#include "help.h"

#include <jansson.h>

static const char *const kind_names[] = {
    [MW_OPTION_FLAG] = "flag",       [MW_OPTION_INTEGER] = "integer",
    [MW_OPTION_LONG] = "integer",    [MW_OPTION_MAYBE_INTEGER] = "integer",
    [MW_OPTION_NUMBER] = "number",   [MW_OPTION_MAYBE_NUMBER] = "number",
    [MW_OPTION_CHOICE] = "choice",   [MW_OPTION_TEXT] = "text",
    [MW_OPTION_SIZES] = "sizes",     [MW_OPTION_GRID] = "grid",
    [MW_OPTION_NUMBERS] = "numbers", [MW_OPTION_DATA] = "data"};

/* In the order of their bits. */
static const char *const form_names[] = {"table", "array",     "proximities", "sparse",
                                         "graph", "documents", "no_input",    NULL};
static const char *const purpose_names[] = {"clusters",        "classifies",  "regresses",
                                            "sums_components", "two_classes", NULL};

/* The names whose bits are set, but for empty ones. */
static json_t *describe_names(const char *const *names, unsigned long bits)
{
    json_t *list = json_array();
    for (; names && *names; names++, bits >>= 1)
        if (**names && (bits & 1))
            json_array_append_new(list, json_string(*names));
    return list;
}

static json_t *describe_options(const mw_option *rows)
{
    json_t *list = json_array();
    for (const mw_option *row = rows; row->name; row++)
        json_array_append_new(list, json_pack("{ss ss ss ss? sb so sb}", "name", row->name, "help",
                                              row->help, "kind", kind_names[row->kind], "default",
                                              row->fallback, "required", row->required, "choices",
                                              describe_names(row->choices, ~0UL), "names_columns",
                                              row->columns != MW_NAMES_NO_COLUMNS));
    return list;
}

static json_t *describe_action(const mw_action *action)
{
    if (!action->work)
        return json_null();
    mw_option rows[MW_MAX_OPTIONS];
    mw_action_options(action, rows);
    json_t *tables = json_object();
    for (const mw_output *output = action->outputs; output->name; output++)
        json_object_set_new(tables, output->name, json_string(output->help));
    return json_pack("{so sb so so}", "forms", describe_names(form_names, action->forms),
                     "handles_missing", (action->abilities & MW_HANDLES_MISSING) != 0, "options",
                     describe_options(rows), "tables", tables);
}

static json_t *describe_method(const mw_method *method)
{
    return json_pack("{ss ss ss ss so so so so}", "name", method->name, "title", method->title,
                     "question", method->question, "example", method->example, "citations",
                     describe_names(method->citations, ~0UL), "purposes",
                     describe_names(purpose_names, method->purposes), "fit",
                     describe_action(&method->fit), "predict", describe_action(&method->predict));
}

static mw_status print_descriptors(mw_run *run)
{
    analysis any = {.method = mw_methods()[0]};
    MW_TRY(offer_options(run, &any, &any.method->fit));
    json_t *call_options = describe_options(any.groups[FILE_GROUP].rows);
    json_auto_t *resuming = describe_options(any.groups[RESUMING_GROUP].rows);
    json_array_extend(call_options, resuming);
    json_t *methods = json_array(), *commands = json_object();
    for (const mw_method *const *method = mw_methods(); *method; method++)
        json_array_append_new(methods, describe_method(*method));
    for (const subcommand *command = subcommands; command->name; command++)
        json_object_set_new(commands, command->name, json_string(command->purpose));
    json_auto_t *all = json_pack("{ss so so so so}", "version", mw_version(), "methods", methods,
                                 "commands", commands, "call_options", call_options,
                                 "output_options", describe_options(any.groups[OUTPUT_GROUP].rows));
    if (json_dumpf(all, stdout, JSON_INDENT(2)) != 0)
        return mw_fail(run, MW_FILE_ERROR, "the list of methods could not be written");
    putchar('\n');
    return MW_OK;
}

typedef struct listing_options {
    bool json;
} listing_options;

mw_status methods_command(mw_run *run, mw_labels words)
{
    static const mw_option rows[] = {
        {"json", "describe every method and option as JSON", MW_FIELD(listing_options, json)}, {0}};
    listing_options options;
    const option_group groups[] = {{"Options", rows, &options}, {0}};
    if (asks_for_help(words)) {
        puts("Lists the methods, each with the question that it answers.");
        return print_options(run, groups);
    }
    arguments given;
    MW_TRY(parse_arguments(run, &(syntax){"methods", .groups = groups}, words, &given));
    if (options.json)
        return print_descriptors(run);
    print_methods(stdout);
    return MW_OK;
}
