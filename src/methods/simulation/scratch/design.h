/* The runs to simulate: from the options alone, from a design table, or from a table of measured
 * forces. A column that is named as a setting overrules that option. */
#pragma once

#include "core/frame.h"
#include "methods/simulation/scratch/process.h"

/* The options' rows. The first MW_N_SETTINGS are the settings, of which the first are the process
 * parameters d_p, v_p and a_p, and the last are the model parameters. */
extern const mw_option mw_scratch_option_rows[];
enum { MW_N_PROCESS_PARAMETERS = 3, MW_N_MODEL_PARAMETERS = 3, MW_N_SETTINGS = 22 };

typedef struct mw_scratch_run {
    mw_scratch_options settings;
    const char *label;
    size_t row;                   /* in the table */
    size_t key, grain_key;        /* of its random streams */
    double measured[MW_N_FORCES]; /* in a table of measurements */
    double scale[MW_N_FORCES];    /* of its simulated forces */
} mw_scratch_run;

typedef struct mw_scratch_design {
    const mw_data *table; /* NULL for the options alone */
    size_t count;
    mw_scratch_run *runs;
    const mw_column *column_of[MW_N_SETTINGS]; /* NULL where the option holds */
    mw_column_list carried;                    /* to the table of results, without effect */
} mw_scratch_design;

double mw_get_setting(const mw_scratch_options *settings, size_t setting);

/* Whether a table has both forces, and a process parameter. */
bool mw_holds_measurements(const mw_table *table);

/* `data` is INPUT, which may be no input. Each refuses impossible settings. */
mw_status mw_read_scratch_design(mw_run *run, const mw_data *data,
                                 const mw_scratch_options *options, mw_scratch_design *design);

/* `data` is INPUT or --measured. Rows without both forces are left out. */
mw_status mw_read_measurements(mw_run *run, const mw_data *data, const mw_scratch_options *options,
                               mw_scratch_design *design);
