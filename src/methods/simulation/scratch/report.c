/* What the simulated runs gave. */
#include "core/memory.h"
#include "core/result.h"
#include "methods/simulation/scratch/experiment.h"
#include "methods/simulation/scratch/series.h"

typedef struct outcome_column {
    const char *name;
    size_t offset;
} outcome_column;

#define AT(field) offsetof(mw_scratch_outcome, field)

static const outcome_column ANGLES[] = {
    {"angle_x", AT(angles.x)}, {"angle_y", AT(angles.y)}, {"angle_z", AT(angles.z)}, {0}};

static const outcome_column RESPONSES[] = {{"normal_force", AT(force[MW_NORMAL])},
                                           {"radial_force", AT(force[MW_RADIAL])},
                                           {"wear", AT(wear)},
                                           {"removed_volume", AT(removed_volume)},
                                           {0}};

static const outcome_column DETAILS[] = {{"tetrahedra", AT(n_tetrahedra)},
                                         {"removed_tetrahedra", AT(n_strikes)},
                                         {"workpiece_volume", AT(workpiece_volume)},
                                         {"remaining_volume", AT(remaining_volume)},
                                         {"grain_tetrahedra", AT(n_grain_simplices)},
                                         {"broken_tetrahedra", AT(n_broken)},
                                         {"grain_volume", AT(grain_volume)},
                                         {"worn_volume", AT(worn_volume)},
                                         {"broken_volume", AT(broken_volume)},
                                         {0}};

enum { RUN_STRIDE = sizeof(mw_simulated_run) / sizeof(double) };

static const double *first_value(const mw_scratch_experiment *experiment, size_t offset)
{
    return (const double *)((const char *)&experiment->runs->outcome + offset);
}

static double mean_of(const mw_scratch_experiment *experiment, size_t offset)
{
    double sum = 0;
    for (size_t i = 0; i < experiment->count; i++)
        sum += first_value(experiment, offset)[i * RUN_STRIDE];
    return sum / (double)experiment->count;
}

static mw_status add_columns(mw_run *run, const mw_scratch_experiment *experiment,
                             const outcome_column *columns)
{
    for (const outcome_column *column = columns; column->name; column++)
        MW_TRY(
            mw_add_column(run, column->name, first_value(experiment, column->offset), RUN_STRIDE));
    return MW_OK;
}

static mw_status add_means(mw_run *run, const mw_scratch_experiment *experiment,
                           const outcome_column *columns)
{
    for (const outcome_column *column = columns; column->name; column++)
        MW_TRY(mw_add_number(run, column->name, mean_of(experiment, column->offset)));
    return MW_OK;
}

static mw_status label_runs(mw_run *run, const mw_scratch_experiment *experiment, mw_labels *labels)
{
    const char **text;
    MW_NEW(run, text, experiment->count);
    for (size_t i = 0; i < experiment->count; i++) {
        text[i] = experiment->runs[i].of->label;
        if (experiment->n_replicates > 1)
            MW_TRY(mw_format(run, &text[i], "%s-r%zu", text[i], i % experiment->n_replicates + 1));
    }
    *labels = (mw_labels){experiment->count, text};
    return MW_OK;
}

static mw_status add_settings(mw_run *run, const mw_scratch_experiment *experiment)
{
    const mw_scratch_design *design = experiment->design;
    double *values;
    MW_NEW_UNSET(run, values, experiment->count);
    for (size_t setting = 0; setting < MW_N_SETTINGS; setting++) {
        const mw_column *column = design->column_of[setting];
        if (!column && (design->table || setting >= MW_N_PROCESS_PARAMETERS))
            continue;
        for (size_t i = 0; i < experiment->count; i++)
            values[i] = mw_get_setting(&experiment->runs[i].of->settings, setting);
        MW_TRY(mw_add_column(run, column ? column->name : mw_scratch_option_rows[setting].name,
                             values, 1));
    }
    return MW_OK;
}

static mw_status add_carried(mw_run *run, const mw_scratch_experiment *experiment)
{
    const mw_scratch_design *design = experiment->design;
    int32_t *codes;
    MW_NEW_UNSET(run, codes, experiment->count);
    for (size_t j = 0; j < design->carried.count; j++) {
        mw_factor factor;
        MW_TRY(mw_column_as_factor(run, design->table, design->carried.column[j], &factor));
        for (size_t i = 0; i < experiment->count; i++)
            codes[i] = factor.codes[experiment->runs[i].of->row];
        MW_TRY(mw_add_text_column(run, design->carried.column[j]->name, codes, factor.levels));
    }
    return MW_OK;
}

