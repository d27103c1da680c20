#include "methods/prediction/lda/problem.h"

#include "core/result.h"

#include <math.h>

enum { USUAL_FOLDS = 10, COST_OF_FOLDS = 16 };

/* Without --most-variables, subsets x cases stay within that of all subsets of 22 variables on 50
 * cases. */
#define USUAL_WORK (0x1p22 * 50)
#define MOST_SUBSETS 0x1p32

mw_lda_curving mw_lda_curving_of(const mw_lda_options *options)
{
    const int usual_intervals = options->sections * (options->centre_line ? 1 : 2);
    return (mw_lda_curving){.curves = options->curves,
                            .centre_line = options->centre_line,
                            .along = options->along,
                            .n_sections = options->sections,
                            .n_intervals = options->intervals.given ? options->intervals.value
                                                                    : usual_intervals,
                            .takes_mean = options->summary == MW_LDA_MEAN};
}

static mw_status check_options(mw_run *run, const mw_lda_options *options)
{
    if (options->along && !options->curves && !options->centre_line)
        return mw_fail(run, MW_BAD_USAGE,
                       "--along places the points of a curve. Add --curves or --centre-line");
    if (options->most_variables.given && options->select == MW_LDA_NONE)
        return mw_fail(run, MW_BAD_USAGE, "--most-variables limits a search. Add --select");
    if ((options->favour || options->judge != MW_LDA_BY_LEAVE_ONE_OUT) &&
        options->select == MW_LDA_NONE && options->n_deletable == 0)
        return mw_fail(run, MW_BAD_USAGE,
                       "--judge and --favour guide a search. Add --select or --delete");
    return MW_OK;
}

/* Takes the class from each row that lacks a value. Returns the variable with the most gaps. */
static size_t mark_incomplete(const mw_lda_cases *cases, size_t n_rows, int32_t *of_row)
{
    size_t worst = 0, most_gaps = 0;
    for (size_t v = 0; v < cases->names.count; v++) {
        size_t n_gaps = 0;
        for (size_t i = 0; i < n_rows; i++)
            if (isnan(mw_number_at(&cases->variables[v], i))) {
                of_row[i] = MW_MISSING_CODE;
                n_gaps++;
            }
        worst = n_gaps > most_gaps ? v : worst;
        most_gaps = MW_MAX(most_gaps, n_gaps);
    }
    return worst;
}

static mw_status keep_complete_cases(mw_run *run, const mw_lda_cases *cases, mw_classes *classes)
{
    const size_t n_before = classes->n_known;
    int32_t *of_row;
    MW_NEW_UNSET(run, of_row, classes->n_rows);
    for (size_t i = 0; i < classes->n_rows; i++)
        of_row[i] = classes->of_row[i];
    const char *worst = cases->names.text[mark_incomplete(cases, classes->n_rows, of_row)];
    const char *of_curves = cases->curves.count ? " (a curve needs three distinct points)" : "";
    MW_TRY(mw_count_classes(run, classes->labels, of_row, classes->n_rows, classes));
    for (size_t k = 0; k < classes->labels.count; k++)
        if (classes->sizes[k] < 2)
            return mw_fail(run, MW_BAD_DATA,
                           "%s: the class \"%.100s\" has fewer than two cases without a missing "
                           "value%s. \"%.100s\" has the most gaps: fill them in, or --drop it",
                           mw_source_name(cases->data), classes->labels.text[k], of_curves, worst);
    if (classes->n_known == n_before)
        return MW_OK;
    return mw_warn(run,
                   "Values are missing in %zu of the cases%s, most often in \"%s\". The fit leaves "
                   "those cases out, and they are classed by the values that they have.",
                   n_before - classes->n_known, of_curves, worst);
}

static mw_status fail_for_want_of_cases(mw_run *run, const mw_lda_data *data)
{
    const size_t n_cases = data->classes.n_known, n_classes = data->classes.labels.count;
    const size_t n_variables = data->all_variables.count;
    return mw_fail(run, MW_BAD_DATA,
                   "%s has more variables (%zu) than its %zu cases in %zu classes can support "
                   "(%zu). Choose some with --select stepwise or --columns, or try fold-change",
                   mw_source_name(data->cases.data), n_variables, n_cases, n_classes,
                   n_cases - n_classes - 1);
}

