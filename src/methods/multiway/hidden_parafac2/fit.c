/* Fits each rank and number of classes, and chooses by BIC. */
#include "methods/clustering/mixture/classes.h"
#include "methods/multiway/components/preparation.h"
#include "methods/multiway/hidden_parafac2/hidden_parafac2.h"
#include "methods/multiway/hidden_parafac2/report.h"

enum { DEFAULT_STARTS = 16 };

static mw_status check_options(mw_run *run, const mw_hidden_parafac2_options *options)
{
    if (options->rank.count != 1 || options->k.count != 1)
        return mw_fail(
            run, MW_BAD_USAGE,
            "--rank and --k each take one number, such as 3, or one range, such as 1:6.");
    if (options->memberships && options->estimator != MW_HIDDEN_WALS)
        return mw_fail(
            run, MW_BAD_USAGE,
            "--memberships is the start of --estimator wals; the likelihood needs none. If "
            "the classes are known, use parafac2 --group.");
    if (options->memberships && options->k.range[0].from != options->k.range[0].to)
        return mw_fail(run, MW_BAD_USAGE,
                       "--memberships fixes the number of classes. Give that number as --k.");
    return MW_OK;
}

static mw_status read_data(mw_run *run, const mw_data *data,
                           const mw_hidden_parafac2_options *options, mw_prepared *array)
{
    const bool is_centred = options->center && !mw_same_ignoring_case(options->center, "none");
    *array = (mw_prepared){0};
    MW_TRY(mw_read_tensor(
        run, data,
        &(mw_tensor_rules){.min_modes = 2, .max_modes = MW_MAX_MODES - 1, .binary_words = true},
        &array->tensor));
    return mw_prepare(run,
                      &(mw_preparation_options){.exclude = options->exclude,
                                                .center = is_centred ? options->center : NULL,
                                                .scale = options->scale},
                      array);
}

static mw_status check_size(mw_run *run, const mw_hidden_data *data, size_t rank, size_t n_classes)
{
    if (rank > data->columns.count)
        return mw_fail(
            run, MW_BAD_DATA,
            "the data cannot support --rank %zu: they have only %zu variable%s. Lower the rank.",
            rank, data->columns.count, mw_plural(data->columns.count));
    if (data->rows.n_rows < n_classes * (rank + 1))
        return mw_fail(run, MW_BAD_DATA,
                       "the data have %zu row%s, but --k %zu at --rank %zu needs at least %zu. "
                       "Lower one of them.",
                       data->rows.n_rows, mw_plural(data->rows.n_rows), n_classes, rank,
                       n_classes * (rank + 1));
    return MW_OK;
}

/* Few classes of a table have fewer free covariances than the model has parameters for them. */
static size_t count_parameters(const mw_hidden_data *data, size_t rank, size_t n_classes)
{
    const size_t n_correlations = rank * (rank - 1) / 2,
                 n_unstructured = n_classes * (n_correlations + rank);
    size_t of_covariances = n_classes * rank + n_correlations, of_span = 0;
    for (int m = 0; m < data->columns.n_modes; m++)
        of_span += (data->columns.extent[m] - 1) * rank;
    if (data->columns.n_modes == 1) {
        of_span -= 2 * n_correlations;
        of_covariances = MW_MIN(of_covariances + 2 * n_correlations, n_unstructured);
    }
    return of_span + of_covariances + (n_classes - 1) + (rank < data->columns.count);
}

typedef struct contest {
    const mw_hidden_data *data;
    mw_search_effort effort;
    mw_mixture_size *sizes;
    size_t n_sizes;
    mw_hidden_fit best;
    mw_hidden_evidence evidence;
} contest;

static mw_status fit_size(mw_run *run, const contest *c, const mw_reduction *reduction,
                          size_t n_classes, mw_hidden_fit *fit, mw_mixture_size *size)
{
    const size_t rank = reduction->axes.n_rows;
    MW_TRY(mw_fit_hidden_likelihood(run, c->data, reduction, n_classes, &c->effort, fit));
    *size = (mw_mixture_size){.n_classes = n_classes,
                              .rank = rank,
                              .n_parameters = count_parameters(c->data, rank, n_classes),
                              .n_units = c->data->rows.n_rows,
                              .log_likelihood = -fit->loss,
                              .entropy = mw_membership_entropy(fit->memberships)};
    return MW_OK;
}

