#include "methods/simulation/scratch/scene.h"

#include "core/result.h"

/* The stretch is so many grains long, unless that makes more simplices than a page can draw. */
static const double STRETCH = 4, MOST_SIMPLICES = 6000;

static void add_grain(const mw_grain *grain, mw_piece_kind kind, double depth, mw_scene *scene)
{
    for (size_t l = 0; l < grain->count; l++)
        if (grain->simplices[l].volume > 0)
            scene->pieces[scene->count++] = (mw_piece){
                mw_shift_tetrahedron(grain->simplices[l].shape, (mw_xyz){0, 0, -depth}), kind};
}

/* Presses what juts out of the stretch into its ends. False if nothing lies within. */
static bool trim(mw_tetrahedron *shape, double from, double to)
{
    for (mw_xyz *corner = shape->corner; corner < shape->corner + 4; corner++)
        corner->x = fmin(fmax(corner->x, from), to);
    const mw_box box = mw_tetrahedron_box(shape);
    return box.low.x < box.high.x;
}

mw_status mw_make_scene(mw_run *run, const mw_scratch_options *settings, const mw_grain *grain,
                        const mw_workpiece *workpiece, const mw_scratch_course *course,
                        mw_scene *scene)
{
    const double length = workpiece->size.x, depth = settings->total_depth * MW_MM_PER_MICRON;
    const double stop = mw_scratch_revolutions(settings) * length;
    const double stretch =
        fmin(STRETCH * settings->grain_size, MOST_SIMPLICES / (double)workpiece->count * length);
    const size_t room = 2 * grain->count + 2 * (size_t)MOST_SIMPLICES;
    *scene = (mw_scene){0};
    MW_NEW(run, scene->pieces, room);
    add_grain(grain, MW_NEW_GRAIN, depth, scene);
    add_grain(&course->worn, MW_WORN_GRAIN, depth, scene);
    for (size_t j = 0; j < workpiece->count && scene->count < room; j++) {
        if (course->is_removed[j])
            continue;
        mw_tetrahedron shape = mw_shape_of(workpiece->points, workpiece->simplices[j]);
        const double n_laps = rint((stop - shape.corner[0].x) / length);
        shape = mw_shift_tetrahedron(shape, (mw_xyz){n_laps * length - stop, 0, 0});
        if (trim(&shape, -0.9 * stretch, 0.1 * stretch))
            scene->pieces[scene->count++] =
                (mw_piece){shape, workpiece->is_aggregate[j] ? MW_AGGREGATE : MW_STONE};
    }
    return MW_OK;
}

mw_status mw_report_scene(mw_run *run, mw_scene scene)
{
    int32_t *kinds;
    MW_NEW_UNSET(run, kinds, scene.count);
    for (size_t i = 0; i < scene.count; i++)
        kinds[i] = (int32_t)scene.pieces[i].kind;
    MW_TRY(mw_begin_table(run, "scene", scene.count));
    MW_TRY(mw_add_text_column(run, "part", kinds,
                              MW_LABELS_OF("new grain", "worn grain", "workpiece", "aggregate")));
    const double *coordinates = (const double *)scene.pieces;
    for (int k = 0; k < 12; k++) {
        const char name[] = {"xyz"[k % 3], (char)('1' + k / 3), '\0'};
        MW_TRY(mw_add_column(run, name, coordinates + k, sizeof(mw_piece) / sizeof(double)));
    }
    return mw_add_view(
        run, &(mw_view){.kind = "groove",
                        .title = "Grain and groove",
                        .caption = "The grain at the end of its track, in true proportions. The "
                                   "groove is rough because whole tetrahedra break out.",
                        .tables = MW_LABELS_OF("scene"),
                        .settings = MW_SETTINGS({"rows", .text = "50000"})});
}
