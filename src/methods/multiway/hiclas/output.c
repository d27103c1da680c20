#include "methods/multiway/hiclas/output.h"

#include "core/result.h"
#include "methods/multiway/hiclas/specs.h"

#include <string.h>

enum { LINKS_IN_FINDINGS = 5 };

static mw_status write_statistics(mw_run *run, const hc_solution *s, const hc_fit *fit,
                                  const char *rank)
{
    const hc_shape *shape = &s->problem.shape;
    MW_TRY(mw_add_number(run, "loss", fit->loss));
    MW_TRY(mw_add_number(run, "fit", fit->share_explained));
    MW_TRY(mw_add_number(run, "jaccard", fit->jaccard));
    MW_TRY(mw_add_text(run, "model", mw_hc_model_name(&shape->spec)));
    MW_TRY(shape->core_kind == HC_IDENTITY_CORE ? mw_add_count(run, "rank", shape->n_terms)
                                                : mw_add_text(run, "rank", rank));
    MW_TRY(mw_add_count(run, "cells", s->problem.cells->n_observed));
    return mw_add_count(run, "missing", s->input->tensor.n_cells - s->problem.cells->n_observed);
}

static mw_status tell_fit(mw_run *run, const hc_solution *s, const hc_fit *fit, const char *rank)
{
    const char *model = mw_hc_model_name(&s->problem.shape.spec);
    if (s->problem.data[0].bits)
        return mw_add_finding(run,
                              "The %s model of rank %s gets %.0f of %zu cells wrong (%.1f%%); its "
                              "Jaccard fit is %.3f.",
                              model, rank, fit->loss, s->problem.cells->n_observed,
                              100.0 * (1.0 - fit->share_explained), fit->jaccard);
    return mw_add_finding(run, "The %s%s model of rank %s accounts for %.1f%% of the sum of %s.",
                          s->problem.sum ? "additive " : "", model, rank,
                          100.0 * fit->share_explained, s->problem.l1 ? "the values" : "squares");
}

static mw_status tell_rules(mw_run *run, const hc_solution *s)
{
    hc_sentences rules;
    MW_TRY(mw_hc_write_rules(run, s, &rules));
    for (size_t k = 0; k < rules.all.count && k <= rules.n_links; k++)
        if (k < LINKS_IN_FINDINGS || k == rules.n_links)
            MW_TRY(mw_add_finding(run, "%s", rules.all.text[k]));
    return MW_OK;
}

static mw_status tell_uniqueness(mw_run *run, hc_solution *s)
{
    if (s->problem.sum)
        return mw_add_finding(run, "The sum operator implies no hierarchy, so none is given.");
    MW_TRY(mw_add_flag(run, "closed", s->is_closed));
    if (!s->is_closed)
        MW_TRY(mw_warn(run, "The constraints prevent full closure: the implications given are true "
                            "of the reconstruction, but it has more."));
    if (!s->problem.data[0].bits)
        return MW_OK;
    bool holds;
    MW_TRY(mw_hc_check_uniqueness(s, &holds));
    MW_TRY(mw_add_flag(run, "unique", holds));
    return mw_add_finding(run, holds ? "The sufficient condition for uniqueness holds: no other "
                                       "bundles of this rank give this reconstruction."
                                     : "The sufficient condition for uniqueness does not hold, so "
                                       "other bundles may give the same reconstruction.");
}

static mw_status warn_of_idle_bundles(mw_run *run, const hc_solution *s)
{
    const hc_shape *shape = &s->problem.shape;
    hc_pattern used[MW_MAX_MODES] = {0};
    for (size_t t = 0; t < shape->n_terms; t++)
        for (int n = 0; n < shape->n_modes; n++)
            used[n] |= mw_hc_term_is_used(s, t) * mw_bit(shape->terms[t].bundle[n]);
    for (int n = 0; n < shape->n_modes; n++)
        if (n != shape->slices && used[n] != mw_low_bits(shape->rank[n]))
            return mw_warn(run, "Bundle %d of %s covers no cell, so a lower rank fits as well.",
                           mw_lowest_bit(~used[n]) + 1, s->modes[n].name);
    return MW_OK;
}

