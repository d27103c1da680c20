#include "methods/prediction/fm/predictors.h"

#include "core/result.h"
#include "core/roles.h"

#include <math.h>

static const char *const kind_options[MW_FM_N_KINDS] = {"categorical", "sets", "numeric"};

mw_status mw_fm_read_predictor(mw_run *run, const mw_data *data, mw_fm_predictor *predictor)
{
    if (predictor->kind == MW_FM_QUANTITY)
        return mw_column_as_numbers(run, data, predictor->source, &predictor->numeric);
    if (predictor->kind == MW_FM_SET)
        return mw_column_as_sets(run, data, predictor->source, &predictor->cells);
    mw_factor factor;
    MW_TRY(mw_column_as_factor(run, data, predictor->source, &factor));
    predictor->cells = (mw_sets){NULL, factor.codes, factor.levels};
    return MW_OK;
}

static bool is_fraction(double number)
{
    return number != floor(number) && !isnan(number);
}

/* Any double this large is whole. It is a label only if its digits were kept. */
static bool is_huge(const mw_column *column, size_t row)
{
    return !column->codes && fabs(mw_number_at(column, row)) > 0x1p64;
}

/* A mistyped cell does not turn a column of fractions into categories: it is an error. */
static mw_status guess_kind(mw_run *run, const mw_data *data, const mw_column *column,
                            mw_fm_kind *kind)
{
    bool is_numeric, has_fractions = false;
    double number;
    MW_TRY(mw_holds_values(run, data, column, false, &is_numeric));
    if (column->numbers)
        for (size_t i = 0; i < data->table.n_rows && !has_fractions; i++)
            has_fractions = is_fraction(mw_number_at(column, i)) || is_huge(column, i);
    else
        for (size_t level = 0; level < column->levels.count && is_numeric; level++)
            has_fractions |=
                mw_parse_number(column->levels.text[level], &number) && is_fraction(number);
    *kind = has_fractions ? MW_FM_QUANTITY : MW_FM_CATEGORY;
    return MW_OK;
}

/* What the options say of one of the table's columns. */
typedef struct wish {
    bool is_variable, is_barred, is_named, has_kind;
    mw_fm_kind kind;
} wish;

static mw_status wish_kind(mw_run *run, const mw_data *data, const char *option, const char *list,
                           mw_fm_kind kind, wish *wishes)
{
    mw_column_list columns;
    MW_TRY(mw_find_columns(run, data, option, list, &columns));
    for (size_t j = 0; j < columns.count; j++) {
        wish *own = &wishes[columns.column[j] - data->table.columns];
        if (own->has_kind && own->kind != kind)
            return mw_fail(run, MW_BAD_USAGE,
                           "the column \"%.100s\" cannot be both --%s and --%s. Choose one",
                           columns.column[j]->name, kind_options[own->kind], option);
        own->has_kind = own->is_named = true;
        own->kind = kind;
    }
    return MW_OK;
}

/* Naming a column's kind makes it a predictor, unless it is the target or the id, or is dropped. */
static mw_status read_wishes(mw_run *run, const mw_frame *frame, const mw_fm_options *options,
                             wish **wishes)
{
    const mw_data *data = frame->data;
    const mw_column *first = data->table.columns;
    MW_NEW(run, *wishes, data->table.n_columns);
    mw_column_list variables, dropped;
    MW_TRY(mw_find_fitted_columns(run, data, frame->variable_names, &variables));
    for (size_t j = 0; j < variables.count; j++)
        (*wishes)[variables.column[j] - first] =
            (wish){.is_variable = true, .is_named = options->common.columns != NULL};
    MW_TRY(mw_find_columns(run, data, "drop", options->common.drop, &dropped));
    for (size_t j = 0; j < dropped.count; j++)
        (*wishes)[dropped.column[j] - first].is_barred = true;
    (*wishes)[frame->target - first].is_barred = true;
    if (frame->id)
        (*wishes)[frame->id - first].is_barred = true;
    MW_TRY(wish_kind(run, data, "categorical", options->categorical, MW_FM_CATEGORY, *wishes));
    MW_TRY(wish_kind(run, data, "user", options->user, MW_FM_CATEGORY, *wishes));
    MW_TRY(wish_kind(run, data, "item", options->item, MW_FM_CATEGORY, *wishes));
    MW_TRY(wish_kind(run, data, "sets", options->sets, MW_FM_SET, *wishes));
    return wish_kind(run, data, "numeric", options->numeric, MW_FM_QUANTITY, *wishes);
}

