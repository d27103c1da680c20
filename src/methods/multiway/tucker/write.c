#include "methods/multiway/tucker/write.h"

#include "core/result.h"
#include "methods/multiway/components/diagnostics.h"

#include <math.h>
#include <string.h>

enum { MOST_PANELS = 12 };

/* A mode that keeps all its levels may have components that are only rounding error. */
static const double EMPTY = 1e-7;

static mw_status ranks_as_text(mw_run *run, int n_modes, const size_t *ranks, unsigned unreduced,
                               const char **text)
{
    *text = "";
    for (int n = 0; n < n_modes; n++)
        MW_TRY(mw_format(run, text, "%s%s%zu", *text, n > 0 ? "," : "",
                         mw_has_mode(unreduced, n) ? 0 : ranks[n]));
    return MW_OK;
}

static mw_status describe_model(mw_run *run, const mw_tucker_options *options,
                                const mw_tensor *tensor, const mw_tucker_model *model)
{
    static const char *const rotations[] = {
        [MW_TUCKER_ROTATE_NONE] = "left on their principal axes",
        [MW_TUCKER_ROTATE_COMPONENTS] = "rotated by varimax",
        [MW_TUCKER_ROTATE_CORE] = "rotated to a simple core by quartimax",
        [MW_TUCKER_ROTATE_BOTH] = "rotated by varimax jointly with a quartimax of the core",
    };
    const char *parts[MW_MAX_MODES], *list;
    size_t count = 0;
    for (int n = 0; n < tensor->n_modes; n++)
        if (mw_has_mode(model->reduced, n))
            MW_TRY(mw_format(run, &parts[count++], "%zu for %s", model->core.extent[n],
                             tensor->modes[n].name));
    MW_TRY(mw_list_in_words(run, (mw_labels){count, parts}, MW_MAX_MODES, &list));
    return mw_add_procedure(run,
                            "A Tucker%zu model was fitted by least squares to the %zu observed "
                            "cells. Its components (%s) were %s.",
                            count, tensor->n_cells - tensor->n_missing, list,
                            rotations[options->rotate]);
}

/* A row for each cell of the core: its component in each mode, or its level in an unreduced one. */
static mw_status add_core_indices(mw_run *run, const mw_tensor *tensor,
                                  const mw_tucker_model *model, int32_t *cells)
{
    const mw_cells *core = &model->core;
    int32_t *codes;
    mw_labels columns;
    MW_NEW(run, codes, mw_size_of_cells(core));
    MW_TRY(mw_numbered_labels(run, "mode", (size_t)core->n_modes, &columns));
    for (int n = 0; n < core->n_modes; n++) {
        const mw_around shape = mw_around_mode(core->n_modes, core->extent, n);
        mw_mode mode = tensor->modes[n];
        if (mw_has_mode(model->reduced, n)) {
            mode.write_order = NULL;
            MW_TRY(mw_numbered_labels(run, "", shape.extent, &mode.labels));
        }
        for (size_t i = 0; i < mw_size_of_cells(core); i++) {
            codes[i] = (int32_t)mw_level_written_at(&mode, i / shape.after % shape.extent);
            cells[i] += codes[i] * (int32_t)shape.after;
        }
        MW_TRY(mw_add_text_column(run, columns.text[n], codes, mode.labels));
    }
    return MW_OK;
}

static mw_status add_core_view(mw_run *run, const mw_tensor *tensor, const mw_cells *core)
{
    const bool draws = core->n_modes == 3 && core->extent[2] <= MOST_PANELS;
    mw_view view = {.kind = "table", .title = "Core", .tables = MW_LABELS_OF("core")};
    const char *titles[3] = {0};
    for (int n = 0; draws && n < 3; n++)
        MW_TRY(mw_format(run, &titles[n], "Component of %s", tensor->modes[n].name));
    const mw_values heatmap =
        MW_SETTINGS({"y", .text = "mode1"}, {"x", .text = "mode2"}, {"facet", .text = "mode3"},
                    {"value", .text = "weight"}, {"y-title", .text = titles[0]},
                    {"x-title", .text = titles[1]}, {"facet-title", .text = titles[2]});
    view.caption = "How strongly each combination of components is at work.";
    if (draws) {
        view.kind = "heatmap";
        view.settings = heatmap;
    }
    return mw_add_view(run, &view);
}

/* `weights` is the core as it was before the scale left it. */
static mw_status write_core(mw_run *run, const mw_tensor *tensor, const mw_tucker_model *model,
                            const double *weights, double total_ss)
{
    const mw_cells *core = &model->core;
    const size_t size = mw_size_of_cells(core);
    int32_t *cells;
    mw_matrix columns;
    MW_NEW(run, cells, size);
    MW_TRY(mw_scratch_matrix(run, 3, size, &columns));
    MW_TRY(mw_begin_table(run, "core", size));
    MW_TRY(add_core_indices(run, tensor, model, cells));
    for (size_t i = 0; i < size; i++) {
        mw_row(columns, 0)[i] = core->values[cells[i]];
        mw_row(columns, 1)[i] = weights[cells[i]];
        mw_row(columns, 2)[i] = weights[cells[i]] * weights[cells[i]] / total_ss;
    }
    MW_TRY(mw_add_column(run, "value", mw_row(columns, 0), 1));
    MW_TRY(mw_add_column(run, "weight", mw_row(columns, 1), 1));
    MW_TRY(mw_add_column(run, "share", mw_row(columns, 2), 1));
    mw_part part = {.name = "core", .n_modes = core->n_modes, .values = core->values};
    memcpy(part.extent, core->extent, sizeof part.extent);
    MW_TRY(mw_add_part(run, &part));
    return add_core_view(run, tensor, core);
}

