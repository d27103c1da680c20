#include "methods/simulation/scratch/process.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static mw_tetrahedron draw_tetrahedron(mw_random *random)
{
    mw_tetrahedron shape;
    for (int c = 0; c < 4; c++)
        shape.corner[c] = (mw_xyz){mw_random_uniform(random), mw_random_uniform(random),
                                   mw_random_uniform(random)};
    return shape;
}

static double swept_between(const mw_tetrahedron *moving, double from, double to, double descent,
                            const mw_tetrahedron *fixed)
{
    const mw_tetrahedron start = mw_shift_tetrahedron(*moving, (mw_xyz){from, 0, -descent});
    return mw_swept_intersection(&start, to - from, fixed);
}

static mw_status check_contacts(mw_run *run, void *unused)
{
    (void)unused;
    const double gap = 1e-4;
    mw_random random = mw_random_from_seed(1);
    for (int trial = 0; trial < 500; trial++) {
        mw_tetrahedron moving = draw_tetrahedron(&random);
        const mw_tetrahedron fixed = draw_tetrahedron(&random);
        moving = mw_shift_tetrahedron(
            moving,
            (mw_xyz){0, mw_tetrahedron_centre(&fixed).y - mw_tetrahedron_centre(&moving).y, 0});
        mw_shadow shadows[2];
        mw_cast_shadow(&moving, &shadows[0]);
        mw_cast_shadow(&fixed, &shadows[1]);
        const mw_descent descent =
            MW_DISPATCH(run, mw_overlapping_descent)(&shadows[0], &shadows[1]);
        assert_true(swept_between(&moving, -2, 2, descent.enter - gap, &fixed) == 0);
        assert_true(swept_between(&moving, -2, 2, descent.enter + gap, &fixed) > 0);
        assert_true(swept_between(&moving, -2, 2, descent.leave - gap, &fixed) > 0);
        assert_true(swept_between(&moving, -2, 2, descent.leave + gap, &fixed) == 0);

        moving =
            mw_shift_tetrahedron(moving, (mw_xyz){0, 0, -(3 * descent.enter + descent.leave) / 4});
        const double contact = MW_DISPATCH(run, mw_distance_to_contact)(&moving, &fixed);
        assert_true(swept_between(&moving, -2, contact - gap, 0, &fixed) == 0);
        assert_true(swept_between(&moving, -2, contact + gap, 0, &fixed) > 0);
    }
    return MW_OK;
}

static mw_status check_grain_volumes(mw_run *run, void *unused)
{
    (void)unused;
    static const double truncations[] = {0, 1e-9, 0.3, 0.7, 1 - 1e-9, 1};
    mw_scratch_options settings = mw_scratch_defaults();
    settings.random_orientation = true;
    for (uint64_t seed = 0; seed < 30; seed++) {
        const double cut = settings.truncation = truncations[seed % MW_COUNT(truncations)];
        settings.grain_points = 1 + (int)seed;
        mw_grain grain;
        MW_TRY(mw_make_grain(run, &settings, mw_random_from_seed(seed), &grain));
        const double cube = pow(settings.grain_size, 3);
        assert_true(fabs(mw_grain_volume(&grain) / cube - (1 - cut * cut * cut / 6)) < 1e-8);
        assert_true(mw_grain_tip(&grain) == 0);
    }
    return MW_OK;
}