static mw_status add_structure_views(mw_run *run, const hc_solution *s)
{
    if (!s->problem.sum)
        MW_TRY(mw_add_view(
            run, &(mw_view){.kind = "hasse",
                            .title = "Linked hierarchies",
                            .caption = s->problem.shape.spec.conjunctive
                                           ? "A box is a class. It has every bundle that its lines "
                                             "lead to, towards the middle. A cell is 1 if its "
                                             "element at the top has all the bundles that its "
                                             "element at the bottom needs."
                                           : "A box is a class. It has every bundle that its lines "
                                             "lead to, towards the middle. Two classes are "
                                             "associated if such a path joins them across a link.",
                            .tables = MW_LABELS_OF("classes", "implications", "links"),
                            .settings = MW_SETTINGS({"rows", .text = "50000"})}));
    MW_TRY(mw_add_view(run, &(mw_view){.kind = "table",
                                       .title = "Rules",
                                       .caption = "What the model says; the data have exceptions.",
                                       .tables = MW_LABELS_OF("rules"),
                                       .settings = MW_SETTINGS({"wide", .text = "true"})}));
    return mw_add_view(
        run,
        &(mw_view){
            .kind = "hiclas-data",
            .title = "The data, ordered by class",
            .caption = "Lines part the classes, and the colours show where the model is wrong.",
            .parts = MW_LABELS_OF("picture", "picture-scale", "picture-rows", "picture-row-classes",
                                  "picture-columns", "picture-column-classes"),
            .settings = MW_SETTINGS({"binary", .text = s->problem.data[0].bits ? "true" : NULL})});
}

static mw_status add_selection_view(mw_run *run, const hc_solution *s)
{
    const char *models = s->problem.options->model;
    const bool by_rank =
        s->problem.shape.core_kind == HC_IDENTITY_CORE && !(models && strchr(models, ','));
    return mw_add_view(
        run,
        &(mw_view){.kind = "selection",
                   .title = "Choosing the model",
                   .caption = "Look for where the loss levels off, and for the lowest "
                              "pseudo-AIC. The line joins the models on the loss's convex hull.",
                   .tables = MW_LABELS_OF("selection"),
                   .settings =
                       MW_SETTINGS({"x", .text = by_rank ? "rank" : "parameters"},
                                   {"y", .text = "loss,pseudo_aic"}, {"hull", .text = "on_hull"})});
}

static mw_status add_chain_views(mw_run *run)
{
    MW_TRY(mw_add_view(
        run, &(mw_view){.kind = "lines",
                        .title = "Chains",
                        .caption = "Chains that have converged cover the same band.",
                        .tables = MW_LABELS_OF("chains"),
                        .settings = MW_SETTINGS({"x", .text = "draw"}, {"y", .text = "wrong_cells"},
                                                {"series", .text = "chain"})}));
    return mw_add_view(run, &(mw_view){.kind = "table",
                                       .title = "Posterior predictive checks",
                                       .caption = "A p near 0 says that the data break the claim.",
                                       .tables = MW_LABELS_OF("checks")});
}

mw_status mw_hc_write_fit(mw_run *run, hc_solution *s)
{
    hc_fit fit;
    const char *rank;
    MW_TRY(mw_hc_rank_text(run, &s->problem.shape.spec, s->problem.cells->n_modes, &rank));
    MW_TRY(mw_hc_measure_fit(&s->work, 0, &fit));
    MW_TRY(write_statistics(run, s, &fit, rank));
    return tell_fit(run, s, &fit, rank);
}

mw_status mw_hc_write_result(mw_run *run, hc_solution *s, bool was_selected)
{
    MW_TRY(mw_hc_write_tables(run, s));
    MW_TRY(tell_rules(run, s));
    MW_TRY(tell_uniqueness(run, s));
    MW_TRY(warn_of_idle_bundles(run, s));
    MW_TRY(mw_hc_write_picture(run, s));
    MW_TRY(mw_hc_save_model(run, s));
    MW_TRY(add_structure_views(run, s));
    if (was_selected)
        MW_TRY(add_selection_view(run, s));
    return s->problem.options->bayes ? add_chain_views(run) : MW_OK;
}
