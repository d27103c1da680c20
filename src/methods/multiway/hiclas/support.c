#include "methods/multiway/hiclas/support.h"

#include "methods/multiway/hiclas/bundles.h"
#include "methods/multiway/hiclas/update.h"

/* A relation between larger classes is judged on a new sample of pairs in every draw. */
enum { MOST_PAIRS = 32 };

mw_status mw_hc_new_support(mw_run *run, const hc_solution *s, hc_support *support)
{
    const hc_shape *shape = &s->problem.shape;
    *support = (hc_support){.count = shape->n_terms};
    for (int n = 0; n < shape->n_modes; n++)
        support->count +=
            shape->extent[n] * (size_t)(shape->rank[n] + 1) + s->hierarchies[n].n_relations;
    MW_NEW(run, support->core, support->count);
    double *next = support->core + shape->n_terms;
    for (int n = 0; n < shape->n_modes; n++) {
        support->entries[n] = next;
        support->patterns[n] = next + shape->extent[n] * (size_t)shape->rank[n];
        support->relations[n] = support->patterns[n] + shape->extent[n];
        next = support->relations[n] + s->hierarchies[n].n_relations;
    }
    return MW_OK;
}

mw_status mw_hc_conform(const hc_solution *solution, hc_work *draw)
{
    bool is_closed;
    MW_TRY(mw_hc_close(draw, &is_closed));
    return mw_hc_align_bundles(draw, &solution->work.model);
}

static double share_of_pairs(const hc_shape *shape, const hc_hierarchy *h, hc_relation relation,
                             const hc_pattern *patterns, mw_random *random)
{
    const size_t n_lower = hc_class_size(h, relation.lower);
    const size_t n_pairs = n_lower * hc_class_size(h, relation.upper);
    const size_t n_tried = MW_MIN(n_pairs, MOST_PAIRS);
    const int32_t *lower = h->members + h->first[relation.lower];
    const int32_t *upper = h->members + h->first[relation.upper];
    size_t n_holding = 0;
    for (size_t k = 0; k < n_tried; k++) {
        const size_t pair = n_tried == n_pairs ? k : mw_random_below(random, n_pairs);
        n_holding +=
            hc_implies(shape, patterns[lower[pair % n_lower]], patterns[upper[pair / n_lower]]);
    }
    return (double)n_holding / (double)n_tried;
}

void mw_hc_tally(const hc_solution *s, const hc_model *draw, mw_random *random, hc_support *support)
{
    const hc_shape *shape = &s->problem.shape;
    for (size_t t = 0; t < shape->n_terms; t++)
        support->core[t] += draw->core[t] > 0.0;
    for (int n = 0; n < shape->n_modes; n++) {
        const hc_hierarchy *h = &s->hierarchies[n];
        for (size_t i = 0; i < shape->extent[n]; i++) {
            double *entries = support->entries[n] + i * (size_t)shape->rank[n];
            for (hc_pattern rest = draw->patterns[n][i] ^ hc_flip(shape, n); rest; rest &= rest - 1)
                entries[mw_lowest_bit(rest)]++;
            support->patterns[n][i] += draw->patterns[n][i] == s->work.model.patterns[n][i];
        }
        for (size_t r = 0; r < h->n_relations; r++)
            support->relations[n][r] +=
                share_of_pairs(shape, h, h->relations[r], draw->patterns[n], random);
    }
}

void mw_hc_divide_support(hc_support *support, size_t n_draws)
{
    for (size_t k = 0; k < support->count; k++)
        support->core[k] /= (double)n_draws;
}
