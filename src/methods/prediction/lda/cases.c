#include "methods/prediction/lda/cases.h"

#include "core/parallel.h"
#include "core/result.h"
#include "methods/prediction/lda/curves.h"
#include "numeric/order.h"

#include <math.h>

/* A curve's columns: one of values, a centre line's coordinates, or in wide form one a point. */
typedef struct curve {
    size_t n_columns;
    const mw_column *columns;
} curve;

typedef struct reading {
    const mw_lda_curving *curving;
    mw_frame frame;
    bool is_long;
    size_t n_cases, n_curves;
    curve *curves;
    const char **curve_names;
    size_t *first;    /* case i has the points first[i] to first[i + 1] - 1 */
    mw_keyed *points; /* each a position and a row, in order within a case */
    double *sections; /* curves x sections x cases */
} reading;

static mw_status find_numbers(mw_run *run, const mw_data *data, const char *option,
                              const char *list, curve *found)
{
    mw_column_list columns;
    mw_column *numeric;
    MW_TRY(mw_find_columns(run, data, option, list, &columns));
    MW_NEW(run, numeric, columns.count);
    for (size_t j = 0; j < columns.count; j++)
        MW_TRY(mw_column_as_numbers(run, data, columns.column[j], &numeric[j]));
    *found = (curve){columns.count, numeric};
    return MW_OK;
}

static mw_status find_curves(mw_run *run, reading *job, size_t n_ids)
{
    const mw_lda_curving *curving = job->curving;
    curve values, line;
    MW_TRY(find_numbers(run, job->frame.data, "curves", curving->curves, &values));
    MW_TRY(find_numbers(run, job->frame.data, "centre-line", curving->centre_line, &line));
    if (curving->centre_line && (line.n_columns < 2 || line.n_columns > 3))
        return mw_fail(run, MW_BAD_USAGE,
                       "--centre-line needs two or three coordinates, such as x,y,z");
    const bool ids_repeat = n_ids > 0 && job->frame.n_rows >= MW_LDA_FEWEST_POINTS * n_ids;
    job->is_long = ids_repeat || curving->centre_line || curving->along ||
                   values.n_columns < MW_LDA_FEWEST_POINTS;
    if (job->is_long && !ids_repeat)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: a curve needs %d points or more. Name with --id the column that says "
                       "whose point a row is, or give --curves a column for each point",
                       mw_source_name(job->frame.data), MW_LDA_FEWEST_POINTS);
    MW_NEW(run, job->curves, values.n_columns + 1);
    MW_NEW(run, job->curve_names, values.n_columns + 1);
    for (size_t j = 0; j < (job->is_long ? values.n_columns : 1); j++) {
        job->curve_names[job->n_curves] = job->is_long ? values.columns[j].name : "section";
        job->curves[job->n_curves++] = job->is_long ? (curve){1, &values.columns[j]} : values;
    }
    if (curving->centre_line) {
        job->curve_names[job->n_curves] = "curvature";
        job->curves[job->n_curves++] = line;
    }
    return MW_OK;
}

/* In wide form `ids` is NULL, and each row is a case. */
static mw_status group_rows(mw_run *run, reading *job, const int32_t *ids)
{
    const mw_frame *frame = &job->frame;
    curve along;
    size_t *next;
    mw_keyed *spare;
    MW_TRY(find_numbers(run, frame->data, "along", job->curving->along, &along));
    MW_NEW(run, job->first, job->n_cases + 1);
    MW_NEW(run, next, job->n_cases);
    MW_NEW_UNSET(run, job->points, frame->n_rows);
    MW_NEW_UNSET(run, spare, frame->n_rows);
    for (size_t i = 0; i < frame->n_rows; i++) {
        if (ids && ids[i] == MW_MISSING_CODE)
            return mw_fail_at_cell(run, frame->data, frame->id, i,
                                   "leaves a point without a curve. Fill it in");
        job->first[(ids ? (size_t)ids[i] : i) + 1]++;
    }
    for (size_t c = 0; c < job->n_cases; c++)
        job->first[c + 1] += job->first[c];
    for (size_t i = 0; i < frame->n_rows; i++) {
        const size_t c = ids ? (size_t)ids[i] : i;
        const double position = along.n_columns ? mw_number_at(along.columns, i) : (double)next[c];
        if (isnan(position))
            return mw_fail_at_cell(run, frame->data, along.columns, i,
                                   "leaves a point without a position. Fill it in");
        job->points[job->first[c] + next[c]++] = (mw_keyed){position, i};
    }
    for (size_t c = 0; c < job->n_cases; c++)
        mw_sort_keyed(job->points + job->first[c], next[c], spare);
    return MW_OK;
}

