/* The saved model, and the bundles of new elements of the first mode under it.
 *
 * Parts: `model` (name, operator, loss), `threshold` (whether there is one, and its value), `modes`
 * and `levels-N` of the data, `ranks` (0 if unreduced), `core`, `bundles-N` (0/1, for each later
 * mode of the shape, without the conjunctive flip), and `structure`: the first mode's Guttman,
 * partition and decomposable bundles, 0/1. */
#include "core/result.h"
#include "methods/multiway/hiclas/output.h"
#include "methods/multiway/hiclas/specs.h"
#include "methods/multiway/hiclas/update.h"

#include <string.h>

enum { NAME, OPERATOR, LOSS, N_WORDS };
enum { GUTTMAN, PARTITION, DECOMPOSABLE, N_STRUCTURES };

static mw_status numbered(mw_run *run, const char *stem, int index, const char **name)
{
    return mw_format(run, name, "%s-%d", stem, index + 1);
}

static mw_status save_patterns(mw_run *run, const char *name, const hc_pattern *patterns,
                               size_t count, size_t rank)
{
    uint8_t *entries;
    MW_NEW(run, entries, count * rank);
    for (size_t i = 0; i < count; i++)
        for (size_t p = 0; p < rank; p++)
            entries[i * rank + p] = patterns[i] >> p & 1U;
    return mw_add_part(run, &(mw_part){name, MW_BYTES, 2, {count, rank}, entries});
}

static mw_status load_patterns(mw_run *run, const char *name, hc_pattern *patterns, size_t count,
                               size_t rank)
{
    mw_part part = {name, MW_BYTES, 2, {count, rank}, NULL};
    MW_TRY(mw_get_part(run, &part));
    for (size_t k = 0; k < count * rank; k++)
        patterns[k / rank] |= (hc_pattern)(((const uint8_t *)part.values)[k] != 0) << k % rank;
    return MW_OK;
}

static mw_status save_modes(mw_run *run, const mw_tensor *tensor, const hc_spec *spec)
{
    const size_t n_modes = (size_t)tensor->n_modes;
    const char *names[MW_MAX_MODES], *name;
    int32_t ranks[MW_MAX_MODES];
    for (int n = 0; n < tensor->n_modes; n++) {
        names[n] = tensor->modes[n].name;
        ranks[n] = spec->rank[n];
        MW_TRY(numbered(run, "levels", n, &name));
        if (n > 0)
            MW_TRY(mw_add_labels_part(run, name, tensor->modes[n].labels));
    }
    MW_TRY(mw_add_labels_part(run, "modes", (mw_labels){n_modes, names}));
    return mw_add_part(run, &(mw_part){"ranks", MW_INT32S, 1, {n_modes}, ranks});
}

mw_status mw_hc_save_model(mw_run *run, const hc_solution *s)
{
    const hc_problem *problem = &s->problem;
    const hc_shape *shape = &problem->shape;
    const mw_maybe_number threshold = problem->options->threshold;
    MW_TRY(
        mw_add_labels_part(run, "model",
                           MW_LABELS_OF(mw_hc_model_name(&shape->spec),
                                        problem->sum ? "sum" : "max", problem->l1 ? "l1" : "l2")));
    MW_TRY(mw_add_part(
        run,
        &(mw_part){"threshold", MW_DOUBLES, 1, {2}, (double[]){threshold.given, threshold.value}}));
    MW_TRY(save_modes(run, &s->input->tensor, &shape->spec));
    MW_TRY(
        mw_add_part(run, &(mw_part){"core", MW_DOUBLES, 1, {shape->n_terms}, s->work.model.core}));
    for (int n = 1; n < shape->n_modes; n++) {
        const char *name;
        MW_TRY(numbered(run, "bundles", n, &name));
        MW_TRY(save_patterns(run, name, s->work.model.patterns[n], shape->extent[n],
                             (size_t)shape->rank[n]));
    }
    const hc_rules *rules = &problem->rules[0];
    return save_patterns(run, "structure",
                         (hc_pattern[]){rules->guttman, rules->partition, rules->decomposable},
                         N_STRUCTURES, (size_t)shape->rank[0]);
}

static mw_status load_modes(mw_run *run, mw_tensor *fitted, hc_spec *spec)
{
    mw_labels names;
    MW_TRY(mw_get_labels_part(run, "modes", &names));
    if (names.count < 2 || names.count > MW_MAX_MODES)
        return mw_fail_damaged_model(run, "modes");
    mw_part ranks = {"ranks", MW_INT32S, 1, {names.count}, NULL};
    MW_TRY(mw_get_part(run, &ranks));
    *fitted = (mw_tensor){.n_modes = (int)names.count};
    const bool has_one_rank = spec->family == HC_HICLAS || spec->family == HC_INDCLAS;
    for (int n = 0; n < fitted->n_modes; n++) {
        const int rank = spec->rank[n] = ((const int32_t *)ranks.values)[n];
        spec->unreduced |= (unsigned)(rank == 0) << n;
        if (rank < (spec->family != HC_TUCKER2) || rank > HC_MAX_RANK ||
            (has_one_rank && rank != spec->rank[0]) ||
            spec->unreduced == mw_low_bits(fitted->n_modes))
            return mw_fail_damaged_model(run, "ranks");
        const char *name;
        fitted->modes[n].name = names.text[n];
        MW_TRY(numbered(run, "levels", n, &name));
        if (n > 0)
            MW_TRY(mw_get_labels_part(run, name, &fitted->modes[n].labels));
        if (n > 0 && fitted->modes[n].labels.count == 0)
            return mw_fail_damaged_model(run, name);
    }
    return MW_OK;
}

