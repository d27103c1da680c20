/* A table's rows as features: one for a category, one for each member of a set, and one that holds
 * a standardised quantity. An empty cell has none. */
#include "methods/prediction/classifier/classes.h"
#include "methods/prediction/fm/cells.h"
#include "methods/prediction/fm/predictors.h"

#include <math.h>
#include <stdlib.h>

typedef struct encoder {
    const mw_data *data;
    const mw_fm_coding *coding;
    const mw_fm_predictor *predictors;
    int32_t **feature_of; /* by predictor and level */
} encoder;

static size_t count_in_cell(const mw_fm_predictor *predictor, size_t i)
{
    if (predictor->kind == MW_FM_QUANTITY)
        return !isnan(mw_number_at(&predictor->numeric, i));
    if (predictor->kind == MW_FM_SET)
        return predictor->cells.start[i + 1] - predictor->cells.start[i];
    return predictor->cells.codes[i] != MW_MISSING_CODE || predictor->fills_gaps;
}

static mw_status make_room(mw_run *run, const encoder *self, mw_fm_design *rows)
{
    const size_t n_rows = self->data->table.n_rows, n_groups = self->coding->groups.count;
    size_t n_entries = 0;
    /* Predictions always take the general form, so that no row's bits depend on its company. */
    bool is_even = !run->fitted, has_values = run->fitted;
    for (size_t g = 0; g < n_groups; g++) {
        has_values |= self->predictors[g].kind != MW_FM_CATEGORY;
        for (size_t i = 0; i < n_rows; i++) {
            const size_t count = count_in_cell(&self->predictors[g], i);
            n_entries += count;
            is_even &= count == 1;
        }
    }
    *rows = (mw_fm_design){.n_rows = n_rows, .row_length = n_groups};
    MW_NEW_UNSET(run, rows->features, n_entries);
    if (!is_even)
        MW_NEW(run, rows->start, n_rows + 1);
    if (has_values)
        MW_NEW_UNSET(run, rows->values, n_entries);
    return MW_OK;
}

static int compare_features(const void *a, const void *b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}

/* A set's members share a squared norm of 1, and are sorted, so that their order does not matter.
 */
static void encode_set(const encoder *self, size_t g, size_t i, int32_t *features, float *values)
{
    const mw_sets *cells = &self->predictors[g].cells;
    const size_t count = cells->start[i + 1] - cells->start[i];
    const float value = 1 / sqrtf((float)count);
    for (size_t m = 0; m < count; m++) {
        features[m] = self->feature_of[g][cells->codes[cells->start[i] + m]];
        values[m] = value;
    }
    qsort(features, count, sizeof *features, compare_features);
}

static mw_status encode_quantity(mw_run *run, const encoder *self, size_t g, size_t i,
                                 int32_t *feature, float *value)
{
    const mw_column *numeric = &self->predictors[g].numeric;
    const int32_t j = *feature = self->coding->first[g];
    const double x =
        (mw_number_at(numeric, i) - self->coding->centres[j]) / self->coding->scales[j];
    if (!(fabs(x) < MW_FM_FARTHEST))
        return mw_fail_at_cell(run, self->data, numeric, i, MW_FM_TOO_FAR);
    *value = (float)x;
    return MW_OK;
}

static mw_status encode(mw_run *run, const encoder *self, mw_fm_design *rows)
{
    MW_TRY(make_room(run, self, rows));
    for (size_t i = 0, at = 0; i < rows->n_rows; i++) {
        for (size_t g = 0; g < self->coding->groups.count; g++) {
            const mw_fm_predictor *predictor = &self->predictors[g];
            const size_t count = count_in_cell(predictor, i);
            if (count == 0)
                continue;
            if (predictor->kind == MW_FM_CATEGORY) {
                const int32_t level = predictor->cells.codes[i];
                rows->features[at] = level == MW_MISSING_CODE
                                         ? mw_fm_unseen_feature(self->coding, g)
                                         : self->feature_of[g][level];
                if (rows->values)
                    rows->values[at] = 1;
            } else if (predictor->kind == MW_FM_SET) {
                encode_set(self, g, i, rows->features + at, rows->values + at);
            } else {
                MW_TRY(encode_quantity(run, self, g, i, rows->features + at, rows->values + at));
            }
            at += count;
        }
        if (rows->start)
            rows->start[i + 1] = at;
    }
    for (size_t g = 0; g < self->coding->groups.count; g++) {
        mw_release(run, self->predictors[g].cells.start);
        mw_release(run, self->predictors[g].cells.codes);
    }
    return mw_poll(run);
}

