#include "methods/clustering/cosa/report.h"

#include <math.h>

enum { MOST_DESCRIBED = 5, MOST_NAMED = 4 };

/* A weight is worth naming from this multiple of the uniform one. */
static const double STRESSED = 1.25;

typedef struct description {
    const mw_tensor *tensor;
    const mw_partition *cut;
    mw_labels names;
    int32_t *sizes;
    mw_subspace *subspaces; /* of a single object: uniform, and not reported */
} description;

static mw_status fit_clusters(mw_run *run, const mw_cosa_panel *panel,
                              const mw_cosa_settings *settings, description *job)
{
    int32_t *members;
    double loss = 0;
    MW_NEW(run, members, panel->n_objects);
    MW_TRY(mw_new_subspaces(run, panel, job->cut->n_clusters, &job->subspaces));
    for (size_t g = 0; g < job->cut->n_clusters; g++) {
        size_t count = 0;
        for (size_t s = 0; s < panel->n_objects; s++)
            if ((size_t)job->cut->cluster[s] == g)
                members[count++] = (int32_t)s;
        if (count > 1)
            MW_TRY(mw_fit_members(run, panel, settings, members, count, &job->subspaces[g]));
        loss += job->subspaces[g].loss;
    }
    return mw_add_number(run, "loss", loss);
}

static const double *weights_on(const description *job, size_t g, int mode)
{
    return job->subspaces[g].weights + (mode == 1 ? 0 : job->tensor->extent[1]);
}

static mw_status add_weights(mw_run *run, const description *job, int mode, const char *table)
{
    const mw_mode *levels = &job->tensor->modes[mode];
    const char *title;
    MW_TRY(mw_begin_mode_table(run, table, levels));
    size_t g = 0;
    for (; g < job->names.count && job->sizes[g] > 1; g++)
        MW_TRY(mw_add_column(run, job->names.text[g], weights_on(job, g, mode), 1));
    const bool has_weights = g > 0;
    for (; g < job->names.count; g++)
        MW_TRY(mw_add_column_with_gaps(run, job->names.text[g], &(const double){NAN}, 0));
    if (!has_weights)
        return MW_OK;
    MW_TRY(mw_format(run, &title, "Weights of the %s (%.100s)",
                     mode == 1 ? "variables" : "occasions", levels->name));
    return mw_add_view(
        run, &(mw_view){.kind = "loadings",
                        .title = title,
                        .caption = "A large weight means that the cluster's members agree there, "
                                   "not that their values are high. A single object has none.",
                        .tables = MW_LABELS_OF(table),
                        .settings = MW_SETTINGS({"y-title", .text = "Weight"})});
}

/* The levels that a cluster stresses, the heaviest first. */
static mw_status name_stressed(mw_run *run, const description *job, size_t g, int mode,
                               const char **text)
{
    const mw_labels levels = job->tensor->modes[mode].labels;
    const double *weights = weights_on(job, g, mode);
    const char **names, *list;
    double *kept;
    size_t count = 0;
    MW_NEW(run, names, levels.count);
    MW_NEW(run, kept, levels.count);
    for (size_t level = 0; level < levels.count; level++) {
        if (weights[level] * (double)levels.count < STRESSED)
            continue;
        size_t at = count++;
        for (; at > 0 && kept[at - 1] < weights[level]; at--) {
            kept[at] = kept[at - 1];
            names[at] = names[at - 1];
        }
        kept[at] = weights[level];
        names[at] = levels.text[level];
    }
    *text = mode == 1 ? "all variables alike" : "all occasions alike";
    if (count == 0)
        return MW_OK;
    MW_TRY(mw_list_in_words(run, (mw_labels){count, names}, MOST_NAMED, &list));
    return mw_format(run, text, "%.100s %s", job->tensor->modes[mode].name, list);
}

static mw_status add_findings(mw_run *run, const description *job)
{
    for (size_t g = 0; g < MW_MIN(MOST_DESCRIBED, job->names.count) && job->sizes[g] > 1; g++) {
        const char *variables, *occasions;
        MW_TRY(name_stressed(run, job, g, 1, &variables));
        MW_TRY(name_stressed(run, job, g, 2, &occasions));
        MW_TRY(
            mw_add_finding(run, "Cluster %zu agrees on %s, at %s.", g + 1, variables, occasions));
    }
    return MW_OK;
}

static mw_status add_cell_labels(mw_run *run, const mw_tensor *tensor, int32_t **cell_of_row)
{
    const size_t n_occasions = tensor->extent[2], n_cells = tensor->extent[1] * n_occasions;
    MW_NEW(run, *cell_of_row, n_cells);
    for (int mode = 1; mode <= 2; mode++) {
        const mw_mode *levels = &tensor->modes[mode];
        int32_t *codes;
        MW_NEW(run, codes, n_cells);
        for (size_t row = 0; row < n_cells; row++) {
            const size_t at = mode == 1 ? row / n_occasions : row % n_occasions;
            codes[row] = levels->write_order ? levels->write_order[at] : (int32_t)at;
            (*cell_of_row)[row] += codes[row] * (int32_t)(mode == 1 ? n_occasions : 1);
        }
        MW_TRY(mw_add_text_column(run, mode == 1 ? "variable" : "occasion", codes, levels->labels));
    }
    return MW_OK;
}

static mw_status add_centres(mw_run *run, const description *job)
{
    const size_t n_cells = job->tensor->extent[1] * job->tensor->extent[2];
    int32_t *cell_of_row;
    double *means, *counts;
    MW_NEW(run, means, n_cells * job->names.count);
    MW_NEW(run, counts, n_cells * job->names.count);
    MW_TRY(mw_begin_table(run, "centres", n_cells));
    MW_TRY(add_cell_labels(run, job->tensor, &cell_of_row));
    for (size_t s = 0; s < job->cut->n_units; s++)
        for (size_t row = 0, at = job->cut->cluster[s] * n_cells; row < n_cells; row++, at++) {
            const double value = job->tensor->values[s * n_cells + cell_of_row[row]];
            means[at] += isnan(value) ? 0 : value;
            counts[at] += !isnan(value);
        }
    for (size_t at = 0; at < n_cells * job->names.count; at++)
        means[at] = counts[at] > 0 ? means[at] / counts[at] : NAN;
    for (size_t g = 0; g < job->names.count; g++)
        MW_TRY(mw_add_column_with_gaps(run, job->names.text[g], means + g * n_cells, 1));
    return MW_OK;
}

mw_status mw_report_subspaces(mw_run *run, const mw_tensor *tensor, const mw_cosa_panel *panel,
                              const mw_cosa_settings *settings, const mw_partition *cut)
{
    description job = {tensor, cut};
    MW_TRY(mw_numbered_labels(run, "cluster", cut->n_clusters, &job.names));
    MW_TRY(mw_count_members(run, cut, &job.sizes));
    MW_TRY(fit_clusters(run, panel, settings, &job));
    MW_TRY(add_weights(run, &job, 1, "variable-weights"));
    MW_TRY(add_weights(run, &job, 2, "occasion-weights"));
    MW_TRY(add_centres(run, &job));
    return add_findings(run, &job);
}
