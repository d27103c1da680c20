#include "methods/prediction/lda/saved.h"

#include "core/result.h"

enum { FREEDOM, N_SECTIONS, N_INTERVALS, TAKES_MEAN, N_SETTINGS };
enum { CURVES, CENTRE_LINE, ALONG, N_LISTS };
enum { MOST_IN_SETTING = 1000 };

static const char *or_empty(const char *list)
{
    return list ? list : "";
}

/* `sections` says which sections are in use, and `variables` names the columns that follow them. */
static mw_status save_variables(mw_run *run, const mw_lda_cases *cases, size_t n_all_sections,
                                mw_lda_list variables)
{
    const char **names;
    size_t n_sections = 0;
    MW_NEW(run, names, variables.count);
    for (size_t v = 0; v < variables.count; v++) {
        names[v] = cases->names.text[variables.items[v]];
        n_sections += (size_t)variables.items[v] < n_all_sections;
    }
    MW_TRY(mw_add_part(run, &(mw_part){"sections", MW_INT32S, 1, {n_sections}, variables.items}));
    return mw_add_labels_part(run, "variables",
                              (mw_labels){variables.count - n_sections, names + n_sections});
}

mw_status mw_lda_save(mw_run *run, const mw_lda_cases *cases, const mw_lda_curving *curving,
                      const mw_lda_model *model)
{
    const mw_lda_moments *moments = &model->moments;
    const size_t n_variables = model->variables.count, n_classes = moments->means.n_columns;
    const int32_t settings[N_SETTINGS] = {(int32_t)moments->freedom, curving->n_sections,
                                          curving->n_intervals, curving->takes_mean};
    MW_TRY(mw_add_part(run, &(mw_part){"settings", MW_INT32S, 1, {N_SETTINGS}, settings}));
    MW_TRY(
        mw_add_labels_part(run, "curves",
                           MW_LABELS_OF(or_empty(curving->curves), or_empty(curving->centre_line),
                                        or_empty(curving->along))));
    MW_TRY(save_variables(run, cases, cases->curves.count * (size_t)curving->n_sections,
                          model->variables));
    MW_TRY(mw_add_matrix_part(run, "centres", model->centres, 1, n_variables));
    MW_TRY(mw_add_matrix_part(run, "scales", model->scales, 1, n_variables));
    MW_TRY(mw_add_matrix_part(run, "log-priors", model->log_priors, 1, n_classes));
    MW_TRY(mw_add_matrix_part(run, "means", moments->means.values, n_variables, n_classes));
    return mw_add_matrix_part(run, "within", moments->within.values, n_variables, n_variables);
}

static mw_status load_settings(mw_run *run, mw_lda_curving *curving, size_t *freedom)
{
    mw_part part = {"settings", MW_INT32S, 1, {N_SETTINGS}};
    mw_labels lists;
    MW_TRY(mw_get_part(run, &part));
    MW_TRY(mw_get_labels_part(run, "curves", &lists));
    const int32_t *settings = part.values;
    for (int s = N_SECTIONS; s <= N_INTERVALS; s++)
        if (settings[s] < 1 || settings[s] > MOST_IN_SETTING || lists.count != N_LISTS)
            return mw_fail_damaged_model(run, "settings");
    const char *given[N_LISTS];
    for (int l = 0; l < N_LISTS; l++)
        given[l] = *lists.text[l] ? lists.text[l] : NULL;
    *curving = (mw_lda_curving){given[CURVES],        given[CENTRE_LINE],    given[ALONG],
                                settings[N_SECTIONS], settings[N_INTERVALS], settings[TAKES_MEAN]};
    *freedom = (size_t)settings[FREEDOM];
    return MW_OK;
}

static mw_status load_cases(mw_run *run, const mw_data *data, const mw_lda_curving *curving,
                            mw_lda_cases *cases, mw_lda_list *variables)
{
    mw_part sections = {"sections", MW_INT32S, 1};
    mw_labels measured;
    int32_t *items;
    MW_TRY(mw_get_part(run, &sections));
    MW_TRY(mw_get_labels_part(run, "variables", &measured));
    MW_TRY(mw_lda_read_cases(run, data, curving, &measured, cases));
    const size_t n_used = sections.extent[0], n_all = cases->names.count - measured.count;
    MW_NEW(run, items, n_used + measured.count);
    *variables = (mw_lda_list){n_used + measured.count, items};
    for (size_t v = 0; v < variables->count; v++) {
        items[v] =
            v < n_used ? ((const int32_t *)sections.values)[v] : (int32_t)(n_all + v - n_used);
        if (v < n_used && (size_t)items[v] >= n_all)
            return mw_fail(
                run, MW_BAD_DATA,
                "%s has fewer curves than the model needs. Lay it out as the fitted file",
                mw_source_name(data));
    }
    return variables->count > 0 ? MW_OK : mw_fail_damaged_model(run, "variables");
}

mw_status mw_lda_load(mw_run *run, const mw_data *data, size_t n_classes, mw_lda_cases *cases,
                      mw_lda_model *model)
{
    mw_lda_curving curving;
    mw_lda_moments *moments = &model->moments;
    *model = (mw_lda_model){0};
    MW_TRY(load_settings(run, &curving, &moments->freedom));
    MW_TRY(load_cases(run, data, &curving, cases, &model->variables));
    const size_t n_variables = model->variables.count;
    mw_part parts[] = {{"centres", MW_DOUBLES, 2, {1, n_variables}},
                       {"scales", MW_DOUBLES, 2, {1, n_variables}},
                       {"log-priors", MW_DOUBLES, 2, {1, n_classes}},
                       {"means", MW_DOUBLES, 2, {n_variables, n_classes}},
                       {"within", MW_DOUBLES, 2, {n_variables, n_variables}}};
    for (size_t p = 0; p < MW_COUNT(parts); p++)
        MW_TRY(mw_get_part(run, &parts[p]));
    model->centres = parts[0].values;
    model->scales = parts[1].values;
    model->log_priors = parts[2].values;
    moments->means = mw_matrix_view(parts[3].values, n_variables, n_classes);
    moments->within = mw_matrix_view(parts[4].values, n_variables, n_variables);
    return mw_lda_make_rule(run, moments, NULL, &model->rule);
}
