#include "methods/clustering/series/description.h"

#include "methods/clustering/series/basis.h"

#include <string.h>

mw_status mw_list_row(mw_run *run, mw_series_description *description, mw_series_table table,
                      const double cells[MW_MOST_CELLS])
{
    mw_tidy_rows *listed = &description->tables[table];
    if (listed->count == listed->capacity) {
        listed->capacity = 2 * listed->capacity + 256;
        MW_RESIZE(run, listed->rows, listed->capacity);
    }
    mw_tidy_row *row = &listed->rows[listed->count++];
    *row = (mw_tidy_row){description->class, description->variable};
    memcpy(row->cells, cells, sizeof row->cells);
    return MW_OK;
}

mw_status mw_list_coefficient(mw_run *run, mw_series_description *description, double value,
                              const char *format, ...)
{
    const char *name;
    int32_t term;
    va_list arguments;
    va_start(arguments, format);
    const mw_status status = mw_format_list(run, &run->scratch, &name, format, arguments);
    va_end(arguments);
    MW_TRY(status);
    MW_TRY(mw_dictionary_add(run, &description->terms, name, strlen(name), &term));
    return MW_LIST_ROW(run, description, MW_COEFFICIENTS_TABLE, term, value);
}

mw_status mw_list_mean(mw_run *run, mw_series_description *description, const char *prefix,
                       mw_series_units units, const double *coefficients, size_t count)
{
    mw_matrix restored;
    MW_TRY(mw_scratch_copy(run, mw_matrix_view(coefficients, 1, count), &restored));
    mw_restore_coefficients(description->design, units, restored.values, count);
    for (size_t j = 0; j < count; j++) {
        const char *name;
        MW_TRY(mw_name_coefficient(run, description->design->options.mean, j, &name));
        MW_TRY(mw_list_coefficient(run, description, restored.values[j], "%s%s", prefix, name));
    }
    return MW_OK;
}

/* `panel` names both the class and the variable, for charts that have a panel for each. */
static mw_status write_keys(mw_run *run, const mw_series_description *description,
                            const mw_tidy_rows *table, int32_t *codes)
{
    const mw_labels classes = description->classes, variables = description->panel->variables;
    for (size_t r = 0; r < table->count; r++)
        codes[r] = (int32_t)table->rows[r].class;
    MW_TRY(mw_add_text_column(run, "class", codes, classes));
    const bool is_joint = table == &description->tables[MW_COEFFICIENTS_TABLE] &&
                          description->design->options.model == MW_SERIES_FUNCTIONAL;
    if (variables.count == 1 || is_joint)
        return MW_OK;
    for (size_t r = 0; r < table->count; r++)
        codes[r] = (int32_t)table->rows[r].variable;
    MW_TRY(mw_add_text_column(run, "variable", codes, variables));
    const char **panels;
    MW_NEW(run, panels, classes.count * variables.count);
    for (size_t p = 0; p < classes.count * variables.count; p++)
        MW_TRY(mw_format(run, &panels[p], "%s, %s", classes.text[p % classes.count],
                         variables.text[p / classes.count]));
    for (size_t r = 0; r < table->count; r++)
        codes[r] = (int32_t)(table->rows[r].variable * classes.count + table->rows[r].class);
    return mw_add_text_column(run, "panel", codes,
                              (mw_labels){classes.count * variables.count, panels});
}

typedef struct tidy_column {
    const char *name;
    mw_labels labels; /* if its cells are codes */
} tidy_column;

static mw_status write_column(mw_run *run, const mw_time_axis *axis, const mw_tidy_rows *table,
                              size_t cell, tidy_column column, int32_t *codes)
{
    const bool is_time = strcmp(column.name, "time") == 0;
    double *numbers;
    MW_NEW_UNSET(run, numbers, table->count);
    for (size_t r = 0; r < table->count; r++) {
        const double value = table->rows[r].cells[cell];
        codes[r] = is_time || column.labels.count > 0 ? (int32_t)value : 0;
        numbers[r] = is_time ? axis->times[codes[r]] : value;
    }
    if (column.labels.count > 0)
        return mw_add_text_column(run, column.name, codes, column.labels);
    MW_TRY(mw_add_column_with_gaps(run, column.name, numbers, 1));
    if (!is_time || !axis->dates)
        return MW_OK;
    return mw_add_text_column(run, "date", codes, (mw_labels){axis->count, axis->dates});
}

mw_status mw_write_series_tables(mw_run *run, const mw_series_description *description)
{
    const mw_series_panel *panel = description->panel;
    const mw_labels states = panel->states;
    const struct {
        const char *name;
        tidy_column columns[MW_MOST_CELLS];
    } layouts[MW_N_SERIES_TABLES] = {
        {"coefficients", {{"term", mw_dictionary_labels(&description->terms)}, {"value"}}},
        {"curves", {{"time"}, {"series", description->classes}, {"value"}, {"low"}, {"high"}}},
        {"examples",
         {{"time"}, {"series", panel->labels}, {states.count ? "state" : "value", states}}},
        {"regimes", {{"time"}, {"regime"}, {"probability"}, {"mean"}}},
        {"transitions", {{"from", states}, {"to", states}, {"probability"}, {"count"}}},
        {"states", {{"time"}, {"state", states}, {"share"}}},
    };
    for (size_t t = 0; t < MW_N_SERIES_TABLES; t++) {
        const mw_tidy_rows *table = &description->tables[t];
        int32_t *codes;
        if (table->count == 0)
            continue;
        MW_NEW_UNSET(run, codes, table->count);
        MW_TRY(mw_begin_table(run, layouts[t].name, table->count));
        MW_TRY(write_keys(run, description, table, codes));
        for (size_t c = 0; c < MW_MOST_CELLS && layouts[t].columns[c].name; c++)
            MW_TRY(write_column(run, &panel->axis, table, c, layouts[t].columns[c], codes));
    }
    return MW_OK;
}
