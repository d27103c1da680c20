#include "methods/scaling/sources/analysis.h"

#include "core/result.h"
#include "methods/scaling/sources/report.h"

static const mw_sizes *sizes_of(const mw_source_options *options, const mw_source_model *model)
{
    return model == &mw_indscal_model ? &options->dims : &options->k;
}

/* A range is cut to what the objects allow. */
static mw_status check_sizes(mw_run *run, const mw_data *data, const mw_source_model *model,
                             const mw_sizes *given, size_t n_objects, mw_range *sizes)
{
    if (given->count != 1)
        return mw_fail(run, MW_BAD_USAGE, "--%s takes one number, or one range such as 2:5",
                       model->option);
    if (n_objects < 3)
        return mw_fail(run, MW_BAD_DATA, "%s has %zu object%s, and this method needs three or more",
                       mw_source_name(data), n_objects, mw_plural(n_objects));
    const size_t most =
        model == &mw_indscal_model ? n_objects - 1 : n_objects * (n_objects - 1) / 2 - 1;
    *sizes = (mw_range){given->range[0].from, (int)MW_MIN((size_t)given->range[0].to, most)};
    if (sizes->from > sizes->to)
        return mw_fail(run, MW_BAD_DATA, "the %zu objects of %s allow %zu %s%s at most. Lower --%s",
                       n_objects, mw_source_name(data), most, model->part, mw_plural(most),
                       model->option);
    return MW_OK;
}

static mw_status fit_model(mw_run *run, const mw_data *data, const mw_source_options *options,
                           const mw_source_model *model, const mw_sources *sources, bool leading,
                           mw_source_fit *fit)
{
    const bool is_indscal = model == &mw_indscal_model;
    mw_range sizes;
    MW_TRY(check_sizes(run, data, model, sizes_of(options, model), sources->n_objects, &sizes));
    MW_TRY(mw_fit_sources(run, model, sources, sizes, options->iterations, fit));
    const size_t size = fit->objects.n_columns;
    MW_TRY(mw_add_number(run,
                         leading      ? "fit"
                         : is_indscal ? "indscal_fit"
                                      : "indclus_fit",
                         1 - fit->loss));
    if (leading)
        MW_TRY(mw_add_number(run, "loss", fit->loss));
    MW_TRY(mw_add_count(run, model->option, size));
    MW_TRY(mw_add_finding(run, "%s with %zu %s%s explains %.1f%% of the variance in %zu source%s.",
                          model->name, size, model->part, mw_plural(size), 100 * (1 - fit->loss),
                          sources->n_sources, mw_plural(sources->n_sources)));
    MW_TRY(mw_add_procedure(
        run, "%s was fitted to %s by least squares, with non-negative weights.", model->name,
        is_indscal ? "the scalar products of the dissimilarities"
                   : "the similarities of all pairs, with a constant for each source,"));
    return (is_indscal ? mw_report_common_space : mw_report_common_clusters)(run, sources, fit);
}

static mw_status describe_sources(mw_run *run, const mw_sources *sources)
{
    MW_TRY(mw_add_count(run, "objects", sources->n_objects));
    MW_TRY(mw_add_count(run, "sources", sources->n_sources));
    if (sources->n_missing == 0)
        return MW_OK;
    MW_TRY(mw_add_count(run, "missing_pairs", sources->n_missing));
    return mw_add_procedure(run, "The model's own values stood in for %zu missing pair%s.",
                            sources->n_missing, mw_plural(sources->n_missing));
}

static mw_status draw_on_map(mw_run *run, const mw_geography *geography, mw_labels tables)
{
    MW_TRY(mw_report_unmatched(run, geography));
    return mw_add_geography(run, geography, tables, "dim*,cluster*",
                            "Each map shows one dimension or one cluster. Click a place to find it "
                            "in the other charts.");
}

mw_status mw_analyse_sources(mw_run *run, const mw_data *data, const mw_source_options *options,
                             const mw_source_model *leading)
{
    const mw_source_model *other =
        leading == &mw_indscal_model ? &mw_indclus_model : &mw_indscal_model;
    const bool fits_both = sizes_of(options, other)->count > 0;
    mw_source_data read;
    mw_geography geography;
    mw_source_fit fit, other_fit;
    MW_TRY(mw_read_sources(run, data, options, &read));
    const mw_sources *sources = &read.fitted;
    if (options->map)
        MW_TRY(mw_match_places(run, options->map, options->map_key, sources->objects.labels,
                               &geography));

    MW_TRY(fit_model(run, data, options, leading, sources, true, &fit));
    if (fits_both)
        MW_TRY(fit_model(run, data, options, other, sources, false, &other_fit));
    MW_TRY(describe_sources(run, sources));
    if (options->map) {
        const char *const tables[] = {leading->objects_table, other->objects_table};
        MW_TRY(draw_on_map(run, &geography, (mw_labels){fits_both ? 2 : 1, tables}));
    }
    MW_TRY(mw_report_source_weights(run, leading, sources, &fit));
    if (read.single_times.times.count > 1)
        MW_TRY(mw_report_weight_trajectories(run, leading, &read.single_times, &fit));
    MW_TRY(mw_add_source_fits_view(run));
    MW_TRY(mw_report_source_sizes(run, leading, &fit));
    return mw_report_starts(run, &fit.starts, 1);
}
