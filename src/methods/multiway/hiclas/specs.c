#include "methods/multiway/hiclas/specs.h"

#include "core/result.h"
#include "core/text.h"
#include "methods/multiway/components/modes.h"

enum { MOST_MODELS = 2000, N_FAMILIES = HC_REAL + 1 };

/* The families in order, then the binary ones in conjunctive form. */
static const char *const names[] = {"disjunctive",
                                    "indclas",
                                    "tucker3",
                                    "tucker2",
                                    "rating",
                                    "real",
                                    "conjunctive",
                                    "conjunctive-indclas",
                                    "conjunctive-tucker3",
                                    "conjunctive-tucker2"};

const char *mw_hc_model_name(const hc_spec *spec)
{
    return names[spec->family + (spec->conjunctive ? N_FAMILIES : 0)];
}

bool mw_hc_find_model(const char *name, hc_spec *spec)
{
    for (size_t i = 0; i < MW_COUNT(names); i++) {
        if (mw_same_ignoring_case(name, names[i])) {
            *spec = (hc_spec){.family = i % N_FAMILIES, .conjunctive = i >= N_FAMILIES};
            return true;
        }
    }
    return false;
}

static bool has_one_rank(hc_family family)
{
    return family == HC_HICLAS || family == HC_INDCLAS;
}

mw_status mw_hc_rank_text(mw_run *run, const hc_spec *spec, int n_modes, const char **text)
{
    MW_TRY(mw_format(run, text, "%d", spec->rank[0]));
    for (int n = 1; n < n_modes && !has_one_rank(spec->family); n++)
        MW_TRY(mw_format(run, text, "%s,%d", *text, spec->rank[n]));
    return MW_OK;
}

typedef struct listing {
    const mw_hiclas_options *options;
    const mw_tensor *tensor;
    bool compares_types;
    hc_specs *specs;
} listing;

static mw_status read_type(mw_run *run, const listing *l, const char *name, hc_spec *spec)
{
    char hint[MW_HINT_SIZE];
    if (!mw_hc_find_model(name, spec))
        return mw_fail(run, MW_BAD_USAGE, "--model: there is no model \"%.60s\". %s", name,
                       mw_suggest(name, (mw_labels){MW_COUNT(names), names}, hint));
    if (has_one_rank(spec->family))
        spec->family = l->tensor->n_modes == 2 ? HC_HICLAS : HC_INDCLAS;
    spec->conjunctive |= l->options->conjunctive;
    if (spec->conjunctive && (!hc_is_binary(spec->family) || l->options->combine == MW_HICLAS_SUM))
        return mw_fail(run, MW_BAD_USAGE,
                       "only binary models with the Max operator have a conjunctive form. Leave "
                       "out --conjunctive, or choose another --model or --operator");
    if (l->compares_types && !hc_is_binary(spec->family))
        return mw_fail(run, MW_BAD_USAGE,
                       "--model: only binary models can be compared. Fit %s by itself", name);
    return MW_OK;
}

/* A mode is unreduced by --unreduced or a rank of 0; Tucker2 leaves one so in any case. */
static mw_status find_unreduced(mw_run *run, const listing *l, hc_spec *spec)
{
    const mw_sizes *sizes = &l->options->rank;
    const int n_modes = l->tensor->n_modes;
    int last_or_full = n_modes - 1;
    if (!(l->compares_types && spec->family != HC_TUCKER2))
        MW_TRY(mw_find_modes(run, l->tensor, "unreduced", l->options->unreduced, &spec->unreduced));
    for (int n = 0; sizes->count == n_modes && n < n_modes; n++) {
        if (sizes->range[n].to == 0)
            spec->unreduced |= 1U << n;
        if ((size_t)sizes->range[n].from == l->tensor->extent[n])
            last_or_full = n;
    }
    if (spec->family == HC_TUCKER2 && !spec->unreduced) {
        spec->unreduced = 1U << last_or_full;
        if (sizes->count == n_modes && !l->compares_types &&
            (size_t)sizes->range[last_or_full].from != l->tensor->extent[last_or_full])
            MW_TRY(mw_warn(run,
                           "Tucker2 leaves one mode unreduced, so the rank given for %s was not "
                           "used. Choose that mode with --unreduced.",
                           l->tensor->modes[last_or_full].name));
    }
    if (!spec->unreduced)
        return MW_OK;
    if (spec->family != HC_TUCKER2 && spec->family != HC_TUCKER3)
        return mw_fail(run, MW_BAD_USAGE,
                       "only tucker2 and tucker3 can leave a mode unreduced. Choose one with "
                       "--model, or give every mode a --rank of 1 or more");
    if (spec->unreduced == mw_all_modes(n_modes))
        return mw_fail(run, MW_BAD_USAGE, "--unreduced: at least one mode must be reduced");
    spec->family = HC_TUCKER2;
    return MW_OK;
}