static mw_status add_run_tables(mw_run *run, const mw_scratch_experiment *experiment,
                                mw_labels labels)
{
    MW_TRY(mw_begin_labelled_table(run, "runs", labels));
    MW_TRY(add_settings(run, experiment));
    MW_TRY(add_carried(run, experiment));
    if (experiment->design->runs->settings.random_orientation)
        MW_TRY(add_columns(run, experiment, ANGLES));
    MW_TRY(add_columns(run, experiment, RESPONSES));
    MW_TRY(mw_begin_labelled_table(run, "details", labels));
    MW_TRY(add_columns(run, experiment, DETAILS));
    MW_TRY(mw_add_count(run, "runs", experiment->count));
    MW_TRY(add_means(run, experiment, RESPONSES));
    return add_means(run, experiment, DETAILS);
}

/* The columns of a sampled series. */
enum { TIME = MW_N_FORCES, INTERSECTION, REMOVED, WEAR, N_COLUMNS };

/* Two at least, to span some time. */
static size_t count_samples(const mw_simulated_run *done)
{
    return (size_t)fmax(mw_scratch_samples(&done->of->settings), 2);
}

/* Fills zeroed columns from row `first`. A sample holds the strikes from its time to the next. */
static void take_samples(const mw_simulated_run *done, double *const *columns, size_t first)
{
    const double rate = done->of->settings.rate;
    const size_t count = count_samples(done);
    const mw_strike *hit = done->strikes, *end = hit + done->n_strikes;
    double removed = 0, wear = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t row = first + i;
        for (; hit < end && (hit->time * rate < (double)(i + 1) || i + 1 == count); hit++) {
            for (int f = 0; f < MW_N_FORCES; f++)
                columns[f][row] += hit->impulse[f] * rate * done->of->scale[f];
            columns[INTERSECTION][row] += hit->intersection_volume;
            removed += hit->volume;
            wear = hit->wear;
        }
        columns[TIME][row] = (double)i / rate;
        columns[REMOVED][row] = removed;
        columns[WEAR][row] = wear;
    }
}

/* The series of the first `n_runs`, end to end. */
static mw_status sample_runs(mw_run *run, const mw_simulated_run *runs, size_t n_runs,
                             double **columns, size_t *n_rows)
{
    *n_rows = 0;
    for (size_t i = 0; i < n_runs; i++)
        *n_rows += count_samples(&runs[i]);
    MW_TRY(mw_check_memory(run, 3.0 * N_COLUMNS * sizeof(double) * (double)*n_rows,
                           "a force series of %zu samples", *n_rows));
    for (int k = 0; k < N_COLUMNS; k++)
        MW_NEW(run, columns[k], *n_rows);
    for (size_t i = 0, first = 0; i < n_runs; first += count_samples(&runs[i++]))
        take_samples(&runs[i], columns, first);
    return MW_OK;
}

static mw_status add_progress(mw_run *run, double *const *columns)
{
    MW_TRY(mw_add_column(run, "intersection_volume", columns[INTERSECTION], 1));
    MW_TRY(mw_add_column(run, "removed_volume", columns[REMOVED], 1));
    return mw_add_column(run, "wear", columns[WEAR], 1);
}

static mw_status add_first_series(mw_run *run, const mw_simulated_run *first, const char *unit)
{
    double *columns[N_COLUMNS];
    mw_force_series series = {
        .names = {MW_N_FORCES, MW_FORCE_NAMES}, .forces = (const double **)columns, .unit = unit};
    MW_TRY(sample_runs(run, first, 1, columns, &series.count));
    series.time = columns[TIME];
    MW_TRY(mw_smooth_forces(run, &series, &first->of->settings));
    MW_TRY(add_progress(run, columns));
    MW_TRY(mw_add_time_view(run, "Stone removed", "removed_volume", "Volume (mm³)",
                            "The slope is the rate of removal."));
    return mw_add_time_view(run, "Wear of the grain", "wear", "Height lost (µm)",
                            "A jump is a break-out at the tip.");
}

static mw_status add_all_series(mw_run *run, const mw_scratch_experiment *experiment,
                                mw_labels labels)
{
    double *columns[N_COLUMNS];
    int32_t *codes;
    size_t n_rows;
    MW_TRY(sample_runs(run, experiment->runs, experiment->count, columns, &n_rows));
    MW_NEW_UNSET(run, codes, n_rows);
    for (size_t i = 0, row = 0; i < experiment->count; i++)
        for (size_t left = count_samples(&experiment->runs[i]); left > 0; left--)
            codes[row++] = (int32_t)i;
    MW_TRY(mw_begin_table(run, "all-series", n_rows));
    MW_TRY(mw_add_text_column(run, "run", codes, labels));
    MW_TRY(mw_add_column(run, "time", columns[TIME], 1));
    for (int f = 0; f < MW_N_FORCES; f++)
        MW_TRY(mw_add_column(run, MW_FORCE_NAMES[f], columns[f], 1));
    return add_progress(run, columns);
}

