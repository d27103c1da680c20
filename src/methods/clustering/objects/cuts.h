/* What `cosa` and `distributions` do with a tree: cut it for each K, choose the cut with the widest
 * gap in height, cut the bootstrap's trees alike, and report. */
#pragma once

#include "methods/clustering/objects/traits.h"
#include "methods/clustering/partition/profiles.h"
#include "methods/clustering/tree/output.h"

#define MW_CUT_OUTPUTS                                                                             \
    {"clusters", "Each object's cluster and, with --bootstrap, how reliably it stays there"},      \
        {"classes", "Each cluster's size and share of the objects"},                               \
        {"selection", "With a range of --k: the gap in the tree's heights at each size"},          \
        MW_TREE_OUTPUTS, MW_STABILITY_OUTPUTS, MW_PROFILE_OUTPUTS

typedef struct mw_cuts {
    mw_tree tree;
    mw_stability stability; /* holds the partitions, and the choice among them */
} mw_cuts;

static inline const mw_partition *mw_chosen_cut(const mw_cuts *cuts)
{
    return &cuts->stability.partitions[cuts->stability.chosen];
}

/* Sizes above `most` are dropped with a warning, or fail if no other is left. `limited_by` is what
 * there are only `most` of, in the plural. */
mw_status mw_choose_cut(mw_run *run, mw_sizes sizes, size_t most, const char *limited_by,
                        mw_cuts *cuts);

/* The objects of a replicate whose multiplier is above 0. */
typedef struct mw_drawn {
    size_t count;
    int32_t *object;
    double *mass;
} mw_drawn;

mw_status mw_list_drawn(mw_run *run, const double *multipliers, size_t n_objects, mw_drawn *drawn);

/* Fills a replicate's partitions, with `most` clusters at most, from a tree of the drawn objects.
 */
mw_status mw_cut_replicate(mw_run *run, const mw_cuts *cuts, const mw_drawn *drawn,
                           const mw_tree *tree, size_t most, mw_partition *partitions);

/* The first finding and the tree, and last the table `clusters`, to which columns may be added. */
mw_status mw_report_cut(mw_run *run, const mw_cuts *cuts, const mw_mode *objects,
                        const char *height_title);

/* The choice of size, the stability and the profiles. */
mw_status mw_validate_cut(mw_run *run, const mw_cuts *cuts, const mw_traits *traits);