static mw_status add_spec(mw_run *run, hc_specs *specs, const hc_spec *spec, int n_modes)
{
    for (int n = 0; n < n_modes; n++)
        if (spec->rank[n] < 1 && !mw_has_mode(spec->unreduced, n))
            return mw_fail(run, MW_BAD_USAGE, "--rank must be 1 or more");
    if (specs->count == MOST_MODELS)
        return mw_fail(run, MW_BAD_USAGE, "--rank gives more than %d models. Narrow its ranges",
                       MOST_MODELS);
    if (specs->count % 16 == 0)
        MW_RESIZE(run, specs->spec, specs->count + 16);
    specs->spec[specs->count++] = *spec;
    return MW_OK;
}

static bool has_unequal_ranks(const mw_sizes *ranks)
{
    for (int k = 1; k < ranks->count; k++)
        if (ranks->range[k].from != ranks->range[0].from ||
            ranks->range[k].to != ranks->range[0].to)
            return true;
    return false;
}

static mw_status list_single_ranks(mw_run *run, const listing *l, hc_spec spec)
{
    const mw_sizes *sizes = &l->options->rank;
    mw_range range = sizes->range[0];
    if (!l->compares_types && has_unequal_ranks(sizes))
        return mw_fail(run, MW_BAD_USAGE,
                       "--rank: %s has one rank for all modes. Give one number or range, or "
                       "use --model tucker3",
                       mw_hc_model_name(&spec));
    for (int k = 1; k < sizes->count; k++) {
        const mw_range next = sizes->range[k];
        range = (mw_range){MW_MIN(range.from, next.from), MW_MAX(range.to, next.to)};
    }
    for (int rank = range.from; rank <= range.to; rank++) {
        for (int n = 0; n < l->tensor->n_modes; n++)
            spec.rank[n] = rank;
        MW_TRY(add_spec(run, l->specs, &spec, l->tensor->n_modes));
    }
    return MW_OK;
}

/* A binary mode gains nothing from more bundles than the others have combinations. */
static bool repeats_a_smaller_model(const hc_spec *spec, const mw_range *ranges, int n_modes)
{
    double n_terms = 1.0;
    for (int n = 0; n < n_modes; n++)
        n_terms *= spec->rank[n];
    for (int n = 0; spec->family == HC_TUCKER3 && n < n_modes; n++)
        if (spec->rank[n] > ranges[n].from && spec->rank[n] * spec->rank[n] > n_terms)
            return true;
    return false;
}

static mw_status list_rank_grid(mw_run *run, const listing *l, hc_spec spec)
{
    const mw_sizes *sizes = &l->options->rank;
    const int n_modes = l->tensor->n_modes, n_reduced = n_modes - mw_count_bits(spec.unreduced);
    if (sizes->count != 1 && sizes->count != n_modes && sizes->count != n_reduced)
        return mw_fail(run, MW_BAD_USAGE,
                       "--rank has %d entries, but %s reduces %d modes of these data. Give one "
                       "rank for all, or one for each",
                       sizes->count, mw_hc_model_name(&spec), n_reduced);
    mw_range ranges[MW_MAX_MODES] = {{0}};
    size_t n_ranks[MW_MAX_MODES], index[MW_MAX_MODES] = {0};
    for (int n = 0, next = 0; n < n_modes; n++) {
        if (!mw_has_mode(spec.unreduced, n))
            ranges[n] = sizes->range[sizes->count == n_modes ? n : next++ % sizes->count];
        n_ranks[n] = (size_t)(ranges[n].to - ranges[n].from) + 1;
    }
    do {
        for (int n = 0; n < n_modes; n++)
            spec.rank[n] = ranges[n].from + (int)index[n];
        if (!repeats_a_smaller_model(&spec, ranges, n_modes))
            MW_TRY(add_spec(run, l->specs, &spec, n_modes));
    } while (mw_next_cell(n_modes, n_ranks, index));
    return MW_OK;
}

static const char *usual_model(const mw_hiclas_options *options)
{
    if (options->combine == MW_HICLAS_SUM && !options->threshold.given)
        return names[HC_REAL];
    if (options->unreduced)
        return names[HC_TUCKER2];
    return names[has_unequal_ranks(&options->rank) ? HC_TUCKER3 : HC_HICLAS];
}

mw_status mw_hc_list_specs(mw_run *run, const mw_hiclas_options *options, const mw_tensor *tensor,
                           hc_specs *specs)
{
    mw_labels models;
    MW_TRY(mw_split(run, options->model ? options->model : usual_model(options), ',', &models));
    if (models.count == 0)
        return mw_fail(run, MW_BAD_USAGE, "--model is empty. Name a model, or leave it out");
    *specs = (hc_specs){0};
    const listing l = {options, tensor, models.count > 1, specs};
    for (size_t i = 0; i < models.count; i++) {
        hc_spec spec;
        MW_TRY(read_type(run, &l, models.text[i], &spec));
        MW_TRY(find_unreduced(run, &l, &spec));
        MW_TRY((has_one_rank(spec.family) ? list_single_ranks : list_rank_grid)(run, &l, spec));
    }
    return MW_OK;
}
