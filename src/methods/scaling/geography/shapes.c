/* From well-known text to outlines that a page can hold: projected, wound and put on a grid. */
#include "core/result.h"
#include "methods/scaling/geography/geography.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FINEST_GRID = 4096, MOST_VERTICES = 50000 };

/* Projected coordinates within this bound are pixels, which run downwards, and not metres. */
static const double SCREEN = 10000;

typedef struct point {
    double x, y;
} point;

typedef struct ring {
    size_t begin, end;
    int32_t place;
    bool is_hole, leads; /* the latter: it is its feature's first */
} ring;

typedef struct outlines {
    point *points;
    ring *rings;
    size_t n_points, n_rings;
} outlines;

typedef struct box {
    point low, high;
} box;

/* A list of positions, from just after its bracket. A third coordinate is passed over. */
static bool read_ring(const char **text, outlines *all)
{
    for (;;) {
        char *middle, *end;
        const point own = {strtod(*text, &middle), 0};
        const double y = strtod(middle, &end);
        if (middle == *text || end == middle || !isfinite(own.x) || !isfinite(y))
            return false;
        all->points[all->n_points++] = (point){own.x, y};
        *text = end + strcspn(end, ",)");
        if (**text != ',')
            return **text == ')';
        ++*text;
    }
}

static bool read_geometry(const char *text, int32_t place, outlines *all)
{
    const size_t first = all->n_rings;
    size_t n_opened = 0;
    for (text = strchr(text, '('); text; text = strchr(text, '(')) {
        text += 1 + strspn(text + 1, " ");
        n_opened++;
        if (*text == '(' || *text == ')')
            continue;
        ring *own = &all->rings[all->n_rings++];
        *own = (ring){all->n_points, .place = place, .leads = own == &all->rings[first]};
        own->is_hole = n_opened == 1 && !own->leads;
        if (!read_ring(&text, all))
            return false;
        own->end = all->n_points;
        n_opened = 0;
    }
    return true;
}

static mw_status read_outlines(mw_run *run, const mw_geography *geography, outlines *all)
{
    const mw_column *geometry = geography->geometry;
    const size_t n_features = geography->map->table.n_rows;
    size_t n_brackets = 0, n_commas = 0;
    for (size_t row = 0; row < n_features; row++)
        for (const char *at = geography->is_drawn[row] ? geometry->levels.text[geometry->codes[row]]
                                                       : "";
             *at; at++) {
            n_brackets += *at == '(';
            n_commas += *at == ',';
        }
    MW_NEW(run, all->points, n_brackets + n_commas);
    MW_NEW(run, all->rings, n_brackets);
    for (size_t row = 0; row < n_features; row++)
        if (geography->is_drawn[row] &&
            !read_geometry(geometry->levels.text[geometry->codes[row]], geography->place[row], all))
            return mw_fail_at_cell(run, geography->map, geometry, row,
                                   "is no point or polygon in well-known text. Correct it");
    return MW_OK;
}

/* Around the places that matched, with `shift` added to rings that start west of Greenwich. */
static box find_box(const outlines *all, double shift)
{
    box found = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (const ring *own = all->rings; own < all->rings + all->n_rings; own++)
        for (size_t at = own->begin; at < own->end && own->place >= 0; at++) {
            const point p = {all->points[at].x + (all->points[own->begin].x < 0 ? shift : 0),
                             all->points[at].y};
            found.low = (point){fmin(found.low.x, p.x), fmin(found.low.y, p.y)};
            found.high = (point){fmax(found.high.x, p.x), fmax(found.high.y, p.y)};
        }
    return found;
}

/* Equirectangular, true to scale at the middle latitude, and cut at the date line unless that
 * would split the places. */
static void project_degrees(const outlines *all)
{
    for (const ring *own = all->rings; own < all->rings + all->n_rings; own++)
        for (point *p = all->points + own->begin + 1; p < all->points + own->end; p++)
            if (fabs(p->x - p[-1].x) > 350 && fabs(p->y) < 89)
                p->x += p->x < p[-1].x ? 360 : -360;
    const box plain = find_box(all, 0), shifted = find_box(all, 360);
    const double shift =
        shifted.high.x - shifted.low.x < 0.8 * (plain.high.x - plain.low.x) ? 360 : 0;
    const double squeeze = cos((plain.low.y + plain.high.y) / 2 * M_PI / 180);
    for (const ring *own = all->rings; own < all->rings + all->n_rings; own++) {
        const double own_shift = all->points[own->begin].x < 0 ? shift : 0;
        for (point *p = all->points + own->begin; p < all->points + own->end; p++)
            p->x = (p->x + own_shift) * squeeze;
    }
}

