#include "methods/simulation/scratch/design.h"

#include "core/memory.h"
#include "core/no_input.h"
#include "core/options.h"
#include "core/result.h"
#include "core/where.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const double MOST_TETRAHEDRA = 5e7, MOST_SAMPLES = 2e7, MOST_REVOLUTIONS = 1e5;
static const double LEAST_DIAMETER_IN_GRAINS = 10, BYTES_PER_TETRAHEDRON = 120;

/* The paper's names and symbols. */
static const char *const ALIASES[][2] = {{"d_p", "diameter"},
                                         {"hole_diameter", "diameter"},
                                         {"v_p", "speed"},
                                         {"cutting_speed", "speed"},
                                         {"rpm", "speed"},
                                         {"a_p", "depth"},
                                         {"feed", "depth"},
                                         {"depth_of_cut", "depth"},
                                         {"r_p", "rate"},
                                         {"mu_k", "break-out"},
                                         {"eta_k", "wear-rate"},
                                         {"t_d", "impact-time"},
                                         {"F_n", "normal_force"},
                                         {"F_r", "radial_force"},
                                         {"normal", "normal_force"},
                                         {"radial", "radial_force"}};

/* Ignoring letter case, and what separates words. */
static bool is_spelt_alike(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "-_. ");
        b += strspn(b, "-_. ");
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return *a == *b;
    }
}

static bool stands_for(const mw_column *column, const char *name)
{
    for (size_t i = 0; i < MW_COUNT(ALIASES); i++)
        if (is_spelt_alike(column->name, ALIASES[i][0]))
            return strcmp(name, ALIASES[i][1]) == 0;
    return is_spelt_alike(column->name, name);
}

static const mw_column *find_column(const mw_table *table, const char *name)
{
    for (size_t j = 0; j < table->n_columns; j++)
        if (stands_for(&table->columns[j], name))
            return &table->columns[j];
    return NULL;
}

/* MW_N_SETTINGS if it is none. */
static size_t setting_of(const mw_column *column)
{
    size_t setting = 0;
    while (setting < MW_N_SETTINGS && !stands_for(column, mw_scratch_option_rows[setting].name))
        setting++;
    return setting;
}

static size_t count_process_parameters(const mw_table *table)
{
    size_t count = 0;
    for (size_t setting = 0; setting < MW_N_PROCESS_PARAMETERS; setting++)
        count += find_column(table, mw_scratch_option_rows[setting].name) != NULL;
    return count;
}

bool mw_holds_measurements(const mw_table *table)
{
    return find_column(table, MW_FORCE_NAMES[MW_NORMAL]) &&
           find_column(table, MW_FORCE_NAMES[MW_RADIAL]) && count_process_parameters(table) > 0;
}

double mw_get_setting(const mw_scratch_options *settings, size_t setting)
{
    const mw_option *row = &mw_scratch_option_rows[setting];
    const void *field = (const char *)settings + row->offset;
    switch (row->kind) {
    case MW_OPTION_INTEGER:
        return *(const int *)field;
    case MW_OPTION_MAYBE_INTEGER:
        return ((const mw_maybe_integer *)field)->value;
    case MW_OPTION_MAYBE_NUMBER:
        return ((const mw_maybe_number *)field)->value;
    default:
        return *(const double *)field;
    }
}

static mw_status check_settings(mw_run *run, const mw_scratch_options *settings)
{
    if (settings->total_depth * MW_MM_PER_MICRON >= settings->grain_size)
        return mw_fail(run, MW_BAD_USAGE,
                       "a grain of %g mm cannot cut %g µm deep, since its holder would meet the "
                       "stone. Lower --total-depth, or raise --grain-size",
                       settings->grain_size, settings->total_depth);
    if (settings->diameter < LEAST_DIAMETER_IN_GRAINS * settings->grain_size)
        return mw_fail(run, MW_BAD_USAGE,
                       "a --diameter of %g mm is too tight a track for a --grain-size of %g mm. "
                       "It must be %g times as large; both are in mm",
                       settings->diameter, settings->grain_size, LEAST_DIAMETER_IN_GRAINS);
    if (settings->depth > settings->total_depth ||
        mw_scratch_revolutions(settings) > MOST_REVOLUTIONS)
        return mw_fail(
            run, MW_BAD_USAGE,
            "a --depth of %g µm reaches the --total-depth of %g µm in %g revolutions. Set "
            "them, both in µm, for 1 to %g revolutions",
            settings->depth, settings->total_depth, mw_scratch_revolutions(settings),
            MOST_REVOLUTIONS);
    if (mw_scratch_samples(settings) > MOST_SAMPLES)
        return mw_fail(run, MW_BAD_USAGE,
                       "a scratch of %g s at %g Hz has more than %.0f samples. Lower --rate, or "
                       "raise --speed or --depth",
                       mw_scratch_seconds(settings), settings->rate, MOST_SAMPLES);
    const double n_tetrahedra = mw_expected_tetrahedra(settings);
    if (n_tetrahedra > MOST_TETRAHEDRA)
        return mw_fail(run, MW_BAD_USAGE,
                       "the workpiece would have %.2g tetrahedra, and the limit is %.0f. Raise "
                       "--spacing, or give --tetrahedra",
                       n_tetrahedra, MOST_TETRAHEDRA);
    return mw_check_memory(run, BYTES_PER_TETRAHEDRON * n_tetrahedra,
                           "a workpiece of %.2g tetrahedra", n_tetrahedra);
}

