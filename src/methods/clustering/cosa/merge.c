/* Every merge changes a cluster's weights, and so all its links. Two things keep that from taking
 * cubic time. A large cluster keeps its summed dissimilarities to every object, cell by cell, which
 * no weight enters. And the mean of the larger of two dissimilarities is at least the larger of
 * their means, which those sums give: only a link that could be the least is worked out in full. */
#include "methods/clustering/cosa/merge.h"

#include "core/parallel.h"
#include "numeric/linalg.h"

#include <math.h>
#include <string.h>

enum { END = MW_MISSING_CODE };

/* A cluster has the number of its first member. */
typedef struct cluster {
    size_t size; /* 0 once it is part of another */
    int32_t last;
    double mass, pair_mass;
    double *within;     /* summed over its pairs, for each cell */
    double *to_objects; /* of a large one: summed over its members, for each object and cell */
    double floor;       /* no link in its row is lower */
} cluster;

typedef struct forest {
    const mw_cosa_panel *panel;
    const mw_cosa_settings *settings;
    mw_subspace *subspaces;
    cluster *clusters;
    int32_t *next; /* member of the same cluster */
    /* n by n. A link stands in the row of the newer cluster, and is infinite in the other. */
    double *links;
    bool *is_bound;
    size_t newest;
} forest;

static size_t larger_of(const forest *job, size_t g, size_t h)
{
    return job->clusters[g].size >= job->clusters[h].size ? g : h;
}

/* Adds the dissimilarities between the members of two clusters, cell by cell. */
static void add_between(const mw_run *run, const forest *job, size_t g, size_t h, double *sums)
{
    const mw_cosa_panel *panel = job->panel;
    const size_t larger = larger_of(job, g, h);
    const double *to_objects = job->clusters[larger].to_objects;
    for (int32_t t = (int32_t)(g + h - larger); t != END; t = job->next[t]) {
        if (to_objects) {
            mw_add_multiple(panel->mass[t], to_objects + t * panel->n_cells, sums, panel->n_cells);
            continue;
        }
        for (int32_t s = (int32_t)larger; s != END; s = job->next[s])
            MW_DISPATCH(run, mw_add_dissimilarities)
        (panel, s, t, panel->mass[s] * panel->mass[t], sums);
    }
}

/* Object s's part of the paper's equation 2, as a member of g. */
static double share_of_link(const mw_run *run, const forest *job, size_t s, size_t g, size_t h)
{
    const double *mass = job->panel->mass;
    double sum = 0;
    for (int32_t t = (int32_t)h; t != END; t = job->next[t])
        sum += mass[t] * mw_larger_dissimilarity(run, job->panel, s, t, &job->subspaces[g],
                                                 &job->subspaces[h]);
    return mass[s] * sum / (job->clusters[g].mass * job->clusters[h].mass);
}

/* Two clusters, for a parallel loop. */
typedef struct couple {
    const forest *job;
    size_t g, h;
} couple;

/* Over the members of g, by their places in its list. */
static mw_status add_shares(mw_run *run, void *argument, size_t begin, size_t end, double *link)
{
    const couple *pair = argument;
    for (size_t place = 0, s = pair->g; place < end; place++, s = pair->job->next[s])
        if (place >= begin)
            *link += share_of_link(run, pair->job, s, pair->g, pair->h);
    return MW_OK;
}

static mw_status work_out_link(mw_run *run, const forest *job, size_t larger, size_t smaller,
                               double *link)
{
    const size_t block = 1 + mw_pairs_per_block(job->panel) / 4 / job->clusters[smaller].size;
    return mw_parallel_sum(run, job->clusters[larger].size, block, add_shares,
                           &(couple){job, larger, smaller}, 1, link);
}

