/* What the page holds of a result: users' text as text, and a bounded share of what is large. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/result.h"
#include "manyway/io.h"
#include "report/reduce.h"

/* The content as a browser finds it: up to the first "<" after its opening tag. */
static json_t *content_of(mw_result result, const char *command)
{
    result.method = "made-up";
    char *html = NULL;
    assert_int_equal(mw_report_html(&result, command, &html, NULL), MW_OK);
    assert_true(strlen(html) < 8000000);
    const char *start = strchr(strstr(html, "<script id=\"content\""), '>') + 1;
    json_t *content = json_loadb(start, strcspn(start, "<"), 0, NULL);
    assert_non_null(content);
    free(html);
    return content;
}

static json_t *first(const json_t *object, const char *key)
{
    return json_array_get(json_object_get(object, key), 0);
}

static GArray *decoded(const json_t *encoded)
{
    const char *type = json_string_value(json_object_get(encoded, "type"));
    size_t size = 0;
    g_autofree void *bytes =
        g_base64_decode(json_string_value(json_object_get(encoded, "base64")), &size);
    const size_t width = strcmp(type, "uint8") == 0 ? 1 : strcmp(type, "float32") == 0 ? 4 : 8;
    GArray *values = g_array_new(false, false, sizeof(double));
    for (size_t i = 0; i < size / width; i++) {
        const double value = width == 1   ? ((uint8_t *)bytes)[i]
                             : width == 4 ? ((float *)bytes)[i]
                                          : ((double *)bytes)[i];
        g_array_append_val(values, value);
    }
    return values;
}

static void text_cannot_end_the_script(void **state)
{
    (void)state;
    const char *const awkward[] = {"</script><!-- \"a.b[0]\" \\ é"};
    const int32_t codes[] = {MW_MISSING_CODE, 0, 0};
    const mw_column column = {awkward[0], .codes = codes, .levels = {1, awkward}};
    const mw_result_table table = {"rows", {3, 1, &column}};
    json_t *content = content_of(
        (mw_result){.findings = {1, awkward}, .n_tables = 1, .tables = &table}, "caf\xE9.csv");

    const json_t *stored = first(first(content, "tables"), "columns");
    assert_string_equal(json_string_value(first(content, "findings")), awkward[0]);
    assert_string_equal(json_string_value(first(stored, "levels")), awkward[0]);
    assert_string_equal(json_string_value(json_object_get(content, "command")), "caf\uFFFD.csv");
    g_autoptr(GArray) values = decoded(json_object_get(stored, "values"));
    assert_true(isnan(g_array_index(values, double, 0)));
    assert_true(g_array_index(values, double, 2) == 0);
    json_decref(content);
}

static void numbers_keep_their_spread_at_any_scale(void **state)
{
    (void)state;
    enum { N = 2000 };
    const double offsets_and_steps[][2] = {
        {0, 1e-150}, {0, 1e150}, {1.7e9, 1}, {5, 1e-9}, {0, 0.1}};
    for (size_t k = 0; k < G_N_ELEMENTS(offsets_and_steps); k++) {
        const double step = offsets_and_steps[k][1];
        double values[N];
        for (int i = 0; i < N; i++)
            values[i] = offsets_and_steps[k][0] + i * step;
        json_t *encoded = mw_report_numbers(values, N);
        g_autoptr(GArray) read = decoded(encoded);
        for (int i = 0; i < N; i++)
            assert_true(fabs(g_array_index(read, double, i) - values[i]) < 1e-3 * step);
        json_decref(encoded);
    }
}

static void a_sample_is_ordered_even_and_starts_with_the_top(void **state)
{
    (void)state;
    enum { LIMIT = 1000 };
    size_t rows[LIMIT];
    for (size_t n_rows = 0; n_rows < 3000000; n_rows += n_rows / 3 + 1) {
        const size_t count = mw_report_sample(n_rows, NULL, LIMIT, rows);
        assert_int_equal(count, MIN(n_rows, LIMIT));
        size_t n_odd = 0;
        for (size_t i = 0; i < count; i++) {
            assert_true(i < MW_REPORT_FIRST_ROWS ? rows[i] == i : rows[i] > rows[i - 1]);
            n_odd += rows[i] % 2;
        }
        if (count < LIMIT)
            continue;
        assert_in_range(rows[count - 1], n_rows - n_rows / 500, n_rows - 1);
        assert_in_range(n_odd, 430, 570);
    }
}