static mw_status check_run(mw_run *run, const mw_data *table, const mw_scratch_run *one)
{
    const mw_status status = check_settings(run, &one->settings);
    if (status != MW_BAD_USAGE)
        return status;
    const mw_error cause = *run->error;
    char place[MW_ROW_NAME_SIZE];
    return mw_fail(run, MW_BAD_DATA, "%s, %s: %s", mw_source_name(table),
                   mw_name_row(run, table, one->row, place), cause.message);
}

static mw_status read_setting(mw_run *run, mw_scratch_design *design, size_t setting)
{
    const mw_column *column = design->column_of[setting];
    const mw_option *row = &mw_scratch_option_rows[setting];
    mw_column numeric;
    MW_TRY(mw_column_as_numbers(run, design->table, column, &numeric));
    for (mw_scratch_run *one = design->runs; one < design->runs + design->count; one++) {
        const double value = mw_number_at(&numeric, one->row);
        if (isnan(value))
            return mw_fail_at_cell(run, design->table, column, one->row,
                                   "leaves the run without its %s. Fill it in", row->name);
        char text[MW_NUMBER_TEXT_SIZE];
        mw_format_number(value, text);
        if (mw_option_parse(row, text, &one->settings, run->error) != MW_OK ||
            mw_check_option_range(run, row, (char *)&one->settings + row->offset) != MW_OK) {
            const mw_error cause = *run->error;
            return mw_fail_at_cell(run, design->table, column, one->row, "is impossible: %s",
                                   cause.message);
        }
    }
    return MW_OK;
}

static mw_status read_settings(mw_run *run, mw_scratch_design *design)
{
    for (size_t setting = 0; setting < MW_N_SETTINGS; setting++)
        if (design->column_of[setting])
            MW_TRY(read_setting(run, design, setting));
    for (size_t i = 0; i < design->count; i++)
        MW_TRY(check_run(run, design->table, &design->runs[i]));
    return MW_OK;
}

static bool is_one_of(const mw_column *column, mw_labels names)
{
    for (size_t i = 0; i < names.count; i++)
        if (stands_for(column, names.text[i]))
            return true;
    return false;
}

/* A mistyped setting must not pass for a remark. */
static mw_status refuse_column(mw_run *run, const mw_data *table, const mw_column *column)
{
    const char *names[MW_N_SETTINGS];
    for (size_t setting = 0; setting < MW_N_SETTINGS; setting++)
        names[setting] = mw_scratch_option_rows[setting].name;
    char hint[MW_HINT_SIZE];
    return mw_fail(
        run, MW_BAD_DATA,
        "%s: the column \"%.100s\" is no setting. %s Rename it or leave it out (--drop); "
        "if the table is a force series, add --series",
        mw_source_name(table), column->name,
        mw_suggest(column->name, (mw_labels){MW_N_SETTINGS, names}, hint));
}

/* Of measurements, other numeric columns are further responses, unless one may be a missing process
 * parameter; and the model parameters are to be estimated. */
static mw_status give_role(mw_run *run, mw_scratch_design *design, const mw_column *column,
                           bool is_measured)
{
    const size_t setting = setting_of(column);
    if (setting < MW_N_SETTINGS && design->column_of[setting])
        return mw_fail(run, MW_BAD_DATA, "%s: \"%.100s\" and \"%.100s\" both give --%s. Keep one",
                       mw_source_name(design->table), design->column_of[setting]->name,
                       column->name, mw_scratch_option_rows[setting].name);
    if (setting < MW_N_SETTINGS) {
        if (!is_measured || setting < MW_N_SETTINGS - MW_N_MODEL_PARAMETERS)
            design->column_of[setting] = column;
        return MW_OK;
    }
    if (is_one_of(column, MW_LABELS_OF("", "run", "label", "id")) ||
        (is_measured &&
         is_one_of(column, MW_LABELS_OF("normal_force", "radial_force", "removed_volume", "wear"))))
        return MW_OK;
    const bool is_known = is_one_of(column, MW_LABELS_OF("grain", "point", "block", "replicate"));
    if (!column->numbers || is_known) {
        design->carried.column[design->carried.count++] = column;
        if (is_measured || is_known)
            return MW_OK;
        return mw_warn(run, "The column \"%s\" is no setting: it is copied, and has no effect.",
                       column->name);
    }
    if (is_measured && count_process_parameters(&design->table->table) == MW_N_PROCESS_PARAMETERS)
        return MW_OK;
    return refuse_column(run, design->table, column);
}

