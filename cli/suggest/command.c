/* `manyway suggest`: the methods that fit a file, each with a command that it has begun to run. */
#include "../commands.h"
#include "../help.h"
#include "../inspection.h"
#include "../terminal.h"
#include "core/options.h"
#include "core/result.h"
#include "readings.h"

#include <glib.h>
#include <string.h>

typedef struct suggest_options {
    const char *target;
    bool json;
} suggest_options;

typedef struct advice {
    const char *path;
    const mw_data *data;
    const mw_read_options *file;
    double trial_seconds;
    readings found;
    json_t *suggestions, *refusals; /* by method */
} advice;

static const char *role_named(const reading *roles, const char *name)
{
    const mw_value all[] = {{"id", .text = roles->id},           {"item", .text = roles->item},
                            {"target", .text = roles->target},   {"group", .text = roles->group},
                            {"text", .text = roles->text},       {"count", .text = roles->count},
                            {"columns", .text = roles->columns}, {"time", .text = roles->time},
                            {"scaling", .text = roles->scaling}};
    const mw_value *role = mw_value_find((mw_values){MW_COUNT(all), all}, name);
    return role ? role->text : NULL;
}

/* False if the file lacks something that the word names. */
static bool add_filled_word(GPtrArray *words, const char *word, const reading *roles)
{
    if (strcmp(word, "{layout}") == 0) {
        for (size_t i = 0; i < roles->layout.count; i++)
            g_ptr_array_add(words, g_strdup(roles->layout.text[i]));
        return true;
    }
    g_auto(GStrv) pieces = g_strsplit_set(word, "{}", -1);
    g_autoptr(GString) filled = g_string_new("");
    for (size_t i = 0; pieces[i]; i++) {
        const char *text = i % 2 ? role_named(roles, pieces[i]) : pieces[i];
        if (!text)
            return false;
        g_string_append(filled, text);
    }
    g_ptr_array_add(words, g_strdup(filled->str));
    return true;
}

/* A survey weight stops a run until it has a role. */
static void add_weight(GPtrArray *words, const mw_method *method, const char *weight)
{
    mw_option rows[MW_MAX_OPTIONS];
    guint at;
    mw_action_options(&method->fit, rows);
    const char *flag = mw_option_find(rows, "weights") ? "--weights" : "--drop";
    if (g_ptr_array_find_with_equal_func(words, flag, g_str_equal, &at)) {
        g_autofree char *listed = words->pdata[at + 1];
        words->pdata[at + 1] = g_strconcat(listed, ",", weight, NULL);
        return;
    }
    g_ptr_array_add(words, g_strdup(flag));
    g_ptr_array_add(words, g_strdup(weight));
}

static bool is_past(void *deadline)
{
    return mw_now() > *(const double *)deadline;
}

typedef struct trial {
    const advice *all;
    const mw_method *method;
    mw_labels words;
} trial;

/* A method checks its data first, so a fit that is still going after a moment has accepted them. */
static mw_status begin_fit(mw_run *run, void *argument)
{
    const trial *attempt = argument;
    __attribute__((cleanup(close_analysis))) analysis job = {0};
    double deadline = mw_now() + attempt->all->trial_seconds;
    const mw_host host = {&deadline, .interrupted = is_past};
    MW_TRY(prepare_fit(run, attempt->method, attempt->words, &job));
    job.data = attempt->all->data;
    const mw_status status = compute_result(run, &job, &host);
    return status == MW_INTERRUPTED ? MW_OK : status;
}

static mw_labels as_labels(const GPtrArray *words)
{
    return (mw_labels){words->len, (const char *const *)words->pdata};
}

static void try_use(const advice *all, const mw_method *method, const mw_use *use)
{
    const reading *roles = &all->found.of[use->holding];
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) template = g_strsplit(use->arguments, " ", -1);
    g_ptr_array_add(words, g_strdup(all->path));
    for (char **word = template; *word; word++)
        if (!add_filled_word(words, *word, roles))
            return;
    if (all->found.weight)
        add_weight(words, method, all->found.weight);
    mw_error error;
    if (mw_with_run(MW_ONE_THREAD, NULL, &error, begin_fit,
                    &(trial){all, method, as_labels(words)})) {
        if (use->aptness != MW_SPECIAL_CHOICE)
            json_object_set_new(all->refusals, method->name, json_string(error.message));
        return;
    }
    for (const mw_option *row = mw_read_option_rows(); row->name; row++)
        if (mw_option_text(row, all->file)) {
            g_ptr_array_add(words, g_strconcat("--", row->name, NULL));
            g_ptr_array_add(words, g_strdup(mw_option_text(row, all->file)));
        }
    g_autofree char *command = quote_command(method->name, as_labels(words));
    json_object_del(all->refusals, method->name);
    json_object_set_new(all->suggestions, method->name,
                        json_pack("{ss ss ss}", "reading", roles->description, "question",
                                  method->question, "command", command));
}