/* Leaves out the points that lack a value. */
static mw_status gather_points(mw_run *run, const reading *job, const curve *source, size_t c,
                               double **positions, mw_matrix *points)
{
    const mw_keyed *own = job->points + job->first[c];
    const size_t count = job->is_long ? job->first[c + 1] - job->first[c] : source->n_columns;
    size_t n_kept = 0;
    MW_NEW(run, *positions, count);
    MW_TRY(mw_scratch_matrix(run, job->is_long ? source->n_columns : 1, count, points));
    for (size_t i = 0; i < count; i++) {
        bool is_whole = true;
        for (size_t j = 0; j < points->n_rows; j++) {
            const double value = job->is_long ? mw_number_at(&source->columns[j], own[i].index)
                                              : mw_number_at(&source->columns[i], own->index);
            is_whole &= !isnan(value);
            mw_row(*points, j)[n_kept] = value;
        }
        (*positions)[n_kept] = job->is_long ? own[i].key : (double)i;
        n_kept += is_whole;
    }
    points->n_columns = n_kept;
    return MW_OK;
}

static mw_status summarise_cases(mw_run *run, void *argument, size_t begin, size_t end)
{
    const reading *job = argument;
    const size_t cells_of_curve = (size_t)job->curving->n_sections * job->n_cases;
    for (size_t c = begin; c < end; c++)
        for (size_t k = 0; k < job->n_curves; k++) {
            double *positions;
            mw_matrix points;
            MW_TRY(gather_points(run, job, &job->curves[k], c, &positions, &points));
            MW_TRY(mw_lda_summarise_curve(run, job->curving, positions, points,
                                          job->sections + k * cells_of_curve + c, job->n_cases));
        }
    return MW_OK;
}

static double cell_at(const mw_column *column, size_t row)
{
    if (column->numbers)
        return mw_number_at(column, row);
    return column->codes[row] == MW_MISSING_CODE ? NAN : (double)column->codes[row];
}

/* Each case's filled cell. `*clash` is a row that differs from another of its case, or SIZE_MAX. */
static mw_status take_by_case(mw_run *run, const reading *job, const mw_column *column,
                              mw_column *by_case, size_t *clash)
{
    double *cells;
    int32_t *codes;
    MW_NEW_UNSET(run, cells, job->n_cases);
    *clash = SIZE_MAX;
    for (size_t c = 0; c < job->n_cases; c++) {
        cells[c] = NAN;
        for (size_t i = job->first[c]; i < job->first[c + 1]; i++) {
            const double cell = cell_at(column, job->points[i].index);
            if (isnan(cells[c]))
                cells[c] = cell;
            else if (!isnan(cell) && cell != cells[c])
                *clash = MW_MIN(*clash, job->points[i].index);
        }
    }
    *by_case = (mw_column){column->name, cells, 1};
    if (column->numbers)
        return MW_OK;
    MW_NEW_UNSET(run, codes, job->n_cases);
    for (size_t c = 0; c < job->n_cases; c++)
        codes[c] = isnan(cells[c]) ? MW_MISSING_CODE : (int32_t)cells[c];
    *by_case = (mw_column){column->name, .codes = codes, .levels = column->levels};
    return MW_OK;
}

