/* What a C caller does with a folder of Japanese pages, also when memory runs out. */
#include "core/sentences.h"
#include "manyway/io.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>
#include <glib.h>

static bool refuse_one(void *user, size_t bytes)
{
    (void)bytes;
    long *n_left = user;
    return (*n_left)-- != 0;
}

static mw_status read_and_fit(const mw_host *host, double *n_ranked, mw_error *error)
{
    const mw_method *method = mw_method_find("documents");
    g_autofree mw_common_options *options = g_malloc(method->fit.options_size);
    mw_action_defaults(&method->fit, options);
    options->target = "collaboration";
    options->threads = (mw_maybe_integer){true, 1};
    MW_TRY(
        mw_option_parse(mw_option_find(method->fit.options, "features"), "1,6,9", options, error));
    mw_data *data;
    mw_result *result;
    const mw_read_request request = {.action = &method->fit, .options = options, .host = host};
    MW_TRY(mw_read("examples/pages", &request, &data, error));
    const mw_status status = mw_fit(method, data, options, host, &result, error);
    if (status == MW_OK)
        *n_ranked = mw_result_statistic(result, "ranked");
    mw_result_free(result);
    mw_data_free(data);
    return status;
}

static void words_need_the_hosts_tokeniser(void **state)
{
    (void)state;
    mw_error error;
    double n_ranked = 0;
    assert_int_equal(read_and_fit(NULL, &n_ranked, &error), MW_BAD_USAGE);
    assert_non_null(strstr(error.message, "mw_mecab_tokeniser"));
    const mw_host host = {.tokeniser = mw_mecab_tokeniser()};
    assert_int_equal(read_and_fit(&host, &n_ranked, &error), MW_OK);
    assert_true(n_ranked == 4);
}

static void a_refused_allocation_gives_its_error(void **state)
{
    (void)state;
    mw_error error;
    double n_ranked;
    for (long refused = 0; refused < 600; refused += 13) {
        long n_left = refused;
        const mw_host host = {&n_left, .may_allocate = refuse_one,
                              .tokeniser = mw_mecab_tokeniser()};
        assert_int_equal(read_and_fit(&host, &n_ranked, &error), MW_NO_MEMORY);
    }
}

/* Whatever the text, its sentences are short enough, are UTF-8, and leave out only spaces. */
static void sentences_cover_random_text(void **state)
{
    (void)state;
    static const char *const pieces[] = {"水", "a", "𠮷", "B",  " ", "\n",
                                         "。", ".", "」", "．", "!"};
    mw_random random = mw_random_from_seed(1);
    for (size_t n_kinds = 1; n_kinds <= MW_COUNT(pieces); n_kinds++) {
        g_autoptr(GString) text = g_string_new("");
        for (int i = 0; i < 5000; i++)
            g_string_append(text, pieces[mw_random_below(&random, n_kinds)]);
        const char *rest = text->str, *end = rest;
        for (mw_sentence sentence; mw_next_sentence(&rest, &sentence); end = rest) {
            assert_ptr_equal(end + strspn(end, " \n"), sentence.text);
            assert_ptr_equal(sentence.text + sentence.length, rest);
            assert_in_range(sentence.length, 1, MW_LONGEST_SENTENCE);
            assert_true(g_utf8_validate(sentence.text, (gssize)sentence.length, NULL));
        }
        assert_int_equal(end[strspn(end, " \n")], '\0');
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_need_the_hosts_tokeniser),
        cmocka_unit_test(a_refused_allocation_gives_its_error),
        cmocka_unit_test(sentences_cover_random_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