static mw_status limit_subsets(mw_run *run, mw_lda_problem *problem)
{
    const mw_lda_options *options = problem->options;
    const mw_classes *classes = &problem->data.classes;
    const size_t n_variables = problem->data.all_variables.count;
    size_t most = MW_MIN(n_variables, classes->n_known - classes->labels.count - 1);
    if (options->most_variables.given)
        most = MW_MIN(most, (size_t)options->most_variables.value);
    problem->most_variables = most;
    if (options->select != MW_LDA_ALL)
        return MW_OK;

    const double cost = (double)MW_MAX(classes->n_known, 50) *
                        (options->judge == MW_LDA_BY_LEAVE_ONE_OUT ? 1 : COST_OF_FOLDS);
    const double allowed = options->most_variables.given ? MOST_SUBSETS : USUAL_WORK / cost;
    size_t size = 1;
    for (double of_size = (double)n_variables, count = of_size; size < most; size++) {
        of_size *= (double)(n_variables - size) / (double)(size + 1);
        count += of_size;
        if (count > allowed)
            break;
    }
    problem->most_variables = size;
    if (size == most)
        return MW_OK;
    if (options->most_variables.given)
        return mw_fail(run, MW_BAD_USAGE,
                       "%zu variables have too many subsets of up to %zu. Lower --most-variables "
                       "to %zu, or use --select stepwise",
                       n_variables, most, size);
    return mw_warn(run,
                   "Of the many subsets of %zu variables, only those of up to %zu were tried. "
                   "Raise --most-variables, or use --select stepwise.",
                   n_variables, size);
}

mw_status mw_lda_pose_problem(mw_run *run, const mw_data *input, const mw_lda_options *options,
                              mw_lda_problem *problem)
{
    const mw_lda_curving curving = mw_lda_curving_of(options);
    mw_lda_data *data = &problem->data;
    *problem = (mw_lda_problem){.data.has_equal_priors = options->prior == MW_LDA_EQUAL,
                                .options = options,
                                .n_folds = options->common.cv > 0 ? (size_t)options->common.cv
                                                                  : USUAL_FOLDS,
                                .favoured = MW_MISSING_CODE};
    MW_TRY(check_options(run, options));
    MW_TRY(mw_lda_read_cases(run, input, &curving, NULL, &data->cases));
    MW_TRY(mw_read_classes(run, data->cases.data, data->cases.target,
                           (mw_class_rules){.fewest_cases = 2}, &data->classes));
    MW_TRY(keep_complete_cases(run, &data->cases, &data->classes));
    MW_TRY(mw_lda_count_up(run, data->cases.names.count, &data->all_variables));
    if (options->favour)
        MW_TRY(mw_find_class(run, "favour", options->favour, data->classes.labels,
                             &problem->favoured));
    if (options->select == MW_LDA_NONE &&
        data->all_variables.count >= data->classes.n_known - data->classes.labels.count)
        return fail_for_want_of_cases(run, data);
    return limit_subsets(run, problem);
}

static mw_status warn_of_part(mw_run *run, const mw_lda_data *data, const mw_lda_model *model,
                              mw_lda_part part, const char *warning)
{
    const char **names, *list;
    size_t count = 0;
    MW_NEW(run, names, model->variables.count);
    for (size_t v = 0; v < model->variables.count; v++)
        if (model->rule.parts[v] == part)
            names[count++] = data->cases.names.text[model->variables.items[v]];
    if (count == 0)
        return MW_OK;
    MW_TRY(mw_list_in_words(run, (mw_labels){count, names}, 8, &list));
    return mw_warn(run, "%s: %s.", warning, list);
}

mw_status mw_lda_check_model(mw_run *run, const mw_lda_data *data, const mw_lda_model *model)
{
    if (model->rule.transform.n_rows == 0)
        return mw_fail(run, MW_BAD_DATA,
                       "%s: every variable is constant, so none can tell the classes apart. Give "
                       "columns that vary",
                       mw_source_name(data->cases.data));
    MW_TRY(warn_of_part(run, data, model, MW_LDA_ADDS_NOTHING,
                        "Left out for being constant, or collinear with earlier variables"));
    return warn_of_part(
        run, data, model, MW_LDA_SEPARATES,
        "These separate classes perfectly, and so outweigh the rest, being constant "
        "or collinear within classes but not between them. Use --drop if they "
        "merely restate the target");
}
