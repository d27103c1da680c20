/* Figure 5 of Weihs and others (2014), driven by events instead of samples.
 *
 * The workpiece is sheared by the helix's pitch, so that the grain moves along x alone and sinks by
 * the feed from one lap to the next. A queue holds, for each simplex of the workpiece, a distance
 * along the track before which it cannot be struck. The grain only ever shrinks, so such a bound
 * stays true, and is tightened only when it comes first. */
#include "methods/simulation/scratch/process.h"

#include "numeric/heap.h"

#include <string.h>

/* The paper's t_d belongs to samples of this length. */
static const double PAPER_SAMPLE_SECONDS = 1e-4;

/* How far the grain enters a simplex before that breaks out, in grain sizes. */
static const double STROKE = 0.5;

/* Shapes merely touch if they overlap by less than this, in mm. */
static const double TOUCHING_DEPTH = 1e-9;

/* Distances are rounded down to this, so that rounding errors cannot reorder strikes. */
static const double TICK = 0x1p-20;

typedef struct process {
    const mw_scratch_options *settings;
    const mw_workpiece *workpiece;
    mw_scratch_course *course;
    bool measures_intersections;
    double feed, track; /* in mm: of a lap, and in all */
    int32_t n_laps;
    int32_t *first_lap; /* in which each simplex of the workpiece may yet be struck */
    mw_heap queue;
    size_t n_strikes, n_steps;
    mw_grain_simplex **in_line; /* with the target, in its lap */
    double *contacts;           /* how far each of those travels until it meets the target */
    size_t n_in_line;
    mw_descent (*overlapping_descent)(const mw_shadow *, const mw_shadow *);
    double (*distance_to_contact)(const mw_tetrahedron *, const mw_tetrahedron *);
} process;

/* A simplex of the workpiece, moved along x to start at 0. */
typedef struct target {
    int32_t index, lap;
    double start;
    mw_tetrahedron shape;
} target;

static double whole_ticks(double distance)
{
    return floor(distance / TICK) * TICK;
}

static mw_tetrahedron sheared_simplex(const process *state, int32_t index)
{
    const mw_workpiece *workpiece = state->workpiece;
    const double pitch = state->feed / workpiece->size.x;
    mw_tetrahedron shape = mw_shape_of(workpiece->points, workpiece->simplices[index]);
    for (int c = 0; c < 4; c++)
        shape.corner[c].z += pitch * shape.corner[c].x;
    return shape;
}

/* Finds the first lap in which the grain, as it now is, would meet the simplex, and the grain's
 * simplices that would. False if there is none. */
static bool take_aim(process *state, int32_t index, target *aim)
{
    const mw_grain *grain = &state->course->worn;
    const mw_tetrahedron shape = sheared_simplex(state, index);
    const mw_box box = mw_tetrahedron_box(&shape);
    mw_shadow shadow;
    mw_cast_shadow(&shape, &shadow);
    const double laps_per_mm = 1 / state->feed;
    double lap = state->n_laps - 1;
    state->n_in_line = 0;
    for (mw_grain_simplex *cutter = grain->simplices; cutter < grain->simplices + grain->count;
         cutter++) {
        const double top = box.high.z + lap * state->feed;
        if (cutter->first_low >= top)
            break;
        if ((cutter->volume == 0) | (cutter->box.low.z >= top) | (cutter->box.low.y >= box.high.y) |
            (cutter->box.high.y <= box.low.y))
            continue;
        const mw_descent descent = state->overlapping_descent(&cutter->shadow, &shadow);
        const double entry = (descent.enter + TOUCHING_DEPTH) * laps_per_mm;
        if (entry >= lap)
            continue;
        const double own_lap =
            entry < state->first_lap[index] ? state->first_lap[index] : (int32_t)entry + 1;
        if (own_lap > lap || own_lap * state->feed >= descent.leave - TOUCHING_DEPTH)
            continue;
        if (own_lap < lap)
            state->n_in_line = 0;
        lap = own_lap;
        state->in_line[state->n_in_line++] = cutter;
    }
    *aim = (target){index, (int32_t)lap, lap * state->workpiece->size.x + box.low.x,
                    mw_shift_tetrahedron(shape, (mw_xyz){-box.low.x, 0, lap * state->feed})};
    return state->n_in_line > 0;
}

static double find_contact(const process *state, const target *aim)
{
    double contact = INFINITY;
    for (size_t l = 0; l < state->n_in_line; l++) {
        state->contacts[l] = state->distance_to_contact(&state->in_line[l]->shape, &aim->shape);
        contact = MW_MIN(contact, state->contacts[l]);
    }
    return contact;
}

/* The tangent of the angle from the vertical, in the plane of the cut, of the line from a simplex's
 * centre to its leading corner. `heading` is 1 for the grain and -1 for the workpiece. */
