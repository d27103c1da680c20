#include "numeric/hull.h"

#include <math.h>
#include <stdlib.h>

static const double negligible_gain = 0.01;

typedef struct point {
    double complexity, loss;
    size_t model;
} point;

static int by_complexity_then_loss(const void *first, const void *second)
{
    const point *a = first, *b = second;
    if (a->complexity != b->complexity)
        return a->complexity < b->complexity ? -1 : 1;
    if (a->loss != b->loss)
        return a->loss < b->loss ? -1 : 1;
    return a->model < b->model ? -1 : 1;
}

static double gain(point from, point to)
{
    return (from.loss - to.loss) / (to.complexity - from.complexity);
}

/* Moves the hull of sorted points to the front, and returns its size. */
static size_t keep_lower_hull(point *points, size_t count)
{
    size_t size = 1;
    for (size_t i = 1; i < count; i++) {
        if (points[i].loss >= points[size - 1].loss)
            continue;
        while (size >= 2 &&
               gain(points[size - 2], points[size - 1]) <= gain(points[size - 1], points[i]))
            size--;
        points[size++] = points[i];
    }
    return size;
}

/* NaN for the most complex model tried, of whose sequel nothing is known. */
static double gain_after(const point *hull, size_t size, size_t at, double greatest_complexity)
{
    if (at + 1 < size)
        return gain(hull[at], hull[at + 1]);
    if (hull[at].loss == 0.0)
        return 0.0;
    if (hull[at].complexity == greatest_complexity)
        return NAN;
    return negligible_gain * hull[at].loss / (hull[at].complexity - hull[at - 1].complexity);
}

mw_status mw_select_by_hull(mw_run *run, const double *complexity, const double *loss, size_t count,
                            mw_hull *hull)
{
    point *points;
    MW_NEW(run, hull->on_hull, count);
    MW_NEW(run, hull->scree_ratio, count);
    MW_NEW(run, points, count);
    for (size_t i = 0; i < count; i++) {
        points[i] = (point){complexity[i], loss[i], i};
        hull->scree_ratio[i] = NAN;
    }
    qsort(points, count, sizeof *points, by_complexity_then_loss);
    const double greatest_complexity = points[count - 1].complexity;
    const size_t size = keep_lower_hull(points, count);

    double sharpest = 0.0;
    hull->chosen = points[size - 1].model;
    hull->on_hull[points[0].model] = 1;
    for (size_t i = 1; i < size; i++) {
        const double ratio =
            gain(points[i - 1], points[i]) / gain_after(points, size, i, greatest_complexity);
        hull->on_hull[points[i].model] = 1;
        if (isfinite(ratio))
            hull->scree_ratio[points[i].model] = ratio;
        if (ratio > sharpest) {
            sharpest = ratio;
            hull->chosen = points[i].model;
        }
    }
    hull->has_elbow = sharpest > 0.0;
    mw_release(run, points);
    return MW_OK;
}
