/* Figure 5 of Weihs and others (2014), driven by events instead of samples.
 *
 * A queue holds, for each simplex of the workpiece, a distance along the track before which it
 * cannot be struck. The grain only ever shrinks, so such a bound stays true, and is tightened only
 * when it comes near. Threads tighten the bounds of a stretch of track; then one strikes, while the
 * others measure the intersections of its last strikes. */
#include "core/parallel.h"
#include "methods/simulation/scratch/strikes.h"
#include "numeric/heap.h"

#include <string.h>

enum { LEAST_IN_STRETCH = 256, AIMS_PER_BLOCK = 32, ENGAGEMENTS_PER_BLOCK = 16 };
enum { CUTTERS_AT_ONCE = 2048 }; /* of the strikes whose intersections wait */

/* In grain sizes. A contact lies within about two of its first bound. */
static const double STRETCH = 8;

typedef struct process {
    mw_drilling drilling;
    mw_heap queue;
    double until;
    mw_aim aim;
    mw_engagements growing, waiting;
} process;

/* Strikes the simplex if its turn has come, and otherwise queues it with a tighter bound. */
static void examine(process *state, mw_keyed bound)
{
    mw_aim *aim = &state->aim;
    if (!mw_take_aim(&state->drilling, (int32_t)bound.index, aim))
        return;
    mw_keyed tighter = {mw_whole_ticks(aim->start), bound.index};
    if (tighter.key <= bound.key) {
        const double contact = mw_find_contact(&state->drilling, aim);
        tighter.key = fmax(bound.key, mw_whole_ticks(aim->start + contact));
        if (tighter.key < state->until && mw_would_lead(&state->queue, tighter)) {
            mw_strike_at(&state->drilling, aim, contact, tighter.key, &state->growing);
            return;
        }
    }
    mw_push(&state->queue, tighter);
}

static bool is_due(const process *state)
{
    return state->queue.count > 0 && state->queue.items[0].key < state->until;
}

/* The first block strikes, and the others measure. */
static mw_status strike_or_measure(mw_run *run, void *argument, size_t begin, size_t end)
{
    process *state = argument;
    for (size_t i = begin; begin > 0 && i < end; i++)
        mw_measure_engagement(&state->drilling, &state->waiting, i - ENGAGEMENTS_PER_BLOCK);
    for (size_t n_steps = 1;
         begin == 0 && is_due(state) && state->growing.n_cutters < CUTTERS_AT_ONCE; n_steps++) {
        if (n_steps % 256 == 0)
            MW_TRY(mw_poll(run));
        examine(state, mw_pop(&state->queue));
    }
    return MW_OK;
}

/* With nothing due, it only measures what is left. */
static mw_status advance(mw_run *run, process *state, double until)
{
    state->until = until;
    do {
        const mw_engagements spent = state->waiting;
        state->waiting = state->growing;
        state->growing = (mw_engagements){0, 0, spent.listed, spent.cutters};
        MW_TRY(mw_parallel_for(run, ENGAGEMENTS_PER_BLOCK + state->waiting.count,
                               ENGAGEMENTS_PER_BLOCK, strike_or_measure, state));
    } while (is_due(state));
    mw_report_progress(run, until / state->drilling.track);
    return MW_OK;
}

typedef struct tightening {
    const mw_drilling *drilling;
    mw_keyed *bounds; /* infinite for a simplex that is out of reach */
    double until;     /* contacts are sought before this */
} tightening;

static mw_status tighten(mw_run *run, void *argument, size_t begin, size_t end)
{
    const tightening *job = argument;
    mw_aim aim;
    MW_TRY(mw_new_aim(run, job->drilling, &aim));
    for (mw_keyed *bound = job->bounds + begin; bound < job->bounds + end; bound++) {
        double reached = INFINITY;
        if (mw_take_aim(job->drilling, (int32_t)bound->index, &aim))
            reached =
                aim.start + (aim.start < job->until ? mw_find_contact(job->drilling, &aim) : 0);
        bound->key = fmax(bound->key, mw_whole_ticks(reached));
    }
    return MW_OK;
}

/* The first bounds wait in order outside the queue, which so stays short. */
typedef struct line {
    mw_keyed *next, *end;
} line;

