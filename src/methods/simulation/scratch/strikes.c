/* The workpiece is sheared by the helix's pitch, so that the grain moves along x alone and sinks by
 * the feed from one lap to the next. */
#include "methods/simulation/scratch/strikes.h"

/* The paper's t_d belongs to samples of this length. */
static const double PAPER_SAMPLE_SECONDS = 1e-4;

/* How far the grain enters a simplex before that breaks out, in grain sizes. */
static const double STROKE = 0.5;

/* Shapes merely touch if they overlap by less than this, in mm. */
static const double TOUCHING_DEPTH = 1e-9;

mw_status mw_new_aim(mw_run *run, const mw_drilling *drilling, mw_aim *aim)
{
    MW_NEW_UNSET(run, aim->in_line, drilling->course->worn.count);
    MW_NEW_UNSET(run, aim->contacts, drilling->course->worn.count);
    return MW_OK;
}

mw_tetrahedron mw_sheared_simplex(const mw_drilling *drilling, int32_t index)
{
    const mw_workpiece *workpiece = drilling->workpiece;
    const double pitch = drilling->feed / workpiece->size.x;
    mw_tetrahedron shape = mw_shape_of(workpiece->points, workpiece->simplices[index]);
    for (int c = 0; c < 4; c++)
        shape.corner[c].z += pitch * shape.corner[c].x;
    return shape;
}

bool mw_take_aim(const mw_drilling *drilling, int32_t index, mw_aim *aim)
{
    const mw_grain *grain = &drilling->course->worn;
    const mw_tetrahedron shape = mw_sheared_simplex(drilling, index);
    const mw_box box = mw_tetrahedron_box(&shape);
    mw_shadow shadow;
    mw_cast_shadow(&shape, &shadow);
    const double laps_per_mm = 1 / drilling->feed;
    double lap = drilling->n_laps - 1;
    aim->n_in_line = 0;
    for (mw_grain_simplex *cutter = grain->simplices; cutter < grain->simplices + grain->count;
         cutter++) {
        const double top = box.high.z + lap * drilling->feed;
        if (cutter->first_low >= top)
            break;
        if ((cutter->volume == 0) | (cutter->box.low.z >= top) | (cutter->box.low.y >= box.high.y) |
            (cutter->box.high.y <= box.low.y))
            continue;
        const mw_descent descent = drilling->overlapping_descent(&cutter->shadow, &shadow);
        const double entry = (descent.enter + TOUCHING_DEPTH) * laps_per_mm;
        if (entry >= lap)
            continue;
        const double own_lap =
            entry < drilling->first_lap[index] ? drilling->first_lap[index] : (int32_t)entry + 1;
        if (own_lap > lap || own_lap * drilling->feed >= descent.leave - TOUCHING_DEPTH)
            continue;
        if (own_lap < lap)
            aim->n_in_line = 0;
        lap = own_lap;
        aim->in_line[aim->n_in_line++] = cutter;
    }
    drilling->first_lap[index] = (int32_t)lap;
    aim->index = index;
    aim->start = lap * drilling->workpiece->size.x + box.low.x;
    aim->shape = mw_shift_tetrahedron(shape, (mw_xyz){-box.low.x, 0, lap * drilling->feed});
    return aim->n_in_line > 0;
}

double mw_find_contact(const mw_drilling *drilling, const mw_aim *aim)
{
    double contact = INFINITY;
    for (size_t l = 0; l < aim->n_in_line; l++) {
        aim->contacts[l] = drilling->distance_to_contact(&aim->in_line[l]->shape, &aim->shape);
        contact = MW_MIN(contact, aim->contacts[l]);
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

/* Keeps those in line that cut into the target within the stroke. */
static void engage(const mw_drilling *drilling, mw_aim *aim, double contact)
{
    const double stroke = STROKE * drilling->settings->grain_size;
    size_t n_engaged = 0;
    for (size_t l = 0; l < aim->n_in_line; l++)
        if (aim->contacts[l] < contact + stroke)
            aim->in_line[n_engaged++] = aim->in_line[l];
    aim->n_in_line = n_engaged;
}

static void list_engagement(const mw_aim *aim, mw_strike *strike, mw_engagements *list)
{
    list->listed[list->count++] =
        (mw_engagement){aim->shape, list->n_cutters, list->n_cutters + aim->n_in_line, strike};
    for (size_t l = 0; l < aim->n_in_line; l++)
        list->cutters[list->n_cutters++] = aim->in_line[l]->shape;
}

/* The cutters' intersection volumes are a column of the paper's W_s. */
void mw_measure_engagement(const mw_drilling *drilling, const mw_engagements *engagements,
                           size_t number)
{
    const mw_engagement *own = &engagements->listed[number];
    const double stroke = STROKE * drilling->settings->grain_size;
    double sum = 0;
    for (size_t l = own->first_cutter; l < own->end_cutter; l++)
        sum += mw_swept_intersection(&engagements->cutters[l], stroke, &own->target);
    own->strike->intersection_volume = sum;
}

static void wear_or_break(const mw_drilling *drilling, const mw_aim *aim, bool breaks_out,
                          double loss)
{
    mw_scratch_outcome *outcome = &drilling->course->outcome;
    for (size_t l = 0; l < aim->n_in_line; l++) {
        mw_grain_simplex *cutter = aim->in_line[l];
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

void mw_strike_at(const mw_drilling *drilling, mw_aim *aim, double contact, double distance,
                  mw_engagements *unmeasured)
{
    const mw_scratch_options *settings = drilling->settings;
    aim->shape = mw_shift_tetrahedron(aim->shape, (mw_xyz){-contact, 0, 0});
    engage(drilling, aim, contact);
    const double volume = mw_tetrahedron_volume(&aim->shape);
    const mw_grain_simplex *largest = aim->in_line[0];
    double mass = 0;
    for (size_t l = 0; l < aim->n_in_line; l++) {
        mass += settings->grain_density * aim->in_line[l]->volume;
        largest = aim->in_line[l]->volume > largest->volume ? aim->in_line[l] : largest;
    }
    const bool is_aggregate = drilling->workpiece->is_aggregate[aim->index];
    const double density = is_aggregate ? settings->aggregate_density : settings->density;
    const double hardness = is_aggregate ? settings->aggregate_hardness : 1;
    const double force = hardness * settings->speed.value * mass / settings->impact_time;
    const double tangent = fmax(contact_slope(&largest->shape, 1), contact_slope(&aim->shape, -1));
    const double radial = PAPER_SAMPLE_SECONDS * force / sqrt(1 + tangent * tangent);

    mw_strike *strike = &drilling->course->strikes[(size_t)drilling->course->outcome.n_strikes++];
    if (unmeasured->listed)
        list_engagement(aim, strike, unmeasured);
    wear_or_break(drilling, aim, volume * density > settings->break_out * mass,
                  hardness * settings->wear_rate * MW_MM_PER_MICRON);
    drilling->course->is_removed[aim->index] = true;
    *strike = (mw_strike){distance / drilling->track * mw_scratch_seconds(settings),
                          {radial * tangent, radial},
                          volume,
                          .wear = mw_grain_tip(&drilling->course->worn) / MW_MM_PER_MICRON};
}
