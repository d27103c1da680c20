/* `manyway compare`: the agreement of two saved results. */
#include "commands.h"
#include "comparison.h"
#include "core/result.h"
#include "help.h"
#include "summary.h"

typedef struct compare_options {
    bool json;
} compare_options;

typedef struct comparison {
    mw_result *first, *second, *outcome;
} comparison;

static void free_comparison(comparison *all)
{
    mw_result_free(all->first);
    mw_result_free(all->second);
    mw_result_free(all->outcome);
}

static mw_status compare(mw_run *run, void *argument)
{
    comparison *all = argument;
    const double started = mw_now();
    MW_TRY(mw_begin_result(run, &(mw_result_heading){"compare", mw_version()}));
    MW_TRY(compare_results(run, all->first, all->second));
    all->outcome = mw_finish_result(run, mw_now() - started);
    return MW_OK;
}

mw_status compare_command(mw_run *run, mw_labels words)
{
    static const mw_option rows[] = {
        {"json", "print the summary as JSON", MW_FIELD(compare_options, json)}, {0}};
    compare_options options;
    const option_group groups[] = {{"Options", rows, &options}, {0}};
    if (asks_for_help(words)) {
        puts("usage: manyway compare A B [options]\n\n"
             "Gives the agreement of two result folders, on the labels that they share: the "
             "adjusted Rand\nindex of partitions, the congruence of matched components, and the "
             "Procrustes misfit of maps.");
        return print_options(run, groups);
    }
    arguments given;
    __attribute__((cleanup(free_comparison))) comparison all = {0};
    MW_TRY(parse_arguments(run, &(syntax){"compare", {"A", "B"}, groups}, words, &given));
    const double started = mw_now();
    MW_TRY(mw_load(given.operands[0], &all.first, run->error));
    MW_TRY(mw_load(given.operands[1], &all.second, run->error));
    const double read_seconds = mw_now() - started;
    MW_TRY(mw_with_run(MW_ONE_THREAD, NULL, run->error, compare, &all));
    if (options.json)
        return print_json(run, all.outcome, read_seconds, 0);
    printf("Agreement of two results, by %s and %s\n",
           mw_method_find(all.first->method) ? all.first->method : "another method",
           mw_method_find(all.second->method) ? all.second->method : "another method");
    print_outcome(all.outcome);
    return MW_OK;
}