static mw_status line_up(mw_run *run, const process *state, line *first)
{
    const size_t count = state->drilling.workpiece->count;
    mw_keyed *bounds;
    MW_NEW_UNSET(run, bounds, count);
    for (size_t j = 0; j < count; j++)
        bounds[j] = (mw_keyed){-INFINITY, j};
    MW_TRY(mw_parallel_for(run, count, 8 * (size_t)AIMS_PER_BLOCK, tighten,
                           &(tightening){&state->drilling, bounds, -INFINITY}));
    *first = (line){bounds, bounds};
    for (size_t j = 0; j < count; j++)
        if (bounds[j].key < state->drilling.track)
            *first->end++ = bounds[j];
    return mw_sort_keyed_in_parallel(run, bounds, (size_t)(first->end - bounds),
                                     state->queue.items);
}

/* Takes all the bounds before `job->until`, which it sets, and gives their number. */
static size_t take_stretch(process *state, line *first, tightening *job)
{
    size_t count = 0;
    while (first->next < first->end || state->queue.count > 0) {
        const bool is_first =
            first->next < first->end && mw_would_lead(&state->queue, *first->next);
        const double key = is_first ? first->next->key : state->queue.items[0].key;
        if (key >= state->drilling.track || (count >= LEAST_IN_STRETCH && key >= job->until))
            break;
        if (count == 0)
            job->until = key + STRETCH * state->drilling.settings->grain_size;
        job->until = fmin(fmax(job->until, key + MW_TRACK_TICK), state->drilling.track);
        job->bounds[count++] = is_first ? *first->next++ : mw_pop(&state->queue);
    }
    return count;
}

static mw_status follow_events(mw_run *run, process *state)
{
    line first;
    tightening job = {&state->drilling};
    MW_TRY(line_up(run, state, &first));
    MW_NEW_UNSET(run, job.bounds, first.end - first.next);
    for (size_t count; (count = take_stretch(state, &first, &job)) > 0;) {
        MW_TRY(mw_parallel_for(run, count, AIMS_PER_BLOCK, tighten, &job));
        for (size_t i = 0; i < count; i++)
            if (job.bounds[i].key < state->drilling.track)
                mw_push(&state->queue, job.bounds[i]);
        MW_TRY(advance(run, state, job.until));
    }
    return MW_OK;
}

static bool meets_any(const mw_box *box, const mw_box *others, size_t count)
{
    for (const mw_box *other = others; other < others + count; other++)
        if (box->low.x <= other->high.x && box->high.x >= other->low.x &&
            box->low.y <= other->high.y && box->high.y >= other->low.y &&
            box->low.z <= other->high.z && box->high.z >= other->low.z)
            return true;
    return false;
}

/* The boxes that the grain's simplices sweep through from one distance to another, in one lap. */
static size_t sweep_boxes(const mw_drilling *drilling, int32_t lap, double from, double to,
                          mw_box *swept)
{
    const mw_grain *grain = &drilling->course->worn;
    const double length = drilling->workpiece->size.x, descent = lap * drilling->feed;
    size_t count = 0;
    for (size_t l = 0; l < grain->count; l++) {
        const mw_box box = grain->simplices[l].box;
        swept[count] = (mw_box){
            mw_xyz_minus(box.low, (mw_xyz){lap * length - from + MW_TRACK_TICK, 0, descent}),
            mw_xyz_minus(box.high, (mw_xyz){lap * length - to - MW_TRACK_TICK, 0, descent})};
        count += grain->simplices[l].volume > 0 && swept[count].low.x <= length;
    }
    return count;
}

