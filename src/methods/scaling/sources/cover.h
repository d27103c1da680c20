/* The overlapping clusters of INDCLUS, and the search for them. Similarities are the negated
 * dissimilarities less their source's mean, which takes the additive constants out of the fit. */
#pragma once

#include "core/starts.h"
#include "methods/scaling/sources/sources.h"

enum { MW_OBJECTS_AT_ONCE = 8 };

typedef struct mw_similarities {
    size_t n_objects, n_sources;
    size_t stride; /* of every row of objects, here and in a cover: a multiple of that */
    double n_pairs, total_ss;
    double *means;    /* of each source's dissimilarities */
    double *stack;    /* [from][source][to], 0 on the diagonal; or NULL, to be made from `scores` */
    mw_matrix scores; /* a row for each source */
} mw_similarities;

/* Reuses the memory of `similarities` if it has any. `total_ss` gets each source's. */
mw_status mw_form_similarities(mw_run *run, const mw_sources *sources,
                               mw_similarities *similarities, double *total_ss);

typedef struct mw_cover {
    const mw_similarities *data;
    size_t n_clusters;
    double *is_member; /* [cluster][object]: 0 or 1 */
    mw_matrix shared;  /* how many members each two clusters share */
    mw_matrix sums;    /* [cluster][source]: the similarities of its pairs, summed */
    double *links;     /* [cluster][source][object]: its similarities to the members, summed */
    /* Set by mw_weigh_cover. */
    mw_matrix gram, cross, weights; /* the last two have a row for each source */
    double explained_ss;
} mw_cover;

static inline double mw_pairs_among(double n_members)
{
    return n_members * (n_members - 1) / 2;
}

static inline bool mw_is_member(const mw_cover *cover, size_t object, size_t cluster)
{
    return cover->is_member[cluster * cover->data->stride + object] != 0;
}

static inline double *mw_links(const mw_cover *cover, size_t cluster)
{
    return cover->links + cluster * cover->data->stride * cover->data->n_sources;
}

/* Its clusters are empty. */
mw_status mw_new_cover(mw_run *run, const mw_similarities *data, size_t n_clusters,
                       mw_cover *cover);
void mw_copy_cover(const mw_cover *from, mw_cover *to);
void mw_empty_cluster(const mw_cover *cover, size_t cluster);

/* Adds the object to the cluster, or takes it out. */
void mw_flip_member(const mw_run *run, const mw_cover *cover, size_t object, size_t cluster);

/* The non-negative weights that suit the clusters. */
mw_status mw_weigh_cover(mw_run *run, mw_cover *cover);

/* Moves single objects until no move helps. The cover must be weighed, and stays so. */
mw_status mw_settle_cover(mw_run *run, mw_cover *cover);

/* From empty clusters: grows them one by one, and then replaces each by fresh ones while that
 * helps. The loss is the share of the sum of squares that is left. */
mw_status mw_search_cover(mw_run *run, mw_cover *cover, mw_iteration *iteration);