/* A run's streams follow its row in the whole table, so that --where changes no result. */
static mw_status list_runs(mw_run *run, const mw_scratch_options *options, mw_labels labels,
                           mw_scratch_design *design)
{
    const mw_selection *selection = mw_selection_of(run, design->table);
    const mw_data *whole = selection ? selection->whole : design->table;
    const mw_column *grain = find_column(&whole->table, "grain");
    mw_factor grains = {0};
    if (grain)
        MW_TRY(mw_column_as_factor(run, whole, grain, &grains));
    design->count = labels.count;
    MW_NEW(run, design->runs, design->count);
    MW_NEW(run, design->carried.column, whole->table.n_columns);
    for (size_t i = 0; i < design->count; i++) {
        const size_t key = selection ? (size_t)selection->rows[i] : i;
        const bool shares_grain = grain && grains.codes[key] != MW_MISSING_CODE;
        design->runs[i] =
            (mw_scratch_run){*options,
                             labels.text[i],
                             i,
                             key,
                             shares_grain ? whole->table.n_rows + (size_t)grains.codes[key] : key,
                             .scale = {1, 1}};
    }
    return MW_OK;
}

static mw_status read_input(mw_run *run, const mw_data *data, const mw_scratch_options *options,
                            bool is_measured, mw_scratch_design *design)
{
    mw_frame frame;
    const mw_frame_rules rules = {.no_automatic_id =
                                      data->table.n_columns > 0 &&
                                      setting_of(data->table.columns) < MW_N_SETTINGS,
                                  .no_variables_needed = true};
    MW_TRY(mw_read_frame(run, data, &rules, &frame));
    MW_TRY(list_runs(run, options, frame.labels, design));
    for (size_t j = 0; j < frame.n_variables; j++)
        MW_TRY(give_role(run, design, &frame.variables[j], is_measured));
    for (size_t j = 0; j < frame.annotations.count && !options->common.columns; j++)
        MW_TRY(give_role(run, design, frame.annotations.column[j], is_measured));
    return MW_OK;
}

mw_status mw_read_scratch_design(mw_run *run, const mw_data *data,
                                 const mw_scratch_options *options, mw_scratch_design *design)
{
    *design = (mw_scratch_design){.count = 1};
    if (mw_is_no_input(data)) {
        MW_NEW(run, design->runs, 1);
        *design->runs = (mw_scratch_run){*options, "1", .scale = {1, 1}};
        return check_settings(run, options);
    }
    design->table = data;
    MW_TRY(read_input(run, data, options, false, design));
    return read_settings(run, design);
}

static mw_status read_forces(mw_run *run, mw_scratch_design *design)
{
    const mw_data *table = design->table;
    mw_column forces[MW_N_FORCES];
    for (int f = 0; f < MW_N_FORCES; f++)
        MW_TRY(mw_column_as_numbers(run, table, find_column(&table->table, MW_FORCE_NAMES[f]),
                                    &forces[f]));
    size_t n_kept = 0;
    for (size_t i = 0; i < design->count; i++) {
        mw_scratch_run *one = &design->runs[i];
        for (int f = 0; f < MW_N_FORCES; f++)
            one->measured[f] = mw_number_at(&forces[f], i);
        if (!isnan(one->measured[MW_NORMAL]) && !isnan(one->measured[MW_RADIAL]))
            design->runs[n_kept++] = *one;
    }
    if (n_kept < design->count)
        MW_TRY(mw_warn(run, "Of %zu measured runs, %zu lacked a force and could not be used.",
                       design->count, design->count - n_kept));
    design->count = n_kept;
    return MW_OK;
}

static mw_status read_further_table(mw_run *run, const mw_scratch_options *options,
                                    mw_scratch_design *design)
{
    const mw_table *table = &design->table->table;
    mw_labels labels;
    MW_TRY(mw_numbered_labels(run, "", table->n_rows, &labels));
    MW_TRY(list_runs(run, options, labels, design));
    for (size_t j = 0; j < table->n_columns; j++)
        MW_TRY(give_role(run, design, &table->columns[j], true));
    return MW_OK;
}

mw_status mw_read_measurements(mw_run *run, const mw_data *data, const mw_scratch_options *options,
                               mw_scratch_design *design)
{
    *design = (mw_scratch_design){0};
    MW_TRY(mw_as_table(run, data, &design->table));
    MW_TRY(mw_require_cells(run, design->table));
    if (!mw_holds_measurements(&design->table->table))
        return mw_fail(run, MW_BAD_DATA,
                       "%s is no table of measured forces. It needs a row for each run, with the "
                       "columns normal_force and radial_force, and diameter, speed or depth",
                       mw_source_name(data));
    MW_TRY(options->measured ? read_further_table(run, options, design)
                             : read_input(run, data, options, true, design));
    MW_TRY(read_forces(run, design));
    return read_settings(run, design);
}
