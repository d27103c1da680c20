/* New rows' scores, and their classes by Bayes' rule. */
#include "methods/clustering/mixture/classes.h"
#include "methods/multiway/components/preparation.h"
#include "methods/multiway/hidden_parafac2/report.h"
#include "numeric/saved_matrix.h"

static mw_status read_new_rows(mw_run *run, const mw_data *data, mw_prepared *array)
{
    mw_labels modes, variables;
    MW_TRY(mw_get_labels_part(run, "modes", &modes));
    if (modes.count >= MW_MAX_MODES)
        return mw_fail_damaged_model(run, "modes");
    if (modes.count != 2)
        return mw_prepare_new_samples(run, data, array);
    mw_tensor given;
    if (mw_result_role(run->fitted, "modes").count > 0 || data->kind != MW_TABLE) {
        MW_TRY(
            mw_read_tensor(run, data, &(mw_tensor_rules){.min_modes = 2, .max_modes = 2}, &given));
        return mw_prepare_new_tensor(run, data, &(mw_prepared){given}, array);
    }
    mw_frame frame;
    MW_TRY(mw_get_labels_part(run, "levels-2", &variables));
    MW_TRY(mw_read_frame(run, data, &(mw_frame_rules){.binary_words = true, .expected = &variables},
                         &frame));
    given = (mw_tensor){
        .n_modes = 2,
        .extent = {frame.n_rows, frame.n_variables},
        .modes = {{modes.text[0], frame.labels, NULL}, {modes.text[1], variables, NULL}}};
    MW_TRY(mw_frame_matrix(run, &frame, &given.values));
    return mw_prepare_new_tensor(run, data, &(mw_prepared){given}, array);
}

static mw_status load_model(mw_run *run, const mw_hidden_data *data, mw_hidden_model *model)
{
    mw_matrix *factor = model->components.factor, shares, noise;
    model->components.n_modes = data->tensor->n_modes + 1;
    MW_TRY(mw_get_matrix(run, "weights", 0, 0, &factor[0]));
    const size_t rank = factor[0].n_columns;
    MW_TRY(mw_get_matrix(run, "f", rank, rank, &factor[1]));
    for (int mode = 1; mode < data->tensor->n_modes; mode++)
        MW_TRY(mw_get_matrix(run, mw_name_for_mode("components", mode).text,
                             data->tensor->extent[mode], rank, &factor[mode + 1]));
    MW_TRY(mw_get_matrix(run, "shares", 1, factor[0].n_rows, &shares));
    MW_TRY(mw_get_matrix(run, "noise", 1, 1, &noise));
    model->shares = shares.values;
    model->noise = noise.values[0];
    return rank <= data->columns.count && model->noise > 0 ? MW_OK
                                                           : mw_fail_damaged_model(run, "weights");
}

mw_status mw_predict_hidden_parafac2(mw_run *run, const mw_data *given, const void *options)
{
    (void)options;
    mw_prepared array;
    mw_hidden_data data;
    mw_hidden_model model;
    MW_TRY(read_new_rows(run, given, &array));
    if (array.tensor.n_missing > 0)
        return mw_fail(run, MW_BAD_DATA,
                       "%s lacks some of the model's variables. Give the new rows all of them.",
                       mw_source_name(given));
    MW_TRY(mw_unfold_hidden_data(run, &array.tensor, array.total_ss, &data));
    MW_TRY(load_model(run, &data, &model));

    const mw_mode *rows = &array.tensor.modes[0];
    mw_matrix memberships, scores;
    mw_classes classes;
    double log_likelihood, residual_ss;
    MW_TRY(mw_hidden_posteriors(run, &data, &model, &memberships, &log_likelihood));
    MW_TRY(mw_hidden_scores(run, &data, &model, &scores, &residual_ss));
    MW_TRY(mw_summarise_classes(run, memberships, &classes));
    MW_TRY(mw_add_number(run, "log_likelihood", log_likelihood));
    MW_TRY(mw_add_number(run, "fit", data.total_ss > 0 ? 1 - residual_ss / data.total_ss : 1));
    MW_TRY(mw_begin_mode_table(run, "predictions", rows));
    MW_TRY(mw_add_integer_column(run, "prediction", classes.cluster, 1));
    MW_TRY(mw_add_membership_columns(run, &classes));
    MW_TRY(mw_add_class_tables(run, rows, &classes));
    MW_TRY(mw_begin_mode_table(run, "components-1", rows));
    MW_TRY(mw_add_matrix(run, "component", scores.values, scores.n_columns));
    return mw_add_finding(
        run, "Assigned %zu row%s to the classes, with a highest membership of %.2f on average.",
        rows->labels.count, mw_plural(rows->labels.count), classes.certainty);
}