static double contact_slope(const mw_tetrahedron *shape, double heading)
{
    mw_xyz leading = shape->corner[0];
    for (int c = 1; c < 4; c++)
        leading = heading * shape->corner[c].x > heading * leading.x ? shape->corner[c] : leading;
    const mw_xyz arm = mw_xyz_minus(leading, mw_tetrahedron_centre(shape));
    return fabs(arm.x) / MW_MAX(fabs(arm.z), TOUCHING_DEPTH);
}

/* Keeps those in line that cut into the target within the stroke. Their intersection volumes are a
 * column of the paper's W_s, whose sum it gives if that is wanted. */
static double engage(process *state, const mw_tetrahedron *shape, double contact)
{
    const double stroke = STROKE * state->settings->grain_size;
    double sum = 0;
    size_t n_engaged = 0;
    for (size_t l = 0; l < state->n_in_line; l++)
        if (state->contacts[l] < contact + stroke)
            state->in_line[n_engaged++] = state->in_line[l];
    state->n_in_line = n_engaged;
    for (size_t l = 0; state->measures_intersections && l < n_engaged; l++)
        sum += mw_swept_intersection(&state->in_line[l]->shape, stroke, shape);
    return sum;
}

static void wear_or_break(process *state, bool breaks_out, double loss)
{
    mw_scratch_outcome *outcome = &state->course->outcome;
    for (size_t l = 0; l < state->n_in_line; l++) {
        mw_grain_simplex *cutter = state->in_line[l];
        const double volume = cutter->volume;
        if (breaks_out) {
            cutter->volume = 0;
            outcome->broken_volume += volume;
            outcome->n_broken++;
        } else if (loss > 0) {
            mw_wear_simplex(cutter, loss);
            outcome->worn_volume += volume - cutter->volume;
        }
    }
}

static void strike(process *state, const target *aim, double contact, double distance)
{
    const mw_scratch_options *settings = state->settings;
    const mw_tetrahedron shape = mw_shift_tetrahedron(aim->shape, (mw_xyz){-contact, 0, 0});
    const double volume = mw_tetrahedron_volume(&shape), shared = engage(state, &shape, contact);
    const mw_grain_simplex *largest = state->in_line[0];
    double mass = 0;
    for (size_t l = 0; l < state->n_in_line; l++) {
        mass += settings->grain_density * state->in_line[l]->volume;
        largest = state->in_line[l]->volume > largest->volume ? state->in_line[l] : largest;
    }
    const bool is_aggregate = state->workpiece->is_aggregate[aim->index];
    const double density = is_aggregate ? settings->aggregate_density : settings->density;
    const double hardness = is_aggregate ? settings->aggregate_hardness : 1;
    const double force = hardness * settings->speed.value * mass / settings->impact_time;
    const double tangent = fmax(contact_slope(&largest->shape, 1), contact_slope(&shape, -1));
    const double radial = PAPER_SAMPLE_SECONDS * force / sqrt(1 + tangent * tangent);

    wear_or_break(state, volume * density > settings->break_out * mass,
                  hardness * settings->wear_rate * MW_MM_PER_MICRON);
    state->course->is_removed[aim->index] = true;
    state->course->strikes[state->n_strikes++] =
        (mw_strike){distance / state->track * mw_scratch_seconds(settings),
                    {radial * tangent, radial},
                    volume,
                    shared,
                    mw_grain_tip(&state->course->worn) / MW_MM_PER_MICRON};
}

/* Strikes the simplex if its turn has come, and otherwise queues it with a tighter bound. */
static void examine(process *state, mw_keyed bound, double until)
{
    target aim;
    if (!take_aim(state, bound.index, &aim))
        return;
    state->first_lap[aim.index] = aim.lap;
    mw_keyed tighter = {whole_ticks(aim.start), aim.index};
    if (tighter.key <= bound.key) {
        const double contact = find_contact(state, &aim);
        tighter.key = fmax(bound.key, whole_ticks(aim.start + contact));
        if (tighter.key < until && mw_would_lead(&state->queue, tighter)) {
            strike(state, &aim, contact, tighter.key);
            return;
        }
    }
    mw_push(&state->queue, tighter);
}

static mw_status advance(mw_run *run, process *state, double until)
{
    while (state->queue.count > 0 && state->queue.items[0].key < until) {
        if (state->n_steps++ % 256 == 0) {
            MW_TRY(mw_poll(run));
            mw_report_progress(run, state->queue.items[0].key / state->track);
        }
        examine(state, mw_pop(&state->queue), until);
    }
    return MW_OK;
}

