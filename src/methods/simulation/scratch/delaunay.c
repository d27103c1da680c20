#include "methods/simulation/scratch/delaunay.h"

#include <libqhull_r/qhull_ra.h>
#include <string.h>

/* Relative to the product of a simplex's extents. */
static const double FLAT_VOLUME = 1e-12;

static bool is_flat(mw_tetrahedron shape)
{
    const mw_box box = mw_tetrahedron_box(&shape);
    const mw_xyz extent = mw_xyz_minus(box.high, box.low);
    return mw_tetrahedron_volume(&shape) <= FLAT_VOLUME * extent.x * extent.y * extent.z;
}

/* False if there is no room for them. */
static bool gather_simplices(qhT *qh, const mw_xyz *points, size_t room, mw_simplex *simplices,
                             size_t *count)
{
    *count = 0;
    for (const facetT *facet = qh->facet_list; facet->next; facet = facet->next) {
        if (facet->upperdelaunay)
            continue;
        mw_simplex simplex;
        for (int c = 0; c < 4; c++)
            simplex.corner[c] = qh_pointid(qh, SETelemt_(facet->vertices, c, vertexT)->point);
        if (is_flat(mw_shape_of(points, simplex)))
            continue;
        if (*count == room)
            return false;
        simplices[(*count)++] = simplex;
    }
    return true;
}

mw_status mw_tessellate(mw_run *run, const mw_xyz *points, size_t n_points, mw_simplex *simplices,
                        size_t *n_simplices)
{
    /* Qhull joggles a copy of the points, which settles those on a face. The simplices that it
     * then finds within that face are flat. */
    char command[] = "qhull d Qbb QJ Pp", complaint[200] = "";
    qhT *qh;
    MW_NEW(run, qh, 1);
    FILE *messages = fmemopen(complaint, sizeof complaint - 1, "w");
    if (!messages)
        return mw_fail(run, MW_NO_MEMORY, "out of memory before a tessellation");
    qh_zero(qh, messages);
    const int error =
        qh_new_qhull(qh, 3, (int)n_points, (coordT *)points, False, command, NULL, messages);
    const bool is_done =
        error == qh_ERRnone &&
        gather_simplices(qh, points, mw_room_for_simplices(n_points), simplices, n_simplices);
    int n_long_left, bytes_left;
    qh_freeqhull(qh, !qh_ALL);
    qh_memfreeshort(qh, &n_long_left, &bytes_left);
    fclose(messages);
    mw_release(run, qh);
    if (error == qh_ERRmem)
        return mw_fail(run, MW_NO_MEMORY, "out of memory in a tessellation");
    if (!is_done)
        return mw_fail(run, MW_BAD_USAGE,
                       "%zu points could not be tessellated. Try another --spacing or --seed. %.*s",
                       n_points, (int)strcspn(complaint, "\n"), complaint);
    return MW_OK;
}
