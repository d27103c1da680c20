#include "summary.h"

#include "core/text.h"
#include "terminal.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES_SHOWN = 8 };

static mw_status print_roles(mw_run *run, const mw_result *result)
{
    for (const mw_role *role = result->roles; role < result->roles + result->n_roles; role++) {
        const char *names;
        MW_TRY(mw_list_in_words(run, role->columns, MOST_NAMES_SHOWN, &names));
        print_wrapped(stdout, printf("  %-12s ", role->name), *names ? names : "(unnamed)");
    }
    return MW_OK;
}

static void print_value(const mw_value *value)
{
    if (value->kind == MW_VALUE_TEXT)
        print_safely(stdout, value->text);
    else if (value->kind == MW_VALUE_FLAG)
        fputs(value->number != 0.0 ? "yes" : "no", stdout);
    else
        printf(value->kind == MW_VALUE_INTEGER ? "%.0f" : "%.7g", value->number);
}

static void print_statistics(mw_values statistics)
{
    size_t width = 0;
    for (size_t i = 0; i < statistics.count; i++)
        width = MW_MAX(width, strlen(statistics.item[i].name));
    for (size_t i = 0; i < statistics.count; i++) {
        fputs(i == 0 ? "\n  " : "  ", stdout);
        print_safely(stdout, statistics.item[i].name);
        printf("%*s", (int)(width - strlen(statistics.item[i].name)) + 2, "");
        print_value(&statistics.item[i]);
        putchar('\n');
    }
}

static void print_sentences(const char *prefix, mw_labels sentences)
{
    for (size_t i = 0; i < sentences.count; i++) {
        if (i == 0)
            putchar('\n');
        print_wrapped(stdout, printf("%s", prefix), sentences.text[i]);
    }
}

mw_status print_json(mw_run *run, const mw_result *result, double read_seconds,
                     double write_seconds)
{
    char *json;
    MW_TRY(mw_summary_json(result, read_seconds, write_seconds, &json, run->error));
    puts(json);
    free(json);
    return MW_OK;
}

void print_outcome(const mw_result *result)
{
    print_sentences("", result->findings);
    print_statistics(result->statistics);
    print_sentences("Warning: ", result->warnings);
}

mw_status print_summary(mw_run *run, const analysis *job, const char *folder)
{
    const mw_result *result = job->result;
    printf("%s%s%s", job->method->title, job->fitted ? ", applied to new data" : "",
           job->input ? ": " : "");
    print_safely(stdout, job->input ? job->input : "");
    putchar('\n');
    MW_TRY(print_roles(run, result));
    print_outcome(result);

    g_autofree char *report = g_build_filename(folder, "report.html", NULL);
    fputs(job->output.no_report ? "\nResult: " : "\nReport: ", stdout);
    print_safely(stdout, job->output.no_report ? folder : report);
    putchar('\n');
    return MW_OK;
}
