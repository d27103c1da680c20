/* Replays each target's corpus, whole and with seeded damage. */
#include "targets.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { N_DAMAGED = 25 };

static void replay(const fuzz_target *target, const char *path)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree char *bytes = NULL;
    gsize size = 0;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    target->take((uint8_t *)bytes, size);
    for (int i = 0; i < N_DAMAGED; i++) {
        g_autofree uint8_t *copy = g_memdup2(bytes, size);
        copy[g_rand_int(random) % size] = copy[g_rand_int(random) % size];
        target->take(copy, i % 4 ? size : g_rand_int(random) % size);
    }
}

static void every_corpus(void **state)
{
    (void)state;
    for (const fuzz_target *target = fuzz_targets; target->name; target++) {
        g_autofree char *folder = g_build_filename("src/io/fuzz/corpus", target->name, NULL);
        g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
        assert_non_null(listing);
        for (const char *name; (name = g_dir_read_name(listing));) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            replay(target, path);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_corpus)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