static mw_status take_target(mw_run *run, const reading *job, mw_lda_cases *cases)
{
    const mw_frame *frame = &job->frame;
    mw_data *data;
    mw_column *target;
    size_t clash;
    MW_NEW(run, data, 1);
    MW_NEW(run, target, 1);
    *data = (mw_data){MW_TABLE, frame->data->source, .table = {job->n_cases, 1, target}};
    cases->data = data;
    if (!frame->target)
        return MW_OK;
    cases->target = target;
    MW_TRY(take_by_case(run, job, frame->target, target, &clash));
    return clash == SIZE_MAX
               ? MW_OK
               : mw_fail_at_cell(run, frame->data, frame->target, clash,
                                 "differs from the class in another row of its curve. Give each "
                                 "curve one class, or name another --id");
}

static mw_status take_variables(mw_run *run, const reading *job, mw_lda_cases *cases)
{
    const size_t n_sections = (size_t)job->curving->n_sections;
    size_t count = job->n_curves * n_sections;
    mw_column *variables;
    const char **names;
    MW_NEW(run, variables, count + job->frame.n_variables);
    MW_NEW(run, names, count + job->frame.n_variables);
    for (size_t j = 0; j < count; j++) {
        MW_TRY(mw_format(run, &names[j], "%s_%zu", job->curve_names[j / n_sections],
                         j % n_sections + 1));
        variables[j] = (mw_column){names[j], job->sections + j * job->n_cases, 1};
    }
    for (size_t j = 0; j < job->frame.n_variables; j++) {
        size_t clash;
        names[count] = job->frame.variable_names.text[j];
        MW_TRY(take_by_case(run, job, &job->frame.variables[j], &variables[count], &clash));
        if (clash == SIZE_MAX)
            count++;
        else if (run->fitted)
            return mw_fail_at_cell(run, job->frame.data, &job->frame.variables[j], clash,
                                   "differs from another row of its curve. Give it one value");
        else
            MW_TRY(mw_warn(run,
                           "\"%s\" varies within a curve, and is left out. If it holds positions "
                           "or a curve, name it in --along or --curves.",
                           names[count]));
    }
    cases->names = (mw_labels){count, names};
    cases->variables = variables;
    return MW_OK;
}

static mw_status read_curves(mw_run *run, reading *job, mw_lda_cases *cases)
{
    mw_factor ids = {0};
    if (job->frame.id)
        MW_TRY(mw_column_as_factor(run, job->frame.data, job->frame.id, &ids));
    MW_TRY(find_curves(run, job, ids.levels.count));
    *cases = (mw_lda_cases){.labels = job->is_long ? ids.levels : job->frame.labels,
                            .curves = {job->n_curves, job->curve_names}};
    job->n_cases = cases->labels.count;
    MW_TRY(group_rows(run, job, job->is_long ? ids.codes : NULL));
    MW_NEW_UNSET(run, job->sections,
                 mw_times(job->n_curves * (size_t)job->curving->n_sections, job->n_cases));
    MW_TRY(mw_parallel_for(run, job->n_cases, 8, summarise_cases, job));
    MW_TRY(take_target(run, job, cases));
    return take_variables(run, job, cases);
}

mw_status mw_lda_read_cases(mw_run *run, const mw_data *data, const mw_lda_curving *curving,
                            const mw_labels *measured, mw_lda_cases *cases)
{
    const bool has_curves = curving->curves || curving->centre_line;
    const mw_frame_rules rules = {.binary_words = true,
                                  .no_variables_needed = has_curves,
                                  .own_roles = {{"curves", curving->curves},
                                                {"centre-line", curving->centre_line},
                                                {"along", curving->along}},
                                  .expected = measured};
    reading job = {curving};
    const mw_frame *frame = &job.frame;
    MW_TRY(mw_read_frame(run, data, &rules, &job.frame));
    if (has_curves)
        return read_curves(run, &job, cases);
    *cases = (mw_lda_cases){frame->data,      frame->target,
                            frame->labels,    frame->variable_names,
                            frame->variables, .is_complete = frame->n_missing == 0,
                            .id = frame->id};
    return MW_OK;
}