static mw_status add_runs_view(mw_run *run, const mw_scratch_design *design, const char *unit)
{
    const char *colours = "removed_volume", *axis;
    for (size_t setting = MW_N_SETTINGS; setting-- > 0;)
        if (design->column_of[setting])
            MW_TRY(mw_format(run, &colours, "%s,%s", design->column_of[setting]->name, colours));
    MW_TRY(mw_format(run, &axis, "Mean normal force%s", unit));
    return mw_add_view(
        run, &(mw_view){
                 "scatter", "Force and wear of each run",
                 "Runs at the lower left keep both low. The charts that follow show the first run.",
                 MW_LABELS_OF("runs"),
                 .settings = MW_SETTINGS({"x", .text = "normal_force"}, {"y", .text = "wear"},
                                         {"color", .text = colours}, {"x-title", .text = axis},
                                         {"y-title", .text = "Height lost (µm)"})});
}

static mw_status add_findings(mw_run *run, const mw_scratch_experiment *experiment,
                              bool is_calibrated)
{
    const char *subject = "The grain";
    if (experiment->count > 1)
        MW_TRY(mw_format(run, &subject, "On average over %zu runs, the grain", experiment->count));
    MW_TRY(mw_add_finding(
        run,
        "%s removed %.3g mm³ of stone and lost %.3g µm of its height. %.3g%% of "
        "its volume wore away, and %.3g%% broke out.",
        subject, mean_of(experiment, AT(removed_volume)), mean_of(experiment, AT(wear)),
        100 * mean_of(experiment, AT(worn_volume)) / mean_of(experiment, AT(grain_volume)),
        100 * mean_of(experiment, AT(broken_volume)) / mean_of(experiment, AT(grain_volume))));
    MW_TRY(mw_add_finding(
        run, "The mean normal force was %.3g, and the mean radial force %.3g. %s",
        mean_of(experiment, AT(force[MW_NORMAL])), mean_of(experiment, AT(force[MW_RADIAL])),
        is_calibrated ? "They are in the unit of the measured forces."
                      : "Forces are in arbitrary units until they are calibrated against "
                        "your own measurements (--measured); the paper's are unpublished."));
    if (experiment->design->count > 1)
        MW_TRY(mw_add_finding(run,
                              "To find the best settings, give runs.csv to response-surface with "
                              "--target normal_force,radial_force,wear --log "
                              "normal_force,radial_force."));
    size_t n_spent = 0;
    for (size_t i = 0; i < experiment->count; i++)
        n_spent += experiment->runs[i].outcome.is_grain_spent;
    if (n_spent > 0)
        MW_TRY(
            mw_warn(run,
                    "In %zu run%s the grain lost more height than the depth of the cut, and so no "
                    "longer reached the stone. Check --wear-rate and --break-out.",
                    n_spent, mw_plural(n_spent)));
    return mw_add_procedure(
        run,
        "A truncated cube and a ring of stone were each divided by Delaunay tessellation, into "
        "about %.0f and %.0f tetrahedra. The grain was swept along its helix, and every "
        "tetrahedron "
        "of stone that it met broke out, with the forces and wear of Weihs and others (2014).",
        mean_of(experiment, AT(n_grain_simplices)), mean_of(experiment, AT(n_tetrahedra)));
}

mw_status mw_report_scratches(mw_run *run, const mw_scratch_experiment *experiment,
                              bool is_calibrated)
{
    const char *unit = is_calibrated ? "" : " (arbitrary units)";
    mw_labels labels;
    MW_TRY(label_runs(run, experiment, &labels));
    MW_TRY(add_run_tables(run, experiment, labels));
    MW_TRY(mw_add_text(run, "force_units", is_calibrated ? "as measured" : "arbitrary"));
    MW_TRY(add_findings(run, experiment, is_calibrated));
    if (experiment->count > 1)
        MW_TRY(add_runs_view(run, experiment->design, unit));
    MW_TRY(mw_report_scene(run, experiment->runs->scene));
    MW_TRY(add_first_series(run, experiment->runs, unit));
    return experiment->design->runs->settings.all_series ? add_all_series(run, experiment, labels)
                                                         : MW_OK;
}
