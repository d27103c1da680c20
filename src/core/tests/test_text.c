#include "core/dictionary.h"
#include "core/text.h"

#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static void assert_reads_back(double number)
{
    char text[MW_NUMBER_TEXT_SIZE];
    const size_t length = mw_format_number(number, text);
    if (strtod(text, NULL) != number || length != strlen(text))
        fail_msg("%a was written as %s", number, text);
}

static void numbers_read_back_exactly(void **state)
{
    (void)state;
    mw_random random = mw_random_from_seed(1);
    for (int i = 0; i < 200000; i++) {
        assert_reads_back(ldexp(mw_random_uniform(&random) - 0.5, i % 90 - 30));
        assert_reads_back(ldexp(mw_random_uniform(&random), i % 2090 - 1070));
    }
    for (int power = -16; power <= 18; power++) {
        double below = pow(10, power), above = below;
        for (int step = 0; step < 50; step++) {
            assert_reads_back(below = nextafter(below, 0));
            assert_reads_back(above = nextafter(above, INFINITY));
        }
    }
}

static void short_decimals_stay_short(void **state)
{
    (void)state;
    const char *const spellings[] = {"0",      "-3",    "0.1",      "-0.00125", "1234.5678",
                                     "100000", "1e-07", "1.25e-30", "1e+150",   "9007199254740992"};
    for (size_t i = 0; i < MW_COUNT(spellings); i++) {
        char text[MW_NUMBER_TEXT_SIZE];
        mw_format_number(strtod(spellings[i], NULL), text);
        assert_string_equal(text, spellings[i]);
    }
}

/* The first `n_ascending` texts rise, with repeats; the rest come in any order. */
static mw_status number_as_a_search_would(mw_run *run, void *argument)
{
    enum { N_TEXTS = 600 };
    const size_t n_ascending = *(const size_t *)argument;
    mw_random random = mw_random_from_seed(n_ascending);
    mw_dictionary dictionary = {0};
    for (size_t i = 0; i < N_TEXTS; i++) {
        const size_t drawn =
            i < n_ascending ? i / 2 : (size_t)(N_TEXTS * mw_random_uniform(&random));
        const char *text;
        MW_TRY(mw_format(run, &text, "%zu", drawn * drawn * drawn * 7));
        size_t first = 0;
        while (first < dictionary.count && strcmp(dictionary.text[first], text) != 0)
            first++;
        int32_t code = mw_dictionary_find(&dictionary, text, strlen(text));
        assert_true(code == (first < dictionary.count ? (int32_t)first : MW_MISSING_CODE));
        MW_TRY(mw_dictionary_add(run, &dictionary, text, strlen(text), &code));
        assert_int_equal(code, first);
        const char *earlier = dictionary.text[first / 3];
        assert_int_equal(mw_dictionary_find(&dictionary, earlier, strlen(earlier)), first / 3);
    }
    return MW_OK;
}

static void texts_are_numbered_by_first_appearance(void **state)
{
    (void)state;
    mw_error error;
    for (size_t n_ascending = 0; n_ascending <= 600; n_ascending += 50)
        assert_int_equal(mw_with_run(NULL, NULL, &error, number_as_a_search_would, &n_ascending),
                         MW_OK);
}

static void names_match_in_any_case_and_script(void **state)
{
    (void)state;
    assert_true(mw_same_ignoring_case("ÉTÉ Σ", "été ς"));
    assert_false(mw_same_ignoring_case("q1", "q10"));
    assert_true(mw_matches_pattern("Q7_*x", "q7_axbx"));
    assert_false(mw_matches_pattern("q7_*x", "q7_axb"));
    const mw_labels known = MW_LABELS_OF("group", "group-map", "epochs");
    assert_string_equal(mw_closest_name("gruop", known), "group");
    assert_string_equal(mw_closest_name("epo", known), "epochs");
    assert_null(mw_closest_name("rank", known));
}

static mw_status split_and_number(mw_run *run, void *unused)
{
    (void)unused;
    mw_labels pieces;
    const char *words;
    MW_TRY(mw_split(run, " a , b\\,c,,d e,", ',', &pieces));
    MW_TRY(mw_list_in_words(run, pieces, 3, &words));
    assert_string_equal(words, "a, b,c and d e");

    mw_dictionary dictionary = {0};
    for (int i = 0; i < 3000; i++) {
        char text[16];
        int32_t code;
        MW_TRY(mw_dictionary_add(run, &dictionary, text, (size_t)sprintf(text, "%d", i % 1000),
                                 &code));
        assert_int_equal(code, i % 1000);
        assert_string_equal(dictionary.text[code], text);
    }
    assert_int_equal(mw_dictionary_find(&dictionary, "1000", 4), MW_MISSING_CODE);
    return MW_OK;
}

static void lists_split_and_labels_get_numbers(void **state)
{
    (void)state;
    assert_int_equal(mw_with_run(NULL, NULL, NULL, split_and_number, NULL), MW_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_read_back_exactly),
        cmocka_unit_test(short_decimals_stay_short),
        cmocka_unit_test(texts_are_numbered_by_first_appearance),
        cmocka_unit_test(names_match_in_any_case_and_script),
        cmocka_unit_test(lists_split_and_labels_get_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
