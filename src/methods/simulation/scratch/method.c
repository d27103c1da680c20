#include "core/no_input.h"
#include "core/result.h"
#include "methods/simulation/scratch/calibration.h"
#include "methods/simulation/scratch/series.h"

#define FIELD(name) MW_FIELD(mw_scratch_options, name)
#define ANGLE .fallback = "45", .min = -360, .max = 360
#define DENSITY .min = 1e-3, .max = 1e5

/* It has no fallback, since a measured series must not be given a speed that it never had. */
static const double USUAL_SPEED = 900;

const mw_option mw_scratch_option_rows[] = {
    {"diameter", "Of the hole, d_p", "MM", FIELD(diameter), .fallback = "80", .min = 0.1,
     .max = 1e4},
    {"speed", "Cutting speed, v_p; in a simulation 900 by default", "RPM", FIELD(speed),
     .min = 0.01, .max = 1e6},
    {"depth", "Depth of cut in a revolution, a_p, in µm", "UM", FIELD(depth), .fallback = "7.5",
     .min = 1e-3, .max = 1e5},
    {"total-depth", "Total depth of cut, in µm", "UM", FIELD(total_depth), .fallback = "250",
     .min = 0.1, .max = 1e5},
    {"rate", "Sampling rate, r_p", "HZ", FIELD(rate), .fallback = "10000", .min = 1, .max = 1e9},
    {"grain-size", "Edge of the grain's cube", "MM", FIELD(grain_size), .fallback = "0.4",
     .min = 0.01, .max = 100},
    {"truncation", "How far its corners are cut: 0 is a cube, and 1 a cuboctahedron",
     FIELD(truncation), .fallback = "0.7", .max = 1},
    {"grain-density", "Of the grain, rho_k, in g/cm³", FIELD(grain_density), .fallback = "3.52",
     DENSITY},
    {"grain-points", "Random points inside the grain", FIELD(grain_points), .fallback = "20",
     .min = 1, .max = 2000},
    {"angle-x", "The grain is turned first around the cutting direction", "DEGREES", FIELD(angle_x),
     ANGLE},
    {"angle-y", "Then around the radius", "DEGREES", FIELD(angle_y), ANGLE},
    {"angle-z", "And then around the vertical", "DEGREES", FIELD(angle_z), ANGLE},
    {"spacing", "Between the workpiece's random points", "MM", FIELD(spacing), .fallback = "0.2",
     .min = 1e-3, .max = 100},
    {"tetrahedra", "Choose the spacing that gives the workpiece about so many", FIELD(tetrahedra),
     .min = 100, .max = 4e7},
    {"density", "Of the one material, or of the cement, rho_w, in g/cm³", FIELD(density),
     .fallback = "2", DENSITY},
    {"aggregate-share", "For concrete: the share of stones in the cement", FIELD(aggregate_share),
     .fallback = "0", .max = 1},
    {"aggregate-size", "The stones' mean size", "MM", FIELD(aggregate_size), .fallback = "8",
     .min = 0.01, .max = 1e4},
    {"aggregate-density", "Their density, in g/cm³", FIELD(aggregate_density), .fallback = "2.9",
     DENSITY},
    {"aggregate-hardness", "Their factor on force and wear", FIELD(aggregate_hardness),
     .fallback = "2", .min = 1e-3, .max = 1e3},
    {"break-out", "Diamond breaks on a piece of stone with so many times its mass, mu_k",
     FIELD(break_out), .fallback = "10.638", .above_min = true, .max = 1e30},
    {"wear-rate", "Height that a strike takes off the diamond, eta_k, in µm", "UM",
     FIELD(wear_rate), .fallback = "0.002", .max = 1e5},
    {"impact-time", "The divisor of all forces, t_d", FIELD(impact_time), .fallback = "39.8",
     .min = 1e-30, .max = 1e30},

    {"replicates",
     "Simulations of each run, with new grains and workpieces; by default 1, but 90 in all for "
     "fitting scale terms",
     FIELD(replicates), .min = 1, .max = 1e5},
    {"random-orientation", "Draw each grain's angles at random", FIELD(random_orientation)},
    {"all-series", "Write the force series of every run, not only of the first", FIELD(all_series)},
    {"search", "How contacts are found; all-pairs is a slow check, with the same result",
     FIELD(search), .fallback = "events", MW_CHOICES("events", "all-pairs")},

    {"measured", "Calibrate against these runs: their settings, normal_force and radial_force",
     FIELD(measured)},
    {"break-out-range", "Where calibration looks for --break-out", "LOW,HIGH",
     FIELD(break_out_range), .fallback = "5,25", .above_min = true, .max = 1e30},
    {"wear-rate-range", "Where it looks for --wear-rate", "LOW,HIGH", FIELD(wear_rate_range),
     .fallback = "0.001,0.04", .above_min = true, .max = 1e5},
    {"scale-terms", "Their form in diameter, speed and depth; best takes the closer fit",
     FIELD(scale_terms), .fallback = "best", MW_CHOICES("best", "linear", "power")},

    {"series", "INPUT is a force series to smooth; a column named time implies this",
     FIELD(series)},
    {"time", "The series' column of seconds; without one, --rate applies", "COL", FIELD(time),
     .columns = MW_NAMES_VALUE_COLUMNS},
    {"degree", "Of the local polynomials", FIELD(degree), .fallback = "1", .max = 2},
    {"time-window", "How far smoothing in time reaches; by default a twentieth of the series",
     "SECONDS", FIELD(time_window), .min = 1e-12, .max = 1e12},
    {"angle-window", "How far smoothing reaches around the wall", "DEGREES", FIELD(angle_window),
     .fallback = "9", .above_min = true, .max = 180},
    {"depth-window", "How far it reaches up and down", "REVOLUTIONS", FIELD(depth_window),
     .fallback = "6", .above_min = true, .max = 1e9},
    {0},
};