/* Without the shear, the queue or any sweep: the grain is set down at many places on its helix. */
static bool is_met_at_a_pose(const mw_scratch_options *settings, const mw_grain *grain,
                             double length, mw_tetrahedron shape)
{
    const double step = settings->grain_size / 40,
                 track = mw_scratch_revolutions(settings) * length;
    const mw_box box = mw_tetrahedron_box(&shape);
    for (int lap = (int)mw_scratch_revolutions(settings); lap >= 0; lap--)
        for (int i = 0; i * step < box.high.x - box.low.x + 2 * settings->grain_size; i++) {
            const double x = box.low.x + i * step, distance = lap * length + x;
            const double descent = distance / length * settings->depth * MW_MM_PER_MICRON;
            const mw_tetrahedron seen = mw_shift_tetrahedron(shape, (mw_xyz){-x, 0, descent});
            for (size_t l = 0; l < grain->count && distance < track; l++)
                if (grain->simplices[l].box.low.z < box.high.z + descent &&
                    mw_swept_intersection(&grain->simplices[l].shape, 0, &seen) > 0)
                    return true;
        }
    return false;
}

static mw_status compare_with_poses(mw_run *run, void *unused)
{
    (void)unused;
    mw_scratch_options settings = mw_scratch_defaults();
    settings.speed.value = 900;
    settings.diameter = 4;
    settings.depth = 60;
    settings.total_depth = 150;
    settings.grain_points = 1;
    settings.truncation = settings.wear_rate = 0;
    settings.break_out = 1e30;
    settings.spacing = 0.35;
    const mw_random random = mw_random_from_seed(2);
    mw_grain grain;
    mw_workpiece workpiece;
    mw_scratch_course course;
    MW_TRY(mw_make_grain(run, &settings, random, &grain));
    MW_TRY(mw_make_workpiece(run, &settings, &random, &workpiece));
    MW_TRY(mw_run_scratch(run, &settings, &grain, &workpiece, true, &course));
    double n_jumped = 0;
    for (size_t j = 0; j < workpiece.count; j++) {
        const bool is_met = is_met_at_a_pose(&settings, &grain, workpiece.size.x,
                                             mw_shape_of(workpiece.points, workpiece.simplices[j]));
        assert_true(course.is_removed[j] || !is_met);
        n_jumped += course.is_removed[j] && !is_met;
    }
    assert_true(course.outcome.n_strikes > 200 && n_jumped < 0.02 * course.outcome.n_strikes);
    for (size_t i = 1; i < (size_t)course.outcome.n_strikes; i++)
        assert_true(course.strikes[i - 1].time <= course.strikes[i].time &&
                    course.strikes[i].intersection_volume > 0);
    return MW_OK;
}

static mw_status tessellate_too_few_points(mw_run *run, void *unused)
{
    (void)unused;
    mw_simplex room[500];
    size_t count;
    return mw_tessellate(run, (mw_xyz[]){{0, 0, 0}, {1, 0, 0}}, 2, room, &count);
}

static void test_contact_is_where_the_volume_begins(void **state)
{
    (void)state;
    assert_int_equal(mw_with_run(MW_ONE_THREAD, NULL, &(mw_error){0}, check_contacts, NULL), MW_OK);
}

static void test_a_grain_has_the_volume_of_a_truncated_cube(void **state)
{
    (void)state;
    assert_int_equal(mw_with_run(MW_ONE_THREAD, NULL, &(mw_error){0}, check_grain_volumes, NULL),
                     MW_OK);
}

static void test_the_sweep_removes_what_close_poses_meet(void **state)
{
    (void)state;
    assert_int_equal(mw_with_run(MW_ONE_THREAD, NULL, &(mw_error){0}, compare_with_poses, NULL),
                     MW_OK);
}

/* The sanitised run shows that it leaks nothing. */
static void test_a_failure_of_qhull_becomes_a_message(void **state)
{
    (void)state;
    mw_error error;
    assert_int_equal(mw_with_run(MW_ONE_THREAD, NULL, &error, tessellate_too_few_points, NULL),
                     MW_BAD_USAGE);
    assert_non_null(strstr(error.message, "not enough points"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_contact_is_where_the_volume_begins),
        cmocka_unit_test(test_a_grain_has_the_volume_of_a_truncated_cube),
        cmocka_unit_test(test_the_sweep_removes_what_close_poses_meet),
        cmocka_unit_test(test_a_failure_of_qhull_becomes_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