static void try_holding(const advice *all, mw_holding holding)
{
    for (mw_aptness aptness = MW_FIRST_CHOICE; aptness <= MW_SPECIAL_CHOICE; aptness++)
        for (const mw_method *const *method = mw_methods(); *method; method++)
            for (const mw_use *use = (*method)->uses; use && use->holding; use++)
                if (use->holding == holding && use->aptness == aptness &&
                    !json_object_get(all->suggestions, (*method)->name))
                    try_use(all, *method, use);
}

static void gather_suggestions(const advice *all)
{
    for (int long_shots = 0; long_shots <= 1; long_shots++)
        for (mw_holding holding = MW_HOLDS_TEXTS; holding < MW_N_HOLDINGS; holding++)
            if (all->found.of[holding].description &&
                all->found.of[holding].is_a_long_shot == long_shots)
                try_holding(all, holding);
}

static void print_advice(const advice *all)
{
    const char *method, *previous = "";
    json_t *entry;
    print_safely(stdout, all->path);
    putchar('\n');
    json_object_foreach(all->suggestions, method, entry)
    {
        const char *description = json_string_value(json_object_get(entry, "reading"));
        if (strcmp(description, previous) != 0)
            print_wrapped(stdout, printf("\nAs ") - 1, previous = description);
        print_wrapped(stdout, printf("\n  %s: ", method) - 1,
                      json_string_value(json_object_get(entry, "question")));
        fputs("    ", stdout);
        print_safely(stdout, json_string_value(json_object_get(entry, "command")));
        putchar('\n');
    }
    if (json_object_size(all->refusals) > 0)
        puts("\nThese would fit, but refuse the file as it stands:");
    json_object_foreach(all->refusals, method, entry)
        print_wrapped(stdout, printf("  %s: ", method), json_string_value(entry));
    if (json_object_size(all->suggestions) == 0)
        puts("\nNo method fits as the file was read. `manyway inspect` shows how that was, and "
             "`manyway methods`\nlists the methods.");
}

static mw_status advise(mw_run *run, advice *all, const suggest_options *options)
{
    json_auto_t *listing = json_pack("{s{} s{}}", "suggestions", "refusals");
    all->suggestions = json_object_get(listing, "suggestions");
    all->refusals = json_object_get(listing, "refusals");
    MW_TRY(mw_begin_result(run, &(mw_result_heading){"suggest", mw_version()}));
    MW_TRY(find_readings(run, all->data, options->target, &all->found));
    gather_suggestions(all);
    if (!options->json)
        print_advice(all);
    else if (json_dumpf(listing, stdout, JSON_ENSURE_ASCII | JSON_INDENT(2)) == 0)
        putchar('\n');
    return MW_OK;
}

mw_status suggest_command(mw_run *run, mw_labels words)
{
    static const mw_option rows[] = {{"target", "the column to predict or explain, if there is one",
                                      "COL", MW_FIELD(suggest_options, target)},
                                     {"json", "print JSON", MW_FIELD(suggest_options, json)},
                                     {0}};
    suggest_options options;
    mw_read_options file;
    const option_group groups[] = {
        {"Options", rows, &options}, {"Reading the file", mw_read_option_rows(), &file}, {0}};
    if (asks_for_help(words)) {
        puts("usage: manyway suggest FILE [options]\n\n"
             "Lists the methods that fit a file, each with the question that it answers and a "
             "command to run.");
        return print_options(run, groups);
    }
    arguments given;
    mw_data *data;
    MW_TRY(parse_arguments(run, &(syntax){"suggest", {"FILE"}, groups}, words, &given));
    mw_action reader = inspection_action;
    reader.forms |= MW_TAKES_SPARSE;
    const double started = mw_now();
    MW_TRY(mw_read(given.operands[0], &(mw_read_request){.file = &file, .action = &reader}, &data,
                   run->error));
    advice all = {given.operands[0], data, &file, .trial_seconds = 0.04 + (mw_now() - started) / 2};
    const mw_status status = advise(run, &all, &options);
    mw_data_free(data);
    return status;
}