/* The first bounds wait in order outside the queue, which so stays short. */
static mw_status follow_events(mw_run *run, process *state)
{
    mw_keyed *waiting;
    size_t count = 0;
    MW_NEW_UNSET(run, waiting, state->workpiece->count);
    for (int32_t j = 0; j < (int32_t)state->workpiece->count; j++) {
        target aim;
        if (j % 256 == 0)
            MW_TRY(mw_poll(run));
        if (take_aim(state, j, &aim))
            waiting[count++] = (mw_keyed){whole_ticks(aim.start), j};
    }
    mw_sort_keyed(waiting, count, state->queue.items);
    for (size_t k = 0; k < count && waiting[k].key < state->track; k++) {
        MW_TRY(advance(run, state, waiting[k].key));
        mw_push(&state->queue, waiting[k]);
    }
    return advance(run, state, state->track);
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
static size_t sweep_boxes(const process *state, int32_t lap, double from, double to, mw_box *swept)
{
    const mw_grain *grain = &state->course->worn;
    const double length = state->workpiece->size.x, descent = lap * state->feed;
    size_t count = 0;
    for (size_t l = 0; l < grain->count; l++) {
        const mw_box box = grain->simplices[l].box;
        swept[count] =
            (mw_box){mw_xyz_minus(box.low, (mw_xyz){lap * length - from + TICK, 0, descent}),
                     mw_xyz_minus(box.high, (mw_xyz){lap * length - to - TICK, 0, descent})};
        count += grain->simplices[l].volume > 0 && swept[count].low.x <= length;
    }
    return count;
}

/* The reference: in every sample, the boxes of all pairs say which simplices to examine. */
static mw_status search_all_pairs(mw_run *run, process *state)
{
    const mw_scratch_options *settings = state->settings;
    const int32_t count = (int32_t)state->workpiece->count;
    const double length = state->workpiece->size.x;
    const double step = state->track / (mw_scratch_seconds(settings) * settings->rate);
    mw_box *boxes, *swept;
    size_t *queued_in;
    MW_NEW_UNSET(run, boxes, count);
    MW_NEW_UNSET(run, swept, state->course->worn.count);
    MW_NEW(run, queued_in, count);
    for (int32_t j = 0; j < count; j++) {
        const mw_tetrahedron shape = sheared_simplex(state, j);
        boxes[j] = mw_tetrahedron_box(&shape);
    }
    double from = 0;
    for (size_t sample = 1; from < state->track; sample++) {
        const double to = fmin((double)sample * step, state->track);
        state->queue.count = 0;
        for (int32_t lap = MW_MAX((int32_t)(from / length) - 1, 0); lap * length <= to + TICK;
             lap++) {
            MW_TRY(mw_poll(run));
            const size_t n_swept = sweep_boxes(state, lap, from, to, swept);
            for (int32_t j = 0; n_swept > 0 && j < count; j++)
                if (!state->course->is_removed[j] && meets_any(&boxes[j], swept, n_swept) &&
                    queued_in[j] != sample) {
                    queued_in[j] = sample;
                    mw_push(&state->queue, (mw_keyed){whole_ticks(from), j});
                }
        }
        MW_TRY(advance(run, state, to));
        from = to;
    }
    return MW_OK;
}

static void sum_up(const process *state)
{
    mw_scratch_course *course = state->course;
    mw_scratch_outcome *outcome = &course->outcome;
    const mw_workpiece *workpiece = state->workpiece;
    for (const mw_strike *hit = course->strikes; hit < course->strikes + state->n_strikes; hit++) {
        for (int f = 0; f < MW_N_FORCES; f++)
            outcome->force[f] += hit->impulse[f] / mw_scratch_seconds(state->settings);
        outcome->removed_volume += hit->volume;
        outcome->wear = hit->wear;
    }
    for (size_t j = 0; j < workpiece->count; j++) {
        const mw_tetrahedron shape = mw_shape_of(workpiece->points, workpiece->simplices[j]);
        outcome->remaining_volume += course->is_removed[j] ? 0 : mw_tetrahedron_volume(&shape);
    }
    outcome->n_strikes = (double)state->n_strikes;
    outcome->is_grain_spent = outcome->wear >= state->settings->total_depth;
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
    process state = {settings,
                     workpiece,
                     course,
                     measures_intersections,
                     settings->depth * MW_MM_PER_MICRON,
                     n_revolutions * size.x,
                     (int32_t)ceil(n_revolutions),
                     .overlapping_descent = MW_DISPATCH(run, mw_overlapping_descent),
                     .distance_to_contact = MW_DISPATCH(run, mw_distance_to_contact)};
    MW_NEW_UNSET(run, course->worn.simplices, grain->count);
    memcpy(course->worn.simplices, grain->simplices, grain->count * sizeof *grain->simplices);
    MW_NEW_UNSET(run, course->strikes, workpiece->count);
    MW_NEW(run, course->is_removed, workpiece->count);
    const size_t mark = mw_mark(run);
    MW_NEW(run, state.first_lap, workpiece->count);
    MW_NEW_UNSET(run, state.queue.items, workpiece->count);
    MW_NEW_UNSET(run, state.in_line, grain->count);
    MW_NEW_UNSET(run, state.contacts, grain->count);
    MW_TRY(settings->search == MW_SCRATCH_ALL_PAIRS ? search_all_pairs(run, &state)
                                                    : follow_events(run, &state));
    sum_up(&state);
    mw_rewind(run, mark);
    return MW_OK;
}
