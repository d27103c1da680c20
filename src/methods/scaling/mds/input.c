#include "methods/scaling/mds/input.h"

#include "core/dictionary.h"
#include "core/long_form.h"
#include "core/result.h"

#include <math.h>

static mw_status check_options(mw_run *run, const mw_mds_options *options, bool has_cases)
{
    const mw_common_options *common = &options->common;
    const char *conflict = NULL;
    if (has_cases && (common->proximity || common->modes || common->value || options->symmetrise))
        conflict = "--distance and --standardise apply to a table of cases, and --proximity, "
                   "--modes, --value and --symmetrise to proximities";
    else if (common->weights && options->pair_weights)
        conflict = "--weights and --pair-weights both give the weights";
    return conflict ? mw_fail(run, MW_BAD_USAGE, "%s. Leave one of them out", conflict) : MW_OK;
}

/* Weights are read as proximities are, in a run of their own that leaves the result alone. */
typedef struct weighing {
    const mw_data *data;
    mw_labels objects;
    bool symmetrise;
    double *weights;
} weighing;

static mw_status copy_weights(mw_run *run, void *argument)
{
    const weighing *w = argument;
    const size_t n = w->objects.count;
    mw_proximities given;
    int32_t *place = NULL;
    MW_TRY(mw_read_proximities(run, w->data, &(mw_proximity_rules){.symmetrise = w->symmetrise},
                               &given));
    MW_TRY(mw_match_labels(run, w->objects, given.objects.labels, &place));
    const bool is_unlabelled = given.frame && !given.frame->id && given.n_objects == n &&
                               place[0] == MW_MISSING_CODE &&
                               !given.frame->data->table.row_names.count;
    for (size_t i = 0; i < n; i++) {
        if (is_unlabelled)
            place[i] = (int32_t)i;
        if (place[i] == MW_MISSING_CODE)
            return mw_fail(run, MW_BAD_DATA,
                           "%s has no weights for \"%.100s\". Label them like the proximities",
                           mw_source_name(w->data), w->objects.text[i]);
        for (size_t j = 0; j < i; j++) {
            w->weights[i * n + j] = given.values[place[i] * given.n_objects + place[j]];
            if (w->weights[i * n + j] < 0)
                return mw_fail(run, MW_BAD_DATA,
                               "%s: the weight of \"%.100s\" and \"%.100s\" is negative. Use 0 to "
                               "leave a pair out",
                               mw_source_name(w->data), w->objects.text[j], w->objects.text[i]);
        }
    }
    return MW_OK;
}

static mw_status read_weights(mw_run *run, mw_common_options common, weighing w, double **weights)
{
    common.threads = (mw_maybe_integer){true, 1};
    common.proximity = MW_SIMILARITY;
    MW_NEW_UNSET(run, w.weights, w.objects.count * w.objects.count);
    *weights = w.weights;
    return mw_with_run(&common, NULL, run->error, copy_weights, &w);
}

static mw_status drop_too(mw_run *run, mw_common_options *common, const char *column)
{
    return mw_format(run, &common->drop, "%s,%s", common->drop ? common->drop : "", column);
}

/* A list of pairs with a column of weights is read twice, once for each column of values. */
static mw_status read_weighted_list(mw_run *run, const mw_data *data, const mw_mds_options *options,
                                    mw_proximities *p, double **weights)
{
    const mw_proximity_rules rules = {.symmetrise = options->symmetrise};
    mw_common_options of_values = options->common, of_weights = options->common;
    const mw_column *column;
    mw_column_list columns;
    MW_TRY(mw_find_column(run, data, "weights", options->common.weights, &column));
    MW_TRY(drop_too(run, &of_values, column->name));
    MW_TRY(mw_read_proximities_as(run, &of_values, data, &rules, p));
    MW_TRY(mw_list_long_columns(run, data, &columns));
    const mw_column *last =
        columns.column[columns.count - 1 - (columns.column[columns.count - 1] == column)];
    if (!of_weights.modes)
        MW_TRY(drop_too(run, &of_weights, of_weights.value ? of_weights.value : last->name));
    of_weights.value = column->name;
    of_weights.weights = NULL;
    MW_TRY(mw_record_role(run, "weights", MW_LABELS_OF(column->name)));
    MW_TRY(read_weights(
        run, of_weights,
        (weighing){.data = data, .objects = p->objects.labels, .symmetrise = options->symmetrise},
        weights));
    const size_t n = p->n_objects;
    for (size_t i = 0; i < n && options->common.absent == MW_ABSENT_ZERO; i++)
        for (size_t j = 0; j < i; j++)
            if ((*weights)[i * n + j] == 0 && p->values[i * n + j] == 0)
                return mw_fail(run, MW_BAD_USAGE,
                               "--absent zero leaves the absent pairs without a weight. List them, "
                               "or use --absent missing");
    return MW_OK;
}

/* A pair weighs the product of its objects' weights. */
static mw_status weigh_by_rows(mw_run *run, const mw_proximities *p, double **weights)
{
    const size_t n = p->n_objects;
    if (!p->frame || !p->frame->weights)
        return mw_fail(run, MW_BAD_USAGE,
                       "--weights needs a row for every object. Use --pair-weights");
    const double *of_row = p->frame->weights;
    double largest = 0;
    for (size_t i = 0; i < n; i++) {
        largest = fmax(largest, of_row[i]);
        if (of_row[i] == 0)
            return mw_fail(run, MW_BAD_DATA,
                           "%s: \"%.100s\" has a weight of 0, so nothing would place it. Leave it "
                           "out, or give it a small weight",
                           mw_source_name(p->frame->data), p->objects.labels.text[i]);
    }
    MW_NEW_UNSET(run, *weights, n * n);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++)
            (*weights)[i * n + j] = of_row[i] / largest * (of_row[j] / largest);
    return MW_OK;
}

mw_status mw_read_mds_input(mw_run *run, const mw_data *data, const mw_mds_options *options,
                            mw_proximities *p, double **weights, bool *is_computed)
{
    bool has_cases = options->distance || options->standardise, is_list = false;
    if (!has_cases && !options->symmetrise)
        MW_TRY(mw_holds_cases(run, data, &has_cases));
    MW_TRY(check_options(run, options, has_cases));
    *is_computed = has_cases || options->symmetrise;
    *weights = NULL;
    if (!has_cases)
        MW_TRY(mw_lists_pairs(run, data, &is_list));
    if (is_list && options->common.weights)
        return read_weighted_list(run, data, options, p, weights);
    const mw_proximity_rules rules = {.symmetrise = options->symmetrise};
    MW_TRY(has_cases ? mw_measure_cases(run, data, options, p)
                     : mw_read_proximities(run, data, &rules, p));
    if (options->pair_weights)
        return read_weights(run, (mw_common_options){.absent = MW_ABSENT_MISSING},
                            (weighing){.data = options->pair_weights,
                                       .objects = p->objects.labels,
                                       .symmetrise = options->symmetrise},
                            weights);
    return options->common.weights ? weigh_by_rows(run, p, weights) : MW_OK;
}
