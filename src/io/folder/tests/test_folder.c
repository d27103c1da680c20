#include "core/result.h"
#include "manyway/io.h"

#include <ftw.h>
#include <glib.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

static const mw_save_options plain = {.no_report = true},
                             forced = {.no_report = true, .force = true};
static mw_result *sample;
static mw_error error;

static mw_status add_sample_tables(mw_run *run)
{
    const mw_labels labels = MW_LABELS_OF("007", "=1+1", "a,\"b\"\n", "-1", "日本", "");
    MW_TRY(mw_begin_labelled_table(run, "rows", labels));
    MW_TRY(mw_add_column_with_gaps(run, "@x", (double[]){0.1, NAN, -3, 1e300, 0.25, 2}, 1));
    MW_TRY(mw_add_text_column(run, "kind", (int32_t[]){1, MW_MISSING_CODE, 1, 0, 0, 0},
                              MW_LABELS_OF("NA", "-x", "unused")));
    MW_TRY(mw_begin_table(run, "lone", 2));
    MW_TRY(mw_add_column_with_gaps(run, "x", (double[]){NAN, 1}, 1));
    return mw_begin_labelled_table(run, "none", (mw_labels){0});
}

static mw_status build_sample(mw_run *run, void *unused)
{
    (void)unused;
    MW_TRY(mw_begin_result(run, &(mw_result_heading){.method = "sample", .version = "1.2"}));
    MW_TRY(mw_record_option(run, (mw_value){"group", .kind = MW_VALUE_NONE}));
    MW_TRY(mw_record_input(run, (mw_value){"source", MW_VALUE_TEXT, .text = "é.csv"}));
    MW_TRY(mw_add_number(run, "third", 1.0 / 3.0));
    MW_TRY(mw_add_number(run, "whole", 2.0));
    MW_TRY(mw_add_count(run, "count", 2));
    MW_TRY(mw_add_flag(run, "flag", true));
    MW_TRY(mw_warn(run, "100%% \033[2J"));
    MW_TRY(mw_add_finding(run, "Found."));
    MW_TRY(mw_add_procedure(run, "Done."));
    MW_TRY(mw_record_role(run, "variables", MW_LABELS_OF("b", "a")));
    MW_TRY(add_sample_tables(run));
    MW_TRY(mw_add_matrix_part(run, "matrix", (double[]){1, NAN, 3, INFINITY, 5, 6}, 2, 3));
    MW_TRY(mw_add_part(run, &(mw_part){"single", MW_FLOATS, .values = &(float){0.5F}}));
    MW_TRY(mw_add_part(run, &(mw_part){"empty", MW_INT32S, .n_modes = 2, .extent = {0, 4}}));
    MW_TRY(mw_add_labels_part(run, "names", MW_LABELS_OF("=x", "1e5")));
    MW_TRY(mw_add_view(run, &(mw_view){"map", "Title", NULL, MW_LABELS_OF("rows"),
                                       MW_LABELS_OF("matrix"), MW_SETTINGS({"x", .text = "@x"})}));
    sample = mw_finish_result(run, 0.125);
    return MW_OK;
}

static void assert_same_texts(const char *a, const char *b)
{
    assert_int_equal(g_strcmp0(a, b), 0);
}

static void assert_same_labels(mw_labels a, mw_labels b)
{
    assert_int_equal(a.count, b.count);
    for (size_t i = 0; i < a.count; i++)
        assert_string_equal(a.text[i], b.text[i]);
}

static void assert_same_values(mw_values a, mw_values b)
{
    assert_int_equal(a.count, b.count);
    for (size_t i = 0; i < a.count; i++) {
        assert_string_equal(a.item[i].name, b.item[i].name);
        assert_int_equal(a.item[i].kind, b.item[i].kind);
        assert_true(a.item[i].number == b.item[i].number);
        assert_same_texts(a.item[i].text, b.item[i].text);
    }
}

static void assert_same_tables(const mw_table *a, const mw_table *b)
{
    assert_true(a->n_rows == b->n_rows && a->n_columns == b->n_columns);
    for (size_t j = 0; j < a->n_columns; j++) {
        const mw_column x = a->columns[j], y = b->columns[j];
        assert_string_equal(x.name, y.name);
        assert_true(!x.numbers == !y.numbers);
        assert_same_labels(x.levels, y.levels);
        if (x.numbers)
            assert_memory_equal(x.numbers, y.numbers, a->n_rows * sizeof(double));
        else
            assert_memory_equal(x.codes, y.codes, a->n_rows * sizeof(int32_t));
    }
}

