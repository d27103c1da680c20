/* The decomposition, the quadrant plots and loyalty. */
#include "methods/scaling/asymmetric/analysis.h"

#include "core/result.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

static const double ENOUGH_SHARE = 0.9;

static mw_status choose_dims(mw_run *run, mw_range range, mw_spectrum *spectrum)
{
    spectrum->n_kept = (size_t)range.from;
    while (spectrum->n_kept < (size_t)range.to &&
           mw_share_of_first(spectrum, spectrum->n_kept) < ENOUGH_SHARE)
        spectrum->n_kept++;
    if (range.from == range.to)
        return MW_OK;
    return mw_add_procedure(
        run,
        "Of %d to %d dimensions, the fewest that hold %g%% of the sum of squares "
        "were kept, or else the most.",
        range.from, range.to, 100 * ENOUGH_SHARE);
}

static mw_status decompose(mw_run *run, const mw_data *data, mw_matrix flows, mw_range *range,
                           mw_tendencies *model)
{
    const size_t n = flows.n_rows;
    double total = 0;
    for (size_t i = 0; i < n; i++)
        total += mw_dot(mw_row(flows, i), mw_row(flows, i), n);
    if (!isnormal(total))
        return mw_fail(run, MW_BAD_DATA, "%s holds %s", mw_source_name(data),
                       total == 0 ? "only zeros, so there is nothing to analyse. Check the file"
                                  : "values too extreme to square. Rescale them");
    mw_triplets triplets;
    MW_TRY(mw_leading_triplets(run, &(mw_operand){{n, n, flows.values}},
                               MW_MIN((size_t)range->to, n), &triplets));
    model->spectrum = mw_spectrum_of(&triplets, n);
    model->spectrum.total = total;
    *range = mw_possible_dims(&model->spectrum, *range);
    MW_TRY(choose_dims(run, *range, &model->spectrum));

    const size_t n_dims = model->spectrum.n_kept;
    MW_TRY(mw_scratch_copy(run, mw_columns(triplets.u, 0, n_dims), &model->outward));
    return mw_scratch_copy(run, mw_columns(triplets.v, 0, n_dims), &model->inward);
}

static mw_status add_quadrants(mw_run *run, const mw_mode *objects, const mw_tendencies *model)
{
    const size_t n = objects->labels.count, n_dims = model->spectrum.n_kept, count = n * n_dims;
    int32_t *object, *dimension, *quadrant;
    double(*places)[2];
    MW_NEW_UNSET(run, object, count);
    MW_NEW_UNSET(run, dimension, count);
    MW_NEW_UNSET(run, quadrant, count);
    MW_NEW_UNSET(run, places, count);
    for (size_t row = 0; row < count; row++) {
        const size_t k = row / n;
        const size_t i = mw_object_at(objects, row % n);
        const double x = places[row][0] = mw_row(model->outward, i)[k];
        const double y = places[row][1] = mw_row(model->inward, i)[k];
        object[row] = (int32_t)i;
        dimension[row] = (int32_t)k;
        quadrant[row] = y >= 0 ? 1 + (x < 0) : 3 + (x >= 0);
    }
    MW_TRY(mw_begin_table(run, "tendencies", count));
    MW_TRY(mw_add_text_column(run, "label", object, objects->labels));
    MW_TRY(mw_add_integer_column(run, "dimension", dimension, 1));
    MW_TRY(mw_add_column(run, "outward", &places[0][0], 2));
    MW_TRY(mw_add_column(run, "inward", &places[0][1], 2));
    MW_TRY(mw_add_integer_column(run, "quadrant", quadrant, 0));
    return mw_add_view(
        run,
        &(mw_view){.kind = "map",
                   .title = "Outward and inward tendencies",
                   .caption =
                       "On the diagonal, an object's losses and gains are in balance. Of two "
                       "objects, the one that lies anticlockwise of the other, seen from the "
                       "origin, dominates it on that dimension. Objects in quadrant 1 exchange "
                       "with each other, as do those in quadrant 3, but the two groups do not.",
                   .tables = MW_LABELS_OF("tendencies"),
                   .settings = MW_SETTINGS({"x", .text = "outward"}, {"y", .text = "inward"},
                                           {"x-title", .text = "Outward tendency"},
                                           {"y-title", .text = "Inward tendency"},
                                           {"facet", .text = "dimension"}, {"rule-x", .text = "0"},
                                           {"rule-y", .text = "0"}, {"slope", .text = "1"})});
}

