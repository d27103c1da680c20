/* Fits each number of classes, chooses one, and returns to the data's units. */
#include "core/parallel.h"
#include "methods/clustering/clusterwise/clusterwise.h"
#include "methods/clustering/clusterwise/solution.h"
#include "methods/clustering/mixture/criteria.h"

#include <math.h>

enum { UNITS_PER_BLOCK = 1 << 13 };

static mw_status check_enough_rows(mw_run *run, const mw_regression_table *table,
                                   const mw_regression_design *design, size_t n_classes)
{
    const size_t n_used = design->row_labels.count, n_left_out = table->frame.n_rows - n_used;
    const size_t needed = n_classes * (table->terms.count + 1);
    const char *source = mw_source_name(table->frame.data);
    if (n_used < needed)
        return mw_fail(
            run, MW_BAD_DATA,
            "%s has %zu complete row%s, but --k %zu with %zu coefficient%s in each class "
            "needs at least %zu. Lower --k, or use fewer predictors.",
            source, n_used, mw_plural(n_used), n_classes, table->terms.count,
            mw_plural(table->terms.count), needed);
    if (design->units.count < n_classes)
        return mw_fail(run, MW_BAD_DATA,
                       "%s has %zu group%s, which cannot fill %zu classes. Lower --k, or leave out "
                       "--group to classify the rows themselves.",
                       source, design->units.count, mw_plural(design->units.count), n_classes);
    if (n_left_out == 0)
        return MW_OK;
    return mw_warn(run, "%zu of the %zu rows had an empty target or predictor, and %s left out.",
                   n_left_out, table->frame.n_rows, n_left_out == 1 ? "was" : "were");
}

/* A range ends at the most classes that the rows can fill. */
static mw_status cap_classes(mw_run *run, const mw_regression_table *table,
                             const mw_regression_design *design, size_t *most)
{
    const size_t possible =
        MW_MIN(design->row_labels.count / (table->terms.count + 1), design->units.count);
    if (*most <= possible)
        return MW_OK;
    *most = possible;
    return mw_warn(run, "The data are too few for --k above %zu, so no more was tried.", possible);
}

static mw_status find_residuals(mw_run *run, mw_clusterwise_solution *s)
{
    const mw_matrix variables = s->design->units.variables, lines = s->fit.lines;
    const size_t n_terms = variables.n_rows - 1;
    mw_matrix forms;
    MW_TRY(mw_scratch_matrix(run, lines.n_rows, n_terms + 1, &forms));
    MW_TRY(mw_scratch_matrix(run, lines.n_rows, variables.n_columns, &s->residuals));
    for (size_t k = 0; k < lines.n_rows; k++) {
        for (size_t j = 0; j < n_terms; j++)
            mw_row(forms, k)[j] = -mw_row(lines, k)[MW_LINE_COEFFICIENTS + j];
        mw_row(forms, k)[n_terms] = 1;
    }
    return mw_multiply_in_parallel(run, MW_A_B, forms, variables, s->residuals);
}

/* Fuzzy and crisp lines have no likelihood of their own. They get that of the mixture with these
 * lines, and with the shares and variances that their memberships give. */
static mw_status view_as_mixture(mw_run *run, mw_clusterwise_solution *s, mw_matrix *posteriors,
                                 double *loss)
{
    const mw_units *units = &s->design->units;
    MW_TRY(find_residuals(run, s));
    for (size_t k = 0; k < s->model.n_classes; k++) {
        double size = 1e-100, n_rows = 1e-100, squares = 0, *line = mw_row(s->fit.lines, k);
        for (size_t u = 0; u < units->count; u++) {
            const double membership = mw_row(s->memberships, k)[u];
            size += membership;
            for (size_t i = mw_first_row_of(units, u); i < mw_first_row_of(units, u + 1); i++) {
                n_rows += membership;
                squares += membership * pow(mw_row(s->residuals, k)[i], 2);
            }
        }
        line[MW_LINE_LOG_SHARE] = log(size / (double)units->count);
        line[MW_LINE_LOG_SIGMA] = log(fmax(sqrt(squares / n_rows), mw_least_line_sigma(0)));
    }
    const mw_lines_model mixture = {.n_classes = s->model.n_classes, .rule = MW_POSTERIOR};
    return mw_assign_to_lines(run, units, &mixture, s->fit.lines, posteriors, loss);
}

static mw_status add_entropy(mw_run *run, void *memberships, size_t begin, size_t end, double *sum)
{
    (void)run;
    *sum = mw_membership_entropy(mw_columns(*(const mw_matrix *)memberships, begin, end));
    return MW_OK;
}

/* `spread` is the data's unit of the whitened target. */
static mw_status score(mw_run *run, mw_clusterwise_solution s, double spread, mw_mixture_size *size)
{
    const mw_units *units = &s.design->units;
    const size_t mark = mw_mark(run), n_classes = s.model.n_classes;
    MW_TRY(mw_assign_to_lines(run, units, &s.model, s.fit.lines, &s.memberships, &s.loss));
    mw_matrix posteriors = s.memberships;
    if (s.model.rule != MW_POSTERIOR)
        MW_TRY(view_as_mixture(run, &s, &posteriors, &s.loss));
    *size = (mw_mixture_size){.n_classes = n_classes,
                              .n_parameters = n_classes * (s.table->terms.count + 1) - 1 +
                                              (s.model.equal_variances ? 1 : n_classes),
                              .n_units = units->count,
                              .log_likelihood =
                                  -s.loss - (double)units->variables.n_columns * log(spread)};
    MW_TRY(mw_parallel_sum(run, units->count, UNITS_PER_BLOCK, add_entropy, &posteriors, 1,
                           &size->entropy));
    mw_rewind(run, mark);
    return MW_OK;
}