static void assert_same_parts(const mw_part *a, const mw_part *b)
{
    assert_true(a->type == b->type && a->n_modes == b->n_modes);
    assert_memory_equal(a->extent, b->extent, sizeof a->extent);
    const size_t count = mw_part_count(a);
    if (a->type == MW_LABELS)
        assert_same_labels((mw_labels){count, a->values}, (mw_labels){count, b->values});
    else
        assert_memory_equal(a->values, b->values, count * mw_part_element_size(a->type));
}

static void assert_holds_sample(const char *folder)
{
    mw_result *loaded;
    assert_int_equal(mw_load(folder, &loaded, &error), MW_OK);
    assert_string_equal(loaded->method, "sample");
    assert_string_equal(loaded->version, "1.2");
    assert_true(loaded->seconds == 0.125 && !loaded->is_prediction);
    assert_same_values(loaded->options, sample->options);
    assert_same_values(loaded->input, sample->input);
    assert_same_values(loaded->statistics, sample->statistics);
    assert_same_labels(loaded->warnings, sample->warnings);
    assert_same_labels(loaded->findings, sample->findings);
    assert_same_labels(loaded->procedure, sample->procedure);
    assert_true(loaded->n_roles == 1 && loaded->n_tables == 3 && loaded->n_parts == 4 &&
                loaded->n_views == 1);
    assert_same_labels(loaded->roles->columns, sample->roles->columns);
    for (size_t i = 0; i < loaded->n_tables; i++)
        assert_same_tables(&loaded->tables[i].table,
                           mw_result_find_table(sample, loaded->tables[i].name));
    for (size_t i = 0; i < loaded->n_parts; i++)
        assert_same_parts(&loaded->parts[i], mw_result_find_part(sample, loaded->parts[i].name));
    assert_same_texts(loaded->views->title, sample->views->title);
    assert_same_texts(loaded->views->caption, sample->views->caption);
    assert_same_labels(loaded->views->parts, sample->views->parts);
    assert_same_values(loaded->views->settings, sample->views->settings);
    mw_result_free(loaded);
}

static void put_bytes(const char *path, const char *bytes, size_t size)
{
    (void)unlink(path); /* overwriting would make some file systems wait for the disk */
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

static void put(const char *path, const char *text)
{
    put_bytes(path, text, strlen(text));
}

static void assert_file(const char *path, const char *expected)
{
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    assert_string_equal(text, expected);
}

static void assert_refused(mw_status status, mw_status expected, const char *words)
{
    assert_int_equal(status, expected);
    assert_non_null(strstr(error.message, words));
}

static void assert_no_staging_folder(void)
{
    g_autoptr(GDir) listing = g_dir_open(".", 0, NULL);
    for (const char *name; (name = g_dir_read_name(listing));)
        assert_false(g_str_has_prefix(name, ".manyway"));
}

static void loads_what_was_saved(void **state)
{
    (void)state;
    assert_int_equal(mw_save(sample, "new/parents/result/", &plain, &error), MW_OK);
    assert_file("new/parents/result/rows.csv", "label,'@x,kind\n007,0.1,'-x\n'=1+1,,\n"
                                               "\"a,\"\"b\"\"\n\",-3,'-x\n-1,1e+300,NA\n"
                                               "日本,0.25,NA\n,2,NA\n");
    assert_file("new/parents/result/lone.csv", "x\n\"\"\n1\n");
    put("new/parents/result/rows.csv", "edited");
    assert_holds_sample("new/parents/result");
}

static void replaces_only_results_and_only_by_force(void **state)
{
    (void)state;
    assert_int_equal(mkdir("private", 0700), 0);
    assert_int_equal(mw_save(sample, "private", &plain, &error), MW_OK);
    assert_refused(mw_check_destination("private", &plain, &error), MW_BAD_USAGE, "--force");
    assert_int_equal(symlink("private", "link"), 0);
    assert_int_equal(mw_save(sample, "link", &forced, &error), MW_OK);
    struct stat folder;
    assert_true(lstat("private", &folder) == 0 && (folder.st_mode & 0777) == 0700);
    assert_true(g_file_test("link", G_FILE_TEST_IS_SYMLINK));

    assert_int_equal(mkdir("thesis", 0777), 0);
    put("thesis/summary.json", "{}");
    assert_refused(mw_save(sample, "thesis", &forced, &error), MW_BAD_USAGE, "never replaced");
    assert_refused(mw_save(sample, "thesis/summary.json", &forced, &error), MW_BAD_USAGE,
                   "not a folder");
    assert_refused(mw_check_destination("thesis/summary.json/x", &plain, &error), MW_FILE_ERROR,
                   "cannot be written");
    assert_file("thesis/summary.json", "{}");
    assert_no_staging_folder();
}

static void never_deletes_the_users_files(void **state)
{
    (void)state;
    assert_int_equal(mw_save(sample, "shared", &plain, &error), MW_OK);
    put("shared/data.csv", "data");
    put("shared/model/notes.txt", "notes");
    put("shared/report.html", "mine");
    mw_save_options options = forced;
    options.inputs = MW_LABELS_OF("shared/data.csv", "-");
    assert_int_equal(mw_save(sample, "shared", &options, &error), MW_OK);
    assert_file("shared/data.csv", "data");
    assert_file("shared/model/notes.txt", "notes");

    options.no_report = false;
    assert_refused(mw_save(sample, "shared", &options, &error), MW_BAD_USAGE, "report.html");
    assert_file("shared/report.html", "mine");
    options.inputs = MW_LABELS_OF("./shared/../shared/rows.csv");
    assert_refused(mw_save(sample, "shared", &options, &error), MW_BAD_USAGE, "delete the input");
    options.inputs = MW_LABELS_OF("shared/");
    assert_refused(mw_save(sample, "shared", &options, &error), MW_BAD_USAGE, "delete the input");
    assert_no_staging_folder();
}

static bool always(void *user)
{
    (void)user;
    return true;
}

static void a_failed_save_changes_nothing(void **state)
{
    (void)state;
    assert_int_equal(mw_save(sample, "earlier", &plain, &error), MW_OK);
    mw_save_options interrupted = forced;
    interrupted.host = &(mw_host){.interrupted = always};
    assert_int_equal(mw_save(sample, "earlier", &interrupted, &error), MW_INTERRUPTED);
    assert_int_equal(mw_save(sample, "never", &interrupted, &error), MW_INTERRUPTED);

    /* A limit on the size of files stands in for a full disk. */
    struct rlimit usual;
    assert_true(getrlimit(RLIMIT_FSIZE, &usual) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){300, usual.rlim_max}), 0);
    const mw_status status = mw_save(sample, "earlier", &forced, &error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_refused(status, MW_FILE_ERROR, "Nothing was changed");

    assert_holds_sample("earlier");
    assert_false(g_file_test("never", G_FILE_TEST_EXISTS));
    assert_no_staging_folder();
}