static void series_are_sampled_whole(void **state)
{
    (void)state;
    enum { N_SERIES = 1000, LENGTH = 20, N = N_SERIES * LENGTH, LIMIT = 2000 };
    static double series[N];
    for (int row = 0; row < N; row++)
        series[row] = row % N_SERIES;
    size_t rows[LIMIT];
    const size_t count = mw_report_sample(N, &(mw_column){.numbers = series}, LIMIT, rows);
    assert_in_range(count, LIMIT - 3 * LENGTH, LIMIT);
    int kept[N_SERIES] = {0};
    for (size_t i = 0; i < count; i++)
        kept[rows[i] % N_SERIES]++;
    for (int s = 0; s < N_SERIES; s++)
        assert_true(kept[s] == 0 || kept[s] == LENGTH);
}

static void a_long_wide_table_gives_the_density_of_every_row(void **state)
{
    (void)state;
    enum { N = 200000, N_COLUMNS = 500 };
    static double x[N];
    static double y[N];
    for (int i = 0; i < N; i++) {
        x[i] = i < N / 4 ? 0 : sqrt(i);
        y[i] = i < N / 4 ? 1 : sin(i);
    }
    x[N - 1] = NAN;
    mw_column columns[N_COLUMNS];
    for (int c = 0; c < N_COLUMNS; c++)
        columns[c] = (mw_column){c == 0 ? "x" : c == N_COLUMNS - 1 ? "y" : "other", c ? y : x, 1};
    const mw_result_table table = {"points", {N, N_COLUMNS, columns}};
    const mw_view view = {"map", .tables = {1, &table.name},
                          .settings = MW_SETTINGS({"x", .text = "x"}, {"y", .text = "y"})};
    json_t *content = content_of(
        (mw_result){.n_tables = 1, .tables = &table, .n_views = 1, .views = &view}, NULL);

    const json_t *kept = json_object_get(first(content, "tables"), "columns");
    const json_t *last = json_array_get(kept, json_array_size(kept) - 1);
    assert_in_range(json_array_size(kept), 50, 200);
    assert_string_equal(json_string_value(json_object_get(last, "name")), "y");

    const json_t *density = first(first(content, "views"), "densities");
    const json_int_t size = json_integer_value(json_object_get(density, "size"));
    g_autoptr(GArray) counts = decoded(json_object_get(density, "counts"));
    double total = 0;
    for (size_t cell = 0; cell < counts->len; cell++)
        total += g_array_index(counts, double, cell);
    assert_int_equal(total, N - 1);
    assert_int_equal(g_array_index(counts, double, size *(size - 1)), N / 4);
    json_decref(content);
}

static void a_large_part_is_thinned_along_its_longest_mode(void **state)
{
    (void)state;
    enum { ROWS = 3, COLUMNS = 101 };
    int32_t values[ROWS * COLUMNS];
    for (int i = 0; i < ROWS * COLUMNS; i++)
        values[i] = i;
    json_t *part = mw_report_part(&(mw_part){"p", MW_INT32S, 2, {ROWS, COLUMNS}, values}, 110);
    g_autoptr(GArray) kept = decoded(json_object_get(part, "values"));
    assert_int_equal(kept->len, ROWS * 34);
    for (size_t i = 0; i < kept->len; i++)
        assert_int_equal(g_array_index(kept, double, i), i / 34 * COLUMNS + i % 34 * 3);
    json_decref(part);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_cannot_end_the_script),
        cmocka_unit_test(numbers_keep_their_spread_at_any_scale),
        cmocka_unit_test(a_sample_is_ordered_even_and_starts_with_the_top),
        cmocka_unit_test(series_are_sampled_whole),
        cmocka_unit_test(a_long_wide_table_gives_the_density_of_every_row),
        cmocka_unit_test(a_large_part_is_thinned_along_its_longest_mode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