static const mw_output outputs[] = {
    {"runs", "Each run's settings, mean forces, wear in µm and removed volume in mm³"},
    {"details", "Each run's numbers and volumes of tetrahedra: removed, left, worn and broken out"},
    {"forces", "The series of the first run, or of INPUT: as sampled, and smoothed"},
    {"wall", "Its forces by angle and revolution: the mean in each cell, and smoothed"},
    {"scene", "The tetrahedra of the first run's grain, and of a stretch of its groove"},
    {"all-series", "The series of every run"},
    {"calibration", "Step 1: the share of the squared forces that each pair of parameters misses"},
    {"scale-terms", "Step 2: the coefficients of each force's scale term"},
    {"joint-regression", "Measured and simulated forces in one model; I_F marks their difference"},
    {"cross-residuals", "Each source's forces less the regression of the other"},
    {0},
};

static const char *const citations[] = {
    "Weihs, C., Raabe, N., Ferreira, M. and Rautert, C. (2014). Statistical process modelling for "
    "machining of inhomogeneous mineral subsoil. In Gaul, W. and others (eds), German-Japanese "
    "Interchange of Data Analysis Results. Springer. doi:10.1007/978-3-319-01264-3_22",
    "Barber, C. B., Dobkin, D. P. and Huhdanpaa, H. (1996). The Quickhull algorithm for convex "
    "hulls. ACM Transactions on Mathematical Software 22, 469-483.",
    NULL,
};

static mw_status smooth(mw_run *run, const mw_data *data, const mw_scratch_options *options)
{
    if (options->measured)
        return mw_fail(
            run, MW_BAD_USAGE,
            "--measured calibrates a simulation, but %s is a force series. Leave one out",
            mw_source_name(data));
    mw_force_series series;
    MW_TRY(mw_read_force_series(run, data, options, &series));
    MW_TRY(mw_add_count(run, "samples", series.count));
    return mw_smooth_forces(run, &series, options);
}

static mw_status simulate(mw_run *run, const mw_scratch_design *design, bool is_calibrated)
{
    mw_scratch_experiment experiment;
    MW_TRY(mw_simulate_design(run, "runs", design, mw_count_replicates(design, 1), &experiment));
    return mw_report_scratches(run, &experiment, is_calibrated);
}

/* `design` is NULL if the measured runs are the only ones. */
static mw_status calibrate(mw_run *run, const mw_data *measurements,
                           const mw_scratch_options *options, mw_scratch_design *design)
{
    for (size_t setting = MW_N_SETTINGS - MW_N_MODEL_PARAMETERS; design && setting < MW_N_SETTINGS;
         setting++)
        if (design->column_of[setting])
            return mw_fail(run, MW_BAD_USAGE,
                           "%s sets \"%s\", which --measured estimates. Leave one of them out",
                           mw_source_name(design->table), design->column_of[setting]->name);
    mw_scratch_design measured;
    mw_calibration calibration;
    mw_scratch_experiment repeated;
    MW_TRY(mw_read_measurements(run, measurements, options, &measured));
    MW_TRY(mw_calibrate_scratch(run, &measured, &calibration));
    MW_TRY(mw_apply_calibration(run, &calibration, &measured));
    MW_TRY(mw_simulate_design(run, "repeats", &measured, mw_count_replicates(&measured, 1),
                              &repeated));
    MW_TRY(mw_compare_with_measured(run, &calibration.varied, &repeated));
    if (!design)
        return mw_report_scratches(run, &repeated, true);
    MW_TRY(mw_apply_calibration(run, &calibration, design));
    return simulate(run, design, true);
}

static mw_status simulate_or_smooth(mw_run *run, const mw_data *data, const void *given)
{
    mw_scratch_options options = *(const mw_scratch_options *)given;
    const bool has_input = !mw_is_no_input(data);
    bool is_series = false;
    if (has_input) {
        MW_TRY(mw_as_table(run, data, &data));
        MW_TRY(mw_is_force_series(run, data, &options, &is_series));
    } else if (options.series || options.time) {
        return mw_fail(run, MW_BAD_USAGE,
                       "there is no force series to smooth. Give its file as INPUT");
    }
    if (is_series)
        return smooth(run, data, &options);

    if (!options.speed.given) {
        options.speed = (mw_maybe_number){true, USUAL_SPEED};
        MW_TRY(mw_record_option(run, (mw_value){"speed", MW_VALUE_NUMBER, .number = USUAL_SPEED}));
    }
    if (!options.measured && mw_holds_measurements(&data->table))
        return calibrate(run, data, &options, NULL);
    if (options.measured && !has_input)
        return calibrate(run, options.measured, &options, NULL);
    mw_scratch_design design;
    MW_TRY(mw_read_scratch_design(run, data, &options, &design));
    return options.measured ? calibrate(run, options.measured, &options, &design)
                            : simulate(run, &design, false);
}

const mw_method mw_scratch_method = {
    .name = "scratch",
    .title = "Single-grain scratch simulation",
    .question = "What forces and wear does a diamond grain meet as it drills stone or concrete?",
    .example = "--diameter 25 --spacing 0.1 --aggregate-share 0.4",
    .citations = citations,
    MW_USES({MW_HOLDS_DRILLING, ""}),
    .fit = {.work = simulate_or_smooth,
            .forms = MW_TAKES_TABLE | MW_TAKES_NO_INPUT,
            .abilities = MW_HANDLES_MISSING | MW_IS_RANDOM,
            .options = mw_scratch_option_rows,
            .options_size = sizeof(mw_scratch_options),
            .outputs = outputs},
};

MW_DEFINE_TYPED_CALLS(scratch)