static bool is_mostly_distinct(const mw_fm_predictor *predictor, size_t n_rows)
{
    if (predictor->kind != MW_FM_CATEGORY)
        return false;
    size_t n_filled = 0;
    for (size_t i = 0; i < n_rows; i++)
        n_filled += predictor->cells.codes[i] != MW_MISSING_CODE;
    return 2 * predictor->cells.levels.count > n_filled;
}

static mw_status warn_of_columns(mw_run *run, mw_column_list columns, const char *fate,
                                 const char *remedy)
{
    mw_labels names;
    const char *list;
    MW_TRY(mw_name_columns(run, columns, &names));
    MW_TRY(mw_list_in_words(run, names, 8, &list));
    MW_TRY(
        mw_add_procedure(run, "Columns that were distinct in most rows were %s (%s).", fate, list));
    return mw_warn(run, "Distinct in most rows, and so %s: %s. %s", fate, list, remedy);
}

typedef struct choice {
    mw_fm_predictor *predictors;
    size_t count;
    mw_column_list left_out;
} choice;

static mw_status consider(mw_run *run, const mw_data *data, const mw_column *column, wish asked,
                          choice *chosen)
{
    static const char *const roles[MW_FM_N_KINDS] = {"categories", "sets", "quantities"};
    mw_fm_predictor predictor = {.kind = asked.kind, .source = column};
    if (!asked.has_kind)
        MW_TRY(guess_kind(run, data, column, &predictor.kind));
    const size_t mark = mw_mark(run);
    MW_TRY(mw_fm_read_predictor(run, data, &predictor));
    if (!asked.is_named && is_mostly_distinct(&predictor, data->table.n_rows)) {
        chosen->left_out.column[chosen->left_out.count++] = column;
        mw_rewind(run, mark);
        return MW_OK;
    }
    chosen->predictors[chosen->count++] = predictor;
    return mw_record_role(run, roles[predictor.kind], MW_LABELS_OF(column->name));
}

/* Where nothing else is left to predict from, distinct whole numbers must be amounts. */
static mw_status fall_back_on_numbers(mw_run *run, const mw_data *data, choice *chosen)
{
    const mw_column_list all = chosen->left_out;
    mw_column_list numeric = {0};
    MW_NEW(run, numeric.column, all.count);
    chosen->left_out.count = 0;
    for (size_t j = 0; j < all.count; j++) {
        mw_column_list *list = all.column[j]->numbers ? &numeric : &chosen->left_out;
        list->column[list->count++] = all.column[j];
    }
    if (numeric.count == 0)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has no predictor left: its columns hold text that differs in most rows. "
                       "Name those to use with --columns",
                       mw_source_name(data));
    for (size_t j = 0; j < numeric.count; j++)
        MW_TRY(consider(run, data, numeric.column[j],
                        (wish){.has_kind = true, .kind = MW_FM_QUANTITY}, chosen));
    return warn_of_columns(run, numeric, "taken as quantities",
                           "Name them in --numeric or --categorical to be sure.");
}

mw_status mw_fm_choose_predictors(mw_run *run, const mw_data *data, const mw_fm_options *options,
                                  mw_frame *frame, mw_fm_predictor **predictors, size_t *count)
{
    const mw_frame_rules rules = {
        .text_variables = true, .keeps_doubts = true, .no_automatic_id = true, .no_labels = true};
    wish *wishes;
    MW_TRY(mw_read_frame(run, data, &rules, frame));
    MW_TRY(read_wishes(run, frame, options, &wishes));
    const mw_table *table = &frame->data->table;
    choice chosen = {0};
    MW_NEW(run, chosen.predictors, table->n_columns);
    MW_NEW(run, chosen.left_out.column, table->n_columns);
    for (size_t j = 0; j < table->n_columns; j++)
        if (!wishes[j].is_barred && (wishes[j].is_variable || wishes[j].has_kind))
            MW_TRY(consider(run, frame->data, &table->columns[j], wishes[j], &chosen));
    if (chosen.count == 0)
        MW_TRY(fall_back_on_numbers(run, frame->data, &chosen));
    *predictors = chosen.predictors;
    *count = chosen.count;
    if (chosen.left_out.count == 0)
        return MW_OK;
    mw_labels names;
    MW_TRY(mw_name_columns(run, chosen.left_out, &names));
    MW_TRY(mw_record_role(run, "left out", names));
    return warn_of_columns(run, chosen.left_out, "left out",
                           "To use such a column, name it in --numeric or --categorical.");
}