/* The reference: in every sample, the boxes of all pairs say which simplices to examine. */
static mw_status search_all_pairs(mw_run *run, process *state)
{
    const mw_drilling *drilling = &state->drilling;
    const mw_scratch_options *settings = drilling->settings;
    const int32_t count = (int32_t)drilling->workpiece->count;
    const double length = drilling->workpiece->size.x;
    const double step = drilling->track / (mw_scratch_seconds(settings) * settings->rate);
    mw_box *boxes, *swept;
    size_t *queued_in;
    MW_NEW_UNSET(run, boxes, count);
    MW_NEW_UNSET(run, swept, drilling->course->worn.count);
    MW_NEW(run, queued_in, count);
    for (int32_t j = 0; j < count; j++) {
        const mw_tetrahedron shape = mw_sheared_simplex(drilling, j);
        boxes[j] = mw_tetrahedron_box(&shape);
    }
    double from = 0;
    for (size_t sample = 1; from < drilling->track; sample++) {
        const double to = fmin((double)sample * step, drilling->track);
        state->queue.count = 0;
        for (int32_t lap = MW_MAX((int32_t)(from / length) - 1, 0);
             lap * length <= to + MW_TRACK_TICK; lap++) {
            MW_TRY(mw_poll(run));
            const size_t n_swept = sweep_boxes(drilling, lap, from, to, swept);
            for (int32_t j = 0; n_swept > 0 && j < count; j++)
                if (!drilling->course->is_removed[j] && meets_any(&boxes[j], swept, n_swept) &&
                    queued_in[j] != sample) {
                    queued_in[j] = sample;
                    mw_push(&state->queue, (mw_keyed){mw_whole_ticks(from), j});
                }
        }
        MW_TRY(advance(run, state, to));
        from = to;
    }
    return MW_OK;
}

static void sum_up(const mw_drilling *drilling)
{
    mw_scratch_course *course = drilling->course;
    mw_scratch_outcome *outcome = &course->outcome;
    const mw_workpiece *workpiece = drilling->workpiece;
    for (const mw_strike *hit = course->strikes; hit < course->strikes + (size_t)outcome->n_strikes;
         hit++) {
        for (int f = 0; f < MW_N_FORCES; f++)
            outcome->force[f] += hit->impulse[f] / mw_scratch_seconds(drilling->settings);
        outcome->removed_volume += hit->volume;
        outcome->wear = hit->wear;
    }
    for (size_t j = 0; j < workpiece->count; j++) {
        const mw_tetrahedron shape = mw_shape_of(workpiece->points, workpiece->simplices[j]);
        outcome->remaining_volume += course->is_removed[j] ? 0 : mw_tetrahedron_volume(&shape);
    }
    outcome->is_grain_spent = outcome->wear >= drilling->settings->total_depth;
}

static mw_status make_room(mw_run *run, const mw_grain *grain, mw_engagements *engagements)
{
    MW_NEW_UNSET(run, engagements->listed, CUTTERS_AT_ONCE);
    MW_NEW_UNSET(run, engagements->cutters, CUTTERS_AT_ONCE + grain->count);
    return MW_OK;
}

mw_status mw_run_scratch(mw_run *run, const mw_scratch_options *settings, const mw_grain *grain,
                         const mw_workpiece *workpiece, bool measures_intersections,
                         mw_scratch_course *course)
{
    const mw_xyz size = workpiece->size;
    const double n_revolutions = mw_scratch_revolutions(settings);
    *course = (mw_scratch_course){{.workpiece_volume = size.x * size.y * size.z,
                                   .grain_volume = mw_grain_volume(grain),
                                   .n_tetrahedra = (double)workpiece->count,
                                   .n_grain_simplices = (double)grain->count,
                                   .angles = grain->angles},
                                  .worn = *grain};
    process state = {{settings, workpiece, course, settings->depth * MW_MM_PER_MICRON,
                      n_revolutions * size.x, (int32_t)ceil(n_revolutions),
                      .overlapping_descent = MW_DISPATCH(run, mw_overlapping_descent),
                      .distance_to_contact = MW_DISPATCH(run, mw_distance_to_contact)}};
    MW_NEW_UNSET(run, course->worn.simplices, grain->count);
    memcpy(course->worn.simplices, grain->simplices, grain->count * sizeof *grain->simplices);
    MW_NEW_UNSET(run, course->strikes, workpiece->count);
    MW_NEW(run, course->is_removed, workpiece->count);
    const size_t mark = mw_mark(run);
    MW_NEW(run, state.drilling.first_lap, workpiece->count);
    MW_NEW_UNSET(run, state.queue.items, workpiece->count);
    MW_TRY(mw_new_aim(run, &state.drilling, &state.aim));
    if (measures_intersections) {
        MW_TRY(make_room(run, grain, &state.growing));
        MW_TRY(make_room(run, grain, &state.waiting));
    }
    MW_TRY(settings->search == MW_SCRATCH_ALL_PAIRS ? search_all_pairs(run, &state)
                                                    : follow_events(run, &state));
    MW_TRY(advance(run, &state, state.drilling.track));
    sum_up(&state.drilling);
    mw_rewind(run, mark);
    return MW_OK;
}