/* Leaves y pointing north. Returns whether the coordinates were degrees. */
static bool project(const outlines *all)
{
    const box span = find_box(all, 0);
    const double reach_x = fmax(-span.low.x, span.high.x), reach_y = fmax(-span.low.y, span.high.y);
    const bool is_degrees = reach_x <= 360.1 && reach_y <= 90.1;
    if (is_degrees)
        project_degrees(all);
    else if (fmax(reach_x, reach_y) < SCREEN)
        for (size_t at = 0; at < all->n_points; at++)
            all->points[at].y = -all->points[at].y;
    return is_degrees;
}

typedef struct drawing {
    point origin;
    double side, step; /* of the box around the places, and of the grid */
    size_t count;
    int32_t *place, *ring;
    point *points;
} drawing;

static double twice_area(const point *points, size_t count)
{
    double sum = 0;
    for (size_t at = 0, before = count - 1; at < count; before = at++)
        sum += points[before].x * points[at].y - points[at].x * points[before].y;
    return sum;
}

static bool is_near_places(const drawing *page, point p)
{
    return fmax(fabs(p.x - page->origin.x - page->side / 2),
                fabs(p.y - page->origin.y - page->side / 2)) <= page->side;
}

/* Neighbours' borders stay together, since they snap to the same points. A place that shrinks to
 * nothing keeps one vertex. Holes run clockwise, and other rings the other way. */
static void snap_ring(const outlines *all, const ring *own, bool is_needed, drawing *page)
{
    point *points = page->points + page->count;
    size_t count = 0;
    bool is_near = false;
    for (const point *p = all->points + own->begin; p < all->points + own->end; p++) {
        const point snapped = {round((p->x - page->origin.x) / page->step) + 0.0,
                               round((p->y - page->origin.y) / page->step) + 0.0};
        is_near |= is_near_places(page, *p);
        if (count == 0 || snapped.x != points[count - 1].x || snapped.y != points[count - 1].y)
            points[count++] = snapped;
    }
    const double area = twice_area(points, count);
    if (area == 0 || !is_near)
        count = is_needed;
    for (size_t at = 0; at < count / 2 && (area < 0) != own->is_hole; at++) {
        const point first = points[at];
        points[at] = points[count - 1 - at];
        points[count - 1 - at] = first;
    }
    for (; count > 0; count--, page->count++) {
        page->place[page->count] = own->place;
        page->ring[page->count] = (int32_t)(own - all->rings);
    }
}

static void snap_outlines(const outlines *all, drawing *page)
{
    size_t feature_start = 0;
    page->count = 0;
    for (const ring *own = all->rings; own < all->rings + all->n_rings; own++) {
        const bool is_last = own + 1 == all->rings + all->n_rings || own[1].leads;
        feature_start = own->leads ? page->count : feature_start;
        snap_ring(all, own, is_last && own->place >= 0 && page->count == feature_start, page);
    }
}

static mw_status add_shapes(mw_run *run, const mw_geography *geography, const outlines *all)
{
    const box span = find_box(all, 0);
    const double side = fmax(span.high.x - span.low.x, span.high.y - span.low.y);
    drawing page = {span.low, side > 0 ? side : 1};
    MW_NEW(run, page.place, all->n_points);
    MW_NEW(run, page.ring, all->n_points);
    MW_NEW(run, page.points, all->n_points);
    for (int grid = FINEST_GRID; grid == FINEST_GRID || page.count > MOST_VERTICES;
         grid = grid * 3 / 4) {
        if (grid == 0)
            return mw_fail(run, MW_BAD_DATA, "%s has more than %d features to draw. Merge some",
                           mw_source_name(geography->map), MOST_VERTICES);
        page.step = page.side / grid;
        snap_outlines(all, &page);
        MW_TRY(mw_poll(run));
    }
    MW_TRY(mw_begin_table(run, "shapes", page.count));
    MW_TRY(mw_add_text_column(run, "label", page.place, geography->places));
    MW_TRY(mw_add_integer_column(run, "ring", page.ring, 1));
    MW_TRY(mw_add_column(run, "x", &page.points->x, 2));
    return mw_add_column(run, "y", &page.points->y, 2);
}

mw_status mw_add_geography(mw_run *run, const mw_geography *geography, mw_labels tables,
                           const char *columns, const char *caption)
{
    outlines all = {0};
    MW_TRY(read_outlines(run, geography, &all));
    const bool is_degrees = project(&all);
    MW_TRY(add_shapes(run, geography, &all));
    const char **names, *rows;
    MW_NEW(run, names, tables.count + 1);
    memcpy((void *)names, (const void *)tables.text, tables.count * sizeof *names);
    names[tables.count] = "shapes";
    MW_TRY(mw_format(run, &rows, "%d", MOST_VERTICES));
    return mw_add_view(run, &(mw_view){.kind = "geography",
                                       .title = "On the map",
                                       .caption = caption,
                                       .tables = {tables.count + 1, names},
                                       .settings = MW_SETTINGS(
                                           {"columns", .text = columns}, {"rows", .text = rows},
                                           {"flippable", .text = is_degrees ? NULL : "true"})});
}
