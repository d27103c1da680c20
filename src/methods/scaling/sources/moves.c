/* The search of INDCLUS. One cluster changes at a time, and each move is judged with that cluster's
 * weights and the constants refitted in closed form, which costs no pass over the pairs. */
#include "methods/scaling/sources/links.h"
#include "numeric/skinny.h"

#include <math.h>
#include <string.h>

enum { MOST_SWEEPS = 100, SEEDS_PER_CLUSTER = 4, IDLE_ROUNDS = 2 };

static const double RIDGE = 1e-10;

static mw_status new_background(mw_run *run, const mw_cover *cover, mw_background *others)
{
    const size_t size = cover->n_clusters;
    *others = (mw_background){0};
    MW_NEW(run, others->overlaps, size * MW_OBJECTS_AT_ONCE);
    MW_TRY(mw_scratch_matrix(run, size, size, &others->whitening));
    MW_TRY(mw_scratch_matrix(run, size, cover->data->n_sources, &others->whitened));
    return mw_scratch_matrix(run, size, cover->data->n_sources, &others->weights);
}

static bool factorise_others(const mw_cover *cover, const mw_background *others)
{
    const size_t size = cover->n_clusters;
    const mw_matrix gram = others->whitening;
    for (size_t r = 0; r < size; r++)
        for (size_t t = 0; t < size; t++)
            mw_row(gram, r)[t] = r == others->cluster || t == others->cluster
                                     ? r == t
                                     : mw_row(cover->gram, r)[t] +
                                           (r == t) * RIDGE * (1 + mw_row(cover->gram, r)[r]);
    return mw_whitening(gram);
}

/* With L the whitening, the others' weights by regression are L'L times their sums. */
static void regress_on_others(const mw_run *run, const mw_cover *cover, const mw_background *others)
{
    mw_row(others->whitening, others->cluster)[others->cluster] = 0;
    mw_multiply_skinny(run, MW_A_B, others->whitening, cover->sums, others->whitened);
    mw_multiply_skinny(run, MW_AT_B, others->whitening, others->whitened, others->weights);
}

static void set_background(const mw_run *run, const mw_cover *cover, size_t cluster, bool adapts,
                           mw_background *others)
{
    others->cluster = cluster;
    others->adapts = adapts && factorise_others(cover, others);
    if (others->adapts)
        regress_on_others(run, cover, others);
    else
        mw_transpose(cover->weights, others->weights);
}

/* Flips members of one cluster for as long as any flip gains. Returns whether one did. */
static bool climb(const mw_run *run, const mw_cover *cover, const mw_background *others)
{
    const size_t n = cover->data->n_objects;
    double best = MW_DISPATCH(run, mw_gain_of_cluster)(cover, others);
    bool has_moved = false;
    /* Steps count round the objects. The climb stops where it would come back to the last flip. */
    for (size_t step = 0, stop = n; step < MW_MIN(stop, MOST_SWEEPS * n);) {
        const size_t begin = step % n, end = MW_MIN(n, begin + stop - step);
        const size_t i = MW_DISPATCH(run, mw_find_gaining_flip)(cover, others, begin, end, &best);
        step += i - begin;
        if (i < end) {
            mw_flip_member(run, cover, i, others->cluster);
            has_moved = true;
            stop = step++ + n;
        }
    }
    return has_moved;
}

static bool explains_more(const mw_cover *cover, double than)
{
    return cover->explained_ss > than + MW_LEAST_COVER_GAIN * cover->data->total_ss;
}

typedef struct settling {
    mw_background others;
    uint8_t *was_member;
} settling;

static mw_status new_settling(mw_run *run, const mw_cover *cover, settling *s)
{
    MW_NEW(run, s->was_member, cover->data->n_objects);
    return new_background(run, cover, &s->others);
}

/* Takes the moves back if they fail under the true, non-negative weights. */
static mw_status try_moves(mw_run *run, mw_cover *cover, settling *s, size_t cluster, bool adapts,
                           bool *has_gained)
{
    const double before = cover->explained_ss;
    for (size_t i = 0; i < cover->data->n_objects; i++)
        s->was_member[i] = mw_is_member(cover, i, cluster);
    set_background(run, cover, cluster, adapts, &s->others);
    if (!climb(run, cover, &s->others))
        return MW_OK;
    MW_TRY(mw_weigh_cover(run, cover));
    *has_gained |= explains_more(cover, before);
    if (cover->explained_ss >= before)
        return MW_OK;
    for (size_t i = 0; i < cover->data->n_objects; i++)
        if (s->was_member[i] != mw_is_member(cover, i, cluster))
            mw_flip_member(run, cover, i, cluster);
    return mw_weigh_cover(run, cover);
}