/* `sums` is room for the cells. */
static void set_link(const mw_run *run, const forest *job, size_t g, size_t h, double *sums)
{
    const size_t n_cells = job->panel->n_cells, at = g * job->panel->n_objects + h;
    const cluster *a = &job->clusters[g], *b = &job->clusters[h];
    const mw_subspace *first = &job->subspaces[g], *second = &job->subspaces[h];
    const bool by_distance = job->settings->linkage == MW_COSA_MAX_DISTANCE;
    const double mass = a->mass * b->mass;
    job->is_bound[at] = by_distance && (a->to_objects || b->to_objects);
    if (by_distance && !job->is_bound[at]) {
        job->links[at] = 0;
        for (int32_t s = (int32_t)g; s != END; s = job->next[s])
            job->links[at] += share_of_link(run, job, s, g, h);
        return;
    }
    memset(sums, 0, n_cells * sizeof *sums);
    add_between(run, job, g, h, sums);
    job->links[at] =
        by_distance
            ? fmax(mw_dot(first->of_cells, sums, n_cells) / mass + first->penalty,
                   mw_dot(second->of_cells, sums, n_cells) / mass + second->penalty)
            : mw_loss_at_larger_weights(job->panel, job->settings, sums, mass, first, second);
}

static mw_status link_newest(mw_run *run, void *argument, size_t begin, size_t end)
{
    const forest *job = argument;
    double *sums;
    MW_NEW_UNSET(run, sums, job->panel->n_cells);
    for (size_t h = begin; h < end; h++)
        if (h != job->newest && job->clusters[h].size > 0)
            set_link(run, job, job->newest, h, sums);
    return MW_OK;
}

/* Links cluster g to those among the first `count`. */
static mw_status fill_row(mw_run *run, forest *job, size_t g, size_t count)
{
    const size_t n = job->panel->n_objects;
    const size_t pairs_per_link = job->clusters[g].to_objects ? 1 : job->clusters[g].size;
    for (size_t h = 0; h < n; h++)
        job->links[g * n + h] = INFINITY;
    job->newest = g;
    job->clusters[g].floor = -INFINITY;
    return mw_parallel_for(run, count, 1 + mw_pairs_per_block(job->panel) / pairs_per_link,
                           link_newest, job);
}

static mw_status add_members(mw_run *run, void *argument, size_t begin, size_t end)
{
    const couple *pair = argument;
    const mw_cosa_panel *panel = pair->job->panel;
    for (size_t t = begin; t < end; t++) {
        double *sums = pair->job->clusters[pair->g].to_objects + t * panel->n_cells;
        if (pair->g == pair->h)
            memset(sums, 0, panel->n_cells * sizeof *sums);
        for (int32_t s = (int32_t)pair->h; s != END; s = pair->job->next[s])
            MW_DISPATCH(run, mw_add_dissimilarities)(panel, s, t, panel->mass[s], sums);
    }
    return MW_OK;
}

/* Adds the members of h to the sums of g; those of g itself start them. */
static mw_status add_to_objects(mw_run *run, const forest *job, size_t g, size_t h)
{
    const mw_cosa_panel *panel = job->panel;
    const cluster *added = &job->clusters[h];
    if (g == h || !added->to_objects)
        return mw_parallel_for(run, panel->n_objects, 1 + mw_pairs_per_block(panel) / added->size,
                               add_members, &(couple){job, g, h});
    for (size_t i = 0; i < panel->n_objects * panel->n_cells; i++)
        job->clusters[g].to_objects[i] += added->to_objects[i];
    mw_release(run, added->to_objects);
    return MW_OK;
}

/* Moves cluster h into g, which is no smaller. At most the root of n clusters count as large. */
static mw_status unite(mw_run *run, const forest *job, size_t g, size_t h)
{
    const size_t n = job->panel->n_objects, n_cells = job->panel->n_cells;
    cluster *kept = &job->clusters[g], *gone = &job->clusters[h];
    const size_t size = kept->size + gone->size;
    mw_add_multiple(1, gone->within, kept->within, n_cells);
    add_between(run, job, g, h, kept->within);
    if (!kept->to_objects && size * size >= n) {
        MW_NEW_UNSET(run, kept->to_objects, n * n_cells);
        MW_TRY(add_to_objects(run, job, g, g));
    }
    if (kept->to_objects)
        MW_TRY(add_to_objects(run, job, g, h));
    kept->pair_mass += gone->pair_mass + kept->mass * gone->mass;
    kept->mass += gone->mass;
    kept->size = size;
    job->next[kept->last] = (int32_t)h;
    kept->last = gone->last;
    *gone = (cluster){.floor = INFINITY};
    mw_fit_subspace(job->panel, job->settings, kept->within, kept->pair_mass, &job->subspaces[g]);
    return MW_OK;
}