static double loss_in_data_units(const mw_clusterwise_solution *s, double loss, double spread)
{
    if (s->model.rule == MW_POSTERIOR)
        return loss + (double)s->design->row_labels.count * log(spread);
    return loss * spread * spread;
}

/* A whitened residual is t y + (t' - b T) x, where (t', t) is the transform's last row. */
static mw_status return_to_data_units(mw_run *run, mw_matrix transform, double spread,
                                      mw_clusterwise_solution *s)
{
    const size_t n_terms = transform.n_rows - 1;
    const mw_matrix lines = s->fit.lines;
    const mw_matrix coefficients = mw_columns(lines, MW_LINE_COEFFICIENTS, lines.n_columns);
    mw_matrix whitened;
    MW_TRY(mw_scratch_copy(run, coefficients, &whitened));
    for (size_t k = 0; k < lines.n_rows; k++) {
        for (size_t j = 0; j < n_terms; j++)
            mw_row(coefficients, k)[j] = mw_row(transform, n_terms)[j];
        mw_row(lines, k)[MW_LINE_LOG_SIGMA] += log(spread);
    }
    mw_multiply_add(MW_A_B, spread, whitened,
                    mw_columns(mw_rows(transform, 0, n_terms), 0, n_terms), -spread, coefficients);
    s->loss = loss_in_data_units(s, s->loss, spread);
    for (size_t start = 0; start < s->fit.starts.n_done; start++)
        s->fit.starts.outcomes[start].loss =
            loss_in_data_units(s, s->fit.starts.outcomes[start].loss, spread);
    s->pooled_residual = (double)s->design->row_labels.count * spread * spread;
    return MW_OK;
}

static mw_status finish(mw_run *run, mw_matrix transform, double spread, mw_clusterwise_solution *s)
{
    int32_t *order;
    MW_TRY(mw_assign_to_lines(run, &s->design->units, &s->model, s->fit.lines, &s->memberships,
                              &s->loss));
    MW_TRY(mw_order_classes(run, s->memberships, &order));
    MW_TRY(mw_reorder_rows(run, order, s->fit.lines));
    MW_TRY(return_to_data_units(run, transform, spread, s));

    mw_regression_design as_given;
    mw_release(run, s->design->units.variables.values);
    MW_TRY(mw_build_regression_design(run, s->table, false, &as_given));
    mw_clusterwise_solution reported = *s;
    reported.design = &as_given;
    MW_TRY(find_residuals(run, &reported));
    return mw_report_clusterwise(run, &reported);
}

static mw_status check_options(mw_run *run, const mw_clusterwise_options *options)
{
    if (options->k.count != 1)
        return mw_fail(run, MW_BAD_USAGE,
                       "--k takes one number, such as 3, or one range, such as 1:6.");
    if (options->equal_variances && options->model != MW_CLUSTERWISE_MIXTURE)
        return mw_fail(run, MW_BAD_USAGE,
                       "--equal-variances belongs to --model mixture; the other models estimate no "
                       "variances. Leave one of the two out.");
    return MW_OK;
}

mw_status mw_fit_clusterwise(mw_run *run, const mw_data *data, const void *any_options)
{
    static const mw_membership_rule rules[] = {[MW_CLUSTERWISE_MIXTURE] = MW_POSTERIOR,
                                               [MW_CLUSTERWISE_FUZZY] = MW_FUZZY,
                                               [MW_CLUSTERWISE_CRISP] = MW_CRISP};
    const mw_clusterwise_options *options = any_options;
    MW_TRY(check_options(run, options));
    const size_t fewest = (size_t)options->k.range[0].from;
    size_t most = (size_t)options->k.range[0].to;
    mw_regression_table table;
    mw_regression_design design;
    mw_matrix transform;
    MW_TRY(mw_read_regression_table(run, data, options->factors, &table));
    MW_TRY(mw_build_regression_design(run, &table, false, &design));
    MW_TRY(check_enough_rows(run, &table, &design, fewest));
    MW_TRY(cap_classes(run, &table, &design, &most));
    MW_TRY(mw_whiten_regression_design(run, &table, &design, &transform));
    const double spread = 1 / mw_row(transform, table.terms.count)[table.terms.count];

    size_t n_sizes = 0;
    mw_search_effort effort;
    mw_clusterwise_solution *solutions;
    mw_mixture_size *sizes;
    MW_TRY(mw_plan_search(run, options->model == MW_CLUSTERWISE_CRISP ? 200 : 50,
                          options->iterations, &effort));
    MW_NEW(run, solutions, most - fewest + 1);
    MW_NEW(run, sizes, most - fewest + 1);
    for (size_t k = fewest; k <= most && (k == fewest || !mw_out_of_time(run)); k++) {
        mw_clusterwise_solution *s = &solutions[n_sizes];
        *s = (mw_clusterwise_solution){
            .table = &table,
            .design = &design,
            .model = {k, rules[options->model], options->fuzziness, options->equal_variances}};
        MW_TRY(mw_fit_lines(run, &design.units, &s->model, &effort, &s->fit));
        MW_TRY(score(run, *s, spread, &sizes[n_sizes++]));
    }
    const mw_mixture_criterion criterion =
        options->criterion == MW_CLUSTERWISE_ICL ? MW_BY_ICL : MW_BY_BIC;
    MW_TRY(
        finish(run, transform, spread, &solutions[mw_choose_mixture(sizes, n_sizes, criterion)]));
    return mw_report_mixture_choice(run, sizes, n_sizes, criterion);
}
