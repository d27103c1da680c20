#include "methods/prediction/lda/problem.h"

#include "core/parallel.h"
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
    if ((options->favour || options->judge != MW_LDA_BY_LEAVE_ONE_OUT) && !mw_lda_searches(options))
        return mw_fail(run, MW_BAD_USAGE,
                       "--judge and --favour guide a search. Add --select or --delete");
    return mw_check_repeats(run, options->repeats, mw_lda_has_folds(options));
}

static bool is_empty(const mw_column *variable, size_t n_rows)
{
    for (size_t i = 0; i < n_rows; i++)
        if (!isnan(mw_number_at(variable, i)))
            return false;
    return true;
}

/* One would leave no case complete. The curves' sections keep their places. */
static mw_status drop_empty_columns(mw_run *run, size_t n_sections, mw_lda_cases *cases)
{
    mw_column *variables;
    const char **names, **dropped, *list;
    size_t n_kept = 0, n_dropped = 0;
    MW_NEW(run, variables, cases->names.count);
    MW_NEW(run, names, cases->names.count);
    MW_NEW(run, dropped, cases->names.count);
    for (size_t v = 0; v < cases->names.count; v++) {
        if (v >= n_sections && is_empty(&cases->variables[v], cases->labels.count)) {
            dropped[n_dropped++] = cases->names.text[v];
        } else {
            names[n_kept] = cases->names.text[v];
            variables[n_kept++] = cases->variables[v];
        }
    }
    if (n_dropped == 0 || n_kept == 0)
        return MW_OK;
    cases->names = (mw_labels){n_kept, names};
    cases->variables = variables;
    MW_TRY(mw_list_in_words(run, (mw_labels){n_dropped, dropped}, 8, &list));
    return mw_warn(run, "Left out for being empty: %s.", list);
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

/* `*worst` is the variable with the most gaps, if any case was lost. */
static mw_status keep_complete_cases(mw_run *run, const mw_lda_cases *cases, mw_classes *classes,
                                     const char **worst)
{
    const size_t n_before = classes->n_known;
    int32_t *of_row;
    MW_NEW_UNSET(run, of_row, classes->n_rows);
    for (size_t i = 0; i < classes->n_rows; i++)
        of_row[i] = classes->of_row[i];
    *worst = cases->names.text[mark_incomplete(cases, classes->n_rows, of_row)];
    const char *of_curves = cases->curves.count ? " (a curve needs three distinct points)" : "";
    MW_TRY(mw_count_classes(run, classes->labels, of_row, classes->n_rows, classes));
    for (size_t k = 0; k < classes->labels.count; k++)
        if (classes->sizes[k] < 2)
            return mw_fail(run, MW_BAD_DATA,
                           "%s: the class \"%.100s\" has fewer than two cases without a missing "
                           "value%s. \"%.100s\" has the most gaps: fill them in, or --drop it",
                           mw_source_name(cases->data), classes->labels.text[k], of_curves, *worst);
    if (classes->n_known == n_before) {
        *worst = NULL;
        return MW_OK;
    }
    return mw_warn(run,
                   "Values are missing in %zu of the cases%s, most often in \"%s\". The fit leaves "
                   "those cases out, and they are classed by the values that they have.",
                   n_before - classes->n_known, of_curves, *worst);
}

static size_t count_varying(const mw_lda_data *data)
{
    const mw_classes *classes = &data->classes;
    size_t count = 0;
    for (size_t v = 0; v < data->cases.names.count; v++) {
        const mw_column *variable = &data->cases.variables[v];
        const double first = mw_number_at(variable, (size_t)classes->known[0]);
        size_t i = 1;
        while (i < classes->n_known && mw_number_at(variable, (size_t)classes->known[i]) == first)
            i++;
        count += i < classes->n_known;
    }
    return count;
}

/* A rule with too few cases would quietly do without the last variables, in a fold as in the fit.
 * `gappy` is as keep_complete_cases left it. */
static mw_status check_support(mw_run *run, const mw_lda_problem *problem, const char *gappy)
{
    const mw_lda_data *data = &problem->data;
    const size_t n_cases = data->classes.n_known, n_classes = data->classes.labels.count;
    const size_t n_variables = count_varying(data), freedom = n_cases - n_classes;
    const char *source = mw_source_name(data->cases.data), *about_gaps = "";
    if (gappy)
        MW_TRY(mw_format(
            run, &about_gaps,
            ". The other cases have gaps, most often in \"%.100s\": fill them in, or --drop it",
            gappy));
    if (n_variables >= freedom)
        return mw_fail(
            run, MW_BAD_DATA,
            "%s has more variables (%zu) than its %zu %scases in %zu classes can support "
            "(%zu). Choose some with --select stepwise or --columns, or try fold-change%s",
            source, n_variables, n_cases, gappy ? "complete " : "", n_classes, freedom - 1,
            about_gaps);
    const size_t fewest_folds = mw_count_blocks(n_cases, freedom - n_variables);
    if (mw_lda_has_folds(problem->options) && problem->n_folds < fewest_folds)
        return mw_fail(
            run, MW_BAD_DATA,
            "%s has more variables (%zu) than the training cases of %zu folds can support. "
            "Raise --cv to %zu, or choose variables with --select stepwise or --columns%s",
            source, n_variables, problem->n_folds, fewest_folds, about_gaps);
    return MW_OK;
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
    MW_TRY(mw_warn_of_repeated_ids(run, data->cases.data, data->cases.id, &data->classes,
                                   "If they are the points of a curve, name it in --curves or "
                                   "--centre-line; otherwise average them"));
    const char *gappy = NULL;
    if (!data->cases.is_complete) {
        MW_TRY(drop_empty_columns(run, data->cases.curves.count * (size_t)options->sections,
                                  &data->cases));
        MW_TRY(keep_complete_cases(run, &data->cases, &data->classes, &gappy));
    }
    MW_TRY(mw_lda_count_up(run, data->cases.names.count, &data->all_variables));
    if (options->favour)
        MW_TRY(mw_find_class(run, "favour", options->favour, data->classes.labels,
                             &problem->favoured));
    if (options->select == MW_LDA_NONE)
        MW_TRY(check_support(run, problem, gappy));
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
