#include "methods/multiway/hiclas/model.h"

#include <string.h>

static void merge_unreduced_modes(int n_data_modes, const size_t *extent, hc_shape *shape)
{
    for (int n = 0; n < n_data_modes; n++) {
        const bool unreduced = shape->spec.unreduced >> n & 1U;
        int mode = shape->slices;
        if (!unreduced || mode == HC_NO_MODE) {
            mode = shape->n_modes++;
            shape->extent[mode] = 1;
            shape->rank[mode] = unreduced ? 1 : shape->spec.rank[n];
        }
        if (unreduced)
            shape->slices = mode;
        shape->extent[mode] *= extent[n];
        shape->data_modes[mode] |= 1U << n;
    }
}

static mw_status count_terms(mw_run *run, hc_shape *shape)
{
    if (shape->core_kind == HC_IDENTITY_CORE) {
        shape->n_terms = (size_t)shape->rank[0];
        return MW_OK;
    }
    shape->n_terms = 1;
    for (int n = 0; n < shape->n_modes; n++)
        shape->n_terms *= (size_t)shape->rank[n];
    const int most = shape->core_kind == HC_SLICED_CORE ? HC_MAX_RANK : HC_MAX_TERMS;
    if (shape->n_terms > (size_t)most)
        return mw_fail(
            run, MW_BAD_USAGE,
            "--rank: the ranks multiply to %zu, and this model's limit is %d. Lower them.",
            shape->n_terms, most);
    return MW_OK;
}

static hc_term term_at(const hc_shape *shape, size_t index)
{
    hc_term term = {{0}};
    size_t rest = index;
    for (int n = 0; n < shape->n_modes; n++) {
        if (shape->core_kind == HC_IDENTITY_CORE || n == shape->slices) {
            term.bundle[n] = (uint8_t)index;
        } else {
            term.bundle[n] = (uint8_t)(rest % (size_t)shape->rank[n]);
            rest /= (size_t)shape->rank[n];
        }
    }
    return term;
}

size_t mw_hc_term_index(const hc_shape *shape, const hc_term *term)
{
    if (shape->core_kind == HC_IDENTITY_CORE)
        return term->bundle[0];
    size_t index = 0;
    for (int n = shape->n_modes - 1; n >= 0; n--)
        if (n != shape->slices)
            index = index * (size_t)shape->rank[n] + term->bundle[n];
    return index;
}

mw_status mw_hc_make_shape(mw_run *run, const hc_spec *spec, int n_data_modes, const size_t *extent,
                           hc_shape *shape)
{
    *shape = (hc_shape){.spec = *spec, .slices = HC_NO_MODE, .core_kind = HC_FREE_CORE};
    if (spec->family == HC_HICLAS || spec->family == HC_INDCLAS)
        shape->core_kind = HC_IDENTITY_CORE;
    if (spec->unreduced)
        shape->core_kind = HC_SLICED_CORE;
    merge_unreduced_modes(n_data_modes, extent, shape);
    MW_TRY(count_terms(run, shape));
    if (shape->slices != HC_NO_MODE)
        shape->rank[shape->slices] = (int)shape->n_terms;
    MW_NEW(run, shape->terms, shape->n_terms);
    for (size_t t = 0; t < shape->n_terms; t++)
        shape->terms[t] = term_at(shape, t);
    shape->model_size = hc_padded(shape->n_terms) * sizeof(double);
    for (int n = 0; n < shape->n_modes; n++)
        shape->model_size += hc_padded(shape->extent[n]) * sizeof(hc_pattern);
    return MW_OK;
}

hc_model mw_hc_model_at(const hc_shape *shape, void *bytes)
{
    hc_model model = {.core = bytes};
    hc_pattern *next = (hc_pattern *)bytes + hc_padded(shape->n_terms);
    for (int n = 0; n < shape->n_modes; n++) {
        model.patterns[n] = next;
        next += hc_padded(shape->extent[n]);
    }
    return model;
}

mw_status mw_hc_new_model(mw_run *run, const hc_shape *shape, hc_model *model)
{
    char *bytes;
    MW_NEW(run, bytes, shape->model_size);
    *model = mw_hc_model_at(shape, bytes);
    return MW_OK;
}

void mw_hc_copy_model(const hc_shape *shape, const hc_model *from, hc_model *to)
{
    memcpy(to->core, from->core, shape->model_size);
}

size_t mw_hc_bundle_size(const hc_shape *shape, const hc_model *model, int mode, int bundle)
{
    size_t size = 0;
    for (size_t i = 0; i < shape->extent[mode]; i++)
        size += model->patterns[mode][i] >> bundle & 1U;
    return size;
}
