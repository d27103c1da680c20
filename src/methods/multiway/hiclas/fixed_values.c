/* Files of fixed values have the form of components-N.csv and core.csv. What they leave out, or
 * leave empty, is free. */
#include "core/text.h"
#include "methods/multiway/components/modes.h"
#include "methods/multiway/hiclas/constraints.h"

static mw_status fix_entry(mw_run *run, const hc_shape *shape, int mode, size_t element, int bundle,
                           bool value, hc_rules *rules)
{
    if (!rules->must) {
        const size_t count = hc_padded(shape->extent[mode]);
        MW_NEW(run, rules->must, count);
        MW_NEW_UNSET(run, rules->may, count);
        for (size_t i = 0; i < count; i++)
            rules->may[i] = HC_ALL_BUNDLES;
    }
    if (value != (rules->flip != 0))
        rules->must[element] |= mw_bit((size_t)bundle);
    else
        rules->may[element] &= ~mw_bit((size_t)bundle);
    return MW_OK;
}

/* The element of `mode` that each row names, by `column` or, without one, by the row names. */
static mw_status find_elements(mw_run *run, const mw_data *file, const mw_column *column,
                               const mw_mode *mode, int32_t **elements)
{
    mw_factor names = {.levels = file->table.row_names};
    int32_t *of_level;
    if (column)
        MW_TRY(mw_column_as_factor(run, file, column, &names));
    MW_TRY(mw_match_levels(run, names.levels, mode->labels, &of_level));
    MW_NEW(run, *elements, file->table.n_rows);
    for (size_t row = 0; row < file->table.n_rows; row++) {
        const int32_t level = column ? names.codes[row] : (int32_t)row;
        (*elements)[row] = level == MW_MISSING_CODE ? level : of_level[level];
        if ((*elements)[row] == MW_MISSING_CODE)
            return mw_fail(run, MW_BAD_DATA,
                           "%s: \"%.100s\" is no label of %.60s in the data. Correct it, or remove "
                           "its row",
                           mw_source_name(file),
                           level == MW_MISSING_CODE ? "" : names.levels.text[level], mode->name);
    }
    return MW_OK;
}

/* The bundle that a column is named after, or else the one at its position. */
static int bundle_of_column(const mw_column *column, size_t position)
{
    double number;
    const size_t prefix = sizeof "bundle" - 1;
    if (mw_matches_pattern("bundle*", column->name) &&
        mw_parse_number(column->name + prefix, &number) && number >= 1.0)
        return (int)fmin(number, HC_MAX_RANK + 1) - 1;
    return (int)MW_MIN(position, HC_MAX_RANK);
}

static mw_status fix_components(mw_run *run, const mw_data *given, const mw_mode *labels, int mode,
                                hc_problem *problem)
{
    const mw_data *file;
    MW_TRY(mw_as_table(run, given, &file));
    MW_TRY(mw_require_cells(run, file));
    const mw_table *table = &file->table;
    const size_t first = table->row_names.count == 0;
    int32_t *elements;
    MW_TRY(find_elements(run, file, first ? table->columns : NULL, labels, &elements));
    for (size_t j = first; j < table->n_columns; j++) {
        const int bundle = bundle_of_column(&table->columns[j], j - first);
        if (bundle >= problem->shape.rank[mode])
            return mw_fail(run, MW_BAD_USAGE,
                           "%s: the column \"%.60s\" fixes a bundle beyond the rank of %d. Raise "
                           "--rank, or remove the column",
                           mw_source_name(file), table->columns[j].name, problem->shape.rank[mode]);
        mw_column column;
        MW_TRY(mw_parse_column(run, file, &table->columns[j], true, &column));
        for (size_t row = 0; row < table->n_rows; row++) {
            const double value = mw_number_at(&column, row);
            if (value == 0.0 || value == 1.0)
                MW_TRY(fix_entry(run, &problem->shape, mode, (size_t)elements[row], bundle,
                                 value == 1.0, &problem->rules[mode]));
            else if (!isnan(value))
                return mw_fail_at_cell(run, file, &column, row,
                                       "cannot be an entry of a bundle. Write 0, 1 or nothing");
        }
    }
    return MW_OK;
}