static mw_status load_problem(mw_run *run, const mw_data *data, hc_input *input, hc_cells *cells,
                              hc_problem *problem)
{
    mw_labels words;
    mw_part threshold = {"threshold", MW_DOUBLES, 1, {2}, NULL};
    hc_spec spec;
    mw_tensor fitted;
    MW_TRY(mw_get_labels_part(run, "model", &words));
    if (words.count != N_WORDS || !mw_hc_find_model(words.text[NAME], &spec))
        return mw_fail_damaged_model(run, "model");
    problem->sum = strcmp(words.text[OPERATOR], "sum") == 0;
    problem->l1 = strcmp(words.text[LOSS], "l1") == 0;
    MW_TRY(mw_get_part(run, &threshold));
    MW_TRY(load_modes(run, &fitted, &spec));

    const double *cut = threshold.values;
    MW_TRY(mw_hc_read_new_rows(run, data, &fitted, input));
    MW_TRY(mw_hc_encode(run, input, (hc_coding){spec.family, problem->sum, {cut[0] != 0.0, cut[1]}},
                        cells));
    problem->cells = cells;
    MW_TRY(mw_hc_make_shape(run, &spec, cells->n_modes, cells->extent, &problem->shape));
    MW_TRY(mw_hc_unfold(run, cells, &problem->shape, NULL, 1, problem->data));

    hc_pattern structure[N_STRUCTURES] = {0};
    MW_TRY(
        load_patterns(run, "structure", structure, N_STRUCTURES, (size_t)problem->shape.rank[0]));
    problem->rules[0] = (hc_rules){.flip = hc_flip(&problem->shape, 0),
                                   .guttman = structure[GUTTMAN],
                                   .partition = structure[PARTITION],
                                   .decomposable = structure[DECOMPOSABLE]};
    return mw_hc_list_candidates(run, &problem->shape, 0, &problem->rules[0]);
}

static mw_status load_model(hc_work *work)
{
    const hc_shape *shape = work->shape;
    mw_part core = {"core", MW_DOUBLES, 1, {shape->n_terms}, NULL};
    MW_TRY(mw_get_part(work->run, &core));
    memcpy(work->model.core, core.values, shape->n_terms * sizeof(double));
    for (int n = 1; n < shape->n_modes; n++) {
        const char *name;
        MW_TRY(numbered(work->run, "bundles", n, &name));
        MW_TRY(load_patterns(work->run, name, work->model.patterns[n], shape->extent[n],
                             (size_t)shape->rank[n]));
    }
    return MW_OK;
}

static mw_status write_predictions(mw_run *run, hc_work *work, const mw_mode *mode)
{
    const char **patterns;
    hc_fit fit;
    MW_NEW(run, patterns, mode->labels.count);
    for (size_t i = 0; i < mode->labels.count; i++)
        MW_TRY(mw_hc_pattern_text(run, work->model.patterns[0][i] ^ hc_flip(work->shape, 0),
                                  &patterns[i]));
    MW_TRY(mw_hc_measure_fit(work, 0, &fit));
    MW_TRY(mw_begin_mode_table(run, "predictions", mode));
    MW_TRY(mw_add_text_column(run, "prediction", NULL, (mw_labels){mode->labels.count, patterns}));
    MW_TRY(mw_hc_add_bundle_columns(run, work, 0));
    MW_TRY(mw_add_column(run, "loss", fit.losses, 1));
    MW_TRY(mw_add_column_with_gaps(run, "jaccard", fit.jaccards, 1));
    MW_TRY(mw_begin_mode_table(run, "components-1", mode));
    MW_TRY(mw_hc_add_bundle_columns(run, work, 0));
    MW_TRY(mw_add_number(run, "loss", fit.loss));
    MW_TRY(mw_add_number(run, "fit", fit.share_explained));
    MW_TRY(mw_add_number(run, "jaccard", fit.jaccard));
    if (fit.n_unobserved > 0)
        MW_TRY(mw_warn(run,
                       "%zu of the new rows have no observed cell, so their bundles mean nothing.",
                       fit.n_unobserved));
    return mw_add_finding(run, "%zu new row%s got bundles, with a Jaccard fit of %.3f.",
                          mode->labels.count, mw_plural(mode->labels.count), fit.jaccard);
}

mw_status mw_hc_predict(mw_run *run, const mw_data *data, const void *options)
{
    (void)options;
    const mw_hiclas_options usual = {0};
    hc_problem problem = {.options = &usual};
    hc_input input;
    hc_cells cells;
    hc_work work;
    mw_mode mode;
    bool is_closed = true;
    MW_TRY(load_problem(run, data, &input, &cells, &problem));
    MW_TRY(mw_hc_begin_work(run, &problem, &work));
    MW_TRY(load_model(&work));
    MW_TRY(mw_hc_update_mode(&work, 0, HC_THOROUGH));
    if (!problem.sum)
        MW_TRY(mw_hc_close_mode(&work, 0, &is_closed));
    MW_TRY(mw_hc_describe_mode(run, &input.tensor, problem.shape.data_modes[0], &mode));
    return write_predictions(run, &work, &mode);
}