/* Cuts a file short, and changes a byte of it, at every few places. */
static void damage_throughout(const char *path, bool always_noticed)
{
    g_autofree char *bytes = NULL;
    size_t size;
    mw_result *loaded;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    for (size_t at = 0; at + 1 < size; at += 3) {
        put_bytes(path, bytes, at);
        assert_refused(mw_load("damaged", &loaded, &error), MW_BAD_DATA, "damaged");
        bytes[at] ^= 1;
        put_bytes(path, bytes, size);
        bytes[at] ^= 1;
        const mw_status status = mw_load("damaged", &loaded, &error);
        assert_true(status == MW_BAD_DATA || (status == MW_OK && !always_noticed));
        mw_result_free(loaded);
    }
    put_bytes(path, bytes, size);
}

static void refuses_damaged_and_newer_folders(void **state)
{
    (void)state;
    mw_result *loaded;
    assert_refused(mw_load("damaged", &loaded, &error), MW_FILE_ERROR, "not a result folder");
    assert_int_equal(mw_save(sample, "damaged", &plain, &error), MW_OK);
    damage_throughout("damaged/summary.json", false);
    damage_throughout("damaged/model/result.json", false);
    damage_throughout("damaged/model/matrix.npy", true);
    damage_throughout("damaged/model/tables.codes.npy", true);
    assert_holds_sample("damaged");
    assert_int_equal(unlink("damaged/model/single.npy"), 0);
    assert_refused(mw_load("damaged", &loaded, &error), MW_BAD_DATA, "single.npy");
    put("damaged/summary.json", "{\"format\": 2}");
    assert_refused(mw_load("damaged", &loaded, &error), MW_BAD_DATA, "newer");
}

static int remove_entry(const char *path, const struct stat *entry, int type, struct FTW *place)
{
    (void)entry, (void)type, (void)place;
    return remove(path);
}

int main(void)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    if (!folder || chdir(folder) != 0 ||
        mw_with_run(NULL, NULL, &error, build_sample, NULL) != MW_OK)
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loads_what_was_saved),
        cmocka_unit_test(replaces_only_results_and_only_by_force),
        cmocka_unit_test(never_deletes_the_users_files),
        cmocka_unit_test(a_failed_save_changes_nothing),
        cmocka_unit_test(refuses_damaged_and_newer_folders),
    };
    const int n_failed = cmocka_run_group_tests(tests, NULL, NULL);
    mw_result_free(sample);
    return nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS) == 0 ? n_failed : 1;
}