mw_status mw_hc_make_core_fixable(mw_run *run, hc_problem *problem)
{
    if (problem->core_rules.fixed)
        return MW_OK;
    MW_NEW_UNSET(run, problem->core_rules.fixed, problem->shape.n_terms);
    for (size_t t = 0; t < problem->shape.n_terms; t++)
        problem->core_rules.fixed[t] = NAN;
    return MW_OK;
}

/* For each row, the bundle in column `mode`, or for the mode of slices the element. */
static mw_status read_core_indices(mw_run *run, const mw_data *file, const hc_shape *shape,
                                   const mw_mode *modes, int mode, int32_t **indices)
{
    const mw_column *given = &file->table.columns[mode];
    if (mode == shape->slices)
        return find_elements(run, file, given, &modes[mode], indices);
    mw_column column;
    MW_TRY(mw_column_as_numbers(run, file, given, &column));
    MW_NEW(run, *indices, file->table.n_rows);
    for (size_t row = 0; row < file->table.n_rows; row++) {
        const double number = mw_number_at(&column, row);
        if (!(number >= 1.0 && number <= shape->rank[mode]) || number != floor(number))
            return mw_fail_at_cell(run, file, given, row,
                                   "is no bundle. Write a number from 1 to the rank, %d",
                                   shape->rank[mode]);
        (*indices)[row] = (int32_t)number - 1;
    }
    return MW_OK;
}

static bool suits_core(hc_family family, double value)
{
    if (family == HC_REAL)
        return value >= 0.0 && value <= 1e100;
    return value >= 0.0 && value == floor(value) &&
           value <= (family == HC_RATING ? HC_MAX_RATING : 1);
}

static mw_status fix_core(mw_run *run, const mw_data *file, const mw_mode *modes,
                          hc_problem *problem)
{
    const hc_shape *shape = &problem->shape;
    if (shape->core_kind == HC_IDENTITY_CORE)
        return mw_fail(run, MW_BAD_USAGE,
                       "--fix-core: this model's core is fixed already. Use --model tucker3");
    if (file->kind != MW_TABLE || file->table.n_columns <= (size_t)shape->n_modes)
        return mw_fail(run, MW_BAD_DATA,
                       "%s must have the form of core.csv: a column for each of the %d modes, then "
                       "the value",
                       mw_source_name(file), shape->n_modes);
    int32_t *indices[MW_MAX_MODES] = {0};
    mw_column values;
    for (int n = 0; n < shape->n_modes; n++)
        MW_TRY(read_core_indices(run, file, shape, modes, n, &indices[n]));
    MW_TRY(mw_column_as_numbers(run, file, &file->table.columns[shape->n_modes], &values));
    if (shape->core_kind == HC_FREE_CORE)
        MW_TRY(mw_hc_make_core_fixable(run, problem));
    for (size_t row = 0; row < file->table.n_rows; row++) {
        const double value = mw_number_at(&values, row);
        if (isnan(value))
            continue;
        if (!suits_core(shape->spec.family, value))
            return mw_fail_at_cell(run, file, &values, row,
                                   "cannot stand in this model's core, which takes the same kind "
                                   "of values as its data");
        hc_term term = {{0}};
        for (int n = 0; n < shape->n_modes; n++)
            term.bundle[n] = (uint8_t)indices[n][row];
        const size_t t = mw_hc_term_index(shape, &term);
        if (shape->core_kind == HC_FREE_CORE)
            problem->core_rules.fixed[t] = value;
        else
            MW_TRY(fix_entry(run, shape, shape->slices, (size_t)indices[shape->slices][row], (int)t,
                             value == 1.0, &problem->rules[shape->slices]));
    }
    return MW_OK;
}

mw_status mw_hc_read_fixed_values(mw_run *run, const mw_mode *modes, hc_problem *problem)
{
    const mw_hiclas_options *options = problem->options;
    for (int n = 0; n < MW_HICLAS_FIXABLE_MODES; n++) {
        if (!options->fix[n])
            continue;
        const int mode = mw_hc_mode_reducing(&problem->shape, n);
        if (mode == HC_NO_MODE)
            return mw_fail(run, MW_BAD_USAGE,
                           "--fix-%d: the model has no component matrix for mode %d", n + 1, n + 1);
        MW_TRY(fix_components(run, options->fix[n], &modes[mode], mode, problem));
    }
    return options->fix_core ? fix_core(run, options->fix_core, modes, problem) : MW_OK;
}
