#include "methods/prediction/fm/saved.h"

mw_status mw_fm_save_integers(mw_run *run, const char *name, const int32_t *values, size_t count)
{
    return mw_add_part(run, &(mw_part){name, MW_INT32S, 1, {count}, values});
}

/* Unlike mw_get_part, takes an extent of 0 at its word. Predicting only reads what it is given. */
static mw_status load(mw_run *run, mw_part wanted, void **values)
{
    mw_part found = wanted;
    MW_TRY(mw_get_part(run, &found));
    *values = (void *)found.values;
    return mw_part_count(&found) == mw_part_count(&wanted)
               ? MW_OK
               : mw_fail_damaged_model(run, wanted.name);
}

#define LOAD(run, pointer, ...)                                                                    \
    do {                                                                                           \
        void *loaded;                                                                              \
        MW_TRY(load(run, (mw_part){__VA_ARGS__, NULL}, &loaded));                                  \
        (pointer) = loaded;                                                                        \
    } while (0)

mw_status mw_fm_load_integers(mw_run *run, const char *name, int32_t least, size_t most,
                              size_t *count, int32_t **values)
{
    mw_part part = {.name = name, .type = MW_INT32S, .n_modes = 1};
    MW_TRY(mw_get_part(run, &part));
    *values = (int32_t *)part.values;
    bool is_sound = *count == MW_FM_ANY_COUNT || *count == part.extent[0];
    *count = part.extent[0];
    for (size_t i = 0; i < *count; i++)
        is_sound &= (*values)[i] >= least && (*values)[i] <= (int64_t)most;
    return is_sound ? MW_OK : mw_fail_damaged_model(run, name);
}

mw_status mw_fm_load_starts(mw_run *run, const char *name, size_t count, size_t total,
                            int32_t **starts)
{
    MW_TRY(mw_fm_load_integers(run, name, 0, total, &(size_t){count + 1}, starts));
    bool is_sound = (*starts)[0] == 0 && (size_t)(*starts)[count] == total;
    for (size_t i = 0; i < count; i++)
        is_sound &= (*starts)[i] <= (*starts)[i + 1];
    return is_sound ? MW_OK : mw_fail_damaged_model(run, name);
}

mw_status mw_fm_save_coding(mw_run *run, const mw_fm_coding *coding)
{
    const size_t n_groups = coding->groups.count, n_known = mw_fm_count_known(coding);
    MW_TRY(mw_add_labels_part(run, "groups", coding->groups));
    MW_TRY(mw_fm_save_integers(run, "group-kinds", coding->kinds, n_groups));
    MW_TRY(mw_fm_save_integers(run, "group-starts", coding->first, n_groups + 1));
    MW_TRY(mw_fm_save_integers(run, "group-has-mean", coding->features.has_mean, n_groups));
    MW_TRY(mw_add_labels_part(run, "features", (mw_labels){n_known, coding->names}));
    MW_TRY(
        mw_fm_save_integers(run, "feature-rows", coding->features.n_rows, coding->features.count));
    MW_TRY(mw_add_part(run, &(mw_part){"centres", MW_DOUBLES, 1, {n_known}, coding->centres}));
    MW_TRY(mw_add_part(run, &(mw_part){"scales", MW_DOUBLES, 1, {n_known}, coding->scales}));
    if (!coding->origins)
        return MW_OK;
    MW_TRY(
        mw_fm_save_integers(run, "sparse-width", &(int32_t){(int32_t)coding->n_sparse_columns}, 1));
    return mw_fm_save_integers(run, "sparse-columns", coding->origins, n_known);
}

static mw_status load_origins(mw_run *run, size_t n_known, mw_fm_coding *coding)
{
    int32_t *width;
    MW_TRY(mw_fm_load_integers(run, "sparse-width", 1, INT32_MAX, &(size_t){1}, &width));
    coding->n_sparse_columns = (size_t)*width;
    MW_TRY(mw_fm_load_integers(run, "sparse-columns", 0, INT32_MAX, &n_known, &coding->origins));
    return n_known > 0 ? MW_OK : mw_fail_damaged_model(run, "sparse-columns");
}

