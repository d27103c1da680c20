#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "methods/prediction/fold_change/bound.h"

/* Theorem 2 for 100 cases at 95%, recomputed: the paper's own table does not follow from it. */
static const struct {
    size_t n_rules, n_errors;
    double n_genes, majority, with_rays, conjunction;
} reference[] = {
    {1, 1, 50, 0.186669, 0.187016, 0.186669},
    {1, 10, 1000, 0.393734, 0.393750, 0.393734},
    {5, 5, 50, 0.586948, 0.587903, 0.563408},
    {10, 10, 1000, 0.923822, 0.923841, 0.907793},
};

static void bounds_match_the_reference(void **state)
{
    (void)state;
    for (size_t r = 0; r < sizeof reference / sizeof *reference; r++) {
        const double n = reference[r].n_genes;
        mw_fc_compression scheme = {100, reference[r].n_rules, reference[r].n_errors,
                                    n * (n - 1) / 2};
        assert_true(fabs(mw_fc_compression_bound(scheme, 0.05) - reference[r].majority) < 6e-7);
        scheme.is_conjunction = true;
        assert_true(fabs(mw_fc_compression_bound(scheme, 0.05) - reference[r].conjunction) < 6e-7);
        scheme.is_conjunction = false;
        scheme.n_choices += n;
        assert_true(fabs(mw_fc_compression_bound(scheme, 0.05) - reference[r].with_rays) < 6e-7);
    }
}

static void a_prior_below_the_smallest_double_still_gives_a_bound(void **state)
{
    (void)state;
    const double bound = mw_fc_compression_bound((mw_fc_compression){60000, 100, 0, 1e7}, 0.05);
    assert_true(bound > 0.03 && bound < 0.05);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_match_the_reference),
        cmocka_unit_test(a_prior_below_the_smallest_double_still_gives_a_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