static mw_status list_groups(mw_run *run, const mw_fm_predictor *predictors, size_t count,
                             mw_fm_coding *coding)
{
    const char **names;
    MW_NEW(run, names, count);
    *coding = (mw_fm_coding){.groups = {count, names}};
    MW_NEW(run, coding->kinds, count);
    MW_NEW(run, coding->first, count + 1);
    for (size_t g = 0; g < count; g++) {
        names[g] = predictors[g].source->name;
        coding->kinds[g] = (int32_t)predictors[g].kind;
        const size_t size =
            predictors[g].kind == MW_FM_QUANTITY ? 1 : predictors[g].cells.levels.count;
        if ((size_t)coding->first[g] + size + count > INT32_MAX)
            return mw_fail(run, MW_BAD_DATA,
                           "the predictors have over 2,147,483,647 levels in all. Use fewer");
        coding->first[g + 1] = coding->first[g] + (int32_t)size;
    }
    return mw_fm_begin_coding(run, coding);
}

mw_status mw_fm_code_table(mw_run *run, const mw_data *data, const mw_fm_options *options,
                           mw_fm_coding *coding, mw_fm_input *input)
{
    mw_frame frame;
    mw_fm_predictor *predictors;
    size_t count;
    MW_TRY(mw_fm_choose_predictors(run, data, options, &frame, &predictors, &count));
    MW_TRY(list_groups(run, predictors, count, coding));
    encoder self = {frame.data, coding, predictors, NULL};
    MW_NEW(run, self.feature_of, count);
    for (size_t g = 0; g < count; g++) {
        const int32_t first = coding->first[g];
        const mw_labels levels = predictors[g].cells.levels;
        MW_NEW(run, self.feature_of[g], levels.count);
        for (int32_t level = 0; (size_t)level < levels.count; level++) {
            self.feature_of[g][level] = first + level;
            coding->names[first + level] = levels.text[level];
        }
        if (predictors[g].kind == MW_FM_QUANTITY) {
            coding->names[first] = coding->groups.text[g];
            mw_fm_measure_column(&predictors[g].numeric, frame.n_rows, &coding->centres[first],
                                 &coding->scales[first]);
        }
    }
    *input = (mw_fm_input){.table = frame.data, .target = frame.target};
    return encode(run, &self, &input->rows);
}

mw_status mw_fm_find_features(mw_run *run, const mw_fm_coding *coding, size_t group,
                              mw_labels levels, int32_t **features)
{
    MW_TRY(mw_match_by_value(run, levels, mw_fm_levels_of(coding, group), features));
    for (size_t level = 0; level < levels.count; level++) {
        int32_t *feature = &(*features)[level];
        *feature = *feature == MW_MISSING_CODE ? mw_fm_unseen_feature(coding, group)
                                               : coding->first[group] + *feature;
    }
    return MW_OK;
}

mw_status mw_fm_encode_table(mw_run *run, const mw_data *data, const mw_fm_coding *coding,
                             mw_fm_input *input)
{
    const mw_frame_rules rules = {.text_variables = true,
                                  .keeps_doubts = true,
                                  .no_automatic_id = true,
                                  .expected = &coding->groups};
    mw_frame frame;
    MW_TRY(mw_read_frame(run, data, &rules, &frame));
    mw_fm_predictor *predictors;
    MW_NEW(run, predictors, frame.n_variables);
    encoder self = {frame.data, coding, predictors, NULL};
    MW_NEW(run, self.feature_of, frame.n_variables);
    for (size_t g = 0; g < frame.n_variables; g++) {
        predictors[g].kind = (mw_fm_kind)coding->kinds[g];
        predictors[g].source = &frame.variables[g];
        /* Where the levels share a mean, that mean is the point at which the feature says nothing.
         */
        predictors[g].fills_gaps = coding->features.has_mean[g];
        MW_TRY(mw_fm_read_predictor(run, frame.data, &predictors[g]));
        MW_TRY(
            mw_fm_find_features(run, coding, g, predictors[g].cells.levels, &self.feature_of[g]));
    }
    *input = (mw_fm_input){.labels = frame.labels, .table = frame.data, .target = frame.target};
    return encode(run, &self, &input->rows);
}
