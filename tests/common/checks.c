#include "checks.h"

#include <glib.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

typedef struct check_line {
    const mw_method *method;
    char *text; /* from the method's name on */
    common_check check;
} check_line;

static mw_status prepare_and_check(mw_run *run, void *argument)
{
    const check_line *line = argument;
    g_auto(GStrv) words = NULL;
    assert_true(g_shell_parse_argv(line->text, NULL, &words, NULL));
    __attribute__((cleanup(close_analysis))) analysis job = {0};
    const mw_labels given = {g_strv_length(words) - 1, (const char *const *)words + 1};
    MW_TRY(prepare_fit(run, line->method, given, &job));
    MW_TRY(read_inputs(run, &job, NULL));
    common_options(&job)->threads = (mw_maybe_integer){true, 1};
    MW_TRY(compute_result(run, &job, NULL));
    line->check(run, &job);
    return MW_OK;
}

static void test_line(void **state)
{
    mw_error error;
    if (mw_with_run(MW_ONE_THREAD, NULL, &error, prepare_and_check, *state) != MW_OK)
        fail_msg("%s", error.message);
}

static char **read_lines(const mw_method *method)
{
    g_autofree char *folder = g_strdelimit(g_strdup(method->name), "-", '_');
    g_autofree char *pattern = g_strdup_printf("src/methods/*/%s/checks.txt", folder);
    g_autofree char *text = NULL;
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0 ||
        !g_file_get_contents(found.gl_pathv[0], &text, NULL, NULL))
        g_error("%s has no checks.txt", method->name);
    globfree(&found);
    return g_strsplit(text, "\n", -1);
}

static int run_on_lines_of(const mw_method *method, const char *name, common_check check)
{
    g_auto(GStrv) texts = read_lines(method);
    int n_failed = 0, n_lines = 0;
    for (char **text = texts; *text; text++) {
        if (**text == '\0')
            continue;
        check_line line = {method, g_strdup_printf("%s %s", method->name, *text), check};
        const struct CMUnitTest tests[] = {{line.text, test_line, .initial_state = &line}};
        n_failed += cmocka_run_group_tests_name(name, tests, NULL, NULL);
        n_lines++;
        g_free(line.text);
    }
    return n_lines > 0 ? n_failed : 1;
}

int run_on_every_line(const char *name, common_check check)
{
    const char *chosen = getenv("MANYWAY_METHOD");
    int n_failed = 0;
    for (const mw_method *const *method = mw_methods(); *method; method++)
        if (!chosen || strcmp(chosen, (*method)->name) == 0)
            n_failed += run_on_lines_of(*method, name, check);
    return n_failed;
}