static mw_status report_loyalty(mw_run *run, const mw_flows *flows, const mw_tendencies *model)
{
    const size_t n = flows->values.n_rows;
    const double *observed = flows->values.values;
    double *fitted, *retention;
    MW_NEW(run, fitted, n);
    MW_NEW(run, retention, n);
    size_t best = 0;
    for (size_t i = 0; i < n; i++) {
        double total = 0;
        for (size_t j = 0; j < n; j++)
            total += mw_row(flows->values, i)[j];
        fitted[i] = mw_fitted_flow(model, i, i);
        retention[i] = mw_row(flows->values, i)[i] / total;
        best = retention[i] > retention[best] || isnan(retention[best]) ? i : best;
    }
    MW_TRY(mw_begin_mode_table(run, "loyalty", &flows->objects));
    MW_TRY(mw_add_column(run, "observed", observed, (ptrdiff_t)n + 1));
    MW_TRY(mw_add_column(run, "fitted", fitted, 1));
    MW_TRY(mw_add_column_with_gaps(run, "retention", retention, 1));
    const double r = gsl_stats_correlation(observed, n + 1, fitted, 1, n);
    if (isfinite(r))
        MW_TRY(mw_add_number(run, "loyalty_correlation", r));
    MW_TRY(mw_add_finding(run, "Loyalty is highest for %s, which keeps %.1f%% of its row.",
                          flows->objects.labels.text[best], 100 * retention[best]));
    return mw_add_view(run,
                       &(mw_view){.kind = "bars",
                                  .title = "Loyalty",
                                  .caption = "The diagonal, which counts those who stay, and what "
                                             "the dimensions kept make of it.",
                                  .tables = MW_LABELS_OF("loyalty"),
                                  .settings = MW_SETTINGS({"value", .text = "observed,fitted"},
                                                          {"x-title", .text = "Diagonal cell"},
                                                          {"sort", .text = "descending"})});
}

mw_status mw_analyse_asymmetry(mw_run *run, const mw_data *data, const void *options)
{
    const mw_asymmetric_options *asked = options;
    mw_range range = {0};
    mw_flows flows = {0};
    mw_tendencies model = {0};
    MW_TRY(mw_read_dims(run, asked->dims, &range));
    MW_TRY(mw_read_flows(run, data, asked->row_shares, &flows));
    MW_TRY(decompose(run, data, flows.values, &range, &model));
    const size_t n_dims = model.spectrum.n_kept;
    MW_TRY(mw_add_procedure(run, "The matrix was decomposed by its singular values, with its "
                                 "diagonal and without centring."));
    MW_TRY(mw_add_finding(run, "%zu dimension%s %.1f%% of the sum of squares among %zu objects.",
                          n_dims, n_dims == 1 ? " holds" : "s hold",
                          100 * mw_share_of_first(&model.spectrum, n_dims), flows.values.n_rows));
    MW_TRY(mw_begin_mode_table(run, "components-1", &flows.objects));
    MW_TRY(mw_add_matrix(run, "dim", model.outward.values, n_dims));
    MW_TRY(mw_begin_mode_table(run, "components-2", &flows.objects));
    MW_TRY(mw_add_matrix(run, "dim", model.inward.values, n_dims));
    MW_TRY(mw_report_spectrum(run, &model.spectrum, range));
    MW_TRY(add_quadrants(run, &flows.objects, &model));
    MW_TRY(mw_report_dominance(run, &flows, &model));
    if (flows.has_diagonal)
        MW_TRY(report_loyalty(run, &flows, &model));
    return mw_add_scree_plot(run, &model.spectrum, "sum of squares");
}