static mw_status move_scale_to_first_mode(mw_run *run, const mw_tucker_model *model,
                                          double total_ss)
{
    const mw_matrix slices = mw_split_cells(&model->core, 1);
    double *sizes;
    MW_TRY(mw_tucker_sizes(run, model, 0, &sizes));
    for (size_t r = 0; r < slices.n_rows; r++) {
        const bool is_empty = sizes[r] < EMPTY * sqrt(total_ss);
        mw_scale_column(model->components.factor[0], r, is_empty ? 0 : sizes[r]);
        for (size_t j = 0; j < slices.n_columns; j++)
            mw_row(slices, r)[j] = is_empty ? 0 : mw_row(slices, r)[j] / sizes[r];
    }
    return MW_OK;
}

static mw_status write_model(mw_run *run, const mw_tensor *tensor, const mw_tucker_model *model,
                             double loss)
{
    /* With missing cells the core also holds what the model imputes. */
    mw_matrix weights;
    MW_TRY(mw_scratch_copy(run, mw_split_cells(&model->core, 1), &weights));
    const double total_ss =
        loss + mw_dot(weights.values, weights.values, mw_size_of_cells(&model->core));
    if (mw_has_mode(model->reduced, 0))
        MW_TRY(move_scale_to_first_mode(run, model, total_ss));
    for (int n = 0; n < tensor->n_modes; n++)
        if (mw_has_mode(model->reduced, n))
            MW_TRY(mw_add_components(run, n, &tensor->modes[n], model->components.factor[n]));
    MW_TRY(mw_save_modes(run, "reduced-modes", model->reduced));
    MW_TRY(write_core(run, tensor, model, weights.values, total_ss));
    return mw_draw_components(run, tensor, model->reduced);
}

static mw_status write_selection(mw_run *run, const mw_cells *x, const mw_tucker_ranks *list)
{
    const char **labels;
    int32_t *ranks;
    mw_labels columns;
    MW_NEW(run, labels, list->count);
    MW_NEW(run, ranks, list->count);
    for (size_t i = 0; i < list->count; i++)
        MW_TRY(ranks_as_text(run, x->n_modes, list->ranks[i], list->unreduced, &labels[i]));
    MW_TRY(mw_begin_labelled_table(run, "selection", (mw_labels){list->count, labels}));
    MW_TRY(mw_numbered_labels(run, "rank", (size_t)x->n_modes, &columns));
    for (int n = 0; n < x->n_modes; n++) {
        for (size_t i = 0; i < list->count; i++)
            ranks[i] = mw_has_mode(list->unreduced, n) ? 0 : (int32_t)list->ranks[i][n];
        MW_TRY(mw_add_integer_column(run, columns.text[n], ranks, 0));
    }
    MW_TRY(mw_add_column(run, "components", list->complexity, 1));
    MW_TRY(mw_add_selection_columns(run, list->loss, list->count, x->total_ss, &list->hull));
    MW_TRY(mw_add_procedure(run,
                            "Of %zu combinations of ranks, the one after which the fit levels off "
                            "most sharply with the total number of components was chosen (convex "
                            "hull).",
                            list->count));
    return mw_add_view(
        run, &(mw_view){
                 .kind = "selection",
                 .title = "Choice of ranks",
                 .caption = "Each point is a combination of ranks. The line joins the "
                            "best buys, and the chosen one is its sharpest elbow.",
                 .tables = MW_LABELS_OF("selection"),
                 .settings = MW_SETTINGS({"x", .text = "components"}, {"y", .text = "fit"},
                                         {"hull", .text = "on_hull"}),
             });
}

mw_status mw_write_tucker(mw_run *run, const mw_tucker_options *options, const mw_prepared *array,
                          const mw_cells *x, const mw_tucker_ranks *list, const mw_tucker_fit *fit)
{
    const mw_tensor *tensor = &array->tensor;
    const mw_tucker_model *model = &fit->model;
    const char *ranks, *title;
    mw_expansion expansion;
    mw_level_residuals residuals;
    MW_TRY(mw_expand_tucker(run, x, model, &expansion));
    MW_TRY(mw_finish_with_cells(run, array, x, &expansion, options->residuals, &residuals));
    MW_TRY(ranks_as_text(run, x->n_modes, model->core.extent, list->unreduced, &ranks));
    MW_TRY(mw_format(run, &title, "Ranks %s", ranks));
    MW_TRY(mw_add_text(run, "rank", ranks));
    MW_TRY(mw_report_fit(run, array, title, residuals.loss));
    MW_TRY(describe_model(run, options, tensor, model));
    MW_TRY(write_model(run, tensor, model, residuals.loss));
    if (list->loss)
        MW_TRY(write_selection(run, x, list));
    MW_TRY(mw_report_starts(run, &fit->starts, x->total_ss));
    if (x->is_missing && !fit->starts.outcomes[fit->starts.start].converged)
        MW_TRY(mw_warn(
            run, "A model that keeps creeping on is usually drifting where cells are missing, so "
                 "the observed cells do not pin it down. Try lower ranks, or PARAFAC."));
    return mw_write_diagnostics(run, tensor, &model->components, &residuals);
}