mw_status mw_fm_load_coding(mw_run *run, mw_fm_coding *coding)
{
    mw_labels names;
    *coding = (mw_fm_coding){0};
    MW_TRY(mw_get_labels_part(run, "groups", &coding->groups));
    MW_TRY(mw_get_labels_part(run, "features", &names));
    size_t n_groups = coding->groups.count;
    MW_TRY(
        mw_fm_load_integers(run, "group-kinds", 0, MW_FM_N_KINDS - 1, &n_groups, &coding->kinds));
    MW_TRY(mw_fm_load_starts(run, "group-starts", n_groups, names.count, &coding->first));
    for (size_t g = 0; g < n_groups; g++)
        if (coding->kinds[g] == MW_FM_QUANTITY && coding->first[g + 1] != coding->first[g] + 1)
            return mw_fail_damaged_model(run, "group-starts");
    MW_TRY(mw_fm_begin_coding(run, coding));
    coding->names = (const char **)names.text;
    LOAD(run, coding->features.n_rows, "feature-rows", MW_INT32S, 1, {coding->features.count});
    LOAD(run, coding->features.has_mean, "group-has-mean", MW_INT32S, 1, {n_groups});
    LOAD(run, coding->centres, "centres", MW_DOUBLES, 1, {names.count});
    LOAD(run, coding->scales, "scales", MW_DOUBLES, 1, {names.count});
    const bool is_sparse = mw_result_find_part(run->fitted, "sparse-width");
    return is_sparse ? load_origins(run, names.count, coding) : MW_OK;
}

mw_status mw_fm_save_draws(mw_run *run, const mw_fm_draws *draws)
{
    const size_t count = draws->count, n_features = draws->n_features;
    const size_t width = mw_fm_width(draws->rank);
    MW_TRY(mw_fm_save_integers(run, "rank", &(int32_t){(int32_t)draws->rank}, 1));
    MW_TRY(mw_add_part(run, &(mw_part){"biases", MW_FLOATS, 1, {count}, draws->biases}));
    MW_TRY(mw_hand_over_part(
        run, &(mw_part){"weights", MW_FLOATS, 2, {count, n_features}, draws->weights}));
    MW_TRY(mw_hand_over_part(
        run, &(mw_part){"factors", MW_FLOATS, 3, {count, n_features, width}, draws->factors}));
    if (!draws->noise)
        return MW_OK;
    MW_TRY(mw_add_part(run, &(mw_part){"noise", MW_FLOATS, 1, {count}, draws->noise}));
    MW_TRY(mw_add_part(
        run, &(mw_part){"noise-ratios", MW_DOUBLES, 1, {n_features}, draws->noise_ratios}));
    return mw_add_part(
        run,
        &(mw_part){"priors", MW_FLOATS, 3, {count, draws->n_groups, width + 1}, draws->priors});
}

mw_status mw_fm_load_draws(mw_run *run, const mw_fm_features *features, mw_fm_draws *draws)
{
    int32_t *rank;
    mw_part biases = {.name = "biases", .type = MW_FLOATS, .n_modes = 1};
    MW_TRY(mw_fm_load_integers(run, "rank", 0, MW_FM_MAX_RANK, &(size_t){1}, &rank));
    MW_TRY(mw_get_part(run, &biases));
    const size_t count = biases.extent[0], width = mw_fm_width((size_t)*rank);
    if (count == 0)
        return mw_fail_damaged_model(run, "biases");
    *draws = (mw_fm_draws){.count = count,
                           .n_features = features->count,
                           .n_groups = features->n_groups,
                           .rank = (size_t)*rank,
                           .biases = (float *)biases.values};
    LOAD(run, draws->weights, "weights", MW_FLOATS, 2, {count, features->count});
    LOAD(run, draws->factors, "factors", MW_FLOATS, 3, {count, features->count, width});
    if (!mw_result_find_part(run->fitted, "noise"))
        return MW_OK;
    LOAD(run, draws->noise, "noise", MW_FLOATS, 1, {count});
    LOAD(run, draws->noise_ratios, "noise-ratios", MW_DOUBLES, 1, {features->count});
    LOAD(run, draws->priors, "priors", MW_FLOATS, 3, {count, features->n_groups, width + 1});
    return MW_OK;
}