static bool has_time(mw_run *run, const contest *c)
{
    return c->n_sizes == 0 || !mw_out_of_time(run);
}

static mw_status try_rank(mw_run *run, contest *c, size_t rank, mw_range classes)
{
    mw_reduction reduction;
    mw_hidden_fit fit;
    mw_mixture_size single;
    MW_TRY(mw_reduce_rows(run, c->data, rank, &reduction));
    MW_TRY(fit_size(run, c, &reduction, 1, &fit, &single));
    for (size_t k = (size_t)classes.from; k <= (size_t)classes.to && has_time(run, c); k++) {
        mw_mixture_size *size = &c->sizes[c->n_sizes++];
        MW_TRY(fit_size(run, c, &reduction, k, &fit, size));
        if (mw_choose_mixture(c->sizes, c->n_sizes, MW_BY_BIC) == c->n_sizes - 1) {
            c->best = fit;
            c->evidence = (mw_hidden_evidence){.chosen = *size, .single = single};
        } else {
            mw_release(run, fit.memberships.values);
        }
    }
    return MW_OK;
}

static mw_status refine_by_wals(mw_run *run, const mw_hidden_parafac2_options *options,
                                const mw_hidden_data *data, mw_hidden_fit *fit)
{
    if (options->memberships)
        MW_TRY(mw_read_memberships(run, options->memberships, &data->tensor->modes[0],
                                   fit->memberships));
    MW_TRY(mw_fit_hidden_wals(run, data, options->fuzziness, options->iterations, fit));
    MW_TRY(mw_add_number(run, "weighted_fit", 1 - fit->loss / fit->weighted_ss));
    MW_TRY(mw_add_finding(
        run, "WALS mostly keeps each row in the class that it started in. Its memberships "
             "are weights, not probabilities."));
    return mw_add_procedure(
        run,
        "Hidden Parafac2 was fitted by weighted alternating least squares with a "
        "fuzziness of %g, starting from %s. The likelihood and the test for "
        "classes are those of the normal mixture.",
        options->fuzziness,
        options->memberships ? "given memberships" : "the memberships of the normal mixture");
}

mw_status mw_fit_hidden_parafac2(mw_run *run, const mw_data *given, const void *any_options)
{
    const mw_hidden_parafac2_options *options = any_options;
    MW_TRY(check_options(run, options));
    const mw_range ranks = options->rank.range[0], classes = options->k.range[0];
    mw_prepared array;
    mw_hidden_data data;
    MW_TRY(read_data(run, given, options, &array));
    MW_TRY(mw_unfold_hidden_data(run, &array.tensor, array.total_ss, &data));
    MW_TRY(check_size(run, &data, (size_t)ranks.to, (size_t)classes.to));

    contest c = {.data = &data};
    MW_TRY(mw_plan_search(run, DEFAULT_STARTS, options->iterations, &c.effort));
    MW_NEW(run, c.sizes,
           (size_t)(ranks.to - ranks.from + 1) * (size_t)(classes.to - classes.from + 1));
    for (size_t rank = (size_t)ranks.from; rank <= (size_t)ranks.to && has_time(run, &c); rank++)
        MW_TRY(try_rank(run, &c, rank, classes));
    mw_classes posterior;
    MW_TRY(mw_summarise_classes(run, c.best.memberships, &posterior));
    c.evidence.certainty = posterior.certainty;

    MW_TRY(mw_report_hidden_evidence(run, &c.evidence));
    if (options->estimator == MW_HIDDEN_WALS)
        MW_TRY(refine_by_wals(run, options, &data, &c.best));
    else
        MW_TRY(mw_add_procedure(
            run,
            "Hidden Parafac2 was fitted as a normal mixture by maximum likelihood, "
            "penalised towards equal shares and covariances, after reducing the rows by %s.",
            data.columns.n_modes == 1 ? "principal components" : "PARAFAC"));
    MW_TRY(mw_report_hidden_fit(run, &data, &c.best));
    return mw_report_mixture_choice(run, c.sizes, c.n_sizes, MW_BY_BIC);
}
