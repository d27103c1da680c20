/* A result follows from the data, the options and the seed alone, and the data stay as they were.
 */
#include "checks.h"
#include "front/carry.h"

#include <glib.h>
#include <string.h>

static uint64_t hash_of_fit(const analysis *job)
{
    mw_result *result;
    mw_error error;
    if (mw_fit(job->method, job->data, job->options, NULL, &result, &error) != MW_OK)
        fail_msg("%s", error.message);
    const uint64_t hash = hash_result(result);
    mw_result_free(result);
    return hash;
}

static void any_number_of_threads_gives_the_same_bits(const analysis *job)
{
    for (int n_threads = 2; n_threads <= 3; n_threads++) {
        common_options(job)->threads.value = n_threads;
        assert_true(hash_of_fit(job) == hash_result(job->result));
    }
}

static uint64_t hash_data(mw_run *run, const mw_data *data)
{
    uint64_t hash = 0;
    assert_int_equal(carry_data(run, &(carrier){mix_into_hash, &hash}, (mw_data *)data), MW_OK);
    return hash;
}

static void the_input_is_left_unchanged(mw_run *run, analysis *job)
{
    const uint64_t after_fitting = hash_data(run, job->data);
    assert_int_equal(read_inputs(run, job, NULL), MW_OK);
    assert_true(hash_data(run, job->data) == after_fitting);
}

/* On its own data, which a method may refuse only with a message. */
static uint64_t hash_of_prediction(const mw_result *fitted, const mw_data *data)
{
    mw_result *result;
    mw_error error;
    const mw_status status = mw_predict(fitted, data, NULL, NULL, &result, &error);
    assert_true(status == MW_OK || strlen(error.message) > 0);
    const uint64_t hash = status == MW_OK ? hash_result(result) : 0;
    mw_result_free(result);
    return hash;
}

static void a_saved_result_is_the_same_result(const analysis *job)
{
    g_autofree char *folder = g_dir_make_tmp("manyway-XXXXXX", NULL);
    mw_result *loaded = NULL;
    mw_error error;
    if (mw_save(job->result, folder, NULL, &error) != MW_OK ||
        mw_load(folder, &loaded, &error) != MW_OK)
        fail_msg("%s", error.message);
    assert_true(hash_result(loaded) == hash_result(job->result));
    assert_true(hash_of_prediction(loaded, job->data) ==
                hash_of_prediction(job->result, job->data));
    mw_result_free(loaded);
    g_spawn_sync(NULL, (char *[]){"rm", "-r", folder, NULL}, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                 NULL, NULL, NULL, NULL);
}

/* The first run keeps its tasks' outputs, and the second, which does none of them, recalls them. */
static void tasks_have_no_effect_but_their_outputs(mw_run *run, const analysis *job)
{
    g_autofree char *folder = g_dir_make_tmp("manyway-XXXXXX", NULL);
    for (int pass = 0; pass < 2; pass++) {
        analysis again = *job;
        again.resuming.checkpoint = folder;
        assert_int_equal(compute_result(run, &again, NULL), MW_OK);
        assert_true(hash_result(again.result) == hash_result(job->result));
        mw_result_free(again.result);
        if (pass == 1)
            remove_checkpoint(again.checkpoint);
        close_checkpoint(again.checkpoint);
    }
}

static void check(mw_run *run, analysis *job)
{
    any_number_of_threads_gives_the_same_bits(job);
    the_input_is_left_unchanged(run, job);
    a_saved_result_is_the_same_result(job);
    tasks_have_no_effect_but_their_outputs(run, job);
}

int main(void)
{
    return run_on_every_line("repeatable", check);
}