static mw_status find_closest(mw_run *run, const forest *job, mw_join *join)
{
    const size_t n = job->panel->n_objects;
    for (;;) {
        size_t g = 0, h = 0;
        for (size_t other = 1; other < n; other++)
            g = job->clusters[other].floor < job->clusters[g].floor ? other : g;
        double *row = job->links + g * n, least = INFINITY;
        for (size_t other = 0; other < n; other++)
            if (row[other] < least) {
                least = row[other];
                h = other;
            }
        const size_t larger = larger_of(job, g, h);
        if (least > job->clusters[g].floor) {
            job->clusters[g].floor = least;
        } else if (!isfinite(least)) {
            return mw_fail(run, MW_BAD_DATA, "the dissimilarities overflow. Use --scale variable");
        } else if (job->is_bound[g * n + h]) {
            MW_TRY(work_out_link(run, job, larger, g + h - larger, &row[h]));
            job->is_bound[g * n + h] = false;
        } else {
            *join = (mw_join){(int32_t)larger, (int32_t)(g + h - larger), least};
            return MW_OK;
        }
        MW_TRY(mw_poll(run));
    }
}

static mw_status plant(mw_run *run, forest *job)
{
    const size_t n = job->panel->n_objects, n_cells = job->panel->n_cells;
    double *within;
    MW_NEW(run, job->clusters, n);
    MW_NEW(run, job->next, n);
    MW_NEW(run, job->links, n * n);
    MW_NEW(run, job->is_bound, n * n);
    MW_NEW(run, within, n * n_cells);
    for (size_t s = 0; s < n; s++) {
        job->clusters[s] =
            (cluster){1, (int32_t)s, job->panel->mass[s], .within = within + s * n_cells};
        job->next[s] = END;
    }
    return MW_OK;
}

mw_status mw_grow_cosa_tree(mw_run *run, const mw_cosa_panel *panel,
                            const mw_cosa_settings *settings, const mw_cosa_beginning *beginning,
                            mw_tree *tree)
{
    const size_t n = panel->n_objects, n_given = n - beginning->n_subclusters;
    forest job = {panel, settings, beginning->subspaces};
    mw_join *joins;
    MW_NEW(run, joins, n);
    const size_t mark = mw_mark(run);
    MW_TRY(plant(run, &job));
    for (size_t s = 0, m = 0; s < n; s++)
        if ((size_t)beginning->leader[s] != s) {
            joins[m++] = (mw_join){beginning->leader[s], (int32_t)s};
            MW_TRY(unite(run, &job, beginning->leader[s], s));
        }
    for (size_t g = 0; g < n; g++)
        if (job.clusters[g].size > 0)
            MW_TRY(fill_row(run, &job, g, g));
    for (size_t m = n_given; m + 1 < n; m++) {
        MW_TRY(find_closest(run, &job, &joins[m]));
        const size_t g = joins[m].a, h = joins[m].b;
        MW_TRY(unite(run, &job, g, h));
        for (size_t other = 0; other < n; other++)
            job.links[other * n + g] = job.links[other * n + h] = INFINITY;
        MW_TRY(fill_row(run, &job, g, n));
    }
    /* Subclusters have no heights of their own, and should open no gap below the first merge. */
    for (size_t m = 0; m < n_given; m++)
        joins[m].height = joins[n_given].height;
    mw_rewind(run, mark);
    return mw_tree_of_joins(run, n, joins, tree);
}