/* Goes round the clusters from `first`, until all have been idle. */
static mw_status settle(mw_run *run, mw_cover *cover, settling *s, size_t first, bool adapts)
{
    for (size_t turn = first, n_idle = 0; n_idle < cover->n_clusters; turn++) {
        bool has_gained = false;
        MW_TRY(try_moves(run, cover, s, turn % cover->n_clusters, adapts, &has_gained));
        n_idle = has_gained ? 1 : n_idle + 1;
        MW_TRY(mw_poll(run));
    }
    return MW_OK;
}

mw_status mw_settle_cover(mw_run *run, mw_cover *cover)
{
    settling s;
    double before;
    MW_TRY(new_settling(run, cover, &s));
    do {
        before = cover->explained_ss;
        MW_TRY(settle(run, cover, &s, 0, true));
        MW_TRY(settle(run, cover, &s, 0, false));
    } while (explains_more(cover, before));
    return MW_OK;
}

/* A random object, with those that one source finds at least as like it as a random other one. The
 * nearest of a few such others makes small clusters as common as large ones. */
static mw_status regrow(mw_run *run, mw_cover *cover, mw_background *others, size_t cluster)
{
    const size_t n = cover->data->n_objects, centre = mw_random_below(&run->random, n);
    const size_t source = mw_random_below(&run->random, cover->data->n_sources);
    double *likeness, least = -INFINITY;
    MW_NEW_UNSET(run, likeness, n);
    mw_empty_cluster(cover, cluster);
    mw_flip_member(run, cover, centre, cluster);
    for (size_t j = 0; j < n; j++)
        likeness[j] = mw_links(cover, cluster)[source * cover->data->stride + j];
    for (size_t n_draws = (size_t)1 << mw_random_below(&run->random, 4); n_draws > 0; n_draws--)
        least = fmax(least, likeness[(centre + 1 + mw_random_below(&run->random, n - 1)) % n]);
    for (size_t j = 0; j < n; j++)
        if (j != centre && likeness[j] >= least)
            mw_flip_member(run, cover, j, cluster);
    mw_release(run, likeness);
    set_background(run, cover, cluster, true, others);
    climb(run, cover, others);
    return mw_weigh_cover(run, cover);
}

static bool is_unchanged(const mw_cover *a, const mw_cover *b)
{
    return memcmp(a->is_member, b->is_member,
                  a->data->stride * a->n_clusters * sizeof *a->is_member) == 0;
}

/* Tries a few fresh clusters in the place of each. */
static mw_status replace_clusters(mw_run *run, mw_cover *cover, mw_cover *trial, settling *s)
{
    for (size_t attempt = 0; attempt < SEEDS_PER_CLUSTER * cover->n_clusters; attempt++) {
        const size_t cluster = attempt % cover->n_clusters;
        mw_copy_cover(cover, trial);
        /* Two clusters may hold each other in place, so every other round frees a second. */
        const size_t second = attempt / cover->n_clusters % 2 == 1
                                  ? mw_random_below(&run->random, cover->n_clusters)
                                  : cluster;
        if (second != cluster) {
            mw_empty_cluster(trial, second);
            MW_TRY(mw_weigh_cover(run, trial));
        }
        MW_TRY(regrow(run, trial, &s->others, cluster));
        if (second != cluster)
            MW_TRY(regrow(run, trial, &s->others, second));
        if (!is_unchanged(cover, trial))
            MW_TRY(settle(run, trial, s, cluster + 1, true));
        if (explains_more(trial, cover->explained_ss))
            mw_copy_cover(trial, cover);
        if (mw_out_of_time(run))
            break;
    }
    return mw_settle_cover(run, cover);
}

mw_status mw_search_cover(mw_run *run, mw_cover *cover, mw_iteration *iteration)
{
    settling s;
    mw_cover trial;
    MW_TRY(new_settling(run, cover, &s));
    MW_TRY(mw_new_cover(run, cover->data, cover->n_clusters, &trial));
    for (size_t cluster = 0; cluster < cover->n_clusters; cluster++)
        MW_TRY(regrow(run, cover, &s.others, cluster));
    MW_TRY(settle(run, cover, &s, 0, true));
    for (int n_idle = 0; mw_keep_iterating(run, iteration);) {
        const double before = cover->explained_ss;
        MW_TRY(replace_clusters(run, cover, &trial, &s));
        MW_TRY(mw_record_loss(run, iteration,
                              fmax(1 - cover->explained_ss / cover->data->total_ss, 1e-12)));
        n_idle = explains_more(cover, before) ? 0 : n_idle + 1;
        iteration->converged = n_idle >= IDLE_ROUNDS;
    }
    return MW_OK;
}
